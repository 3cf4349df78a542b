//! Brings a tuning up to date with one edit, in place. It then equals one that is compiled afresh.

use std::slice::from_mut;
use std::sync::Arc;

use bytemuck::{cast, cast_mut, cast_slice_mut};
use tassel_model::build;
use tassel_model::description::PhysBone;

use super::physbones::{CurvePositions, stretch_range};
use super::{Acting, MaskWords, Tuning, add_masks, colliders, weight_entry};
use crate::layout::*;
use crate::rig::anatomy::{Chain, Joint};
use crate::rig::bone_sizes::BoneSizes;
use crate::rig::compiled::{Rig, RigExt};
use crate::rig::edits::{Edit, Edits, keeper_of};
use crate::rig::hands::is_published;

/// The part of a tuning that an edit rewrites. No table changes its size.
#[derive(Clone, Copy, Debug)]
pub enum Patch {
    /// The lanes of this chain's joints, in each table of rows.
    Chain(Chain),
    /// The operations of the collider with this index.
    Collider(usize),
}

impl Tuning {
    /// A copy that one avatar may patch.
    pub fn private_copy(&self) -> Self {
        Self { is_private: true, identity: Arc::default(), ..self.clone() }
    }

    /// What it takes to follow `edit`, which `edits` do not hold yet. `None` if it takes a new tuning, because it
    /// changes the nodes that are driven or the parts that are published.
    pub fn patch_for(&self, rig: &Rig, edits: &Edits, edit: Edit) -> Option<Patch> {
        match edit {
            Edit::Spring(index, _) => Some(Patch::Chain(keeper_of(rig, Chain::Spring(index)))),
            Edit::PhysBone(index, new) => {
                let keeper = keeper_of(rig, Chain::PhysBone(index));
                let edited = |other: usize| if other == index { new } else { edits.own_physbone(rig, other) };
                let acting = rig.anatomy().joints.alternates.acting_for(keeper, |other| edited(other).options.enabled);
                self.stretches_same_joints(rig, keeper, edited(acting)).then_some(Patch::Chain(keeper))
            }
            Edit::Posed(index, _) => Some(Patch::Chain(Chain::PhysBone(index))),
            Edit::Collider(index, new) => {
                let is_part = is_published(edits.collider(rig, index)) || is_published(new);
                (!is_part).then_some(Patch::Collider(index))
            }
            Edit::Twist(..) => None,
        }
    }

    fn stretches_same_joints(&self, rig: &Rig, chain: Chain, physbone: &PhysBone) -> bool {
        build::assert_full();
        let longest_path = rig.anatomy().joints.longest_paths[chain.index()];
        rig.anatomy().joints_of(chain).iter().all(|joint| {
            let new = stretch_range(physbone, CurvePositions::new(joint.index, longest_path));
            let old = self.stretch_range(rig.program().cell_of_node[joint.node]);
            (new == [1.0; 2]) == (old == [1.0; 2])
        })
    }

    /// `edits` now hold the edit that `patch` is for. Says whether a collider that nothing could pass through has
    /// become one that is swept, or one inside a sheet has changed.
    pub fn patch(&mut self, rig: &Rig, edits: &Edits, patch: Patch) -> bool {
        debug_assert!(self.is_private);
        match patch {
            Patch::Chain(chain) => {
                self.patch_chain(rig, edits, chain);
                false
            }
            Patch::Collider(collider) => self.patch_collider(rig, edits, collider),
        }
    }

    fn patch_collider(&mut self, rig: &Rig, edits: &Edits, collider: usize) -> bool {
        let mut has_appeared = false;
        for index in rig.chain_cells().operations_of(collider) {
            let new = colliders::collider_settings(rig, edits, &rig.program().colliders[index]);
            has_appeared |= new.local.is_swept() && !self.colliders[index].local.is_swept();
            has_appeared |= rig.program().is_inside_sheet(index);
            self.shape_rows[index / LANES].set(index % LANES, &new.resting);
            self.colliders[index] = new;
        }
        has_appeared
    }

