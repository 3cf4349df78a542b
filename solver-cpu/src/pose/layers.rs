//! Samples baked clips and blends them.

use bytemuck::cast_slice;
use fearless_simd::f32x8;
use fearless_simd::prelude::*;
use tassel_animation::program::{ChannelRow, LayerHeader, LayerKeys, POSE_LANES, header};

use super::lanes::{Quaternion, lanes_of};
use super::rotation::{multiply, normalize_or_identity, slerp};

const ALL_LANES: u32 = (1 << POSE_LANES) - 1;
/// Layers beyond so many share their cursors.
const CURSORS: usize = 4;

/// Plays a layer program over `input`, and writes every value that any of its layers has to `animated`.
#[inline(always)]
pub fn play_layers<S: Simd>(simd: S, program: &[u32], controls: &[f32], input: &[f32], animated: &mut [f32]) {
    let mut player = Player { simd, program, controls, cursors: [Cursor::NOWHERE; CURSORS] };
    for row in header::<LayerHeader>(program).rows.of::<ChannelRow>(program) {
        if row.width == 4 {
            player.play_row::<4>(row, input).scatter::<4>(animated, &row.values, 0, ALL_LANES);
        } else {
            player.play_row::<3>(row, input).scatter::<3>(animated, &row.values, 0, ALL_LANES);
        }
    }
}

struct Player<'a, S> {
    simd: S,
    program: &'a [u32],
    controls: &'a [f32],
    /// A layer's rows mostly share their key times, so the last search of each layer is kept.
    cursors: [Cursor; CURSORS],
}

impl<S: Simd> Player<'_, S> {
    #[inline(always)]
    fn play_row<const WIDTH: usize>(&mut self, row: &ChannelRow, input: &[f32]) -> Quaternion<S> {
        let Self { simd, program, controls, .. } = *self;
        let mut layers = row.layers.of::<LayerKeys>(program);
        let weight_of = |layer: &LayerKeys| controls[layer.time_control as usize + 1];
        let playable_weight_of = |layer: &LayerKeys| controls[layer.playable_control as usize];
        // Nothing under a layer that replaces the whole row is needed, not even the input.
        let covering = layers.iter().rposition(|layer| {
            layer.lanes == ALL_LANES
                && layer.additive == 0
                && weight_of(layer) == 1.0
                && playable_weight_of(layer) == 1.0
        });
        let mut value;
        if let Some(covering) = covering {
            value = self.sample::<WIDTH>(&layers[covering]);
            layers = &layers[covering + 1..];
            if layers.is_empty() {
                return value;
            }
        } else {
            value = Quaternion::gather::<WIDTH>(simd, input, &row.values, 0);
            if WIDTH == 4 {
                value = normalize_or_identity(value);
            }
        }
        for playable in layers.chunk_by(|a, b| a.playable_control == b.playable_control) {
            let before = value;
            let playable_weight = playable_weight_of(&playable[0]);
            if playable_weight == 0.0 {
                continue;
            }
            for layer in playable {
                let weight = weight_of(layer);
                if weight == 0.0 {
                    continue;
                }
                let sample = self.sample::<WIDTH>(layer);
                let neutral = if WIDTH == 4 { Quaternion::identity(simd) } else { Quaternion::zero(simd) };
                let blended = blend::<S, WIDTH>(if layer.additive == 0 { value } else { neutral }, sample, weight);
                let result = match (layer.additive, WIDTH) {
                    (0, _) => blended,
                    (_, 4) => multiply(value, blended),
                    _ => value + blended,
                };
                value = Quaternion::select(lanes_of(simd, layer.lanes), result, value);
            }
            value = blend::<S, WIDTH>(before, value, playable_weight);
        }
        value
    }

    #[inline(always)]
    fn sample<const WIDTH: usize>(&mut self, layer: &LayerKeys) -> Quaternion<S> {
        let simd = self.simd;
        let cursor = &mut self.cursors[layer.time_control as usize / 2 % CURSORS];
        if cursor.timeline != Cursor::timeline_of(layer) {
            *cursor = Cursor::find(self.program, layer, self.controls[layer.time_control as usize]);
        }
        let first = layer.points as usize + cursor.point as usize * WIDTH * POSE_LANES;
        let fields = cast_slice::<_, f32>(&self.program[first..]).as_chunks::<POSE_LANES>().0;
        let points = fields.as_chunks::<WIDTH>().0;
        if cursor.is_at_end {
            return Quaternion::load(simd, &points[0]);
        }
        if layer.degree == 1 {
            let (to, from) = (Quaternion::load(simd, &points[1]), Quaternion::load(simd, &points[0]));
            if WIDTH == 3 {
                return from + (to - from).scaled(cursor.weights[1][0]);
            }
            let gap = 1.0 - from.dot(to);
            return from.scaled(arc_weight(gap, &cursor.weights[0])) + to.scaled(arc_weight(gap, &cursor.weights[1]));
        }
        let points = &points[..4];
        let first = Quaternion::load(simd, &points[0]);
        let [_, second, third, fourth] = cursor.weights[0];
        // Taken from the first point, so that a value far from zero keeps its precision.
        let change = (Quaternion::load(simd, &points[1]) - first).scaled(second)
            + (Quaternion::load(simd, &points[2]) - first).scaled(third)
            + (Quaternion::load(simd, &points[3]) - first).scaled(fourth);
        if WIDTH == 4 { normalize_or_identity(first + change) } else { first + change }
    }
}

