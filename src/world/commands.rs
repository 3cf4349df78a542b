//! Changes that any thread can queue for the next step.

use std::sync::Arc;

use super::queue::Queue;
use super::state::{Command, World};
use crate::{Event, Result};

/// A handle to a world's command queue, for any thread.
#[derive(Clone)]
pub struct Commands(Arc<Queue<Command>>);

impl Commands {
    /// Queues any calls on the world. They run in order at the start of its next step, and an error becomes an
    /// [`Event::CommandFailed`].
    ///
    /// # Errors
    /// The queue is full and may not grow.
    pub fn push(&self, command: impl FnOnce(&mut World) -> Result<()> + Send + 'static) -> Result<()> {
        self.0.push(Box::new(command))
    }

    /// How many commands it holds before it must grow or refuse.
    pub fn capacity(&self) -> usize {
        self.0.capacity()
    }
}

impl std::fmt::Debug for Commands {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Commands").field("queued", &self.0.queued()).finish()
    }
}

impl World {
    /// A handle to its command queue.
    pub fn commands(&self) -> Commands {
        Commands(self.commands.clone())
    }

    pub(super) fn apply_commands(&mut self) {
        let Some(mut commands) = self.commands.take() else { return };
        for command in commands.drain(..) {
            if let Err(error) = command(self) {
                self.log.note(Event::CommandFailed(error), &self.settings);
            }
        }
        self.commands.recycle(commands);
    }
}
