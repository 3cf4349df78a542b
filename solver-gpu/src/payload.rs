//! Writes what one avatar's job points to.

use std::ops::Range;

use bytemuck::{NoUninit, cast, cast_slice};
use tassel_core::host::avatar::{ALL_REGIONS, Avatar};
use tassel_core::host::plan::Plan;
use tassel_core::layout::*;
use tassel_core::rig::{Region, RigExt};
use tassel_model::transform::Transform;

use crate::layout::{JOB_SWEEPS, Nearby, Quad, SentPass, push_record, push_words, quads};
use crate::loop_bounds::{LoopBounds, LoopLimit, of_grab};
use crate::resident::Seat;

/// The parts of a plan that are sent.
#[derive(Clone, Copy)]
pub struct PlanView<'a> {
    pub flags: u32,
    pub alpha: f32,
    pub passes: &'a [Pass],
    pub nearby: &'a [NearbyCollider],
    pub grabs: &'a [GrabOp],
}

impl<'a> PlanView<'a> {
    pub fn of(plan: &'a Plan) -> Self {
        Self { flags: plan.flags, alpha: plan.alpha, passes: &plan.passes, nearby: &plan.nearby, grabs: &plan.grabs }
    }
}

pub struct Payload<'a> {
    quads: &'a mut Vec<Quad>,
    pub start: usize,
}

/// How much of what is around an avatar its passes take in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Allowance {
    pub contact_iterations: u32,
    /// The loop iterations of its longest pass.
    pub longest_pass: u32,
    /// Whether that is less than its plan asks for.
    pub is_reduced: bool,
}

impl Allowance {
    #[inline(always)]
    pub fn new(avatar: &Avatar, plan: PlanView, loops: &LoopBounds, wanted_iterations: u32, limit: LoopLimit) -> Self {
        let alone = loops.of_pass(wanted_iterations);
        if plan.nearby.is_empty() && plan.grabs.is_empty() && alone <= limit.0.into() {
            return Self { contact_iterations: wanted_iterations, longest_pass: alone as u32, is_reduced: false };
        }
        Self::in_company(avatar, plan, loops, wanted_iterations, limit.0.into())
    }

    fn in_company(avatar: &Avatar, plan: PlanView, loops: &LoopBounds, wanted_iterations: u32, limit: u64) -> Self {
        let mut contacts = 0;
        let mut grabs = 0;
        for pass in plan.passes {
            contacts =
                plan.nearby[pass.nearby.range()].iter().map(|near| loops.of_nearby(near)).sum::<u64>().max(contacts);
            let held = plan.grabs[pass.grabs.range()].iter();
            grabs = held.map(|grab| of_grab(avatar.rig.program(), grab)).sum::<u64>().max(grabs);
        }
        let length = |iterations: u32| loops.of_pass(iterations) + u64::from(iterations) * contacts + grabs;
        let contact_iterations = (1..=wanted_iterations).rfind(|&iterations| length(iterations) <= limit).unwrap_or(1);
        let longest_pass = length(contact_iterations).min(limit) as u32;
        Self { contact_iterations, longest_pass, is_reduced: length(wanted_iterations) > limit }
    }
}

/// All that a pass's surroundings are written from.
pub struct Surroundings<'a> {
    pub avatar: &'a Avatar,
    pub plan: PlanView<'a>,
    pub allowance: Allowance,
    /// For each avatar, where its range of the gathered hands starts.
    pub hand_starts: &'a [u32],
}

impl<'a> Payload<'a> {
    #[inline(always)]
    pub fn new(quads: &'a mut Vec<Quad>) -> Self {
        Self { start: quads.len(), quads }
    }

    #[inline(always)]
    pub fn end(&self) -> u32 {
        (self.quads.len() - self.start) as u32
    }

    #[inline(always)]
    fn add<T: NoUninit>(&mut self, record: &T) -> u32 {
        let start = self.end();
        push_record(self.quads, record);
        start
    }

    /// Returns where it is, or `NONE` if the avatar stands still.
    #[inline(always)]
    pub fn add_motion(&mut self, RigidMotion { rotation, translation: [x, y, z], moves }: RigidMotion) -> u32 {
        if moves == 0 {
            return NONE;
        }
        self.quads.extend([cast::<_, Quad>(rotation), [x.to_bits(), y.to_bits(), z.to_bits(), moves]]);
        self.end() - quads::<RigidMotion>(1) as u32
    }

    /// Must come first. Says whether the last tick has another orientation than the device keeps, and sends that.
    #[inline(always)]
    pub fn add_new_orientation(&mut self, plan: PlanView, seat: &mut Seat) -> bool {
        let last_tick = plan.passes.iter().rfind(|pass| pass.mode == PassMode::Tick);
        last_tick.is_some_and(|tick| self.keep_orientation(tick.space.orientation, seat))
    }

    #[inline(always)]
    pub fn keep_orientation(&mut self, orientation: [f32; 4], seat: &mut Seat) -> bool {
        let is_new = std::mem::replace(&mut seat.orientation, cast(orientation)) != cast::<_, Quad>(orientation);
        if is_new {
            self.quads.push(cast(orientation));
        }
        is_new
    }

