//! Bounds on the loop iterations of one invocation.
//!
//! Mesa's software driver silently ends an invocation's loops after 65,535 iterations in all. There, passes are spread
//! over dispatches, and what cannot be spread is refused. A loop that is skipped still counts once.

use tassel_animation::program::{ChannelRow, LayerHeader, header};
use tassel_core::host::plan::Plan;
use tassel_core::layout::*;
use tassel_core::rig::{Program, Tuning};
use tassel_model::error::{Error, Result};

use crate::Gpu;

/// Under half of the driver's limit, as an avatar also idles through the tasks and levels of its workgroup's others.
const SOFTWARE_ITERATIONS: usize = 30_000;
/// Keeps a warm-up from tripping a driver's watchdog.
const MOST_PASSES: usize = 64;

#[derive(Clone, Copy, Debug, Default)]
pub struct LoopBounds {
    /// In the kernel before the passes, or in the one after them.
    posing: usize,
    /// In a pass without contacts.
    pass: usize,
    /// In each round of contacts with the rig's own colliders.
    contacts: usize,
    rows: usize,
}

impl LoopBounds {
    pub fn of_rig(program: &Program) -> Self {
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
        Self {
            posing: 100
                + 2 * program.slots.nodes.len()
                + 4 * program.whole_walk.levels.len()
                + program.skin.len() / LANES,
            pass: 20
                + 30 * program.tasks.len()
                + program.nodes.len()
                + program.involved.len()
                + strided
                + shaping
                + 20 * rows,
            contacts: program.rows.iter().map(|row| row.tests.range().len() + 2).sum(),
            rows,
        }
    }

    pub fn of_tuning(tuning: &Tuning) -> Self {
        let measuring = |operation: &ParameterOp| operation.cells.range().len() + operation.end_bones.range().len() + 2;
        let measuring: usize = tuning.parameters.chunks(LANES).filter_map(|row| row.iter().map(measuring).max()).sum();
        let modifiers = tuning.modifiers.as_ref().map_or(0, |modifiers| modifiers.program.words().len() / 8);
        let trails = tuning.hands.parts.len().div_ceil(LANES) * (TRAIL_TICKS as usize + 2);
        Self { posing: measuring + modifiers + trails, ..Self::default() }
    }

    pub fn of_layers(words: &[u32]) -> Self {
        let rows: &[ChannelRow] = header::<LayerHeader>(words).rows.of(words);
        // Two rows play at a time, and a pass may search its keys.
        let pair = |rows: &[ChannelRow]| rows.iter().map(|row| 4 + 24 * row.layers.count as usize).max();
        Self { posing: rows.chunks(2).filter_map(pair).sum(), ..Self::default() }
    }

    pub fn and(self, other: Self) -> Self {
        Self {
            posing: self.posing + other.posing,
            pass: self.pass + other.pass,
            contacts: self.contacts + other.contacts,
            rows: self.rows + other.rows,
        }
    }

    /// The longest of a plan's passes.
    #[inline]
    pub fn of_plan(&self, program: &Program, plan: &Plan, contact_iterations: u32) -> usize {
        let plain = self.pass + contact_iterations as usize * self.contacts;
        if plan.nearby.is_empty() && plan.grabs.is_empty() {
            return plain;
        }
        let more = |pass: &Pass| {
            let nearby: usize =
                plan.nearby[pass.nearby.range()].iter().map(|near| near.parts.range.range().len() + 4).sum();
            let limbs: usize = plan.grabs[pass.grabs.range()].iter().map(|grab| depth(program, grab.cell) + 2).sum();
            contact_iterations as usize * self.rows * nearby + limbs * (3 * GRAB_ITERATIONS as usize + 16)
        };
        plain + plan.passes.iter().map(more).max().unwrap_or(0)
    }
}

fn depth(program: &Program, cell: u32) -> usize {
    let upwards = |cell: &u32| Some(program.cells[*cell as usize].parent).filter(|&parent| parent != NONE);
    std::iter::successors(Some(cell), upwards).count()
}

/// The iterations that a device lets an invocation run.
#[derive(Clone, Copy, Debug)]
pub struct LoopLimit(usize);

impl LoopLimit {
    pub fn of(gpu: &Gpu) -> Self {
        Self(if gpu.adapter().name.contains("llvmpipe") { SOFTWARE_ITERATIONS } else { usize::MAX })
    }

    pub fn admit(self, loops: LoopBounds) -> Result<()> {
        self.check("the rig", loops.posing.max(loops.pass + loops.contacts))
    }

    pub fn check(self, what: &str, iterations: usize) -> Result<()> {
        if iterations <= self.0 {
            return Ok(());
        }
        Err(Error::Gpu(format!(
            "{what} is too large for the software driver: it may loop {iterations} times, and {} are safe",
            self.0
        )))
    }

    /// How many passes of `iterations` a dispatch may run.
    pub fn passes(self, iterations: usize) -> usize {
        (self.0 / iterations.max(1)).clamp(1, MOST_PASSES)
    }
}
