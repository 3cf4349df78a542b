//! The times at which feet are planted: the keys, and enough between them that a foot cannot stray.

use std::collections::BTreeMap;

use tassel_model::clip::{Clip, Interpolation, Track};

use crate::bind::channel::Channel;

/// The most seconds between two moments, but for [`MAX_PIECES`]. It is just over a sixtieth, so that keys at that
/// rate are not halved for their rounding.
const WIDEST_GAP: f32 = 0.0168;
/// Keys that are nearer than this to the last one are passed over, which bounds how many any stretch of time has.
const NARROWEST_GAP: f32 = 0.004;
/// Nothing turns by more than half a turn from key to key, so this many pieces do however long that takes.
const MAX_PIECES: f32 = 128.0;

/// A time, on the span between keys that holds `within`. A jump has two moments at one time.
#[derive(Clone, Copy)]
pub(super) struct Moment {
    pub within: f32,
    pub time: f32,
}

impl Moment {
    pub fn seconds_since(self, earlier: Self) -> f64 {
        f64::from(self.time) - f64::from(earlier.time)
    }
}

pub(super) struct Keys {
    /// From zero, rising.
    times: Vec<f32>,
    has_jumps: bool,
}

impl Keys {
    pub fn new<'a>(clip: &'a Clip, channels: impl Iterator<Item = &'a Channel>) -> Self {
        let distinct: BTreeMap<usize, &Track> =
            channels.flat_map(Channel::tracks).map(|&track| (track, &clip.tracks[track])).collect();
        let moving = || distinct.values().filter(|track| track.values.iter().any(|value| *value != track.values[0]));
        let mut times: Vec<f32> = moving().flat_map(|track| &track.times).copied().filter(|&time| time > 0.0).collect();
        times.push(0.0);
        times.sort_by(f32::total_cmp);
        let end = times[times.len() - 1];
        times.dedup_by(|time, kept| *time == *kept || *time - *kept < NARROWEST_GAP && *time < end);
        let jumps = |track: &&Track| {
            track.interpolation == Interpolation::Step || track.times.windows(2).any(|pair| pair[0] == pair[1])
        };
        Self { times, has_jumps: moving().any(jumps) }
    }

    /// There is at least one.
    pub fn moments(&self) -> impl Iterator<Item = Moment> + '_ {
        let at = |time| Moment { within: time, time };
        let spans = self.times.windows(2).flat_map(move |span| {
            let (start, end) = (span[0], span[1]);
            let pieces = ((end - start) / WIDEST_GAP).ceil().min(MAX_PIECES);
            let between = (1..pieces as u8).map(move |piece| start + (end - start) * f32::from(piece) / pieces);
            let before_jump = self.has_jumps.then_some(Moment { within: end.next_down(), time: end });
            between.map(move |time| at(time.min(end.next_down()))).chain(before_jump).chain([at(end)])
        });
        std::iter::once(at(0.0)).chain(spans)
    }
}
