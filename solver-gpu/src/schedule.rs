//! Cuts a page's jobs into dispatches, so that neither an invocation nor a dispatch runs for too long.

use std::ops::Range;

use tassel_shaders::Kernel;

use crate::loop_bounds::{CONCURRENT_AVATARS, LoopLimit, SUBMISSION_ITERATIONS};

/// A job's loop iterations: in the first or the last kernel, and in each of its passes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Load {
    pub posing: u32,
    pub pass: u32,
    pub passes: u32,
}

/// The loop iterations of some jobs in one dispatch.
#[derive(Clone, Copy, Debug, Default)]
pub struct Effort {
    longest: u64,
    sum: u64,
}

impl Effort {
    #[inline]
    fn of(iterations: u64) -> Self {
        Self { longest: iterations, sum: iterations }
    }

    #[inline]
    fn and(self, other: Self) -> Self {
        Self { longest: self.longest.max(other.longest), sum: self.sum + other.sum }
    }

    /// How long the dispatch takes: as long as its longest job, or as all of them on a small device.
    pub fn iterations(self) -> u64 {
        self.longest.max(self.sum / CONCURRENT_AVATARS)
    }
}

/// Of some jobs, as if each kernel ran them in one dispatch.
#[derive(Clone, Copy, Debug, Default)]
pub struct Totals {
    pub jobs: u32,
    posing: Effort,
    solving: Effort,
    most_passes: u32,
}

impl Totals {
    /// Of so many `jobs` with one load.
    pub fn of((Load { posing, pass, passes }, jobs): (Load, usize)) -> Self {
        let of_all = |each: u64| Effort { longest: each, sum: each * jobs as u64 };
        let solving = of_all(u64::from(pass) * u64::from(passes));
        Self { jobs: jobs as u32, posing: of_all(posing.into()), solving, most_passes: passes }
    }

    #[inline]
    pub fn and(self, other: Self) -> Self {
        Self {
            jobs: self.jobs + other.jobs,
            posing: self.posing.and(other.posing),
            solving: self.solving.and(other.solving),
            most_passes: self.most_passes.max(other.most_passes),
        }
    }
}

/// One dispatch.
#[derive(Clone, Debug)]
pub struct Launch {
    pub kernel: Kernel,
    pub page: usize,
    /// How many of its page's launches of this stage come before it.
    pub round: u32,
    /// Among its page's jobs, and among each of those's passes.
    pub jobs: Range<u32>,
    pub passes: Range<u32>,
    pub iterations: u64,
    /// The byte of the packet at which its `Dispatch` is.
    pub offset: u32,
}

/// Adds the launches of one stage on one page.
pub struct Scheduler<'a> {
    pub launches: &'a mut Vec<Launch>,
    pub page: usize,
    pub round: u32,
    pub limit: LoopLimit,
}

