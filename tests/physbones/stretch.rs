//! Motion and contacts change a bone's length, within its range.

use tassel::description::{Description, LimitType, PhysBoneVersion, Shape};

use crate::scene::rigs::*;
use crate::scene::*;

pub fn elastic(bones: &[[f32; 3]], motion: f32) -> Description {
    physbone(bones, |bone| {
        (bone.max_stretch, bone.max_squish, bone.stretch_motion) = (0.5.into(), 0.25.into(), motion.into());
        bone.parameter = "Tail".into();
    })
}

#[test]
fn motion_stretches_and_squishes_up_to_the_range_and_no_further(backend: Backend) {
    let mut scene = Scene::new(backend, &[elastic(&[LEVEL], 1.0), elastic(&[LEVEL], 0.0)]);
    scene.follow(0.5, |time| along_x(-3.0 * time));
    assert_at(scene.bone(0, ROOT), [0.15, 0.0, 0.0], 1e-6);
    assert_at(scene.bone(1, ROOT), [0.1, 0.0, 0.0], 1e-6);
    scene.follow(0.5, |time| along_x(time - 2.0));
    assert_at(scene.bone(0, ROOT), [0.075, 0.0, 0.0], 1e-6);
    scene.wait(1.5);
    assert_at(scene.bone(0, ROOT), [0.1, 0.0, 0.0], 1e-6);
}

#[test]
fn stretch_moves_the_childs_translation_and_scales_nothing(backend: Backend) {
    let mut scene = Scene::new(backend, &[elastic(&[LEVEL], 1.0)]);
    scene.follow(0.5, |time| along_x(-3.0 * time));
    let driven: Vec<_> = scene.world.wait().unwrap().driven(scene.ids[0]).unwrap().collect();
    let [(ROOT, root), (2, tail)] = driven[..] else { panic!("{driven:?}") };
    assert_near(tail.translation[0].into(), 0.15, 1e-6);
    assert_eq!([root.translation, root.scale, tail.scale], [[0.0; 3], [1.0; 3], [1.0; 3]]);
}

#[test]
fn contacts_use_the_whole_range_whatever_stretch_motion_is(backend: Backend) {
    let floor = Shape::Plane { point: [0.0, -0.08, 0.0], normal: [0.0, 1.0, 0.0] };
    let ceiling = Shape::Plane { point: [0.0, -0.14, 0.0], normal: [0.0, -1.0, 0.0] };
    let old = edited(elastic(&[DOWN], 1.0), |rig| rig.physbones[0].version = PhysBoneVersion::V1_0);
    let rigs = [elastic(&[DOWN], 0.0), elastic(&[DOWN], 1.0), old];
    let rigs = rigs.map(|rig| [floor, ceiling].map(|plane| with_collider(rig.clone(), plane, |_| {}))).concat();
    let mut scene = Scene::new(backend, &rigs);
    for seconds in [TICK, 1.0] {
        scene.wait(seconds);
        for (avatar, length) in [0.08, 0.14, 0.08, 0.14, 0.1, 0.1].into_iter().enumerate() {
            assert_near(scene.bone(avatar, ROOT).length(), length, 1e-6);
        }
    }
    for id in scene.ids.clone() {
        scene.world.edit_collider(id, 0, |collider| collider.enabled = false).unwrap();
    }
    scene.wait(2.0);
    (0..rigs.len()).for_each(|avatar| assert_near(scene.bone(avatar, ROOT).length(), 0.1, 1e-5));
}

#[test]
fn a_push_that_a_limit_cancels_does_not_stretch(backend: Backend) {
    let hinged = edited(elastic(&[DOWN], 0.0), |rig| rig.physbones[0].limit_type = LimitType::Hinge);
    let wall = Shape::Plane { point: [0.05, 0.0, 0.0], normal: [1.0, 0.0, 0.0] };
    let mut scene = Scene::new(backend, &[with_collider(hinged, wall, |_| {})]);
    scene.wait(0.5);
    assert_at(scene.bone(0, ROOT), [0.0, -0.1, 0.0], 1e-6);
}

#[test]
fn a_fully_squished_bone_recovers(backend: Backend) {
    let soft = edited(elastic(&[DOWN; 2], 1.0), |rig| rig.physbones[0].max_squish = 1.0.into());
    let rig = with_collider(soft, Shape::Plane { point: [0.0; 3], normal: [0.0, 1.0, 0.0] }, |_| {});
    let mut scene = Scene::new(backend, std::slice::from_ref(&rig));
    scene.wait(0.3);
    assert_at(scene.position(0, 3), [0.0; 3], 1e-4);
    scene.world.edit_collider(scene.ids[0], 0, |collider| collider.enabled = false).unwrap();
    scene.wait(2.0);
    assert_at(scene.position(0, 3), [0.0, -0.2, 0.0], 1e-5);
}
