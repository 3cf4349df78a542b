//! Tells an odd rest that a clip's keys made from one that a rigger meant.

use std::collections::BTreeSet;

use glam::{DQuat, DVec3};
use tassel_model::clip::{Clip, Property, rests_in_a_frame};
use tassel_model::description::HumanBone::{self, *};
use tassel_model::skeleton::Skeleton;

use super::channel::is_still;
use super::figure::{ASKEW, Figure, NO_TURN};
use super::ground::Ground;
use super::straighten::square;

/// What a clip's keys say of its skeleton's rest.
pub(super) struct Keys<'a> {
    skeleton: &'a Skeleton<'a>,
    clip: &'a Clip,
    /// Whether the rest is one of its frames.
    pub hold_rest: bool,
}

impl<'a> Keys<'a> {
    /// `skeleton` is `clip`'s.
    pub fn new(skeleton: &'a Skeleton<'a>, clip: &'a Clip) -> Self {
        Self { skeleton, clip, hold_rest: rests_in_a_frame(skeleton.nodes, &clip.tracks) }
    }

    /// Whether the rest of `bone`, or of a node above it, is the clip's doing.
    pub fn posed(&self, bone: HumanBone, property: Property) -> bool {
        let mut lineage: Vec<usize> = self.skeleton.lineage(self.skeleton.description.humanoid.get(bone)).collect();
        lineage.sort_unstable();
        let mut tracks = self.clip.tracks.iter().filter(|track| track.property == property);
        self.hold_rest && tracks.any(|track| lineage.binary_search(&track.node).is_ok())
    }

    /// The nodes above the hips that turn in the clip, so that their rest is as much a pose as a bone's.
    pub fn turning_roots(&self) -> Vec<usize> {
        let tracks = self.clip.tracks.iter().filter(|track| track.property == Property::Rotation);
        let turning: BTreeSet<usize> = tracks.filter(|track| !is_still(track)).map(|track| track.node).collect();
        let above = self.skeleton.lineage(self.skeleton.description.humanoid.get(Hips)).skip(1);
        above.filter(|node| turning.contains(node)).collect()
    }

    /// Whether they bend its knees, or take its arms from a T-pose or an A-pose. A rigger might have done as much.
    pub fn bend(&self, rest: &Figure) -> bool {
        !rest.has_straight_legs() && self.posed(LeftLowerLeg, Property::Rotation)
            || !rest.has_arms_spread() && self.posed(LeftUpperArm, Property::Rotation)
    }

    /// Whether they carry the whole body to `rest` from `bound`, which is in the file's own axes.
    pub fn carry(&self, bound: &Figure, rest: &Figure) -> bool {
        let Some(hips) = rest.bones.get(Hips).filter(|_| self.hold_rest && bound.up() == DVec3::Y) else {
            return false;
        };
        let near = 0.05 * rest.leg_length().unwrap_or(0.0);
        let is_turned = bound.rotations[hips].angle_between(rest.rotations[hips]) > NO_TURN;
        let is_moved = bound.positions[hips].distance(rest.positions[hips]) > near;
        is_turned && self.posed(Hips, Property::Rotation) || is_moved && self.posed(Hips, Property::Translation)
    }

    /// Whether they turn a rig whose bones have the world's axes. Spread arms and legs alone are an A-pose.
    pub fn turn_from(&self, unrotated: &Figure, rest: &Figure) -> bool {
        let is_turned = |(bone, node): (HumanBone, usize)| {
            let counts = match bone {
                // Hips may be turned only to undo an armature that is Z-up.
                Hips => unrotated.up() == rest.up() || unrotated.up() == DVec3::Y,
                LeftUpperArm | RightUpperArm | LeftUpperLeg | RightUpperLeg => false,
                _ => bone.is_required(),
            };
            let angle = self.skeleton.nodes[node].rest.parts().1.angle_between(DQuat::IDENTITY);
            counts && angle > NO_TURN && self.posed(bone, Property::Rotation)
        };
        rest.bones.iter().any(is_turned)
    }

    /// Whether they lay `rest` flat, where it looks like one that stands in a file that is not Y-up.
    pub fn lie(&self, rest: &Figure, ground: &Ground) -> bool {
        let is_above_floor = rest.position(Hips).is_some_and(|hips| ground.height_of(hips, DVec3::Y) > 0.04);
        let is_flat = rest.up() != DVec3::Y && is_above_floor;
        // Another clip of the file may have laid it there, if its feet are on no floor of their own.
        let is_afoot = rest.position(Hips).is_some_and(|hips| (0.8..2.0).contains(&ground.height_of(hips, rest.up())));
        is_flat && (!is_afoot || self.posed(Hips, Property::Rotation)) && ground.up(Some(rest.up())) == DVec3::Y
    }

    /// Whether they turn `rest` to face along none of its armature's axes.
    pub fn face_askew(&self, rest: &Figure, ground: &Ground) -> bool {
        let yaw = rest.facing(rest.up()) * ground.facing(rest.up()).inverse();
        self.posed(Hips, Property::Rotation) && yaw.angle_between(square(yaw)) > ASKEW
    }
}
