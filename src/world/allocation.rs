//! Divides a budget among avatars.
//!
//! It keeps nothing between calls. Hysteresis goes by the levels that the avatars have, so it rolls back with them.

use tassel_core::rig::tuning::MAX_STRIDE;

use super::budget::{Cost, DetailBudget};
use crate::{AvatarId, Detail};

/// Halvings in the search for the distance that a budget can afford.
const BISECTIONS: usize = 20;
/// An avatar may claim so many times the crowd's median cost, or an equal share of the budget if that is more.
const FAIR_MULTIPLE: f64 = 4.0;

/// An avatar, as the budget sees it.
pub struct Candidate {
    pub avatar: AvatarId,
    pub key: u64,
    /// From the viewer, over its priority; above zero.
    pub distance: f64,
    /// Whether that is near enough to run, and to have colliders.
    pub is_in_range: bool,
    pub colliders: bool,
    /// A sleeper has no `cost`.
    pub sleeps: bool,
    pub cost: Cost,
    /// What it has now, and the outcome; `None` is a pause.
    pub last_stride: Option<u32>,
    pub stride: Option<u32>,
}

impl Candidate {
    pub fn detail(&self) -> Detail {
        match self.stride {
            None => Detail::PAUSED,
            Some(stride) if self.colliders => Detail::every(stride),
            Some(stride) => Detail::every(stride).without_colliders(),
        }
    }

    /// Of the strides for the distances within a factor of `margin` of its own, the one nearest to its last.
    fn stride_at(&self, full_distance: f64, margin: f64) -> u32 {
        let stride = |distance: f64| ((distance / full_distance).ceil() as u32).clamp(1, MAX_STRIDE);
        let last = self.last_stride.unwrap_or(MAX_STRIDE);
        last.max(stride(self.distance / margin)).min(stride(self.distance * margin))
    }

    fn could_run(&self, room: f64) -> bool {
        self.is_in_range && self.cost.of_running(MAX_STRIDE) <= room
    }
}

/// Sets each candidate's stride so that they fit in `room`, and sorts them nearest first.
pub fn allocate(budget: &DetailBudget, room: f64, candidates: &mut [Candidate]) {
    let most_fixed = fair_claim(room, candidates, |candidate| candidate.cost.at(Detail::FULL));
    // A paused avatar yields its place to a running one at about the same distance.
    let rank = |candidate: &Candidate| match candidate.last_stride {
        Some(_) => candidate.distance,
        None => candidate.distance * budget.margin(),
    };
    let by_rank =
        |a: &Candidate, b: &Candidate| rank(a).total_cmp(&rank(b)).then((a.key, a.avatar).cmp(&(b.key, b.avatar)));
    // Sums are taken in this order, so that their rounding does not depend on the order of spawning.
    candidates.sort_unstable_by(by_rank);
    let fixed: f64 = candidates.iter().map(|candidate| candidate.cost.fixed.min(most_fixed)).sum();
    let room = (room - fixed).max(0.0);

    let full_cost = |candidate: &Candidate| if candidate.could_run(room) { candidate.cost.of_running(1) } else { 0.0 };
    let most_claim = fair_claim(room, candidates, full_cost);
    candidates.sort_unstable_by(by_rank);
    for candidate in candidates.iter_mut() {
        candidate.stride = candidate.could_run(room).then_some(MAX_STRIDE);
    }
    let share = Share { budget, room, headroom: budget.hysteresis * room, most_claim };
    if share.divide(candidates) {
        // What the heavy avatars that paused had claimed goes back to the others.
        for candidate in candidates.iter_mut().filter(|candidate| !share.is_heavy(candidate)) {
            candidate.stride = candidate.could_run(room).then_some(MAX_STRIDE);
        }
        share.divide(candidates);
    }
}

