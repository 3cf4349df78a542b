//! Bad input is an error that names the place and the cause.

use super::figure::*;
use super::player::*;
use super::twist::{extended, line};

#[track_caller]
fn assert_refused(description: &Description, animator: &Animator, words: &[&str]) {
    let message = compile(description, animator).unwrap_err().to_string();
    assert!(words.iter().all(|word| message.contains(word)), "{message:?} lacks one of {words:?}");
}

#[test]
fn a_clip_that_matches_no_node_lists_both_skeletons_names() {
    let wings = line(&[1.0; 2]);
    let animator = Animator::new([Layer::new(Playable::Base, holding(&wings, &[("b1", 10.0)]))]);
    assert_refused(&figure(), &animator, &["layer 0 \"clip\"", "matches no node", "\"b1\"", "\"hips\""]);
    let error = t_pose_from_clip(&figure(), &animator.layers[0].clip).unwrap_err();
    assert!(error.to_string().starts_with("T-pose \"clip\": it matches no node"), "{error}");
}

#[test]
fn a_damaged_clip_names_its_track() {
    type Damage = fn(&mut Track);
    let damages: [(Damage, &str); 6] = [
        (|track| track.node = 99, "no node 99"),
        (|track| track.times[1] = f32::NAN, "key 1 is not finite"),
        (|track| track.times[1] = -1.0, "earlier than the key before"),
        (|track| track.values[0][2] = f32::INFINITY, "key 0 is not finite"),
        (|track| track.values[1] = [0.0; 4], "zero quaternion"),
        (|track| track.interpolation = Interpolation::Cubic, "2 values for 2 times"),
    ];
    for (damage, cause) in damages {
        let mut track = track(1, Property::Rotation, &[[0.0, 0.0, 0.0, 1.0]; 2]);
        damage(&mut track);
        let animator = Animator::new([Layer::new(Playable::Base, clip(&figure(), vec![track]))]);
        assert_refused(&figure(), &animator, &["layer 0", "track 0", cause]);
    }
}

#[test]
fn a_clips_damaged_skeleton_is_refused() {
    type Damage = fn(&mut Description);
    let damages: [(Damage, &str); 5] = [
        (|skeleton| skeleton.nodes[1].parent = Some(3), "cycle"),
        (|skeleton| skeleton.nodes[1].parent = Some(999), "its parent is not a node"),
        (|skeleton| skeleton.nodes[1].rest.rotation = [0.0; 4], "has no rotation"),
        (|skeleton| skeleton.humanoid.insert(HumanBone::Jaw, 999), "jaw"),
        (|skeleton| skeleton.t_pose = Some(Vec::new()), "T-pose"),
    ];
    for (damage, cause) in damages {
        let mut skeleton = stranger();
        damage(&mut skeleton);
        let animator = Animator::new([Layer::new(Playable::Base, holding(&skeleton, &[("head", 1.0)]))]);
        assert_refused(&figure(), &animator, &["layer 0", cause]);
    }
}

#[test]
fn weights_must_be_from_zero_to_one() {
    let mut animator = Animator::new([Layer::new(Playable::Base, holding(&figure(), &[]))]);
    animator.set_playable_weight(Playable::Action, f32::NAN);
    assert_refused(&figure(), &animator, &["playable action", "from 0 to 1"]);
    animator.layers[0].weight = 1.5;
    assert_refused(&figure(), &animator, &["layer 0", "1.5", "from 0 to 1"]);
}

#[test]
fn a_cycle_of_constraints_is_named() {
    let follow = |node, source| Constraint::new(node, source, ConstraintKind::Rotation);
    let cases = [
        (vec![follow(0, 1), follow(1, 2), follow(2, 3), follow(3, 1)], "\"b1\" follows node 2 \"b2\" follows node 3"),
        (vec![follow(1, 1)], "cycle"),
        (vec![Constraint::new(1, 3, ConstraintKind::Aim(Axis::PositiveX))], "cycle"),
        (vec![follow(1, 2), follow(1, 3)], "constraint 0 turns that node already"),
        (vec![follow(1, 7)], "7"),
    ];
    for (constraints, cause) in cases {
        let mut skeleton = line(&[1.0; 4]);
        skeleton.constraints = constraints;
        assert_refused(&skeleton, &Animator::default(), &["constraint", cause]);
    }
}

#[test]
fn a_wrong_twist_is_named() {
    let mut from_nothing = Twist::new(0, 2);
    from_nothing.twist_from = Some([0.0; 4]);
    let cases = [
        (Twist::new(2, 0), "is not below its root"),
        (Twist::new(0, 9), "9"),
        (from_nothing, "twist_from"),
        (extended(0, 2, Dispersal::Weighted(2.0)), "from 0 to 1"),
        (extended(0, 2, Dispersal::Custom(vec![1.0])), "1 amounts for 3 bones"),
        (extended(0, 2, Dispersal::Custom(vec![1.0, f32::NAN, 1.0])), "not finite"),
    ];
    for (twist, cause) in cases {
        let mut skeleton = line(&[1.0; 3]);
        skeleton.twists.push(twist);
        assert_refused(&skeleton, &Animator::default(), &["twist 0", cause]);
    }
}

#[test]
fn keys_that_each_move_a_bone_through_a_thousand_nodes_are_refused_before_they_are_baked() {
    let mut deep = stranger();
    let keys: Vec<_> = (0..200).map(|key| array(about(glam::DVec3::X, f64::from(key % 2)))).collect();
    let mut tracks = Vec::new();
    for _ in 0..1000 {
        let link = deep.add_node("", deep.nodes[1].parent, tassel::Transform::IDENTITY);
        deep.nodes[1].parent = Some(link);
        tracks.push(track(link, Property::Rotation, &keys));
    }
    let mut costly = Clip::clone(&clip(&deep, tracks));
    costly.name = "n".repeat(1 << 20);
    let message = compile(&figure(), &Animator::new([Layer::new(Playable::Base, costly)])).unwrap_err().to_string();
    assert!(message.len() < 400 && message.contains("layer 0") && message.contains("pass the limit"), "{message:.400}");
}

#[test]
fn a_mask_cannot_compare_every_path_with_every_node() {
    let mut twins = figure();
    for _ in 0..5000 {
        twins.add_node("twin", Some(0), tassel::Transform::IDENTITY);
    }
    let mut mask = Mask::default();
    mask.disabled = vec!["a/".repeat(500) + "twin"; 10_000];
    let animator = Animator::new([Layer::new(Playable::Base, holding(&twins, &[])).with_mask(mask)]);
    assert_refused(&twins, &animator, &["layer 0", "mask's paths", "limit"]);
}
