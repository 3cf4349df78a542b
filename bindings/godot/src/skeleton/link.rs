//! Reads a skeleton's pose into an avatar's input, and writes the results back.
//!
//! Godot has no call for many bones, so this makes one call for each bone that matters and one for each that swings.

use glam::{Affine3A, DAffine3, Mat3A, Quat, Vec3};
use godot::builtin::{Quaternion, Transform3D, Vector3};
use godot::classes::Skeleton3D;
use godot::obj::Gd;
use tassel::description::{Description, HumanBone};
use tassel::{PoseMut, Rig, Transform};

use super::bones::Bones;
use super::hierarchy::Hierarchy;
use super::matching::match_bones;
use super::spaces::{NodeSpace, Spaces};
use crate::convert::{affine, decompose};

/// Differs from every pose, so that the first reading counts as a change.
const UNREAD: Transform3D = Transform3D { origin: Vector3::splat(f32::NAN), ..Transform3D::IDENTITY };
/// A result this near to its input, as a share of its length, has not stretched.
const UNMOVED: f32 = 1e-5;

pub struct Link {
    /// From the rig's space to the skeleton's.
    pub to_skeleton: DAffine3,
    pub warning: Option<String>,
    bone_of: Vec<Option<usize>>,
    /// What each frame looks at, apart from `sources` for the cache's sake.
    readings: Vec<Reading>,
    sources: Vec<Source>,
    /// By node.
    targets: Vec<Option<Target>>,
}

struct Reading {
    /// `None` where the node follows several bones, or one that is not enabled.
    bone: Option<i32>,
    last: Transform3D,
}

struct Source {
    node: usize,
    before: Affine3A,
    /// Each with its rest, if it is not enabled.
    bones: Vec<(i32, Option<Affine3A>)>,
    axes: Mat3A,
    rest: Transform,
    is_driven: bool,
}

/// A driven node's bone has the rotation `before · result · after`.
struct Target {
    bone: i32,
    before: Quat,
    after: Quat,
    /// As it was given to the solver.
    translation: Vec3,
    to_bone: Box<Affine3A>,
}

impl Link {
    /// `is_own` says that the rig was made of these very bones, and has them as its first nodes.
    pub fn new(rig: &Rig, bones: &Bones, is_own: bool) -> Self {
        let description = rig.description();
        let nodes = Hierarchy::new(description.nodes.iter().map(|node| node.parent).collect());
        let bone_of: Vec<Option<usize>> = if is_own {
            (0..description.nodes.len()).map(|node| (node < bones.0.len()).then_some(node)).collect()
        } else {
            match_bones(description, &nodes, bones)
        };
        let spaces = Spaces::new(description, &nodes, bones, &bone_of);
        let driven = may_be_driven(rig);
        let needed = needed(rig, &nodes, &driven);

        let source = |node: usize, space: &NodeSpace| {
            let with_rest = |&bone: &usize| (bone as i32, (!bones.0[bone].is_enabled).then_some(bones.0[bone].rest));
            Source {
                node,
                before: space.before.as_affine3a(),
                bones: space.bones.iter().map(with_rest).collect(),
                axes: space.axes.as_mat3().into(),
                rest: description.nodes[node].rest,
                is_driven: driven[node],
            }
        };
        let linked = spaces.nodes.iter().enumerate().filter(|&(node, _)| needed[node]);
        let sources: Vec<Source> = linked.filter_map(|(node, space)| Some(source(node, space.as_ref()?))).collect();
        let reading = |source: &Source| match source.bones[..] {
            [(bone, None)] => Reading { bone: Some(bone), last: UNREAD },
            _ => Reading { bone: None, last: UNREAD },
        };
        Self {
            to_skeleton: spaces.to_skeleton,
            warning: missing(rig, &nodes, &needed, &bone_of),
            readings: sources.iter().map(reading).collect(),
            sources,
            targets: bone_of.iter().map(|_| None).collect(),
            bone_of,
        }
    }

    pub fn bone_of(&self, node: usize) -> Option<i32> {
        self.bone_of[node].map(|bone| bone as i32)
    }

    pub fn node_of(&self, bone: i32) -> Option<usize> {
        (0..self.bone_of.len()).find(|&node| self.bone_of(node) == Some(bone))
    }

    /// Has the next reading give every node, as a new avatar needs.
    pub fn forget_pose(&mut self) {
        self.readings.iter_mut().for_each(|reading| reading.last = UNREAD);
    }

