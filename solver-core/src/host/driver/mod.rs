//! Runs a frame on any back end: begin, publish, index, plan and solve.
//!
//! | Part | Who | What |
//! | --- | --- | --- |
//! | begin | host | Takes in an avatar's pose and placement. |
//! | publish | back end, then host | Makes its animated pose and its hands, then its bounds. |
//! | index | host | Builds the broad phase from all bounds. |
//! | plan | host | Lists the avatar's passes, and what is near it in each. |
//! | solve | back end | Runs the plan, or packs it for a device. |
//!
//! Indexing needs every avatar, so the crowd is walked twice. In a frame that has no hands and no world colliders there
//! is nothing to index, and each avatar goes through the other parts at once, while it is in the cache.
//!
//! The driver cuts the crowd into batches, and the back end chooses the thread and the instruction set for each. Only
//! the driver can change an avatar.

use tassel_model::build;

use super::avatar::Avatar;
use super::broad_phase::{BroadPhase, Neighbours, Proxy};
use super::frame::FrameInput;
use super::plan::Plan;
use super::steady::{SteadyFrame, SteadyPlan, next_rotation};
use crate::layout::PLAN_FLEXIBLE;
use crate::rig::Path;

/// How a back end takes the batches of a frame. It must run each batch once.
pub trait BatchRunner {
    /// Prepares for a frame over indices below `avatars`, and returns how many of them a batch is to hold.
    fn begin_frame(&mut self, frame: &FrameInput, avatars: usize) -> usize;

    /// Runs the first walk. A frame without a broad phase has none.
    fn publish<'a>(&mut self, batches: impl Batches<PublishBatch<'a>>);

    /// Runs the last walk.
    fn solve<'a>(&mut self, batches: impl Batches<SolveBatch<'a>>);
}

/// Batches in the order of their avatars. Threads may take them from both ends.
pub trait Batches<T>: DoubleEndedIterator<Item = T> + ExactSizeIterator + Send {}

impl<T, I: DoubleEndedIterator<Item = T> + ExactSizeIterator + Send> Batches<T> for I {}

/// What a back end does for each avatar of a [`PublishBatch`].
pub trait AvatarPublisher {
    /// A chance to start loading what comes after avatar `index`.
    #[inline(always)]
    fn prefetch(&mut self, _index: usize, _upcoming: Upcoming) {}

    /// Makes the avatar's animated pose, and places its hands.
    fn publish(&mut self, index: usize, avatar: &Avatar);
}

/// What a back end does for each avatar of a [`SolveBatch`].
pub trait AvatarSolver {
    /// Whether it takes other avatars' parts from [`Neighbours`] as it needs them. Otherwise its plans list them all.
    const ASKS_FOR_NEIGHBOURS: bool = false;
    /// Whether it only sends plans on. Their ticks then have a `TickSpace` for their matrices, no avatar is known to
    /// sleep, and most plans go to [`Self::send`].
    const SENDS_PLANS: bool = false;

    /// A chance to start loading what comes after `avatar`.
    #[inline(always)]
    fn prefetch(&mut self, _index: usize, _avatar: &Avatar, _upcoming: Upcoming) {}

    /// Makes the avatar's animated pose, in a frame that had no first walk.
    fn pose(&mut self, index: usize, avatar: &Avatar);

    /// The most ticks of a warm-up that the avatar may run in this frame, if not all. The rest wait for later frames.
    #[inline(always)]
    fn most_warm_up(&self, _index: usize) -> Option<u32> {
        None
    }

    /// Whether the avatar is known to sleep. Its plan then has no passes, unless something wakes it.
    fn is_asleep(&self, index: usize) -> bool;

    /// Takes the place of [`Self::pose`] and [`Self::solve`] for an avatar that is steady.
    #[inline(always)]
    fn send(&mut self, _index: usize, _avatar: &Avatar, _plan: SteadyPlan) {}

    /// Runs the avatar's plan, or sends it to be run.
    fn solve(&mut self, index: usize, avatar: &Avatar, plan: &Plan, frame: &FrameInput, neighbours: Neighbours);
}

