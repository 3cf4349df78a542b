//! The part of a frame that needs no other avatar: taking in the pose and the placement, and setting the flags.

use tassel_model::settings::Teleport;

use super::grab::Holder;
use super::record::{ALL_REGIONS, Avatar, CONTROLS, History};
use super::requests::Requests;
use crate::host::frame::FrameInput;
use crate::host::trajectory::Trajectory;
use crate::layout::*;
use crate::rig::{Region, RigExt};

impl Avatar {
    /// Sets `flags` and `changed`. Returns a node whose transform was unusable, if the pose had to be refused.
    #[inline(always)]
    pub(crate) fn begin_frame(&mut self, frame: &FrameInput) -> Option<usize> {
        let was_disturbed = self.flags & PLAN_DISTURBED != 0;
        let skin_flags = flag(std::mem::take(&mut self.requests.reskin), PLAN_FRESH_SKIN | PLAN_REFRESH);
        self.changed = 0;
        if !frame.ticks.advances && !self.requests.start {
            // What was written waits for a frame with time in it, and so does the end of a disturbance.
            let reposes = self.requests.repose;
            if reposes {
                // The animated pose that is kept may be of a clip or a rig that is gone, so it must not be shown.
                self.changed = ALL_REGIONS;
            }
            self.flags = flag(self.history.flexible || (reposes && self.is_flexible()), PLAN_FLEXIBLE)
                | flag(self.requests.refresh | reposes, PLAN_REFRESH)
                | flag(was_disturbed, PLAN_DISTURBED)
                | PLAN_MAY_SLEEP
                | skin_flags;
            return None;
        }
        let refused = self.take_pose(frame);
        let was_moved = self.take_placement(frame, was_disturbed);
        self.move_holders();
        self.flags = self.next_flags(frame, was_moved) | skin_flags;
        refused
    }

    /// Accepts the input, and notes in `changed` what of the animated pose is to be made again.
    #[inline(always)]
    fn take_pose(&mut self, frame: &FrameInput) -> Option<usize> {
        let mut refused = None;
        if self.input.touched != 0 {
            let needed = self.needed_regions(frame.hands);
            match self.input.accept(&self.rig.program().slots, needed) {
                Ok(changed) => self.changed = changed,
                Err(node) => refused = Some(node),
            }
        }
        if std::mem::take(&mut self.requests.replay) {
            self.changed |= CONTROLS;
        }
        // The host cannot see whether a pose on a device has changed.
        if std::mem::take(&mut self.requests.repose) || self.requests.start || self.device_pose.is_some() {
            self.changed |= ALL_REGIONS;
        }
        refused
    }

    /// Moves the trajectory on, and says whether the engine moved the avatar.
    #[inline(always)]
    fn take_placement(&mut self, frame: &FrameInput, was_disturbed: bool) -> bool {
        let was_moved = self.trajectory.is_pending();
        if self.requests.start {
            self.trajectory = Trajectory::new(self.trajectory.placement, self.trajectory.carrier);
        } else if was_moved || was_disturbed {
            // After a frame without a disturbance, `before` and `now` are the same already.
            self.requests.reset |= self.trajectory.begin_frame(frame.settings) == Some(Teleport::Reset);
        }
        was_moved
    }

    #[inline(always)]
    fn move_holders(&mut self) {
        for grab in &mut self.grabs {
            if let Holder::Point { wanted, now, before } = &mut grab.holder {
                *before = std::mem::replace(now, *wanted);
            }
        }
    }

    /// This frame's flags. It also remembers what the next frame's will depend on.
    #[inline(always)]
    fn next_flags(&mut self, frame: &FrameInput, was_moved: bool) -> u32 {
        let Requests { start, reset, reattach, wake, refresh, warm_up, .. } = self.requests;
        let asked = start | reset | reattach | wake | (warm_up > 0) | !self.grabs.is_empty();
        let pose_changed = self.changed != 0;
        // A node that nothing hangs from disturbs no chain, unless a constraint may read it.
        let pose_disturbs = pose_changed && (self.changed != Region::Other.bit() || self.computes_pose());
        let flexible = if pose_changed { self.is_flexible() } else { self.history.flexible };
        let hands = frame.hands && !self.rig.program().hands.is_empty();
        let fresh_hands = hands & (start | !self.history.published_hands);

        let last = self.history;
        self.history = History { flexible, published_hands: hands, hands_moved: pose_changed, ..last };
        // Ticks interpolate from the last frame's pose, so that one's being flexible counts too.
        flag(flexible | last.flexible, PLAN_FLEXIBLE)
            | flag(asked | was_moved | pose_disturbs | frame.gusty, PLAN_DISTURBED)
            | flag(frame.settings.sleep & self.options.sleep, PLAN_MAY_SLEEP)
            | flag(pose_changed, PLAN_MOVED)
            | flag(start, PLAN_FRESH)
            | flag(hands, PLAN_HANDS)
            | flag(fresh_hands, PLAN_FRESH_HANDS)
            | flag(!(pose_changed | fresh_hands | last.hands_moved), PLAN_STILL_HANDS)
            | flag(refresh | pose_changed, PLAN_REFRESH)
    }
}

#[inline(always)]
fn flag(set: bool, bit: u32) -> u32 {
    if set { bit } else { 0 }
}
