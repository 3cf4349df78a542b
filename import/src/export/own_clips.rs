//! Keeps a file's own clips moving the body as they did, on the new rest pose, and keeps them off the springs.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use glam::{DQuat, DVec4};
use serde_json::{Value, json};
use tassel_model::clip::Property;
use tassel_model::description::Description;
use tassel_model::message::{listed, quoted};

use super::document::{append, index, items, items_mut};
use super::free::{Free, PROPERTIES, is_rest, value_of};
use super::stance::Stance;
use crate::bake::clip::{accessor, time_accessor};
use crate::bake::output::Output;
use crate::bake::strip::remove;
use crate::gltf::parts::sampler_values;
use crate::source::Source;
use crate::{Error, Result};

const PATHS: [&str; 3] = ["translation", "rotation", "scale"];
/// A small file of very many clips would otherwise grow without bound.
const MAX_ADDED_CHANNELS: usize = 50_000;

/// A channel that moves a node.
struct Channel {
    animation: usize,
    /// Its place in the animation's list.
    place: usize,
    sampler: usize,
    node: usize,
    property: Property,
}

/// `before` has the rest pose that the clips were made for.
pub(super) fn adjust(
    output: &mut Output,
    source: &Source,
    before: &Description,
    stance: &Stance,
    free: &Free,
    warnings: &mut Vec<String>,
) -> Result<()> {
    let channels = find_channels(&output.document, before.nodes.len());
    hold_old_rest(output, &channels, before, stance, free)?;

    let is_turned = |channel: &Channel| stance.is_turned[channel.node] && channel.property != Property::Scale;
    let affected: Vec<&Channel> =
        channels.iter().filter(|channel| is_turned(channel) || free.has(channel.node, channel.property)).collect();
    let samplers: Vec<_> = affected.iter().map(|channel| (channel.animation, channel.sampler)).collect();
    let mut dropped = Vec::new();
    for (channel, values) in affected.into_iter().zip(sampler_values(source, &samplers)?) {
        let rest = stance.turned(channel.node, stance.pose[channel.node]);
        let holds_rest = |values: &Vec<[f32; 4]>| values.iter().all(|&value| is_rest(value, &rest, channel.property));
        if free.has(channel.node, channel.property) {
            dropped.extend((!values.as_ref().is_some_and(holds_rest)).then_some(channel));
        } else if let Some(values) = values {
            turn_keys(output, channel, &values, stance.turn)?;
        } else {
            let name = quoted(&before.nodes[channel.node].name);
            warnings.push(format!(
                "animations[{}]: its keys on {name} cannot be read, so they still face the old way",
                channel.animation
            ));
        }
    }
    drop_channels(&mut output.document, &dropped, before, warnings);
    Ok(())
}

/// A clip needs a channel.
pub(super) fn remove_empty(document: &mut Value, warnings: &mut Vec<String>) {
    let Some(animations) = document.get_mut("animations").and_then(Value::as_array_mut) else { return };
    let is_empty = |animation: &mut Value| items(&animation["channels"]).is_empty();
    let empty: Vec<Value> = animations.extract_if(.., is_empty).collect();
    if animations.is_empty() {
        remove(document, "animations");
    }
    if !empty.is_empty() {
        let names = listed(empty.iter().map(|animation| animation["name"].as_str().unwrap_or_default()));
        warnings.push(format!("clips that move nothing but springs are left out: {names}"));
    }
}

fn find_channels(document: &Value, node_count: usize) -> Vec<Channel> {
    let target = |target: &Value| -> Option<(usize, Property)> {
        let (node, path) = match target["extensions"]["KHR_animation_pointer"]["pointer"].as_str() {
            Some(pointer) => {
                let (node, path) = pointer.strip_prefix("/nodes/")?.split_once('/')?;
                (node.parse().ok()?, path)
            }
            None => (index(&target["node"])?, target["path"].as_str()?),
        };
        (node < node_count).then_some((node, PROPERTIES[PATHS.iter().position(|&known| known == path)?]))
    };
    let mut channels = Vec::new();
    for (animation, declared) in items(&document["animations"]).iter().enumerate() {
        for (place, channel) in items(&declared["channels"]).iter().enumerate() {
            if let Some(((node, property), sampler)) = target(&channel["target"]).zip(index(&channel["sampler"])) {
                channels.push(Channel { animation, place, sampler, node, property });
            }
        }
    }
    channels
}

