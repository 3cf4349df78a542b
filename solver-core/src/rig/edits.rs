//! One avatar's departures from its rig's settings.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use tassel_animation::twists::Twists;
use tassel_model::build;
use tassel_model::check::{self, item, label};
use tassel_model::description::{ChainOptions, Collider, Description, PhysBone, Spring, Twist};
use tassel_model::error::{Result, invalid};

use super::anatomy::Chain;
use super::compiled::{Rig, RigExt};
use super::modifiers::Modifiers;
use super::weights::Weights;

/// One change to an avatar's settings.
#[derive(Clone, Copy, Debug)]
pub enum Edit<'a> {
    Spring(usize, &'a Spring),
    PhysBone(usize, &'a PhysBone),
    Collider(usize, &'a Collider),
    Twist(usize, &'a Twist),
    /// Whether a PhysBone is left posed.
    Posed(usize, bool),
}

impl Edit<'_> {
    #[inline(always)]
    fn assert_is_built(self) {
        if !matches!(self, Self::Spring(..) | Self::Collider(..)) {
            build::assert_full();
        }
    }
}

/// The items that an avatar has changed, by their index. No edit changes what the program depends on.
///
/// A chain here has its rig's weight. The avatar's own is among its [`Weights`](super::Weights).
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
        let Self { springs, physbones, colliders, twists, posed } = self;
        springs.is_empty() && physbones.is_empty() && colliders.is_empty() && twists.is_empty() && posed.is_empty()
    }

    /// The chain whose settings move the joints of `chain`. It is an alternate while that stands in for it.
    pub fn acting_for(&self, rig: &Rig, chain: Chain) -> Chain {
        let is_enabled = |alternate| self.options(rig, chain.with_index(alternate)).enabled;
        chain.with_index(rig.anatomy().joints.alternates.acting_for(chain, is_enabled))
    }

    /// The spring that acts for spring `index`.
    pub fn spring<'a>(&'a self, rig: &'a Rig, index: usize) -> &'a Spring {
        self.own_spring(rig, self.acting_for(rig, Chain::Spring(index)).index())
    }

    /// The PhysBone that acts for PhysBone `index`.
    pub fn physbone<'a>(&'a self, rig: &'a Rig, index: usize) -> &'a PhysBone {
        self.own_physbone(rig, self.acting_for(rig, Chain::PhysBone(index)).index())
    }

    /// A chain's own options.
    pub fn options<'a>(&'a self, rig: &'a Rig, chain: Chain) -> &'a ChainOptions {
        match chain {
            Chain::Spring(index) => &self.own_spring(rig, index).options,
            Chain::PhysBone(index) => &self.own_physbone(rig, index).options,
        }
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
        build::assert_full();
        let twists: Vec<Twist> =
            (0..rig.description().twists.len()).map(|index| self.twist(rig, index).clone()).collect();
        // Each was checked when it was set.
        Modifiers::new(rig.description(), &twists, rig.anatomy(), &rig.program().slots).ok().flatten().map(Arc::new)
    }

    /// Whether `edit` would change anything. Its item must exist.
    pub fn is_changed_by(&self, rig: &Rig, edit: Edit) -> bool {
        edit.assert_is_built();
        match edit {
            Edit::Spring(index, new) => self.own_spring(rig, index) != new,
            Edit::PhysBone(index, new) => self.own_physbone(rig, index) != new,
            Edit::Collider(index, new) => self.collider(rig, index) != new,
            Edit::Twist(index, new) => self.twist(rig, index) != new,
            Edit::Posed(index, posed) => self.posed.contains(&index) != posed,
        }
    }

    /// Refuses an edit of an item that does not exist, of its structure, or to numbers that no solver could run.
    pub fn check_edit(&self, rig: &Rig, edit: Edit) -> Result<()> {
        edit.assert_is_built();
        let description = rig.description();
        match edit {
            Edit::Spring(index, new) => check_spring(description, index, new),
            Edit::PhysBone(index, new) => check_physbone(description, index, new),
            Edit::Collider(index, new) => check_collider(description, index, new),
            Edit::Twist(index, new) => {
                item("twist", &description.twists, index)?;
                let choose = |other: usize| if other == index { new } else { self.twist(rig, other) }.clone();
                Twists::new(description, &(0..description.twists.len()).map(choose).collect::<Vec<_>>()).map(drop)
            }
            Edit::Posed(index, _) => item("PhysBone", &description.physbones, index).map(drop),
        }
    }

    /// `edit` must have been checked. A pose that it no longer allows ends.
    pub fn apply(&mut self, rig: &Rig, edit: Edit) {
        edit.assert_is_built();
        let description = rig.description();
        match edit {
            Edit::Spring(index, new) => record(&mut self.springs, index, &description.springs[index], new),
            Edit::PhysBone(index, new) => {
                record(&mut self.physbones, index, &description.physbones[index], new);
                let keeper = keeper_of(rig, Chain::PhysBone(index)).index();
                if !may_stay_posed(self.physbone(rig, keeper)) {
                    self.posed.remove(&keeper);
                }
            }
            Edit::Collider(index, new) => record(&mut self.colliders, index, &description.colliders[index], new),
            Edit::Twist(index, new) => record(&mut self.twists, index, &description.twists[index], new),
            Edit::Posed(index, true) => _ = self.posed.insert(index),
            Edit::Posed(index, false) => _ = self.posed.remove(&index),
        }
    }

    /// Applies an edit, unless it is refused.
    pub fn try_apply(&mut self, rig: &Rig, edit: Edit) -> Result<()> {
        self.check_edit(rig, edit).map(|()| self.apply(rig, edit))
    }

    /// Gives a chain here another weight than its rig's, or the rig's again.
    pub(crate) fn write_weight(&mut self, rig: &Rig, chain: Chain, weight: f32) {
        match chain {
            Chain::Spring(index) => {
                let mut spring = self.own_spring(rig, index).clone();
                spring.options.weight = weight;
                record(&mut self.springs, index, &rig.description().springs[index], &spring);
            }
            Chain::PhysBone(index) => {
                build::assert_full();
                let mut physbone = self.own_physbone(rig, index).clone();
                physbone.options.weight = weight;
                record(&mut self.physbones, index, &rig.description().physbones[index], &physbone);
            }
        }
    }

    /// Moves the weights that its chains have to a set of their own.
    pub(crate) fn take_weights(&mut self, rig: &Rig) -> Weights {
        let mut weights = Weights::new(rig);
        let springs = self.springs.keys().copied().map(Chain::Spring);
        let chains: Vec<Chain> = springs.chain(self.physbones.keys().copied().map(Chain::PhysBone)).collect();
        for chain in chains {
            if weights.set(rig, chain, self.options(rig, chain).weight) {
                self.write_weight(rig, chain, chain.options(rig.description()).weight);
            }
        }
        weights
    }

    /// The reverse of [`Self::take_weights`]: these edits, with each chain's weight in its options.
    pub(crate) fn with_weights(&self, rig: &Rig, weights: &Weights) -> Self {
        let description = rig.description();
        let springs = (0..description.springs.len()).map(Chain::Spring);
        let mut edits = self.clone();
        for chain in springs.chain((0..description.physbones.len()).map(Chain::PhysBone)) {
            let weight = weights.of(rig, chain);
            if weight != chain.options(description).weight {
                edits.write_weight(rig, chain, weight);
            }
        }
        edits
    }

    /// Refuses edits, read from a snapshot, that `rig` would not have accepted.
    pub fn check(&self, rig: &Rig) -> Result<()> {
        let springs = self.springs.iter().map(|(&index, new)| Edit::Spring(index, new));
        let physbones = self.physbones.iter().map(|(&index, new)| Edit::PhysBone(index, new));
        let colliders = self.colliders.iter().map(|(&index, new)| Edit::Collider(index, new));
        let twists = self.twists.iter().map(|(&index, new)| Edit::Twist(index, new));
        let posed = self.posed.iter().map(|&index| Edit::Posed(index, true));
        let mut replay = Self::default();
        let mut all = springs.chain(physbones).chain(colliders).chain(twists).chain(posed);
        all.try_for_each(|edit| replay.try_apply(rig, edit))
    }
}

