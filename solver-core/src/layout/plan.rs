//! What the host hands the solvers on each frame.

use super::{PackedShape, PreviousCore, Span};
use crate::math::translation_of;
use crate::{shared_constants, shared_enums, shared_structs};

shared_constants! {
    /// The avatar's input or surroundings changed, so it is awake.
    PLAN_DISTURBED = 1;
    PLAN_MAY_SLEEP = 2;
    /// Chains are animated, or a scale above them is uneven: each pass works out their geometry.
    PLAN_FLEXIBLE = 4;
    /// The pose differs from the last frame's.
    PLAN_MOVED = 8;
    /// There is no last frame to interpolate from.
    PLAN_FRESH = 16;
    /// Its hands are needed.
    PLAN_HANDS = 32;
    /// Its hands were not needed on the last frame.
    PLAN_FRESH_HANDS = 64;
    /// Its hands keep a trail, since some chain in the world sweeps hands.
    PLAN_HAND_TRAIL = 128;
    /// Its hands are where they were on the last two frames, and on all ticks of their trail.
    PLAN_STILL_HANDS = 256;
    /// Its outputs must be written even if it sleeps.
    PLAN_REFRESH = 512;
    /// It has no skinning matrices from the last frame.
    PLAN_FRESH_SKIN = 1024;
    /// Its hands kept no trail on the last frame.
    PLAN_FRESH_TRAIL = 2048;
    /// This frame's pose does not continue the last one's, so all of its ticks have this frame's.
    PLAN_CUT = 4096;
    /// Its last pass is a lead, which the output takes in.
    PLAN_LEADS = 8192;
    /// Its chains' output must be written even if they hold their shape.
    PLAN_RESMOOTH = 16384;

    /// The world's ticks that a trail goes back, which is the longest stride.
    TRAIL_TICKS = 8;

    /// The most iterations of reaching for a hand in a tick.
    GRAB_ITERATIONS = 32;
    /// How many of those are FABRIK where a bone has a limit. It stalls there, so the rest turn one bone at a time.
    GRAB_LIMITED_ITERATIONS = 2;
}

shared_enums! {
    /// What a [`Pass`] does to the joints.
    enum PassMode {
        /// Runs a tick.
        #[default]
        Tick,
        /// Puts chains at rest.
        Reset,
        /// Hangs chains from the pose again, with the local rotations and the velocities that they have.
        Reattach,
        /// Reattaches them, and turns velocities into the joints' own axes, so that they turn with the avatar.
        Pause,
        /// Reattaches them, and turns the velocities of a pause back into the avatar's axes.
        Resume,
        /// Changes no state, and works out how far held chains are to be shown ahead of their smoothed shapes.
        Lead,
    }

    /// Whose a collider is.
    enum ColliderSource {
        /// One that the avatar's chains list.
        #[default]
        Rig,
        World,
        OwnHands,
        OtherHands,
        /// A global collider of the avatar's, for a chain that does not list it.
        OwnGlobal,
        OtherGlobal,
    }
}

