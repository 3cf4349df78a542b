//! Small glTF files, written by the tests.

use serde_json::{Value, json};

use super::support::Desk;

pub struct Scene {
    pub json: Value,
    floats: Vec<f32>,
}

impl Scene {
    /// `Root`, `Body` a metre above it, and `Tail1` to `Tail3`, which point back in steps of 20 cm. Nothing swings.
    pub fn tail() -> Self {
        let nodes = json!([
            { "name": "Root", "children": [1] },
            { "name": "Body", "children": [2], "translation": [0, 1, 0] },
            { "name": "Tail1", "children": [3] },
            { "name": "Tail2", "children": [4], "translation": [0, 0, -0.2] },
            { "name": "Tail3", "translation": [0, 0, -0.2] },
        ]);
        let json = json!({ "asset": { "version": "2.0" }, "scene": 0, "scenes": [{ "nodes": [0] }], "nodes": nodes });
        Self { json, floats: Vec::new() }
    }

    pub fn with(mut self, node: usize, key: &str, value: Value) -> Self {
        self.json["nodes"][node][key] = value;
        self
    }

    /// Adds the node `Lamp` at the top of the file, and if asked at the top of its scene.
    pub fn with_lamp(mut self, in_scene: bool) -> Self {
        let lamp = push(&mut self.json["nodes"], json!({ "name": "Lamp", "translation": [0, 3, 0] }));
        if in_scene {
            push(&mut self.json["scenes"][0]["nodes"], lamp.into());
        }
        self
    }

    /// Adds a clip that takes one property in a straight line from one value to another.
    pub fn clip(mut self, name: &str, node: usize, path: &str, seconds: f32, [from, to]: [&[f32]; 2]) -> Self {
        let input = self.accessor("SCALAR", &[0.0, seconds]);
        let output = self.accessor(&format!("VEC{}", from.len()), &[from, to].concat());
        let channels = json!([{ "sampler": 0, "target": { "node": node, "path": path } }]);
        let clip = json!({ "name": name, "samplers": [{ "input": input, "output": output }], "channels": channels });
        push(&mut self.json["animations"], clip);
        self
    }

    fn accessor(&mut self, kind: &str, floats: &[f32]) -> usize {
        let view = json!({ "buffer": 0, "byteOffset": 4 * self.floats.len(), "byteLength": 4 * floats.len() });
        let view = push(&mut self.json["bufferViews"], view);
        self.floats.extend(floats);
        push(
            &mut self.json["accessors"],
            json!({ "bufferView": view, "componentType": 5126, "type": kind, "count": 2 }),
        )
    }

    /// Writes `NAME.gltf`.
    pub fn save(mut self, desk: &Desk, name: &str) {
        if !self.floats.is_empty() {
            self.json["buffers"] = json!([{ "uri": format!("{name}.bin"), "byteLength": 4 * self.floats.len() }]);
            let bytes: Vec<u8> = self.floats.iter().flat_map(|float| float.to_le_bytes()).collect();
            desk.write(&format!("{name}.bin"), bytes);
        }
        desk.write(&format!("{name}.gltf"), self.json.to_string());
    }
}

/// Appends to a list that need not exist yet, and returns the index.
fn push(list: &mut Value, item: Value) -> usize {
    let mut items = list.as_array().cloned().unwrap_or_default();
    items.push(item);
    let index = items.len() - 1;
    *list = items.into();
    index
}
