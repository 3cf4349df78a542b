//! Shows poses that were written after the step, by running a frame's first and last kernel on a packet of their own.

use std::sync::Arc;

use tassel_core::host::avatar::Avatar;
use tassel_core::layout::{Globals, words};
use tassel_model::error::{Error, Result};
use tassel_model::transform::Transform;

use crate::GpuSolver;
use crate::launch::Recording;
use crate::packer::clear_packets;
use crate::record::RING_FRAMES;

impl GpuSolver {
    pub(crate) fn record_late_poses(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        avatars: &mut dyn ExactSizeIterator<Item = (usize, &Avatar)>,
    ) -> Result<()> {
        self.uploads.reclaim()?;
        let batches = self.batches.len().max(1);
        clear_packets(&mut self.batches, batches, self.pages.len());
        for (index, avatar) in avatars {
            self.pack_late_pose(index, avatar)?;
        }
        let recording =
            Recording { globals: Globals::default(), gathers_hands: false, is_timed: false, may_submit: true };
        self.launch(encoder, recording)?;

        if !self.result_layout.has_bones {
            return Ok(());
        }
        // The frame is to be copied again: now, or else when its results are asked for.
        self.ring.requested = self.ring.requested.min(self.result_layout.frame - 1);
        self.ring.drop_replaced()?;
        if self.ring.in_flight() < RING_FRAMES { self.request_results_if_they_fit(encoder) } else { Ok(()) }
    }

    /// Its output goes over the step's, or after all of that if the step sent no animated pose for it.
    fn pack_late_pose(&mut self, index: usize, avatar: &Avatar) -> Result<()> {
        let resident = self.residents[index].as_ref().ok_or(Error::StaleId("avatar"))?;
        if self.result_layout.has_bones && !self.result_layout.entries[index].computes_pose {
            let output = &mut self.pages[resident.page].results.output;
            let entry = &mut Arc::make_mut(&mut self.result_layout.entries)[index];
            let pose_words = if resident.computes_pose { 0 } else { words::<Transform>(avatar.input.written.len()) };
            entry.computes_pose = true;
            entry.start = *output as u32;
            *output += resident.output_words[1] + pose_words;
            self.is_arranged = false;
        }
        let output = self.result_layout.entries[index].start;
        self.batches[0].0[resident.page].add_late(index, avatar, &mut self.seats[index], output);
        Ok(())
    }
}
