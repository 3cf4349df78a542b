//! Skinning matrices.

use tassel_core::math::{Affine, affine_from_f64, affine_to_f64};
use tassel_core::rig::{Rig, RigExt};
use tassel_model::description::SkinJoint;
use tassel_model::transform::Transform;

use crate::skeleton::Skeleton;

/// One for each joint of the skin, or for each node if the rig has no skin.
pub fn skinning_matrices(rig: &Rig, pose: &[Transform]) -> Vec<Affine> {
    let matrices = Skeleton::of_pose(&rig.anatomy().tree, pose).matrices;
    let of_joint = |joint: &SkinJoint| affine_from_f64(&(matrices[joint.node] * affine_to_f64(&joint.inverse_bind)));
    match &rig.description().skin_joints[..] {
        [] => matrices.iter().map(affine_from_f64).collect(),
        joints => joints.iter().map(of_joint).collect(),
    }
}
