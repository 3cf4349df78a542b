//! Twist dispersal, with a chain in each lane.

use std::f32::consts::{FRAC_1_PI, PI};

use fearless_simd::f32x8;
use fearless_simd::prelude::*;
use tassel_animation::program::{ModifierHeader, POSE_LANES, TINY_SQUARED, TwistBone, TwistRow, header};

use super::lanes::{Quaternion, each_lane, lanes_of, load};
use super::rotation::{arctangent, has_direction, inverse, multiply, normalize_or_identity, rotate, rotation_about};

/// Copies the rotations that twist will turn from `input`, so that last frame's twist is not applied again.
#[inline(always)]
pub fn restore_twisted(program: &[u32], input: &[f32], animated: &mut [f32]) {
    for &word in header::<ModifierHeader>(program).restored.of::<u32>(program) {
        animated[word as usize..][..4].copy_from_slice(&input[word as usize..][..4]);
    }
}

/// Applies a modifier program's twist chains. `angles` holds each chain's last twist.
#[inline(always)]
pub fn disperse_twists<S: Simd>(simd: S, program: &[u32], pose: &mut [f32], angles: &mut [f32]) {
    for row in header::<ModifierHeader>(program).twists.of::<TwistRow>(program) {
        let bones = row.bones.of::<TwistBone>(program);
        // The first walk finds the reference bone's axis and the total length, which every bone's share needs.
        let mut whole = Walk::new(simd);
        for (index, bone) in bones.iter().enumerate() {
            whole.advance(row, bone, index + 1 == bones.len(), pose);
        }
        let half_angle = measure_twist(row, &bones[bones.len() - 1], whole.axis, pose, angles);
        let zero = f32x8::splat(simd, 0.0);
        let has_length = whole.sum.simd_gt(TINY_SQUARED);
        let half_angle = (has_length | !lanes_of(simd, row.weighted)).select(half_angle, zero);
        let per_length = has_length.select(1.0 / whole.sum, zero);

        let mut walk = Walk::new(simd);
        let mut previous = Quaternion::identity(simd);
        for (index, bone) in bones.iter().enumerate() {
            if index + 1 == bones.len() {
                walk = whole;
            } else {
                walk.advance(row, bone, false, pose);
            }
            let amount = load(simd, &bone.amounts) + walk.sum * per_length;
            // An axis is a unit vector, or zero if none has been found.
            let has_axis = walk.axis.dot3(walk.axis).simd_gt(0.5);
            let share = rotation_about(walk.axis, has_axis.select(half_angle * amount, zero));
            let rotation = normalize_or_identity(Quaternion::gather::<4>(simd, pose, &bone.rotations, 0));
            multiply(multiply(inverse(previous), rotation), share).scatter::<4>(pose, &bone.rotations, 0, bone.lanes);
            previous = share;
        }
    }
}

/// What is known of each chain after some of its bones.
#[derive(Clone, Copy)]
struct Walk<S: Simd> {
    /// The last axis that was found, or zero.
    axis: Quaternion<S>,
    length: f32x8<S>,
    /// Of a weighted chain's lengths.
    sum: f32x8<S>,
}

impl<S: Simd> Walk<S> {
    #[inline(always)]
    fn new(simd: S) -> Self {
        Self { axis: Quaternion::zero(simd), length: f32x8::splat(simd, 0.0), sum: f32x8::splat(simd, 0.0) }
    }

    #[inline(always)]
    fn advance(&mut self, row: &TwistRow, bone: &TwistBone, is_end: bool, pose: &[f32]) {
        let simd = self.sum.simd;
        let animated = Quaternion::gather::<3>(simd, pose, &bone.offsets, 0);
        let mut offset =
            Quaternion::select(lanes_of(simd, bone.reads_pose), animated, Quaternion::load(simd, &bone.fixed_offset));
        if is_end {
            offset = rotate(Quaternion::load(simd, &row.end_rotation), offset);
        }
        let length_squared = offset.dot3(offset);
        let found = has_direction(length_squared);
        let length = found.select(length_squared.sqrt(), f32x8::splat(simd, 0.0));
        self.axis = Quaternion::select(found, offset.scaled(1.0 / length), self.axis);
        self.sum += load(simd, &bone.own_weights) * self.length + load(simd, &bone.next_weights) * length;
        self.length = length;
    }
}

/// Half the reference bone's twist about `axis`. The whole is stored in `angles`.
#[inline(always)]
fn measure_twist<S: Simd>(
    row: &TwistRow,
    end: &TwistBone,
    axis: Quaternion<S>,
    pose: &[f32],
    angles: &mut [f32],
) -> f32x8<S> {
    let simd = axis.x.simd;
    let twisted = multiply(
        Quaternion::load(simd, &row.inverse_twist_from),
        Quaternion::gather::<4>(simd, pose, &end.rotations, 0),
    );
    let along = twisted.dot3(axis);
    let mut half_angle = arctangent(twisted.w.simd_lt(0.0).select(-along, along), twisted.w.abs());
    if row.following != 0 {
        let mut last = [0.0; POSE_LANES];
        each_lane(row.following).for_each(|lane| last[lane] = angles[row.states[lane] as usize]);
        let turns = ((load(simd, &last) * 0.5 - half_angle) * FRAC_1_PI).round_ties_even();
        half_angle = lanes_of(simd, row.following).select(half_angle + turns * PI, half_angle);
    }
    let whole = (half_angle * 2.0).to_array();
    each_lane(row.lanes).for_each(|lane| angles[row.states[lane] as usize] = whole[lane]);
    half_angle
}
