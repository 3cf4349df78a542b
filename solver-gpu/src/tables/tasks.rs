//! A rig's tasks, cut so that lanes need to wait for each other only between two of them.

use tassel_core::layout::*;
use tassel_core::rig::{Program, SheetOp, SheetRow};

use super::blob::Blob;
use crate::layout::{DeviceTask, SheetCell, SheetPhase, SheetStep};

/// A task of nodes has at most one for each lane, and a sheet has a task for each phase at each depth.
///
/// Returns them, and their table, behind which lie the sheets' steps.
pub fn cut_tasks(program: &Program) -> (Vec<DeviceTask>, Blob) {
    let count = |task: &Task| match task.kind {
        TaskKind::Nodes => task.items.range().len().div_ceil(LANES),
        TaskKind::Sheet => 1 + 3 * program.sheet_of(task.items).depths().len(),
        TaskKind::Colliders | TaskKind::Centers | TaskKind::Springs | TaskKind::PhysBones => 1,
    };
    let mut table = Blob::behind::<DeviceTask>(program.tasks.iter().map(count).sum());
    let mut tasks = Vec::new();
    for &Task { kind, items } in &program.tasks {
        let task = |items: Span, step: u32| DeviceTask { kind, items, step };
        match kind {
            TaskKind::Nodes => {
                let piece = |start: usize| task(Span::new(start, items.range().end.min(start + LANES)), NONE);
                tasks.extend(items.range().step_by(LANES).map(piece));
            }
            TaskKind::Sheet => {
                let steps = sheet_steps(program, program.sheet_of(items), &mut table);
                tasks.extend(steps.into_iter().map(|step| task(items, table.records(&[step]).start)));
            }
            TaskKind::Colliders | TaskKind::Centers | TaskKind::Springs | TaskKind::PhysBones => {
                tasks.push(task(items, NONE));
            }
        }
    }
    let table = Blob(table.finish(&tasks));
    (tasks, table)
}

/// Adds what they point to to `table`.
fn sheet_steps(program: &Program, sheet: &SheetOp, table: &mut Blob) -> Vec<SheetStep> {
    let begin = SheetStep {
        phase: SheetPhase::Begin,
        is_first_depth: 0,
        cells: NONE,
        first_cell: sheet.rows.start * LANES as u32,
        colliders: table.words(&sheet.colliders),
        collider_count: sheet.colliders.len() as u32,
        settings: sheet.settings,
    };
    let mut steps = vec![begin];
    for (depth, rows) in sheet.depths().enumerate() {
        let cell_of = |strand: usize| {
            let (SheetRow { row, panels, width }, lane) = (&rows[strand / LANES], strand % LANES);
            let is_in_use = program.rows.get(*row as usize).is_some_and(|row| has_lane(row.lanes, lane));
            let cell = if is_in_use { row * LANES as u32 + lane as u32 } else { NONE };
            SheetCell { cell, has_panel: has_lane(*panels, lane).into(), width: width.0[lane] }
        };
        let cells = table.records(&(0..sheet.settings.strands as usize).map(cell_of).collect::<Vec<_>>()).start;
        let step = |phase| SheetStep { phase, is_first_depth: (depth == 0).into(), cells, ..begin };
        steps.extend([SheetPhase::Predict, SheetPhase::Hinge, SheetPhase::Finish].map(step));
    }
    steps
}
