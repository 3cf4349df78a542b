//! Plays one humanoid's clip on another.
//!
//! With both in a T-pose facing +Z, a bone turns relative to the humanoid bone above it as the source's does. The
//! source's rotation is taken over every node between the two, so twist bones, bones that the avatar lacks, and motion
//! above the hips are all passed on.

use std::collections::BTreeMap;

use glam::{DAffine3, DMat3, DQuat, DVec3};
use tassel_model::clip::Property;
use tassel_model::description::HumanBone;
use tassel_model::skeleton::Skeleton;

use super::channel::{Channel, ClipNode, Factor, Source, Target};
use super::check::Tracks;
use super::detached::add_detached_bones;
use super::neutral::Basis;
use super::t_pose::TPose;
use crate::geometry::reflect;

/// A bone without a curve goes to the avatar's own rest if the source rests within this angle of it (2.5°, half of
/// what a limb of two bones may be off). Otherwise it follows the source, as from an A-pose to a T-pose.
const SAME_REST: f64 = 0.0436;
/// Hips without a curve stay at the avatar's own rest if the source's rest within this many metres of standing.
const SAME_PLACE: f64 = 0.05;

#[derive(Clone, Copy)]
pub(super) struct Humanoid<'a> {
    pub skeleton: &'a Skeleton<'a>,
    pub t_pose: &'a TPose,
}

impl Humanoid<'_> {
    /// The rotation of a node in the T-pose, or of the whole skeleton.
    fn rotation(&self, node: Option<usize>) -> DQuat {
        node.map_or(self.t_pose.facing, |node| self.t_pose.rotations[node])
    }
}

/// A rotation for each of the avatar's humanoid bones, and a translation for its hips and its detached bones.
pub(super) fn retarget(source: Humanoid, avatar: Humanoid, tracks: &Tracks) -> BTreeMap<Target, Channel> {
    let source_bones = &source.skeleton.description.humanoid;
    let bones = &avatar.skeleton.description.humanoid;
    let shared: BTreeMap<usize, usize> =
        bones.iter().filter_map(|(bone, node)| Some((node, source_bones.get(bone)?))).collect();
    let mut channels = BTreeMap::new();
    let mut insert = |node, property, source: Option<Source>| {
        let target = Target { node, property };
        channels.insert(target, source.map_or_else(|| Channel::rest(avatar.skeleton, target), Channel::new));
    };
    for (bone, node) in bones.iter() {
        insert(node, Property::Rotation, rotation(source, avatar, tracks, &shared, node));
        if let Some(&source_hips) = shared.get(&node).filter(|_| bone == HumanBone::Hips) {
            insert(node, Property::Translation, hips_translation(source, source_hips, avatar, node, tracks));
        }
    }
    add_detached_bones(avatar.skeleton, avatar.t_pose, &mut channels);
    channels
}

/// `shared` gives the source's node for each of the avatar's bones that both have. `None` leaves `node` at rest.
///
/// The *anchor* is the nearest shared bone above `node`. Let A and N be the rotations of anchor and node in a T-pose,
/// and L the product of the local rotations between them. Then A·L·N⁻¹ is the bone's departure from the T-pose, in
/// axes that both skeletons share. Making the avatar's equal the source's gives L = A⁻¹·A′·L′·N′⁻¹·N, where a prime
/// marks the source. The avatar's nodes between the two stay at rest, so they are divided out on the left.
fn rotation(
    source: Humanoid,
    avatar: Humanoid,
    tracks: &Tracks,
    shared: &BTreeMap<usize, usize>,
    node: usize,
) -> Option<Source> {
    let source_node = *shared.get(&node)?;
    let parent = avatar.skeleton.nodes[node].parent;
    let anchor = avatar.skeleton.lineage(parent).find(|ancestor| shared.contains_key(ancestor));
    let source_anchor = anchor.map(|anchor| shared[&anchor]);

    let (up, down) = source.skeleton.route(source_anchor, Some(source_node));
    let factor = |node: usize, inverse| Factor {
        track: tracks.get(&Target { node, property: Property::Rotation }).copied(),
        rest: source.skeleton.nodes[node].rest.parts().1,
        mirror: source.t_pose.mirrors[node],
        inverse,
    };
    let factors: Vec<_> =
        up.into_iter().map(|node| factor(node, true)).chain(down.into_iter().map(|node| factor(node, false))).collect();

    let rest_of = |node: usize| reflect(avatar.skeleton.nodes[node].rest.parts().1, avatar.t_pose.mirrors[node]);
    let between: DQuat = avatar.skeleton.route(anchor, parent).1.into_iter().map(rest_of).product();
    let before = (avatar.rotation(anchor) * between).inverse() * source.rotation(source_anchor);
    let after = source.t_pose.rotations[source_node].inverse() * avatar.t_pose.rotations[node];

    if factors.iter().all(|factor| factor.track.is_none()) {
        let source_rest: DQuat = factors.iter().map(|factor| factor.term(factor.rest)).product();
        if (before * source_rest * after).angle_between(rest_of(node)) < SAME_REST {
            return None;
        }
    }
    Some(Source::Rotation { before, factors, after, mirror: avatar.t_pose.mirrors[node] })
}

