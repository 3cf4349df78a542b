//! Each setting changes the motion in the direction that avatar makers know.

use glam::{DQuat, DVec3};
use tassel::Placement;
use tassel::description::{Description, Immobile, Integration, LimitType, PhysBone, PhysBoneVersion};

use crate::scene::rigs::*;
use crate::scene::*;

fn with_each<T, const N: usize>(
    bones: &[[f32; 3]],
    values: [T; N],
    edit: impl Fn(&mut PhysBone, T),
) -> [Description; N] {
    values.map(|value| physbone(bones, |bone| edit(bone, value)))
}

fn advanced(bone: &mut PhysBone) -> &mut PhysBone {
    bone.integration = Integration::Advanced;
    bone
}

fn peaks(backend: Backend, rigs: &[Description], path: impl Fn(f64) -> Placement) -> Vec<f64> {
    Scene::new(backend, rigs).swings(1.0, path).iter().map(|swings| peak(swings)).collect()
}

fn sags(backend: Backend, rigs: &[Description]) -> Vec<f64> {
    let mut scene = Scene::new(backend, rigs);
    scene.frames = vec![4.0 * TICK];
    scene.wait(6.0);
    (0..rigs.len()).map(|avatar| scene.swing(avatar)).collect()
}

/// After a jolt, how often each bone passes its rest direction, and the frames until it stays within 0.1° of it.
fn ringing<const N: usize>(backend: Backend, rigs: &[Description; N]) -> [(usize, usize); N] {
    let mut scene = Scene::new(backend, rigs);
    let leans = scene.record(2.0, |scene| {
        scene.step_along(|_| along_x(0.05));
        std::array::from_fn::<_, N, _>(|avatar| (scene.bone(avatar, ROOT).x / 0.1).asin().to_degrees())
    });
    std::array::from_fn(|avatar| {
        let frames = leans.iter().rposition(|frame| frame[avatar].abs() > 0.1).unwrap();
        (leans[..frames].windows(2).filter(|pair| pair[0][avatar] * pair[1][avatar] < 0.0).count(), frames)
    })
}

#[test]
fn more_pull_swings_less(backend: Backend) {
    let peaks = peaks(backend, &with_each(&[DOWN], [0.2, 0.4], |bone, pull| bone.pull = pull.into()), swaying);
    assert!(peaks[1] < 0.6 * peaks[0], "{peaks:?}");
}

#[test]
fn more_spring_swings_further_and_rings_longer(backend: Backend) {
    let rigs = with_each(&[DOWN], [0.2, 0.9], |bone, spring| bone.spring = spring.into());
    let ([calm, wiggly], peaks) = (ringing(backend, &rigs), peaks(backend, &rigs, swaying));
    assert!(wiggly.0 > calm.0 && wiggly.1 > 2 * calm.1, "{calm:?} {wiggly:?}");
    assert!(peaks[1] > peaks[0], "{peaks:?}");
}

#[test]
fn more_momentum_swings_less_but_wiggles_more(backend: Backend) {
    let rigs = with_each(&[DOWN], [0.2, 0.8], |bone, momentum| advanced(bone).momentum = momentum.into());
    let ([calm, wiggly], peaks) = (ringing(backend, &rigs), peaks(backend, &rigs, swaying));
    assert!(wiggly.0 > calm.0, "{calm:?} {wiggly:?}");
    assert!(peaks[1] < peaks[0], "{peaks:?}");
}

#[test]
fn more_stiffness_moves_less_and_starts_and_stops_later(backend: Backend) {
    let rigs = with_each(&[DOWN], [0.2, 0.8], |bone, stiffness| advanced(bone).stiffness = stiffness.into());
    let ([soft, stiff], swings) = (ringing(backend, &rigs), Scene::new(backend, &rigs).swings(1.0, walking));
    assert!(stiff.1 > 2 * soft.1, "{soft:?} {stiff:?}");
    assert!(swings[1][2] < 0.5 * swings[0][2] && peak(&swings[1]) < peak(&swings[0]), "{swings:?}");
}

#[test]
fn full_stiffness_never_moves_in_the_new_version_but_does_in_the_old(backend: Backend) {
    let rigs = with_each(&[LEVEL], [PhysBoneVersion::V1_1, PhysBoneVersion::V1_0], |bone, version| {
        (advanced(bone).stiffness, bone.gravity, bone.version) = (1.0.into(), 0.5.into(), version);
    });
    let peaks = peaks(backend, &rigs, swaying);
    assert!(peaks[0] < 0.001 && peaks[1] > 30.0, "{peaks:?}");
}

#[test]
fn more_gravity_sags_further_and_needs_pull(backend: Backend) {
    let cases = [(0.2, 0.2), (0.5, 0.2), (1.0, 0.2), (1.0, 0.9), (1.0, 0.0)];
    let rigs =
        with_each(&[LEVEL], cases, |bone, (gravity, pull)| (bone.gravity, bone.pull) = (gravity.into(), pull.into()));
    for (sag, expected) in sags(backend, &rigs).into_iter().zip([14.036, 45.0, 90.0, 90.0, 0.0]) {
        assert_near(sag, expected, 0.01);
    }
}

