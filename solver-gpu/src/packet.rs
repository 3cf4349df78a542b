//! One batch's share of one page's upload: a job for each of its avatars there, and what those point to.

use bytemuck::cast_slice;
use tassel_core::host::avatar::{ALL_REGIONS, Avatar};
use tassel_core::host::plan::Plan;
use tassel_core::layout::*;

use crate::layout::{JOB_LATE, JOB_NEW_AXES, JOB_OPENS_ANNEX, JOB_PAUSED, Job, Quad, SentPass};
use crate::loop_bounds::LoopLimit;
use crate::payload::{Allowance, Payload, Surroundings, longest_repeat};
use crate::resident::Seat;
use crate::schedule::{Load, Totals};

/// The jobs of a packet lie in this order, so that each solve kernel has a run of them.
#[derive(Clone, Copy)]
pub enum List {
    Plain,
    Extras,
    /// Without passes.
    Idle,
}

#[derive(Debug, Default)]
pub struct Jobs {
    pub jobs: Vec<Job>,
    pub loads: Vec<Load>,
    pub totals: Totals,
}

/// Its jobs' addresses count from the start of its payloads, until it is [placed](Self::place).
#[derive(Debug, Default)]
pub struct Packet {
    pub payloads: Vec<Quad>,
    /// By [`List`].
    pub lists: [Jobs; 3],
    /// The avatars whose annexes are to be opened.
    pub openings: Vec<usize>,
    pub overloaded: u32,
    /// The passes that were last written, where they are, and those being compared with them.
    last_passes: Vec<SentPass>,
    last_start: u32,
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
            list.loads.clear();
            list.totals = Totals::default();
        }
        self.openings.clear();
        self.overloaded = 0;
        self.last_passes.clear();
    }

    #[inline]
    pub fn add(&mut self, index: usize, avatar: &Avatar, seat: &mut Seat, plan: &Plan, common: &Common) {
        let is_flexible = plan.flags & PLAN_FLEXIBLE != 0;
        let needs_annex = seat.always_needs_annex || is_flexible || !plan.grabs.is_empty();
        let paused = plan.passes.is_empty() && avatar.schedule.detail.paused;
        let mut flags = plan.flags | seat.flags | self.annex_flag(index, seat, needs_annex);
        let allowance = Allowance::new(avatar, plan, &seat.loops, common.globals.contact_iterations, common.limit);
        let around = Surroundings { avatar, plan, allowance, hand_starts: common.hand_starts };

        let mut payload = Payload::new(&mut self.payloads);
        flags |= flag(paused, JOB_PAUSED) | flag(payload.add_new_axes(plan, seat), JOB_NEW_AXES);
        let left_out = if plan.passes.len() > 2 { longest_repeat(plan) } else { 1..1 };
        self.passes.clear();
        for (_, pass) in plan.passes.iter().enumerate().filter(|(number, _)| !left_out.contains(number)) {
            self.passes.push(payload.add_pass(pass, seat, &around));
        }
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
            passes: self.share_passes(),
        };
        let has_company = !(plan.nearby.is_empty() && plan.grabs.is_empty());
        let list = match seat.extras || is_flexible || has_company || common.globals.contact_capacity != 0 {
            _ if plan.passes.is_empty() => List::Idle,
            true => List::Extras,
            false => List::Plain,
        };
        self.overloaded += u32::from(allowance.is_reduced && !plan.passes.is_empty());
        self.push(list, job, Load { posing: seat.loops.posing, pass: allowance.longest_pass, passes: job.pass_count });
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
        for job in self.lists.iter_mut().flat_map(|list| &mut list.jobs) {
            job.payload += start;
            job.passes += start;
        }
    }

    #[inline]
    fn annex_flag(&mut self, index: usize, seat: &mut Seat, is_needed: bool) -> u32 {
        let opens = is_needed && !seat.uses_annex;
        if opens {
            seat.uses_annex = true;
            self.openings.push(index);
        }
        flag(opens, JOB_OPENS_ANNEX)
    }

    /// Returns where the passes are: with those of the last avatar that had any, if they are the same.
    #[inline]
    fn share_passes(&mut self) -> u32 {
        let passes: &[Quad] = cast_slice(&self.passes);
        if !passes.is_empty() && passes != cast_slice::<_, Quad>(&self.last_passes) {
            self.last_start = self.payloads.len() as u32;
            self.payloads.extend_from_slice(passes);
            std::mem::swap(&mut self.passes, &mut self.last_passes);
        }
        self.last_start
    }

    #[inline]
    fn push(&mut self, list: List, job: Job, load: Load) {
        let list = &mut self.lists[list as usize];
        list.jobs.push(job);
        list.loads.push(load);
        list.totals = list.totals.and(Totals::of(load));
    }
}

#[inline(always)]
fn flag(set: bool, bit: u32) -> u32 {
    if set { bit } else { 0 }
}
