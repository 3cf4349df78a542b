//! What kernels take for granted about a program. It holds for every description that passes the checks.

use crate::layout::{LANES, NONE, Span, TaskKind};
use crate::rig::anatomy::Anatomy;
use crate::rig::program::Program;

pub fn check(program: &Program, anatomy: &Anatomy) {
    for joint in &anatomy.joints.list {
        let cell = program.cell_of_node[joint.node];
        debug_assert!(cell != NONE && program.node_at(cell as usize) == joint.node, "each joint has a cell to itself");
    }
    check_cells(program);
    check_order(program);
}

fn check_cells(program: &Program) {
    for (index, cell) in program.cells.iter().enumerate() {
        let row = &program.rows[index / LANES];
        let has_lane = |lanes: u32| lanes >> (index % LANES) & 1 == 1;
        debug_assert_eq!(has_lane(row.lanes), cell.involved != NONE, "a row's mask names the cells in use");
        debug_assert_eq!(has_lane(row.published), cell.transform != NONE, "a row's mask names what it publishes");
        if cell.involved != NONE && cell.start == NONE {
            debug_assert_eq!(cell.parent as usize + LANES, index, "a cell that starts no segment continues its lane");
        }
    }
}

/// Runs through the tasks as a pass does, and checks that nothing is read before it is written.
fn check_order(program: &Program) {
    let mut transforms = vec![false; program.transforms];
    let mut colliders = vec![false; program.colliders.len()];
    let mut centers = vec![false; program.centers.len()];
    transforms[0] = true;
    for task in &program.tasks {
        let items = task.items.range();
        match task.kind {
            TaskKind::Nodes => {
                for operation in &program.nodes[items] {
                    debug_assert!(transforms[operation.parent as usize], "a node follows its parent");
                    transforms[operation.transform as usize] = true;
                }
            }
            TaskKind::Colliders => {
                for index in items {
                    debug_assert!(
                        transforms[program.colliders[index].transform as usize],
                        "a collider follows its node"
                    );
                    colliders[index] = true;
                }
            }
            TaskKind::Centers => {
                for index in items {
                    debug_assert!(transforms[program.centers[index] as usize], "a centre follows its node");
                    centers[index] = true;
                }
            }
            TaskKind::Springs | TaskKind::PhysBones | TaskKind::Sheet => {
                if task.kind == TaskKind::Sheet {
                    let sheet = program.sheet_of(task.items);
                    debug_assert!(
                        sheet.colliders.iter().all(|&at| colliders[at as usize]),
                        "a sheet follows its colliders"
                    );
                    debug_assert!(centers[sheet.settings.anchor as usize], "a sheet follows its anchor");
                }
                let all_in =
                    |span: Span, done: &[bool]| program.refs[span.range()].iter().all(|item| done[item.index as usize]);
                for row in &program.rows[items.clone()] {
                    debug_assert!(all_in(row.starts, &transforms), "a segment follows its parent");
                    debug_assert!(all_in(row.tests, &colliders), "a row follows its colliders");
                    debug_assert!(all_in(row.centers, &centers), "a row follows its centres");
                }
                // Lanes do not wait for each other, so what they publish is known only after the whole task.
                let cells = &program.cells[items.start * LANES..items.end * LANES];
                for cell in cells.iter().filter(|cell| cell.transform != NONE) {
                    transforms[cell.transform as usize] = true;
                }
            }
        }
    }
    debug_assert!(transforms.iter().chain(&colliders).chain(&centers).all(|&done| done), "every operation is run");
}
