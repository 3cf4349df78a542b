//! Finds the avatar's node for each node of a transform clip.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use tassel_model::error::{Result, invalid};
use tassel_model::skeleton::{Skeleton, list_names};

use super::channel::{Channel, Source, Target};
use super::check::Tracks;

/// A channel for each track whose node the avatar has.
pub(super) fn match_tracks(
    source: &Skeleton,
    avatar: &Skeleton,
    tracks: &Tracks,
    place: &str,
    warnings: &mut Vec<String>,
) -> Result<BTreeMap<Target, Channel>> {
    let matches = match_nodes(source, avatar);
    let mut channels = BTreeMap::new();
    let mut missing = BTreeSet::new();
    for (target, &track) in tracks {
        if let Some(node) = matches[target.node] {
            channels.insert(Target { node, ..*target }, Channel::new(Source::Track(track)));
        } else {
            missing.insert(target.node);
        }
    }
    if !missing.is_empty() {
        let missing = list_names(missing.iter().map(|&node| source.nodes[node].name.as_str()));
        if channels.is_empty() {
            let present = list_names(avatar.nodes.iter().map(|node| node.name.as_str()));
            let cause = format!("it matches no node: it animates {missing}, and the avatar has {present}");
            return Err(invalid(place, cause));
        }
        warnings.push(format!("{place}: it animates {missing}, which the avatar lacks"));
    }
    Ok(channels)
}

/// Whole paths are matched first, so that a repeated name is not taken by a node that merely shares it.
pub(super) fn match_nodes(source: &Skeleton, avatar: &Skeleton) -> Vec<Option<usize>> {
    let mut by_parent = BTreeMap::<(Option<usize>, &str), VecDeque<usize>>::new();
    let mut by_parent_name = BTreeMap::<(&str, &str), VecDeque<usize>>::new();
    let mut by_name = BTreeMap::<&str, VecDeque<usize>>::new();
    for &index in &avatar.order {
        let node = &avatar.nodes[index];
        by_parent.entry((node.parent, &node.name)).or_default().push_back(index);
        by_parent_name.entry((parent_name(avatar, index), &node.name)).or_default().push_back(index);
        by_name.entry(&node.name).or_default().push_back(index);
    }
    let mut taken = vec![false; avatar.nodes.len()];
    let mut take = |candidates: Option<&mut VecDeque<usize>>| {
        let candidates = candidates?;
        std::iter::from_fn(|| candidates.pop_front()).find(|&node| !std::mem::replace(&mut taken[node], true))
    };

    let mut matches = vec![None; source.nodes.len()];
    // An unnamed top node stands for the avatar itself, whatever that is called.
    let unnamed_top = source.top().filter(|&top| source.nodes[top].name.is_empty());
    if let Some((top, own)) = unnamed_top.zip(avatar.top()) {
        // Unless a path names the avatar's top node, as when the clip was made for a scene around it.
        let name = avatar.nodes[own].name.as_str();
        let is_in_a_path = !name.is_empty() && source.nodes.iter().any(|node| node.name == name);
        if !is_in_a_path || by_name[name].len() > 1 {
            matches[top] = take(Some(&mut VecDeque::from([own])));
        }
    }
    for whole_paths_only in [true, false] {
        for &index in &source.order {
            let parent = source.nodes[index].parent;
            let name = source.nodes[index].name.as_str();
            let own_parent = parent.and_then(|parent| matches[parent]);
            if matches[index].is_none() && (own_parent.is_some() || parent.is_none() || parent == unnamed_top) {
                matches[index] = take(by_parent.get_mut(&(own_parent, name)));
            }
            if matches[index].is_none() && !whole_paths_only && !name.is_empty() {
                matches[index] = take(by_parent_name.get_mut(&(parent_name(source, index), name)))
                    .or_else(|| take(by_name.get_mut(name)));
            }
        }
    }
    matches
}

fn parent_name<'a>(skeleton: &Skeleton<'a>, node: usize) -> &'a str {
    skeleton.nodes[node].parent.map_or("", |parent| &skeleton.nodes[parent].name)
}
