//! A world that keeps going back to checkpoints cannot be told from one that never does.

use rand::{Rng, SeedableRng};
use tassel::*;

use super::bench::*;
use super::rollback::outcome;
use crate::playground::chaos::Chaos;
use crate::playground::doll::{HEAD, TAIL_TIP, Wardrobe};
use crate::playground::show::{self, ACT, ROLES, Show};

const RING: usize = 4;

/// Plays `frames` straight. Then plays them again, and after some takes a `detour` and goes back a few frames.
fn compare_with_rollbacks<Script: Clone>(
    mut open: impl FnMut() -> (World, Script),
    frames: usize,
    play: impl Fn(&mut World, &mut Script, usize),
    detour: impl Fn(&mut World, u64),
) {
    let observe = |world: &mut World| {
        let (poses, matrices, mut events) = outcome(world);
        for event in &mut events {
            // Frame numbers do not go back.
            if let Event::Contact(contact) = event {
                contact.frame = 0;
            }
        }
        (poses, matrices, events, world.snapshot().unwrap())
    };
    let (mut world, mut script) = open();
    let mut straight = Vec::new();
    for frame in 0..frames {
        play(&mut world, &mut script, frame);
        straight.push(observe(&mut world));
    }

    let (mut world, mut script) = open();
    let mut ring: [_; RING] = std::array::from_fn(|_| (Checkpoint::new(), script.clone()));
    let mut random = rand_pcg::Pcg64Mcg::seed_from_u64(frames as u64);
    let mut rollbacks = 0;
    for newest in 0..frames {
        let mut first = newest;
        if newest >= RING && random.random_ratio(1, 3) {
            if random.random() {
                detour(&mut world, random.random());
                // Its events are not to be seen.
                world.wait().unwrap();
            }
            first -= random.random_range(1..=RING);
            world.restore_checkpoint(&ring[first % RING].0).unwrap();
            script = ring[first % RING].1.clone();
            rollbacks += 1;
        }
        for frame in first..=newest {
            world.save_checkpoint(&mut ring[frame % RING].0).unwrap();
            ring[frame % RING].1 = script.clone();
            play(&mut world, &mut script, frame);
            let (found, wanted) = (observe(&mut world), &straight[frame]);
            let same = [found.0 == wanted.0, found.1 == wanted.1, found.2 == wanted.2, found.3 == wanted.3];
            assert_eq!(same, [true; 4], "frame {frame}, from {first}: poses, matrices, events, snapshot");
        }
    }
    assert!(rollbacks > frames / 5);
}

fn random_detour(world: &mut World, wardrobe: &Wardrobe, seed: u64) {
    let mut chaos = Chaos::new(seed);
    (0..2).for_each(|_| _ = chaos.frame(world, wardrobe, 12));
}

fn roll_chaos_back(backend: Backend, seed: u64, frames: usize) {
    let wardrobe = Wardrobe::new();
    compare_with_rollbacks(
        || (backend.world(Settings::default()), Chaos::new(seed)),
        frames,
        // In a lull avatars fall asleep.
        |world, chaos, frame| _ = chaos.frame(world, &wardrobe, if frame % 100 >= 70 { 0 } else { 6 }),
        |world, seed| random_detour(world, &wardrobe, seed),
    );
}

#[test]
fn random_calls_replay_bit_for_bit_from_a_ring(backend: Backend) {
    roll_chaos_back(backend, 0, if backend == Backend::Cpu { 400 } else { 110 });
}

#[test(long)]
fn random_calls_replay_bit_for_bit_on_more_seeds() {
    (1..20).for_each(|seed| roll_chaos_back(Backend::Cpu, seed, 400));
}