shared_structs! {
    /// One run over an avatar's tasks.
    struct Pass: NoUninit {
        /// From the avatar's space on the last tick to its space now.
        from_last_tick: [[f32; 4]; 3],
        /// From the world's axes to the avatar's, with the wind in the last column.
        to_avatar: [[f32; 4]; 3],
        /// From 0, the last frame's pose, to 1, this frame's.
        time: f32,
        /// Where hands are swept from: this entry of their trails, or if that is `NONE`, `previous_time` in this frame.
        trail_entry: u32,
        previous_time: f32,
        /// Nonzero if the previous cores of the rig's colliders are out of date, so nothing may be swept from them.
        fresh_cores: u32,
        /// This tick's length over the last one's.
        velocity_scale: f32,
        /// The share of an overlap to remove. At zero nothing collides.
        contact_share: f32,
        mode: PassMode,
        /// The tick's length in the world's ticks.
        stride: u32,
        nearby: Span,
        grabs: Span,
        /// A back end that makes a tick's two matrices itself gets this in their place.
        space: TickSpace,
    }

    /// What a [`Pass`]'s matrices are made of, but for the avatar's mirror.
    struct TickSpace: Pod {
        motion: RigidMotion,
        /// From the avatar's axes to the world's.
        orientation: [f32; 4],
        /// In the world's axes.
        wind: [f32; 3],
    }

    /// From the avatar's space on the last tick to its space now.
    struct RigidMotion: Pod {
        rotation: [f32; 4],
        /// In the world's axes.
        translation: [f32; 3],
        /// Zero if it has not moved, and then the rest is zero too.
        moves: u32,
    }

    /// A world collider, an avatar's hands or one of its global colliders, near the avatar.
    struct NearbyCollider: NoUninit {
        /// Never `Rig`.
        kind: ColliderSource,
        /// The collider's or the avatar's index in the world.
        owner: u32,
        /// A world collider, in the avatar's space.
        shape: PackedShape,
        /// Its core on the tick before.
        previous_core: PreviousCore,
        parts: NearbyParts,
        /// From the space of the parts' owner to the avatar's.
        now: [[f32; 4]; 3],
        /// The same on the tick before.
        before: [[f32; 4]; 3],
    }

    /// Some of the parts that an avatar publishes.
    struct NearbyParts: Pod {
        range: Span,
        /// Of hands, the first part of the second.
        second_hand: u32,
        /// Of a global collider, its index in the description, where its rows start in the tuning's `global_lanes`,
        /// and its `SHAPE_` flags.
        collider: u32,
        lanes: u32,
        flags: u32,
        /// A part touches nothing while some of it is farther than this from its owner's origin, in the owner's space.
        reach: f32,
    }

    /// A hand that holds a bone.
    struct GrabOp: Pod {
        /// The held bone.
        cell: u32,
        /// The first bone above it in the same chain.
        root: u32,
        /// Where along the held bone, from 0 at its head.
        fraction: f32,
        /// The avatar whose palm holds it, or `NONE`.
        owner: u32,
        /// That palm among the owner's hand parts.
        palm: u32,
        /// Nonzero if a tick takes the bones all the way to their goals, whatever their `grab_movement`.
        firm: u32,
        /// In a lead, the share of it that is shown.
        lead: f32,
        /// Nonzero if the hand is not to be followed, so that a lead is the goals' last move once more.
        coasts: u32,
        /// From the holder's space, whose origin is the palm if there is one, to the avatar's.
        to_avatar: [[f32; 4]; 3],
    }

    /// The world's settings that kernels read.
    struct Globals: Pod {
        tick_seconds: f32,
        sleep_speed: f32,
        sleep_time: f32,
        /// A pass's `contact_share` is this, times the square of how far the avatar's colliders have faded in.
        contact_correction: f32,
        contact_slop: f32,
        max_contact_push: f32,
        /// How often a tick goes through a joint's colliders.
        contact_iterations: u32,
        /// The most contacts to record; zero if events are off.
        contact_capacity: u32,
        /// How many of the last frame's ticks join the trails, the time of the latest in that frame, and their spacing.
        past_ticks: u32,
        past_time: f32,
        past_spacing: f32,
    }

    /// A contact, as it is reported.
    #[derive(bytemuck::CheckedBitPattern)]
    struct ContactRecord: NoUninit {
        avatar: u32,
        node: u32,
        kind: ColliderSource,
        /// The collider's index, or the index of the avatar whose hand or global collider it is.
        owner: u32,
        /// Which hand part, or the global collider's index.
        part: u32,
        /// In the avatar's space.
        point: [f32; 3],
    }
}

impl PassMode {
    /// Whether swinging joints keep their local rotations, as posed ones always do.
    #[inline(always)]
    pub fn keeps_rotations(self) -> bool {
        match self {
            Self::Tick | Self::Reset => false,
            Self::Reattach | Self::Pause | Self::Resume | Self::Lead => true,
        }
    }
}

impl Globals {
    /// The time in the last frame of the tick that becomes this `entry` of the trails.
    #[inline]
    pub fn past_time(&self, entry: usize) -> f32 {
        (self.past_time - entry as f32 * self.past_spacing).max(0.0)
    }
}

impl Pass {
    /// In the avatar's axes. It rides in the last column of `to_avatar`, which turning a vector does not use.
    #[inline(always)]
    pub fn wind(&self) -> [f32; 3] {
        translation_of(&self.to_avatar)
    }
}
