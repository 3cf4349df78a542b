//! Where the floor is, going by a clip's motion, since a posed rest does not tell.
//!
//! Heights here are in lengths of a leg.

use std::ops::Range;

use glam::{DAffine3, DQuat, DVec3};
use tassel_model::clip::Clip;
use tassel_model::description::HumanBone::{self, *};
use tassel_model::skeleton::Skeleton;

use super::figure::{Figure, body_nodes, facing};

/// How many frames of a clip are looked at.
const SAMPLES: u16 = 17;
/// A body whose lowest joint is this near to a floor is on it.
const TOUCHING: f64 = 0.15;
/// The hips of someone who lies are at least this high.
const LYING: f64 = 0.05;
/// The hips of someone who is on their feet are at least this high.
const AFOOT: f64 = 0.35;
/// Hips this near to the origin, along the floor, are over it. At twice the distance they have left it.
const OVER_ORIGIN: f64 = 0.25;
/// How high the ankles of someone who stands are: usually, and at the least and most.
const ANKLE_HEIGHT: f64 = 0.12;
const ANKLE_HEIGHTS: Range<f64> = 0.08..0.16;
/// Hips this high are over legs that carry them.
const STANDING: f64 = 0.8;

pub(super) struct Ground {
    /// The armature's own space, or the skeleton's if the top node is a bone or travels.
    armature: DAffine3,
    /// In each frame, the position of each humanoid bone.
    frames: Vec<Vec<(HumanBone, DVec3)>>,
    pub leg: f64,
}

impl Ground {
    /// Without a clip, the rest pose is the only frame.
    pub fn new(skeleton: &Skeleton, clip: Option<&Clip>, leg: f64) -> Self {
        let bones = &skeleton.description.humanoid;
        let hips = bones.get(Hips);
        let top = skeleton.lineage(hips).skip(1).last();
        let mut pose = skeleton.rest_pose();
        let mut armature = top.map_or(DAffine3::IDENTITY, |top| pose[top].affine());
        // The body alone is posed, however much else the clip moves.
        let is_body = body_nodes(skeleton);
        let order: Vec<usize> = skeleton.order.iter().copied().filter(|&node| is_body[node]).collect();
        let body_clip = clip.map(|clip| {
            let tracks = clip.tracks.iter().filter(|track| is_body.get(track.node) == Some(&true));
            Clip::new("", clip.skeleton.clone(), tracks.cloned().collect())
        });
        let duration = body_clip.as_ref().map_or(0.0, Clip::duration);
        let mut worlds = vec![DAffine3::IDENTITY; pose.len()];
        let mut frames = Vec::new();
        for sample in 0..if clip.is_some() { SAMPLES } else { 1 } {
            if let Some(clip) = &body_clip {
                clip.sample(f64::from(duration) * f64::from(sample) / f64::from(SAMPLES - 1), &mut pose);
            }
            for &node in &order {
                let above = skeleton.nodes[node].parent.map_or(DAffine3::IDENTITY, |parent| worlds[parent]);
                worlds[node] = above * pose[node].affine();
            }
            if top.is_some_and(|top| !worlds[top].abs_diff_eq(armature, 1e-4)) {
                armature = DAffine3::IDENTITY;
            }
            frames.push(bones.iter().map(|(bone, node)| (bone, worlds[node].translation)).collect());
        }
        Self { armature, frames, leg }
    }

    /// The height above the origin of the lowest of `bones`.
    fn height_in(&self, frame: &[(HumanBone, DVec3)], bones: &[HumanBone], up: DVec3) -> f64 {
        let chosen = frame.iter().filter(|(bone, _)| bones.contains(bone));
        chosen.map(|(_, position)| position.dot(up) / self.leg).fold(f64::INFINITY, f64::min)
    }

    /// That height in each frame, from the lowest frame up.
    fn heights(&self, bones: &[HumanBone], up: DVec3) -> Vec<f64> {
        let mut heights: Vec<f64> = self.frames.iter().map(|frame| self.height_in(frame, bones, up)).collect();
        heights.sort_by(f64::total_cmp);
        heights
    }

