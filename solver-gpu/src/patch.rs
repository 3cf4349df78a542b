//! Uploads the rows of a tuning that an edit has rewritten, and leaves the rest on the device as it is.

use std::mem::offset_of;
use std::ops::Range;

use bytemuck::{NoUninit, cast_slice};
use tassel_animation::program::Section;
use tassel_core::host::avatar::Avatar;
use tassel_core::layout::{row_and_lane, words};
use tassel_core::rig::{Chain, Patch, RigExt};

use crate::layout::TuningTables;
use crate::store::Store;

pub struct PatchUpload<'a> {
    pub store: &'a mut Store,
    /// The tuning's first word.
    pub start: u32,
    pub tables: &'a TuningTables,
}

impl PatchUpload<'_> {
    pub fn upload(&mut self, avatar: &Avatar, patch: Patch) {
        match patch {
            Patch::Chain(chain) => self.upload_chain(avatar, chain),
            Patch::Collider(collider) => {
                for index in avatar.rig.chain_cells().operations_of(collider) {
                    self.put(self.tables.colliders, &avatar.tuning.colliders, index..index + 1);
                }
            }
        }
    }

    fn upload_chain(&mut self, Avatar { rig, tuning, .. }: &Avatar, chain: Chain) {
        let Some(number) = rig.chain_cells().number_of(chain) else { return };
        let tables = self.tables;
        let joints = rig.chain_cells().joints(number);
        let continuous = self.start + (offset_of!(TuningTables, continuous) / 4) as u32;
        self.store.edit(continuous, &[tuning.any.continuous]);

        let rows = runs(joints.iter().map(|joint| row_and_lane(joint.cell).0));
        for run in rows {
            self.put(tables.masks, &tuning.masks, run.clone());
            self.put(tables.settings, &tuning.settings, run.clone());
            // These two hold all rows once for each stride, and once for each global collider.
            let repeated = |copy: usize| copy * tuning.masks.len() + run.start..copy * tuning.masks.len() + run.end;
            for stride in 0..tuning.strides as usize {
                self.put(tables.rates, &tuning.rates, repeated(stride));
            }
            for global in 0..tuning.hands.globals().len() {
                self.put(tables.global_lanes, &tuning.global_lanes, repeated(global));
            }
        }
        for run in runs(joints.iter().map(|joint| rig.program().cells[joint.cell as usize].involved as usize)) {
            self.put(tables.ignores_rotation, &tuning.ignores_rotation, run);
        }
    }

    fn put<T: NoUninit>(&mut self, table: Section, records: &[T], range: Range<usize>) {
        self.store.edit(self.start + table.start + words::<T>(range.start) as u32, cast_slice(&records[range]));
    }
}

/// Joins indices into ranges, since each upload is a command of its own.
fn runs(indices: impl Iterator<Item = usize>) -> Vec<Range<usize>> {
    let mut indices: Vec<usize> = indices.collect();
    indices.sort_unstable();
    indices.chunk_by(|a, b| b - a <= 1).map(|run| run[0]..run[run.len() - 1] + 1).collect()
}
