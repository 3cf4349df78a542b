//! glTF 2.0, with the VRM extensions.

mod accessor;
mod animation;
mod bone_map;
mod buffer;
mod constraint;
pub(crate) mod container;
mod json;
pub(crate) mod mesh;
mod meshopt;
mod nodes;
#[cfg(feature = "bake")]
pub(crate) mod parts;
mod radii;
mod springs;
mod unread;
mod vrm0;
mod vrm1;

use accessor::Accessors;
use json::Json;
use springs::Springs;

use crate::contents::Contents;
use crate::hierarchy::Hierarchy;
use crate::source::Source;
use crate::text::quoted;
use crate::{Error, Result};

pub(crate) fn read(source: &Source) -> Result<Contents> {
    let (document, binary) = container::unpack(source.bytes)?;
    let root = Json::root(&document).object()?;
    check_version(root)?;

    let mut contents = Contents::default();
    let declared = root.list("nodes")?;
    contents.description.nodes = nodes::read(&declared, &mut contents.warnings)?;
    let hierarchy = Hierarchy::new(&contents.description.nodes, |node| format!("nodes[{node}]"))?;
    contents.top_nodes = nodes::scene(root, &contents.description.nodes)?;
    bone_map::read(root, &mut contents)?;
    constraint::read(&declared, &mut contents)?;

    if let Some(extension) = root.extension("VRMC_springBone") {
        vrm1::read(extension, &hierarchy, &mut Springs::new(&mut contents))?;
    } else if let Some(secondary) = root.extension("VRM").and_then(|vrm| vrm.get("secondaryAnimation")) {
        vrm0::read(secondary, &hierarchy, &mut Springs::new(&mut contents))?;
    }

    radii::warn(&contents.description, &hierarchy, &mut contents.warnings);

    let mut accessors = Accessors::new(root, binary, source)?;
    nodes::skins(root, &mut accessors, &mut contents)?;
    animation::read(root, &mut accessors, &mut contents)?;
    unread::warn(root, &mut contents.warnings)?;
    contents.linked_files = buffer::linked_files(root, source);
    Ok(contents)
}

fn check_version(root: Json) -> Result<()> {
    let Some(asset) = root.get("asset") else {
        let not_gltf = || Error::new("this JSON is not glTF: it has neither `asset` nor `nodes`");
        return root.get("nodes").map(drop).ok_or_else(not_gltf);
    };
    match asset.label("version") {
        version if version.is_empty() || version.split('.').next() == Some("2") => Ok(()),
        version => Err(asset.error(format!("this is glTF version {}; only version 2 is read", quoted(version)))),
    }
}
