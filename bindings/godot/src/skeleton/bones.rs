//! A skeleton at rest, as plain data.

use glam::{Affine3A, DAffine3};
use godot::classes::Skeleton3D;
use godot::obj::Gd;
use tassel::Transform;
use tassel::description::Description;
use tassel_humanoid::{Joint, detect};

use super::hierarchy::Hierarchy;
use crate::convert::{affine, decompose};

#[derive(Clone, Debug, PartialEq)]
pub struct Bone {
    pub name: String,
    pub parent: Option<usize>,
    pub rest: Affine3A,
    /// Godot shows a bone that is not enabled at rest, whatever its pose.
    pub is_enabled: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bones(pub Vec<Bone>);

impl Bones {
    pub fn of(skeleton: &Gd<Skeleton3D>) -> Self {
        let bone = |index| Bone {
            name: skeleton.get_bone_name(index).to_string(),
            parent: skeleton.get_bone_parent(index).try_into().ok().filter(|&parent: &usize| {
                // Godot accepts a parent that is yet to be added.
                parent < skeleton.get_bone_count() as usize
            }),
            rest: affine(skeleton.get_bone_rest(index)),
            is_enabled: skeleton.is_bone_enabled(index) && !skeleton.is_show_rest_only(),
        };
        Self((0..skeleton.get_bone_count()).map(bone).collect())
    }

    pub(super) fn hierarchy(&self) -> Hierarchy {
        Hierarchy::new(self.0.iter().map(|bone| bone.parent).collect())
    }

    pub(super) fn global_rests(&self) -> Vec<DAffine3> {
        self.hierarchy().globals(|bone| self.0[bone].rest.as_daffine3())
    }

    /// How far the farthest bone is from the skeleton's origin.
    pub fn extent(&self) -> f32 {
        self.global_rests().iter().map(|rest| rest.translation.length() as f32).fold(0.0, f32::max)
    }

    /// From `root` down to `end`, or `None` if that is no line of descent.
    pub fn path(&self, root: usize, end: usize) -> Option<Vec<usize>> {
        self.0.get(end)?;
        let mut path: Vec<usize> =
            std::iter::successors(Some(end), |&bone| self.0[bone].parent).take(self.0.len()).collect();
        path.truncate(path.iter().position(|&bone| bone == root)? + 1);
        path.reverse();
        Some(path)
    }

    /// A node for each bone, with its index, and then one for the skeleton itself, of this `scale`.
    pub fn describe(&self, scale: f32) -> Description {
        let mut description = Description::default();
        for bone in &self.0 {
            let rest = decompose(bone.rest, &Transform::IDENTITY);
            description.add_node(&bone.name, bone.parent.or(Some(self.0.len())), rest);
        }
        description.add_node("", None, Transform { scale: [scale; 3], ..Transform::IDENTITY });
        let placed = self.0.iter().zip(self.global_rests());
        let joints: Vec<Joint> =
            placed.map(|(bone, rest)| Joint::new(&bone.name, bone.parent, rest.translation.into())).collect();
        description.humanoid = detect(&joints).map(|humanoid| humanoid.bones).unwrap_or_default();
        description
    }
}
