//! The grabs that scripts hold.

use godot::prelude::*;
use tassel::{GrabId, World};

use super::signals::emit;

#[derive(Default)]
pub struct Grabs(Vec<Held>);

struct Held {
    id: GrabId,
    /// The script's handle, which is kept so that `released` can name it.
    handle: Gd<RefCounted>,
    modifier: InstanceId,
}

/// A grab that has just begun.
pub struct Taken {
    pub id: GrabId,
    pub modifier: InstanceId,
    pub bone: i32,
    /// Where the bone's origin is.
    pub origin: [f64; 3],
}

impl Grabs {
    pub fn add(&mut self, world: &World, taken: &Taken, handle: Gd<RefCounted>) {
        // The new one may have taken another's place.
        self.end_lost(world);
        self.0.push(Held { id: taken.id, handle: handle.clone(), modifier: taken.modifier });
        emit(taken.modifier, "grabbed", move || vec![handle.to_variant()]);
    }

    pub fn id_of(&self, handle: InstanceId) -> Option<GrabId> {
        self.0.iter().find(|held| held.handle.instance_id_unchecked() == handle).map(|held| held.id)
    }

    pub fn end_lost(&mut self, world: &World) {
        for Held { handle, modifier, .. } in self.0.extract_if(.., |held| world.grabbed(held.id).is_err()) {
            emit(modifier, "released", move || vec![handle.to_variant()]);
        }
    }
}
