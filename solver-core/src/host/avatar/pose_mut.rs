//! An avatar's input pose, as an engine writes it.

use std::ops::{Index, IndexMut};

use tassel_model::check::item;
use tassel_model::error::{Result, invalid};
use tassel_model::transform::Transform;

use super::input::Input;
use crate::rig::{Region, Slots};

/// An avatar's input pose: a local transform for each node, which stays until it is written again.
///
/// Indexing is by node, and panics if the rig has no such node. Never write a driven node's result back here.
#[derive(Debug)]
pub struct PoseMut<'a> {
    // It holds the tables themselves, so that a loop of writes keeps them in registers.
    written: &'a mut [Transform],
    touched: &'a mut u8,
    places: &'a [(u32, u8)],
}

impl<'a> PoseMut<'a> {
    #[inline]
    pub(super) fn new(input: &'a mut Input, slots: &'a Slots) -> Self {
        Self { written: &mut input.written, touched: &mut input.touched, places: &slots.places }
    }

    /// How many nodes it has.
    #[inline]
    pub fn node_count(&self) -> usize {
        self.places.len()
    }

    /// Writes one node.
    ///
    /// # Errors
    /// The rig has no such node.
    #[inline]
    pub fn set(&mut self, node: usize, local: Transform) -> Result<()> {
        if node >= self.node_count() {
            return item("node", self.places, node).map(drop);
        }
        self[node] = local;
        Ok(())
    }

    /// Writes each of `nodes` from the same place in `locals`.
    ///
    /// # Errors
    /// The two have different lengths, or the rig lacks one of the nodes. Nothing is then written.
    pub fn set_nodes(&mut self, nodes: &[usize], locals: &[Transform]) -> Result<()> {
        if nodes.len() != locals.len() {
            return Err(invalid("pose", format!("it has {} transforms for {} nodes", locals.len(), nodes.len())));
        }
        if let Some(&node) = nodes.iter().find(|&&node| node >= self.node_count()) {
            item("node", self.places, node)?;
        }
        nodes.iter().zip(locals).for_each(|(&node, local)| self[node] = *local);
        Ok(())
    }

    /// Writes every node.
    ///
    /// # Errors
    /// `pose` has another number of nodes than the rig.
    pub fn set_all(&mut self, pose: &[Transform]) -> Result<()> {
        if pose.len() != self.node_count() {
            return Err(invalid("pose", format!("it has {} nodes and the rig {}", pose.len(), self.node_count())));
        }
        let written = &mut *self.written;
        self.places.iter().zip(pose).for_each(|(&(slot, _), local)| written[slot as usize] = *local);
        *self.touched = Region::ALL.into_iter().map(Region::bit).sum();
        Ok(())
    }
}

impl Index<usize> for PoseMut<'_> {
    type Output = Transform;

    #[inline]
    fn index(&self, node: usize) -> &Transform {
        &self.written[self.places[node].0 as usize]
    }
}

impl IndexMut<usize> for PoseMut<'_> {
    #[inline]
    fn index_mut(&mut self, node: usize) -> &mut Transform {
        let (slot, region) = self.places[node];
        *self.touched |= region;
        &mut self.written[slot as usize]
    }
}
