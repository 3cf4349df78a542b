//! What is chosen for a world, and for the things in it.

use tassel::procedural::Chains;
use tassel::{
    AvatarOptions, ContactPhase, DebugStyle, Detail, DetailBudget, Filter, Settings, Skinning, Smoothing, Teleport,
    WorldCollider,
};

use crate::description::POINT;
use crate::macros::words;
use crate::records;

records! {
    // The command queue is for other threads, which a module does not have, so its two settings are left out.
    Settings = Self::default() => {
        ; tick_rate, substeps, max_catch_up, smoothing, sleep, sleep_speed, sleep_time, teleport_distance, teleport,
        wind, gust_strength, gust_frequency, gust_seed, contact_correction, contact_slop, max_contact_push,
        contact_passes, contact_events, contact_points, event_capacity, max_world_colliders, max_neighbours,
        max_hand_reach
    }
    AvatarOptions = Self::default() => { ; key, filter, sleep, skinning, priority, keeps_detail }
    Filter = Self::ALL => { ; group, mask }
    Detail = Self::FULL => { ; stride, colliders, paused }
    DetailBudget = Self::new(0) => { joints; full_distance, collider_distance, pause_distance, frame_rate, hysteresis }
    WorldCollider = Self::new(POINT) => { shape; inside, bones_as_spheres, filter, key, enabled }
    DebugStyle = Self::default() => {
        ; bones, skeleton, radii, limits, colliders, hands, sheets, awake_color, asleep_color, animated_color,
        static_color
    }
}

words! {
    Smoothing { None "none", Interpolate "interpolate", Extrapolate "extrapolate" }
    Teleport { Keep "keep", Reset "reset" }
    Skinning { Off "off", Current "current", WithPrevious "withPrevious" }
    Chains { Springs "springs", PhysBones "physBones" }
    ContactPhase { Began "began", Persisted "persisted", Ended "ended" }
}
