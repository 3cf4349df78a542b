//! Changes to a running avatar's twist and animation.

use glam::DVec3;
use tassel::Placement;

use super::figure::*;
use super::player::*;
use super::twist::{assert_rolls, extended, line};
use crate::common::exact;

#[test]
fn every_option_of_a_twist_can_change_between_frames(backend: Backend) {
    let mut skeleton = line(&[1.0; 4]);
    skeleton.twists.push(extended(0, 3, Dispersal::Even));
    type Edit = fn(&mut Twist);
    let edits: [(Edit, [f64; 4]); 11] = [
        (|_| {}, [20.0, 40.0, 60.0, 80.0]),
        (|twist| twist.dispersal = Dispersal::Custom(vec![0.5, 0.5, 0.0, 1.0]), [40.0, 40.0, 0.0, 80.0]),
        (
            |twist| twist.dispersal = Dispersal::Curve(Curve::linear(&[[0.0, 0.25], [1.0, 1.0]])),
            [20.0, 40.0, 60.0, 80.0],
        ),
        (|twist| twist.enabled = false, [0.0, 0.0, 0.0, 80.0]),
        (|twist| *twist = extended(2, 3, Dispersal::Even), [0.0, 0.0, 40.0, 80.0]),
        (|twist| twist.twist_from = Some(array(about(DVec3::Y, 60.0))), [0.0, 0.0, 10.0, 80.0]),
        (|twist| twist.end_direction = Some(Axis::PositiveX), [0.0, 0.0, 0.0, 80.0]),
        (|twist| *twist = extended(1, 3, Dispersal::Weighted(0.5)), [0.0, 20.0, 60.0, 80.0]),
        (|twist| twist.extend_end = false, [0.0, 0.0, 0.0, 80.0]),
        (|twist| *twist = extended(0, 3, Dispersal::Even), [20.0, 40.0, 60.0, 80.0]),
        (|twist| twist.end = 2, [0.0, 0.0, 0.0, 80.0]),
    ];
    let mut player = Player::new(backend, &skeleton, &Animator::default());
    let avatar = player.avatar;
    assert_rolls(&mut player, &skeleton, 80.0, &edits[0].1);
    // The pose is not written again, so the edit alone must renew the result.
    for (index, (edit, expected)) in edits.into_iter().enumerate() {
        player.world().edit_twist(avatar, 0, edit).unwrap();
        let pose = player.pose();
        for (node, degrees) in expected.into_iter().enumerate() {
            let found = world(&skeleton, &pose, node).to_scale_rotation_translation().1;
            assert!(angle(found, about(DVec3::Y, degrees)) < 1e-5, "{player}, edit {index}: bone {node} is {found}");
        }
    }
}

#[test]
fn axes_can_be_fixed_and_a_twist_followed_through_between_frames(backend: Backend) {
    let mut skeleton = line(&[1.0; 3]);
    skeleton.twists.push(extended(0, 2, Dispersal::Weighted(0.5)));
    let mut player = Player::new(backend, &skeleton, &Animator::default());
    let avatar = player.avatar;
    player.write(1, Transform::from_translation([0.0, 3.0, 0.0]));
    assert_rolls(&mut player, &skeleton, 160.0, &[60.0, 140.0, 160.0]);
    player.world().edit_twist(avatar, 0, |twist| (twist.mutable_axes, twist.follow_through) = (false, true)).unwrap();
    assert_rolls(&mut player, &skeleton, 200.0, &[50.0, 150.0, 200.0]);
}

