//! The tables that a rig's structure compiles to.

use glam::Vec3;

use super::anatomy::NodeRef;
use super::hierarchy::Hierarchy;
use super::sheet_tables::SheetOp;
use super::slots::Slots;
use super::test_runs::TestRun;
use crate::layout::*;

/// The tables of [`crate::layout`] that depend on structure alone.
#[derive(Debug, Default)]
pub struct Program {
    /// What a pass runs, in order. Each is a range of `nodes`, `colliders`, `centers` or `rows`.
    pub tasks: Vec<Task>,
    pub nodes: Vec<NodeOp>,
    pub colliders: Vec<ColliderOp>,
    /// The model transform of each centre.
    pub centers: Vec<u32>,
    pub rows: Vec<Row>,
    /// The first rows hold springs, and the rest PhysBones.
    pub spring_rows: usize,
    /// In the order of their rows.
    pub sheets: Vec<SheetOp>,
    /// What the spans of rows point into.
    pub refs: Vec<LaneRef>,
    /// The rows' tests again, for the CPU, and each row's span of those.
    pub test_runs: Vec<TestRun>,
    pub runs_of_row: Vec<Span>,
    /// Each row's geometry at rest.
    pub geometries: Vec<RowGeometry>,
    /// What each of those is made from.
    pub local_rows: Vec<LocalRow>,
    pub cells: Vec<Cell>,
    /// How many model transforms a pass computes, with the avatar's own.
    pub transforms: usize,
    /// The nodes that a tick may need, parents first.
    pub involved: Vec<Involved>,
    /// What the spans of cells point into.
    pub aims: Vec<u32>,
    /// Each involved node at rest.
    pub rest_rigid_nodes: Vec<RigidNode>,
    pub slots: Slots,
    pub whole_walk: Hierarchy,
    pub skin: Vec<SkinOp>,
    /// Each node's cell, or `NONE`.
    pub cell_of_node: Vec<u32>,
    /// Every joint, in the order of the tree.
    pub resting_joints: Vec<RestingJoint>,
    /// The node of each of `colliders`. Snapshots name state by it, so that they do not depend on the layout.
    pub collider_nodes: Vec<NodeRef>,
    /// The same for each of `centers`.
    pub center_nodes: Vec<NodeRef>,
}

/// All that it takes to read the result of a joint that is at rest but for its swing.
#[derive(Clone, Copy, Debug)]
pub struct RestingJoint {
    pub node: u32,
    pub cell: u32,
    pub translation: [f32; 3],
    pub scale: [f32; 3],
}

/// A row's local transforms at rest, from which the CPU works out the geometry of the lanes that a pose changes.
#[derive(Clone, Copy, Debug, Default)]
pub struct LocalRow {
    /// Where each lane's node is in a pose. An empty lane has some other lane's.
    pub slots: [u32; LANES],
    /// The same for the child that it aims at, in the lanes of `aims_at_child`.
    pub aim_slots: [u32; LANES],
    pub translation: [Lanes; 3],
    /// Of unit length.
    pub rotation: [Lanes; 4],
    /// Where that takes X, Y and Z, once any mirror has been taken into it.
    pub axes: [[Lanes; 3]; 3],
    pub scale: [Lanes; 3],
    /// In the node's own space.
    pub tail: [Lanes; 3],
    /// As in an [`Involved`].
    pub rest_size: Lanes,
    /// As in the parent's [`RigidNode`].
    pub parent_basis: [[Lanes; 3]; 3],
    pub parent_handedness: Lanes,
    /// Lanes whose tail is one child.
    pub aims_at_child: u32,
    /// Lanes whose tail is the mean of several.
    pub averages: u32,
    /// Lanes whose tail lies beyond nodes that may turn.
    pub skips: u32,
    /// Lanes that have a rotation or a mirror, which turns a basis.
    pub turned: u32,
    /// Lanes with a negative scale.
    pub mirrored: u32,
    /// Lanes whose parent's basis is uneven, so that their own depends on their rotation.
    pub under_uneven: u32,
}

impl Program {
    /// The node in a cell that is in use.
    pub fn node_at(&self, cell: usize) -> usize {
        self.slots.nodes[self.involved[self.cells[cell].involved as usize].slot as usize] as usize
    }

    /// The sheet whose task has these `rows`.
    pub fn sheet_of(&self, rows: Span) -> &SheetOp {
        &self.sheets[self.sheets.partition_point(|sheet| sheet.rows.start < rows.start)]
    }

    /// How many rows have a [`RowCalm`].
    pub fn calm_rows(&self) -> usize {
        if self.sheets.is_empty() { 0 } else { self.rows.len() }
    }

    /// Whether some sheet keeps the collider of this operation inside.
    pub fn is_inside_sheet(&self, operation: usize) -> bool {
        self.sheets.iter().any(|sheet| sheet.colliders.contains(&(operation as u32)))
    }

    /// The topmost cell above `cell` in the same chain.
    pub fn root_of(&self, cell: u32) -> u32 {
        let upwards = |cell: &u32| Some(self.cells[*cell as usize].parent).filter(|&parent| parent != NONE);
        std::iter::successors(Some(cell), upwards).last().unwrap_or(cell)
    }

    /// The direction of a cell's bone in its node's own space, at rest.
    pub(super) fn rest_axis(&self, cell: u32) -> Vec3 {
        let (row, lane) = row_and_lane(cell);
        Vec3::from(read_lane(&self.geometries[row].axis, lane)) * self.geometries[row].handedness.0[lane]
    }
}
