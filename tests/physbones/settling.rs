//! Seeded searches for chains that do not come to rest, or do not stay within bounds.

use std::f32::consts::PI;
use std::ops::Range;

use glam::Vec3;
use tassel::description::{Curve, Curved, Description, LimitType, PhysBone, Shape};
use tassel::{Grabber, Transform};
use tassel_testing::report;

use super::forces::MODELS;
use super::shelf::Shelf;
use crate::common::exact;
use crate::scene::properties::{assert_unit_rotations, wide};
use crate::scene::random::Dice;
use crate::scene::rigs::*;
use crate::scene::*;

/// How many cases a plain test has on a back end. A long one has many more, on the CPU.
fn seeds_for(backend: Backend) -> Range<u64> {
    0..if backend == Backend::Cpu { 256 } else { 32 }
}

/// Brings pull, spring and momentum into the range in which a chain must settle, curves included.
fn tame(bone: &mut PhysBone) {
    for (number, least, most) in
        [(&mut bone.pull, 0.05, 1.0), (&mut bone.spring, 0.0, 0.9), (&mut bone.momentum, 0.0, 0.9)]
    {
        let points = [0.0, 0.4, 1.0].map(|position| [position, (number.at(position.into()) as f32).clamp(least, most)]);
        *number = Curved::new(1.0, Curve::linear(&points));
    }
}

/// A strand of up to five bones that starts in any direction, straight up and down too. It has any settings.
fn any_strand(dice: &mut Dice) -> Description {
    let anywhere = dice.vector(1.0);
    let direction = Vec3::from(dice.pick(&[anywhere, anywhere, anywhere, [0.0, 1.0, 0.0], [0.0, -1.0, 0.0]]));
    let bones: Vec<[f32; 3]> = (0..1 + dice.below(5)).map(|_| (direction * dice.between(0.03, 0.15)).into()).collect();
    let mut rig = physbone(&bones, |bone| {
        *bone = dice.physbone(ROOT);
        bone.options.enabled = true;
        bone.parameter.clear();
    });
    if dice.chance(0.5) {
        rig.nodes[ROOT + 1..].iter_mut().for_each(|node| node.rest.rotation = dice.rotation(0.8));
    }
    rig
}

/// Some point near a straight line along a strand's first bone.
fn point_along(dice: &mut Dice, rig: &Description, bones: usize) -> Vec3 {
    Vec3::from(rig.nodes[2].rest.translation) * dice.between(0.3, bones as f32 + 0.3)
}

/// Any strand, among up to three colliders of any kind.
fn among_colliders(seed: u64) -> Description {
    let mut dice = Dice::new(seed);
    let mut rig = any_strand(&mut dice);
    let bones = rig.nodes.len() - 2;
    for _ in 0..dice.below(4) {
        let radius = dice.between(0.02, 0.1);
        let offset = radius * dice.between(0.2, 1.5);
        let center = point_along(&mut dice, &rig, bones) + Vec3::from(dice.vector(offset));
        let half = Vec3::from(dice.vector(0.06));
        let shapes = [
            (sphere(center.into(), radius), false),
            (Shape::Capsule { start: (center - half).into(), end: (center + half).into(), radius }, false),
            (Shape::Plane { point: (half * -30.0 * radius).into(), normal: half.into() }, false),
            (sphere(half.into(), 4.0 * radius), true),
        ];
        let (shape, inside) = shapes[dice.pick(&[0, 0, 1, 1, 2, 3])];
        let tails_only = dice.chance(0.3);
        rig = with_collider(rig, shape, |collider| (collider.inside, collider.bones_as_spheres) = (inside, tails_only));
    }
    rig
}

/// Puts two spheres that overlap on either side of a strand.
fn between_spheres(dice: &mut Dice, rig: Description) -> Description {
    let middle = point_along(dice, &rig, rig.nodes.len() - 2);
    let side = Vec3::from(dice.vector(1.0));
    [side, -side].into_iter().fold(rig, |rig, side| {
        let radius = dice.between(0.02, 0.1);
        let center = middle + side * radius * dice.between(0.2, 0.95) + Vec3::from(dice.vector(0.003));
        with_collider(rig, sphere(center.into(), radius), |_| {})
    })
}

fn tamed(rig: Description) -> Description {
    edited(rig, |rig| rig.physbones.iter_mut().for_each(tame))
}

/// Tilts every other case from its pose at rest, which falloff notices, and shakes them all for half a second.
fn shake(shelf: &mut Shelf, seeds: &[u64]) {
    for (case, &seed) in seeds.iter().enumerate().filter(|(_, seed)| *seed % 2 == 1) {
        shelf.input(case, TOP).rotation = Dice::new(!seed).rotation(PI);
    }
    shelf.scene.follow(0.5, |time| swaying(2.0 * time));
}

