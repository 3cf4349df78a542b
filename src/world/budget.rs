//! What a budget allows, and what it is spent on.

use tassel_model::error::invalid;
use tassel_model::settings::within;

use crate::{Detail, Result};

/// What [`World::choose_detail`](crate::World::choose_detail) may spend. Distances are metres from the viewer.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct DetailBudget {
    /// The most joints to tick, on average, in each of the world's ticks. A rig that costs more than its joints
    /// suggest counts as its [`work`](crate::RigCost::work).
    ///
    /// With a `frame_rate`, it is the most that the avatars' [`frame_cost`](crate::World::frame_cost) may add up to.
    pub joints: usize,
    /// Nearer avatars get every tick, and each further such distance adds one to the stride. Default 10.
    pub full_distance: f64,
    /// Farther avatars lose their colliders. Default 20.
    pub collider_distance: f64,
    /// Farther avatars are paused. Default 80.
    pub pause_distance: f64,
    /// The engine's frames in a second, 1 to 10,000, for a budget by real cost.
    pub frame_rate: Option<f64>,
    /// A level changes only once a distance is past its threshold by this share, and rises only while this share of
    /// the room stays free. From 0 to 0.5.
    pub hysteresis: f64,
}

impl DetailBudget {
    /// A budget of so many joints in a tick, with the default distances and no hysteresis.
    pub fn new(joints: usize) -> Self {
        Self {
            joints,
            full_distance: 10.0,
            collider_distance: 20.0,
            pause_distance: 80.0,
            frame_rate: None,
            hysteresis: 0.0,
        }
    }

    /// A budget by real cost, with the default distances and a hysteresis of 0.1. The avatars'
    /// [`frame_cost`](crate::World::frame_cost) may add up to `cost`, whose unit is about one ordinary joint's tick.
    pub fn per_frame(cost: usize, frame_rate: f64) -> Self {
        Self { frame_rate: Some(frame_rate), hysteresis: 0.1, ..Self::new(cost) }
    }

    /// Checks it, as [`World::choose_detail`](crate::World::choose_detail) does.
    ///
    /// # Errors
    /// A distance is not above zero, or another number is out of its range.
    pub fn check(&self) -> Result<()> {
        if ![self.full_distance, self.collider_distance, self.pause_distance].iter().all(|&distance| distance > 0.0) {
            return Err(invalid("detail budget", "each distance must be above zero"));
        }
        self.frame_rate.map(check_frame_rate).transpose()?;
        within("hysteresis", self.hysteresis, 0.0..=0.5)
    }

    /// The factor by which a distance must pass a threshold.
    pub(super) fn margin(&self) -> f64 {
        1.0 + self.hysteresis
    }

    /// Whether `distance` counts as within `threshold`, for an avatar that `was_within` it or not.
    pub(super) fn is_within(&self, distance: f64, threshold: f64, was_within: bool) -> bool {
        if was_within { distance <= threshold * self.margin() } else { distance * self.margin() <= threshold }
    }
}

pub(super) fn check_frame_rate(frame_rate: f64) -> Result<()> {
    within("frame_rate", frame_rate, 1.0..=10_000.0)
}

/// What an avatar takes from a budget, by what would spare it.
#[derive(Clone, Copy, Default)]
pub struct Cost {
    /// A stride divides this.
    pub ticks: f64,
    /// Only a pause spares this.
    pub running: f64,
    /// No level of detail spares this.
    pub fixed: f64,
}

impl Cost {
    /// What a pause would spare at this stride.
    pub fn of_running(&self, stride: u32) -> f64 {
        self.ticks / f64::from(stride) + self.running
    }

    pub fn at(&self, detail: Detail) -> f64 {
        self.fixed + if detail.paused { 0.0 } else { self.of_running(detail.stride) }
    }
}
