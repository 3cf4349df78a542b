//! A snapshot knows each rig and animation from all others.

use std::sync::Arc;

use tassel::clip::{Clip, Interpolation, Property, Track};
use tassel::description::{Description, HumanBone, SkinJoint};
use tassel::pose::{Animation, Animator, Blend, Layer, Mask, Playable};
use tassel::procedural::{self, Chains};
use tassel::*;

use super::bench::*;
use super::damage::assert_refused;
use crate::common::exact;

/// Turns the top node about Z, in one second.
pub fn lean(z: f32) -> Clip {
    let keys = vec![[0.0, 0.0, 0.0, 1.0], [0.0, 0.0, z, 0.8]];
    let track = Track::new(TOP, Property::Rotation, Interpolation::Linear, vec![0.0, 1.0], keys);
    Clip::new("lean", Arc::new(spring()), vec![track])
}

/// Descriptions that all have one `Rig::hash`.
fn lookalike_descriptions() -> Vec<Description> {
    let changes: [fn(&mut Description); 8] = [
        |_| {},
        |it| it.skin_joints.push(SkinJoint::new(BONE, [[0.0; 4]; 3])),
        |it| it.skin_joints.push(SkinJoint::new(BONE, [[1.0; 4]; 3])),
        |it| it.humanoid.insert(HumanBone::Hips, TOP),
        |it| it.humanoid.insert(HumanBone::Head, TOP),
        |it| it.t_pose = Some(it.nodes.iter().map(|node| node.rest).collect()),
        |it| it.physbones[0].ignore_other_physbones = true,
        |it| it.nodes[TIP].editor_only = true,
    ];
    changes.into_iter().map(|change| with(physbone(|_| {}), change)).collect()
}

/// Animators whose clips have one length, and move the same nodes.
fn lookalike_animators() -> Vec<Animator> {
    let changes: [fn(&mut Animator); 8] = [
        |_| {},
        |it| it.layers[0].clip = lean(-0.6).into(),
        |it| it.layers[0].clip = with(lean(0.6), |clip| clip.tracks[0].interpolation = Interpolation::Step).into(),
        |it| it.layers[0].blend = Blend::Additive,
        |it| it.layers[0].playable = Playable::Gesture,
        |it| it.layers[0].mask = Some(Mask::default()),
        |it| it.layers[0].weight = 0.5,
        |it| it.set_playable_weight(Playable::Base, 0.5),
    ];
    changes.into_iter().map(|change| with(Animator::new([Layer::new(Playable::Base, lean(0.6))]), change)).collect()
}

#[test]
fn rigs_that_differ_in_anything_are_not_exchanged(backend: Backend) {
    let rigs: Vec<Rig> = lookalike_descriptions().iter().map(|it| Rig::compile(it).unwrap()).collect();
    assert!(rigs.iter().all(|rig| rig.hash() == rigs[0].hash()));
    let [mut world, mut empty] = [(); 2].map(|()| backend.world(exact()));
    let avatars: Vec<_> = rigs.iter().map(|rig| world.spawn(rig, Placement::IDENTITY).unwrap()).collect();
    let snapshot = world.snapshot().unwrap();
    // Each now wears its neighbour's.
    avatars.iter().zip(rigs.iter().cycle().skip(1)).for_each(|(&avatar, rig)| world.swap_rig(avatar, rig).unwrap());
    world.restore(&snapshot).and(empty.restore_with(&snapshot, &rigs, &[])).unwrap();
    for world in [&world, &empty] {
        let mut pairs = avatars.iter().zip(&rigs);
        assert!(pairs.all(|(&avatar, rig)| world.rig(avatar).unwrap().description() == rig.description()));
    }
    let first = world.snapshot_avatar(avatars[0]).unwrap();
    avatars[1..].iter().for_each(|&other| assert_refused(world.restore_avatar(other, &first), "another rig"));
}

