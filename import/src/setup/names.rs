//! Finds nodes by name, path or index.

use tassel_model::description::Node;

use super::value::Value;
use crate::Result;
use crate::suggest::nearest;
use crate::text::{quoted, shortened};

/// The most nodes that a message lists.
const MAX_LISTED: usize = 12;

/// The one node that `value` names.
pub(super) fn node(nodes: &[Node], value: Value) -> Result<usize> {
    let Some(path) = value.as_text() else { return value.index(nodes.len(), "nodes") };
    let matches = all_nodes(nodes, value)?;
    if let [only] = matches[..] {
        return Ok(only);
    }
    // A path from the very top is the only way to name a node that has a namesake below it.
    let mut whole = matches.iter().filter(|&&node| above_path(nodes, node, path) == Some(None));
    if let (Some(&only), None) = (whole.next(), whole.next()) {
        return Ok(only);
    }
    let describe = |&node: &usize| format!("{} (index {node})", quoted(&shown_path(nodes, node)));
    let listed: Vec<String> = matches.iter().take(MAX_LISTED).map(describe).collect();
    let name = quoted(path);
    let count = matches.len();
    Err(value.error(format!("{name} names {count} nodes; give a path or an index: {}", listed.join(", "))))
}

/// Every node whose path ends with the text of `value`. There is at least one.
pub(super) fn all_nodes(nodes: &[Node], value: Value) -> Result<Vec<usize>> {
    let path = value.text()?;
    let matches: Vec<usize> = (0..nodes.len()).filter(|&node| above_path(nodes, node, path).is_some()).collect();
    if !matches.is_empty() {
        return Ok(matches);
    }
    let names = || nodes.iter().map(|node| node.name.as_str()).filter(|name| !name.is_empty());
    let Some(name) = nearest(path.rsplit('/').next().unwrap_or(path), names()) else {
        return Err(
            value.error(format!("there is no node {}: the nodes have no names, so give an index", quoted(path)))
        );
    };
    let namesakes = (0..nodes.len()).filter(|&node| nodes[node].name == name).take(100);
    let paths: Vec<String> = namesakes.map(|node| shown_path(nodes, node)).collect();
    let hint = if path.contains('/') { nearest(path, paths.iter().map(String::as_str)) } else { None };
    let mut listed: Vec<String> = names().take(MAX_LISTED).map(quoted).collect();
    if let more @ 1.. = names().count() - listed.len() {
        listed.push(format!("and {more} more"));
    }
    let path = quoted(path);
    let hint = quoted(hint.unwrap_or(name));
    Err(value.error(format!("there is no node {path}; the nearest is {hint}. The model has {}", listed.join(", "))))
}

/// If the path of `node` ends with `path`, the node above that part. Names may themselves contain `/`.
fn above_path(nodes: &[Node], mut node: usize, mut path: &str) -> Option<Option<usize>> {
    loop {
        path = path.strip_suffix(nodes[node].name.as_str())?;
        if path.is_empty() {
            return Some(nodes[node].parent);
        }
        path = path.strip_suffix('/')?;
        node = nodes[node].parent?;
    }
}

/// The last few names of a node's path.
fn shown_path(nodes: &[Node], node: usize) -> String {
    let lineage = std::iter::successors(Some(node), |&node| nodes[node].parent);
    let mut names: Vec<String> = lineage.take(4).map(|node| shortened(&nodes[node].name)).collect();
    names.reverse();
    names.join("/")
}
