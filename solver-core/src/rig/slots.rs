//! The order in which a rig keeps poses, and the walks that turn them into matrices.

use std::ops::Range;

use tassel_model::description::Description;
use tassel_model::transform::{Transform, is_even};

use super::Anatomy;
use super::tree::Tree;
use crate::layout::{NONE, Span, Walk};

/// Why a step would read a node. Regions lie in this order, so that what changes together is side by side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Region {
    /// Only hand colliders hang from it.
    Hands,
    /// Chains or colliders hang from it, and it does not swing.
    Kinematic,
    /// It swings, or a swinging bone moves it, and a tick depends on it.
    Chains,
    Other,
}

impl Region {
    pub const ALL: [Self; 4] = [Self::Hands, Self::Kinematic, Self::Chains, Self::Other];

    pub const fn bit(self) -> u8 {
        1 << self as u8
    }
}

#[derive(Debug)]
pub struct Slots {
    pub of_node: Vec<u32>,
    pub nodes: Vec<u32>,
    /// The rest pose, by slot.
    pub rest: Vec<Transform>,
    /// Whether the rest pose has scales that compiled rows and frames cannot express.
    pub irregular: bool,
    /// Where each region starts, and where the last one ends.
    bounds: [usize; 5],
}

impl Slots {
    pub fn new(description: &Description, anatomy: &Anatomy, involved: &[bool], for_hands: &[bool]) -> Self {
        let region = |node: usize| match (involved[node], anatomy.joints.drivers[node], for_hands[node]) {
            (true, None, _) => Region::Kinematic,
            (true, Some(_), _) => Region::Chains,
            (false, _, true) => Region::Hands,
            (false, _, false) => Region::Other,
        };
        let mut nodes = Vec::with_capacity(involved.len());
        let mut bounds = [0; 5];
        for wanted in Region::ALL {
            nodes.extend(anatomy.tree.order.iter().filter(|&&node| region(node) == wanted).map(|&node| node as u32));
            bounds[wanted as usize + 1] = nodes.len();
        }
        let mut of_node = vec![0; nodes.len()];
        nodes.iter().enumerate().for_each(|(slot, &node)| of_node[node as usize] = slot as u32);
        let rest: Vec<Transform> = nodes.iter().map(|&node| description.nodes[node as usize].rest).collect();
        let irregular = rest[bounds[1]..bounds[2]].iter().any(|local| !is_even(local.scale))
            || rest[bounds[2]..bounds[3]].iter().any(|local| local.scale.iter().any(|&axis| axis < 0.0));
        Self { of_node, nodes, rest, irregular, bounds }
    }

    #[inline(always)]
    pub fn range(&self, region: Region) -> Range<usize> {
        self.bounds[region as usize]..self.bounds[region as usize + 1]
    }

    #[inline(always)]
    pub fn region(&self, slot: usize) -> Region {
        Region::ALL[self.bounds[1..4].iter().filter(|&&bound| slot >= bound).count()]
    }

    /// The slots that a tick interpolates.
    #[inline(always)]
    pub fn interpolated(&self, flexible: bool) -> Range<usize> {
        self.bounds[Region::Kinematic as usize]
            ..self.range(if flexible { Region::Chains } else { Region::Kinematic }).end
    }

    /// A pose in node order.
    pub fn by_node(&self, pose: &[Transform]) -> Vec<Transform> {
        self.of_node.iter().map(|&slot| pose[slot as usize]).collect()
    }

    /// A pose in slot order.
    pub fn by_slot(&self, pose: &[Transform]) -> Vec<Transform> {
        self.nodes.iter().map(|&node| pose[node as usize]).collect()
    }
}

/// Some nodes, level by level, so that each level can be computed at once.
#[derive(Debug)]
pub struct Hierarchy {
    pub walk: Vec<Walk>,
    pub levels: Vec<Span>,
    /// Each node's entry in the walk, or `NONE`.
    pub of_node: Vec<u32>,
}

impl Hierarchy {
    /// The parent of a wanted node must be wanted.
    pub fn new(tree: &Tree, slots: &Slots, wanted: impl Fn(usize) -> bool) -> Self {
        let mut nodes: Vec<usize> = tree.order.iter().copied().filter(|&node| wanted(node)).collect();
        nodes.sort_by_key(|&node| tree.depths[node]);
        let mut hierarchy = Self { walk: Vec::new(), levels: Vec::new(), of_node: vec![NONE; tree.order.len()] };
        for level in nodes.chunk_by(|&a, &b| tree.depths[a] == tree.depths[b]) {
            hierarchy.levels.push(Span::new(hierarchy.walk.len(), hierarchy.walk.len() + level.len()));
            for &node in level {
                let parent = tree.parents[node].map_or(NONE, |parent| hierarchy.of_node[parent]);
                hierarchy.of_node[node] = hierarchy.walk.len() as u32;
                hierarchy.walk.push(Walk { slot: slots.of_node[node], parent });
            }
        }
        hierarchy
    }
}
