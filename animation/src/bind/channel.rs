//! One property of one node, as a function of a clip's time.

use std::collections::BTreeSet;

use glam::{DAffine3, DQuat, DVec3, DVec4};
use tassel_model::clip::{Clip, Property, Track, TrackExt};
use tassel_model::exhaustive::{Exhaustive, Interpolation};
use tassel_model::skeleton::Skeleton;
use tassel_model::transform::Transform;

use crate::geometry::reflect;

/// A property of a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Target {
    pub node: usize,
    pub property: Property,
}

/// How a channel's value is made from a clip's tracks, which are given by index.
#[derive(Clone, Debug)]
pub(super) enum Source {
    Constant(DVec4),
    Track(usize),
    /// A retargeted rotation: `before`, the product of the factors, then `after`, all seen in `mirror`.
    Rotation {
        before: DQuat,
        factors: Vec<Factor>,
        after: DQuat,
        mirror: DVec3,
    },
    /// The hips' retargeted translation: the clip's hips, transformed up through `lineage` and then by `to_target`.
    HipsTranslation {
        lineage: Vec<ClipNode>,
        to_target: DAffine3,
    },
    /// The translation of a bone that is not a descendant of the bone that it follows.
    Detached(DetachedBone),
}

/// The rotation of one node of the clip's skeleton, in a [`Source::Rotation`].
#[derive(Clone, Debug)]
pub(super) struct Factor {
    pub track: Option<usize>,
    pub rest: DQuat,
    pub mirror: DVec3,
    pub inverse: bool,
}

/// A node of the clip's skeleton, in a [`Source::HipsTranslation`].
#[derive(Clone, Debug)]
pub(super) struct ClipNode {
    /// For the translation, rotation and scale.
    pub tracks: [Option<usize>; 3],
    pub rest: Transform,
}

/// A point on the leading bone, transformed `up` to the ancestor that it shares with the follower, and `down` to the
/// follower's parent.
#[derive(Clone, Debug)]
pub(super) struct DetachedBone {
    pub point: DVec3,
    pub up: Vec<AvatarNode>,
    pub down: Vec<AvatarNode>,
    /// How many nodes one sample reads, with those of the detached bones on the way.
    pub cost: usize,
}

/// One of the avatar's nodes, as the same clip moves it.
#[derive(Clone, Debug)]
pub(super) struct AvatarNode {
    pub rest: Transform,
    pub translation: Option<Channel>,
    pub rotation: Option<Channel>,
}

/// The value that a layer gives one [`Target`].
#[derive(Clone, Debug)]
pub(crate) struct Channel {
    source: Source,
    /// Every track that `source` reads.
    tracks: Vec<usize>,
}

impl Channel {
    pub(super) fn new(source: Source) -> Self {
        let tracks = match &source {
            Source::Constant(_) => Vec::new(),
            Source::Track(track) => vec![*track],
            Source::Rotation { factors, .. } => factors.iter().filter_map(|factor| factor.track).collect(),
            Source::HipsTranslation { lineage, .. } => lineage.iter().flat_map(|node| node.tracks).flatten().collect(),
            Source::Detached(bone) => {
                let distinct: BTreeSet<usize> = bone.channels().flat_map(|channel| &channel.tracks).copied().collect();
                distinct.into_iter().collect()
            }
        };
        Self { source, tracks }
    }

    /// A channel that holds `target` at rest.
    pub(super) fn rest(skeleton: &Skeleton, target: Target) -> Self {
        Self::new(Source::Constant(read_property(&skeleton.nodes[target.node].rest, target.property)))
    }

    /// Whether it reads a track. If not, it only resets what earlier layers wrote.
    pub(super) fn is_animated(&self) -> bool {
        !self.tracks.is_empty()
    }

    pub(super) fn detached_bone(&self) -> Option<&DetachedBone> {
        if let Source::Detached(bone) = &self.source { Some(bone) } else { None }
    }

    /// Those of its tracks whose value changes.
    pub fn moving_tracks<'a>(&'a self, clip: &'a Clip) -> impl Iterator<Item = &'a Track> {
        self.tracks.iter().map(|&track| &clip.tracks[track]).filter(|track| match track.interpolation.exhaustive() {
            Interpolation::Step | Interpolation::Linear => track.values.iter().any(|value| *value != track.values[0]),
            Interpolation::Cubic => track.values.chunks(3).any(|key| key != [[0.0; 4], track.values[1], [0.0; 4]]),
        })
    }

    /// Whether none of its tracks changes by more than a file's rounding.
    pub(super) fn is_still(&self, clip: &Clip) -> bool {
        self.tracks.iter().all(|&track| is_still(&clip.tracks[track]))
    }

    /// Every track that it reads.
    pub(super) fn tracks(&self) -> &[usize] {
        &self.tracks
    }

    /// How many nodes and tracks one sample reads.
    pub fn cost(&self) -> usize {
        match &self.source {
            Source::Constant(_) | Source::Track(_) => 1,
            Source::Rotation { factors, .. } => 1 + factors.len(),
            Source::HipsTranslation { lineage, .. } => lineage.len() + self.tracks.len(),
            Source::Detached(bone) => bone.up.len() + bone.down.len() + bone.channels().map(Self::cost).sum::<usize>(),
        }
    }

