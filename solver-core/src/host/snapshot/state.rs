//! The stored form of an avatar's and a world's state.

use tassel_model::codec::{Stored, refuse};
use tassel_model::error::Result;
use tassel_model::{stored_as, stored_enum, stored_struct};

use crate::host::avatar::{Grab, History, Holder, Requests, TickSchedule};
use crate::host::broad_phase::{MovingCollider, WorldCollider};
use crate::host::clock::Clock;
use crate::host::ids::{AvatarId, GrabId};
use crate::host::motion::{JointMotion, Motion};
use crate::host::options::{AvatarOptions, Detail, Filter, Skinning};
use crate::host::space::{AvatarSpace, Rigid};
use crate::host::trajectory::Trajectory;
use crate::layout::{HandPart, HandState, ModelTransform, ParameterValues, PreviousCore, Sleep};
use crate::rig::{Edits, NodeRef};

stored_struct! {
    Clock { ticks, remainder, seconds }
    Rigid { position, rotation }
    Filter { group, mask }
    WorldCollider { shape, inside, bones_as_spheres, filter, key, enabled }
    MovingCollider { collider, wanted, now, before }

    AvatarOptions { key, filter, sleep, skinning }
    Requests { start, reset, reattach, wake, forget_cores, replay, repose, warm_up; ..Requests::default() }
    History { flexible, published_hands, hands_moved, nearby }
    Detail { stride, colliders, paused }
    TickSchedule { detail, elapsed, stride, last_stride, velocity_seconds, collider_fade, velocities_paused, alpha }
    AvatarSpace { local, size, mirror, carrier }
    Trajectory { moved, boarded, jump, placement, carrier, before, now, last_tick }
    Edits { springs, physbones, colliders, twists, posed }
    Grab { id, physbone, node, fraction, holder, offset, by_wearer }

    JointMotion {
        node, tail, velocity, rotation, previous_rotation, rested_rotation, bone, stretch, previous_stretch, slack
    }
    NodeRef { node, animated }
    ModelTransform { position, scale, rotation, stretch }
    PreviousCore { start, end }
    ParameterValues { chord_squared, stretch, squish }
    Sleep { asleep, still_time }
    HandPart { start, end, radius }
    HandState { before, now }
    Motion { joints, centers, previous_cores, parameter_values, twist_angles, sleep, hands; ..Motion::default() }
}

stored_enum! {
    Skinning { 0 => Off, 1 => Current, 2 => WithPrevious }
    Holder { 0 => Point { wanted, now, before }, 1 => Hand { avatar, hand } }
}

stored_as! {
    AvatarId => u64, |id| id.to_bits(), AvatarId::from_bits;
    GrabId => u64, |id| id.to_bits(), GrabId::from_bits;
}
