//! The pose that a humanoid's T-pose is made from.
//!
//! That is its rest pose, unless the file was saved in mid-motion. Its twisted hips and lifted heel would then be added
//! to every clip, so the pose that its skin was bound in is taken instead.

use glam::{DAffine3, DMat3, DVec3};
use tassel_model::description::HumanBone::{self, *};
use tassel_model::skeleton::Skeleton;
use tassel_model::transform::Transform;

/// Left and right may differ by this share of the height of the head over a foot, in a pose that counts as standing.
const MOST_LOPSIDED: f64 = 0.03;

/// The bind pose, if that stands upright and the rest pose is lopsided; otherwise the rest pose.
pub(super) fn neutral_pose(skeleton: &Skeleton) -> Vec<Transform> {
    let rest = skeleton.rest_pose();
    let is_standing = |pose: &[Transform]| lopsidedness(skeleton, pose).map(|share| share <= MOST_LOPSIDED);
    if is_standing(&rest) != Some(false) {
        return rest;
    }
    let up = |pose: &[Transform]| {
        let position = positions(skeleton, pose);
        Some((position(Head)? - position(Hips)?).normalize_or_zero())
    };
    // A mesh may have axes of its own, which the inverse binds then include.
    let is_upright = |pose: &[Transform]| up(pose).zip(up(&rest)).is_some_and(|(a, b)| a.dot(b) > 0.7);
    bind_pose(skeleton).filter(|pose| is_standing(pose) == Some(true) && is_upright(pose)).unwrap_or(rest)
}

fn positions<'a>(skeleton: &'a Skeleton, pose: &[Transform]) -> impl Fn(HumanBone) -> Option<DVec3> + use<'a> {
    let matrices = skeleton.worlds(pose);
    move |bone| skeleton.description.humanoid.get(bone).map(|node| matrices[node].translation)
}

/// How unlike each other the two sides are, by distances, so that no axis is needed.
fn lopsidedness(skeleton: &Skeleton, pose: &[Transform]) -> Option<f64> {
    let position = positions(skeleton, pose);
    let distance = |a, b| Some(position(a)?.distance(position(b)?));
    let pairs = [[LeftHand, RightHand], [LeftLowerLeg, RightLowerLeg], [LeftFoot, RightFoot]];
    let mut worst: f64 = 0.0;
    for [left, right] in pairs {
        for [near, far] in pairs.into_iter().chain([[Head; 2]]) {
            worst = worst.max((distance(left, near)? - distance(right, far)?).abs());
        }
    }
    Some(worst / distance(Head, LeftFoot)?)
}

/// The pose that the skin was bound in. `None` if the skeleton was scaled after binding, which makes it stale.
fn bind_pose(skeleton: &Skeleton) -> Option<Vec<Transform>> {
    let mut bound = vec![None; skeleton.nodes.len()];
    for joint in &skeleton.description.skin_joints {
        let [x, y, z] = joint.inverse_bind.map(|row| row.map(f64::from));
        let column = |index: usize| DVec3::new(x[index], y[index], z[index]);
        let inverse = DAffine3::from_mat3_translation(DMat3::from_cols(column(0), column(1), column(2)), column(3));
        bound.get_mut(joint.node)?.get_or_insert(inverse.inverse());
    }
    let mut pose = skeleton.rest_pose();
    let mut matrices = vec![DAffine3::IDENTITY; skeleton.nodes.len()];
    for &node in &skeleton.order {
        let parent = skeleton.nodes[node].parent.map_or(DAffine3::IDENTITY, |parent| matrices[parent]);
        if let Some(matrix) = bound[node] {
            let (scale, rotation, translation) = (parent.inverse() * matrix).to_scale_rotation_translation();
            let rest_scale = pose[node].parts().2;
            if !(scale / rest_scale).abs_diff_eq(DVec3::ONE, 0.01) || !translation.as_vec3().is_finite() {
                return None;
            }
            pose[node] = Transform::from_parts(translation, rotation, rest_scale);
        }
        matrices[node] = parent * pose[node].affine();
    }
    Some(pose)
}
