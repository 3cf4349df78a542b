//! Avatar masks and write defaults, as Unity and VRChat treat bones.

use std::sync::Arc;

use glam::DVec3;

use super::figure::*;
use super::player::BodyPart::*;
use super::player::Playable::{Action, Base, Fx, Gesture};
use super::player::*;

/// Turns every node by `degrees`, and lifts the hips by as many centimetres.
fn everything(skeleton: &Description, degrees: f64) -> Arc<Clip> {
    let turn = |node| track(node, Property::Rotation, &[array(about(DVec3::Z, degrees))]);
    let lift = track(node(skeleton, "hips"), Property::Translation, &[[0.0, 1.0 + degrees as f32 / 100.0, 0.0, 0.0]]);
    clip(skeleton, (1..skeleton.nodes.len()).map(turn).chain([lift]).collect())
}

fn own(playable: Playable, turns: &[(&str, f64)]) -> Layer {
    Layer::new(playable, holding(&figure(), turns))
}

fn humanoid(playable: Playable, turns: &[(&str, f64)]) -> Layer {
    Layer::new(playable, holding(&stranger(), turns))
}

fn without_defaults(mut layer: Layer) -> Layer {
    layer.write_defaults = false;
    layer
}

#[test]
fn each_body_part_allows_its_own_bones_and_no_others(backend: Backend) {
    let parts: [(BodyPart, &[&str]); 9] = [
        (Root, &[]),
        (Body, &["hips", "spine", "chest", "upperChest"]),
        (Head, &["neck", "head", "leftEye", "rightEye", "jaw"]),
        (LeftLeg, &["leftUpperLeg", "leftLowerLeg", "leftFoot", "leftToes"]),
        (RightLeg, &["rightUpperLeg", "rightLowerLeg", "rightFoot", "rightToes"]),
        (LeftArm, &["leftShoulder", "leftUpperArm", "leftLowerArm", "leftHand"]),
        (RightArm, &["rightShoulder", "rightUpperArm", "rightLowerArm", "rightHand"]),
        (LeftFingers, &["leftIndexProximal"]),
        (RightFingers, &["rightIndexProximal"]),
    ];
    let figure = figure();
    // The bones obey in a transform clip and in a humanoid clip alike.
    for source in [figure.clone(), stranger()] {
        let layer = |(part, _)| Layer::new(Base, everything(&source, 20.0)).with_mask(Mask::new([part]));
        let mut player = Player::new(backend, &figure, &Animator::new(parts.map(layer)));
        for (index, (part, allowed)) in parts.into_iter().enumerate() {
            (0..parts.len()).for_each(|layer| _ = player.weight(layer, f32::from(layer == index)));
            let bones = figure.humanoid.iter().map(|(bone, _)| bone.name());
            let expected: Vec<_> = bones.map(|name| (name, if allowed.contains(&name) { 20.0 } else { 0.0 })).collect();
            assert_player_turns(&mut player, &expected);
            let height = player.pose()[node(&figure, "hips")].translation[1];
            assert!((height - if part == Root { 1.2 } else { 1.0 }).abs() < 1e-6, "{part:?}: {height}");
        }
    }
}

#[test]
fn a_masked_swing_is_not_watered_down_by_the_run_under_it(backend: Backend) {
    let figure = figure();
    let (run, swing) = (Layer::new(Base, everything(&figure, 10.0)), Layer::new(Base, everything(&stranger(), 70.0)));
    let mut run_alone = Player::new(backend, &figure, &Animator::new([run.clone()]));
    let mut swing_alone = Player::new(backend, &figure, &Animator::new([swing.clone()]));
    let mut player = Player::new(backend, &figure, &Animator::new([run, swing.with_mask(Mask::new([RightArm]))]));
    let (mut expected, swing) = (run_alone.pose(), swing_alone.pose());
    for name in ["rightShoulder", "rightUpperArm", "rightLowerArm", "rightHand"] {
        expected[node(&figure, name)] = swing[node(&figure, name)];
    }
    assert_same_pose(player.to_string(), &player.pose(), &expected, 1e-6);
    assert_player_turns(&mut player, &[("rightHand", 70.0), ("leftHand", 10.0)]);
}