    pub fn read(&mut self, skeleton: &Gd<Skeleton3D>, pose: &mut PoseMut) {
        let skeleton: &Skeleton3D = skeleton;
        for (reading, source) in self.readings.iter_mut().zip(&self.sources) {
            let (before, own) = match reading.bone {
                Some(bone) => {
                    let now = skeleton.get_bone_pose(bone);
                    if now == reading.last {
                        continue;
                    }
                    reading.last = now;
                    (source.before, affine(now))
                }
                None => {
                    source.bones.iter().fold((source.before, Affine3A::IDENTITY), |(before, above), &(bone, rest)| {
                        (before * above, rest.unwrap_or_else(|| affine(skeleton.get_bone_pose(bone))))
                    })
                }
            };
            let local = decompose(before * Affine3A { matrix3: own.matrix3 * source.axes, ..own }, &source.rest);
            pose[source.node] = local;
            if let (true, Some(&(bone, _))) = (source.is_driven, source.bones.last()) {
                Target::update(&mut self.targets[source.node], skeleton, bone, before, &local);
            }
        }
    }

    pub fn write(&self, skeleton: &mut Gd<Skeleton3D>, driven: impl Iterator<Item = (usize, Transform)>) {
        let skeleton: &mut Skeleton3D = skeleton;
        for (node, local) in driven {
            let Some(target) = &self.targets[node] else { continue };
            let [x, y, z, w] = (target.before * Quat::from_array(local.rotation) * target.after).to_array();
            skeleton.set_bone_pose_rotation(target.bone, Quaternion { x, y, z, w });
            let translation = Vec3::from(local.translation);
            if translation.distance_squared(target.translation) > UNMOVED * UNMOVED * translation.length_squared() {
                let position = target.to_bone.transform_point3(translation);
                skeleton.set_bone_pose_position(target.bone, Vector3::from_array(position.into()));
            }
        }
    }
}

impl Target {
    /// A pose that the solver will refuse leaves the last target.
    fn update(target: &mut Option<Self>, skeleton: &Skeleton3D, bone: i32, before: Affine3A, local: &Transform) {
        let to_bone = before.inverse();
        // A mirror on both sides of a rotation cancels.
        let proper = Affine3A::from_mat3((to_bone.matrix3 * to_bone.matrix3.determinant().signum()).into());
        let before = Quat::from_array(decompose(proper, &Transform::IDENTITY).rotation);
        let Quaternion { x, y, z, w } = skeleton.get_bone_pose_rotation(bone);
        let after = ((before * Quat::from_array(local.rotation)).inverse() * Quat::from_xyzw(x, y, z, w)).normalize();
        if !after.is_finite() || !to_bone.is_finite() {
            return;
        }
        let mut room = target.take().map_or_else(Box::default, |old| old.to_bone);
        *room = to_bone;
        *target = Some(Self { bone, before, after, translation: local.translation.into(), to_bone: room });
    }
}

/// By node. A twist also turns the children of its bones back.
fn may_be_driven(rig: &Rig) -> Vec<bool> {
    let Description { nodes, constraints, twists, .. } = rig.description();
    let mut driven: Vec<bool> =
        (0..nodes.len()).map(|node| !twists.is_empty() || rig.chain_of(node).is_some()).collect();
    constraints.iter().for_each(|constraint| driven[constraint.node] = true);
    driven
}

/// By node: whether its pose can change a result.
fn needed(rig: &Rig, nodes: &Hierarchy, driven: &[bool]) -> Vec<bool> {
    let description = rig.description();
    let colliders = description.colliders.iter().map(|collider| collider.node);
    let hands = rig.hand_colliders().iter().map(|hand| hand.node);
    let centers = description.springs.iter().filter_map(|spring| spring.center);
    let sources = description.constraints.iter().map(|constraint| constraint.source);
    let mut needed = driven.to_vec();
    for node in colliders.chain(hands).chain(centers).chain(sources).chain(description.humanoid.get(HumanBone::Hips)) {
        needed[node] = true;
    }
    nodes.mark_ancestors(&mut needed);
    needed
}

/// Tips and colliders' own nodes are often no bones, and then move no vertex.
fn missing(rig: &Rig, nodes: &Hierarchy, needed: &[bool], bone_of: &[Option<usize>]) -> Option<String> {
    let description = rig.description();
    let mut shows = vec![false; needed.len()];
    description.skin_joints.iter().for_each(|joint| shows[joint.node] = true);
    for (node, _) in rig.joints() {
        shows[node] |= description.skin_joints.is_empty() || !nodes.children[node].is_empty();
    }
    let mut lacking = (0..needed.len()).filter(|&node| needed[node] && shows[node] && bone_of[node].is_none());
    let name = &description.nodes[lacking.next()?].name;
    Some(format!("the skeleton lacks {} of the bones that it needs, such as {name:?}", 1 + lacking.count()))
}
