//! One avatar's departures from its rig's settings.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use tassel_animation::twists::Twists;
use tassel_model::check::{self, item, label};
use tassel_model::description::{Collider, PhysBone, Spring, Twist};
use tassel_model::error::{Result, invalid};

use super::anatomy::Chain;
use super::compiled::{Rig, RigExt};
use super::modifiers::Modifiers;

/// The items that an avatar has changed, by their index. No edit changes what the program depends on.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Edits {
    pub springs: BTreeMap<usize, Spring>,
    pub physbones: BTreeMap<usize, PhysBone>,
    pub colliders: BTreeMap<usize, Collider>,
    pub twists: BTreeMap<usize, Twist>,
    /// The PhysBones that were left posed.
    pub posed: BTreeSet<usize>,
}

impl Edits {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// The spring whose settings move the joints of spring `index`. It is an alternate while that stands in for it.
    pub fn spring<'a>(&'a self, rig: &'a Rig, index: usize) -> &'a Spring {
        let is_enabled = |alternate| self.own_spring(rig, alternate).options.enabled;
        self.own_spring(rig, rig.anatomy().joints.alternates.acting_for(Chain::Spring(index), is_enabled))
    }

    /// The PhysBone whose settings move the joints of PhysBone `index`. It is an alternate while that stands in for it.
    pub fn physbone<'a>(&'a self, rig: &'a Rig, index: usize) -> &'a PhysBone {
        let is_enabled = |alternate| self.own_physbone(rig, alternate).options.enabled;
        self.own_physbone(rig, rig.anatomy().joints.alternates.acting_for(Chain::PhysBone(index), is_enabled))
    }

    pub fn own_spring<'a>(&'a self, rig: &'a Rig, index: usize) -> &'a Spring {
        self.springs.get(&index).unwrap_or(&rig.description().springs[index])
    }

    pub fn own_physbone<'a>(&'a self, rig: &'a Rig, index: usize) -> &'a PhysBone {
        self.physbones.get(&index).unwrap_or(&rig.description().physbones[index])
    }

    pub fn collider<'a>(&'a self, rig: &'a Rig, index: usize) -> &'a Collider {
        self.colliders.get(&index).unwrap_or(&rig.description().colliders[index])
    }

    pub fn twist<'a>(&'a self, rig: &'a Rig, index: usize) -> &'a Twist {
        self.twists.get(&index).unwrap_or(&rig.description().twists[index])
    }

    /// The rig's constraints, with this avatar's twists.
    pub(super) fn modifiers(&self, rig: &Rig) -> Option<Arc<Modifiers>> {
        if self.twists.is_empty() {
            return rig.modifiers().cloned();
        }
        let twists: Vec<Twist> =
            (0..rig.description().twists.len()).map(|index| self.twist(rig, index).clone()).collect();
        // Each was checked when it was set.
        Modifiers::new(rig.description(), &twists, rig.anatomy(), &rig.program().slots).ok().flatten().map(Arc::new)
    }

    pub fn set_twist(&mut self, rig: &Rig, index: usize, new: Twist) -> Result<()> {
        let old = item("twist", &rig.description().twists, index)?;
        let choose = |other: usize| if other == index { new.clone() } else { self.twist(rig, other).clone() };
        Twists::new(rig.description(), &(0..rig.description().twists.len()).map(choose).collect::<Vec<_>>())?;
        record(&mut self.twists, index, old, new);
        Ok(())
    }

    pub fn set_spring(&mut self, rig: &Rig, index: usize, new: Spring) -> Result<()> {
        let old = item("spring", &rig.description().springs, index)?;
        check::spring(rig.description(), index, &new)?;
        let same_nodes = old.joints.iter().map(|joint| joint.node).eq(new.joints.iter().map(|joint| joint.node));
        let same = same_nodes && (old.end, &old.colliders, old.center) == (new.end, &new.colliders, new.center);
        keep_structure(same, label("spring", index, &old.name), "its nodes, end, colliders and center")?;
        record(&mut self.springs, index, old, new);
        Ok(())
    }

    pub fn set_physbone(&mut self, rig: &Rig, index: usize, new: PhysBone) -> Result<()> {
        let old = item("PhysBone", &rig.description().physbones, index)?;
        check::physbone(rig.description(), index, &new)?;
        let same = (old.root, &old.ignored, old.endpoint, old.multi_child, &old.colliders, &old.parameter)
            == (new.root, &new.ignored, new.endpoint, new.multi_child, &new.colliders, &new.parameter);
        let same_marks = (old.ignore_other_physbones, old.editor_only) == (new.ignore_other_physbones, new.editor_only);
        let fixed = "its root, ignored nodes, ignore_other_physbones, endpoint, multi_child, colliders, parameter and editor_only";
        keep_structure(same && same_marks, label("PhysBone", index, &old.name), fixed)?;
        record(&mut self.physbones, index, old, new);
        Ok(())
    }

    pub fn set_collider(&mut self, rig: &Rig, index: usize, new: Collider) -> Result<()> {
        let old = item("collider", &rig.description().colliders, index)?;
        check::collider(rig.description(), index, &new)?;
        let same = (old.node, old.editor_only) == (new.node, new.editor_only);
        keep_structure(same, label("collider", index, &old.name), "its node and editor_only")?;
        record(&mut self.colliders, index, old, new);
        Ok(())
    }

    /// Refuses edits, read from a snapshot, that `rig` would not have accepted.
    pub fn check(&self, rig: &Rig) -> Result<()> {
        let mut replay = Self::default();
        self.springs.iter().try_for_each(|(&index, item)| replay.set_spring(rig, index, item.clone()))?;
        self.physbones.iter().try_for_each(|(&index, item)| replay.set_physbone(rig, index, item.clone()))?;
        self.colliders.iter().try_for_each(|(&index, item)| replay.set_collider(rig, index, item.clone()))?;
        self.twists.iter().try_for_each(|(&index, item)| replay.set_twist(rig, index, item.clone()))?;
        self.posed.iter().try_for_each(|&index| item("PhysBone", &rig.description().physbones, index).map(drop))
    }
}

fn keep_structure(same: bool, place: String, fixed: &str) -> Result<()> {
    if same {
        Ok(())
    } else {
        Err(invalid(place, format!("{fixed} cannot change live: swap the avatar's rig instead")))
    }
}

/// Forgets an edit that restores the rig's item, so that an avatar whose edits are all undone shares a tuning again.
fn record<T: PartialEq>(edited: &mut BTreeMap<usize, T>, index: usize, old: &T, new: T) {
    if new == *old {
        edited.remove(&index);
    } else {
        edited.insert(index, new);
    }
}
