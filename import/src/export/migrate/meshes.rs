//! VRM 0.x refers to meshes, and 1.0 to the nodes that show them.

use serde_json::Value;

use crate::export::document::{index, items, items_mut, object};
use crate::{Error, Result};

/// Each bind is repeated for each node of its mesh, so a small file could otherwise ask for billions.
const MAX_BINDS: usize = 100_000;

pub(super) struct Meshes {
    /// For each mesh, the nodes that show it.
    nodes: Vec<Vec<usize>>,
    /// For each mesh, how many morph targets it has.
    targets: Vec<usize>,
    binds: usize,
}

impl Meshes {
    pub fn new(document: &Value) -> Self {
        let meshes = items(&document["meshes"]);
        let mut nodes = vec![Vec::new(); meshes.len()];
        for (node, declared) in items(&document["nodes"]).iter().enumerate() {
            if let Some(users) = index(&declared["mesh"]).and_then(|mesh| nodes.get_mut(mesh)) {
                users.push(node);
            }
        }
        let count = |mesh: &Value| items(&mesh["primitives"]).iter().map(|part| items(&part["targets"]).len()).max();
        Self { nodes, targets: meshes.iter().map(|mesh| count(mesh).unwrap_or(0)).collect(), binds: 0 }
    }

    pub fn nodes_of(&self, mesh: usize) -> &[usize] {
        self.nodes.get(mesh).map_or(&[], Vec::as_slice)
    }

    pub fn has_target(&self, mesh: usize, target: usize) -> bool {
        self.targets.get(mesh).is_some_and(|&count| target < count)
    }

    pub fn spend_binds(&mut self, count: usize) -> Result<()> {
        self.binds += count;
        if self.binds > MAX_BINDS {
            return Err(Error::at("blendShapeMaster", format!("it is over the limit of {MAX_BINDS} binds")));
        }
        Ok(())
    }
}

/// Exporters of 0.x name morph targets on a primitive, and readers of 1.0 look on the mesh.
pub(super) fn name_targets(document: &mut Value) {
    for mesh in items_mut(document, "meshes") {
        let names = mesh["primitives"][0]["extras"]["targetNames"].clone();
        let has_room = mesh["extras"].is_null() || mesh["extras"].is_object();
        if has_room && !items(&names).is_empty() && mesh["extras"]["targetNames"].is_null() {
            object(mesh, "extras")["targetNames"] = names;
        }
    }
}
