//! A file taken apart, to be written again.

use serde_json::Value;

use super::buffer::{Buffers, Unread};
use super::container;
use super::json::Json;
use crate::Result;
use crate::source::Source;

/// A document with the bytes that it refers to.
#[derive(Default)]
pub(crate) struct Parts {
    pub document: Value,
    /// Each buffer, unless it is absent.
    pub buffers: Vec<Option<Vec<u8>>>,
    /// The index and bytes of each image that is a file of its own, and is at hand.
    pub linked_images: Vec<(usize, Vec<u8>)>,
    pub warnings: Vec<String>,
}

pub(crate) fn read(source: &Source) -> Result<Parts> {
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
        let Some(uri) = image.get("uri").filter(|_| !image.label("uri").starts_with("data:")) else { continue };
        match buffers.image(uri) {
            Ok(bytes) => parts.linked_images.push((index, bytes.into_owned())),
            Err(reason) => parts.warnings.push(format!("images[{index}]: it stays a link, as {reason}")),
        }
    }
    Ok(Parts { document, ..parts })
}
