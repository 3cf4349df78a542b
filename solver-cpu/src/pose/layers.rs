//! Samples baked clips and blends them.

use fearless_simd::f32x8;
use fearless_simd::prelude::*;
use tassel_animation::program::{ChannelRow, LayerHeader, LayerKeys, POSE_LANES, Section, header};

use super::lanes::{Quaternion, lanes_of};
use super::rotation::{multiply, normalize_or_identity, slerp};

const ALL_LANES: u32 = (1 << POSE_LANES) - 1;

/// Plays a layer program over `input`, and writes every value that any of its layers has to `animated`.
#[inline(always)]
pub fn play_layers<S: Simd>(simd: S, program: &[u32], controls: &[f32], input: &[f32], animated: &mut [f32]) {
    for row in header::<LayerHeader>(program).rows.of::<ChannelRow>(program) {
        if row.width == 4 {
            play_row::<S, 4>(simd, program, row, controls, input).scatter::<4>(animated, &row.values, 0, ALL_LANES);
        } else {
            play_row::<S, 3>(simd, program, row, controls, input).scatter::<3>(animated, &row.values, 0, ALL_LANES);
        }
    }
}

#[inline(always)]
fn play_row<S: Simd, const WIDTH: usize>(
    simd: S,
    program: &[u32],
    row: &ChannelRow,
    controls: &[f32],
    input: &[f32],
) -> Quaternion<S> {
    let layers = row.layers.of::<LayerKeys>(program);
    let weight_of = |layer: &LayerKeys| controls[layer.time_control as usize + 1];
    let playable_weight_of = |layer: &LayerKeys| controls[layer.playable_control as usize];
    // Nothing under a layer that replaces the whole row is needed, not even the input.
    let covering = layers.iter().rposition(|layer| {
        layer.lanes == ALL_LANES && layer.additive == 0 && weight_of(layer) == 1.0 && playable_weight_of(layer) == 1.0
    });
    let mut value = Quaternion::zero(simd);
    if covering.is_none() {
        value = Quaternion::gather::<WIDTH>(simd, input, &row.values, 0);
        if WIDTH == 4 {
            value = normalize_or_identity(value);
        }
    }
    for playable in layers[covering.unwrap_or(0)..].chunk_by(|a, b| a.playable_control == b.playable_control) {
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
            let sample = sample::<S, WIDTH>(simd, program, layer, controls[layer.time_control as usize]);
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
fn blend<S: Simd, const WIDTH: usize>(from: Quaternion<S>, to: Quaternion<S>, weight: f32) -> Quaternion<S> {
    if weight == 1.0 {
        to
    } else if WIDTH == 4 {
        slerp(from, to, f32x8::splat(from.x.simd, weight))
    } else {
        from + (to - from).scaled(weight)
    }
}

#[inline(always)]
fn sample<S: Simd, const WIDTH: usize>(simd: S, program: &[u32], layer: &LayerKeys, time: f32) -> Quaternion<S> {
    let times = layer.times.of::<f32>(program);
    let count = (layer.times.count - 1) * layer.degree + 1;
    let fields = Section { start: layer.points, count: count * WIDTH as u32 }.of::<[f32; POSE_LANES]>(program);
    let points = fields.as_chunks::<WIDTH>().0;
    if time >= times[times.len() - 1] {
        return Quaternion::load(simd, &points[points.len() - 1]);
    }
    let span = find_span(times, time, layer.key_rate);
    let share = (time - times[span]) / (times[span + 1] - times[span]);
    if layer.degree == 1 {
        let (from, to) = (Quaternion::load(simd, &points[span]), Quaternion::load(simd, &points[span + 1]));
        if WIDTH == 3 {
            return from + (to - from).scaled(share);
        }
        let gap = 1.0 - from.dot(to);
        return from.scaled(arc_weight(gap, 1.0 - share)) + to.scaled(arc_weight(gap, share));
    }
    // A cubic span passes through four evenly spaced points, and these are their Lagrange weights.
    let points = &points[3 * span..][..4];
    let first = Quaternion::load(simd, &points[0]);
    let (a, b, c, d) = (3.0 * share, 3.0 * share - 1.0, 3.0 * share - 2.0, 3.0 * share - 3.0);
    // Taken from the first point, so that a value far from zero keeps its precision.
    let change = (Quaternion::load(simd, &points[1]) - first).scaled(a * c * d * 0.5)
        + (Quaternion::load(simd, &points[2]) - first).scaled(a * b * d * -0.5)
        + (Quaternion::load(simd, &points[3]) - first).scaled(a * b * c * (1.0 / 6.0));
    if WIDTH == 4 { normalize_or_identity(first + change) } else { first + change }
}

/// The last key at or before `time`, which is before the end.
#[inline(always)]
fn find_span(times: &[f32], time: f32, key_rate: f32) -> usize {
    let guess = ((time * key_rate) as u32 as usize).min(times.len() - 2);
    if times[guess] <= time && time < times[guess + 1] { guess } else { times.partition_point(|&key| key <= time) - 1 }
}

/// `sin(share·θ)/sin θ` as a series in `gap`, which is `1 − cos θ`. The compiler keeps arcs short enough for it.
#[inline(always)]
fn arc_weight<S: Simd>(gap: f32x8<S>, share: f32) -> f32x8<S> {
    let square = share * share;
    let third = gap * ((9.0 - square) * (1.0 / 21.0)) + 1.0;
    let second = gap * ((4.0 - square) * 0.1) * third + 1.0;
    (gap * ((1.0 - square) * (1.0 / 3.0)) * second + 1.0) * share
}
