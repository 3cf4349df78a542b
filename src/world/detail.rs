//! Levels of detail, set by hand or by a budget.

use glam::DVec3;
use tassel_core::host::avatar::Avatar;
use tassel_core::host::options::check_detail;
use tassel_core::layout::PLAN_DISTURBED;
use tassel_core::rig::{AnimationExt, RigExt, Usage, Work};
use tassel_model::error::invalid;

use super::allocation::{Candidate, allocate};
use super::budget::{Cost, DetailBudget, check_frame_rate};
use super::state::World;
use crate::{AvatarId, Detail, Result};

/// Nearer avatars count as being at this distance, in metres.
const NEAREST: f64 = 1e-3;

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

    /// What an avatar costs in an average frame as it runs now, in the unit of [`DetailBudget::per_frame`]. It follows
    /// from its rig, its level of detail, its sleep, layers, hands and skinning, and from whether its pose takes the slow
    /// path. It is an estimate for the CPU, and leaves out grabs and whatever is near the avatar.
    ///
    /// # Errors
    /// `frame_rate` is not from 1 to 10,000.
    pub fn frame_cost(&self, avatar: AvatarId, frame_rate: f64) -> Result<f64> {
        check_frame_rate(frame_rate)?;
        let (index, avatar) = self.avatar(avatar)?;
        let detail = avatar.schedule.detail;
        let cost = self.cost_of(avatar, detail.colliders, Some(frame_rate));
        Ok(if self.sleeps(index, avatar) { Work::OF_SLEEPER } else { cost.at(detail) })
    }

    /// Sets every avatar's level of detail by its distance from `viewer`, over its
    /// [`priority`](crate::AvatarOptions::priority). Where that would cost more than the budget, all strides lengthen
    /// together; if the longest are not enough, the farthest avatars pause.
    ///
    /// An avatar that is far heavier than most counts against the others only up to a fair share. Beyond that it runs
    /// on what they leave, at a longer stride or not at all. One that [`keeps_detail`](crate::AvatarOptions::keeps_detail)
    /// is paid for first, and left alone.
    ///
    /// # Errors
    /// The viewer is not finite, or a number of the budget is out of its range.
    pub fn choose_detail(&mut self, viewer: [f64; 3], budget: &DetailBudget) -> Result<()> {
        budget.check()?;
        if !DVec3::from(viewer).is_finite() {
            return Err(invalid("detail budget", "the viewer must be finite"));
        }
        let mut candidates = std::mem::take(&mut self.candidates);
        let taken = self.find_candidates(viewer.into(), budget, &mut candidates);
        allocate(budget, budget.joints as f64 - taken, &mut candidates);
        let outcome = candidates.iter().try_for_each(|candidate| match candidate.detail() {
            // Any other change would wake it, which costs more than it saves.
            detail if candidate.sleeps => {
                let stride = if detail.paused { u32::MAX } else { detail.stride };
                self.avatar_mut(candidate.avatar).map(|avatar| avatar.shorten_stride(stride))
            }
            detail => self.set_detail(candidate.avatar, detail),
        });
        self.candidates = candidates;
        outcome
    }

    /// Lists the avatars whose level the budget may choose. Returns the cost of the others, and of the sleepers.
    fn find_candidates(&self, viewer: DVec3, budget: &DetailBudget, candidates: &mut Vec<Candidate>) -> f64 {
        candidates.clear();
        let mut taken = 0.0;
        for (index, avatar) in self.avatars.iter() {
            let current = avatar.schedule.detail;
            let sleeps = budget.frame_rate.is_some() && self.sleeps(index, avatar);
            if avatar.options.keeps_detail {
                let cost = self.cost_of(avatar, current.colliders, budget.frame_rate);
                taken += if sleeps { Work::OF_SLEEPER } else { cost.at(current) };
                continue;
            }
            let priority = f64::from(avatar.options.priority);
            let distance =
                DVec3::from(avatar.trajectory.placement.translation).distance(viewer).max(NEAREST) / priority;
            let colliders = budget.is_within(distance, budget.collider_distance, current.colliders && !current.paused);
            // Colliders change the shape that chains rest in, so they are worth waking for.
            let sleeps = sleeps && (current.colliders || !colliders);
            taken += if sleeps { Work::OF_SLEEPER } else { 0.0 };
            candidates.push(Candidate {
                avatar: AvatarId::from_bits(self.avatars.bits(index)),
                key: avatar.key(),
                distance,
                is_in_range: priority > 0.0 && budget.is_within(distance, budget.pause_distance, !current.paused),
                colliders,
                sleeps,
                cost: if sleeps { Cost::default() } else { self.cost_of(avatar, colliders, budget.frame_rate) },
                last_stride: (!current.paused).then_some(current.stride),
                stride: None,
            });
        }
        taken
    }

    fn sleeps(&self, index: usize, avatar: &Avatar) -> bool {
        // A device's answer may be frames old.
        avatar.flags & PLAN_DISTURBED == 0 && self.solver.is_asleep(index, avatar)
    }

    /// What an avatar costs while it is awake: in a frame, or without a `frame_rate` in joints a tick.
    fn cost_of(&self, avatar: &Avatar, colliders: bool, frame_rate: Option<f64>) -> Cost {
        let work = avatar.rig.work();
        let iterations = if colliders { self.settings.contact_passes } else { 0 };
        let skins = avatar.skin_sets() > 0;
        let Some(frame_rate) = frame_rate else {
            return Cost { ticks: work.of_tick(iterations), running: work.of_frame(skins), fixed: 0.0 };
        };
        let usage = Usage {
            iterations,
            is_flexible: avatar.was_flexible(),
            places_hands: self.tunings.hands_matter(),
            skins,
            channels: avatar
                .playback
                .as_ref()
                .map_or(0, |playing| playing.animation.compiled().binding.channel_count()),
        };
        let ticks = f64::from(self.settings.tick_rate) * f64::from(self.settings.substeps) / frame_rate;
        Cost { ticks: ticks * work.of_whole_tick(usage), running: 0.0, fixed: work.of_whole_frame(usage) }
    }
}
