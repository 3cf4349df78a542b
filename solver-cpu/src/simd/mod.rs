//! Numbers, vectors and quaternions with one lane for each joint, at the processor's own width.
//!
//! Every processor must give the same bits, so only operations that round the same way everywhere are used: no fused
//! multiply-add, no approximate reciprocal. Whatever is done only because *some* lane needs it must leave the other
//! lanes' bits alone.
//!
//! A function is compiled for the instruction set `S` only when it is inlined into [`kernel`] or `Simd::vectorize`.
//! That is why all that touches a register is `#[inline(always)]`. In an `unoptimized` build every inlined value
//! gets stack of its own, which would come to megabytes. So there the smallest functions and the largest are called.

mod float;
pub mod matrix_pair;
pub mod pair;
mod quaternion;
pub mod single;
mod strip;
#[cfg(test)]
pub mod testing;
mod vector;

use fearless_simd::Simd;
pub use float::{Float, Mask, at_least, at_most, between, reciprocal, saturate};
pub use quaternion::Quaternion;
pub use strip::{Strip, Strips, each_lane};
pub use vector::Vector;

/// Runs `work`, which must be `#[inline(always)]`, as a function of its own with the instruction set `S`.
///
/// The compiler optimises an inlined body again in each caller, so cutting the kernels apart keeps the build short.
#[inline(never)]
pub fn kernel<S: Simd, R>(simd: S, work: impl FnOnce() -> R) -> R {
    simd.vectorize(work)
}

/// Calls [`kernel`] on an expression.
macro_rules! run_kernel {
    ($simd:expr, $work:expr) => {
        $crate::simd::kernel(
            $simd,
            #[inline(always)]
            || $work,
        )
    };
}

pub(crate) use run_kernel;
