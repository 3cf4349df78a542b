//! An avatar's edits and weights as one record.

use std::collections::{BTreeMap, BTreeSet};

use tassel_model::description::{Collider, PhysBone, Spring, Twist};

use crate::rig::Edits;

/// A chain whose weight is not its rig's counts as edited here, and has that weight in its options.
pub(super) struct StoredEdits {
    pub springs: BTreeMap<usize, Spring>,
    pub physbones: BTreeMap<usize, PhysBone>,
    pub colliders: BTreeMap<usize, Collider>,
    pub twists: BTreeMap<usize, Twist>,
    pub posed: BTreeSet<usize>,
    /// The whole avatar's.
    pub weight: f32,
}

impl StoredEdits {
    pub fn of(Edits { springs, physbones, colliders, twists, posed }: Edits, weight: f32) -> Self {
        Self { springs, physbones, colliders, twists, posed, weight }
    }

    pub fn split(self) -> (Edits, f32) {
        let Self { springs, physbones, colliders, twists, posed, weight } = self;
        (Edits { springs, physbones, colliders, twists, posed }, weight)
    }
}
