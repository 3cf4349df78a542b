//! Reads a `SpringBoneSimulator3D`'s settings as VRM springs, whose rules it follows too.

use std::f32::consts::PI;

use glam::{Quat, Vec3};
use godot::classes::skeleton_modifier_3d::BoneDirection;
use godot::classes::spring_bone_simulator_3d::CenterFrom;
use godot::classes::{
    Curve, SpringBoneCollision3D, SpringBoneCollisionCapsule3D, SpringBoneCollisionPlane3D,
    SpringBoneCollisionSphere3D, SpringBoneSimulator3D,
};
use godot::prelude::*;
use tassel::description::{Collider, Limit, Shape, Spring, SpringJoint};

use crate::skeleton::bones::Bones;

/// A rotation axis is at a right angle to its bone if their cosine is below this.
const SQUARE: f32 = 0.01;

/// Their nodes are the bones, then the skeleton itself, and then the followers.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Chains {
    pub springs: Vec<Spring>,
    pub colliders: Vec<Collider>,
    /// The names of the nodes that follow a `Node3D`: centres, and collisions that are on no bone.
    pub followers: Vec<String>,
    /// The metres in one of the skeleton's units. The simulator's radii are in those, as its gizmos draw them.
    pub unit: f32,
    pub warnings: Vec<String>,
}

/// Returns what each follower follows, too.
pub fn read(simulator: &Gd<SpringBoneSimulator3D>, bones: &Bones, unit: f32) -> (Chains, Vec<Gd<Node3D>>) {
    let mut chains = Chains { unit, ..Chains::default() };
    if simulator.get_influence() != 1.0 {
        chains.warnings.push("its `influence` is not used: set the modifier's own".into());
    }
    let mut reader = Reader { simulator, bones, chains, followed: Vec::new(), collisions: Vec::new() };
    for child in simulator.get_children().iter_shared() {
        if let Ok(collision) = child.try_cast() {
            reader.add_collider(collision);
        }
    }
    for setting in 0..simulator.get_setting_count() {
        reader.add_spring(setting);
    }
    (reader.chains, reader.followed)
}

struct Reader<'a> {
    simulator: &'a Gd<SpringBoneSimulator3D>,
    bones: &'a Bones,
    chains: Chains,
    followed: Vec<Gd<Node3D>>,
    /// By collider.
    collisions: Vec<Gd<Node>>,
}

