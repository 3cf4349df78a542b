//! No avatar and no warm-up keeps the device busy for long enough to have it reset.

use tassel::description::{Collider, PhysBone, Shape};
use tassel::*;

use super::crowd::*;
use super::errors::{assert_says, described_mop, mop};
use crate::common::{exact, shared_gpu};

const BALL: Shape = Shape::Sphere { center: [0.0, -0.1, 0.02], radius: 0.05 };

fn windy(mut world: World) -> World {
    let mut settings = exact();
    settings.wind = [0.3, 0.0, 0.1];
    world.set_settings(settings).unwrap();
    world
}

fn on_gpu() -> World {
    windy(Crowd::on(shared_gpu(), GpuOptions::default()).world)
}

#[test]
fn a_rig_with_too_many_tests_for_one_lane_is_refused_on_any_device_and_the_world_goes_on() {
    let mut description = described_mop(1, 500);
    description.colliders = vec![Collider::new(0, BALL); 500];
    description.springs[0].colliders = (0..500).collect();
    let mut world = on_gpu();
    assert_says(world.spawn(&Rig::compile(&description).unwrap(), Placement::IDENTITY), "one lane may loop");
    let avatar = world.spawn(&mop(2, 2), Placement::IDENTITY).unwrap();
    world.step(TICK).unwrap();
    assert_eq!(world.wait().unwrap().driven(avatar).unwrap().len(), 4);
}

/// A world whose one avatar is about to warm up for a minute.
fn warming_up(mut world: World) -> (World, AvatarId) {
    let avatar = world.spawn_with(&mop(4, 8), Placement::IDENTITY, skinned(Skinning::Current)).unwrap();
    world.step(TICK).unwrap();
    world.warm_up(avatar, 3600).unwrap();
    // A step without time leaves it for the next.
    world.step(0.0).unwrap();
    (world, avatar)
}

#[test(long)]
fn a_long_warm_up_is_cut_into_submissions_or_in_a_callers_encoder_into_frames() {
    let (mut stepped, avatar) = warming_up(on_gpu());
    stepped.step(TICK).unwrap();
    assert!(stepped.gpu_statistics().unwrap().submissions > 1);
    assert_eq!(stepped.wait().unwrap().statistics().avatar_ticks, 3600);
    let (mut cpu, _) = warming_up(windy(Crowd::on_cpu().world));
    cpu.step(TICK).unwrap();
    assert!(difference(stepped.skinning_matrices(avatar).unwrap(), cpu.skinning_matrices(avatar).unwrap()) < 1e-3);

    let (mut recorded, _) = warming_up(on_gpu());
    let frames = std::iter::repeat_with(|| {
        let mut encoder = encoder(shared_gpu());
        recorded.record_step(&mut encoder, TICK).unwrap();
        shared_gpu().queue().submit([encoder.finish()]);
        recorded.wait().unwrap().statistics().avatar_ticks
    });
    let ticks: Vec<usize> = frames.take_while(|&ticks| ticks > 1).collect();
    assert!(ticks.len() > 1 && ticks.iter().sum::<usize>() == 3600, "{ticks:?}");
    assert!(difference(recorded.skinning_matrices(avatar).unwrap(), cpu.skinning_matrices(avatar).unwrap()) < 1e-3);
}

#[test]
fn an_avatar_with_too_much_around_it_is_counted_and_costs_the_others_nothing() {
    let [(alone, calm), (beside, overloaded)] = [false, true].map(|has_giant| {
        let mut world = on_gpu();
        let mut settings = world.settings();
        (settings.max_world_colliders, settings.contact_passes) = (256, 4);
        world.set_settings(settings).unwrap();
        (0..256).for_each(|_| _ = world.add_collider(WorldCollider::new(BALL), Placement::IDENTITY).unwrap());
        let small = world.spawn_with(&mop(2, 2), Placement::IDENTITY, skinned(Skinning::Current)).unwrap();
        has_giant.then(|| world.spawn(&mop(1, 200), Placement::IDENTITY).unwrap());
        (0..2).for_each(|_| world.step(TICK).unwrap());
        (world.skinning_matrices(small).unwrap().to_vec(), world.gpu_statistics().unwrap().overloaded_avatars)
    });
    assert_eq!((calm, overloaded), (0, 1));
    assert_eq!(alone, beside);
}

#[test]
fn a_chain_that_is_too_long_to_be_held_keeps_its_rotations() {
    let mut description = described_mop(1, 300);
    description.springs.clear();
    description.physbones.push(PhysBone::new(0));
    let mut world = on_gpu();
    let avatar = world.spawn(&Rig::compile(&description).unwrap(), Placement::IDENTITY).unwrap();
    world.step(TICK).unwrap();
    let mut settings = world.settings();
    settings.smoothing = Smoothing::Interpolate;
    world.set_settings(settings).unwrap();
    world.grab_node(Grabber::point([1.0, -20.0, 0.0]), avatar, 300).unwrap().unwrap();
    (0..6).for_each(|_| world.step(0.7 * TICK).unwrap());
    let is_unit = |rotation: [f32; 4]| (glam::Vec4::from(rotation).length() - 1.0).abs() < 1e-3;
    assert!(world.wait().unwrap().driven(avatar).unwrap().all(|(_, local)| is_unit(local.rotation)));
}

#[test(long)]
fn a_small_avatars_warm_up_does_not_idle_through_a_deep_neighbours_steps() {
    let [expected, found] = [windy(Crowd::on_cpu().world), on_gpu()].map(|mut world| {
        let [small, deep] = [mop(1, 1), mop(1, 600)].map(|rig| world.spawn(&rig, Placement::IDENTITY).unwrap());
        [small, deep].into_iter().for_each(|avatar| world.pose_mut(avatar).unwrap()[0].scale = [1.0, 1.1, 1.0]);
        world.step(TICK).unwrap();
        world.warm_up(small, 250).unwrap();
        world.step(TICK).unwrap();
        world.wait().unwrap().statistics().avatar_ticks
    });
    assert_eq!(found, expected);
}
