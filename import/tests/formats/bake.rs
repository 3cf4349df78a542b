//! Motion written back into a file.

use std::path::Path;

use glam::Quat;
use serde_json::{Value, json};
use tassel_core::Transform;
use tassel_import::bake::{Baked, Motion};
use tassel_import::{Options, Result, load, mesh};

use super::document::{Document, unpack};
use super::prefab::tail;
use super::support::{Folder, assert_near, assert_refused, assert_warned, corpus_files, load_memory, names};

/// Node 1 turns twice round, and node 0 rises.
fn spinning(source: &Path) -> Motion {
    let nodes = load(source).unwrap().description.nodes;
    let frame = |frame: u8| {
        let mut pose: Vec<Transform> = nodes.iter().map(|node| node.rest).collect();
        pose[0].translation[1] += f32::from(frame);
        let turn = Quat::from_rotation_z(f32::from(frame));
        pose[1].rotation = (if turn.w < 0.0 { -turn } else { turn }).into();
        pose
    };
    Motion::new("Spin", 10.0, (0..13).map(frame).collect())
}

fn bake(source: &Path) -> Result<Baked> {
    Baked::new(source, &spinning(source), &Options::default())
}

fn baked(document: &Document) -> Vec<u8> {
    bake(&Folder::new().write("hair.glb", document.glb())).unwrap().bytes
}

#[test]
fn the_motion_is_the_first_clip_and_plays_back() {
    let folder = Folder::new();
    let source = folder.write("hair.glb", Document::dressed().glb());
    let asset = load_memory(bake(&source).unwrap().bytes).unwrap();
    assert_eq!((&*asset.clips[0].name, asset.clips[0].tracks.len()), ("Spin", 2));
    assert_eq!(asset.clips[1].tracks, load(&source).unwrap().clips[0].tracks);
    for (index, frame) in spinning(&source).frames.iter().enumerate() {
        let mut pose: Vec<Transform> = asset.description.nodes.iter().map(|node| node.rest).collect();
        asset.clips[0].sample(index as f64 / 10.0, &mut pose);
        assert_near(pose[0].translation, frame[0].translation);
        // Without a change of sign between keys, the turn is the continuous one.
        assert_near(pose[1].rotation, Quat::from_rotation_z(index as f32).into());
    }
}

#[test]
fn springs_and_constraints_go_and_everything_else_stays() {
    let constraint = json!({ "constraint": { "rotation": { "source": 0 } } });
    let document = Document::dressed()
        .with("/nodes/1/extensions", json!({ "VRMC_node_constraint": constraint, "ACME_glow": { "watts": 3 } }))
        .with("/nodes/2/extensions/VRMC_node_constraint", constraint)
        .with("/extensions/ACME_sky", json!({ "view": 2 }))
        .with(
            "/extensions/VRM",
            json!({ "meta": { "title": "Hair" }, "secondaryAnimation": { "boneGroups": [{ "bones": [1] }] } }),
        )
        .with("/extensionsUsed", json!(["VRMC_springBone", "ACME_glow", "VRMC_node_constraint"]))
        .with("/extensionsRequired", json!(["VRMC_springBone"]));
    let bytes = baked(&document);
    let (json, data) = unpack(&bytes);
    assert_eq!(json["nodes"][1]["extensions"], json!({ "ACME_glow": { "watts": 3 } }));
    assert_eq!((json["nodes"][2].get("extensions"), json.get("extensionsRequired")), (None, None));
    assert_eq!((&json["extensionsUsed"], &json["meshes"]), (&json!(["ACME_glow"]), &document.json["meshes"]));
    assert_eq!(json["extensions"]["ACME_sky"], json!({ "view": 2 }));
    assert_eq!(json["extensions"]["VRM"]["meta"]["title"], "Hair");
    assert!(data.starts_with(&document.data));
    let description = load_memory(&bytes).unwrap().description;
    assert_eq!((description.springs, description.constraints), (vec![], vec![]));
}

#[test]
fn matrix_nodes_become_parts() {
    let matrix = json!([2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 1, 2, 3, 1]);
    let (json, _) = unpack(&baked(&Document::hair().with("/nodes/0/matrix", matrix)));
    let parts = json!({ "name": "Head", "children": [1], "translation": [1.0, 2.0, 3.0], "scale": [2.0, 2.0, 2.0] });
    assert_eq!(json["nodes"][0], parts);
}

