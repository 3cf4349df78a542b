//! The calls of a steady frame, which must leave no garbage.
//!
//! So they take an id as two small integers, and other numbers through the world's buffers. They return whether they
//! worked, and keep the fault, because wasm-bindgen hands a `Result` over in a new array.

use tassel::pose::Playable;
use tassel::{AvatarId, ChainId, ColliderId, GrabId, Input, Transform};
use tassel_web_plain::{Fault, Result};
use wasm_bindgen::prelude::*;

use crate::world::WorldCore;

fn bits(low: u32, high: u32) -> u64 {
    u64::from(high) << 32 | u64::from(low)
}

fn avatar(low: u32, high: u32) -> AvatarId {
    AvatarId::from_bits(bits(low, high))
}

/// The first `length` floats, as so many items.
fn room<T: bytemuck::Pod>(floats: &mut [f32], length: usize, items: usize) -> Result<&mut [T]> {
    let room = floats.get_mut(..length).and_then(|floats| bytemuck::try_cast_slice_mut(floats).ok());
    room.filter(|room: &&mut [T]| room.len() == items).ok_or_else(|| Fault::new("an array has the wrong length"))
}

/// It compares bits, so that a change of zero's sign gets through. A build for size would keep a loop here.
#[inline(always)]
fn differs(a: &Transform, b: &Transform) -> bool {
    let a: [u64; 5] = bytemuck::must_cast(*a);
    let b: [u64; 5] = bytemuck::must_cast(*b);
    (a[0] ^ b[0]) | (a[1] ^ b[1]) | (a[2] ^ b[2]) | (a[3] ^ b[3]) | (a[4] ^ b[4]) != 0
}

impl WorldCore {
    fn attempt(&mut self, call: impl FnOnce(&mut Self) -> Result<()>) -> bool {
        call(self).map_err(|fault| self.fault = fault).is_ok()
    }

    /// Gives `set` an avatar's input, and the number that JavaScript has written.
    fn take(&mut self, id: AvatarId, set: impl FnOnce(Input, f32) -> tassel::Result<()>) -> bool {
        self.attempt(|core| Ok(set(core.world.input(id)?, core.doubles[0] as f32)?))
    }
}

#[wasm_bindgen]
impl WorldCore {
    pub fn step(&mut self) -> bool {
        self.attempt(|core| {
            core.world.step(core.doubles[0])?;
            // Fetching each step's results makes the events those of that step.
            Ok(core.world.wait().map(drop)?)
        })
    }

    #[wasm_bindgen(js_name = takePlacement)]
    pub fn take_placement(&mut self, low: u32, high: u32) -> bool {
        let placement = self.given_placement();
        self.take(avatar(low, high), |mut input, _| input.set_placement(placement))
    }

    /// Writes only the nodes that differ, since the world spends nothing on parts of a pose that were not written.
    #[wasm_bindgen(js_name = takePose)]
    pub fn take_pose(&mut self, low: u32, high: u32, length: usize) -> bool {
        self.attempt(|core| {
            let mut pose = core.world.pose_mut(avatar(low, high))?;
            for (node, local) in room(&mut core.floats, length, pose.node_count())?.iter().enumerate() {
                if differs(&pose[node], local) {
                    pose[node] = *local;
                }
            }
            Ok(())
        })
    }

    #[wasm_bindgen(js_name = takeLayerTime)]
    pub fn take_layer_time(&mut self, low: u32, high: u32, layer: usize) -> bool {
        self.take(avatar(low, high), |mut input, seconds| input.set_layer_time(layer, seconds))
    }

    #[wasm_bindgen(js_name = takeLayerWeight)]
    pub fn take_layer_weight(&mut self, low: u32, high: u32, layer: usize) -> bool {
        self.take(avatar(low, high), |mut input, weight| input.set_layer_weight(layer, weight))
    }

    #[wasm_bindgen(js_name = takePlayableWeight)]
    pub fn take_playable_weight(&mut self, low: u32, high: u32, playable: usize) -> bool {
        self.take(avatar(low, high), |mut input, weight| input.set_playable_weight(Playable::ALL[playable], weight))
    }

    #[wasm_bindgen(js_name = takeWeight)]
    pub fn take_weight(&mut self, low: u32, high: u32) -> bool {
        self.take(avatar(low, high), |mut input, weight| input.set_weight(weight))
    }

