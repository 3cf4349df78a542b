//! The pose that an engine writes, and the last good one.
//!
//! What differs only by noise from the accepted pose is not taken in, so it disturbs nothing. A drift adds up against
//! the accepted pose, and is taken in once it is more than noise. Chains that are at rest but for noise are accepted
//! as exactly at rest, so every back end sees the same pose.

use tassel_model::transform::Transform;

use super::off_rest::OffRest;
use super::usable::{can_accept, glance_at, has_uneven_scale, has_usable_rotations, is_usable};
use crate::rig::noise::{is_near, is_near_rotation, is_near_scale, is_near_translation};
use crate::rig::{Departure, Region, Slots};

/// The regions that are taken in as a whole, and just as they were written.
const PLAIN_REGIONS: [Region; 3] = [Region::Hands, Region::Kinematic, Region::Other];

/// An avatar's input, by slot. A step looks only at the regions that it needs and that were written.
#[derive(Clone, Debug)]
pub struct Input {
    pub written: Box<[Transform]>,
    pub accepted: Box<[Transform]>,
    /// The regions that were written since a step last looked at them.
    pub touched: u8,
    /// The regions of `written` that a step has looked at since the last save, and those of `accepted` that it changed.
    unsaved: [u8; 2],
    /// Some scale above the chains is uneven or negative, in the accepted pose or at rest.
    uneven: bool,
    /// Some scale in the chains is negative at rest.
    mirrored: bool,
    /// What the chains do in the accepted pose.
    chains: OffRest,
}

fn same_bits(a: &[Transform], b: &[Transform]) -> bool {
    bytemuck::cast_slice::<_, u8>(a) == bytemuck::cast_slice::<_, u8>(b)
}

