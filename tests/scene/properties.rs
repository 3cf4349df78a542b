//! What must hold for any rig.

use std::sync::Arc;

use glam::{DAffine3, DQuat, DVec3};
use tassel::description::{Description, Limit};
use tassel::{CpuOptions, Settings, Threads, Transform, World};

use super::random::dance;
use super::{Scene, on_each_backend, rotation_of};
use crate::common::{Backend, backends, exact};

/// The most that a tail may differ from the reference's after one tick from the same state, in metres.
const ONE_TICK_LIMIT: f64 = 5e-5;

pub fn wide(vector: [f32; 3]) -> DVec3 {
    vector.map(f64::from).into()
}

/// One frame of a crowd whose avatars' seeds are their numbers.
pub fn dance_all(scene: &mut Scene) {
    scene.step_with(|scene, time| (0..scene.ids.len()).for_each(|avatar| dance(scene, avatar, avatar as u64, time)));
}

/// Every node of a rig whose parents come first, and then every tail, in the avatar's space.
fn points(scene: &mut Scene, avatar: usize) -> Vec<DVec3> {
    let (pose, rig) = (scene.pose(avatar), scene.world.rig(scene.ids[avatar]).unwrap());
    let mut matrices: Vec<DAffine3> = Vec::new();
    for (local, node) in pose.iter().zip(&rig.description().nodes) {
        let own =
            DAffine3::from_scale_rotation_translation(wide(local.scale), rotation_of(local), wide(local.translation));
        matrices.push(node.parent.map_or(own, |parent| matrices[parent] * own));
    }
    let tails = rig.joints().map(|(node, tail)| matrices[node].transform_point3(wide(tail)));
    matrices.iter().map(|matrix| matrix.translation).chain(tails).collect()
}

/// Every tick starts all back ends from the reference's state. `prepare` runs on the reference first.
pub fn assert_agreement(rigs: &[Description], settings: Settings, ticks: usize, prepare: impl Fn(&mut Scene, usize)) {
    let scene_on = |backend: Backend| Scene::unstarted(backend.world(settings), rigs);
    let mut reference = scene_on(Backend::Reference);
    let mut others: Vec<_> = backends()[1..].iter().map(|&backend| (backend, scene_on(backend), Vec::new())).collect();
    for tick in 0..ticks {
        prepare(&mut reference, tick);
        let (snapshot, time) = (reference.world.snapshot().unwrap(), reference.time);
        reference.frames = vec![1.0 / f64::from(settings.tick_rate)];
        dance_all(&mut reference);
        let expected: Vec<_> = (0..rigs.len()).map(|avatar| points(&mut reference, avatar)).collect();
        for (_, scene, errors) in &mut others {
            scene.world.restore(&snapshot).unwrap();
            (scene.time, scene.frames) = (time, reference.frames.clone());
            dance_all(scene);
            for (avatar, expected) in expected.iter().enumerate() {
                let pairs = points(scene, avatar).into_iter().zip(expected).enumerate();
                errors.extend(pairs.map(|(point, (found, expected))| (found.distance(*expected), avatar, tick, point)));
            }
        }
    }
    for (backend, _, mut errors) in others {
        errors.sort_by(|a, b| b.0.total_cmp(&a.0));
        let outliers = errors.partition_point(|error| error.0.is_nan() || error.0 > ONE_TICK_LIMIT);
        let (count, worst) = (errors.len(), &errors[..8]);
        println!("{backend:?}: {outliers} of {count} are off; the worst (metres, avatar, tick, point) are {worst:?}");
        assert!(outliers <= count / 100_000 && errors[0].0.is_finite());
    }
}

/// Each avatar gives the same bits in a crowd as in other company, and on the CPU on any threads and registers.
pub fn assert_independence(rigs: &[Description], frames: usize) {
    let run = |world: World, seeds: &[usize]| {
        let mut scene = Scene::unstarted(world, &seeds.iter().map(|&seed| rigs[seed].clone()).collect::<Vec<_>>());
        for _ in 0..frames {
            scene.step_with(|scene, time| {
                seeds.iter().enumerate().for_each(|(avatar, &seed)| dance(scene, avatar, seed as u64, time));
            });
        }
        (0..seeds.len()).map(|avatar| scene.pose(avatar)).collect::<Vec<_>>()
    };
    let all: Vec<usize> = (0..rigs.len()).collect();
    on_each_backend(|backend| {
        let crowd = run(backend.world(exact()), &all);
        for seeds in [vec![5], all.iter().copied().rev().step_by(3).collect()] {
            let poses = run(backend.world(exact()), &seeds);
            seeds.iter().zip(poses).for_each(|(&seed, pose)| assert!(pose == crowd[seed], "seed {seed} differs"));
        }
    });
    let alone = run(Backend::Cpu.world(exact()), &all);
    for (threads, max_lanes) in [(2, 16), (3, 8), (8, 4)] {
        let pool = tassel::rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let mut options = CpuOptions::on(Threads::Pool(Arc::new(pool)));
        (options.batch_size, options.max_lanes) = (1, max_lanes);
        assert!(run(World::on_cpu(exact(), options).unwrap(), &all) == alone, "{threads} threads, {max_lanes} lanes");
    }
}

/// How far past its limit a bone is, in radians. `tail` is in its own space, and `input` is what it swings from.
pub fn past_limit(limit: Limit, turn: DQuat, tail: [f32; 3], input: &Transform, output: &Transform) -> f64 {
    let (axis, scale) = (wide(tail).normalize(), wide(input.scale));
    let direction = rotation_of(input).inverse() * rotation_of(output) * (axis * scale) / scale;
    let DVec3 { x, y, z } = (DQuat::from_rotation_arc(DVec3::Y, axis) * turn).inverse() * direction;
    let past_patch = |pitch: f32, yaw: f32| {
        ((z.atan2(y).abs() - f64::from(pitch)) * y.hypot(z)).max(x.atan2(y.hypot(z)).abs() - f64::from(yaw))
    };
    match limit {
        Limit::Cone { angle } => x.hypot(z).atan2(y) - f64::from(angle),
        Limit::Hinge { angle } => past_patch(angle, 0.0),
        Limit::Spherical { pitch, yaw } => past_patch(pitch, yaw),
        _ => 0.0,
    }
}

pub fn assert_unit_rotations(pose: &[Transform]) {
    for local in pose {
        assert!((glam::Quat::from_array(local.rotation).length() - 1.0).abs() < 1e-5, "{local:?}");
    }
}