#[test]
fn animations_that_differ_in_anything_are_not_exchanged(backend: Backend) {
    let rig = Rig::compile(&spring()).unwrap();
    let animations: Vec<_> = lookalike_animators().iter().map(|it| Animation::compile(&rig, it).unwrap()).collect();
    let [mut plain, mut restored] = [(); 2].map(|()| backend.world(exact()));
    let mut avatars = Vec::new();
    for world in [&mut plain, &mut restored] {
        avatars = animations.iter().map(|_| world.spawn(&rig, Placement::IDENTITY).unwrap()).collect();
        avatars.iter().zip(&animations).for_each(|(&avatar, it)| world.set_animation(avatar, Some(it)).unwrap());
    }
    let snapshot = restored.snapshot().unwrap();
    let others = animations.iter().cycle().skip(1);
    avatars.iter().zip(others).for_each(|(&avatar, other)| restored.set_animation(avatar, Some(other)).unwrap());
    restored.restore(&snapshot).unwrap();
    let [wanted, found] = [&mut plain, &mut restored].map(|world| {
        avatars.iter().for_each(|&avatar| world.input(avatar).unwrap().set_layer_time(0, 0.5).unwrap());
        world.step(TICK).unwrap();
        crate::playground::bits(world)
    });
    assert!(found == wanted && wanted[0] != wanted[1]);

    let first = restored.snapshot_avatar(avatars[0]).unwrap();
    avatars[1..].iter().for_each(|&other| assert_refused(restored.restore_avatar(other, &first), "another animation"));
}

#[test]
fn the_same_content_compiled_again_opens_a_snapshot() {
    let compile = || {
        let rig = Rig::compile(&spring()).unwrap();
        (Animation::compile(&rig, &lookalike_animators()[0]).unwrap(), rig)
    };
    let (animation, rig) = compile();
    let mut world = Backend::Cpu.world(exact());
    let avatar = world.spawn(&rig, Placement::IDENTITY).unwrap();
    world.set_animation(avatar, Some(&animation)).unwrap();
    let snapshot = world.snapshot().unwrap();
    let mut other = Backend::Cpu.world(exact());
    other.restore_with(&snapshot, &[], &[compile().0]).unwrap();
    assert!(other.snapshot().unwrap() == snapshot);
}

#[test]
fn the_built_in_avatars_keep_their_hashes() {
    let hash = |chains| Rig::compile(&procedural::avatar(0, chains)).unwrap().hash();
    assert_eq!([hash(Chains::Springs), hash(Chains::PhysBones)], [0xe627_5f83_4e43_aa68, 0xc194_7369_c93d_9317]);
}

#[cfg(feature = "import")]
#[test(long)]
fn each_of_a_librarys_clips_stays_with_its_avatar() {
    let asset = import::load(tassel_testing::corpus("clips/quaternius_ual_rigify.glb")).unwrap();
    let rig = Rig::compile(&asset.description).unwrap();
    let compile = |clip| Animation::compile(&rig, &Animator::new([Layer::new(Playable::Base, clip)])).unwrap();
    let animations: Vec<_> = asset.clips.into_iter().map(compile).collect();
    let [mut plain, mut restored] = [(); 2].map(|()| Backend::Cpu.world(exact()));
    for animation in &animations {
        let avatar = plain.spawn(&rig, Placement::IDENTITY).unwrap();
        plain.set_animation(avatar, Some(animation)).unwrap();
    }
    restored.restore_with(&plain.snapshot().unwrap(), &[], &animations).unwrap();
    let [wanted, found] = [&mut plain, &mut restored].map(|world| {
        let avatars: Vec<_> = world.avatars().collect();
        avatars.into_iter().for_each(|avatar| world.input(avatar).unwrap().set_layer_time(0, 0.3).unwrap());
        world.step(TICK).unwrap();
        crate::playground::bits(world)
    });
    assert!(found == wanted && wanted.len() >= 44);
}
