//! Changes that any thread can queue for the next step.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::World;
use crate::{Error, Event, Result, Settings};

type Command = Box<dyn FnOnce(&mut World) -> Result<()> + Send>;

/// A handle to a world's command queue, for any thread.
#[derive(Clone)]
pub struct Commands(Arc<Shared>);

struct Shared {
    /// Spares a step the lock when nothing is queued.
    waiting: AtomicBool,
    queue: Mutex<Queue>,
}

struct Queue {
    commands: Vec<Command>,
    /// The buffer that the last step drained.
    spare: Vec<Command>,
    capacity: usize,
    grows: bool,
}

impl Commands {
    pub(super) fn new(settings: &Settings) -> Self {
        let queue = Queue { commands: Vec::new(), spare: Vec::new(), capacity: 0, grows: true };
        let commands = Self(Arc::new(Shared { waiting: AtomicBool::new(false), queue: Mutex::new(queue) }));
        commands.configure(settings);
        commands
    }

    pub(super) fn configure(&self, settings: &Settings) {
        let mut queue = self.lock();
        queue.grows = settings.command_growth;
        queue.capacity = (settings.command_capacity as usize).max(if queue.grows { queue.commands.len() } else { 0 });
    }

    /// Queues any calls on the world. They run in order at the start of its next step, and an error becomes an
    /// [`Event::CommandFailed`].
    ///
    /// # Errors
    /// The queue is full and may not grow.
    pub fn push(&self, command: impl FnOnce(&mut World) -> Result<()> + Send + 'static) -> Result<()> {
        let mut queue = self.lock();
        if queue.commands.len() >= queue.capacity {
            if !queue.grows {
                return Err(Error::QueueFull(queue.capacity));
            }
            queue.capacity += queue.capacity.div_ceil(2);
        }
        let room = queue.capacity - queue.commands.len();
        queue.commands.reserve_exact(room);
        queue.commands.push(Box::new(command));
        self.0.waiting.store(true, Ordering::Release);
        Ok(())
    }

    /// How many commands it holds before it must grow or refuse.
    pub fn capacity(&self) -> usize {
        self.lock().capacity
    }

    /// No caller's code runs under the lock, so a poisoned queue is whole.
    fn lock(&self) -> MutexGuard<'_, Queue> {
        self.0.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl std::fmt::Debug for Commands {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Commands").field("queued", &self.lock().commands.len()).finish()
    }
}

impl World {
    /// A handle to its command queue.
    pub fn commands(&self) -> Commands {
        self.commands.clone()
    }

    pub(super) fn apply_commands(&mut self) {
        if !self.commands.0.waiting.load(Ordering::Acquire) {
            return;
        }
        let mut commands = {
            let queue = &mut *self.commands.lock();
            self.commands.0.waiting.store(false, Ordering::Release);
            std::mem::replace(&mut queue.commands, std::mem::take(&mut queue.spare))
        };
        for command in commands.drain(..) {
            if let Err(error) = command(self) {
                self.journal.note(Event::CommandFailed(error), &self.settings);
            }
        }
        self.commands.lock().spare = commands;
    }
}