/// The chain that has the bones which `chain` describes: itself, or one of its alternates.
pub(super) fn keeper_of(rig: &Rig, chain: Chain) -> Chain {
    rig.anatomy().joints.alternates.keeper_of(chain).unwrap_or(chain)
}

fn may_stay_posed(bone: &PhysBone) -> bool {
    bone.allow_posing != false.into() && (bone.options.enabled || !bone.reset_when_disabled)
}

fn check_spring(description: &Description, index: usize, new: &Spring) -> Result<()> {
    let old = item("spring", &description.springs, index)?;
    check::spring(description, index, new)?;
    let same_nodes = old.joints.iter().map(|joint| joint.node).eq(new.joints.iter().map(|joint| joint.node));
    let same = same_nodes && old.colliders.iter().eq(&new.colliders) && (old.end, old.center) == (new.end, new.center);
    keep_structure(same, || label("spring", index, &old.name), "its nodes, end, colliders and center")
}

fn check_physbone(description: &Description, index: usize, new: &PhysBone) -> Result<()> {
    let old = item("PhysBone", &description.physbones, index)?;
    check::physbone(description, index, new)?;
    let same = (old.root, &old.ignored, old.endpoint, old.multi_child, &old.colliders, &old.parameter)
        == (new.root, &new.ignored, new.endpoint, new.multi_child, &new.colliders, &new.parameter);
    let same_marks = (old.ignore_other_physbones, old.editor_only) == (new.ignore_other_physbones, new.editor_only);
    let fixed =
        "its root, ignored nodes, ignore_other_physbones, endpoint, multi_child, colliders, parameter and editor_only";
    keep_structure(same && same_marks, || label("PhysBone", index, &old.name), fixed)
}

fn check_collider(description: &Description, index: usize, new: &Collider) -> Result<()> {
    let old = item("collider", &description.colliders, index)?;
    check::collider(description, index, new)?;
    if description.sheets.iter().any(|sheet| sheet.colliders.contains(&index)) {
        check::inside_sheet(new).map_err(|cause| invalid(label("collider", index, &old.name), cause))?;
    }
    let same = (old.node, old.editor_only) == (new.node, new.editor_only);
    keep_structure(same, || label("collider", index, &old.name), "its node and editor_only")
}

fn keep_structure(same: bool, place: impl FnOnce() -> String, fixed: &str) -> Result<()> {
    if same {
        Ok(())
    } else {
        Err(invalid(place(), format!("{fixed} cannot change live: swap the avatar's rig instead")))
    }
}

/// Forgets an edit that restores the rig's item. Editing an item again takes no new memory.
fn record<T: Clone + PartialEq>(edited: &mut BTreeMap<usize, T>, index: usize, old: &T, new: &T) {
    if new == old {
        edited.remove(&index);
    } else {
        edited.entry(index).and_modify(|item| item.clone_from(new)).or_insert_with(|| new.clone());
    }
}
