//! From the batches' packets to dispatches: uploading each page's, and recording the kernels.

use bytemuck::cast_slice;
use tassel_core::layout::Globals;
use tassel_model::error::Result;
use tassel_shaders::Kernel;

use crate::GpuSolver;
use crate::kernels::Stage;
use crate::layout::{AVATARS_PER_WORKGROUP, Dispatch, Job, Quad, push_record, quads};
use crate::list::List;
use crate::loop_bounds::SUBMISSION_ITERATIONS;
use crate::packer::BatchPackets;
use crate::packet::{Jobs, Packet};
use crate::schedule::{Launch, Scheduler, Totals};

/// What the kernels of a frame, or of its late poses, are recorded with.
#[derive(Clone, Copy)]
pub struct Recording {
    pub globals: Globals,
    pub gathers_hands: bool,
    pub is_timed: bool,
    /// Whether the encoder is ours, so that what it has so far can be submitted.
    pub may_submit: bool,
}

fn packets_of(batches: &[BatchPackets], page: usize) -> impl Iterator<Item = &Packet> + Clone {
    batches.iter().map(move |packets| &packets.0[page])
}

fn jobs_of<'a>(batches: &'a [BatchPackets], page: usize, lists: &'a [List]) -> impl Iterator<Item = &'a Jobs> + Clone {
    lists.iter().flat_map(move |&list| packets_of(batches, page).map(move |packet| &packet.lists[list as usize]))
}

impl GpuSolver {
    /// Records all that the batches have packed. Returns how many submissions that takes, with the encoder's own.
    pub(crate) fn launch(&mut self, encoder: &mut wgpu::CommandEncoder, recording: Recording) -> Result<u32> {
        self.launches.clear();
        for batch in 0..self.batches.len() {
            for page in 0..self.pages.len() {
                let openings = std::mem::take(&mut self.batches[batch].0[page].openings);
                openings.into_iter().try_for_each(|index| self.open_annex(index))?;
            }
        }
        if recording.gathers_hands {
            self.all_hands.reserve(&mut self.uploads, self.pages.iter().map(|page| page.hands.end()).sum())?;
        }
        self.all_hands.flush(&mut self.uploads, encoder)?;
        (0..self.pages.len()).try_for_each(|page| self.upload_packet(encoder, page, recording.globals))?;
        self.uploads.close(encoder);
        // Pages share no buffer that is written, so within a round none waits for another.
        self.launches.sort_unstable_by_key(|launch| (Stage::of(launch.kernel), launch.round, launch.page));
        self.dispatch(encoder, recording)
    }

    fn schedule(&mut self, page: usize) {
        let batches = &self.batches;
        let runs = |lists| jobs_of(batches, page, lists).flat_map(Jobs::loads);
        let totals = |lists| runs(lists).map(Totals::of).fold(Totals::default(), Totals::and);
        let loads = |lists| runs(lists).flat_map(|(load, jobs)| std::iter::repeat_n(load, jobs)).collect();
        let mut scheduler = Scheduler { launches: &mut self.launches, page, round: 0, limit: self.loop_limit };
        let mut first = 0;
        for list in List::ALL.chunks(1) {
            let Some(kernel) = list[0].kernel() else { continue };
            let totals = totals(list);
            scheduler.solve(kernel, first, totals, || loads(list));
            first += totals.jobs;
        }
        for kernel in [Kernel::Pose, Kernel::Finish] {
            scheduler.round = 0;
            scheduler.pose(kernel, totals(&List::ALL), || loads(&List::ALL));
        }
    }

    /// A packet has the payloads, then the jobs, and then the `Dispatch` of each launch.
    fn upload_packet(&mut self, encoder: &mut wgpu::CommandEncoder, number: usize, globals: Globals) -> Result<()> {
        let first_launch = self.launches.len();
        self.schedule(number);
        let spacing = (self.gpu().device().limits().min_storage_buffer_offset_alignment as usize / size_of::<Quad>())
            .max(quads::<Dispatch>(1));
        let launches = &mut self.launches[first_launch..];
        let mut end = 0;
        for packet in self.batches.iter_mut().map(|packets| &mut packets.0[number]) {
            packet.place(end);
            end += packet.payloads.len() as u32;
        }
        let jobs = jobs_of(&self.batches, number, &List::ALL).map(|list| cast_slice::<_, Quad>(&list.jobs));
        let first_dispatch = (end as usize + jobs.clone().map(<[Quad]>::len).sum::<usize>()).next_multiple_of(spacing);
        share_dispatches(launches, first_dispatch, spacing);
        let sends_bones = self.result_layout.has_bones.into();
        self.dispatches.clear();
        for Launch { jobs, passes, offset, .. } in launches.iter() {
            let start = *offset as usize / size_of::<Quad>() - first_dispatch;
            if start >= self.dispatches.len() {
                self.dispatches.resize(start, Quad::default());
                let first_job = end + quads::<Job>(jobs.start as usize) as u32;
                let [jobs, count] = [jobs, passes].map(|range| range.len() as u32);
                let dispatch =
                    Dispatch { first_job, jobs, first_pass: passes.start, passes: count, sends_bones, globals };
                push_record(&mut self.dispatches, &dispatch);
            }
        }

        let page = &mut self.pages[number];
        let payloads = packets_of(&self.batches, number).map(|packet| &packet.payloads[..]);
        page.packet.reserve(&mut self.uploads, first_dispatch + self.dispatches.len())?;
        page.report.reserve(&mut self.uploads, page.results.report.div_ceil(4))?;
        page.output.reserve(&mut self.uploads, page.results.output.div_ceil(4))?;
        page.flush(&mut self.uploads, encoder)?;
        self.uploads.write_all(encoder, &page.packet.buffer, 0, payloads.chain(jobs))?;
        self.uploads.write(encoder, &page.packet.buffer, first_dispatch as u32, &self.dispatches)?;
        let all_hands = Some(&self.all_hands.buffer).filter(|_| self.pages.len() > 1);
        // A pose is read in pairs of words, and a buffer too small for one has no pose in it.
        let poses = self.poses.as_ref().filter(|poses| poses.size() >= 8).unwrap_or(&self.no_poses);
        self.pages[number].bind(&self.uploads.gpu, all_hands, poses);
        Ok(())
    }

