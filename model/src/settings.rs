//! The settings of a world.

use std::ops::RangeInclusive;

use crate::build;
use crate::error::{Result, invalid};

/// What chains show between ticks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Smoothing {
    /// The last tick.
    None,
    /// A blend of the last two ticks, so up to a tick late.
    #[default]
    Interpolate,
    /// A guess from the last two ticks.
    Extrapolate,
}

/// What a teleport does to chains.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Teleport {
    /// They keep their shape and velocity.
    #[default]
    Keep,
    /// They return to rest.
    Reset,
}

/// The settings of a world. All can change while it runs.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// Ticks a second, 1 to 1000. Default 60.
    pub tick_rate: f32,
    /// Shorter ticks in each tick, 1 to 16. Default 1.
    pub substeps: u32,
    /// The most that a frame simulates, in sixtieths of a second, 1 to 60. Default 4.
    pub max_catch_up: u32,
    /// Default interpolate.
    pub smoothing: Smoothing,
    /// Whether still avatars stop ticking. Default true.
    pub sleep: bool,
    /// The speed that all tails must stay under to sleep, in metres a second. Default 0.03.
    pub sleep_speed: f32,
    /// How long an avatar must be still to sleep, in seconds. Default 0.5.
    pub sleep_time: f32,
    /// A longer jump in one frame is a teleport, in metres; infinity turns this off. Default 3.
    pub teleport_distance: f32,
    /// What such a jump does. Default keep.
    pub teleport: Teleport,
    /// In the world's axes, and the units of a spring's `gravity_power`. Default zero.
    pub wind: [f32; 3],
    /// How far gusts change the wind, as a share of its strength, 0 to 10. Default 0.
    pub gust_strength: f32,
    /// Gusts a second, 0 to 100. Default 0.5.
    pub gust_frequency: f32,
    /// Picks the sequence of gusts. Default 0.
    pub gust_seed: u32,
    /// The share of an overlap that a contact removes, 0 to 1. Default 1.
    pub contact_correction: f32,
    /// The depth of overlap that is left alone, in metres. Default 0.
    pub contact_slop: f32,
    /// The most overlap that a contact removes in a tick, in metres. Default infinity.
    pub max_contact_push: f32,
    /// Passes over a joint's colliders and limit, 1 to 16. Default 1.
    pub contact_passes: u32,
    /// Whether results list contact events. Default false.
    pub contact_events: bool,
    /// Whether those events have their point. Default false.
    pub contact_points: bool,
    /// The most events kept until results are fetched, 1 to 1,048,576. Default 4096.
    pub event_capacity: u32,
    /// The most world colliders that touch one avatar, nearest first, 0 to 256. Default 16.
    pub max_world_colliders: u32,
    /// The most other avatars whose hands touch one avatar, nearest first, 0 to 64. Default 8.
    pub max_neighbours: u32,
    /// How far from where the engine has put an avatar its hands and global colliders can touch others, in metres. A
    /// placement that enlarges the avatar multiplies it. Infinity turns this off. Default 5.
    pub max_hand_reach: f32,
    /// The commands that the queue holds at first, 1 to 16,777,216. Default 256.
    pub command_capacity: u32,
    /// Whether a full queue grows by half, instead of refusing. Default true.
    pub command_growth: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            tick_rate: 60.0,
            substeps: 1,
            max_catch_up: 4,
            smoothing: Smoothing::default(),
            sleep: true,
            sleep_speed: 0.03,
            sleep_time: 0.5,
            teleport_distance: 3.0,
            teleport: Teleport::default(),
            wind: [0.0; 3],
            gust_strength: 0.0,
            gust_frequency: 0.5,
            gust_seed: 0,
            contact_correction: 1.0,
            contact_slop: 0.0,
            max_contact_push: f32::INFINITY,
            contact_passes: 1,
            contact_events: false,
            contact_points: false,
            event_capacity: 4096,
            max_world_colliders: 16,
            max_neighbours: 8,
            max_hand_reach: 5.0,
            command_capacity: 256,
            command_growth: true,
        }
    }
}

impl Settings {
    /// Refuses a value outside its range. The error's place is the field's name.
    pub fn check(&self) -> Result<()> {
        build::require_full("contact_events", self.contact_events)?;
        within("tick_rate", self.tick_rate, 1.0..=1000.0)?;
        within("substeps", self.substeps, 1..=16)?;
        within("max_catch_up", self.max_catch_up, 1..=60)?;
        within("sleep_speed", self.sleep_speed, 0.0..=1000.0)?;
        within("sleep_time", self.sleep_time, 0.0..=3600.0)?;
        within("teleport_distance", self.teleport_distance, 0.001..=f32::INFINITY)?;
        self.wind.iter().try_for_each(|&part| within("wind", part, -1000.0..=1000.0))?;
        within("gust_strength", self.gust_strength, 0.0..=10.0)?;
        within("gust_frequency", self.gust_frequency, 0.0..=100.0)?;
        within("contact_correction", self.contact_correction, 0.0..=1.0)?;
        within("contact_slop", self.contact_slop, 0.0..=1000.0)?;
        within("max_contact_push", self.max_contact_push, 0.0..=f32::INFINITY)?;
        within("contact_passes", self.contact_passes, 1..=16)?;
        within("event_capacity", self.event_capacity, 1..=1 << 20)?;
        within("max_world_colliders", self.max_world_colliders, 0..=256)?;
        within("max_neighbours", self.max_neighbours, 0..=64)?;
        within("max_hand_reach", self.max_hand_reach, 0.0..=f32::INFINITY)?;
        within("command_capacity", self.command_capacity, 1..=1 << 24)
    }
}

/// Refuses a setting that is outside its range.
pub fn within<T: PartialOrd + std::fmt::Display>(name: &str, value: T, range: RangeInclusive<T>) -> Result<()> {
    if range.contains(&value) {
        return Ok(());
    }
    Err(invalid(name, format!("{value} is outside the range {} to {}", range.start(), range.end())))
}
