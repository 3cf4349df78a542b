//! The CPU's promise: the same calls give the same bits on any threads and any processor.
//!
//! After a change that is meant to alter results, run this with `TASSEL_BLESS=1` to pin the new hashes.

mod playground;

use std::sync::Arc;

use playground::doll::Wardrobe;
use playground::show::{self, ACT, ROLES, Show};
use tassel::pose::{Animation, Animator, Layer, Playable};
use tassel::procedural::{self, Chains};
use tassel::{CpuOptions, Detail, Event, Placement, Rig, Settings, Threads, World, rayon};

/// FNV-1a, a word at a time.
struct Hash(u64);

impl Hash {
    fn new() -> Self {
        Self(0xcbf2_9ce4_8422_2325)
    }

    fn add(&mut self, word: u64) {
        self.0 = (self.0 ^ word).wrapping_mul(0x100_0000_01b3).rotate_left(5);
    }

    fn text(&self) -> String {
        format!("{:016x}\n", self.0)
    }
}

fn cpu_options(threads: usize, max_lanes: usize) -> CpuOptions {
    let pool = || Arc::new(rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap());
    let mut options = CpuOptions::on(if threads == 1 { Threads::Caller } else { Threads::Pool(pool()) });
    (options.batch_size, options.max_lanes) = (1, max_lanes);
    options
}

fn assert_is_pinned(fixture: &str, hash_of: fn(usize, usize) -> String) {
    let first = hash_of(1, 4);
    for (threads, max_lanes) in [(1, 8), (1, 16), (2, 4), (2, 16), (8, 8)] {
        assert_eq!(hash_of(threads, max_lanes), first, "{threads} threads, {max_lanes} lanes");
    }
    let path = format!("{}/tests/fixtures/{fixture}", env!("CARGO_MANIFEST_DIR"));
    if tassel_testing::is_blessing() {
        std::fs::write(&path, &first).unwrap();
    }
    let pinned = std::fs::read_to_string(path).unwrap();
    assert_eq!(first.trim(), pinned.trim(), "if results were meant to change, run this again with TASSEL_BLESS=1");
}

/// The poses, parameters, skinning matrices and contacts of two acts.
fn hash_of_a_long_run(threads: usize, max_lanes: usize) -> String {
    let mut world = World::on_cpu(show::settings(), cpu_options(threads, max_lanes)).unwrap();
    let wardrobe = Wardrobe::new();
    let mut show = Show::open(&mut world, &wardrobe, 0..2 * ROLES);

    let mut hash = Hash::new();
    let mut add = |word: u64| hash.add(word);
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
    hash.text()
}

#[test]
fn a_long_run_has_the_pinned_hash_on_any_threads_and_lanes() {
    assert_is_pinned("long_run.hash", hash_of_a_long_run);
}

/// Both kinds of skirt through a dance, a level of detail without colliders, and a stop that holds them still.
fn hash_of_sheets(threads: usize, max_lanes: usize) -> String {
    let mut settings = Settings::default();
    settings.sleep = false;
    let mut world = World::on_cpu(settings, cpu_options(threads, max_lanes)).unwrap();
    let dance = Animator::new([Layer::new(Playable::Base, procedural::dance())]);
    let avatars = [(0, Chains::Springs), (1, Chains::PhysBones)].map(|(seed, chains)| {
        let rig = Rig::compile(&procedural::avatar_with_sheets(seed, chains)).unwrap();
        let avatar = world.spawn(&rig, Placement::at([3.0 * seed as f64, 0.0, 0.0])).unwrap();
        world.set_animation(avatar, Some(&Animation::compile(&rig, &dance).unwrap())).unwrap();
        avatar
    });

    let mut hash = Hash::new();
    for frame in 0..200_u16 {
        for avatar in avatars {
            let detail = if (40..60).contains(&frame) { Detail::FULL.without_colliders() } else { Detail::FULL };
            world.set_detail(avatar, detail).unwrap();
            world.input(avatar).unwrap().set_layer_time(0, f32::from(frame.min(120)) / 60.0).unwrap();
        }
        world.step(playground::TICK).unwrap();
        playground::bits(&mut world).concat().into_iter().for_each(|word| hash.add(word.into()));
    }
    hash.text()
}

#[test]
fn sheets_have_the_pinned_hash_on_any_threads_and_lanes() {
    assert_is_pinned("sheets.hash", hash_of_sheets);
}
