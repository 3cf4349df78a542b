//! A tuning's tables.

use bytemuck::cast_slice;
use tassel_core::layout::*;
use tassel_core::rig::{Rig, RigExt, Tuning};

use super::blob::Blob;
use super::modifiers::{modifier_quads, restored_quads};
use super::walk::MatrixWalk;
use crate::layout::*;

/// What the host keeps of them. Addresses count from the first table.
#[derive(Clone, Copy)]
pub struct CompiledTuning {
    pub tables: TuningTables,
    pub counts: TuningCounts,
}

pub fn compile_tuning(rig: &Rig, tuning: &Tuning) -> (Vec<Quad>, CompiledTuning) {
    let mut drives = vec![Drive { cell: NONE, stretched_by: NONE, late: NONE }; rig.program().slots.nodes.len()];
    for &Driven { slot, cell, stretched_by, late, .. } in &tuning.driven {
        drives[slot as usize] = Drive { cell, stretched_by, late };
    }
    let modifiers = tuning.modifiers.as_ref().map(|modifiers| &modifiers.program);
    let restored = modifiers.map(restored_quads).unwrap_or_default();
    let late_reads = modifiers.map_or(&[][..], |modifiers| &modifiers.late_reads);
    let late_writes = modifiers.map_or(&[][..], |modifiers| &modifiers.late_writes);
    let hands = &tuning.hands;
    let walk = MatrixWalk::new(&hands.walk, &hands.parts.iter().map(|part| part.walk).collect::<Vec<_>>());
    let output = |&part: &usize| {
        let HandOp { start, end, radius, .. } = hands.parts[part];
        HandOutput { start, radius, end, part: part as u32, taper: hands.tapers[part] }
    };

    let mut blob = Blob::default();
    let tables = TuningTables {
        masks: blob.rows(&cell_masks(&tuning.masks)),
        settings: blob.rows(&quads_of_rows(&tuning.settings)),
        rates: blob.rows(&quads_of_rows(&tuning.rates)),
        collider_settings: blob.push(&collider_quads(&tuning.colliders)),
        ignores_rotation: blob.words(&tuning.ignores_rotation),
        parameters: blob.records(&tuning.parameters).start,
        parameter_cells: blob.words(&tuning.parameter_cells),
        drives: blob.records(&drives).start,
        restored: blob.words(&restored),
        modifiers: blob.push(&modifiers.map(modifier_quads).unwrap_or_default()),
        late_reads: blob.words(late_reads),
        late_writes: blob.words(late_writes),
        hand_walk: blob.records(&walk.operations).start,
        hand_outputs: blob.records(&walk.outputs.iter().map(output).collect::<Vec<_>>()).start,
        global_lanes: blob.words(&tuning.global_lanes),
    };
    let counts = TuningCounts {
        parameter_count: tuning.parameters.len() as u32,
        has_modifiers: modifiers.is_some().into(),
        restored_count: restored.len() as u32,
        late_count: late_writes.len() as u32,
        late_read_count: late_reads.len() as u32,
        hand_steps: walk.steps() as u32,
        second_hand: hands.second_hand as u32,
        first_global: hands.first_global as u32,
        part_count: hands.parts.len() as u32,
        shared_parts: walk.shared_quads as u32,
    };
    (blob.0, CompiledTuning { tables, counts })
}

/// Turns each row's bit for each lane into each cell's bit for each mask.
pub fn cell_masks(rows: &[RowMasks]) -> Vec<Quad> {
    let of_cell = |row: &RowMasks, lane: usize| {
        let masks: &[u32] = cast_slice(std::slice::from_ref(row));
        masks.iter().enumerate().map(|(bit, &mask)| u32::from(has_lane(mask, lane)) << bit).sum()
    };
    let words: Vec<u32> = rows.iter().flat_map(|row| (0..LANES).map(move |lane| of_cell(row, lane))).collect();
    quads_of_words(&words)
}

/// Each collider's resting shape and then its local one, so that a kernel loads either alone.
pub fn collider_quads(colliders: &[ColliderSettings]) -> Vec<Quad> {
    quads_of_records(&colliders.iter().flat_map(|shapes| [shapes.resting, shapes.local]).collect::<Vec<_>>())
}
