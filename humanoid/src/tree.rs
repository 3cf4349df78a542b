//! The joints under consideration, with what the search asks of them again and again.

use glam::DVec3;

use crate::Joint;
use crate::name::{Label, Part};

/// The most characters of a name that a message shows.
const MAX_SHOWN: usize = 80;

/// A hierarchy of some of the joints. One extra node, [`Tree::top`], stands above all those without a parent.
pub(crate) struct Tree<'a> {
    joints: &'a [Joint<'a>],
    labels: &'a [Label],
    parents: Vec<usize>,
    children: Vec<Vec<usize>>,
    /// Depth first. Joints that are left out, or that lie on a cycle, are not in it.
    order: Vec<usize>,
    /// The range of `order` that each subtree fills.
    spans: Vec<(usize, usize)>,
    reaches: Vec<f64>,
    holds_limb_name: Vec<bool>,
}

impl<'a> Tree<'a> {
    /// The joints that pass `keep`. The others hand their children to their parent.
    pub fn new(
        joints: &'a [Joint<'a>],
        labels: &'a [Label],
        parent_of: impl Fn(usize) -> Option<usize>,
        keep: impl Fn(usize) -> bool,
    ) -> Self {
        let top = joints.len();
        let mut given = vec![Vec::new(); top + 1];
        for node in 0..top {
            given[parent_of(node).map_or(top, |parent| parent.min(top))].push(node);
        }
        let mut tree = Self {
            joints,
            labels,
            parents: vec![top; top + 1],
            children: vec![Vec::new(); top + 1],
            order: vec![top],
            spans: vec![(0, 0); top + 1],
            reaches: vec![0.0; top + 1],
            holds_limb_name: vec![false; top + 1],
        };
        let mut pending: Vec<_> = given[top].iter().rev().map(|&node| (node, top)).collect();
        while let Some((node, mut parent)) = pending.pop() {
            if keep(node) {
                tree.parents[node] = parent;
                tree.children[parent].push(node);
                tree.order.push(node);
                parent = node;
            }
            pending.extend(given[node].iter().rev().map(|&child| (child, parent)));
        }
        tree.measure();
        tree
    }

    fn measure(&mut self) {
        for (start, &node) in self.order.iter().enumerate().rev() {
            let children = &self.children[node];
            self.spans[node] = (start, children.last().map_or(start + 1, |&last| self.spans[last].1));
            self.reaches[node] = children.iter().map(|&child| self.reach_through(child)).fold(0.0, f64::max);
            self.holds_limb_name[node] = self.label(node).is(&[Part::Hand, Part::Wrist, Part::Foot])
                || children.iter().any(|&child| self.holds_limb_name[child]);
        }
    }

    pub fn top(&self) -> usize {
        self.joints.len()
    }

    /// Every node, parents first, from [`Tree::top`].
    pub fn nodes(&self) -> &[usize] {
        &self.order
    }

    /// The node's place in [`Tree::nodes`].
    pub fn rank(&self, node: usize) -> usize {
        self.spans[node].0
    }

    pub fn name(&self, node: usize) -> &str {
        self.joints.get(node).map_or("", |joint| joint.name)
    }

    /// How a message refers to the node.
    pub fn mention(&self, node: usize) -> String {
        match self.name(node) {
            "" => format!("node {node}"),
            name => match name.char_indices().nth(MAX_SHOWN) {
                Some((end, _)) => format!("{:?}…", &name[..end]),
                None => format!("{name:?}"),
            },
        }
    }

    /// As [`Tree::mention`], for a node whose name another is likely to share.
    pub fn mention_exactly(&self, node: usize) -> String {
        if self.name(node).is_empty() { self.mention(node) } else { format!("{} (node {node})", self.mention(node)) }
    }

    pub fn label(&self, node: usize) -> Label {
        self.labels.get(node).copied().unwrap_or_default()
    }

    pub fn position(&self, node: usize) -> DVec3 {
        self.joints.get(node).map_or(DVec3::ZERO, |joint| joint.position.into())
    }

    pub fn is_skinned(&self, node: usize) -> bool {
        self.joints.get(node).is_some_and(|joint| joint.skinned)
    }

    pub fn offset(&self, from: usize, to: usize) -> DVec3 {
        self.position(to) - self.position(from)
    }

    pub fn distance(&self, from: usize, to: usize) -> f64 {
        self.offset(from, to).length()
    }

    /// The top is its own parent.
    pub fn parent(&self, node: usize) -> usize {
        self.parents[node]
    }

    pub fn children(&self, node: usize) -> &[usize] {
        &self.children[node]
    }

    /// The length of the longest path below the node.
    pub fn reach(&self, node: usize) -> f64 {
        self.reaches[node]
    }

    /// The length of the longest path from the node's parent through the node.
    pub fn reach_through(&self, node: usize) -> f64 {
        self.distance(self.parents[node], node) + self.reaches[node]
    }

    /// Whether a hand or a foot is named at or below the node.
    pub fn holds_limb_name(&self, node: usize) -> bool {
        self.holds_limb_name[node]
    }

    /// Whether `node` is `ancestor` or below it.
    pub fn contains(&self, ancestor: usize, node: usize) -> bool {
        let (start, end) = self.spans[ancestor];
        (start..end).contains(&self.spans[node].0)
    }

    /// The node and its ancestors, without the top.
    pub fn upwards(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |&node| Some(self.parents[node])).take_while(|&node| node != self.top())
    }

    /// The nodes below `ancestor` and above `node`, from the top down.
    pub fn between(&self, ancestor: usize, node: usize) -> Vec<usize> {
        let mut path: Vec<usize> = self.upwards(node).take_while(|&node| node != ancestor).skip(1).collect();
        path.reverse();
        path
    }

    /// The node and those near below it, level by level, without the subtrees that fail `enter`.
    pub fn near(&self, node: usize, levels: usize, enter: impl Fn(usize) -> bool) -> Vec<usize> {
        const MOST: usize = 1024;
        let mut found = vec![node];
        let mut level = 0..1;
        for _ in 0..levels {
            for index in level.clone() {
                let children = self.children[found[index]].iter().copied().filter(|&child| enter(child));
                found.extend(children.take(MOST - found.len()));
            }
            level = level.end..found.len();
        }
        found
    }
}

/// The item with the highest score, and the first of equals.
pub(crate) fn best<T>(items: impl IntoIterator<Item = T>, score: impl Fn(&T) -> f64) -> Option<T> {
    let scored = items.into_iter().map(|item| (score(&item), item)).filter(|(score, _)| !score.is_nan());
    scored.reduce(|best, next| if next.0 > best.0 + 1e-6 { next } else { best }).map(|(_, item)| item)
}

/// How far a ratio is from its usual value: 0 there, and about 0.5 at twice or half of it.
pub(crate) fn oddness(ratio: f64, usual: f64) -> f64 {
    (ratio / usual).ln().powi(2)
}
