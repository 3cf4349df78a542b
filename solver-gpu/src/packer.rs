//! The host's half of the GPU back end: batches of avatars pack their plans, on as many threads as are worth it.

use tassel_core::host::avatar::Avatar;
use tassel_core::host::broad_phase::Neighbours;
use tassel_core::host::driver::{
    AvatarPublisher, AvatarSolver, BatchRunner, Batches, PublishBatch, SolveBatch, Upcoming,
};
use tassel_core::host::frame::FrameInput;
use tassel_core::host::plan::Plan;
use tassel_core::host::prefetch::{address, prefetch_lines};
use tassel_core::host::steady::{SteadyPlan, prefetch_steady};
use tassel_core::host::threads::{Threads, ThreadsExt};

use crate::loop_bounds::{CONCURRENT_AVATARS, SUBMISSION_ITERATIONS};
use crate::packet::{Common, Packet};
use crate::payload::PlanView;
use crate::resident::Seat;

/// Fewer are planned in less time than a thread takes to wake.
const SMALLEST_BATCH: usize = 256;
const BATCHES_PER_THREAD: usize = 4;

/// A batch's packet for each page.
#[derive(Debug, Default)]
#[repr(align(128))]
pub struct BatchPackets(pub Vec<Packet>);

/// Leaves so many batches, each with an empty packet for each page.
pub fn clear_packets(batches: &mut Vec<BatchPackets>, count: usize, pages: usize) {
    batches.resize_with(count, BatchPackets::default);
    for BatchPackets(packets) in batches {
        packets.resize_with(pages, Packet::default);
        packets.iter_mut().for_each(Packet::clear);
    }
}

pub struct Packer<'a> {
    pub threads: Threads,
    pub pages: usize,
    pub seats: &'a mut [Seat],
    pub batches: &'a mut Vec<BatchPackets>,
    pub common: Common<'a>,
    /// In a frame that must be one submission: the loop iterations of one pass of all avatars that are warming up.
    pub warming_up: Option<u64>,
    pub batch_size: usize,
}

impl BatchRunner for Packer<'_> {
    fn begin_frame(&mut self, _frame: &FrameInput, avatars: usize) -> usize {
        // A small crowd never starts rayon's global pool.
        let threads = if avatars >= 2 * SMALLEST_BATCH { self.threads.count() } else { 1 };
        let most_batches = if threads > 1 { (threads * BATCHES_PER_THREAD).min(avatars / SMALLEST_BATCH) } else { 1 };
        self.batch_size = avatars.div_ceil(most_batches).max(1);
        clear_packets(self.batches, avatars.div_ceil(self.batch_size), self.pages);
        self.batch_size
    }

    fn publish<'a>(&mut self, batches: impl Batches<PublishBatch<'a>>) {
        self.threads.share(batches, |batch| batch.run(&mut OnDevice));
    }

    fn solve<'a>(&mut self, batches: impl Batches<SolveBatch<'a>>) {
        let work = batches.zip(self.seats.chunks_mut(self.batch_size)).zip(self.batches.iter_mut());
        self.threads.share(work, |((batch, seats), BatchPackets(packets))| {
            let first = batch.first();
            let mut packer = BatchPacker { first, seats, packets, common: &self.common, warming_up: self.warming_up };
            batch.run(&mut packer);
        });
    }
}

/// The device makes poses and hands, from the avatar's job.
struct OnDevice;

impl AvatarPublisher for OnDevice {
    #[inline(always)]
    fn prefetch(&mut self, _index: usize, upcoming: Upcoming) {
        prefetch(upcoming);
    }

    fn publish(&mut self, _index: usize, _avatar: &Avatar) {}
}

/// Planning an avatar takes less time than loading it, so it is asked for several avatars ahead.
#[inline(always)]
fn prefetch(upcoming: Upcoming) {
    upcoming.avatars.get(7).into_iter().for_each(prefetch_steady);
    if let Some(Some(Avatar { playback: Some(playback), .. })) = upcoming.avatars.get(3) {
        prefetch_lines(address(playback.controls.words()), 1);
    }
}

struct BatchPacker<'a> {
    first: usize,
    seats: &'a mut [Seat],
    packets: &'a mut [Packet],
    common: &'a Common<'a>,
    warming_up: Option<u64>,
}

impl AvatarSolver for BatchPacker<'_> {
    const SENDS_PLANS: bool = true;

    #[inline(always)]
    fn prefetch(&mut self, _index: usize, _avatar: &Avatar, upcoming: Upcoming) {
        prefetch(upcoming);
    }

    /// The device makes poses, from the avatar's job.
    fn pose(&mut self, _index: usize, _avatar: &Avatar) {}

    fn most_warm_up(&self, index: usize) -> Option<u32> {
        let own = self.seats[index - self.first].loops.of_pass(self.common.globals.contact_iterations);
        self.warming_up.map(|all| (SUBMISSION_ITERATIONS / own.max(all / CONCURRENT_AVATARS)).max(1) as u32)
    }

    /// Only the device knows, and a step does not wait for it.
    fn is_asleep(&self, _index: usize) -> bool {
        false
    }

    #[inline(always)]
    fn send(&mut self, index: usize, avatar: &Avatar, plan: SteadyPlan) {
        let seat = &mut self.seats[index - self.first];
        self.packets[usize::from(seat.page)].add_steady(index, avatar, seat, plan, self.common);
    }

    #[inline(never)]
    fn solve(&mut self, index: usize, avatar: &Avatar, plan: &Plan, _frame: &FrameInput, _: Neighbours) {
        let seat = &mut self.seats[index - self.first];
        self.packets[usize::from(seat.page)].add(index, avatar, seat, PlanView::of(plan), self.common);
    }
}
