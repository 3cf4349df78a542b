//! Twist dispersal.

use glam::DVec3;
use serde_json::Value;

use super::figure::*;
use super::player::*;

/// Bones along +Y, each the child of the one before.
pub fn line(lengths: &[f32]) -> Description {
    let mut skeleton = Description::default();
    for (index, &length) in lengths.iter().enumerate() {
        skeleton.add_node(format!("b{index}"), index.checked_sub(1), Transform::from_translation([0.0, length, 0.0]));
    }
    skeleton
}

pub fn extended(root: usize, end: usize, dispersal: Dispersal) -> Twist {
    let mut twist = Twist::new(root, end);
    (twist.extend_end, twist.dispersal) = (true, dispersal);
    twist
}

/// Rolls the last bone, and asserts each bone's roll in the world.
#[track_caller]
pub fn assert_rolls(player: &mut Player, skeleton: &Description, degrees: f64, expected: &[f64]) {
    let end = skeleton.nodes.len() - 1;
    let pose = player.write(end, skeleton.nodes[end].rest.with_rotation(array(about(DVec3::Y, degrees)))).pose();
    for (node, &expected) in expected.iter().enumerate() {
        let found = world(skeleton, &pose, node).to_scale_rotation_translation().1;
        assert!(angle(found, about(DVec3::Y, expected)) < 1e-5, "{player}: bone {node} is {found}, not {expected}°");
    }
}

#[test]
fn each_mode_shares_out_the_amounts_that_godot_documents(backend: Backend) {
    let cases: [(&[f32], Dispersal, &[f64]); 5] = [
        (&[1.0; 5], Dispersal::Even, &[20.0, 40.0, 60.0, 80.0, 100.0]),
        (&[1.0; 3], Dispersal::Weighted(0.5), &[25.0, 75.0, 100.0]),
        (&[1.0, 0.0, 0.0], Dispersal::Weighted(0.5), &[0.0, 0.0, 100.0]),
        (&[1.0; 3], Dispersal::Custom(vec![-0.5, 3.0, 0.9]), &[-50.0, 300.0, 90.0]),
        (&[1.0; 3], Dispersal::Curve(Curve::linear(&[[0.0, 0.2], [1.0, 1.0]])), &[20.0, 60.0, 100.0]),
    ];
    for (lengths, dispersal, expected) in cases {
        let mut skeleton = line(lengths);
        skeleton.twists.push(extended(0, lengths.len() - 1, dispersal));
        let mut player = Player::new(backend, &skeleton, &Animator::default());
        assert_rolls(&mut player, &skeleton, 100.0, expected);
        let once = player.pose();
        assert_eq!(player.pose(), once, "a twist must not build on the last frame's");
    }
}

#[test]
fn a_twist_flips_past_half_a_turn_unless_it_follows_through(backend: Backend) {
    for follow_through in [false, true] {
        let mut skeleton = line(&[1.0; 3]);
        skeleton.twists.push(extended(0, 2, Dispersal::Even));
        skeleton.twists[0].follow_through = follow_through;
        let mut player = Player::new(backend, &skeleton, &Animator::default());
        for degrees in [90.0f64, 170.0, 210.0, 330.0, 450.0, 570.0, 420.0, 270.0, 120.0, -30.0, -195.0] {
            let seen = if follow_through { degrees } else { degrees - 360.0 * (degrees / 360.0).round() };
            assert_rolls(&mut player, &skeleton, degrees, &[seen / 3.0, seen * 2.0 / 3.0, degrees]);
        }
    }
}

#[test]
fn chains_that_share_bones_apply_in_order(backend: Backend) {
    let mut skeleton = line(&[1.0; 3]);
    skeleton.twists = vec![extended(1, 2, Dispersal::Even), extended(0, 1, Dispersal::Even)];
    assert_rolls(&mut Player::new(backend, &skeleton, &Animator::default()), &skeleton, 80.0, &[20.0, 40.0, 80.0]);
    skeleton.twists.reverse();
    assert_rolls(&mut Player::new(backend, &skeleton, &Animator::default()), &skeleton, 80.0, &[0.0, 40.0, 80.0]);
}