    fn dispatch(&self, encoder: &mut wgpu::CommandEncoder, recording: Recording) -> Result<u32> {
        let mut submissions = 1;
        let mut iterations = 0;
        let mut left = &self.launches[..];
        for stage in Stage::ALL {
            let mut is_first = true;
            loop {
                let is_of_stage = |launch: &&Launch| Stage::of(launch.kernel) == stage;
                let overflows = |iterations: u64, launch: &Launch| {
                    recording.may_submit && iterations > 0 && iterations + launch.iterations > SUBMISSION_ITERATIONS
                };
                if left.first().filter(is_of_stage).is_some_and(|next| overflows(iterations, next)) {
                    let full = std::mem::replace(encoder, self.gpu().encoder());
                    self.gpu().queue().submit([full.finish()]);
                    submissions += 1;
                    iterations = 0;
                }
                let together = left.iter().take_while(is_of_stage).take_while(|launch| {
                    let joins = launch.round == left[0].round && !overflows(iterations, launch);
                    iterations += if joins { launch.iterations } else { 0 };
                    joins
                });
                let launches;
                (launches, left) = left.split_at(together.count());
                let is_last = left.first().filter(is_of_stage).is_none();
                self.record_pass(encoder, stage, launches, [is_first, is_last].map(|end| end && recording.is_timed))?;
                is_first = false;
                if is_last {
                    break;
                }
            }
            if stage == Stage::Pose && recording.gathers_hands {
                self.gather_hands(encoder);
            }
        }
        Ok(submissions)
    }

    /// `stamps` says whether the stage's time starts with this pass, and whether it ends with it.
    fn record_pass(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        stage: Stage,
        launches: &[Launch],
        stamps: [bool; 2],
    ) -> Result<()> {
        let timer = self.timer.as_ref().filter(|_| stamps != [false; 2]);
        let timestamp_writes = timer.map(|(query_set, _)| wgpu::ComputePassTimestampWrites {
            query_set,
            beginning_of_pass_write_index: stamps[0].then_some(2 * stage as u32),
            end_of_pass_write_index: stamps[1].then_some(2 * stage as u32 + 1),
        });
        let mut pass =
            encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: Some(stage.label()), timestamp_writes });
        for launch in launches {
            pass.set_pipeline(self.gpu().kernels().pipeline(launch.kernel)?);
            pass.set_bind_group(0, self.pages[launch.page].bind_group(stage), &[launch.offset]);
            pass.dispatch_workgroups((launch.jobs.len() as u32).div_ceil(AVATARS_PER_WORKGROUP), 1, 1);
        }
        Ok(())
    }

    /// Hands reach across pages, so all pages' are copied to one buffer, which the solve kernels only read.
    fn gather_hands(&self, encoder: &mut wgpu::CommandEncoder) {
        let mut end = 0;
        for page in &self.pages {
            let bytes = (size_of::<Quad>() * page.hands.end()) as u64;
            encoder.copy_buffer_to_buffer(&page.hands.store.buffer, 0, &self.all_hands.buffer, end, bytes);
            end += bytes;
        }
    }
}

/// Gives each launch the offset of its `Dispatch`, from the quad `first` on. The solve kernels' come first, and the
/// others, which run no passes, use the first of those that has the same jobs. So a steady frame sends one.
fn share_dispatches(launches: &mut [Launch], first: usize, spacing: usize) {
    let mut distinct = 0;
    for number in 0..launches.len() {
        let (earlier, launch) = (&launches[..number], &launches[number]);
        let alike = launch.passes.is_empty().then(|| earlier.iter().find(|other| other.jobs == launch.jobs));
        launches[number].offset = alike.flatten().map(|other| other.offset).unwrap_or_else(|| {
            distinct += 1;
            ((first + (distinct - 1) * spacing) * size_of::<Quad>()) as u32
        });
    }
}
