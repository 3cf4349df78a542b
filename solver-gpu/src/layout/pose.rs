//! Pose programs, lane by lane. Addresses count from the start of their program, or of a pose.

use tassel_animation::program;
use tassel_core::layout::Span;
use tassel_core::{shared_constants, shared_enums, shared_structs};

shared_constants! {
    POSE_LANES = program::POSE_LANES as u32;
    /// Where these are in a [`LocalTransform`](super::LocalTransform).
    ROTATION_QUAD = 1;
    SCALE_QUAD = 2;
}

shared_enums! {
    /// As a `ConstraintRowKind`.
    enum ConstraintKind {
        #[default]
        Rotation,
        Roll,
        Aim,
    }
}

shared_structs! {
    /// The start of a layer program.
    struct LayerTables: Pod {
        channels: Span,
    }

    /// One lane of a `ChannelRow`.
    struct Channel: Pod {
        /// The quad of a pose that it writes.
        value: u32,
        /// Its lane in that row.
        column: u32,
        layers: Span,
    }

    /// As a `LayerKeys`. A point is a quad for each column.
    struct Keys: Pod {
        time_control: u32,
        playable_control: u32,
        columns: u32,
        /// Whether the next layer is of another playable.
        ends_playable: u32,
        times: u32,
        last_key: u32,
        last_time: f32,
        key_rate: f32,
        points: u32,
        degree: u32,
        additive: u32,
    }

    /// The [`Constraint`]s and [`Twist`]s that one lane runs, in order.
    struct ModifierLane: Pod {
        early: Span,
        twists: Span,
        late: Span,
    }

    /// One lane of a `ConstraintRow`.
    struct Constraint: NoUninit {
        node: u32,
        source: u32,
        kind: ConstraintKind,
        weight: f32,
        rest: [f32; 4],
        inverse_source_rest: [f32; 4],
        axis: [f32; 3],
        /// For an aim, a table of words: so many nodes on the way up, and then those on the way down.
        route: u32,
        up: u32,
        route_length: u32,
    }

    /// One lane of a `TwistRow`.
    struct Twist: Pod {
        inverse_twist_from: [f32; 4],
        end_rotation: [f32; 4],
        bones: Span,
        angle: u32,
        weighted: u32,
        following: u32,
    }

    /// One lane of a `TwistBone`.
    struct TwistedBone: Pod {
        fixed_offset: [f32; 3],
        /// Where its offset is in the pose, or `NONE` if it is fixed.
        offset: u32,
        rotation: u32,
        amount: f32,
        own_weight: f32,
        next_weight: f32,
    }
}
