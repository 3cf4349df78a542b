//! Spawns avatars, and changes how they run.

use tassel::pose::Animation;
use tassel::{AvatarId, Placement, Transform};
use tassel_web_plain::{Plain, Result, changed, read};
use wasm_bindgen::prelude::*;

use crate::rig::{AnimationCore, RigCore};
use crate::world::WorldCore;

pub(crate) fn avatar(id: u64) -> AvatarId {
    AvatarId::from_bits(id)
}

#[wasm_bindgen]
impl WorldCore {
    pub fn spawn(&mut self, rig: &RigCore, options: &JsValue) -> Result<u64> {
        Ok(self.world.spawn_with(&rig.0, self.given_placement(), read("options", options)?)?.to_bits())
    }

    pub fn despawn(&mut self, id: u64) -> Result<()> {
        Ok(self.world.despawn(avatar(id))?)
    }

    pub fn avatars(&self) -> Vec<u64> {
        self.world.avatars().map(AvatarId::to_bits).collect()
    }

    pub fn rig(&self, id: u64) -> Result<RigCore> {
        Ok(RigCore(self.world.rig(avatar(id))?.clone()))
    }

    pub fn wears(&self, id: u64, rig: &RigCore) -> bool {
        // Clones of a rig share their description.
        self.world.rig(avatar(id)).is_ok_and(|worn| std::ptr::eq(worn.description(), rig.0.description()))
    }

    #[wasm_bindgen(js_name = swapRig)]
    pub fn swap_rig(&mut self, id: u64, rig: &RigCore) -> Result<()> {
        Ok(self.world.swap_rig(avatar(id), &rig.0)?)
    }

    pub fn placement(&self, id: u64) -> Result<Vec<f64>> {
        let Placement { translation, rotation, scale } = self.world.placement(avatar(id))?;
        Ok([&translation[..], &rotation, &scale].concat())
    }

    #[wasm_bindgen(js_name = inputPose)]
    pub fn input_pose(&mut self, id: u64) -> Result<Vec<f32>> {
        let pose = self.world.pose_mut(avatar(id))?;
        Ok((0..pose.node_count()).flat_map(|node| bytemuck::cast::<Transform, [f32; 10]>(pose[node])).collect())
    }

    pub fn options(&self, id: u64) -> Result<JsValue> {
        Ok(self.world.options(avatar(id))?.to_js())
    }

    #[wasm_bindgen(js_name = configureAvatar)]
    pub fn configure_avatar(&mut self, id: u64, changes: &JsValue) -> Result<()> {
        let options = changed("options", self.world.options(avatar(id))?, changes)?;
        Ok(self.world.set_options(avatar(id), options)?)
    }

    pub fn detail(&self, id: u64) -> Result<JsValue> {
        Ok(self.world.detail(avatar(id))?.to_js())
    }

    #[wasm_bindgen(js_name = setDetail)]
    pub fn set_detail(&mut self, id: u64, changes: &JsValue) -> Result<()> {
        let detail = changed("detail", self.world.detail(avatar(id))?, changes)?;
        Ok(self.world.set_detail(avatar(id), detail)?)
    }

    #[wasm_bindgen(js_name = frameCost)]
    pub fn frame_cost(&self, id: u64, frame_rate: f64) -> Result<f64> {
        Ok(self.world.frame_cost(avatar(id), frame_rate)?)
    }

    pub fn weight(&self, id: u64) -> Result<f32> {
        Ok(self.world.weight(avatar(id))?)
    }

    #[wasm_bindgen(js_name = playAnimation)]
    pub fn play_animation(&mut self, id: u64, animation: &AnimationCore) -> Result<()> {
        Ok(self.world.set_animation(avatar(id), Some(&animation.0))?)
    }

    /// Returns its warnings.
    #[wasm_bindgen(js_name = playAnimator)]
    pub fn play_animator(&mut self, id: u64, animator: &JsValue) -> Result<Vec<String>> {
        let animation = Animation::compile(self.world.rig(avatar(id))?, &read("animation", animator)?)?;
        self.world.set_animation(avatar(id), Some(&animation))?;
        Ok(animation.warnings().to_vec())
    }

    #[wasm_bindgen(js_name = stopAnimation)]
    pub fn stop_animation(&mut self, id: u64) -> Result<()> {
        Ok(self.world.set_animation(avatar(id), None)?)
    }

    pub fn teleport(&mut self, id: u64, chains: &JsValue) -> Result<()> {
        Ok(self.world.teleport(avatar(id), self.given_placement(), read("chains", chains)?)?)
    }

    pub fn cut(&mut self, id: u64) -> Result<()> {
        Ok(self.world.cut(avatar(id))?)
    }

    pub fn reset(&mut self, id: u64) -> Result<()> {
        Ok(self.world.reset(avatar(id))?)
    }

    #[wasm_bindgen(js_name = warmUp)]
    pub fn warm_up(&mut self, id: u64, ticks: u32) -> Result<()> {
        Ok(self.world.warm_up(avatar(id), ticks)?)
    }

    pub fn wake(&mut self, id: u64) -> Result<()> {
        Ok(self.world.wake(avatar(id))?)
    }
}
