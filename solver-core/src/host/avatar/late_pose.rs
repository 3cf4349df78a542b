//! Showing a pose that was written after the step.
//!
//! A back end makes the outputs again from `input.written`, beside the animated pose that ticks use. The host takes
//! nothing in, so the next step finds the input just as the engine left it.

use super::record::Avatar;
use super::requests::Change;
use super::usable::can_accept;
use crate::layout::{PLAN_FRESH, PLAN_FRESH_SKIN};
use crate::rig::{Region, RigExt};

impl Avatar {
    /// Notes that its back end is about to show what was written. If that is unusable, the error is a node at fault.
    pub fn begin_late_pose(&mut self) -> Result<(), usize> {
        let slots = &self.rig.program().slots;
        let written = &self.input.written;
        let touched = if self.device_pose.is_some() { 0 } else { self.input.touched };
        for region in Region::ALL.into_iter().filter(|region| touched & region.bit() != 0) {
            if !can_accept(&written[slots.range(region)]) {
                let slot = slots.range(region).find(|&slot| !can_accept(&written[slot..=slot]));
                return Err(slot.map_or(0, |slot| slots.nodes[slot] as usize));
            }
        }
        self.requests.note(Change::LatePose);
        Ok(())
    }

    /// Whether its outputs are of a late pose.
    #[inline]
    pub fn shows_late_pose(&self) -> bool {
        self.requests.unshow
    }

    /// Whether the last step had no earlier skinning matrices, so that the previous ones are copies of its own.
    #[inline]
    pub fn has_fresh_skin(&self) -> bool {
        self.flags & (PLAN_FRESH | PLAN_FRESH_SKIN) != 0
    }
}