impl Reader<'_> {
    fn bone(&self, index: i32) -> Option<usize> {
        usize::try_from(index).ok().filter(|&bone| bone < self.bones.0.len())
    }

    fn follower_of(&mut self, node: Gd<Node3D>) -> usize {
        let known = self.followed.iter().position(|other| *other == node);
        let index = known.unwrap_or_else(|| {
            self.chains.followers.push(given_name(&node));
            self.followed.push(node);
            self.followed.len() - 1
        });
        self.bones.0.len() + 1 + index
    }

    fn add_collider(&mut self, collision: Gd<SpringBoneCollision3D>) {
        let (bone, unit) = (self.bone(collision.get_bone()), self.chains.unit);
        let (center, up) = match bone {
            Some(_) => {
                let Quaternion { x, y, z, w } = collision.get_rotation_offset();
                (vec3(collision.get_position_offset()), Quat::from_xyzw(x, y, z, w) * Vec3::Y)
            }
            None => (Vec3::ZERO, Vec3::Y),
        };
        let (shape, inside) = if let Ok(sphere) = collision.clone().try_cast::<SpringBoneCollisionSphere3D>() {
            (Shape::Sphere { center: center.into(), radius: sphere.get_radius() * unit }, sphere.is_inside())
        } else if let Ok(capsule) = collision.clone().try_cast::<SpringBoneCollisionCapsule3D>() {
            let (half, radius) = (up * capsule.get_mid_height() / 2.0, capsule.get_radius() * unit);
            (Shape::Capsule { start: (center + half).into(), end: (center - half).into(), radius }, capsule.is_inside())
        } else if collision.clone().try_cast::<SpringBoneCollisionPlane3D>().is_ok() {
            (Shape::Plane { point: center.into(), normal: up.into() }, false)
        } else {
            return self
                .chains
                .warnings
                .push(format!("the collision {:?} has no shape", collision.get_name().to_string()));
        };
        let mut collider = Collider::new(bone.unwrap_or_else(|| self.follower_of(collision.clone().upcast())), shape);
        collider.name = given_name(&collision);
        collider.inside = inside;
        self.chains.colliders.push(collider);
        self.collisions.push(collision.upcast());
    }

    fn add_spring(&mut self, setting: i32) {
        let simulator = self.simulator;
        let ends = self.bone(simulator.get_root_bone(setting)).zip(self.bone(simulator.get_end_bone(setting)));
        let Some(path) = ends.and_then(|(root, end)| self.bones.path(root, end)) else {
            return self.chains.warnings.push(format!("setting {setting} needs a root bone, and an end bone below it"));
        };
        let mut spring = Spring::through(path.iter().copied());
        spring.name.clone_from(&self.bones.0[path[0]].name);
        spring.end = self.end(setting, path[path.len() - 1]).map(Into::into);
        spring.center = self.center(setting);
        spring.colliders = self.listed_colliders(setting);
        for (index, joint) in spring.joints.iter_mut().enumerate() {
            let axis = self.read_joint(setting, index, path.len(), joint);
            joint.hit_radius *= self.chains.unit;
            let next = path.get(index + 1).map(|&next| self.bones.0[next].rest.translation.into());
            if let (Some(axis), Some(tail)) = (axis.try_normalize(), next.or(spring.end.map(Vec3::from))) {
                self.make_hinge(joint, axis, tail);
            }
        }
        self.chains.springs.push(spring);
    }

    /// Returns its rotation axis, which is zero if it turns freely.
    fn read_joint(&self, setting: i32, index: usize, count: usize, joint: &mut SpringJoint) -> Vec3 {
        let (simulator, number) = (self.simulator, index as i32);
        if simulator.is_config_individual(setting) && number < simulator.get_joint_count(setting) {
            joint.stiffness = simulator.get_joint_stiffness(setting, number);
            joint.drag = simulator.get_joint_drag(setting, number);
            joint.gravity_power = simulator.get_joint_gravity(setting, number);
            joint.gravity_direction = simulator.get_joint_gravity_direction(setting, number).to_array();
            joint.hit_radius = simulator.get_joint_radius(setting, number);
            return vec3(simulator.get_joint_rotation_axis_vector(setting, number));
        }
        // The simulator hands these on to its joints only after the frame's modifiers have run.
        let along = index as f32 / (count - 1).max(1) as f32;
        let damping = |curve: Option<Gd<Curve>>| curve.map_or(1.0, |curve| curve.sample_baked(along));
        joint.stiffness = simulator.get_stiffness(setting) * damping(simulator.get_stiffness_damping_curve(setting));
        joint.drag = simulator.get_drag(setting) * damping(simulator.get_drag_damping_curve(setting));
        joint.gravity_power = simulator.get_gravity(setting) * damping(simulator.get_gravity_damping_curve(setting));
        joint.gravity_direction = simulator.get_gravity_direction(setting).to_array();
        joint.hit_radius = simulator.get_radius(setting) * damping(simulator.get_radius_damping_curve(setting));
        vec3(simulator.get_rotation_axis_vector(setting))
    }

    /// A limit's frame takes +Y to the bone by the shortest arc, and a hinge turns about that frame's X.
    fn make_hinge(&mut self, joint: &mut SpringJoint, axis: Vec3, tail: Vec3) {
        let Some(along) = tail.as_dvec3().try_normalize() else { return };
        let is_straight_down = along.y < 0.0 && along.x * along.x + along.z * along.z < 1e-10;
        let arc = if is_straight_down { [1.0, 0.0, 0.0, 0.0] } else { [along.z, 0.0, -along.x, 1.0 + along.y] };
        let axis = glam::DQuat::from_array(arc).normalize().as_quat().inverse() * axis;
        if axis.y.abs() > SQUARE {
            let name = &self.bones.0[joint.node].name;
            self.chains.warnings.push(format!("the rotation axis of {name:?} is not at a right angle to the bone"));
        }
        joint.limit = Limit::Hinge { angle: PI };
        joint.limit_rotation = Quat::from_rotation_y((-axis.z).atan2(axis.x)).to_array();
    }

    fn end(&self, setting: i32, bone: usize) -> Option<Vec3> {
        let direction = match self.simulator.get_end_bone_direction(setting) {
            BoneDirection::PLUS_X => Vec3::X,
            BoneDirection::MINUS_X => Vec3::NEG_X,
            BoneDirection::PLUS_Y => Vec3::Y,
            BoneDirection::MINUS_Y => Vec3::NEG_Y,
            BoneDirection::PLUS_Z => Vec3::Z,
            BoneDirection::MINUS_Z => Vec3::NEG_Z,
            _ => {
                let rest = self.bones.0[bone].rest;
                (rest.matrix3.transpose() * rest.translation).try_normalize()?.into()
            }
        };
        let length = self.simulator.get_end_bone_length(setting);
        (self.simulator.is_end_bone_extended(setting) && length > 0.0).then_some(direction * length)
    }

    /// Where it names none, the simulator works in the skeleton's own space.
    fn center(&mut self, setting: i32) -> Option<usize> {
        let named = match self.simulator.get_center_from(setting) {
            CenterFrom::NODE => {
                let node = self.simulator.try_get_node_as(&self.simulator.get_center_node(setting));
                node.map(|node| self.follower_of(node))
            }
            CenterFrom::BONE => self.bone(self.simulator.get_center_bone(setting)),
            _ => return None,
        };
        named.or(Some(self.bones.0.len()))
    }

    fn listed_colliders(&self, setting: i32) -> Vec<usize> {
        let simulator = self.simulator;
        let collider_at = |path: NodePath| {
            let node = simulator.get_node_or_null(&path)?;
            self.collisions.iter().position(|collision| *collision == node)
        };
        if simulator.are_all_child_collisions_enabled(setting) {
            let excluded = 0..simulator.get_exclude_collision_count(setting);
            let excluded: Vec<usize> = excluded
                .filter_map(|index| collider_at(simulator.get_exclude_collision_path(setting, index)))
                .collect();
            (0..self.collisions.len()).filter(|collider| !excluded.contains(collider)).collect()
        } else {
            let listed = 0..simulator.get_collision_count(setting);
            listed.filter_map(|index| collider_at(simulator.get_collision_path(setting, index))).collect()
        }
    }
}

/// Godot numbers the nodes that nobody has named, and those numbers must not keep avatars from sharing a rig.
fn given_name(node: &Node) -> String {
    Some(node.get_name().to_string()).filter(|name| !name.starts_with('@')).unwrap_or_default()
}

fn vec3(vector: Vector3) -> Vec3 {
    vector.to_array().into()
}
