//! Runs the binary in a folder of its own.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use tempfile::TempDir;

/// A red lock of hair that hangs from a blue head, as two rigid triangles. It has one spring and no clip.
const HAIR: &str = r#"{
    "asset": { "version": "2.0" },
    "nodes": [
        { "name": "Root", "children": [1], "rotation": [0, 0.0998334, 0, 0.9950042], "scale": [2, 2, 2] },
        { "name": "Head", "children": [2], "translation": [0, 0.5, 0], "scale": [0.25, 0.25, 0.25], "mesh": 0 },
        { "name": "Hair", "children": [3], "rotation": [0, 0, 1, 0], "mesh": 1 },
        { "name": "Tip", "translation": [0, 1, 0] }
    ],
    "meshes": [
        { "primitives": [{ "attributes": { "POSITION": 0 }, "material": 0 }] },
        { "primitives": [{ "attributes": { "POSITION": 0 }, "material": 1 }] }
    ],
    "materials": [
        { "doubleSided": true, "pbrMetallicRoughness": { "baseColorFactor": [0, 0, 1, 1] } },
        { "doubleSided": true, "pbrMetallicRoughness": { "baseColorFactor": [1, 0, 0, 1] } }
    ],
    "accessors": [{ "bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 3 }],
    "bufferViews": [{ "buffer": 0, "byteLength": 36 }],
    "buffers": [{ "uri": "hair.bin", "byteLength": 36 }],
    "extensions": { "VRMC_springBone": {
        "specVersion": "1.0",
        "springs": [{ "joints": [{ "node": 2, "stiffness": 0.2, "dragForce": 0.2 }, { "node": 3 }] }]
    } }
}"#;
const TRIANGLE: [f32; 9] = [0.0, 0.0, 0.0, 0.5, 1.0, 0.0, -0.5, 1.0, 0.0];

/// It starts with `hair.gltf`, and `stiff.toml`, which turns springs off.
pub struct Studio(TempDir);

impl Studio {
    pub fn new() -> Self {
        let studio = Self(TempDir::new().unwrap());
        studio.write("hair.gltf", HAIR);
        studio.write("hair.bin", TRIANGLE.map(f32::to_le_bytes).as_flattened());
        studio.write("stiff.toml", "[[spring]]\nenabled = false");
        studio
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    /// Copies in a file as `name`.
    pub fn copy(&self, file: &Path, name: &str) {
        self.write(name, std::fs::read(file).unwrap());
    }

    pub fn attempt(&self, arguments: &str) -> Output {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tassel"));
        command.args(arguments.split_whitespace()).current_dir(self.0.path()).output().unwrap()
    }

    /// What a command that succeeds prints.
    #[track_caller]
    pub fn run(&self, arguments: &str) -> String {
        let output = self.attempt(arguments);
        assert!(output.status.success(), "{arguments}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    #[track_caller]
    pub fn assert_fails(&self, arguments: &str, status: i32, message: &str) {
        let output = self.attempt(arguments);
        let printed = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(status) && printed.contains(message), "{}: {printed}", output.status);
    }
}
