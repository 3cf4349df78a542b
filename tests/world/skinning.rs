//! Skinning matrices: what they are, for paused avatars too, and who can read them.

use glam::{DAffine3, DVec3};
use tassel::description::{Description, SkinJoint};
use tassel::*;

use super::bench::with;
use crate::common::Backend;
use crate::scene::random::{Dice, dance, random_rig};
use crate::scene::{Scene, TICK, rotation_of};

pub type Matrix = [[f32; 4]; 3];

/// Every third rig has no skin. The others leave nodes out, bind some in several ways, and repeat runs of matrices.
pub fn skinned_rig(seed: u64) -> Description {
    let (mut rig, mut dice) = (random_rig(seed, 0.5), Dice::new(seed));
    if !seed.is_multiple_of(3) {
        for _ in 0..rig.nodes.len() {
            let inverse_bind = [(); 3].map(|()| [(); 4].map(|()| dice.between(-1.0, 1.0)));
            rig.skin_joints.push(SkinJoint::new(dice.below(rig.nodes.len()), inverse_bind));
        }
        for _ in 0..4 {
            let start = dice.below(rig.skin_joints.len());
            rig.skin_joints.extend_from_within(start..=start + dice.below(rig.skin_joints.len() - start));
        }
    }
    rig
}

pub fn skinned_scene(world: World, descriptions: &[Description], skinning: Skinning) -> Scene {
    let mut scene = Scene::unstarted(world, descriptions);
    let options = with(AvatarOptions::default(), |options| options.skinning = skinning);
    scene.ids.iter().for_each(|&id| scene.world.set_options(id, options).unwrap());
    scene.started()
}

fn crowd(world: World) -> Scene {
    skinned_scene(world, &Vec::from_iter((0..24).map(skinned_rig)), Skinning::WithPrevious)
}

pub fn dance_all(scene: &mut Scene, time: f64) {
    (0..scene.ids.len()).for_each(|avatar| dance(scene, avatar, avatar as u64, time));
}

fn run(scene: &mut Scene, frames: usize) {
    (0..frames).for_each(|_| scene.step_with(dance_all));
}

fn set_details(scene: &mut Scene, detail: Detail) {
    scene.ids.iter().for_each(|&id| scene.world.set_detail(id, detail).unwrap());
}

pub fn matrices(scene: &mut Scene, avatar: usize) -> Vec<Matrix> {
    scene.world.skinning_matrices(scene.ids[avatar]).unwrap().to_vec()
}

fn all_bits(scene: &mut Scene) -> Vec<u32> {
    let all: Vec<Matrix> = (0..scene.ids.len()).flat_map(|avatar| matrices(scene, avatar)).collect();
    all.as_flattened().as_flattened().iter().map(|number| number.to_bits()).collect()
}

fn affine(rows: &Matrix) -> DAffine3 {
    DAffine3::from_cols_array_2d(&std::array::from_fn(|column| rows.map(|row| f64::from(row[column]))))
}

/// Works each matrix out from the pose in the results.
#[track_caller]
pub fn assert_matrices_fit_the_pose(scene: &mut Scene, avatar: usize) {
    let (pose, found) = (scene.pose(avatar), matrices(scene, avatar));
    let description = scene.world.rig(scene.ids[avatar]).unwrap().description();
    let local = |node: usize| {
        let [scale, translation] = [pose[node].scale, pose[node].translation].map(|v| DVec3::from(v.map(f64::from)));
        DAffine3::from_scale_rotation_translation(scale, rotation_of(&pose[node]), translation)
    };
    let model = |node: usize| {
        let upwards = std::iter::successors(Some(node), |&node| description.nodes[node].parent);
        upwards.fold(DAffine3::IDENTITY, |below, node| local(node) * below)
    };
    let expected: Vec<DAffine3> = match &description.skin_joints[..] {
        [] => (0..pose.len()).map(model).collect(),
        joints => joints.iter().map(|joint| model(joint.node) * affine(&joint.inverse_bind)).collect(),
    };
    assert!(found.len() >= expected.len());
    for (index, (found, expected)) in found.iter().map(affine).zip(expected).enumerate() {
        assert!(found.abs_diff_eq(expected, 2e-5), "avatar {avatar}, matrix {index}: {found} is not {expected}");
    }
}

fn assert_all_fit(scene: &mut Scene) {
    (0..scene.ids.len()).for_each(|avatar| assert_matrices_fit_the_pose(scene, avatar));
}

#[test]
fn each_matrix_is_its_nodes_times_its_inverse_bind_under_any_scales(backend: Backend) {
    let mut scene = crowd(backend.world(Settings::default()));
    assert_all_fit(&mut scene);
    run(&mut scene, 10);
    assert_all_fit(&mut scene);
}

