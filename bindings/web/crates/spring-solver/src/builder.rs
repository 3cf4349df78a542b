//! A description, made a piece at a time.

use tassel::description::{Collider, Description, Shape, Spring, SpringJoint};
use wasm_bindgen::prelude::*;

use crate::rows;

/// Nodes and colliders are numbered in the order in which they are added, and so are joints, across all springs.
#[wasm_bindgen]
#[derive(Default)]
pub struct RigBuilder {
    pub(crate) description: Description,
}

fn row<const N: usize>(numbers: &[f32]) -> Result<&[f32; N], JsError> {
    numbers.try_into().map_err(|_| JsError::new("a row has the wrong length"))
}

#[wasm_bindgen]
impl RigBuilder {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    #[wasm_bindgen(js_name = addNode)]
    pub fn add_node(&mut self, name: String, parent: Option<usize>, rest: &[f32]) -> Result<(), JsError> {
        self.description.add_node(name, parent, rows::transform(row(rest)?));
        Ok(())
    }

    #[wasm_bindgen(js_name = addCollider)]
    pub fn add_collider(&mut self, node: usize, shape: &[f32]) -> Result<(), JsError> {
        let mut collider = Collider::new(node, Shape::Sphere { center: [0.0; 3], radius: 0.0 });
        rows::set_shape(&mut collider, row(shape)?);
        self.description.add_collider(collider);
        Ok(())
    }

    /// `end` is empty where the last joint is only a tail.
    #[wasm_bindgen(js_name = addSpring)]
    pub fn add_spring(&mut self, name: String, colliders: Vec<usize>, center: Option<usize>, end: &[f32]) {
        let mut spring = Spring::default();
        spring.name = name;
        spring.colliders = colliders;
        spring.center = center;
        spring.end = end.try_into().ok();
        self.description.springs.push(spring);
    }

    /// Adds to the last spring.
    #[wasm_bindgen(js_name = addJoint)]
    pub fn add_joint(&mut self, node: usize, settings: &[f32]) -> Result<(), JsError> {
        let mut joint = SpringJoint::new(node);
        rows::set_joint(&mut joint, row(settings)?);
        self.last_joints()?.push(joint);
        Ok(())
    }

    /// Ends the last spring.
    #[wasm_bindgen(js_name = addTail)]
    pub fn add_tail(&mut self, node: usize) -> Result<(), JsError> {
        self.last_joints()?.push(SpringJoint::new(node));
        Ok(())
    }

    /// Limits the last joint.
    #[wasm_bindgen(js_name = limitJoint)]
    pub fn limit_joint(&mut self, kind: u8, angle: f32, yaw: f32, rotation: &[f32]) -> Result<(), JsError> {
        let joint = self.last_joints()?.last_mut().ok_or_else(|| JsError::new("the spring has no joint"))?;
        joint.limit = rows::limit(kind, angle, yaw);
        joint.limit_rotation = *row(rotation)?;
        Ok(())
    }

    fn last_joints(&mut self) -> Result<&mut Vec<SpringJoint>, JsError> {
        Ok(&mut self.description.springs.last_mut().ok_or_else(|| JsError::new("there is no spring"))?.joints)
    }
}

#[cfg(feature = "sheets")]
#[wasm_bindgen]
impl RigBuilder {
    /// Passes over a bone whose VRM 1.0 name it does not know.
    #[wasm_bindgen(js_name = setHumanBone)]
    pub fn set_human_bone(&mut self, name: &str, node: usize) {
        if let Some(bone) = tassel::description::HumanBone::from_name(name) {
            self.description.humanoid.insert(bone, node);
        }
    }

    #[wasm_bindgen(js_name = findSheets)]
    pub fn find_sheets(&mut self) {
        tassel::description::find_sheets(&mut self.description);
    }
}
