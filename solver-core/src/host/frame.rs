//! What all avatars share in a frame.

use tassel_model::settings::Settings;

use super::wind::is_gusty;
use crate::host::clock::Ticks;
use crate::layout::Globals;

/// A frame's time and settings.
#[derive(Clone, Copy, Debug)]
pub struct FrameInput<'a> {
    pub number: u64,
    pub settings: &'a Settings,
    /// If no time passes, only new and restored avatars are touched.
    pub ticks: Ticks,
    /// Whether any avatar needs hands.
    pub hands: bool,
    /// Whether a continuous chain feels them, so that they must keep trails.
    pub sweeps_hands: bool,
    /// Whether there are hands or world colliders to look for.
    pub has_broad_phase: bool,
    /// Whether the wind changes by itself, which keeps every avatar awake.
    pub gusty: bool,
}

impl<'a> FrameInput<'a> {
    pub fn new(number: u64, settings: &'a Settings, ticks: Ticks, hands: bool, has_world_colliders: bool) -> Self {
        Self {
            number,
            settings,
            ticks,
            hands,
            sweeps_hands: false,
            has_broad_phase: hands || has_world_colliders,
            gusty: is_gusty(settings),
        }
    }

    /// The settings that kernels read.
    pub fn globals(&self) -> Globals {
        let settings = self.settings;
        let clock = &self.ticks.start;
        Globals {
            tick_seconds: self.ticks.seconds_each as f32,
            sleep_speed: settings.sleep_speed,
            sleep_time: settings.sleep_time,
            contact_correction: settings.contact_correction,
            contact_slop: settings.contact_slop,
            max_contact_push: settings.max_contact_push.min(1e30),
            contact_iterations: settings.contact_passes,
            contact_capacity: if settings.contact_events { settings.event_capacity } else { 0 },
            past_ticks: clock.past_times().len() as u32,
            past_time: clock.past_times().next().unwrap_or(0.0) as f32,
            past_spacing: clock.last_spacing as f32,
        }
    }
}
