//! Plays one humanoid's clip on another.
//!
//! With both in a T-pose facing +Z, a bone turns relative to the humanoid bone above it as the source's does. The
//! source's turn is taken over every node between the two, so twist bones, bones that the avatar lacks, and motion
//! above the hips are all passed on.

use std::collections::BTreeMap;

use glam::{DAffine3, DMat3, DQuat};
use tassel_model::clip::Property;
use tassel_model::description::HumanBone;
use tassel_model::skeleton::Skeleton;

use super::channel::{Factor, Link, reflect};
use super::check::Tracks;
use super::tether::add_tethers;
use super::{Channel, Source, Stance, Target};

/// A bone without a curve goes to the avatar's own rest if the source rests within this angle of it (2.5°, half of
/// what a limb of two bones may be off). Otherwise it follows the source, as from an A-pose to a T-pose.
const SAME_REST: f64 = 0.0436;

type Humanoid<'a> = (&'a Skeleton<'a>, &'a Stance);

/// A rotation for each of the avatar's humanoid bones, and a translation for its hips and any bone that hangs apart.
pub(super) fn retarget(source: Humanoid, avatar: Humanoid, tracks: &Tracks) -> BTreeMap<Target, Channel> {
    let source_bones = &source.0.description.humanoid;
    let bones = &avatar.0.description.humanoid;
    let shared: BTreeMap<usize, usize> =
        bones.iter().filter_map(|(bone, node)| Some((node, source_bones.get(bone)?))).collect();
    let mut channels = BTreeMap::new();
    let mut insert = |node, property, source: Option<Source>| {
        let target = Target { node, property };
        channels.insert(target, source.map_or_else(|| Channel::rest(avatar.0, target), Channel::new));
    };
    for (bone, node) in bones.iter() {
        insert(node, Property::Rotation, turn(source, avatar, tracks, &shared, node));
        if let Some(&source_hips) = shared.get(&node).filter(|_| bone == HumanBone::Hips) {
            insert(node, Property::Translation, travel((source, source_hips), (avatar, node), tracks));
        }
    }
    add_tethers(avatar.0, avatar.1, &mut channels);
    channels
}

/// `shared` gives the source's node for each of the avatar's bones that both have. `None` leaves `node` at rest.
fn turn(
    (source, source_stance): Humanoid,
    (avatar, stance): Humanoid,
    tracks: &Tracks,
    shared: &BTreeMap<usize, usize>,
    node: usize,
) -> Option<Source> {
    let source_node = *shared.get(&node)?;
    let parent = avatar.nodes[node].parent;
    let anchor = avatar.lineage(parent).find(|ancestor| shared.contains_key(ancestor));
    let source_anchor = anchor.map(|anchor| shared[&anchor]);

    let (up, down) = source.route(source_anchor, Some(source_node));
    let factor = |node: usize, inverse| Factor {
        track: tracks.get(&Target { node, property: Property::Rotation }).copied(),
        rest: source.nodes[node].rest.parts().1,
        mirror: source_stance.mirrors[node],
        inverse,
    };
    let factors: Vec<_> =
        up.into_iter().map(|node| factor(node, true)).chain(down.into_iter().map(|node| factor(node, false))).collect();

    let rest_of = |node: usize| reflect(avatar.nodes[node].rest.parts().1, stance.mirrors[node]);
    let between: DQuat = avatar.route(anchor, parent).1.into_iter().map(rest_of).product();
    let frame = |stance: &Stance, anchor: Option<usize>| anchor.map_or(stance.facing, |node| stance.rotations[node]);
    let before = (frame(stance, anchor) * between).inverse() * frame(source_stance, source_anchor);
    let after = source_stance.rotations[source_node].inverse() * stance.rotations[node];

    if factors.iter().all(|factor| factor.track.is_none()) {
        let turns = factors.iter().map(|factor| (reflect(factor.rest, factor.mirror), factor.inverse));
        let source_rest: DQuat = turns.map(|(turn, inverse)| if inverse { turn.inverse() } else { turn }).product();
        if (before * source_rest * after).angle_between(rest_of(node)) < SAME_REST {
            return None;
        }
    }
    Some(Source::Turn { before, factors, after, mirror: stance.mirrors[node] })
}

/// The hips' offset from rest, turned to the avatar's facing and scaled to its height.
fn travel(
    ((source, source_stance), source_hips): (Humanoid, usize),
    ((avatar, stance), hips): (Humanoid, usize),
    tracks: &Tracks,
) -> Option<Source> {
    let link = |node: usize| {
        // The hips' own rotation and scale do not move them.
        let track = |property| {
            tracks
                .get(&Target { node, property })
                .copied()
                .filter(|_| node != source_hips || property == Property::Translation)
        };
        Link {
            tracks: [Property::Translation, Property::Rotation, Property::Scale].map(track),
            rest: source.nodes[node].rest,
        }
    };
    let lineage: Vec<Link> = source.lineage(Some(source_hips)).map(link).collect();
    let heights = stance.hip_height.zip(source_stance.hip_height).or(stance.leg_height.zip(source_stance.leg_height));
    let scale = heights.map_or(1.0, |(own, theirs)| own / theirs);
    let to_parent = avatar.nodes[hips].parent.map_or(DMat3::IDENTITY, |parent| stance.rest[parent].matrix3.inverse());
    let offset = to_parent * DMat3::from_quat(stance.facing.inverse() * source_stance.facing) * scale;
    let standing = avatar.nodes[hips].rest.parts().0 + to_parent * (stance.hips - stance.rest[hips].translation);
    let origin = standing - offset * source_stance.hips;
    let to_target = DAffine3::from_mat3_translation(offset, origin);
    let is_animated = lineage.iter().any(|link| link.tracks != [None; 3]);
    (is_animated && to_target.is_finite()).then_some(Source::Travel { lineage, to_target })
}
