//! Keeps neighbouring strands from parting.

use fearless_simd::prelude::*;
use tassel_core::layout::SheetSettings;
use tassel_core::layout::thresholds::LINK_SHARE;
use tassel_core::rig::SheetRow;

use super::column::*;
use crate::simd::{Strip, Vector};

/// Pulls the tails of each taut panel together. `rows` are those of one depth.
#[inline(always)]
pub fn link<S: Simd>(simd: S, settings: &SheetSettings, rows: &[SheetRow], columns: &mut [Column]) {
    for (column, row) in columns.iter_mut().zip(rows) {
        for strip in column.strips(simd) {
            let pull = pull(strip, settings, row, column);
            store_vector(strip, &mut column.pull, OWN_PANEL, pull);
        }
    }
    share_with_next(columns, |column| &mut column.pull);
    for column in columns.iter_mut() {
        for strip in column.strips(simd) {
            let pulled = load_vector(strip, &column.pull, OWN_PANEL) - load_vector(strip, &column.pull, PREVIOUS_PANEL);
            let pulled = Vector::select(strip.mask_of_row(column.grabbed), strip.splat_vector([0.0; 3]), pulled);
            strip.store_vector(&mut column.pulled, pulled);
            let bone = load_vector(strip, &column.bone, OWN_STRAND) + pulled;
            store_vector(strip, &mut column.bone, OWN_STRAND, bone);
        }
    }
    share_with_previous(columns, |column| &mut column.bone);
}

/// How far each strand's tail moves towards the next one's, which moves back as far.
#[inline(always)]
fn pull<S: Simd>(strip: Strip<S>, settings: &SheetSettings, row: &SheetRow, column: &Column) -> Vector<S> {
    let own_tail = load_vector(strip, &column.head, OWN_STRAND) + load_vector(strip, &column.bone, OWN_STRAND);
    let next_tail = load_vector(strip, &column.head, NEXT_STRAND) + load_vector(strip, &column.bone, NEXT_STRAND);
    let apart = next_tail - own_tail;
    let taut_width = strip.load(&row.width) * strip.load(&column.size) * settings.taut;
    let excess = strip.splat(1.0) - taut_width / apart.length_squared().sqrt();
    let length = &column.lengths[0];
    let both_swing = length.load(strip, OWN_STRAND).simd_gt(0.0) & length.load(strip, NEXT_STRAND).simd_gt(0.0);
    let pulls = strip.mask_of_row(row.panels) & both_swing & excess.simd_gt(0.0);
    Vector::select(pulls, apart * (excess * (LINK_SHARE * settings.link)), strip.splat_vector([0.0; 3]))
}
