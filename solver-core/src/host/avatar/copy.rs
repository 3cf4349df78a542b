//! Copying an avatar into a checkpoint and back, in the memory that the target has.

use std::sync::Arc;

use super::record::Avatar;
use super::requests::Change;
use crate::host::revision::Revision;
use crate::rig::{Region, RigExt};

impl Avatar {
    /// Becomes a copy of `source`. A field that is not named here does not compile.
    #[inline]
    pub(crate) fn copy_from(&mut self, source: &Self) {
        let Self {
            flags,
            changed,
            requests,
            history,
            schedule,
            options,
            input,
            grabs,
            released,
            rig,
            tuning,
            weights,
            playback,
            device_pose,
            departure,
            trajectory,
            presence,
            edits,
            first_frame,
            input_revisions,
        } = source;
        if self.rig.identity() != rig.identity() {
            *self = source.clone();
            return;
        }
        self.flags = *flags;
        self.changed = *changed;
        self.requests = *requests;
        self.history = *history;
        self.schedule = *schedule;
        self.options = *options;
        self.grabs.clone_from(grabs);
        self.released.clone_from(released);
        share(&mut self.tuning, tuning);
        self.weights.clone_from(weights);
        self.playback.clone_from(playback);
        self.device_pose = *device_pose;
        self.departure = *departure;
        self.trajectory = *trajectory;
        self.presence.clone_from(presence);
        share(&mut self.edits, edits);
        self.first_frame = *first_frame;

        let poses = self.input.copy_all_but_poses(input);
        for (pose, (target, source)) in poses.into_iter().enumerate() {
            for region in Region::ALL {
                let slots = rig.program().slots.range(region);
                let [own, other] = [&self.input_revisions, input_revisions].map(|all| all[pose][region as usize]);
                own.copy(other, &mut target[slots.clone()], &source[slots]);
            }
        }
        self.input_revisions = *input_revisions;
    }

    /// Gives this revision to the regions of its input that have changed since the last call.
    #[inline]
    pub(crate) fn revise_input(&mut self, revision: Revision) {
        for (revisions, changed) in self.input_revisions.iter_mut().zip(self.input.take_unsaved()) {
            for region in Region::ALL.into_iter().filter(|region| changed & region.bit() != 0) {
                revisions[region as usize] = revision;
            }
        }
    }

    /// Has the step of `first_frame` write the outputs, which a checkpoint does not hold.
    #[inline]
    pub(crate) fn note_rollback(&mut self, first_frame: u64) {
        self.first_frame = first_frame;
        self.requests.note(Change::Restored { with_skin: self.keeps_skin() });
    }
}

/// Counting references is dear, and they seldom differ.
#[inline]
fn share<T>(target: &mut Arc<T>, source: &Arc<T>) {
    if !Arc::ptr_eq(target, source) {
        *target = source.clone();
    }
}
