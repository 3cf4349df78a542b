//! What all avatars share in a frame.

use tassel_model::settings::Settings;

use crate::host::clock::Ticks;
use crate::layout::Globals;

/// What all avatars share in a frame.
#[derive(Clone, Copy, Debug)]
pub struct FrameInput<'a> {
    pub number: u64,
    pub settings: &'a Settings,
    pub ticks: Ticks,
    /// Whether time passes. If not, only new and restored avatars are touched.
    pub advances: bool,
    /// Whether any avatar needs hands.
    pub hands: bool,
    /// Whether there are hands or world colliders to look for.
    pub surrounded: bool,
    pub gusty: bool,
}

impl FrameInput<'_> {
    pub fn globals(&self) -> Globals {
        let settings = self.settings;
        Globals {
            tick_seconds: self.ticks.seconds_each as f32,
            sleep_speed: settings.sleep_speed,
            sleep_time: settings.sleep_time,
            contact_slop: settings.contact_slop,
            max_contact_push: settings.max_contact_push.min(1e30),
            contact_passes: settings.contact_passes,
            contact_capacity: if settings.contact_events { settings.event_capacity } else { 0 },
        }
    }
}
