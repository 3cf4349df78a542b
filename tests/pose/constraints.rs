//! VRM node constraints.

use glam::{DQuat, DVec3};

use super::figure::*;
use super::player::*;

const AXES: [(Axis, DVec3); 6] = [
    (Axis::PositiveX, DVec3::X),
    (Axis::NegativeX, DVec3::NEG_X),
    (Axis::PositiveY, DVec3::Y),
    (Axis::NegativeY, DVec3::NEG_Y),
    (Axis::PositiveZ, DVec3::Z),
    (Axis::NegativeZ, DVec3::NEG_Z),
];

fn at(translation: [f32; 3], turn: DQuat) -> Transform {
    Transform::from_translation(translation).with_rotation(array(turn))
}

fn weighted(mut constraint: Constraint, weight: f32) -> Constraint {
    constraint.weight = weight;
    constraint
}

/// What the specification makes of one constraint, worked out in the world.
fn expected(skeleton: &Description, pose: &[Transform], constraint: &Constraint) -> DQuat {
    let rest = rotation(&skeleton.nodes[constraint.node].rest);
    let (source, source_rest) = (rotation(&pose[constraint.source]), rotation(&skeleton.nodes[constraint.source].rest));
    let vector = |axis| AXES.iter().find(|entry| entry.0 == axis).unwrap().1;
    let goal = match constraint.kind {
        ConstraintKind::Roll(axis) => {
            let turn = rest.inverse() * source * source_rest.inverse() * rest;
            rest * DQuat::from_rotation_arc(turn * vector(axis), vector(axis)) * turn
        }
        ConstraintKind::Aim(axis) => {
            let parent = skeleton.nodes[constraint.node].parent.map(|parent| world(skeleton, pose, parent));
            let parent = parent.unwrap_or_default().to_scale_rotation_translation().1;
            let to = world(skeleton, pose, constraint.source).translation
                - world(skeleton, pose, constraint.node).translation;
            parent.inverse() * DQuat::from_rotation_arc(parent * rest * vector(axis), to.normalize()) * parent * rest
        }
        _ => rest * source_rest.inverse() * source,
    };
    rest.slerp(goal, constraint.weight.into())
}

#[track_caller]
pub fn assert_constraints_hold(player: &mut Player, skeleton: &Description) {
    let pose = player.pose();
    for constraint in &skeleton.constraints {
        let error = angle(rotation(&pose[constraint.node]), expected(skeleton, &pose, constraint));
        assert!(error < 1e-5, "{player}: {constraint:?} is off by {error}");
    }
}

#[test]
fn every_kind_axis_and_weight_follows_its_rule(backend: Backend) {
    let mut skeleton = Description::default();
    let arm = skeleton.add_node("arm", None, at([0.0, 1.0, 0.0], about(DVec3::ONE, 40.0)));
    let source = skeleton.add_node("source", Some(arm), at([0.3, 0.1, 0.2], about(DVec3::X, 70.0)));
    let sleeve = skeleton.add_node("sleeve", None, at([0.1, 0.5, 0.0], about(DVec3::Y, -50.0)));
    skeleton.nodes[sleeve].rest.scale = [2.0; 3];
    for (index, (axis, _)) in AXES.into_iter().enumerate() {
        for kind in [ConstraintKind::Rotation, ConstraintKind::Roll(axis), ConstraintKind::Aim(axis)] {
            let node = skeleton.add_node("", Some(sleeve), at([0.0, 0.1, 0.1], about(DVec3::Z, 25.0 * index as f64)));
            skeleton.constraints.push(weighted(Constraint::new(node, source, kind), [1.0, 0.3, 0.0, 0.8][index % 4]));
        }
    }
    let mut player = Player::new(backend, &skeleton, &Animator::default());
    for degrees in [20.0, 100.0, 250.0] {
        player.write(source, at([0.3, 0.1, 0.2], about(DVec3::new(1.0, 2.0, 3.0), degrees)));
        player.write(arm, at([0.0, 1.0, 0.0], about(DVec3::Z, degrees)));
        assert_constraints_hold(&mut player, &skeleton);
    }
}

#[test]
fn constraints_run_in_dependency_order_after_the_layers(backend: Backend) {
    let mut avatar = figure();
    let [tail, tip, ear, head, eye] = ["Tail", "TailTip", "Ear", "head", "leftEye"].map(|name| node(&avatar, name));
    avatar.constraints = vec![
        Constraint::new(eye, tip, ConstraintKind::Aim(Axis::PositiveZ)),
        weighted(Constraint::new(tail, ear, ConstraintKind::Rotation), 0.5),
        Constraint::new(ear, head, ConstraintKind::Roll(Axis::PositiveZ)),
    ];
    let animator = Animator::new([Layer::new(Playable::Base, holding(&avatar, &[("head", 60.0), ("Ear", -20.0)]))]);
    let mut player = Player::new(backend, &avatar, &animator);
    assert_player_turns(&mut player, &[("Ear", 60.0), ("Tail", 30.0)]);
    assert_constraints_hold(&mut player, &avatar);
}

#[test]
fn an_aim_points_at_its_source_behind_it_and_under_any_scale(backend: Backend) {
    let mut skeleton = Description::default();
    let parent = skeleton.add_node("parent", None, Transform::IDENTITY);
    let node = skeleton.add_node("node", Some(parent), Transform::IDENTITY);
    let source = skeleton.add_node("source", None, Transform::IDENTITY);
    skeleton.constraints.push(Constraint::new(node, source, ConstraintKind::Aim(Axis::PositiveX)));
    let mut player = Player::new(backend, &skeleton, &Animator::default());
    assert!(angle(rotation(&player.pose()[node]), DQuat::IDENTITY) < 1e-6, "a source on the node turns nothing");
    for (scale, target) in [([1.0; 3], [-1.0, 0.0, 0.0]), ([-1.0, 3.0, 0.5], [1.0, 2.0, 3.0])] {
        player.write(parent, Transform { scale, ..Transform::IDENTITY });
        let pose = player.write(source, Transform::from_translation(target)).pose();
        let pointing = world(&skeleton, &pose, node).transform_vector3(DVec3::X).normalize();
        assert!(pointing.distance(DVec3::from(target.map(f64::from)).normalize()) < 1e-5, "{player}");
    }
    let pose = player.write(parent, Transform { scale: [0.0; 3], ..Transform::IDENTITY }).pose();
    assert!(angle(rotation(&pose[node]), DQuat::IDENTITY) < 1e-6);
}

#[test]
fn the_constraint_samples_follow_the_specification(backend: Backend) {
    let path = corpus("vrm/node_constraint_examples.glb");
    let asset = load(path).unwrap();
    assert_eq!((asset.description.constraints.len(), asset.clips.len()), (11, 2));
    for clip in &asset.clips {
        let mut player =
            Player::new(backend, &asset.description, &Animator::new([Layer::new(Playable::Base, clip.clone())]));
        for step in 0..12u8 {
            assert_constraints_hold(player.time(0, clip.duration() * f32::from(step) / 11.3), &asset.description);
        }
    }
}
