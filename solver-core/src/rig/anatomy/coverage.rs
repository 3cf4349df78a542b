//! Which nodes a PhysBone covers, whoever swings them in the end.

use tassel_model::description::{Description, PhysBone};

use super::tree::Tree;

/// What the PhysBones of one description leave out.
pub(super) struct Coverage<'a> {
    tree: &'a Tree,
    /// Whether an upload strips each node, for its own mark or an ancestor's.
    stripped: Vec<bool>,
    /// Whether each node is the root of a PhysBone that is not stripped.
    roots: Vec<bool>,
    /// The nodes that the PhysBone at hand ignores. Reusing it saves clearing it for each.
    ignored: Vec<bool>,
}

impl<'a> Coverage<'a> {
    pub fn new(description: &Description, tree: &'a Tree) -> Self {
        let nodes = description.nodes.len();
        let mut stripped = vec![false; nodes];
        for &node in &tree.order {
            stripped[node] =
                description.nodes[node].editor_only || tree.parents[node].is_some_and(|parent| stripped[parent]);
        }
        let mut roots = vec![false; nodes];
        for bone in description.physbones.iter().filter(|bone| !bone.editor_only) {
            roots[bone.root] = true;
        }
        Self { tree, stripped, roots, ignored: vec![false; nodes] }
    }

    pub fn is_stripped(&self, node: usize) -> bool {
        self.stripped[node]
    }

    /// Calls `visit` with each node that `bone` covers and those of its children that it covers too, parents first.
    pub fn walk(&mut self, bone: &PhysBone, mut visit: impl FnMut(usize, &[usize])) {
        bone.ignored.iter().for_each(|&node| self.ignored[node] = true);
        let is_left_out = |node: usize| {
            self.ignored[node] || self.stripped[node] || (bone.ignore_other_physbones && self.roots[node])
        };
        let mut pending = vec![bone.root];
        while let Some(node) = pending.pop() {
            let first_child = pending.len();
            pending.extend(self.tree.children(node).filter(|&child| !is_left_out(child)));
            visit(node, &pending[first_child..]);
            pending[first_child..].reverse();
        }
        bone.ignored.iter().for_each(|&node| self.ignored[node] = false);
    }
}
