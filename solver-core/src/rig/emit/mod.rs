//! Writes a schedule out as a program.

mod cells;
mod invariants;
mod local_rows;
mod nodes;
mod operations;
mod rows;
mod sheets;
mod tasks;
mod transforms;

use tassel_model::description::Description;

use super::anatomy::Anatomy;
use super::program::Program;
use super::schedule::Schedule;

pub(super) fn emit_program(description: &Description, anatomy: &Anatomy) -> Program {
    let schedule = Schedule::new(description, anatomy);
    let mut program = Program::default();
    let involved_of = nodes::add_nodes(&mut program, description, anatomy);
    cells::add_cells(&mut program, anatomy, &schedule, &involved_of);
    local_rows::add_local_rows(&mut program);

    // Colliders, centres and segments ask for model transforms, and only those that they ask for are computed.
    let mut transforms = transforms::Transforms::new(anatomy, &schedule, &involved_of);
    let operations = operations::add_operations(&mut program, description, anatomy, &involved_of, &mut transforms);
    transforms.add_segment_starts(&mut program);
    let node_stages = transforms.finish(&mut program);

    rows::add_lane_refs(&mut program, anatomy, &operations);
    sheets::add_sheets(&mut program, description, anatomy, &schedule.blocks, &operations);
    program.tasks = tasks::order_tasks(&node_stages, &operations, &schedule.blocks);
    if cfg!(debug_assertions) {
        invariants::check(&program, anatomy);
    }
    program
}
