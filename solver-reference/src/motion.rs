//! An avatar's state in f64, and its exchange with the f32 [`Motion`].

use std::collections::BTreeMap;

use glam::{DQuat, DVec3};
use tassel_core::host::motion::{JointMotion, Motion};
use tassel_core::layout::{
    PreviousCore, {self},
};
use tassel_core::rig::NodeRef;

use crate::geometry::{Segment, quaternion, rounded, vector};
use crate::skeleton::ModelTransform;

/// As a [`JointMotion`].
#[derive(Clone, Copy, Debug)]
pub struct JointState {
    pub tail: DVec3,
    pub velocity: DVec3,
    pub bone: DVec3,
    pub rotation: DQuat,
    pub previous_rotation: DQuat,
    pub rested_rotation: DQuat,
    pub stretch: f64,
    pub previous_stretch: f64,
    pub slack: f64,
}

impl JointState {
    pub fn new(motion: &JointMotion) -> Self {
        Self {
            tail: vector(motion.tail),
            velocity: vector(motion.velocity),
            bone: vector(motion.bone),
            rotation: quaternion(motion.rotation),
            previous_rotation: quaternion(motion.previous_rotation),
            // It is zero until a fast solver first falls still.
            rested_rotation: DQuat::from_array(motion.rested_rotation.map(f64::from)),
            stretch: motion.stretch.into(),
            previous_stretch: motion.previous_stretch.into(),
            slack: motion.slack.into(),
        }
    }

    pub fn export(&self, node: usize) -> JointMotion {
        JointMotion {
            node,
            tail: rounded(self.tail),
            velocity: rounded(self.velocity),
            bone: rounded(self.bone),
            rotation: self.rotation.as_quat().to_array(),
            previous_rotation: self.previous_rotation.as_quat().to_array(),
            rested_rotation: self.rested_rotation.as_quat().to_array(),
            stretch: self.stretch as f32,
            previous_stretch: self.previous_stretch as f32,
            slack: self.slack as f32,
        }
    }
}

/// Where centres, immobile parents and colliders were in a pass.
#[derive(Debug, Default)]
pub struct Landmarks {
    pub carriers: BTreeMap<NodeRef, ModelTransform>,
    pub cores: BTreeMap<(usize, NodeRef), Segment>,
}

impl Landmarks {
    pub fn new(motion: &Motion) -> Self {
        let frame = |frame: layout::ModelTransform| ModelTransform {
            position: vector(frame.position),
            rotation: quaternion(frame.rotation),
            stretch: frame.stretch.into(),
        };
        Self {
            carriers: motion.centers.iter().map(|&(key, carrier)| (key, frame(carrier))).collect(),
            cores: motion
                .previous_cores
                .iter()
                .map(|&(key, previous_core)| (key, Segment::new(previous_core.start, previous_core.end)))
                .collect(),
        }
    }

    pub fn centers(&self) -> Vec<(NodeRef, layout::ModelTransform)> {
        let frame = |frame: &ModelTransform| layout::ModelTransform {
            position: rounded(frame.position),
            scale: 1.0,
            rotation: frame.rotation.as_quat().to_array(),
            stretch: frame.stretch as f32,
        };
        self.carriers.iter().map(|(&key, carrier)| (key, frame(carrier))).collect()
    }

    pub fn previous_cores(&self) -> Vec<((usize, NodeRef), PreviousCore)> {
        let previous_core = |core: &Segment| PreviousCore { start: rounded(core.start), end: rounded(core.end) };
        self.cores.iter().map(|(&key, core)| (key, previous_core(core))).collect()
    }
}
