//! One frame's upload for one page: a job for each avatar, and what those point to.

use std::mem::offset_of;
use std::ops::Range;
use std::slice::from_ref;

use bytemuck::{NoUninit, cast_slice};
use tassel_animation::program::Section;
use tassel_core::host::avatar::{ALL_REGIONS, Avatar};
use tassel_core::host::plan::Plan;
use tassel_core::layout::{words, *};
use tassel_core::rig::{Region, RigExt};

use crate::hands::HandStore;
use crate::layout::{JOB_LATE, JOB_PAUSED, Job, NearbyAvatar, PageHeader};
use crate::loop_bounds::LoopLimit;
use crate::resident::Resident;

#[derive(Debug, Default)]
pub struct Packet {
    pub words: Vec<u32>,
    header: PageHeader,
    pub output_words: usize,
    /// How much of the page's skin buffer is read back.
    pub skin_words: usize,
    /// Whether any avatar needs the kernel with extras.
    pub extras: bool,
    /// The most passes of an avatar, and the most loop iterations of a pass.
    most_passes: usize,
    pub longest_pass: usize,
    pub solve_dispatches: usize,
}

impl Packet {
    pub fn begin(&mut self, avatars: usize, globals: Globals, sends_bones: bool) {
        let mut all = std::mem::take(&mut self.words);
        // What a frame of warm-ups or first poses needed goes back.
        all.shrink_to(4 * all.len());
        all.resize(words::<PageHeader>(1) + words::<Job>(avatars), 0);
        let header = PageHeader { globals, sends_bones: sends_bones.into(), ..PageHeader::default() };
        *self = Self { words: all, header, extras: globals.contact_capacity != 0, ..Self::default() };
    }

    /// Adds an avatar's job, and returns where its output will start.
    #[inline]
    pub fn add(&mut self, avatar: &Avatar, resident: &mut Resident, plan: &Plan, hands: &HandStore) -> u32 {
        let changed = avatar.changed | if std::mem::take(&mut resident.needs_pose) { ALL_REGIONS } else { 0 };
        let paused = plan.passes.is_empty() && avatar.schedule.detail.paused;
        let left_out = if plan.passes.len() > 2 { longest_repeat(plan) } else { 1..1 };
        let job = Job {
            avatar: resident.state.start,
            flags: plan.flags | if paused { JOB_PAUSED } else { 0 },
            changed: changed.into(),
            alpha: plan.alpha,
            repeat: ((left_out.start - 1) << 16 | left_out.len()) as u32,
            passes: self.add_passes(avatar, plan, left_out, hands),
            input: self.add_input(avatar, changed),
            weights: if avatar.blends() { self.add_weights(avatar) } else { NONE },
            output: self.output_words as u32,
        };
        self.put(words::<PageHeader>(1) + words::<Job>(self.header.jobs as usize), job);
        self.header.jobs += 1;
        self.output_words += resident.output_words[self.header.sends_bones as usize];
        if !plan.passes.is_empty() {
            let iterations =
                resident.lease.loops.of_plan(avatar.rig.program(), plan, self.header.globals.contact_iterations);
            self.longest_pass = self.longest_pass.max(iterations);
            self.most_passes = self.most_passes.max(plan.passes.len());
            let is_alone = plan.nearby.is_empty() && plan.grabs.is_empty();
            self.extras |= resident.extras || plan.flags & PLAN_FLEXIBLE != 0 || !is_alone;
        }
        job.output
    }

    /// Adds a job that only shows what has been written to an avatar's input. Its output starts at `output`.
    pub fn add_late(&mut self, avatar: &Avatar, resident: &Resident, output: u32) {
        let job = Job {
            avatar: resident.state.start,
            flags: JOB_LATE | if avatar.has_fresh_skin() { PLAN_FRESH_SKIN } else { 0 },
            changed: ALL_REGIONS.into(),
            input: self.words.len() as u32,
            output,
            ..Job::default()
        };
        if let Some(playback) = &avatar.playback {
            self.words.extend_from_slice(cast_slice(playback.controls.words()));
        }
        if avatar.device_pose.is_none() {
            self.words.extend_from_slice(cast_slice(&avatar.input.written));
        }
        self.put(words::<PageHeader>(1) + words::<Job>(self.header.jobs as usize), job);
        self.header.jobs += 1;
    }

    pub fn jobs(&self) -> u32 {
        self.header.jobs
    }

    pub fn end(&mut self, loop_limit: LoopLimit) {
        let passes = loop_limit.passes(self.longest_pass);
        self.header.passes_per_dispatch = passes as u32;
        self.solve_dispatches = self.most_passes.div_ceil(passes);
        self.put(0, self.header);
    }

