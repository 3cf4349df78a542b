//! One tick of one row of joints.
//!
//! Each phase goes through all of the row's strips before the next begins. A strip's steps wait for each other, and
//! so the processor has another strip's to do meanwhile.

use fearless_simd::prelude::*;
use tassel_core::layout::PassMode;

use super::collide::{Collisions, collide};
use super::commit::commit;
use super::constrain::constrain_length;
use super::input::{PassInput, RowInput};
use super::integrate::{Shortcuts, inertia_now, integrate};
use super::joint::{JointState, rest_bone};
use super::push::Response;
use super::row_kernel::RowKernel;
use super::swing_row::SwingRow;
use crate::prefetch::RowPart;

/// The joints are PhysBones if `PHYSBONE`, or else springs.
pub struct Tick<'a, const PHYSBONE: bool> {
    response: Response,
    collides: bool,
    has_nearby: bool,
    shortcuts: Shortcuts,
    pub collisions: &'a mut Collisions,
}

impl<'a, const PHYSBONE: bool> Tick<'a, PHYSBONE> {
    #[inline(always)]
    pub fn new(shared: &PassInput, collisions: &'a mut Collisions) -> Self {
        debug_assert_eq!(shared.pass.mode, PassMode::Tick);
        Self {
            response: Response::new::<PHYSBONE>(shared.globals, shared.pass.contact_share),
            collides: shared.pass.contact_share > 0.0 && shared.globals.contact_iterations > 0,
            has_nearby: !shared.nearby.is_empty(),
            shortcuts: Shortcuts::of(shared.pass),
            collisions,
        }
    }

    /// The first two phases, for one strip: integrate and constrain.
    #[inline(always)]
    pub fn predict<S: Simd>(&self, input: &RowInput<S>, swings: &mut SwingRow, state: &JointState) {
        let strip = input.strip;
        swings.store_rest(strip, &rest_bone(input, &swings.parents.load(strip)));
        strip.reload();
        let inertia = inertia_now(input, self.shortcuts, &state.inertia(strip));
        swings.store_last_tail(strip, inertia.tail);
        let parent = swings.parents.load(strip).rotation;
        let free_bone = integrate::<S, PHYSBONE>(input, self.shortcuts, &swings.rest(strip), &inertia, parent, state);
        strip.reload();
        let swing = constrain_length::<S, PHYSBONE>(input, &swings.rest(strip), free_bone, state.strain(strip));
        swings.store_swing(strip, &swing);
        if strip.bits(input.masks.limited) != 0 {
            strip.reload();
            swings.limits.turn(input, swings.rest(strip).rotation);
            strip.reload();
            let mut swing = swings.swing::<S, PHYSBONE>(input);
            swing.constrain_direction(input, &swings.limits);
            swings.store_pushed(strip, &swing);
        }
    }

    /// The third phase, for all strips.
    #[inline(always)]
    pub fn collide<S: Simd>(&mut self, row: &RowInput<S>, swings: &mut SwingRow, state: &JointState) {
        let RowInput { shared, index, .. } = *row;
        let runs = &shared.program.test_runs[shared.program.runs_of_row[index].range()];
        if self.collides && (self.has_nearby || !runs.is_empty()) {
            for strip in row.strips() {
                let input = &RowInput { strip, ..*row };
                collide::<S, PHYSBONE>(input, runs, self.has_nearby, state, swings, self.response, self.collisions);
            }
        }
    }
}

impl<const PHYSBONE: bool> RowKernel for Tick<'_, PHYSBONE> {
    #[inline(always)]
    fn is_physbone<S: Simd>(_: &RowInput<S>) -> bool {
        PHYSBONE
    }

    #[inline(always)]
    fn run<S: Simd>(&mut self, row: &RowInput<S>, swings: &mut SwingRow, mut state: JointState) {
        let RowInput { shared, index, .. } = *row;
        shared.prefetcher.prefetch_row(index, RowPart::First);
        for strip in row.strips() {
            self.predict(&RowInput { strip, ..*row }, swings, &state);
        }

        shared.prefetcher.prefetch_row(index, RowPart::Second);
        self.collide(row, swings, &state);

        shared.prefetcher.prefetch_row(index, RowPart::Third);
        for strip in row.strips() {
            commit::<S, PHYSBONE>(&RowInput { strip, ..*row }, swings, &mut state);
        }
    }
}
