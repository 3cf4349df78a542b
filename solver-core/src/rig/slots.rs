//! The order in which a rig keeps poses.

use std::ops::Range;

use tassel_model::description::Description;
use tassel_model::transform::{Transform, is_even};

use super::anatomy::Anatomy;
use super::noise;

/// Why a solver would read a node. Regions lie in this order, so that what changes together is side by side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Region {
    /// Only hands or global colliders hang from it.
    Hands,
    /// Chains or colliders hang from it, and it does not swing.
    Kinematic,
    /// It swings, or a swinging bone moves it, and a tick depends on it.
    Chains,
    /// Only skinning, layers and modifiers need it.
    Other,
}

impl Region {
    pub const ALL: [Self; 4] = [Self::Hands, Self::Kinematic, Self::Chains, Self::Other];

    pub const fn bit(self) -> u8 {
        1 << self as u8
    }
}

/// Where each node lies in a pose. Within a region, parents come first.
#[derive(Debug, Default)]
pub struct Slots {
    /// Each node's slot.
    pub of_node: Vec<u32>,
    /// Each slot's node.
    pub nodes: Vec<u32>,
    /// The rest pose, by slot.
    pub rest: Vec<Transform>,
    /// How far noise may take each number of that.
    pub tolerances: Vec<Transform>,
    /// Each node's slot, with the bit of its region. One look at this serves a write.
    pub places: Vec<(u32, u8)>,
    /// Whether a scale above the chains is uneven or negative at rest, and whether one in the chains is negative.
    pub uneven: bool,
    pub mirrored: bool,
    /// Where each region starts, and where the last one ends.
    bounds: [usize; 5],
}

impl Slots {
    /// `involved` marks the nodes that a tick needs, and `for_hands` those that hand colliders need.
    pub(super) fn new(description: &Description, anatomy: &Anatomy, involved: &[bool], for_hands: &[bool]) -> Self {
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
        let rest_in = |region: Region| rest[bounds[region as usize]..bounds[region as usize + 1]].iter();
        let uneven = rest_in(Region::Kinematic).any(|local| !is_even(local.scale));
        let mirrored = rest_in(Region::Chains).any(|local| local.scale.iter().any(|&axis| axis < 0.0));
        let tolerances = noise::tolerances(description, anatomy);
        let tolerances = nodes.iter().map(|&node| tolerances[node as usize]).collect();
        let places = of_node.iter().enumerate().map(|(node, &slot)| (slot, region(node).bit())).collect();
        Self { of_node, nodes, rest, tolerances, places, uneven, mirrored, bounds }
    }

    /// Whether the rest pose has scales that make the avatar always flexible.
    #[inline(always)]
    pub fn is_irregular(&self) -> bool {
        self.uneven | self.mirrored
    }

    /// Whether `local` is a slot's rest but for noise.
    pub fn is_at_rest(&self, slot: usize, local: &Transform) -> bool {
        noise::is_near(&self.rest[slot], local, &self.tolerances[slot])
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