impl Scheduler<'_> {
    /// For the first or the last kernel, on all jobs. Their `loads` are asked for only if one dispatch is too long.
    pub fn pose(&mut self, kernel: Kernel, totals: Totals, loads: impl FnOnce() -> Vec<Load>) {
        if totals.posing.iterations() <= SUBMISSION_ITERATIONS {
            return self.add(kernel, 0..totals.jobs, 0..0, totals.posing);
        }
        self.cut(kernel, (0..).zip(loads().iter().map(|load| load.posing.into())), 0..0);
    }

    /// For the jobs from `first` on.
    pub fn solve(&mut self, kernel: Kernel, first: u32, totals: Totals, loads: impl FnOnce() -> Vec<Load>) {
        if totals.solving.longest <= self.limit.0.into() && totals.solving.iterations() <= SUBMISSION_ITERATIONS {
            return self.add(kernel, first..first + totals.jobs, 0..totals.most_passes, totals.solving);
        }
        let mut unfinished: Vec<(u32, Load)> = (first..).zip(loads()).collect();
        let mut done = 0;
        // Only a job that has more passes left than it may run holds the others back.
        while !unfinished.is_empty() {
            let most =
                |&(_, load): &(u32, Load)| Some(self.limit.passes(load.pass)).filter(|&most| done + most < load.passes);
            let passes = unfinished.iter().filter_map(most).min().unwrap_or(totals.most_passes - done);
            let iterations = |load: &Load| u64::from(load.pass) * u64::from(passes.min(load.passes - done));
            self.cut(kernel, unfinished.iter().map(|(job, load)| (*job, iterations(load))), done..done + passes);
            done += passes;
            unfinished.retain(|(_, load)| load.passes > done);
        }
    }

    /// `jobs` are rising, each with its iterations. Those between them have nothing to do.
    fn cut(&mut self, kernel: Kernel, jobs: impl Iterator<Item = (u32, u64)>, passes: Range<u32>) {
        let mut run = 0..0;
        let mut effort = Effort::default();
        for (job, iterations) in jobs {
            if run.is_empty() || effort.and(Effort::of(iterations)).iterations() > SUBMISSION_ITERATIONS {
                self.add(kernel, run, passes.clone(), std::mem::take(&mut effort));
                run = job..job;
            }
            run.end = job + 1;
            effort = effort.and(Effort::of(iterations));
        }
        self.add(kernel, run, passes, effort);
    }

    fn add(&mut self, kernel: Kernel, jobs: Range<u32>, passes: Range<u32>, effort: Effort) {
        if !jobs.is_empty() {
            let Self { page, round, .. } = *self;
            self.launches.push(Launch {
                kernel,
                page,
                round,
                jobs,
                passes,
                iterations: effort.iterations(),
                offset: 0,
            });
            self.round += 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LIMIT: LoopLimit = LoopLimit(150_000);

    fn launches(loads: &[Load]) -> Vec<Launch> {
        let totals = loads.iter().map(|&load| Totals::of((load, 1))).fold(Totals::default(), Totals::and);
        let mut launches = Vec::new();
        let mut scheduler = Scheduler { launches: &mut launches, page: 0, round: 0, limit: LIMIT };
        scheduler.pose(Kernel::Pose, totals, || loads.to_vec());
        scheduler.solve(Kernel::SolvePlain, 0, totals, || loads.to_vec());
        launches
    }

    #[test]
    fn an_ordinary_crowd_takes_one_dispatch_of_each_kernel() {
        assert_eq!(launches(&[Load { posing: 700, pass: 600, passes: 2 }; 16_384]).len(), 2);
    }

    #[test]
    fn every_pass_runs_once_and_in_order_and_no_dispatch_is_too_long() {
        let load = |job: u32| match job % 7 {
            0 => Load { posing: 150_000, pass: 150_000, passes: 3 },
            1 => Load { posing: 700, pass: 600, passes: 3601 },
            _ => Load { posing: 40_000, pass: 20_000, passes: 1 + job % 11 },
        };
        let loads: Vec<Load> = (0..5000).map(load).collect();
        let (mut posed, mut done) = (vec![0; loads.len()], vec![0; loads.len()]);
        for Launch { kernel, jobs, passes, iterations, .. } in launches(&loads) {
            let mut lengths = Vec::new();
            for job in jobs.map(|job| job as usize) {
                let load = loads[job];
                let count = passes.end.min(load.passes).saturating_sub(passes.start);
                assert!(count == 0 || done[job] == passes.start);
                done[job] += count;
                posed[job] += u32::from(kernel == Kernel::Pose);
                lengths.push(u64::from(if kernel == Kernel::Pose { load.posing } else { count * load.pass }));
            }
            assert!(lengths.iter().all(|&length| length <= LIMIT.0.into() && length <= iterations));
            assert!(
                lengths.iter().sum::<u64>() / CONCURRENT_AVATARS <= iterations && iterations <= SUBMISSION_ITERATIONS
            );
        }
        assert!(posed.iter().all(|&times| times == 1) && done.into_iter().eq(loads.iter().map(|load| load.passes)));
    }
}
