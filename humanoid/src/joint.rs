//! What detection is given.

/// A node of a skeleton at rest.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Joint<'a> {
    /// May be empty. A joint with `<NoIK>` in its name, in any case, is passed over, but its children are not.
    pub name: &'a str,
    /// An index into the same list, before or after this joint.
    pub parent: Option<usize>,
    /// In one right-handed space for all joints. Any unit and any up axis will do.
    pub position: [f64; 3],
    /// Whether a mesh is bound to it, which tells a skeleton from its control rig. Default false.
    pub skinned: bool,
}

impl<'a> Joint<'a> {
    /// A joint that is not known to be skinned.
    pub fn new(name: &'a str, parent: Option<usize>, position: [f64; 3]) -> Self {
        Self { name, parent, position, skinned: false }
    }
}
