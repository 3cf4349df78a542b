//! What every step of the search reads.

use super::body::{Body, Region};
use super::joints::Joints;
use super::tree::Tree;
use crate::description::Description;
use crate::error::Result;

/// A description at rest. Adding sheets and colliders leaves it true.
pub(super) struct Survey {
    pub tree: Tree,
    pub joints: Joints,
    pub body: Option<Body>,
}

impl Survey {
    pub fn new(description: &Description) -> Result<Self> {
        let tree = Tree::new(description)?;
        let joints = Joints::find(description, &tree);
        let body = Body::new(description, &tree);
        Ok(Self { tree, joints, body })
    }

    /// The part of the body that carries `node`.
    pub fn region(&self, node: usize) -> Option<Region> {
        self.tree.parts[node].map(Region::of)
    }
}
