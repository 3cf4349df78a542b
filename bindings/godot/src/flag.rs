//! A note that something has changed, which any thread may leave.

use std::sync::atomic::{AtomicBool, Ordering};

#[derive(Default)]
pub struct Flag(AtomicBool);

impl Flag {
    pub fn raise(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether it was raised since the last call. Mostly it was not, and a load is far cheaper than a swap.
    pub fn take(&self) -> bool {
        self.0.load(Ordering::Relaxed) && self.0.swap(false, Ordering::Relaxed)
    }
}