#[test]
fn a_disabled_node_is_blocked_alone_and_unlisted_nodes_are_allowed(backend: Backend) {
    let figure = figure();
    let (tail, size) = (node(&figure, "Tail"), [[2.0, 2.0, 2.0, 0.0]]);
    let mut tracks = everything(&figure, 20.0).tracks.clone();
    tracks.extend([track(tail, Property::Translation, &size), track(tail, Property::Scale, &size)]);
    for path in ["Root/hips/Tail", "hips/Tail", "Tail"] {
        let mask = Mask::default().disable(path).disable("head");
        let animator = Animator::new([Layer::new(Base, clip(&figure, tracks.clone())).with_mask(mask)]);
        let mut player = Player::new(backend, &figure, &animator);
        assert_player_turns(&mut player, &[("TailTip", 20.0), ("Ear", 20.0), ("head", 0.0), ("neck", 20.0)]);
        assert_same_pose(path, &player.pose()[tail..=tail], &[figure.nodes[tail].rest], 1e-6);
    }
}

#[test]
fn a_mask_leaves_what_the_engine_wrote_to_the_nodes_that_it_blocks(backend: Backend) {
    let (figure, layer) = (figure(), own(Base, &[("head", 20.0), ("leftHand", 20.0)]));
    let mut player = Player::new(backend, &figure, &Animator::new([layer.with_mask(Mask::new([Head]))]));
    for node in ["head", "leftHand"].map(|name| node(&figure, name)) {
        player.write(node, figure.nodes[node].rest.with_rotation(array(about(DVec3::Z, 50.0))));
    }
    assert_player_turns(&mut player, &[("head", 20.0), ("leftHand", 50.0)]);
}

#[test]
fn a_whole_path_does_not_block_a_namesake_and_an_unknown_one_is_named(backend: Backend) {
    let mut avatar = figure();
    let namesake = avatar.add_node("hips", Some(node(&avatar, "Ear")), Transform::IDENTITY);
    let layer = Layer::new(Base, everything(&avatar, 20.0)).with_mask(Mask::default().disable("hips").disable("ips"));
    let animator = Animator::new([layer]);
    let mut player = Player::new(backend, &avatar, &animator);
    assert_player_turns(&mut player, &[("hips", 0.0)]);
    assert!(angle(rotation(&player.pose()[namesake]), about(DVec3::Z, 20.0)) < 1e-6);
    assert!(warnings(&avatar, &animator)[0].contains("disables \"ips\", which the avatar lacks"));
}

#[test]
fn any_mask_blocks_the_avatars_own_transform(backend: Backend) {
    let turns = [("Root", 30.0), ("Tail", 30.0)];
    assert_turns(backend, &Animator::new([own(Base, &turns)]), &turns);
    assert_turns(
        backend,
        &Animator::new([own(Base, &turns).with_mask(Mask::default())]),
        &[("Root", 0.0), ("Tail", 30.0)],
    );
    assert_turns(backend, &Animator::new([own(Fx, &turns)]), &[("Root", 0.0), ("Tail", 30.0)]);
}

#[test]
fn an_unmasked_humanoid_clip_overwrites_every_humanoid_bone(backend: Backend) {
    for playable in [Base, Gesture] {
        let first = own(Base, &[("leftHand", 40.0), ("Tail", 40.0)]);
        let animator = Animator::new([first, humanoid(playable, &[("jaw", 10.0)])]);
        assert_turns(backend, &animator, &[("leftHand", 0.0), ("jaw", 10.0), ("Tail", 40.0)]);
        let warnings = warnings(&figure(), &animator);
        assert_eq!(warnings, ["layer 1 \"clip\": it has no mask, so it wipes out part of layer 0 \"clip\""]);
    }
}

#[test]
fn a_humanoid_clip_undoes_an_earlier_clips_stretch_of_a_bone(backend: Backend) {
    let figure = figure();
    let stretch = |property| track(node(&figure, "neck"), property, &[[0.5, 0.5, 0.5, 0.0]]);
    let first = Layer::new(Base, clip(&figure, vec![stretch(Property::Translation), stretch(Property::Scale)]));
    let mut player = Player::new(backend, &figure, &Animator::new([first, humanoid(Base, &[])]));
    assert_same_pose(player.to_string(), &player.pose(), &rest_pose(&figure), 1e-6);
}

