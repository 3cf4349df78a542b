//! Levels of detail from distance and a budget.

use tassel_core::rig::tuning::MAX_STRIDE;

use crate::{AvatarId, Detail};

/// Halvings in the search for the distance that a budget can afford.
const BISECTIONS: usize = 20;

/// What [`World::choose_detail`](crate::World::choose_detail) may spend. Distances are metres from the viewer.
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

/// An avatar, as the budget sees it.
pub struct Candidate {
    pub avatar: AvatarId,
    pub key: u64,
    /// From the viewer; above zero.
    pub distance: f64,
    pub joints: f64,
}

impl Candidate {
    fn stride(&self, full_distance: f64) -> u32 {
        ((self.distance / full_distance).ceil() as u32).clamp(1, MAX_STRIDE)
    }
}

/// Each candidate's level of detail, nearest first.
pub fn allocate<'a>(
    budget: &'a DetailBudget,
    candidates: &'a mut [Candidate],
) -> impl Iterator<Item = (AvatarId, Detail)> + 'a {
    candidates
        .sort_unstable_by(|a, b| a.distance.total_cmp(&b.distance).then((a.key, a.avatar).cmp(&(b.key, b.avatar))));
    let (running, paused) = candidates.split_at(count_running(budget, candidates));
    let full_distance = affordable_full_distance(budget, running);
    let running = running.iter().map(move |candidate| {
        let detail = Detail::every(candidate.stride(full_distance));
        let is_far = candidate.distance > budget.collider_distance;
        (candidate.avatar, if is_far { detail.without_colliders() } else { detail })
    });
    running.chain(paused.iter().map(|candidate| (candidate.avatar, Detail::PAUSED)))
}

/// How many of the nearest can run at all, at the longest stride.
fn count_running(budget: &DetailBudget, sorted: &[Candidate]) -> usize {
    let mut least_cost = 0.0;
    let runs = |candidate: &&Candidate| {
        least_cost += candidate.joints / f64::from(MAX_STRIDE);
        least_cost <= budget.joints as f64 && candidate.distance <= budget.pause_distance
    };
    sorted.iter().take_while(runs).count()
}

/// The longest `full_distance`, up to the budget's own, at which `running` fit in it. Cost only grows with it.
fn affordable_full_distance(budget: &DetailBudget, running: &[Candidate]) -> f64 {
    let fits = |full_distance: f64| {
        let costs = running.iter().map(|candidate| candidate.joints / f64::from(candidate.stride(full_distance)));
        costs.sum::<f64>() <= budget.joints as f64
    };
    let mut high = budget.full_distance.min(running.last().map_or(1.0, |farthest| farthest.distance));
    if fits(high) {
        return high;
    }
    let mut low = 0.0;
    for _ in 0..BISECTIONS {
        let middle = 0.5 * (low + high);
        if fits(middle) {
            low = middle;
        } else {
            high = middle;
        }
    }
    low
}
