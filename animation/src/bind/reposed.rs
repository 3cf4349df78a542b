//! A clip of the avatar's own skeleton, from a file in which that rests in another pose.
//!
//! Its local transforms mean the same on the avatar, so they are played as they are. It is still a humanoid's clip,
//! which poses the whole body.

use std::collections::BTreeMap;

use glam::DVec4;
use tassel_model::clip::{Clip, Property, rests_in_a_frame};
use tassel_model::description::HumanBone;

use super::channel::{Channel, Source, Target, is_still, read_property};
use super::check::Tracks;
use super::figure::{Figure, body_nodes};
use super::matching::match_nodes;
use super::neutral::Basis;
use super::retarget::Humanoid;

/// Files round a bone's offset by up to this share of the leg's length.
const SAME_PLACE: f64 = 5e-4;
/// They round a rotation or a scale by up to this.
const SAME_VALUE: f64 = 1e-3;
/// The T-poses made from two standing poses of one skeleton differ by up to this (15°).
const SAME_AXES: f64 = 0.26;

const PROPERTIES: [Property; 3] = [Property::Translation, Property::Rotation, Property::Scale];

/// The clip's channels, if its skeleton has the avatar's bones: the same names, tree, lengths and axes.
pub(super) fn bind_reposed(
    source: Humanoid,
    avatar: Humanoid,
    clip: &Clip,
    tracks: &Tracks,
) -> Option<BTreeMap<Target, Channel>> {
    let is_source_posed = rests_posed(source) || rests_in_a_frame(source.skeleton.nodes, &clip.tracks);
    let is_known = |humanoid: Humanoid, is_posed: bool| !is_posed || humanoid.t_pose.basis == Basis::Bind;
    let is_avatar_posed = rests_posed(avatar);
    let are_t_poses_known = is_known(source, is_source_posed) && is_known(avatar, is_avatar_posed);
    let is_posed = is_source_posed || is_avatar_posed;
    let comparison = Comparison::new(source, avatar, tracks, is_posed)?;
    (comparison.has_same_body(clip) && comparison.has_same_axes(are_t_poses_known)).then(|| comparison.channels(clip))
}

/// The rest may be a frame of any clip of the file, even one in which the arms merely hang.
fn rests_posed(humanoid: Humanoid) -> bool {
    let rest = Figure::new(humanoid.skeleton, &humanoid.skeleton.rest_pose());
    humanoid.t_pose.basis != Basis::Rest || !rest.stands() || !rest.has_arms_spread()
}

struct Comparison<'a> {
    source: Humanoid<'a>,
    avatar: Humanoid<'a>,
    tracks: &'a Tracks,
    /// Whether either rest is known to be a moment of some motion.
    is_posed: bool,
    /// The avatar's node for each of the source's.
    twins: Vec<Option<usize>>,
    /// Whether each of the source's nodes is a humanoid bone, or above one.
    is_body: Vec<bool>,
    /// The source's hips, and then the nodes above them.
    hips_lineage: Vec<usize>,
    /// Points that are nearer than this, in metres, are one.
    near: f64,
}

impl<'a> Comparison<'a> {
    fn new(source: Humanoid<'a>, avatar: Humanoid<'a>, tracks: &'a Tracks, is_posed: bool) -> Option<Self> {
        let lineage = |humanoid: Humanoid| -> Vec<usize> {
            humanoid.skeleton.lineage(humanoid.skeleton.description.humanoid.get(HumanBone::Hips)).collect()
        };
        let [hips_lineage, own_lineage] = [source, avatar].map(lineage);
        let mut twins = match_nodes(source.skeleton, avatar.skeleton);
        if hips_lineage.len() != own_lineage.len() || twins[hips_lineage[0]] != Some(own_lineage[0]) {
            return None;
        }
        // An armature is named after its file or its take.
        hips_lineage.iter().zip(own_lineage).for_each(|(&node, own)| twins[node] = Some(own));
        let is_body = body_nodes(source.skeleton);
        let near = SAME_PLACE * avatar.t_pose.leg_height?;
        Some(Self { source, avatar, tracks, is_posed, twins, is_body, hips_lineage, near })
    }

    /// The avatar's node for `node`, if it hangs from the same parent.
    fn twin(&self, node: usize) -> Option<usize> {
        let parent = self.source.skeleton.nodes[node].parent.map(|parent| self.twins[parent]);
        self.twins[node].filter(|&twin| self.avatar.skeleton.nodes[twin].parent.map(Some) == parent)
    }

    /// Whether `value` is the avatar's rest at `target`, but for rounding.
    fn is_own_rest(&self, target: Target, value: DVec4) -> bool {
        let node = &self.avatar.skeleton.nodes[target.node];
        let rest = read_property(&node.rest, target.property);
        match target.property {
            Property::Translation => {
                let change = (value - rest).truncate();
                let in_metres = |parent: usize| self.avatar.t_pose.rest[parent].transform_vector3(change);
                node.parent.map_or(change, in_metres).length() <= self.near
            }
            Property::Rotation => value.distance(rest).min(value.distance(-rest)) <= SAME_VALUE,
            Property::Scale => value.distance(rest) <= SAME_VALUE * rest.length(),
        }
    }

