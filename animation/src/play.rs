//! Plays a binding in f64, as the rules of layers and playables read.

use std::collections::BTreeMap;

use glam::{DQuat, DVec4};
use tassel_model::clip::Property;
use tassel_model::transform::Transform;

use crate::bind::{Binding, Controls, Target, read_property};
use crate::geometry::power;

/// Plays every layer over `pose`.
pub fn play_layers(binding: &Binding, controls: &Controls, pose: &mut [Transform]) {
    let mut values = BTreeMap::<Target, DVec4>::new();
    for playable in binding.layers.chunk_by(|a, b| a.playable == b.playable) {
        // A playable's weight fades all that its layers did, back towards what they started from.
        let mut before = BTreeMap::new();
        for layer in playable {
            let (time, weight) = controls.layer(layer.index);
            for (&target, channel) in &layer.channels {
                let value = values.entry(target).or_insert_with(|| read_property(&pose[target.node], target.property));
                before.entry(target).or_insert(*value);
                let sample = channel.sample(&layer.clip, time, time.into());
                *value = if layer.additive {
                    add(target.property, *value, channel.sample(&layer.clip, 0.0, 0.0), sample, weight.into())
                } else {
                    blend(target.property, *value, sample, weight.into())
                };
            }
        }
        let weight = controls.playable_weight(playable[0].playable).into();
        for (target, before) in before {
            values.entry(target).and_modify(|value| *value = blend(target.property, before, *value, weight));
        }
    }
    for (target, value) in values {
        let local = &mut pose[target.node];
        match target.property {
            Property::Translation => local.translation = value.truncate().as_vec3().to_array(),
            Property::Rotation => local.rotation = value.as_vec4().to_array(),
            Property::Scale => local.scale = value.truncate().as_vec3().to_array(),
        }
    }
}

fn blend(property: Property, from: DVec4, to: DVec4, weight: f64) -> DVec4 {
    if weight == 1.0 { to } else { add(property, from, from, to, weight) }
}

/// Adds `weight` of the change from `first` to `sample` to `value`.
fn add(property: Property, value: DVec4, first: DVec4, sample: DVec4, weight: f64) -> DVec4 {
    if property == Property::Rotation {
        let [value, first, sample] = [value, first, sample].map(DQuat::from_vec4);
        (value * power(first.inverse() * sample, weight)).into()
    } else {
        value + (sample - first) * weight
    }
}
