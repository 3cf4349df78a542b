//! The bones that a rig's PhysBones swing, each with the settings that its curves give it.

use std::collections::BTreeMap;
use std::f64::consts::{FRAC_PI_2, PI};

use glam::{DMat3, DQuat, DVec3};
use tassel_core::rig::tuning::MAX_STRETCH;
use tassel_core::rig::{Joint, RigExt};
use tassel_model::check::LARGEST;

use super::forces::{Forces, Numbers, guess};
use crate::Rig;
use crate::description::{Curved, Integration, Limit, LimitType, PhysBone, PhysBoneVersion, SpringJoint};

/// Bones by their nodes.
pub type Bones = BTreeMap<usize, Bone>;

/// A bone of a PhysBone. Points and directions are in the avatar's space, at rest.
#[derive(Clone, Debug)]
pub struct Bone {
    /// The node of the nearest bone above it, if that is of the same PhysBone.
    pub parent: Option<usize>,
    pub head: DVec3,
    /// From its head to its tail.
    pub vector: DVec3,
    pub numbers: Numbers,
    /// The spring's joint that stands for it, but for the forces.
    pub joint: SpringJoint,
    /// The middle of its limit.
    pub limit_center: DVec3,
    /// What its limit's pitch turns about.
    pub limit_axis: DVec3,
    /// The guess, until they are fitted.
    pub forces: Forces,
    /// Whether its spring has a centre.
    pub has_center: bool,
    /// How it has turned once the avatar has stood still.
    sag: DQuat,
}

pub fn bones(rig: &Rig) -> Bones {
    let anatomy = rig.anatomy();
    let mut bones = Bones::new();
    for joint in &anatomy.joints.list {
        let Some(index) = joint.chain.physbone() else { continue };
        let physbone = &rig.description().physbones[index];
        let driver = anatomy.tree.parents[joint.node].and_then(|parent| anatomy.joints.drivers[parent]);
        let above = driver.map(|driver| &anatomy.joints.list[driver]);
        let parent = above.filter(|above| above.chain == joint.chain).map(|above| above.node);

        let path = anatomy.joints.longest_paths[index] as f64;
        let position = joint.index as f64 / (path - 1.0).max(1.0);
        let numbers = numbers(physbone, position);
        let vector = joint.rest_bone(&anatomy.tree);
        let parent_sag = parent.map_or(DQuat::IDENTITY, |parent| bones[&parent].sag);
        let (forces, sag) = guess(physbone, &numbers, vector.normalize(), parent_sag);

        let mut spring_joint = limited_joint(physbone, joint, position);
        spring_joint.hit_radius = physbone.radius.at((joint.index + 1) as f64 / path).clamp(0.0, LARGEST.into()) as f32;
        let rest = &anatomy.tree.rest[joint.node];
        let limit_axes = limit_axes(rest.matrix3, vector, spring_joint.limit_rotation);
        let bone = Bone {
            parent,
            head: rest.translation,
            vector,
            numbers,
            joint: spring_joint,
            limit_center: limit_axes.y_axis,
            limit_axis: limit_axes.x_axis,
            forces,
            has_center: false,
            sag,
        };
        bones.insert(joint.node, bone);
    }
    bones
}

/// Settings that have no effect are zero, so that they do not tell equal chains apart.
fn numbers(physbone: &PhysBone, position: f64) -> Numbers {
    let share = |number: &Curved| number.at(position).clamp(0.0, 1.0);
    let is_advanced = physbone.integration == Integration::Advanced;
    let stretches = physbone.version != PhysBoneVersion::V1_0;
    let gravity = physbone.gravity.at(position).clamp(-1.0, 1.0);
    let stretch = f64::from(physbone.max_stretch.value).min(MAX_STRETCH) * physbone.max_stretch.curve.at(position);
    Numbers {
        pull: share(&physbone.pull),
        liveliness: share(if is_advanced { &physbone.momentum } else { &physbone.spring }),
        stiffness: if is_advanced { share(&physbone.stiffness) } else { 0.0 },
        gravity,
        falloff: if gravity == 0.0 { 0.0 } else { share(&physbone.gravity_falloff) },
        immobile: share(&physbone.immobile),
        max_stretch: if stretches { stretch.clamp(0.0, MAX_STRETCH) } else { 0.0 },
        max_squish: if stretches { share(&physbone.max_squish) } else { 0.0 },
        stretch_motion: if stretches { share(&physbone.stretch_motion) } else { 0.0 },
    }
}

/// Both models have the same limits in the same frame, so these carry over exactly.
fn limited_joint(physbone: &PhysBone, joint: &Joint, position: f64) -> SpringJoint {
    let mut limited = SpringJoint::new(joint.node);
    // The nearest f32 is above π, and a schema would refuse it.
    let within = |number: &Curved, most: f64| (number.at(position) as f32).clamp(0.0, (most as f32).next_down());
    let angle = within(&physbone.max_angle_x, PI);
    limited.limit = match physbone.limit_type {
        LimitType::Angle => Limit::Cone { angle },
        LimitType::Hinge => Limit::Hinge { angle },
        LimitType::Polar => Limit::Spherical { pitch: angle, yaw: within(&physbone.max_angle_z, FRAC_PI_2) },
        _ => return limited,
    };
    let [x, y, z] = physbone.limit_rotation.each_ref().map(|angle| angle.at(position));
    let rotation = DQuat::from_rotation_z(z) * DQuat::from_rotation_y(y) * DQuat::from_rotation_x(x);
    limited.limit_rotation = rotation.as_quat().to_array();
    limited
}

/// A limit's axes in the avatar's space, for a node with this matrix.
fn limit_axes(node: DMat3, bone: DVec3, rotation: [f32; 4]) -> DMat3 {
    let [x, y, z] = [node.x_axis, node.y_axis, node.z_axis].map(DVec3::normalize_or_zero);
    let axes = DMat3::from_cols(x, y, z);
    let along = (axes.transpose() * bone).normalize_or(DVec3::Y);
    let arc = if along.y < 0.0 && along.x * along.x + along.z * along.z < 1e-10 {
        DQuat::from_xyzw(1.0, 0.0, 0.0, 0.0)
    } else {
        DQuat::from_xyzw(along.z, 0.0, -along.x, 1.0 + along.y).normalize()
    };
    axes * DMat3::from_quat(arc * DQuat::from_array(rotation.map(f64::from)).normalize())
}
