//! A frame: planning it on the host, recording it, and bringing its results in.

use std::sync::Arc;

use tassel_core::host::driver::FrameDriver;
use tassel_core::host::threads::Threads;
use tassel_core::layout::{ContactRecord, words};
use tassel_model::error::{Result, fatal};

use crate::launch::Recording;
use crate::layout::{Quad, Tally};
use crate::packer::Packer;
use crate::packet::Common;
use crate::page::ResultSizes;
use crate::readback::{Entry, Sources, TIMESTAMPS};
use crate::{GpuSolver, Readback};

/// With more frames' results than this on their way, a step copies none, unless it has contacts to tell of.
pub(crate) const RING_FRAMES: usize = 3;

impl GpuSolver {
    /// Plans a frame, and records it into the caller's `encoder`.
    pub fn record(&mut self, encoder: &mut wgpu::CommandEncoder, driver: FrameDriver) -> Result<()> {
        self.has_lent_steps = true;
        self.guarded(|solver| solver.record_frame(encoder, driver, false))
    }

    /// Records into an encoder of its own, and submits that.
    pub(crate) fn submit(
        &mut self,
        record: impl FnOnce(&mut Self, &mut wgpu::CommandEncoder) -> Result<()>,
    ) -> Result<()> {
        self.guarded(|solver| {
            let mut encoder = solver.gpu().encoder();
            record(solver, &mut encoder)?;
            solver.gpu().queue().submit([encoder.finish()]);
            Ok(())
        })
    }

    /// After a failure here the device no longer has what the host planned, so the error stays.
    fn guarded(&mut self, work: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        self.check()?;
        self.gpu().clone().guarded(|| work(self)).map_err(|error| self.failure.insert(fatal(error)).clone())
    }

    pub(crate) fn check(&self) -> Result<()> {
        self.failure.clone().map_or_else(|| self.gpu().check(), Err)
    }

    pub(crate) fn record_frame(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        driver: FrameDriver,
        may_submit: bool,
    ) -> Result<()> {
        self.uploads.reclaim()?;
        if !std::mem::replace(&mut self.is_arranged, true) {
            self.arrange();
        }
        let globals = driver.frame().globals();
        let gathers_hands = driver.frame().hands && self.pages.len() > 1;
        self.result_layout.frame = driver.frame().number;
        self.result_layout.most_contacts = globals.contact_capacity as usize;
        let pass_of = |index: usize| self.seats[index].loops.of_pass(globals.contact_iterations);
        let looks = self.expects_warm_ups && !may_submit;
        let warming_up: Option<u64> = looks.then(|| driver.warming_up().map(pass_of).sum());
        self.expects_warm_ups &= warming_up != Some(0);
        driver.run(&mut Packer {
            threads: if self.options.parallel { Threads::Rayon } else { Threads::Caller },
            pages: self.pages.len(),
            seats: &mut self.seats,
            batches: &mut self.batches,
            common: Common { globals, limit: self.loop_limit, hand_starts: &self.hand_starts },
            warming_up,
            batch_size: 1,
        });

        for page in &mut self.pages {
            page.results.report = words::<Tally>(1) + words::<ContactRecord>(globals.contact_capacity as usize);
            // This is before any growth of the buffer, which keeps its contents.
            encoder.clear_buffer(page.report.contents(), 0, Some(size_of::<Tally>() as u64));
        }
        self.statistics.submissions =
            self.launch(encoder, Recording { globals, gathers_hands, is_timed: true, may_submit })?;
        if let Some((queries, resolved)) = &self.timer {
            encoder.resolve_query_set(queries, 0..TIMESTAMPS as u32, resolved, 0);
        }
        self.statistics.dispatches = self.launches.len() as u32;
        self.statistics.overloaded_avatars =
            self.batches.iter().flat_map(|batch| &batch.0).map(|packet| packet.overloaded).sum();
        self.statistics.bytes_uploaded = std::mem::take(&mut self.uploads.bytes);
        self.statistics.bytes_read_back = 0;
        // A grab or a neighbour calls for the other solve kernel without warning.
        if !self.launches.is_empty() {
            self.gpu().prepare();
        }

        self.ring.drop_replaced()?;
        // Contacts begin and end in every frame, so none may be skipped.
        let is_wanted = self.options.readback != Readback::Nothing && self.ring.in_flight() < RING_FRAMES;
        if is_wanted || globals.contact_capacity > 0 { self.request_results_if_they_fit(encoder) } else { Ok(()) }
    }

