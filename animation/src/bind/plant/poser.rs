//! Plays a few nodes of a skeleton, and those above them.

use std::collections::BTreeMap;
use std::ops::Index;

use glam::{DAffine3, DMat3, DQuat, DVec3};
use tassel_model::clip::{Clip, Property};

use super::times::Moment;
use crate::bind::channel::{Channel, Target};
use crate::bind::retarget::Humanoid;
use crate::geometry::reflect;

pub(super) struct Poser {
    facing: DQuat,
    /// Parents first.
    nodes: Vec<PlayedNode>,
    /// Where each of the skeleton's nodes is in `nodes`.
    ranks: BTreeMap<usize, usize>,
}

struct PlayedNode {
    parent_rank: Option<usize>,
    /// For the translation, rotation and scale.
    channels: [Channel; 3],
    mirror: DVec3,
}

/// A node at one moment.
#[derive(Clone, Copy)]
pub(super) struct Posed {
    /// Its local translation.
    pub translation: DVec3,
    /// Its local rotation.
    pub rotation: DQuat,
    /// The axes of its parent.
    pub parent: DMat3,
    pub world: DAffine3,
    /// The product of the rotations down to it, as mirrors show them.
    pub world_rotation: DQuat,
}

/// It is indexed by the skeleton's nodes.
pub(super) struct Pose<'a> {
    ranks: &'a BTreeMap<usize, usize>,
    nodes: Vec<Posed>,
}

impl Index<usize> for Pose<'_> {
    type Output = Posed;

    fn index(&self, node: usize) -> &Posed {
        &self.nodes[self.ranks[&node]]
    }
}

impl Poser {
    /// What has no `channel` stays at rest.
    pub fn new(
        humanoid: Humanoid,
        wanted: impl Iterator<Item = usize>,
        channel: impl Fn(Target) -> Option<Channel>,
    ) -> Self {
        let Humanoid { skeleton, t_pose } = humanoid;
        let mut poser = Self { facing: t_pose.facing, nodes: Vec::new(), ranks: BTreeMap::new() };
        for node in wanted.flat_map(|node| skeleton.route(None, Some(node)).1) {
            if poser.ranks.contains_key(&node) {
                continue;
            }
            let channels = [Property::Translation, Property::Rotation, Property::Scale].map(|property| {
                let target = Target { node, property };
                channel(target).unwrap_or_else(|| Channel::rest(skeleton, target))
            });
            let parent_rank = skeleton.nodes[node].parent.map(|parent| poser.ranks[&parent]);
            poser.ranks.insert(node, poser.nodes.len());
            poser.nodes.push(PlayedNode { parent_rank, channels, mirror: t_pose.mirrors[node] });
        }
        poser
    }

    pub fn channels(&self) -> impl Iterator<Item = &Channel> {
        self.nodes.iter().flat_map(|node| &node.channels)
    }

    /// How many nodes and tracks one pose reads.
    pub fn cost(&self) -> usize {
        self.channels().map(Channel::cost).sum()
    }

    pub fn pose(&self, clip: &Clip, moment: Moment) -> Pose<'_> {
        let mut nodes = Vec::<Posed>::with_capacity(self.nodes.len());
        for node in &self.nodes {
            let [translation, rotation, scale] =
                node.channels.each_ref().map(|channel| channel.sample(clip, moment.within, moment.time.into()));
            let (translation, rotation) = (translation.truncate(), DQuat::from_vec4(rotation));
            let (above, above_rotation) = match node.parent_rank {
                Some(rank) => (nodes[rank].world, nodes[rank].world_rotation),
                None => (DAffine3::from_quat(self.facing), self.facing),
            };
            nodes.push(Posed {
                translation,
                rotation,
                parent: above.matrix3,
                world: above * DAffine3::from_scale_rotation_translation(scale.truncate(), rotation, translation),
                world_rotation: above_rotation * reflect(rotation, node.mirror),
            });
        }
        Pose { ranks: &self.ranks, nodes }
    }
}
