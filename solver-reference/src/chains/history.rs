//! Where centres and colliders were in a pass, from which the next pass learns how they moved.

use std::collections::BTreeMap;

use tassel_core::host::motion::Motion;
use tassel_core::layout::{self, PreviousCore};
use tassel_core::rig::NodeRef;

use crate::geometry::{quaternion, rounded, vector};
use crate::segment::Segment;
use crate::skeleton::ModelTransform;

#[derive(Clone, Debug, Default)]
pub struct History {
    pub centers: BTreeMap<NodeRef, ModelTransform>,
    /// By the collider's index, and by how its node is read.
    pub cores: BTreeMap<(usize, NodeRef), Segment>,
}

impl History {
    pub fn new(motion: &Motion) -> Self {
        let widen = |center: layout::ModelTransform| ModelTransform {
            position: vector(center.position),
            rotation: quaternion(center.rotation),
            stretch: center.stretch.into(),
        };
        Self {
            centers: motion.centers.iter().map(|&(key, center)| (key, widen(center))).collect(),
            cores: motion.previous_cores.iter().map(|&(key, core)| (key, Segment::new(core.start, core.end))).collect(),
        }
    }

    pub fn export_centers(&self) -> Vec<(NodeRef, layout::ModelTransform)> {
        let round = |center: &ModelTransform| layout::ModelTransform {
            position: rounded(center.position),
            scale: 1.0,
            rotation: center.rotation.as_quat().to_array(),
            stretch: center.stretch as f32,
        };
        self.centers.iter().map(|(&key, center)| (key, round(center))).collect()
    }

    pub fn export_cores(&self) -> Vec<((usize, NodeRef), PreviousCore)> {
        let round = |core: &Segment| PreviousCore { start: rounded(core.start), end: rounded(core.end) };
        self.cores.iter().map(|(&key, core)| (key, round(core))).collect()
    }
}
