//! Works out a flexible avatar's links, geometry and shapes from the pose, as the compiler does from the rest pose.
//!
//! [`tassel_core::rig::flatten`] derives the rules. Here only what the pose changes is worked out, and all else stays as
//! it was compiled. An even scale changes nothing, since model transforms carry it: a basis here is what is left after
//! that.
//!
//! Bases pass from parent to child as model transforms do, so this follows the same tasks: [`nodes`] one by one, and
//! [`rows`] a strip at a time.

mod bases;
mod gather;
mod nodes;
mod rows;
mod source;

use bases::BasisRow;
use fearless_simd::Simd;
use nodes::FlatNode;
use source::Source;
use tassel_core::host::avatar::Avatar;
use tassel_core::layout::*;
use tassel_core::rig::RigExt;
use tassel_core::shapes::fold_shape;

use super::transforms::PoseAtTime;
use crate::simd::run_kernel;

/// What takes the place of the compiled tables in a flexible avatar's pass.
#[derive(Debug, Default)]
pub struct Flattened {
    /// These two are by model transform, with `None` where a rigid avatar's hold. Nodes in lanes have no link here.
    nodes: Vec<Option<FlatNode>>,
    pub links: Vec<Option<Link>>,
    bases: BasisRow,
    pub geometries: Vec<RowGeometry>,
    pub shape_rows: Vec<ShapeRow>,
}

impl Flattened {
    #[inline(always)]
    pub fn fill<S: Simd>(&mut self, simd: S, avatar: &Avatar, pose: &PoseAtTime) {
        let program = avatar.rig.program();
        let source = &Source { program, tuning: &avatar.tuning, pose, departure: avatar.departure };
        // Each entry is written before it is read, so the tables need only be long enough.
        self.nodes.resize(self.nodes.len().max(program.transforms), None);
        self.links.resize(self.nodes.len(), None);
        self.geometries.resize(self.geometries.len().max(program.rows.len()), RowGeometry::default());
        for task in &program.tasks {
            let items = task.items.range();
            match task.kind {
                TaskKind::Nodes => {
                    run_kernel!(simd, nodes::flatten_nodes(simd, source, items, &mut self.nodes, &mut self.links));
                }
                TaskKind::Springs | TaskKind::PhysBones | TaskKind::Sheet => {
                    let Self { nodes, bases, geometries, .. } = self;
                    run_kernel!(simd, rows::flatten_rows(simd, source, items, nodes, bases, geometries));
                }
                TaskKind::Colliders | TaskKind::Centers => {}
            }
        }
        self.fold_shapes(simd, source);
    }

    #[inline(always)]
    fn fold_shapes<S: Simd>(&mut self, simd: S, Source { program, tuning, .. }: &Source) {
        self.shape_rows.clone_from(&tuning.shape_rows);
        for (index, (operation, settings)) in program.colliders.iter().zip(&tuning.colliders).enumerate() {
            let Some(node) = &self.nodes[operation.transform as usize] else { continue };
            let local = &settings.local;
            let row = &mut self.shape_rows[index / LANES];
            let end = match local.kind {
                ShapeKind::Sphere | ShapeKind::Capsule | ShapeKind::TaperedCapsule => node.apply(simd, local.end),
                ShapeKind::Plane => fold_shape(local, &node.rigid_node()).end,
            };
            write_lane(&mut row.start, index % LANES, node.apply(simd, local.start));
            write_lane(&mut row.end, index % LANES, end);
            row.radius.0[index % LANES] = local.radius * node.size;
        }
    }
}
