//! Shares a frame's avatars out among threads.

use fearless_simd::Level;
use tassel_core::host::avatar::Avatar;
use tassel_core::host::broad_phase::BroadPhase;
use tassel_core::host::frame::FrameInput;
use tassel_core::host::motion::Motion;
use tassel_core::host::solver::{Output, Planning, Report, Solver};
use tassel_core::math::Affine;
use tassel_core::rig::RigExt;
use tassel_model::error::Result;

use crate::CpuOptions;
use crate::batch::{Batch, Worker};
use crate::body::AvatarState;
use crate::hands::Hands;

/// Enough tasks to even out uneven avatars, and few enough that their scratch memory stays in the cache.
const TASKS_PER_THREAD: usize = 32;

#[derive(Debug)]
pub struct CpuSolver {
    options: CpuOptions,
    level: Level,
    bodies: Vec<AvatarState>,
    hands: Vec<Hands>,
    workers: Vec<Worker>,
    planning: Planning,
    report: Report,
}

impl CpuSolver {
    pub fn new(options: CpuOptions) -> Self {
        let level = options.level();
        Self {
            options,
            level,
            bodies: Vec::new(),
            hands: Vec::new(),
            workers: Vec::new(),
            planning: Planning::default(),
            report: Report::default(),
        }
    }

    fn run(&mut self, avatars: &mut [Option<Avatar>], frame: &FrameInput, broad_phase: &mut BroadPhase) {
        let (level, count) = (self.level, avatars.len());
        // A small crowd never starts rayon's global pool.
        let threads = if count > self.options.batch_size { self.options.threads.count() } else { 1 };
        let tasks = if threads > 1 { threads * TASKS_PER_THREAD } else { 1 };
        let size = count.div_ceil(tasks).max(self.options.batch_size).max(1);
        self.make_room(count);
        self.workers.resize_with(self.workers.len().max(count.div_ceil(size)).max(1), Worker::default);
        self.workers.iter_mut().for_each(Worker::clear);
        let (bodies, hands, workers) = (&mut self.bodies[..count], &mut self.hands[..count], &mut self.workers[..]);
        let threads = &self.options.threads;
        if frame.surrounded {
            broad_phase.proxies.resize(count, None);
            let published = hands.chunks_mut(size).zip(broad_phase.proxies.chunks_mut(size));
            let batches = batches(size, avatars, bodies, workers).zip(published);
            threads.share(batches, |(batch, (hands, proxies))| batch.publish(level, frame, hands, proxies));
            broad_phase.index();
        } else {
            broad_phase.proxies.clear();
        }
        threads.share(batches(size, avatars, bodies, workers), |batch| batch.solve(level, frame, broad_phase, hands));
    }

    fn make_room(&mut self, count: usize) {
        if self.bodies.len() < count {
            self.bodies.resize_with(count, AvatarState::default);
            self.hands.resize_with(count, Hands::default);
        }
    }

    /// Joins what the workers found, in the avatars' order.
    fn gather(&mut self, frame: &FrameInput) {
        let (report, capacity) = (&mut self.report, frame.globals().contact_capacity as usize);
        self.planning.clear();
        report.contacts.clear();
        (report.frame, report.awake, report.avatar_ticks, report.contacts_dropped) = (frame.number, 0, 0, 0);
        for worker in &self.workers {
            let contacts = &worker.scratch.contacts;
            let taken = contacts.list.len().min(capacity - report.contacts.len());
            report.contacts.extend_from_slice(&contacts.list[..taken]);
            report.contacts_dropped += contacts.dropped + contacts.list.len() - taken;
            report.awake += worker.awake;
            report.avatar_ticks += worker.ticks;
            self.planning.refused.extend_from_slice(&worker.planning.refused);
            self.planning.crowded += worker.planning.crowded;
        }
    }
}

fn batches<'a>(
    size: usize,
    avatars: &'a mut [Option<Avatar>],
    bodies: &'a mut [AvatarState],
    workers: &'a mut [Worker],
) -> impl DoubleEndedIterator<Item = Batch<'a>> + ExactSizeIterator {
    let parts = avatars.chunks_mut(size).zip(bodies.chunks_mut(size)).zip(workers).enumerate();
    parts.map(move |(task, ((avatars, bodies), worker))| Batch { first: task * size, avatars, bodies, worker })
}

impl Solver for CpuSolver {
    fn reserve(&mut self, avatars: usize) {
        self.bodies.reserve(avatars);
        self.hands.reserve(avatars);
    }

    fn insert(&mut self, index: usize, avatar: &Avatar, motion: &Motion) -> Result<()> {
        self.make_room(index + 1);
        self.bodies[index] = AvatarState::new(avatar, motion);
        self.hands[index] = Hands::new(avatar.rig.program(), &motion.hands);
        Ok(())
    }

    fn remove(&mut self, index: usize) {
        (self.bodies[index], self.hands[index]) = Default::default();
    }

    fn retune(&mut self, index: usize, avatar: &Avatar) -> Result<()> {
        self.bodies[index].refit(avatar);
        Ok(())
    }

    fn step(&mut self, avatars: &mut [Option<Avatar>], frame: &FrameInput, broad_phase: &mut BroadPhase) -> Result<()> {
        self.run(avatars, frame, broad_phase);
        self.gather(frame);
        Ok(())
    }

    fn planning(&self) -> &Planning {
        &self.planning
    }

    fn report(&self) -> Option<&Report> {
        Some(&self.report)
    }

    fn output<'a>(&'a self, index: usize, avatar: &'a Avatar) -> Output<'a> {
        self.bodies[index].output(avatar)
    }

    fn export(&mut self, index: usize, avatar: &Avatar) -> Result<Motion> {
        Ok(self.bodies[index].export(avatar, &self.hands[index]))
    }

    fn skinning(&mut self, index: usize, _avatar: &Avatar) -> Result<&[Affine]> {
        Ok(&self.bodies[index].skin)
    }
}