/// The seeds that still turn, with their degrees a tick.
fn moving(shelf: &mut Shelf, seeds: &[u64]) -> Vec<(u64, f64)> {
    seeds.iter().copied().zip(shelf.unrest(8)).filter(|(_, turn)| !(..SETTLED).contains(turn)).collect()
}

fn seeds_of(moving: &[(u64, f64)]) -> Vec<u64> {
    moving.iter().map(|&(seed, _)| seed).collect()
}

/// The seeds whose cases never settle after they are shaken.
///
/// A bone that starts on a knife's edge tips off it late. So one case in 250 may still be gliding after 20 s, by less
/// than a degree a tick, if it is still a minute later.
fn restless(backend: Backend, seeds: Range<u64>, case: impl Fn(u64) -> Description) -> Vec<u64> {
    let moving_after = |seeds: &[u64], seconds: f64| {
        let mut shelf = Shelf::new(backend, exact(), &Vec::from_iter(seeds.iter().map(|&seed| case(seed))));
        shake(&mut shelf, seeds);
        shelf.scene.wait_long(seconds);
        moving(&mut shelf, seeds)
    };
    let seeds = Vec::from_iter(seeds);
    let late = moving_after(&seeds, 19.8);
    report(format!("{} of {} move after 20 s, by seed and degrees a tick: {late:.2?}", late.len(), seeds.len()));
    assert!(late.len() <= seeds.len() / 250, "{late:?}");
    let (gliding, shaking): (Vec<_>, Vec<_>) = late.into_iter().partition(|&(_, turn)| turn < 1.0);
    seeds_of(&[shaking, moving_after(&seeds_of(&gliding), 80.0)].concat())
}

#[track_caller]
fn assert_all_settle(backend: Backend, seeds: Range<u64>, case: impl Fn(u64) -> Description) {
    assert_eq!(restless(backend, seeds, case), [0_u64; 0]);
}

/// Without a limit or falloff, so that only the spheres can keep it moving.
fn physbone_between_spheres(seed: u64) -> Description {
    let mut dice = Dice::new(seed);
    let rig = edited(any_strand(&mut dice), |rig| {
        rig.physbones[0].limit_type = LimitType::None;
        rig.physbones[0].gravity_falloff = 0.0.into();
    });
    tamed(between_spheres(&mut dice, rig))
}

fn spring_between_spheres(seed: u64) -> Description {
    let mut dice = Dice::new(seed);
    let bones = vec![[0.0, -dice.between(0.03, 0.15), 0.0]; 1 + dice.below(5)];
    let settings = [dice.setting(0.3, 4.0), dice.setting(0.1, 1.0), dice.setting(0.0, 2.0), dice.setting(0.0, 0.03)];
    let rig = spring(&bones, |joint| [joint.stiffness, joint.drag, joint.gravity_power, joint.hit_radius] = settings);
    between_spheres(&mut dice, rig)
}

#[test]
fn any_physbone_with_some_pull_and_damping_settles(backend: Backend) {
    assert_all_settle(backend, seeds_for(backend), |seed| tamed(among_colliders(seed)));
}

#[test]
fn chains_settle_between_two_overlapping_spheres(backend: Backend) {
    assert_all_settle(backend, seeds_for(backend), physbone_between_spheres);
    assert_all_settle(backend, seeds_for(backend), spring_between_spheres);
}

#[test(long)]
fn thousands_of_physbones_with_some_pull_and_damping_settle_but_for_one_that_orbits() {
    // It has a spring of 0.9 and a falloff of 1, and is tilted to point upwards. The measured falloff drives it round.
    assert_eq!(restless(Backend::Cpu, 256..5000, |seed| tamed(among_colliders(seed))), [1523]);
}

#[test(long)]
fn thousands_of_chains_settle_between_two_overlapping_spheres() {
    assert_all_settle(Backend::Cpu, 256..3000, physbone_between_spheres);
    assert_all_settle(Backend::Cpu, 256..2000, spring_between_spheres);
}

#[test]
fn any_physbone_stays_within_its_lengths_at_any_rate(backend: Backend) {
    let cases = Vec::from_iter(seeds_for(backend).map(among_colliders));
    for tick_rate in [8.0, 60.0, 240.0] {
        let mut settings = exact();
        (settings.tick_rate, settings.wind) = (tick_rate, [0.4, 0.3, 0.0]);
        let mut shelf = Shelf::new(backend, settings, &cases);
        shake(&mut shelf, &Vec::from_iter(seeds_for(backend)));
        shelf.scene.frames = vec![f64::from(1.0 / tick_rate).max(4.0 * TICK)];
        for _ in 0..4 {
            shelf.scene.follow(f64::from(60.0 / tick_rate), |time| along_x((9.0 * time).sin()));
            cases.iter().zip(shelf.poses()).for_each(|(case, pose)| assert_within_lengths(case, &pose));
        }
    }
}

