//! Deals ordered jobs into rows, so that no lane reads what another writes.

use std::collections::{BTreeMap, VecDeque};

use super::layout::POSE_LANES;

/// A constraint or a twist chain.
pub(super) struct Job {
    /// Only jobs of one kind share a row.
    pub kind: u32,
    /// The nodes that it reads or writes, and that some job writes.
    pub contested: Vec<usize>,
}

/// Rows of indices into `jobs`. Jobs that are linked by a contested node keep their order, in one lane.
pub(super) fn schedule(jobs: &[Job]) -> Vec<[Option<usize>; POSE_LANES]> {
    // A union–find, in which each group's leader is its first job.
    let mut leaders: Vec<usize> = (0..jobs.len()).collect();
    let mut first_users = BTreeMap::new();
    for (index, job) in jobs.iter().enumerate() {
        for &node in &job.contested {
            let other = *first_users.entry(node).or_insert(index);
            let [a, b] = [index, other].map(|job| leader_of(&mut leaders, job));
            leaders[a.max(b)] = a.min(b);
        }
    }
    let mut groups = BTreeMap::<(u32, usize), Vec<usize>>::new();
    for index in 0..jobs.len() {
        let leader = leader_of(&mut leaders, index);
        groups.entry((jobs[leader].kind, leader)).or_default().push(index);
    }
    let mut queues: [VecDeque<usize>; POSE_LANES] = Default::default();
    for group in groups.into_values() {
        let shortest = (0..POSE_LANES).min_by_key(|&lane| queues[lane].len()).unwrap_or(0);
        queues[shortest].extend(group);
    }
    let mut rows = Vec::new();
    while let Some(kind) = queues.iter().filter_map(|queue| Some(jobs[*queue.front()?].kind)).min() {
        rows.push(queues.each_mut().map(|queue| queue.pop_front_if(|job| jobs[*job].kind == kind)));
    }
    rows
}

fn leader_of(leaders: &mut [usize], mut job: usize) -> usize {
    while leaders[job] != job {
        leaders[job] = leaders[leaders[job]];
        job = leaders[job];
    }
    job
}

/// The lanes of a row that are in use, each with its job.
pub(super) fn in_use<'a, T>(
    row: &'a [Option<usize>; POSE_LANES],
    jobs: &'a [T],
) -> impl Iterator<Item = (usize, &'a T)> {
    row.iter().enumerate().filter_map(|(lane, job)| Some((lane, &jobs[(*job)?])))
}
