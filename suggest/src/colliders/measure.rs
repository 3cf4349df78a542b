//! Fits shapes to points of the mesh.
//!
//! A mesh has layers and dense details, and things stick out of it. So each fit takes the outermost point in every
//! direction, and then the median of those: teeth do not shrink a head, and a horn does not swell it.

use std::collections::BTreeMap;

use glam::DVec3;

use crate::capsule::Capsule;
use crate::numbers::{median, quantile};

/// The rounds in which a centre moves to the middle of its outline.
const ROUNDS: usize = 4;
/// The slices across a limb.
const SLICES: usize = 5;
/// More points than this are thinned.
const MOST_POINTS: usize = 3000;

/// A sphere for a round part. `None` if the points do not go round one.
pub fn ball(points: &[DVec3]) -> Option<Capsule> {
    let (center, radius) = round_outline(points, 24)?;
    Some(Capsule::sphere(center, radius))
}

/// A tapered capsule for the limb from `start` to `end`.
pub fn limb(points: &[DVec3], start: DVec3, end: DVec3) -> Option<Capsule> {
    let span = end - start;
    let turn = glam::DQuat::from_rotation_arc(DVec3::Z, span.try_normalize()?);
    let mut slices = vec![Vec::new(); SLICES];
    for &point in points {
        let local = turn.inverse() * (point - start);
        let fraction = local.z / span.length();
        if (0.0..1.0).contains(&fraction) {
            slices[(fraction * SLICES as f64) as usize].push(local.with_z(0.0));
        }
    }
    let outline =
        |(slice, points): (usize, &Vec<DVec3>)| Some(((slice as f64 + 0.5) / SLICES as f64, round_outline(points, 9)?));
    let outlines: Vec<(f64, (DVec3, f64))> = slices.iter().enumerate().filter_map(outline).collect();
    if outlines.len() < 2 {
        return None;
    }
    // Theil and Sen's line, which one odd slice such as a cuff does not tilt.
    let pairs = outlines.iter().enumerate().flat_map(|(index, a)| outlines[..index].iter().map(move |b| (a, b)));
    let slope = median(pairs.map(|((a, (_, a_radius)), (b, (_, b_radius)))| (a_radius - b_radius) / (a - b)));
    let middle = median(outlines.iter().map(|(fraction, (_, radius))| radius - slope * (fraction - 0.5)));
    // A stump that tapers to nothing before the limb's middle says nothing of the rest.
    if middle <= 0.0 {
        return None;
    }
    let slope = slope.clamp(-0.8 * middle, 0.4 * middle);
    let [x, y] = [0, 1].map(|axis| median(outlines.iter().map(|(_, (center, _))| center[axis])));
    let shift = turn * DVec3::new(x, y, 0.0);
    Some(Capsule { ends: [start + shift, end + shift], radii: [middle - slope / 2.0, middle + slope / 2.0] })
}

/// A capsule from side to side for a slice of the trunk, level with `middle`. A trunk is wider than it is deep.
pub fn girth(points: &[DVec3], middle: DVec3, side: DVec3, forward: DVec3) -> Option<Capsule> {
    let extent = |direction: DVec3| {
        let along = || points.iter().map(move |&point| (point - middle).dot(direction));
        quantile(along(), 0.03).zip(quantile(along(), 0.97))
    };
    let (back, front) = extent(forward).filter(|_| points.len() >= 12)?;
    let (right, left) = extent(side)?;
    let half_width = left.min(-right);
    let radius = ((front - back) / 2.0).min(half_width);
    let center = middle + forward * (front + back) / 2.0;
    let half_span = side * (half_width - radius);
    (radius > 0.0).then_some(Capsule { ends: [center - half_span, center + half_span], radii: [radius; 2] })
}

/// The centre and radius of the points' outline, if that has a point in `fewest` directions. Points in a plane of the
/// axes have 16 directions, and others 98.
fn round_outline(points: &[DVec3], fewest: usize) -> Option<(DVec3, f64)> {
    let points = || points.iter().copied().step_by(points.len().div_ceil(MOST_POINTS).max(1));
    let middle = |axis: usize| {
        let along = || points().map(move |point| point[axis]);
        Some(quantile(along(), 0.05)?.midpoint(quantile(along(), 0.95)?))
    };
    let mut center = DVec3::new(middle(0)?, middle(1)?, middle(2)?);
    let mut radius = 0.0;
    for _ in 0..ROUNDS {
        let mut outermost: BTreeMap<[i8; 3], DVec3> = BTreeMap::new();
        for offset in points().map(|point| point - center).filter(|&offset| offset != DVec3::ZERO) {
            let direction = (2.0 * offset / offset.abs().max_element()).round().to_array().map(|cell| cell as i8);
            let kept = outermost.entry(direction).or_insert(offset);
            if offset.length_squared() > kept.length_squared() {
                *kept = offset;
            }
        }
        if outermost.len() < fewest {
            return None;
        }
        radius = median(outermost.values().map(|offset| offset.length()));
        let pull = |offset: &DVec3| offset.normalize() * (offset.length() - radius).clamp(-0.2 * radius, 0.2 * radius);
        center += 1.5 * outermost.values().map(pull).sum::<DVec3>() / outermost.len() as f64;
    }
    Some((center, radius))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stump_that_ends_before_the_middle_is_no_limb() {
        let ring = |along: f64, radius: f64| {
            let angles = (0..32).map(|step| f64::from(step) * std::f64::consts::TAU / 32.0);
            angles.map(move |angle| DVec3::new(radius * angle.cos(), radius * angle.sin(), along))
        };
        let fit = |radius| limb(&Vec::from_iter(ring(0.1, 0.1).chain(ring(0.3, radius))), DVec3::ZERO, DVec3::Z);
        assert!(fit(0.09).is_some());
        assert!(fit(0.01).is_none());
    }
}
