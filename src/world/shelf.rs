//! What a snapshot names by hash.

use std::collections::HashMap;
use std::sync::Arc;

use tassel_core::host::avatar::Avatar;
use tassel_core::host::snapshot::Library;
use tassel_core::rig::{Animation, AnimationExt, Edits, RigExt, Tuning};

use super::World;
use super::tunings::Tunings;
use crate::{Rig, Settings};

/// The rigs and animations that a snapshot may refer to.
pub struct Shelf<'a> {
    rigs: HashMap<u64, Rig>,
    animations: HashMap<u64, Animation>,
    tunings: &'a Tunings,
    settings: Settings,
    /// Unedited avatars share constants before the world holds any of them.
    made: HashMap<(usize, bool), Arc<Tuning>>,
}

impl<'a> Shelf<'a> {
    pub fn new(world: &'a World, settings: Settings) -> Self {
        Self {
            rigs: HashMap::new(),
            animations: HashMap::new(),
            tunings: &world.tunings,
            settings,
            made: HashMap::new(),
        }
    }

    pub fn add(&mut self, rig: Option<&Rig>, animation: Option<&Animation>) {
        self.rigs.extend(rig.map(|rig| (rig.hash(), rig.clone())));
        self.animations.extend(animation.map(|animation| (animation.hash(), animation.clone())));
    }

    pub fn add_worn_by(&mut self, avatar: &Avatar) {
        self.add(Some(&avatar.rig), avatar.playback.as_ref().map(|playback| &playback.animation));
    }
}

impl Library for Shelf<'_> {
    fn rig(&self, hash: u64) -> Option<&Rig> {
        self.rigs.get(&hash)
    }

    fn animation(&self, hash: u64) -> Option<&Animation> {
        self.animations.get(&hash)
    }

    fn tuning(&mut self, rig: &Rig, edits: &Edits, stride: u32) -> Arc<Tuning> {
        let find = || self.tunings.find(rig, edits, &self.settings, stride);
        if edits.is_empty() {
            self.made.entry((rig.identity(), stride > 1)).or_insert_with(find).clone()
        } else {
            find()
        }
    }
}
