//! The node hierarchy, walked without recursion.

use glam::DAffine3;
use tassel_model::check::node_name;
use tassel_model::description::{Description, MAX_DEPTH, Node};
use tassel_model::error::{Result, invalid};
use tassel_model::sort::sort_by_key;

/// A checked hierarchy.
#[derive(Debug)]
pub struct Tree {
    /// Every node, depth first, siblings by rank.
    pub order: Vec<usize>,
    pub parents: Vec<Option<usize>>,
    pub(crate) depths: Vec<usize>,
    /// Each node's matrix in the avatar's space, at rest.
    pub rest: Vec<DAffine3>,
    /// Where each node stands in `order`, and where its descendants end.
    spans: Vec<(usize, usize)>,
}

impl Tree {
    /// Refuses cycles and depths past the limit. Parents must be in range.
    pub(super) fn new(description: &Description) -> Result<Self> {
        let nodes = &description.nodes;
        let order = depth_first(nodes);
        let mut spans = vec![(usize::MAX, 0); nodes.len()];
        let mut depths = vec![0; nodes.len()];
        let mut rest = vec![DAffine3::IDENTITY; nodes.len()];
        for (position, &node) in order.iter().enumerate() {
            spans[node] = (position, position + 1);
            rest[node] = nodes[node].rest.affine();
            if let Some(parent) = nodes[node].parent {
                depths[node] = depths[parent] + 1;
                rest[node] = rest[parent] * rest[node];
            }
            let place = || node_name(description, node);
            if depths[node] > MAX_DEPTH {
                return Err(invalid(place(), format!("it is nested deeper than the limit of {MAX_DEPTH}")));
            }
            if !rest[node].to_cols_array().iter().all(|value| value.abs() < 1e15) {
                return Err(invalid(place(), "its scale or position at rest is too large for f32 arithmetic"));
            }
        }
        if let Some(lost) = spans.iter().position(|span| span.0 == usize::MAX) {
            return Err(invalid(node_name(description, lost), "its ancestors form a cycle"));
        }
        for &node in order.iter().rev() {
            if let Some(parent) = nodes[node].parent {
                spans[parent].1 = spans[parent].1.max(spans[node].1);
            }
        }
        Ok(Self { order, parents: nodes.iter().map(|node| node.parent).collect(), depths, rest, spans })
    }

    /// `node` and its descendants, parents first.
    pub(crate) fn subtree(&self, node: usize) -> &[usize] {
        &self.order[self.spans[node].0..self.spans[node].1]
    }

    /// Where `node` stands in `order`.
    pub fn position(&self, node: usize) -> usize {
        self.spans[node].0
    }

    /// Whether `node` is `ancestor` or lies below it.
    pub fn contains(&self, ancestor: usize, node: usize) -> bool {
        (self.spans[ancestor].0..self.spans[ancestor].1).contains(&self.spans[node].0)
    }

    /// The children of `node`, by rank.
    pub fn children(&self, node: usize) -> impl Iterator<Item = usize> + '_ {
        let (start, end) = self.spans[node];
        let at = move |position: usize| (position < end).then(|| self.order[position]);
        std::iter::successors(at(start + 1), move |&child| at(self.spans[child].1))
    }

    /// `node`, its parent, and so on to the top.
    pub fn upwards(&self, node: usize) -> impl Iterator<Item = usize> + '_ {
        std::iter::successors(Some(node), |&node| self.parents[node])
    }

    /// Marks `node` and its ancestors, given that the ancestors of marked nodes are marked.
    pub(crate) fn mark_upwards(&self, node: usize, marks: &mut [bool]) {
        for node in self.upwards(node) {
            if std::mem::replace(&mut marks[node], true) {
                break;
            }
        }
    }

    /// The largest axis of a node's scale at rest, or 1 where that is zero.
    pub fn rest_size(&self, node: usize) -> f64 {
        let axes = self.rest[node].matrix3;
        let size =
            axes.x_axis.length_squared().max(axes.y_axis.length_squared()).max(axes.z_axis.length_squared()).sqrt();
        if size > 1e-12 { size } else { 1.0 }
    }
}

/// Nodes on or below a cycle are left out.
fn depth_first(nodes: &[Node]) -> Vec<usize> {
    // A family is the children of one node, and family 0 the top nodes. Sorting puts each in one run of `siblings`.
    let family = |node: usize| nodes[node].parent.map_or(0, |parent| parent + 1);
    let mut siblings: Vec<usize> = (0..nodes.len()).collect();
    sort_by_key(&mut siblings, |&node| (family(node), nodes[node].sibling_rank));
    let mut starts = vec![0; nodes.len() + 2];
    (0..nodes.len()).for_each(|node| starts[family(node) + 1] += 1);
    (1..starts.len()).for_each(|index| starts[index] += starts[index - 1]);
    let members = |family: usize| siblings[starts[family]..starts[family + 1]].iter().rev().copied();
    let mut order = Vec::with_capacity(nodes.len());
    let mut stack: Vec<usize> = members(0).collect();
    while let Some(node) = stack.pop() {
        order.push(node);
        stack.extend(members(node + 1));
    }
    order
}
