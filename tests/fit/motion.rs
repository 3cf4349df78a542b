//! How a fitted spring moves beside its PhysBone.

use tassel::description::{Curve, Curved, Immobile, Integration, LimitType, MultiChild, PhysBone, PhysBoneVersion};
use tassel::{Placement, procedural};

use super::*;
use crate::scene::rigs::*;

const SLANTED: [f32; 3] = [0.03, -0.06, 0.04];

/// A PhysBone avatar beside its fitted twin.
struct Pair {
    scene: Scene,
    joints: Vec<(usize, DVec3)>,
    fitted: Fitted,
}

impl Pair {
    fn new(description: &Description) -> Self {
        let fitted = fitted(description);
        let scene = Scene::new(Backend::Cpu, &[description.clone(), fitted.description.clone()]);
        Self { scene, joints: joints(description), fitted }
    }

    /// The largest angle between the two, once they have stood like this for a while.
    fn apart_when_placed(&mut self, placement: Placement) -> f64 {
        self.scene.follow(4.0, |_| placement);
        peak(&angles_apart(&mut self.scene, &self.joints))
    }

    /// The RMS angle between the two along a path.
    fn apart_along(&mut self, path: fn(f64) -> Placement) -> f64 {
        let angles = self.scene.record(4.0, |scene| {
            scene.step_along(path);
            angles_apart(scene, &self.joints)
        });
        rms(&angles.concat())
    }
}

fn turned(axis: DVec3, degrees: f64) -> Placement {
    Placement::IDENTITY.with_rotation(turn(axis, degrees).map(f64::from))
}

fn falling(from: f32, to: f32) -> Curved {
    Curved::new(1.0, Curve::linear(&[[0.0, from], [1.0, to]]))
}

#[test]
fn a_spring_is_exact_where_the_models_agree() {
    let mut pair =
        Pair::new(&physbone(&[SLANTED; 4], |bone| (bone.pull, bone.spring) = (falling(0.5, 0.1), 0.0.into())));
    assert!(pair.fitted.chains[0].angle.to_degrees() < 0.02);
    assert!(pair.apart_along(procedural::sway) < 0.02);
}

#[test]
fn the_shape_at_rest_is_kept_whichever_way_the_avatar_faces() {
    let versions = [PhysBoneVersion::V1_0, PhysBoneVersion::V1_1];
    let gravities = [(0.6, 1.0), (0.3, 0.5), (-0.2, 0.0)];
    for (version, (gravity, falloff)) in versions.into_iter().flat_map(|version| gravities.map(|own| (version, own))) {
        let mut pair = Pair::new(&physbone(&[SLANTED; 3], |bone| {
            bone.version = version;
            [bone.pull, bone.gravity, bone.gravity_falloff] = [0.5, gravity, falloff].map(Into::into);
        }));
        for heading in [0.0, 150.0] {
            let apart = pair.apart_when_placed(turned(DVec3::Y, heading));
            assert!(apart < 0.5, "{version:?}, gravity {gravity}, falloff {falloff}: {apart}°");
        }
    }
}

#[test]
fn without_falloff_a_spring_hangs_like_its_physbone_at_any_tilt() {
    let mut pair = Pair::new(&physbone(&[DOWN; 4], |bone| {
        bone.integration = Integration::Advanced;
        [bone.pull, bone.stiffness, bone.gravity] = [0.4, 0.5, 0.15].map(Into::into);
    }));
    for tilt in [30.0, 90.0, 140.0] {
        assert!(pair.apart_when_placed(turned(DVec3::X, tilt)) < 0.05);
        assert!(pair.scene.swing(1) > 4.0);
    }
}

#[test]
fn limits_stop_both_in_the_same_place() {
    let kinds = [LimitType::Angle, LimitType::Hinge, LimitType::Polar];
    for (kind, scale) in kinds.into_iter().zip([[1.0; 3], [-1.0, 1.0, 1.0], [2.0; 3]]) {
        let mut description = physbone(&[SLANTED; 2], |bone| {
            bone.gravity = 1.0.into();
            bone.limit_type = kind;
            bone.max_angle_x = falling(0.2, 0.4);
            bone.max_angle_z = falling(0.3, 0.1);
            bone.limit_rotation = [falling(0.2, 0.0), 0.7.into(), (-0.15).into()];
        });
        description.nodes[TOP].rest.scale = scale;
        description.nodes[ROOT].rest.rotation = turn(DVec3::ONE, 50.0);
        let mut pair = Pair::new(&description);
        let mut held_up: f64 = 0.0;
        for axis in [DVec3::X, DVec3::NEG_X, DVec3::Z] {
            let apart = pair.apart_when_placed(turned(axis, 100.0));
            assert!(apart < 0.3, "{kind:?}: {apart}°");
            held_up = held_up.max(angle_between(pair.scene.bone(1, ROOT), DVec3::NEG_Y));
        }
        assert!(held_up > 45.0, "without a limit it would hang straight down");
    }
}

