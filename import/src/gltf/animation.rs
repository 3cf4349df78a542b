//! Animations, as tracks.

use std::collections::HashSet;

use tassel_model::clip::{Interpolation, Property, Track};
use tassel_model::transform::Transform;

use super::accessor::Accessors;
use super::buffer::Unread;
use super::json::Json;
use crate::Result;
use crate::contents::Contents;
use crate::text::quoted;

pub(super) fn read(root: Json, accessors: &mut Accessors, contents: &mut Contents) -> Result<()> {
    for (index, animation) in root.list("animations")?.into_iter().enumerate() {
        let name = animation.label("name");
        let mut warn = |oddity: &str| contents.warnings.push(format!("animations[{index}] {}: {oddity}", quoted(name)));
        match tracks(animation, contents.description.nodes.len(), accessors, &mut warn) {
            Ok(tracks) => contents.animations.push((name.into(), tracks)),
            Err(Unread::Absent(reason)) => warn(&format!("it is left out, as {reason}")),
            Err(Unread::Damaged(error)) => return Err(error),
        }
    }
    Ok(())
}

fn tracks(
    animation: Json,
    node_count: usize,
    accessors: &mut Accessors,
    warn: &mut impl FnMut(&str),
) -> std::result::Result<Vec<Track>, Unread> {
    let samplers = animation.list("samplers")?;
    let mut moved = HashSet::new();
    let mut tracks = Vec::new();
    for (index, channel) in animation.list("channels")?.into_iter().enumerate() {
        let Some((node, property)) = target(channel.require("target")?, node_count)? else { continue };
        let sampler = *channel.require("sampler")?.pick(&samplers, "samplers")?;
        if !moved.insert((node, property as u8)) {
            warn(&format!("channel {index} is left out, as an earlier one moves the same part of node {node}"));
            continue;
        }
        let mut track = track(sampler, node, property, accessors)?;
        if property == Property::Rotation && mend_zero_rotations(&mut track) {
            warn(&format!("channel {index} has rotations of all zeros, which are read as no rotation"));
        }
        if !track.times.is_empty() {
            tracks.push(track);
        }
    }
    Ok(tracks)
}

/// `None` for a channel that moves something other than a transform.
fn target(target: Json, node_count: usize) -> Result<Option<(usize, Property)>> {
    let property = |path| match path {
        "translation" => Some(Property::Translation),
        "rotation" => Some(Property::Rotation),
        "scale" => Some(Property::Scale),
        _ => None,
    };
    if let Some(extension) = target.extension("KHR_animation_pointer") {
        let pointer = extension.require("pointer")?;
        let parts = pointer.text()?.strip_prefix("/nodes/").and_then(|rest| rest.split_once('/'));
        let Some((node, Some(property))) = parts.map(|(node, path)| (node, property(path))) else { return Ok(None) };
        let node = node.parse().ok().filter(|&node| node < node_count);
        let node = node.ok_or_else(|| pointer.error(format!("it is out of range: there are {node_count} nodes")))?;
        return Ok(Some((node, property)));
    }
    let node = target.get("node").map(|node| node.index(node_count, "nodes")).transpose()?;
    Ok(node.zip(property(target.require("path")?.text()?)))
}

fn track(
    sampler: Json,
    node: usize,
    property: Property,
    accessors: &mut Accessors,
) -> std::result::Result<Track, Unread> {
    let (interpolation, values_per_key) = match sampler.get("interpolation").map_or(Ok("LINEAR"), Json::text)? {
        "STEP" => (Interpolation::Step, 1),
        "LINEAR" => (Interpolation::Linear, 1),
        "CUBICSPLINE" => (Interpolation::Cubic, 3),
        other => {
            let cause = format!("the interpolation {} is not STEP, LINEAR or CUBICSPLINE", quoted(other));
            return Err(sampler.error(cause).into());
        }
    };
    let input = sampler.require("input")?;
    let output = sampler.require("output")?;
    let mut times = accessors.read::<1>(input)?.into_flattened();
    if let Some(key) = times.windows(2).position(|pair| pair[1] < pair[0]) {
        return Err(input.error(format!("the time of key {} is before that of key {key}", key + 1)).into());
    }
    // Exporters repeat a time to make a jump. Moving the earlier key keeps the jump on its frame.
    for key in (1..times.len()).rev() {
        times[key - 1] = times[key - 1].min(times[key].next_down()).max(f32::MIN);
    }
    let values = match property {
        Property::Rotation => accessors.read::<4>(output)?,
        _ => accessors.read::<3>(output)?.into_iter().map(|[x, y, z]| [x, y, z, 0.0]).collect(),
    };
    if values.len() != times.len() * values_per_key {
        let keys = times.len();
        let needed = times.len() * values_per_key;
        return Err(output.error(format!("{keys} keys need {needed} values, but there are {}", values.len())).into());
    }
    Ok(Track::new(node, property, interpolation, times, values))
}

/// Returns whether there were any.
fn mend_zero_rotations(track: &mut Track) -> bool {
    let (first, step) = if track.interpolation == Interpolation::Cubic { (1, 3) } else { (0, 1) };
    let mut mended = false;
    for value in track.values.iter_mut().skip(first).step_by(step).filter(|value| **value == [0.0; 4]) {
        *value = Transform::IDENTITY.rotation;
        mended = true;
    }
    mended
}
