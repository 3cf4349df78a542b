//! How far layers can take a skeleton from rest, which the host must know without playing them.

use glam::DVec4;
use tassel_model::clip::Property;
use tassel_model::description::Description;
use tassel_model::transform::is_even;

use super::binding::{Binding, BoundLayer};
use super::channel::{Channel, Target, read_property};

/// What one layer does to one property of one node. Its numbers are [`distance`]s.
pub struct Extent {
    pub node: usize,
    pub property: Property,
    /// Whether the layer adds to the value. If not, it replaces it.
    pub additive: bool,
    /// The most that it adds, or the farthest from rest that it puts the value.
    pub change: f64,
    /// The farthest from zero that it puts the value.
    pub largest: f64,
    /// Whether a scale stays positive and the same on all axes.
    pub even: bool,
}

/// How far apart two values are. Scales go by the axis that differs most, and rotations by their unit quaternions.
#[inline]
pub fn distance(property: Property, a: DVec4, b: DVec4) -> f64 {
    match property {
        Property::Translation => a.distance(b),
        // A quaternion and its negative are the same rotation.
        Property::Rotation => a.distance(b).min(a.distance(-b)),
        Property::Scale => (a - b).abs().max_element(),
    }
}

impl Binding {
    /// The extent of every channel of every layer.
    pub fn extents(&self, description: &Description) -> Vec<Extent> {
        let mut extents = Vec::new();
        for layer in &self.layers {
            for (&target, channel) in &layer.channels {
                let rest = read_property(&description.nodes[target.node].rest, target.property);
                extents.push(measure(layer, target, channel, rest));
            }
        }
        extents
    }
}

/// Samples a channel at every key, and twice between keys.
fn measure(layer: &BoundLayer, Target { node, property }: Target, channel: &Channel, rest: DVec4) -> Extent {
    let sample = |time: f32| channel.sample(&layer.clip, time, time.into());
    let origin = if layer.additive { sample(0.0) } else { rest };
    let mut extent = Extent { node, property, additive: layer.additive, change: 0.0, largest: 0.0, even: true };
    let mut include = |value: DVec4, margin: f64| {
        extent.change = extent.change.max(distance(property, value, origin) + margin);
        extent.largest = extent.largest.max(distance(property, value, DVec4::ZERO) + margin);
        extent.even &= is_even(value.truncate().as_vec3().into());
    };
    include(sample(0.0), 0.0);

    let is_straight = channel.is_straight(&layer.clip);
    for span in channel.moving_tracks(&layer.clip).flat_map(|track| track.times.windows(2)) {
        let third = (span[1] - span[0]) / 3.0;
        let values = [span[0], span[0] + third, span[1] - third, span[1]].map(sample);
        // A cubic overshoots four such samples by less than half of the longest step between them.
        let steps = values.windows(2).map(|pair| distance(property, pair[0], pair[1]));
        let overshoot = if is_straight { 0.0 } else { 0.5 * steps.fold(0.0, f64::max) };
        values.into_iter().for_each(|value| include(value, overshoot));
    }
    if layer.additive {
        // What it is added to is unknown, so only a scale that never changes is sure to stay even.
        extent.even = extent.change < 2e-5;
    }
    extent
}
