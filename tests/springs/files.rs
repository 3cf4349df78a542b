//! Imported avatars move as other programs move them.

use glam::DVec3;
use tassel::import::{Options, load, load_bytes};

use tassel_testing::{report, testdata};

use crate::common::exact;
use crate::scene::*;

#[test(quick)]
fn the_dancer_is_within_half_a_millimetre_of_three_vrm(backend: Backend) {
    let asset = load(testdata("synthetic/dancer.vrm")).unwrap();
    let table = std::fs::read_to_string(testdata("measured/dancer_three_vrm.csv")).unwrap();
    let parse = |line: &str| line.split(',').map(|field| field.parse().unwrap()).collect();
    let rows: Vec<Vec<f64>> = table.lines().skip(1).map(parse).collect();
    let mut pose: Vec<_> = asset.description.nodes.iter().map(|node| node.rest).collect();
    let mut scene = Scene::unstarted(backend.world(exact()), std::slice::from_ref(&asset.description));
    let mut errors = Vec::new();
    for frame in 0..=240 {
        asset.clips[0].sample(f64::from(frame) * TICK, &mut pose);
        scene.world.pose_mut(scene.ids[0]).unwrap().set_all(&pose).unwrap();
        scene.world.step(if frame == 0 { 0.0 } else { TICK }).unwrap();
        for row in rows.iter().filter(|row| row[0] == f64::from(frame)) {
            errors.push(scene.position(0, row[1] as usize).distance(DVec3::from_slice(&row[2..])));
        }
    }
    report(format!("the worst of {} positions is {:.4} mm off", errors.len(), peak(&errors) * 1000.0));
    assert!(errors.len() == rows.len() && peak(&errors) < 0.0005);
}

#[test]
fn every_branch_of_an_old_vrm_root_swings(backend: Backend) {
    let file = r#"{
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [
            {"children": [1]},
            {"children": [2, 4]},
            {"translation": [0, -0.1, 0.05], "children": [3]},
            {"translation": [0, -0.1, 0]},
            {"translation": [0, -0.1, -0.05], "children": [5]},
            {"translation": [0, -0.1, 0]}
        ],
        "extensions": {"VRM": {"secondaryAnimation": {
            "boneGroups": [{"stiffiness": 1, "dragForce": 0.4, "center": -1, "bones": [1]}]
        }}}
    }"#;
    let asset = load_bytes("two branches", file.as_bytes(), &Options::default()).unwrap();
    let mut scene = Scene::new(backend, std::slice::from_ref(&asset.description));
    scene.follow(1.5, walking);
    (1..6).for_each(|node| assert!(scene.turn(0, node) > 5.0, "node {node} is stiff"));
}
