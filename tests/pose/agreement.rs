//! The back ends agree on random stacks of layers, constraints and twists.

use glam::DVec3;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;

use super::figure::*;
use super::player::*;
use crate::common::F32Backend;

fn pick<T: Copy>(random: &mut Pcg32, choices: &[T]) -> T {
    choices[random.random_range(0..choices.len())]
}

fn turn(random: &mut Pcg32, most_degrees: f64) -> [f32; 4] {
    let axis = DVec3::from([(); 3].map(|()| random.random_range(-1.0..1.0)));
    array(about(axis, random.random_range(0.0..most_degrees)))
}

fn weight(random: &mut Pcg32) -> f32 {
    random.random_range(-0.3..1.6f32).clamp(0.0, 1.0)
}

fn random_clip(random: &mut Pcg32, skeleton: &Description) -> std::sync::Arc<Clip> {
    let mut tracks = Vec::new();
    let interpolations =
        &[Interpolation::Linear, Interpolation::Step, Interpolation::Cubic][..random.random_range(1..=3)];
    for node in 0..skeleton.nodes.len() {
        for (property, chance) in [(Property::Translation, 0.2), (Property::Rotation, 0.6), (Property::Scale, 0.1)] {
            if !random.random_bool(chance) {
                continue;
            }
            let interpolation = pick(random, interpolations);
            let times: Vec<f32> = (0..random.random_range(1..5u8))
                .map(|key| f32::from(key) * 0.5 + random.random_range(0.0..0.3))
                .collect();
            let value = |_| match property {
                Property::Rotation => turn(random, 70.0),
                Property::Translation => [(); 4].map(|()| random.random_range(-0.3..0.3)),
                Property::Scale => [(); 4].map(|()| random.random_range(0.8..1.2)),
            };
            let values =
                (0..times.len() * if interpolation == Interpolation::Cubic { 3 } else { 1 }).map(value).collect();
            tracks.push(Track::new(node, property, interpolation, times, values));
        }
    }
    clip(skeleton, tracks)
}

/// A figure with constraints and twists, and layers for it.
pub fn random_stage(random: &mut Pcg32) -> (Description, Animator) {
    let mut avatar = figure();
    let bones = avatar.nodes.len();
    for index in 0..random.random_range(0..20) {
        let rest = Transform::from_translation([0.11, 0.23, 0.37]).with_rotation(turn(random, 180.0));
        let node = avatar.add_node(format!("helper{index}"), Some(random.random_range(0..bones + index)), rest);
        let axis = pick(random, &[Axis::PositiveX, Axis::NegativeY, Axis::PositiveZ]);
        let kind = pick(random, &[ConstraintKind::Rotation, ConstraintKind::Roll(axis), ConstraintKind::Aim(axis)]);
        let mut constraint = Constraint::new(node, random.random_range(0..node), kind);
        constraint.weight = weight(random);
        avatar.constraints.insert(0, constraint);
    }
    for _ in 0..random.random_range(0..12) {
        let end = random.random_range(0..avatar.nodes.len());
        let root = (0..random.random_range(0..5)).fold(end, |node, _| avatar.nodes[node].parent.unwrap_or(node));
        let mut twist = Twist::new(root, end);
        [twist.extend_end, twist.mutable_axes, twist.follow_through, twist.enabled] =
            [0.5, 0.5, 0.3, 0.9].map(|p| random.random_bool(p));
        twist.end_direction = pick(random, &[None, Some(Axis::NegativeZ)]);
        twist.twist_from = random.random_bool(0.3).then(|| turn(random, 60.0));
        if random.random_bool(0.5) {
            twist.dispersal = Dispersal::Weighted(weight(random));
        }
        avatar.twists.push(twist);
    }
    let mut animator = Animator::default();
    for _ in 0..random.random_range(1..6) {
        let skeleton = if random.random_bool(0.5) { avatar.clone() } else { stranger() };
        let mut layer = Layer::new(pick(random, Playable::ALL), random_clip(random, &skeleton));
        layer.blend = pick(random, &[Blend::Override, Blend::Override, Blend::Additive]);
        layer.write_defaults = random.random_bool(0.5);
        let parts = BodyPart::ALL.iter().copied().filter(|_| random.random_bool(0.6));
        layer.mask = Some(Mask::new(parts).disable("Tail")).filter(|_| random.random_bool(0.5));
        animator.layers.push(layer);
    }
    (avatar, animator)
}

/// Sets every control at random, and writes one node's input.
pub fn shake(player: &mut Player, avatar: &Description, animator: &Animator, seed: u64) {
    let random = &mut Pcg32::seed_from_u64(seed);
    for layer in 0..animator.layers.len() {
        player.time(layer, random.random_range(-0.1..2.0)).weight(layer, weight(random));
    }
    Playable::ALL.iter().for_each(|&playable| _ = player.playable(playable, weight(random)));
    if random.random_bool(0.5) {
        let node = random.random_range(0..avatar.nodes.len());
        player.write(node, avatar.nodes[node].rest.with_rotation(turn(random, 90.0)));
    }
}

fn assert_agreement(backend: Backend, seeds: std::ops::Range<u64>) {
    for seed in seeds {
        let (avatar, animator) = random_stage(&mut Pcg32::seed_from_u64(seed));
        let mut players = [Backend::Reference, backend].map(|backend| Player::new(backend, &avatar, &animator));
        for frame in 0..8 {
            let [expected, found] = players.each_mut().map(|player| {
                shake(player, &avatar, &animator, 100 * seed + frame);
                player.pose()
            });
            assert_same_pose(format!("seed {seed}, frame {frame}"), &found, &expected, 2e-5);
        }
    }
}

#[test(quick)]
fn random_stages_agree_with_the_reference(F32Backend(backend): F32Backend) {
    assert_agreement(backend, 0..30);
}

#[test(long)]
fn more_random_stages_agree_with_the_reference(F32Backend(backend): F32Backend) {
    assert_agreement(backend, 30..400);
}
