//! The stored form of an avatar's and a world's state.

use super::codec::{Stored, refuse, stored_as, stored_enum, stored_struct};
use crate::avatar::*;
use crate::clock::Clock;
use crate::layout::{Frame, HandPart, HandState, Measures, Sleep, Trace};
use crate::placement::Rigid;
use crate::rig::{Edits, Reading};
use crate::settings::{Settings, Smoothing, Teleport};
use crate::state::{JointMotion, Motion};
use crate::surroundings::{Prop, WorldCollider};
use crate::{AvatarId, GrabId, Placement, Result};

stored_struct! {
    Settings {
        tick_rate, substeps, max_catch_up, smoothing, sleep, sleep_speed, sleep_time, teleport_distance, teleport, wind,
        gust_strength, gust_frequency, gust_seed, contact_correction, contact_slop, max_contact_push, contact_passes,
        contact_events, contact_points, event_capacity, max_world_colliders, max_neighbours, command_capacity,
        command_growth
    }
    Clock { ticks, remainder, seconds }
    Placement { translation, rotation, scale }
    Rigid { position, rotation }
    Filter { group, mask }
    WorldCollider { shape, inside, bones_as_spheres, filter, key, enabled }
    Prop { collider, wanted, now, before }

    AvatarOptions { key, filter, sleep, skinning }
    Requests { start, reset, place, wake, retrace, replay, repose, warm_up; ..Requests::default() }
    History { flexible, published_hands, hands_moved, nearby }
    Detail { stride, colliders, paused }
    Cadence { detail, elapsed, stride, last_stride, velocity_seconds, collider_fade, stowed, shown }
    Stance { local, size, mirror, carrier }
    Path { moved, boarded, jump, placement, carrier, before, now, last_tick }
    Edits { springs, physbones, colliders, twists, posed }
    Grab { id, physbone, node, fraction, holder, offset, by_wearer }

    JointMotion {
        node, tail, velocity, rotation, previous_rotation, rested_rotation, bone, stretch, previous_stretch, slack
    }
    Reading { node, animated }
    Frame { position, scale, rotation, stretch }
    Trace { start, end }
    Measures { chord_squared, stretch, squish }
    Sleep { asleep, still_time }
    HandPart { start, end, radius }
    HandState { before, now }
    Motion { joints, carries, traces, measures, twist_angles, sleep, hands; ..Motion::default() }
}

stored_enum! {
    Smoothing { 0 => None, 1 => Interpolate, 2 => Extrapolate }
    Teleport { 0 => Keep, 1 => Reset }
    Skinning { 0 => Off, 1 => Current, 2 => WithPrevious }
    Holder { 0 => Point { wanted, now, before }, 1 => Hand { avatar, hand } }
}

stored_as! {
    AvatarId => u64, |id| id.to_bits(), AvatarId::from_bits;
    GrabId => u64, |id| id.to_bits(), GrabId::from_bits;
}
