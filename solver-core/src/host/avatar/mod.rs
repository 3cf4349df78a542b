//! All that the host knows of an avatar, whatever solves it.

mod grab;
mod input;
mod playback;
mod tick_schedule;

use std::sync::Arc;

pub use grab::{Grab, Holder};
pub use input::{Input, PoseMut, is_usable};
pub use playback::Playback;
use tassel_model::placement::Placement;
use tassel_model::settings::Teleport;
pub use tick_schedule::TickSchedule;

use crate::host::frame::FrameInput;
use crate::host::options::{AvatarOptions, DevicePose, Skinning};
use crate::host::trajectory::Trajectory;
use crate::layout::*;
use crate::rig::{AnimationExt, Edits, Region, Rig, RigExt, Tuning};

/// What the engine has asked of an avatar's next step.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Requests {
    /// It has not been through a step.
    pub start: bool,
    pub reset: bool,
    /// Its chains are to be put on the pose in the shape that they have.
    pub reattach: bool,
    pub wake: bool,
    /// Its outputs are to be written, even if no time passes.
    pub refresh: bool,
    /// Its colliders' traces are out of date.
    pub forget_cores: bool,
    /// It has no skinning matrices yet.
    pub reskin: bool,
    /// Its layers' times or weights have changed.
    pub replay: bool,
    /// Its pose stage has changed, so its whole pose is to be made from the input again.
    pub repose: bool,
    pub warm_up: u32,
}

impl Requests {
    pub const MAX_WARM_UP: u32 = 3600;
}

/// The bits of [`Avatar::changed`] that stand for regions of the input.
pub const ALL_REGIONS: u8 = 15;
/// The bit of [`Avatar::changed`] that stands for layers' times and weights.
pub const CONTROLS: u8 = 16;

/// What changed for an avatar on the frames just past.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct History {
    pub flexible: bool,
    pub published_hands: bool,
    pub hands_moved: bool,
    /// A hash of the world colliders and hands that were near it.
    pub nearby: u64,
}

/// The fields that a sleeping avatar's step reads come first, in one cache line or two.
#[derive(Clone, Debug)]
#[repr(C)]
pub struct Avatar {
    /// This frame's `PLAN_` flags.
    pub flags: u32,
    /// The regions of the input that changed in this frame, and [`CONTROLS`].
    pub changed: u8,
    pub requests: Requests,
    pub history: History,
    pub schedule: TickSchedule,
    /// Its `key` is always set.
    pub options: AvatarOptions,
    pub input: Input,
    pub grabs: Vec<Grab>,
    pub rig: Rig,
    pub tuning: Arc<Tuning>,
    pub playback: Option<Playback>,
    pub device_pose: Option<DevicePose>,
    pub trajectory: Trajectory,
    pub edits: Edits,
    /// The frame on which its solver first has results for it.
    pub first_frame: u64,
}

impl Avatar {
    pub fn new(rig: Rig, tuning: Arc<Tuning>, placement: Placement, options: AvatarOptions) -> Self {
        let slots = &rig.program().slots;
        Self {
            flags: 0,
            changed: 0,
            requests: Requests { start: true, ..Requests::default() },
            history: History::default(),
            schedule: TickSchedule::default(),
            options,
            input: Input::new(slots, slots.rest.clone(), slots.rest.clone()),
            grabs: Vec::new(),
            rig,
            tuning,
            playback: None,
            device_pose: None,
            trajectory: Trajectory::new(placement, None),
            edits: Edits::default(),
            first_frame: 0,
        }
    }

    #[inline]
    pub fn key(&self) -> u64 {
        self.options.key.unwrap_or(0)
    }

