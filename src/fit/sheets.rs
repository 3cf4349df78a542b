//! Hands what sheets do over to their strands' springs, as far as those can do it.

use std::collections::{BTreeMap, BTreeSet};

use glam::{DAffine3, DVec3, Vec3};
use tassel_core::rig::RigExt;

use crate::Rig;
use crate::description::{Collider, Description, Shape};

/// Removes the sheets of `description`, which has springs for all of the joints of `rig`, and no tapers.
///
/// A strand's spring lists its sheet's colliders, and its tails become as thick as the sheet. A sheet's thickness is
/// only for its own colliders and a hit radius is for all, so a tail stays thin enough to clear the others at rest.
pub fn dissolve(description: &mut Description, rig: &Rig) {
    let anatomy = rig.anatomy();
    let places = places(description);
    for (sheet, grid) in std::mem::take(&mut description.sheets).iter().zip(&anatomy.sheets.list) {
        let inside = BTreeSet::from_iter(sheet.colliders.iter().copied());
        let mut springs = BTreeSet::new();
        for node in grid.strands.iter().flatten() {
            let (Some(&(index, place)), Some(joint)) = (places.get(node), anatomy.joints.of_node[*node]) else {
                continue;
            };
            let rest = &anatomy.tree.rest;
            let tail = rest[*node].translation + anatomy.joints.list[joint].rest_bone(&anatomy.tree);
            let spring = &mut description.springs[index];
            let others = spring.colliders.iter().filter(|collider| !inside.contains(collider));
            let others = others.map(|&collider| &description.colliders[collider]);
            let acting = others.filter(|collider| collider.enabled && !collider.editor_only);
            let gaps = acting.map(|collider| clearance(collider, &rest[collider.node], tail));
            let radius = &mut spring.joints[place].hit_radius;
            *radius = radius.max(gaps.fold(sheet.thickness.into(), f64::min) as f32);
            springs.insert(index);
        }
        for index in springs {
            let list = &mut description.springs[index].colliders;
            let mut listed = BTreeSet::from_iter(list.iter().copied());
            list.extend(sheet.colliders.iter().filter(|&&collider| listed.insert(collider)));
        }
    }
}

/// For each node that swings, its spring and its place there. Enabled springs claim their nodes first.
fn places(description: &Description) -> BTreeMap<usize, (usize, usize)> {
    let mut springs: Vec<_> = description.springs.iter().enumerate().collect();
    springs.sort_by_key(|(_, spring)| !spring.options.enabled);
    let mut places = BTreeMap::new();
    for (index, spring) in springs {
        let swinging = spring.joints.len().saturating_sub(spring.end.is_none().into());
        for (place, joint) in spring.joints[..swinging].iter().enumerate() {
            places.entry(joint.node).or_insert((index, place));
        }
    }
    places
}

/// How far `point` is on the free side of a collider, whose node has this matrix.
fn clearance(collider: &Collider, node: &DAffine3, point: DVec3) -> f64 {
    let place = |local: [f32; 3]| node.transform_point3(Vec3::from(local).as_dvec3());
    let (start, end, radius) = match collider.shape {
        Shape::Sphere { center, radius } => (place(center), place(center), radius),
        Shape::Capsule { start, end, radius } => (place(start), place(end), radius),
        Shape::Plane { point: origin, normal } => {
            let normal = node.matrix3.inverse().transpose() * Vec3::from(normal).as_dvec3();
            return (point - place(origin)).dot(normal.normalize_or_zero());
        }
        _ => return f64::INFINITY,
    };
    let along = (point - start).dot(end - start) / start.distance_squared(end).max(f64::MIN_POSITIVE);
    let outside = point.distance(start.lerp(end, along.clamp(0.0, 1.0))) - f64::from(radius);
    if collider.inside { -outside } else { outside }
}
