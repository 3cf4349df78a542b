//! The slower path: which poses take it, and that each way of leaving the rest pose follows the reference.

use glam::{DQuat, DVec3};
use tassel::description::Description;
use tassel::*;

use super::bench::*;
use crate::common::{F32Backend, exact};
use crate::playground::{bits, points};
use crate::scene::random::{BODY_NODES, Dice, random_rig};
use crate::scene::{Scene, rotation_of};

#[test]
fn statistics_count_the_avatars_on_the_slower_path(backend: Backend) {
    type Change = fn(&mut Transform);
    let changes: [(usize, Change, bool); 8] = [
        (TOP, |local| local.rotation[0] = 0.1, false),
        (TOP, |local| local.translation[0] = 0.1, false),
        (TOP, |local| local.scale = [2.0; 3], false),
        (TOP, |local| local.scale[1] = 1.01, true),
        (TOP, |local| local.scale = [-1.0; 3], true),
        (BONE, |local| local.rotation[0] = 0.001, true),
        (TIP, |local| local.translation[0] = 0.001, true),
        (BONE, |local| local.scale = [1.01; 3], true),
    ];
    let description = spring();
    let mut scene = Scene::new(backend, &vec![description.clone(); changes.len()]);
    let count = |scene: &mut Scene| {
        scene.step();
        scene.world.wait().unwrap().statistics().flexible_avatars
    };
    let mut expected = 0;
    for (avatar, (node, change, is_flexible)) in changes.into_iter().enumerate() {
        change(&mut scene.input(avatar, node));
        expected += usize::from(is_flexible);
        assert_eq!(count(&mut scene), expected, "change {avatar}");
    }
    for (avatar, (node, ..)) in changes.into_iter().enumerate() {
        *scene.input(avatar, node) = description.nodes[node].rest;
    }
    // The first frame's ticks still start from the old pose.
    assert_eq!([count(&mut scene), count(&mut scene)], [expected, 0]);
}

/// Writes a rest pose in which, by the seed, some of the nodes are turned, moved, scaled or mirrored, for a while.
fn depart(scene: &mut Scene, avatar: usize, description: &Description, frame: usize) {
    let mut dice = Dice::new((avatar * 100 + frame / 6) as u64);
    let share = dice.pick(&[0.0, 0.05, 0.3, 1.0]);
    let [turns, moves, scales, mirrors] = [0.6, 0.3, 0.3, 0.1].map(|probability| dice.chance(probability));
    let first = dice.pick(&[0, BODY_NODES]);
    let amount = 1.0 + 0.1 * frame as f32;
    for (index, node) in description.nodes.iter().enumerate() {
        let mut local = node.rest;
        if index >= first && dice.chance(share) {
            if turns {
                let turn = DQuat::from_scaled_axis(DVec3::from(dice.vector(0.1 * amount).map(f64::from)));
                local.rotation = (rotation_of(&local) * turn).as_quat().to_array();
            }
            if moves {
                local.translation[dice.below(3)] += 0.004 * amount;
            }
            if scales {
                local.scale[dice.below(3)] *= 1.0 + 0.05 * amount;
            }
            if mirrors && dice.chance(0.3) {
                local.scale[dice.below(3)] *= -1.0;
            }
        }
        *scene.input(avatar, index) = local;
    }
}

fn rigs() -> Vec<Description> {
    (0..32).map(|seed| random_rig(seed, 0.5)).collect()
}

fn depart_all(scene: &mut Scene, rigs: &[Description], frame: usize) {
    rigs.iter().enumerate().for_each(|(avatar, description)| depart(scene, avatar, description, frame));
    scene.step();
}

/// Ticks fall between frames, so they read the last pose too.
fn scene_in(world: World, rigs: &[Description]) -> Scene {
    with(Scene::unstarted(world, rigs).started(), |scene| scene.frames = vec![0.93 * TICK])
}

#[test]
fn any_few_nodes_off_their_rest_follow_the_reference(F32Backend(backend): F32Backend) {
    let rigs = rigs();
    let [mut reference, mut scene] =
        [Backend::Reference, backend].map(|backend| scene_in(backend.world(exact()), &rigs));
    let mut errors = Vec::new();
    for frame in 0..36 {
        scene.world.restore(&reference.world.snapshot().unwrap()).unwrap();
        depart_all(&mut reference, &rigs, frame);
        depart_all(&mut scene, &rigs, frame);
        for (avatar, &id) in scene.ids.iter().enumerate() {
            let pairs = points(&mut scene.world, id).into_iter().zip(points(&mut reference.world, id));
            errors.extend(pairs.map(|(found, expected)| (found.distance(expected), avatar, frame)));
        }
    }
    errors.retain(|error| error.0.is_nan() || error.0 > 5e-4);
    assert!(errors.is_empty(), "these are off (metres, avatar, frame): {errors:?}");
}

#[test]
fn any_few_nodes_off_their_rest_give_the_same_bits_on_any_lanes_and_after_a_restore() {
    let rigs = rigs();
    let run = |max_lanes: usize, restores: bool| {
        let options = with(CpuOptions::on(Threads::Caller), |options| options.max_lanes = max_lanes);
        let mut scene = scene_in(World::on_cpu(exact(), options).unwrap(), &rigs);
        for frame in 0..24 {
            if restores {
                let snapshot = scene.world.snapshot().unwrap();
                scene.world.restore(&snapshot).unwrap();
            }
            depart_all(&mut scene, &rigs, frame);
        }
        bits(&mut scene.world)
    };
    let widest = run(16, false);
    assert!(run(8, false) == widest && run(4, false) == widest && run(16, true) == widest);
}
