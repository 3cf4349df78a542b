//! Orders a program's operations and rows into tasks.

use tassel_model::sort::sort_by_key;

use super::operations::Operations;
use crate::layout::{Span, Task, TaskKind};
use crate::rig::schedule::Block;

/// A task for each kind of work in each stage: by stage, and within a stage in the order of [`TaskKind`].
pub fn order_tasks(node_stages: &[usize], operations: &Operations, blocks: &[Block]) -> Vec<Task> {
    let mut tasks = Vec::new();
    for (kind, stages) in [
        (TaskKind::Nodes, node_stages),
        (TaskKind::Colliders, &operations.collider_stages),
        (TaskKind::Centers, &operations.center_stages),
    ] {
        debug_assert!(stages.is_sorted());
        let mut start = 0;
        for run in stages.chunk_by(|a, b| a == b) {
            tasks.push((run[0], Task { kind, items: Span::new(start, start + run.len()) }));
            start += run.len();
        }
    }
    let mut start = 0;
    for block in blocks {
        let kind = if block.sheet.is_some() { TaskKind::Sheet } else { block.kind };
        tasks.push((block.stage, Task { kind, items: Span::new(start, start + block.rows) }));
        start += block.rows;
    }
    sort_by_key(&mut tasks, |(stage, task)| (*stage, task.kind as u32));
    tasks.into_iter().map(|(_, task)| task).collect()
}
