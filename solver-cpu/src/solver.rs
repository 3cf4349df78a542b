//! Shares a frame's avatars out among threads.

use fearless_simd::Level;
use tassel_core::Result;
use tassel_core::avatar::{Avatar, FrameInput};
use tassel_core::math::Affine;
use tassel_core::solver::{Output, Planning, Report, Solver};
use tassel_core::state::Motion;
use tassel_core::surroundings::Surroundings;

use crate::CpuOptions;
use crate::batch::{Batch, Worker};
use crate::body::Body;
use crate::hands::Hands;

/// Enough tasks to even out uneven avatars, and few enough that their scratch memory stays in the cache.
const TASKS_PER_THREAD: usize = 32;

#[derive(Debug)]
#[doc(hidden)]
pub struct CpuSolver {
    options: CpuOptions,
    level: Level,
    bodies: Vec<Body>,
    hands: Vec<Hands>,
    workers: Vec<Worker>,
    planning: Planning,
    report: Report,
}

#[doc(hidden)]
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

    fn run(&mut self, avatars: &mut [Option<Avatar>], frame: &FrameInput, surroundings: &mut Surroundings) {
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
            surroundings.presences.resize(count, None);
            let published = hands.chunks_mut(size).zip(surroundings.presences.chunks_mut(size));
            let batches = batches(size, avatars, bodies, workers).zip(published);
            threads.share(batches, |(batch, (hands, presences))| batch.publish(level, frame, hands, presences));
            surroundings.index();
        } else {
            surroundings.presences.clear();
        }
        threads.share(batches(size, avatars, bodies, workers), |batch| batch.solve(level, frame, surroundings, hands));
    }

    fn make_room(&mut self, count: usize) {
        if self.bodies.len() < count {
            self.bodies.resize_with(count, Body::default);
            self.hands.resize_with(count, Hands::default);
        }
    }

    /// Joins what the workers found, in the avatars' order.
    fn gather(&mut self, frame: &FrameInput) {
        let (report, capacity) = (&mut self.report, frame.rules().contact_capacity as usize);
        self.planning.clear();
        report.touches.clear();
        (report.frame, report.awake, report.avatar_ticks, report.touches_dropped) = (frame.number, 0, 0, 0);
        for worker in &self.workers {
            let touches = &worker.scratch.touches;
            let taken = touches.list.len().min(capacity - report.touches.len());
            report.touches.extend_from_slice(&touches.list[..taken]);
            report.touches_dropped += touches.dropped + touches.list.len() - taken;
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
    bodies: &'a mut [Body],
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
        self.bodies[index] = Body::new(avatar, motion);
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

    fn step(
        &mut self,
        avatars: &mut [Option<Avatar>],
        frame: &FrameInput,
        surroundings: &mut Surroundings,
    ) -> Result<()> {
        self.run(avatars, frame, surroundings);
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