#[test]
fn the_closeness_is_measured_with_the_limits_on() {
    let angle = |limit_type| {
        let description = physbone(&[SLANTED; 3], |bone| {
            bone.integration = Integration::Advanced;
            bone.stiffness = 0.7.into();
            bone.limit_type = limit_type;
            bone.max_angle_x = 0.005.into();
        });
        fitted(&description).chains[0].angle
    };
    assert!(angle(LimitType::Angle) < 0.03 && angle(LimitType::None) > 0.06);
}

#[test]
fn a_scaled_or_mirrored_armature_gets_the_same_springs() {
    let numbers = |scale: [f32; 3]| {
        let bone = [0, 1, 2].map(|axis| SLANTED[axis] / scale[axis].abs());
        let mut description = physbone(&[bone; 3], |bone| [bone.spring, bone.gravity] = [0.5, 0.2].map(Into::into));
        description.nodes[TOP].rest.scale = scale;
        let spring = fitted(&description).description.springs.remove(0);
        Vec::from_iter(spring.joints.iter().flat_map(|joint| [joint.stiffness, joint.drag, joint.gravity_power]))
    };
    let plain = numbers([1.0; 3]);
    assert_eq!(numbers([1.0; 3]), plain, "a fit is repeatable");
    for scale in [[100.0; 3], [-0.01, 0.01, 0.01], [1.0, 2.0, -3.0]] {
        numbers(scale).iter().zip(&plain).for_each(|(&own, &plain)| assert_near(own.into(), plain.into(), 0.01));
    }
}

#[test]
fn a_branch_follows_its_physbone_under_a_bone_that_swings() {
    let mut description = physbone(&[SLANTED; 2], |bone| {
        bone.multi_child = MultiChild::Average;
        bone.endpoint = DOWN;
        bone.gravity = falling(0.1, 0.5);
    });
    add_strand(&mut description, 2, LEVEL, &[LEVEL]);
    let mut pair = Pair::new(&description);
    assert!(pair.apart_when_placed(Placement::IDENTITY) < 0.3);
    assert!(pair.apart_along(procedural::sway) < 2.0);
}

fn immobile(share: f32, kind: Immobile) -> Pair {
    let mut description = strand(&[]);
    let mut bone = PhysBone::new(add_strand(&mut description, ROOT, DOWN, &[SLANTED; 3])[0]);
    bone.immobile = share.into();
    bone.immobile_type = kind;
    description.physbones.push(bone);
    Pair::new(&description)
}

#[test]
fn an_immobile_chain_gets_a_centre_where_that_is_closer() {
    for (kind, center) in [(Immobile::AllMotion, ROOT), (Immobile::World, TOP)] {
        let mut pair = immobile(1.0, kind);
        assert_eq!(pair.fitted.description.springs[0].center, Some(center));
        assert!(pair.apart_along(walking) < 0.01);
    }
}

#[test]
fn a_partly_immobile_chain_gets_a_calmer_spring() {
    let mut pair = immobile(0.5, Immobile::AllMotion);
    assert_eq!(pair.fitted.description.springs[0].center, None);
    let fitted = pair.apart_along(swaying);
    for share in [0.0, 1.0] {
        let other = immobile(share, Immobile::AllMotion).fitted.description;
        let physbones = pair.scene.world.rig(pair.scene.ids[0]).unwrap().description().clone();
        pair.scene = Scene::new(Backend::Cpu, &[physbones, other]);
        let apart = pair.apart_along(swaying);
        assert!(fitted < 0.75 * apart, "{fitted}° against {apart}°");
    }
}

#[test]
fn a_chain_that_no_spring_keeps_step_with_still_swings() {
    let mut pair = Pair::new(&physbone(&[SLANTED; 7], |bone| {
        [bone.pull, bone.spring, bone.immobile] = [0.17, 0.8, 0.75].map(Into::into);
    }));
    let swings = pair.scene.swings(4.0, swaying);
    let [physbone, spring] = [0, 1].map(|avatar| rms(&swings[avatar]));
    assert!(spring > 0.4 * physbone, "{spring}° beside {physbone}°");
}

#[test]
fn a_long_chain_with_a_centre_settles_after_a_tilt() {
    let mut pair = Pair::new(&physbone(&[SLANTED; 10], |bone| {
        [bone.pull, bone.spring, bone.gravity, bone.immobile] = [0.17, 0.85, 0.1, 1.0].map(Into::into);
    }));
    assert_eq!(pair.fitted.description.springs[0].center, Some(TOP));
    pair.scene.follow(10.0, |_| turned(DVec3::X, 40.0));
    assert!(pair.apart_along(|_| turned(DVec3::X, 40.0)) < 0.05);
}
