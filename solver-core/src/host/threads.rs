//! Shares batches out between the caller's thread and a pool.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use tassel_model::build;

use super::driver::Batches;

/// About a tenth of a millisecond: longer than a batch, and about what falling asleep and waking would cost.
const MOST_SPINS: usize = 2000;

/// Where a step runs. With a pool of n threads, the caller's thread works beside n − 1 of them.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub enum Threads {
    /// On the caller's thread alone.
    Caller,
    /// On the rayon pool that the caller is in, or else on rayon's global pool.
    #[default]
    Rayon,
    /// On this pool.
    Pool(Arc<rayon::ThreadPool>),
}

/// Apart from [`Threads`], so that users do not see it.
pub trait ThreadsExt {
    fn count(&self) -> usize;

    /// Runs `work` on each batch. The caller stands in for one of the pool's threads: handing all to the pool would
    /// leave the frame waiting twice for a thread to wake.
    fn share<T: Send>(&self, batches: impl Batches<T>, work: impl Fn(T) + Sync);
}

impl ThreadsExt for Threads {
    fn count(&self) -> usize {
        match self {
            Self::Caller => 1,
            _ if !build::FULL => 1,
            Self::Rayon => rayon::current_num_threads(),
            Self::Pool(pool) => pool.current_num_threads(),
        }
    }

    fn share<T: Send>(&self, batches: impl Batches<T>, work: impl Fn(T) + Sync) {
        let threads = if build::FULL && batches.len() > 1 { self.count().min(batches.len()) } else { 1 };
        if threads == 1 {
            return batches.for_each(work);
        }
        let (batches, helping) = (Mutex::new(batches), AtomicUsize::new(threads - 1));
        // Working from both ends keeps two threads' avatars in their own caches from frame to frame.
        let take = |thread: usize| {
            let mut batches = batches.lock().unwrap_or_else(PoisonError::into_inner);
            if thread.is_multiple_of(2) { batches.next() } else { batches.next_back() }
        };
        let drain = |thread: usize| std::iter::from_fn(|| take(thread)).for_each(&work);
        let help = |thread: usize| {
            drain(thread);
            helping.fetch_sub(1, Ordering::Relaxed);
        };
        match self {
            Self::Pool(pool) => pool.in_place_scope(|scope| lead(scope, threads, &help, &drain, &helping)),
            _ => rayon::in_place_scope(|scope| lead(scope, threads, &help, &drain, &helping)),
        }
    }
}

fn lead<'a>(
    scope: &rayon::Scope<'a>,
    threads: usize,
    help: &'a (impl Fn(usize) + Sync),
    drain: &impl Fn(usize),
    helping: &AtomicUsize,
) {
    (1..threads).for_each(|thread| scope.spawn(move |_| help(thread)));
    drain(0);
    (0..MOST_SPINS).take_while(|_| helping.load(Ordering::Relaxed) > 0).for_each(|_| std::hint::spin_loop());
}
