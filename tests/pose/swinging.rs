//! Where layers, constraints and twist meet the chains.

use glam::{DQuat, DVec3};

use super::constraints::assert_constraints_hold;
use super::figure::*;
use super::player::*;

/// A [`figure`] whose tail is a spring.
fn with_spring() -> Description {
    let mut avatar = figure();
    avatar.springs.push(Spring::through(["Tail", "TailTip"].map(|name| node(&avatar, name))));
    avatar
}

/// Turns the hips a quarter about Y in a second.
fn twirl(skeleton: &Description) -> Animator {
    let keys = [0.0, 90.0].map(|degrees| array(about(DVec3::Y, degrees)));
    Animator::new([Layer::new(
        Playable::Base,
        clip(skeleton, vec![track(node(skeleton, "hips"), Property::Rotation, &keys)]),
    )])
}

#[test]
fn chains_swing_from_a_layer_as_from_the_same_pose_written_by_the_engine(backend: Backend) {
    let avatar = with_spring();
    let animator = twirl(&avatar);
    let mut played = Player::new(backend, &avatar, &animator);
    let mut written = Player::new(backend, &avatar, &Animator::default());
    let mut pose = rest_pose(&avatar);
    for time in (0..30u8).map(|frame| f32::from(frame) / 30.0) {
        animator.layers[0].clip.sample(time.into(), &mut pose);
        written.input().pose_mut().set_all(&pose).unwrap();
        assert_same_pose(played.to_string(), &played.time(0, time).pose(), &written.pose(), 1e-4);
    }
    assert!(angle(rotation(&played.pose()[node(&avatar, "Tail")]), DQuat::IDENTITY) > 0.05, "{played}: no swing");
}

#[test]
fn a_constraint_whose_source_or_ancestor_swings_sees_this_frames_swing(backend: Backend) {
    let mut avatar = with_spring();
    let [tail, tip, ear, head] = ["Tail", "TailTip", "Ear", "head"].map(|name| node(&avatar, name));
    let mut add = |parent| avatar.add_node("", Some(parent), Transform::from_translation([0.05, 0.02, 0.0]));
    let [roller, watcher, second, rider] = [head, head, head, tip].map(&mut add);
    avatar.constraints = vec![
        Constraint::new(second, ear, ConstraintKind::Rotation),
        Constraint::new(ear, tail, ConstraintKind::Rotation),
        Constraint::new(roller, tail, ConstraintKind::Roll(Axis::PositiveY)),
        Constraint::new(watcher, tip, ConstraintKind::Aim(Axis::PositiveZ)),
        Constraint::new(rider, head, ConstraintKind::Aim(Axis::PositiveX)),
    ];
    let mut player = Player::new(backend, &avatar, &twirl(&avatar));
    (0..20u8).for_each(|frame| assert_constraints_hold(player.time(0, f32::from(frame) / 20.0), &avatar));
    let (id, pose) = (player.avatar, player.pose());
    assert!(angle(rotation(&pose[second]), DQuat::IDENTITY) > 0.05, "{player}: no swing");
    let driven: Vec<_> = player.world().wait().unwrap().driven(id).unwrap().collect();
    for node in [tail, ear, roller, watcher, second, rider] {
        assert!(driven.contains(&(node, pose[node])), "{player}: node {node} is not among the driven");
    }
}

#[test]
fn a_chain_hangs_from_a_constrained_and_twisted_pose(backend: Backend) {
    let mut avatar = figure();
    let [hips, head, ear] = ["hips", "head", "Ear"].map(|name| node(&avatar, name));
    let mount = avatar.add_node("mount", Some(hips), Transform::IDENTITY);
    let upper = avatar.add_node("upper", Some(mount), Transform::from_translation([0.0, 0.1, 0.0]));
    let [strand, tip] = [0, 1].map(|index| {
        avatar.add_node("", Some([mount, upper + 1][index]), Transform::from_translation([0.2, 0.0, 0.0]))
    });
    avatar.springs.push(Spring::through([strand, tip]));
    avatar.constraints.push(Constraint::new(upper, head, ConstraintKind::Rotation));
    avatar.twists.push(super::twist::extended(mount, upper, Dispersal::Even));
    let mut player = Player::new(backend, &avatar, &Animator::default());
    player.pose();
    player.write(head, avatar.nodes[head].rest.with_rotation(array(about(DVec3::Y, 80.0))));
    let pointing = |pose: &[Transform]| world(&avatar, pose, strand).transform_vector3(DVec3::X);
    let goal = about(DVec3::Y, 40.0) * DVec3::X;
    assert!(pointing(&player.pose()).distance(goal) > 0.1, "{player}: it does not lag");
    let pose = (0..240).map(|_| player.pose()).last().unwrap();
    assert!(pointing(&pose).distance(goal) < 1e-3, "{player}: it does not settle");
    assert_eq!(pose[ear], avatar.nodes[ear].rest);
}

#[test]
fn a_layer_that_animates_a_chain_moves_the_pose_that_it_settles_at(backend: Backend) {
    let avatar = with_spring();
    let tail = node(&avatar, "Tail");
    let lift = clip(
        &avatar,
        vec![track(tail, Property::Rotation, &[0.0, 40.0].map(|degrees| array(about(DVec3::X, degrees))))],
    );
    let mut player = Player::new(backend, &avatar, &Animator::new([Layer::new(Playable::Base, lift)]));
    player.pose();
    let lag = |pose: Vec<Transform>| angle(rotation(&pose[tail]), about(DVec3::X, 40.0));
    assert!(lag(player.time(0, 1.0).pose()) > 0.1, "{player}: it does not lag");
    assert!(lag((0..240).map(|_| player.pose()).last().unwrap()) < 1e-3, "{player}: it does not settle");
}

#[test]
fn a_layer_on_a_chain_that_is_turned_up_after_a_restore_blends_from_the_input(backend: Backend) {
    let avatar = with_spring();
    let animator = Animator::new([Layer::new(Playable::Base, holding(&avatar, &[("Tail", 40.0), ("TailTip", 20.0)]))]);
    let [kept, restored] = [false, true].map(|restores| {
        let mut player = Player::new(backend, &avatar, &animator);
        player.weight(0, 0.0).pose();
        if restores {
            let id = player.avatar;
            let snapshot = player.world().snapshot_avatar(id).unwrap();
            player.world().restore_avatar(id, &snapshot).unwrap();
        }
        player.weight(0, 0.5).pose()
    });
    assert_same_pose(format!("{backend:?}"), &restored, &kept, 1e-5);
    assert!((angle(rotation(&kept[node(&avatar, "TailTip")]), DQuat::IDENTITY) - 10_f64.to_radians()).abs() < 1e-4);
}