#[test]
fn every_feature_replays_bit_for_bit_from_a_ring(backend: Backend) {
    let wardrobe = Wardrobe::new();
    let open = || {
        let mut world = backend.world(show::settings());
        let show = Show::open(&mut world, &wardrobe, 0..ROLES);
        (world, show)
    };
    compare_with_rollbacks(
        open,
        if backend == Backend::Cpu { ACT as usize } else { 80 },
        |world, show, frame| {
            show.play(world, &wardrobe);
            if frame % 3 == 0 {
                let shown = [0, 3].map(|key| show.dolls[key]);
                shown.iter().for_each(|&doll| world.pose_mut(doll).unwrap()[HEAD].rotation = [0.1, 0.0, 0.0, 1.0]);
                world.show_late_poses(shown).unwrap();
            }
        },
        |world, seed| random_detour(world, &wardrobe, seed),
    );
}

#[test]
fn input_that_no_step_has_read_is_saved_and_undone(backend: Backend) {
    let (mut world, wardrobe) = (backend.world(Settings::default()), Wardrobe::new());
    let avatar = world.spawn(&wardrobe.plain, Placement::IDENTITY).unwrap();
    let mut checkpoint = Checkpoint::new();
    for round in 1..4 {
        let write = |world: &mut World, size: f32| {
            for node in [HEAD, TAIL_TIP] {
                world.pose_mut(avatar).unwrap()[node].scale = [size; 3];
            }
        };
        write(&mut world, round as f32);
        world.save_checkpoint(&mut checkpoint).unwrap();
        write(&mut world, 9.0);
        world.restore_checkpoint(&checkpoint).and(world.step(TICK)).unwrap();
        let pose: Vec<_> = world.wait().unwrap().pose(avatar).unwrap().collect();
        assert_eq!([HEAD, TAIL_TIP].map(|node| pose[node].scale[1]), [round as f32; 2]);
    }
}

#[test]
fn results_come_with_the_next_step_and_an_edit_leaves_the_checkpoint_alone(backend: Backend) {
    let mut bench = Bench::new(backend, Settings::default(), &spring());
    bench.edit_spring(|spring| sideways_gravity(&mut spring.joints[0]));
    let angle = bench.stand(5);
    let mut checkpoint = Checkpoint::new();
    bench.world.save_checkpoint(&mut checkpoint).unwrap();
    for _ in 0..2 {
        bench.edit_spring(|spring| spring.joints[0].gravity_power = -1.0);
        assert!(bench.stand(10) < 0.0);
        bench.world.restore_checkpoint(&checkpoint).unwrap();
        assert!(matches!(bench.world.wait().unwrap().pose(bench.avatar), Err(Error::NoResults)));
        bench.world.step(0.0).unwrap();
        assert_eq!(bench.angle(), angle);
        assert_eq!(bench.world.edited_spring(bench.avatar, 0).unwrap().joints[0].gravity_power, 0.5);
    }
}

#[test]
fn an_empty_or_foreign_checkpoint_is_refused_and_can_be_saved_into(backend: Backend) {
    let [mut own, mut other] =
        [backend, Backend::Cpu].map(|backend| Bench::new(backend, Settings::default(), &spring()));
    let mut checkpoint = Checkpoint::new();
    let mut refusal = |checkpoint: &Checkpoint| {
        let before = own.world.snapshot().unwrap();
        let error = own.world.restore_checkpoint(checkpoint).unwrap_err();
        assert!(own.world.snapshot().unwrap() == before);
        error.to_string()
    };
    assert!(checkpoint.is_empty() && refusal(&checkpoint).contains("empty"));
    other.follow(5, sway);
    other.world.save_checkpoint(&mut checkpoint).unwrap();
    assert!(!checkpoint.is_empty() && refusal(&checkpoint).contains("another world"));

    own.follow(5, walk);
    own.world.save_checkpoint(&mut checkpoint).unwrap();
    let [first, second] = [(); 2].map(|()| {
        let angle = own.stand(3);
        own.world.restore_checkpoint(&checkpoint).unwrap();
        angle
    });
    assert!(first == second && first != 0.0);
}
