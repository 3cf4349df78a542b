//! Unity's `.anim`.

use glam::{DQuat, DVec3};
use tassel_core::Transform;
use tassel_import::{Asset, load};

use super::support::{assert_refused, assert_says, corpus, read};

const FLAT: &str = "inSlope: {x: 0, y: 0, z: 0, w: 0}, outSlope: {x: 0, y: 0, z: 0, w: 0}";

/// A clip with one curve in `list`, on `Hips/Tail`. Its keys start on line 10.
pub fn anim(list: &str, keys: &[&str], order: u8) -> String {
    let keys: String = keys.iter().map(|key| format!("      - {{{key}}}\n")).collect();
    format!(
        "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n--- !u!74 &7400000\nAnimationClip:\n  m_Name: Wag\n  {list}:
  - curve:\n      m_RotationOrder: {order}\n      m_Curve:\n{keys}    path: Hips/Tail\n  m_FloatCurves: []
  m_AnimationClipSettings:\n    m_StopTime: 2\n"
    )
}

pub fn key(time: f32, [x, y, z]: [f32; 3]) -> String {
    format!("time: {time}, value: {{x: {x}, y: {y}, z: {z}, w: 0}}, {FLAT}")
}

fn sample(asset: &Asset, name: &str, time: f64) -> (DVec3, DQuat, DVec3) {
    let mut pose = vec![Transform::IDENTITY; asset.description.nodes.len()];
    asset.clips[0].sample(time, &mut pose);
    pose[asset.description.find_node(name).unwrap()].parts()
}

#[track_caller]
fn assert_near(found: DVec3, expected: [f64; 3], tolerance: f64) {
    assert!(found.distance(expected.into()) < tolerance, "{found} is not {expected:?}");
}

#[test]
fn positions_follow_their_slopes_mirrored_in_x_and_hold_until_the_clip_stops() {
    let first = key(0.0, [1.0, 0.0, 0.0]).replace("outSlope: {x: 0, y: 0", "outSlope: {x: 0, y: 8");
    let asset = read(anim("m_PositionCurves", &[&first, &key(1.0, [3.0, 0.0, 4.0])], 4));
    let nodes: Vec<_> = asset.description.nodes.iter().map(|node| (node.name.as_str(), node.parent)).collect();
    assert_eq!(nodes, [("", None), ("Hips", Some(0)), ("Tail", Some(1))]);
    assert_eq!((asset.clips[0].name.as_str(), asset.clips[0].duration(), asset.warnings.len()), ("Wag", 2.0, 0));
    assert_near(sample(&asset, "Tail", 0.5).0, [-2.0, 1.0, 2.0], 1e-6);
    assert_near(sample(&asset, "Tail", 1.5).0, [-3.0, 0.0, 4.0], 1e-6);
}

#[test]
fn an_infinite_slope_makes_its_own_part_step() {
    let first = key(0.0, [1.0; 3]).replace("outSlope: {x: 0, y: 0", "outSlope: {x: 0, y: Infinity");
    let asset = read(anim("m_ScaleCurves", &[&first, &key(1.0, [3.0; 3])], 4));
    for (time, expected) in [(0.5, [2.0, 1.0, 2.0]), (0.9999, [3.0, 1.0, 3.0]), (1.0, [3.0; 3])] {
        assert_near(sample(&asset, "Tail", time).2, expected, 1e-4);
    }
}

#[test]
fn a_weighted_tangent_bends_time_as_a_bezier_handle_does() {
    let first = key(0.0, [0.0; 3]) + ", weightedMode: 2, outWeight: {x: 1, y: 1, z: 1}";
    let asset = read(anim("m_ScaleCurves", &[&first, &key(1.0, [1.0; 3])], 4));
    // Halfway along the curve, with handles at the times 1 and 2/3.
    assert_near(sample(&asset, "Tail", 0.75).2, [0.5; 3], 1e-5);
}

