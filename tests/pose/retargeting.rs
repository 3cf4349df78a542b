//! One humanoid's clip on another.

use std::sync::Arc;

use glam::{DQuat, DVec3};

use super::figure::*;
use super::player::HumanBone::*;
use super::player::*;

const LIMBS: [[HumanBone; 3]; 4] = [
    [LeftUpperArm, LeftLowerArm, LeftHand],
    [RightUpperArm, RightLowerArm, RightHand],
    [LeftUpperLeg, LeftLowerLeg, LeftFoot],
    [RightUpperLeg, RightLowerLeg, RightFoot],
];

fn position(skeleton: &Description, pose: &[Transform], bone: HumanBone) -> DVec3 {
    world(skeleton, pose, skeleton.humanoid.get(bone).unwrap()).translation
}

/// Turns a skeleton that stands on +Y so that it faces +Z.
fn facing(skeleton: &Description) -> DQuat {
    let rest = rest_pose(skeleton);
    let left = position(skeleton, &rest, LeftUpperLeg) - position(skeleton, &rest, RightUpperLeg);
    let yaw = left.z.atan2(left.x).to_degrees();
    // A file that was saved in mid-stride has its hips twisted.
    let axis = (yaw / 90.0).round() * 90.0;
    about(DVec3::Y, if (yaw - axis).abs() > 5.0 && (yaw - axis).abs() < 20.0 { axis } else { yaw })
}

fn limb_directions(skeleton: &Description, pose: &[Transform]) -> Vec<DVec3> {
    let along = |pair: &[HumanBone]| position(skeleton, pose, pair[1]) - position(skeleton, pose, pair[0]);
    LIMBS.iter().flat_map(|limb| limb.windows(2)).map(|pair| facing(skeleton) * along(pair).normalize()).collect()
}

/// The most that a limb strays from the source's, in degrees.
pub fn worst_limb(backend: Backend, avatar: &Description, clip: &Clip, samples: u16) -> f64 {
    let mut worst: f64 = 0.0;
    let mut player = Player::new(backend, avatar, &Animator::new([Layer::new(Playable::Base, clip.clone())]));
    for time in (0..samples).map(|sample| clip.duration() * f32::from(sample) / f32::from(samples)) {
        let mut source = rest_pose(&clip.skeleton);
        clip.sample(time.into(), &mut source);
        let pairs = limb_directions(&clip.skeleton, &source)
            .into_iter()
            .zip(limb_directions(avatar, &player.time(0, time).pose()));
        for (theirs, own) in pairs {
            assert!(own.is_finite() && theirs.is_finite());
            worst = worst.max(theirs.cross(own).length().atan2(theirs.dot(own)).to_degrees());
        }
    }
    worst
}

/// Swings every node, the top one too, about an axis of its own. A twist bone rolls.
fn dance(skeleton: &Description) -> Arc<Clip> {
    let swing = |(index, node): (usize, &Node)| {
        let slanted = DVec3::new((index as f64).sin(), (index as f64 * 2.0).cos(), 0.5);
        let axis = if node.name == "twist" { DVec3::X } else { slanted };
        track(
            index,
            Property::Rotation,
            &[-30.0, 40.0, 10.0].map(|degrees| array(rotation(&node.rest) * about(axis, degrees))),
        )
    };
    clip(skeleton, skeleton.nodes.iter().enumerate().map(swing).collect())
}

fn turned(mut skeleton: Description, name: &str, turn: DQuat) -> Description {
    let index = node(&skeleton, name);
    skeleton.nodes[index].rest.rotation = array(turn);
    skeleton
}

fn a_posed(skeleton: Description) -> Description {
    let arms = turned(turned(skeleton, "leftUpperArm", about(DVec3::Z, -45.0)), "rightUpperArm", about(DVec3::Z, 45.0));
    turned(turned(arms, "leftUpperLeg", about(DVec3::Z, 10.0)), "rightUpperLeg", about(DVec3::Z, -10.0))
}

/// The same joints, with every bone's own axes turned at random, and in centimetres.
fn reoriented(skeleton: Description) -> Description {
    let (rest, mut result) = (rest_pose(&skeleton), skeleton.clone());
    let frame =
        |node: Option<usize>| node.map_or(DQuat::IDENTITY, |n| about(DVec3::new(1.0, n as f64, 3.0), 77.0 * n as f64));
    let origin = |node: Option<usize>| node.map_or(DVec3::ZERO, |node| world(&skeleton, &rest, node).translation);
    for (index, node) in result.nodes.iter_mut().enumerate() {
        let offset = frame(node.parent).inverse() * (origin(Some(index)) - origin(node.parent)) * 100.0;
        node.rest = Transform::from_translation(offset.as_vec3().to_array())
            .with_rotation(array(frame(node.parent).inverse() * frame(Some(index))));
    }
    result.nodes[0].rest.scale = [0.01; 3];
    result
}

