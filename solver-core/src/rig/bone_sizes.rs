//! How long and how thick a tuning lets bones be, and so how far chains reach from each node.

use glam::Vec3;

use super::anatomy::{Anatomy, Joint};
use super::descendants::{BOUNDLESS, largest_axis};
use super::program::Program;
use super::slots::Region;
use crate::layout::{RowSettings, row_and_lane};

pub(super) struct BoneSizes<'a> {
    pub anatomy: &'a Anatomy,
    pub program: &'a Program,
    /// Without any, bones have no radius and do not stretch.
    pub settings: &'a [RowSettings],
}

pub(super) fn widen(reach: &mut Option<f64>, to: f32) {
    *reach = Some(reach.unwrap_or(0.0).max(to.into()).min((BOUNDLESS as f32).into()));
}

impl BoneSizes<'_> {
    /// The most stretch of a node's bone, and its radius in the node's units.
    fn of(&self, node: usize) -> (f32, f32) {
        let (row, lane) = row_and_lane(self.program.cell_of_node[node]);
        self.settings.get(row).map_or((1.0, 0.0), |row| {
            let radius = row.radius.0[lane].max(row.head_radius.0[lane]);
            (row.stretch_range[1].0[lane], radius / self.anatomy.tree.rest_size(node) as f32)
        })
    }

    /// The same for its parent's bone.
    pub fn of_parent(&self, node: usize) -> (f32, f32) {
        self.anatomy.tree.parents[node].map_or((1.0, 0.0), |parent| self.of(parent))
    }

    pub fn is_in_chains(&self, node: usize) -> bool {
        let slots = &self.program.slots;
        slots.region(slots.of_node[node] as usize) == Region::Chains
    }

    /// How far a joint's own bone reaches from its node, and from each node that it aims at.
    pub fn reaches_of(&self, joint: &Joint) -> impl Iterator<Item = (usize, f32)> {
        let tree = &self.anatomy.tree;
        let (stretch, thickness) = self.of(joint.node);
        // A spring may skip nodes, whose own bones have no radius.
        let aims = joint.aims.iter().map(move |&aim| {
            let is_child = tree.parents[aim] == Some(joint.node);
            let size = tree.rest_size(aim) as f32;
            (aim, if is_child { 0.0 } else { thickness * tree.rest_size(joint.node) as f32 / size })
        });
        aims.chain([(joint.node, Vec3::from(joint.endpoint).length() * stretch + thickness)])
    }

    /// For a node in the chains: its parent, and how far from that the node's own `reach` goes at rest.
    pub fn reach_from_parent(&self, node: usize, reach: f64) -> Option<(usize, f32)> {
        let parent = self.anatomy.tree.parents[node].filter(|_| self.is_in_chains(node))?;
        let slots = &self.program.slots;
        let rest = &slots.rest[slots.of_node[node] as usize];
        let (stretch, thickness) = self.of(parent);
        let offset = Vec3::from(rest.translation).length() * stretch;
        Some((parent, offset + (reach as f32 * largest_axis(rest)).max(thickness)))
    }
}
