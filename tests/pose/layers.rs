//! Sampling, order, weights and blending.

use glam::{DQuat, DVec3};

use super::figure::*;
use super::player::*;

fn additive(playable: Playable, clip: std::sync::Arc<Clip>) -> Layer {
    let mut layer = Layer::new(playable, clip);
    layer.blend = Blend::Additive;
    layer
}

#[test]
fn an_own_clip_plays_as_it_samples(backend: Backend) {
    let figure = figure();
    let turns = [(DVec3::X, 10.0), (DVec3::Y, 170.0), (DVec3::ONE, -100.0), (DVec3::Z, 300.0)];
    let turns = turns.map(|(axis, degrees)| array(about(axis, degrees)));
    let vectors = [[0.0, 1.0, 2.0, 0.0], [1.0, -1.0, 0.5, 0.0], [0.3, 0.2, 0.1, 0.0], [2.0, 2.0, 2.0, 0.0]];
    let mut tracks = Vec::new();
    for (index, interpolation) in
        [Interpolation::Step, Interpolation::Linear, Interpolation::Cubic].into_iter().enumerate()
    {
        // The second list of times has a jump.
        for (offset, times) in [[0.25, 0.5, 1.5, 2.0], [0.0, 0.75, 0.75, 1.75]].into_iter().enumerate() {
            for (property, keys) in
                [(Property::Translation, vectors), (Property::Rotation, turns), (Property::Scale, vectors)]
            {
                let slope = [0.3, -0.2, 0.5, 0.0];
                let with_slopes = keys.iter().flat_map(|&key| [slope, key, slope.map(|x| -x)]).collect();
                let values = if interpolation == Interpolation::Cubic { with_slopes } else { keys.to_vec() };
                tracks.push(Track::new(2 * index + offset, property, interpolation, times.to_vec(), values));
            }
        }
    }
    // A row of straight tracks is baked differently from one that has a curve in it.
    for tracks in [tracks[..12].to_vec(), tracks] {
        let clip = clip(&figure, tracks);
        let mut player = Player::new(backend, &figure, &Animator::new([Layer::new(Playable::Base, clip.clone())]));
        for time in (-2..36).map(|step| step as f32 / 16.0).chain([0.499_99, 0.749_99, 1e9]) {
            let mut expected = rest_pose(&figure);
            clip.sample(time.into(), &mut expected);
            let pose = player.time(0, time).pose();
            assert_same_pose(format!("{player} at {time}"), &pose, &expected, 1e-5);
        }
    }
}

#[test]
fn playables_apply_in_their_own_order_whatever_the_list_says(backend: Backend) {
    let figure = figure();
    let order = [Playable::Base, Playable::Gesture, Playable::Action, Playable::Sitting, Playable::Fx];
    let layer = |(rank, &playable)| Layer::new(playable, holding(&figure, &[("Tail", 10.0 * (rank + 1) as f64)]));
    let mut player = Player::new(backend, &figure, &Animator::new(order.iter().enumerate().map(layer).rev()));
    player.playable(Playable::Action, 1.0).playable(Playable::Sitting, 1.0);
    for (rank, &playable) in order.iter().enumerate().rev() {
        assert_player_turns(&mut player, &[("Tail", 10.0 * (rank + 1) as f64)]);
        player.playable(playable, 0.0);
    }
    assert_player_turns(&mut player, &[("Tail", 0.0)]);
}

#[test]
fn action_and_sitting_are_off_until_they_are_blended_up(backend: Backend) {
    for playable in [Playable::Action, Playable::Sitting] {
        let walk = Layer::new(Playable::Base, holding(&stranger(), &[("spine", 20.0), ("head", 30.0)]));
        let emote = Layer::new(playable, holding(&stranger(), &[("spine", 60.0)]));
        let mut player = Player::new(backend, &figure(), &Animator::new([walk, emote]));
        assert_player_turns(&mut player, &[("spine", 20.0), ("head", 30.0)]);
        assert_player_turns(player.playable(playable, 0.25), &[("spine", 30.0), ("head", 22.5)]);
        assert_player_turns(player.playable(playable, 1.0), &[("spine", 60.0), ("head", 0.0)]);
        assert_player_turns(player.playable(playable, 0.0), &[("spine", 20.0), ("head", 30.0)]);
    }
}

#[test]
fn a_weight_blends_from_the_pose_so_far_at_a_steady_rate(backend: Backend) {
    let figure = figure();
    let layer = Layer::new(Playable::Base, holding(&figure, &[("Tail", 160.0)]));
    let mut player = Player::new(backend, &figure, &Animator::new([layer]));
    let tail = node(&figure, "Tail");
    player.write(tail, figure.nodes[tail].rest.with_rotation(array(about(DVec3::Z, -10.0)).map(|x| -2.0 * x)));
    for weight in [0.1, 0.5, 0.5, 0.8, 0.0] {
        assert_player_turns(player.weight(0, weight), &[("Tail", -10.0 + 170.0 * f64::from(weight))]);
    }
}

