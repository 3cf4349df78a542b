//! The numbers of each spring's joints, for scripts.

use serde::Serialize;
use tassel::description::{Description, Spring};

#[derive(Serialize)]
pub struct SpringSettings<'a> {
    name: &'a str,
    joints: Vec<JointSettings<'a>>,
}

/// The keys are a setup file's.
#[derive(Serialize)]
struct JointSettings<'a> {
    node: usize,
    name: &'a str,
    stiffness: f32,
    drag: f32,
    gravity_power: f32,
    gravity_direction: [f32; 3],
    hit_radius: f32,
}

impl<'a> SpringSettings<'a> {
    pub fn new(description: &'a Description, spring: &'a Spring) -> Self {
        let swinging = spring.joints.len().saturating_sub(spring.end.is_none().into());
        let joints = spring.joints[..swinging].iter().map(|joint| JointSettings {
            node: joint.node,
            name: &description.nodes[joint.node].name,
            stiffness: joint.stiffness,
            drag: joint.drag,
            gravity_power: joint.gravity_power,
            gravity_direction: joint.gravity_direction,
            hit_radius: joint.hit_radius,
        });
        Self { name: &spring.name, joints: joints.collect() }
    }
}
