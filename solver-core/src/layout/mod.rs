//! The one structure-of-arrays layout, read by the SIMD and WGSL solvers.
//!
//! A *lane* holds unbranched segments of one avatar's chains, and a *row* is all lanes at one step. A joint's *place*
//! is `row × LANES + lane`. Poses are kept in *slot* order, which puts the nodes that a tick reads side by side.
//! Every type is a run of 32-bit words; [`wgsl_constants`] gives the shaders their offsets.

use std::fmt::Write;

use bytemuck::{Pod, Zeroable};

/// Defines word-sized Pod structs, and a list of their offsets for the shaders.
macro_rules! shared_structs {
    ($($(#[$meta:meta])* struct $name:ident { $($(#[$field_meta:meta])* $field:ident: $type:ty,)* })*) => {
        $(
            $(#[$meta])*
            #[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
            #[repr(C)]
            pub struct $name { $($(#[$field_meta])* pub $field: $type,)* }
        )*
        pub(super) const OFFSETS: &[(&str, &str, usize)] = &[$(
            (stringify!($name), "words", size_of::<$name>() / 4),
            $((stringify!($name), stringify!($field), std::mem::offset_of!($name, $field) / 4),)*
        )*];
    };
}

/// Defines `u32` constants, and a list of them for the shaders.
macro_rules! shared_constants {
    ($($(#[$meta:meta])* $name:ident = $value:expr;)*) => {
        $($(#[$meta])* pub const $name: u32 = $value;)*
        pub(super) const CONSTANTS: &[(&str, u32)] = &[$((stringify!($name), $name),)*];
    };
}

mod device;
mod frame;
mod program;
mod state;
mod tuning;

pub use device::*;
pub use frame::*;
pub use program::*;
pub use state::*;
pub use tuning::*;

/// Lanes in a row: one AVX-512 register, two of AVX2, or four of SSE2 or NEON.
pub const LANES: usize = 16;

/// One number for each lane of a row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Lanes(pub [f32; LANES]);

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

/// The row and lane of a place.
#[inline(always)]
pub fn row_and_lane(place: u32) -> (usize, usize) {
    (place as usize / LANES, place as usize % LANES)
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

/// The source of `layout.wgsl`: every shared constant, and the word offset of every field.
pub fn wgsl_constants() -> String {
    let mut source =
        String::from("// Generated from tassel-core's layout by `TASSEL_BLESS=1 cargo test -p tassel-gpu`.\n\n");
    for (name, value) in [program::CONSTANTS, tuning::CONSTANTS, frame::CONSTANTS, device::CONSTANTS].concat() {
        let _ = writeln!(source, "const {name} = {value}u;");
    }
    let all = [program::OFFSETS, tuning::OFFSETS, state::OFFSETS, frame::OFFSETS, device::OFFSETS, POSE_OFFSETS];
    for (owner, field, words) in all.concat() {
        let separator = if field == "words" { "\n" } else { "" };
        let _ = writeln!(source, "{separator}const {owner}_{field} = {words}u;");
    }
    source
}