#[test]
fn an_edit_touches_one_avatar_and_a_refused_one_none(backend: Backend) {
    let mut skeleton = line(&[1.0; 2]);
    skeleton.twists.push(extended(0, 1, Dispersal::Even));
    skeleton.twists[0].twist_from = Some(array(about(DVec3::Y, -40.0)));
    let mut player = Player::new(backend, &skeleton, &Animator::default());
    let (avatar, world) = (player.avatar, player.world());
    let twin = world.spawn(&world.rig(avatar).unwrap().clone(), Placement::IDENTITY).unwrap();
    world.edit_twist(twin, 0, |twist| twist.enabled = false).unwrap();
    assert!(world.edit_twist(avatar, 0, |twist| twist.end = 9).unwrap_err().to_string().contains("no node 9"));
    assert!(world.edit_twist(avatar, 1, |_| {}).unwrap_err().to_string().contains("twist"));
    assert_rolls(&mut player, &skeleton, 0.0, &[20.0, 0.0]);
    let pose: Vec<_> = player.world().wait().unwrap().pose(twin).unwrap().collect();
    assert_same_pose(&player, &pose, &rest_pose(&skeleton), 1e-6);
}

#[test]
fn a_replaced_or_removed_animation_leaves_nothing_behind(backend: Backend) {
    let figure = figure();
    let [wag, nod] = [("Tail", 30.0), ("head", 20.0)]
        .map(|turn| Animator::new([Layer::new(Playable::Base, holding(&figure, &[turn]))]));
    let mut player = Player::new(backend, &figure, &wag);
    assert_player_turns(&mut player, &[("Tail", 30.0), ("head", 0.0)]);
    let (avatar, world) = (player.avatar, player.world());
    let nod = Animation::compile(world.rig(avatar).unwrap(), &nod).unwrap();
    world.set_animation(avatar, Some(&nod)).unwrap();
    assert_player_turns(&mut player, &[("Tail", 0.0), ("head", 20.0)]);
    player.world().set_animation(avatar, None).unwrap();
    assert_player_turns(&mut player, &[("Tail", 0.0), ("head", 0.0)]);
}

#[test]
fn avatars_that_share_an_animation_keep_their_own_times_even_after_sleeping(backend: Backend) {
    let figure = figure();
    let tail = node(&figure, "Tail");
    let wag = clip(
        &figure,
        vec![track(tail, Property::Rotation, &[0.0, 100.0].map(|degrees| array(about(DVec3::Z, degrees))))],
    );
    let (rig, animation) = compile(&figure, &Animator::new([Layer::new(Playable::Base, wag)])).unwrap();
    let mut settings = exact();
    settings.sleep = true;
    let mut world = backend.world(settings);
    let crowd = [(); 20].map(|()| world.spawn(&rig, Placement::IDENTITY).unwrap());
    crowd.iter().for_each(|&avatar| world.set_animation(avatar, Some(&animation)).unwrap());
    (0..60).for_each(|_| world.step(1.0 / 60.0).unwrap());
    for (index, &avatar) in crowd.iter().enumerate() {
        world.input(avatar).unwrap().set_layer_time(0, 0.05 * index as f32).unwrap();
    }
    world.step(1.0 / 60.0).unwrap();
    for (index, &avatar) in crowd.iter().enumerate() {
        let found = rotation(&world.wait().unwrap().pose(avatar).unwrap().nth(tail).unwrap());
        assert!(angle(found, about(DVec3::Z, 5.0 * index as f64)) < 1e-5, "{backend:?}, avatar {index}");
    }
}

#[test]
fn a_bad_control_is_refused_and_changes_nothing(backend: Backend) {
    let animator = Animator::new([Layer::new(Playable::Base, holding(&figure(), &[("Tail", 30.0)]))]);
    let mut player = Player::new(backend, &figure(), &animator);
    let mut input = player.input();
    for (result, cause) in [
        (input.set_layer_time(0, f32::NAN), "not finite"),
        (input.set_layer_time(1, 0.0), "has 1 layers"),
        (input.set_layer_weight(0, -0.5), "from 0 to 1"),
        (input.set_playable_weight(Playable::Base, f32::NAN), "from 0 to 1"),
    ] {
        assert!(result.unwrap_err().to_string().contains(cause), "{cause}");
    }
    assert_player_turns(&mut player, &[("Tail", 30.0)]);
}
