//! Prefetches the next avatar's memory while this one is solved, so that a crowd too big for the cache costs no more.

use std::mem::offset_of;

use tassel_core::host::avatar::Avatar;
use tassel_core::host::prefetch::{LINE, address, prefetch_item, prefetch_lines, prefetch_slice};
use tassel_core::layout::{LANES, Lanes, RowGeometry, RowRates, RowSettings, RowState};
use tassel_core::rig::{Region, RigExt};

/// The bytes of a word.
const WORD: usize = size_of::<u32>();
const STATE_LINES: usize = size_of::<RowState>() / LINE;
const STATE_LINES_IN_A_PART: usize = STATE_LINES.div_ceil(3);
/// A row's output is a quaternion for each lane.
const OUTPUT_LINES: usize = LANES * size_of::<[f32; 4]>() / LINE;
const LIMIT_LINES: usize = (offset_of!(RowSettings, gravity_turn) - offset_of!(RowSettings, limit_rotation)) / LINE;

/// Addresses of the next avatar's rows. They are only hints to the processor, and are never read through.
#[derive(Clone, Copy, Debug, Default)]
pub struct Prefetcher {
    rows: usize,
    state: usize,
    output: usize,
    /// Its geometries, settings and rates, unless they are this avatar's too.
    constants: Option<[usize; 3]>,
    limited: bool,
}

/// A row is prefetched in three parts, spread over a tick. All at once would be more than a processor keeps in flight,
/// and stall it.
#[derive(Clone, Copy)]
pub enum RowPart {
    First,
    Second,
    Third,
}

impl Prefetcher {
    /// Prefetches what `next` reads before its rows. `memory` is its state and output, and `before` its last pose.
    #[inline(always)]
    pub fn new<T>(current: &Avatar, next: &Avatar, memory: &[Lanes], before: &[T]) -> Self {
        let program = next.rig.program();
        let layout = next.rig.state_layout();
        let tuning = &*next.tuning;
        prefetch_slice(&before[..program.slots.range(Region::Kinematic).len()]);
        prefetch_input(next, false);
        prefetch_lines(address(memory) + WORD * layout.sleep, 1);
        let shared = std::ptr::eq(tuning, &*current.tuning);
        if !shared {
            prefetch_slice(&program.tasks);
            prefetch_slice(&program.nodes);
            prefetch_slice(&program.test_runs);
            prefetch_slice(&program.runs_of_row);
            prefetch_slice(&program.rows);
            prefetch_slice(&program.colliders);
            prefetch_slice(&tuning.masks);
            prefetch_slice(&tuning.shape_rows);
        }
        Self {
            rows: program.rows.len(),
            state: address(memory),
            output: address(memory) + WORD * layout.words,
            constants: (!shared)
                .then(|| [address(&program.geometries), address(&tuning.settings), address(&tuning.rates)]),
            limited: tuning.any.limited != 0,
        }
    }

    /// Prefetches part of the next avatar's `row`, while this one's is solved.
    #[inline(always)]
    pub fn prefetch_row(&self, row: usize, part: RowPart) {
        if row >= self.rows {
            return;
        }
        let lines_done = part as usize * STATE_LINES_IN_A_PART;
        let state = self.state + row * size_of::<RowState>();
        prefetch_lines(state + lines_done * LINE, STATE_LINES_IN_A_PART.min(STATE_LINES - lines_done));
        if matches!(part, RowPart::Third) {
            prefetch_lines(self.output + row * OUTPUT_LINES * LINE, OUTPUT_LINES);
        }

        // Of each table it takes the leading fields, which are those that a plain spring reads.
        let Some([geometries, settings, rates]) = self.constants else { return };
        let settings = settings + row * size_of::<RowSettings>();
        match part {
            RowPart::First => prefetch_lines(settings, offset_of!(RowSettings, immobility) / LINE),
            RowPart::Second => {
                prefetch_lines(geometries + row * size_of::<RowGeometry>(), offset_of!(RowGeometry, handedness) / LINE);
            }
            RowPart::Third => {
                prefetch_lines(rates + row * size_of::<RowRates>(), offset_of!(RowRates, follow) / LINE);
                if self.limited {
                    prefetch_lines(settings + offset_of!(RowSettings, limit_rotation), LIMIT_LINES);
                }
            }
        }
    }
}

/// Prefetches the tables' own headers, which [`Prefetcher::new`] reads to find the rest.
#[inline(always)]
pub fn prefetch_headers(avatar: &Avatar) {
    prefetch_item(Some(avatar.rig.program()));
    prefetch_item(Some(avatar.rig.state_layout()));
    prefetch_item(Some(&*avatar.tuning));
}

/// Prefetches the pose that an avatar's frame begins with, and if `hands` that of its hands too.
#[inline(always)]
pub fn prefetch_input(avatar: &Avatar, hands: bool) {
    let kinematic = avatar.rig.program().slots.range(Region::Kinematic);
    let slots = if hands { 0 } else { kinematic.start }..kinematic.end;
    if avatar.input.touched != 0 {
        prefetch_slice(&avatar.input.written[slots.clone()]);
    }
    prefetch_slice(&avatar.input.accepted[slots]);
}

/// WebAssembly has no prefetch. Loads that do not wait for each other bring memory in far sooner than a tick's would.
#[inline(always)]
pub fn touch(memory: &[Lanes]) {
    if cfg!(target_arch = "wasm32") {
        std::hint::black_box(memory.iter().fold(0, |bits, line| bits | line.0[0].to_bits()));
    }
}
