//! Models to export, and views of the result.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use glam::{DAffine3, DVec3};
use serde_json::{Value, json};
use tassel_import::export::{ExportOptions, Exported};
use tassel_import::{Asset, Result, load_bytes};
use tassel_model::clip::Clip;
use tassel_model::description::{Description, HumanBone};
use tassel_model::skeleton::Skeleton;
use tassel_testing::testdata;

/// What was written, as JSON and as it loads.
pub struct Written {
    pub file: Exported,
    pub json: Value,
    pub asset: Asset,
}

pub fn load(bytes: impl AsRef<[u8]>) -> Asset {
    load_bytes("memory", bytes.as_ref(), &Default::default()).unwrap()
}

pub fn json_of(glb: &[u8]) -> Value {
    serde_json::from_slice(&glb[20..20 + u32::from_le_bytes(glb[12..16].try_into().unwrap()) as usize]).unwrap()
}

pub fn attempt(bytes: &[u8], edit: impl FnOnce(&mut Description, &mut ExportOptions)) -> Result<Exported> {
    let mut description = load_bytes("model.glb", bytes, &Default::default())?.description;
    let mut options = ExportOptions::default();
    edit(&mut description, &mut options);
    Exported::from_bytes("model.glb", bytes, &description, &options)
}

/// It also checks that exporting the result changes nothing.
#[track_caller]
pub fn export_with(model: &Value, edit: impl FnOnce(&mut Description, &mut ExportOptions)) -> Written {
    let file = attempt(model.to_string().as_bytes(), edit).unwrap();
    assert!(attempt(&file.bytes, |_, _| {}).unwrap().bytes == file.bytes, "a second export differs");
    Written { json: json_of(&file.bytes), asset: load(&file.bytes), file }
}

#[track_caller]
pub fn export(model: &Value) -> Written {
    export_with(model, |_, _| {})
}

/// A head with a lock of three nodes, and no dynamics.
pub fn lock() -> Value {
    json!({
        "asset": { "version": "2.0" },
        "nodes": [
            { "name": "Head", "children": [1] },
            { "name": "Hair1", "translation": [0, -0.1, 0], "children": [2] },
            { "name": "Hair2", "translation": [0, -0.1, 0], "children": [3] },
            { "name": "Hair3", "translation": [0, -0.1, 0] },
        ],
    })
}

/// A VRM 1.0 with a bone map and nothing else. Node 0 is its one top node, and is no bone.
pub fn avatar() -> Value {
    json_of(&std::fs::read(testdata("faults/taller.vrm")).unwrap())
}

/// [`avatar`] as a plain glTF.
pub fn bare() -> Value {
    let Value::Object(mut members) = avatar() else { panic!() };
    members.retain(|key, _| !key.starts_with("extensions"));
    members.into()
}

/// [`avatar`] as a VRM 0.x with this extension, facing −Z.
pub fn version_0(mut vrm: Value) -> Value {
    let old_name = |name: &str| name.replace("ThumbProximal", "ThumbIntermediate").replace("Metacarpal", "Proximal");
    let bones = load(avatar().to_string()).description.humanoid;
    let bones: Vec<_> =
        bones.iter().map(|(bone, node)| json!({ "bone": old_name(bone.name()), "node": node })).collect();
    vrm["humanoid"] = json!({ "humanBones": bones });
    let mut model = bare();
    for node in model["nodes"].as_array_mut().unwrap() {
        for axis in [0, 2] {
            node["translation"][axis] = (-node["translation"][axis].as_f64().unwrap()).into();
        }
    }
    model["extensionsUsed"] = json!(["VRM"]);
    model["extensions"] = json!({ "VRM": vrm });
    model
}

pub fn node(model: &Value, name: &str) -> usize {
    model["nodes"].as_array().unwrap().iter().position(|node| node["name"] == name).unwrap()
}

/// Returns the item's index.
pub fn push(owner: &mut Value, key: &str, item: Value) -> usize {
    let mut items = owner[key].as_array().cloned().unwrap_or_default();
    items.push(item);
    let index = items.len() - 1;
    owner[key] = items.into();
    index
}

/// Returns the index of an accessor, which has a buffer of its own.
pub fn floats(model: &mut Value, kind: &str, numbers: &[f32]) -> usize {
    let length = 4 * numbers.len();
    let uri = format!("data:application/octet-stream;base64,{}", STANDARD.encode(bytemuck::cast_slice(numbers)));
    let buffer = push(model, "buffers", json!({ "uri": uri, "byteLength": length }));
    let view = push(model, "bufferViews", json!({ "buffer": buffer, "byteLength": length }));
    let count = numbers.len() / kind.strip_prefix("VEC").map_or(1, |width| width.parse().unwrap());
    push(model, "accessors", json!({ "bufferView": view, "componentType": 5126, "type": kind, "count": count }))
}

/// Adds a clip of one second. Each channel is a node, a path, and two keys' numbers, with slopes if it is cubic.
pub fn animate(model: &mut Value, name: &str, channels: &[(usize, &str, &[f32])]) {
    let mut animation = json!({ "name": name });
    let input = floats(model, "SCALAR", &[0.0, 1.0]);
    for &(node, path, numbers) in channels {
        let output = floats(model, if path == "rotation" { "VEC4" } else { "VEC3" }, numbers);
        let interpolation = if numbers.len() > 8 { "CUBICSPLINE" } else { "LINEAR" };
        let sampler = json!({ "input": input, "output": output, "interpolation": interpolation });
        let sampler = push(&mut animation, "samplers", sampler);
        push(&mut animation, "channels", json!({ "sampler": sampler, "target": { "node": node, "path": path } }));
    }
    push(model, "animations", animation);
}

/// Every node in the world, at rest or at a time of a clip.
pub fn worlds(description: &Description, moment: Option<(&Clip, f64)>) -> Vec<DAffine3> {
    let skeleton = Skeleton::new(description, "model").unwrap();
    let mut pose = skeleton.rest_pose();
    moment.into_iter().for_each(|(clip, time)| clip.sample(time, &mut pose));
    skeleton.worlds(&pose)
}

/// The direction from one humanoid bone to another at rest.
pub fn direction(description: &Description, from: HumanBone, to: HumanBone) -> DVec3 {
    let worlds = worlds(description, None);
    let [from, to] = [from, to].map(|bone| worlds[description.humanoid.get(bone).unwrap()].translation);
    (to - from).normalize()
}

#[track_caller]
pub fn assert_said(messages: &[String], parts: &[&str]) {
    let has_all = |message: &String| parts.iter().all(|part| message.contains(part));
    assert!(messages.iter().any(has_all), "none has {parts:?}: {messages:#?}");
}

/// Each member of `wanted` is in `found`, and numbers agree within 1e-4.
#[track_caller]
pub fn assert_has(found: &Value, wanted: Value) {
    fn has(found: &Value, wanted: &Value) -> bool {
        match (found, wanted) {
            (Value::Object(_), Value::Object(members)) => members.iter().all(|(key, value)| has(&found[key], value)),
            (Value::Array(a), Value::Array(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| has(a, b)),
            _ => found.as_f64().zip(wanted.as_f64()).map_or(found == wanted, |(a, b)| (a - b).abs() < 1e-4),
        }
    }
    assert!(has(found, &wanted), "{found:#}\nlacks {wanted:#}");
}
