//! A rig's tables.

use tassel_core::layout::*;
use tassel_core::math::Affine;
use tassel_core::rig::{Program, Region, Rig, RigExt};

use super::blob::Blob;
use super::tasks::cut_tasks;
use super::walk::{MatrixWalk, deal};
use crate::layout::*;

/// What the host keeps of them. Addresses count from the first table.
#[derive(Clone, Copy)]
pub struct CompiledRig {
    pub tables: RigTables,
    pub counts: RigCounts,
}

pub fn compile_rig(rig: &Rig) -> (Vec<Quad>, CompiledRig) {
    let program = rig.program();
    let (tasks, task_table) = cut_tasks(program);
    // Each cell's first run is here too, at its own index, for the later iterations to start from.
    let mut runs = vec![ColliderRun::default(); program.cells.len()];
    let links = links(rig, &mut runs);
    runs.iter_mut().zip(&links).for_each(|(run, cell)| *run = cell.tests);
    let flatten_order = deal(&program.involved.iter().map(|node| node.parent).collect::<Vec<_>>());
    let walk = MatrixWalk::new(&program.whole_walk, &program.skin.iter().map(|skin| skin.walk).collect::<Vec<_>>());
    let output =
        |&matrix: &usize| SkinOutput { inverse_bind: program.skin[matrix].inverse_bind, matrix: matrix as u32 };

    let mut blob = Blob::default();
    let tables = RigTables {
        tasks: blob.push(&task_table.0),
        nodes: blob.records(&node_operations(program, &tasks)).start,
        colliders: blob.records(&program.colliders).start,
        center_transforms: blob.words(&program.centers),
        links: blob.rows(&quads_of_cells(&links)),
        runs: blob.records(&runs).start,
        geometries: blob.rows(&quads_of_rows(&program.geometries)),
        cells: blob.records(&program.cells).start,
        involved: blob.records(&program.involved).start,
        flatten_order: blob.words(flatten_order.as_flattened()),
        aims: blob.words(&program.aims),
        node_of_slot: blob.words(&program.slots.nodes),
        skin_walk: blob.records(&walk.operations).start,
        skin_outputs: blob.records(&walk.outputs.iter().map(output).collect::<Vec<_>>()).start,
    };
    let [kinematic_slot, chains_slot, other_slot, slot_count] =
        Region::ALL.map(|region| program.slots.range(region).end as u32);
    let shared_colliders = quads::<ModelTransform>(program.transforms);
    let shared_motions = shared_colliders + quads::<SharedCollider>(program.colliders.len());
    let shared_cores = shared_motions + quads::<Affine>(program.centers.len());
    let counts = RigCounts {
        row_count: program.rows.len() as u32,
        spring_rows: program.spring_rows as u32,
        task_count: tasks.len() as u32,
        flatten_steps: flatten_order.len() as u32,
        longest_chain: longest_chain(program),
        skin_steps: walk.steps() as u32,
        matrix_count: program.skin.len() as u32,
        kinematic_slot,
        chains_slot,
        other_slot,
        slot_count,
        shared_colliders: shared_colliders as u32,
        shared_motions: shared_motions as u32,
        shared_cores: shared_cores as u32,
        shared_end: (shared_cores + quads::<PreviousCore>(program.colliders.len())) as u32,
        shared_skin_end: walk.shared_quads as u32,
    };
    (blob.0, CompiledRig { tables, counts })
}

fn node_operations(program: &Program, tasks: &[DeviceTask]) -> Vec<LinkedNodeOp> {
    let mut linked: Vec<_> =
        program.nodes.iter().map(|&operation| LinkedNodeOp { operation, has_linked_parent: 0 }).collect();
    for task in tasks.iter().filter(|task| task.kind == TaskKind::Nodes) {
        let together = &program.nodes[task.items.range()];
        for node in &mut linked[task.items.range()] {
            node.has_linked_parent = together.iter().any(|other| other.transform == node.operation.parent).into();
        }
    }
    linked
}

fn longest_chain(program: &Program) -> u32 {
    // Involved nodes come after their parents, and cells need not.
    let mut cells: Vec<usize> = (0..program.cells.len()).filter(|&cell| program.cells[cell].involved != NONE).collect();
    cells.sort_unstable_by_key(|&cell| program.cells[cell].involved);
    let mut lengths = vec![0; program.cells.len()];
    for cell in cells {
        lengths[cell] = 1 + lengths.get(program.cells[cell].parent as usize).unwrap_or(&0);
    }
    lengths.into_iter().max().unwrap_or(0)
}

fn links(rig: &Rig, runs: &mut Vec<ColliderRun>) -> Vec<CellLinks> {
    let program = rig.program();
    let mut links: Vec<_> = (0..program.cells.len()).map(|cell| cell_links(program, cell, runs)).collect();
    for chain in 0..rig.chain_cells().chains().len() {
        rig.chain_cells().joints(chain).iter().for_each(|joint| links[joint.cell as usize].chain = chain as u32);
    }
    links
}

fn cell_links(program: &Program, cell: usize, runs: &mut Vec<ColliderRun>) -> CellLinks {
    let (row, lane) = row_and_lane(cell as u32);
    let Row { centers, tests, .. } = program.rows[row];
    let own = |span: Span| program.refs[span.range()].iter().filter(|item| has_lane(item.lanes, lane));
    let Cell { start, transform, involved, .. } = program.cells[cell];
    CellLinks {
        start,
        published: transform,
        center: own(centers).next().map_or(NONE, |center| center.index),
        slot: program.involved.get(involved as usize).map_or(NONE, |node| node.slot),
        tests: first_run(own(tests).map(|test| test.index), runs),
        chain: NONE,
    }
}

/// Keeps the order of the `colliders`. The runs after the first are added to `runs`.
fn first_run(colliders: impl Iterator<Item = u32>, runs: &mut Vec<ColliderRun>) -> ColliderRun {
    let mut own: Vec<ColliderRun> = Vec::new();
    for collider in colliders {
        let bit = |run: &ColliderRun| 1_u32.checked_shl(collider.checked_sub(run.first)?).filter(|&bit| bit > run.bits);
        match own.last_mut().and_then(|run| Some((bit(run)?, run))) {
            Some((bit, run)) => run.bits |= bit,
            None => own.push(ColliderRun { first: collider, bits: 1, next: NONE }),
        }
    }
    let linked = own.into_iter().rev().reduce(|after, run| {
        runs.push(after);
        ColliderRun { next: runs.len() as u32 - 1, ..run }
    });
    linked.unwrap_or(ColliderRun { first: 0, bits: 0, next: NONE })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_keep_any_order_of_colliders() {
        let colliders = [3, 4, 34, 35, 2, 2, 1, 100, 131, 132];
        let mut runs = Vec::new();
        let first = first_run(colliders.into_iter(), &mut runs);
        let all = std::iter::successors(Some(first), |run| runs.get(run.next as usize).copied());
        let found =
            all.flat_map(|run| (0..32).filter(move |bit| run.bits >> bit & 1 != 0).map(move |bit| run.first + bit));
        assert_eq!(found.collect::<Vec<_>>(), colliders);
        assert_eq!(runs.len(), 6);
    }
}
