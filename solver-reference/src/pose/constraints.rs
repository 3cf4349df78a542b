//! Node constraints.

use glam::{DQuat, DVec3, DVec4};
use tassel_animation::constraints::{CheckedConstraint, Constraints};
use tassel_animation::geometry::{TINY_SQUARED, direction, power, shortest_arc};
use tassel_model::exhaustive::{ConstraintKind, Exhaustive};
use tassel_model::skeleton::axis_vector;
use tassel_model::transform::Transform;

/// Applies every constraint to the pose that the chains will hang from.
pub fn constrain_early(constraints: &Constraints, pose: &mut [Transform]) {
    constraints.list.iter().for_each(|checked| constrain(checked, pose));
}

/// Applies the constraints that read swinging nodes again, to the pose that the chains have made.
pub fn constrain_late(constraints: &Constraints, pose: &mut [Transform]) {
    constraints.list.iter().filter(|checked| checked.late).for_each(|checked| constrain(checked, pose));
}

fn constrain(checked: &CheckedConstraint, pose: &mut [Transform]) {
    let CheckedConstraint { constraint, rest, source_rest, .. } = *checked;
    let source = pose[constraint.source].parts().1;
    let goal = match constraint.kind.exhaustive() {
        ConstraintKind::Rotation => rest * source_rest.inverse() * source,
        ConstraintKind::Roll(axis) => {
            rest * twist_about(rest.inverse() * source * source_rest.inverse() * rest, axis_vector(axis))
        }
        ConstraintKind::Aim(axis) => {
            let axis = axis_vector(axis);
            let to_source = direction(source_in_parent(checked, pose) - pose[constraint.node].parts().0);
            to_source.map_or(rest, |to| shortest_arc(rest * axis, to, rest * DVec3::new(axis.z, axis.x, axis.y)) * rest)
        }
    };
    let rotation = rest * power(rest.inverse() * goal, constraint.weight.into());
    pose[constraint.node].rotation = rotation.as_quat().to_array();
}

/// The twist of the swing–twist decomposition of `rotation`.
fn twist_about(rotation: DQuat, axis: DVec3) -> DQuat {
    let twist = rotation.xyz().project_onto_normalized(axis).extend(rotation.w);
    DQuat::from_vec4(if twist.length_squared() < TINY_SQUARED.into() { DVec4::W } else { twist.normalize() })
}

/// The source's origin, in the space of the node's parent. Aiming there holds under any scale above.
fn source_in_parent(checked: &CheckedConstraint, pose: &[Transform]) -> DVec3 {
    let CheckedConstraint { up, down, .. } = checked;
    let common = up.iter().fold(DVec3::ZERO, |point, &node| pose[node].affine().transform_point3(point));
    down.iter().fold(common, |point, &node| {
        let (translation, rotation, scale) = pose[node].parts();
        let unscale = scale.map(|scale| if scale * scale < TINY_SQUARED.into() { 0.0 } else { 1.0 / scale });
        unscale * (rotation.inverse() * (point - translation))
    })
}
