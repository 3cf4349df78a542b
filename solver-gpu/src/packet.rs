//! One batch's share of one page's upload: a job for each of its avatars there, and what those point to.

use std::ops::Range;

use tassel_core::host::avatar::{ALL_REGIONS, Avatar};
use tassel_core::host::steady::{Pace, SteadyPlan};
use tassel_core::layout::*;

use crate::layout::{JOB_LATE, JOB_MIRROR_X, JOB_NEW_ORIENTATION, JOB_OPENS_ANNEX, JOB_PAUSED, Job, Quad, SentPass};
use crate::list::List;
use crate::loop_bounds::LoopLimit;
use crate::payload::{Allowance, Payload, PlanView, Surroundings, longest_repeat, sent_pass};
use crate::resident::Seat;
use crate::schedule::Load;

#[derive(Debug, Default)]
pub struct Jobs {
    pub jobs: Vec<Job>,
    /// Each load, and the first of the jobs in a row that have it.
    runs: Vec<(Load, usize)>,
}

impl Jobs {
    /// Each load, and how many jobs in a row have it.
    pub fn loads(&self) -> impl Iterator<Item = (Load, usize)> {
        let ends = self.runs.iter().skip(1).map(|run| run.1).chain([self.jobs.len()]);
        self.runs.iter().zip(ends).map(|(&(load, start), end)| (load, end - start))
    }
}

/// Its jobs' addresses count from the start of its payloads, until it is [placed](Self::place).
#[derive(Debug, Default)]
pub struct Packet {
    pub payloads: Vec<Quad>,
    /// By [`List`].
    pub lists: [Jobs; List::ALL.len()],
    /// The avatars whose annexes are to be opened.
    pub openings: Vec<usize>,
    pub overloaded: u32,
    /// Where the passes are that were last written.
    last_passes: Range<usize>,
    /// The last steady tick's motion and pace, which are all that can tell it from another's, and where it is.
    last_tick: ((u32, Pace), u32),
    /// Kept for its memory.
    passes: Vec<SentPass>,
}

/// What all jobs of a frame have in common.
#[derive(Clone, Copy)]
pub struct Common<'a> {
    pub globals: Globals,
    pub limit: LoopLimit,
    pub hand_starts: &'a [u32],
}

impl Packet {
    pub fn clear(&mut self) {
        // What a frame of warm-ups or first poses needed goes back.
        self.payloads.shrink_to(4 * self.payloads.len());
        self.payloads.clear();
        for list in &mut self.lists {
            list.jobs.clear();
            list.runs.clear();
        }
        self.openings.clear();
        self.overloaded = 0;
        self.last_passes = 0..0;
        self.last_tick = Default::default();
    }

    pub fn add(&mut self, index: usize, avatar: &Avatar, seat: &mut Seat, plan: PlanView, common: &Common) {
        let is_flexible = plan.flags & PLAN_FLEXIBLE != 0;
        let needs_annex = seat.always_needs_annex || is_flexible || !plan.grabs.is_empty();
        let paused = plan.passes.is_empty() && avatar.schedule.detail.paused;
        let mut flags = plan.flags | seat.flags | self.annex_flag(index, seat, needs_annex);
        let allowance = Allowance::new(avatar, plan, &seat.loops, common.globals.contact_iterations, common.limit);
        let around = Surroundings { avatar, plan, allowance, hand_starts: common.hand_starts };

        let mut payload = Payload::new(&mut self.payloads);
        flags |= flag(paused, JOB_PAUSED) | flag(payload.add_new_orientation(plan, seat), JOB_NEW_ORIENTATION);
        flags |= avatar.trajectory.mirrored_axes() * JOB_MIRROR_X;
        let left_out = longest_repeat(plan);
        let kept = plan.passes.iter().enumerate().filter(|(number, _)| !left_out.contains(number));
        self.passes.clear();
        self.passes.extend(kept.map(|(_, pass)| payload.add_pass(pass, seat, &around)));
        let passes = if self.passes.is_empty() { 0 } else { payload.share_passes(&self.passes, &mut self.last_passes) };
        let job = Job {
            avatar: seat.header,
            flags,
            changed: avatar.changed.into(),
            alpha: plan.alpha,
            pass_count: plan.passes.len() as u32,
            repeat: ((left_out.start - 1) << 16 | left_out.len()) as u32,
            contact_iterations: allowance.contact_iterations,
            payload: payload.start as u32,
            input: payload.add_input(avatar, avatar.changed, &avatar.input.accepted),
            weights: if avatar.blends() { payload.add_weights(avatar) } else { NONE },
            output: seat.output,
            passes,
        };
        let has_company = !(plan.nearby.is_empty() && plan.grabs.is_empty());
        let needs_extras = is_flexible || has_company || common.globals.contact_capacity != 0;
        let list = if plan.passes.is_empty() { List::Idle } else { seat.list.with_extras(needs_extras) };
        self.overloaded += u32::from(allowance.is_reduced && !plan.passes.is_empty());
        self.push(list, job, Load { posing: seat.loops.posing, pass: allowance.longest_pass, passes: job.pass_count });
    }