#[test]
fn linked_buffers_and_images_are_embedded() {
    let (document, folder) = (Document::dressed().with("/images", json!([{ "uri": "a.jpg" }])), Folder::new());
    let mut json: Value = serde_json::from_str(&document.linking("first.bin")).unwrap();
    json["buffers"] = json!([json["buffers"][0], { "uri": "second.bin", "byteLength": document.data.len() }]);
    json["bufferViews"][1]["buffer"] = json!(1);
    for (name, bytes) in [("first.bin", &*document.data), ("second.bin", &document.data), ("a.jpg", b"\xFF\xD8 jpeg")] {
        folder.write(name, bytes);
    }
    let source = folder.write("hair.gltf", json.to_string());
    let bytes = bake(&source).unwrap().bytes;
    let (json, data) = unpack(&bytes);
    let view = &json["bufferViews"][json["images"][0]["bufferView"].as_u64().unwrap() as usize];
    assert!(data[view["byteOffset"].as_u64().unwrap() as usize..].starts_with(b"\xFF\xD8 jpeg"));
    assert_eq!((&json["images"][0]["mimeType"], json["images"][0].get("uri")), (&json!("image/jpeg"), None));
    assert_eq!(load_memory(&bytes).unwrap().clips[1].tracks, load(source).unwrap().clips[0].tracks);
}

#[test]
fn an_absent_buffer_stays_a_link_and_the_motion_still_plays() {
    let baked = bake(&Folder::new().write("hair.gltf", Document::dressed().linking("absent.bin"))).unwrap();
    assert_warned(&baked.warnings, &["buffers[0]", "absent.bin"]);
    assert_eq!(unpack(&baked.bytes).0["buffers"][0]["uri"], "absent.bin");
    assert_eq!(load_memory(baked.bytes).unwrap().clips[0].name, "Spin");
}

#[test]
fn another_format_gives_its_skeleton() {
    let baked = bake(&Folder::new().write("fox.prefab", tail(""))).unwrap();
    let asset = load_memory(baked.bytes).unwrap();
    assert_eq!((names(&asset.description), asset.clips[0].duration()), (vec!["Hips", "Tail", "Tip"], 1.2));
    let tip = &asset.description.nodes[2];
    assert_eq!((tip.parent, tip.rest.translation), (Some(1), [0.0, 0.0, -0.1]));
    assert_warned(&baked.warnings, &["only the skeleton"]);
}

#[test]
fn a_still_motion_keeps_its_length() {
    let description = Document::hair().load().unwrap().description;
    let motion = Motion::new("", 2.0, vec![description.nodes.iter().map(|node| node.rest).collect(); 3]);
    let baked = Baked::of_skeleton(&description, &motion).unwrap();
    assert_eq!(load_memory(baked.bytes).unwrap().clips[0].duration(), 1.0);
}

#[test]
fn a_bad_motion_is_refused() {
    let folder = Folder::new();
    let source = folder.write("hair.glb", Document::hair().glb());
    let edited = |edit: fn(&mut Motion)| {
        let mut motion = spinning(&source);
        edit(&mut motion);
        Baked::new(&source, &motion, &Options::default())
    };
    assert_refused(edited(|motion| motion.frames.clear()), "the motion", "no frames");
    assert_refused(edited(|motion| motion.frame_rate = 0.0), "the motion", "do not rise");
    assert_refused(edited(|motion| motion.frames[3].truncate(1)), "frame 3", "1 transforms for 4 nodes");
    assert_refused(edited(|motion| motion.frames[2][1].scale[0] = f32::NAN), "frame 2", "\"Hair1\" is not finite");
}

#[test]
fn saving_replaces_a_file_and_a_failure_leaves_it() {
    let folder = Folder::new();
    let path = folder.write("hair.glb", Document::hair().glb());
    let mut baked = bake(&path).unwrap();
    baked.save(&path).unwrap();
    assert_eq!(std::fs::read(&path).unwrap(), baked.bytes);

    let mut permissions = path.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(&path, permissions).unwrap();
    let saved = std::mem::take(&mut baked.bytes);
    assert_refused(baked.save(&path), "", "cannot be written");
    assert_refused(baked.save(folder.path("absent/hair.glb")), "", "cannot be written");
    assert_eq!((std::fs::read(&path).unwrap(), folder.path("").read_dir().unwrap().count()), (saved, 1));
}

#[test]
fn real_files_keep_their_meshes() {
    for file in corpus_files("vrm") {
        let bytes = bake(&file).unwrap().bytes;
        let (mut before, mut after) = (load(&file).unwrap().description, load_memory(&bytes).unwrap().description);
        let wanted = mesh::load(&file, &mut before, &Options::default()).unwrap();
        let found = mesh::load_bytes("baked", &bytes, &mut after, &Options::default()).unwrap();
        assert!(found.vertices == wanted.vertices && found.images == wanted.images, "{}", file.display());
        assert_eq!((after.humanoid, after.springs, after.constraints), (before.humanoid, vec![], vec![]));
    }
}
