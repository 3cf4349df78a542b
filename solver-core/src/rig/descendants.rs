//! How far chains and hands can reach from a node, by the lengths and scales of the nodes below it.

use glam::Vec3;
use tassel_model::transform::Transform;

use super::leeway::Leeway;

/// No length or factor grows past this, so that products stay finite.
pub const BOUNDLESS: f64 = 1e15;

/// The nodes below a root.
#[derive(Clone, Debug, Default)]
pub(super) struct Descendants {
    pub at_root: Attached,
    /// Parents first.
    pub nodes: Vec<Descendant>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Descendant {
    pub slot: u32,
    /// 0 for the root, and otherwise one more than the parent's entry.
    pub parent: u32,
    /// The most that its parent's bone stretches, and that bone's radius in the parent's units.
    pub stretch: f32,
    pub thickness: f32,
    pub attached: Attached,
}

/// How far from a node things reach, in its own units.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Attached {
    /// Its own bone, and the chains that hang from it as they are at rest.
    pub chains: Option<f64>,
    pub hands: Option<f64>,
}

/// The most that the way from the root to a node can be long, and can enlarge the node, in the root's units.
#[derive(Clone, Copy, Debug)]
pub struct Path {
    pub(super) length: f64,
    pub(super) growth: f64,
}

impl Path {
    pub(super) const EMPTY: Self = Self { length: 0.0, growth: 1.0 };
}

#[inline]
pub(super) fn largest_axis(local: &Transform) -> f32 {
    Vec3::from(local.scale).abs().max_element()
}

impl Descendant {
    /// The path to it from that to its `parent`. It also widens `reach` by what is attached to it.
    #[inline(always)]
    fn follow(&self, parent: Path, local: &Transform, leeway: Option<&Leeway>, reach: &mut Attached) -> Path {
        let offset = Vec3::from(local.translation).length();
        let (offset, scale) = match leeway {
            Some(leeway) => (leeway.translation.largest(offset), leeway.scale.largest(largest_axis(local))),
            None => (offset.into(), largest_axis(local).into()),
        };
        let length = parent.length + parent.growth * offset * f64::from(self.stretch);
        let growth = (parent.growth * scale).min(BOUNDLESS);
        if let Some(own) = self.attached.chains {
            let farthest = length + (growth * own).max(parent.growth * f64::from(self.thickness));
            reach.chains = Some(reach.chains.unwrap_or(0.0).max(farthest));
        }
        if let Some(own) = self.attached.hands {
            reach.hands = Some(reach.hands.unwrap_or(0.0).max(length + growth * own));
        }
        Path { length, growth }
    }
}

impl Descendants {
    /// How far the chains and the hands on its first `count` nodes reach, in the root's units. `pose` is by slot, and so
    /// are `leeways` unless there are none. `paths` has room for all after the root's, which is empty.
    pub fn reach(&self, count: usize, pose: &[Transform], leeways: &[Leeway], paths: &mut [Path]) -> (f64, f64) {
        let mut reach = self.at_root;
        for (index, node) in self.nodes[..count].iter().enumerate() {
            let slot = node.slot as usize;
            paths[index + 1] = node.follow(paths[node.parent as usize], &pose[slot], leeways.get(slot), &mut reach);
        }
        (reach.chains.unwrap_or(0.0), reach.hands.unwrap_or(0.0))
    }

    /// Keeps those of its first `count` nodes that are `kept`, as their parents must be. What is on the others, as far
    /// off as `local_of` puts it, is attached to those or to the root.
    pub fn fold(
        &self,
        count: usize,
        local_of: impl Fn(&Descendant) -> Transform,
        kept: impl Fn(&Descendant) -> bool,
    ) -> Self {
        let mut folded = Self { at_root: self.at_root, nodes: Vec::new() };
        // For each node, the last kept one above it, and the path from there.
        let mut paths = Vec::with_capacity(count + 1);
        paths.push((0, Path::EMPTY));
        for node in &self.nodes[..count] {
            let (above, parent) = paths[node.parent as usize];
            if kept(node) {
                folded.nodes.push(Descendant { parent: above as u32, ..*node });
                paths.push((folded.nodes.len(), Path::EMPTY));
            } else {
                let reach = if above == 0 { &mut folded.at_root } else { &mut folded.nodes[above - 1].attached };
                paths.push((above, node.follow(parent, &local_of(node), None, reach)));
            }
        }
        folded
    }
}
