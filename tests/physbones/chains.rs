//! Which nodes of a component swing, what they aim at, and where they read their curves.

use glam::DVec3;
use tassel::Rig;
use tassel::description::{Curve, CurveKey, Curved, Description, HumanBone, LimitType, MultiChild, PhysBone, Shape};

use crate::scene::rigs::*;
use crate::scene::*;

/// A root whose children, nodes 2 and 4, lie along +X and +Z and each carry one more bone.
fn fork(edit: impl FnOnce(&mut PhysBone)) -> Description {
    let rig = physbone(&[LEVEL; 2], |bone| {
        bone.gravity = 0.5.into();
        edit(bone);
    });
    edited(rig, |rig| drop(add_strand(rig, ROOT, [0.0, 0.0, 0.1], &[[0.0, 0.0, 0.1]])))
}

fn swinging(description: &Description) -> Vec<usize> {
    Rig::compile(description).unwrap().joints().map(|(node, _)| node).collect()
}

#[test]
fn a_bone_with_several_children_is_still_or_aims_at_the_first_or_their_mean(backend: Backend) {
    let rigs =
        [MultiChild::Ignore, MultiChild::First, MultiChild::Average].map(|kind| fork(|bone| bone.multi_child = kind));
    let mut scene = Scene::new(backend, &rigs);
    scene.wait(2.0);
    assert_eq!(scene.swing(0), 0.0);
    assert_near(angle_between(scene.position(1, 2), DVec3::new(1.0, -1.0, 0.0)), 0.0, 0.001);
    assert_at(scene.position(1, 4), [0.0, 0.0, 0.1], 1e-6);
    let mean = scene.position(2, 2) + scene.position(2, 4);
    assert_near(angle_between(mean, DVec3::new(1.0, -(2.0_f64.sqrt()), 1.0)), 0.0, 0.001);
    for (avatar, child) in (0..3).flat_map(|avatar| [(avatar, 2), (avatar, 4)]) {
        assert!(scene.turn(avatar, child) > 20.0, "each child carries on");
    }
}

#[test]
fn an_ignored_subtree_is_neither_head_nor_tail(backend: Backend) {
    let rig = fork(|bone| bone.ignored = vec![2]);
    assert_eq!(swinging(&rig), [1, 4]);
    let mut scene = Scene::new(backend, std::slice::from_ref(&rig));
    scene.wait(2.0);
    assert_near(angle_between(scene.position(0, 4), DVec3::new(0.0, -1.0, 1.0)), 0.0, 0.001);
    assert_at(scene.position(0, 3), [0.2, 0.0, 0.0], 1e-6);
}

#[test]
fn a_leaf_swings_only_with_an_endpoint(backend: Backend) {
    assert!(Rig::compile(&physbone(&[], |_| {})).unwrap().warnings()[0].contains("cannot swing"));
    let rigs =
        [physbone(&[DOWN], |_| {}), physbone(&[DOWN], |bone| bone.endpoint = DOWN), physbone(&[DOWN; 2], |_| {})];
    let mut scene = Scene::new(backend, &rigs);
    scene.follow(0.6, swaying);
    assert!(scene.turn(0, 2) == 0.0 && scene.turn(1, 2) > 1.0);
    assert_near(scene.turn(1, 2), scene.turn(2, 2), 1e-4);
}

#[test]
fn a_bone_in_two_components_stays_with_the_first(backend: Backend) {
    let rig = edited(physbone(&[LEVEL; 3], |_| {}), |rig| {
        rig.physbones.insert(0, PhysBone::new(3));
        rig.physbones[0].gravity = 1.0.into();
        rig.humanoid.insert(HumanBone::Spine, 2);
    });
    let warnings = Rig::compile(&rig).unwrap().warnings().join("\n");
    assert!(warnings.contains("keeps it") && warnings.contains("humanoid bone spine"), "{warnings}");
    let mut scene = Scene::new(backend, std::slice::from_ref(&rig));
    scene.wait(2.0);
    assert_at(scene.position(0, 4), [0.2, -0.1, 0.0], 1e-5);
}

/// The angle of each bone of a chain whose limit, of 40° times `curve`, holds it against full gravity.
fn assert_limit_angles<const N: usize>(backend: Backend, curve: Curve, expected: [f64; N]) {
    let rig = physbone(&[[0.001, 0.1, 0.0]; N], |bone| {
        (bone.gravity, bone.limit_type) = (1.0.into(), LimitType::Angle);
        bone.max_angle_x = Curved::new(40_f32.to_radians(), curve);
    });
    // A short side branch reads the curve by the longest path, too.
    let rig = edited(rig, |rig| {
        add_strand(rig, ROOT, LEVEL, &[LEVEL][..usize::from(N > 1)]);
        rig.physbones[0].multi_child = MultiChild::First;
    });
    let mut scene = Scene::new(backend, std::slice::from_ref(&rig));
    scene.wait(2.0);
    (0..N).for_each(|depth| assert_near(scene.turn(0, ROOT + depth), expected[depth], 0.001));
    assert_near(scene.turn(0, N + 2), expected.get(1).copied().unwrap_or(0.0), 0.001);
}

#[test]
fn force_and_limit_curves_run_from_the_first_bone_to_the_last(backend: Backend) {
    let falling = Curve::linear(&[[0.0, 1.0], [1.0, 0.25]]);
    assert_limit_angles(backend, falling.clone(), [40.0, 30.0, 20.0, 10.0]);
    assert_limit_angles(backend, falling, [40.0]);
}

#[test]
fn curves_are_hermite_and_an_infinite_slope_is_a_step(backend: Backend) {
    let key = |position, value, slope| CurveKey { position, value, in_slope: slope, out_slope: slope };
    assert_limit_angles(
        backend,
        Curve::hermite(vec![key(0.0, 0.0, 0.0), key(1.0, 1.0, 0.0)]),
        [0.0, 6.25, 20.0, 33.75, 40.0],
    );
    assert_limit_angles(
        backend,
        Curve::hermite(vec![key(0.0, 0.25, f32::INFINITY), key(0.5, 1.0, 0.0)]),
        [10.0, 10.0, 40.0, 40.0, 40.0],
    );
}

#[test]
fn a_tails_radius_is_read_at_its_own_end_of_the_bone(backend: Backend) {
    let tapered =
        physbone(&[LEVEL; 4], |bone| bone.radius = Curved::new(0.04, Curve::linear(&[[0.0, 0.0], [1.0, 1.0]])));
    let sagging = edited(tapered, |rig| rig.physbones[0].gravity = 0.5.into());
    let rig = with_collider(sagging, Shape::Plane { point: [0.0; 3], normal: [0.0, 1.0, 0.0] }, |_| {});
    let mut scene = Scene::new(backend, std::slice::from_ref(&rig));
    scene.wait(2.0);
    (1..=4).for_each(|tail| assert_near(scene.position(0, ROOT + tail).y, 0.01 * tail as f64, 5e-4));
}

#[test]
fn shares_are_clamped_after_their_curves(backend: Backend) {
    let rigs = [(0.5, 9.0), (1.0, 1.0), (0.5, -1.0), (0.0, 1.0)].map(|(share, factor)| {
        physbone(&[DOWN], |bone| bone.spring = Curved::new(share, Curve::linear(&[[0.0, factor]])))
    });
    let swings = Scene::new(backend, &rigs).swings(0.3, swaying);
    assert!(swings[0] == swings[1] && swings[2] == swings[3] && swings[0] != swings[2]);
}
