//! The CPU's promise: the same calls give the same bits on any threads and any processor.
//!
//! After a change that is meant to alter results, run this with `TASSEL_BLESS=1` to pin the new hash.

mod playground;

use std::sync::Arc;

use playground::doll::Wardrobe;
use playground::show::{self, ACT, ROLES, Show};
use tassel::{CpuOptions, Event, Threads, World, rayon};

const PINNED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/long_run.hash");

/// FNV-1a over the poses, parameters, skinning matrices and contacts of two acts.
fn hash_of_a_long_run(threads: usize, max_lanes: usize) -> String {
    let pool = || Arc::new(rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap());
    let mut options = CpuOptions::on(if threads == 1 { Threads::Caller } else { Threads::Pool(pool()) });
    (options.batch_size, options.max_lanes) = (1, max_lanes);
    let (mut world, wardrobe) = (World::on_cpu(show::settings(), options).unwrap(), Wardrobe::new());
    let mut show = Show::open(&mut world, &wardrobe, 0..2 * ROLES);

    let mut hash = 0xcbf2_9ce4_8422_2325_u64;
    let mut add = |word: u64| hash = (hash ^ word).wrapping_mul(0x100_0000_01b3).rotate_left(5);
    for _ in 0..2 * ACT {
        show.play(&mut world, &wardrobe);
        playground::bits(&mut world).concat().into_iter().for_each(|word| add(word.into()));
        let matrices = world.skinning_matrices(show.dolls[0]).unwrap();
        matrices.as_flattened().as_flattened().iter().for_each(|number| add(number.to_bits().into()));
        for event in world.wait().unwrap().events() {
            if let Event::Contact(contact) = event {
                [contact.avatar.to_bits(), contact.node as u64, contact.phase as u64].into_iter().for_each(&mut add);
                contact.point.into_iter().flatten().for_each(|number| add(number.to_bits()));
            }
        }
    }
    format!("{hash:016x}\n")
}

#[test]
fn a_long_run_has_the_pinned_hash_on_any_threads_and_lanes() {
    let first = hash_of_a_long_run(1, 4);
    for (threads, max_lanes) in [(1, 8), (1, 16), (2, 4), (2, 16), (8, 8)] {
        assert_eq!(hash_of_a_long_run(threads, max_lanes), first, "{threads} threads, {max_lanes} lanes");
    }
    if tassel_testing::is_blessing() {
        std::fs::write(PINNED, &first).unwrap();
    }
    let pinned = std::fs::read_to_string(PINNED).unwrap();
    assert_eq!(first.trim(), pinned.trim(), "if results were meant to change, run this again with TASSEL_BLESS=1");
}
