//! Shows a held chain at this frame's hand, although smoothing shows its ticks late.
//!
//! A joint's *lead* is the way from the goal that it had at the moment that is shown to the goal that this frame's hand
//! gives it. It is added to the smoothed joint. So a bone that keeps to its goals is shown at the hand, and one that a
//! collider holds back stays as far from its goal as the ticks left it. No tick sees a lead.

use std::ops::Range;

use glam::Vec3;
use tassel_core::host::plan::Plan;
use tassel_core::layout::*;
use tassel_core::math::{FULLY_LED_MOVEMENT, Quaternion};
use tassel_core::rig::{Program, State, Tuning};

use super::input::PassInput;

/// How much of its lead is shown of a joint that a tick takes the share `movement` of the way to its goal.
///
/// A loose joint gets less, or a jerk of the hand would show it where its ticks will not take it.
pub fn share(grab: &GrabOp, movement: f32) -> f32 {
    grab.lead * (movement / FULLY_LED_MOVEMENT).min(1.0)
}

/// `goal` is the rotation and the stretch that the hand wants now. Without one, the lead is the goals' last move.
pub fn set_lead(
    lead: &mut RowLead,
    hold: &RowHold,
    lane: usize,
    goal: Option<(Quaternion, f32)>,
    alpha: f32,
    share: f32,
) {
    let [previous, last] = [&hold.previous_rotation, &hold.rotation].map(|field| Quaternion(read_lane(field, lane)));
    if ![previous, last].iter().all(|goal| (goal.dot(*goal) - 1.0).abs() < 0.1) {
        return;
    }
    let [previous_stretch, last_stretch] = [hold.previous_stretch.0[lane], hold.stretch.0[lane]];
    let alpha = if goal.is_some() { alpha } else { 0.0 };
    let (rotation, stretch) = goal.unwrap_or((last, last_stretch));
    let turn = rotation * previous.nlerp(last, alpha).inverse();
    write_lane(&mut lead.turn, lane, Quaternion::IDENTITY.nlerp(turn, share).0);
    lead.stretch.0[lane] = (stretch - (previous_stretch + (last_stretch - previous_stretch) * alpha)) * share;
}

/// Publishes the model transforms of `rows` as they will be shown, for the held chains that hang from them.
pub fn publish_shown(
    input: &PassInput,
    rows: Range<usize>,
    state: &State,
    leads: &[RowLead],
    alpha: f32,
    transforms: &mut [ModelTransform],
) {
    let PassInput { program, tuning, geometries, .. } = *input;
    let published = program.rows[rows.clone()].iter().fold(0, |lanes, row| lanes | row.published);
    for lane in (0..LANES).filter(|&lane| has_lane(published, lane)) {
        let mut parent = ModelTransform::ORIGIN;
        for row in rows.clone().filter(|&row| has_lane(program.rows[row].lanes, lane)) {
            let cell = &program.cells[row * LANES + lane];
            if cell.start != NONE {
                parent = transforms[cell.start as usize];
            }
            let joints = &state.rows[row];
            let smoothed = Quaternion(read_lane(&joints.previous_rotation, lane))
                .nlerp(Quaternion(read_lane(&joints.rotation, lane)), alpha);
            let local = Quaternion(read_lane(&leads[row].turn, lane)) * smoothed;
            let offset = Vec3::from(read_lane(&geometries[row].offset, lane)) * (parent.scale * parent.stretch);
            parent = ModelTransform {
                position: (Vec3::from(parent.position) + Quaternion(parent.rotation) * offset).into(),
                scale: parent.scale,
                rotation: (Quaternion(parent.rotation) * local).0,
                stretch: shown_stretch(tuning, state, row, lane, alpha, leads[row].stretch.0[lane]),
            };
            if cell.transform != NONE {
                transforms[cell.transform as usize] = parent;
            }
        }
    }
}

fn shown_stretch(tuning: &Tuning, state: &State, row: usize, lane: usize, alpha: f32, lead: f32) -> f32 {
    let Some(bones) = row.checked_sub(state.rows.len() - state.bones.len()).map(|row| &state.bones[row]) else {
        return 1.0;
    };
    let [before, now] = [bones.previous_stretch.0[lane], bones.stretch.0[lane]];
    let [least, most] = read_lane(&tuning.settings[row].stretch_range, lane);
    (now + (now - before) * (alpha - 1.0) + lead).max(least).min(most)
}

/// Adds the `leads` of a plan's last pass to the smoothed rotations and stretches of its cells.
#[inline(never)]
pub fn add_leads(
    program: &Program,
    tuning: &Tuning,
    plan: &Plan,
    state: &State,
    leads: &mut [RowLead],
    rotations: &mut [[f32; 4]],
    stretches: &mut [f32],
) {
    let grabs = plan.passes.last().map_or(&[][..], |pass| &plan.grabs[pass.grabs.range()]);
    let upwards = |cell: &u32| Some(program.cells[*cell as usize].parent).filter(|&parent| parent != NONE);
    for cell in grabs.iter().flat_map(|grab| std::iter::successors(Some(grab.cell), upwards)) {
        let (row, lane) = row_and_lane(cell);
        let lead = &mut leads[row];
        let rotation = &mut rotations[cell as usize];
        *rotation = (Quaternion(read_lane(&lead.turn, lane)) * Quaternion(*rotation)).0;
        if let Some(physbone_cell) = (cell as usize).checked_sub(program.spring_rows * LANES) {
            let shown = |lead| shown_stretch(tuning, state, row, lane, plan.alpha, lead);
            stretches[physbone_cell] += shown(lead.stretch.0[lane]) - shown(0.0);
        }
        // A released grab and a new one may share a cell.
        write_lane(&mut lead.turn, lane, Quaternion::IDENTITY.0);
        lead.stretch.0[lane] = 0.0;
    }
}
