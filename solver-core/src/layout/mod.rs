//! The one structure-of-arrays layout, read by the SIMD and WGSL solvers.
//!
//! A *lane* holds unbranched segments of one avatar's chains, one after another, and a *row* holds the next joint of
//! each of sixteen lanes. A joint's *cell* is `row × LANES + lane`. Poses are kept in *slot* order, which puts the
//! nodes that a tick reads side by side. Every record is a run of 32-bit words, and its [`Type`] gives the
//! shaders its struct and its loaders.

use bytemuck::{Pod, Zeroable};

mod macros;
mod plan;
mod program;
mod schema;
mod shapes;
mod state;
pub mod thresholds;
mod tuning;

pub use plan::*;
pub use program::*;
pub use schema::{Shared, Type};
pub use shapes::*;
pub use state::*;
pub use tuning::*;

/// Lanes in a row: one AVX-512 register, two of AVX2, or four of SSE2 or NEON.
pub const LANES: usize = 16;

/// One number for each lane of a row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Lanes(pub [f32; LANES]);

/// The words in `count` items.
pub const fn words<T>(count: usize) -> usize {
    count * size_of::<T>() / 4
}

/// Reads one lane of a field with several components.
#[inline(always)]
pub fn read_lane<const N: usize>(field: &[Lanes; N], lane: usize) -> [f32; N] {
    std::array::from_fn(|component| field[component].0[lane])
}

/// Writes one lane of a field with several components.
#[inline(always)]
pub fn write_lane<const N: usize>(field: &mut [Lanes; N], lane: usize, value: [f32; N]) {
    for component in 0..N {
        field[component].0[lane] = value[component];
    }
}

/// Whether `lane` is among a row's `bits`.
#[inline(always)]
pub fn has_lane(bits: u32, lane: usize) -> bool {
    bits >> lane & 1 != 0
}

/// These `bits` if they are `set`, and otherwise none.
#[inline(always)]
pub fn flag(set: bool, bits: u32) -> u32 {
    if set { bits } else { 0 }
}

/// The row and lane of a cell.
#[inline(always)]
pub fn row_and_lane(cell: u32) -> (usize, usize) {
    (cell as usize / LANES, cell as usize % LANES)
}

impl Span {
    pub fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    #[inline(always)]
    pub fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.start >= self.end
    }
}

/// The name and value of every constant and enum variant that shaders share.
pub fn shared_constants() -> Vec<(&'static str, u32)> {
    [program::CONSTANTS, program::VARIANTS, shapes::CONSTANTS, shapes::VARIANTS, plan::CONSTANTS, plan::VARIANTS]
        .concat()
}

/// The name and value of every float that shaders share.
pub fn shared_floats() -> Vec<(&'static str, f32)> {
    macro_rules! named {
        ($($name:ident),*) => { &[$((stringify!($name), crate::math::$name)),*] };
    }
    let math = named!(
        BLEND_CORRECTION,
        NEARLY_ALONG_X,
        OPPOSITE,
        TINY_SQUARED,
        STILL_TURN_SQUARED,
        SHORTEST_BONE,
        FULLY_LED_MOVEMENT
    );
    [math, thresholds::FLOATS].concat()
}
