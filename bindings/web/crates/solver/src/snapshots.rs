//! Checkpoints and snapshots.

use tassel::pose::Animation;
use tassel::{Checkpoint, Rig};
use tassel_web_plain::Result;
use wasm_bindgen::prelude::*;

use crate::avatars::avatar;
use crate::rig::{AnimationCore, RigCore};
use crate::world::WorldCore;

#[wasm_bindgen]
#[derive(Default)]
pub struct CheckpointCore(Checkpoint);

#[wasm_bindgen]
impl CheckpointCore {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }
}

/// What a snapshot may choose from. wasm-bindgen would take the items of a list away from their owners.
#[wasm_bindgen]
#[derive(Default)]
pub struct Library {
    rigs: Vec<Rig>,
    animations: Vec<Animation>,
}

#[wasm_bindgen]
impl Library {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    #[wasm_bindgen(js_name = addRig)]
    pub fn add_rig(&mut self, rig: &RigCore) {
        self.rigs.push(rig.0.clone());
    }

    #[wasm_bindgen(js_name = addAnimation)]
    pub fn add_animation(&mut self, animation: &AnimationCore) {
        self.animations.push(animation.0.clone());
    }
}

#[wasm_bindgen]
impl WorldCore {
    #[wasm_bindgen(js_name = saveCheckpoint)]
    pub fn save_checkpoint(&mut self, checkpoint: &mut CheckpointCore) -> Result<()> {
        Ok(self.world.save_checkpoint(&mut checkpoint.0)?)
    }

    #[wasm_bindgen(js_name = restoreCheckpoint)]
    pub fn restore_checkpoint(&mut self, checkpoint: &CheckpointCore) -> Result<()> {
        Ok(self.world.restore_checkpoint(&checkpoint.0)?)
    }

    pub fn snapshot(&mut self) -> Result<Vec<u8>> {
        Ok(self.world.snapshot()?)
    }

    pub fn restore(&mut self, snapshot: &[u8], library: &Library) -> Result<()> {
        Ok(self.world.restore_with(snapshot, &library.rigs, &library.animations)?)
    }

    #[wasm_bindgen(js_name = snapshotAvatar)]
    pub fn snapshot_avatar(&mut self, id: u64) -> Result<Vec<u8>> {
        Ok(self.world.snapshot_avatar(avatar(id))?)
    }

    #[wasm_bindgen(js_name = restoreAvatar)]
    pub fn restore_avatar(&mut self, id: u64, snapshot: &[u8]) -> Result<()> {
        Ok(self.world.restore_avatar(avatar(id), snapshot)?)
    }
}
