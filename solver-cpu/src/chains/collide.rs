//! The third phase of a tick: each collider in turn pushes the tail out.
//!
//! A push is applied at once, so the next collider sees the tail where the last one left it, and their order matters.
//! It is the rig's own colliders as the chain lists them, and then the nearby ones as the plan lists them.

use fearless_simd::prelude::*;
use tassel_core::layout::ShapeKind;
use tassel_core::rig::{BLOCK, TestRun};
use tassel_model::build;

use super::colliders::PlacedColliders;
use super::constrain::swinging;
use super::contact::contact;
use super::cull::{CullBlock, JointBounds};
use super::events::ContactRecords;
use super::input::RowInput;
use super::joint::JointState;
use super::nearby::NearbyColliders;
use super::push::Response;
use super::shapes::PlacedCollider;
use super::sweep::Sweep;
use super::swing_row::SwingRow;
use crate::simd::{Strip, kernel};

/// All that the collide phase writes, but for the bone.
#[derive(Debug, Default)]
pub struct Collisions {
    pub colliders: PlacedColliders,
    pub nearby: NearbyColliders,
    pub records: ContactRecords,
}

/// `runs` are the row's tests of the rig's colliders: a *test* is a collider, and the lanes that list it. `state` is
/// still the last tick's, which sweeps start from.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn collide<S: Simd, const PHYSBONE: bool>(
    input: &RowInput<S>,
    runs: &[TestRun],
    has_nearby: bool,
    state: &JointState,
    swings: &mut SwingRow,
    response: Response,
    Collisions { colliders, nearby, records }: &mut Collisions,
) {
    let RowInput { shared, strip, masks, .. } = *input;
    let mut runs = runs;
    if has_nearby {
        let bone = swings.bone::<S, PHYSBONE>(input);
        let reach = bone.length * swings.give::<S, PHYSBONE>(strip).stretch_range[1] + bone.largest_radius();
        runs = nearby.append_tests(input, runs, &bone, reach, colliders);
        if runs.is_empty() {
            return;
        }
    }

    // One collider may push a tail into another, so the world's settings may ask for several iterations.
    strip.reload();
    let swinging = swinging(input, swings.rest(strip).length);
    let mut bounds = joint_bounds::<S, PHYSBONE>(input, swings);
    let mut iterations = shared.globals.contact_iterations;
    loop {
        for run in runs {
            let mut tests = run.colliders(Strip::<S>::WIDTH, strip.first());
            if tests == 0 {
                continue;
            }
            let block = &colliders.cull_blocks()[run.block as usize];
            while let Some(candidate) = next_candidate(strip, &bounds, swinging, run, block, &mut tests) {
                strip.reload();
                let kind = colliders.get(candidate.collider).kind;
                if candidate.bits & strip.bits(masks.continuous) == 0 && kind != ShapeKind::TaperedCapsule {
                    resolve::<S, PHYSBONE>(input, Test::Plain(kind), swings, colliders, candidate, response, records);
                } else {
                    build::assert_full();
                    // Sweeps and tapers are long and most rigs have neither, so they are kept out of the tick's kernel.
                    let (input, swings, colliders, records) = (*input, &mut *swings, &*colliders, &mut *records);
                    let sweep = Sweep {
                        bits: candidate.bits & strip.bits(masks.continuous),
                        row: state.row,
                        physbone: state.physbone.as_deref(),
                        previous_core: &colliders.sources[candidate.collider].previous_core,
                    };
                    kernel(
                        strip.simd,
                        #[inline(always)]
                        move || {
                            if sweep.bits == 0 {
                                let test = Test::Plain(ShapeKind::TaperedCapsule);
                                resolve::<S, PHYSBONE>(&input, test, swings, colliders, candidate, response, records)
                            } else {
                                let test = Test::Swept(sweep);
                                resolve::<S, PHYSBONE>(&input, test, swings, colliders, candidate, response, records)
                            }
                        },
                    );
                }
                strip.reload();
                bounds = joint_bounds::<S, PHYSBONE>(input, swings);
            }
        }
        if iterations <= 1 {
            break;
        }
        iterations -= 1;
    }
}

