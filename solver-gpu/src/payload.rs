//! Writes what one avatar's job points to.

use std::ops::Range;

use bytemuck::{cast, cast_slice};
use tassel_core::host::avatar::{ALL_REGIONS, Avatar};
use tassel_core::host::plan::Plan;
use tassel_core::layout::*;
use tassel_core::math::{AFFINE_IDENTITY, Affine};
use tassel_core::rig::{Region, RigExt};
use tassel_model::transform::Transform;

use crate::layout::{JOB_SWEEPS, Nearby, Quad, SentPass, push_record, push_words};
use crate::loop_bounds::{LoopBounds, LoopLimit, of_grab};
use crate::resident::Seat;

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
    #[inline]
    pub fn new(avatar: &Avatar, plan: &Plan, loops: &LoopBounds, wanted_iterations: u32, limit: LoopLimit) -> Self {
        let alone = loops.of_pass(wanted_iterations);
        if plan.nearby.is_empty() && plan.grabs.is_empty() && alone <= limit.0.into() {
            return Self { contact_iterations: wanted_iterations, longest_pass: alone as u32, is_reduced: false };
        }
        Self::in_company(avatar, plan, loops, wanted_iterations, limit.0.into())
    }

    fn in_company(avatar: &Avatar, plan: &Plan, loops: &LoopBounds, wanted_iterations: u32, limit: u64) -> Self {
        let mut contacts = 0;
        let mut grabs = 0;
        for pass in &plan.passes {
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
    pub plan: &'a Plan,
    pub allowance: Allowance,
    /// For each avatar, where its range of the gathered hands starts.
    pub hand_starts: &'a [u32],
}

impl<'a> Payload<'a> {
    #[inline]
    pub fn new(quads: &'a mut Vec<Quad>) -> Self {
        Self { start: quads.len(), quads }
    }

    #[inline]
    fn end(&self) -> u32 {
        (self.quads.len() - self.start) as u32
    }

    #[inline]
    fn add_matrix(&mut self, matrix: &Affine) -> u32 {
        let start = self.end();
        self.quads.extend_from_slice(&cast::<_, [Quad; 3]>(*matrix));
        start
    }

    /// Must come first. Says whether the last tick has other axes than those that the device keeps, and sends them.
    #[inline]
    pub fn add_new_axes(&mut self, plan: &Plan, seat: &mut Seat) -> bool {
        let last_tick = plan.passes.iter().rfind(|pass| pass.mode == PassMode::Tick);
        let Some(pass) = last_tick.filter(|pass| cast::<_, [Quad; 3]>(pass.to_avatar) != seat.axes) else {
            return false;
        };
        seat.axes = cast(pass.to_avatar);
        self.add_matrix(&pass.to_avatar);
        true
    }

    #[inline]
    pub fn add_pass(&mut self, pass: &Pass, seat: &Seat, around: &Surroundings) -> SentPass {
        let moves = pass.from_last_tick != AFFINE_IDENTITY;
        let has_own_axes = pass.mode == PassMode::Tick && cast::<_, [Quad; 3]>(pass.to_avatar) != seat.axes;
        let is_alone = pass.nearby.is_empty() && pass.grabs.is_empty();
        let [nearby, grabs] = if is_alone { Default::default() } else { self.add_surroundings(pass, seat, around) };
        SentPass {
            motion: if moves { self.add_matrix(&pass.from_last_tick) } else { NONE },
            axes: if has_own_axes { self.add_matrix(&pass.to_avatar) } else { NONE },
            mode: pass.mode,
            time: pass.time,
            trail_entry: pass.trail_entry,
            previous_time: pass.previous_time,
            fresh_cores: pass.fresh_cores,
            velocity_scale: pass.velocity_scale,
            contact_share: pass.contact_share,
            stride: pass.stride,
            _unused: [0; 2],
            nearby,
            grabs,
        }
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
                self.add_matrix(&nearby.now);
                sweeps.then(|| self.add_matrix(&nearby.before));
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

    /// `pose` is in the order of slots.
    #[inline]
    pub fn add_input(&mut self, avatar: &Avatar, changed: u8, pose: &[Transform]) -> u32 {
        let start = self.end();
        if let Some(playback) = avatar.playback.as_ref().filter(|_| changed != 0) {
            push_words(self.quads, cast_slice(playback.controls.words()));
        }
        if changed & ALL_REGIONS != 0 && avatar.device_pose.is_none() {
            for region in Region::ALL.into_iter().filter(|region| changed & region.bit() != 0) {
                push_words(self.quads, cast_slice(&pose[avatar.rig.program().slots.range(region)]));
            }
        }
        start
    }
}

/// The longest run of passes that do just what the one before them does.
pub fn longest_repeat(plan: &Plan) -> Range<usize> {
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
