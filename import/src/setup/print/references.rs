//! What a printed file calls nodes and colliders.

use std::collections::{HashMap, HashSet};

use tassel_model::description::{BoneMap, Description};

use super::keys::Literal;
use crate::setup::names::Names;
use crate::text::shortened;

/// Past these a path is no help to a reader, and slow to find, so a node goes by its index.
const MAX_PATH_NAMES: usize = 16;
const MAX_PATH_BYTES: usize = 512;
const MAX_NAMESAKES: usize = 256;

pub(super) struct References<'a> {
    names: Names<'a>,
    /// As TOML. No two are alike.
    colliders: Vec<String>,
}

impl<'a> References<'a> {
    pub fn new(description: &'a Description) -> Self {
        // Without the bone map, so that the file means the same whatever is detected.
        let names = Names::new(&description.nodes, BoneMap::default());
        Self { names, colliders: collider_names(description) }
    }

    /// The shortest end of its path that names it alone, as TOML.
    pub fn node(&self, node: usize) -> String {
        let mut path = String::new();
        let is_hopeful = self.names.namesakes(node) <= MAX_NAMESAKES;
        for above in self.names.lineage(node).take(if is_hopeful { MAX_PATH_NAMES } else { 0 }) {
            let name = &self.names.nodes[above].name;
            if name.is_empty() || path.len() + name.len() > MAX_PATH_BYTES {
                break;
            }
            path = if path.is_empty() { name.clone() } else { format!("{name}/{path}") };
            if self.names.resolve(&path) == Some(node) {
                return path.as_str().literal();
            }
        }
        node.to_string()
    }

    pub fn nodes(&self, nodes: &[usize]) -> Vec<String> {
        nodes.iter().map(|&node| self.node(node)).collect()
    }

    pub fn collider(&self, collider: usize) -> &str {
        &self.colliders[collider]
    }

    pub fn colliders(&self, colliders: &[usize]) -> Vec<String> {
        colliders.iter().map(|&collider| self.colliders[collider].clone()).collect()
    }
}

/// A collider without a name takes its node's, and namesakes are numbered.
fn collider_names(description: &Description) -> Vec<String> {
    let wished = description.colliders.iter().map(|collider| {
        let names = [&collider.name, &description.nodes[collider.node].name];
        names.into_iter().find(|name| !name.is_empty()).map_or("collider".into(), |name| shortened(name))
    });
    let wished: Vec<String> = wished.collect();
    let reserved: HashSet<&String> = wished.iter().collect();
    let mut last_numbers: HashMap<&String, usize> = HashMap::new();
    let unique = |name| {
        let number = last_numbers.entry(name).or_default();
        *number += 1;
        if *number == 1 {
            return name.as_str().literal();
        }
        while reserved.contains(&format!("{name} {number}")) {
            *number += 1;
        }
        format!("{name} {number}").as_str().literal()
    };
    wished.iter().map(unique).collect()
}
