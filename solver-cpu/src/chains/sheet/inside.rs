//! A sheet's inside colliders, as its panels see them.

use glam::Vec3;
use tassel_core::layout::thresholds::{LEAD_SECONDS, MOST_LEAD};
use tassel_core::math::Affine;

use crate::chains::colliders::PlacedColliders;

/// The tapered capsule that holds a collider where it is, and where it is about to be.
///
/// An engine shows the chains of the last tick on a pose that is newer, where a fast leg would be through them.
#[derive(Clone, Copy, Debug)]
pub struct InsideCollider {
    /// Its collider operation, as a number that a lane can hold.
    pub operation: f32,
    pub start: [f32; 3],
    pub axis: [f32; 3],
    pub radii: [f32; 2],
}

/// Fills `inside` from these `operations`, for a tick of `seconds`, and returns the farthest that an end of one has moved
/// against the anchor. That one's `motion` is `None` if their previous cores are stale.
pub fn widen_colliders(
    operations: &[u32],
    placed: &PlacedColliders,
    motion: Option<&Affine>,
    seconds: f32,
    inside: &mut Vec<InsideCollider>,
) -> f32 {
    let mut movement: f32 = 0.0;
    inside.clear();
    for &operation in operations {
        let collider = placed.get(operation as usize);
        if collider.is_off() {
            continue;
        }
        let mut widen = |now: [f32; 3], before: [f32; 3], radius: f32| {
            let Some(rows) = motion else { return (Vec3::from(now), radius) };
            let carried = rows.map(|[x, y, z, w]| x * before[0] + y * before[1] + z * before[2] + w);
            let moved = Vec3::from(now) - Vec3::from(carried);
            let distance = moved.length();
            movement = movement.max(distance);
            let shift = (distance * (0.5 * LEAD_SECONDS / seconds)).min(MOST_LEAD * radius);
            let share = if distance > 0.0 && distance.is_finite() { shift / distance } else { 0.0 };
            (Vec3::from(now) + moved * share, radius + shift)
        };
        let (now, before) = (placed.core(operation as usize), placed.sources[operation as usize].previous_core);
        let (start, start_radius) = widen(now.start, before.start, collider.radii()[0]);
        let (end, end_radius) = widen(now.end, before.end, collider.radii()[1]);
        inside.push(InsideCollider {
            operation: operation as f32,
            start: start.into(),
            axis: (end - start).into(),
            radii: [start_radius, end_radius],
        });
    }
    movement
}
