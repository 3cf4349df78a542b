//! Compiles a rig's structure into steps, operations and rows.

use std::collections::BTreeMap;

use glam::Vec3;
use tassel_model::description::{Description, Hand};

use super::Anatomy;
use super::chain::Chain;
use super::flatten::{fill_geometry, flatten, interpolate};

use super::schedule::{Block, Schedule, merge_tests};
use super::slots::{Hierarchy, Slots};
use crate::layout::*;
use crate::math::{AFFINE_IDENTITY, Quaternion};
use crate::shapes::pack_shape;

/// A node as a chain reads it: after swinging, or from the animated pose.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct NodeRef {
    /// `NONE` for the avatar itself.
    pub node: u32,
    pub animated: bool,
}

/// The tables of [`crate::layout`] that depend on structure alone.
#[derive(Debug)]
pub struct Program {
    pub tasks: Vec<Task>,
    pub nodes: Vec<NodeOp>,
    pub colliders: Vec<ColliderOp>,
    /// The frame of each carry operation.
    pub centers: Vec<u32>,
    pub rows: Vec<Row>,
    /// The first rows hold springs, and the rest PhysBones.
    pub spring_rows: usize,
    pub refs: Vec<LaneRef>,
    pub geometries: Vec<RowGeometry>,
    pub cells: Vec<Cell>,
    pub transforms: usize,
    pub involved: Vec<Involved>,
    pub aims: Vec<u32>,
    pub rest_rigid_nodes: Vec<RigidNode>,
    pub slots: Slots,
    pub hand_walk: Hierarchy,
    pub hands: Vec<HandOp>,
    pub second_hand: usize,
    pub whole_walk: Hierarchy,
    pub skin: Vec<SkinOp>,
    /// Each node's place, or `NONE`.
    pub cell_of_node: Vec<u32>,
    pub collider_nodes: Vec<NodeRef>,
    pub center_nodes: Vec<NodeRef>,
}

impl Program {
    pub fn compile(description: &Description, anatomy: &Anatomy) -> Self {
        let schedule = Schedule::new(description, anatomy);
        let (program, involved_of) = Self::without_steps(description, anatomy);
        let mut builder = Builder {
            description,
            anatomy,
            schedule: &schedule,
            program,
            involved_of,
            transforms: vec![[None; 2]; description.nodes.len()],
            staged_nodes: Vec::new(),
        };
        builder.place_segments();
        builder.build();
        builder.program
    }

    /// The node at a place that is in use.
    pub fn node_at(&self, cell: usize) -> usize {
        self.slots.nodes[self.involved[self.cells[cell].involved as usize].slot as usize] as usize
    }

    /// The first place above `cell` in the same chain.
    pub fn root_of(&self, cell: u32) -> u32 {
        let upwards = |cell: &u32| Some(self.cells[*cell as usize].parent).filter(|&parent| parent != NONE);
        std::iter::successors(Some(cell), upwards).last().unwrap_or(cell)
    }

