//! Levels of detail, set by hand or by a budget.

use glam::DVec3;
use tassel_core::host::options::check_detail;
use tassel_core::rig::RigExt;
use tassel_model::error::invalid;

use super::budget::{Candidate, DetailBudget, allocate};
use super::state::World;
use crate::{AvatarId, Detail, Result};

impl World {
    /// An avatar's level of detail.
    pub fn detail(&self, avatar: AvatarId) -> Result<Detail> {
        Ok(self.avatar(avatar)?.1.schedule.detail)
    }

    /// Sets an avatar's level of detail.
    ///
    /// # Errors
    /// The stride is not from 1 to 8.
    pub fn set_detail(&mut self, avatar: AvatarId, detail: Detail) -> Result<()> {
        check_detail(detail)?;
        let (_, found) = self.avatar(avatar)?;
        if detail.stride > found.tuning.strides {
            self.retune(avatar, found.edits.clone(), detail.stride)?;
        }
        self.avatar_mut(avatar)?.set_detail(detail);
        Ok(())
    }

    /// Sets every avatar's level of detail by its distance from `viewer`. Where that would cost more than the budget,
    /// all strides lengthen together; if the longest are not enough, the farthest avatars pause.
    ///
    /// An avatar that is far heavier than most counts against the others only up to a fair share. Beyond that it runs
    /// on what they leave, at a longer stride or not at all.
    ///
    /// # Errors
    /// The viewer is not finite, or a distance is not above zero.
    pub fn choose_detail(&mut self, viewer: [f64; 3], budget: &DetailBudget) -> Result<()> {
        let distances = [budget.full_distance, budget.collider_distance, budget.pause_distance];
        if !(DVec3::from(viewer).is_finite() && distances.iter().all(|&distance| distance > 0.0)) {
            return Err(invalid("detail budget", "the viewer must be finite, and each distance above zero"));
        }
        let mut candidates = std::mem::take(&mut self.candidates);
        candidates.clear();
        candidates.extend(self.avatars.iter().map(|(index, avatar)| {
            let distance = DVec3::from(avatar.trajectory.placement.translation).distance(viewer.into()).max(1e-3);
            let iterations = if distance > budget.collider_distance { 0 } else { self.settings.contact_passes };
            Candidate {
                avatar: AvatarId::from_bits(self.avatars.bits(index)),
                key: avatar.key(),
                distance,
                tick_cost: avatar.rig.work().of_tick(iterations),
                frame_cost: avatar.rig.work().of_frame(avatar.skin_sets() > 0),
                stride: None,
            }
        }));
        allocate(budget, &mut candidates);
        let outcome =
            candidates.iter().try_for_each(|candidate| self.set_detail(candidate.avatar, candidate.detail(budget)));
        self.candidates = candidates;
        outcome
    }
}
