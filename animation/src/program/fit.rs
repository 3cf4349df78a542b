//! Bakes eight channels onto one timeline, as spans that a kernel can play without knowing where they came from.

use glam::{DQuat, DVec4};
use tassel_model::clip::Clip;

use super::layout::POSE_LANES;
use crate::bind::Channel;

/// The least dot product of an arc's ends: up to this, the kernels' three terms of slerp are exact in f32.
const WIDEST_ARC: f64 = 0.93;
/// How far a cubic may stray, as a share of the value's size. For a rotation that is a micro-radian or two.
const TOLERANCE: f64 = 1e-6;
/// A span is halved no more often than this; only a curve through the zero quaternion gets that far.
const MAX_HALVINGS: u32 = 10;
/// The most nodes and tracks that baking an animator may read. Clips that fill the room with simple channels read less.
pub(super) const MAX_READS: usize = 1 << 27;

/// Every lane's value at one time.
type Point = [DVec4; POSE_LANES];

/// What one layer writes to one row.
pub(super) struct RowSource<'a> {
    pub clip: &'a Clip,
    pub channels: [Option<&'a Channel>; POSE_LANES],
    pub is_rotation: bool,
    pub additive: bool,
}

/// A baked [`RowSource`].
pub(super) struct Keys {
    pub times: Vec<f32>,
    pub degree: usize,
    /// For each point, each component's lanes.
    pub points: Vec<[f32; POSE_LANES]>,
}

struct Fitter<'a> {
    source: &'a RowSource<'a>,
    /// An additive layer's value at time 0, which its changes are measured from.
    first: Option<Point>,
    /// The point that was added last, at which the next span starts.
    last: Point,
    keys: Keys,
}

/// Fails with a cause if a value overflows, the points need more than `room` words, or it runs out of `reads`.
pub(super) fn fit(source: &RowSource, room: usize, reads: &mut usize) -> Result<Keys, &'static str> {
    let channels = || source.channels.iter().flatten();
    let tracks = channels().flat_map(|channel| channel.moving_tracks(source.clip));
    let mut breaks: Vec<f32> = tracks.flat_map(|track| &track.times).copied().filter(|&time| time > 0.0).collect();
    breaks.sort_by(f32::total_cmp);
    breaks.dedup();

    let degree = if channels().all(|channel| channel.is_straight(source.clip)) { 1 } else { 3 };
    let keys = Keys { times: vec![0.0], degree, points: Vec::new() };
    let mut fitter = Fitter { source, first: None, last: [DVec4::W; POSE_LANES], keys };
    fitter.first = source.additive.then(|| fitter.sample(0.0, 0.0, &fitter.last));
    fitter.push_point(fitter.sample(0.0, 0.0, &fitter.last));
    let reads_per_span = (degree + 1) * channels().map(|channel| channel.cost()).sum::<usize>();
    let too_deep = "the layers' clips are too costly to bake: too many keys move bones through too many nodes";
    *reads = reads.checked_sub(breaks.len().saturating_mul(reads_per_span)).ok_or(too_deep)?;
    let mut start = 0.0;
    for end in breaks {
        let spans_before = fitter.keys.times.len();
        fitter.push_span(start, end);
        let halved = fitter.keys.times.len() - spans_before - 1;
        *reads = reads.checked_sub(halved * reads_per_span).ok_or(too_deep)?;
        // Where a track jumps at a key, a span of no length leads to its new value.
        let after = fitter.sample(end, end.into(), &fitter.last);
        if fitter.differs(&after, &fitter.last, 0.1 * TOLERANCE) {
            fitter.keys.times.push(end);
            (0..degree).for_each(|_| fitter.push_point(after));
        }
        if fitter.keys.points.len() * POSE_LANES > room {
            return Err("the layers' clips are too long: baked, they would take more than 128 MiB");
        }
        start = end;
    }
    if fitter.keys.points.as_flattened().iter().all(|value| value.abs() < 1e18) {
        Ok(fitter.keys)
    } else {
        Err("a value overflows on this skeleton")
    }
}

impl Fitter<'_> {
    /// Every lane's value. A rotation takes the sign that is nearer to `near`.
    fn sample(&self, within: f32, time: f64, near: &Point) -> Point {
        std::array::from_fn(|lane| {
            let Some(channel) = self.source.channels[lane] else { return DVec4::W };
            let value = channel.sample(self.source.clip, within, time);
            let value = match self.first.map(|first| first[lane]) {
                Some(first) if self.source.is_rotation => {
                    (DQuat::from_vec4(first).inverse() * DQuat::from_vec4(value)).into()
                }
                Some(first) => value - first,
                None => value,
            };
            if self.source.is_rotation && value.dot(near[lane]) < 0.0 { -value } else { value }
        })
    }

    /// Adds the motion between two neighbouring keys, in as many spans as it takes.
    fn push_span(&mut self, within: f32, end: f32) {
        let mut start = within;
        let mut pending = vec![(end, 0)];
        while let Some((end, halvings)) = pending.pop() {
            let time = |share: f64| f64::from(start) + (f64::from(end) - f64::from(start)) * share;
            let degree = self.keys.degree;
            let mut points = [self.last; 4];
            for index in 1..=degree {
                points[index] = self.sample(within, time(index as f64 / degree as f64), &points[index - 1]);
            }
            let fits = if degree == 1 {
                !self.source.is_rotation
                    || (0..POSE_LANES).all(|lane| points[0][lane].dot(points[1][lane]) >= WIDEST_ARC)
            } else {
                // The error of a cubic through even points is largest near these three shares.
                [0.13, 0.5, 0.87].into_iter().all(|share| {
                    let guess = self.cubic(&points, share);
                    !self.differs(&guess, &self.sample(within, time(share), &guess), TOLERANCE)
                })
            };
            let middle = time(0.5) as f32;
            if fits || halvings == MAX_HALVINGS || middle <= start || middle >= end {
                self.keys.times.push(end);
                points[1..=degree].iter().for_each(|&point| self.push_point(point));
                start = end;
            } else {
                pending.extend([(end, halvings + 1), (middle, halvings + 1)]);
            }
        }
    }

    /// The Lagrange polynomial through four points at even intervals, at `share` of the way from the first to the last.
    fn cubic(&self, points: &[Point; 4], share: f64) -> Point {
        let [a, b, c, d] = [0.0, 1.0, 2.0, 3.0].map(|third| 3.0 * share - third);
        let weights = [b * c * d / -6.0, a * c * d / 2.0, a * b * d / -2.0, a * b * c / 6.0];
        std::array::from_fn(|lane| {
            let value: DVec4 = points.iter().zip(weights).map(|(point, weight)| point[lane] * weight).sum();
            if self.source.is_rotation { value.normalize_or_zero() } else { value }
        })
    }

    fn differs(&self, a: &Point, b: &Point, tolerance: f64) -> bool {
        a.iter().zip(b).any(|(a, b)| a.distance(*b) > tolerance * b.length().max(1e-3))
    }

    fn push_point(&mut self, point: Point) {
        let width = if self.source.is_rotation { 4 } else { 3 };
        self.keys.points.extend((0..width).map(|component| point.map(|value| value[component] as f32)));
        self.last = point;
    }
}