#[test]
fn a_paused_avatars_matrices_follow_its_pose_and_its_weights(backend: Backend) {
    let mut scene = crowd(backend.world(Settings::default()));
    for _ in 0..2 {
        set_details(&mut scene, Detail::FULL);
        run(&mut scene, 5);
        set_details(&mut scene, Detail::PAUSED);
        run(&mut scene, 4);
        assert_all_fit(&mut scene);
    }
    let before = all_bits(&mut scene);
    for &id in &scene.ids {
        for bone in 0..scene.world.rig(id).unwrap().description().physbones.len() {
            scene.world.edit_physbone(id, bone, |bone| bone.options.weight = 0.3).unwrap();
        }
    }
    scene.step();
    assert_all_fit(&mut scene);
    assert_ne!(all_bits(&mut scene), before);
    run(&mut scene, 2);
    assert_all_fit(&mut scene);
}

#[test]
fn a_paused_avatars_previous_matrices_are_the_last_frames(backend: Backend) {
    let mut scene = skinned_scene(backend.world(Settings::default()), &[skinned_rig(1)], Skinning::WithPrevious);
    run(&mut scene, 5);
    set_details(&mut scene, Detail::PAUSED);
    for dances in [true, true, false, false, true, false] {
        let last = matrices(&mut scene, 0);
        if dances {
            run(&mut scene, 1)
        } else {
            scene.step()
        }
        let now = matrices(&mut scene, 0);
        let (current, previous) = now.split_at(now.len() / 2);
        assert_eq!(previous, &last[..current.len()]);
        assert_eq!(current != previous, dances);
    }
}

#[test]
fn a_restored_paused_avatar_has_the_same_matrices_bit_for_bit() {
    let mut scene = crowd(Backend::Cpu.world(Settings::default()));
    run(&mut scene, 5);
    set_details(&mut scene, Detail::PAUSED);
    run(&mut scene, 3);
    let snapshot = scene.world.snapshot().unwrap();
    let replay = |scene: &mut Scene| {
        [None, Some(1.0), None].map(|time| {
            time.into_iter().for_each(|time| dance_all(scene, time));
            scene.world.step(TICK).unwrap();
            all_bits(scene)
        })
    };
    let first = replay(&mut scene);
    scene.world.restore(&snapshot).unwrap();
    assert!(replay(&mut scene) == first);
}

#[test]
fn matrices_have_the_same_bits_at_every_width() {
    let [four, eight, sixteen] = [4, 8, 16].map(|lanes| {
        let options = with(CpuOptions::on(Threads::Caller), |options| options.max_lanes = lanes);
        let mut scene = crowd(World::on_cpu(Settings::default(), options).unwrap());
        [Detail::FULL, Detail::PAUSED].map(|detail| {
            set_details(&mut scene, detail);
            run(&mut scene, 4);
            all_bits(&mut scene)
        })
    });
    assert!(four == eight && eight == sixteen);
}

/// A world whose results hold skinning matrices.
pub fn reading_matrices(backend: Backend) -> World {
    #[cfg(feature = "gpu")]
    if backend == Backend::Gpu {
        // Small pages, so that there are several.
        let options = with(GpuOptions::reading(Readback::Skinning), |options| options.page_bytes = 1 << 18);
        return World::on_shared_gpu(crate::common::shared_gpu(), Settings::default(), options).unwrap();
    }
    backend.world(Settings::default())
}

#[test]
fn many_threads_read_the_matrices_at_once(backend: Backend) {
    let [mut scene, mut twin] = [reading_matrices(backend), backend.world(Settings::default())].map(crowd);
    run(&mut scene, 3);
    run(&mut twin, 3);
    let expected: Vec<_> = (0..twin.ids.len()).map(|avatar| matrices(&mut twin, avatar)).collect();
    let results = scene.world.wait().unwrap();
    std::thread::scope(|scope| {
        for (&id, expected) in scene.ids.iter().zip(&expected) {
            scope.spawn(move || assert_eq!(results.skinning_matrices(id).unwrap(), expected));
        }
    });
    let world = &scene.world;
    std::thread::scope(|scope| {
        for (&id, expected) in scene.ids.iter().zip(&expected) {
            scope.spawn(move || assert_eq!(world.shared_skinning_matrices(id).unwrap(), expected));
        }
    });
}

#[test]
fn shared_matrices_are_refused_until_a_step_has_made_them(backend: Backend) {
    let mut scene = Scene::unstarted(reading_matrices(backend), &[skinned_rig(1)]).started();
    let id = scene.ids[0];
    let read = |world: &mut World| {
        let from_results = world.wait().unwrap().skinning_matrices(id).map(<[_]>::len);
        assert_eq!(world.shared_skinning_matrices(id).map(<[_]>::len), from_results);
        from_results
    };
    assert!(matches!(read(&mut scene.world), Err(Error::Invalid { .. })));
    scene
        .world
        .set_options(id, with(AvatarOptions::default(), |options| options.skinning = Skinning::Current))
        .unwrap();
    assert_eq!(read(&mut scene.world), Err(Error::NoResults));
    scene.step();
    assert_eq!(read(&mut scene.world), Ok(skinned_rig(1).skin_joints.len()));
    scene.world.despawn(id).unwrap();
    assert_eq!(read(&mut scene.world), Err(Error::StaleId("avatar")));
}
