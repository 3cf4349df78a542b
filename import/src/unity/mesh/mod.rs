//! The meshes that a scene's renderers show. Their triangles are in the FBX models that they refer to.

mod material;
mod renderers;

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use material::Materials;
use renderers::Renderer;
use tassel_model::description::Description;
use tassel_model::message::shortened;

use super::library::{Library, Store};
use super::package::{self, Packed};
use super::prefab::{Prefab, Purpose, RENDERER_LEFT_OUT};
use super::scene::Scene;
use super::skeleton::Skeleton;
use super::{documents, package_entry};
use crate::fbx::mesh::{Reader, Slot, Surroundings};
use crate::fbx::{UnityMeshes, parse_with_meshes};
use crate::mesh_builder::Builder;
use crate::mesh_builder::images::is_image;
use crate::mesh_builder::types::Mesh;
use crate::source::Source;
use crate::text::decode_lines;
use crate::{Error, Result};

/// A package's images, by their file names in lower case.
type PackedImages<'a> = HashMap<String, &'a [u8]>;

pub(crate) fn read(source: &Source, description: &mut Description) -> Result<Mesh> {
    let text = decode_lines(source.bytes);
    let store = source.folder().map_or(Store::Nothing, |folder| Store::Disk(folder, Default::default()));
    let mut library = Library::new(store, source.options, Purpose::Meshes);
    let prefab = Prefab::read(&documents::split(&text)?, Purpose::Meshes, &mut library.bones_left)?;
    // It is a clip.
    if prefab.is_empty() {
        return Ok(Mesh::default());
    }
    let scene = Scene::expand(Rc::new(prefab), String::new(), &mut library)?;
    gather(&scene, &mut library, &PackedImages::new(), source, description)
}

pub(crate) fn read_package(source: &Source, description: &mut Description) -> Result<Mesh> {
    let assets = package::unpack(source, is_image)?;
    let (guid, _) = package_entry::read(&assets, source.options)?;
    let mut library = Library::new(Store::Package(&assets), source.options, Purpose::Meshes);
    let (prefab, file) = library.source(guid)?.map_err(Error::new)?;
    let scene = Scene::expand(prefab, file, &mut library)?;
    gather(&scene, &mut library, &packed_images(&assets), source, description)
}

fn packed_images(assets: &BTreeMap<String, Packed>) -> PackedImages<'_> {
    let images = assets.values().filter_map(|packed| Some((packed.path.rsplit('/').next()?, packed.image.as_deref()?)));
    images.map(|(name, bytes)| (name.to_lowercase(), bytes)).collect()
}

fn gather(
    scene: &Scene,
    library: &mut Library,
    images: &PackedImages,
    source: &Source,
    description: &mut Description,
) -> Result<Mesh> {
    // Loading the description has given the other warnings.
    let skeleton = Skeleton::new(scene, &mut Vec::new())?;
    let mut builder = Builder::new(description, skeleton.nodes.len(), source.options)?;
    builder.warnings.extend(scene.warnings.iter().filter(|warning| warning.contains(RENDERER_LEFT_OUT)).cloned());
    let mut materials = Materials::default();
    // One model at a time is in memory.
    for (guid, renderers) in renderers::by_model(&skeleton, library, &mut builder.warnings) {
        add_model(guid, &renderers, &skeleton, library, images, &mut materials, &mut builder)?;
    }
    Ok(builder.finish(description))
}

fn add_model(
    guid: &str,
    renderers: &[Renderer],
    skeleton: &Skeleton,
    library: &mut Library,
    images: &PackedImages,
    materials: &mut Materials,
    builder: &mut Builder,
) -> Result<()> {
    let meta = library.meta(guid)?;
    let Some(stored) = library.stored(guid, false)? else { return Ok(()) };
    let name = shortened(&stored.name);
    let model = match parse_with_meshes(&stored.bytes.unwrap_or_default()) {
        Ok(model) => model,
        Err(error) => {
            builder.warnings.push(format!("a model's meshes are left out: {}", error.in_file(name)));
            return Ok(());
        }
    };
    let meshes = UnityMeshes::new(&model, &meta.settings).map_err(|error| error.in_file(&name))?;
    let path = library.path(guid).map(ToOwned::to_owned);
    let mut reader = Reader::new(&model, path.as_deref().map_or(Surroundings::Archive(images), Surroundings::Disk));
    for renderer in renderers {
        let Some((origin, transform)) = meshes.get(renderer.mesh.node) else { continue };
        let slots = renderer.fields.list("m_Materials").unwrap_or_default();
        let bones = renderer.fields.list("m_Bones").unwrap_or_default();
        builder.spend(slots.len() + bones.len())?;
        let slot = |name: &str, index: usize, builder: &mut Builder| {
            if index >= slots.len() && !slots.is_empty() {
                return Slot::Empty;
            }
            let own = slots.get(index).and_then(|&slot| material::guid_of(slot));
            let asset = own.or_else(|| meta.materials.get(name).map(String::as_str));
            asset.and_then(|asset| materials.look(asset, library, builder)).map_or(Slot::Own, Slot::Look)
        };
        reader.add(origin, transform, &renderer.binding(&bones, skeleton), builder, slot)?;
    }
    Ok(())
}
