//! A motion as a glTF animation.

use glam::Vec4;
use serde_json::json;
use tassel_model::description::Node;
use tassel_model::transform::Transform;

use super::motion::Motion;
use super::output::Output;
use super::skeleton::unit;
use crate::hierarchy::label;
use crate::{Error, Result};

const FLOAT: u32 = 5126;

/// A property's name, its count of numbers, and how it is taken from a transform.
type Property = (&'static str, usize, fn(&Transform) -> [f32; 4]);

const PROPERTIES: [Property; 3] = [
    ("translation", 3, |local| padded(local.translation)),
    ("rotation", 4, |local| unit(local.rotation)),
    ("scale", 3, |local| padded(local.scale)),
];

fn padded([x, y, z]: [f32; 3]) -> [f32; 4] {
    [x, y, z, 0.0]
}

/// Makes `motion` the first animation, with a channel for each property that ever leaves rest.
pub(super) fn add(output: &mut Output, nodes: &[Node], motion: &Motion) -> Result<()> {
    check(nodes, motion)?;
    let times: Vec<f32> = (0..motion.frames.len()).map(|frame| (frame as f64 / motion.frame_rate) as f32).collect();
    let end = times[times.len() - 1];
    if !(motion.frame_rate > 0.0 && end.is_finite() && times.is_sorted_by(|a, b| a < b)) {
        let cause = format!("at {} frames a second, the times do not rise as 32-bit floats", motion.frame_rate);
        return Err(Error::at("the motion", cause));
    }
    add_frames(output, nodes, &motion.name, &times, &motion.frames)
}

/// As [`add`], for frames that are known to be whole, at `times` that rise from 0.
pub(crate) fn add_frames(
    output: &mut Output,
    nodes: &[Node],
    name: &str,
    times: &[f32],
    frames: &[Vec<Transform>],
) -> Result<()> {
    let input = time_accessor(output, times)?;
    let mut samplers = Vec::new();
    let mut channels = Vec::new();
    for (index, node) in nodes.iter().enumerate() {
        for (path, width, property) in PROPERTIES {
            let mut keys: Vec<[f32; 4]> = frames.iter().map(|frame| property(&frame[index])).collect();
            // An animation needs a channel, even if nothing moves.
            let is_needed = channels.is_empty() && index + 1 == nodes.len() && path == "scale";
            let rest = property(&node.rest);
            if keys.iter().all(|&key| key == rest) && !is_needed {
                continue;
            }
            if path == "rotation" {
                keep_to_one_side(&mut keys);
            }
            let numbers: Vec<f32> = keys.iter().flat_map(|key| &key[..width]).copied().collect();
            channels.push(json!({ "sampler": samplers.len(), "target": { "node": index, "path": path } }));
            samplers.push(json!({ "input": input, "output": accessor(output, &numbers, width)? }));
        }
    }
    output.list("animations")?.insert(0, json!({ "name": name, "samplers": samplers, "channels": channels }));
    Ok(())
}

fn check(nodes: &[Node], motion: &Motion) -> Result<()> {
    if nodes.is_empty() {
        return Err(Error::new("there are no nodes to animate"));
    }
    if motion.frames.is_empty() {
        return Err(Error::at("the motion", "it has no frames"));
    }
    for (index, frame) in motion.frames.iter().enumerate() {
        let is_damaged = |local: &Transform| bytemuck::cast::<_, [f32; 10]>(*local).iter().any(|n| !n.is_finite());
        let cause = match frame.iter().position(is_damaged) {
            _ if frame.len() != nodes.len() => format!("it has {} transforms for {} nodes", frame.len(), nodes.len()),
            Some(node) => format!("the transform of {} is not finite", label(nodes, node)),
            None => continue,
        };
        return Err(Error::at(format!("the motion's frame {index}"), cause));
    }
    Ok(())
}

/// Some players blend quaternions part by part, and would go the long way round at a change of sign.
fn keep_to_one_side(rotations: &mut [[f32; 4]]) {
    for key in 1..rotations.len() {
        if Vec4::from(rotations[key - 1]).dot(rotations[key].into()) < 0.0 {
            rotations[key] = rotations[key].map(|part| -part);
        }
    }
}

/// The input of a sampler. `times` rise from 0.
pub(crate) fn time_accessor(output: &mut Output, times: &[f32]) -> Result<usize> {
    let input = accessor(output, times, 1)?;
    let bounded = &mut output.list("accessors")?[input];
    bounded["min"] = json!([0]);
    bounded["max"] = json!([times.last()]);
    Ok(input)
}

pub(crate) fn accessor(output: &mut Output, numbers: &[f32], width: usize) -> Result<usize> {
    let view = output.add_view(&numbers.iter().flat_map(|number| number.to_le_bytes()).collect::<Vec<_>>())?;
    let kind = if width == 1 { "SCALAR".into() } else { format!("VEC{width}") };
    let count = numbers.len() / width;
    output.push("accessors", json!({ "bufferView": view, "componentType": FLOAT, "type": kind, "count": count }))
}
