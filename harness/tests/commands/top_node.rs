//! The top-node rule. A jump of the avatar's transform is a teleport, and a jump of a node is not, which tells them apart.

use glam::{DAffine3, DQuat, DVec3, Quat};
use serde_json::json;

use super::backend::Backend;
use super::scene::Scene;
use super::support::Desk;

/// How far the tail is from straight after `Root` has jumped 10 m in a frame.
fn whip_after_a_jump(scene: Scene, arguments: &str) -> f64 {
    let desk = Desk::new();
    scene.clip("Jump", 0, "translation", 0.01, [&[0.0; 3], &[10.0, 0.0, 0.0]]).save(&desk, "jump");
    desk.write("hips.toml", format!("{}[humanoid]\nbones = {{ hips = 'Root' }}", super::support::TAIL));
    let trace = desk.trace(&format!("{arguments} --frames 1"));
    trace.assert_at(1, "Body", [10.0, 1.0, 0.0]);
    trace.at(1, "Tail3").distance(DVec3::new(10.0, 1.0, -0.4))
}

#[test]
fn the_one_top_node_moves_the_avatars_transform(Backend(backend): Backend) {
    let arguments = format!("jump.gltf --setup tail.toml --backend {backend}");
    assert!(whip_after_a_jump(Scene::tail(), &arguments) < 1e-5, "{backend}");
    assert!(whip_after_a_jump(Scene::tail().with_lamp(false), "jump.gltf --setup tail.toml") < 1e-5);
}

#[test]
fn so_it_does_when_another_files_clip_moves_it() {
    assert!(whip_after_a_jump(Scene::tail().with_lamp(true), "tail.gltf --clip jump.gltf --setup tail.toml") < 1e-5);
}

#[test]
fn a_second_top_node_or_a_humanoid_one_leaves_the_transform_alone() {
    assert!(whip_after_a_jump(Scene::tail().with_lamp(true), "jump.gltf --setup tail.toml") > 0.1);
    assert!(whip_after_a_jump(Scene::tail(), "jump.gltf --setup hips.toml") > 0.1);
}

#[test]
fn its_motion_is_applied_once_whatever_its_rest_is() {
    let (translation, rotation, scale) =
        (DVec3::new(1.0, 2.0, 3.0), DQuat::from_rotation_x(0.7), DVec3::new(2.0, 1.0, 0.5));
    let turned = Quat::from_rotation_z(1.0);
    let cases: [(&str, &[f32], _); 5] = [
        ("translation", &[0.5, 0.0, 0.0], (scale, rotation, DVec3::X * 0.5)),
        ("rotation", &turned.to_array(), (scale, turned.as_dquat(), translation)),
        ("scale", &[4.0, 2.0, 1.0], (scale * 2.0, rotation, translation)),
        ("scale", &[-2.0, -1.0, -0.5], (-scale, rotation, translation)),
        ("scale", &[1.0, 3.0, 2.0], (DVec3::new(1.0, 3.0, 2.0), rotation, translation)),
    ];
    for (path, value, (new_scale, new_rotation, new_translation)) in cases {
        let desk = Desk::new();
        let scene = Scene::tail().with_lamp(false).with(0, "translation", json!(translation.to_array()));
        let scene = scene.with(0, "rotation", json!(rotation.to_array())).with(0, "scale", json!(scale.to_array()));
        scene.clip("Move", 0, path, 1.0, [value; 2]).save(&desk, "moved");
        let trace = desk.trace("moved.gltf --frames 1");
        let expected = DAffine3::from_scale_rotation_translation(new_scale, new_rotation, new_translation);
        trace.assert_at(1, "Tail3", expected.transform_point3(DVec3::new(0.0, 1.0, -0.4)));
        assert!(trace.row(1, "Tail3").rotation.abs_diff_eq(new_rotation, 1e-6), "{path} {value:?}");
        trace.assert_at(1, "Lamp", [0.0, 3.0, 0.0]);
    }
}

#[test]
fn layers_blend_it_and_any_mask_blocks_it() {
    let desk = Desk::new();
    let scene = Scene::tail().clip("East", 0, "translation", 1.0, [&[0.0; 3], &[1.0, 0.0, 0.0]]);
    scene.clip("Up", 0, "translation", 1.0, [&[0.0; 3], &[0.0, 1.0, 0.0]]).save(&desk, "walk");
    for (keys, expected) in [
        ("weight = 0.25", [0.75, 0.25, 0.0]),
        ("playable = 'additive'", [1.0, 1.0, 0.0]),
        ("playable = 'action'", [1.0, 0.0, 0.0]),
        ("mask = {}", [1.0, 0.0, 0.0]),
    ] {
        desk.write("layer.toml", format!("[[layer]]\nclip = 'walk.gltf#Up'\n{keys}"));
        desk.trace("walk.gltf --setup layer.toml --frames 60").assert_at(60, "Root", expected);
    }
}