    /// Adds the job that [`Self::add`] would, without looking for what a steady avatar cannot have.
    #[inline(always)]
    pub fn add_steady(&mut self, index: usize, avatar: &Avatar, seat: &mut Seat, plan: SteadyPlan, common: &Common) {
        let contact_iterations = common.globals.contact_iterations;
        let pass = seat.loops.of_pass(contact_iterations);
        if avatar.blends() | (seat.always_needs_annex & !seat.uses_annex) | (pass > common.limit.0.into()) {
            let pass = plan.tick.map(|tick| tick.pass());
            let plan =
                PlanView { flags: plan.flags, alpha: plan.alpha, passes: pass.as_slice(), nearby: &[], grabs: &[] };
            return self.add(index, avatar, seat, plan, common);
        }
        let mut flags = plan.flags | seat.flags | (avatar.trajectory.mirrored_axes() * JOB_MIRROR_X);
        let mut payload = Payload::new(&mut self.payloads);
        let mut list = List::Idle;
        if let Some(tick) = plan.tick {
            flags |= flag(payload.keep_orientation(tick.space.orientation, seat), JOB_NEW_ORIENTATION);
            let motion = payload.add_motion(tick.space.motion);
            if self.last_tick.0 != (motion, tick.pace) {
                let start = payload.share_passes(&[sent_pass(&tick.pass(), motion)], &mut self.last_passes);
                self.last_tick = ((motion, tick.pace), start);
            }
            list = seat.list.with_extras(common.globals.contact_capacity != 0);
        }
        let input = payload.end();
        if let Some(playback) = avatar.playback.as_ref().filter(|_| avatar.changed != 0) {
            payload.add_controls(playback.controls.words());
        }
        let job = Job {
            avatar: seat.header,
            flags,
            changed: avatar.changed.into(),
            alpha: plan.alpha,
            passes: self.last_tick.1,
            pass_count: plan.tick.is_some().into(),
            repeat: 0,
            contact_iterations,
            payload: payload.start as u32,
            input,
            weights: NONE,
            output: seat.output,
        };
        self.push(list, job, Load { posing: seat.loops.posing, pass: pass as u32, passes: job.pass_count });
    }

    /// Adds a job that only shows what has been written to an avatar's input. Its output starts at `output`.
    pub fn add_late(&mut self, index: usize, avatar: &Avatar, seat: &mut Seat, output: u32) {
        let flags = JOB_LATE | flag(avatar.has_fresh_skin(), PLAN_FRESH_SKIN) | self.annex_flag(index, seat, true);
        let mut payload = Payload::new(&mut self.payloads);
        let job = Job {
            avatar: seat.header,
            flags,
            changed: ALL_REGIONS.into(),
            payload: payload.start as u32,
            input: payload.add_input(avatar, ALL_REGIONS, &avatar.input.written),
            output,
            ..Job::default()
        };
        self.push(List::Idle, job, Load { posing: seat.loops.posing, pass: 0, passes: 0 });
    }

    /// Has its payloads start at this quad of the page's packet.
    pub fn place(&mut self, start: u32) {
        if start == 0 {
            return;
        }
        for job in self.lists.iter_mut().flat_map(|list| &mut list.jobs) {
            job.payload += start;
            job.passes += start;
        }
    }

    #[inline(always)]
    fn annex_flag(&mut self, index: usize, seat: &mut Seat, is_needed: bool) -> u32 {
        let opens = is_needed && !seat.uses_annex;
        if opens {
            seat.uses_annex = true;
            self.openings.push(index);
        }
        flag(opens, JOB_OPENS_ANNEX)
    }

    #[inline(always)]
    fn push(&mut self, list: List, job: Job, load: Load) {
        let list = &mut self.lists[list as usize];
        if list.runs.last().is_none_or(|run| run.0 != load) {
            list.runs.push((load, list.jobs.len()));
        }
        list.jobs.push(job);
    }
}
