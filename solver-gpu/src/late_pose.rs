//! Shows poses that were written after the step, by running a frame's first and last kernel on a packet of their own.

use tassel_core::host::avatar::Avatar;
use tassel_core::layout::{Globals, words};
use tassel_model::error::{Error, Result};
use tassel_model::transform::Transform;

use crate::GpuSolver;
use crate::layout::AVATARS_PER_WORKGROUP;
use crate::record::RING_FRAMES;

impl GpuSolver {
    pub(crate) fn record_late_poses(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        avatars: &mut dyn ExactSizeIterator<Item = (usize, &Avatar)>,
    ) -> Result<()> {
        self.uploads.reclaim()?;
        for page in &mut self.pages {
            page.late_packet.begin(avatars.len().min(page.avatars), Globals::default(), self.result_layout.has_bones);
        }
        for (index, avatar) in avatars {
            self.pack_late_pose(index, avatar)?;
        }
        for page in &mut self.pages {
            page.late_packet.end(self.loop_limit);
            page.reserve_frame(&mut self.uploads)?;
        }
        self.flush(encoder)?;
        let poses = self.poses.as_ref().unwrap_or(&self.no_poses);
        for page in self.pages.iter_mut().filter(|page| page.late_packet.jobs() > 0) {
            page.upload(&page.late_packet, &mut self.uploads, encoder)?;
            page.bind(&self.uploads.gpu, [&self.hands.store.buffer, &self.report_store.buffer, poses]);
        }
        self.uploads.close(encoder);
        self.dispatch_late_poses(encoder);

        if !self.result_layout.has_bones {
            return Ok(());
        }
        // The frame is to be copied again: now, or else when its results are asked for.
        self.ring.requested = self.ring.requested.min(self.result_layout.frame - 1);
        self.ring.drop_replaced()?;
        if self.ring.in_flight() < RING_FRAMES { self.request_results(encoder) } else { Ok(()) }
    }

    /// Its output goes over the step's, or after all of that if the step sent no animated pose for it.
    fn pack_late_pose(&mut self, index: usize, avatar: &Avatar) -> Result<()> {
        let resident = self.residents[index].as_ref().ok_or(Error::StaleId("avatar"))?;
        let page = &mut self.pages[resident.page];
        let entry = &mut self.result_layout.entries[index];
        if self.result_layout.has_bones && !entry.computes_pose {
            let pose_words = if resident.computes_pose { 0 } else { words::<Transform>(avatar.input.written.len()) };
            entry.computes_pose = true;
            entry.start = page.packet.output_words as u32;
            page.packet.output_words += resident.output_words[1] + pose_words;
        }
        page.late_packet.add_late(avatar, resident, entry.start);
        Ok(())
    }

    fn dispatch_late_poses(&self, encoder: &mut wgpu::CommandEncoder) {
        let kernels = self.gpu().kernels();
        let descriptor = wgpu::ComputePassDescriptor { label: Some("tassel late poses"), timestamp_writes: None };
        let mut pass = encoder.begin_compute_pass(&descriptor);
        for page in self.pages.iter().filter(|page| page.late_packet.jobs() > 0) {
            pass.set_bind_group(0, page.bind_group(), &[]);
            for pipeline in [&kernels.pose, &kernels.finish] {
                pass.set_pipeline(pipeline);
                pass.dispatch_workgroups(page.late_packet.jobs().div_ceil(AVATARS_PER_WORKGROUP), 1, 1);
            }
        }
    }
}