/// A collider that some of a strip's joints list, and that culling could not rule out.
#[derive(Clone, Copy)]
struct Candidate {
    /// Its index among the placed colliders.
    collider: usize,
    /// The strip's bits of all swinging joints that list it, not only of those that culling left. A register tests
    /// them all in the time of one.
    bits: u32,
}

/// Which exact test a candidate gets.
enum Test<'a> {
    /// It has the collider's kind, so that each caller is compiled for only the kinds that it takes.
    Plain(ShapeKind),
    Swept(Sweep<'a>),
}

#[inline(always)]
fn joint_bounds<S: Simd, const PHYSBONE: bool>(input: &RowInput<S>, swings: &SwingRow) -> JointBounds<S, PHYSBONE> {
    let RowInput { strip, masks, .. } = *input;
    let stretch = swings.give::<S, PHYSBONE>(strip).stretch;
    let bounds = JointBounds::new(strip, &swings.bone::<S, PHYSBONE>(input), stretch);
    // A continuous joint may have passed right through a collider that is now far away, so it culls none.
    if !build::FULL || masks.continuous == 0 {
        bounds
    } else {
        bounds.never_clear(strip, strip.mask_of_row(masks.continuous))
    }
}

/// Takes bits out of a run's `tests` until one may touch. Nearly all clearly miss, so this is the innermost loop.
#[inline(always)]
fn next_candidate<S: Simd, const PHYSBONE: bool>(
    strip: Strip<S>,
    bounds: &JointBounds<S, PHYSBONE>,
    swinging: u32,
    run: &TestRun,
    block: &CullBlock,
    tests: &mut u32,
) -> Option<Candidate> {
    let mut remaining = *tests;
    while remaining != 0 {
        let collider = remaining.trailing_zeros() as usize % BLOCK;
        if swinging & !bounds.clear_of_ball(block, collider) != 0 {
            let listing = swinging & strip.bits(run.lanes[collider].into());
            if listing & !bounds.clear_of_capsule(strip, block, collider) != 0 {
                *tests &= u32::MAX << 1 << collider;
                return Some(Candidate { collider: run.block as usize * BLOCK + collider, bits: listing });
            }
        }
        remaining &= remaining - 1;
    }
    None
}

/// Does the exact test, and pushes the joints that touch.
#[cfg_attr(not(unoptimized), inline(always))]
fn resolve<S: Simd, const PHYSBONE: bool>(
    input: &RowInput<S>,
    test: Test,
    swings: &mut SwingRow,
    colliders: &PlacedColliders,
    candidate: Candidate,
    response: Response,
    records: &mut ContactRecords,
) {
    let strip = input.strip;
    let collider = colliders.get(candidate.collider);
    let (collider, sweep) = match test {
        Test::Plain(kind) => (PlacedCollider { kind, ..collider }, None),
        Test::Swept(sweep) => (collider, Some(sweep)),
    };
    let bone = swings.bone::<S, PHYSBONE>(input);
    let Some(push) = contact::<S, PHYSBONE>(strip, &bone, &collider, sweep, response) else { return };
    let touching = candidate.bits & push.distance.simd_gt(0.0).to_bitmask() as u32;
    if touching == 0 {
        return;
    }
    debug_assert!((push.fraction.simd_ge(0.0) & push.fraction.simd_le(1.0)).all_true(), "a contact is on its bone");
    strip.reload();
    let mut swing = swings.swing::<S, PHYSBONE>(input);
    swing.apply_push(input, &swings.limits, strip.mask(touching), &push);
    strip.reload();
    swings.store_pushed(strip, &swing);

    if build::FULL && input.shared.globals.contact_capacity != 0 {
        records.record(input, strip.mask(touching), swing.bone.point_at(push.fraction), colliders, candidate.collider);
    }
}
