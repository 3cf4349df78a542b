//! Colliders, tapers and sheets.

use tassel::description::{Collider, PhysBone, Shape, Sheet, Spring};

use super::*;
use crate::scene::rigs::*;

fn taper(start_radius: f32, end_radius: f32) -> Shape {
    Shape::TaperedCapsule { start: [0.0; 3], end: [0.0, -0.4, 0.0], start_radius, end_radius }
}

/// How far a point is outside a sphere or a capsule.
fn distance(shape: Shape, point: Vec3) -> f32 {
    let (start, end, radii) = match shape {
        Shape::Sphere { center, radius } => (center, center, [radius; 2]),
        Shape::Capsule { start, end, radius } => (start, end, [radius; 2]),
        Shape::TaperedCapsule { start, end, start_radius, end_radius } => (start, end, [start_radius, end_radius]),
        _ => unreachable!(),
    };
    let from_sphere = |share: f32| {
        point.distance(Vec3::from(start).lerp(end.into(), share)) - (radii[0] + (radii[1] - radii[0]) * share)
    };
    (0..=200).map(|step| from_sphere(step as f32 / 200.0)).fold(f32::INFINITY, f32::min)
}

#[test]
fn a_fitted_spring_rests_on_its_physbones_colliders() {
    let description = physbone(&[LEVEL], |bone| [bone.gravity, bone.radius] = [0.5, 0.01].map(Into::into));
    let description = with_collider(description, sphere([0.0; 3], 0.5), |collider| collider.editor_only = true);
    let description = with_collider(description, sphere([0.07, -0.07, 0.0], 0.04), |own| own.bones_as_spheres = true);
    let fitted = fitted(&description);
    assert_eq!(fitted.description.springs[0].colliders, [1]);
    assert!(!fitted.losses.iter().any(|loss| loss.contains("tails")));
    let mut scene = Scene::new(Backend::Cpu, &[description, fitted.description]);
    scene.wait(3.0);
    assert!((10.0..25.0).contains(&scene.swing(0)));
    assert_near(scene.swing(1), scene.swing(0), 0.2);
}

#[test]
fn whole_bone_and_global_collisions_are_losses() {
    let description = with_collider(physbone(&[DOWN], |_| {}), sphere(LEVEL, 0.01), |own| own.global = true.into());
    let fitted = fitted(&description);
    loss(&fitted, "only at its tails");
    loss(&fitted, "global");
}

#[test]
fn plain_shapes_follow_a_taper() {
    for (shape, radius) in [(taper(0.08, 0.05), 0.08), (taper(0.0, 0.2), 0.2), (taper(0.1, 0.6), 0.6)] {
        let fitted = fitted(&with_collider(pendulum(), shape, |_| {}));
        let pieces = &fitted.description.colliders;
        assert_eq!(fitted.description.springs[0].colliders, Vec::from_iter(0..pieces.len()));
        assert!(pieces.iter().all(|piece| matches!(piece.shape, Shape::Capsule { .. } | Shape::Sphere { .. })));
        for step in 0..40 {
            let point = Vec3::new(radius, 0.2 - 0.02 * step as f32, 0.0);
            let nearest = pieces.iter().map(|piece| distance(piece.shape, point)).fold(f32::INFINITY, f32::min);
            assert_near(nearest.into(), distance(shape, point).into(), 0.07 * f64::from(radius));
        }
        loss(&fitted, "tapered");
    }
}

#[test]
fn a_taper_that_keeps_bones_inside_becomes_one_capsule() {
    let fitted = fitted(&with_collider(pendulum(), taper(0.1, 0.2), |collider| collider.inside = true));
    let shapes = Vec::from_iter(fitted.description.colliders.iter().map(|collider| collider.shape));
    assert_eq!(shapes, [Shape::Capsule { start: [0.0; 3], end: [0.0, -0.4, 0.0], radius: 0.2 }]);
    loss(&fitted, "larger radius");
}

#[test]
fn a_sheets_strands_keep_off_its_legs() {
    for are_physbones in [false, true] {
        let mut description = strand(&[]);
        let leg = description.add_collider(Collider::new(ROOT, taper(0.06, 0.05)));
        // It is 1 cm from the tip of the first strand, which a thicker tail must not be pushed from.
        let bag = description.add_collider(Collider::new(TOP, sphere([0.18, -0.2, 0.0], 0.02)));
        let offsets = [[0.15, 0.0, 0.0], [0.0, 0.0, 0.15], [-0.15, 0.0, 0.0], [0.0, 0.0, -0.15]];
        let strands = offsets.map(|offset| add_strand(&mut description, TOP, offset, &[DOWN; 2]));
        for nodes in &strands {
            if are_physbones {
                let mut bone = PhysBone::new(nodes[0]);
                bone.colliders = vec![bag];
                description.physbones.push(bone);
            } else {
                description.springs.push(spring_that_hits(nodes, bag));
            }
        }
        let mut sheet = Sheet::closed(strands.iter().map(|nodes| nodes[0]));
        sheet.colliders = vec![leg];
        description.sheets.push(sheet);

        let fitted = fitted(&description);
        loss(&fitted, "no sheets");
        let mut scene = Scene::new(Backend::Cpu, &[fitted.description]);
        scene.wait(1.0);
        assert!(scene.turn(0, strands[0][1]) < 0.01, "the skirt hangs as it did");
        scene.record(2.0, |scene| {
            scene
                .step_with(|scene, time| scene.input(0, ROOT).rotation = turn(DVec3::X, -30.0 * (time - 1.0).min(1.0)));
        });
        let tail = scene.matrix(0, ROOT).inverse().transform_point3(scene.position(0, strands[1][1]));
        assert!(tail.z > 0.0);
        // Two tails 21 cm apart that touch a leg from 8.3 cm keep the line between them 3 cm off it.
        assert_near(distance(taper(0.06, 0.05), tail.as_vec3()).into(), 0.083, 0.006);
    }
}

fn spring_that_hits(nodes: &[usize], collider: usize) -> Spring {
    let mut spring = spring_through(nodes.iter().copied(), |_| {});
    spring.colliders = vec![collider];
    spring
}