    /// Whether it moves in a straight line, or along one arc at one speed, from key to key.
    pub fn is_straight(&self, clip: &Clip) -> bool {
        let mut linear = Vec::new();
        for track in self.moving_tracks(clip) {
            match track.interpolation.exhaustive() {
                Interpolation::Step => {}
                Interpolation::Linear => linear.push(track.property),
                Interpolation::Cubic => return false,
            }
        }
        match self.source {
            // A sum of straight lines is straight, but a product of two arcs is not an arc.
            Source::HipsTranslation { .. } => linear.iter().all(|&property| property == Property::Translation),
            Source::Constant(_) | Source::Track(_) | Source::Rotation { .. } => linear.len() <= 1,
            Source::Detached(_) => linear.is_empty(),
        }
    }

    /// Its value at `time`, on the span between keys that holds `within`. A rotation is of unit length.
    pub fn sample(&self, clip: &Clip, within: f32, time: f64) -> DVec4 {
        let read = |track: Option<usize>| {
            let track = &clip.tracks[track?];
            let value = track.sample_span(within, time)?;
            Some(if track.property == Property::Rotation { value.normalize_or(DVec4::W) } else { value.with_w(0.0) })
        };
        match &self.source {
            Source::Constant(value) => *value,
            Source::Track(track) => read(Some(*track)).unwrap_or(DVec4::W),
            Source::Rotation { before, factors, after, mirror } => {
                let product = factors.iter().fold(*before, |product, factor| {
                    product * factor.term(read(factor.track).map_or(factor.rest, DQuat::from_vec4))
                });
                reflect(product * *after, *mirror).into()
            }
            Source::HipsTranslation { lineage, to_target } => {
                let hips = lineage.iter().fold(DVec3::ZERO, |point, node| {
                    let (translation, rotation, scale) = node.rest.parts();
                    let scaled = read(node.tracks[2]).map_or(scale, DVec4::truncate) * point;
                    let rotated = read(node.tracks[1]).map_or(rotation, DQuat::from_vec4) * scaled;
                    read(node.tracks[0]).map_or(translation, DVec4::truncate) + rotated
                });
                to_target.transform_point3(hips).extend(0.0)
            }
            Source::Detached(bone) => bone.translation(clip, within, time).extend(0.0),
        }
    }
}

impl Factor {
    /// What it multiplies the product by, when its node has the local `rotation`.
    pub fn term(&self, rotation: DQuat) -> DQuat {
        let rotation = reflect(rotation, self.mirror);
        if self.inverse { rotation.inverse() } else { rotation }
    }
}

impl DetachedBone {
    fn channels(&self) -> impl Iterator<Item = &Channel> {
        self.up.iter().chain(&self.down).flat_map(|node| [&node.translation, &node.rotation]).flatten()
    }

    fn translation(&self, clip: &Clip, within: f32, time: f64) -> DVec3 {
        let sample = |channel: &Option<Channel>| channel.as_ref().map(|channel| channel.sample(clip, within, time));
        let local = |node: &AvatarNode| {
            let (translation, rotation, scale) = node.rest.parts();
            DAffine3::from_scale_rotation_translation(
                scale,
                sample(&node.rotation).map_or(rotation, DQuat::from_vec4),
                sample(&node.translation).map_or(translation, DVec4::truncate),
            )
        };
        let in_ancestor = self.up.iter().fold(self.point, |point, node| local(node).transform_point3(point));
        self.down.iter().fold(in_ancestor, |point, node| local(node).inverse().transform_point3(point))
    }
}

/// A property as a channel holds it.
pub(crate) fn read_property(transform: &Transform, property: Property) -> DVec4 {
    let (translation, rotation, scale) = transform.parts();
    match property {
        Property::Translation => translation.extend(0.0),
        Property::Rotation => rotation.into(),
        Property::Scale => scale.extend(0.0),
    }
}

/// Whether a track changes by no more than the rounding that exporters leave in one which is constant.
pub(super) fn is_still(track: &Track) -> bool {
    let Some(first) = track.sample_span(0.0, 0.0) else { return true };
    let is_first = |value: DVec4| match track.property {
        Property::Rotation => value.normalize_or_zero().dot(first.normalize_or_zero()).abs() > 1.0 - 1e-7,
        Property::Translation | Property::Scale => value.distance(first) <= 1e-3 * first.length() + 1e-5,
    };
    match track.interpolation.exhaustive() {
        Interpolation::Step | Interpolation::Linear => {
            track.values.iter().all(|value| is_first(value.map(f64::from).into()))
        }
        Interpolation::Cubic => track.values.chunks(3).all(|key| {
            let is_level = key[0].iter().chain(&key[2]).all(|slope| slope.abs() < 1e-4);
            is_level && is_first(key[1].map(f64::from).into())
        }),
    }
}
