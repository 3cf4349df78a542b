//! `tassel trace`: its columns, its clock, and the layers that it plays.

use serde_json::json;

use super::backend::Backend;
use super::scene::Scene;
use super::support::{Desk, TAIL, records};

/// `Rise` lifts `Body` from 1 m to 2 m in half a second, and `Slide` moves it along X in one.
fn desk_with_clips() -> Desk {
    let desk = Desk::new();
    let scene = Scene::tail().clip("Rise", 1, "translation", 0.5, [&[0.0, 1.0, 0.0], &[0.0, 2.0, 0.0]]);
    scene.clip("Slide", 1, "translation", 1.0, [&[1.0, 1.0, 0.0], &[2.0, 1.0, 0.0]]).save(&desk, "clips");
    desk
}

#[test]
fn it_prints_every_node_in_order_for_frames_0_to_n() {
    let csv = Desk::new().run("trace tail.gltf --frames 2");
    assert_eq!(csv.lines().next(), Some("frame,node,name,x,y,z,qx,qy,qz,qw"));
    let rows = records(&csv);
    assert_eq!(rows.len(), 15);
    for (index, row) in rows.iter().enumerate() {
        assert_eq!([&row[0], &row[1]], [index / 5, index % 5].map(|number| number.to_string()));
        assert!(row.iter().skip(3).all(|number| number.split_once('.').unwrap().1.len() >= 6));
    }
    assert_eq!(records(&Desk::new().run("trace tail.gltf --frames 0")).len(), 5);
}

#[test]
fn without_a_clip_it_stands_still() {
    Desk::new().trace("tail.gltf --setup tail.toml --frames 30").assert_at(30, "Tail3", [0.0, 1.0, -0.4]);
}

#[test]
fn frame_k_is_at_k_over_f_and_a_clip_holds_its_last_key(Backend(backend): Backend) {
    let desk = desk_with_clips();
    let trace = desk.trace(&format!("clips.gltf --frames 10 --fps 10 --backend {backend}"));
    for (frame, height) in [(0, 1.0), (2, 1.4), (5, 2.0), (10, 2.0)] {
        trace.assert_at(frame, "Body", [0.0, height, 0.0]);
    }
    desk.trace("clips.gltf --frames 15").assert_at(15, "Body", [0.0, 1.5, 0.0]);
}

#[test]
fn frame_0_is_the_first_pose_with_chains_at_rest_and_frame_1_shows_its_tick(Backend(backend): Backend) {
    let desk = desk_with_clips();
    desk.write("heavy.toml", format!("{TAIL}gravity = 1.0"));
    let arguments = "tail.gltf --clip clips.gltf#Slide --setup heavy.toml --frames 1";
    let trace = desk.trace(&format!("{arguments} --backend {backend}"));
    trace.assert_at(0, "Tail3", [1.0, 1.0, -0.4]);
    assert!(trace.at(1, "Tail3").y < 0.99, "{backend}");
}

#[test]
fn smoothing_is_off_unless_the_setup_asks_for_it() {
    let desk = Desk::new();
    desk.write("smooth.toml", format!("{TAIL}gravity = 1.0\n[world]\nsmoothing = 'interpolate'"));
    let trace = desk.trace("tail.gltf --setup smooth.toml --frames 2");
    trace.assert_at(1, "Tail3", [0.0, 1.0, -0.4]);
    assert!(trace.at(2, "Tail3").y < 0.99);
}

#[test]
fn the_commands_clip_is_the_first_base_layer(Backend(backend): Backend) {
    let desk = desk_with_clips();
    desk.write("layers.toml", "[[layer]]\nclip = 'clips.gltf#Slide'\nweight = 0.25");
    let trace = desk.trace(&format!("clips.gltf --setup layers.toml --frames 30 --backend {backend}"));
    trace.assert_at(30, "Body", [0.25 * 1.5, 0.75 * 2.0 + 0.25, 0.0]);
}

#[test]
fn the_rotation_is_the_product_of_the_local_ones_under_a_mirror() {
    let (desk, turn) = (Desk::new(), glam::DQuat::from_rotation_y(0.6));
    let scene = Scene::tail().with(1, "scale", json!([-1, 1, 1]));
    scene.with(0, "rotation", json!(turn.to_array())).with(2, "rotation", json!(turn.to_array())).save(&desk, "mirror");
    let trace = desk.trace("mirror.gltf --frames 0");
    assert!(trace.row(0, "Tail3").rotation.abs_diff_eq(turn * turn, 1e-6));
    trace.assert_at(0, "Tail3", [0.0, 1.0, -0.4]);
}

#[test]
fn names_stay_text_and_are_no_formulas() {
    let desk = Desk::new();
    let names = ["a,\"b\"\nc", "=1+1", " @SUM(A1)", "-髪", "+\u{1b}[2J"];
    let scene =
        names.iter().enumerate().fold(Scene::tail(), |scene, (node, name)| scene.with(node, "name", json!(name)));
    scene.save(&desk, "names");
    let read: Vec<String> = desk.trace("names.gltf --frames 0").0.into_iter().map(|row| row.name).collect();
    assert_eq!(read, ["a,\"b\"\nc", "'=1+1", "' @SUM(A1)", "'-髪", "'+\u{1b}[2J"]);

    desk.write("named.toml", "[[physbone]]\nroot_transform = '=1+1'\nparameter = '=A1,B1'");
    assert_eq!(
        &records(&desk.run("trace names.gltf --setup named.toml --frames 0 --parameters"))[0][1],
        "'=A1,B1_IsGrabbed"
    );
}
