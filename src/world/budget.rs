//! Levels of detail from distance and a budget.

use glam::DVec3;
use tassel_core::rig::tuning::MAX_STRIDE;
use tassel_model::error::invalid;

use super::World;
use crate::{AvatarId, Detail, Result};

/// What [`World::choose_detail`] may spend. Distances are metres from the viewer.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct DetailBudget {
    /// The most joints to tick, on average, in each of the world's ticks.
    pub joints: usize,
    /// Nearer avatars get every tick, and each further such distance adds one to the stride. Default 10.
    pub full_distance: f64,
    /// Farther avatars lose their colliders. Default 20.
    pub collider_distance: f64,
    /// Farther avatars are paused. Default 80.
    pub pause_distance: f64,
}

impl DetailBudget {
    /// A budget of so many joints, with the default distances.
    pub fn new(joints: usize) -> Self {
        Self { joints, full_distance: 10.0, collider_distance: 20.0, pause_distance: 80.0 }
    }
}

pub struct Candidate {
    avatar: AvatarId,
    key: u64,
    distance: f64,
    joints: f64,
}

impl Candidate {
    fn stride(&self, full_distance: f64) -> u32 {
        ((self.distance / full_distance).ceil() as u32).clamp(1, MAX_STRIDE)
    }
}

impl World {
    /// Sets every avatar's level of detail by its distance from `viewer`. Where that would cost more than the budget,
    /// all strides lengthen together; if the longest are not enough, the farthest avatars pause.
    ///
    /// # Errors
    /// The viewer is not finite, or a distance is not above zero.
    pub fn choose_detail(&mut self, viewer: [f64; 3], budget: &DetailBudget) -> Result<()> {
        let distances = [budget.full_distance, budget.collider_distance, budget.pause_distance];
        if !(DVec3::from(viewer).is_finite() && distances.iter().all(|&distance| distance > 0.0)) {
            return Err(invalid("detail budget", "the viewer must be finite, and each distance above zero"));
        }
        let mut all = std::mem::take(&mut self.by_distance);
        all.clear();
        all.extend(self.avatars.iter().map(|(index, avatar)| Candidate {
            avatar: AvatarId::from_bits(self.avatars.bits(index)),
            key: avatar.key(),
            distance: DVec3::from(avatar.trajectory.placement.translation).distance(viewer.into()).max(1e-3),
            joints: avatar.rig.joints().len() as f64,
        }));
        all.sort_unstable_by(|a, b| a.distance.total_cmp(&b.distance).then((a.key, a.avatar).cmp(&(b.key, b.avatar))));

        let allowed = budget.joints as f64;
        let mut least = 0.0;
        let running = all.iter().take_while(|candidate| {
            least += candidate.joints / f64::from(MAX_STRIDE);
            least <= allowed && candidate.distance <= budget.pause_distance
        });
        let (running, paused) = all.split_at(running.count());
        let fits =
            |full: f64| running.iter().map(|item| item.joints / f64::from(item.stride(full))).sum::<f64>() <= allowed;
        let (mut low, mut high) =
            (0.0, budget.full_distance.min(running.last().map_or(1.0, |farthest| farthest.distance)));
        if fits(high) {
            low = high;
        }
        for _ in 0..if low < high { 20 } else { 0 } {
            let middle = 0.5 * (low + high);
            *if fits(middle) { &mut low } else { &mut high } = middle;
        }
        let levels = running.iter().map(|item| {
            let detail = Detail::every(item.stride(low));
            (item.avatar, if item.distance > budget.collider_distance { detail.without_colliders() } else { detail })
        });
        let mut levels = levels.chain(paused.iter().map(|item| (item.avatar, Detail::PAUSED)));
        let outcome = levels.try_for_each(|(avatar, detail)| self.set_detail(avatar, detail));
        self.by_distance = all;
        outcome
    }
}
