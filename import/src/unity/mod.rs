//! Unity's prefabs, scenes, packages, clips and masks.
//!
//! A file is split into [`documents`] and reduced to a [`prefab`]. Its instances, found through the [`library`], are
//! expanded into a [`scene`], from which come the [`skeleton`], the [`dynamics`] and the [`skins`].

mod avatar;
mod bind_poses;
mod clip;
mod clip_curve;
mod component;
mod component_settings;
mod documents;
mod dynamics;
mod field;
mod library;
mod mask;
#[cfg(feature = "fbx")]
pub(crate) mod mesh;
#[cfg(feature = "fbx")]
mod model;
mod model_meta;
#[cfg(feature = "fbx")]
mod model_names;
mod overrides;
mod package;
mod package_entry;
mod prefab;
mod project;
mod scene;
mod skeleton;
mod skins;
mod unread;
mod yaml;

use std::rc::Rc;

use library::{Library, Store};
pub use mask::load_mask;
use prefab::{Prefab, Purpose};
use scene::Scene;

use crate::contents::Contents;
use crate::source::Source;
use crate::text::{decode_lines, quoted};
use crate::{Error, Result};

pub(crate) fn read(source: &Source) -> Result<Contents> {
    let text = decode_lines(source.bytes);
    let documents = documents::split(&text)?;
    let Some(first) = documents.first() else {
        return Err(Error::at_line(text.lines().count(), "there are no Unity objects: the file may be truncated"));
    };
    let store = source.folder().map_or(Store::Nothing, |folder| Store::Disk(folder, Default::default()));
    let mut library = Library::new(store, source.options, Purpose::Skeleton);
    let prefab = Prefab::read(&documents, Purpose::Skeleton, &mut library.bones_left)?;
    if prefab.is_empty() {
        if documents.iter().any(|document| document.class == clip::CLASS) {
            return clip::read(&documents);
        }
        let cause = format!("there are no game objects: the file starts with a {}", quoted(first.class_name()));
        return Err(Error::at_line(first.line, cause));
    }
    avatar::read(&Scene::expand(Rc::new(prefab), String::new(), &mut library)?, &mut library)
}

pub(crate) fn read_package(source: &Source) -> Result<Contents> {
    Ok(package_entry::read(&package::unpack(source, |_| false)?, source.options)?.1)
}
