//! Keeps events and statistics until the results of their frame are fetched.

use glam::Vec3;
use tassel_core::host::avatar::Avatar;
use tassel_core::host::broad_phase::MovingCollider;
use tassel_core::host::ids::Table;
use tassel_core::host::solver::{Report, Solver};
use tassel_core::layout::{ColliderSource, ContactRecord};

use super::events::{Contact, ContactPhase, Event, Statistics, Touched};
use crate::{AvatarId, ColliderId, Settings};

/// More frames than a device ever runs behind.
const KEPT_FRAMES: usize = 64;

/// An avatar's joint and what it touches.
pub type ContactKey = (AvatarId, usize, Touched);

pub struct EventLog {
    pending: Vec<Event>,
    dropped: usize,
    counts: Box<[Statistics; KEPT_FRAMES]>,
    /// Sorted.
    pub open: Vec<ContactKey>,
    still_open: Vec<ContactKey>,
    /// This frame's contacts, each with its entry in the report.
    current: Vec<(ContactKey, usize)>,
    followed_frame: u64,
    pub(super) events: Vec<Event>,
    pub(super) statistics: Statistics,
}

impl Default for EventLog {
    fn default() -> Self {
        Self {
            pending: Vec::new(),
            dropped: 0,
            counts: Box::new([Statistics::default(); KEPT_FRAMES]),
            open: Vec::new(),
            still_open: Vec::new(),
            current: Vec::new(),
            followed_frame: 0,
            events: Vec::new(),
            statistics: Statistics::default(),
        }
    }
}

impl EventLog {
    pub fn note(&mut self, event: Event, settings: &Settings) {
        if self.pending.len() < settings.event_capacity as usize {
            self.pending.push(event);
        } else {
            self.dropped += 1;
        }
    }

    /// Takes the host's counts of a frame.
    pub fn count(&mut self, statistics: Statistics) {
        self.counts[statistics.frame as usize % KEPT_FRAMES] = statistics;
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

    /// Turns the newest report's contacts into events, once.
    pub fn follow_contacts(
        &mut self,
        solver: &dyn Solver,
        avatars: &Table<Avatar>,
        colliders: &Table<MovingCollider>,
        settings: &Settings,
    ) {
        let Some(report) = solver.report().filter(|report| report.frame > self.followed_frame) else { return };
        self.followed_frame = report.frame;
        if !settings.contact_events {
            return self.open.clear();
        }
        self.dropped += report.contacts_dropped;
        let reported =
            |id: AvatarId| avatars.get(id.to_bits()).filter(|(_, avatar)| avatar.first_frame <= report.frame);
        let mut current = std::mem::take(&mut self.current);
        let open = std::mem::take(&mut self.open);
        current.clear();
        let keys = report
            .contacts
            .iter()
            .enumerate()
            .filter_map(|(entry, record)| Some((key_of(record, avatars, colliders)?, entry)));
        current.extend(keys.filter(|(key, _)| reported(key.0).is_some()));
        // Of several ticks' contacts, the last gives the point.
        current.sort_unstable_by_key(|&(key, entry)| (key, std::cmp::Reverse(entry)));
        current.dedup_by_key(|item| item.0);

        let event = |(avatar, node, collider): ContactKey, phase, point| {
            Event::Contact(Contact { frame: report.frame, phase, avatar, node, collider, point })
        };
        self.still_open.clear();
        for &key in open.iter().filter(|key| current.binary_search_by_key(key, |item| &item.0).is_err()) {
            if reported(key.0).is_some_and(|(index, avatar)| !solver.output(index, avatar).ticked) {
                self.still_open.push(key);
            } else {
                self.note(event(key, ContactPhase::Ended, None), settings);
            }
        }
        for &(key, entry) in &current {
            let phase = if open.binary_search(&key).is_ok() { ContactPhase::Persisted } else { ContactPhase::Began };
            let local = Vec3::from(report.contacts[entry].point).as_dvec3();
            let avatar = reported(key.0).filter(|_| settings.contact_points);
            self.note(
                event(key, phase, avatar.map(|(_, avatar)| avatar.trajectory.last_tick.point_in_world(local).into())),
                settings,
            );
            self.still_open.push(key);
        }
        self.still_open.sort_unstable();
        self.current = current;
        self.open = std::mem::replace(&mut self.still_open, open);
    }
}

fn key_of(record: &ContactRecord, avatars: &Table<Avatar>, colliders: &Table<MovingCollider>) -> Option<ContactKey> {
    let avatar = |index: u32| avatars.live_bits(index as usize).map(AvatarId::from_bits);
    let collider = match record.kind {
        ColliderSource::Rig => Touched::Own(record.owner as usize),
        ColliderSource::World => Touched::World(ColliderId::from_bits(colliders.live_bits(record.owner as usize)?)),
        ColliderSource::OwnHands | ColliderSource::OtherHands => {
            Touched::Hand(avatar(record.owner)?, record.part as usize)
        }
    };
    Some((avatar(record.avatar)?, record.node as usize, collider))
}
