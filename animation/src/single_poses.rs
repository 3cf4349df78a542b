//! The poses that are played alone: the T-pose and the IK pose.

use std::sync::Arc;

use glam::DVec3;
use tassel_model::animator::{Animator, Layer, Playable};
use tassel_model::clip::Clip;
use tassel_model::description::{Description, HumanBone};
use tassel_model::error::{Error, Result, invalid};
use tassel_model::skeleton::Skeleton;
use tassel_model::transform::Transform;

use crate::bind::{Binding, LIMBS, TPose};
use crate::play::play_layers;

/// A joint counts as straight while it lies within this share of the limb's length from the limb's line.
const STRAIGHT: f64 = 0.005;

/// The first frame of `clip`, played alone on `description`, as [`Description::t_pose`] takes it.
///
/// # Errors
/// If the skeleton or the clip is damaged, or the clip matches no node.
pub fn t_pose_from_clip(description: &Description, clip: &Clip) -> Result<Vec<Transform>> {
    play_alone(description, Arc::new(clip.clone()), "T-pose")
}

/// The way that each elbow and knee points when it bends: a unit vector in the avatar's space for each of the lower
/// arms and lower legs that it has.
///
/// They are read from the first frame of `ik_pose`, or without one from the rest pose. A straight elbow points back,
/// and a straight knee forwards.
///
/// # Errors
/// If the skeleton or the clip is damaged, or the clip matches no node.
pub fn bend_directions(description: &Description, ik_pose: Option<&Clip>) -> Result<Vec<(HumanBone, [f32; 3])>> {
    let skeleton = Skeleton::new(description, "avatar")?;
    let matrices = skeleton.worlds(&match ik_pose {
        Some(clip) => play_alone(description, Arc::new(clip.clone()), "IK pose")?,
        None => skeleton.rest_pose(),
    });
    let Some(t_pose) = TPose::of_avatar(&skeleton) else { return Ok(Vec::new()) };
    let bend = |(joints, pointing): ([HumanBone; 3], DVec3)| {
        let [root, joint, end] =
            joints.map(|bone| description.humanoid.get(bone).map(|node| matrices[node].translation));
        let limb = end? - root?;
        let bulge = (joint? - root?).reject_from_normalized(limb.normalize_or_zero());
        let usual = t_pose.facing.inverse() * if pointing == DVec3::NEG_Y { DVec3::Z } else { DVec3::NEG_Z };
        let direction = if bulge.length() > STRAIGHT * limb.length() { bulge.normalize_or(usual) } else { usual };
        Some((joints[1], direction.as_vec3().to_array()))
    };
    Ok(LIMBS.into_iter().filter_map(bend).collect())
}

fn play_alone(description: &Description, clip: Arc<Clip>, role: &str) -> Result<Vec<Transform>> {
    let animator = Animator::new([Layer::new(Playable::Base, clip)]);
    let binding = Binding::new(description, &animator).map_err(|error| match error {
        Error::Invalid { place, cause, .. } => invalid(place.replacen("layer 0", role, 1), cause),
        other => other,
    })?;
    let mut pose: Vec<Transform> = description.nodes.iter().map(|node| node.rest).collect();
    play_layers(&binding, binding.controls(), &mut pose);
    Ok(pose)
}