    #[inline]
    fn put<T: NoUninit>(&mut self, start: usize, record: T) {
        self.words[start..][..words::<T>(1)].copy_from_slice(cast_slice(&[record]));
    }

    #[inline]
    fn add_passes(&mut self, avatar: &Avatar, plan: &Plan, left_out: Range<usize>, hands: &HandStore) -> Section {
        let start = self.words.len();
        let sent = || plan.passes.iter().take(left_out.start).chain(plan.passes.iter().skip(left_out.end));
        sent().for_each(|pass| self.words.extend_from_slice(cast_slice(from_ref(pass))));
        if !(plan.nearby.is_empty() && plan.grabs.is_empty()) {
            let sweeps = avatar.tuning.any.continuous != 0;
            for (index, pass) in sent().enumerate() {
                let first = self.words.len();
                plan.nearby[pass.nearby.range()].iter().for_each(|nearby| self.add_nearby(nearby, sweeps, hands));
                let middle = self.words.len();
                plan.grabs[pass.grabs.range()].iter().for_each(|grab| self.add_grab(grab, hands));
                let nearby = Span::new(first, middle);
                let grabs = Span::new(middle, self.words.len());
                self.put(start + words::<Pass>(index), Pass { nearby, grabs, ..*pass });
            }
        }
        Section { start: start as u32, count: plan.passes.len() as u32 }
    }

    /// Leaves out the fields that its kind does not use, and the last tick's unless the avatar `sweeps`.
    fn add_nearby(&mut self, nearby: &NearbyCollider, sweeps: bool, hands: &HandStore) {
        let bytes = match nearby.kind {
            ColliderSource::World if sweeps => offset_of!(NearbyCollider, parts),
            ColliderSource::World => offset_of!(NearbyCollider, previous_core),
            // The device knows the rest from the avatar's tuning.
            ColliderSource::OwnHands | ColliderSource::Rig => offset_of!(NearbyCollider, shape),
            ColliderSource::OwnGlobal | ColliderSource::OtherHands | ColliderSource::OtherGlobal => {
                return self.add_nearby_parts(nearby, sweeps, hands);
            }
        };
        self.words.extend_from_slice(&cast_slice(from_ref(nearby))[..bytes / 4]);
    }

    fn add_nearby_parts(&mut self, nearby: &NearbyCollider, sweeps: bool, hands: &HandStore) {
        let NearbyCollider { kind, owner, parts, .. } = *nearby;
        let start = NearbyAvatar { kind: kind as u32, owner, first: hands.range(owner as usize).start, parts };
        self.words.extend_from_slice(cast_slice(&[start]));
        if kind != ColliderSource::OwnGlobal {
            self.words.extend_from_slice(cast_slice(&nearby.now));
            self.words.extend_from_slice(if sweeps { cast_slice(&nearby.before) } else { &[] });
        }
    }

    /// Names the hand's owner by where its range of the hands buffer starts.
    fn add_grab(&mut self, grab: &GrabOp, hands: &HandStore) {
        let owner = if grab.owner == NONE { NONE } else { hands.range(grab.owner as usize).start };
        self.words.extend_from_slice(cast_slice(&[GrabOp { owner, ..*grab }]));
    }

    fn add_weights(&mut self, avatar: &Avatar) -> u32 {
        let start = self.words.len() as u32;
        self.words.extend(avatar.output_weights().map(f32::to_bits));
        start
    }

    #[inline]
    fn add_input(&mut self, avatar: &Avatar, changed: u8) -> u32 {
        let start = self.words.len() as u32;
        if let Some(playback) = avatar.playback.as_ref().filter(|_| changed != 0) {
            self.words.extend_from_slice(cast_slice(playback.controls.words()));
        }
        if changed & ALL_REGIONS != 0 && avatar.device_pose.is_none() {
            for region in Region::ALL.into_iter().filter(|region| changed & region.bit() != 0) {
                self.words
                    .extend_from_slice(cast_slice(&avatar.input.accepted[avatar.rig.program().slots.range(region)]));
            }
        }
        start
    }
}

/// The longest run of passes that do just what the one before them does.
fn longest_repeat(plan: &Plan) -> Range<usize> {
    let alike = |a: &Pass, b: &Pass| {
        Pass { nearby: b.nearby, grabs: b.grabs, ..*a } == *b
            && plan.nearby[a.nearby.range()] == plan.nearby[b.nearby.range()]
            && plan.grabs[a.grabs.range()] == plan.grabs[b.grabs.range()]
    };
    let mut longest = 1..1;
    let mut start = 0;
    for run in plan.passes.chunk_by(alike) {
        if run.len() - 1 > longest.len() {
            longest = start + 1..start + run.len();
        }
        start += run.len();
    }
    longest
}
