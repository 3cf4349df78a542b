//! The third phase of a tick: each collider in turn pushes the tail out.
//!
//! A push is applied at once, so the next collider sees the tail where the last one left it, and their order matters.
//! It is the rig's own colliders as the chain lists them, and then the nearby ones as the plan lists them.

use fearless_simd::prelude::*;
use tassel_core::layout::*;

use super::colliders::PlacedColliders;
use super::constrain::Swing;
use super::contact::contact;
use super::cull::{BoundingBall, CullRow};
use super::events::ContactRecords;
use super::input::RowInput;
use super::joint::JointState;
use super::nearby::NearbyColliders;
use super::push::Response;
use super::sweep::Sweep;
use crate::simd::Strip;

/// All that the collide phase writes, but for the bone.
#[derive(Debug, Default)]
pub struct Collisions {
    pub colliders: PlacedColliders,
    pub nearby: NearbyColliders,
    pub records: ContactRecords,
}

/// A collider that some of a strip's joints list, and that culling could not rule out.
struct Candidate {
    /// Its index among the placed colliders.
    collider: usize,
    /// The strip's bits of all swinging joints that list it, not only of those that culling left. A register tests
    /// them all in the time of one.
    bits: u32,
}

/// `state` is still the last tick's, which sweeps start from.
#[inline(always)]
pub fn collide<S: Simd, const PHYSBONE: bool>(
    input: &RowInput<S>,
    state: &JointState,
    swing: &mut Swing<S, PHYSBONE>,
    response: Response,
    Collisions { colliders, nearby, records }: &mut Collisions,
) {
    let RowInput { shared, row, .. } = *input;

    // A *test* is a collider, and the lanes that list it.
    let mut tests = &shared.program.refs[row.tests.range()];
    if !shared.nearby.is_empty() {
        let extent = swing.bone.length * swing.stretch_range[1] + swing.bone.largest_radius();
        tests = nearby.append_tests(input, tests, swing.bone.head, extent, colliders);
    }

    // One collider may push a tail into another, so the world's settings may ask for several iterations.
    for _ in 0..shared.globals.contact_iterations {
        let mut remaining = tests.iter();
        while let Some(candidate) = next_candidate(input, swing, colliders.cull_rows(), &mut remaining) {
            resolve(input, state, swing, colliders, &candidate, response, records);
        }
    }
}

/// Takes tests until one may touch. Nearly all clearly miss, so this is the solver's innermost loop.
#[inline(always)]
fn next_candidate<S: Simd, const PHYSBONE: bool>(
    input: &RowInput<S>,
    swing: &Swing<S, PHYSBONE>,
    cull_rows: &[CullRow],
    tests: &mut std::slice::Iter<LaneRef>,
) -> Option<Candidate> {
    let strip = input.strip;
    let ball = if PHYSBONE {
        BoundingBall::of_bone(strip, &swing.bone, swing.stretch)
    } else {
        BoundingBall::new(swing.bone.tail, swing.bone.tail_radius)
    };
    // A continuous joint may have passed right through a collider that is now far away, so it culls none.
    let continuous = strip.bits(input.masks.continuous);
    let swinging = swing.swinging << strip.first();
    for test in tests {
        let row_bits = test.lanes & swinging;
        // A strip that is the whole row nearly always has a lane in the test, so it does not ask.
        if Strip::<S>::WIDTH < LANES && row_bits == 0 {
            continue;
        }
        let bits = row_bits >> strip.first();
        let collider = test.index as usize;
        if (ball.may_touch(&cull_rows[collider / LANES], collider % LANES) | continuous) & bits != 0 {
            return Some(Candidate { collider, bits });
        }
    }
    None
}

/// Does the exact test, and pushes the joints that touch.
#[inline(always)]
fn resolve<S: Simd, const PHYSBONE: bool>(
    input: &RowInput<S>,
    state: &JointState,
    swing: &mut Swing<S, PHYSBONE>,
    colliders: &PlacedColliders,
    candidate: &Candidate,
    response: Response,
    records: &mut ContactRecords,
) {
    let strip = input.strip;
    let collider = colliders.get(candidate.collider);
    let lanes = strip.mask(candidate.bits);
    let continuous = candidate.bits & strip.bits(input.masks.continuous);
    let mut sweep = None;
    if continuous != 0 {
        let previous_core = &colliders.sources[candidate.collider].previous_core;
        sweep = Some(Sweep { bits: continuous, state, previous_core });
    }

    let Some(push) = contact::<S, PHYSBONE>(strip, &swing.bone, &collider, lanes, sweep, response) else { return };
    let touching = lanes & push.distance.simd_gt(0.0);
    if !touching.any_true() {
        return;
    }
    debug_assert!((push.fraction.simd_ge(0.0) & push.fraction.simd_le(1.0)).all_true(), "a contact is on its bone");
    swing.apply_push(touching, &push);

    if input.shared.globals.contact_capacity != 0 {
        records.record(input, touching, swing.bone.point_at(push.fraction), colliders, candidate.collider);
    }
}
