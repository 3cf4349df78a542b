//! What an avatar keeps between ticks, and what a tick works out on the way.

use super::{LANES, Lanes, Link, TRAIL_TICKS};
use crate::math::Quaternion;
use crate::shared_structs;

shared_structs! {
    /// The joints of a row. Positions are in the avatar's space.
    struct RowState: Pod {
        tail: [Lanes; 3],
        /// The tail's displacement in the last tick.
        velocity: [Lanes; 3],
        /// Relative to the parent, after the last tick and after the one before.
        rotation: [Lanes; 4],
        previous_rotation: [Lanes; 4],
    }

    /// What a row of PhysBones keeps besides.
    struct PhysBoneState: Pod {
        /// From head to tail.
        bone: [Lanes; 3],
        /// Its length as a multiple of its length at rest, after the last tick and after the one before.
        stretch: Lanes,
        previous_stretch: Lanes,
        /// The stretch that contacts have caused. It fades, because snapping back into a collider shakes.
        slack: Lanes,
        /// How much longer its free bone was, as a multiple of its length at rest. That is a part of its velocity if
        /// it is simplified, and otherwise zero.
        surplus: Lanes,
        /// 1 while a limit or a collider holds it back, and then fading.
        pressed: Lanes,
    }

    /// What a row keeps besides, in a rig that has sheets.
    struct RowCalm: Pod {
        /// How long all has been still around a sheet's joint, up to the time at which it is fully held.
        seconds: Lanes,
    }

    /// What grabs last wanted of a row's joints. It is all zero in a lane that none has held since a reset.
    struct RowHold: Pod {
        /// Relative to the parent, in the last tick that had a grab and in the one before.
        rotation: [Lanes; 4],
        previous_rotation: [Lanes; 4],
        stretch: Lanes,
        previous_stretch: Lanes,
    }

    /// A row's rotations when the avatar fell still.
    struct RowRest: Pod {
        rotation: [Lanes; 4],
    }

    struct Sleep: Pod {
        asleep: u32,
        /// Seconds since it fell still.
        still_time: f32,
    }

    /// A node in the avatar's space.
    struct ModelTransform: Pod {
        position: [f32; 3],
        /// Relative to its scale at rest.
        scale: f32,
        rotation: [f32; 4],
        /// Multiplies its children's offsets.
        stretch: f32,
    }

    /// Where a collider's core was on the last tick: a capsule's axis, or twice a sphere's centre.
    struct PreviousCore: Pod {
        start: [f32; 3],
        end: [f32; 3],
    }

    /// A PhysBone's measurements after the last tick.
    struct ParameterValues: Pod {
        /// The largest squared distance between an end bone's direction and its direction at rest.
        chord_squared: f32,
        stretch: f32,
        squish: f32,
    }

    /// A palm, a finger or a global collider, in its avatar's space.
    struct HandPart: Pod {
        start: [f32; 3],
        end: [f32; 3],
        /// These two are as in a [`PackedShape`](super::PackedShape).
        radius: f32,
        taper: f32,
    }

    /// Such a part on the last frame and on this one.
    struct HandState: Pod {
        before: HandPart,
        now: HandPart,
    }

    /// Where such a part was at the world's last ticks before this frame, latest first.
    struct HandTrail: Pod {
        cores: [PreviousCore; TRAIL_TICKS as usize],
    }

    /// An involved node under the animated pose.
    struct RigidNode: Pod {
        link: Link,
        /// The columns of the matrix from its own space to its rigid axes.
        basis: [[f32; 3]; 3],
        /// Relative to its size at rest.
        size: f32,
        /// −1 under an odd number of negative scales, where its rigid axes see its own space negated; otherwise 1.
        handedness: f32,
    }

    /// Where grabs want the tails of a row.
    struct RowGoal: Pod {
        tail: [Lanes; 3],
        /// One in a grabbed lane.
        grabbed: Lanes,
        /// The share of the way there that the tick takes a PhysBone's tail. A spring's goes all the way.
        movement: Lanes,
        /// One in a lane that is held firmly, which no hand pushes: it may lie in the very middle of its holder's palm.
        firm: Lanes,
    }

    /// What is added to a row's smoothed joints, so that the held ones are shown at this frame's hand.
    struct RowLead: Pod {
        /// In the parent's axes.
        turn: [Lanes; 4],
        stretch: Lanes,
    }
}

impl ParameterValues {
    /// The angle of the chord, where 1 is 180°.
    pub fn angle(&self) -> f32 {
        libm::asinf((0.5 * self.chord_squared.sqrt()).min(1.0)) * std::f32::consts::FRAC_2_PI
    }
}

impl RowLead {
    pub const NOTHING: Self = {
        let zero = Lanes([0.0; LANES]);
        Self { turn: [zero, zero, zero, Lanes([1.0; LANES])], stretch: zero }
    };
}

impl ModelTransform {
    /// The avatar's own.
    pub const ORIGIN: Self = Self { position: [0.0; 3], scale: 1.0, rotation: Quaternion::IDENTITY.0, stretch: 1.0 };
}
