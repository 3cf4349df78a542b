//! The part of a frame that needs no other avatar: taking in the pose and the placement, and setting the flags.

use tassel_model::settings::Teleport;

use super::grab::Holder;
use super::record::{ALL_REGIONS, Avatar, CONTROLS, History};
use super::requests::Requests;
use crate::host::frame::FrameInput;
use crate::host::trajectory::{Break, Trajectory};
use crate::layout::*;
use crate::rig::{Departure, Region, RigExt};

impl Avatar {
    /// Sets `flags` and `changed`. Returns a node whose transform was unusable, if the pose had to be refused.
    #[inline(always)]
    pub(crate) fn begin_frame(&mut self, frame: &FrameInput) -> Option<usize> {
        let was_disturbed = self.flags & PLAN_DISTURBED != 0;
        let skin_flags = flag(std::mem::take(&mut self.requests.reskin), PLAN_FRESH_SKIN | PLAN_REFRESH)
            | flag(std::mem::take(&mut self.requests.unshow), PLAN_REFRESH);
        self.changed = 0;
        if !frame.ticks.advances && !self.requests.start {
            // What was written waits for a frame with time in it, and so does the end of a disturbance.
            let reposes = self.requests.repose;
            if reposes {
                // The animated pose that is kept may be of a clip or a rig that is gone, so it must not be shown.
                self.changed = ALL_REGIONS;
            }
            self.departure = Departure::ANY;
            self.flags = flag(self.history.flexible || (reposes && self.is_flexible()), PLAN_FLEXIBLE)
                | flag(self.requests.refresh | reposes, PLAN_REFRESH | PLAN_RESMOOTH)
                | flag(was_disturbed, PLAN_DISTURBED)
                | PLAN_MAY_SLEEP
                | skin_flags;
            return None;
        }
        let refused = self.take_pose(frame);
        let cut_flags = if self.requests.cut { self.begin_cut() } else { 0 };
        let was_moved = self.take_placement(frame, was_disturbed);
        self.move_holders();
        self.flags = self.next_flags(frame, was_moved) | skin_flags | cut_flags;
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

    /// Forgets the way to this frame's pose, so that no sweep follows it, and returns the flags of a cut.
    #[cold]
    fn begin_cut(&mut self) -> u32 {
        self.trajectory.cut();
        self.presence.trail.forget();
        self.history.published_hands = false;
        self.requests.forget_cores = true;
        PLAN_CUT | PLAN_DISTURBED | PLAN_FRESH_SKIN | PLAN_REFRESH
    }

    /// Moves the trajectory on, and says whether the engine moved the avatar.
    #[inline(always)]
    fn take_placement(&mut self, frame: &FrameInput, was_disturbed: bool) -> bool {
        let was_moved = self.trajectory.is_pending();
        if self.requests.start {
            self.trajectory = Trajectory::new(self.trajectory.placement, self.trajectory.carrier);
        } else if was_moved || was_disturbed {
            // After a frame without a disturbance, `before` and `now` are the same already.
            let Break { teleport, is_jump } = self.trajectory.begin_frame(frame.settings);
            self.requests.reset |= teleport == Some(Teleport::Reset);
            if is_jump {
                self.presence.trail.forget();
            }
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
        let asked = start | reset | reattach | wake | (warm_up > 0) | self.is_held();
        let pose_changed = self.changed != 0;
        // A node that nothing hangs from disturbs no chain, unless a constraint or a global collider reads it.
        let reads_all = || self.computes_pose() || self.tuning.hands.regions & Region::Other.bit() != 0;
        let pose_disturbs = pose_changed && (self.changed != Region::Other.bit() || reads_all());
        let flexible = if pose_changed { self.is_flexible() } else { self.history.flexible };
        let was_flexible = self.history.flexible;
        if flexible | was_flexible {
            self.follow_departure(pose_changed);
        }
        let present = frame.has_broad_phase;
        let hand_flags = self.hand_flags(frame, pose_changed);
        self.history.flexible = flexible;
        self.history.present = present;
        self.history.settled &= present;
        // Ticks interpolate from the last frame's pose, so that one's being flexible counts too.
        flag(flexible | was_flexible, PLAN_FLEXIBLE)
            | flag(asked | was_moved | pose_disturbs | frame.gusty, PLAN_DISTURBED)
            | flag(frame.settings.sleep & self.options.sleep, PLAN_MAY_SLEEP)
            | flag(pose_changed, PLAN_MOVED)
            | flag(start, PLAN_FRESH)
            | flag(pose_changed, PLAN_REFRESH)
            | flag(refresh | asked, PLAN_REFRESH | PLAN_RESMOOTH)
            | hand_flags
    }

    /// Sets `departure` to cover this frame's pose and the last one's.
    fn follow_departure(&mut self, pose_changed: bool) {
        let History { flexible, departure, .. } = self.history;
        let last = if flexible && !departure.is_flexible() { Departure::ANY } else { departure };
        self.history.departure = if pose_changed { self.pose_departure() } else { last };
        self.departure = last.union(self.history.departure);
    }

    /// The flags that say what to publish. It too remembers what the next frame's will depend on.
    #[inline(always)]
    fn hand_flags(&mut self, frame: &FrameInput, pose_changed: bool) -> u32 {
        let last = self.history;
        let hands = frame.hands && !self.tuning.hands.parts.is_empty();
        if !(hands | last.published_hands | last.hand_trail) && last.hand_trail_ticks == 0 {
            self.history.hands_moved = pose_changed;
            return flag(!(pose_changed | last.hands_moved), PLAN_STILL_HANDS);
        }
        let fresh = hands & (self.requests.start | !last.published_hands);
        let hand_trail = hands & frame.sweeps_hands;
        let fresh_trail = hand_trail & (fresh | !last.hand_trail);
        let hand_trail_ticks = match (hand_trail, last.hands_moved) {
            (false, _) => 0,
            (true, true) => TRAIL_TICKS as u8,
            (true, false) => last.hand_trail_ticks.saturating_sub(frame.ticks.start.past_times().len() as u8),
        };
        let moves = pose_changed | fresh | last.hands_moved | fresh_trail | (last.hand_trail_ticks > 0);
        self.history =
            History { published_hands: hands, hands_moved: pose_changed, hand_trail, hand_trail_ticks, ..last };
        flag(hands, PLAN_HANDS)
            | flag(fresh, PLAN_FRESH_HANDS)
            | flag(hand_trail, PLAN_HAND_TRAIL)
            | flag(fresh_trail, PLAN_FRESH_TRAIL)
            | flag(!moves, PLAN_STILL_HANDS)
    }
}
