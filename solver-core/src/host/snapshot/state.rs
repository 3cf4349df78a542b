//! The stored form of an avatar's and a world's state.

use glam::DVec3;
use tassel_model::placement::Placement;
use tassel_model::stored::POINT;
use tassel_model::{stored_as, stored_enums, stored_records};

use super::edits::StoredEdits;
use crate::host::avatar::{Grab, History, Holder, Requests, TickSchedule};
use crate::host::broad_phase::{MovingCollider, WorldCollider};
use crate::host::clock::Clock;
use crate::host::ids::{AvatarId, GrabId};
use crate::host::motion::{JointMotion, Motion};
use crate::host::options::{AvatarOptions, Detail, Filter, Skinning};
use crate::host::presence::{Presence, Whereabouts};
use crate::host::space::{AvatarSpace, Rigid};
use crate::host::trail::Trail;
use crate::host::trajectory::Trajectory;
use crate::layout::{HandPart, HandState, HandTrail, ModelTransform, ParameterValues, PreviousCore, Sleep};
use crate::math::Quaternion;
use crate::rig::{Bounds, Departure, Edits, NodeRef};

const BLANK_SPACE: AvatarSpace = AvatarSpace {
    local: Rigid { position: DVec3::ZERO, rotation: glam::DQuat::IDENTITY },
    size: 1.0,
    mirror: DVec3::ONE,
    carrier: None,
};

const BLANK_GRAB: Grab = Grab {
    id: GrabId::from_bits(0),
    chain_index: 0,
    holds_spring: false,
    node: 0,
    fraction: 0.0,
    holder: Holder::Point { wanted: DVec3::ZERO, now: DVec3::ZERO, before: DVec3::ZERO },
    offset: DVec3::ZERO,
    by_wearer: false,
    firm: false,
    ticks: 0,
    lead: 0.0,
};

stored_records! {
    Clock = Self::default() => { first: 1 ticks, 2 remainder, 3 seconds; added: 4 last_count, 5 last_spacing; }
    Rigid = Self::default() => { first: 1 position, 2 rotation; }
    Filter = Self::ALL => { first: 1 group, 2 mask; }
    WorldCollider = Self::new(POINT) => { first: 1 shape, 2 inside, 3 bones_as_spheres, 4 filter, 5 key, 6 enabled; }
    MovingCollider = Self::new(WorldCollider::new(POINT), Placement::IDENTITY) => {
        first: 1 collider, 2 wanted, 3 now, 4 before;
        added: 5 trail, 6 was_disabled;
    }

    AvatarOptions = Self::default() => { first: 1 key, 2 filter, 3 sleep, 4 skinning; added: 5 priority, 6 keeps_detail; }
    Requests = Self::default() => {
        first: 1 start, 2 reset, 3 reattach, 4 wake, 5 forget_cores, 6 replay, 7 repose, 8 warm_up;
        added: 9 cut;
        unstored: refresh, reskin, unshow;
    }
    History = Self::default() => {
        first: 1 flexible, 2 published_hands, 3 hands_moved, 4 nearby;
        added: 5 hand_trail, 6 hand_trail_ticks, 7 present, 8 settled, 9 departure;
    }
    Departure = Self::default() => { added: 1 animated, 2 moved, 3 scaled, 4 mirrored, 5 uneven; }
    Detail = Self::FULL => { first: 1 stride, 2 colliders, 3 paused; }
    TickSchedule = Self::default() => {
        first: 1 detail, 2 elapsed, 3 stride, 4 last_stride, 5 velocity_seconds, 6 collider_fade, 7 velocities_paused,
            8 alpha;
        added: 9 ticks_before_pass;
    }
    AvatarSpace = BLANK_SPACE => { first: 1 local, 2 size, 3 mirror, 4 carrier; }
    Trajectory = Self::new(Placement::IDENTITY, None) => {
        first: 1 moved, 2 boarded, 3 jump, 4 placement, 5 carrier, 6 before, 7 now, 8 last_tick;
        added: 9 jumped;
    }
    Bounds = Self::default() => { added: 1 center, 2 chains, 3 hands, 4 travel; }
    Whereabouts = Self { space: BLANK_SPACE, bounds: Bounds::default() } => { added: 1 space, 2 bounds; }
    Presence = Self::default() => { added: 1 before, 2 now, 3 trail; }
    StoredEdits = Self::of(Edits::default(), 1.0) => {
        first: 1 springs, 2 physbones, 3 colliders, 4 twists, 5 posed;
        added: 6 weight;
    }
    Grab = BLANK_GRAB => {
        first: 1 id, 2 chain_index, 3 node, 4 fraction, 5 holder, 6 offset, 7 by_wearer;
        added: 8 holds_spring, 9 firm, 10 ticks, 11 lead;
    }

    JointMotion = Self::at_rest(0, Quaternion::IDENTITY.0) => {
        first: 1 node, 2 tail, 3 velocity, 4 rotation, 5 previous_rotation, 6 rested_rotation, 7 bone, 8 stretch,
            9 previous_stretch, 10 slack;
        added: 11 surplus, 12 pressed, 13 goal_rotation, 14 previous_goal_rotation, 15 goal_stretch,
            16 previous_goal_stretch, 17 calm_seconds;
    }
    NodeRef = Self { node: 0, animated: false } => { first: 1 node, 2 animated; }
    ModelTransform = Self::ORIGIN => { first: 1 position, 2 scale, 3 rotation, 4 stretch; }
    PreviousCore = Self::default() => { first: 1 start, 2 end; }
    ParameterValues = Self::default() => { first: 1 chord_squared, 2 stretch, 3 squish; }
    Sleep = Self::default() => { first: 1 asleep, 2 still_time; }
    HandPart = Self::default() => { first: 1 start, 2 end, 3 radius; added: 4 taper; }
    HandState = Self::default() => { first: 1 before, 2 now; }
    HandTrail = Self::default() => { added: 1 cores; }
    Motion = Self::default() => {
        first: 1 joints, 2 centers, 3 previous_cores, 4 parameter_values, 5 twist_angles, 6 sleep, 7 hands;
        added: 8 skin, 9 hand_trails;
        unstored: pose;
    }
}

stored_enums! {
    Skinning { 0 => Off, 1 => Current, 2 => WithPrevious }
    Holder { 0 => Point { wanted, now, before }, 1 => Hand { avatar, hand } }
}

stored_as! {
    AvatarId => u64, |id| id.to_bits(), AvatarId::from_bits;
    GrabId => u64, |id| id.to_bits(), GrabId::from_bits;
    Trail<Placement> => Vec<Placement>, |trail| trail.places.clone(), |places| Self { places };
    Trail<Whereabouts> => Vec<Whereabouts>, |trail| trail.places.clone(), |places| Self { places };
}
