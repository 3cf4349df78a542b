//! A world that is restored before every step cannot be told from one that is not.

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use tassel::description::{HumanBone, SkinJoint};
use tassel::pose::{Animation, Animator, Layer, Playable};
use tassel::*;

use super::bench::*;
use crate::common::F32Backend;
use crate::playground::bits;
use crate::playground::chaos::Chaos;
use crate::playground::doll::{self, HEAD, HIPS, Wardrobe};

/// Outfits that differ only in skins or bone maps, each with clips that differ only in their keys.
fn lookalikes(wardrobe: &Wardrobe) -> Vec<(Rig, [Animation; 2])> {
    let dressed = wardrobe.dressed.description();
    let bind = |scale: f32| [[scale, 0.0, 0.0, 0.0], [0.0, scale, 0.0, 0.0], [0.0, 0.0, scale, 0.0]];
    let skinned = |scale| {
        with(dressed.clone(), |it| it.skin_joints = [HEAD, 12].map(|node| SkinJoint::new(node, bind(scale))).into())
    };
    let outfits = [skinned(1.0), skinned(2.0), with(dressed.clone(), |it| it.humanoid.insert(HumanBone::Hips, HIPS))];
    let dress = |outfit| {
        let rig = Rig::compile(&outfit).unwrap();
        let clips = [doll::waving(), with(doll::waving(), |clip| clip.tracks[0].values[1][2] = 0.3)];
        let compile = |clip| Animation::compile(&rig, &Animator::new([Layer::new(Playable::Base, clip)])).unwrap();
        (rig.clone(), clips.map(compile))
    };
    outfits.into_iter().map(dress).collect()
}

/// The bits of some numbers of each avatar.
type Bits = Vec<Vec<u32>>;

/// All that an engine can see of a frame: poses, matrices and events.
pub fn outcome(world: &mut World) -> (Bits, Bits, Vec<Event>) {
    let avatars: Vec<_> = world.avatars().collect();
    let matrices = |avatar| {
        let matrices = world.skinning_matrices(avatar).unwrap_or_default();
        matrices.as_flattened().as_flattened().iter().map(|number| number.to_bits()).collect()
    };
    let matrices = avatars.into_iter().map(matrices).collect();
    (bits(world), matrices, world.wait().unwrap().events().to_vec())
}

fn restore_before_every_step(backend: Backend, seed: u64) {
    let wardrobe = Wardrobe::new();
    let outfits = lookalikes(&wardrobe);
    let mut random = rand_pcg::Pcg64Mcg::seed_from_u64(seed);
    let mut runs = [false, true].map(|restores| (restores, backend.world(Settings::default()), Chaos::new(seed)));
    let mut moved_matrices = 0;
    for frame in 0..400 {
        let (rig, clips) = outfits.choose(&mut random).unwrap();
        let clip = clips.choose(&mut random);
        let (chosen, time) = (random.random_range(0..60), random.random::<f32>());
        let is_lull = frame % 100 >= 80;
        let [plain, restored] = runs.each_mut().map(|(restores, world, chaos)| {
            let errors = chaos.change(world, &wardrobe, if is_lull { 0 } else { 6 });
            for (index, avatar) in world.avatars().collect::<Vec<_>>().into_iter().enumerate().filter(|_| !is_lull) {
                if index == chosen % 20 {
                    let options = with(world.options(avatar).unwrap(), |it| it.skinning = Skinning::WithPrevious);
                    world.swap_rig(avatar, rig).and(world.set_animation(avatar, clip)).unwrap();
                    world.set_options(avatar, options).unwrap();
                }
                // Not all have a clip.
                _ = world.input(avatar).unwrap().set_layer_time(0, time);
            }
            if *restores {
                world.snapshot().and_then(|snapshot| world.restore(&snapshot)).unwrap();
            }
            chaos.step(world);
            (errors, outcome(world))
        });
        let ((errors, (poses, matrices, events)), (_, other)) = (&plain, &restored);
        let same = [*errors == restored.0, *poses == other.0, *matrices == other.1, *events == other.2];
        assert_eq!(same, [true; 4], "seed {seed}, frame {frame}: errors, poses, matrices, events");
        let halves = matrices.iter().filter(|all| all.len() == 48).map(|all| all.split_at(24));
        moved_matrices += halves.filter(|(current, previous)| current != previous).count();
    }
    assert!(moved_matrices > 20, "seed {seed}: {moved_matrices}");
}

#[test]
fn restoring_before_every_step_changes_no_bit(F32Backend(backend): F32Backend) {
    restore_before_every_step(backend, 0);
}

#[test(long)]
fn restoring_before_every_step_changes_no_bit_on_more_seeds() {
    (1..20).for_each(|seed| restore_before_every_step(Backend::Cpu, seed));
}

#[test]
fn the_previous_matrices_outlast_a_restore(backend: Backend) {
    let mut bench = Bench::new(backend, Settings::default(), &spring());
    bench.change_options(|options| options.skinning = Skinning::WithPrevious);
    bench.follow(10, sway);
    let last = bench.world.skinning_matrices(bench.avatar).unwrap()[..3].to_vec();
    let saved = bench.world.snapshot_avatar(bench.avatar).unwrap();
    bench.follow(5, sway);
    bench.world.restore_avatar(bench.avatar, &saved).unwrap();
    bench.follow(1, sway);
    let (current, previous) = bench.world.skinning_matrices(bench.avatar).unwrap().split_at(3);
    assert!(previous == last && current != last);
}