impl Input {
    pub fn new(slots: &Slots, accepted: Vec<Transform>, written: Vec<Transform>) -> Self {
        let differs = |&region: &Region| !same_bits(&written[slots.range(region)], &accepted[slots.range(region)]);
        Self {
            touched: Region::ALL.into_iter().filter(differs).map(Region::bit).sum(),
            uneven: slots.uneven || has_uneven_scale(&accepted[slots.range(Region::Kinematic)]),
            mirrored: slots.mirrored,
            chains: OffRest::of(slots, &accepted),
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
        let Self { written, accepted, touched, unsaved, uneven, mirrored, chains } = source;
        self.touched = *touched;
        self.unsaved = *unsaved;
        self.uneven = *uneven;
        self.mirrored = *mirrored;
        self.chains = *chains;
        [(&mut self.written, written), (&mut self.accepted, accepted)]
    }

    /// Whether the rig's compiled geometry no longer describes the chains.
    #[inline(always)]
    pub fn is_flexible(&self) -> bool {
        self.uneven | self.mirrored | self.chains.departure.animated
    }

    /// In which way it does not.
    #[inline(always)]
    pub fn departure(&self) -> Departure {
        let chains = self.chains.departure;
        Departure { uneven: self.uneven, mirrored: self.mirrored | chains.mirrored, ..chains }
    }

    /// Accepts what was written in the `wanted` regions, and returns those that changed. If any of it is unusable, all
    /// of it is undone, and the error is its node.
    #[inline(always)]
    pub(super) fn accept(&mut self, slots: &Slots, wanted: u8) -> Result<u8, usize> {
        let pending = self.touched & wanted;
        self.touched &= !wanted;
        self.unsaved[0] |= pending;
        let mut changed = 0;
        let mut may_be_uneven = false;
        for region in PLAIN_REGIONS {
            if pending & region.bit() != 0 && self.has_changed(slots, region) {
                let pose = &self.written[slots.range(region)];
                let glance = glance_at(pose);
                if !(glance.is_usable || can_accept(pose)) {
                    return Err(self.undo(slots, pending));
                }
                may_be_uneven |= region == Region::Kinematic && !glance.is_unscaled;
                changed |= region.bit();
            }
        }
        if pending & Region::Chains.bit() != 0 {
            let chains = OffRest::of(slots, &self.written);
            if chains != self.chains || self.have_chains_changed(slots) {
                let pose = &self.written[chains.slots()];
                let is_usable = if chains.departure.resizes_chains() {
                    glance_at(pose).is_usable
                } else {
                    has_usable_rotations(pose)
                };
                if !(is_usable || can_accept(pose)) {
                    return Err(self.undo(slots, pending));
                }
                self.take_chains(slots, chains);
                changed |= Region::Chains.bit();
            }
        }
        for region in PLAIN_REGIONS {
            if changed & region.bit() != 0 {
                self.accepted[slots.range(region)].copy_from_slice(&self.written[slots.range(region)]);
            }
        }
        if changed & Region::Kinematic.bit() != 0 {
            self.uneven =
                slots.uneven || (may_be_uneven && has_uneven_scale(&self.accepted[slots.range(Region::Kinematic)]));
        }
        self.unsaved[1] |= changed;
        Ok(changed)
    }

    #[inline(always)]
    fn has_changed(&self, slots: &Slots, region: Region) -> bool {
        let range = slots.range(region);
        let poses = self.accepted[range.clone()].iter().zip(&self.written[range.clone()]);
        for ((accepted, written), tolerance) in poses.zip(&slots.tolerances[range]) {
            if !is_near(accepted, written, tolerance) {
                return true;
            }
        }
        false
    }

    /// For chains that depart from rest as the accepted ones do.
    fn have_chains_changed(&self, slots: &Slots) -> bool {
        let Departure { moved, scaled, .. } = self.chains.departure;
        self.chains.slots().any(|slot| {
            let (accepted, written) = (&self.accepted[slot], &self.written[slot]);
            !is_near_rotation(accepted, written)
                || (moved && !is_near_translation(accepted, written, &slots.tolerances[slot]))
                || (scaled && !is_near_scale(accepted, written))
        })
    }

    /// Takes what `chains` names, and leaves all else in the chains at rest.
    #[inline]
    fn take_chains(&mut self, slots: &Slots, chains: OffRest) {
        let before = std::mem::replace(&mut self.chains, chains);
        if before != chains {
            self.accepted[before.slots()].copy_from_slice(&slots.rest[before.slots()]);
        }
        let written = &self.written[chains.slots()];
        let accepted = &mut self.accepted[chains.slots()];
        for (accepted, written) in accepted.iter_mut().zip(written) {
            accepted.rotation = written.rotation;
            if chains.departure.moved {
                accepted.translation = written.translation;
            }
            if chains.departure.scaled {
                accepted.scale = written.scale;
            }
        }
    }

    /// Forgets what was written in `regions`, and returns the first node there that is at fault.
    #[cold]
    fn undo(&mut self, slots: &Slots, regions: u8) -> usize {
        let ranges =
            Region::ALL.into_iter().filter(|region| regions & region.bit() != 0).map(|region| slots.range(region));
        let bad_slot = ranges.clone().flatten().find(|&slot| !can_accept(&self.written[slot..=slot]));
        ranges.for_each(|range| self.written[range.clone()].copy_from_slice(&self.accepted[range]));
        bad_slot.map_or(0, |slot| slots.nodes[slot] as usize)
    }

    /// The accepted pose of a slot; or, in a region that no step has `needed`, what was written if that is usable.
    pub(crate) fn latest(&self, slots: &Slots, needed: u8, slot: usize) -> Transform {
        let unread = needed & slots.region(slot).bit() == 0 && is_usable(&self.written[slot]);
        if unread { self.written[slot] } else { self.accepted[slot] }
    }

    /// Writes the [`latest`](Self::latest) of every slot to its node's place in `pose`.
    pub(crate) fn copy_latest(&self, slots: &Slots, needed: u8, pose: &mut [Transform]) {
        for region in Region::ALL {
            let range = slots.range(region);
            let nodes = slots.nodes[range.clone()].iter().map(|&node| node as usize);
            let is_needed = needed & region.bit() != 0;
            if is_needed || can_accept(&self.written[range.clone()]) {
                let locals = if is_needed { &self.accepted[range] } else { &self.written[range] };
                nodes.zip(locals).for_each(|(node, local)| pose[node] = *local);
            } else {
                nodes.zip(range).for_each(|(node, slot)| pose[node] = self.latest(slots, needed, slot));
            }
        }
    }
}
