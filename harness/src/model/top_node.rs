//! The top-node rule: a scene's one top node moves the avatar's transform, and itself stays at rest.

use std::cell::RefCell;
use std::sync::Arc;

use anyhow::Result;
use glam::{DQuat, DVec3};
use tassel::clip::{Clip, Interpolation, Property, Track};
use tassel::description::Description;
use tassel::pose::{Animator, Layer};
use tassel::{Placement, Rig, Transform};

use super::pose_sampler::PoseSampler;
use crate::skeleton::parts;

pub struct TopNode {
    pub node: usize,
    /// For each layer, whether it moves the node over time.
    pub moving_layers: Vec<bool>,
    rest: Transform,
    /// Plays what was taken out of the layers, on a skeleton of this node alone.
    pose_sampler: RefCell<PoseSampler>,
}

impl TopNode {
    /// Takes the top node's motion out of `animator`, if the rule applies and a layer moves that node.
    pub fn extract(rig: &Rig, top_nodes: &[usize], animator: &mut Animator) -> Result<Option<Self>> {
        let (description, &[node]) = (rig.description(), top_nodes) else { return Ok(None) };
        if description.humanoid.bone_of(node).is_some() || rig.joints().any(|(joint, _)| joint == node) {
            return Ok(None);
        }
        let rest = description.nodes[node].rest;
        let mut alone = Description::default();
        alone.add_node(&description.nodes[node].name, None, rest);
        let alone = Arc::new(alone);
        let mut taken = animator.clone();
        for (layer, taken) in animator.layers.iter_mut().zip(&mut taken.layers) {
            let tracks = source_node(description, node, layer).map(|source| extract_tracks(layer, source, &rest));
            taken.clip = Arc::new(Clip::new(&layer.clip.name, alone.clone(), tracks.unwrap_or_default()));
            taken.plant_feet = false;
        }
        if taken.layers.iter().all(|layer| layer.clip.tracks.is_empty()) {
            return Ok(None);
        }
        let changes = |track: &Track| track.values.iter().any(|value| *value != track.values[0]);
        let moving_layers = taken.layers.iter().map(|layer| layer.clip.tracks.iter().any(changes)).collect();
        Ok(Some(Self { node, moving_layers, rest, pose_sampler: PoseSampler::new(&alone, &taken)?.into() }))
    }

    /// The transform that carries the node from its rest to where the layers put it.
    pub fn placement(&self, layer_times: &[f32]) -> Result<Placement> {
        let (translation, rotation, scale) = parts(&self.pose_sampler.borrow_mut().pose(layer_times)?[0]);
        let (rest_translation, rest_rotation, rest_scale) = parts(&self.rest);
        let rotation = rotation * rest_rotation.inverse();
        let scale = DVec3::select(scale.cmpeq(rest_scale), DVec3::ONE, scale / rest_scale);
        let translation = translation - rotation * (scale * rest_translation);
        Ok(Placement::at(translation.into()).with_rotation(rotation.into()).with_scale(scale.into()))
    }
}

/// The node of a layer's clip that plays `top`. A retargeted clip has none: it moves the hips instead.
fn source_node(description: &Description, top: usize, layer: &Layer) -> Option<usize> {
    let source = &layer.clip.skeleton;
    let is_own = description.nodes.starts_with(&source.nodes);
    if layer.retarget.unwrap_or(!is_own) && !description.humanoid.is_empty() && !source.humanoid.is_empty() {
        return None;
    }
    if is_own {
        return Some(top);
    }
    let name = &description.nodes[top].name;
    let top_named = |name: &str| source.nodes.iter().position(|node| node.parent.is_none() && node.name == name);
    top_named(name).or_else(|| source.find_node(name).filter(|_| !name.is_empty())).or_else(|| top_named(""))
}

/// Returns `source`'s tracks, for node 0. Tracks that hold it at rest take their place, so that the clip keeps its
/// length and still matches a node.
fn extract_tracks(layer: &mut Layer, source: usize, rest: &Transform) -> Vec<Track> {
    let is_taken = |track: &Track| track.node == source && !track.times.is_empty() && fits_placement(track, rest);
    if !layer.clip.tracks.iter().any(is_taken) {
        return Vec::new();
    }
    let extract = |track: &mut Track| {
        let padded = |[x, y, z]: [f32; 3]| [x, y, z, 0.0];
        let value = match track.property {
            Property::Translation => padded(rest.translation),
            Property::Rotation => rest.rotation,
            Property::Scale => padded(rest.scale),
        };
        let end = track.times[track.times.len() - 1..].to_vec();
        let held = Track::new(source, track.property, Interpolation::Linear, end, vec![value]);
        let mut taken = std::mem::replace(track, held);
        taken.node = 0;
        taken
    };
    Arc::make_mut(&mut layer.clip).tracks.iter_mut().filter(|track| is_taken(track)).map(extract).collect()
}

/// A placement cannot shear, so an uneven change of scale under a turned rest stays with the node.
fn fits_placement(track: &Track, rest: &Transform) -> bool {
    let (_, rest_rotation, rest_scale) = parts(rest);
    let is_even = |&[x, y, z, _]: &[f32; 4]| {
        let change = DVec3::new(x.into(), y.into(), z.into()) / rest_scale;
        change.max_element() - change.min_element() <= 1e-6 * change.abs().max_element()
    };
    track.property != Property::Scale
        || rest_scale.abs().min_element() > 0.0
            && (rest_rotation == DQuat::IDENTITY || track.values.iter().all(is_even))
}
