//! What must hold for any rig.

use std::sync::Arc;

use glam::{DAffine3, DQuat, DVec3};
use tassel::description::{Description, Limit};
use tassel::{CpuOptions, Settings, Threads, Transform, World};
use tassel_testing::report;

use super::random::dance;
use super::{Scene, peak, rotation_of};
use crate::common::{Backend, exact};

/// The most that a tail may differ from the reference's after one tick from the same state, in metres.
const ONE_TICK_LIMIT: f64 = 5e-5;
/// One point in 100,000 may be further off, where rounding tips a contact or a limit, but never by more than this.
const OUTLIER_LIMIT: f64 = 5e-4;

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

/// Every tick starts `backend` from the reference's state. `prepare` runs on the reference first.
pub fn assert_agreement(
    backend: Backend,
    rigs: &[Description],
    settings: Settings,
    ticks: usize,
    prepare: impl Fn(&mut Scene, usize),
) {
    let [mut reference, mut scene] = [Backend::Reference, backend].map(|backend| {
        let mut scene = Scene::unstarted(backend.world(settings), rigs);
        scene.frames = vec![1.0 / f64::from(settings.tick_rate)];
        scene
    });
    let mut errors = Vec::new();
    for tick in 0..ticks {
        prepare(&mut reference, tick);
        scene.world.restore(&reference.world.snapshot().unwrap()).unwrap();
        dance_all(&mut reference);
        dance_all(&mut scene);
        for avatar in 0..rigs.len() {
            let pairs = points(&mut scene, avatar).into_iter().zip(points(&mut reference, avatar)).enumerate();
            errors.extend(pairs.map(|(point, (found, expected))| (found.distance(expected), avatar, tick, point)));
        }
    }
    let count = errors.len();
    let worst = peak(&errors.iter().map(|error| error.0).collect::<Vec<_>>());
    errors.retain(|error| error.0.is_nan() || error.0 > ONE_TICK_LIMIT);
    report(format!("{} of {count} points are outliers, and the worst is {worst:.1e} m off", errors.len()));
    assert!(
        errors.len() <= count / 100_000 && worst <= OUTLIER_LIMIT,
        "{} of {count} points are off, such as these (metres, avatar, tick, point): {:?}",
        errors.len(),
        &errors[..errors.len().min(8)]
    );
}

/// Each avatar gives the same bits in a crowd as in other company, and on the CPU on any threads and registers.
pub fn assert_independence(backend: Backend, rigs: &[Description], frames: usize) {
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
    let crowd = run(backend.world(exact()), &all);
    for seeds in [vec![5], all.iter().copied().rev().step_by(3).collect()] {
        let poses = run(backend.world(exact()), &seeds);
        seeds.iter().zip(poses).for_each(|(&seed, pose)| assert!(pose == crowd[seed], "seed {seed} differs"));
    }
    if backend != Backend::Cpu {
        return;
    }
    for (threads, max_lanes) in [(2, 16), (3, 8), (8, 4)] {
        let pool = tassel::rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let mut options = CpuOptions::on(Threads::Pool(Arc::new(pool)));
        (options.batch_size, options.max_lanes) = (1, max_lanes);
        assert!(run(World::on_cpu(exact(), options).unwrap(), &all) == crowd, "{threads} threads, {max_lanes} lanes");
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
