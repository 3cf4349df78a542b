//! Refuses weights and clips that could not be played.

use std::collections::BTreeMap;
use std::fmt::Display;

use tassel_model::animator::{Animator, Playable};
use tassel_model::clip::{Clip, Property, Track};
use tassel_model::error::{Result, invalid};
use tassel_model::exhaustive::{Exhaustive, Interpolation};
use tassel_model::message::quoted;
use tassel_model::skeleton::Skeleton;

use super::channel::Target;

/// The most layers that an animator may have.
const MAX_LAYERS: usize = 256;
/// Times and values beyond this could overflow f32 once blended.
const MAX_MAGNITUDE: f32 = 1e9;

/// The track of each animated property, by the clip's own nodes.
pub(super) type Tracks = BTreeMap<Target, usize>;

/// How a message names a layer.
pub(crate) fn place_of(layer: usize, clip: &Clip) -> String {
    format!("layer {layer} {}", quoted(&clip.name))
}

pub(crate) fn check_weight(place: impl Display, weight: f32) -> Result<()> {
    if (0.0..=1.0).contains(&weight) {
        return Ok(());
    }
    Err(invalid(place, format!("the weight is {weight}, but must be from 0 to 1")))
}

pub(super) fn check_weights(animator: &Animator) -> Result<()> {
    if animator.layers.len() > MAX_LAYERS {
        let cause = format!("{} layers, but the most is {MAX_LAYERS}", animator.layers.len());
        return Err(invalid("animator", cause));
    }
    for (index, layer) in animator.layers.iter().enumerate() {
        check_weight(place_of(index, &layer.clip), layer.weight)?;
    }
    Playable::ALL.iter().try_for_each(|&playable| {
        check_weight(format_args!("playable {}", playable.name()), animator.playable_weight(playable))
    })
}

/// Tracks without keys are left out. Of two for one property the later wins, as in [`Clip::sample`].
pub(super) fn checked_tracks(clip: &Clip, skeleton: &Skeleton, place: &str) -> Result<Tracks> {
    let mut tracks = Tracks::new();
    for (index, track) in clip.tracks.iter().enumerate().filter(|(_, track)| !track.times.is_empty()) {
        if track.node >= skeleton.nodes.len() {
            let cause = format!("its skeleton has no node {}", track.node);
            return Err(invalid(format!("{place}, track {index}"), cause));
        }
        if let Some(cause) = fault_of(track) {
            return Err(invalid(format!("{place}, track {index} of {}", skeleton.label(track.node)), cause));
        }
        tracks.insert(Target { node: track.node, property: track.property }, index);
    }
    Ok(tracks)
}

fn fault_of(track: &Track) -> Option<String> {
    let per_key = match track.interpolation.exhaustive() {
        Interpolation::Step | Interpolation::Linear => 1,
        Interpolation::Cubic => 3,
    };
    if track.values.len() != track.times.len() * per_key {
        return Some(format!("{} values for {} times", track.values.len(), track.times.len()));
    }
    let in_range = |number: &f32| number.abs() <= MAX_MAGNITUDE;
    track.times.iter().zip(track.values.chunks(per_key)).enumerate().find_map(|(key, (time, values))| {
        if !in_range(time) || !values.as_flattened().iter().all(in_range) {
            Some(format!("key {key} is not finite, or is beyond ±{MAX_MAGNITUDE:e}"))
        } else if key > 0 && *time < track.times[key - 1] {
            Some(format!("key {key}, at {time} s, is earlier than the key before it"))
        } else if track.property == Property::Rotation && values[per_key / 2] == [0.0; 4] {
            Some(format!("key {key} is a zero quaternion"))
        } else {
            None
        }
    })
}