    fn without_steps(description: &Description, anatomy: &Anatomy) -> (Self, Vec<u32>) {
        let Anatomy { tree, joints, hands, .. } = anatomy;
        let mut is_involved = vec![false; description.nodes.len()];
        for chain in joints.list.chunk_by(|a, b| a.chain == b.chain) {
            let own = chain.iter().flat_map(|joint| joint.aims.iter().copied().chain([joint.node]));
            let colliders = chain[0].chain.colliders(description).iter().map(|&item| description.colliders[item].node);
            let all = own.chain(colliders).chain(chain[0].chain.center_node(description));
            all.for_each(|node| tree.mark_upwards(node, &mut is_involved));
        }
        let mut for_hands = vec![false; description.nodes.len()];
        hands.iter().for_each(|part| tree.mark_upwards(part.node, &mut for_hands));
        let slots = Slots::new(description, anatomy, &is_involved, &for_hands);

        let mut involved_of = vec![NONE; description.nodes.len()];
        let mut involved = Vec::new();
        for &node in tree.order.iter().filter(|&&node| is_involved[node]) {
            involved_of[node] = involved.len() as u32;
            involved.push(Involved {
                slot: slots.of_node[node],
                parent: tree.parents[node].map_or(NONE, |parent| involved_of[parent]),
                rest_size: tree.rest_size(node) as f32,
                rest_rotation: Quaternion(description.nodes[node].rest.rotation).normalized().0,
            });
        }

        let hand_walk = Hierarchy::new(tree, &slots, |node| for_hands[node]);
        let hand_ops = hands.iter().map(|part| {
            let PackedShape { start, end, radius, .. } = pack_shape(&part.shape);
            HandOp { walk: hand_walk.of_node[part.node], start, end, radius: radius / tree.rest_size(part.node) as f32 }
        });
        let whole_walk = Hierarchy::new(tree, &slots, |_| true);
        let skin_op = |node: usize, inverse_bind| SkinOp { walk: whole_walk.of_node[node], inverse_bind };
        let skin = match &description.skin_joints[..] {
            [] => (0..description.nodes.len()).map(|node| skin_op(node, AFFINE_IDENTITY)).collect(),
            bound => bound.iter().map(|joint| skin_op(joint.node, joint.inverse_bind)).collect(),
        };
        let mut program = Self {
            tasks: Vec::new(),
            nodes: Vec::new(),
            colliders: Vec::new(),
            centers: Vec::new(),
            rows: Vec::new(),
            spring_rows: 0,
            refs: Vec::new(),
            geometries: Vec::new(),
            cells: Vec::new(),
            transforms: 1,
            involved,
            aims: Vec::new(),
            rest_rigid_nodes: Vec::new(),
            slots,
            hands: hand_ops.collect(),
            hand_walk,
            second_hand: hands.iter().filter(|part| part.hand == Hand::Left).count(),
            whole_walk,
            skin,
            cell_of_node: vec![NONE; description.nodes.len()],
            collider_nodes: Vec::new(),
            center_nodes: Vec::new(),
        };
        let mut rigid_nodes = vec![RigidNode::default(); program.involved.len()];
        flatten(&program, &mut rigid_nodes, |_, slot| {
            interpolate(&program.slots.rest[slot], &program.slots.rest[slot], 1.0)
        });
        program.rest_rigid_nodes = rigid_nodes;
        (program, involved_of)
    }
}

/// A frame, and the first stage that can read it.
#[derive(Clone, Copy)]
struct Staged {
    transform: u32,
    stage: usize,
}

struct Builder<'a> {
    description: &'a Description,
    anatomy: &'a Anatomy,
    schedule: &'a Schedule,
    program: Program,
    involved_of: Vec<u32>,
    /// Each node's frame after swinging, and in the animated pose.
    transforms: Vec<[Option<Staged>; 2]>,
    staged_nodes: Vec<(usize, NodeOp)>,
}

