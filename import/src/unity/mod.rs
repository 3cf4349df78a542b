//! Unity's prefabs, scenes, packages, clips and masks.
//!
//! A file is split into [`documents`] and reduced to a [`prefab`]. Its instances, found through the [`library`], are
//! expanded into a [`scene`], from which come the [`skeleton`] and the [`components`].

mod clip;
mod clip_curve;
mod components;
mod documents;
mod field;
mod library;
mod mask;
mod model;
mod overrides;
mod package;
mod package_entry;
mod prefab;
mod project;
mod scene;
mod skeleton;
mod yaml;

use std::rc::Rc;

use library::{Library, Store};
pub use mask::load_mask;
use prefab::Prefab;
use scene::Scene;
use skeleton::Skeleton;

use crate::hierarchy::quoted;
use crate::source::decode_text;
use crate::{Contents, Error, Result, Source};

pub(crate) fn read(source: &Source) -> Result<Contents> {
    let text = decode_text(source.bytes);
    let documents = documents::split(&text)?;
    let Some(first) = documents.first() else {
        return Err(Error::at_line(text.lines().count(), "there are no Unity objects: the file may be truncated"));
    };
    let prefab = Prefab::read(&documents)?;
    if prefab.objects.is_empty() && prefab.instances.is_empty() {
        if documents.iter().any(|document| document.class == clip::CLASS) {
            return clip::read(&documents);
        }
        let cause = format!("there are no game objects: the file starts with a {}", quoted(first.class_name()));
        return Err(Error::at_line(first.line, cause));
    }
    let store = source.folder().map_or(Store::Nothing, |folder| Store::Disk(folder, Default::default()));
    let mut library = Library::new(store, source.options);
    contents(&Scene::expand(Rc::new(prefab), String::new(), &mut library)?, &mut library)
}

pub(crate) fn read_package(source: &Source) -> Result<Contents> {
    package_entry::read(&package::unpack(source)?, source.options)
}

fn contents(scene: &Scene, library: &mut Library) -> Result<Contents> {
    let mut contents = Contents { warnings: scene.warnings.clone(), ..Contents::default() };
    let skeleton = Skeleton::new(scene, &mut contents.warnings)?;
    components::read(&skeleton, &mut contents.description, &mut contents.warnings)?;
    contents.description.humanoid = skeleton.humanoid(library, &mut contents.warnings)?;
    contents.description.nodes = skeleton.nodes;
    Ok(contents)
}
