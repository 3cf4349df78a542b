//! All that the host knows of an avatar, whatever solves it.

use std::sync::Arc;

use tassel_model::placement::Placement;

use super::grab::Grab;
use super::input::Input;
use super::playback::Playback;
use super::pose_mut::PoseMut;
use super::requests::Requests;
use super::tick_schedule::TickSchedule;
use crate::host::options::{AvatarOptions, DevicePose, Skinning};
use crate::host::presence::Presence;
use crate::host::revision::Revision;
use crate::host::trajectory::Trajectory;
use crate::layout::RowMasks;
use crate::rig::{AnimationExt, Departure, Edits, Region, Rig, RigExt, Tuning, Weights};

/// The bits of [`Avatar::changed`] that stand for regions of the input.
pub const ALL_REGIONS: u8 = 15;
/// The bit of [`Avatar::changed`] that stands for layers' times and weights.
pub(crate) const CONTROLS: u8 = 16;

/// What changed for an avatar on the frames just past.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct History {
    pub flexible: bool,
    /// In which way it was. If this names none, as after a change of rig, it may have been in any.
    pub departure: Departure,
    pub published_hands: bool,
    pub hands_moved: bool,
    /// A hash of the world colliders and hands that were near it.
    pub nearby: u64,
    /// Whether its back end keeps a trail of its hands, and for how many more ticks that trail changes.
    pub hand_trail: bool,
    pub hand_trail_ticks: u8,
    /// Whether there was a broad phase, which keeps its presence up to date.
    pub present: bool,
    /// Whether that presence has been the same for as long as it remembers.
    pub settled: bool,
}

/// Back ends read its fields. Change one only through a method, which knows what the change invalidates.
///
/// The fields that a sleeping avatar's step reads come first, in one cache line or two.
#[derive(Clone, Debug)]
#[repr(C)]
pub struct Avatar {
    /// This frame's `PLAN_` flags.
    pub flags: u32,
    /// The regions of the input that changed in this frame, and one more bit for its layers' controls.
    pub changed: u8,
    pub(crate) requests: Requests,
    pub(crate) history: History,
    pub schedule: TickSchedule,
    /// Its `key` is always set.
    pub options: AvatarOptions,
    pub input: Input,
    pub grabs: Vec<Grab>,
    /// The grabs that have ended, while their leads fade.
    pub released: Vec<Grab>,
    pub rig: Rig,
    pub tuning: Arc<Tuning>,
    pub weights: Weights,
    pub playback: Option<Playback>,
    pub device_pose: Option<DevicePose>,
    /// With `PLAN_FLEXIBLE`, how its pose departs from the compiled geometry, on this frame or the last.
    pub departure: Departure,
    pub trajectory: Trajectory,
    pub(crate) presence: Presence,
    pub edits: Arc<Edits>,
    /// The frame on which its back end first has results for it.
    pub first_frame: u64,
    /// For each region of the written pose and of the accepted one, as of the last save.
    pub(crate) input_revisions: [[Revision; Region::ALL.len()]; 2],
}

impl Avatar {
    pub fn new(rig: Rig, tuning: Arc<Tuning>, placement: Placement, options: AvatarOptions, first_frame: u64) -> Self {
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
            weights: Weights::new(&rig),
            released: Vec::new(),
            rig,
            tuning,
            playback: None,
            device_pose: None,
            departure: Departure::ANY,
            trajectory: Trajectory::new(placement, None),
            presence: Presence::default(),
            edits: Arc::default(),
            first_frame,
            input_revisions: Default::default(),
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

    /// Whether a step has written its skinning matrices since its rig or its options last changed them.
    pub fn has_skin(&self) -> bool {
        !self.requests.reskin
    }

    /// Whether its next step takes the matrices that its back end has now as the previous ones.
    pub fn keeps_skin(&self) -> bool {
        self.options.skinning == Skinning::WithPrevious && self.has_skin() && !self.requests.start
    }

    /// Whether some joint's output may be blended with the animated pose.
    #[inline]
    pub fn blends(&self) -> bool {
        self.weights.are_reduced() | (self.tuning.disabled_springs != 0)
    }

    /// How much of the simulation is in the output of each chain that has joints.
    #[inline]
    pub fn output_weights(&self) -> impl Iterator<Item = f32> + '_ {
        self.tuning.weight_entries.iter().map(|&entry| self.weights.in_output(entry))
    }

    /// Whether a chain is held, or is still shown ahead after a release.
    #[inline]
    pub fn is_held(&self) -> bool {
        self.grabs.len() | self.released.len() != 0
    }

    /// Whether hands can touch its chains.
    #[inline]
    pub fn feels_hands(&self) -> bool {
        self.tuning.any.own_hands | self.tuning.any.other_hands != 0
    }

    /// Whether hands can touch a chain that is continuous.
    pub fn sweeps_hands(&self) -> bool {
        let sweeps = |masks: &RowMasks| masks.continuous & (masks.own_hands | masks.other_hands) != 0;
        sweeps(&self.tuning.any) && self.tuning.masks.iter().any(sweeps)
    }

    /// Whether a back end should make room for a trail of its hands now, to spare a step that.
    pub fn expects_trail(&self) -> bool {
        self.presence.trail.is_reserved()
    }

    /// Whether its back end has a trail of its hands, which is part of its motion.
    #[inline]
    pub fn has_hand_trail(&self) -> bool {
        self.history.hand_trail
    }

    /// Whether layers, constraints, twist or a device make its pose, which its back end keeps beside the input.
    #[inline]
    pub fn computes_pose(&self) -> bool {
        self.playback.is_some() || self.tuning.modifiers.is_some() || self.device_pose.is_some()
    }

    /// Whether the rig's compiled geometry may not describe its chains.
    #[inline]
    pub fn is_flexible(&self) -> bool {
        self.input.is_flexible()
            || self.device_pose.is_some_and(|pose| !pose.rigid)
            || self.tuning.modifiers.as_ref().is_some_and(|modifiers| modifiers.departure.is_flexible())
            || self.playback.as_ref().is_some_and(|playback| playback.animation.compiled().departure.is_flexible())
    }

    /// In which way it may not, in the pose that was last accepted.
    pub fn pose_departure(&self) -> Departure {
        let sources = [
            self.device_pose.filter(|pose| !pose.rigid).map(|_| Departure::ANY),
            self.tuning.modifiers.as_ref().map(|modifiers| modifiers.departure),
            self.playback.as_ref().map(|playback| playback.animation.compiled().departure),
        ];
        sources.into_iter().flatten().fold(self.input.departure(), Departure::union)
    }

    /// Whether it was flexible in its last step.
    pub fn was_flexible(&self) -> bool {
        self.history.flexible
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
        if self.needs_whole_pose() { ALL_REGIONS } else { always | if hands { self.tuning.hands.regions } else { 0 } }
    }
}
