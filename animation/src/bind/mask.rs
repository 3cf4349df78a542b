//! A mask, resolved against a skeleton.

use std::collections::BTreeMap;

use tassel_model::clip::Property;
use tassel_model::description::HumanBone;
use tassel_model::error::Result;
use tassel_model::mask::{BodyPart, Mask};
use tassel_model::skeleton::Skeleton;

use super::budget::Budget;
use super::channel::{Channel, Target};

pub(super) struct BoundMask {
    /// For each node, whether a layer with this mask leaves it alone.
    blocked: Vec<bool>,
    /// The hips' node, and whether it may travel: its translation is a body part of its own.
    hips: Option<(usize, bool)>,
    /// Disabled paths that name no node.
    pub unknown_paths: Vec<String>,
}

impl BoundMask {
    pub fn new(skeleton: &Skeleton, mask: &Mask, budget: &mut Budget, place: &str) -> Result<Self> {
        let mut by_last_name = BTreeMap::<&str, Vec<usize>>::new();
        for (index, node) in skeleton.nodes.iter().enumerate() {
            by_last_name.entry(last_name(&node.name)).or_default().push(index);
        }
        let mut blocked = vec![false; skeleton.nodes.len()];
        let mut unknown_paths = Vec::new();
        // Unity's empty path is the avatar itself, which every mask blocks.
        for path in mask.disabled.iter().filter(|path| !path.is_empty()) {
            let candidates = by_last_name.get(last_name(path)).map_or(&[][..], Vec::as_slice);
            budget.spend_on_path(path, candidates.len(), place)?;
            let matches: Vec<_> =
                candidates.iter().filter_map(|&node| Some((node, ends_with(skeleton, node, path)?))).collect();
            // A node whose whole path matches wins over those whose paths only end that way.
            let any_whole = matches.iter().any(|&(_, whole)| whole);
            for &(node, _) in matches.iter().filter(|&&(_, whole)| whole == any_whole) {
                blocked[node] = true;
            }
            if matches.is_empty() {
                unknown_paths.push(path.clone());
            }
        }
        Ok(Self { unknown_paths, ..Self::of_parts(skeleton, &mask.body, blocked) })
    }

    /// A mask that allows `body`, and disables the nodes that are `blocked`.
    pub fn of_parts(skeleton: &Skeleton, body: &[BodyPart], blocked: Vec<bool>) -> Self {
        let mut bound = Self { blocked, hips: None, unknown_paths: Vec::new() };
        let humanoid = &skeleton.description.humanoid;
        if let Some(top) = skeleton.top().filter(|&top| humanoid.bone_of(top).is_none()) {
            bound.blocked[top] = true;
        }
        let may_travel = |hips: usize| !bound.blocked[hips] && body.contains(&BodyPart::Root);
        bound.hips = humanoid.get(HumanBone::Hips).map(|hips| (hips, may_travel(hips)));
        for (bone, node) in humanoid.iter() {
            bound.blocked[node] |= !body.contains(&BodyPart::of(bone));
        }
        bound
    }

    pub fn allows(&self, target: Target, channel: &Channel) -> bool {
        match self.hips {
            // A detached bone goes where the hips go, so only a layer that may move them may move it.
            Some((_, may_travel)) if channel.detached_bone().is_some() => may_travel && !self.blocked[target.node],
            Some((hips, may_travel)) if target == (Target { node: hips, property: Property::Translation }) => {
                may_travel
            }
            _ => !self.blocked[target.node],
        }
    }
}

fn last_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// If `node`'s path ends with `path`: whether that is all of it, but for the one top node.
fn ends_with(skeleton: &Skeleton, node: usize, mut path: &str) -> Option<bool> {
    for node in skeleton.lineage(Some(node)).map(|node| &skeleton.nodes[node]) {
        path = path.strip_suffix(node.name.as_str())?;
        if path.is_empty() {
            return Some(node.parent.is_none() || node.parent == skeleton.top());
        }
        path = path.strip_suffix('/')?;
    }
    None
}
