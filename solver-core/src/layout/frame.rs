//! What the host hands the solvers on each frame.

use super::{Solid, Span, Trace};

shared_constants! {
    /// Runs a tick.
    MODE_TICK = 0;
    /// Puts chains at rest.
    MODE_RESET = 1;
    /// Puts chains on the pose in the shape that they have.
    MODE_PLACE = 2;
    /// Places them, and turns velocities into the joints' own frames, where any motion carries them.
    MODE_STOW = 3;
    /// Places them, and turns stowed velocities back.
    MODE_RESUME = 4;

    /// The avatar's input or surroundings changed, so it is awake.
    PLAN_DISTURBED = 1;
    PLAN_MAY_SLEEP = 2;
    /// Chains are animated, or a scale above them is uneven: each pass works out their shape.
    PLAN_FLEXIBLE = 4;
    /// The pose differs from the last frame's.
    PLAN_MOVED = 8;
    /// There is no last frame to interpolate from.
    PLAN_FRESH = 16;
    /// Its hands are needed.
    PLAN_HANDS = 32;
    /// Its hands were not needed on the last frame.
    PLAN_FRESH_HANDS = 64;
    /// Its colliders' traces are out of date.
    PLAN_FRESH_TRACES = 128;
    /// Its hands are where they were on the last two frames.
    PLAN_STILL_HANDS = 256;
    /// Its outputs must be written even if it sleeps.
    PLAN_REFRESH = 512;
    /// It has no skinning matrices from the last frame.
    PLAN_FRESH_SKIN = 1024;

    FOREIGN_WORLD = 0;
    FOREIGN_OWN_HANDS = 1;
    FOREIGN_OTHER_HANDS = 2;

    /// Rounds of reaching for a hand in a tick.
    GRAB_ROUNDS = 32;
    /// How many of those are FABRIK where a bone has a limit. It stalls there, so the rest turn one bone at a time.
    GRAB_LIMITED_ROUNDS = 2;
}

shared_structs! {
    /// One run through an avatar's steps.
    struct Pass {
        /// From the avatar's space on the last tick to its space now.
        carry: [[f32; 4]; 3],
        /// From the world's axes to the avatar's, with the wind in the last column.
        to_avatar: [[f32; 4]; 3],
        /// From 0, the last frame's pose, to 1, this frame's.
        time: f32,
        /// The time of the tick before, on the same scale.
        previous_time: f32,
        /// This tick's length over the last one's.
        velocity_scale: f32,
        /// The share of an overlap to remove. At zero nothing collides.
        contact_share: f32,
        mode: u32,
        /// The tick's length in the world's ticks.
        stride: u32,
        foreign: Span,
        grabs: Span,
    }

    /// A world collider, or an avatar's hands, near the avatar.
    struct Foreign {
        kind: u32,
        /// The collider's or the avatar's index in the world.
        owner: u32,
        /// How many hand parts the owner has.
        parts: u32,
        /// The first part of the second hand.
        second_hand: u32,
        /// A world collider, in the avatar's space.
        solid: Solid,
        /// The same on the tick before.
        trace: Trace,
        /// From the space of the hands' owner to the avatar's.
        now: [[f32; 4]; 3],
        /// The same on the tick before.
        before: [[f32; 4]; 3],
    }

    /// A hand that holds a bone.
    struct GrabOp {
        /// The held bone.
        place: u32,
        /// The first bone above it in the same PhysBone.
        root: u32,
        /// Where along the held bone, from 0 at its head.
        fraction: f32,
        /// The avatar whose palm holds it, or `NONE`.
        owner: u32,
        /// That palm among the owner's hand parts.
        palm: u32,
        /// From the holder's space, whose origin is the palm if there is one, to the avatar's.
        to_avatar: [[f32; 4]; 3],
    }

    /// The world's settings that kernels read.
    struct Rules {
        tick_seconds: f32,
        sleep_speed: f32,
        sleep_time: f32,
        contact_slop: f32,
        max_contact_push: f32,
        contact_passes: u32,
        /// The most contacts to record; zero if events are off.
        contact_capacity: u32,
    }

    /// A joint touched a collider.
    struct Touch {
        avatar: u32,
        node: u32,
        /// `NONE` for the avatar's own listed colliders, otherwise a kind of [`Foreign`].
        kind: u32,
        /// The collider's index, or the index of the hands' avatar.
        owner: u32,
        /// Which hand part.
        part: u32,
        /// In the avatar's space.
        point: [f32; 3],
    }
}