#[test]
fn a_face_in_fx_leaves_a_gestures_hand_alone_unless_its_mask_allows_hands(backend: Backend) {
    let hand = humanoid(Gesture, &[("leftIndexProximal", 50.0)]).with_mask(Mask::new([LeftFingers]));
    let face = humanoid(Fx, &[("jaw", 10.0)]);
    let play = |face: Layer, finger, jaw| {
        assert_turns(backend, &Animator::new([hand.clone(), face]), &[("leftIndexProximal", finger), ("jaw", jaw)]);
    };
    play(face.clone(), 50.0, 0.0);
    play(face.clone().with_mask(Mask::new([Head])), 50.0, 10.0);
    play(face.with_mask(Mask::default()), 0.0, 10.0);
}

#[test]
fn the_first_mask_of_gesture_and_fx_applies_to_all_their_layers(backend: Backend) {
    let all =
        [("leftHand", 20.0), ("rightHand", 20.0), ("head", 20.0), ("Tail", 20.0), ("Ear", 20.0), ("TailTip", 20.0)];
    let second = Mask::new([LeftArm, Head]).disable("Ear");
    for (playable, shared) in [(Gesture, true), (Fx, true), (Base, false), (Action, false)] {
        let first = own(playable, &[]).with_mask(Mask::new([LeftArm, RightArm]).disable("Tail"));
        let mut animator = Animator::new([first, own(playable, &all).with_mask(second.clone())]);
        animator.set_playable_weight(playable, 1.0);
        let by_first = if shared { 0.0 } else { 20.0 };
        assert_turns(backend, &animator, &[("leftHand", 20.0), ("TailTip", 20.0), ("rightHand", 0.0), ("Ear", 0.0)]);
        assert_turns(backend, &animator, &[("head", by_first), ("Tail", by_first)]);
    }
}

#[test]
fn without_a_first_mask_fx_moves_no_humanoid_bone_and_gesture_moves_any(backend: Backend) {
    let turns = [("head", 20.0), ("Tail", 20.0)];
    let layers = |playable| [own(playable, &[]), own(playable, &turns).with_mask(Mask::default())];
    assert_turns(backend, &Animator::new(layers(Fx)), &[("head", 0.0), ("Tail", 20.0)]);
    assert_turns(backend, &Animator::new(layers(Gesture)), &turns);
    let blocked = warnings(&figure(), &Animator::new([humanoid(Fx, &[("head", 20.0)])]));
    assert!(blocked[0].contains("masks block everything"), "{blocked:?}");
}

#[test]
fn write_defaults_off_in_a_later_playable_wipes_transforms(backend: Backend) {
    let wag = own(Gesture, &[("Tail", 30.0), ("TailTip", 30.0), ("Root", 30.0), ("head", 30.0)]);
    let play = |second: Layer, tail, tip| {
        let animator = Animator::new([wag.clone(), second]);
        assert_turns(backend, &animator, &[("Tail", tail), ("TailTip", tip), ("Root", 30.0), ("head", 30.0)]);
        warnings(&figure(), &animator).len()
    };
    let ear = [("Ear", 10.0)];
    assert_eq!(play(own(Fx, &ear), 30.0, 30.0), 0);
    assert_eq!(play(without_defaults(own(Fx, &ear)), 0.0, 0.0), 1);
    // VRChat's default FX layer, which animates no transform at all.
    assert_eq!(play(without_defaults(own(Fx, &[])), 0.0, 0.0), 1);
    assert_eq!(play(without_defaults(own(Gesture, &ear)), 30.0, 30.0), 0);
    assert_eq!(play(without_defaults(own(Fx, &ear)).with_mask(Mask::default().disable("Tail")), 30.0, 0.0), 0);

    let mut emote = Animator::new([wag, without_defaults(own(Action, &ear))]);
    emote.set_playable_weight(Action, 0.5);
    assert_turns(backend, &emote, &[("Tail", 15.0), ("Ear", 5.0), ("Root", 30.0), ("head", 30.0)]);
}