/// What follows an avatar in its batch.
#[derive(Clone, Copy)]
pub struct Upcoming<'a> {
    pub avatars: &'a [Option<Avatar>],
    /// Empty in a frame without a broad phase.
    pub proxies: &'a [Option<Proxy>],
}

/// The host's scratch memory for each batch, and what the last frame found there.
#[derive(Debug, Default)]
pub struct Planners(Vec<Planner>);

/// Aligned so that no two threads write one cache line.
#[derive(Debug, Default)]
#[repr(align(128))]
struct Planner {
    plan: Plan,
    refused: Vec<RefusedPose>,
    crowded: usize,
    flexible: usize,
    paths: Vec<Path>,
}

/// A pose that was not taken in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RefusedPose {
    /// The avatar's index.
    pub avatar: usize,
    /// The first node at fault.
    pub node: usize,
}

impl Planners {
    /// In the avatars' order.
    pub fn refused_poses(&self) -> impl Iterator<Item = RefusedPose> + '_ {
        self.0.iter().flat_map(|planner| &planner.refused).copied()
    }

    /// How many avatars had more colliders or hands near them than the settings allow.
    pub fn crowded_avatars(&self) -> usize {
        self.0.iter().map(|planner| planner.crowded).sum()
    }

    /// How many avatars were flexible.
    pub fn flexible_avatars(&self) -> usize {
        self.0.iter().map(|planner| planner.flexible).sum()
    }

    fn reset(&mut self, batches: usize) {
        if self.0.len() < batches {
            self.0.resize_with(batches, Planner::default);
        }
        for planner in &mut self.0 {
            planner.refused.clear();
            planner.crowded = 0;
            planner.flexible = 0;
        }
    }
}

impl Planner {
    #[inline(always)]
    fn begin(&mut self, index: usize, avatar: &mut Avatar, frame: &FrameInput) {
        if let Some(node) = avatar.begin_frame(frame) {
            self.refused.push(RefusedPose { avatar: index, node });
        }
        self.flexible += usize::from(avatar.flags & PLAN_FLEXIBLE != 0);
    }
}

/// A frame that is ready to be run.
pub struct FrameDriver<'a> {
    frame: FrameInput<'a>,
    avatars: &'a mut [Option<Avatar>],
    broad_phase: &'a mut BroadPhase,
    planners: &'a mut Planners,
}

impl<'a> FrameDriver<'a> {
    pub fn new(
        frame: FrameInput<'a>,
        avatars: &'a mut [Option<Avatar>],
        broad_phase: &'a mut BroadPhase,
        planners: &'a mut Planners,
    ) -> Self {
        Self { frame, avatars, broad_phase, planners }
    }

    pub fn frame(&self) -> &FrameInput<'a> {
        &self.frame
    }

    /// The indices of the avatars that have a warm-up to run.
    pub fn warming_up(&self) -> impl Iterator<Item = usize> {
        let warms_up = |avatar: &Option<Avatar>| avatar.as_ref().is_some_and(|avatar| avatar.requests.warm_up > 0);
        self.avatars.iter().enumerate().filter(move |(_, avatar)| warms_up(avatar)).map(|(index, _)| index)
    }

    /// Takes every avatar through the frame.
    pub fn run(self, runner: &mut impl BatchRunner) {
        let Self { ref frame, avatars, broad_phase, planners } = self;
        let size = runner.begin_frame(frame, avatars.len()).max(1);
        planners.reset(avatars.len().div_ceil(size));
        if build::FULL {
            broad_phase.begin_frame(frame, avatars.len());
        }

        if frame.has_broad_phase {
            build::assert_full();
            let proxies = broad_phase.proxies_mut().chunks_mut(size);
            let batches = batches(frame, size, avatars, planners).zip(proxies);
            runner.publish(batches.map(|(batch, proxies)| PublishBatch { batch, proxies }));
            broad_phase.index();
        }
        let broad_phase = &*broad_phase;
        runner.solve(batches(frame, size, avatars, planners).map(|batch| SolveBatch { batch, broad_phase }));
    }
}

/// A run of avatars that one thread takes.
struct Batch<'a> {
    frame: &'a FrameInput<'a>,
    /// The index of its first avatar.
    first: usize,
    avatars: &'a mut [Option<Avatar>],
    planner: &'a mut Planner,
}

