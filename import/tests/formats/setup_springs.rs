//! `[[spring]]` changes a spring's numbers, and makes springs.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, FRAC_PI_8, PI};

use tassel_core::description::{CurveKey, Limit, Spring};

use super::setup_keys::{apply, version_2_text};
use super::support::{assert_refused, assert_warned};

fn changed(keys: &str) -> Spring {
    apply(format!("[[spring]]\n{keys}")).unwrap().description.springs.remove(0)
}

#[test]
fn every_key_of_a_new_spring_sets_its_field() {
    let mut spring = Spring::through([1, 2, 3]);
    (spring.name, spring.end, spring.center) = ("lock".into(), Some([0.0, -0.25, 0.0]), Some(0));
    spring.colliders = vec![3, 0];
    let limits = [
        Limit::Cone { angle: PI },
        Limit::Hinge { angle: FRAC_PI_2 },
        Limit::Spherical { pitch: FRAC_PI_4, yaw: FRAC_PI_8 },
    ];
    for (index, joint) in spring.joints.iter_mut().enumerate() {
        (joint.stiffness, joint.drag, joint.gravity_power) = ([3.0, 2.0, 0.5][index], 0.25, 0.125);
        joint.gravity_direction = [0, 1, 2].map(|axis| f32::from(axis == index));
        (joint.hit_radius, joint.limit, joint.limit_rotation) = (0.0625, limits[index], [1.0, 0.0, 0.0, 0.0]);
    }
    assert_eq!(apply(version_2_text()).unwrap().description.springs, [spring]);
}

#[test]
fn a_curve_takes_slopes_where_they_are_given() {
    let description = apply(version_2_text()).unwrap().description;
    let key = |[position, value, in_slope, out_slope]: [f32; 4]| CurveKey { position, value, in_slope, out_slope };
    let keys = [[0.0, 1.0, 0.0, -2.0], [0.5, 0.5, -1.0, -0.5], [1.0, 0.25, f32::INFINITY, 0.0]].map(key);
    assert_eq!(description.physbones[0].pull.curve.keys, keys);
    assert!(description.physbones[0].editor_only && description.colliders[1].editor_only);
}

#[test]
fn a_change_leaves_the_other_numbers_alone() {
    let mut expected = changed("");
    expected.joints.iter_mut().for_each(|joint| joint.drag = 0.25);
    assert_eq!(changed("node = 'Hair2'\ndrag = 0.25"), expected);
    assert_eq!(changed("node = ['Head', 'Hair?']\ndrag = 0.25"), expected);
    let narrowed = changed("limit_type = 'hinge'\n[[spring]]\nlimit_angle = 90");
    assert_eq!(narrowed.joints[0].limit, Limit::Hinge { angle: FRAC_PI_2 });
    let undone =
        changed("center = 0\nendpoint_position = [0, 1, 0]\n[[spring]]\ncenter = false\nendpoint_position = false");
    assert_eq!(undone, changed(""));
}

#[test]
fn a_list_may_leave_out_a_joint_that_is_only_a_tail() {
    let stiffness = |keys| changed(keys).joints.iter().map(|joint| joint.stiffness).collect::<Vec<_>>();
    assert_eq!(stiffness("stiffness = [4, 3]"), [4.0, 3.0, 3.0]);
    assert_eq!(stiffness("stiffness = [4, 3, 2]"), [4.0, 3.0, 2.0]);
    for keys in ["stiffness = [4]", "stiffness = []", "stiffness = [4, 3]\nendpoint_position = [0, 1, 0]"] {
        assert_refused(apply(format!("[[spring]]\n{keys}")), "line 2", "one for each of the 3 joints of spring 0");
    }
}

#[test]
fn a_pattern_gives_joints_from_root_to_tip() {
    let springs = apply("replace = true\n[[spring]]\njoints = 'Hair*'").unwrap().description.springs;
    assert_eq!(springs, [Spring::through([1, 2, 3])]);
}

#[test]
fn a_mistake_in_a_spring_is_named_with_its_line() {
    for (keys, cause) in [
        ("joints = ['Hair2', 'Hair1']", "\"Hair1\" does not descend from the joint before it"),
        ("joints = []", "the list is empty"),
        ("node = 1\njoints = [1, 2]", "give one or the other"),
        ("drag = [0.5, 2, 0.5]", "2 is outside the range 0 to 1"),
        ("stiffness = nan", "outside the range"),
        ("hit_radius = -1", "outside the range 0 to"),
        ("gravity_direction = [0, 1]", "a list of 3 numbers"),
        ("limit_type = 'cones'", "the nearest is \"cone\""),
        ("limit_yaw = 91", "0 to 90"),
    ] {
        assert_refused(apply(format!("[[spring]]\n{keys}")), "line 2", cause);
    }
    assert_warned(&apply("[[spring]]\nlimit_angle = 9").unwrap().warnings, &["line 2", "only if limit_type is set"]);
}
