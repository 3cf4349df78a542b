//! Numbers that vary along a chain.

use crate::clone_by_field;

/// A key of a [`Curve`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CurveKey {
    /// From 0 at the root to 1 at the tip.
    pub position: f32,
    /// The curve's value here.
    pub value: f32,
    /// The slope before the key. An infinite slope makes a step.
    pub in_slope: f32,
    /// The slope after the key. An infinite slope makes a step.
    pub out_slope: f32,
}

/// A cubic Hermite curve, level beyond its ends. Without keys it is 1 everywhere.
#[derive(Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Curve {
    /// In order of position.
    pub keys: Vec<CurveKey>,
}

clone_by_field!(Curve { keys });

impl Curve {
    /// A curve through `keys`, which are in order of position.
    pub fn hermite(keys: Vec<CurveKey>) -> Self {
        Self { keys }
    }

    /// Straight lines between `[position, value]` points, which are in order of position.
    pub fn linear(points: &[[f32; 2]]) -> Self {
        let slope = |from: usize| match (points.get(from), points.get(from.wrapping_add(1))) {
            (Some(a), Some(b)) if b[0] > a[0] => (b[1] - a[1]) / (b[0] - a[0]),
            _ => 0.0,
        };
        let key = |(index, &[position, value]): (usize, &[f32; 2])| CurveKey {
            position,
            value,
            in_slope: slope(index.wrapping_sub(1)),
            out_slope: slope(index),
        };
        Self { keys: points.iter().enumerate().map(key).collect() }
    }

    /// The value at `position`.
    pub fn at(&self, position: f64) -> f64 {
        // Compared in f32, so that a step at 0.6 has been taken by bone 3 of 5.
        let (before, after) = self.keys.split_at(self.keys.partition_point(|key| key.position <= position as f32));
        let (a, b) = match (before.last(), after.first()) {
            (Some(a), Some(b)) if a.out_slope.is_finite() && b.in_slope.is_finite() => (a, b),
            (a, b) => return a.or(b).map_or(1.0, |key| key.value.into()),
        };
        let span = f64::from(b.position) - f64::from(a.position);
        let t = (position - f64::from(a.position)) / span;
        let rise = f64::from(b.value) - f64::from(a.value);
        let bend = f64::from(a.out_slope) * (1.0 - t) - f64::from(b.in_slope) * t;
        f64::from(a.value) + rise * t * t * (3.0 - 2.0 * t) + span * t * (1.0 - t) * bend
    }
}

/// A number, multiplied along its chain by a curve.
#[derive(Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Curved {
    /// The number.
    pub value: f32,
    /// Its multiplier.
    pub curve: Curve,
}

clone_by_field!(Curved { value, curve });

impl Curved {
    /// `value` times `curve`.
    pub fn new(value: f32, curve: Curve) -> Self {
        Self { value, curve }
    }

    /// The product at `position`.
    pub fn at(&self, position: f64) -> f64 {
        f64::from(self.value) * self.curve.at(position)
    }
}

impl From<f32> for Curved {
    fn from(value: f32) -> Self {
        Self::new(value, Curve::default())
    }
}
