//! Snapshots that are damaged, forged or made for something else.

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use tassel::*;

use super::bench::*;
use crate::common::exact;
use crate::playground::doll::Wardrobe;
use crate::playground::show::{self, Show};

pub fn mend_checksum(snapshot: &mut [u8]) {
    let (body, checksum) = snapshot.split_last_chunk_mut().unwrap();
    *checksum = xxhash_rust::xxh64::xxh64(body, 0).to_le_bytes();
}

#[track_caller]
pub fn assert_refused(outcome: Result<()>, words: &str) {
    assert!(matches!(&outcome, Err(Error::Snapshot(cause)) if cause.contains(words)), "{outcome:?}");
}

#[test]
fn each_damaged_byte_and_each_cut_is_refused_and_changes_nothing(backend: Backend) {
    let mut bench = Bench::new(backend, exact(), &spring());
    let saved = [bench.world.snapshot().unwrap(), bench.world.snapshot_avatar(bench.avatar).unwrap()];
    bench.follow(5, sway);
    let before = bench.world.snapshot().unwrap();
    for (kind, snapshot) in saved.iter().enumerate() {
        for at in 0..snapshot.len() {
            for bad in [&with(snapshot.clone(), |bytes| bytes[at] ^= 1 << (at % 8)), &snapshot[..at]] {
                let world = &mut bench.world;
                assert_refused(
                    if kind == 0 { world.restore(bad) } else { world.restore_avatar(bench.avatar, bad) },
                    "",
                );
            }
        }
    }
    assert!(bench.world.snapshot().unwrap() == before);
}

#[test]
fn each_mismatch_is_named_and_changes_nothing(backend: Backend) {
    let wardrobe = Wardrobe::new();
    let mut other = Backend::Cpu.world(show::settings());
    let doll = Show::open(&mut other, &wardrobe, 0..1).dolls[0];
    let (of_dolls, of_a_doll) = (other.snapshot().unwrap(), other.snapshot_avatar(doll).unwrap());
    let Bench { mut world, avatar, .. } = Bench::new(backend, exact(), &spring());
    let before = world.snapshot().unwrap();
    let mut stiffer = Bench::new(Backend::Cpu, exact(), &chain(1, |joint| joint.stiffness = 1.001));
    assert_refused(world.restore(&stiffer.world.snapshot().unwrap()), "another rig");
    assert_refused(world.restore_with(&of_dolls, std::slice::from_ref(&wardrobe.dressed), &[]), "another animation");
    assert_refused(world.restore_avatar(avatar, &of_a_doll), "another rig");
    assert_refused(world.restore(&of_a_doll), "not a world");
    assert_refused(world.restore_avatar(avatar, &before), "not one avatar");
    assert_refused(world.restore(b"glTF, of all things"), "not a tassel snapshot");
    assert_refused(world.restore(&with(before.clone(), |bytes| bytes[8] = 3)), "version 3");
    assert!(world.snapshot().unwrap() == before);
}

#[test]
fn an_unknown_section_is_skipped() {
    let mut bench = Bench::new(Backend::Cpu, exact(), &spring());
    let snapshot = bench.world.snapshot().unwrap();
    let mut longer = [&snapshot[..16], b"NEWS", &3_u64.to_le_bytes(), b"abc", &snapshot[16..]].concat();
    mend_checksum(&mut longer);
    bench.follow(5, sway);
    bench.world.restore(&longer).unwrap();
    assert!(bench.world.snapshot().unwrap() == snapshot);
}

#[test]
fn a_setting_from_a_later_release_is_refused_and_not_ignored() {
    let mut world = Backend::Cpu.world(Settings::default());
    let snapshot = world.snapshot().unwrap();
    // Default settings are a record without fields.
    assert_eq!(snapshot[16..29], *b"SETS\x01\0\0\0\0\0\0\0\0");
    let mut later = [&snapshot[..20], &3_u64.to_le_bytes(), &[200, 1, 0], &snapshot[29..]].concat();
    mend_checksum(&mut later);
    assert_refused(world.restore(&later), "Settings has the field 200");
}

#[test]
fn a_forged_snapshot_is_refused_or_runs_and_never_panics(backend: Backend) {
    let (mut source, wardrobe) = (Backend::Cpu.world(show::settings()), Wardrobe::new());
    let mut show = Show::open(&mut source, &wardrobe, 0..4);
    (0..65).for_each(|_| show.play(&mut source, &wardrobe));
    let snapshot = source.snapshot().unwrap();
    let words = [0, 1, 2, 7, 255, u32::MAX, 1 << 31, f32::NAN.to_bits(), f32::MAX.to_bits(), 0x7ff0_0000, 0x7fe0_0000];
    let rounds = tassel_testing::fuzz_rounds(2000);
    let (mut world, mut random) = (backend.world(exact()), rand_pcg::Pcg64Mcg::seed_from_u64(3));
    let (rounds, mut accepted) = (if backend == Backend::Cpu { rounds } else { rounds / 10 }, 0);
    for round in 0..rounds {
        let mut forged = snapshot.clone();
        for _ in 0..random.random_range(1..4) {
            let (at, width) = (random.random_range(16..forged.len() - 12), *[1, 4].choose(&mut random).unwrap());
            forged[at..at + width].copy_from_slice(&words.choose(&mut random).unwrap().to_le_bytes()[..width]);
        }
        mend_checksum(&mut forged);
        let before = world.avatars().collect::<Vec<_>>();
        if let Err(error) = wardrobe.restore(&mut world, &forged) {
            assert!(matches!(error, Error::Snapshot(_)) && world.avatars().eq(before), "round {round}: {error}");
            continue;
        }
        accepted += 1;
        world.step(0.0).and(world.step(2.0 * TICK)).unwrap();
        for avatar in world.avatars().collect::<Vec<_>>() {
            // The reference follows the specifications, which say nothing of mending a tail that is not a number.
            let points = crate::playground::points(&mut world, avatar);
            let mended = backend == Backend::Reference || points.iter().all(|point| !point.is_nan());
            let changes = || (0..forged.len() - 8).filter(|&at| forged[at] != snapshot[at]).map(|at| (at, forged[at]));
            assert!(mended, "round {round}: {:?}", Vec::from_iter(changes()));
        }
    }
    assert!(accepted > rounds / 10 && accepted < rounds, "{accepted} of {rounds}");
}
