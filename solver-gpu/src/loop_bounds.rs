//! Bounds on the loop iterations of one invocation, which stand for its time.
//!
//! A driver resets a device that one submission keeps busy for too long: after two seconds, on Windows. Mesa's software
//! driver instead silently ends an invocation's loops after 65,535 iterations in all. So passes are spread over
//! dispatches and dispatches over submissions, and what cannot be spread is refused. A skipped loop still counts once.

use tassel_animation::program::{ChannelRow, LayerHeader, header};
use tassel_core::layout::*;
use tassel_core::rig::{Program, Tuning};
use tassel_model::error::{Error, Result};

use crate::Gpu;
use crate::layout::{RigCounts, TuningCounts};
use crate::tables::MOST_OUTPUTS;

/// Under half of the driver's limit, as an avatar also idles through the tasks and steps of its workgroup's others.
const SOFTWARE_ITERATIONS: u32 = 30_000;
/// The dearest iteration is a swept contact, of some thousands of instructions. Were each to take two microseconds,
/// these would be 0.3 s for an invocation and 1 s for a submission.
const HARDWARE_ITERATIONS: u32 = 150_000;
pub const SUBMISSION_ITERATIONS: u64 = 500_000;
/// The avatars that a small integrated GPU runs at once.
pub const CONCURRENT_AVATARS: u64 = 256;

#[derive(Clone, Copy, Debug, Default)]
pub struct LoopBounds {
    /// In the kernel before the passes, or in the one after them.
    pub posing: u32,
    /// In a pass without contacts.
    pub pass: u32,
    /// In each round of contacts with the rig's own colliders.
    pub contacts: u32,
    pub rows: u32,
}

fn capped(iterations: usize) -> u32 {
    // Low enough for sums of a few, and far past any limit.
    iterations.min(1 << 26) as u32
}

impl LoopBounds {
    pub fn of_tests(program: &Program) -> Self {
        // A lane goes through runs of colliders, and each test may be in a run of its own.
        let runs = program.test_runs.len();
        let tests: usize = program.rows.iter().map(|row| row.tests.range().len() + 2).sum();
        Self { contacts: capped(tests + 2 * runs), rows: capped(program.rows.len()), ..Self::default() }
    }

    pub fn of_rig(program: &Program, counts: &RigCounts) -> Self {
        let rows = program.rows.len();
        let aiming = |cell: &Cell| -> usize {
            let upwards = |node: &u32| Some(program.involved[*node as usize].parent).filter(|&up| up != cell.involved);
            program.aims[cell.aims.range()]
                .iter()
                .map(|&aim| std::iter::successors(Some(aim), upwards).count() + 2)
                .sum()
        };
        let shaping: usize = program.cells.chunks(LANES).filter_map(|row| row.iter().map(aiming).max()).sum();
        let strided = (program.colliders.len() + program.centers.len()) / LANES;
        // Each of three phases goes through the columns, and one of them through the colliders.
        let sheets: usize = program.sheets.iter().map(|sheet| sheet.grid.len() * (sheet.colliders.len() + 12)).sum();
        let skinning = (MOST_OUTPUTS + 3) * counts.skin_steps as usize + program.skin.len() / LANES;
        Self {
            posing: capped(100 + 4 * program.slots.nodes.len() / LANES + 4 * rows + skinning),
            pass: capped(
                20 + 30 * counts.task_count as usize
                    + 4 * counts.flatten_steps as usize
                    + strided
                    + shaping
                    + sheets
                    + 20 * rows,
            ),
            ..Self::of_tests(program)
        }
    }

    pub fn of_tuning(tuning: &Tuning, counts: &TuningCounts) -> Self {
        let measuring = |operation: &ParameterOp| operation.cells.range().len() + operation.end_bones.range().len() + 2;
        let measuring: usize = tuning.parameters.chunks(LANES).filter_map(|row| row.iter().map(measuring).max()).sum();
        let modifiers = tuning.modifiers.as_ref().map_or(0, |modifiers| modifiers.program.words().len() / 8);
        let hands = 3 * counts.hand_steps as usize + (TRAIL_TICKS as usize + 4) * tuning.hands.parts.len();
        Self { posing: capped(measuring + modifiers + hands), ..Self::default() }
    }

    pub fn of_layers(words: &[u32]) -> Self {
        let rows: &[ChannelRow] = header::<LayerHeader>(words).rows.of(words);
        // Two rows play at a time, and a layer may search its keys.
        let pair = |rows: &[ChannelRow]| rows.iter().map(|row| 4 + 24 * row.layers.count as usize).max();
        Self { posing: capped(rows.chunks(2).filter_map(pair).sum()), ..Self::default() }
    }

    pub fn and(self, other: Self) -> Self {
        Self {
            posing: self.posing + other.posing,
            pass: self.pass + other.pass,
            contacts: self.contacts + other.contacts,
            rows: self.rows + other.rows,
        }
    }

    /// A pass that has nothing near it.
    #[inline]
    pub fn of_pass(&self, contact_iterations: u32) -> u64 {
        u64::from(self.pass) + u64::from(contact_iterations) * u64::from(self.contacts)
    }

    /// What a nearby collider adds to each round of contacts.
    pub fn of_nearby(&self, nearby: &NearbyCollider) -> u64 {
        u64::from(self.rows) * (nearby.parts.range.range().len() as u64 + 4)
    }
}

/// What a grab adds to a pass.
pub fn of_grab(program: &Program, grab: &GrabOp) -> u64 {
    let upwards = |cell: &u32| Some(program.cells[*cell as usize].parent).filter(|&parent| parent != NONE);
    let limbs = std::iter::successors(Some(grab.cell), upwards).count() as u64;
    (limbs + 2) * u64::from(3 * GRAB_ITERATIONS + 16)
}

/// The iterations that an invocation may run in one dispatch.
#[derive(Clone, Copy, Debug, Default)]
pub struct LoopLimit(pub u32);

impl LoopLimit {
    pub fn of(gpu: &Gpu) -> Self {
        Self(if gpu.adapter().name.contains("llvmpipe") { SOFTWARE_ITERATIONS } else { HARDWARE_ITERATIONS })
    }

    /// Refuses an avatar whose smallest piece of work is too long.
    pub fn admit(self, loops: LoopBounds) -> Result<()> {
        let iterations = loops.of_pass(1).max(loops.posing.into());
        if iterations <= self.0.into() {
            return Ok(());
        }
        let device = if self.0 == SOFTWARE_ITERATIONS { "the software driver" } else { "a GPU" };
        Err(Error::Gpu(format!(
            "the rig is too large for {device}: one lane may loop {iterations} times in a tick, and {} are safe",
            self.0
        )))
    }

    /// How many passes of `iterations` a dispatch may run.
    pub fn passes(self, iterations: u32) -> u32 {
        (self.0 / iterations.max(1)).max(1)
    }
}
