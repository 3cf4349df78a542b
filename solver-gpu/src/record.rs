//! A frame: planning it on the host, recording it, and bringing its results in.

use tassel_core::host::driver::FrameDriver;
use tassel_core::layout::{ContactRecord, words};
use tassel_model::error::Result;

use crate::layout::{AVATARS_PER_WORKGROUP, Tally};
use crate::packer::Packer;
use crate::page::Page;
use crate::readback::{Sources, TIMESTAMPS};
use crate::{GpuSolver, Readback};

/// With more frames' results than this on their way, a step copies none.
pub(crate) const RING_FRAMES: usize = 3;
/// Contacts begin and end in every frame, so none may be skipped: this far ahead of the device, a step waits.
const RING_FRAMES_WITH_CONTACTS: usize = 48;

impl GpuSolver {
    /// Plans a frame, and records it into `encoder`.
    pub fn record(&mut self, encoder: &mut wgpu::CommandEncoder, driver: FrameDriver) -> Result<()> {
        self.guarded(|solver| {
            solver.uploads.reclaim()?;
            let mut packer = Packer {
                readback: solver.options.readback,
                pages: &mut solver.pages,
                residents: &mut solver.residents,
                hands: &solver.hands,
                result_layout: &mut solver.result_layout,
            };
            driver.run(&mut packer);
            solver.pages.iter_mut().for_each(|page| page.packet.end(solver.loop_limit));
            solver.encode(encoder)
        })
    }

    /// Records into an encoder of its own, and submits that.
    pub(crate) fn submit(
        &mut self,
        record: impl FnOnce(&mut Self, &mut wgpu::CommandEncoder) -> Result<()>,
    ) -> Result<()> {
        self.guarded(|solver| {
            let descriptor = wgpu::CommandEncoderDescriptor { label: Some("tassel") };
            let mut encoder = solver.gpu().device().create_command_encoder(&descriptor);
            record(solver, &mut encoder)?;
            solver.gpu().queue().submit([encoder.finish()]);
            Ok(())
        })
    }

    /// After a failure here the device no longer has what the host planned, so the error stays.
    fn guarded(&mut self, work: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        self.failure.clone().map_or(Ok(()), Err)?;
        self.gpu().clone().guarded(|| work(self)).inspect_err(|error| self.failure = Some(error.clone()))
    }

    fn encode(&mut self, encoder: &mut wgpu::CommandEncoder) -> Result<()> {
        for page in &mut self.pages {
            self.loop_limit.check("a tick with all that touches its avatar", page.packet.longest_pass)?;
            page.reserve_frame(&mut self.uploads)?;
        }
        self.report_store
            .reserve(&mut self.uploads, words::<Tally>(1) + words::<ContactRecord>(self.result_layout.most_contacts))?;
        self.flush(encoder)?;
        // An upload rather than a clear, so that every step has a chunk whose return says that it has run.
        self.uploads.write(encoder, &self.report_store.buffer, 0, bytemuck::cast_slice(&[Tally::default()]))?;
        let poses = self.poses.as_ref().unwrap_or(&self.no_poses);
        for page in self.pages.iter_mut().filter(|page| page.avatars > 0) {
            page.upload(&page.packet, &mut self.uploads, encoder)?;
            page.bind(&self.uploads.gpu, [&self.hands.store.buffer, &self.report_store.buffer, poses]);
        }
        self.uploads.close(encoder);
        self.statistics.bytes_uploaded = std::mem::take(&mut self.uploads.bytes);
        self.statistics.bytes_read_back = 0;
        self.statistics.dispatches = self.dispatch(encoder);

        self.ring.drop_replaced()?;
        if self.result_layout.most_contacts > 0 {
            if self.ring.in_flight() >= RING_FRAMES_WITH_CONTACTS {
                self.gpu().wait_until(|| self.ring.has_arrived(0))?;
            }
        } else if self.options.readback == Readback::Nothing || self.ring.in_flight() >= RING_FRAMES {
            return Ok(());
        }
        self.request_results(encoder)
    }

    /// Records what has changed outside steps.
    pub(crate) fn flush(&mut self, encoder: &mut wgpu::CommandEncoder) -> Result<()> {
        self.hands.store.flush(&mut self.uploads, encoder)?;
        self.report_store.flush(&mut self.uploads, encoder)?;
        self.pages.iter_mut().try_for_each(|page| page.flush(&mut self.uploads, encoder))
    }

    /// Records the three kernels, and returns how many dispatches they have. All hands are placed before any page is
    /// solved, since hands reach across pages.
    fn dispatch(&self, encoder: &mut wgpu::CommandEncoder) -> u32 {
        let kernels = self.gpu().kernels();
        let mut dispatches = 0;
        let solve = |page: &Page| if page.packet.extras { &kernels.solve } else { &kernels.solve_plain };
        for (number, label) in (0..).zip(["tassel pose", "tassel solve", "tassel finish"]) {
            let timestamp_writes = self.timer.as_ref().map(|(query_set, _)| wgpu::ComputePassTimestampWrites {
                query_set,
                beginning_of_pass_write_index: Some(2 * number),
                end_of_pass_write_index: Some(2 * number + 1),
            });
            let mut pass =
                encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: Some(label), timestamp_writes });
            for (page, group) in self.pages.iter().filter_map(|page| Some((page, page.bind_group()?))) {
                let (pipeline, times) = match number {
                    0 => (&kernels.pose, 1),
                    1 => (solve(page), page.packet.solve_dispatches as u32),
                    _ => (&kernels.finish, 1),
                };
                pass.set_pipeline(pipeline);
                pass.set_bind_group(0, group, &[]);
                (0..times).for_each(|_| {
                    pass.dispatch_workgroups((page.avatars as u32).div_ceil(AVATARS_PER_WORKGROUP), 1, 1)
                });
                dispatches += times;
            }
        }
        if let Some((queries, resolved)) = &self.timer {
            encoder.resolve_query_set(queries, 0..TIMESTAMPS as u32, resolved, 0);
        }
        dispatches
    }

    pub(crate) fn request_results(&mut self, encoder: &mut wgpu::CommandEncoder) -> Result<()> {
        let sources = Sources {
            result_layout: &self.result_layout,
            timestamps: self.timer.as_ref().map(|(_, resolved)| resolved),
            report: &self.report_store.buffer,
            pages: &self.pages,
        };
        self.statistics.bytes_read_back += self.ring.request(&mut self.uploads, encoder, sources)?;
        Ok(())
    }

    /// Brings in the newest frame that has arrived, or with contacts the oldest.
    pub(crate) fn receive(&mut self, wait: bool) -> Result<()> {
        self.failure.clone().map_or(Ok(()), Err)?;
        if wait {
            self.uploads.wait()?;
        } else {
            self.gpu().poll(wgpu::PollType::Poll)?;
        }
        // The device still has the results of a last step that did not copy them.
        let wanted = wait || self.options.readback != Readback::Nothing;
        if wanted && self.ring.requested < self.result_layout.frame && self.uploads.reclaim()? {
            self.submit(Self::request_results)?;
        }
        if let Some(last) = self.ring.in_flight().checked_sub(1).filter(|_| wait) {
            self.gpu()
                .wait_until(|| (0..=last).try_fold(true, |all, frame| Ok(all && self.ring.has_arrived(frame)?)))?;
        }
        self.gpu().clone().guarded(|| {
            self.ring.drop_replaced()?;
            if self.ring.advance()? {
                self.ring.fill(&mut self.report);
            }
            Ok(())
        })
    }
}
