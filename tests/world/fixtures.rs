//! Snapshots that an earlier build wrote must still open. Never replace one whose version has been released.

use glam::Vec3;
use tassel::{Placement, World};

use super::bench::*;
use crate::common::exact;
use crate::playground::doll::{TAIL, Wardrobe};
use crate::playground::show::{self, ROLES, Show};
use crate::playground::{by_key, points};

/// In this frame two dolls are held, one is between long ticks, one has swapped its rig, and one sleeps.
const FRAME: u32 = 66;

/// Reads a fixture. With `TASSEL_BLESS` set, one that is missing is made first.
pub fn fixture(name: &str, make: impl FnOnce() -> Vec<u8>) -> Vec<u8> {
    let path = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name);
    if !path.exists() && tassel_testing::is_blessing() {
        std::fs::write(&path, make()).unwrap();
    }
    std::fs::read(path).unwrap()
}

fn all_points(world: &mut World) -> Vec<Vec3> {
    by_key(world).into_iter().flat_map(|avatar| points(world, avatar)).collect()
}

/// The release swung the skirt, an advanced PhysBone of version 1.0, by a rule that is not the measured one.
fn without_skirts(world: &mut World, points: &[Vec3]) -> Vec<Vec3> {
    let rigs: Vec<_> = by_key(world).into_iter().map(|avatar| world.rig(avatar).unwrap().clone()).collect();
    let nodes: Vec<_> = rigs.iter().flat_map(|rig| &rig.description().nodes).collect();
    assert_eq!(nodes.len(), points.len());
    nodes.iter().zip(points).filter(|(node, _)| !node.name.starts_with("panel")).map(|(_, &point)| point).collect()
}

#[track_caller]
fn assert_within(found: &[Vec3], wanted: &[Vec3], metres: f32) {
    assert_eq!(found.len(), wanted.len());
    found.iter().zip(wanted).for_each(|(a, b)| assert!(a.distance(*b) < metres, "{a} is not at {b}"));
}

#[test(quick)]
fn version_1_snapshots_open_and_replay(backend: Backend) {
    open_and_replay(backend, 1, without_skirts);
}

#[test(quick)]
fn version_2_snapshots_open_and_replay(backend: Backend) {
    open_and_replay(backend, 2, |_, points| points.to_vec());
}

/// A setting that is added later has its default there, so it must add no byte and change no hash.
#[test]
fn a_version_2_snapshot_is_written_again_as_it_was() {
    let saved = fixture("world_v2.snapshot", || unreachable!("the test that replays it makes it"));
    let mut world = Backend::Cpu.world(exact());
    Wardrobe::new().restore(&mut world, &saved).unwrap();
    assert!(world.snapshot().unwrap() == saved);
}

/// `replayed` picks the points that the next frame must have as it had then.
fn open_and_replay(backend: Backend, version: u8, replayed: fn(&mut World, &[Vec3]) -> Vec<Vec3>) {
    let (mut live, wardrobe) = (Backend::Cpu.world(show::settings()), Wardrobe::new());
    let mut show = Show::open(&mut live, &wardrobe, 0..ROLES);
    (0..FRAME).for_each(|_| show.play(&mut live, &wardrobe));
    let of_world = fixture(&format!("world_v{version}.snapshot"), || live.snapshot().unwrap());
    let of_avatar = fixture(&format!("avatar_v{version}.snapshot"), || live.snapshot_avatar(show.dolls[2]).unwrap());
    assert_eq!([of_world[8], of_avatar[8]], [version; 2]);
    // Every node as it was saved, and again a frame later.
    let stored = fixture(&format!("world_v{version}.points"), || {
        let saved = all_points(&mut live);
        show.clone().play(&mut live, &wardrobe);
        let points = [saved, all_points(&mut live)].concat();
        points.iter().flat_map(|point| point.to_array()).flat_map(f32::to_le_bytes).collect()
    });
    let numbers: Vec<f32> = stored.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect();
    let stored: Vec<Vec3> = numbers.chunks(3).map(Vec3::from_slice).collect();
    let (saved, later) = stored.split_at(stored.len() / 2);

    let (mut world, mut show) = (backend.world(exact()), show.clone());
    wardrobe.restore(&mut world, &of_world).and(world.step(0.0)).unwrap();
    assert_eq!(world.settings(), show::settings());
    assert_within(&all_points(&mut world), saved, 1e-5);
    let third = points(&mut world, show.dolls[2]);
    show.play(&mut world, &wardrobe);
    let now = all_points(&mut world);
    assert_within(&replayed(&mut world, &now), &replayed(&mut world, later), 5e-4);
    (0..60).for_each(|_| show.play(&mut world, &wardrobe));
    assert!(all_points(&mut world).iter().all(|point| point.is_finite()));

    let avatar = world.spawn(&wardrobe.dressed, Placement::IDENTITY).unwrap();
    world.restore_avatar(avatar, &of_avatar).and(world.step(0.0)).unwrap();
    assert_within(&points(&mut world, avatar), &third, 1e-5);
    assert!(world.wait().unwrap().parameters(avatar).unwrap().nth(TAIL).unwrap().is_grabbed);
}
