//! Turns the contacts that each frame finds into those that began, persisted and ended.

use std::collections::VecDeque;

use glam::Vec3;
use tassel_core::host::avatar::Avatar;
use tassel_core::host::broad_phase::MovingCollider;
use tassel_core::host::ids::Table;
use tassel_core::host::solver::{Report, Solver};
use tassel_core::host::space::AvatarSpace;
use tassel_core::layout::{ColliderSource, ContactRecord};
use tassel_model::build;

use super::event_log::EventLog;
use super::events::{Contact, ContactPhase, Event, Touched};
use crate::{AvatarId, ColliderId, Settings};

/// An avatar's joint and what it touches.
pub type ContactKey = (AvatarId, usize, Touched);

/// What the indices in one frame's report stand for. By the time that a GPU reports, they may have other owners.
#[derive(Default)]
struct Roster {
    frame: u64,
    /// The bits of each id, or zero.
    avatars: Vec<u64>,
    colliders: Vec<u64>,
    /// Each avatar's space on its last tick; empty without contact points.
    spaces: Vec<Option<AvatarSpace>>,
    /// The snapshots that were restored after this frame, while its report was on its way.
    restorations: Vec<Restoration>,
}

/// The open contacts of one restored avatar, or with `None` of a whole world.
struct Restoration {
    avatar: Option<AvatarId>,
    open: Vec<ContactKey>,
}

impl Restoration {
    fn apply(self, open: &mut Vec<ContactKey>) {
        open.retain(|key| self.avatar.is_some_and(|avatar| avatar != key.0));
        open.extend(self.open);
        open.sort_unstable();
        open.dedup();
    }
}

impl Roster {
    fn key_of(&self, record: &ContactRecord) -> Option<ContactKey> {
        let bits = |ids: &[u64], index: u32| ids.get(index as usize).copied().filter(|&bits| bits != 0);
        let avatar = |index: u32| bits(&self.avatars, index).map(AvatarId::from_bits);
        let collider = match record.kind {
            ColliderSource::Rig => Touched::Own(record.owner as usize),
            ColliderSource::World => Touched::World(ColliderId::from_bits(bits(&self.colliders, record.owner)?)),
            ColliderSource::OwnGlobal => Touched::Own(record.part as usize),
            ColliderSource::OtherGlobal => Touched::Global(avatar(record.owner)?, record.part as usize),
            ColliderSource::OwnHands | ColliderSource::OtherHands => {
                Touched::Hand(avatar(record.owner)?, record.part as usize)
            }
        };
        Some((avatar(record.avatar)?, record.node as usize, collider))
    }

    fn point_of(&self, record: &ContactRecord) -> Option<[f64; 3]> {
        let space = self.spaces.get(record.avatar as usize)?.as_ref()?;
        Some(space.point_in_world(Vec3::from(record.point).as_dvec3()).into())
    }

    /// The avatar's index, if it was in the world.
    fn index_of(&self, avatar: AvatarId) -> Option<usize> {
        index_in(&self.avatars, avatar.to_bits())
    }

    fn has(&self, collider: Touched) -> bool {
        match collider {
            Touched::Own(_) => true,
            Touched::World(id) => index_in(&self.colliders, id.to_bits()).is_some(),
            Touched::Hand(owner, _) | Touched::Global(owner, _) => self.index_of(owner).is_some(),
        }
    }

    /// Whether an open contact that is not in the report is over, and not merely untested or left out.
    fn has_ended(&self, (avatar, _, collider): ContactKey, report: &Report, solver: &dyn Solver) -> bool {
        let Some(index) = self.index_of(avatar) else { return true };
        let is_report_whole = report.cut_short.binary_search(&(index as u32)).is_err();
        solver.ticked(index) && (is_report_whole || !self.has(collider))
    }
}

fn index_in(ids: &[u64], bits: u64) -> Option<usize> {
    let index = bits as u32 as usize;
    (bits != 0 && ids.get(index) == Some(&bits)).then_some(index)
}

fn list_ids<T>(table: &Table<T>, ids: &mut Vec<u64>) {
    ids.clear();
    ids.extend((0..table.items.len()).map(|index| table.live_bits(index).unwrap_or(0)));
}