/// A bone that a clip does not key stays at rest. Where that rest has changed, the clip gets a key with the old one.
fn hold_old_rest(
    output: &mut Output,
    channels: &[Channel],
    before: &Description,
    stance: &Stance,
    free: &Free,
) -> Result<()> {
    let keyed: HashSet<_> = channels.iter().map(|key| (key.animation, key.node, key.property as usize)).collect();
    let animations: BTreeSet<usize> = channels.iter().map(|channel| channel.animation).collect();
    let mut time = None;
    let mut added = 0;
    for (node, property) in (0..before.nodes.len()).flat_map(|node| PROPERTIES.map(|property| (node, property))) {
        let old = before.nodes[node].rest;
        if value_of(&old, property) == value_of(&stance.pose[node], property) || free.has(node, property) {
            continue;
        }
        let lacks_key = |&&animation: &&usize| !keyed.contains(&(animation, node, property as usize));
        let lacking: Vec<usize> = animations.iter().filter(lacks_key).copied().collect();
        added += lacking.len();
        if added > MAX_ADDED_CHANNELS {
            let cause = format!("keeping their pose would take over the limit of {MAX_ADDED_CHANNELS} new channels");
            return Err(Error::at("animations", cause));
        }
        if lacking.is_empty() {
            continue;
        }
        let input = match time {
            Some(input) => input,
            None => *time.insert(time_accessor(output, &[0.0])?),
        };
        let values = add_values(output, &[value_of(&stance.turned(node, old), property)], property)?;
        for animation in lacking {
            let animation = &mut output.list("animations")?[animation];
            let sampler = items(&animation["samplers"]).len();
            let target = json!({ "node": node, "path": PATHS[property as usize] });
            append(animation, "samplers", json!({ "input": input, "output": values }));
            append(animation, "channels", json!({ "sampler": sampler, "target": target }));
        }
    }
    Ok(())
}

/// Gives `channel` a sampler of its own, as others may share the one that it had. A turn is linear in both kinds of
/// value, so it suits the slopes of cubic keys too.
fn turn_keys(output: &mut Output, channel: &Channel, values: &[[f32; 4]], turn: DQuat) -> Result<()> {
    let turned = |value: &[f32; 4]| {
        let value = DVec4::from(value.map(f64::from));
        let turned: DVec4 = match channel.property {
            Property::Rotation => (turn * DQuat::from_vec4(value)).into(),
            Property::Translation | Property::Scale => (turn * value.truncate()).extend(0.0),
        };
        turned.as_vec4().to_array()
    };
    let values = add_values(output, &values.iter().map(turned).collect::<Vec<_>>(), channel.property)?;
    let animation = &mut output.list("animations")?[channel.animation];
    let mut sampler = animation["samplers"][channel.sampler].clone();
    sampler["output"] = values.into();
    animation["channels"][channel.place]["sampler"] = items(&animation["samplers"]).len().into();
    append(animation, "samplers", sampler);
    Ok(())
}

fn add_values(output: &mut Output, values: &[[f32; 4]], property: Property) -> Result<usize> {
    let width = if property == Property::Rotation { 4 } else { 3 };
    accessor(output, &values.iter().flat_map(|value| &value[..width]).copied().collect::<Vec<_>>(), width)
}

fn drop_channels(document: &mut Value, dropped: &[&Channel], avatar: &Description, warnings: &mut Vec<String>) {
    let mut places = BTreeMap::<usize, HashSet<usize>>::new();
    dropped.iter().for_each(|channel| places.entry(channel.animation).or_default().extend([channel.place]));
    let mut clips = Vec::new();
    for (animation, places) in places {
        let animation = &mut items_mut(document, "animations")[animation];
        let channels = items(&animation["channels"]).iter().enumerate();
        let kept = channels.filter(|(place, _)| !places.contains(place)).map(|(_, channel)| channel.clone());
        animation["channels"] = kept.collect();
        clips.push(animation["name"].as_str().unwrap_or_default().to_owned());
    }
    let nodes: BTreeSet<usize> = dropped.iter().map(|channel| channel.node).collect();
    if !nodes.is_empty() {
        let names = listed(nodes.into_iter().map(|node| &avatar.nodes[node].name));
        warnings.push(format!("springs move {names}, so the keys on those are left out of {}", listed(clips)));
    }
}
