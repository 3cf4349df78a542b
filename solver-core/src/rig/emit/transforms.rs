//! Decides which model transforms a pass computes, and what computes each.
//!
//! A node in a lane has its row publish its transform. Any other gets a node operation, which runs in the first stage
//! that knows its parent's.

use tassel_model::sort::sort_by_key;
use tassel_model::transform::is_even;

use crate::layout::{NONE, NodeOp, row_and_lane};
use crate::rig::anatomy::{Anatomy, NodeRef};
use crate::rig::program::Program;
use crate::rig::schedule::Schedule;

/// The index of a model transform, and the first stage that can read it.
#[derive(Clone, Copy)]
pub struct TransformRef {
    pub index: u32,
    pub stage: usize,
}

/// The avatar's own transform is the first, and needs no computing.
const AVATAR: TransformRef = TransformRef { index: 0, stage: 0 };

pub struct Transforms<'a> {
    anatomy: &'a Anatomy,
    schedule: &'a Schedule,
    involved_of: &'a [u32],
    /// Each node's transform after swinging, once it has been asked for.
    swung: Vec<Option<TransformRef>>,
    /// The same in the animated pose, for the nodes that chains move.
    animated: Vec<Option<TransformRef>>,
    /// Each node operation, with its stage.
    operations: Vec<(usize, NodeOp)>,
    count: u32,
}

impl<'a> Transforms<'a> {
    pub fn new(anatomy: &'a Anatomy, schedule: &'a Schedule, involved_of: &'a [u32]) -> Self {
        let unknown = vec![None; involved_of.len()];
        Self {
            anatomy,
            schedule,
            involved_of,
            swung: unknown.clone(),
            animated: unknown,
            operations: Vec::new(),
            count: 1,
        }
    }

    /// A node's transform, after adding whatever is missing to compute it.
    pub fn request(&mut self, program: &mut Program, NodeRef { node, animated }: NodeRef) -> TransformRef {
        if node == NONE {
            return AVATAR;
        }
        let Anatomy { tree, joints, .. } = self.anatomy;
        // Above all joints the two poses are the same, and share their transforms.
        let is_animated = |node: usize| animated && joints.drivers[node].is_some();
        let mut parent = AVATAR;
        let mut missing = Vec::new();
        for node in tree.upwards(node as usize) {
            let known = if is_animated(node) { self.animated[node] } else { self.swung_or_published(program, node) };
            if let Some(known) = known {
                parent = known;
                break;
            }
            missing.push(node);
        }
        for &node in missing.iter().rev() {
            let transform = self.add_operation(program, node, parent);
            let table = if is_animated(node) { &mut self.animated } else { &mut self.swung };
            table[node] = Some(transform);
            parent = transform;
        }
        parent
    }

    /// Gives the first cell of each segment the transform of its parent.
    pub fn add_segment_starts(&mut self, program: &mut Program) {
        for segment in &self.schedule.segments.list {
            let first = segment.nodes[0];
            let parent = self.anatomy.tree.parents[first].map_or(NONE, |parent| parent as u32);
            let start = self.request(program, NodeRef { node: parent, animated: false });
            program.cells[program.cell_of_node[first] as usize].start = start.index;
        }
    }

    /// Adds the node operations to the program, and returns the stage of each.
    pub fn finish(mut self, program: &mut Program) -> Vec<usize> {
        // The sort is stable, so within a stage parents stay before their children.
        sort_by_key(&mut self.operations, |&(stage, _)| stage);
        program.transforms = self.count as usize;
        program.nodes = self.operations.iter().map(|&(_, operation)| operation).collect();
        self.operations.iter().map(|&(stage, _)| stage).collect()
    }

    /// A node's transform after swinging, if it has one already or lies in a lane.
    fn swung_or_published(&mut self, program: &mut Program, node: usize) -> Option<TransformRef> {
        if self.swung[node].is_none() {
            let segment = self.schedule.segments.of_node[node]?;
            let index = self.next_index();
            let cell = program.cell_of_node[node];
            let (row, lane) = row_and_lane(cell);
            program.cells[cell as usize].transform = index;
            program.rows[row].published |= 1 << lane;
            self.swung[node] = Some(TransformRef { index, stage: self.schedule.stages[segment] + 1 });
        }
        self.swung[node]
    }

    fn add_operation(&mut self, program: &Program, node: usize, parent: TransformRef) -> TransformRef {
        let Anatomy { tree, joints, .. } = self.anatomy;
        let involved = self.involved_of[node];
        let above = tree.parents[node].map(|parent| &program.rest_rigid_nodes[self.involved_of[parent] as usize]);
        // Measured by one axis, as the pose is, so that a scale that is only nearly even has no effect at rest.
        let rest_scale = program.slots.rest[program.slots.of_node[node] as usize].scale;
        let inverse_rest_scale = if is_even(rest_scale) { 1.0 / rest_scale[0] } else { 1.0 };
        let operation = NodeOp {
            transform: self.next_index(),
            parent: parent.index,
            slot: program.slots.of_node[node],
            involved,
            reads_pose: joints.drivers[node].is_none().into(),
            parent_rest_scale: above.map_or(1.0, |above| above.basis[0][0]),
            inverse_rest_scale,
            rest: program.rest_rigid_nodes[involved as usize].link,
        };
        self.operations.push((parent.stage, operation));
        TransformRef { index: operation.transform, stage: parent.stage }
    }

    fn next_index(&mut self) -> u32 {
        self.count += 1;
        self.count - 1
    }
}
