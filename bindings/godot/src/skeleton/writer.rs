//! Writes an avatar's results to its bones.

use glam::{Affine3A, Quat, Vec3};
use godot::builtin::{Quaternion, Vector3};
use tassel::Transform;

use super::poses::Poses;
use crate::convert::decompose;

/// A result this near to its input, as a share of its length, has not stretched.
const UNMOVED: f32 = 1e-5;
/// A quaternion whose axis is shorter than this turns nothing, but for rounding.
const UNTURNED: f32 = 1e-6;

/// Its lists are by node, and apart, since most avatars need only the first.
pub struct Writer {
    bones: Vec<Option<i32>>,
    /// A bone's rotation is the first of these, times the result, times the second.
    turns: Vec<[Quat; 2]>,
    /// As they were given to the solver.
    translations: Vec<Vec3>,
    to_bones: Vec<Affine3A>,
    needs_turns: bool,
    needs_translations: bool,
}

impl Writer {
    pub fn new(nodes: usize, needs_translations: bool) -> Self {
        Self {
            bones: vec![None; nodes],
            turns: vec![[Quat::IDENTITY; 2]; nodes],
            translations: vec![Vec3::ZERO; nodes],
            to_bones: vec![Affine3A::IDENTITY; nodes],
            needs_turns: false,
            needs_translations,
        }
    }

    /// Learns the way back from a node, whose input `local` was made of `before` and a pose with this `rotation`.
    pub fn aim(&mut self, node: usize, bone: i32, rotation: Quaternion, before: Affine3A, local: &Transform) {
        let to_bone = before.inverse();
        // A mirror on both sides of a rotation cancels.
        let proper = Affine3A::from_mat3((to_bone.matrix3 * to_bone.matrix3.determinant().signum()).into());
        let first = Quat::from_array(decompose(proper, &Transform::IDENTITY).rotation);
        let Quaternion { x, y, z, w } = rotation;
        let second = ((first * Quat::from_array(local.rotation)).inverse() * Quat::from_xyzw(x, y, z, w)).normalize();
        // The solver refuses such a pose, and goes on from the last.
        if !second.is_finite() || !to_bone.is_finite() {
            return;
        }
        self.needs_turns |= first.xyz().length().max(second.xyz().length()) > UNTURNED;
        self.bones[node] = Some(bone);
        self.turns[node] = [first, second];
        self.translations[node] = local.translation.into();
        self.to_bones[node] = to_bone;
    }

    pub fn write(&self, poses: &Poses, driven: impl Iterator<Item = (usize, Transform)>) {
        for (node, local) in driven {
            let Some(bone) = self.bones[node] else { continue };
            let mut rotation = Quat::from_array(local.rotation);
            if self.needs_turns {
                rotation = self.turns[node][0] * rotation * self.turns[node][1];
            }
            let [x, y, z, w] = rotation.to_array();
            poses.set_rotation(bone, Quaternion { x, y, z, w });

            let translation = Vec3::from(local.translation);
            if self.needs_translations && translation.distance(self.translations[node]) > UNMOVED * translation.length()
            {
                poses.set_position(bone, Vector3::from_array(self.to_bones[node].transform_point3(translation).into()));
            }
        }
    }
}
