//! Twist for a humanoid's forearms and thighs.

use crate::description::HumanBone::*;
use crate::description::{Axis, Constraint, ConstraintKind, Description, Dispersal, Twist};
use crate::error::Result;
use crate::skeleton::{Skeleton, axis_vector};

/// Sets up each forearm and thigh that has twist bones, and returns how many limbs that is.
///
/// Bones in the line from elbow to hand, or from hip to knee, get a weighted [`Twist`]. A bone beside that line with
/// `twist` or `roll` in its name gets a roll [`Constraint`], weighted by how far along it lies. What already has a
/// twist or a constraint is left alone, so a second call adds nothing.
///
/// # Errors
/// If the skeleton is damaged.
pub fn add_humanoid_twists(description: &mut Description) -> Result<usize> {
    let skeleton = Skeleton::new(description, "avatar")?;
    let mut twists = Vec::new();
    let mut constraints = Vec::new();
    let mut limbs = 0;
    for (root, end) in [
        (LeftLowerArm, LeftHand),
        (RightLowerArm, RightHand),
        (LeftUpperLeg, LeftLowerLeg),
        (RightUpperLeg, RightLowerLeg),
    ] {
        let Some((root, end)) = description.humanoid.get(root).zip(description.humanoid.get(end)) else { continue };
        let (above, line) = skeleton.route(Some(root), Some(end));
        if !above.is_empty() || description.twists.iter().any(|twist| line.contains(&twist.end)) {
            continue;
        }
        let before = twists.len() + constraints.len();
        if line.len() > 1 {
            twists.push(Twist { extend_end: true, dispersal: Dispersal::Weighted(0.5), ..Twist::new(root, end) });
        } else {
            constraints.extend(side_bones(&skeleton, root, end));
        }
        limbs += usize::from(twists.len() + constraints.len() > before);
    }
    description.twists.extend(twists);
    description.constraints.extend(constraints);
    Ok(limbs)
}

/// A roll constraint for each twist bone that is a sibling of `end`.
fn side_bones<'a>(skeleton: &'a Skeleton, root: usize, end: usize) -> impl Iterator<Item = Constraint> + 'a {
    let limb = skeleton.nodes[end].rest.parts().0;
    skeleton.nodes.iter().enumerate().filter_map(move |(index, node)| {
        if node.parent != Some(root) || index == end {
            return None;
        }
        let name = node.name.to_lowercase();
        let is_free = skeleton.description.constraints.iter().all(|constraint| constraint.node != index);
        let (translation, rotation, _) = node.rest.parts();
        let share = (translation.dot(limb) / limb.length_squared()).min(1.0);
        let alignment = |axis: &Axis| (rotation * axis_vector(*axis)).dot(limb).abs();
        let axes = [Axis::PositiveX, Axis::PositiveY, Axis::PositiveZ];
        let axis = axes.into_iter().max_by(|a, b| alignment(a).total_cmp(&alignment(b)))?;
        // A twist bone that starts at the joint itself covers the whole limb, and takes half.
        let weight = if share > 0.05 { share as f32 } else { 0.5 };
        (is_free && (name.contains("twist") || name.contains("roll")))
            .then_some(Constraint { weight, ..Constraint::new(index, end, ConstraintKind::Roll(axis)) })
    })
}