fn batches<'a>(
    frame: &'a FrameInput<'a>,
    size: usize,
    avatars: &'a mut [Option<Avatar>],
    planners: &'a mut Planners,
) -> impl Batches<Batch<'a>> {
    let numbered = avatars.chunks_mut(size).zip(&mut planners.0).enumerate();
    numbered.map(move |(number, (avatars, planner))| Batch { frame, first: number * size, avatars, planner })
}

/// A batch of the first walk: begin and publish.
pub struct PublishBatch<'a> {
    batch: Batch<'a>,
    proxies: &'a mut [Option<Proxy>],
}

impl<'a> PublishBatch<'a> {
    pub fn frame(&self) -> &'a FrameInput<'a> {
        self.batch.frame
    }

    /// The index of its first avatar.
    pub fn first(&self) -> usize {
        self.batch.first
    }

    /// Inlined, so that the host's part is compiled for the back end's instruction set too.
    #[inline(always)]
    pub fn run(self, publisher: &mut impl AvatarPublisher) {
        let Batch { frame, first, avatars, planner } = self.batch;
        let mut avatars = avatars.iter_mut();
        let mut proxies = self.proxies.iter_mut();
        for index in first.. {
            let (Some(avatar), Some(proxy)) = (avatars.next(), proxies.next()) else { return };
            publisher.prefetch(index, Upcoming { avatars: avatars.as_slice(), proxies: proxies.as_slice() });
            let Some(avatar) = avatar else {
                *proxy = None;
                continue;
            };
            avatar.remember(frame, &mut planner.paths);
            planner.begin(index, avatar, frame);
            publisher.publish(index, avatar);
            avatar.locate(frame, &mut planner.paths);
            Proxy::update(proxy, avatar, frame.settings);
        }
    }
}

/// A batch of the last walk: plan and solve.
pub struct SolveBatch<'a> {
    batch: Batch<'a>,
    broad_phase: &'a BroadPhase,
}

impl<'a> SolveBatch<'a> {
    pub fn frame(&self) -> &'a FrameInput<'a> {
        self.batch.frame
    }

    /// The index of its first avatar.
    pub fn first(&self) -> usize {
        self.batch.first
    }

    /// Inlined, so that the host's part is compiled for the back end's instruction set too.
    #[inline(always)]
    pub fn run<A: AvatarSolver>(self, solver: &mut A) {
        let Batch { frame, first, avatars, planner } = self.batch;
        planner.plan.neighbourhood.defers_hands = A::ASKS_FOR_NEIGHBOURS;
        planner.plan.has_spaces = A::SENDS_PLANS;
        let steady = SteadyFrame::of(frame).filter(|_| A::SENDS_PLANS);
        let mut upcoming_rotation = next_rotation(avatars.first());
        let mut avatars = avatars.iter_mut();
        for index in first.. {
            let Some(entry) = avatars.next() else { return };
            let rotation = std::mem::replace(&mut upcoming_rotation, next_rotation(avatars.as_slice().first()));
            let Some(avatar) = entry else { continue };
            let proxies = self.broad_phase.proxies().get(index + 1..).unwrap_or_default();
            solver.prefetch(index, avatar, Upcoming { avatars: avatars.as_slice(), proxies });
            if let Some(steady) = &steady
                && let Some(plan) = steady.run(avatar, rotation)
            {
                solver.send(index, avatar, plan);
                continue;
            }
            if !frame.has_broad_phase {
                planner.begin(index, avatar, frame);
                solver.pose(index, avatar);
            }
            let postponed = avatar.requests.postpone_warm_up(|| solver.most_warm_up(index));
            planner.plan.fill(index, avatar, solver.is_asleep(index), frame, self.broad_phase);
            avatar.requests.warm_up += postponed;
            planner.crowded += usize::from(planner.plan.crowded);
            let found = &planner.plan.neighbourhood;
            let neighbours = Neighbours { broad_phase: self.broad_phase, settings: frame.settings, found };
            solver.solve(index, avatar, &planner.plan, frame, neighbours);
        }
    }
}

#[cfg(test)]
mod tests;
