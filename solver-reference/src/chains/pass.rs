//! One run over an avatar's joints.

use tassel_core::layout::{ContactRecord, PassMode};

use super::history::History;
use super::input::PassInput;
use super::joint::JointState;
use super::runner::Runner;
use super::sheet::{begin_sheet, tick_sheet};

/// Runs the joints in `order`, and returns the history for the next pass.
pub fn run_pass(
    input: &PassInput,
    order: &[usize],
    before: &History,
    states: &mut [JointState],
    contacts: &mut Vec<ContactRecord>,
) -> History {
    let anatomy = input.anatomy();
    let sheet_of = |joint: usize| anatomy.sheets.of_node[anatomy.joints.list[joint].node];
    let mut runner = Runner::new(input, before, contacts);
    for joints in order.chunk_by(|&a, &b| sheet_of(a) == sheet_of(b)) {
        match sheet_of(joints[0]).map(|sheet| begin_sheet(&mut runner, sheet)) {
            Some(sheet) if input.pass.mode == PassMode::Tick => tick_sheet(&mut runner, sheet, states),
            _ => joints.iter().for_each(|&joint| runner.run_joint(joint, states)),
        }
    }
    runner.now
}
