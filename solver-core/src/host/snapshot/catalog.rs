//! Finds the rigs and animations that a snapshot names.

use std::collections::HashMap;
use std::sync::Arc;

use tassel_model::codec::refuse;
use tassel_model::error::Result;
use tassel_model::identity::ContentHash;
use tassel_model::settings::Settings;

use crate::host::avatar::Avatar;
use crate::host::tunings::Tunings;
use crate::rig::{Animation, AnimationExt, Edits, Rig, RigExt, Tuning};

/// How a snapshot names a rig or an animation. Version 1 has only the loose hash, which different things can share.
#[derive(Clone, Copy)]
pub(super) struct Name {
    pub loose: u64,
    pub content: Option<ContentHash>,
}

trait Named: Clone {
    const KIND: &str;
    fn content_hash(&self) -> ContentHash;
    fn has_loose_hash(&self, hash: u64) -> bool;

    fn is_called(&self, name: Name) -> bool {
        name.content.map_or_else(|| self.has_loose_hash(name.loose), |content| content == self.content_hash())
    }
}

impl Named for Rig {
    const KIND: &str = "rig";

    fn content_hash(&self) -> ContentHash {
        RigExt::content_hash(self)
    }

    fn has_loose_hash(&self, hash: u64) -> bool {
        self.hash() == hash
    }
}

impl Named for Animation {
    const KIND: &str = "animation";

    fn content_hash(&self) -> ContentHash {
        AnimationExt::content_hash(self)
    }

    fn has_loose_hash(&self, hash: u64) -> bool {
        self.loose_hash() == hash
    }
}

/// One of each content.
struct Shelf<T>(HashMap<ContentHash, T>);

impl<T: Named> Shelf<T> {
    fn add(&mut self, item: &T) {
        self.0.entry(item.content_hash()).or_insert_with(|| item.clone());
    }

    /// What the avatar has now comes first. Otherwise just one thing that `fits` may answer to the name.
    fn find(&self, name: Name, worn: Option<&T>, fits: impl Fn(&T) -> bool) -> Result<T> {
        let answers = |item: &&T| item.is_called(name) && fits(item);
        if let Some(found) = worn.filter(answers).or_else(|| self.0.get(&name.content?).filter(answers)) {
            return Ok(found.clone());
        }
        let (kind, hash) = (T::KIND, name.loose);
        match self.0.values().filter(answers).collect::<Vec<_>>()[..] {
            [only] => Ok(only.clone()),
            [] => Err(refuse(format!("it needs another {kind}, with the hash {hash:016x}"))),
            ref several => Err(refuse(format!(
                "it is ambiguous: {} different {kind}s have the hash {hash:016x}, which is all that version 1 holds",
                several.len()
            ))),
        }
    }
}

/// The rigs and animations that a snapshot may refer to.
pub struct Catalog<'a> {
    rigs: Shelf<Rig>,
    animations: Shelf<Animation>,
    tunings: &'a Tunings,
    settings: Settings,
    /// Unedited avatars share constants before the world holds any of them.
    made: HashMap<(usize, bool), Arc<Tuning>>,
}

impl<'a> Catalog<'a> {
    pub fn new(tunings: &'a Tunings, settings: Settings) -> Self {
        Self { rigs: Shelf(HashMap::new()), animations: Shelf(HashMap::new()), tunings, settings, made: HashMap::new() }
    }

    pub fn add_rig(&mut self, rig: &Rig) {
        self.rigs.add(rig);
    }

    /// Adds an animation, and the rig that it was compiled for.
    pub fn add_animation(&mut self, animation: &Animation) {
        self.rigs.add(&animation.compiled().rig);
        self.animations.add(animation);
    }

    pub fn add_worn_by(&mut self, avatar: &Avatar) {
        self.rigs.add(&avatar.rig);
        avatar.playback.iter().for_each(|playback| self.animations.add(&playback.animation));
    }

    /// `present` is the avatar that is being restored, as it is now.
    pub(super) fn rig(&self, name: Name, present: Option<&Avatar>) -> Result<Rig> {
        self.rigs.find(name, present.map(|avatar| &avatar.rig), |_| true)
    }

    pub(super) fn animation(&self, name: Name, rig: &Rig, present: Option<&Avatar>) -> Result<Animation> {
        let playing = present.and_then(|avatar| avatar.playback.as_ref()).map(|playback| &playback.animation);
        self.animations.find(name, playing, |animation| animation.fits(rig))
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
