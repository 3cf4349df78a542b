//! A world's settings.

use bytemuck::{Pod, Zeroable};
use tassel::{Settings, Smoothing, Teleport};

use crate::mirror::{choices, mirror, write};
use crate::status::TasselStatus;

/// What chains show between ticks.
#[repr(u32)]
pub enum TasselSmoothing {
    /// The last tick.
    None = 0,
    /// A blend of the last two ticks, so up to a tick late.
    Interpolate = 1,
    /// A guess from the last two ticks.
    Extrapolate = 2,
}

/// What a teleport does to chains.
#[repr(u32)]
pub enum TasselTeleport {
    /// They keep their shape and velocity.
    Keep = 0,
    /// They return to rest.
    Reset = 1,
}

choices! {
    TasselSmoothing => Smoothing { None, Interpolate, Extrapolate }
    TasselTeleport => Teleport { Keep, Reset }
}

/// The settings of a world. All can change while it runs.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct TasselSettings {
    /// The struct's sizeof.
    pub size: u32,
    /// Ticks a second, 1 to 1000. Default 60.
    pub tick_rate: f32,
    /// Shorter ticks in each tick, 1 to 16. Default 1.
    pub substeps: u32,
    /// The most that a frame simulates, in sixtieths of a second, 1 to 60. Default 4.
    pub max_catch_up: u32,
    /// A `TasselSmoothing`. Default interpolate.
    pub smoothing: u32,
    /// Whether still avatars stop ticking. Default 1.
    pub sleep: u32,
    /// The speed that all tails must stay under to sleep. Default 0.03.
    pub sleep_speed: f32,
    /// How long an avatar must be still to sleep. Default 0.5.
    pub sleep_time: f32,
    /// A longer jump in one frame is a teleport. Default 3.
    pub teleport_distance: f32,
    /// A `TasselTeleport`: what such a jump does. Default keep.
    pub teleport: u32,
    /// In the world's axes, and the units of `gravity_power`. Default zero.
    pub wind: [f32; 3],
    /// How far gusts change the wind, as a share of it, 0 to 10. Default 0.
    pub gust_strength: f32,
    /// Gusts a second, 0 to 100. Default 0.5.
    pub gust_frequency: f32,
    /// Picks the sequence of gusts. Default 0.
    pub gust_seed: u32,
    /// The share of an overlap that a contact removes. Default 1.
    pub contact_correction: f32,
    /// The depth of overlap that is left alone. Default 0.
    pub contact_slop: f32,
    /// The most overlap that a contact removes in a tick. Default infinity.
    pub max_contact_push: f32,
    /// Passes over a joint's colliders and limit, 1 to 16. Default 1.
    pub contact_passes: u32,
    /// Whether contacts give events. Default 0.
    pub contact_events: u32,
    /// Whether those events have their point. Default 0.
    pub contact_points: u32,
    /// The most events kept until results are read. Default 4096.
    pub event_capacity: u32,
    /// The most world colliders that touch one avatar, 0 to 256. Default 16.
    pub max_world_colliders: u32,
    /// The most other avatars whose hands touch one avatar, 0 to 64. Default 8.
    pub max_neighbours: u32,
}

mirror!(TasselSettings => Settings {
    tick_rate, substeps, max_catch_up, smoothing, sleep, sleep_speed, sleep_time, teleport_distance, teleport, wind,
    gust_strength, gust_frequency, gust_seed, contact_correction, contact_slop, max_contact_push, contact_passes,
    contact_events, contact_points, event_capacity, max_world_colliders, max_neighbours,
});

/// Fills in the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tassel_settings_default(out: *mut TasselSettings, size: usize) -> TasselStatus {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe { write(out, size, || Ok(Settings::default())) }
}
