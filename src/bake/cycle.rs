//! How long a loop is, and how often each clip plays in it.

use tassel_model::message::quoted;

use super::director::Director;
use super::options::{DEFAULT_LENGTH, Options};
use crate::clip::{Clip, Interpolation, Track};
use crate::pose::{Animator, Layer};
use crate::{Result, Rig};

/// A clip may play this much faster or slower without a warning, and without a longer loop being tried.
const UNNOTICED: f64 = 0.05;
/// How many lengths of loop are tried, each one play of the first clip longer than the last.
const TRIES: u32 = 4;

/// Something that repeats: a layer's clip, or the director's placement.
#[derive(Clone, Copy)]
pub(super) struct Part {
    seconds: f64,
    plays: u64,
}

pub(super) struct Cycle {
    pub last_frame: u64,
    /// The director's placement, and then each layer. What does not move has none.
    pub parts: Vec<Option<Part>>,
    pub warnings: Vec<String>,
}

impl Cycle {
    /// The frames keep their rate, so the clips are stretched to a whole number of them.
    pub fn new(rig: &Rig, animator: &Animator, director: &impl Director, options: &Options) -> Result<Self> {
        let is_played = |layer: &Layer| layer.weight * animator.playable_weight(layer.playable) > 0.0;
        let length = |(index, layer): (usize, &Layer)| {
            let is_moving = is_played(layer) && (moves(&layer.clip) || director.follows_layer(index));
            is_moving.then(|| layer.clip.duration().into())
        };
        let lengths = std::iter::once(director.period()).chain(animator.layers.iter().enumerate().map(length));
        let lengths: Vec<_> =
            lengths.map(|length| length.filter(|seconds| seconds.is_normal() && *seconds > 0.0)).collect();
        let moving: Vec<f64> = lengths.iter().flatten().copied().collect();
        let last_frame = options.checked_last_frame(rig, common_length(&moving))?;
        let whole = last_frame as f64 / options.frame_rate;

        let mut warnings = Vec::new();
        for (index, seconds) in lengths.iter().enumerate().filter_map(|(index, length)| Some((index, (*length)?))) {
            let speed = speed(seconds, whole);
            if (speed - 1.0).abs() > UNNOTICED {
                let clip = |layer: usize| format!("the clip {}", quoted(&animator.layers[layer].clip.name));
                let name = index.checked_sub(1).map_or("its path".into(), clip);
                warnings.push(format!(
                    "{name} lasts {seconds:.3} s, so it plays at {speed:.2} times its speed to fit a loop of {whole:.3} s"
                ));
            }
        }
        let part = |seconds| Part { seconds, plays: plays(seconds, whole) as u64 };
        Ok(Self { last_frame, parts: lengths.into_iter().map(|length| length.map(part)).collect(), warnings })
    }
}

impl Part {
    pub fn end(self) -> f64 {
        self.seconds
    }

    /// Which of its plays `frame` is in, and how many seconds into it. The last frame is the end of the last play.
    pub fn at(self, frame: u64, last_frame: u64) -> (u128, f64) {
        let (progress, whole) = (u128::from(frame) * u128::from(self.plays), u128::from(last_frame));
        let play = (progress / whole).min(u128::from(self.plays) - 1);
        (play, self.seconds * (progress - play * whole) as f64 / whole as f64)
    }
}

fn plays(seconds: f64, whole: f64) -> f64 {
    (whole / seconds).round().max(1.0)
}

fn speed(seconds: f64, whole: f64) -> f64 {
    plays(seconds, whole) * seconds / whole
}

/// The first length, as many times over as lets the others fit best.
fn common_length(lengths: &[f64]) -> f64 {
    let Some(&first) = lengths.first() else { return DEFAULT_LENGTH };
    let fewest = plays(first, lengths.iter().copied().fold(0.0, f64::max));
    let misfit = |whole: f64| lengths.iter().map(|&own| (speed(own, whole) - 1.0).abs()).fold(UNNOTICED, f64::max);
    let tries = (0..TRIES).map(|more| (fewest + f64::from(more)) * first);
    tries.min_by(|&a, &b| misfit(a).total_cmp(&misfit(b))).unwrap_or(first)
}

/// A held pose has a length too, which should not set the loop's.
fn moves(clip: &Clip) -> bool {
    let changes = |track: &Track| match track.interpolation {
        Interpolation::Cubic => track.values.chunks_exact(3).any(|key| key != [[0.0; 4], track.values[1], [0.0; 4]]),
        _ => track.values.iter().any(|value| *value != track.values[0]),
    };
    clip.tracks.iter().any(changes)
}
