//! Reads the pose at the time of a pass into the lanes of a strip.

use fearless_simd::f32x4;
use fearless_simd::prelude::*;
use tassel_core::layout::LANES;
use tassel_core::math::BLEND_CORRECTION;
use tassel_core::rig::noise::numbers;
use tassel_model::transform::Transform;

use crate::chains::transforms::PoseAtTime;
use crate::simd::{Float, Quaternion, Strip, Vector};

/// Where four numbers of a transform start: those that begin with its translation, its rotation, and those that end with
/// its scale.
const TRANSLATION: usize = 0;
const ROTATION: usize = 3;
const SCALE: usize = 6;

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
        // Each block of four lanes is transposed on its own, which is what processors do quickly.
        let mut registers = [strip.splat(0.0); 4];
        for (index, register) in registers.iter_mut().enumerate() {
            for block in 0..Strip::<S>::WIDTH / 4 {
                let local = &pose[self.slots[strip.first() + 4 * block + index] as usize - first_slot];
                let value = Float::<S>::block_splat(f32x4::from_slice(strip.simd, &numbers(local)[FIRST..FIRST + 4]));
                *register = if block == 0 { value } else { strip.mask(0b1111 << (4 * block)).select(value, *register) };
            }
        }
        let [a, b, c, d] = registers;
        let (low_ab, high_ab) = (shuffle::<S>(a, b, [0, 4, 1, 5]), shuffle::<S>(a, b, [2, 6, 3, 7]));
        let (low_cd, high_cd) = (shuffle::<S>(c, d, [0, 4, 1, 5]), shuffle::<S>(c, d, [2, 6, 3, 7]));
        [
            shuffle::<S>(low_ab, low_cd, [0, 1, 4, 5]),
            shuffle::<S>(low_ab, low_cd, [2, 3, 6, 7]),
            shuffle::<S>(high_ab, high_cd, [0, 1, 4, 5]),
            shuffle::<S>(high_ab, high_cd, [2, 3, 6, 7]),
        ]
    }
}

/// In each block of four lanes, picks from that block of `a` by 0 to 3, and of `b` by 4 to 7. The compiler turns this
/// into one instruction.
#[inline(always)]
fn shuffle<S: Simd>(a: Float<S>, b: Float<S>, picks: [usize; 4]) -> Float<S> {
    Float::<S>::from_fn(
        a.token(),
        #[inline(always)]
        |lane| {
            let pick = picks[lane % 4];
            let from = lane / 4 * 4 + pick % 4;
            if pick < 4 { a[from] } else { b[from] }
        },
    )
}
