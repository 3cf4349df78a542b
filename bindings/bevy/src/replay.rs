//! Steps that run again after a rollback.

use bevy_ecs::prelude::*;
use bevy_ecs::schedule::ScheduleLabel;

use crate::TasselWorld;

/// The systems that bring the entities' state into the [`TasselWorld`].
#[derive(ScheduleLabel, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct WriteInput;

/// Steps every avatar by `dt` seconds on the entities as they now stand, and writes no bone. After
/// [`restore_checkpoint`](TasselWorld::restore_checkpoint), call it once for each frame that you simulate again.
///
/// Call it before [`TasselSystems::Solve`](crate::TasselSystems::Solve), which runs and shows the present frame.
///
/// # Errors
/// The app has no [`TasselPlugin`](crate::TasselPlugin).
pub fn replay_frame(world: &mut World, dt: f64) -> Result {
    world.try_run_schedule(WriteInput)?;
    Ok(world.resource_mut::<TasselWorld>().step(dt)?)
}
