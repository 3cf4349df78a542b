//! Nearest points on segments. A point of a segment is given by its *fraction*: 0 at the start and 1 at the end.

use fearless_simd::prelude::*;
use tassel_core::layout::thresholds::PARALLEL_BIAS;
use tassel_core::math::TINY_SQUARED;

use crate::simd::{Float, Strip, Vector, reciprocal, saturate};

/// The fraction of a segment that is nearest to a point at `offset` from its start.
#[inline(always)]
pub fn fraction_nearest_point<S: Simd>(offset: Vector<S>, axis: Vector<S>, inverse_squared: f32) -> Float<S> {
    saturate::<S>(offset.dot(axis) * inverse_squared)
}

/// The fraction of a bone that is nearest to the segment from `start` along `axis`.
///
/// With `b` for the bone, `a` for the axis and `o` for `head − start`, the points at fractions `s` and `t` are
/// `o + s b − t a` apart. Its squared length is least where both derivatives are zero:
///
/// ```text
/// s = (t b·a − o·b) / b·b      (1)
/// t = (s b·a + o·a) / a·a      (2)
/// ```
///
/// Putting (2) into (1) gives the nearest point of the two whole lines:
///
/// ```text
/// s = (b·a o·a − o·b a·a) / (b·b a·a − (b·a)²)
/// ```
///
/// That is clamped to the bone, and (2) gives its `t`. If this is on the segment, the pair is the nearest. If not, the
/// distance is convex, so the nearest pair has `t` at that end, and (1) gives its `s`. So (2) and then (1), each
/// clamped, serve both cases.
///
/// For parallel lines the quotient is 0/0, and rounding would pick any point. A small bias on both of its sides makes
/// it 1 there, so the end nearest to the tail counts.
#[inline(always)]
pub fn fraction_nearest_segment<S: Simd>(
    head: Vector<S>,
    bone: Vector<S>,
    start: Vector<S>,
    axis: Vector<S>,
) -> Float<S> {
    let offset = head - start;
    let bone_squared = bone.length_squared();
    let axis_squared = axis.length_squared() + TINY_SQUARED;
    let bone_dot_axis = bone.dot(axis);
    let offset_dot_bone = offset.dot(bone);
    let offset_dot_axis = offset.dot(axis);

    let bias = bone_squared * axis_squared * PARALLEL_BIAS;
    let numerator = bone_dot_axis * offset_dot_axis - offset_dot_bone * axis_squared + bias;
    let denominator = bone_squared * axis_squared - bone_dot_axis * bone_dot_axis + bias;
    let on_lines = saturate::<S>(numerator / denominator);
    let on_axis = saturate::<S>((offset_dot_axis + bone_dot_axis * on_lines) / axis_squared);
    saturate::<S>((bone_dot_axis * on_axis - offset_dot_bone) / bone_squared)
}

/// Of the balls along a tapered capsule, the fraction of the one whose surface is nearest to a point at `offset` from
/// its start. Their radius grows by `widening` from the start to the end.
///
/// With `o` for the offset, `a` for the axis and `w` for the widening, that distance is `|o − t a| − t w` and a
/// constant. It is convex, and its derivative is zero where the way from the centre to the point is a normal of the
/// capsule's side. That side is a cone, which leans by the angle whose tangent is `w / √(a·a − w²)`. The point is
/// `|o × a| / |a|` from the axis, so
///
/// ```text
/// t = (o·a + w |o × a| / √(a·a − w²)) / a·a
/// ```
///
/// Without a root there is no side: the ball at the thick end holds all the others.
#[inline(always)]
pub fn fraction_of_nearest_ball<S: Simd>(
    strip: Strip<S>,
    offset: Vector<S>,
    axis: Vector<S>,
    widening: f32,
) -> Float<S> {
    ball_from_products(strip, offset.dot(axis), offset.cross(axis).length_squared(), axis.length_squared(), widening)
}

/// The same from `o·a`, `|o × a|²` and `a·a`.
#[inline(always)]
fn ball_from_products<S: Simd>(
    strip: Strip<S>,
    along: Float<S>,
    across_squared: Float<S>,
    axis_squared: Float<S>,
    widening: f32,
) -> Float<S> {
    let side_squared = axis_squared - widening * widening;
    let lean = (across_squared / side_squared).sqrt() * widening;
    let on_side = saturate::<S>((along + lean) / axis_squared);
    side_squared.simd_gt(TINY_SQUARED).select(on_side, strip.splat(f32::from(widening > 0.0)))
}

/// The fraction of a bone that is nearest to the surface of such a capsule. Its head is at `offset` from the start.
///
/// Seen along the bone, its whole line is one point, and the balls keep their radii. So the ball that is nearest to
/// that point is the nearest to the line. The distance is convex, so clamping to the bone's ends is enough.
#[inline(always)]
pub fn fraction_nearest_balls<S: Simd>(
    strip: Strip<S>,
    offset: Vector<S>,
    bone: Vector<S>,
    axis: Vector<S>,
    widening: f32,
) -> Float<S> {
    let inverse_squared = reciprocal::<S>(bone.length_squared() + TINY_SQUARED);
    let offset_along = offset.dot(bone) * inverse_squared;
    let axis_along = axis.dot(bone) * inverse_squared;
    let seen = axis - bone * axis_along;
    // What the offset has along the bone adds to neither product, so it need not be taken away.
    let volume = offset.dot(seen.cross(bone));
    let across_squared = volume * volume * inverse_squared;
    let of_ball = ball_from_products(strip, offset.dot(seen), across_squared, seen.length_squared(), widening);
    saturate::<S>(axis_along * of_ball - offset_along)
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;
    use crate::simd::testing::{Cases, distance_between_segments, distance_to_segment, with_strip};

    fn nearest(segments: [Vec3; 4]) -> f32 {
        with_strip!(strip => {
            let [head, bone, start, axis] = segments.map(|vector| strip.splat_vector(vector.into()));
            fraction_nearest_segment(head, bone, start, axis)[0]
        })
    }

    #[test]
    fn no_point_of_a_bone_is_nearer_than_the_one_found() {
        let mut cases = Cases::new();
        for case in 0..2000 {
            let [head, bone, start, axis] = std::array::from_fn(|_| cases.point(1.0));
            let axis = if case % 10 == 0 { Vec3::ZERO } else { axis };
            let point = head + bone * nearest([head, bone, start, axis]);
            let found = distance_to_segment(point.as_dvec3(), start, axis);
            let least = distance_between_segments(head, bone, start, axis);
            // The bias adds `PARALLEL_BIAS b·b (1 − s)²` to the squared distance that is made least.
            let allowed = f64::from(PARALLEL_BIAS * bone.length_squared()) + 1e-6;
            assert!(found * found - least * least <= allowed, "case {case}: {found} against {least}");
        }
    }

    #[test]
    fn a_parallel_segment_is_nearest_towards_the_tail() {
        assert_eq!(nearest([Vec3::ZERO, Vec3::Y, Vec3::new(1.0, -1.0, 0.0), Vec3::Y * 3.0]), 1.0);
        assert_eq!(nearest([Vec3::ZERO, Vec3::Y, Vec3::new(1.0, 0.25, 0.0), Vec3::Y * 0.5]), 0.75);
    }

    #[test]
    fn a_bone_without_length_or_numbers_still_has_a_fraction() {
        for bone in [Vec3::ZERO, Vec3::NAN, Vec3::INFINITY] {
            assert!((0.0..=1.0).contains(&nearest([Vec3::ZERO, bone, Vec3::X, Vec3::Y])));
        }
    }
}
