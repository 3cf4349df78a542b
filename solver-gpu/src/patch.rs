//! Uploads the rows of a tuning that an edit has rewritten, and leaves the rest on the device as it is.

use std::ops::Range;

use tassel_core::host::avatar::Avatar;
use tassel_core::layout::{LANES, RowRates, RowSettings, row_and_lane};
use tassel_core::rig::{Chain, Patch, RigExt};

use crate::layout::{TuningTables, quads_of_rows, quads_of_words, row_quads};
use crate::store::Store;
use crate::tables::{cell_masks, collider_quads};

pub struct PatchUpload<'a> {
    pub store: &'a mut Store,
    /// Their addresses in that store.
    pub tables: TuningTables,
}

impl PatchUpload<'_> {
    pub fn upload(&mut self, avatar: &Avatar, patch: Patch) {
        match patch {
            Patch::Chain(chain) => self.upload_chain(avatar, chain),
            Patch::Collider(collider) => {
                for index in avatar.rig.chain_cells().operations_of(collider) {
                    let quads = collider_quads(&avatar.tuning.colliders[index..=index]);
                    self.store.edit(self.tables.collider_settings + (index * quads.len()) as u32, &quads);
                }
            }
        }
    }

    fn upload_chain(&mut self, Avatar { rig, tuning, .. }: &Avatar, chain: Chain) {
        let Some(number) = rig.chain_cells().number_of(chain) else { return };
        let tables = self.tables;
        let joints = rig.chain_cells().joints(number);
        let rows = runs(joints.iter().map(|joint| row_and_lane(joint.cell).0));
        for run in rows {
            self.store.edit(tables.masks + (run.start * LANES / 4) as u32, &cell_masks(&tuning.masks[run.clone()]));
            let settings = quads_of_rows(&tuning.settings[run.clone()]);
            self.store.edit(tables.settings + row_quads::<RowSettings>(run.start) as u32, &settings);
            // These two hold all rows once for each stride, and once for each global collider.
            let repeated = |copy: usize| copy * tuning.masks.len() + run.start..copy * tuning.masks.len() + run.end;
            for stride in 0..tuning.strides as usize {
                let start = tables.rates + row_quads::<RowRates>(repeated(stride).start) as u32;
                self.store.edit(start, &quads_of_rows(&tuning.rates[repeated(stride)]));
            }
            for global in 0..tuning.hands.globals().len() {
                self.put_words(tables.global_lanes, &tuning.global_lanes, repeated(global));
            }
        }
        for run in runs(joints.iter().map(|joint| rig.program().cells[joint.cell as usize].involved as usize)) {
            self.put_words(tables.ignores_rotation, &tuning.ignores_rotation, run);
        }
    }

    /// With their neighbours in the same quads.
    fn put_words(&mut self, table: u32, words: &[u32], range: Range<usize>) {
        let quads = quads_of_words(&words[range.start / 4 * 4..range.end.next_multiple_of(4).min(words.len())]);
        self.store.edit(table + (range.start / 4) as u32, &quads);
    }
}

/// Joins indices into ranges, since each upload is a command of its own.
fn runs(indices: impl Iterator<Item = usize>) -> Vec<Range<usize>> {
    let mut indices: Vec<usize> = indices.collect();
    indices.sort_unstable();
    indices.chunk_by(|a, b| b - a <= 1).map(|run| run[0]..run[run.len() - 1] + 1).collect()
}
