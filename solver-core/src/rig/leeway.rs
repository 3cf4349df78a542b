//! How far an animation can take one node from its input pose, at any times and weights.

use tassel_animation::bind::Extent;
use tassel_model::clip::Property;

#[derive(Clone, Copy, Debug, Default)]
pub struct Leeway {
    pub translation: PropertyLeeway,
    pub rotation: PropertyLeeway,
    pub scale: PropertyLeeway,
}

/// Layers that replace a value blend it with theirs, so only the farthest counts. Additive layers add up.
#[derive(Clone, Copy, Debug, Default)]
pub struct PropertyLeeway {
    /// The farthest from rest that a layer puts the value, if any replaces it.
    from_rest: Option<f32>,
    /// The farthest from zero.
    largest: f32,
    added: f32,
}

impl Leeway {
    pub(super) fn include(&mut self, extent: &Extent) {
        let leeway = match extent.property {
            Property::Translation => &mut self.translation,
            Property::Rotation => &mut self.rotation,
            Property::Scale => &mut self.scale,
        };
        if extent.additive {
            leeway.added += extent.change as f32;
        } else {
            leeway.from_rest = Some(leeway.from_rest.unwrap_or(0.0).max(extent.change as f32));
            leeway.largest = leeway.largest.max(extent.largest as f32);
        }
    }
}

impl PropertyLeeway {
    /// The farthest from zero that the value can be, when its input is so far.
    #[inline]
    pub fn largest(&self, input: f32) -> f64 {
        (input.max(self.largest) + self.added).into()
    }

    /// The farthest that the value can be from its input, when that is `input_from_rest`.
    #[inline]
    pub fn change(&self, input_from_rest: impl FnOnce() -> f64) -> f64 {
        self.from_rest.map_or(0.0, |from_rest| f64::from(from_rest) + input_from_rest()) + f64::from(self.added)
    }
}
