//! Tells a clip that was made to loop.

use glam::Vec4;
use tassel::clip::{Clip, Interpolation, Property, Track};

/// The ends of a loop are nearer to each other than this share of its whole range. They may be a frame apart.
const MOST_GAP: f32 = 0.2;
/// A clip whose values change by less than this in all is a still pose.
const LEAST_RANGE: f32 = 1e-3;

/// Whether it moves, and ends where it began. Where it turns bones only those count, since a walk may travel.
pub fn is_cycle(clip: &Clip) -> bool {
    let measure = |is_rotation: bool| {
        let tracks = clip.tracks.iter().filter(|track| (track.property == Property::Rotation) == is_rotation);
        tracks.map(gap_and_range).fold((0.0, 0.0), |sums, own| (sums.0 + own.0, sums.1 + own.1))
    };
    let moving = [true, false].into_iter().map(measure).find(|&(_, range)| range > LEAST_RANGE);
    moving.is_some_and(|(gap, range)| gap < MOST_GAP * range)
}

/// How far its last key is from its first, and how far any key is.
fn gap_and_range(track: &Track) -> (f32, f32) {
    let (first, step) = if track.interpolation == Interpolation::Cubic { (1, 3) } else { (0, 1) };
    let mut keys = track.values.iter().skip(first).step_by(step).map(|&value| Vec4::from(value));
    let Some(start) = keys.next() else { return (0.0, 0.0) };
    // A quaternion and its negative are the same rotation.
    let opposite = if track.property == Property::Rotation { -start } else { start };
    let distances = keys.map(|key| key.distance(start).min(key.distance(opposite)));
    distances.fold((0.0, 0.0), |(_, range), distance| (distance, distance.max(range)))
}
