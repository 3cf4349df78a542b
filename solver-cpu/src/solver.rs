//! The CPU back end: every avatar's state, and the threads that its batches run on.

use std::cell::Cell;

use fearless_simd::Level;
use tassel_core::host::avatar::Avatar;
use tassel_core::host::driver::{BatchRunner, Batches, FrameDriver, PublishBatch, SolveBatch};
use tassel_core::host::frame::FrameInput;
use tassel_core::host::motion::Motion;
use tassel_core::host::revision::Revision;
use tassel_core::host::solver::{Output, Report, SavedMotion, Solver};
use tassel_core::host::threads::ThreadsExt;
use tassel_core::math::Affine;
use tassel_model::build;
use tassel_model::error::Result;

use crate::CpuOptions;
use crate::avatar::AvatarState;
use crate::batch::Worker;
use crate::checkpoint::{SavedCrowd, copy_entries};
use crate::pose::Hands;

/// Enough batches to even out uneven avatars, and few enough that their scratch memory stays in the cache.
const BATCHES_PER_THREAD: usize = 32;

#[derive(Debug)]
pub struct CpuSolver {
    options: CpuOptions,
    level: Level,
    states: Vec<AvatarState>,
    hands: Vec<Hands>,
    workers: Vec<Worker>,
    /// In this frame: the avatars of a batch, and the most contacts to report.
    batch_size: usize,
    contact_capacity: usize,
    report: Report,
}

impl CpuSolver {
    pub fn new(options: CpuOptions) -> Self {
        let level = options.level();
        Self {
            options,
            level,
            states: Vec::new(),
            hands: Vec::new(),
            workers: Vec::new(),
            batch_size: 1,
            contact_capacity: 0,
            report: Report::default(),
        }
    }

    fn make_room(&mut self, count: usize) {
        if self.states.len() < count {
            self.states.resize_with(count, AvatarState::default);
            self.hands.resize_with(count, Hands::default);
        }
    }

    /// A trimmed build has a world for each avatar. They take turns with one scratch memory, which stays in the cache.
    fn swap_shared_workers(&mut self) {
        thread_local! {
            static SHARED: Cell<Vec<Worker>> = const { Cell::new(Vec::new()) };
        }
        if !build::FULL {
            self.workers = SHARED.replace(std::mem::take(&mut self.workers));
        }
    }

    /// Joins what the workers found, in the avatars' order.
    fn gather(&mut self) {
        let report = &mut self.report;
        for worker in &self.workers {
            let contacts = &worker.scratch.collisions.records;
            report.contacts.extend_from_slice(&contacts.list);
            report.limit_contacts(self.contact_capacity);
            report.contacts_dropped += contacts.dropped;
            report.cut_short.extend_from_slice(&contacts.cut_short);
            report.awake += worker.awake;
            report.avatar_ticks += worker.ticks;
        }
    }
}

impl BatchRunner for CpuSolver {
    fn begin_frame(&mut self, frame: &FrameInput, avatars: usize) -> usize {
        // A small crowd never starts rayon's global pool.
        let threads = if avatars > self.options.batch_size { self.options.threads.count() } else { 1 };
        let most_batches = if threads > 1 { threads * BATCHES_PER_THREAD } else { 1 };
        self.batch_size = avatars.div_ceil(most_batches).max(self.options.batch_size).max(1);
        self.contact_capacity = frame.globals().contact_capacity as usize;
        self.make_room(avatars);
        self.workers.resize_with(self.workers.len().max(avatars.div_ceil(self.batch_size)), Worker::default);
        self.workers.iter_mut().for_each(Worker::clear);
        self.report.begin(frame.number);
        self.batch_size
    }

