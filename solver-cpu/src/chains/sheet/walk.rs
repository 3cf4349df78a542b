//! A sheet's task, from its waist to its hem.

use fearless_simd::prelude::*;
use tassel_core::layout::thresholds::FADING_PACE;
use tassel_core::layout::*;
use tassel_core::math::TINY_SQUARED;
use tassel_core::rig::{SheetOp, SheetRow, State};
use tassel_model::build;

use super::column::{Column, share_with_next, share_with_previous};
use super::hinge::{Hinges, find_waist};
use super::inside::{InsideCollider, widen_colliders};
use super::link::link;
use super::settle::{Settled, Settling};
use crate::chains::collide::Collisions;
use crate::chains::commit::commit;
use crate::chains::input::{PassInput, RowInput};
use crate::chains::joint::JointState;
use crate::chains::rows::{publish, start_segments};
use crate::chains::tick::Tick;
use crate::prefetch::RowPart;
use crate::simd::{Strip, kernel, run_kernel};

#[derive(Debug, Default)]
pub struct SheetScratch {
    columns: Vec<Column>,
    inside: Vec<InsideCollider>,
    settled: Settled,
}

/// Ticks the sheet that has these `rows`, and says whether it has. If not, they are to be run as any others are: in a
/// pass that is no tick, and while the avatar's level of detail has no colliders.
#[inline(never)]
pub fn run_sheet<S: Simd>(
    simd: S,
    shared: &PassInput,
    rows: Span,
    state: &mut State,
    transforms: &mut [ModelTransform],
    scratch: &mut SheetScratch,
    collisions: &mut Collisions,
) -> bool {
    build::assert_full();
    let PassInput { pass, program, globals, .. } = *shared;
    if pass.mode != PassMode::Tick || pass.contact_share <= 0.0 {
        state.calms[rows.range()].fill(RowCalm::default());
        return false;
    }
    let sheet = program.sheet_of(rows);
    let SheetScratch { columns, inside, settled } = scratch;
    columns.resize_with(columns.len().max(sheet.columns()), Column::default);
    let columns = &mut columns[..sheet.columns()];
    for (column, first) in columns.iter_mut().zip((0..).step_by(LANES)) {
        column.count = (sheet.settings.strands as usize - first).min(LANES);
    }

    let seconds = globals.tick_seconds * pass.stride as f32;
    let anchor_motion = &shared.center_motions[sheet.settings.anchor as usize];
    let known_motion = (pass.fresh_cores == 0).then_some(anchor_motion);
    let movement = widen_colliders(&sheet.colliders, &collisions.colliders, known_motion, seconds, inside);
    // A hand must be able to drag the tails around the one that it holds.
    let movement = if pass.fresh_cores == 0 && pass.grabs.is_empty() { movement } else { f32::INFINITY };
    let facing = sheet.settings.facing * shared.geometries[rows.start as usize].handedness.0[0];
    let fade_squared = pass.contact_share / globals.contact_correction;
    // A mere share of each push would add up from waist to hem, and crack a returning skirt like a whip.
    let longest_move = (FADING_PACE / (1.0 - fade_squared).max(TINY_SQUARED)).min(sheet.settings.pace) * seconds;
    let walk = Walk {
        shared,
        sheet,
        hinges: Hinges { colliders: inside, facing, slop: globals.contact_slop, fade: fade_squared.sqrt() },
        settling: Settling { anchor_motion, movement, seconds, friction: sheet.settings.friction, longest_move },
    };
    if (rows.start as usize) < program.spring_rows {
        run_kernel!(simd, walk.run(simd, Tick::<false>::new(shared, collisions), columns, settled, state, transforms));
    } else {
        run_kernel!(simd, walk.run(simd, Tick::<true>::new(shared, collisions), columns, settled, state, transforms));
    }
    true
}

struct Walk<'a> {
    shared: &'a PassInput<'a>,
    sheet: &'a SheetOp,
    hinges: Hinges<'a>,
    settling: Settling<'a>,
}

impl<'a> Walk<'a> {
    #[inline(always)]
    fn run<S: Simd, const PHYSBONE: bool>(
        &self,
        simd: S,
        mut tick: Tick<PHYSBONE>,
        columns: &mut [Column],
        settled: &mut Settled,
        state: &mut State,
        transforms: &mut [ModelTransform],
    ) {
        for (depth, rows) in self.sheet.depths().enumerate() {
            for (column, row) in columns.iter_mut().zip(rows) {
                column.grabbed = 0;
                let mut lanes = 0;
                if let Some(row) = self.row_input(simd, row) {
                    lanes = row.row.lanes;
                    let (state, _) = self.states_of::<PHYSBONE>(row.index, state);
                    self.predict(&row, depth == 0, &tick, column, &state, transforms);
                }
                for strip in column.strips(simd).filter(|strip| strip.bits(lanes) == 0) {
                    column.show_ended(strip);
                }
            }
            move_panels(simd, &self.sheet.settings, self.hinges, depth == 0, rows, columns);
            for (column, row) in columns.iter_mut().zip(rows) {
                let Some(row) = self.row_input(simd, row) else { continue };
                let (state, calm) = self.states_of::<PHYSBONE>(row.index, state);
                self.finish(&row, &mut tick, column, settled, state, calm);
                publish(self.shared.program, row.index, row.row, &column.swings, transforms);
            }
        }
    }

