//! What one thread does for each avatar of its batch, with the kernels of one instruction set.

use fearless_simd::{Level, Simd};
use tassel_core::host::avatar::Avatar;
use tassel_core::host::broad_phase::Neighbours;
use tassel_core::host::driver::{AvatarPublisher, AvatarSolver, PublishBatch, SolveBatch, Upcoming};
use tassel_core::host::frame::FrameInput;
use tassel_core::host::plan::Plan;
use tassel_core::host::prefetch::{prefetch_item, prefetch_slice};
use tassel_core::layout::{Globals, PLAN_DISTURBED, PLAN_HANDS, PLAN_STILL_HANDS};
use tassel_core::rig::RigExt;

use crate::avatar::{AvatarState, PoseScratch};
use crate::chains::{PassScratch, Passes};
use crate::pose::Hands;
use crate::prefetch::{Prefetcher, prefetch_headers, prefetch_input};
use crate::simd::run_kernel;

/// Like `fearless_simd::dispatch`, without a copy of every kernel for SSE4.2, which would gain nothing.
macro_rules! dispatch {
    ($level:expr, $simd:ident => $work:expr) => {{
        #[cfg(target_arch = "x86_64")]
        match $level {
            Level::Avx512($simd) => $simd.vectorize(#[inline(always)] || $work),
            Level::Avx2($simd) => $simd.vectorize(#[inline(always)] || $work),
            other => {
                let $simd = other.as_sse2().expect("every x86-64 processor has SSE2");
                $simd.vectorize(#[inline(always)] || $work)
            }
        }
        #[cfg(not(target_arch = "x86_64"))]
        fearless_simd::dispatch!($level, $simd => $work)
    }};
}

/// One batch's scratch memory, and its counts. Aligned so that no two threads write one cache line.
#[derive(Debug, Default)]
#[repr(align(128))]
pub struct Worker {
    pub scratch: PassScratch,
    pose_scratch: PoseScratch,
    pub awake: usize,
    pub ticks: usize,
}

impl Worker {
    pub fn clear(&mut self) {
        self.scratch.collisions.records.clear();
        self.awake = 0;
        self.ticks = 0;
    }

    /// `states` and `hands` are the batch's own.
    pub fn publish(&mut self, level: Level, batch: PublishBatch, states: &mut [AvatarState], hands: &mut [Hands]) {
        let first = batch.first();
        let needs_hands = batch.frame().hands;
        let globals = batch.frame().globals();
        dispatch!(level, simd => {
            batch.run(&mut Publishing { simd, first, needs_hands, globals, states, hands, worker: self })
        });
    }

    /// `states` are the batch's own, and `hands` are everyone's.
    pub fn solve(&mut self, level: Level, batch: SolveBatch, states: &mut [AvatarState], hands: &[Hands]) {
        let first = batch.first();
        let globals = batch.frame().globals();
        let prefetcher = Prefetcher::default();
        dispatch!(level, simd => {
            batch.run(&mut Solving { simd, first, globals, prefetcher, states, hands, worker: self })
        });
    }

    pub fn show_late_pose(&mut self, level: Level, avatar: &Avatar, state: &mut AvatarState) {
        dispatch!(level, simd => state.show_late_pose(simd, avatar, &mut self.pose_scratch));
    }
}

struct Publishing<'a, S> {
    simd: S,
    /// The avatar that `states` and `hands` start with.
    first: usize,
    needs_hands: bool,
    globals: Globals,
    states: &'a mut [AvatarState],
    hands: &'a mut [Hands],
    worker: &'a mut Worker,
}

impl<S: Simd> AvatarPublisher for Publishing<'_, S> {
    #[inline(always)]
    fn prefetch(&mut self, index: usize, upcoming: Upcoming) {
        let offset = index - self.first;
        let [Some(next), later @ ..] = upcoming.avatars else { return };
        // Sleepers tend to come together, and read too little to gain from this.
        if self.states[offset].asleep {
            return;
        }
        prefetch_item(later.first());
        prefetch_input(next, self.needs_hands);
        prefetch_item(upcoming.proxies.first());
        if self.needs_hands {
            prefetch_slice(&self.hands[offset + 1].rows);
        }
    }

    #[inline(always)]
    fn publish(&mut self, index: usize, avatar: &Avatar) {
        let offset = index - self.first;
        let state = &mut self.states[offset];
        state.pose_avatar(self.simd, avatar);
        // Hands that are still on their avatar move through the world with it.
        if avatar.flags & PLAN_HANDS != 0 && avatar.flags & (PLAN_STILL_HANDS | PLAN_DISTURBED) != PLAN_STILL_HANDS {
            let hands = &mut self.hands[offset];
            if avatar.flags & PLAN_STILL_HANDS == 0 {
                let matrices = &mut self.worker.pose_scratch.matrices;
                run_kernel!(self.simd, hands.publish(self.simd, avatar, state.pose(avatar), &self.globals, matrices));
            }
            hands.follow(avatar);
        }
    }
}

struct Solving<'a, S> {
    simd: S,
    /// The avatar that `states` starts with.
    first: usize,
    globals: Globals,
    /// The next avatar's rows, which are prefetched while this one's are solved.
    prefetcher: Prefetcher,
    states: &'a mut [AvatarState],
    hands: &'a [Hands],
    worker: &'a mut Worker,
}

impl<S: Simd> AvatarSolver for Solving<'_, S> {
    const ASKS_FOR_NEIGHBOURS: bool = true;

    /// Each address comes from memory that was prefetched an avatar earlier: the third avatar's record, the second's
    /// headers, and the next one's rows.
    #[inline(always)]
    fn prefetch(&mut self, index: usize, avatar: &Avatar, upcoming: Upcoming) {
        self.prefetcher = Prefetcher::default();
        let [Some(next), later @ ..] = upcoming.avatars else { return };
        let [next_state, later_states @ ..] = &self.states[index - self.first + 1..] else { return };
        if next_state.asleep {
            return;
        }
        prefetch_item(later.get(1));
        if let Some(Some(second)) = later.first()
            && second.rig.identity() != next.rig.identity()
        {
            prefetch_headers(second);
        }
        prefetch_item(later_states.first());
        prefetch_item(upcoming.proxies.first());
        self.prefetcher = next_state.prefetch(avatar, next);
    }

    #[inline(always)]
    fn pose(&mut self, index: usize, avatar: &Avatar) {
        self.states[index - self.first].pose_avatar(self.simd, avatar);
    }

    #[inline(always)]
    fn is_asleep(&self, index: usize) -> bool {
        self.states[index - self.first].asleep
    }

    #[inline(always)]
    fn solve(&mut self, index: usize, avatar: &Avatar, plan: &Plan, _frame: &FrameInput, neighbours: Neighbours) {
        let state = &mut self.states[index - self.first];
        let worker = &mut *self.worker;
        worker.scratch.collisions.records.avatar = index as u32;
        let passes = Passes {
            avatar,
            plan,
            globals: &self.globals,
            hands: self.hands,
            neighbours,
            prefetcher: &self.prefetcher,
        };
        state.solve(self.simd, &passes, &mut worker.scratch, &mut worker.pose_scratch);
        worker.awake += usize::from(!state.asleep);
        worker.ticks += state.ticks as usize;
    }
}
