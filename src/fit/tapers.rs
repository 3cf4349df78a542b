//! Replaces tapered capsules with plain ones.

use glam::{DAffine3, Vec3};

use crate::description::{Description, MAX_COLLIDERS, Shape};

/// How far the plain capsules may be from the taper, as a share of its larger radius.
const TOLERANCE: f32 = 0.07;
/// Enough to keep the tolerance on a capsule that tapers to a point.
const MAX_PIECES: usize = 9;
/// Pieces may bring the pairs of a joint and a collider up to this, which is far beyond real avatars.
const MAX_PAIRS: usize = 1 << 20;

/// A tapered capsule's first piece takes its place, and its others are added wherever it is listed.
pub fn replace(description: &mut Description, rest: &[DAffine3]) {
    let most = room(description);
    let mut added = Vec::new();
    for index in 0..description.colliders.len() {
        let collider = &mut description.colliders[index];
        // A bone can be outside several shapes at once, but not inside them.
        let pieces = pieces(collider.shape, &rest[collider.node], if collider.inside { 1 } else { most });
        collider.shape = pieces[0];
        let first = description.colliders.len();
        for (number, &shape) in (2..).zip(&pieces[1..]) {
            let mut piece = description.colliders[index].clone();
            piece.shape = shape;
            if !piece.name.is_empty() {
                piece.name = format!("{} {number}", piece.name);
            }
            description.colliders.push(piece);
        }
        added.push(first..description.colliders.len());
    }
    let of_springs = description.springs.iter_mut().map(|spring| &mut spring.colliders);
    for list in of_springs.chain(description.sheets.iter_mut().map(|sheet| &mut sheet.colliders)) {
        *list = list.iter().flat_map(|&collider| [collider].into_iter().chain(added[collider].clone())).collect();
    }
    for hand in description.hands.iter_mut().flatten() {
        hand.shape = pieces(hand.shape, &rest[hand.node], 1)[0];
    }
}

/// How many pieces each may have, for the description to stay within its limits.
fn room(description: &Description) -> usize {
    let springs = description.springs.iter();
    let longest = springs.clone().map(|spring| spring.colliders.len()).fold(description.colliders.len(), usize::max);
    let of_sheets = description.sheets.iter().map(|sheet| sheet.colliders.len()).max().unwrap_or(0);
    let pairs = springs.map(|spring| spring.joints.len().saturating_mul(spring.colliders.len() + of_sheets));
    let pairs = pairs.fold(0, usize::saturating_add);
    (MAX_COLLIDERS / longest.max(1)).min(MAX_PAIRS / pairs.max(1)).clamp(1, MAX_PIECES)
}

/// Capsules end to end, whose radii go in even steps from one end's to the other's.
fn pieces(shape: Shape, node: &DAffine3, most: usize) -> Vec<Shape> {
    let Shape::TaperedCapsule { start, end, start_radius, end_radius } = shape else { return vec![shape] };
    let [start_radius, end_radius] = [start_radius.max(0.0), end_radius.max(0.0)];
    let radius = start_radius.max(end_radius);
    let taper = (start_radius - end_radius).abs();
    let axis = Vec3::from(end) - Vec3::from(start);
    if node.transform_vector3(axis.as_dvec3()).length() <= f64::from(taper) {
        return vec![Shape::Sphere { center: if start_radius > end_radius { start } else { end }, radius }];
    }
    if taper <= TOLERANCE * radius || most == 1 {
        return vec![Shape::Capsule { start, end, radius }];
    }
    let steps = (taper / (2.0 * TOLERANCE * radius)).ceil().min((most - 1) as f32);
    let point = |step: f32| (Vec3::from(start) + axis * (step / steps).clamp(0.0, 1.0)).to_array();
    let piece = |step: f32| {
        let radius = (start_radius + (end_radius - start_radius) * step / steps).max(0.0);
        Shape::Capsule { start: point(step - 0.5), end: point(step + 0.5), radius }
    };
    (0..=steps as usize).map(|step| piece(step as f32)).collect()
}