    fn publish<'a>(&mut self, batches: impl Batches<PublishBatch<'a>>) {
        let memory = self.states.chunks_mut(self.batch_size).zip(self.hands.chunks_mut(self.batch_size));
        self.options.threads.share(batches.zip(&mut self.workers).zip(memory), |((batch, worker), (states, hands))| {
            worker.publish(self.level, batch, states, hands);
        });
    }

    fn solve<'a>(&mut self, batches: impl Batches<SolveBatch<'a>>) {
        let states = self.states.chunks_mut(self.batch_size);
        self.options.threads.share(batches.zip(&mut self.workers).zip(states), |((batch, worker), states)| {
            worker.solve(self.level, batch, states, &self.hands);
        });
    }
}

impl Solver for CpuSolver {
    fn reserve(&mut self, avatars: usize) {
        self.states.reserve(avatars);
        self.hands.reserve(avatars);
    }

    fn insert(&mut self, index: usize, avatar: &Avatar, motion: &Motion) -> Result<()> {
        self.make_room(index + 1);
        self.states[index] = AvatarState::new(avatar, motion);
        self.hands[index] = Hands::new(avatar, motion);
        Ok(())
    }

    fn remove(&mut self, index: usize) {
        (self.states[index], self.hands[index]) = Default::default();
    }

    fn retune(&mut self, index: usize, avatar: &Avatar) -> Result<()> {
        self.states[index].refit(avatar);
        self.hands[index].refit(avatar);
        Ok(())
    }

    fn step(&mut self, driver: FrameDriver) -> Result<()> {
        self.swap_shared_workers();
        driver.run(self);
        self.gather();
        self.swap_shared_workers();
        Ok(())
    }

    fn show_late_poses(&mut self, avatars: &mut dyn ExactSizeIterator<Item = (usize, &Avatar)>) -> Result<()> {
        build::assert_full();
        let worker = self.workers.first_mut().expect("these avatars have been through a step");
        avatars.for_each(|(index, avatar)| worker.show_late_pose(self.level, avatar, &mut self.states[index]));
        Ok(())
    }

    fn report(&self) -> Option<&Report> {
        Some(&self.report)
    }

    fn output<'a>(&'a self, index: usize, avatar: &'a Avatar) -> Output<'a> {
        self.states[index].output(avatar)
    }

    fn is_asleep(&self, index: usize, _avatar: &Avatar) -> bool {
        self.states[index].asleep
    }

    fn ticked(&self, index: usize) -> bool {
        self.states[index].ticks > 0
    }

    fn export(&mut self, index: usize, avatar: &Avatar) -> Result<Motion> {
        let hands = &self.hands[index];
        let hand_trails = if avatar.has_hand_trail() { hands.trails.clone() } else { Vec::new() };
        Ok(Motion { hands: hands.states().collect(), hand_trails, ..self.states[index].export(avatar) })
    }

    fn save(&mut self, avatars: &[Option<Avatar>], revision: Revision, saved: &mut SavedMotion) -> Result<()> {
        build::require_full("checkpoints", true)?;
        let Self { states, hands, options: _, level: _, workers: _, batch_size: _, contact_capacity: _, report: _ } =
            self;
        let saved: &mut SavedCrowd = saved.reuse()?;
        states.iter_mut().for_each(|state| state.settle_revisions(revision));
        hands.iter_mut().for_each(|hands| hands.revision.settle(revision));
        copy_entries(&mut saved.states, states, avatars, AvatarState::prefetch_copy, AvatarState::copy_from);
        copy_entries(&mut saved.hands, hands, avatars, |_, _, _| {}, |target, source, _| target.copy_from(source));
        Ok(())
    }

    fn restore(&mut self, avatars: &[Option<Avatar>], saved: &SavedMotion) -> Result<()> {
        build::require_full("checkpoints", true)?;
        let SavedCrowd { states, hands } = saved.get()?;
        copy_entries(&mut self.states, states, avatars, AvatarState::prefetch_copy, AvatarState::copy_from);
        copy_entries(&mut self.hands, hands, avatars, |_, _, _| {}, |target, source, _| target.copy_from(source));
        Ok(())
    }

    fn skin(&self, index: usize, _avatar: &Avatar) -> Result<&[Affine]> {
        Ok(&self.states[index].skin)
    }
}
