//! A rig and a tuning as the words that kernels read, and the parts of an avatar's range.

use bytemuck::NoUninit;
use tassel_animation::program::Section;
use tassel_core::layout::{words, *};
use tassel_core::math::Affine;
use tassel_core::rig::{Program, Region, Rig, RigExt, Tuning};
use tassel_model::transform::Transform;

use crate::layout::{AvatarHeader, GrabLimb, Parts, PlacedCollider, Progress, RigTables, RowLinks, TuningTables};

/// Lays out an avatar's range of the state buffer.
pub fn parts(rig: &Rig) -> Parts {
    /// Returns where so many words start. What comes next starts on a whole row of lanes.
    fn take(end: &mut u32, words: usize) -> u32 {
        std::mem::replace(end, *end + words.next_multiple_of(LANES) as u32)
    }
    let program = rig.program();
    let layout = rig.state_layout();
    let nodes = program.slots.nodes.len();
    let rows = program.rows.len();
    let pose = words::<Transform>(nodes);
    let physbone_rows = rows - program.spring_rows;
    let end = &mut 0;
    take(end, words::<AvatarHeader>(1) + words::<Progress>(1));
    let state = take(end, layout.words);
    let output = take(end, layout.output_words);
    let parts = Parts {
        rows: state,
        physbones: state + layout.bones as u32,
        sleep: state + layout.sleep as u32,
        centers: state + layout.centers as u32,
        parameter_values: state + layout.parameter_values as u32,
        angles: state + layout.angles as u32,
        previous_cores: state + layout.previous_cores as u32,
        rests: state + layout.rests as u32,
        holds: state + layout.holds as u32,
        rotations: output,
        stretches: output + layout.output_stretches as u32,
        late: output + layout.output_late as u32,
        output_end: output + layout.output_words as u32,
        before: take(end, words::<Transform>(program.slots.interpolated(true).len())),
        input: take(end, pose),
        animated: take(end, pose),
        transforms: take(end, words::<ModelTransform>(program.transforms)),
        center_motions: take(end, words::<Affine>(program.centers.len())),
        colliders: take(end, words::<PlacedCollider>(program.colliders.len())),
        rigid_nodes: take(end, words::<RigidNode>(program.involved.len())),
        geometries: take(end, words::<RowGeometry>(rows)),
        goals: take(end, words::<RowGoal>(rows).max(words::<RowLead>(rows))),
        limbs: take(end, words::<GrabLimb>(rows)),
        turns: take(end, if layout.angles > layout.parameter_values { 4 * LANES * physbone_rows } else { 0 }),
        ..Parts::default()
    };
    let scratch = parts.transforms;
    let late_pose = scratch + words::<Affine>(nodes) as u32;
    let late_angles = late_pose + pose as u32;
    let end = (*end).max(late_angles + parts.previous_cores - parts.angles);
    Parts { matrices: scratch, whole_pose: scratch, late_pose, late_angles, end, ..parts }
}

/// Tables being written behind a header.
struct Blob(Vec<u32>);

impl Blob {
    fn behind<Header>() -> Self {
        Self(vec![0; words::<Header>(1)])
    }

    fn push<T: NoUninit>(&mut self, records: &[T]) -> Section {
        let start = self.0.len().next_multiple_of(LANES);
        self.0.resize(start, 0);
        self.0.extend_from_slice(bytemuck::cast_slice(records));
        Section { start: start as u32, count: records.len() as u32 }
    }

    fn finish<Header: NoUninit>(mut self, header: Header) -> Vec<u32> {
        self.0[..words::<Header>(1)].copy_from_slice(bytemuck::cast_slice(&[header]));
        self.0
    }
}

pub fn rig_words(rig: &Rig) -> Vec<u32> {
    let program = rig.program();
    let mut blob = Blob::behind::<RigTables>();
    let [hands, kinematic, chains, other] = Region::ALL.map(|region| program.slots.range(region).end as u32);
    let header = RigTables {
        parts: parts(rig),
        spring_rows: program.spring_rows as u32,

        regions: [0, hands, kinematic, chains, other],
        tasks: blob.push(&program.tasks),
        nodes: blob.push(&program.nodes),
        colliders: blob.push(&program.colliders),
        centers: blob.push(&program.centers),
        rows: blob.push(&program.rows),
        links: blob.push(&links(rig)),
        refs: blob.push(&program.refs),
        geometries: blob.push(&program.geometries),
        cells: blob.push(&program.cells),
        involved: blob.push(&program.involved),
        aims: blob.push(&program.aims),
        node_of_slot: blob.push(&program.slots.nodes),
        whole_walk: blob.push(&program.whole_walk.walk),
        whole_levels: blob.push(&program.whole_walk.levels),
        skin: blob.push(&program.skin),
    };
    blob.finish(header)
}

fn links(rig: &Rig) -> Vec<RowLinks> {
    let mut links: Vec<_> = (0..rig.program().rows.len()).map(|row| row_links(rig.program(), row)).collect();
    for chain in 0..rig.chain_cells().chains().len() {
        for joint in rig.chain_cells().joints(chain) {
            let (row, lane) = row_and_lane(joint.cell);
            links[row].chain[lane] = chain as u32;
        }
    }
    links
}

fn row_links(program: &Program, row: usize) -> RowLinks {
    let cells = &program.cells[row * LANES..];
    let centers = &program.refs[program.rows[row].centers.range()];
    let center = |lane| centers.iter().find(|center| has_lane(center.lanes, lane)).map_or(NONE, |center| center.index);
    let slot = |lane: usize| program.involved.get(cells[lane].involved as usize).map_or(NONE, |node| node.slot);
    RowLinks {
        start: std::array::from_fn(|lane| cells[lane].start),
        published: std::array::from_fn(|lane| cells[lane].transform),
        center: std::array::from_fn(center),
        slot: std::array::from_fn(slot),
        chain: [NONE; LANES],
    }
}

pub fn tuning_words(rig: &Rig, tuning: &Tuning) -> Vec<u32> {
    let undriven = Driven { cell: NONE, stretched_by: NONE, late: NONE, ..Driven::default() };
    let mut by_slot = vec![undriven; rig.program().slots.nodes.len()];
    tuning.driven.iter().for_each(|driven| by_slot[driven.slot as usize] = *driven);
    let modifiers = tuning.modifiers.as_ref().map(|modifiers| &modifiers.program);
    let mut blob = Blob::behind::<TuningTables>();
    let header = TuningTables {
        continuous: tuning.any.continuous,
        second_hand: tuning.hands.second_hand as u32,
        first_global: tuning.hands.first_global as u32,
        masks: blob.push(&tuning.masks),
        settings: blob.push(&tuning.settings),
        rates: blob.push(&tuning.rates),
        colliders: blob.push(&tuning.colliders),
        ignores_rotation: blob.push(&tuning.ignores_rotation),
        parameters: blob.push(&tuning.parameters),
        parameter_cells: blob.push(&tuning.parameter_cells),
        driven: blob.push(&by_slot),
        modifiers: blob.push(modifiers.map_or(&[], |modifiers| modifiers.words())),
        late_reads: blob.push(modifiers.map_or(&[], |modifiers| &modifiers.late_reads[..])),
        late_writes: blob.push(modifiers.map_or(&[], |modifiers| &modifiers.late_writes[..])),
        hand_walk: blob.push(&tuning.hands.walk.walk),
        hand_levels: blob.push(&tuning.hands.walk.levels),
        hands: blob.push(&tuning.hands.parts),
        global_lanes: blob.push(&tuning.global_lanes),
    };
    blob.finish(header)
}
