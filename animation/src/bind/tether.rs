//! Keeps a humanoid bone with the bone that it should follow, where that is not among its ancestors.
//!
//! Rigify hangs its deform limbs from control bones, and many game rigs keep the feet beside the body as IK targets.
//! Rotations alone would leave them behind, so a retargeted clip gives them a translation too.

use std::collections::BTreeMap;

use glam::{DAffine3, DQuat, DVec3, DVec4};
use tassel_model::clip::Property;
use tassel_model::skeleton::Skeleton;
use tassel_model::transform::Transform;

use super::{Channel, Source, Stance, Target};

/// The most nodes that one tether may read, counting those of the tethers that it reads.
const MAX_COST: usize = 512;

/// A point on the leading bone, carried up to the ancestor that the two share and down to the follower's parent.
#[derive(Clone, Debug)]
pub struct Tether {
    point: DVec3,
    up: Vec<Placed>,
    down: Vec<Placed>,
    cost: usize,
}

/// One of the avatar's nodes, as the same clip moves it.
#[derive(Clone, Debug)]
struct Placed {
    rest: Transform,
    translation: Option<Channel>,
    rotation: Option<Channel>,
}

/// Adds a translation to `channels` for each bone that needs one.
pub(super) fn add_tethers(avatar: &Skeleton, stance: &Stance, channels: &mut BTreeMap<Target, Channel>) {
    let bones = &avatar.description.humanoid;
    for (bone, node) in bones.iter() {
        let mut leaders = std::iter::successors(bone.parent(), |bone| bone.parent());
        let Some(leader) = leaders.find_map(|bone| bones.get(bone)) else { continue };
        let (up, down) = avatar.route(Some(leader), avatar.nodes[node].parent);
        if up.is_empty() || up.contains(&node) {
            continue;
        }
        let channel = |node, property| channels.get(&Target { node, property });
        let cost_of = |&node: &usize| 1 + channel(node, Property::Translation).map_or(0, Channel::tether_cost);
        let cost = up.iter().chain(&down).map(cost_of).sum();
        let point = stance.rest[leader].inverse().transform_point3(stance.rest[node].translation);
        let is_flat = |&node: &usize| !stance.rest[node].inverse().is_finite();
        if cost > MAX_COST || !point.is_finite() || down.iter().any(is_flat) {
            continue;
        }
        let place = |&node: &usize| Placed {
            rest: avatar.nodes[node].rest,
            translation: channel(node, Property::Translation).cloned(),
            rotation: channel(node, Property::Rotation).cloned(),
        };
        let tether = Tether { point, up: up.iter().map(place).collect(), down: down.iter().map(place).collect(), cost };
        channels.insert(Target { node, property: Property::Translation }, Channel::new(Source::Tether(tether)));
    }
}

impl Tether {
    pub fn cost(&self) -> usize {
        self.cost
    }

    /// The channels that it reads.
    pub fn channels(&self) -> impl Iterator<Item = &Channel> {
        self.up.iter().chain(&self.down).flat_map(|placed| [&placed.translation, &placed.rotation]).flatten()
    }

    /// The follower's translation, given each channel's value.
    pub fn translation(&self, sample: &dyn Fn(&Channel) -> DVec4) -> DVec3 {
        let local = |placed: &Placed| {
            let (translation, rotation, scale) = placed.rest.parts();
            DAffine3::from_scale_rotation_translation(
                scale,
                placed.rotation.as_ref().map_or(rotation, |channel| DQuat::from_vec4(sample(channel))),
                placed.translation.as_ref().map_or(translation, |channel| sample(channel).truncate()),
            )
        };
        let shared = self.up.iter().fold(self.point, |point, placed| local(placed).transform_point3(point));
        self.down.iter().fold(shared, |point, placed| local(placed).inverse().transform_point3(point))
    }
}
