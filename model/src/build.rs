//! The switch that trims the solver to VRM springs, for a small download.
//!
//! What a trimmed build lacks is refused where it would enter a rig or a world, by [`require_full`]. The code behind
//! that starts with [`assert_full`], or is skipped by [`FULL`], so that the compiler drops it.

use crate::error::{Result, invalid};

/// False under `--cfg tassel_springs_only`. It is no cargo feature, because a feature may only add.
///
/// Such a build keeps springs, their colliders and weights, flexible poses, edits and swaps of rig, and gives the same
/// bits for them. It has no PhysBones, sheets, hands, grabs, global or world colliders, tapered capsules, sweeps,
/// contact events, layers, constraints, twist, skinning, late poses, restoring or threads.
pub const FULL: bool = !cfg!(tassel_springs_only);

/// In a trimmed build, refuses a `feature` that `is_used`.
#[inline(always)]
pub fn require_full(feature: &str, is_used: bool) -> Result<()> {
    if FULL || !is_used { Ok(()) } else { Err(invalid(feature, "this build has only VRM springs")) }
}

/// Starts code that a trimmed build cannot reach, having refused all that leads there.
#[inline(always)]
pub fn assert_full() {
    if !FULL {
        unreachable!("a trimmed build refuses this");
    }
}
