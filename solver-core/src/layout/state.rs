//! What an avatar keeps between ticks, and what a tick works out on the way.

use super::{Lanes, Link};

shared_structs! {
    /// The joints of a row. Positions are in the avatar's space.
    struct RowState {
        tail: [Lanes; 3],
        /// The tail's displacement in the last tick.
        velocity: [Lanes; 3],
        rotation: [Lanes; 4],
        previous_rotation: [Lanes; 4],
    }

    /// What a row of PhysBones keeps besides.
    struct BoneState {
        /// From head to tail.
        bone: [Lanes; 3],
        stretch: Lanes,
        previous_stretch: Lanes,
        /// The stretch that contacts have caused. It fades, because snapping back into a collider shakes.
        slack: Lanes,
    }

    /// A row's rotations when the avatar fell still.
    struct RowRest {
        rotation: [Lanes; 4],
    }

    struct Sleep {
        asleep: u32,
        /// Seconds since it fell still.
        still_time: f32,
    }

    /// A node in the avatar's space.
    struct Frame {
        position: [f32; 3],
        /// Relative to its scale at rest.
        scale: f32,
        rotation: [f32; 4],
        /// Multiplies its children's offsets.
        stretch: f32,
    }

    /// Where a collider was on the last tick.
    struct Trace {
        start: [f32; 3],
        end: [f32; 3],
    }

    /// A PhysBone's measurements after the last tick.
    struct Measures {
        /// The largest squared distance between an end bone's direction and its direction at rest.
        chord_squared: f32,
        stretch: f32,
        squish: f32,
    }

    /// A palm or finger in its avatar's space.
    struct HandPart {
        start: [f32; 3],
        end: [f32; 3],
        radius: f32,
    }

    /// A palm or finger on the last frame and on this one.
    struct HandState {
        before: HandPart,
        now: HandPart,
    }

    /// An involved node under the input pose.
    struct Flat {
        link: Link,
        /// The columns of the matrix from its own space to its frame.
        basis: [[f32; 3]; 3],
        /// Relative to its size at rest.
        size: f32,
        /// −1 under an odd number of negative scales, where its frame sees its own space negated; otherwise 1.
        handedness: f32,
    }

    /// Where grabs want the tails of a row.
    struct RowGoal {
        tail: [Lanes; 3],
        /// One in a grabbed lane.
        active: Lanes,
    }
}
