//! Finds nodes by name, path, humanoid bone, pattern or index.

use std::collections::HashMap;

use tassel_model::description::{BoneMap, Description, HumanBone, Node};
use wildmatch::WildMatch;

use super::value::Value;
use crate::suggest::nearest;
use crate::text::{quoted, shortened};
use crate::{Error, Result};

/// The most nodes that a message lists.
const MAX_LISTED: usize = 12;

/// The node that `name` stands for in a setup file: a name, the end of a path, a humanoid bone or an index.
///
/// # Errors
///
/// It names no node, or several. The cause gives the nearest match.
pub fn find_node(description: &Description, name: &str) -> Result<usize> {
    let index = name.parse().ok().filter(|&index| index < description.nodes.len());
    let names = Names::new(&description.nodes, description.humanoid.clone());
    names.resolve(name).or(index).ok_or_else(|| Error::new(names.refusal(name)))
}

/// A model's nodes, by name.
pub(super) struct Names<'a> {
    pub nodes: &'a [Node],
    pub humanoid: BoneMap,
    by_name: HashMap<&'a str, Vec<usize>>,
}

impl<'a> Names<'a> {
    pub fn new(nodes: &'a [Node], humanoid: BoneMap) -> Self {
        let mut by_name: HashMap<&str, Vec<usize>> = HashMap::new();
        for (index, node) in nodes.iter().enumerate() {
            by_name.entry(&node.name).or_default().push(index);
        }
        Self { nodes, humanoid, by_name }
    }

    /// The one node that `value` names.
    pub fn node(&self, value: Value) -> Result<usize> {
        let Some(path) = value.as_text() else { return value.index(self.nodes.len(), "nodes") };
        self.resolve(path).ok_or_else(|| value.error(self.refusal(path)))
    }

    /// The nodes that a name or a pattern stands for, in the model's order.
    pub fn matches(&self, value: Value) -> Result<Vec<usize>> {
        // A node may really have a star in its name.
        let is_pattern = |text: &&str| text.contains(['*', '?']) && self.ending_with(text).is_empty();
        let Some(pattern) = value.as_text().filter(is_pattern) else { return Ok(vec![self.node(value)?]) };
        let steps: Vec<WildMatch> = pattern.rsplit('/').map(WildMatch::new).collect();
        let fits = |&node: &usize| {
            let mut lineage = self.lineage(node);
            steps.iter().all(|step| lineage.next().is_some_and(|above| step.matches(&self.nodes[above].name)))
        };
        let matches: Vec<usize> = (0..self.nodes.len()).filter(fits).collect();
        if matches.is_empty() { Err(value.error(self.refusal(pattern))) } else { Ok(matches) }
    }

    /// A path for a mask, which blocks every node whose own path ends so, and knows no humanoid bones.
    pub fn mask_path(&self, value: Value) -> Result<String> {
        let path = value.text()?;
        if !self.ending_with(path).is_empty() {
            return Ok(path.into());
        }
        let mut names: Vec<&str> = self.lineage(self.node(value)?).map(|node| &*self.nodes[node].name).collect();
        names.reverse();
        Ok(names.join("/"))
    }

    /// The node that `path` names, unless there is none or it could be several.
    pub fn resolve(&self, path: &str) -> Option<usize> {
        let matches = self.ending_with(path);
        // A path from the very top is the only way to name a node that has a namesake below it.
        let is_whole = |&&node: &&usize| self.above_path(node, path) == Some(None);
        let whole: Vec<&usize> = matches.iter().filter(is_whole).collect();
        match (&matches[..], &whole[..]) {
            (&[only], _) | (_, &[&only]) => Some(only),
            _ => self.humanoid.get(human_bone(path)?),
        }
    }

    /// How many nodes have the name of this one.
    pub fn namesakes(&self, node: usize) -> usize {
        self.by_name[self.nodes[node].name.as_str()].len()
    }

    /// `node`, and then its ancestors.
    pub fn lineage(&self, node: usize) -> impl Iterator<Item = usize> + '_ {
        std::iter::successors(Some(node), |&node| self.nodes[node].parent)
    }

    /// Every node whose path ends with `path`. Names may themselves contain `/`.
    fn ending_with(&self, path: &str) -> Vec<usize> {
        let last_names = path.match_indices('/').map(|(slash, _)| &path[slash + 1..]).chain([path]);
        let candidates = last_names.filter_map(|name| self.by_name.get(name)).flatten().copied();
        candidates.filter(|&node| self.above_path(node, path).is_some()).collect()
    }

    /// If the path of `node` ends with `path`, the node above that part.
    fn above_path(&self, mut node: usize, mut path: &str) -> Option<Option<usize>> {
        loop {
            path = path.strip_suffix(self.nodes[node].name.as_str())?;
            if path.is_empty() {
                return Some(self.nodes[node].parent);
            }
            path = path.strip_suffix('/')?;
            node = self.nodes[node].parent?;
        }
    }

    /// Why `path` is not one node.
    fn refusal(&self, path: &str) -> String {
        let matches = self.ending_with(path);
        if matches.is_empty() {
            return self.absence(path);
        }
        let describe = |&node: &usize| format!("{} (index {node})", quoted(&self.shown_path(node)));
        let listed: Vec<String> = matches.iter().take(MAX_LISTED).map(describe).collect();
        format!("{} names {} nodes; give a path or an index: {}", quoted(path), matches.len(), listed.join(", "))
    }

    fn absence(&self, path: &str) -> String {
        let mut absent = format!("there is no node {}", quoted(path));
        if human_bone(path).is_some() {
            absent += ", and none plays that humanoid bone";
        }
        let names = || self.nodes.iter().map(|node| node.name.as_str()).filter(|name| !name.is_empty());
        let bones = self.humanoid.iter().map(|(bone, _)| bone.name());
        let last_name = path.rsplit('/').next().unwrap_or(path).trim_matches(['*', '?']);
        let Some(name) = nearest(last_name, names()) else {
            return format!("{absent}: the nodes have no names, so give an index");
        };
        let paths: Vec<String> = self.by_name[name].iter().take(100).map(|&node| self.shown_path(node)).collect();
        let hint = if path.contains('/') {
            nearest(path, paths.iter().map(String::as_str))
        } else if path.starts_with(char::is_lowercase) {
            nearest(path, [name].into_iter().chain(bones))
        } else {
            None
        };
        let mut listed: Vec<String> = names().take(MAX_LISTED).map(quoted).collect();
        if let more @ 1.. = names().count() - listed.len() {
            listed.push(format!("and {more} more"));
        }
        format!("{absent}; the nearest is {}. The model has {}", quoted(hint.unwrap_or(name)), listed.join(", "))
    }

    /// The last few names of a node's path.
    fn shown_path(&self, node: usize) -> String {
        let mut names: Vec<String> = self.lineage(node).take(4).map(|node| shortened(&self.nodes[node].name)).collect();
        names.reverse();
        names.join("/")
    }
}

/// VRM's own spelling, `leftHand`, or that of the file's keys, `left_hand`.
fn human_bone(name: &str) -> Option<HumanBone> {
    let joined = name.replace('_', "");
    HumanBone::ALL.iter().copied().find(|bone| bone.name() == name || bone.name().to_lowercase() == joined)
}