    #[wasm_bindgen(js_name = takeChainWeight)]
    pub fn take_chain_weight(&mut self, low: u32, high: u32, is_spring: bool, index: usize) -> bool {
        let chain = if is_spring { ChainId::Spring(index) } else { ChainId::PhysBone(index) };
        self.take(avatar(low, high), |mut input, weight| input.set_chain_weight(chain, weight))
    }

    #[wasm_bindgen(js_name = takeCarrier)]
    pub fn take_carrier(&mut self, low: u32, high: u32, rides: bool) -> bool {
        let carrier = rides.then(|| self.given_placement());
        self.take(avatar(low, high), |mut input, _| input.set_carrier(carrier))
    }

    #[wasm_bindgen(js_name = moveGrab)]
    pub fn move_grab(&mut self, low: u32, high: u32) -> bool {
        self.attempt(|core| Ok(core.world.move_grab(GrabId::from_bits(bits(low, high)), core.given_point())?))
    }

    #[wasm_bindgen(js_name = isHeld)]
    pub fn is_held(&self, low: u32, high: u32) -> bool {
        self.world.grabbed(GrabId::from_bits(bits(low, high))).is_ok()
    }

    #[wasm_bindgen(js_name = moveCollider)]
    pub fn move_collider(&mut self, low: u32, high: u32) -> bool {
        let collider = ColliderId::from_bits(bits(low, high));
        self.attempt(|core| Ok(core.world.move_collider(collider, core.given_placement())?))
    }

    #[wasm_bindgen(js_name = showLatePose)]
    pub fn show_late_pose(&mut self, low: u32, high: u32) -> bool {
        self.attempt(|core| Ok(core.world.show_late_poses([avatar(low, high)])?))
    }

    #[wasm_bindgen(js_name = hasResults)]
    pub fn has_results(&mut self, low: u32, high: u32) -> bool {
        self.world.wait().is_ok_and(|results| results.is_asleep(avatar(low, high)).is_ok())
    }

    #[wasm_bindgen(js_name = hasSkinning)]
    pub fn has_skinning(&mut self, low: u32, high: u32) -> bool {
        self.world.wait().is_ok_and(|results| results.skinning_matrices(avatar(low, high)).is_ok())
    }

    #[wasm_bindgen(js_name = isAsleep)]
    pub fn is_asleep(&mut self, low: u32, high: u32) -> bool {
        self.world.wait().and_then(|results| results.is_asleep(avatar(low, high))).unwrap_or(false)
    }

    #[wasm_bindgen(js_name = giveDriven)]
    pub fn give_driven(&mut self, low: u32, high: u32, length: usize) -> bool {
        self.attempt(|core| {
            let driven = core.world.wait()?.driven(avatar(low, high))?;
            let mut places = room(&mut core.floats, length, driven.len())?.iter_mut();
            // Its own loop is faster than a zip's calls of `next`.
            driven.for_each(|(_, local)| _ = places.next().map(|place| *place = local));
            Ok(())
        })
    }

    #[wasm_bindgen(js_name = givePose)]
    pub fn give_pose(&mut self, low: u32, high: u32, length: usize) -> bool {
        self.attempt(|core| {
            let nodes = core.world.rig(avatar(low, high))?.description().nodes.len();
            Ok(core.world.wait()?.copy_pose(avatar(low, high), room(&mut core.floats, length, nodes)?)?)
        })
    }

    #[wasm_bindgen(js_name = giveSkinning)]
    pub fn give_skinning(&mut self, low: u32, high: u32, length: usize) -> bool {
        self.attempt(|core| {
            let matrices = core.world.wait()?.skinning_matrices(avatar(low, high))?;
            room(&mut core.floats, length, matrices.len())?.copy_from_slice(matrices);
            Ok(())
        })
    }

    #[wasm_bindgen(js_name = giveNodeMatrix)]
    pub fn give_node_matrix(&mut self, low: u32, high: u32, node: usize) -> bool {
        self.attempt(|core| {
            *core.doubles = bytemuck::cast(core.world.wait()?.node_matrix(avatar(low, high), node)?);
            Ok(())
        })
    }
}