    fn patch_chain(&mut self, rig: &Rig, edits: &Edits, chain: Chain) {
        let Some(number) = rig.chain_cells().number_of(chain) else { return };
        let program = rig.program();
        let joints = rig.anatomy().joints_of(chain);
        let acting = Acting::of(rig, edits, chain);
        let mut lost = MaskWords::default();
        let mut is_resized = false;
        for joint in joints {
            let (row, lane) = row_and_lane(program.cell_of_node[joint.node]);
            let old_masks: MaskWords = cast(self.masks[row]);
            let old_sizes = self.sizes(row, lane);
            self.clear_lane(row, lane, acting);
            self.write_joint(rig, acting, joint);
            add_masks(&mut self.any, &self.masks[row]);
            let new_masks: MaskWords = cast(self.masks[row]);
            (0..lost.len()).for_each(|word| lost[word] |= old_masks[word] & !new_masks[word]);
            is_resized |= self.sizes(row, lane) != old_sizes;
        }
        self.remove_from_union(lost);
        self.patch_global_lanes(rig, chain, joints);

        let entry = weight_entry(rig, edits, chain);
        let old_entry = std::mem::replace(&mut self.weight_entries[number], entry);
        self.disabled_springs = self.disabled_springs + u32::from(entry == NONE) - u32::from(old_entry == NONE);
        if build::FULL && is_resized {
            let sizes = BoneSizes { anatomy: rig.anatomy(), program, settings: &self.settings };
            Arc::make_mut(&mut self.bounds).resize_chain(&sizes, joints);
        }
    }

    /// What bounds read of a lane.
    #[inline]
    fn sizes(&self, row: usize, lane: usize) -> [f32; 3] {
        let settings = &self.settings[row];
        [settings.radius.0[lane], settings.head_radius.0[lane], settings.stretch_range[1].0[lane]]
    }

    /// Leaves what no setting changes. Rates need no clearing, since a joint writes the same ones each time.
    fn clear_lane(&mut self, row: usize, lane: usize, acting: Acting) {
        let settings = &mut self.settings[row];
        match acting {
            // So does a spring with its settings, but for a limit.
            Acting::Spring(_) if self.masks[row].limited >> lane & 1 == 0 => {}
            _ => {
                let rest_down = read_lane(&settings.rest_down, lane);
                cast_slice_mut::<_, Lanes>(from_mut(settings)).iter_mut().for_each(|lanes| lanes.0[lane] = 0.0);
                write_lane(&mut settings.rest_down, lane, rest_down);
                write_lane(&mut settings.stretch_range, lane, [1.0; 2]);
            }
        }
        cast_mut::<_, MaskWords>(&mut self.masks[row]).iter_mut().for_each(|mask| *mask &= !(1 << lane));
    }

    /// Takes out of the union those of the `lost` bits that no row has. The search ends once all have turned up.
    fn remove_from_union(&mut self, mut lost: MaskWords) {
        for masks in &self.masks {
            if lost == MaskWords::default() {
                return;
            }
            lost.iter_mut().zip(cast::<_, MaskWords>(*masks)).for_each(|(lost, mask)| *lost &= !mask);
        }
        cast_mut::<_, MaskWords>(&mut self.any).iter_mut().zip(lost).for_each(|(mask, lost)| *mask &= !lost);
    }

    /// A global collider pushes a chain's lanes as its own hands do, unless the chain lists it or carries it.
    fn patch_global_lanes(&mut self, rig: &Rig, chain: Chain, joints: &[Joint]) {
        let description = rig.description();
        for (number, global) in self.hands.globals().iter().enumerate() {
            build::assert_full();
            let node = description.colliders[global.collider].node;
            let is_carried = joints.iter().any(|joint| rig.anatomy().tree.contains(joint.node, node));
            if is_carried || chain.colliders(description).contains(&global.collider) {
                continue;
            }
            for joint in joints {
                let (row, lane) = row_and_lane(rig.program().cell_of_node[joint.node]);
                let lanes = &mut self.global_lanes[number * self.masks.len() + row];
                *lanes = (*lanes & !(1 << lane)) | (self.masks[row].own_hands & (1 << lane));
            }
        }
    }
}
