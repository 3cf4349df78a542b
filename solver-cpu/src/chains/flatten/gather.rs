//! Reads the pose at the time of a pass into the lanes of a strip.

use fearless_simd::f32x4;
use fearless_simd::prelude::*;
use tassel_core::layout::LANES;
use tassel_core::math::BLEND_CORRECTION;
use tassel_core::rig::noise::{ROTATION, SCALE, TRANSLATION, numbers};
use tassel_model::transform::Transform;

use crate::chains::transforms::PoseAtTime;
use crate::simd::{Float, Quaternion, Strip, Vector};

/// A pose, and a slot of it for each lane.
#[derive(Clone, Copy)]
pub struct Gather<'a, S: Simd> {
    pub strip: Strip<S>,
    pub pose: &'a PoseAtTime<'a>,
    pub slots: &'a [u32; LANES],
}

impl<S: Simd> Gather<'_, S> {
    #[inline(always)]
    pub fn translation(self) -> Vector<S> {
        let [x, y, z, _] = self.interpolated::<TRANSLATION>();
        Vector { x, y, z }
    }

    #[inline(always)]
    pub fn scale(self) -> Vector<S> {
        let [_, x, y, z] = self.interpolated::<SCALE>();
        Vector { x, y, z }
    }

    /// Of unit length. It is the twin of [`tassel_core::math::Quaternion::blend`], which derives the correction.
    #[inline(always)]
    pub fn rotation(self) -> Quaternion<S> {
        let PoseAtTime { before, first_slot, now, time } = *self.pose;
        let [x, y, z, w] = self.read::<ROTATION>(now, 0);
        let now = Quaternion { xyz: Vector { x, y, z }, w }.normalize();
        if time == 1.0 {
            return now;
        }
        let [x, y, z, w] = self.read::<ROTATION>(before, first_slot);
        let before = Quaternion { xyz: Vector { x, y, z }, w }.normalize();
        let one = self.strip.splat(1.0);
        let cosine = before.dot(now);
        let share = (one - cosine.abs()) * (BLEND_CORRECTION * time * (1.0 - time) * (0.5 - time)) + time;
        let before = before.scaled(one - share);
        let now = now.scaled(cosine.simd_lt(0.0).select(-share, share));
        Quaternion { xyz: before.xyz + now.xyz, w: before.w + now.w }.normalize()
    }

    #[inline(always)]
    fn interpolated<const FIRST: usize>(self) -> [Float<S>; 4] {
        let PoseAtTime { before, first_slot, now, time } = *self.pose;
        let mut values = self.read::<FIRST>(now, 0);
        if time != 1.0 {
            for (now, before) in values.iter_mut().zip(self.read::<FIRST>(before, first_slot)) {
                *now = before + (*now - before) * time;
            }
        }
        values
    }

    /// A register for each of four numbers, from a pose that starts at `first_slot`.
    #[inline(always)]
    fn read<const FIRST: usize>(self, pose: &[Transform], first_slot: usize) -> [Float<S>; 4] {
        let strip = self.strip;
        let slots = &self.slots[strip.first()..][..Strip::<S>::WIDTH];
        // Each block of four lanes is transposed on its own, which is what processors do quickly.
        let mut numbers = [[0.0; LANES]; 4];
        for (block, &[a, b, c, d]) in slots.as_chunks().0.iter().enumerate() {
            let a = load::<S, FIRST>(strip.simd, &pose[a as usize - first_slot]);
            let b = load::<S, FIRST>(strip.simd, &pose[b as usize - first_slot]);
            let c = load::<S, FIRST>(strip.simd, &pose[c as usize - first_slot]);
            let d = load::<S, FIRST>(strip.simd, &pose[d as usize - first_slot]);
            let (ac_low, ac_high) = a.interleave(c);
            let (bd_low, bd_high) = b.interleave(d);
            let (first, second) = ac_low.interleave(bd_low);
            let (third, fourth) = ac_high.interleave(bd_high);
            for (lanes, register) in numbers.iter_mut().zip([first, second, third, fourth]) {
                register.store_slice(&mut lanes[4 * block..][..4]);
            }
        }
        let mut registers = [strip.splat(0.0); 4];
        for (register, lanes) in registers.iter_mut().zip(&numbers) {
            *register = Float::<S>::from_slice(strip.simd, &lanes[..Strip::<S>::WIDTH]);
        }
        registers
    }
}

#[inline(always)]
fn load<S: Simd, const FIRST: usize>(simd: S, local: &Transform) -> f32x4<S> {
    f32x4::from_slice(simd, &numbers(local)[FIRST..FIRST + 4])
}
