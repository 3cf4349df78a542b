//! A bounded queue that any thread fills and one drains.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::{Error, Result, Settings};

pub struct Queue<T> {
    /// Spares a step the lock when nothing is queued.
    waiting: AtomicBool,
    buffers: Mutex<Buffers<T>>,
}

struct Buffers<T> {
    queued: Vec<T>,
    /// The buffer that the last step drained.
    spare: Vec<T>,
    capacity: usize,
    grows: bool,
}

impl<T> Queue<T> {
    pub fn new(settings: &Settings) -> Self {
        let buffers = Buffers { queued: Vec::new(), spare: Vec::new(), capacity: 0, grows: true };
        let queue = Self { waiting: AtomicBool::new(false), buffers: Mutex::new(buffers) };
        queue.configure(settings);
        queue
    }

    pub fn configure(&self, settings: &Settings) {
        let mut buffers = self.lock();
        buffers.grows = settings.command_growth;
        let least = if buffers.grows { buffers.queued.len() } else { 0 };
        buffers.capacity = (settings.command_capacity as usize).max(least);
    }

    pub fn push(&self, item: T) -> Result<()> {
        let mut buffers = self.lock();
        if buffers.queued.len() >= buffers.capacity {
            if !buffers.grows {
                return Err(Error::QueueFull(buffers.capacity));
            }
            buffers.capacity += buffers.capacity.div_ceil(2);
        }
        let room = buffers.capacity - buffers.queued.len();
        buffers.queued.reserve_exact(room);
        buffers.queued.push(item);
        self.waiting.store(true, Ordering::Release);
        Ok(())
    }

    /// All that is queued, if anything is. Give the emptied buffer to [`Self::recycle`].
    pub fn take(&self) -> Option<Vec<T>> {
        if !self.waiting.load(Ordering::Acquire) {
            return None;
        }
        let buffers = &mut *self.lock();
        self.waiting.store(false, Ordering::Release);
        Some(std::mem::replace(&mut buffers.queued, std::mem::take(&mut buffers.spare)))
    }

    pub fn recycle(&self, emptied: Vec<T>) {
        self.lock().spare = emptied;
    }

    pub fn queued(&self) -> usize {
        self.lock().queued.len()
    }

    pub fn capacity(&self) -> usize {
        self.lock().capacity
    }

    /// No caller's code runs under the lock, so a poisoned queue is whole.
    fn lock(&self) -> MutexGuard<'_, Buffers<T>> {
        self.buffers.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
