//! Twist dispersal, with a chain in each lane.

use std::f32::consts::{FRAC_1_PI, PI};

use fearless_simd::f32x8;
use fearless_simd::prelude::*;
use tassel_animation::program::{ModifierHeader, POSE_LANES, TINY_SQUARED, TwistBone, TwistRow, header};

use super::lanes::{Value, each_lane, lanes_of, load};
use super::rotation::{arctangent, has_direction, inverse, multiply, rotate, turn_about, unit_turn};

/// Copies the rotations that twist will turn from `input`, so that last frame's twist is not applied again.
#[inline(always)]
pub fn restore_twisted(program: &[u32], input: &[f32], animated: &mut [f32]) {
    for &word in header::<ModifierHeader>(program).restored.of::<u32>(program) {
        animated[word as usize..][..4].copy_from_slice(&input[word as usize..][..4]);
    }
}

/// Applies a rig program's twist chains. `angles` holds each chain's last twist.
#[inline(always)]
pub fn disperse_twists<S: Simd>(simd: S, program: &[u32], pose: &mut [f32], angles: &mut [f32]) {
    for row in header::<ModifierHeader>(program).twists.of::<TwistRow>(program) {
        let steps = row.bones.of::<TwistBone>(program);
        // The first walk finds the reference bone's axis and the total length, which every bone's share needs.
        let mut whole = Walk::new(simd);
        for (index, step) in steps.iter().enumerate() {
            whole.advance(row, step, index + 1 == steps.len(), pose);
        }
        let half_angle = measure_twist(row, &steps[steps.len() - 1], whole.axis, pose, angles);
        let (zero, has_length) = (f32x8::splat(simd, 0.0), whole.sum.simd_gt(TINY_SQUARED));
        let half_angle = (has_length | !lanes_of(simd, row.weighted)).select(half_angle, zero);
        let per_length = has_length.select(1.0 / whole.sum, zero);

        let (mut walk, mut previous) = (Walk::new(simd), Value::identity(simd));
        for (index, step) in steps.iter().enumerate() {
            if index + 1 == steps.len() {
                walk = whole;
            } else {
                walk.advance(row, step, false, pose);
            }
            let amount = load(simd, &step.amounts) + walk.sum * per_length;
            let share = turn_about(walk.axis, walk.axis.dot3(walk.axis).simd_gt(0.5).select(half_angle * amount, zero));
            let rotation = unit_turn(Value::gather::<4>(simd, pose, &step.rotations, 0));
            multiply(multiply(inverse(previous), rotation), share).scatter::<4>(pose, &step.rotations, 0, step.lanes);
            previous = share;
        }
    }
}

/// What is known of each chain after some of its bones.
#[derive(Clone, Copy)]
struct Walk<S: Simd> {
    /// The last axis that was found, or zero.
    axis: Value<S>,
    length: f32x8<S>,
    /// Of a weighted chain's lengths.
    sum: f32x8<S>,
}

impl<S: Simd> Walk<S> {
    #[inline(always)]
    fn new(simd: S) -> Self {
        Self { axis: Value::zero(simd), length: f32x8::splat(simd, 0.0), sum: f32x8::splat(simd, 0.0) }
    }

    #[inline(always)]
    fn advance(&mut self, row: &TwistRow, step: &TwistBone, is_end: bool, pose: &[f32]) {
        let simd = self.sum.simd;
        let animated = Value::gather::<3>(simd, pose, &step.offsets, 0);
        let mut offset = animated.where_else(lanes_of(simd, step.reads_pose), Value::load(simd, &step.fixed_offset));
        if is_end {
            offset = rotate(Value::load(simd, &row.end_rotation), offset);
        }
        let length_squared = offset.dot3(offset);
        let found = has_direction(length_squared);
        let length = found.select(length_squared.sqrt(), f32x8::splat(simd, 0.0));
        self.axis = offset.scaled(1.0 / length).where_else(found, self.axis);
        self.sum += load(simd, &step.own_weights) * self.length + load(simd, &step.next_weights) * length;
        self.length = length;
    }
}

/// Half the reference bone's twist about `axis`. The whole is stored in `angles`.
#[inline(always)]
fn measure_twist<S: Simd>(
    row: &TwistRow,
    end: &TwistBone,
    axis: Value<S>,
    pose: &[f32],
    angles: &mut [f32],
) -> f32x8<S> {
    let simd = axis.x.simd;
    let turn = multiply(Value::load(simd, &row.inverse_twist_from), Value::gather::<4>(simd, pose, &end.rotations, 0));
    let along = turn.dot3(axis);
    let mut half_angle = arctangent(turn.w.simd_lt(0.0).select(-along, along), turn.w.abs());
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
