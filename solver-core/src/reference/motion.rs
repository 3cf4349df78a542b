//! An avatar's state in f64, and its exchange with the f32 [`Motion`].

use std::collections::BTreeMap;

use glam::{DQuat, DVec3};

use super::geometry::{Segment, quaternion, rounded, vector};
use super::skeleton::Frame;
use crate::layout::{self, Trace};
use crate::rig::Reading;
use crate::state::{JointMotion, Motion};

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
    pub carriers: BTreeMap<Reading, Frame>,
    pub cores: BTreeMap<(usize, Reading), Segment>,
}

impl Landmarks {
    pub fn new(motion: &Motion) -> Self {
        let frame = |frame: layout::Frame| Frame {
            position: vector(frame.position),
            rotation: quaternion(frame.rotation),
            stretch: frame.stretch.into(),
        };
        Self {
            carriers: motion.carries.iter().map(|&(key, carrier)| (key, frame(carrier))).collect(),
            cores: motion.traces.iter().map(|&(key, trace)| (key, Segment::new(trace.start, trace.end))).collect(),
        }
    }

    pub fn carries(&self) -> Vec<(Reading, layout::Frame)> {
        let frame = |frame: &Frame| layout::Frame {
            position: rounded(frame.position),
            scale: 1.0,
            rotation: frame.rotation.as_quat().to_array(),
            stretch: frame.stretch as f32,
        };
        self.carriers.iter().map(|(&key, carrier)| (key, frame(carrier))).collect()
    }

    pub fn traces(&self) -> Vec<((usize, Reading), Trace)> {
        let trace = |core: &Segment| Trace { start: rounded(core.start), end: rounded(core.end) };
        self.cores.iter().map(|(&key, core)| (key, trace(core))).collect()
    }
}