    fn rests_alike(&self, node: usize, twin: usize, property: Property) -> bool {
        let value = read_property(&self.source.skeleton.nodes[node].rest, property);
        self.is_own_rest(Target { node: twin, property }, value)
    }

    /// Whether the two differ in nothing but a pose: the rotations of bones, where the hips are, and what the clip
    /// stretches.
    fn has_same_body(&self, clip: &Clip) -> bool {
        (0..self.twins.len()).filter(|&node| self.is_body[node]).all(|node| {
            let rank = self.hips_lineage.iter().position(|&above| above == node);
            let may_differ = |property| match (rank, property) {
                (_, Property::Scale) | (None, Property::Translation) => {
                    let track = self.tracks.get(&Target { node, property });
                    self.is_posed && track.is_some_and(|&track| !is_still(&clip.tracks[track]))
                }
                (None, Property::Rotation) => true,
                (Some(0), Property::Rotation) => true,
                (Some(0), Property::Translation) => self.is_posed,
                // An armature that is turned or moved for good is another, and the avatar keeps its own.
                (Some(_), _) => self.is_posed && self.tracks.contains_key(&Target { node, property }),
            };
            let is_alike =
                |twin| PROPERTIES.into_iter().all(|part| may_differ(part) || self.rests_alike(node, twin, part));
            self.twin(node).is_some_and(is_alike)
        })
    }

    /// A bone can be given another roll without changing any offset, and then its rotations mean something else.
    fn has_same_axes(&self, are_t_poses_known: bool) -> bool {
        let (theirs, own) = (self.source.t_pose, self.avatar.t_pose);
        let bones = &self.source.skeleton.description.humanoid;
        let pairs = || bones.iter().filter_map(|(_, node)| Some((node, self.twins[node]?)));
        let is_in_place = |(node, twin): (usize, usize)| {
            theirs.rest[node].translation.distance(own.rest[twin].translation) <= 4.0 * self.near
        };
        let mut turned = pairs().filter(|&(node, twin)| !self.rests_alike(node, twin, Property::Rotation));
        if pairs().all(is_in_place) {
            // Only a last bone can be posed without moving a joint.
            let is_last = |node| !pairs().any(|(other, _)| self.source.skeleton.nodes[other].parent == Some(node));
            return turned.all(|(node, _)| self.is_posed && is_last(node));
        }

        let agrees =
            |(node, twin): (usize, usize)| theirs.rotations[node].angle_between(own.rotations[twin]) < SAME_AXES;
        let faces_alike = theirs.facing.angle_between(own.facing) < SAME_AXES;
        !are_t_poses_known || pairs().all(agrees) && (faces_alike || self.is_posed)
    }

    /// A channel for each humanoid bone's rotation, and for whatever else the clip or its rest takes from the avatar's.
    fn channels(&self, clip: &Clip) -> BTreeMap<Target, Channel> {
        let bones = &self.avatar.skeleton.description.humanoid;
        let mut channels = BTreeMap::new();
        let mut is_shared = vec![false; self.twins.len()];
        for &node in &self.source.skeleton.order {
            let Some(twin) = self.twin(node) else { continue };
            // A tail or a lock of the same name may be another avatar's, with other bones.
            let has_same_bone = self.rests_alike(node, twin, Property::Translation)
                || self.tracks.contains_key(&Target { node, property: Property::Translation }) && self.is_posed;
            let is_below_shared = self.source.skeleton.nodes[node].parent.is_some_and(|parent| is_shared[parent]);
            is_shared[node] = self.is_body[node] || has_same_bone && is_below_shared;
            for property in PROPERTIES.into_iter().filter(|_| is_shared[node]) {
                let target = Target { node: twin, property };
                let rest = read_property(&self.source.skeleton.nodes[node].rest, property);
                let channel = match self.tracks.get(&Target { node, property }) {
                    Some(&track) => Channel::new(Source::Track(track)),
                    None if self.is_body[node] || self.is_posed => Channel::new(Source::Constant(rest)),
                    None => continue,
                };
                let is_idle = channel.is_still(clip) && self.is_own_rest(target, channel.sample(clip, 0.0, 0.0));
                if !is_idle || channel.is_animated() && is_posed_by_humanoids(bones.bone_of(twin), property) {
                    channels.insert(target, channel);
                }
            }
        }
        for (bone, node) in bones.iter() {
            for property in PROPERTIES.into_iter().filter(|&property| is_posed_by_humanoids(Some(bone), property)) {
                let target = Target { node, property };
                channels.entry(target).or_insert_with(|| Channel::rest(self.avatar.skeleton, target));
            }
        }
        channels
    }
}

/// Whether every humanoid clip writes this property of a bone.
fn is_posed_by_humanoids(bone: Option<HumanBone>, property: Property) -> bool {
    match property {
        Property::Translation => bone == Some(HumanBone::Hips),
        Property::Rotation => bone.is_some(),
        Property::Scale => false,
    }
}