    /// Integrates and constrains a row's joints, and shows them in their `column`.
    #[inline(always)]
    fn predict<S: Simd, const PHYSBONE: bool>(
        &self,
        row: &RowInput<S>,
        is_first: bool,
        tick: &Tick<PHYSBONE>,
        column: &mut Column,
        state: &JointState,
        transforms: &[ModelTransform],
    ) {
        self.shared.prefetcher.prefetch_row(row.index, RowPart::First);
        if is_first {
            column.swings.parents.clear(row.strip.simd);
            start_segments(row.strip.simd, self.shared.program, row.row, transforms, &mut column.swings);
        }
        for strip in row.strips() {
            let input = &RowInput { strip, ..*row };
            tick.predict(input, &mut column.swings, state);
            strip.reload();
            column.show::<S, PHYSBONE>(input, self.sheet.settings.thickness);
            if is_first {
                strip.store(&mut column.size, column.swings.rest(strip).size);
            }
        }
    }

    /// Settles a row's joints, collides them and commits them.
    #[inline(always)]
    fn finish<S: Simd, const PHYSBONE: bool>(
        &self,
        row: &RowInput<S>,
        tick: &mut Tick<PHYSBONE>,
        column: &mut Column,
        settled: &mut Settled,
        mut state: JointState,
        calm: &mut RowCalm,
    ) {
        self.shared.prefetcher.prefetch_row(row.index, RowPart::Second);
        for strip in row.strips() {
            let input = &RowInput { strip, ..*row };
            self.settling.settle::<S, PHYSBONE>(input, column, &state, calm, settled, tick.collisions);
        }
        tick.collide(row, &mut column.swings, &state);
        self.shared.prefetcher.prefetch_row(row.index, RowPart::Third);
        for strip in row.strips() {
            let input = &RowInput { strip, ..*row };
            commit::<S, PHYSBONE>(input, &mut column.swings, &mut state);
            strip.reload();
            self.settling.rub(input, settled, &mut state, calm);
            column.keep_tips(input, &state);
        }
    }

    /// `None` if all of its strands have ended.
    #[inline(always)]
    fn row_input<S: Simd>(&self, simd: S, row: &SheetRow) -> Option<RowInput<'a, S>> {
        let shared = self.shared;
        let index = row.row as usize;
        Some(RowInput {
            shared,
            strip: Strip::holding(simd, 0),
            index,
            row: shared.program.rows.get(index)?,
            geometry: &shared.geometries[index],
            masks: &shared.tuning.masks[index],
            settings: &shared.tuning.settings[index],
            rates: &shared.tuning.rates_for(shared.pass.stride)[index],
        })
    }

    #[inline(always)]
    fn states_of<'s, const PHYSBONE: bool>(
        &self,
        row: usize,
        state: &'s mut State,
    ) -> (JointState<'s>, &'s mut RowCalm) {
        let physbone = if PHYSBONE { Some(&mut state.bones[row - self.shared.program.spring_rows]) } else { None };
        (JointState { row: &mut state.rows[row], physbone }, &mut state.calms[row])
    }
}

/// Links and turns all panels of one depth. It is a kernel of its own, as both force models have the same.
#[inline(never)]
fn move_panels<S: Simd>(
    simd: S,
    settings: &SheetSettings,
    hinges: Hinges,
    is_first: bool,
    rows: &[SheetRow],
    columns: &mut [Column],
) {
    kernel(
        simd,
        #[inline(always)]
        || {
            share_with_previous(columns, |column| &mut column.head);
            share_with_previous(columns, |column| &mut column.bone);
            share_with_previous(columns, |column| &mut column.heading);
            share_with_previous(columns, |column| &mut column.lengths);
            link(simd, settings, rows, columns);
            for (column, row) in columns.iter_mut().zip(rows) {
                for strip in column.strips(simd) {
                    if is_first {
                        find_waist(strip, row, column);
                    }
                    hinges.turn(strip, row, column);
                }
            }
            share_with_next(columns, |column| &mut column.next_push);
            share_with_next(columns, |column| &mut column.collider);
        },
    );
}