#[test]
fn the_preset_sets_up_twist_bones_in_line_and_beside_it_once(backend: Backend) {
    let mut avatar = figure();
    assert_eq!(add_humanoid_twists(&mut avatar), Ok(0));
    let [left, hand, right, other_hand] =
        ["leftLowerArm", "leftHand", "rightLowerArm", "rightHand"].map(|name| node(&avatar, name));
    let half = Transform::from_translation([0.125, 0.0, 0.0]);
    let in_line = avatar.add_node("forearm.001", Some(left), half);
    avatar.nodes[hand] = Node::new("leftHand", Some(in_line), half);
    let beside = avatar.add_node("lowerarm_twist_01", Some(right), Transform::from_translation([-0.15, 0.0, 0.0]));
    let watch = avatar.add_node("watch", Some(right), Transform::from_translation([-0.2, 0.0, 0.0]));
    assert_eq!([add_humanoid_twists(&mut avatar), add_humanoid_twists(&mut avatar)], [Ok(2), Ok(0)]);
    let mut player = Player::new(backend, &avatar, &Animator::default());
    for node in [hand, other_hand] {
        player.write(node, avatar.nodes[node].rest.with_rotation(array(about(DVec3::X, 100.0))));
    }
    let pose = player.pose();
    for (node, degrees) in [(left, 25.0), (in_line, 75.0), (hand, 100.0), (beside, 60.0), (watch, 0.0)] {
        let found = world(&avatar, &pose, node).to_scale_rotation_translation().1;
        assert!(angle(found, about(DVec3::X, degrees)) < 1e-5, "{player}: node {node}");
    }
}

fn numbers(value: &Value) -> Vec<f32> {
    value.as_array().unwrap().iter().map(|number| number.as_f64().unwrap() as f32).collect()
}

fn fixed<const N: usize>(value: &Value) -> [f32; N] {
    numbers(value).try_into().unwrap()
}

fn godot_twist(setting: &Value, first: usize) -> Twist {
    let bone = |key: &str| first + setting[key].as_str().unwrap()[1..].parse::<usize>().unwrap();
    let mut twist = Twist::new(bone("root_bone"), bone("end_bone"));
    twist.extend_end = setting["extend_end_bone"] == true;
    twist.mutable_axes = setting["mutable_bone_axes"] == true;
    twist.twist_from = setting.get("twist_from").map(fixed);
    let axes = [Axis::PositiveX, Axis::NegativeX, Axis::PositiveY, Axis::NegativeY, Axis::PositiveZ, Axis::NegativeZ];
    let mut named = ["+x", "-x", "+y", "-y", "+z", "-z"].into_iter().zip(axes);
    twist.end_direction = named.find(|&(name, _)| setting["end_bone_direction"] == name).map(|(_, axis)| axis);
    twist.dispersal = match (setting["disperse_mode"].as_str().unwrap(), setting["damping_curve"].as_array()) {
        ("even", _) => Dispersal::Even,
        ("weighted", _) => Dispersal::Weighted(setting["weight_position"].as_f64().unwrap() as f32),
        (_, Some(points)) => Dispersal::Curve(Curve::linear(&points.iter().map(fixed).collect::<Vec<_>>())),
        _ => Dispersal::Custom(numbers(&setting["joint_twist_amounts"])),
    };
    twist
}

#[test(quick)]
fn every_case_measured_in_godot_is_reproduced(backend: Backend) {
    for (file, count, tolerance) in [("godot_twist.json", 60, 1e-4), ("godot_twist_degenerate.json", 30, 3e-4)] {
        let path = testdata(&format!("measured/{file}"));
        let json: Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
        // All the cases make one skeleton, so that chains of different lengths and modes share rows.
        let (mut skeleton, mut posed, mut expected) = (Description::default(), Vec::new(), Vec::new());
        for case in json["cases"].as_array().unwrap() {
            let first = skeleton.nodes.len();
            let read = |bone: &Value, prefix: &str| {
                Transform::from_translation(fixed(&bone[format!("{prefix}_translation")]))
                    .with_rotation(fixed(&bone[format!("{prefix}_rotation")]))
            };
            // Godot reads a curve from 100 samples.
            let tolerance = if case["setting"].get("damping_curve").is_some() { 2.5e-2 } else { tolerance };
            for (index, bone) in case["bones"].as_array().unwrap().iter().enumerate() {
                skeleton.add_node("", index.checked_sub(1).map(|parent| first + parent), read(bone, "rest"));
                posed.push(read(bone, "pose"));
                expected.push((read(bone, "pose").with_rotation(fixed(&case["expected_rotations"][index])), tolerance));
            }
            skeleton.twists.push(godot_twist(&case["setting"], first));
        }
        assert_eq!(skeleton.twists.len(), count);
        let mut player = Player::new(backend, &skeleton, &Animator::default());
        posed.iter().enumerate().for_each(|(node, &local)| _ = player.write(node, local));
        for (node, (found, &(expected, tolerance))) in player.pose().into_iter().zip(&expected).enumerate() {
            assert_same_pose(format!("{file}, {player}, bone {node}"), &[found], &[expected], tolerance);
        }
    }
}
