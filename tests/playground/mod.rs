//! A small avatar with every feature, and two ways to put a world of them through its paces.
//!
//! Nothing here calls the system's mathematics, so the inputs are the same bits on every platform.
#![allow(dead_code, reason = "each test binary uses a part")]

pub mod chaos;
pub mod doll;
pub mod pinned;
pub mod show;

use tassel::{AvatarId, Results, World};

pub const TICK: f64 = 1.0 / 60.0;

/// Much like a sine with a period of 1.
pub fn wave(time: f64) -> f64 {
    let phase = 2.0 * (time - time.round());
    4.0 * phase * (1.0 - phase.abs())
}

/// An unnormalised turn about one axis, of about `radians`.
pub fn turn(axis: usize, radians: f64) -> [f64; 4] {
    let mut rotation = [0.0, 0.0, 0.0, 1.0];
    rotation[axis] = radians / 2.0;
    rotation
}

/// The bits of an avatar's pose and parameters, and whether it sleeps.
pub fn bits_of(results: &Results, avatar: AvatarId) -> Vec<u32> {
    let locals = results.pose(avatar).unwrap();
    let pose = locals.flat_map(|local| local.translation.into_iter().chain(local.rotation).chain(local.scale));
    let parameters = results.parameters(avatar).unwrap().flat_map(|set| [set.angle, set.stretch, set.squish]);
    pose.chain(parameters).map(f32::to_bits).chain([results.is_asleep(avatar).unwrap().into()]).collect()
}

/// The avatars in order of key.
pub fn by_key(world: &World) -> Vec<AvatarId> {
    let mut avatars: Vec<_> = world.avatars().collect();
    avatars.sort_by_key(|&avatar| world.options(avatar).unwrap().key);
    avatars
}

/// [`bits_of`] each avatar, in order of key.
pub fn bits(world: &mut World) -> Vec<Vec<u32>> {
    let avatars = by_key(world);
    let results = world.wait().unwrap();
    avatars.into_iter().map(|avatar| bits_of(&results, avatar)).collect()
}

/// Each of an avatar's nodes in its own space, where a giant's count as much as a doll's.
pub fn points(world: &mut World, avatar: AvatarId) -> Vec<glam::Vec3> {
    let rig = world.rig(avatar).unwrap().clone();
    let mut matrices: Vec<glam::Affine3A> = Vec::new();
    for (node, local) in rig.description().nodes.iter().zip(world.wait().unwrap().pose(avatar).unwrap()) {
        let rotation = glam::Quat::from_array(local.rotation).normalize();
        let own =
            glam::Affine3A::from_scale_rotation_translation(local.scale.into(), rotation, local.translation.into());
        matrices.push(node.parent.map_or(own, |parent| matrices[parent] * own));
    }
    matrices.iter().map(|matrix| matrix.translation.into()).collect()
}

/// The largest distance between the same node in two worlds, in metres. It is infinite if one is not finite.
pub fn disagreement(first: &mut World, second: &mut World) -> f32 {
    assert!(first.avatars().eq(second.avatars()));
    let pairs =
        by_key(first).into_iter().flat_map(|avatar| points(first, avatar).into_iter().zip(points(second, avatar)));
    pairs.map(|(a, b)| if (a - b).is_finite() { a.distance(b) } else { f32::INFINITY }).fold(0.0, f32::max)
}
