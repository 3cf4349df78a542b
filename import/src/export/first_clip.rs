//! The clip that an export was given, as keys of the model's own nodes.

use std::collections::BTreeSet;

use serde_json::Value;
use tassel_animation::bind::Binding;
use tassel_animation::play::play_layers;
use tassel_model::animator::{Animator, Layer, Playable};
use tassel_model::clip::Property;
use tassel_model::description::{Description, Node};
use tassel_model::message::{listed, quoted};
use tassel_model::transform::Transform;

use super::document::{index, items};
use super::free::{Free, PROPERTIES, is_rest, value_of};
use super::stance::Stance;
use crate::bake::clip::add_frames;
use crate::bake::output::Output;
use crate::bake::skeleton::write_rest;
use crate::contents::Contents;
use crate::{Error, Result};

/// Keys a second. It is the rate that springs are tuned for, so each tick has a key.
const RATE: f64 = 60.0;
/// All frames are held in memory, and then again as keys.
const MAX_BYTES: f64 = (256 << 20) as f64;

/// Poses of the model as it was before the export.
pub(super) struct Sampled {
    name: String,
    times: Vec<f32>,
    frames: Vec<Vec<Transform>>,
}

/// The animation of `file` that `layer` plays as it is. That one needs no copy, and keeps its morphs.
pub(super) fn find_own(layer: &Layer, file: &Contents, document: &Value) -> Option<usize> {
    let is_plain = *layer == Layer::new(Playable::Base, layer.clip.clone());
    let are_all_read = file.animations.len() == items(&document["animations"]).len();
    let own =
        file.animations.iter().position(|(name, tracks)| *name == layer.clip.name && *tracks == layer.clip.tracks);
    own.filter(|_| is_plain && are_all_read && layer.clip.skeleton.nodes == file.description.nodes)
}

pub(super) fn sample(layer: &Layer, avatar: &Description, warnings: &mut Vec<String>) -> Result<Sampled> {
    let binding = Binding::new(avatar, &Animator::new([layer.clone()])).map_err(Error::new)?;
    warnings.extend_from_slice(binding.warnings());
    let name = layer.clip.name.clone();
    let end = layer.clip.duration();
    // The last key is at the clip's own end, so that a loop keeps its length.
    let spans = (f64::from(end) * RATE - 1e-3).ceil().max(0.0);
    let most = (MAX_BYTES / (avatar.nodes.len() * size_of::<Transform>()) as f64).min(3600.0 * RATE);
    if spans > most {
        let cause = format!("its {end} s are over the limit of {:.0} s for this many nodes", most / RATE);
        return Err(Error::at(format!("the clip {}", quoted(&name)), cause));
    }
    let mut times: Vec<f32> = (0..spans as usize).map(|frame| (frame as f64 / RATE) as f32).collect();
    times.push(if times.is_empty() { 0.0 } else { end });
    times.dedup();

    let mut controls = binding.controls().clone();
    let mut frames = Vec::new();
    for &time in &times {
        let mut pose: Vec<Transform> = avatar.nodes.iter().map(|node| node.rest).collect();
        controls.set_time(0, time).map_err(Error::new)?;
        play_layers(&binding, &controls, &mut pose);
        if !bytemuck::cast_slice::<_, f32>(&pose).iter().all(|number| number.is_finite()) {
            return Err(Error::at(
                format!("the clip {}", quoted(&name)),
                format!("its pose at {time} s is not finite"),
            ));
        }
        frames.push(pose);
    }
    Ok(Sampled { name, times, frames })
}

impl Sampled {
    /// Makes it the first animation. `nodes` are those of the new file.
    pub fn add(
        mut self,
        output: &mut Output,
        nodes: &[Node],
        stance: &Stance,
        free: &Free,
        warnings: &mut Vec<String>,
    ) -> Result<()> {
        let mut freed = BTreeSet::new();
        for pose in &mut self.frames {
            for (node, local) in pose.iter_mut().enumerate() {
                *local = stance.turned(node, *local);
                let rest = &nodes[node].rest;
                for property in PROPERTIES.into_iter().filter(|&property| free.has(node, property)) {
                    if !is_rest(value_of(local, property), rest, property) {
                        freed.insert(node);
                    }
                    match property {
                        Property::Translation => local.translation = rest.translation,
                        Property::Rotation => local.rotation = rest.rotation,
                        Property::Scale => local.scale = rest.scale,
                    }
                }
            }
            pose.extend(nodes[pose.len()..].iter().map(|tail| tail.rest));
        }
        if !freed.is_empty() {
            let names = listed(freed.into_iter().map(|node| &nodes[node].name));
            warnings.push(format!("springs move {names}, so the keys on those are left out of {}", quoted(&self.name)));
        }
        add_frames(output, nodes, &self.name, &self.times, &self.frames)?;

        // glTF does not let a clip move a node that has a `matrix`.
        let channels = items(&output.document["animations"][0]["channels"]);
        let keyed: Vec<usize> = channels.iter().filter_map(|channel| index(&channel["target"]["node"])).collect();
        let declared = output.list("nodes")?;
        for node in keyed {
            if declared[node].get("matrix").is_some() {
                write_rest(&mut declared[node], &nodes[node].rest);
            }
        }
        Ok(())
    }
}