fn assert_within_lengths(case: &Description, pose: &[Transform]) {
    assert_unit_rotations(pose);
    // Curves go up to 1.3.
    let most = 1.0 + 1.3 * f64::from(case.physbones[0].max_stretch.value);
    let least = 1.0 - 1.3 * f64::from(case.physbones[0].max_squish.value);
    for (node, local) in case.nodes.iter().zip(pose).filter(|(node, _)| node.rest.translation != [0.0; 3]) {
        let stretch = wide(local.translation).length() / wide(node.rest.translation).length();
        assert!((least - 1e-5..most + 1e-5).contains(&stretch), "{stretch} in {:?}", case.physbones[0]);
    }
}

/// The seeds that move after 20 s in a still hand. Nearly all are still after 3 s, and only the rest run longer.
fn restless_in_a_hand(backend: Backend, seeds: Range<u64>, case: impl Fn(&mut Dice) -> Description) -> Vec<u64> {
    let slow = moving_in_a_hand(backend, &Vec::from_iter(seeds), 3.0, &case);
    seeds_of(&moving_in_a_hand(backend, &seeds_of(&slow), 19.8, &case))
}

#[track_caller]
fn assert_held_chains_settle(backend: Backend, seeds: Range<u64>, case: impl Fn(&mut Dice) -> Description) {
    assert_eq!(restless_in_a_hand(backend, seeds, case), [0_u64; 0]);
}

/// Holds the tip of each case at a point, within its reach or not.
fn moving_in_a_hand(
    backend: Backend,
    seeds: &[u64],
    seconds: f64,
    case: impl Fn(&mut Dice) -> Description,
) -> Vec<(u64, f64)> {
    let cases = Vec::from_iter(seeds.iter().map(|&seed| case(&mut Dice::new(seed))));
    let mut shelf = Shelf::new(backend, exact(), &cases);
    shelf.scene.world.step(0.0).unwrap();
    for (index, (case, &seed)) in cases.iter().zip(seeds).enumerate() {
        let mut dice = Dice::new(!seed);
        let bones = case.nodes.len() - case.colliders.len() - 2;
        let distance = Vec3::from(case.nodes[2].rest.translation).length() * bones as f32 * dice.between(0.1, 1.3);
        let hand = Grabber::point(dice.vector(distance).map(f64::from)).snapping();
        let (avatar, tip) = shelf.find(index, ROOT + bones);
        shelf.scene.world.grab_node(hand, shelf.scene.ids[avatar], tip).unwrap().unwrap();
    }
    shelf.scene.wait_long(seconds);
    moving(&mut shelf, seeds)
}

fn hinged(dice: &mut Dice) -> Description {
    physbone(&vec![[0.0, -dice.between(0.04, 0.15), 0.0]; 2 + dice.below(6)], |bone| {
        (bone.limit_type, bone.max_angle_x) = (LimitType::Hinge, dice.between(0.2, 1.6).into());
        bone.grab_movement = dice.pick(&[0.0, 0.2, 0.5, 0.5, 1.0]).into();
    })
}

fn held_among_colliders(dice: &mut Dice) -> Description {
    tamed(among_colliders(dice.below(usize::MAX) as u64))
}

#[test]
fn a_hinged_chain_settles_in_a_still_hand(backend: Backend) {
    assert_held_chains_settle(backend, 0..if backend == Backend::Cpu { 96 } else { 12 }, hinged);
}

#[test]
fn any_physbone_with_some_pull_and_damping_settles_in_a_still_hand(backend: Backend) {
    assert_held_chains_settle(backend, 0..if backend == Backend::Cpu { 96 } else { 12 }, held_among_colliders);
}

#[test(long)]
fn hundreds_of_chains_settle_in_a_still_hand_but_for_one() {
    assert_held_chains_settle(Backend::Cpu, 96..400, hinged);
    // It has a bone that is squished to nothing, whose direction is then noise.
    assert_eq!(restless_in_a_hand(Backend::Cpu, 96..400, held_among_colliders), [132]);
}

/// Many like bones that ring, so that each amplifies what the one before it does, down to its rounding.
fn long_and_lively(seed: u64) -> Description {
    let mut dice = Dice::new(seed);
    physbone(&vec![dice.vector(0.06); 8 + dice.below(9)], |bone| {
        (bone.integration, bone.version) = dice.pick(&MODELS);
        [bone.spring, bone.momentum] = [(); 2].map(|()| dice.setting(0.7, 0.9).into());
        [bone.pull, bone.gravity] = [0.05, 0.0].map(|least| dice.setting(least, 1.0).into());
        bone.stiffness = dice.setting(0.0, 0.3).into();
    })
}

#[test]
fn long_lively_chains_settle(backend: Backend) {
    assert_all_settle(backend, 0..if backend == Backend::Cpu { 256 } else { 16 }, long_and_lively);
}
