//! The pose that an engine writes, and the last good one.

use std::ops::{Index, IndexMut};

use tassel_model::check::LARGEST;
use tassel_model::error::{Result, invalid};
use tassel_model::transform::{Transform, is_even};

use crate::rig::{Region, Slots};

/// An avatar's input, by slot. A step looks only at the regions that it needs and that were written.
#[derive(Clone, Debug)]
pub struct Input {
    pub written: Box<[Transform]>,
    pub accepted: Box<[Transform]>,
    /// The regions in which the two may differ.
    pub touched: u8,
    /// The regions of `written` that a step has looked at since the last save, and those of `accepted` that it changed.
    unsaved: [u8; 2],
    /// Some scale above the chains is uneven or negative.
    uneven: bool,
    /// The chains are not at rest.
    animated: bool,
}

/// Whether every number is finite and the rotation is not zero.
#[inline(always)]
pub fn is_usable(local: &Transform) -> bool {
    let [x, y, z, w] = local.rotation;
    all_finite(std::slice::from_ref(local)) && (x * x + y * y) + (z * z + w * w) > 1e-13
}

/// Written without an early exit, so that it runs in vector registers.
#[inline(always)]
fn all_finite(pose: &[Transform]) -> bool {
    bytemuck::cast_slice::<_, f32>(pose).iter().fold(true, |good, value| good & (value.abs() <= LARGEST))
}

/// Nearly every scale is, and bits compare faster than numbers.
#[inline(always)]
fn is_unit(scale: [f32; 3]) -> bool {
    scale.map(f32::to_bits) == [1.0_f32.to_bits(); 3]
}

#[inline(always)]
fn same_bits(a: &[Transform], b: &[Transform]) -> bool {
    bytemuck::cast_slice::<_, u8>(a) == bytemuck::cast_slice::<_, u8>(b)
}

impl Input {
    pub fn new(slots: &Slots, accepted: Vec<Transform>, written: Vec<Transform>) -> Self {
        let differs = |region: &&Region| !same_bits(&written[slots.range(**region)], &accepted[slots.range(**region)]);
        Self {
            touched: Region::ALL.iter().filter(differs).map(|region| region.bit()).sum(),
            uneven: slots.irregular
                || !accepted[slots.range(Region::Kinematic)].iter().all(|local| is_even(local.scale)),
            animated: !same_bits(&accepted[slots.range(Region::Chains)], &slots.rest[slots.range(Region::Chains)]),
            unsaved: [u8::MAX; 2],
            written: written.into(),
            accepted: accepted.into(),
        }
    }

    /// The regions of `written` and of `accepted` that may have changed since the last call.
    #[inline]
    pub(super) fn take_unsaved(&mut self) -> [u8; 2] {
        let [written, accepted] = std::mem::take(&mut self.unsaved);
        [written | self.touched, accepted]
    }

    /// Returns the written and the accepted pose, each beside that of `source`, for the caller to copy what differs.
    #[inline]
    pub(super) fn copy_all_but_poses<'a>(
        &'a mut self,
        source: &'a Self,
    ) -> [(&'a mut [Transform], &'a [Transform]); 2] {
        let Self { written, accepted, touched, unsaved, uneven, animated } = source;
        self.touched = *touched;
        self.unsaved = *unsaved;
        self.uneven = *uneven;
        self.animated = *animated;
        [(&mut self.written, written), (&mut self.accepted, accepted)]
    }

    /// Whether the rig's compiled geometry no longer describes the chains.
    #[inline(always)]
    pub fn is_flexible(&self) -> bool {
        self.uneven | self.animated
    }

    /// Accepts what was written in the `wanted` regions, and returns those that changed. If any of it is unusable, all
    /// of it is undone, and the error is its node.
    #[inline(always)]
    pub(super) fn accept(&mut self, slots: &Slots, wanted: u8) -> std::result::Result<u8, usize> {
        let pending = self.touched & wanted;
        self.touched &= !wanted;
        self.unsaved[0] |= pending;
        let mut changed = 0;
        for region in Region::ALL {
            let range = slots.range(region);
            if pending & region.bit() == 0 || same_bits(&self.written[range.clone()], &self.accepted[range.clone()]) {
                continue;
            }
            let pose = &self.written[range];
            let has_rotation = |local: &Transform| local.rotation.iter().rev().any(|part| part.abs() > 1e-6);
            if !(all_finite(pose) && pose.iter().all(has_rotation)) {
                let bad = pose.iter().position(|local| !all_finite(&[*local]) || !has_rotation(local)).unwrap_or(0);
                return Err(self.undo(slots, pending, slots.range(region).start + bad));
            }
            changed |= region.bit();
        }
        for region in Region::ALL.into_iter().filter(|region| changed & region.bit() != 0) {
            let range = slots.range(region);
            let pose = &self.written[range.clone()];
            self.accepted[range.clone()].copy_from_slice(pose);
            match region {
                Region::Kinematic => {
                    self.uneven =
                        slots.irregular || !pose.iter().all(|local| is_unit(local.scale) || is_even(local.scale))
                }
                Region::Chains => self.animated = !same_bits(pose, &slots.rest[range]),
                _ => {}
            }
        }
        self.unsaved[1] |= changed;
        Ok(changed)
    }

    #[cold]
    fn undo(&mut self, slots: &Slots, regions: u8, bad_slot: usize) -> usize {
        for region in Region::ALL.into_iter().filter(|region| regions & region.bit() != 0) {
            self.written[slots.range(region)].copy_from_slice(&self.accepted[slots.range(region)]);
        }
        slots.nodes[bad_slot] as usize
    }

    /// The accepted pose of a slot; or, in a region that no step has `needed`, what was written if that is usable.
    pub(crate) fn latest(&self, slots: &Slots, needed: u8, slot: usize) -> Transform {
        let unread = needed & slots.region(slot).bit() == 0 && is_usable(&self.written[slot]);
        if unread { self.written[slot] } else { self.accepted[slot] }
    }
}

/// An avatar's input pose: a local transform for each node, which stays until it is written again.
///
/// Indexing is by node, and panics if the rig has no such node. Never write a driven node's result back here.
#[derive(Debug)]
pub struct PoseMut<'a> {
    input: &'a mut Input,
    slots: &'a Slots,
}

impl<'a> PoseMut<'a> {
    pub(super) fn new(input: &'a mut Input, slots: &'a Slots) -> Self {
        Self { input, slots }
    }

    /// How many nodes it has.
    pub fn node_count(&self) -> usize {
        self.slots.nodes.len()
    }

    /// Writes one node.
    ///
    /// # Errors
    /// The rig has no such node.
    #[inline]
    pub fn set(&mut self, node: usize, local: Transform) -> Result<()> {
        tassel_model::check::item("node", &self.slots.of_node, node)?;
        if !same_bits(&[self[node]], &[local]) {
            self[node] = local;
        }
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
        pose.iter().enumerate().try_for_each(|(node, &local)| self.set(node, local))
    }
}

impl Index<usize> for PoseMut<'_> {
    type Output = Transform;

    #[inline]
    fn index(&self, node: usize) -> &Transform {
        &self.input.written[self.slots.of_node[node] as usize]
    }
}

impl IndexMut<usize> for PoseMut<'_> {
    #[inline]
    fn index_mut(&mut self, node: usize) -> &mut Transform {
        let slot = self.slots.of_node[node] as usize;
        self.input.touched |= self.slots.region(slot).bit();
        &mut self.input.written[slot]
    }
}
