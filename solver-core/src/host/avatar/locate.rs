//! Keeps an avatar's presence up to date, on both sides of the beginning of its frame.

use super::record::{ALL_REGIONS, Avatar};
use crate::host::frame::FrameInput;
use crate::host::presence::Whereabouts;
use crate::layout::PLAN_DISTURBED;
use crate::rig::{AnimationExt, BOUNDLESS, Bounds, KnownPose, Path, RigExt};

impl Avatar {
    /// Before its frame begins: what was its present becomes its past. `paths` is scratch memory.
    #[inline(always)]
    pub(crate) fn remember(&mut self, frame: &FrameInput, paths: &mut Vec<Path>) {
        if !self.history.present {
            self.appear(paths);
        } else if frame.ticks.advances && !self.history.settled {
            let keeps_trail = self.keeps_trail();
            let presence = &mut self.presence;
            if keeps_trail {
                let bounds = [presence.before, presence.now];

                presence.trail.record(&frame.ticks.start, |time| Whereabouts::at(&self.trajectory, bounds, time));
            } else {
                presence.trail.forget();
            }
            presence.before = presence.now;
        }
    }

    /// Starts a presence that has no past.
    #[cold]
    fn appear(&mut self, paths: &mut Vec<Path>) {
        self.presence.now = self.bounds(paths);
        self.presence.before = self.presence.now;
        self.presence.trail.forget();
    }

    /// Once its frame has begun: finds its bounds for the new pose.
    #[inline(always)]
    pub(crate) fn locate(&mut self, frame: &FrameInput, paths: &mut Vec<Path>) {
        let has_begun = frame.ticks.advances || self.requests.start;
        if !has_begun || (self.history.settled && self.flags & PLAN_DISTURBED == 0) {
            return;
        }
        // Bounds hold for any times and weights of its layers. An edit, which may lengthen a bone, asks it to wake.
        if self.changed & ALL_REGIONS != 0 || self.requests.wake {
            self.presence.now = self.bounds(paths);
        }
        if self.keeps_trail() {
            self.presence.trail.reserve();
        }
        let presence = &mut self.presence;
        if self.requests.start || self.requests.cut {
            presence.before = presence.now;
        }
        self.history.settled = presence.trail.is_empty()
            && presence.before == presence.now
            && self.trajectory.before == self.trajectory.now;
    }

    /// Whether it sweeps, or its hands are swept.
    #[inline]
    fn keeps_trail(&self) -> bool {
        self.history.hand_trail || self.tuning.any.continuous != 0
    }

    /// Its bounds for the pose that was last accepted.
    #[inline(always)]
    pub(crate) fn bounds(&self, paths: &mut Vec<Path>) -> Bounds {
        let pose = KnownPose {
            slots: &self.rig.program().slots,
            input: &self.input.accepted,
            leeways: self.playback.as_ref().map_or(&[], |playback| &playback.animation.compiled().leeways),
            chains_at_rest: !(self.is_flexible() && self.pose_departure().resizes_chains()),
        };
        let bounds = self.tuning.bounds.bounds(&pose, paths);
        match self.device_pose {
            Some(pose) if !pose.near_host_pose => Bounds { chains: BOUNDLESS, hands: BOUNDLESS, ..bounds },
            _ => bounds,
        }
    }
}