    /// The point of the floor that the skeleton was made on: its armature's origin, unless the file's is nearer.
    pub fn origin(&self, up: DVec3) -> DVec3 {
        let lowest = self.heights(HumanBone::ALL, up)[0];
        let own = self.armature.translation;
        if (own.dot(up) / self.leg - lowest).abs() < lowest.abs() + TOUCHING { own } else { DVec3::ZERO }
    }

    /// The height of `point` above the floor.
    pub fn height_of(&self, point: DVec3, up: DVec3) -> f64 {
        (point - self.origin(up)).dot(up) / self.leg
    }

    /// Whether the clip starts over the origin, and `point` is away from there.
    pub fn has_travelled_to(&self, point: DVec3, up: DVec3) -> bool {
        let origin = self.origin(up);
        let distance = |point: DVec3| (point - origin).reject_from_normalized(up).length() / self.leg;
        let start = self.frames[0].iter().find(|(bone, _)| *bone == Hips);
        start.is_some_and(|&(_, hips)| distance(hips) < OVER_ORIGIN) && distance(point) > 2.0 * OVER_ORIGIN
    }

    /// The least height above the floor that one of `bones` comes to.
    pub fn lowest(&self, bones: &[HumanBone], up: DVec3) -> f64 {
        self.heights(bones, up)[0] + self.height_of(DVec3::ZERO, up)
    }

    /// The median height above the floor of the lowest of `bones`.
    fn usual(&self, bones: &[HumanBone], up: DVec3) -> f64 {
        self.heights(bones, up)[self.frames.len() / 2] + self.height_of(DVec3::ZERO, up)
    }

    fn is_on_floor(&self, up: DVec3, least_hips: f64) -> bool {
        self.usual(HumanBone::ALL, up).abs() < TOUCHING && self.usual(&[Hips], up) > least_hips
    }

    /// Every format is read as Y-up, so another axis needs proof. `hint` is the one that the bones suggest.
    pub fn up(&self, hint: Option<DVec3>) -> DVec3 {
        if hint == Some(DVec3::Y) || self.is_on_floor(DVec3::Y, LYING) {
            return DVec3::Y;
        }
        let is_under_y = self.usual(HumanBone::ALL, DVec3::Y) < -2.0 * TOUCHING;
        let lands_on_y =
            self.lowest(HumanBone::ALL, DVec3::Y).abs() < TOUCHING && self.lowest(&[Hips], DVec3::Y) > AFOOT;
        match hint {
            _ if lands_on_y => DVec3::Y,
            Some(hint) if self.is_on_floor(hint, if is_under_y { LYING } else { AFOOT }) => hint,
            _ if self.is_on_floor(DVec3::Z, AFOOT) => DVec3::Z,
            _ => DVec3::Y,
        }
    }

    /// Turns the armature's front to +Z. Y-up and Z-up tools alike have a character's left along +X.
    pub fn facing(&self, up: DVec3) -> DQuat {
        let left = self.armature.matrix3.x_axis.normalize_or_zero();
        facing(if left.dot(up).abs() < 0.1 { left } else { DVec3::X }, up)
    }

    /// The median height of the lower ankle in the frames that stand, or the usual height if none does.
    fn ankle_height(&self, up: DVec3) -> f64 {
        let origin = self.height_of(DVec3::ZERO, up);
        let standing = self.frames.iter().filter(|frame| self.height_in(frame, &[Hips], up) + origin > STANDING);
        let ankles = standing.map(|frame| self.height_in(frame, &[LeftFoot, RightFoot], up) + origin);
        let mut planted: Vec<f64> = ankles.filter(|height| ANKLE_HEIGHTS.contains(height)).collect();
        planted.sort_by(f64::total_cmp);
        planted.get(planted.len() / 2).copied().unwrap_or(ANKLE_HEIGHT)
    }

    /// Moves a figure that is upright along `up` onto the floor, with its pelvis over `spot`.
    pub fn place(&self, figure: &mut Figure, spot: DVec3, up: DVec3) {
        let Some((ankles, pelvis)) = figure.lowest(&[LeftFoot, RightFoot], up).zip(figure.pelvis()) else { return };
        let rise = self.origin(up).dot(up) + self.ankle_height(up) * self.leg - ankles;
        let shift = (spot - pelvis).reject_from_normalized(up) + up * rise;
        figure.positions.iter_mut().for_each(|position| *position += shift);
    }
}
