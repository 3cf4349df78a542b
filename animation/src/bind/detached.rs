//! Keeps a humanoid bone with the bone that it should follow, where that is not among its ancestors.
//!
//! Rigify hangs its deform limbs from control bones, and many game rigs keep the feet beside the body as IK targets.
//! Rotations alone would leave them behind, so a retargeted clip gives them a translation too.

use std::collections::BTreeMap;

use tassel_model::clip::Property;
use tassel_model::skeleton::Skeleton;

use super::channel::{AvatarNode, Channel, DetachedBone, Source, Target};
use super::t_pose::TPose;

/// The most nodes that one sample may read. Detached bones can lead each other, so without it the cost could double
/// with each.
const MAX_COST: usize = 512;

/// Adds a translation to `channels` for each bone that needs one.
pub(super) fn add_detached_bones(avatar: &Skeleton, t_pose: &TPose, channels: &mut BTreeMap<Target, Channel>) {
    let bones = &avatar.description.humanoid;
    for (bone, node) in bones.iter() {
        let mut leaders = std::iter::successors(bone.parent(), |bone| bone.parent());
        let Some(leader) = leaders.find_map(|bone| bones.get(bone)) else { continue };
        let (up, down) = avatar.route(Some(leader), avatar.nodes[node].parent);
        // Below its leader it follows by itself. Above it, following would move the leader too.
        if up.is_empty() || up.contains(&node) {
            continue;
        }
        let channel = |node, property| channels.get(&Target { node, property });
        let cost_of = |&node: &usize| {
            1 + channel(node, Property::Translation).and_then(Channel::detached_bone).map_or(0, |bone| bone.cost)
        };
        let cost = up.iter().chain(&down).map(cost_of).sum();
        let point = t_pose.rest[leader].inverse().transform_point3(t_pose.rest[node].translation);
        let is_singular = |&node: &usize| !t_pose.rest[node].inverse().is_finite();
        if cost > MAX_COST || !point.is_finite() || down.iter().any(is_singular) {
            continue;
        }
        let with_channels = |&node: &usize| AvatarNode {
            rest: avatar.nodes[node].rest,
            translation: channel(node, Property::Translation).cloned(),
            rotation: channel(node, Property::Rotation).cloned(),
        };
        let up = up.iter().map(with_channels).collect();
        let down = down.iter().map(with_channels).collect();
        let source = Source::Detached(DetachedBone { point, up, down, cost });
        channels.insert(Target { node, property: Property::Translation }, Channel::new(source));
    }
}