    /// Returns where the passes are: at the `last` that were written, if those are the same.
    #[inline(always)]
    pub fn share_passes(&mut self, passes: &[SentPass], last: &mut Range<usize>) -> u32 {
        let passes: &[Quad] = cast_slice(passes);
        if last.len() != passes.len() || self.quads[last.start..][..passes.len()] != *passes {
            *last = self.quads.len()..self.quads.len() + passes.len();
            self.quads.extend_from_slice(passes);
        }
        last.start as u32
    }

    #[inline(always)]
    pub fn add_pass(&mut self, pass: &Pass, seat: &Seat, around: &Surroundings) -> SentPass {
        let TickSpace { motion, orientation, .. } = pass.space;
        let mut sent = sent_pass(pass, self.add_motion(motion));
        if pass.mode == PassMode::Tick && cast::<_, Quad>(orientation) != seat.orientation {
            sent.orientation = self.add(&orientation);
        }
        if !(pass.nearby.is_empty() && pass.grabs.is_empty()) {
            [sent.nearby, sent.grabs] = self.add_surroundings(pass, seat, around);
        }
        sent
    }

    /// Returns where its nearby colliders and its grabs are. Those that the allowance has no room for are left out.
    fn add_surroundings(&mut self, pass: &Pass, seat: &Seat, around: &Surroundings) -> [Span; 2] {
        let Surroundings { avatar, plan, allowance, hand_starts } = around;
        let mut room = u64::from(allowance.longest_pass) - seat.loops.of_pass(allowance.contact_iterations);
        let mut fits = |iterations: u64| room.checked_sub(iterations).inspect(|&left| room = left).is_some();
        let first = self.end();
        for grab in plan.grabs[pass.grabs.range()].iter().filter(|grab| fits(of_grab(avatar.rig.program(), grab))) {
            let owner = hand_starts.get(grab.owner as usize).copied().unwrap_or(NONE);
            push_record(self.quads, &GrabOp { owner, ..*grab });
        }
        let middle = self.end();
        for nearby in &plan.nearby[pass.nearby.range()] {
            if fits(u64::from(allowance.contact_iterations) * seat.loops.of_nearby(nearby)) {
                self.add_nearby(nearby, seat.flags & JOB_SWEEPS != 0, hand_starts);
            }
        }
        [Span { start: middle, end: self.end() }, Span { start: first, end: middle }]
    }

    fn add_nearby(&mut self, nearby: &NearbyCollider, sweeps: bool, hand_starts: &[u32]) {
        let hands = if nearby.kind == ColliderSource::World { 0 } else { hand_starts[nearby.owner as usize] };
        push_record(self.quads, &Nearby { kind: nearby.kind, owner: nearby.owner, hands });
        match nearby.kind {
            ColliderSource::World | ColliderSource::Rig => {
                push_record(self.quads, &nearby.shape);
                sweeps.then(|| push_record(self.quads, &nearby.previous_core));
            }
            ColliderSource::OwnHands | ColliderSource::OwnGlobal => {
                push_record(self.quads, &nearby.parts);
            }
            ColliderSource::OtherHands | ColliderSource::OtherGlobal => {
                push_record(self.quads, &nearby.parts);
                self.add(&nearby.now);
                sweeps.then(|| self.add(&nearby.before));
            }
        }
    }

    pub fn add_weights(&mut self, avatar: &Avatar) -> u32 {
        let start = self.end();
        let mut weights = avatar.output_weights().map(f32::to_bits).peekable();
        while weights.peek().is_some() {
            self.quads.push(std::array::from_fn(|_| weights.next().unwrap_or(0)));
        }
        start
    }

    #[inline(always)]
    pub fn add_controls(&mut self, controls: &[f32]) {
        // One layer has three, which a call would take longer to copy.
        match *controls {
            [time, weight, playable] => self.quads.push(cast([time, weight, playable, 0.0])),
            _ => push_words(self.quads, cast_slice(controls)),
        }
    }

    /// `pose` is in the order of slots.
    #[inline(always)]
    pub fn add_input(&mut self, avatar: &Avatar, changed: u8, pose: &[Transform]) -> u32 {
        let start = self.end();
        if let Some(playback) = avatar.playback.as_ref().filter(|_| changed != 0) {
            self.add_controls(playback.controls.words());
        }
        if changed & ALL_REGIONS != 0 && avatar.device_pose.is_none() {
            for region in Region::ALL.into_iter().filter(|region| changed & region.bit() != 0) {
                push_words(self.quads, cast_slice(&pose[avatar.rig.program().slots.range(region)]));
            }
        }
        start
    }
}

/// With the orientation that the device keeps, and with nothing around it.
pub fn sent_pass(pass: &Pass, motion: u32) -> SentPass {
    let Pass { mode, time, trail_entry, previous_time, fresh_cores, velocity_scale, contact_share, stride, .. } = *pass;
    SentPass {
        motion,
        orientation: NONE,
        time,
        trail_entry,
        previous_time,
        fresh_cores,
        velocity_scale,
        contact_share,
        wind: pass.space.wind,
        stride,
        mode,
        ..SentPass::default()
    }
}

/// The longest run of passes that do just what the one before them does.
pub fn longest_repeat(plan: PlanView) -> Range<usize> {
    if plan.passes.len() <= 2 {
        return 1..1;
    }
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
