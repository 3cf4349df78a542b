//! A file taken apart, to be written again.

use serde_json::Value;
use tassel_model::description::Description;

use super::accessor::Accessors;
use super::buffer::{Buffers, Unread};
use super::json::Json;
use super::{container, radii};
use crate::Result;
use crate::hierarchy::Hierarchy;
use crate::source::Source;

/// A document with the bytes that it refers to.
#[derive(Default)]
pub(crate) struct Parts {
    pub document: Value,
    /// Each buffer, unless it is absent.
    pub buffers: Vec<Option<Vec<u8>>>,
    /// The index and bytes of each image that is to be embedded, and is at hand.
    pub linked_images: Vec<(usize, Vec<u8>)>,
    pub warnings: Vec<String>,
}

/// Which images are to be embedded.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Images {
    /// Those that are files of their own.
    Files,
    /// Those in data URIs too.
    All,
}

pub(crate) fn read(source: &Source, images: Images) -> Result<Parts> {
    let (document, binary) = container::unpack(source.bytes)?;
    let root = Json::root(&document).object()?;
    let mut buffers = Buffers::new(root, binary, source)?;
    let mut parts = Parts::default();
    for (index, buffer) in root.list("buffers")?.into_iter().enumerate() {
        let length = buffer.object()?.count_or("byteLength", 0)?;
        parts.buffers.push(match buffers.whole(index) {
            Ok(bytes) if bytes.len() >= length => Some(bytes.to_vec()),
            Ok(bytes) => return Err(buffer.error(format!("it is truncated: {} of {length} bytes", bytes.len()))),
            // A meshopt fallback is meant to have no data.
            Err(Unread::Absent(_)) if buffer.get("uri").is_none() => None,
            Err(Unread::Absent(reason)) => {
                parts.warnings.push(format!("buffers[{index}]: it stays a link, as {reason}"));
                None
            }
            Err(Unread::Damaged(error)) => return Err(error),
        });
    }
    for (index, image) in root.list("images")?.into_iter().enumerate() {
        let is_wanted = images == Images::All || !image.label("uri").starts_with("data:");
        let Some(uri) = image.get("uri").filter(|_| is_wanted) else { continue };
        match buffers.image(uri) {
            Ok(bytes) => parts.linked_images.push((index, bytes.into_owned())),
            Err(reason) => parts.warnings.push(format!("images[{index}]: it stays a link, as {reason}")),
        }
    }
    Ok(Parts { document, ..parts })
}

/// The values of each sampler in `wanted`, which gives its animation and its place there. Vectors end in a 0.
/// They are `None` where the data is not at hand.
pub(crate) fn sampler_values(source: &Source, wanted: &[(usize, usize)]) -> Result<Vec<Option<Vec<[f32; 4]>>>> {
    if wanted.is_empty() {
        return Ok(Vec::new());
    }
    let (document, binary) = container::unpack(source.bytes)?;
    let root = Json::root(&document).object()?;
    let mut accessors = Accessors::new(root, binary, source)?;
    let samplers = root.list("animations")?.into_iter().map(|animation| animation.list("samplers"));
    let samplers = samplers.collect::<Result<Vec<_>>>()?;
    let values = |&(animation, sampler): &(usize, usize)| {
        let Some(sampler) = samplers.get(animation).and_then(|list| list.get(sampler)) else { return Ok(None) };
        let output = sampler.require("output")?;
        let values = match accessors.kind(output)? {
            "VEC4" => accessors.read::<4>(output),
            _ => accessors.read::<3>(output).map(|keys| keys.into_iter().map(|[x, y, z]| [x, y, z, 0.0]).collect()),
        };
        match values {
            Ok(values) => Ok(Some(values)),
            Err(Unread::Absent(_)) => Ok(None),
            Err(Unread::Damaged(error)) => Err(error),
        }
    };
    wanted.iter().map(values).collect()
}

/// What loading would say of the radii in a file that held `description`.
pub(crate) fn warn_of_radii(description: &Description, hierarchy: &Hierarchy, warnings: &mut Vec<String>) {
    radii::warn(description, hierarchy, warnings);
}