#[test]
fn in_the_old_version_gravity_competes_with_pull(backend: Backend) {
    let rigs = with_each(&[LEVEL], [0.2, 1.0], |bone, pull| {
        (bone.version, bone.gravity, bone.pull) = (PhysBoneVersion::V1_0, 1.0.into(), pull.into());
    });
    let sags = sags(backend, &rigs);
    assert_near(sags[0], 78.69, 0.01);
    assert_near(sags[1], 45.0, 0.01);
}

#[test]
fn falloff_spares_a_bone_at_rest_but_not_one_that_points_down(backend: Backend) {
    let rigs = with_each(&[LEVEL], [(0.5, 0.0), (0.5, 1.0), (0.0, 0.0)], |bone, (gravity, falloff)| {
        [bone.gravity, bone.gravity_falloff, bone.spring] = [gravity, falloff, 0.0].map(From::from);
    });
    let sags = sags(backend, &rigs);
    assert!(sags[0] > 44.0 && sags[1] < 0.001, "{sags:?}");
    // A sudden rise leaves them all pointing nearly straight down.
    let swings = Scene::new(backend, &rigs).swings(2.0 * TICK, |_| Placement::at([0.1, 2.0, 0.0]));
    let [full, fallen_off, none] = [0, 1, 2].map(|avatar| swings[avatar][1]);
    assert!(full > none + 3.0 && (full - fallen_off).abs() < 0.1 * (full - none), "{swings:?}");
}

#[test]
fn immobile_takes_its_share_of_walking_away(backend: Backend) {
    let cases = [0.0, 0.5, 1.0].map(|share| [(share, Immobile::AllMotion), (share, Immobile::World)]).concat();
    let rig =
        |(share, kind): (f32, _)| physbone(&[DOWN], |bone| (bone.immobile, bone.immobile_type) = (share.into(), kind));
    let rigs: Vec<Description> = cases.into_iter().map(rig).collect();
    // A bone lags by the angle whose tangent grows with the speed that it feels.
    for (avatar, peak) in peaks(backend, &rigs, walking).into_iter().enumerate() {
        assert_near(peak.to_radians().tan(), [1.0, 0.5, 0.0][avatar / 2] / 3.0, 0.002);
    }
}

#[test]
fn world_immobility_ignores_walking_but_not_animation_or_turning(backend: Backend) {
    let rigs = with_each(&[[0.0, 0.0, 0.1]], [Immobile::AllMotion, Immobile::World], |bone, kind| {
        (bone.immobile, bone.immobile_type) = (1.0.into(), kind);
    });
    let turning = |time: f64| walking(time).with_rotation(DQuat::from_rotation_y(3.0 * time).to_array());
    let mut animated = Scene::new(backend, &rigs);
    animated.mover = Some(TOP);
    let animated = animated.swings(1.0, walking).iter().map(|swings| peak(swings)).collect();
    for peaks in [animated, peaks(backend, &rigs, turning)] {
        assert!(peaks[0] < 0.001 && peaks[1] > 5.0, "{peaks:?}");
    }
}

#[test]
fn limits_stop_a_swing_at_their_angles(backend: Backend) {
    use LimitType::*;
    let cases = [(Angle, 45.0), (Angle, 10.0), (Hinge, 45.0), (Hinge, 10.0), (Polar, 45.0), (Polar, 10.0_f32)];
    let rigs = with_each(&[DOWN], cases, |bone, (kind, degrees)| {
        (bone.limit_type, bone.max_angle_x) = (kind, degrees.to_radians().into());
        bone.max_angle_z = (0.5 * degrees.to_radians()).into();
    });
    for (axis, expected) in
        [(DVec3::Z, [45.0, 10.0, 45.0, 10.0, 45.0, 10.0]), (DVec3::X, [45.0, 10.0, 0.0, 0.0, 22.5, 5.0])]
    {
        let peaks = peaks(backend, &rigs, |time| Placement::at((axis * 3.0 * time).into()));
        peaks.into_iter().zip(expected).for_each(|(peak, expected)| assert_near(peak, expected, 0.001));
    }
}

#[test]
fn a_larger_radius_is_pushed_further(backend: Backend) {
    let rigs = with_each(&[DOWN], [0.005, 0.02, 0.04], |bone, radius| bone.radius = radius.into());
    let rigs = rigs.map(|rig| with_collider(rig, sphere([-0.04, -0.1, 0.0], 0.03), |_| {}));
    let sags = sags(backend, &rigs);
    assert!(sags[0] < 0.001 && sags[1] > 5.0 && sags[2] > sags[1] + 5.0, "{sags:?}");
}

#[test]
fn more_stretch_motion_drags_bones_further_apart_in_the_new_version_only(backend: Backend) {
    let cases = [(0.2, PhysBoneVersion::V1_1), (0.8, PhysBoneVersion::V1_1), (0.8, PhysBoneVersion::V1_0)];
    let rigs = with_each(&[LEVEL; 3], cases, |bone, (motion, version)| {
        (bone.stretch_motion, bone.version) = (motion.into(), version);
        (bone.max_stretch, bone.max_squish) = (f32::INFINITY.into(), 1.0.into());
    });
    let mut scene = Scene::new(backend, &rigs);
    scene.follow(0.5, |time| along_x(-2.0 * time));
    let [little, much, old] = [0, 1, 2].map(|avatar| scene.bone(avatar, ROOT).length() - 0.1);
    assert!(little > 0.001 && much > 4.0 * little && old.abs() < 1e-6, "{little} {much} {old}");
}
