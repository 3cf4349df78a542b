//! `TasselGrab`.

use godot::classes::SkeletonModifier3D;
use godot::prelude::*;
use tassel::{GrabId, Grabber, World};

use super::presence::Presence;
use crate::convert::{point, vector};
use crate::scene::registry::Member;
use crate::scene::state::Scene;

#[derive(GodotClass)]
#[class(no_init, tool, base = RefCounted)]
pub struct TasselGrab {
    /// The modifier that it holds.
    member: Member,
    pub(super) bone: i32,
    point: Vector3,
    base: Base<RefCounted>,
}

/// A point in the world that takes hold.
pub fn pointer(position: [f64; 3], firm: bool) -> Grabber {
    if firm { Grabber::point(position).firm() } else { Grabber::point(position) }
}

impl TasselGrab {
    /// The handle of what `method` has grabbed, if anything. A hand has no `point`.
    pub fn of(
        scene: &mut Scene,
        member: Member,
        method: &str,
        outcome: tassel::Result<Option<(GrabId, Option<[f64; 3]>)>>,
    ) -> Option<Gd<Self>> {
        let (id, point) = outcome.inspect_err(|error| godot_warn!("{method}: {error}")).ok()??;
        let taken = scene.taken(id)?;
        let point = vector(point.unwrap_or(taken.origin));
        let grab =
            Gd::from_init_fn(|base| Self { member: member.beside(taken.modifier), bone: taken.bone, point, base });
        scene.grabs.add(&scene.world, &taken, grab.clone().upcast());
        Some(grab)
    }

    /// `None` once it has ended.
    fn with<T>(&self, work: impl FnOnce(&mut World, GrabId) -> T) -> Option<T> {
        Presence(Some(self.member)).with(|scene, member| {
            scene.avatars.get(&member.node).filter(|avatar| !avatar.has_left)?;
            let id = scene.grabs.id_of(self.base().instance_id()).filter(|&id| scene.world.grabbed(id).is_ok())?;
            let outcome = work(&mut scene.world, id);
            scene.grabs.end_lost(&scene.world);
            Some(outcome)
        })
    }
}

#[godot_api]
impl TasselGrab {
    #[func]
    fn move_to(&mut self, point: Vector3) {
        match self.with(|world, id| world.move_grab(id, self::point(point))) {
            Some(Ok(())) => self.point = point,
            Some(Err(_)) if !point.is_finite() => godot_warn!("move_to: the point {point} is not finite"),
            Some(Err(error)) => godot_warn!("move_to: {error}"),
            None => {}
        }
    }

    #[func]
    fn get_point(&self) -> Vector3 {
        self.point
    }

    #[func]
    fn release(&self) {
        self.with(|world, id| world.release(id));
    }

    #[func]
    fn release_posed(&self) -> bool {
        self.with(|world, id| world.release_posed(id)) == Some(Ok(true))
    }

    #[func]
    fn is_held(&self) -> bool {
        self.with(|_, _| ()).is_some()
    }

    #[func]
    fn get_modifier(&self) -> Option<Gd<SkeletonModifier3D>> {
        Gd::try_from_instance_id(self.member.node).ok()
    }

    #[func]
    fn get_bone(&self) -> i32 {
        self.bone
    }
}
