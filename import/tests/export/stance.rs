//! A plain humanoid becomes a VRM that faces +Z in a T-pose.

use std::f64::consts::{FRAC_PI_2, PI};

use glam::{DAffine3, DQuat, DVec3};
use serde_json::{Value, json};
use tassel_model::description::HumanBone::*;

use super::support::*;

/// The plain humanoid in an A-pose, with its top node turned and its knees a little bent.
fn posed(turn: DQuat, scale: f64) -> Value {
    let mut model = bare();
    let bends = [
        ("leftUpperArm", DQuat::from_rotation_z(-0.8)),
        ("rightUpperArm", DQuat::from_rotation_z(0.8)),
        ("leftLowerLeg", DQuat::from_rotation_x(0.15)),
        ("rightLowerLeg", DQuat::from_rotation_x(0.15)),
    ];
    for (name, bend) in bends {
        let bone = node(&model, name);
        model["nodes"][bone]["rotation"] = json!(bend.to_array());
    }
    for node in model["nodes"].as_array_mut().unwrap() {
        (0..3).for_each(|axis| node["translation"][axis] = json!(node["translation"][axis].as_f64().unwrap() / scale));
    }
    model["nodes"][0]["rotation"] = json!(turn.to_array());
    model["nodes"][0]["scale"] = json!([scale, scale, scale]);
    model
}

#[test]
fn any_facing_and_pose_ends_as_a_t_pose_whose_clips_move_as_before() {
    let turns = [0.0, 0.6, FRAC_PI_2, PI].map(DQuat::from_rotation_y);
    let lying = DQuat::from_rotation_x(FRAC_PI_2);
    for (turn, scale) in turns.into_iter().chain([lying]).zip([1.0, 1.0, 0.01, 100.0, 1.0]) {
        let mut model = posed(turn, scale);
        let [elbow, knee] = ["leftLowerArm", "leftLowerLeg"].map(|name| node(&model, name));
        let nod = [0.0, 0.0, 0.0, 1.0, 0.0, 0.6, 0.0, 0.8];
        let curve = [[0.0; 3], [0.0; 3], [1.0, 0.0, 2.0], [0.5, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0; 3]];
        animate(&mut model, "Wave", &[(elbow, "rotation", &nod)]);
        animate(&mut model, "Leave", &[(0, "translation", curve.as_flattened()), (0, "rotation", &nod)]);
        let written = export(&model);
        let [before, after] = [&load(model.to_string()), &written.asset];

        assert!(after.detection.is_none() && after.description.humanoid == before.description.humanoid);
        for (from, to, along) in [(LeftUpperArm, LeftHand, DVec3::X), (RightUpperArm, RightHand, DVec3::NEG_X)] {
            assert!(direction(&after.description, from, to).distance(along) < 1e-4, "{turn}");
        }
        assert!(direction(&after.description, Hips, Head).y > 0.99);
        assert_eq!(written.json["nodes"][knee], model["nodes"][knee], "legs that stand are left alone");
        assert_said(&written.file.warnings, &["T-pose", "46°"]);

        for (clip, time) in [(0, 0.0), (0, 0.4), (1, 0.3), (1, 1.0)] {
            let [old, new] = [before, after].map(|asset| worlds(&asset.description, Some((&asset.clips[clip], time))));
            for (old, new) in old.into_iter().zip(new) {
                let old = DAffine3::from_quat(turn.inverse()) * old;
                assert!(old.translation.distance(new.translation) < 1e-4, "{turn}: {old} is now {new}");
                assert!(old.matrix3.abs_diff_eq(new.matrix3, 1e-4 * scale), "{turn}: {old} is now {new}");
            }
        }
    }
}

#[test]
fn a_model_that_stands_so_already_keeps_its_nodes_and_so_does_any_vrm() {
    let mut nearly = bare();
    let arm = node(&nearly, "leftUpperArm");
    nearly["nodes"][arm]["rotation"] = json!(DQuat::from_rotation_z(0.05).to_array());
    let mut vrm = avatar();
    vrm["nodes"] = posed(DQuat::from_rotation_y(1.0), 1.0)["nodes"].take();
    for model in [nearly, vrm] {
        assert_eq!(export(&model).json["nodes"], model["nodes"]);
    }
}

#[test]
fn the_descriptions_own_t_pose_and_bone_map_are_written() {
    let model = bare();
    let [arm, toes] = ["leftUpperArm", "leftToes"].map(|name| node(&model, name));
    let written = export_with(&model, |description, _| {
        let mut pose: Vec<_> = description.nodes.iter().map(|node| node.rest).collect();
        pose[arm].rotation = DQuat::from_rotation_x(0.5).as_quat().into();
        description.t_pose = Some(pose);
        let bones = std::mem::take(&mut description.humanoid);
        bones.iter().filter(|&(_, node)| node != toes).for_each(|(bone, node)| description.humanoid.insert(bone, node));
    });
    assert_has(&written.json["nodes"][arm]["rotation"], json!(DQuat::from_rotation_x(0.5).to_array()));
    assert_eq!(written.asset.description.humanoid.get(LeftToes), None);
}

#[test]
fn faults_that_only_the_author_can_mend_get_a_warning() {
    for (key, value, warning) in [
        ("scale", [100, 100, 100], "in metres"),
        ("translation", [0, -1, 0], "on the floor"),
        ("scale", [-1, 1, 1], "positive scale"),
    ] {
        let mut model = avatar();
        model["nodes"][0][key] = json!(value);
        assert_said(&export(&model).file.warnings, &[warning]);
    }
}