/// With a twist bone in the middle of the left upper arm, and a right arm that is a mirrored left one.
fn oddly_rigged(mut skeleton: Description) -> Description {
    let (upper, lower) = (node(&skeleton, "leftUpperArm"), node(&skeleton, "leftLowerArm"));
    skeleton.nodes[lower].parent = Some(skeleton.add_node("twist", Some(upper), Transform::IDENTITY));
    let shoulder = node(&skeleton, "rightShoulder");
    skeleton.nodes[shoulder].rest.scale[0] = -1.0;
    skeleton.nodes[shoulder + 1..shoulder + 5].iter_mut().for_each(|node| node.rest.translation[0] *= -1.0);
    skeleton
}

fn without(mut skeleton: Description, missing: &[HumanBone]) -> Description {
    let bones = std::mem::take(&mut skeleton.humanoid);
    bones
        .iter()
        .filter(|(bone, _)| !missing.contains(bone))
        .for_each(|(bone, node)| skeleton.humanoid.insert(bone, node));
    skeleton
}

#[test]
fn limbs_point_as_the_sources_do_on_any_rigging(backend: Backend) {
    let variants: [fn(Description) -> Description; 7] = [
        |plain| plain,
        a_posed,
        |plain| turned(plain, "Root", about(DVec3::Y, 180.0)),
        |plain| reoriented(turned(a_posed(plain), "Root", about(DVec3::Y, 37.0))),
        oddly_rigged,
        |plain| without(plain, &[UpperChest, Chest, LeftShoulder, RightShoulder, Neck]),
        // As a Biped is: its thighs hang from the spine.
        |mut plain| {
            let (thigh, spine) = (node(&plain, "leftUpperLeg"), node(&plain, "spine"));
            plain.nodes[thigh].parent = Some(spine);
            plain
        },
    ];
    for (index, variant) in variants.into_iter().enumerate() {
        let other = variants[(index + 3) % variants.len()];
        for (source, avatar) in
            [(variant(stranger()), figure()), (stranger(), variant(figure())), (variant(stranger()), other(figure()))]
        {
            let worst = worst_limb(backend, &avatar, &dance(&source), 5);
            assert!(worst < 0.001, "variant {index}: {worst}°");
        }
    }
}

#[test]
fn the_hips_travel_with_everything_above_them_in_proportion_to_height(backend: Backend) {
    let source = stranger();
    let clip = clip(
        &source,
        vec![
            track(0, Property::Translation, &[[0.0; 4], [0.0, 0.0, 2.0, 0.0]]),
            track(0, Property::Rotation, &[0.0, 90.0].map(|degrees| array(about(DVec3::Y, degrees)))),
            track(node(&source, "hips"), Property::Translation, &[[0.0, 0.8, 0.4, 0.0]]),
        ],
    );
    // Half as tall, facing −Z, in centimetres.
    let mut avatar = reoriented(turned(figure(), "Root", about(DVec3::Y, 180.0)));
    avatar.nodes[0].rest.scale = [0.005; 3];
    let mut player = Player::new(backend, &avatar, &Animator::new([Layer::new(Playable::Base, clip)]));
    let pose = player.time(0, 0.5).pose();
    let source_hips = DVec3::Z + about(DVec3::Y, 45.0) * DVec3::new(0.0, 0.8, 0.4);
    let expected = about(DVec3::Y, 180.0) * source_hips * 0.5;
    assert!(position(&avatar, &pose, Hips).distance(expected) < 1e-5, "{player}");
    assert_eq!(pose[0], avatar.nodes[0].rest);
}

#[test]
fn a_bone_without_a_curve_rests_unless_the_source_rests_in_another_pose(backend: Backend) {
    let nod = holding(&stranger(), &[("head", 10.0)]);
    let slouching = turned(figure(), "leftUpperLeg", about(DVec3::Z, 1.5));
    let mut player = Player::new(backend, &slouching, &Animator::new([Layer::new(Playable::Base, nod.clone())]));
    assert_player_turns(&mut player, &[("leftUpperLeg", 1.5), ("head", 10.0)]);
    assert!(worst_limb(backend, &a_posed(figure()), &nod, 1) < 0.001);
}

#[test]
fn a_t_pose_clip_replaces_the_computed_t_pose(backend: Backend) {
    let mut avatar = a_posed(figure());
    let authored = holding(&avatar, &[("leftUpperArm", -20.0), ("leftHand", 15.0)]);
    avatar.t_pose = Some(t_pose_from_clip(&avatar, &authored).unwrap());
    let raise = holding(&stranger(), &[("leftUpperArm", 30.0)]);
    let mut player = Player::new(backend, &avatar, &Animator::new([Layer::new(Playable::Base, raise)]));
    assert_player_turns(&mut player, &[("leftUpperArm", 10.0), ("leftHand", 15.0), ("rightUpperArm", 45.0)]);
}

