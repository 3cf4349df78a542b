//! A document that is being added to, and its data.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

use super::strip::remove;
use crate::gltf::container;
use crate::gltf::parts::Parts;
use crate::{Error, Result};

/// Everything in the source keeps its index, as an unknown extension may refer to it.
pub(crate) struct Output {
    pub document: Value,
    buffers: Vec<Option<Vec<u8>>>,
    /// The buffer that takes new data: the first, unless that is absent.
    growing: usize,
}

impl Output {
    pub fn new(parts: Parts) -> Result<Self> {
        let mut output = Self { document: parts.document, buffers: parts.buffers, growing: 0 };
        if !matches!(output.buffers.first(), Some(Some(_))) {
            output.growing = output.push("buffers", json!({}))?;
            output.buffers.push(Some(Vec::new()));
        }
        for (index, bytes) in parts.linked_images {
            let view = output.add_view(&bytes)?;
            let image = &mut output.document["images"][index];
            remove(image, "uri");
            image["bufferView"] = view.into();
            if image["mimeType"].is_null() {
                image["mimeType"] = media_type(&bytes).into();
            }
        }
        if output.document["asset"].is_null() {
            output.document["asset"] = json!({ "version": "2.0" });
        }
        Ok(output)
    }

    /// The document's list `key`, which is made if it is missing.
    pub fn list(&mut self, key: &str) -> Result<&mut Vec<Value>> {
        let list = &mut self.document[key];
        if list.is_null() {
            *list = json!([]);
        }
        list.as_array_mut().ok_or_else(|| Error::at(key, "expected a list"))
    }

    /// Returns the item's index.
    pub fn push(&mut self, key: &str, item: Value) -> Result<usize> {
        let list = self.list(key)?;
        list.push(item);
        Ok(list.len() - 1)
    }

    /// Returns the view's index.
    pub fn add_view(&mut self, bytes: &[u8]) -> Result<usize> {
        let buffer = self.buffers[self.growing].get_or_insert_default();
        let offset = buffer.len().next_multiple_of(4);
        buffer.resize(offset, 0);
        buffer.extend(bytes);
        self.push("bufferViews", json!({ "buffer": self.growing, "byteOffset": offset, "byteLength": bytes.len() }))
    }

    /// Moves all data into the first buffer, as UniVRM reads no other. If a buffer is absent, they stay apart.
    pub fn merge_buffers(&mut self) -> Result<()> {
        if self.buffers.len() < 2 || self.buffers.contains(&None) {
            return Ok(());
        }
        let mut merged = Vec::new();
        let mut starts = Vec::new();
        for bytes in self.buffers.drain(..).flatten() {
            merged.resize(merged.len().next_multiple_of(4), 0);
            starts.push(merged.len() as u64);
            merged.extend(bytes);
        }
        self.buffers.push(Some(merged));
        self.list("buffers")?.truncate(1);
        let relocate = |view: &mut Value| {
            let index = |key| view[key].as_f64().map(|number| number as u32);
            if let Some(start) = index("buffer").and_then(|buffer| starts.get(buffer as usize)) {
                view["byteOffset"] = (start + u64::from(index("byteOffset").unwrap_or(0))).into();
                view["buffer"] = 0.into();
            }
        };
        for view in self.document.get_mut("bufferViews").and_then(Value::as_array_mut).into_iter().flatten() {
            relocate(view);
            // A compressed view's extension has a buffer and an offset of its own.
            let extensions = view.get_mut("extensions").and_then(Value::as_object_mut);
            extensions.into_iter().flat_map(|extensions| extensions.values_mut()).for_each(relocate);
        }
        Ok(())
    }

    /// The GLB. Its binary chunk can hold only the first buffer, so others become data URIs.
    pub fn finish(mut self) -> Result<Vec<u8>> {
        // A buffer may not be empty.
        if self.growing + 1 == self.buffers.len() && self.buffers[self.growing].as_ref().is_some_and(Vec::is_empty) {
            self.buffers.pop();
            self.list("buffers")?.pop();
            if self.buffers.is_empty() {
                remove(&mut self.document, "buffers");
            }
        }
        // The chunk is padded anyway. Counting that in makes a second writing the same as the first.
        if let Some(Some(first)) = self.buffers.first_mut() {
            first.resize(first.len().next_multiple_of(4), 0);
        }
        for (index, bytes) in self.buffers.iter().enumerate() {
            let Some(bytes) = bytes else { continue };
            let declared = &mut self.document["buffers"][index];
            declared["byteLength"] = bytes.len().into();
            remove(declared, "uri");
            if index > 0 {
                declared["uri"] = format!("data:application/octet-stream;base64,{}", STANDARD.encode(bytes)).into();
            }
        }
        container::pack(&self.document, self.buffers.first().and_then(Option::as_deref).unwrap_or_default())
    }
}

fn media_type(image: &[u8]) -> &'static str {
    match image {
        [0xFF, 0xD8, ..] => "image/jpeg",
        [b'R', b'I', b'F', b'F', ..] => "image/webp",
        [0xAB, b'K', b'T', b'X', ..] => "image/ktx2",
        _ => "image/png",
    }
}
