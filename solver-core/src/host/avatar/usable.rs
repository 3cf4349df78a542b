//! Checks of the transforms that an engine writes. Those of a whole run have no early exit, so they run in registers.

use glam::Vec4;
use tassel_model::check::LARGEST;
use tassel_model::transform::{Transform, is_even};

use crate::rig::noise::{ROTATION, SCALE, TRANSLATION, numbers};

/// Some part of an accepted rotation is larger than this.
pub const SMALLEST_PART: f32 = 1e-6;
/// A scale with all axes this near to 1 is even.
const NEAR_ONE: f32 = 2e-4;

/// Magnitudes have the order of their bits, with NaN last.
const fn bits(number: f32) -> i32 {
    number.to_bits() as i32
}

/// Whether every number is finite and the rotation is not zero.
#[inline(always)]
pub fn is_usable(local: &Transform) -> bool {
    let [x, y, z, w] = local.rotation;
    numbers(local).iter().all(|number| number.abs() <= LARGEST) && (x * x + y * y) + (z * z + w * w) > 1e-13
}

/// Whether they are all usable, with a little to spare in their rotations.
#[inline(always)]
pub(super) fn can_accept(pose: &[Transform]) -> bool {
    // Two runs of eight numbers cover a transform.
    let mut largest = [0; 8];
    for local in pose {
        let magnitude = |index: usize| bits(numbers(local)[index].abs());
        for (lane, largest) in largest.iter_mut().enumerate() {
            *largest = magnitude(lane).max(magnitude(lane + 2)).max(*largest);
        }
    }
    let has_rotation = |local: &Transform| local.rotation.iter().rev().any(|part| part.abs() > SMALLEST_PART);
    largest.iter().fold(true, |good, &found| good & (found <= bits(LARGEST))) && pose.iter().all(has_rotation)
}

/// What one quick look at a pose is sure of. Nearly every pose has both.
pub(super) struct Glance {
    /// It can be accepted. The look misses that in a pose with an exact half turn.
    pub is_usable: bool,
    /// If so, whether its scales are all 1.
    pub is_unscaled: bool,
}

#[inline(always)]
pub(super) fn glance_at(pose: &[Transform]) -> Glance {
    // A sum keeps any NaN, which a maximum may drop.
    let (mut sum, mut least, mut most) = (Vec4::ZERO, Vec4::ONE, Vec4::ZERO);
    for local in pose {
        let four = |first: usize| Vec4::from_slice(&numbers(local)[first..]);
        // These are the rotation's last part, and how far each axis of the scale is from 1.
        let last = (four(SCALE) - Vec4::new(0.0, 1.0, 1.0, 1.0)).abs();
        sum += four(TRANSLATION).abs() + four(ROTATION).abs() + last;
        least = least.min(last);
        most = most.max(last);
    }
    Glance {
        // The scales were counted from 1.
        is_usable: sum.cmple(Vec4::splat(0.5 * LARGEST)).all() && least.x > SMALLEST_PART,
        is_unscaled: most.cmple(Vec4::new(LARGEST, NEAR_ONE, NEAR_ONE, NEAR_ONE)).all(),
    }
}

/// The same look at the rotations alone.
#[inline(always)]
pub(super) fn has_usable_rotations(pose: &[Transform]) -> bool {
    let (mut sum, mut least) = (Vec4::ZERO, Vec4::ONE);
    for local in pose {
        let parts = Vec4::from(local.rotation).abs();
        sum += parts;
        least = least.min(parts);
    }
    sum.cmple(Vec4::splat(LARGEST)).all() && least.w > SMALLEST_PART
}

#[inline(always)]
pub(super) fn has_uneven_scale(pose: &[Transform]) -> bool {
    // Nearly every scale is 1, and bits compare faster than numbers.
    let is_unit = |scale: [f32; 3]| scale.map(bits) == [bits(1.0); 3];
    !pose.iter().all(|local| is_unit(local.scale) || is_even(local.scale))
}
