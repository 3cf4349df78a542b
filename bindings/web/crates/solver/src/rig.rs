//! Rigs, and the animations that are compiled for them.

use std::collections::BTreeMap;

use tassel::pose::Animation;
use tassel::{ChainId, Rig};
use tassel_web_plain::{Plain, Result, fields, list, object, read};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct RigCore(pub(crate) Rig);

fn kind_and_index(chain: ChainId) -> (&'static str, usize) {
    match chain {
        ChainId::Spring(index) => ("spring", index),
        ChainId::PhysBone(index) => ("physBone", index),
        _ => ("unknown", 0),
    }
}

#[wasm_bindgen]
impl RigCore {
    #[wasm_bindgen(constructor)]
    pub fn new(description: &JsValue) -> Result<RigCore> {
        Ok(Self(Rig::compile(&read("description", description)?)?))
    }

    pub fn description(&self) -> JsValue {
        self.0.description().to_js()
    }

    pub fn warnings(&self) -> Vec<String> {
        self.0.warnings().to_vec()
    }

    pub fn cost(&self) -> JsValue {
        let cost = self.0.cost();
        fields!(cost => nodes, chains, joints, colliders, rows, collider_tests, skin_matrices, constraints, twist_bones,
            hand_reach, work, bytes_per_avatar)
    }

    pub fn chains(&self) -> JsValue {
        let mut nodes: BTreeMap<_, Vec<usize>> = BTreeMap::new();
        for (node, _) in self.0.joints() {
            nodes.entry(self.0.chain_of(node).map(kind_and_index)).or_default().push(node);
        }
        list(self.0.chains().map(|(chain, name)| {
            let (kind, index) = kind_and_index(chain);
            let nodes = nodes.remove(&Some((kind, index))).unwrap_or_default();
            object! { kind: JsValue::from(kind), index: index, name: JsValue::from(name), nodes: nodes }
        }))
    }

    #[wasm_bindgen(js_name = chainOf)]
    pub fn chain_of(&self, node: usize) -> JsValue {
        let chain = self.0.chain_of(node).map(kind_and_index);
        chain.map(|(kind, index)| object! { kind: JsValue::from(kind), index: index }).to_js()
    }

    pub fn joints(&self) -> JsValue {
        list(self.0.joints().map(|(node, tail)| object! { node: node, tail: tail }))
    }

    #[wasm_bindgen(js_name = handColliders)]
    pub fn hand_colliders(&self) -> JsValue {
        list(self.0.hand_colliders().iter().map(Plain::to_js))
    }
}

#[wasm_bindgen]
pub struct AnimationCore(pub(crate) Animation);

#[wasm_bindgen]
impl AnimationCore {
    #[wasm_bindgen(constructor)]
    pub fn new(rig: &RigCore, animator: &JsValue) -> Result<AnimationCore> {
        Ok(Self(Animation::compile(&rig.0, &read("animation", animator)?)?))
    }

    pub fn durations(&self) -> Vec<f32> {
        self.0.durations().to_vec()
    }

    pub fn warnings(&self) -> Vec<String> {
        self.0.warnings().to_vec()
    }
}
