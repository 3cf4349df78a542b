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
use super::surface::nearest_fraction;

/// How many of the next strands each one is compared with.
const LOOKAHEAD: usize = 12;
/// Strands nearer than this, in radians, lie one over the other.
const LEAST_TURN: f64 = 0.002;
/// The widest panel. A ring of three has 120°.
pub(super) const MOST_TURN: f64 = 150_f64.to_radians();
/// A panel that is wider than this is a last resort.
const WIDE_TURN: f64 = 112_f64.to_radians();
/// How many times as much a step off the surface costs as one along it.
const STEP_COST: f64 = 5.0;
/// Surfaces nearer than this are one, in metres on the standard body.
const LAYER_GAP: f64 = 0.008;
/// How many of the largest layers may take in others.
const MAX_HOSTS: usize = 8;

/// All links of one rank are made before any of the next.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Even,
    /// The strands are made alike, but one leaves the oval, as at the edge of a flat cape.
    OffOval,
    /// A strand's best match is its mirror image, which must not win over its neighbours.
    Wide,
}

/// The layers of `placed`, which is by rising angle, as each of them is.
pub(super) fn layers<'a>(placed: &[Placed<'a>], axis: &Axis) -> Vec<Vec<Placed<'a>>> {
    let mut layers = link(placed, axis);
    // A layer that has grown covers more of the others.
    for _ in 0..3 {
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
    links.sort_by(|(a, ..), (b, ..)| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));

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
fn link_cost(from: &Placed, to: &Placed, axis: &Axis) -> Option<(Rank, f64)> {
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
    let bulge = (from.bulge - to.bulge).abs();
    let least_step = LAYER_GAP * axis.size;
    let differences = from.candidate.differences(to.candidate);
    let leaves_oval = bulge > least_step.max(0.4 * width);
    let is_steep = rise > 2.0 * least_step + 0.7 * width || (leaves_oval && (differences > 1 || bulge > 1.5 * width));
    // Strands far apart could be any ornaments on a belt, unless they match well.
    let is_doubtful = turn.to_degrees() > 65.0 && !from.candidate.is_akin(to.candidate);
    let is_mismatched = lean > 15.0 || from.length().max(to.length()) > 2.5 * shared;
    if is_steep || lean > (20.0 + 0.25 * turn.to_degrees()).min(35.0) || (is_doubtful && is_mismatched) {
        return None;
    }
    let along = width + turn * (own.x + other.x).max(0.0) / 4.0;
    let off = rise + bulge + 0.5 * own.distance(other);
    // A short link must not be cheap for crossing to a layer that lies close by.
    let steepness = off / along.max(least_step);
    let rank = match (turn > WIDE_TURN, leaves_oval) {
        (false, false) => Rank::Even,
        (false, true) => Rank::OffOval,
        (true, _) => Rank::Wide,
    };
    Some((rank, (along + STEP_COST * off * (1.0 + steepness)) * (1.0 + 0.8 * differences as f64)))
}

fn merge<'a>(mut layers: Vec<Vec<Placed<'a>>>, axis: &Axis) -> Vec<Vec<Placed<'a>>> {
    layers.sort_by_key(|layer| Reverse(layer.len()));
    let mut kept: Vec<Vec<Placed>> = Vec::new();
    let mut guests: [Vec<Placed>; MAX_HOSTS] = Default::default();
    for layer in layers {
        let host_of = |part: &[Placed]| {
            kept.iter().take(MAX_HOSTS).position(|host| lies_on(part, host, axis) || lies_flat_on(part, host, axis))
        };
        // A pair may be a strand and a tail that were both stepped over, and is then judged one by one.
        let is_odd_pair =
            layer.len() == 2 && (layer[0].candidate.differences(layer[1].candidate) > 1 || host_of(&layer).is_none());
        let mut rest = Vec::new();
        for part in layer.chunks(if is_odd_pair { 1 } else { layer.len() }) {
            host_of(part).map_or(&mut rest, |host| &mut guests[host]).extend(part);
        }
        kept.extend((!rest.is_empty()).then_some(rest));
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

/// Whether `layer` has strands between those of `host`, which on the whole lie on its surface.
fn lies_on(layer: &[Placed], host: &[Placed], axis: &Axis) -> bool {
    let mut offset = [0.0; 3];
    let mut leeway = 0.0;
    let mut between = 0;
    let mut stacked = 0;
    for strand in layer {
        let Some([from, to]) = panel_at(strand, host) else { continue };
        let turn = from.turn_to(to);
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
        let aside = fraction.min(1.0 - fraction);
        stacked += usize::from(aside < 0.1 && aside * turn * strand.radius < LAYER_GAP * axis.size);
    }
    if between == 0 || 2 * stacked > between {
        return false;
    }
    // The mean of many strands is surer than one, whose panel may well be curved.
    let count = between as f64;
    let tolerance = LAYER_GAP * axis.size + leeway / (count * count.sqrt());
    offset.iter().all(|sum| sum.abs() / count < tolerance)
}

/// Whether all of `layer` lies flat in one panel of `host`. A flat cape follows no oval.
fn lies_flat_on(layer: &[Placed], host: &[Placed], axis: &Axis) -> bool {
    let Some([from, to]) = panel_at(&layer[0], host) else { return false };
    let is_in_panel = |strand: &Placed, distance: f64| {
        let [own, start, end] = [strand, from, to].map(|strand| strand.candidate.strand.at(distance));
        let fraction = nearest_fraction(own, start, end);
        let offset = start.lerp(end, fraction).distance(own);
        (0.05..0.95).contains(&fraction) && offset < LAYER_GAP * axis.size + 0.02 * distance
    };
    let shared = from.length().min(to.length());
    layer.iter().all(|strand| is_in_panel(strand, 0.0) && is_in_panel(strand, strand.length().min(shared)))
}

/// The strands of `host` on each side of `strand`, if they make a panel.
fn panel_at<'a, 'b>(strand: &Placed, host: &'b [Placed<'a>]) -> Option<[&'b Placed<'a>; 2]> {
    let after = host.partition_point(|other| other.angle <= strand.angle);
    let [from, to] = [after + host.len() - 1, after].map(|index| &host[index % host.len()]);
    (LEAST_TURN..MOST_TURN).contains(&from.turn_to(to)).then_some([from, to])
}