#[test]
fn a_playables_weight_blends_its_whole_result(backend: Backend) {
    let figure = figure();
    let layers = [40.0, 80.0].map(|degrees| Layer::new(Playable::Gesture, holding(&figure, &[("Tail", degrees)])));
    let mut player = Player::new(backend, &figure, &Animator::new(layers));
    assert_player_turns(player.weight(1, 0.5).playable(Playable::Gesture, 0.5), &[("Tail", 30.0)]);
}

#[test]
fn an_additive_layer_adds_its_change_from_the_first_frame(backend: Backend) {
    let figure = figure();
    let tail = node(&figure, "Tail");
    let (first, change) = (about(DVec3::Y, 50.0), about(DVec3::X, 80.0));
    let breathing = clip(
        &figure,
        vec![
            track(tail, Property::Rotation, &[array(first), array(first * change)]),
            track(tail, Property::Translation, &[[5.0, 5.0, 5.0, 0.0], [5.0, 5.4, 5.0, 0.0]]),
            track(tail, Property::Scale, &[[2.0, 2.0, 2.0, 0.0], [3.0, 2.0, 2.0, 0.0]]),
        ],
    );
    let mut expected = rest_pose(&figure);
    expected[tail] = Transform {
        translation: [0.0, 0.1, -0.1],
        rotation: array(about(DVec3::Z, 30.0) * DQuat::IDENTITY.slerp(change, 0.25)),
        scale: [1.25, 1.0, 1.0],
    };
    // The additive playable adds whatever its layers' own blend says.
    for layer in [Layer::new(Playable::Additive, breathing.clone()), additive(Playable::Gesture, breathing.clone())] {
        let base = Layer::new(Playable::Base, holding(&figure, &[("Tail", 30.0)]));
        let mut player = Player::new(backend, &figure, &Animator::new([base, layer]));
        assert_player_turns(&mut player, &[("Tail", 30.0)]);
        player.time(1, 1.0).weight(1, 0.25).pose();
        assert_same_pose(player.to_string(), &player.pose(), &expected, 1e-5);
    }
}

#[test]
fn an_additive_humanoid_clip_adds_to_the_base_and_wipes_nothing(backend: Backend) {
    let stranger = stranger();
    let keys = [array(about(DVec3::Z, 5.0)), array(about(DVec3::Z, 15.0))];
    let breathing = clip(&stranger, vec![track(node(&stranger, "chest"), Property::Rotation, &keys)]);
    let walk = holding(&stranger, &[("chest", 20.0), ("leftUpperLeg", 30.0)]);
    let animator = Animator::new([Layer::new(Playable::Base, walk), Layer::new(Playable::Additive, breathing)]);
    let mut player = Player::new(backend, &figure(), &animator);
    assert_player_turns(player.time(1, 1.0), &[("chest", 30.0), ("leftUpperLeg", 30.0)]);
    assert_eq!(warnings(&figure(), &animator), [""; 0]);
}

#[test]
fn a_transform_clip_finds_repeated_names_by_their_paths(backend: Backend) {
    let mut avatar = figure();
    let twin = avatar.add_node("TailTip", Some(node(&avatar, "Ear")), Transform::IDENTITY);
    // As a Unity clip has it: curve paths under one unnamed node.
    let mut paths = Description::default();
    let mut parent = paths.add_node("", None, Transform::IDENTITY);
    for name in ["hips", "spine", "chest", "upperChest", "neck", "head", "Ear", "TailTip"] {
        parent = paths.add_node(name, Some(parent), Transform::IDENTITY);
    }
    let lost = paths.add_node("Halo", Some(0), Transform::IDENTITY);
    let turn = [array(about(DVec3::Z, 40.0))];
    let clip = clip(&paths, [0, parent, lost].map(|node| track(node, Property::Rotation, &turn)).to_vec());
    let animator = Animator::new([Layer::new(Playable::Base, clip)]);
    let mut expected = rest_pose(&avatar);
    (expected[0].rotation, expected[twin].rotation) = (turn[0], turn[0]);
    let mut player = Player::new(backend, &avatar, &animator);
    assert_same_pose(player.to_string(), &player.pose(), &expected, 1e-6);
    assert!(warnings(&avatar, &animator)[0].contains("\"Halo\", which the avatar lacks"));
}

#[test]
fn a_path_may_start_above_the_avatars_top_node(backend: Backend) {
    let mut paths = Description::default();
    for (node, name) in ["", "Scene", "Root", "hips"].into_iter().enumerate() {
        paths.add_node(name, node.checked_sub(1), Transform::IDENTITY);
    }
    let turns = [("Root", 10.0), ("hips", 20.0)];
    assert_turns(backend, &Animator::new([Layer::new(Playable::Base, holding(&paths, &turns))]), &turns);
}

#[test]
fn a_layer_can_say_that_a_twin_skeleton_is_another_humanoid(backend: Backend) {
    let walk = Layer::new(Playable::Base, holding(&figure(), &[("head", 30.0)]));
    let mut twin = Layer::new(Playable::Base, holding(&figure(), &[("spine", 10.0)]));
    assert_turns(backend, &Animator::new([walk.clone(), twin.clone()]), &[("head", 30.0), ("spine", 10.0)]);
    twin.retarget = Some(true);
    assert_turns(backend, &Animator::new([walk, twin]), &[("head", 0.0), ("spine", 10.0)]);
}
