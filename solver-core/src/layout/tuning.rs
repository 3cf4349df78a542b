//! What the compiler decides from settings and the tick length. An edited avatar has its own copy.

use super::{Lanes, PackedShape, Span};
use crate::shared_structs;

shared_structs! {
    /// Which lanes of a row have each feature.
    struct RowMasks: Pod {
        /// Lanes that are simulated.
        swings: u32,
        /// Lanes that keep their local rotation. Those that neither swing nor hold follow the animated pose.
        holds: u32,
        limited: u32,
        /// Limited lanes whose limit is a cone.
        cones: u32,
        /// Lanes whose collisions are swept.
        continuous: u32,
        /// Lanes that motion and collisions may stretch.
        elastic: u32,
        /// PhysBones with simplified integration.
        simplified: u32,
        /// PhysBones of version 1.0 with gravity, which is a force there.
        falls: u32,
        /// PhysBones whose gravity has a falloff.
        falloff: u32,
        /// PhysBones that keep enough of their velocity to ring.
        rings: u32,
        /// Lanes that a centre moves.
        follows_center: u32,
        /// Lanes that the avatar's translation moves.
        follows_avatar: u32,
        /// Lanes that collide with each of these.
        world_colliders: u32,
        own_hands: u32,
        other_hands: u32,
        /// Lanes whose joints are in a sheet.
        in_sheet: u32,
    }

    /// A row's settings that hold at any tick length.
    struct RowSettings: Pod {
        /// At the tail.
        radius: Lanes,
        /// A spring's force along its rest direction.
        stiffness: Lanes,
        /// A spring's gravity in the world.
        gravity: [Lanes; 3],
        wind_response: Lanes,
        /// How much of a centre's motion, or of the avatar's, a tail takes part in.
        immobility: Lanes,
        head_radius: Lanes,
        /// From the limit's axes to the joint's. On a device these two have vectors to themselves.
        limit_rotation: [Lanes; 4],
        /// Cosine and sine of the cone's angle or of the pitch, then of the yaw.
        limit: [Lanes; 4],
        /// A PhysBone's gravity where it turns the target; zero in version 1.0.
        gravity_turn: Lanes,
        gravity_falloff: Lanes,
        /// The direction in a PhysBone's own space that is down in the model at rest.
        rest_down: [Lanes; 3],
        /// The least and most stretch, as multiples of the length.
        stretch_range: [Lanes; 2],
    }

    /// A row's shares for one tick length.
    struct RowRates: Pod {
        /// Of the velocity.
        keep: Lanes,
        /// Of a spring's forces, or of a PhysBone's way to its target.
        pull: Lanes,
        /// Of the head's own movement.
        follow: Lanes,
        /// Of the way to the last direction.
        stiffness: Lanes,
        /// Of the length, downwards, in version 1.0.
        gravity: Lanes,
        stretch_motion: Lanes,
        grab_movement: Lanes,
        /// Of a bone's slack, and of how hard it is pressed.
        strain_keep: Lanes,
        /// Of the length: with a shorter free bone, swings would hardly fade.
        least_free_length: Lanes,
    }

    /// The collider of a collider operation.
    struct ColliderSettings: NoUninit {
        /// Relative to the operation's model transform, for the model at rest.
        resting: PackedShape,
        /// In its node's own space, for a flexible avatar.
        local: PackedShape,
    }

    /// A PhysBone that has parameters.
    struct ParameterOp: Pod {
        /// Into the list of cells: all of its cells, parents first, and those of its end bones.
        cells: Span,
        end_bones: Span,
    }

    /// A node that chains, constraints or twist drive.
    struct Driven: Pod {
        node: u32,
        slot: u32,
        /// The cell whose rotation it takes, or `NONE`.
        cell: u32,
        /// The cell whose stretch moves it, or `NONE`.
        stretched_by: u32,
        /// Its entry among the rotations of constraints that run after the chains, or `NONE`.
        late: u32,
    }
}
