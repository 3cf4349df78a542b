//! Saving a world in memory, for rollback.

use std::mem::MaybeUninit;

use tassel::Checkpoint;

use crate::pointers::{give_object, need};
use crate::status::{TasselStatus, free, guard};
use crate::world::TasselWorld;

/// A moment of one world, kept in memory. It keeps the rigs and animations of that moment alive.
pub struct TasselCheckpoint(Checkpoint);

/// Makes an empty checkpoint.
#[unsafe(no_mangle)]
pub extern "C" fn tassel_checkpoint_new(out: Option<&mut MaybeUninit<Option<Box<TasselCheckpoint>>>>) -> TasselStatus {
    guard(|| give_object(out, || Ok(TasselCheckpoint(Checkpoint::new()))))
}

/// Frees a checkpoint, before or after its world.
#[unsafe(no_mangle)]
pub extern "C" fn tassel_checkpoint_free(checkpoint: Option<Box<TasselCheckpoint>>) {
    free(checkpoint);
}

/// Saves a world into a checkpoint, in place of what that held and in the same memory. A failure leaves it empty.
#[unsafe(no_mangle)]
pub extern "C" fn tassel_world_save_checkpoint(
    world: Option<&mut TasselWorld>,
    checkpoint: Option<&mut TasselCheckpoint>,
) -> TasselStatus {
    guard(|| Ok(need!(world).0.save_checkpoint(&mut need!(checkpoint).0)?))
}

/// Goes back to a checkpoint that this world saved. Results come with the next step. A failure changes nothing.
#[unsafe(no_mangle)]
pub extern "C" fn tassel_world_restore_checkpoint(
    world: Option<&mut TasselWorld>,
    checkpoint: Option<&TasselCheckpoint>,
) -> TasselStatus {
    guard(|| Ok(need!(world).0.restore_checkpoint(&need!(checkpoint).0)?))
}
