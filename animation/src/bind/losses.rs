//! What a humanoid's clip moves that does not reach the avatar.

use std::collections::{BTreeMap, BTreeSet};

use tassel_model::clip::{Clip, Property};
use tassel_model::message::listed;
use tassel_model::skeleton::Skeleton;

use super::channel::{Channel, Target, is_still};
use super::check::Tracks;

/// One message for each kind of motion that no channel reads.
///
/// A humanoid bone that the avatar lacks is no loss, since nothing of the avatar hangs from it.
pub(super) fn lost_motion(
    source: &Skeleton,
    clip: &Clip,
    tracks: &Tracks,
    channels: &BTreeMap<Target, Channel>,
) -> Vec<String> {
    let read: BTreeSet<usize> = channels.values().flat_map(Channel::tracks).copied().collect();
    let mut other_nodes = BTreeSet::new();
    let mut stretched_bones = BTreeSet::new();
    for (target, _) in tracks.iter().filter(|&(_, track)| !read.contains(track) && !is_still(&clip.tracks[*track])) {
        if source.description.humanoid.bone_of(target.node).is_none() {
            other_nodes.insert(target.node);
        } else if target.property != Property::Rotation {
            stretched_bones.insert(target.node);
        }
    }
    let kinds = [
        (other_nodes, "the motion of nodes that are not humanoid bones"),
        (stretched_bones, "the changes of position or scale of humanoid bones"),
    ];
    let describe = |(nodes, kind): (BTreeSet<usize>, &str)| {
        let names = listed(nodes.iter().map(|&node| &source.nodes[node].name));
        format!("retargeting leaves out {kind}, {} in all: {names}", nodes.len())
    };
    kinds.into_iter().filter(|(nodes, _)| !nodes.is_empty()).map(describe).collect()
}
