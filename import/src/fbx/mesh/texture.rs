//! Finds a texture's image, in the file or beside it.

use std::collections::HashMap;
use std::path::Path;

use crate::mesh_builder::Builder;
use crate::mesh_builder::images::{Image, Images};
use crate::source::{find, folder_of, stays_below};
use crate::text::quoted;

/// Where a model's separate textures may be.
#[derive(Clone, Copy)]
pub(crate) enum Surroundings<'a> {
    /// In the folder of the model with this path, or below.
    Disk(&'a Path),
    /// In an archive, by their file names in lower case.
    Archive(&'a HashMap<String, &'a [u8]>),
    /// The model is in memory.
    Nothing,
}

pub(super) struct Textures<'a> {
    scene: &'a ufbx::Scene,
    surroundings: Surroundings<'a>,
    /// By ufbx's index.
    by_texture: HashMap<u32, Option<usize>>,
    /// Many textures may share their bytes.
    by_address: HashMap<*const u8, Image>,
}

impl<'a> Textures<'a> {
    pub fn new(scene: &'a ufbx::Scene, surroundings: Surroundings<'a>) -> Self {
        Self { scene, surroundings, by_texture: HashMap::new(), by_address: HashMap::new() }
    }

    /// The index of the texture's image in `builder`. If there is none, that has a warning.
    pub fn image(&mut self, texture: &'a ufbx::Texture, builder: &mut Builder) -> Option<usize> {
        if let Some(&known) = self.by_texture.get(&texture.element.typed_id) {
            return known;
        }
        let names = [&texture.relative_filename, &texture.absolute_filename, &texture.element.name];
        let written = names.into_iter().find(|name| !name.is_empty()).map_or("", |name| name).replace('\\', "/");
        let image = self.fetch(texture, &written, &mut builder.images);
        if let Err(why) = &image {
            builder.warnings.push(format!("the texture {} is left out, as {why}", quoted(file_name(&written))));
        }
        *self.by_texture.entry(texture.element.typed_id).or_insert(image.ok())
    }

    fn fetch(&mut self, texture: &'a ufbx::Texture, written: &str, images: &mut Images) -> Image {
        // Of the textures that show one file, only one may hold it.
        let shared = self.scene.texture_files.get(texture.file_index as usize).map(|file| &*file.content);
        let embedded = [Some(&*texture.content), shared].into_iter().flatten().find(|bytes| !bytes.is_empty());
        let bytes = match (embedded, self.surroundings) {
            (Some(bytes), _) => bytes,
            (None, Surroundings::Disk(model)) => return beside(model, written, images),
            (None, Surroundings::Archive(files)) => {
                files.get(&file_name(written).to_lowercase()).ok_or("the package has no PNG or JPEG of that name")?
            }
            (None, Surroundings::Nothing) => return Err("it is a separate file".into()),
        };
        self.by_address.entry(bytes.as_ptr()).or_insert_with(|| images.add(bytes)).clone()
    }
}

/// A path is usually one on the author's machine, so its end is also tried where exporters and authors put textures.
fn beside(model: &Path, written: &str, images: &mut Images) -> Image {
    const ABSENT: &str = "it is not in the model's folder";
    let folder = folder_of(model).canonicalize().map_err(|_| ABSENT)?;
    let name = file_name(written);
    let unpacked = format!("{}.fbm", model.file_stem().unwrap_or_default().to_string_lossy());
    let parent = written.rsplit('/').nth(1).unwrap_or(".");
    let guesses = [".", parent, &unpacked, "textures", "Textures"].map(|below| format!("{below}/{name}"));
    let names: Vec<String> = [written.into()].into_iter().chain(guesses).filter(|name| stays_below(name)).collect();
    let path = find(&folder, &names).ok_or(ABSENT)?;
    // A symbolic link can still lead out.
    if !path.starts_with(&folder) {
        return Err("it is outside the model's folder".into());
    }
    images.add_file(&path)
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}