/// The hips' offset from rest, turned to the avatar's facing and scaled to its height.
fn hips_translation(
    source: Humanoid,
    source_hips: usize,
    avatar: Humanoid,
    hips: usize,
    tracks: &Tracks,
) -> Option<Source> {
    let clip_node = |node: usize| {
        // The hips' own rotation and scale do not move them.
        let moves_hips = |property| node != source_hips || property == Property::Translation;
        let track = |property| tracks.get(&Target { node, property }).copied().filter(|_| moves_hips(property));
        ClipNode {
            tracks: [Property::Translation, Property::Rotation, Property::Scale].map(track),
            rest: source.skeleton.nodes[node].rest,
        }
    };
    let lineage: Vec<ClipNode> = source.skeleton.lineage(Some(source_hips)).map(clip_node).collect();

    let (own, theirs) = (avatar.t_pose, source.t_pose);
    let (scale, their_hips) = proportions(own, theirs);
    let hips_node = &avatar.skeleton.nodes[hips];
    let to_parent = hips_node.parent.map_or(DMat3::IDENTITY, |parent| own.rest[parent].matrix3.inverse());
    let linear = to_parent * DMat3::from_quat(own.facing.inverse() * theirs.facing) * scale;
    // Where the source stands, the avatar must stand too.
    let standing = hips_node.rest.parts().0 + to_parent * (own.hips - own.rest[hips].translation);
    let to_target = DAffine3::from_mat3_translation(linear, standing - linear * their_hips);
    let is_animated = lineage.iter().any(|node| node.tracks != [None; 3]);
    // A rest that is itself a crouch needs no track to be one.
    let is_displaced = matches!(theirs.basis, Basis::Unrotated | Basis::Estimate)
        || theirs.basis == Basis::Bind
            && theirs.rest[source_hips].translation.distance(their_hips) * scale > SAME_PLACE;
    ((is_animated || is_displaced) && to_target.is_finite()).then_some(Source::HipsTranslation { lineage, to_target })
}

/// How much larger the avatar is than the source, and where the source's hips are when it stands.
pub(super) fn proportions(own: &TPose, theirs: &TPose) -> (f64, DVec3) {
    let ratio = |own: Option<f64>, theirs: Option<f64>| Some(own? / theirs?);
    let by_legs = ratio(own.leg_height, theirs.leg_height);
    // An estimated foot has no true slope, so it cannot be compared with the avatar's.
    if !own.is_placed && !theirs.is_placed || theirs.basis == Basis::Estimate {
        return (ratio(own.hip_height, theirs.hip_height).or(by_legs).unwrap_or(1.0), theirs.hips);
    }
    // Joints do not tell how thick soles are. Taken to be in proportion, they put both on the floor at once.
    let scale = ratio(own.toe_height, theirs.toe_height).or(by_legs).unwrap_or(1.0);
    let heights = own.hip_height.zip(theirs.hip_height).filter(|_| theirs.is_placed);
    let rise = heights.map_or(0.0, |(own, theirs)| own / scale - theirs);
    (scale, theirs.hips + theirs.facing.inverse() * DVec3::Y * rise)
}
