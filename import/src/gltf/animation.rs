//! Animations, as tracks.

use std::collections::{BTreeMap, HashSet};

use tassel_model::clip::{Interpolation, Property, Track};
use tassel_model::transform::Transform;

use super::accessor::Accessors;
use super::buffer::Unread;
use super::json::Json;
use crate::Result;
use crate::contents::Contents;
use crate::text::quoted;

/// A key this many seconds before 0 is there by rounding.
const EARLIEST: f32 = 1e-3;

/// Why a channel, or a part of one, is not played.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Loss {
    Morphs,
    Pointer,
    NoTarget,
    NoKeys,
    BeforeStart,
}

/// How many channels of all the file's clips have each.
type Losses = BTreeMap<Loss, usize>;

impl Loss {
    fn message(self) -> &'static str {
        match self {
            Self::Morphs => "animations: channels of morph target weights are left out",
            Self::Pointer => {
                "animations: channels that point at anything but a node's translation, rotation or scale are left out"
            }
            Self::NoTarget => "animations: channels without a node, or with an unknown path, are left out",
            Self::NoKeys => "animations: channels without keys are left out",
            Self::BeforeStart => "animations: channels with keys before time 0 are played from 0",
        }
    }
}

pub(super) fn read(root: Json, accessors: &mut Accessors, contents: &mut Contents) -> Result<()> {
    let mut losses = Losses::default();
    for (index, animation) in root.list("animations")?.into_iter().enumerate() {
        let name = animation.label("name");
        let mut warn = |oddity: &str| contents.warnings.push(format!("animations[{index}] {}: {oddity}", quoted(name)));
        match tracks(animation, contents.description.nodes.len(), accessors, &mut losses, &mut warn) {
            Ok(tracks) => contents.animations.push((name.into(), tracks)),
            Err(Unread::Absent(reason)) => warn(&format!("it is left out, as {reason}")),
            Err(Unread::Damaged(error)) => return Err(error),
        }
    }
    contents.warnings.extend(losses.into_iter().map(|(loss, count)| format!("{}, {count} in all", loss.message())));
    Ok(())
}

fn tracks(
    animation: Json,
    node_count: usize,
    accessors: &mut Accessors,
    losses: &mut Losses,
    warn: &mut impl FnMut(&str),
) -> std::result::Result<Vec<Track>, Unread> {
    let samplers = animation.list("samplers")?;
    let mut moved = HashSet::new();
    let mut tracks = Vec::new();
    for (index, channel) in animation.list("channels")?.into_iter().enumerate() {
        let mut lose = |loss| *losses.entry(loss).or_default() += 1;
        let (node, property) = match target(channel.require("target")?, node_count)? {
            Ok(target) => target,
            Err(loss) => {
                lose(loss);
                continue;
            }
        };
        let sampler = *channel.require("sampler")?.pick(&samplers, "samplers")?;
        if !moved.insert((node, property as u8)) {
            warn(&format!("channel {index} is left out, as an earlier one moves the same part of node {node}"));
            continue;
        }
        let mut track = track(sampler, node, property, accessors)?;
        if property == Property::Rotation && mend_zero_rotations(&mut track) {
            warn(&format!("channel {index} has rotations of all zeros, which are read as no rotation"));
        }
        let Some(&start) = track.times.first() else {
            lose(Loss::NoKeys);
            continue;
        };
        if start < -EARLIEST {
            lose(Loss::BeforeStart);
        }
        tracks.push(track);
    }
    Ok(tracks)
}

/// The inner error is for a channel that moves something other than a transform.
fn target(target: Json, node_count: usize) -> Result<std::result::Result<(usize, Property), Loss>> {
    let property = |path| match path {
        "translation" => Some(Property::Translation),
        "rotation" => Some(Property::Rotation),
        "scale" => Some(Property::Scale),
        _ => None,
    };
    if let Some(extension) = target.extension("KHR_animation_pointer") {
        let pointer = extension.require("pointer")?;
        let parts = pointer.text()?.strip_prefix("/nodes/").and_then(|rest| rest.split_once('/'));
        let Some((node, Some(property))) = parts.map(|(node, path)| (node, property(path))) else {
            return Ok(Err(Loss::Pointer));
        };
        let node = node.parse().ok().filter(|&node| node < node_count);
        let node = node.ok_or_else(|| pointer.error(format!("it is out of range: there are {node_count} nodes")))?;
        return Ok(Ok((node, property)));
    }
    let node = target.get("node").map(|node| node.index_or_none(node_count, "nodes")).transpose()?.flatten();
    let path = target.require("path")?.text()?;
    Ok(node.zip(property(path)).ok_or(if path == "weights" { Loss::Morphs } else { Loss::NoTarget }))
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
