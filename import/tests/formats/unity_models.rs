//! An FBX in a prefab has the nodes that Unity gave it.

use glam::{DQuat, DVec3};
use tassel_core::description::Node;
use tassel_import::load;

use super::prefab::{HEADER, instance};
use super::support::{Folder, corpus};

/// The nodes of a prefab that is only an instance of this model of the corpus, and the model's `.meta` file.
fn instance_of(model: &str) -> (Vec<Node>, String) {
    let meta = std::fs::read_to_string(corpus(&format!("{model}.meta"))).unwrap();
    let guid = meta.lines().find_map(|line| line.strip_prefix("guid: ")).unwrap();
    let folder = Folder::new();
    folder.write("model.fbx", std::fs::read(corpus(model)).unwrap());
    folder.write("model.fbx.meta", &meta);
    let prefab = folder.write("model.prefab", [HEADER, &instance(5, guid, 0, &[], &[])].concat());
    (load(prefab).unwrap().description.nodes, meta)
}

#[test]
fn rest_transforms_match_the_skeleton_that_unity_stored() {
    let (nodes, meta) = instance_of("unity/shapell/shapell.fbx");
    let numbers = |entry: &str, key: &str| -> Vec<f64> {
        let map = entry.split_once(key).unwrap().1.split_once('}').unwrap().0;
        map.split([' ', ',']).filter_map(|word| word.parse().ok()).collect()
    };
    let (mut compared, mut same_rotation) = (0, 0);
    for entry in meta.split_once("skeleton:").unwrap().1.split("- name: ").skip(2) {
        let name = entry.lines().next().unwrap();
        let rest = nodes.iter().find(|node| node.name == name).expect(name).rest;
        let [translation, scale] = [rest.translation, rest.scale].map(|vector| DVec3::from(vector.map(f64::from)));
        let rotation = DQuat::from_array(rest.rotation.map(f64::from)).normalize();
        // Unity's X points the other way.
        let (p, q) = (numbers(entry, "position:"), numbers(entry, "rotation:"));
        assert!(translation.abs_diff_eq(DVec3::new(-p[0], p[1], p[2]), 1e-4), "{name}");
        assert!(scale.abs_diff_eq(DVec3::from_slice(&numbers(entry, "scale:")), 1e-4), "{name}");
        compared += 1;
        same_rotation += usize::from(rotation.angle_between(DQuat::from_xyzw(q[0], -q[1], -q[2], q[3])) < 0.01);
    }
    assert_eq!(compared, nodes.len() - 1);
    // Unity stores its T-pose, which straightens a few joints.
    assert!(compared - same_rotation <= 12, "{same_rotation} of {compared}");
}

#[test]
fn paths_hash_to_the_ids_in_a_prefab() {
    let (nodes, _) = instance_of("unity/camera_system/Visualizer.fbx");
    let prefab = std::fs::read_to_string(corpus("unity/camera_system/camera_system.prefab")).unwrap();
    let mut paths = vec!["//RootNode/root".to_owned()];
    for node in &nodes[1..] {
        let path = format!("{}/{}", paths[node.parent.unwrap()], node.name);
        let id = xxhash_rust::xxh64::xxh64(format!("Type:GameObject->{path}0").as_bytes(), 0) as i64;
        assert!(prefab.contains(&id.to_string()), "{path}");
        paths.push(path);
    }
    assert_eq!(paths.len(), 34);
    assert_eq!(instance_of("unity/camera_system/Error.fbx").0.len(), 1);
}
