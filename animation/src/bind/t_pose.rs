//! A humanoid brought to a T-pose that faces +Z.

use glam::{DAffine3, DQuat, DVec3};
use tassel_model::clip::Clip;
use tassel_model::description::HumanBone::{self, *};
use tassel_model::skeleton::Skeleton;

use super::figure::{Figure, LIMBS};
use super::neutral::{Basis, Neutral};
use crate::geometry::shortest_arc;

/// What retargeting needs to know of a humanoid.
pub(crate) struct TPose {
    /// Turns the skeleton's space so that it stands on +Y and faces +Z.
    pub facing: DQuat,
    /// Each node's rotation in the T-pose, after `facing`.
    pub rotations: Vec<DQuat>,
    /// The signs of the scales above each node, which mirror its rotation.
    pub mirrors: Vec<DVec3>,
    /// Each node's transform at rest, in the skeleton's own space.
    pub rest: Vec<DAffine3>,
    /// Where the hips stand, in the skeleton's own space.
    pub hips: DVec3,
    /// The height of the hips above the origin, if that is the floor.
    pub hip_height: Option<f64>,
    /// The height of the hips above the ankles.
    pub leg_height: Option<f64>,
    /// The height of the hips above the toes.
    pub toe_height: Option<f64>,
    /// Whether `hips` and `hip_height` come from the length of the legs, for want of a rest that stands on the floor.
    pub is_placed: bool,
    pub(super) basis: Basis,
    /// Each node's position and rotation when it stands, with its limbs as they were made, in the skeleton's own space.
    pub(super) standing: Vec<(DVec3, DQuat)>,
}

impl TPose {
    /// `None` for an avatar without hips.
    pub fn of_avatar(skeleton: &Skeleton) -> Option<Self> {
        skeleton.description.humanoid.get(Hips)?;
        Self::new(skeleton, Neutral::of_avatar(skeleton))
    }

    /// `skeleton` is `clip`'s. `None` if it has no hips.
    pub(super) fn of_source(skeleton: &Skeleton, clip: &Clip) -> Option<Self> {
        skeleton.description.humanoid.get(Hips)?;
        Self::new(skeleton, Neutral::of_source(skeleton, clip))
    }

    fn new(skeleton: &Skeleton, neutral: Neutral) -> Option<Self> {
        let authored = skeleton.description.t_pose.as_deref().map(|pose| Figure::new(skeleton, pose));
        let figure = authored.as_ref().unwrap_or(&neutral.figure);
        let up = figure.up();
        let facing = figure.facing(up);

        // Each limb bone is swung onto its axis, starting from the correction of the bone above it.
        let mut corrections = vec![None; skeleton.nodes.len()];
        for (joints, goal) in LIMBS.into_iter().filter(|_| authored.is_none()) {
            let mut correction = facing;
            for pair in joints.windows(2) {
                if let Some((head, direction)) = figure.bones.get(pair[0]).zip(figure.direction(pair[0], pair[1])) {
                    correction = shortest_arc(correction * direction, goal, DVec3::Z) * correction;
                    corrections[head] = Some(correction);
                }
            }
        }
        for &node in &skeleton.order {
            corrections[node] =
                corrections[node].or(skeleton.nodes[node].parent.and_then(|parent| corrections[parent]));
        }
        let corrected = |(rotation, correction): (&DQuat, Option<DQuat>)| correction.unwrap_or(facing) * *rotation;

        let height = figure.position(Hips)?.dot(up);
        let above = |bones: &[HumanBone]| Some(height - figure.lowest(bones, up)?).filter(|&drop| drop > 0.0);
        let leg_height = above(&[LeftFoot, RightFoot]);
        // Some skeletons have their origin at the hips, or stand far above it.
        let is_on_floor = height > 0.0 && leg_height.is_none_or(|legs| (0.8 * legs..2.0 * legs).contains(&height));
        Some(Self {
            facing,
            rotations: figure.rotations.iter().zip(corrections).map(corrected).collect(),
            mirrors: figure.mirrors.clone(),
            rest: skeleton.worlds(&skeleton.rest_pose()),
            hips: neutral.figure.position(Hips)?,
            hip_height: is_on_floor.then_some(height),
            leg_height,
            toe_height: above(&[LeftToes, RightToes]),
            is_placed: neutral.is_placed,
            basis: neutral.basis,
            standing: neutral.figure.positions.iter().copied().zip(neutral.figure.rotations.iter().copied()).collect(),
        })
    }

    /// What the author of a clip with this skeleton should know.
    pub(super) fn doubt(&self) -> Option<&'static str> {
        match self.basis {
            Basis::Rest | Basis::Bind => None,
            Basis::GroundedRest => Some(
                "its skeleton's rest pose does not stand on the floor, facing along an axis, so its hip height is \
                 taken from its legs",
            ),
            Basis::Unrotated => Some(
                "its skeleton rests in mid-motion, so its T-pose is taken as its bones without rotations, and its hip \
                 height from its legs",
            ),
            Basis::Estimate => Some(
                "its skeleton rests in mid-motion, so its T-pose and hip height are estimated, and the spine, \
                 shoulders, feet and thumbs may be off: export it with its skin, or resting in a T-pose",
            ),
        }
    }
}
