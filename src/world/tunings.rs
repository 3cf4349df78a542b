//! The constants that a world's avatars share, and a count of what they need.

use std::collections::BTreeMap;
use std::sync::Arc;

use tassel_core::host::avatar::Avatar;
use tassel_core::host::clock::ticks_per_second;
use tassel_core::rig::tuning::MAX_STRIDE;
use tassel_core::rig::{Edits, RigExt, Tuning};

use super::{World, stale_avatar};
use crate::{AvatarId, Result, Rig, Settings};

/// A rig's identity, the bits of its tick rate, and its number of strides.
type Key = (usize, u64, u32);

#[derive(Default)]
pub struct Tunings {
    /// Each with its number of avatars, which keep its rig's identity from being reused.
    shared: BTreeMap<Key, (Arc<Tuning>, usize)>,
    feeling_hands: usize,
    having_hands: usize,
}

impl Tunings {
    /// The tuning of an avatar whose ticks are up to `stride` long.
    pub fn find(&self, rig: &Rig, edits: &Edits, settings: &Settings, stride: u32) -> Arc<Tuning> {
        let (length, strides) = (60.0 / ticks_per_second(settings), if stride > 1 { MAX_STRIDE } else { 1 });
        match self.shared.get(&(rig.identity(), length.to_bits(), strides)) {
            Some((tuning, _)) if edits.is_empty() => tuning.clone(),
            _ => Arc::new(Tuning::new(rig, edits, length, strides)),
        }
    }

    pub fn enter(&mut self, avatar: &Avatar) {
        self.feeling_hands += usize::from(avatar.feels_hands());
        self.having_hands += usize::from(!avatar.rig.hand_colliders().is_empty());
        if avatar.edits.is_empty() {
            self.shared.entry(key(avatar)).or_insert_with(|| (avatar.tuning.clone(), 0)).1 += 1;
        }
    }

    pub fn leave(&mut self, avatar: &Avatar) {
        self.feeling_hands -= usize::from(avatar.feels_hands());
        self.having_hands -= usize::from(!avatar.rig.hand_colliders().is_empty());
        if let Some((_, users)) = self.shared.get_mut(&key(avatar)).filter(|_| avatar.edits.is_empty()) {
            *users -= 1;
            if *users == 0 {
                self.shared.remove(&key(avatar));
            }
        }
    }

    /// Whether some hand can touch some chain.
    pub fn hands_matter(&self) -> bool {
        self.feeling_hands > 0 && self.having_hands > 0
    }
}

fn key(avatar: &Avatar) -> Key {
    (avatar.rig.identity(), avatar.tuning.tick_length.to_bits(), avatar.tuning.strides)
}

impl World {
    /// Gives an avatar these edits, and constants for them at ticks up to `stride` long.
    pub(super) fn retune(&mut self, id: AvatarId, mut edits: Edits, stride: u32) -> Result<()> {
        let (index, avatar) = self.avatars.get_mut(id.to_bits()).ok_or_else(stale_avatar)?;
        let mut tuning =
            self.tunings.find(&avatar.rig, &edits, &self.settings, stride.max(avatar.schedule.longest_stride()));
        self.tunings.leave(avatar);
        let mut exchange = |avatar: &mut Avatar| {
            std::mem::swap(&mut avatar.tuning, &mut tuning);
            std::mem::swap(&mut avatar.edits, &mut edits);
        };
        exchange(avatar);
        let outcome = self.solver.retune(index, avatar);
        if outcome.is_err() {
            exchange(avatar);
        } else {
            avatar.requests.forget_cores |= tuning.any.continuous == 0 && avatar.tuning.any.continuous != 0;
            avatar.requests.repose |= edits.twists != avatar.edits.twists;
            avatar.requests.wake = true;
            avatar.requests.refresh = true;
        }
        self.tunings.enter(avatar);
        outcome
    }

    pub(super) fn retune_all(&mut self) -> Result<()> {
        let all: Vec<AvatarId> = self.avatars().collect();
        all.into_iter().try_for_each(|id| self.retune(id, self.avatar(id)?.1.edits.clone(), 1))
    }
}
