//! `[[cue]]` and `trace --parameters`.

use std::collections::HashMap;

use super::backend::Backend;
use super::support::{Desk, TAIL, records};

const STORY: &str = "
[[cue]]\nat = 0.1\naction = 'grab'\nnode = 'Tail3'\nposition = [0.4, 1.0, 0.0]
[[cue]]\nat = 0.3\naction = 'grab'\nnode = 'Tail3'\nposition = [0.0, 1.4, 0.0]
[[cue]]\nat = 0.5\naction = 'pose'\nnode = 'Tail2'
[[cue]]\nat = 1.0\naction = 'release_poses'
[[cue]]\nat = 3.0\naction = 'grab'\nnode = 'Tail2'\nposition = [-0.2, 1.0, 0.0]
[[cue]]\nat = 3.5\naction = 'release'
";

fn desk_with(setup: &str) -> Desk {
    let desk = Desk::new();
    desk.write("cues.toml", format!("{TAIL}{setup}"));
    desk
}

#[test]
fn a_hand_grabs_moves_poses_and_lets_go(Backend(backend): Backend) {
    let trace = desk_with(STORY).trace(&format!("tail.gltf --setup cues.toml --frames 330 --backend {backend}"));
    let rest = [0.0, 1.0, -0.4];
    for (frame, node, expected) in [
        (5, "Tail3", rest),
        (17, "Tail3", [0.4, 1.0, 0.0]),
        (29, "Tail3", [0.0, 1.4, 0.0]),
        (59, "Tail3", [0.0, 1.4, 0.0]),
        (179, "Tail3", rest),
        (200, "Tail2", [-0.2, 1.0, 0.0]),
        (330, "Tail3", rest),
    ] {
        let found = trace.at(frame, node);
        assert!(found.distance(expected.into()) < 0.002, "{backend}, frame {frame}: {found}");
    }
}

#[test]
fn parameters_have_vrchats_names_and_change_on_their_cues_frame(Backend(backend): Backend) {
    let arguments = format!("trace tail.gltf --setup cues.toml --frames 60 --parameters --backend {backend}");
    let csv = desk_with(STORY).run(&arguments);
    assert_eq!(csv.lines().next(), Some("frame,name,value"));
    let rows = records(&csv);
    let names: Vec<&str> = rows.iter().filter(|row| &row[0] == "0").map(|row| &row[1]).collect();
    assert_eq!(names, ["Tail_IsGrabbed", "Tail_IsPosed", "Tail_Angle", "Tail_Stretch", "Tail_Squish"]);
    let values: HashMap<_, _> = rows.iter().map(|row| ((row[0].parse().unwrap(), &row[1]), &row[2])).collect();
    for frame in 0..=60 {
        let flag = |is_set| if is_set { "1" } else { "0" };
        assert_eq!(values[&(frame, "Tail_IsGrabbed")], flag((6..30).contains(&frame)), "{backend} {frame}");
        assert_eq!(values[&(frame, "Tail_IsPosed")], flag((30..60).contains(&frame)), "{backend} {frame}");
    }
    assert!((values[&(50, "Tail_Angle")].parse::<f64>().unwrap() - 0.5).abs() < 0.03);
}

#[test]
fn a_cue_on_a_node_that_no_physbone_swings_is_refused_before_any_output() {
    for action in ["'grab'\nposition = [0, 0, 0]", "'release'"] {
        let desk = desk_with(&format!("[[cue]]\nat = 9.5\nnode = 'Body'\naction = {action}"));
        desk.assert_fails("trace tail.gltf --setup cues.toml --frames 1", 1, &["cues.toml", "9.5", "Body", "PhysBone"]);
    }
}

#[test]
fn a_grab_that_is_not_allowed_does_nothing_and_says_so() {
    let desk = desk_with(&format!("allow_grabbing = {{ self = false, others = true }}{STORY}"));
    desk.trace("tail.gltf --setup cues.toml --frames 20").assert_at(20, "Tail3", [0.0, 1.0, -0.4]);
    assert!(desk.streams("trace tail.gltf --setup cues.toml --frames 0").1.contains("cues.toml: the cue at 0.1 s"));
}
