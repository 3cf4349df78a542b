//! The armatures of a Blender file, at rest.
//!
//! A `.blend` is a dump of Blender's memory as blocks, with a catalogue (the DNA) of the C structs in them. Fields are
//! looked up by name, so one reader serves every version.

mod armature;
mod blocks;
mod dna;
mod file;
mod object;
mod unpack;
mod unread;

use std::collections::HashMap;
use std::f64::consts::FRAC_PI_2;

use armature::{Armature, library_path};
use file::File;
use glam::DAffine3;
use tassel_model::description::Description;
use tassel_model::message::listed;
use tassel_model::transform::Transform;

use crate::contents::Contents;
use crate::hierarchy::{Hierarchy, check_node_count, label};
use crate::source::Source;
use crate::text::quoted;
use crate::{Error, Result};

/// `Object.type` of an armature.
const ARMATURE: i16 = 25;
/// Each block takes memory, and a packed file could hold millions of empty ones. A real one has an address of its own,
/// which packs to no less than a few bytes.
const FREE_BLOCKS: usize = 1 << 18;
const BYTES_PER_BLOCK: usize = 2;

pub(crate) fn read(source: &Source) -> Result<Contents> {
    let bytes = unpack::unpack(source.bytes, source.options.max_file_size)?;
    let file = File::parse(&bytes, FREE_BLOCKS + source.bytes.len() / BYTES_PER_BLOCK)?;
    let mut contents = Contents::default();
    let mut armatures = Vec::new();
    let mut node_count = 0;
    for object in file.all("Object") {
        if object.short("type")? == ARMATURE {
            let armature = Armature::read(&file, object, &mut contents.warnings)?;
            node_count += 1 + armature.bones.len();
            check_node_count(node_count)?;
            armatures.push(armature);
        }
    }
    if armatures.is_empty() {
        return Err(no_armature(&file));
    }

    let unit = metres_per_unit(&file)?;
    let tails: HashMap<_, _> = armatures.iter().flat_map(Armature::tails).collect();
    for armature in &armatures {
        let world = object::world(&file, armature.object, &tails)?;
        add_nodes(&mut contents.description, armature, world, unit)?;
    }
    let nodes = &contents.description.nodes;
    Hierarchy::new(nodes, |node| label(nodes, node))?;
    unread::warn(&file, &armatures, &mut contents.warnings);
    Ok(contents)
}

/// As Blender's glTF exporter does, it turns the object to Y-up and leaves each bone's Y along the bone.
fn add_nodes(description: &mut Description, armature: &Armature, world: DAffine3, unit: f64) -> Result<()> {
    let y_up = DAffine3::from_rotation_x(-FRAC_PI_2);
    let local = |name: &str, matrix: DAffine3| {
        let (scale, rotation, translation) = matrix.to_scale_rotation_translation();
        let local = Transform::from_parts(translation * unit, rotation.normalize(), scale);
        let is_finite = local.translation.iter().chain(&local.rotation).chain(&local.scale).all(|x| x.is_finite());
        is_finite.then_some(local).ok_or_else(|| Error::at(quoted(name), "its transform is flat or not finite"))
    };
    let name = armature.object.id_name()?;
    let top = description.add_node(&*name, None, local(&name, y_up * world * y_up.inverse())?);
    for bone in &armature.bones {
        let above = bone.parent.map_or(y_up, |parent| armature.bones[parent].rest.inverse());
        let parent = bone.parent.map_or(top, |parent| top + 1 + parent);
        description.add_node(&*bone.name, Some(parent), local(&bone.name, above * bone.rest)?);
    }
    Ok(())
}

/// The unit scale of the scene that was open.
fn metres_per_unit(file: &File) -> Result<f64> {
    let current = file.all("FileGlobal").next().and_then(|global| file.id(global.pointer("curscene").ok()?));
    let scene = current.filter(|scene| scene.is("Scene")).or_else(|| file.all("Scene").next());
    let Some(settings) = scene.and_then(|scene| scene.member("unit").ok()) else { return Ok(1.0) };
    let [scale] = settings.floats("scale_length")?;
    let has_units = settings.bytes("system")?.iter().any(|&byte| byte != 0);
    Ok(if has_units && scale > 0.0 { scale } else { 1.0 })
}

fn no_armature(file: &File) -> Error {
    let list = |names: String| if names.is_empty() { "none".into() } else { names };
    let objects = list(listed(file.all("Object").filter_map(|object| object.id_name().ok())));
    let libraries = list(listed(file.all("Library").filter_map(library_path)));
    Error::new(format!("the file has no armature (its objects: {objects}; files that it links: {libraries})"))
}