#[derive(Default)]
pub struct ContactTracker {
    /// The contacts whose beginning the engine has been told of, and not their end. Sorted.
    open: Vec<ContactKey>,
    /// One for each frame whose report has not come, oldest first.
    awaited: VecDeque<Roster>,
    /// The rest is kept so that a frame does not allocate.
    spare: Vec<Roster>,
    still_open: Vec<ContactKey>,
    /// A frame's contacts, each with its entry in the report.
    found: Vec<(ContactKey, usize)>,
}

impl ContactTracker {
    /// Takes note of a frame that has just been planned.
    pub fn expect(
        &mut self,
        frame: u64,
        avatars: &Table<Avatar>,
        colliders: &Table<MovingCollider>,
        settings: &Settings,
    ) {
        if !settings.contact_events || settings.event_capacity == 0 {
            self.awaited.clear();
            return self.open.clear();
        }
        build::assert_full();
        let mut roster = self.spare.pop().unwrap_or_default();
        roster.frame = frame;
        list_ids(avatars, &mut roster.avatars);
        list_ids(colliders, &mut roster.colliders);
        roster.spaces.clear();
        if settings.contact_points {
            roster.spaces.extend(avatars.items.iter().map(|avatar| Some(avatar.as_ref()?.trajectory.last_tick)));
        }
        self.awaited.push_back(roster);
    }

    pub fn open(&self) -> &[ContactKey] {
        &self.open
    }

    /// Replaces an avatar's open contacts, or with `None` everyone's, once the frames before this call are told of.
    pub fn restore(&mut self, avatar: Option<AvatarId>, open: Vec<ContactKey>) {
        let restoration = Restoration { avatar, open };
        match self.awaited.back_mut() {
            Some(roster) => roster.restorations.push(restoration),
            None => restoration.apply(&mut self.open),
        }
    }

    /// Like [`Self::restore`] for everyone, from a sorted list. It allocates only while a report is on its way.
    pub fn roll_back(&mut self, open: &[ContactKey]) {
        if self.is_waiting() {
            return self.restore(None, open.to_vec());
        }
        self.open.clear();
        self.open.extend_from_slice(open);
    }

    /// Whether `open` lags behind the last step.
    pub fn is_waiting(&self) -> bool {
        !self.awaited.is_empty()
    }

    /// Turns the newest report's contacts into events, once.
    pub fn follow(&mut self, solver: &dyn Solver, log: &mut EventLog, settings: &Settings) {
        let Some(report) = solver.report() else { return };
        while let Some(mut roster) = self.awaited.pop_front_if(|roster| roster.frame <= report.frame) {
            build::assert_full();
            if roster.frame == report.frame {
                log.note_dropped(report.contacts_dropped);
                self.compare(&roster, report, solver, |contact| log.note(Event::Contact(contact), settings));
            }
            roster.restorations.drain(..).for_each(|restoration| restoration.apply(&mut self.open));
            self.spare.push(roster);
        }
    }

    /// `tell` says whether it had room. A beginning or an end without room is told in a later frame, if it still holds.
    fn compare(
        &mut self,
        roster: &Roster,
        report: &Report,
        solver: &dyn Solver,
        mut tell: impl FnMut(Contact) -> bool,
    ) {
        let Self { open, still_open, found, .. } = self;
        found.clear();
        found.extend(
            report.contacts.iter().zip(0..).filter_map(|(record, entry)| Some((roster.key_of(record)?, entry))),
        );
        // Of several ticks' contacts, the last gives the point.
        found.sort_unstable_by_key(|&(key, entry)| (key, std::cmp::Reverse(entry)));
        found.dedup_by_key(|item| item.0);

        let mut tell = |(avatar, node, collider): ContactKey, phase, point| {
            tell(Contact { frame: report.frame, phase, avatar, node, collider, point })
        };
        still_open.clear();
        for &key in open.iter().filter(|key| found.binary_search_by_key(key, |item| &item.0).is_err()) {
            if !(roster.has_ended(key, report, solver) && tell(key, ContactPhase::Ended, None)) {
                still_open.push(key);
            }
        }
        for &(key, entry) in found.iter() {
            let was_open = open.binary_search(&key).is_ok();
            let phase = if was_open { ContactPhase::Persisted } else { ContactPhase::Began };
            if tell(key, phase, roster.point_of(&report.contacts[entry])) || was_open {
                still_open.push(key);
            }
        }
        still_open.sort_unstable();
        std::mem::swap(open, still_open);
    }
}
