//! The way between a row's sixteen lanes and a register, which may hold fewer.

use std::sync::atomic::{Ordering, compiler_fence};

use fearless_simd::prelude::*;
use tassel_core::layout::{LANES, Lanes};

use super::float::{Float, Mask};
use super::quaternion::Quaternion;
use super::vector::Vector;

/// The lanes of a row that fit in one register: all of them with AVX-512, half with AVX2, or else a quarter.
///
/// A set of lanes has three forms. The layout stores *row bits*, one for each of a row's lanes. [`bits`](Self::bits)
/// cuts a strip's own from those, for branches, and [`mask`](Self::mask) puts these in a register, for selects.
#[derive(Clone, Copy)]
pub struct Strip<S: Simd> {
    pub simd: S,
    first: usize,
}

impl<S: Simd> Strip<S> {
    pub const WIDTH: usize = <Float<S> as SimdBase<S>>::LEN;

    /// Each strip of a row.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn all(simd: S) -> impl Iterator<Item = Self> {
        (0..LANES / Self::WIDTH).map(move |index| Self { simd, first: index * Self::WIDTH })
    }

    /// Each strip that has some of `row_bits`. A strip that is the whole row is never left out.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn each_with(simd: S, row_bits: u32) -> Strips<S> {
        Strips { simd, remaining: if Self::WIDTH == LANES { 1 } else { row_bits } }
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn holding(simd: S, lane: usize) -> Self {
        debug_assert!(lane < LANES);
        Self { simd, first: lane & (LANES - Self::WIDTH) }
    }

    /// Its first lane. The `&` changes nothing, but spares loads and stores their bounds checks.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn first(self) -> usize {
        self.first & (LANES - Self::WIDTH)
    }

    /// Its own part of a row's bits, with its first lane lowest.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn bits(self, row_bits: u32) -> u32 {
        (row_bits >> self.first()) & ((1 << Self::WIDTH) - 1)
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn mask(self, bits: u32) -> Mask<S> {
        Mask::<S>::from_bitmask(self.simd, bits.into())
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn mask_of_row(self, row_bits: u32) -> Mask<S> {
        self.mask(self.bits(row_bits))
    }

    /// Makes the code after it load from memory again what the code before it loaded or stored. It is no instruction.
    ///
    /// With only sixteen registers, the compiler would otherwise carry those values through the stack. It would also
    /// join a select and its store into a masked store, which is slow on AMD processors without AVX-512.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn reload(self) {
        if Self::WIDTH < LANES {
            compiler_fence(Ordering::SeqCst);
        }
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn splat(self, value: f32) -> Float<S> {
        Float::<S>::splat(self.simd, value)
    }

    /// The product costs nothing. It shows the compiler a register, where it would copy bytes through the stack.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn load(self, lanes: &Lanes) -> Float<S> {
        Float::<S>::from_slice(self.simd, &lanes.0[self.first()..][..Self::WIDTH]) * 1.0
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn store(self, lanes: &mut Lanes, value: Float<S>) {
        value.store_slice(&mut lanes.0[self.first()..][..Self::WIDTH]);
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn splat_vector(self, [x, y, z]: [f32; 3]) -> Vector<S> {
        Vector { x: self.splat(x), y: self.splat(y), z: self.splat(z) }
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn load_vector(self, [x, y, z]: &[Lanes; 3]) -> Vector<S> {
        Vector { x: self.load(x), y: self.load(y), z: self.load(z) }
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn store_vector(self, [x, y, z]: &mut [Lanes; 3], value: Vector<S>) {
        self.store(x, value.x);
        self.store(y, value.y);
        self.store(z, value.z);
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn splat_quaternion(self, [x, y, z, w]: [f32; 4]) -> Quaternion<S> {
        Quaternion { xyz: self.splat_vector([x, y, z]), w: self.splat(w) }
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn load_quaternion(self, [x, y, z, w]: &[Lanes; 4]) -> Quaternion<S> {
        Quaternion { xyz: Vector { x: self.load(x), y: self.load(y), z: self.load(z) }, w: self.load(w) }
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn store_quaternion(self, [x, y, z, w]: &mut [Lanes; 4], value: Quaternion<S>) {
        self.store(x, value.xyz.x);
        self.store(y, value.xyz.y);
        self.store(z, value.xyz.z);
        self.store(w, value.w);
    }
}

/// Some of a row's strips.
#[derive(Clone, Copy)]
pub struct Strips<S: Simd> {
    simd: S,
    remaining: u32,
}

impl<S: Simd> Iterator for Strips<S> {
    type Item = Strip<S>;

    #[cfg_attr(not(unoptimized), inline(always))]
    fn next(&mut self) -> Option<Strip<S>> {
        if self.remaining == 0 {
            return None;
        }
        let strip = Strip::holding(self.simd, self.remaining.trailing_zeros() as usize);
        self.remaining &= u32::MAX << Strip::<S>::WIDTH << strip.first();
        Some(strip)
    }
}

/// The set bits of `bits`, lowest first.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn each_lane(bits: u32) -> impl Iterator<Item = usize> {
    let remaining = std::iter::successors(Some(bits), |bits| Some(bits & bits.wrapping_sub(1)));
    remaining.take_while(|&bits| bits != 0).map(|bits| bits.trailing_zeros() as usize)
}
