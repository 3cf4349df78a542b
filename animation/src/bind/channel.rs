//! One property of one node, as a function of a clip's time.

use std::collections::BTreeSet;

use glam::{DAffine3, DQuat, DVec3, DVec4};
use tassel_model::clip::{Clip, Interpolation, Property, Track, TrackExt};
use tassel_model::transform::Transform;

use super::tether::Tether;

/// A property of a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Target {
    pub node: usize,
    pub property: Property,
}

/// How a channel's value is made from a clip's tracks, which are given by index.
#[derive(Clone, Debug)]
pub enum Source {
    Constant(DVec4),
    Track(usize),
    /// A retargeted rotation: `before`, the product of the factors, then `after`, all seen in `mirror`.
    Turn {
        before: DQuat,
        factors: Vec<Factor>,
        after: DQuat,
        mirror: DVec3,
    },
    /// The hips' retargeted translation: the source's hips, carried up through `lineage` and then `to_target`.
    Travel {
        lineage: Vec<Link>,
        to_target: DAffine3,
    },
    /// The translation of a bone that hangs apart from the bone that it follows.
    Tether(Tether),
}

/// One source node's rotation, in a [`Source::Turn`].
#[derive(Clone, Debug)]
pub struct Factor {
    pub track: Option<usize>,
    pub rest: DQuat,
    pub mirror: DVec3,
    pub inverse: bool,
}

/// One source node's transform, in a [`Source::Travel`].
#[derive(Clone, Debug)]
pub struct Link {
    /// For the translation, rotation and scale.
    pub tracks: [Option<usize>; 3],
    pub rest: Transform,
}

#[derive(Clone, Debug)]
pub struct Channel {
    source: Source,
    tracks: Vec<usize>,
}

impl Channel {
    pub fn new(source: Source) -> Self {
        let tracks = match &source {
            Source::Constant(_) => Vec::new(),
            Source::Track(track) => vec![*track],
            Source::Turn { factors, .. } => factors.iter().filter_map(|factor| factor.track).collect(),
            Source::Travel { lineage, .. } => lineage.iter().flat_map(|link| link.tracks).flatten().collect(),
            Source::Tether(tether) => {
                tether.channels().flat_map(Self::tracks).copied().collect::<BTreeSet<_>>().into_iter().collect()
            }
        };
        Self { source, tracks }
    }

    /// The tracks that it reads. Without any, it puts its node to rest.
    pub fn tracks(&self) -> &[usize] {
        &self.tracks
    }

    /// How many nodes it reads, if it is a tether; otherwise zero.
    pub fn tether_cost(&self) -> usize {
        if let Source::Tether(tether) = &self.source { tether.cost() } else { 0 }
    }

    /// Those of its tracks whose value changes.
    pub fn moving_tracks<'a>(&'a self, clip: &'a Clip) -> impl Iterator<Item = &'a Track> {
        self.tracks.iter().map(|&track| &clip.tracks[track]).filter(|track| match track.interpolation {
            Interpolation::Cubic => track.values.chunks(3).any(|key| key != [[0.0; 4], track.values[1], [0.0; 4]]),
            _ => track.values.iter().any(|value| *value != track.values[0]),
        })
    }

    /// Whether it moves in a straight line, or along one arc at one speed, from key to key.
    pub fn is_straight(&self, clip: &Clip) -> bool {
        let mut sliding = self.moving_tracks(clip).filter(|track| track.interpolation != Interpolation::Step);
        let is_linear = |track: &Track| track.interpolation == Interpolation::Linear;
        match self.source {
            Source::Travel { .. } => sliding.all(|track| is_linear(track) && track.property == Property::Translation),
            Source::Tether(_) => sliding.next().is_none(),
            _ => sliding.next().is_none_or(is_linear) && sliding.next().is_none(),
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
            Source::Turn { before, factors, after, mirror } => {
                let product = factors.iter().fold(*before, |product, factor| {
                    let turn = reflect(read(factor.track).map_or(factor.rest, DQuat::from_vec4), factor.mirror);
                    product * if factor.inverse { turn.inverse() } else { turn }
                });
                reflect(product * *after, *mirror).into()
            }
            Source::Travel { lineage, to_target } => {
                let hips = lineage.iter().fold(DVec3::ZERO, |point, link| {
                    let (translation, rotation, scale) = link.rest.parts();
                    let scaled = read(link.tracks[2]).map_or(scale, DVec4::truncate) * point;
                    let turned = read(link.tracks[1]).map_or(rotation, DQuat::from_vec4) * scaled;
                    read(link.tracks[0]).map_or(translation, DVec4::truncate) + turned
                });
                to_target.transform_point3(hips).extend(0.0)
            }
            Source::Tether(tether) => tether.translation(&|channel| channel.sample(clip, within, time)).extend(0.0),
        }
    }
}

/// How a rotation looks from above scales whose signs are `mirror`.
pub(super) fn reflect(rotation: DQuat, mirror: DVec3) -> DQuat {
    DQuat::from_vec4((rotation.xyz() * mirror * mirror.element_product()).extend(rotation.w))
}

/// A property as a channel holds it.
pub fn read_property(transform: &Transform, property: Property) -> DVec4 {
    let (translation, rotation, scale) = transform.parts();
    match property {
        Property::Translation => translation.extend(0.0),
        Property::Rotation => rotation.into(),
        Property::Scale => scale.extend(0.0),
    }
}