    /// Says where each avatar's output and hands are, after any has come, gone or changed.
    fn arrange(&mut self) {
        let mut hand_start = 0;
        let first_hands = self.pages.iter_mut().map(|page| {
            page.results = ResultSizes::default();
            hand_start += page.hands.end() as u32;
            hand_start - page.hands.end() as u32
        });
        let first_hands: Vec<u32> = first_hands.collect();
        let mut entries = vec![Entry::default(); self.residents.len()];
        self.hand_starts.resize(self.residents.len(), 0);
        for (index, resident) in
            self.residents.iter().enumerate().filter_map(|(index, held)| Some((index, held.as_ref()?)))
        {
            let sizes = &mut self.pages[resident.page].results;
            let start = sizes.output as u32;
            sizes.output += resident.output_words[usize::from(self.result_layout.has_bones)];
            let skin = resident.skin.filter(|_| self.options.readback == Readback::Skinning);
            let quad_words = words::<Quad>(1) as u32;
            let [skin_start, skin_words] =
                skin.map_or([0; 2], |skin| [skin.start, skin.quads].map(|quads| quads * quad_words));
            sizes.skin = sizes.skin.max((skin_start + skin_words) as usize);
            let (page, computes_pose) = (resident.page as u16, resident.computes_pose);
            entries[index] = Entry { is_used: true, page, computes_pose, start, skin_start, skin_words };
            self.seats[index].output = start;
            self.hand_starts[index] = first_hands[resident.page] + resident.hands.map_or(0, |hands| hands.start);
        }
        self.result_layout.entries = Arc::new(entries);
    }

    /// Records what has changed outside steps, into an encoder that uploads nothing else.
    pub(crate) fn upload_edits(&mut self, encoder: &mut wgpu::CommandEncoder) -> Result<()> {
        self.uploads.reclaim()?;
        self.pages.iter_mut().try_for_each(|page| page.flush(&mut self.uploads, encoder))?;
        self.uploads.close(encoder);
        Ok(())
    }

    /// Results that no buffer can hold fail the call that asks for them, and the world goes on.
    pub(crate) fn request_results_if_they_fit(&mut self, encoder: &mut wgpu::CommandEncoder) -> Result<()> {
        if Sources::check_size(self.gpu(), &self.pages).is_err() {
            return Ok(());
        }
        let timestamps = self.timer.as_ref().map(|(_, resolved)| resolved);
        let sources = Sources { result_layout: &self.result_layout, timestamps, pages: &self.pages };
        self.statistics.bytes_read_back += self.ring.request(&mut self.uploads, encoder, sources)?;
        Ok(())
    }

    /// Brings in the newest frame that has arrived, or with contacts the oldest.
    pub(crate) fn receive(&mut self, wait: bool) -> Result<()> {
        self.check()?;
        if wait {
            self.uploads.wait()?;
            self.has_lent_steps = false;
        } else {
            self.gpu().poll(wgpu::PollType::Poll)?;
        }
        // The device still has the results of a last step that did not copy them.
        let wanted = wait || self.options.readback != Readback::Nothing;
        if wanted && self.ring.requested < self.result_layout.frame && self.uploads.reclaim()? {
            Sources::check_size(self.gpu(), &self.pages)?;
            self.submit(Self::request_results_if_they_fit)?;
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
