//! A task of rows: each lane walks unbranched runs of joints from root to tip, and hands each joint's transform on to
//! the next.

use std::ops::Range;

use fearless_simd::prelude::*;
use tassel_core::layout::*;
use tassel_core::rig::State;

use super::attach::attach;
use super::collide::Collisions;
use super::input::{PassInput, RowInput};
use super::joint::JointState;
use super::push::Response;
use super::tick::tick;
use super::transforms::ModelTransforms;
use crate::prefetch::RowPart;
use crate::simd::{Strip, run_kernel};

/// Runs `rows`, which are all of springs or all of PhysBones.
#[inline(always)]
pub fn run_rows<S: Simd>(
    simd: S,
    shared: &PassInput,
    rows: Range<usize>,
    state: &mut State,
    transforms: &mut [ModelTransform],
    collisions: &mut Collisions,
) {
    let spring_rows = shared.program.spring_rows;
    debug_assert!(rows.end <= spring_rows || rows.start >= spring_rows, "a task has one force model");
    if shared.pass.mode != PassMode::Tick {
        run_kernel!(simd, walk_rows(simd, shared, rows, state, transforms, Attach));
    } else if rows.start < spring_rows {
        run_kernel!(simd, walk_rows(simd, shared, rows, state, transforms, Tick::<false>::new(shared, collisions)));
    } else {
        run_kernel!(simd, walk_rows(simd, shared, rows, state, transforms, Tick::<true>::new(shared, collisions)));
    }
}

#[inline(always)]
fn walk_rows<S: Simd, K: JointKernel>(
    simd: S,
    shared: &PassInput,
    rows: Range<usize>,
    state: &mut State,
    transforms: &mut [ModelTransform],
    mut kernel: K,
) {
    let PassInput { pass, program, tuning, geometries, prefetcher, .. } = *shared;
    // Tables of one known length need no bounds checks in the loop.
    let program_rows = &program.rows[..rows.end];
    let geometries = &geometries[..rows.end];
    let masks = &tuning.masks[..rows.end];
    let settings = &tuning.settings[..rows.end];
    let rates = &tuning.rates_for(pass.stride)[..rows.end];
    let row_states = &mut state.rows[..rows.end];
    // A strip goes through all of the rows before the next begins, so that `parent` stays in registers.
    for strip in Strip::all(simd) {
        let mut parent = ModelTransforms::splat(strip, &ModelTransform::ORIGIN);
        for index in rows.clone() {
            let row = &program_rows[index];
            prefetcher.prefetch_row(strip, index, RowPart::First);
            if strip.bits(row.lanes) == 0 {
                continue;
            }
            let masks = &masks[index];
            debug_assert_eq!((masks.swings | masks.holds | row.published) & !row.lanes, 0, "an empty lane is inert");
            debug_assert_eq!(masks.swings & masks.holds, 0, "a joint swings or holds, not both");

            // A lane that begins a new segment takes its parent from an earlier task, not from the row above.
            for start in &program.refs[row.starts.range()] {
                let bits = strip.bits(start.lanes);
                if bits != 0 {
                    let segment_parent = ModelTransforms::splat(strip, &transforms[start.index as usize]);
                    parent = ModelTransforms::select(strip.mask(bits), segment_parent, parent);
                }
            }

            let geometry = &geometries[index];
            let settings = &settings[index];
            let input = RowInput { shared, strip, index, row, geometry, masks, settings, rates: &rates[index] };
            let physbone =
                if K::is_physbone(&input) { Some(&mut state.bones[index - program.spring_rows]) } else { None };
            parent = kernel.run(&input, &parent, JointState { row: &mut row_states[index], physbone });

            let published = strip.bits(row.published);
            if published != 0 {
                parent.publish(strip, published, &program.cells[index * LANES..], transforms);
            }
        }
    }
}

/// What a walk does at each strip of each row.
trait JointKernel {
    fn is_physbone<S: Simd>(input: &RowInput<S>) -> bool;

    fn run<S: Simd>(
        &mut self,
        input: &RowInput<S>,
        parent: &ModelTransforms<S>,
        state: JointState,
    ) -> ModelTransforms<S>;
}

/// Ticks are nearly all of the work, so each force model is compiled into a kernel of its own.
struct Tick<'a, const PHYSBONE: bool> {
    response: Option<Response>,
    collisions: &'a mut Collisions,
}

impl<'a, const PHYSBONE: bool> Tick<'a, PHYSBONE> {
    #[inline(always)]
    fn new(shared: &PassInput, collisions: &'a mut Collisions) -> Self {
        Self { response: Response::new::<PHYSBONE>(shared.globals, shared.pass.contact_share), collisions }
    }
}

impl<const PHYSBONE: bool> JointKernel for Tick<'_, PHYSBONE> {
    #[inline(always)]
    fn is_physbone<S: Simd>(_: &RowInput<S>) -> bool {
        PHYSBONE
    }

    #[inline(always)]
    fn run<S: Simd>(
        &mut self,
        input: &RowInput<S>,
        parent: &ModelTransforms<S>,
        state: JointState,
    ) -> ModelTransforms<S> {
        tick::<S, PHYSBONE>(input, parent, state, self.response, self.collisions)
    }
}

struct Attach;

impl JointKernel for Attach {
    #[inline(always)]
    fn is_physbone<S: Simd>(input: &RowInput<S>) -> bool {
        input.index >= input.shared.program.spring_rows
    }

    #[inline(always)]
    fn run<S: Simd>(
        &mut self,
        input: &RowInput<S>,
        parent: &ModelTransforms<S>,
        state: JointState,
    ) -> ModelTransforms<S> {
        attach(input, parent, state)
    }
}
