//! How far layers can take a skeleton from rest, which the host must know without playing them.

use glam::{DQuat, DVec3, DVec4};
use tassel_model::clip::Property;
use tassel_model::description::Description;
use tassel_model::transform::is_even;

use super::{Binding, read_property};

/// What one layer does to one property of one node.
pub struct Extent {
    pub node: usize,
    pub property: Property,
    /// The farthest that it moves the value.
    pub departure: f64,
    /// The farthest that a rotation moves the node's lever.
    pub sweep: f64,
    /// Whether a scale stays positive and the same on all axes.
    pub even: bool,
}

impl Binding {
    /// Measured at every key and halfway between keys. `lever` gives a vector in each node's own axes.
    pub fn extents(&self, description: &Description, lever: impl Fn(usize) -> DVec3) -> Vec<Extent> {
        let mut extents = Vec::new();
        for layer in &self.layers {
            for (target, channel) in &layer.channels {
                let sample = |time: f32| channel.sample(&layer.clip, time, time.into());
                let rest = read_property(&description.nodes[target.node].rest, target.property);
                let origin = if layer.additive { sample(0.0) } else { rest };
                let distance = |value: DVec4| match target.property {
                    Property::Rotation => value.distance(origin).min(value.distance(-origin)),
                    _ => value.distance(origin),
                };
                let spans = channel.moving_tracks(&layer.clip).flat_map(|track| track.times.windows(2));
                let times: Vec<f32> =
                    spans.flat_map(|span| [0.5 * (span[0] + span[1]), span[1]]).chain([0.0]).collect();
                let lever = if target.property == Property::Rotation { lever(target.node) } else { DVec3::ZERO };
                let turned = |value: DVec4| DQuat::from_vec4(value.normalize_or(DVec4::W)) * lever;
                let moved = times
                    .iter()
                    .copied()
                    .take_while(|_| lever != DVec3::ZERO)
                    .map(|time| turned(sample(time)).distance(turned(origin)));
                let sweep = moved.fold(0.0, f64::max);
                let (departure, even) =
                    times.into_iter().map(sample).fold((0.0_f64, true), |(departure, even), value| {
                        (departure.max(distance(value)), even && is_even(value.truncate().as_vec3().into()))
                    });
                let even = if layer.additive { departure < 1e-6 } else { even };
                extents.push(Extent { node: target.node, property: target.property, departure, sweep, even });
            }
        }
        extents
    }
}
