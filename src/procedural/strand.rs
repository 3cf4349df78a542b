//! One straight chain, in either force model.

use glam::Vec3;

use super::Chains;
use crate::Transform;
use crate::description::{Description, Limit, LimitType, PhysBone, Spring};

/// How a strand moves, in terms that both force models can follow. All but the radius run from 0 to 1.
#[derive(Clone, Copy)]
pub(super) struct Feel {
    pub firmness: f32,
    pub damping: f32,
    pub weight: f32,
    pub radius: f32,
}

pub(super) struct Strand {
    /// Its nodes are named by this and a number.
    pub prefix: String,
    pub parent: usize,
    /// From the parent to the first node, and from each node to the next.
    pub start: Vec3,
    pub step: Vec3,
    pub joints: usize,
    pub feel: Feel,
    pub limit: Limit,
    pub colliders: Vec<usize>,
    pub has_parameter: bool,
}

impl Strand {
    pub fn add_to(self, description: &mut Description, chains: Chains) {
        let first = description.nodes.len();
        let mut parent = self.parent;
        let mut offset = self.start;
        for index in 0..=self.joints {
            let rest = Transform::from_translation(offset.into());
            parent = description.add_node(format!("{}{index}", self.prefix), Some(parent), rest);
            offset = self.step;
        }
        match chains {
            Chains::Springs => description.springs.push(self.spring(first)),
            Chains::PhysBones => description.physbones.push(self.physbone(first)),
        }
    }

    fn name(&self) -> String {
        self.prefix.trim_end_matches('_').into()
    }

    fn spring(self, first: usize) -> Spring {
        let mut spring = Spring::through(first..=first + self.joints);
        for joint in &mut spring.joints {
            joint.stiffness = 0.5 + self.feel.firmness;
            joint.drag = 0.35 + 0.25 * self.feel.damping;
            joint.gravity_power = 0.25 * self.feel.weight;
            joint.hit_radius = self.feel.radius;
            joint.limit = self.limit;
        }
        spring.name = self.name();
        spring.colliders = self.colliders;
        spring
    }

    fn physbone(self, first: usize) -> PhysBone {
        let mut bone = PhysBone::new(first);
        bone.pull = (0.2 + 0.2 * self.feel.firmness).into();
        bone.spring = (0.55 - 0.3 * self.feel.damping).into();
        bone.gravity = (0.2 * self.feel.weight).into();
        bone.radius = self.feel.radius.into();
        let (kind, x, z) = match self.limit {
            Limit::Cone { angle } => (LimitType::Angle, angle, angle),
            Limit::Hinge { angle } => (LimitType::Hinge, angle, angle),
            Limit::Spherical { pitch, yaw } => (LimitType::Polar, pitch, yaw),
            _ => (LimitType::None, 0.0, 0.0),
        };
        bone.limit_type = kind;
        bone.max_angle_x = x.into();
        bone.max_angle_z = z.into();
        if self.has_parameter {
            bone.parameter = self.name();
        }
        bone.name = self.name();
        bone.colliders = self.colliders;
        bone
    }
}
