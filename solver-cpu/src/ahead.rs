//! Fetches the next avatar's memory while this one is solved, so that a crowd too big for the cache costs no more.

use std::mem::offset_of;

use fearless_simd::Simd;
use tassel_core::host::avatar::Avatar;
use tassel_core::layout::{Lanes, RowGeometry, RowRates, RowSettings, RowState};
use tassel_core::rig::{Region, RigExt};

use crate::wide::Strip;

const LINE: usize = 64;

/// Addresses of the next avatar's rows. They are only hints to the processor, and are never read through.
#[derive(Clone, Copy, Debug, Default)]
pub struct Ahead {
    rows: usize,
    state: usize,
    output: usize,
    /// Shapes, settings and rates, unless they are this avatar's too.
    constants: Option<[usize; 3]>,
    limited: bool,
}

impl Ahead {
    /// Starts fetching what `next` reads before its rows. `memory` is its state and output.
    #[inline(always)]
    pub fn new<T>(current: &Avatar, next: &Avatar, memory: &[Lanes], before: &[T]) -> Self {
        let (program, tuning, layout) = (next.rig.program(), &*next.tuning, next.rig.state_layout());
        let body = program.slots.range(Region::Kinematic);
        fetch_all(&before[..body.len()]);
        fetch_input(next, false);
        fetch(address(memory) + 4 * layout.sleep, 1);
        let shared = std::ptr::eq(tuning, &*current.tuning);
        if !shared {
            fetch_all(&program.tasks);
            fetch_all(&program.nodes);
            fetch_all(&program.refs);
            fetch_all(&program.rows);
            fetch_all(&program.colliders);
            fetch_all(&tuning.masks);
            fetch_all(&tuning.shape_rows);
        }
        Self {
            rows: program.rows.len(),
            state: address(memory),
            output: address(memory) + 4 * layout.words,
            constants: (!shared)
                .then(|| [address(&program.geometries), address(&tuning.settings), address(&tuning.rates)]),
            limited: tuning.any.limited != 0,
        }
    }

    /// Fetches one of the three parts of a row. All at once would be more than a core keeps in flight, and stall it.
    #[inline(always)]
    pub fn fetch_row<S: Simd, const PART: usize>(&self, strip: Strip<S>, row: usize) {
        if row >= self.rows || strip.first() != 0 {
            return;
        }
        let state = self.state + row * size_of::<RowState>();
        fetch(state + PART * 5 * LINE, if PART < 2 { 5 } else { size_of::<RowState>() / LINE - 10 });
        if PART == 2 {
            fetch(self.output + row * 4 * LINE, 4);
        }
        let Some([geometries, settings, rates]) = self.constants else { return };
        let settings = settings + row * size_of::<RowSettings>();
        match PART {
            0 => fetch(settings, offset_of!(RowSettings, immobility) / LINE),
            1 => fetch(geometries + row * size_of::<RowGeometry>(), offset_of!(RowGeometry, handedness) / LINE),
            _ => {
                fetch(rates + row * size_of::<RowRates>(), offset_of!(RowRates, follow) / LINE);
                if self.limited {
                    fetch(settings + offset_of!(RowSettings, limit_rotation), 8);
                }
            }
        }
    }
}

/// Starts fetching the tables' own headers, which [`Ahead::new`] reads to find the rest.
#[inline(always)]
pub fn fetch_headers(avatar: &Avatar) {
    fetch_all(std::slice::from_ref(avatar.rig.program()));
    fetch_all(std::slice::from_ref(avatar.rig.state_layout()));
    fetch_all(std::slice::from_ref(&*avatar.tuning));
}

/// Starts fetching what an avatar's frame begins with.
#[inline(always)]
pub fn fetch_input(avatar: &Avatar, hands: bool) {
    let body = avatar.rig.program().slots.range(Region::Kinematic);
    let slots = if hands { 0 } else { body.start }..body.end;
    if avatar.input.touched != 0 {
        fetch_all(&avatar.input.written[slots.clone()]);
    }
    fetch_all(&avatar.input.accepted[slots]);
}

#[inline(always)]
fn address<T>(items: &[T]) -> usize {
    items.as_ptr().addr()
}

#[inline(always)]
pub fn fetch_all<T>(items: &[T]) {
    fetch(address(items), (address(items) % LINE + size_of_val(items)).div_ceil(LINE));
}

#[inline(always)]
fn fetch(address: usize, lines: usize) {
    #[cfg(target_arch = "x86_64")]
    if let Some(sse2) = fearless_simd::Level::baseline().as_sse2() {
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};

        fearless_simd::kernel!(
            #[inline(always)]
            fn hint(_sse2: Sse2, address: usize) {
                _mm_prefetch::<_MM_HINT_T1>(std::ptr::without_provenance(address));
            }
        );
        for line in 0..lines {
            hint(sse2, address + line * LINE);
        }
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = (address, lines);
}