#[test]
fn an_ik_pose_gives_the_bend_directions() {
    let avatar = turned(figure(), "Root", about(DVec3::Y, 180.0));
    let assert_bends = |clip: Option<&Clip>, expected: [DVec3; 4]| {
        let found = bend_directions(&avatar, clip).unwrap();
        assert_eq!(found.iter().map(|bend| bend.0).collect::<Vec<_>>(), LIMBS.map(|limb| limb[1]));
        for ((bone, direction), expected) in found.into_iter().zip(expected) {
            assert!(DVec3::from(direction.map(f64::from)).dot(expected) > 0.98, "{bone:?}: {direction:?}");
        }
    };
    assert_bends(None, [DVec3::Z, DVec3::Z, DVec3::NEG_Z, DVec3::NEG_Z]);
    let bent = holding(&stranger(), &[("leftLowerArm", 10.0), ("rightLowerLeg", 10.0)]);
    assert_bends(Some(&bent), [DVec3::NEG_Y, DVec3::Z, DVec3::NEG_Z, DVec3::X]);
}

#[test]
fn limbs_that_hang_beside_the_body_go_with_it(backend: Backend) {
    // As Rigify's thighs and arms are, and the feet of a rig made for IK.
    let (whole, mut loose) = (figure(), figure());
    let control = loose.add_node("control", Some(0), Transform::IDENTITY.with_rotation(array(about(DVec3::X, 30.0))));
    for node in ["leftUpperLeg", "leftFoot", "rightFoot", "leftShoulder", "leftUpperArm"].map(|name| node(&whole, name))
    {
        let offset = about(DVec3::X, -30.0) * world(&whole, &rest_pose(&whole), node).translation;
        let rest = Transform::from_translation(offset.as_vec3().into()).with_rotation(array(about(DVec3::X, -30.0)));
        (loose.nodes[node].parent, loose.nodes[node].rest) = (Some(control), rest);
    }
    let still_arm = Layer::new(Playable::Gesture, holding(&stranger(), &[])).with_mask(Mask::new([BodyPart::LeftArm]));
    let animator = Animator::new([Layer::new(Playable::Base, dance(&stranger())), still_arm]);
    let [mut joined, mut apart] = [&whole, &loose].map(|avatar| Player::new(backend, avatar, &animator));
    for time in [0.0, 0.4, 1.7] {
        let [expected, found] = [&mut joined, &mut apart].map(|player| player.time(0, time).weight(1, 0.0).pose());
        for (bone, _) in whole.humanoid.iter() {
            let error = position(&loose, &found, bone).distance(position(&whole, &expected, bone));
            assert!(error < 1e-5, "{apart}: {bone:?} is {error} m away");
        }
        let masked = apart.weight(1, 1.0).pose();
        assert!(position(&loose, &masked, LeftShoulder).distance(position(&loose, &found, LeftShoulder)) < 1e-5);
    }
}

#[test]
fn a_skeleton_saved_in_mid_stride_is_measured_in_its_bind_pose(backend: Backend) {
    let standing = stranger();
    let mut striding =
        turned(turned(standing.clone(), "hips", about(DVec3::Y, 15.0)), "leftUpperLeg", about(DVec3::X, -40.0));
    striding = turned(striding, "head", about(DVec3::X, 20.0));
    for node in 1..standing.nodes.len() {
        let columns = world(&standing, &rest_pose(&standing), node).inverse().to_cols_array_2d();
        striding.skin_joints.push(SkinJoint::new(node, [0, 1, 2].map(|row| columns.map(|column| column[row] as f32))));
    }
    let tracks = dance(&standing).tracks.clone();
    let play = |source| {
        Player::new(backend, &figure(), &Animator::new([Layer::new(Playable::Base, clip(source, tracks.clone()))]))
    };
    let [mut expected, mut found] = [&standing, &striding].map(play);
    assert_same_pose(found.to_string(), &found.time(0, 0.6).pose(), &expected.time(0, 0.6).pose(), 1e-5);
}

#[test]
fn motion_that_retargeting_leaves_out_is_counted_by_its_kind() {
    let source = stranger();
    let stretch = |name| track(node(&source, name), Property::Scale, &[[1.0, 1.0, 1.0, 0.0], [1.0, 2.0, 1.0, 0.0]]);
    let mut tracks = dance(&source).tracks.clone();
    tracks.extend([stretch("spine"), stretch("neck")]);
    let found = warnings(&figure(), &Animator::new([Layer::new(Playable::Base, clip(&source, tracks))]));
    assert!(found[0].contains("not humanoid bones, 3 in all: \"other:Tail\""), "{found:?}");
    assert!(found[1].contains("position or scale of humanoid bones, 2 in all") && found.len() == 2, "{found:?}");
    let still = holding(&source, &[("Tail", 0.0), ("head", 10.0)]);
    assert_eq!(warnings(&figure(), &Animator::new([Layer::new(Playable::Base, still)])), Vec::<String>::new());
}
