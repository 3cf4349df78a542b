//! Keyed animation, as files hold it.

use std::sync::Arc;

use glam::{DQuat, DVec4};

use crate::description::{Description, Node};
use crate::transform::Transform;

/// How a value moves between two keys.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Interpolation {
    /// It holds until the next key.
    Step,
    /// In a straight line, or along the shortest arc.
    #[default]
    Linear,
    /// Along a Hermite curve. Each key has three values: the slope before, the value, and the slope after.
    Cubic,
}

/// The part of a local transform that a [`Track`] moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Property {
    /// The translation, as x, y, z, 0.
    Translation,
    /// The rotation, as x, y, z, w.
    Rotation,
    /// The scale, as x, y, z, 0.
    Scale,
}

/// The keys of one property of one node.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Track {
    /// A node of the clip's own skeleton.
    pub node: usize,
    /// What it moves.
    pub property: Property,
    /// How it moves between keys.
    pub interpolation: Interpolation,
    /// In seconds, rising.
    pub times: Vec<f32>,
    /// One for each time, or three if cubic.
    pub values: Vec<[f32; 4]>,
}

impl Track {
    /// A track with these keys.
    pub fn new(
        node: usize,
        property: Property,
        interpolation: Interpolation,
        times: Vec<f32>,
        values: Vec<[f32; 4]>,
    ) -> Self {
        Self { node, property, interpolation, times, values }
    }

    /// The value at `time`, held beyond the ends. `None` if it lacks the keys.
    pub fn sample(&self, time: f64) -> Option<[f32; 4]> {
        // Compared in f32, so that a frame which falls on a step key takes it.
        self.sample_span(time as f32, time).map(|value| value.as_vec4().to_array())
    }
}

/// What baking needs of a [`Track`], and users do not.
pub trait TrackExt {
    /// The value at `time` on the span between keys that holds `within`. At the span's end, that is before any jump.
    fn sample_span(&self, within: f32, time: f64) -> Option<DVec4>;
}

impl TrackExt for Track {
    fn sample_span(&self, within: f32, time: f64) -> Option<DVec4> {
        let element = |index: usize| self.values.get(index).map(|value| DVec4::from(value.map(f64::from)));
        let key =
            |index: usize| element(if self.interpolation == Interpolation::Cubic { 3 * index + 1 } else { index });
        let next = self.times.partition_point(|&key| key <= within);
        if next == 0 || next == self.times.len() || self.interpolation == Interpolation::Step {
            return key(next.saturating_sub(1));
        }
        let start = f64::from(self.times[next - 1]);
        let end = f64::from(self.times[next]);
        let t = ((time - start) / (end - start)).clamp(0.0, 1.0);
        let a = key(next - 1)?;
        let b = key(next)?;
        Some(match (self.interpolation, self.property) {
            (Interpolation::Cubic, property) => {
                let bend = element(3 * next - 1)? * (1.0 - t) - element(3 * next)? * t;
                let value = a + (b - a) * (t * t * (3.0 - 2.0 * t)) + bend * ((end - start) * t * (1.0 - t));
                if property == Property::Rotation { value.normalize_or(a) } else { value }
            }
            (_, Property::Rotation) => {
                let unit = |value: DVec4| DQuat::from_vec4(value.normalize_or(DVec4::W));
                unit(a).slerp(unit(b), t).into()
            }
            _ => a.lerp(b, t),
        })
    }
}

/// An animation of some skeleton.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Clip {
    /// May be empty.
    pub name: String,
    /// The skeleton that its tracks refer to. Only its nodes, bone map, T-pose and skin joints are read.
    pub skeleton: Arc<Description>,
    /// At most one for each node and property.
    pub tracks: Vec<Track>,
}

impl Clip {
    /// A clip of `skeleton`.
    pub fn new(name: impl Into<String>, skeleton: Arc<Description>, tracks: Vec<Track>) -> Self {
        Self { name: name.into(), skeleton, tracks }
    }

    /// The time of its last key, in seconds.
    pub fn duration(&self) -> f32 {
        self.tracks.iter().filter_map(|track| track.times.last().copied()).fold(0.0, f32::max)
    }

    /// Writes what its tracks hold at `time` into `pose`, which has a transform for each node of its own skeleton.
    pub fn sample(&self, time: f64, pose: &mut [Transform]) {
        for track in &self.tracks {
            if let (Some(local), Some([x, y, z, w])) = (pose.get_mut(track.node), track.sample(time)) {
                match track.property {
                    Property::Translation => local.translation = [x, y, z],
                    Property::Rotation => local.rotation = [x, y, z, w],
                    Property::Scale => local.scale = [x, y, z],
                }
            }
        }
    }
}

/// Whether `nodes` rest exactly as `tracks` hold them at one of their keys.
///
/// An exporter without a skin to go by saves the frame that was showing as the rest pose.
pub fn rests_in_a_frame(nodes: &[Node], tracks: &[Track]) -> bool {
    let is_at_rest = |track: &Track, time: f32| {
        let Some((node, value)) = nodes.get(track.node).zip(track.sample_span(time, time.into())) else { return true };
        let (translation, rotation, _) = node.rest.parts();
        match track.property {
            Property::Translation => value.truncate().distance(translation) <= 1e-3 * translation.length() + 1e-5,
            Property::Rotation => value.normalize_or_zero().dot(rotation.into()).abs() > 1.0 - 1e-6,
            Property::Scale => true,
        }
    };
    let keyed = || tracks.iter().filter(|track| track.property != Property::Scale && !track.times.is_empty());
    let times_at_rest =
        |track: &Track| -> Vec<f32> { track.times.iter().copied().filter(|&time| is_at_rest(track, time)).collect() };
    // A track that is always at rest tells nothing.
    let moving: Vec<(&Track, Vec<f32>)> = keyed()
        .map(|track| (track, times_at_rest(track)))
        .filter(|(track, times)| times.len() < track.times.len())
        .collect();
    // Trying only the times of the track that is least often at rest takes no more samples than there are keys.
    match moving.iter().map(|(_, times)| times).min_by_key(|times| times.len()) {
        Some(times) => times.iter().any(|&time| moving.iter().all(|(track, _)| is_at_rest(track, time))),
        None => keyed().next().is_some(),
    }
}
