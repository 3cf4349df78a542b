//! Parts a band into layers: strands that lie side by side on one surface.
//!
//! Each strand is linked to its best match among the next few round the axis, cheapest links first. That steps over
//! other layers and over a tail, but also over a strand that is merely uneven. So a layer that lies on a larger one's
//! surface then joins it.

use std::cmp::Reverse;
use std::f64::consts::TAU;

use glam::DVec2;

use super::body::Axis;
use super::polar::Placed;

/// How many of the next strands each one is compared with.
const LOOKAHEAD: usize = 12;
/// Strands nearer than this, in radians, lie one over the other.
const LEAST_TURN: f64 = 0.002;
/// The widest panel. A ring of three has 120°.
pub(super) const MOST_TURN: f64 = 150_f64.to_radians();
/// How many times as much a step off the surface costs as one along it.
const STEP_COST: f64 = 5.0;
/// Surfaces nearer than this are one, in metres on the standard body.
const LAYER_GAP: f64 = 0.008;
/// How many of the largest layers may take in others.
const MAX_HOSTS: usize = 8;

/// The layers of `placed`, which is by rising angle, as each of them is.
pub(super) fn layers<'a>(placed: &[Placed<'a>], axis: &Axis) -> Vec<Vec<Placed<'a>>> {
    let mut layers = link(placed, axis);
    // A layer that has grown covers more of the others.
    for _ in 0..2 {
        layers = merge(layers, axis);
    }
    layers
}

fn link<'a>(placed: &[Placed<'a>], axis: &Axis) -> Vec<Vec<Placed<'a>>> {
    let count = placed.len();
    let mut links = Vec::new();
    for from in 0..count {
        for to in (1..count.min(LOOKAHEAD + 1)).map(|step| (from + step) % count) {
            links.extend(link_cost(&placed[from], &placed[to], axis).map(|cost| (cost, from, to)));
        }
    }
    links.sort_by(|a, b| a.0.total_cmp(&b.0));

    let mut next = vec![None; count];
    let mut is_linked_to = vec![false; count];
    let mut starts_path = vec![true; count];
    // For each end of a path, its other end and the angle between the two.
    let mut ends: Vec<(usize, f64)> = (0..count).map(|index| (index, 0.0)).collect();
    for (_, from, to) in links {
        if next[from].is_some() || is_linked_to[to] {
            continue;
        }
        let (first, before) = ends[from];
        let (last, after) = ends[to];
        let span = before + placed[from].turn_to(&placed[to]) + after;
        let closes = first == to;
        // A longer path would spiral from one layer into another.
        if closes || span < TAU - LEAST_TURN {
            next[from] = Some(to);
            is_linked_to[to] = true;
            starts_path[to] = closes;
            ends[first] = (last, span);
            ends[last] = (first, span);
        }
    }
    let path = |start: usize| {
        let indices = std::iter::successors(Some(start), |&index| next[index].filter(|&next| next != start));
        let mut indices: Vec<usize> = indices.collect();
        indices.sort_unstable();
        indices.into_iter().map(|index| placed[index]).collect()
    };
    (0..count).filter(|&index| starts_path[index]).map(path).collect()
}

/// How poor a panel the two would make. `None` if they are too unlike to make one.
fn link_cost(from: &Placed, to: &Placed, axis: &Axis) -> Option<f64> {
    let turn = from.turn_to(to);
    if !(LEAST_TURN..MOST_TURN).contains(&turn) {
        return None;
    }
    // Only the length that both have counts, since a hem may be uneven.
    let shared = from.length().min(to.length());
    let [own, other] = [from, to].map(|strand| strand.course(axis, shared));
    let lean = DVec2::new(own.dot(other), own.perp_dot(other)).to_angle().abs().to_degrees();
    let width = turn * (from.radius + to.radius) / 2.0;
    let rise = (from.height - to.height).abs();
    let step = rise + (from.bulge - to.bulge).abs();
    let is_steep = rise > 0.03 * axis.size + 0.7 * width || step > 0.015 * axis.size + 1.5 * width;
    // Strands far apart could be any ornaments on a belt, unless they match well.
    let is_doubtful = turn.to_degrees() > 65.0 && !from.candidate.is_akin(to.candidate);
    let is_mismatched = lean > 15.0 || from.length().max(to.length()) > 2.5 * shared;
    if is_steep || lean > (20.0 + 0.25 * turn.to_degrees()).min(35.0) || (is_doubtful && is_mismatched) {
        return None;
    }
    let along = width + turn * (own.x + other.x).max(0.0) / 4.0;
    let off = step + 0.5 * own.distance(other);
    Some((along + STEP_COST * off) * (1.0 + 0.4 * from.candidate.differences(to.candidate) as f64))
}

fn merge<'a>(mut layers: Vec<Vec<Placed<'a>>>, axis: &Axis) -> Vec<Vec<Placed<'a>>> {
    layers.sort_by_key(|layer| Reverse(layer.len()));
    let mut kept: Vec<Vec<Placed>> = Vec::new();
    let mut guests: [Vec<Placed>; MAX_HOSTS] = Default::default();
    for layer in layers {
        match kept.iter().take(MAX_HOSTS).position(|host| lies_on(&layer, host, axis)) {
            Some(host) => guests[host].extend(layer),
            None => kept.push(layer),
        }
    }
    let mut doubles = Vec::new();
    for (host, guests) in kept.iter_mut().zip(guests) {
        host.extend(guests);
        host.sort_by(|a, b| a.angle.total_cmp(&b.angle));
        host.dedup_by(|strand, before| {
            let is_double = before.turn_to(strand) < LEAST_TURN;
            doubles.extend(is_double.then(|| vec![*strand]));
            is_double
        });
    }
    kept.extend(doubles);
    kept
}

/// Whether the strands of `layer` lie between those of `host`, and on the whole on its surface.
fn lies_on(layer: &[Placed], host: &[Placed], axis: &Axis) -> bool {
    let mut offset = [0.0; 3];
    let mut leeway = 0.0;
    let mut between = 0;
    let mut stacked = 0;
    for strand in layer {
        let after = host.partition_point(|other| other.angle <= strand.angle);
        let [from, to] = [after + host.len() - 1, after].map(|index| &host[index % host.len()]);
        let turn = from.turn_to(to);
        if !(LEAST_TURN..MOST_TURN).contains(&turn) {
            continue;
        }
        let fraction = from.turn_to(strand) / turn;
        let shared = strand.length().min(from.length()).min(to.length());
        let measures = |strand: &Placed| [strand.bulge, 0.6 * strand.height, 0.5 * strand.course(axis, shared).x];
        let [own, before, after] = [strand, from, to].map(measures);
        for (index, sum) in offset.iter_mut().enumerate() {
            *sum += own[index] - (before[index] + (after[index] - before[index]) * fraction);
        }
        let is_akin = [from, to].iter().any(|other| strand.candidate.is_akin(other.candidate));
        leeway += turn * strand.radius * if is_akin { 0.2 } else { 0.03 };
        between += 1;
        stacked += usize::from(!(0.1..0.9).contains(&fraction));
    }
    if 2 * between < layer.len() || 2 * stacked > between {
        return false;
    }
    // The mean of many strands is surer than one, whose panel may well be curved.
    let count = between as f64;
    let tolerance = LAYER_GAP * axis.size + leeway / (count * count.sqrt());
    offset.iter().all(|sum| sum.abs() / count < tolerance)
}