    #[inline]
    pub fn pose_mut(&mut self) -> PoseMut<'_> {
        PoseMut::new(&mut self.input, &self.rig.program().slots)
    }

    /// How many sets of skinning matrices each step writes for it.
    #[inline]
    pub fn skin_sets(&self) -> usize {
        match self.options.skinning {
            Skinning::Off => 0,
            Skinning::Current => 1,
            Skinning::WithPrevious => 2,
        }
    }

    /// Whether hands can touch its chains.
    #[inline]
    pub fn feels_hands(&self) -> bool {
        self.tuning.any.own_hands | self.tuning.any.other_hands != 0
    }

    /// Whether layers, constraints, twist or a device make its pose, which its solver then keeps apart from the input.
    #[inline]
    pub fn computes_pose(&self) -> bool {
        self.playback.is_some() || self.tuning.modifiers.is_some() || self.device_pose.is_some()
    }

    /// Whether the rig's compiled shape may not describe its chains.
    #[inline]
    pub fn is_flexible(&self) -> bool {
        self.input.is_flexible()
            || self.device_pose.is_some_and(|pose| !pose.rigid)
            || self.tuning.modifiers.as_ref().is_some_and(|modifiers| modifiers.flexible)
            || self.playback.as_ref().is_some_and(|playback| playback.animation.compiled().flexible)
    }

    /// Whether each step makes its whole pose.
    #[inline]
    pub fn needs_whole_pose(&self) -> bool {
        self.options.skinning != Skinning::Off || self.computes_pose()
    }

    /// The regions of its input that a step reads.
    #[inline]
    pub fn needed_regions(&self, hands: bool) -> u8 {
        let always = Region::Kinematic.bit() | Region::Chains.bit();
        if self.needs_whole_pose() { ALL_REGIONS } else { always | if hands { Region::Hands.bit() } else { 0 } }
    }

    /// The first half of a frame, which needs no other avatar: takes in the pose and the placement, and sets `flags`.
    /// Returns a node whose transform was unusable, if the pose had to be refused.
    #[inline(always)]
    pub fn begin_frame(&mut self, frame: &FrameInput) -> Option<usize> {
        let was_disturbed = self.flags & PLAN_DISTURBED != 0;
        (self.flags, self.changed) = (0, 0);
        let (start, reskin) =
            (self.requests.start, flag(std::mem::take(&mut self.requests.reskin), PLAN_FRESH_SKIN | PLAN_REFRESH));
        if !frame.ticks.advances && !start {
            self.flags = flag(self.history.flexible, PLAN_FLEXIBLE) | flag(self.requests.refresh, PLAN_REFRESH);
            self.flags |= flag(was_disturbed, PLAN_DISTURBED) | PLAN_MAY_SLEEP | reskin;
            return None;
        }
        let mut refused = None;
        if self.input.touched != 0 {
            let needed = self.needed_regions(frame.hands);
            match self.input.accept(&self.rig.program().slots, needed) {
                Ok(changed) => self.changed = changed,
                Err(node) => refused = Some(node),
            }
        }
        self.changed |= if std::mem::take(&mut self.requests.replay) { CONTROLS } else { 0 };
        let repose = std::mem::take(&mut self.requests.repose) || start || self.device_pose.is_some();
        self.changed |= if repose { ALL_REGIONS } else { 0 };
        let path_moved = self.trajectory.moved || self.trajectory.jump.is_some();
        if start {
            self.trajectory = Trajectory::new(self.trajectory.placement, self.trajectory.carrier);
        } else if path_moved || was_disturbed {
            self.requests.reset |= self.trajectory.begin_frame(frame.settings) == Some(Teleport::Reset);
        }
        for grab in &mut self.grabs {
            if let Holder::Point { wanted, now, before } = &mut grab.holder {
                *before = std::mem::replace(now, *wanted);
            }
        }

        let Requests { reset, reattach, wake, refresh, warm_up, .. } = self.requests;
        let asked = start | reset | reattach | wake | (warm_up > 0) | !self.grabs.is_empty();
        let moved = self.changed != 0;
        let stirred = moved && (self.changed != Region::Other.bit() || self.computes_pose());
        let flexible = if moved { self.is_flexible() } else { self.history.flexible };
        let hands = frame.hands && !self.rig.program().hands.is_empty();
        let fresh_hands = hands & (start | !self.history.published_hands);
        self.flags = flag(asked | path_moved | stirred | frame.gusty, PLAN_DISTURBED)
            | flag(frame.settings.sleep & self.options.sleep, PLAN_MAY_SLEEP)
            | flag(flexible | self.history.flexible, PLAN_FLEXIBLE)
            | flag(moved, PLAN_MOVED)
            | flag(start, PLAN_FRESH)
            | flag(hands, PLAN_HANDS)
            | flag(fresh_hands, PLAN_FRESH_HANDS)
            | flag(!(moved | fresh_hands | self.history.hands_moved), PLAN_STILL_HANDS)
            | flag(refresh | moved, PLAN_REFRESH)
            | reskin;
        self.history = History { flexible, published_hands: hands, hands_moved: moved, ..self.history };
        refused
    }
}

#[inline(always)]
fn flag(set: bool, bit: u32) -> u32 {
    if set { bit } else { 0 }
}
