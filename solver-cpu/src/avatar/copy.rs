//! Copying an avatar's state into a checkpoint and back. Copies are bound by memory, so they leave out its outputs, and
//! the parts that the target has already.

use tassel_core::host::avatar::Avatar;
use tassel_core::host::prefetch::prefetch_slice;
use tassel_core::host::revision::Revision;
use tassel_core::layout::LANES;
use tassel_core::rig::RigExt;

use super::AvatarState;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Revisions {
    /// It never changes, and so tells this state from those that had its index before.
    origin: Revision,
    /// Its animated pose, and its state up to the rests. A sleeper changes neither.
    pub motion: Revision,
    /// Its rests and its holds, which most frames leave alone.
    pub rests: Revision,
    /// The chains' slots of the last frame's pose.
    pub chains_before: Revision,
}

impl AvatarState {
    /// Names the parts that have changed after `save`.
    pub fn settle_revisions(&mut self, save: Revision) {
        let Revisions { origin, motion, rests, chains_before } = &mut self.revisions;
        [origin, motion, rests, chains_before].into_iter().for_each(|revision| revision.settle(save));
    }

    /// Prefetches most of what [`Self::copy_from`] will write and read.
    pub fn prefetch_copy(&self, source: &Self, avatar: &Avatar) {
        if !self.revisions.motion.matches(source.revisions.motion) {
            let motion = avatar.rig.state_layout().rests / LANES;
            let kinematic = avatar.rig.program().slots.interpolated(false).len();
            for state in [self, source] {
                prefetch_slice(state.memory.get(..motion).unwrap_or_default());
                prefetch_slice(state.before.get(..kinematic).unwrap_or_default());
            }
        }
    }

    /// Becomes a copy of `source`, which is the state of `avatar`. A field that is not named here does not compile.
    pub fn copy_from(&mut self, source: &Self, avatar: &Avatar) {
        let Self { asleep, ticks, skin_moved, revisions, memory, before, animated, skin, late: _, held: _ } = source;
        let own = self.revisions;
        if !own.origin.matches(revisions.origin)
            || (self.animated.len(), self.skin.len()) != (animated.len(), skin.len())
        {
            *self = source.clone();
            return;
        }
        self.asleep = *asleep;
        self.ticks = *ticks;
        self.skin_moved = *skin_moved;
        self.revisions = *revisions;

        let layout = avatar.rig.state_layout();
        let [rests, end] = [layout.rests / LANES, layout.words / LANES];
        own.motion.copy(revisions.motion, &mut self.memory[..rests], &memory[..rests]);
        own.rests.copy(revisions.rests, &mut self.memory[rests..end], &memory[rests..end]);
        own.motion.copy(revisions.motion, &mut self.animated, animated);

        let chains = avatar.rig.program().slots.interpolated(false).len();
        self.before[..chains].copy_from_slice(&before[..chains]);
        own.chains_before.copy(revisions.chains_before, &mut self.before[chains..], &before[chains..]);
        if avatar.keeps_skin() {
            let current = avatar.rig.program().skin.len();
            self.skin[..current].copy_from_slice(&skin[..current]);
        }
    }
}
