//! A world, with its settings and its own colliders.

use tassel::{ColliderId, CpuOptions, Placement, Settings, Threads, World};
use tassel_web_plain::{Fault, Plain, Result, changed, read};
use wasm_bindgen::prelude::*;

/// `src/exchange.ts` is the other side of its two buffers.
#[wasm_bindgen]
pub struct WorldCore {
    pub(crate) world: World,
    /// A placement, a point, a matrix or one number.
    pub(crate) doubles: Box<[f64; 12]>,
    /// A pose, or skinning matrices.
    pub(crate) floats: Vec<f32>,
    /// Why the last of a frame's calls returned false.
    pub(crate) fault: Fault,
}

/// A world on the one thread that a module has.
pub(crate) fn new_world(settings: Settings) -> tassel::Result<World> {
    World::on_cpu(settings, CpuOptions::on(Threads::Caller))
}

impl WorldCore {
    pub(crate) fn given_placement(&self) -> Placement {
        let [x, y, z, i, j, k, w, width, height, depth, ..] = *self.doubles;
        Placement { translation: [x, y, z], rotation: [i, j, k, w], scale: [width, height, depth] }
    }

    pub(crate) fn given_point(&self) -> [f64; 3] {
        self.given_placement().translation
    }
}

#[wasm_bindgen]
impl WorldCore {
    #[wasm_bindgen(constructor)]
    pub fn new(settings: &JsValue) -> Result<WorldCore> {
        let world = new_world(read("settings", settings)?)?;
        Ok(Self { world, doubles: Box::default(), floats: Vec::new(), fault: Fault::default() })
    }

    #[wasm_bindgen(js_name = doublesAddress)]
    pub fn doubles_address(&self) -> usize {
        self.doubles.as_ptr().addr()
    }

    /// Returns their address, which changes only in this call.
    #[wasm_bindgen(js_name = reserveFloats)]
    pub fn reserve_floats(&mut self, length: usize) -> usize {
        self.floats.resize(length.max(self.floats.len()), 0.0);
        self.floats.as_ptr().addr()
    }

    #[wasm_bindgen(js_name = takeFault)]
    pub fn take_fault(&mut self) -> String {
        std::mem::take(&mut self.fault).to_string()
    }

    pub fn settings(&self) -> JsValue {
        self.world.settings().to_js()
    }

    pub fn configure(&mut self, changes: &JsValue) -> Result<()> {
        Ok(self.world.set_settings(changed("settings", self.world.settings(), changes)?)?)
    }

    #[wasm_bindgen(js_name = chooseDetail)]
    pub fn choose_detail(&mut self, budget: &JsValue) -> Result<()> {
        Ok(self.world.choose_detail(self.given_point(), &read("budget", budget)?)?)
    }

    #[wasm_bindgen(js_name = addCollider)]
    pub fn add_collider(&mut self, collider: &JsValue) -> Result<u64> {
        Ok(self.world.add_collider(read("collider", collider)?, self.given_placement())?.to_bits())
    }

    #[wasm_bindgen(js_name = editWorldCollider)]
    pub fn edit_world_collider(&mut self, id: u64, changes: &JsValue) -> Result<()> {
        let mut outcome = Ok(());
        self.world.edit_world_collider(ColliderId::from_bits(id), |collider| {
            outcome = changed("changes", *collider, changes).map(|edited| *collider = edited);
        })?;
        outcome
    }

    #[wasm_bindgen(js_name = removeCollider)]
    pub fn remove_collider(&mut self, id: u64) -> Result<()> {
        Ok(self.world.remove_collider(ColliderId::from_bits(id))?)
    }
}
