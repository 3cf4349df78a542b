//! Checks of the transforms that an engine writes. Those of a whole run have no early exit, so they run in registers.

use tassel_model::check::LARGEST;
use tassel_model::transform::{Transform, is_even};

use crate::rig::noise::numbers;

/// Some part of an accepted rotation is larger than this.
const SMALLEST_PART: f32 = 1e-6;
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

/// One quick test that nearly every pose passes: it can be accepted, it has no exact half turn, and its scales are 1.
#[inline(always)]
pub(super) fn is_ordinary(pose: &[Transform]) -> bool {
    // These are for a transform's last eight numbers. Scales keep their signs, which puts negative ones lowest.
    const KEPT: [i32; 8] = of_parts(i32::MAX, i32::MAX, -1);
    const LEAST: [i32; 8] = of_parts(0, bits(SMALLEST_PART) + 1, bits(1.0 - NEAR_ONE));
    const MOST: [i32; 8] = of_parts(bits(LARGEST), bits(LARGEST), bits(1.0 + NEAR_ONE));

    const fn of_parts(other: i32, w: i32, scale: i32) -> [i32; 8] {
        [other, other, other, other, w, scale, scale, scale]
    }

    let (mut least, mut most, mut most_of_first) = (LEAST, MOST, [bits(LARGEST); 8]);
    for local in pose {
        let words: &[i32; 10] = bytemuck::cast_ref(local);
        for lane in 0..8 {
            least[lane] = least[lane].min(words[lane + 2] & KEPT[lane]);
            most[lane] = most[lane].max(words[lane + 2] & KEPT[lane]);
            most_of_first[lane] = most_of_first[lane].max(words[lane] & i32::MAX);
        }
    }
    let mut exceeded = 0;
    for lane in 0..8 {
        exceeded |= (least[lane] ^ LEAST[lane]) | (most[lane] ^ MOST[lane]) | (most_of_first[lane] ^ bits(LARGEST));
    }
    exceeded == 0
}

#[inline(always)]
pub(super) fn has_uneven_scale(pose: &[Transform]) -> bool {
    // Nearly every scale is 1, and bits compare faster than numbers.
    let is_unit = |scale: [f32; 3]| scale.map(bits) == [bits(1.0); 3];
    !pose.iter().all(|local| is_unit(local.scale) || is_even(local.scale))
}
