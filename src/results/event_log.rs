//! Keeps events and statistics until the results of their frame are fetched.

use tassel_core::host::solver::Report;

use super::events::{Event, Statistics};
use crate::Settings;

/// More frames than a device ever runs behind.
const KEPT_FRAMES: usize = 64;

pub struct EventLog {
    pending: Vec<Event>,
    dropped: usize,
    /// A late pose brings a frame's results in a second time.
    pub(crate) awaits_late_poses: bool,
    counts: Box<[Statistics; KEPT_FRAMES]>,
    pub(super) events: Vec<Event>,
    pub(super) statistics: Statistics,
}

impl Default for EventLog {
    fn default() -> Self {
        Self {
            pending: Vec::new(),
            dropped: 0,
            awaits_late_poses: false,
            counts: Box::new([Statistics::default(); KEPT_FRAMES]),
            events: Vec::new(),
            statistics: Statistics::default(),
        }
    }
}

impl EventLog {
    /// Says whether there was room for it.
    pub fn note(&mut self, event: Event, settings: &Settings) -> bool {
        let has_room = self.pending.len() < settings.event_capacity as usize;
        if has_room {
            self.pending.push(event);
        } else {
            self.dropped += 1;
        }
        has_room
    }

    /// Counts contacts that a back end had no room for.
    pub(super) fn note_dropped(&mut self, contacts: usize) {
        self.dropped += contacts;
    }

    /// Takes the host's counts of a frame.
    pub fn count(&mut self, statistics: Statistics) {
        self.counts[statistics.frame as usize % KEPT_FRAMES] = statistics;
    }

    /// Whether the results of step `frame` are visible, with the late poses that have been shown since.
    #[inline]
    pub fn has_published(&self, frame: u64) -> bool {
        frame > 0 && self.statistics.frame == frame && !self.awaits_late_poses
    }

    /// Makes what has happened up to a report visible, if that is new.
    pub fn publish(&mut self, report: &Report) {
        if report.frame != self.statistics.frame {
            self.events.clear();
            self.events.append(&mut self.pending);
            self.statistics = Statistics {
                frame: report.frame,
                awake_avatars: report.awake,
                avatar_ticks: report.avatar_ticks,
                events_dropped: std::mem::take(&mut self.dropped),
                ..self.counts[report.frame as usize % KEPT_FRAMES]
            };
        }
    }
}
