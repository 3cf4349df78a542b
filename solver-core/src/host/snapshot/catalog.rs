//! What a snapshot names by hash.

use std::collections::HashMap;
use std::sync::Arc;

use tassel_model::settings::Settings;

use crate::host::avatar::Avatar;
use crate::host::tunings::Tunings;
use crate::rig::{Animation, AnimationExt, Edits, Rig, RigExt, Tuning};

/// The rigs and animations that a snapshot may refer to.
pub struct Catalog<'a> {
    rigs: HashMap<u64, Rig>,
    animations: HashMap<u64, Animation>,
    tunings: &'a Tunings,
    settings: Settings,
    /// Unedited avatars share constants before the world holds any of them.
    made: HashMap<(usize, bool), Arc<Tuning>>,
}

impl<'a> Catalog<'a> {
    pub fn new(tunings: &'a Tunings, settings: Settings) -> Self {
        Self { rigs: HashMap::new(), animations: HashMap::new(), tunings, settings, made: HashMap::new() }
    }

    pub fn add_rig(&mut self, rig: &Rig) {
        self.rigs.insert(rig.hash(), rig.clone());
    }

    /// Adds an animation, and the rig that it was compiled for.
    pub fn add_animation(&mut self, animation: &Animation) {
        self.add_rig(&animation.compiled().rig);
        self.animations.insert(animation.hash(), animation.clone());
    }

    pub fn add_worn_by(&mut self, avatar: &Avatar) {
        self.add_rig(&avatar.rig);
        if let Some(playback) = &avatar.playback {
            self.animations.insert(playback.animation.hash(), playback.animation.clone());
        }
    }

    pub(super) fn rig(&self, hash: u64) -> Option<&Rig> {
        self.rigs.get(&hash)
    }

    pub(super) fn animation(&self, hash: u64) -> Option<&Animation> {
        self.animations.get(&hash)
    }

    /// The tuning of an avatar whose ticks are up to `stride` long.
    pub(super) fn tuning(&mut self, rig: &Rig, edits: &Edits, stride: u32) -> Arc<Tuning> {
        let find = || self.tunings.find(rig, edits, &self.settings, stride);
        if edits.is_empty() {
            self.made.entry((rig.identity(), stride > 1)).or_insert_with(find).clone()
        } else {
            find()
        }
    }
}
