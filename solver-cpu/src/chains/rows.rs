//! A task of rows: each lane walks unbranched runs of joints from root to tip, and hands each joint's transform on to
//! the next.

use std::ops::Range;

use fearless_simd::prelude::*;
use tassel_core::layout::*;
use tassel_core::rig::{Program, State};
use tassel_model::build;

use super::attach::attach;
use super::collide::Collisions;
use super::input::{PassInput, RowInput};
use super::joint::JointState;
use super::row_kernel::RowKernel;
use super::swing_row::SwingRow;
use super::tick::Tick;
use crate::simd::{Strip, each_lane, run_kernel};

/// Runs `rows`, which are all of springs or all of PhysBones.
#[inline(always)]
pub fn run_rows<S: Simd>(
    simd: S,
    shared: &PassInput,
    rows: Range<usize>,
    state: &mut State,
    transforms: &mut [ModelTransform],
    swings: &mut SwingRow,
    collisions: &mut Collisions,
) {
    let spring_rows = shared.program.spring_rows;
    debug_assert!(rows.end <= spring_rows || rows.start >= spring_rows, "a task has one force model");
    // Ticks are nearly all of the work, so each force model is compiled into a kernel of its own.
    if shared.pass.mode != PassMode::Tick {
        run_kernel!(simd, walk_rows(simd, shared, rows, state, transforms, swings, Attach));
    } else if rows.start < spring_rows {
        run_kernel!(
            simd,
            walk_rows(simd, shared, rows, state, transforms, swings, Tick::<false>::new(shared, collisions))
        );
    } else {
        build::assert_full();
        run_kernel!(
            simd,
            walk_rows(simd, shared, rows, state, transforms, swings, Tick::<true>::new(shared, collisions))
        );
    }
}

#[inline(always)]
fn walk_rows<S: Simd, K: RowKernel>(
    simd: S,
    shared: &PassInput,
    rows: Range<usize>,
    state: &mut State,
    transforms: &mut [ModelTransform],
    swings: &mut SwingRow,
    mut kernel: K,
) {
    let PassInput { pass, program, tuning, geometries, .. } = *shared;
    // Tables of one known length need no bounds checks in the loop.
    let program_rows = &program.rows[..rows.end];
    let geometries = &geometries[..rows.end];
    let masks = &tuning.masks[..rows.end];
    let settings = &tuning.settings[..rows.end];
    let rates = &tuning.rates_for(pass.stride)[..rows.end];
    let row_states = &mut state.rows[..rows.end];
    let strip = Strip::holding(simd, 0);
    // Empty lanes compute too, and must not do so on another avatar's numbers.
    swings.parents.clear(simd);
    for index in rows {
        let row = &program_rows[index];
        let masks = &masks[index];
        debug_assert_eq!((masks.swings | masks.holds | row.published) & !row.lanes, 0, "an empty lane is inert");
        debug_assert_eq!(masks.swings & masks.holds, 0, "a joint swings or holds, not both");

        start_segments(simd, program, row, transforms, swings);
        let geometry = &geometries[index];
        let settings = &settings[index];
        let input = RowInput { shared, strip, index, row, geometry, masks, settings, rates: &rates[index] };
        let physbone = if K::is_physbone(&input) { Some(&mut state.bones[index - program.spring_rows]) } else { None };
        kernel.run(&input, swings, JointState { row: &mut row_states[index], physbone });

        publish(program, index, row, swings, transforms);
    }
}

/// A lane that begins a new segment takes its parent from an earlier task, not from the row above.
#[inline(always)]
pub fn start_segments<S: Simd>(
    simd: S,
    program: &Program,
    row: &Row,
    transforms: &[ModelTransform],
    swings: &mut SwingRow,
) {
    if !row.starts.is_empty() {
        for start in &program.refs[row.starts.range()] {
            let start_transform = &transforms[start.index as usize];
            for strip in Strip::each_with(simd, start.lanes) {
                swings.parents.set(strip, strip.mask_of_row(start.lanes), start_transform);
            }
        }
    }
}

/// Hands the joints of row `index` that later tasks hang from to those.
#[inline(always)]
pub fn publish(program: &Program, index: usize, row: &Row, swings: &SwingRow, transforms: &mut [ModelTransform]) {
    for lane in each_lane(row.published) {
        transforms[program.cells[index * LANES + lane].transform as usize] = swings.parents.lane(lane % LANES);
    }
}

struct Attach;

impl RowKernel for Attach {
    #[inline(always)]
    fn is_physbone<S: Simd>(row: &RowInput<S>) -> bool {
        build::FULL && row.index >= row.shared.program.spring_rows
    }

    #[inline(always)]
    fn run<S: Simd>(&mut self, row: &RowInput<S>, swings: &mut SwingRow, mut state: JointState) {
        for strip in row.strips() {
            attach(&RowInput { strip, ..*row }, &mut swings.parents, &mut state);
        }
    }
}
