//! The strands among the joints: runs of one chain, none of which hangs from another.

use glam::DVec3;

use super::joints::{Chain, Joints};
use super::tree::Tree;

/// A run of one chain's joints, at rest.
#[derive(Clone)]
pub(super) struct Strand {
    pub chain: Chain,
    /// From the top. There is at least one.
    pub joints: Vec<usize>,
    /// Each joint's head, and then the last one's tail.
    pub points: Vec<DVec3>,
    /// The distance along the strand to each point.
    distances: Vec<f64>,
    /// The largest of its joints' radii.
    pub radius: f64,
}

impl Strand {
    pub fn first(&self) -> usize {
        self.joints[0]
    }

    pub fn head(&self) -> DVec3 {
        self.points[0]
    }

    pub fn tip(&self) -> DVec3 {
        self.points[self.joints.len()]
    }

    pub fn length(&self) -> f64 {
        self.distances[self.joints.len()]
    }

    /// The point `distance` along it, or its tip if it is shorter.
    pub fn at(&self, distance: f64) -> DVec3 {
        let end = self.distances.partition_point(|&reached| reached < distance).clamp(1, self.joints.len());
        let span = self.distances[end] - self.distances[end - 1];
        let fraction = (distance - self.distances[end - 1]) / span.max(f64::MIN_POSITIVE);
        self.points[end - 1].lerp(self.points[end], fraction.clamp(0.0, 1.0))
    }
}

/// The joints as a forest of their own.
pub(super) struct Forest<'a> {
    tree: &'a Tree,
    joints: &'a Joints,
    /// The joints that hang from no other.
    tops: Vec<usize>,
    /// For each joint, those that hang right below it.
    branches: Vec<Vec<usize>>,
    /// For each joint, the length of the longest way down from its head.
    reaches: Vec<f64>,
}

impl<'a> Forest<'a> {
    pub fn new(tree: &'a Tree, joints: &'a Joints) -> Self {
        let mut tops = Vec::new();
        let mut branches = vec![Vec::new(); tree.order.len()];
        let mut reaches = vec![0.0; tree.order.len()];
        for &node in tree.order.iter().filter(|&&node| joints.of_node[node].is_some()) {
            let above = tree.parents[node].and_then(|parent| joints.drivers[parent]);
            above.map_or(&mut tops, |above| &mut branches[above]).push(node);
        }
        for &node in tree.order.iter().rev() {
            let Some(joint) = joints.of_node[node] else { continue };
            let below = branches[node].iter().map(|&branch| reaches[branch]).fold(0.0, f64::max);
            reaches[node] = joint.tail.distance(tree.position(node)) + below;
        }
        Self { tree, joints, tops, branches, reaches }
    }

    /// Every strand. What hangs from one, such as a ribbon on a skirt, is not a strand itself.
    pub fn strands(&self) -> Vec<Strand> {
        let mut strands = Vec::new();
        let mut pending: Vec<usize> = self.tops.iter().rev().copied().collect();
        while let Some(top) = pending.pop() {
            match self.stem_from(top) {
                None => strands.extend(self.strand_from(top)),
                Some(stem) => {
                    for (index, &joint) in stem.iter().enumerate() {
                        let leaves_stem = |branch: &&usize| stem.get(index + 1) != Some(*branch);
                        pending.extend(self.branches[joint].iter().rev().filter(leaves_stem));
                    }
                }
            }
        }
        strands
    }

    /// The strand whose first joint is `first`. `None` if that does not swing.
    pub fn strand_from(&self, first: usize) -> Option<Strand> {
        let chain = self.joints.of_node[first]?.chain;
        let joints: Vec<usize> = std::iter::successors(Some(first), |&joint| self.next(joint)).collect();
        let records = || joints.iter().filter_map(|&node| self.joints.of_node[node]);
        let heads = joints.iter().map(|&joint| self.tree.position(joint));
        let points: Vec<DVec3> = heads.chain(records().next_back().map(|last| last.tail)).collect();
        let mut distances = vec![0.0];
        for bone in points.windows(2) {
            distances.push(distances[distances.len() - 1] + bone[0].distance(bone[1]));
        }
        let radius = records().map(|joint| f64::from(joint.radius)).fold(0.0, f64::max);
        Some(Strand { chain, joints, points, distances, radius })
    }

    /// The joint that continues the run of `joint`.
    fn next(&self, joint: usize) -> Option<usize> {
        let chain_of = |node: usize| self.joints.of_node[node].map(|joint| joint.chain);
        self.longest(self.branches[joint].iter().copied().filter(|&branch| chain_of(branch) == chain_of(joint)))
    }

    fn longest(&self, joints: impl Iterator<Item = usize>) -> Option<usize> {
        joints.min_by(|&a, &b| self.reaches[b].total_cmp(&self.reaches[a]))
    }

    /// The joints from `top` that only carry strands, such as a skirt's swinging root. `None` if a strand starts there.
    fn stem_from(&self, top: usize) -> Option<Vec<usize>> {
        let mut stem = vec![top];
        loop {
            let joint = stem[stem.len() - 1];
            let longest = self.longest(self.branches[joint].iter().copied())?;
            let above = self.reaches[top] - self.reaches[longest];
            let all: f64 = self.branches[joint].iter().map(|&branch| self.reaches[branch]).sum();
            // The root's own bone runs out to the waist, so it does not count against its branches.
            let above_fork = self.reaches[top] - self.reaches[joint];
            let fans_out = all - self.reaches[longest] > above_fork + 0.5 * self.reaches[longest];
            let is_stub = self.next(joint).is_none() && 3.0 * above < self.reaches[longest];
            if fans_out || is_stub {
                return Some(stem);
            }
            stem.push(longest);
        }
    }
}