impl Builder<'_> {
    fn place_segments(&mut self) {
        let (tree, joints) = (&self.anatomy.tree, &self.anatomy.joints);
        let empty = Cell { involved: NONE, transform: NONE, start: NONE, parent: NONE, ..Cell::default() };
        let program = &mut self.program;
        for block in &self.schedule.blocks {
            let first_row = program.rows.len();
            program.rows.resize(first_row + block.rows, Row::default());
            program.cells.resize(program.rows.len() * LANES, empty);
            program.spring_rows += if block.physbones { 0 } else { block.rows };
            for &(segment, lane, row) in &block.segments {
                for (row, &node) in (first_row + row..).zip(&self.schedule.segments[segment].nodes) {
                    program.rows[row].lanes |= 1 << lane;
                    program.cell_of_node[node] = (row * LANES + lane) as u32;
                }
            }
        }
        let chain_of =
            |node: usize| self.schedule.segment_of[node].map(|segment| self.schedule.segments[segment].chain);
        for &node in tree.order.iter().filter(|&&node| chain_of(node).is_some()) {
            let cell = &mut program.cells[program.cell_of_node[node] as usize];
            cell.involved = self.involved_of[node];
            let parent = tree.parents[node].filter(|&parent| chain_of(parent) == chain_of(node));
            cell.parent = parent.map_or(NONE, |parent| program.cell_of_node[parent]);
            if let Some(joint) = joints.of_node[node].map(|joint| &joints.list[joint]) {
                cell.aims = Span::new(program.aims.len(), program.aims.len() + joint.aims.len());
                cell.endpoint = joint.endpoint;
                program.aims.extend(joint.aims.iter().map(|&aim| self.involved_of[aim]));
            }
        }
        let mut geometries = vec![RowGeometry::default(); program.rows.len()];
        fill_geometry(program, &program.rest_rigid_nodes, &mut geometries);
        program.geometries = geometries;
    }

    fn build(&mut self) {
        let (description, anatomy, schedule) = (self.description, self.anatomy, self.schedule);
        let chains = || anatomy.joints.list.chunk_by(|a, b| a.chain == b.chain).map(|joints| joints[0].chain);
        let reading = |chain: Chain, node: Option<usize>| NodeRef {
            node: node.map_or(NONE, |node| node as u32),
            animated: node.is_some_and(|node| anatomy.cycles.reads_animated(chain, node)),
        };
        let carry_of = |chain: Chain| {
            let node = chain.center_node(description);
            chain.has_center(description).then(|| reading(chain, node))
        };
        let test_of =
            |chain: Chain, collider: usize| (collider, reading(chain, Some(description.colliders[collider].node)));

        // Operations are numbered by stage, so that each step is a range of them.
        let mut tests = BTreeMap::new();
        let mut centers = BTreeMap::new();
        for chain in chains() {
            tests.extend(chain.colliders(description).iter().map(|&collider| (test_of(chain, collider), 0)));
            centers.extend(carry_of(chain).map(|key| (key, 0)));
        }
        let mut staged_tests: Vec<_> =
            tests.iter_mut().map(|(key, index)| (self.transform(key.1), *key, index)).collect();
        staged_tests.sort_by_key(|item| item.0.stage);
        let test_stages: Vec<usize> = staged_tests.iter().map(|item| item.0.stage).collect();
        for (Staged { transform, .. }, (collider, reading), index) in staged_tests {
            *index = self.program.colliders.len() as u32;
            let involved = self.involved_of[reading.node as usize];
            self.program.colliders.push(ColliderOp { collider: collider as u32, transform, involved });
            self.program.collider_nodes.push(reading);
        }
        let mut staged_carries: Vec<_> =
            centers.iter_mut().map(|(key, index)| (self.transform(*key), *key, index)).collect();
        staged_carries.sort_by_key(|item| item.0.stage);
        let carry_stages: Vec<usize> = staged_carries.iter().map(|item| item.0.stage).collect();
        for (staged, reading, index) in staged_carries {
            *index = self.program.centers.len() as u32;
            self.program.centers.push(staged.transform);
            self.program.center_nodes.push(reading);
        }

        for segment in &schedule.segments {
            let first = segment.nodes[0];
            let parent = anatomy.tree.parents[first].map_or(NONE, |parent| parent as u32);
            let cell = self.program.cell_of_node[first] as usize;
            self.program.cells[cell].start = self.transform(NodeRef { node: parent, animated: false }).transform;
        }
        let mut lists = BTreeMap::new();
        for chain in chains() {
            let list = chain.colliders(description).iter().map(|&collider| tests[&test_of(chain, collider)]);
            lists.insert(chain, (list.collect(), carry_of(chain).map_or(NONE, |key| centers[&key])));
        }
        (0..self.program.rows.len()).for_each(|row| self.link_row(row, &lists));
        self.order_steps(&test_stages, &carry_stages);
    }

    /// The frame of a node, after adding the operations that compute it.
    fn transform(&mut self, NodeRef { node, animated }: NodeRef) -> Staged {
        let Anatomy { tree, joints, .. } = self.anatomy;
        let variant = |node: usize| usize::from(animated && joints.drivers[node].is_some());
        let mut known = Staged { transform: 0, stage: 0 };
        let mut missing = Vec::new();
        for node in (node != NONE).then_some(node as usize).into_iter().flat_map(|node| tree.upwards(node)) {
            if let (None, Some(segment), 0) = (self.transforms[node][0], self.schedule.segment_of[node], variant(node))
            {
                let (cell, transform) = (self.program.cell_of_node[node], self.next_frame());
                let (row, lane) = row_and_lane(cell);
                self.program.cells[cell as usize].transform = transform;
                self.program.rows[row].published |= 1 << lane;
                self.transforms[node][0] = Some(Staged { transform, stage: self.schedule.segments[segment].stage + 1 });
            }
            if let Some(found) = self.transforms[node][variant(node)] {
                known = found;
                break;
            }
            missing.push(node);
        }
        for &node in missing.iter().rev() {
            let involved = self.involved_of[node];
            let parent_size = tree.parents[node].map_or(1.0, |parent| tree.rest_size(parent));
            let operation = NodeOp {
                transform: self.next_frame(),
                parent: known.transform,
                slot: self.program.slots.of_node[node],
                involved,
                reads_pose: joints.drivers[node].is_none().into(),
                parent_rest_scale: parent_size as f32,
                inverse_rest_scale: (parent_size / tree.rest_size(node)) as f32,
                rest: self.program.rest_rigid_nodes[involved as usize].link,
            };
            known.transform = operation.transform;
            self.transforms[node][variant(node)] = Some(known);
            self.staged_nodes.push((known.stage, operation));
        }
        known
    }

    fn next_frame(&mut self) -> u32 {
        self.program.transforms += 1;
        self.program.transforms as u32 - 1
    }

    /// `lists` holds each chain's collider operations and its carry operation.
    fn link_row(&mut self, row: usize, lists: &BTreeMap<Chain, (Vec<u32>, u32)>) {
        fn add<K: PartialEq>(groups: &mut Vec<(K, u32)>, key: K, lane: usize) {
            match groups.iter_mut().find(|group| group.0 == key) {
                Some(group) => group.1 |= 1 << lane,
                None => groups.push((key, 1 << lane)),
            }
        }
        let (program, joints) = (&mut self.program, &self.anatomy.joints);
        let (mut starts, mut tests, mut centers) = (Vec::new(), Vec::new(), Vec::new());
        for lane in (0..LANES).filter(|lane| program.rows[row].lanes >> lane & 1 == 1) {
            let cell = row * LANES + lane;
            if program.cells[cell].start != NONE {
                add(&mut starts, program.cells[cell].start, lane);
            }
            if let Some(joint) = joints.of_node[program.node_at(cell)] {
                let (list, carry) = &lists[&joints.list[joint].chain];
                add(&mut tests, &list[..], lane);
                if *carry != NONE {
                    add(&mut centers, *carry, lane);
                }
            }
        }
        tests.sort_by_key(|(list, _)| std::cmp::Reverse(list.len()));
        let mut append = |items: Vec<(u32, u32)>| {
            let start = program.refs.len();
            program.refs.extend(items.into_iter().map(|(index, lanes)| LaneRef { index, lanes }));
            Span::new(start, program.refs.len())
        };
        let (starts, tests, centers) = (append(starts), append(merge_tests(&tests)), append(centers));
        program.rows[row] = Row { starts, tests, centers, ..program.rows[row] };
    }

    fn order_steps(&mut self, test_stages: &[usize], carry_stages: &[usize]) {
        self.staged_nodes.sort_by_key(|&(stage, _)| stage);
        let node_stages: Vec<usize> = self.staged_nodes.iter().map(|&(stage, _)| stage).collect();
        self.program.nodes = self.staged_nodes.iter().map(|&(_, operation)| operation).collect();
        let mut tasks = Vec::new();
        for (kind, stages) in
            [(TaskKind::Nodes, &node_stages[..]), (TaskKind::Colliders, test_stages), (TaskKind::Centers, carry_stages)]
        {
            let mut start = 0;
            for run in stages.chunk_by(|a, b| a == b) {
                tasks.push((run[0], Task { kind, items: Span::new(start, start + run.len()) }));
                start += run.len();
            }
        }
        let mut start = 0;
        for &Block { stage, physbones, rows, .. } in &self.schedule.blocks {
            let kind = if physbones { TaskKind::PhysBones } else { TaskKind::Springs };
            tasks.push((stage, Task { kind, items: Span::new(start, start + rows) }));
            start += rows;
        }
        tasks.sort_by_key(|(stage, task)| (*stage, task.kind as u32));
        self.program.tasks = tasks.into_iter().map(|(_, task)| task).collect();
    }
}

impl Program {
    /// The direction of the bone at a place in its node's own space, at rest.
    pub fn rest_axis(&self, cell: u32) -> Vec3 {
        let (row, lane) = row_and_lane(cell);
        Vec3::from(read_lane(&self.geometries[row].axis, lane)) * self.geometries[row].handedness.0[lane]
    }
}
