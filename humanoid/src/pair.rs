//! Limbs that could be each other's left and right.

use glam::DVec3;

use crate::limb::{Limb, LimbKind};
use crate::tree::{Tree, best};

/// The most branches that are compared at one fork.
const MAX_BRANCHES: usize = 64;
/// How far below its fork a hand or foot can be.
const MAX_LEVELS: usize = 14;
/// The most joints tried as the end of a limb. It bounds the time that a huge scene takes.
const BUDGET: usize = 30_000;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Pair {
    /// The node where the two part.
    pub fork: usize,
    pub limbs: [Limb; 2],
    pub score: f64,
}

/// The pairs of legs and the pairs of arms, best first.
pub(crate) fn find_all(tree: &Tree) -> [Vec<Pair>; 2] {
    let promise = |branch: usize| (tree.holds_limb_name(branch), tree.reach(branch).to_bits());
    let mut forks = Vec::new();
    for &fork in tree.nodes() {
        let has_three_joints = |&node: &usize| tree.children(node).iter().any(|&next| !tree.children(next).is_empty());
        let mut branches: Vec<usize> = tree.children(fork).iter().copied().filter(has_three_joints).collect();
        if branches.len() >= 2 {
            branches.sort_by_key(|&branch| std::cmp::Reverse(promise(branch)));
            branches.truncate(MAX_BRANCHES);
            forks.push((fork, branches));
        }
    }
    forks.sort_by_key(|(_, branches)| std::cmp::Reverse(promise(branches[1])));

    let mut pairs = [Vec::new(), Vec::new()];
    let mut tried = 0;
    for (fork, mut branches) in forks {
        if tried > BUDGET {
            break;
        }
        branches.sort_unstable();
        // One crowded fork may take only a share of the budget.
        let share = BUDGET / 4 / branches.len();
        let ends = |&branch: &usize| tree.near(branch, MAX_LEVELS, |_| true).into_iter().take(share).collect();
        let ends: Vec<Vec<usize>> = branches.iter().map(ends).collect();
        tried += ends.iter().map(Vec::len).sum::<usize>();
        for (kind, pairs) in [LimbKind::Leg, LimbKind::Arm].into_iter().zip(&mut pairs) {
            let limbs = branches.iter().zip(&ends).filter_map(|(&branch, ends)| Limb::find(tree, kind, branch, ends));
            let limbs: Vec<Limb> = limbs.collect();
            for (index, &first) in limbs.iter().enumerate() {
                let partners = limbs[index + 1..].iter().filter_map(|&second| Pair::new(tree, fork, [first, second]));
                pairs.extend(best(partners, |pair| pair.score));
            }
        }
    }
    // Rounded, so that of two copies of a skeleton the first wins, wherever they stand.
    pairs.iter_mut().for_each(|pairs| pairs.sort_by_key(|pair| (pair.score * -1e3).round() as i64));
    pairs
}

impl Pair {
    fn new(tree: &Tree, fork: usize, limbs: [Limb; 2]) -> Option<Self> {
        let mut pair = Self { fork, limbs, score: limbs[0].score + limbs[1].score };
        let sides = match limbs.map(|limb| limb.side(tree)) {
            [Some(first), Some(second)] if first == second => -6.0,
            [Some(_), Some(_)] => 1.0,
            _ => 0.0,
        };
        pair.score += sides - (8.0 * pair.asymmetry()).min(5.0);
        (pair.across(tree).length() > 0.02 * pair.length()).then_some(pair)
    }

    /// The relative difference of their bones' lengths, which holds in any pose.
    pub fn asymmetry(&self) -> f64 {
        (0..2).map(|bone| (self.limbs[0].lengths[bone] / self.limbs[1].lengths[bone]).ln().abs()).sum()
    }

    pub fn length(&self) -> f64 {
        (self.limbs[0].length() + self.limbs[1].length()) / 2.0
    }

    pub fn name_score(&self) -> f64 {
        self.limbs[0].name_score + self.limbs[1].name_score
    }

    /// The point between the two upper (0), lower (1) or last (2) joints.
    pub fn centre(&self, tree: &Tree, slot: usize) -> DVec3 {
        tree.position(self.limbs[0].joints[slot]).midpoint(tree.position(self.limbs[1].joints[slot]))
    }

    /// From the second limb to the first: at their roots, or at their middles if they start in one point.
    pub fn across(&self, tree: &Tree) -> DVec3 {
        let at = |slot: usize| tree.offset(self.limbs[1].joints[slot], self.limbs[0].joints[slot]);
        if at(0).length() > 0.02 * self.length() { at(0) } else { at(1) }
    }

    /// Whether both are on the same two branches.
    pub fn is(&self, other: &Self) -> bool {
        self.limbs.map(|limb| limb.branch) == other.limbs.map(|limb| limb.branch)
    }

    /// Whether `node` belongs to either side.
    pub fn contains(&self, tree: &Tree, node: usize) -> bool {
        self.limbs.iter().any(|limb| tree.contains(limb.branch, node))
    }
}
