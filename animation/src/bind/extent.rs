//! How far layers can take a skeleton from rest, which the host must know without playing them.

use glam::{DQuat, DVec3, DVec4};
use tassel_model::clip::Property;
use tassel_model::description::Description;
use tassel_model::transform::is_even;

use super::binding::{Binding, BoundLayer};
use super::channel::{Channel, Target, read_property};

/// What one layer does to one property of one node.
pub struct Extent {
    pub node: usize,
    pub property: Property,
    /// The farthest that it moves the value.
    pub change: f64,
    /// The farthest that a rotation moves the tip of the node's lever arm.
    pub travel: f64,
    /// Whether a scale stays positive and the same on all axes.
    pub even: bool,
}

impl Binding {
    /// The extent of every channel of every layer. `lever_arm` gives a vector in each node's own axes.
    pub fn extents(&self, description: &Description, lever_arm: &dyn Fn(usize) -> DVec3) -> Vec<Extent> {
        let mut extents = Vec::new();
        for layer in &self.layers {
            for (&target, channel) in &layer.channels {
                let rest = read_property(&description.nodes[target.node].rest, target.property);
                let arm = if target.property == Property::Rotation { lever_arm(target.node) } else { DVec3::ZERO };
                extents.push(measure(layer, target, channel, rest, arm));
            }
        }
        extents
    }
}

/// Samples a channel at every key and halfway between keys.
fn measure(layer: &BoundLayer, target: Target, channel: &Channel, rest: DVec4, lever_arm: DVec3) -> Extent {
    let sample = |time: f32| channel.sample(&layer.clip, time, time.into());
    let origin = if layer.additive { sample(0.0) } else { rest };
    let tip = |rotation: DVec4| DQuat::from_vec4(rotation.normalize_or(DVec4::W)) * lever_arm;
    let spans = channel.moving_tracks(&layer.clip).flat_map(|track| track.times.windows(2));
    let times = spans.flat_map(|span| [0.5 * (span[0] + span[1]), span[1]]).chain([0.0]);

    let mut extent = Extent { node: target.node, property: target.property, change: 0.0, travel: 0.0, even: true };
    for value in times.map(sample) {
        extent.change = extent.change.max(match target.property {
            // A quaternion and its negative are the same rotation.
            Property::Rotation => value.distance(origin).min(value.distance(-origin)),
            Property::Translation | Property::Scale => value.distance(origin),
        });
        if lever_arm != DVec3::ZERO {
            extent.travel = extent.travel.max(tip(value).distance(tip(origin)));
        }
        extent.even &= is_even(value.truncate().as_vec3().into());
    }
    if layer.additive {
        // What it is added to is unknown, so only a scale that never changes is sure to stay even.
        extent.even = extent.change < 1e-6;
    }
    extent
}
