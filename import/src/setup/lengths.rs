//! Between the metres of a setup file and a node's own units.

use glam::{DAffine3, DVec3, Vec3};
use tassel_model::description::Node;
use tassel_model::transform::authored_scale;

use crate::hierarchy::Hierarchy;
use crate::physbone_fields::usable_scales;

/// Leaves whose scales differ by less than this share count as alike.
const SAME_SCALE: f64 = 0.01;

/// How many metres a unit is along each axis of each node, at rest.
pub(super) struct Scales {
    pub hierarchy: Hierarchy,
    pub worlds: Vec<DAffine3>,
}

impl Scales {
    pub fn new(nodes: &[Node]) -> crate::Result<Self> {
        let hierarchy = Hierarchy::new(nodes, |node| format!("the model's node {node}"))?;
        let worlds = hierarchy.rest_worlds(nodes);
        Ok(Self { hierarchy, worlds })
    }

    pub fn of(&self, node: usize) -> DVec3 {
        usable_scales(&self.worlds[node]).map(authored_scale)
    }

    /// That of a PhysBone's first leaf, since one local endpoint serves them all; and whether the others' are alike.
    pub fn of_leaves(&self, root: usize, ignored: &[usize]) -> (DVec3, bool) {
        let mut ignored = ignored.to_vec();
        ignored.sort_unstable();
        let mut leaves = Vec::new();
        let mut pending = vec![root];
        while let Some(node) = pending.pop() {
            let before = pending.len();
            let children = self.hierarchy.children(node).iter().rev();
            pending.extend(children.filter(|child| ignored.binary_search(child).is_err()));
            if pending.len() == before {
                leaves.push(node);
            }
        }
        let first = self.of(leaves[0]);
        let is_alike = |&leaf: &usize| (usable_scales(&self.worlds[leaf]) / first).abs_diff_eq(DVec3::ONE, SAME_SCALE);
        (first, leaves.iter().all(is_alike))
    }
}

pub(super) fn local(metres: f64, scale: f64) -> f32 {
    (metres / scale) as f32
}

pub(super) fn metres(local: [f32; 3], scale: DVec3) -> DVec3 {
    Vec3::from(local).as_dvec3() * scale
}