#[test]
fn euler_angles_apply_in_the_curves_own_order() {
    // In Unity's axes, a quarter turn takes Z to X about Y, and Z to −Y about X.
    for (order, forward) in [(4, [0.0, -1.0, 0.0]), (3, [-1.0, 0.0, 0.0])] {
        let asset = read(anim("m_EulerCurves", &[&key(0.0, [90.0, 90.0, 0.0])], order));
        assert_near(sample(&asset, "Tail", 0.0).1 * DVec3::Z, forward, 1e-6);
    }
}

#[test]
fn euler_angles_make_whole_turns_between_two_keys() {
    let asset = read(anim("m_EulerCurves", &[&key(0.0, [0.0; 3]), &key(0.1, [0.0, 720.0, 0.0])], 4));
    for share in [0.1, 0.25, 0.4, 0.77f64] {
        let (sine, cosine) = (720.0 * share * share * (3.0 - 2.0 * share)).to_radians().sin_cos();
        assert_near(sample(&asset, "Tail", 0.1 * share).1 * DVec3::Z, [-sine, 0.0, cosine], 1e-3);
    }
}

#[test]
fn muscle_curves_get_a_warning_and_other_properties_none() {
    let with_float = |attribute: &str, class: u8| {
        let curves = format!("m_FloatCurves:\n  - attribute: {attribute}\n    classID: {class}");
        read(anim("m_ScaleCurves", &[&key(0.0, [1.0; 3])], 4).replace("m_FloatCurves: []", &curves)).warnings
    };
    for muscle in ["Left Arm Down-Up", "LeftHand.Index.1 Stretched", "RootT.y", "Spine Twist Left-Right"] {
        assert_says(&with_float(muscle, 95)[0], &["clip \"Wag\"", "1 muscle curves", muscle]);
    }
    assert!(with_float("blendShape.Smile", 137).is_empty() && with_float("Hue", 95).is_empty());
    assert_says(&read(anim("m_ScaleCurves", &[], 4)).warnings[0], &["no transform curves"]);
}

#[test]
fn each_fault_is_named_with_its_line() {
    let (early, late) = (key(0.0, [0.0; 3]), key(1.0, [1.0; 3]));
    assert_refused(anim("m_ScaleCurves", &[&late, &early], 4), &["line 11", "earlier than the key before"]);
    assert_refused(anim("m_ScaleCurves", &[&key(0.0, [f32::NAN; 3])], 4), &["line 10", "a finite number"]);
    assert_refused(anim("m_RotationCurves", &[&early], 4), &["line 10", "zero quaternion"]);
    assert_refused(anim("m_EulerCurves", &[&early], 6), &["line 8", "m_RotationOrder", "0 to 5"]);
    let whole = anim("m_ScaleCurves", &[&early, &late], 4);
    (5..whole.find("m_FloatCurves").unwrap()).for_each(|length| assert_refused(&whole[..length], &["line "]));
}

#[test]
fn real_clips_play_their_curves() {
    let folder = corpus("unity");
    let [euler, idle, scale] = ["euler_position.anim", "quaternion_idle.anim", "scale_5keys.anim"]
        .map(|file| load(folder.join(file)).unwrap());
    assert_near(sample(&euler, "O1", 0.25).0, [-0.1375, 0.0, 0.257], 1e-6);
    assert_near(sample(&euler, "O2", 0.5).1 * DVec3::Z, [0.0, 0.0, -1.0], 1e-5);
    let leg = DQuat::from_xyzw(-0.999_839_5, 0.015_299_136, -0.008_359_269, 0.004_142_511_6);
    assert!(sample(&idle, "Left leg", 0.0).1.abs_diff_eq(leg, 1e-6));
    assert_eq!(idle.clips[0].tracks.len(), 17);
    assert_near(sample(&scale, "WorldOrigin", 0.5).2, [10.0; 3], 1e-6);
}
