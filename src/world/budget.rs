//! Levels of detail from distance and a budget.

use tassel_core::rig::tuning::MAX_STRIDE;

use crate::{AvatarId, Detail};

/// Halvings in the search for the distance that a budget can afford.
const BISECTIONS: usize = 20;
/// An avatar may claim so many times the crowd's median cost, or an equal share of the budget if that is more.
const FAIR_MULTIPLE: f64 = 4.0;

/// What [`World::choose_detail`](crate::World::choose_detail) may spend. Distances are metres from the viewer.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct DetailBudget {
    /// The most joints to tick, on average, in each of the world's ticks. A rig that costs more than its joints
    /// suggest counts as its [`work`](crate::RigCost::work).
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
    /// In joints. A longer stride spares only the first.
    pub tick_cost: f64,
    pub frame_cost: f64,
    /// The outcome; `None` is a pause.
    pub stride: Option<u32>,
}

impl Candidate {
    pub fn detail(&self, budget: &DetailBudget) -> Detail {
        match self.stride {
            None => Detail::PAUSED,
            Some(stride) if self.distance > budget.collider_distance => Detail::every(stride).without_colliders(),
            Some(stride) => Detail::every(stride),
        }
    }

    fn cost_at(&self, stride: u32) -> f64 {
        self.tick_cost / f64::from(stride) + self.frame_cost
    }

    fn stride_at(&self, full_distance: f64) -> u32 {
        ((self.distance / full_distance).ceil() as u32).clamp(1, MAX_STRIDE)
    }

    fn could_run(&self, budget: &DetailBudget) -> bool {
        self.distance <= budget.pause_distance && self.cost_at(MAX_STRIDE) <= budget.joints as f64
    }
}

/// Sets each candidate's stride, and sorts them nearest first.
pub fn allocate(budget: &DetailBudget, candidates: &mut [Candidate]) {
    let most_claim = fair_claim(budget, candidates);
    candidates
        .sort_unstable_by(|a, b| a.distance.total_cmp(&b.distance).then((a.key, a.avatar).cmp(&(b.key, b.avatar))));
    for candidate in candidates.iter_mut() {
        candidate.stride = candidate.could_run(budget).then_some(MAX_STRIDE);
    }
    let share = Share { budget, most_claim };
    if share.divide(candidates) {
        // What the heavy avatars that paused had claimed goes back to the others.
        for candidate in candidates.iter_mut().filter(|candidate| !share.is_heavy(candidate)) {
            candidate.stride = candidate.could_run(budget).then_some(MAX_STRIDE);
        }
        share.divide(candidates);
    }
}

fn fair_claim(budget: &DetailBudget, candidates: &mut [Candidate]) -> f64 {
    let counts = |candidate: &Candidate| candidate.cost_at(1) > 0.0 && candidate.could_run(budget);
    let count = candidates.iter().filter(|candidate| counts(candidate)).count();
    let Some(last) = count.checked_sub(1) else { return f64::INFINITY };
    let order = |a: &Candidate, b: &Candidate| counts(b).cmp(&counts(a)).then(a.cost_at(1).total_cmp(&b.cost_at(1)));
    let (_, median, _) = candidates.select_nth_unstable_by(last / 2, order);
    (FAIR_MULTIPLE * median.cost_at(1)).max(budget.joints as f64 / count as f64)
}

/// Divides a budget by claims, so that a heavy avatar slows the others no more than its claim does.
struct Share<'a> {
    budget: &'a DetailBudget,
    most_claim: f64,
}

impl Share<'_> {
    fn is_heavy(&self, candidate: &Candidate) -> bool {
        candidate.cost_at(1) > self.most_claim
    }

    fn claim(&self, candidate: &Candidate, stride: u32) -> f64 {
        if self.is_heavy(candidate) { self.most_claim / f64::from(stride) } else { candidate.cost_at(stride) }
    }

    /// Gives strides to those that are not paused yet. Says whether a heavy avatar paused for want of room.
    fn divide(&self, sorted: &mut [Candidate]) -> bool {
        self.pause_the_farthest(sorted);
        let full_distance = self.affordable_full_distance(sorted);
        let mut unclaimed = self.budget.joints as f64 - self.claims(sorted, full_distance);
        let mut any_paused = false;
        for candidate in sorted.iter_mut().filter(|candidate| candidate.stride.is_some()) {
            let wanted = candidate.stride_at(full_distance);
            candidate.stride = Some(wanted);
            if self.is_heavy(candidate) {
                let room = unclaimed + self.claim(candidate, wanted);
                let cost_at = |stride: u32| candidate.cost_at(stride);
                let stride = (wanted..=MAX_STRIDE).find(|&stride| cost_at(stride) <= room);
                unclaimed = room - stride.map_or(0.0, cost_at);
                any_paused |= stride.is_none();
                candidate.stride = stride;
            }
        }
        any_paused
    }

    /// Pauses those that the nearer ones leave no room for, even at the longest stride.
    fn pause_the_farthest(&self, sorted: &mut [Candidate]) {
        let mut room = self.budget.joints as f64;
        for candidate in sorted.iter_mut().filter(|candidate| candidate.stride.is_some()) {
            let least = self.claim(candidate, MAX_STRIDE);
            if least <= room {
                room -= least;
            } else {
                candidate.stride = None;
            }
        }
    }

    fn claims(&self, candidates: &[Candidate], full_distance: f64) -> f64 {
        let running = candidates.iter().filter(|candidate| candidate.stride.is_some());
        running.map(|candidate| self.claim(candidate, candidate.stride_at(full_distance))).sum()
    }

    /// The longest `full_distance`, up to the budget's own, at which the claims fit in it. They only grow with it.
    fn affordable_full_distance(&self, sorted: &[Candidate]) -> f64 {
        let fits = |full_distance: f64| self.claims(sorted, full_distance) <= self.budget.joints as f64;
        let farthest = sorted.iter().rfind(|candidate| candidate.stride.is_some());
        let mut high = self.budget.full_distance.min(farthest.map_or(1.0, |farthest| farthest.distance));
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
}
