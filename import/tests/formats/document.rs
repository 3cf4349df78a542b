//! Builds small glTF files.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};
use tassel_import::{Asset, Result};

use super::support::load_memory;

pub const SPRINGS: &str = "/extensions/VRMC_springBone";

#[derive(Clone)]
pub struct Document {
    pub json: Value,
    pub data: Vec<u8>,
}

impl Document {
    pub fn new(mut json: Value) -> Self {
        json["asset"] = json!({ "version": "2.0" });
        Self { json, data: Vec::new() }
    }

    /// A head with a lock of three nodes, a spring through them and a collider.
    pub fn hair() -> Self {
        Self::new(json!({
            "scenes": [{ "nodes": [0] }],
            "nodes": [
                { "name": "Head", "children": [1] },
                { "name": "Hair1", "translation": [0, -0.1, 0], "children": [2] },
                { "name": "Hair2", "translation": [0, -0.1, 0], "children": [3] },
                { "name": "Hair3", "translation": [0, -0.1, 0] },
            ],
            "extensionsUsed": ["VRMC_springBone"],
            "extensions": { "VRMC_springBone": {
                "specVersion": "1.0",
                "colliders": [{ "node": 0, "shape": { "sphere": { "radius": 0.05 } } }],
                "colliderGroups": [{ "colliders": [0] }],
                "springs": [{ "joints": [{ "node": 1 }, { "node": 2 }, { "node": 3 }], "colliderGroups": [0] }],
            } },
        }))
    }

    /// [`Self::hair`] with a clip, and a triangle that is skinned to the lock.
    pub fn dressed() -> Self {
        let mut document = Self::hair();
        let times = document.floats("SCALAR", &[0.0, 1.0]);
        let values = document.floats("VEC3", &[0.0, 0.0, 0.0, 2.0, 0.0, 0.0]);
        document.animate("translation", "LINEAR", times, values);
        let attributes = json!({
            "POSITION": document.floats("VEC3", &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0]),
            "NORMAL": document.floats("VEC3", &[0.0, 0.0, 1.0].repeat(3)),
            "TEXCOORD_0": document.floats("VEC2", &[0.0, 0.0, 1.0, 0.0, 0.0, 1.0]),
            "JOINTS_0": document.accessor("VEC4", 5121, 3, &[0, 9, 9, 9, 0, 1, 9, 9, 1, 9, 9, 9]),
            "WEIGHTS_0": document.floats("VEC4", &[1.0, 0.0, 0.0, 0.0, 0.1, 0.3, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0]),
        });
        let indices = document.accessor("SCALAR", 5121, 3, &[0, 1, 2]);
        document.push("meshes", json!({ "primitives": [{ "attributes": attributes, "indices": indices }] }));
        document.push("skins", json!({ "joints": [1, 2] }));
        document.push("nodes", json!({ "name": "Ribbon", "mesh": 0, "skin": 0 }));
        document.with("/scenes/0/nodes", json!([0, 4]))
    }

    /// Sets the value at a JSON pointer, making any objects on the way.
    pub fn with(mut self, pointer: &str, value: Value) -> Self {
        let slot = pointer.split('/').skip(1).fold(&mut self.json, |slot, key| match key.parse::<usize>() {
            Ok(index) => &mut slot[index],
            Err(_) => &mut slot[key],
        });
        *slot = value;
        self
    }

    /// As [`Self::with`], below the spring extension.
    pub fn with_springs(self, pointer: &str, value: Value) -> Self {
        self.with(&format!("{SPRINGS}/{pointer}"), value)
    }

    pub fn push(&mut self, key: &str, item: Value) -> usize {
        let mut items = self.json[key].as_array().cloned().unwrap_or_default();
        items.push(item);
        let index = items.len() - 1;
        self.json[key] = items.into();
        index
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let offset = self.data.len();
        self.data.extend(bytes);
        self.data.resize(self.data.len().next_multiple_of(4), 0);
        self.push("bufferViews", json!({ "buffer": 0, "byteOffset": offset, "byteLength": bytes.len() }))
    }

    pub fn accessor(&mut self, kind: &str, component: u32, count: usize, bytes: &[u8]) -> usize {
        let view = self.view(bytes);
        self.push("accessors", json!({ "bufferView": view, "componentType": component, "type": kind, "count": count }))
    }

    pub fn floats(&mut self, kind: &str, numbers: &[f32]) -> usize {
        let width = kind.strip_prefix("VEC").map_or(1, |width| width.parse().unwrap());
        self.accessor(kind, 5126, numbers.len() / width, bytemuck::cast_slice(numbers))
    }

    /// Adds a clip that moves node 0.
    pub fn animate(&mut self, path: &str, interpolation: &str, input: usize, output: usize) {
        let samplers = json!([{ "input": input, "output": output, "interpolation": interpolation }]);
        let channels = json!([{ "sampler": 0, "target": { "node": 0, "path": path } }]);
        self.push("animations", json!({ "name": "Nod", "samplers": samplers, "channels": channels }));
    }

    /// A `.gltf` whose data is at `uri`.
    pub fn linking(&self, uri: &str) -> String {
        let buffers = json!([{ "uri": uri, "byteLength": self.data.len() }]);
        format!("{:#}", self.clone().with("/buffers", buffers).json)
    }

    pub fn text(&self) -> String {
        self.linking(&format!("data:application/octet-stream;base64,{}", STANDARD.encode(&self.data)))
    }

    pub fn glb(&self) -> Vec<u8> {
        let json = self.clone().with("/buffers", json!([{ "byteLength": self.data.len() }])).json.to_string();
        let json = format!("{json}{}", " ".repeat(json.len().next_multiple_of(4) - json.len()));
        let word = |number: usize| (number as u32).to_le_bytes();
        let header = [*b"glTF", word(2), word(28 + json.len() + self.data.len()), word(json.len()), *b"JSON"];
        [header.as_flattened(), json.as_bytes(), &word(self.data.len()), b"BIN\0", &self.data].concat()
    }

    pub fn load(&self) -> Result<Asset> {
        load_memory(self.text())
    }
}

/// The JSON and the binary chunk of a GLB.
pub fn unpack(glb: &[u8]) -> (Value, &[u8]) {
    let end = 20 + u32::from_le_bytes(glb[12..16].try_into().unwrap()) as usize;
    (serde_json::from_slice(&glb[20..end]).unwrap(), glb.get(end + 8..).unwrap_or_default())
}
