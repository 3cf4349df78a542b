//! Hands what sheets do over to their strands' springs, as far as those can do it.

use std::collections::{BTreeMap, BTreeSet};

use glam::{DAffine3, DVec2, DVec3, Vec3};
use tassel_core::rig::RigExt;
use tassel_model::check::LARGEST;

use crate::Rig;
use crate::description::{Collider, Description, Shape, Sheet, Spring};

/// Removes the sheets of `description`, which has springs for all of the joints of `rig`, and no tapers.
///
/// A strand's spring lists its sheet's colliders, and its tails are made thick enough to stand in for the panels.
pub fn dissolve(description: &mut Description, rig: &Rig) {
    let anatomy = rig.anatomy();
    let places = places(description);
    for (sheet, grid) in std::mem::take(&mut description.sheets).iter().zip(&anatomy.sheets.list) {
        let mut springs = BTreeSet::new();
        for (strand, nodes) in grid.strands.iter().enumerate() {
            let before = strand.checked_sub(1).unwrap_or(grid.strands.len() - 1);
            for (depth, &node) in nodes.iter().enumerate() {
                let (Some(&(spring, place)), Some(joint)) = (places.get(&node), anatomy.joints.of_node[node]) else {
                    continue;
                };
                let point = anatomy.tree.rest[node].translation + anatomy.joints.list[joint].rest_bone(&anatomy.tree);
                let tail = Tail { point, width: grid.rest_width(strand, depth).max(grid.rest_width(before, depth)) };
                let needed =
                    tail.radius(sheet, &description.springs[spring], &description.colliders, &anatomy.tree.rest);
                let radius = &mut description.springs[spring].joints[place].hit_radius;
                *radius = radius.max(needed.min(LARGEST.into()) as f32);
                springs.insert(spring);
            }
        }
        for spring in springs {
            let list = &mut description.springs[spring].colliders;
            let mut listed = BTreeSet::from_iter(list.iter().copied());
            list.extend(sheet.colliders.iter().filter(|&&collider| listed.insert(collider)));
        }
    }
}

/// A tail of a sheet, at rest.
struct Tail {
    point: DVec3,
    /// The distance to its farther neighbour.
    width: f64,
}

impl Tail {
    /// At least the sheet's thickness, and more as far as that leaves the shape at rest alone. A thickness is only for
    /// the sheet's own colliders and a hit radius is for all, so it also stays clear of the spring's others.
    fn radius(&self, sheet: &Sheet, spring: &Spring, colliders: &[Collider], rest: &[DAffine3]) -> f64 {
        let acts = |collider: &&Collider| collider.enabled && !collider.editor_only;
        let gap = |collider: &Collider| clearance(collider, &rest[collider.node], self.point);
        let thickness = f64::from(sheet.thickness);
        let legs = sheet.colliders.iter().map(|&leg| &colliders[leg]).filter(acts);
        let spanning = legs.clone().map(|leg| spanning_radius(leg, thickness, self.width)).fold(thickness, f64::max);
        let wanted = legs.map(gap).fold(spanning, f64::min).max(thickness);
        let others = spring.colliders.iter().filter(|collider| !sheet.colliders.contains(collider));
        others.map(|&other| &colliders[other]).filter(acts).map(gap).fold(wanted, f64::min)
    }
}

/// How thick two tails `width` apart must be for the line between them to stay `thickness` off a leg that touches both.
fn spanning_radius(leg: &Collider, thickness: f64, width: f64) -> f64 {
    let (Shape::Sphere { radius, .. } | Shape::Capsule { radius, .. }) = leg.shape else { return thickness };
    let radius = f64::from(radius.max(0.0));
    DVec2::new(radius + thickness, width / 2.0).length() - radius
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