/// The most that one may claim of `room`, among those that have a `cost`.
fn fair_claim(room: f64, candidates: &mut [Candidate], cost: impl Fn(&Candidate) -> f64) -> f64 {
    let count = candidates.iter().filter(|candidate| cost(candidate) > 0.0).count();
    let Some(last) = count.checked_sub(1) else { return f64::INFINITY };
    let middle = candidates.len() - count + last / 2;
    let (_, median, _) = candidates.select_nth_unstable_by(middle, |a, b| cost(a).total_cmp(&cost(b)));
    (FAIR_MULTIPLE * cost(median)).max(room / count as f64)
}

/// Divides a budget by claims, so that a heavy avatar slows the others no more than its claim does.
struct Share<'a> {
    budget: &'a DetailBudget,
    room: f64,
    /// What must stay free for a level to rise, so that a small change of cost does not take it back.
    headroom: f64,
    most_claim: f64,
}

impl Share<'_> {
    fn is_heavy(&self, candidate: &Candidate) -> bool {
        candidate.cost.of_running(1) > self.most_claim
    }

    fn claim(&self, candidate: &Candidate, stride: u32) -> f64 {
        if self.is_heavy(candidate) { self.most_claim / f64::from(stride) } else { candidate.cost.of_running(stride) }
    }

    /// Gives strides to those that are not paused yet. Says whether a heavy avatar paused for want of room.
    fn divide(&self, sorted: &mut [Candidate]) -> bool {
        self.pause_the_farthest(sorted);
        let full_distance = self.affordable_full_distance(sorted);
        let mut unclaimed = self.room - self.claims(sorted, full_distance).0;
        let mut any_paused = false;
        for candidate in sorted.iter_mut().filter(|candidate| candidate.stride.is_some()) {
            let wanted = candidate.stride_at(full_distance, self.budget.margin());
            candidate.stride = Some(wanted);
            if self.is_heavy(candidate) {
                let room = unclaimed + self.claim(candidate, wanted);
                let cost_at = |stride: u32| candidate.cost.of_running(stride);
                let rises = |stride: u32| candidate.last_stride.is_none_or(|last| stride < last);
                let needs = |stride: u32| cost_at(stride) * if rises(stride) { self.budget.margin() } else { 1.0 };
                let stride = (wanted..=MAX_STRIDE).find(|&stride| needs(stride) <= room);
                unclaimed = room - stride.map_or(0.0, cost_at);
                any_paused |= stride.is_none();
                candidate.stride = stride;
            }
        }
        any_paused
    }

    /// Pauses those that the nearer ones leave no room for, even at the longest stride.
    fn pause_the_farthest(&self, sorted: &mut [Candidate]) {
        let mut room = self.room;
        for candidate in sorted.iter_mut().filter(|candidate| candidate.stride.is_some()) {
            let least = self.claim(candidate, MAX_STRIDE);
            let headroom = if candidate.last_stride.is_none() { self.headroom } else { 0.0 };
            if least + headroom <= room {
                room -= least;
            } else {
                candidate.stride = None;
            }
        }
    }

    /// The sum of the claims, and whether an ordinary avatar's level would rise.
    fn claims(&self, candidates: &[Candidate], full_distance: f64) -> (f64, bool) {
        let mut sum = 0.0;
        let mut rises = false;
        for candidate in candidates.iter().filter(|candidate| candidate.stride.is_some() && !candidate.sleeps) {
            let stride = candidate.stride_at(full_distance, self.budget.margin());
            sum += self.claim(candidate, stride);
            rises |= stride < candidate.last_stride.unwrap_or(MAX_STRIDE) && !self.is_heavy(candidate);
        }
        (sum, rises)
    }

    /// The longest `full_distance`, up to the budget's own, at which the claims fit in it. They only grow with it.
    fn affordable_full_distance(&self, sorted: &[Candidate]) -> f64 {
        let fits = |full_distance: f64| {
            let (sum, rises) = self.claims(sorted, full_distance);
            sum + if rises { self.headroom } else { 0.0 } <= self.room
        };
        let running = sorted.iter().filter(|candidate| candidate.stride.is_some());
        let farthest = running.map(|candidate| candidate.distance * self.budget.margin()).reduce(f64::max);
        let mut high = self.budget.full_distance.min(farthest.unwrap_or(1.0));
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