/// Where a layer's time lies among some keys.
#[derive(Clone, Copy)]
struct Cursor {
    timeline: [u32; 3],
    /// The first point of its span, or the last point.
    point: u32,
    is_at_end: bool,
    /// For a straight span the [`arc_series`] of each end, and for a cubic one the weights of its points.
    weights: [[f32; 4]; 2],
}

impl Cursor {
    /// No span has a degree of zero.
    const NOWHERE: Self = Self { timeline: [0; 3], point: 0, is_at_end: false, weights: [[0.0; 4]; 2] };

    #[inline(always)]
    fn timeline_of(layer: &LayerKeys) -> [u32; 3] {
        [layer.times.start, layer.time_control, layer.degree]
    }

    #[inline(always)]
    fn find(program: &[u32], layer: &LayerKeys, time: f32) -> Self {
        let timeline = Self::timeline_of(layer);
        let times = layer.times.of::<f32>(program);
        if time >= times[times.len() - 1] {
            return Self { timeline, point: (layer.times.count - 1) * layer.degree, is_at_end: true, ..Self::NOWHERE };
        }
        let span = find_span(times, time, layer.key_rate);
        let share = (time - times[span]) / (times[span + 1] - times[span]);
        let weights = if layer.degree == 1 {
            [arc_series(1.0 - share), arc_series(share)]
        } else {
            // A cubic span passes through four evenly spaced points, and these are their Lagrange weights.
            let (a, b, c, d) = (3.0 * share, 3.0 * share - 1.0, 3.0 * share - 2.0, 3.0 * share - 3.0);
            [[0.0, a * c * d * 0.5, a * b * d * -0.5, a * b * c * (1.0 / 6.0)], [0.0; 4]]
        };
        Self { timeline, point: span as u32 * layer.degree, is_at_end: false, weights }
    }
}

#[inline(always)]
fn blend<S: Simd, const WIDTH: usize>(from: Quaternion<S>, to: Quaternion<S>, weight: f32) -> Quaternion<S> {
    if weight == 1.0 {
        to
    } else if WIDTH == 4 {
        slerp(from, to, f32x8::splat(from.x.simd, weight))
    } else {
        from + (to - from).scaled(weight)
    }
}

/// The last key at or before `time`, which is before the end.
#[inline(always)]
fn find_span(times: &[f32], time: f32, key_rate: f32) -> usize {
    let guess = ((time * key_rate) as u32 as usize).min(times.len() - 2);
    if times[guess] <= time && time < times[guess + 1] { guess } else { times.partition_point(|&key| key <= time) - 1 }
}

/// The factors of `sin(share·θ)/sin θ` as a series in `1 − cos θ`. The compiler keeps arcs short enough for it.
#[inline(always)]
fn arc_series(share: f32) -> [f32; 4] {
    let square = share * share;
    [share, (1.0 - square) * (1.0 / 3.0), (4.0 - square) * 0.1, (9.0 - square) * (1.0 / 21.0)]
}

/// Sums that series, where `gap` is `1 − cos θ`.
#[inline(always)]
fn arc_weight<S: Simd>(gap: f32x8<S>, &[share, first, second, third]: &[f32; 4]) -> f32x8<S> {
    (gap * first * (gap * second * (gap * third + 1.0) + 1.0) + 1.0) * share
}
