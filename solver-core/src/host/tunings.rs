//! The tunings that a world's avatars share, and a count of what they need.

use std::collections::BTreeMap;
use std::sync::{Arc, PoisonError};

use tassel_model::error::Result;
use tassel_model::settings::Settings;

use crate::host::avatar::Avatar;
use crate::host::clock::ticks_per_second;
use crate::host::solver::Solver;
use crate::rig::tuning::MAX_STRIDE;
use crate::rig::{Chain, Edit, Edits, Patch, Rig, RigExt, Tuning};

/// A rig's identity, the bits of its tick length, and its number of strides.
type Key = (usize, u64, u32);

#[derive(Default)]
pub struct Tunings {
    /// Each with its number of avatars, which keep its rig's identity from being reused.
    shared: BTreeMap<Key, (Arc<Tuning>, usize)>,
    feeling_hands: usize,
    having_hands: usize,
    sweeping_hands: usize,
    /// Whether that count has ever been above zero.
    has_swept_hands: bool,
}

impl Tunings {
    /// The tuning of an avatar whose ticks are up to `stride` long.
    pub fn find(&self, rig: &Rig, edits: &Edits, settings: &Settings, stride: u32) -> Arc<Tuning> {
        self.find_after(None, rig, edits, settings, stride)
    }

    fn find_after(
        &self,
        earlier: Option<&Tuning>,
        rig: &Rig,
        edits: &Edits,
        settings: &Settings,
        stride: u32,
    ) -> Arc<Tuning> {
        let length = 60.0 / ticks_per_second(settings);
        let strides = if stride > 1 { MAX_STRIDE } else { 1 };
        let compile = || Arc::new(Tuning::after(earlier, rig, edits, length, strides));
        match self.shared.get(&(rig.identity(), length.to_bits(), strides)) {
            Some((tuning, _)) if edits.is_empty() => tuning.clone(),
            None if edits.is_empty() => {
                let mut last = rig.last_tuning().lock().unwrap_or_else(PoisonError::into_inner);
                let living = last.as_ref().and_then(|last| last.upgrade()?.downcast::<Tuning>().ok());
                let fitting = living.filter(|living| (living.tick_length, living.strides) == (length, strides));
                let tuning = fitting.unwrap_or_else(compile);
                *last = Some(Arc::<Tuning>::downgrade(&tuning));
                tuning
            }
            _ => compile(),
        }
    }

    /// Gives an avatar these edits, and a tuning for them at ticks up to `stride` long. If `admit`, which shows it to
    /// its back end, refuses, nothing changes.
    pub fn retune(
        &mut self,
        avatar: &mut Avatar,
        edits: Arc<Edits>,
        settings: &Settings,
        stride: u32,
        admit: impl FnOnce(&Avatar) -> Result<()>,
    ) -> Result<()> {
        let stride = stride.max(avatar.schedule.longest_stride());
        let tuning = self.find_after(Some(&avatar.tuning), &avatar.rig, &edits, settings, stride);
        self.exchange(avatar, tuning, edits, admit)
    }

    fn exchange(
        &mut self,
        avatar: &mut Avatar,
        tuning: Arc<Tuning>,
        edits: Arc<Edits>,
        admit: impl FnOnce(&Avatar) -> Result<()>,
    ) -> Result<()> {
        self.leave(avatar);
        let outcome = avatar.set_tuning(tuning, edits, admit);
        self.enter(avatar);
        outcome
    }

    /// Makes one edit to the avatar at `index`. If it is refused, nothing changes.
    ///
    /// An avatar keeps its private tuning when its edits are undone, so that switching a chain on and off copies none.
    pub fn edit(
        &mut self,
        (index, avatar): (usize, &mut Avatar),
        edit: Edit,
        settings: &Settings,
        solver: &mut dyn Solver,
    ) -> Result<()> {
        if let Edit::Spring(spring, new) = edit
            && avatar.patch_forces(spring, new)
        {
            return solver.patch(index, avatar, Patch::Chain(Chain::Spring(spring)));
        }
        avatar.edits.check_edit(&avatar.rig, edit)?;
        let admit = |avatar: &Avatar| solver.retune(index, avatar);
        let Some(patch) = avatar.tuning.patch_for(&avatar.rig, &avatar.edits, edit) else {
            let mut edits = Edits::clone(&avatar.edits);
            edits.apply(&avatar.rig, edit);
            return self.retune(avatar, edits.into(), settings, 1, admit);
        };
        if !avatar.owns_tuning() {
            self.exchange(avatar, avatar.tuning.private_copy().into(), avatar.edits.clone(), admit)?;
        }
        self.leave(avatar);
        avatar.patch(edit, patch);
        self.enter(avatar);
        solver.patch(index, avatar, patch)
    }

    /// Gives a new avatar the memory for its trails if it is likely to keep them, so that no step has to allocate it.
    pub fn prepare(&self, avatar: &mut Avatar) {
        if avatar.tuning.any.continuous != 0 || (self.has_swept_hands && !avatar.tuning.hands.parts.is_empty()) {
            avatar.presence.trail.reserve();
        }
    }

    /// Counts an avatar that has come into the world.
    pub fn enter(&mut self, avatar: &Avatar) {
        self.feeling_hands += usize::from(avatar.feels_hands());
        self.having_hands += usize::from(!avatar.tuning.hands.parts.is_empty());
        self.sweeping_hands += usize::from(avatar.sweeps_hands());
        self.has_swept_hands |= self.sweeps_hands();
        if !avatar.tuning.is_private {
            self.shared.entry(key(avatar)).or_insert_with(|| (avatar.tuning.clone(), 0)).1 += 1;
        }
    }

    /// The reverse of [`Self::enter`]. A shared tuning goes with its last avatar.
    pub fn leave(&mut self, avatar: &Avatar) {
        self.feeling_hands -= usize::from(avatar.feels_hands());
        self.having_hands -= usize::from(!avatar.tuning.hands.parts.is_empty());
        self.sweeping_hands -= usize::from(avatar.sweeps_hands());
        if !avatar.tuning.is_private
            && let Some((_, users)) = self.shared.get_mut(&key(avatar))
        {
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

    /// Whether some chain that hands can touch is continuous.
    pub fn sweeps_hands(&self) -> bool {
        self.sweeping_hands > 0
    }
}

fn key(avatar: &Avatar) -> Key {
    (avatar.rig.identity(), avatar.tuning.tick_length.to_bits(), avatar.tuning.strides)
}
