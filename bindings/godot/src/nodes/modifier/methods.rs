//! What scripts can ask of a `TasselModifier3D`.

use godot::prelude::*;
use indexmap::IndexSet;
use tassel::description::Hand;
use tassel::{AvatarId, Grabber, World};

use super::class::{NO_SKELETON, TasselModifier3D};
use crate::convert::{self, text};
use crate::nodes::grab::{TasselGrab, pointer};
use crate::outfit::chains::{authored_weight, named_chains};
use crate::scene::avatar::{Avatar, Jump};
use crate::scene::signals::named_values;

#[godot_api(secondary)]
impl TasselModifier3D {
    #[func]
    fn reload(&self) {
        self.edits.sources.raise();
        self.presence.warnings();
    }

    #[func]
    fn get_warnings(&self) -> PackedStringArray {
        if self.lacks_a_skeleton() { [text(NO_SKELETON)].into() } else { self.presence.warnings() }
    }

    #[func]
    fn grab_bone(&self, bone: i32, point: Vector3, #[opt(default = false)] firm: bool) -> Option<Gd<TasselGrab>> {
        self.presence.with(|scene, member| {
            let (avatar, world) = scene.ready(member.node)?;
            let (id, point) = (avatar.id?, convert::point(point));
            let Some(node) = avatar.dresser.link.as_ref()?.node_of(bone) else {
                godot_warn!("grab_bone: the rig has no node for bone {bone}");
                return None;
            };
            let outcome = world.grab_node(pointer(point, firm), id, node);
            let mut grab =
                TasselGrab::of(scene, member, "grab_bone", outcome.map(|grab| grab.map(|id| (id, Some(point)))))?;
            // The solver names the joint above, whose tail this bone's origin is.
            grab.bind_mut().bone = bone;
            Some(grab)
        })
    }

    #[func]
    fn grab_with_hand(&self, hand: i32, reach: f64, #[opt(default = false)] firm: bool) -> Option<Gd<TasselGrab>> {
        let hand = match hand {
            Self::HAND_LEFT => Hand::Left,
            Self::HAND_RIGHT => Hand::Right,
            _ => {
                godot_warn!("grab_with_hand: {hand} is neither HAND_LEFT nor HAND_RIGHT");
                return None;
            }
        };
        self.presence.with(|scene, member| {
            scene.ready_all();
            let grabber = Grabber::hand(scene.avatars.get(&member.node)?.id?, hand);
            let outcome = scene.world.grab_nearest(if firm { grabber.firm() } else { grabber }, reach);
            TasselGrab::of(scene, member, "grab_with_hand", outcome.map(|grab| grab.map(|id| (id, None))))
        })
    }

    #[func]
    fn release_poses(&self) {
        self.with_running(|world, id| world.release_poses(id, None).ok());
    }

    #[func]
    fn cut(&self) {
        self.announce(World::cut);
    }

    #[func]
    fn reset(&self) {
        self.announce(World::reset);
    }

    #[func]
    fn is_asleep(&self) -> bool {
        self.with_running(|world, id| world.wait().ok()?.is_asleep(id).ok()).unwrap_or(false)
    }

    #[func]
    fn get_parameters(&self) -> VarDictionary {
        let found = self.presence.with(|scene, member| {
            let (avatar, world) = scene.ready(member.node)?;
            let all: Vec<_> = world.wait().ok()?.parameters(avatar.id?).ok()?.collect();
            Some(all.iter().flat_map(named_values).map(|(name, value)| (name.to_variant(), value)).collect())
        });
        found.unwrap_or_default()
    }

    #[func]
    fn get_swinging_bones(&self) -> PackedInt32Array {
        let found = self.with_dressed(|avatar| {
            let link = avatar.dresser.link.as_ref()?;
            Some(avatar.dresser.rig()?.joints().filter_map(|(node, _)| link.bone_of(node)).collect())
        });
        found.unwrap_or_default()
    }

    #[func]
    fn get_chain_names(&self) -> PackedStringArray {
        let found = self.with_dressed(|avatar| {
            let names: IndexSet<&str> = named_chains(avatar.dresser.rig()?).map(|(_, name)| name).collect();
            Some(names.into_iter().map(text).collect())
        });
        found.unwrap_or_default()
    }

    /// The weight is kept by name, for rigs that are yet to come too. It is clamped, since tweens overshoot.
    #[func(gd_self)]
    fn set_chain_weight(mut this: Gd<Self>, name: String, weight: f32) {
        if weight.is_nan() {
            return godot_warn!("set_chain_weight: the weight of {name:?} is not a number");
        }
        if this.bind().with_dressed(|avatar| Some(authored_weight(avatar.dresser.rig()?, &name))) == Some(None) {
            return godot_warn!("set_chain_weight: there is no chain {name:?}");
        }
        this.bind_mut().chain_weights.insert(name, weight.clamp(0.0, 1.0));
        this.bind().presence.with(|scene, member| {
            scene.avatars.get(&member.node).map(|avatar| avatar.write_chain_weights(&mut scene.world))
        });
    }

    #[func]
    fn get_chain_weight(&self, name: String) -> f32 {
        let authored = || self.with_dressed(|avatar| authored_weight(avatar.dresser.rig()?, &name));
        self.chain_weights.get(&name).copied().or_else(authored).unwrap_or(1.0)
    }
}

impl TasselModifier3D {
    /// Does nothing before the avatar's first step, or while it is inactive.
    fn with_running<T>(&self, work: impl FnOnce(&mut World, AvatarId) -> Option<T>) -> Option<T> {
        self.presence.with(|scene, member| work(&mut scene.world, scene.avatars.get(&member.node)?.id?))
    }

    fn announce(&self, jump: Jump) {
        self.presence.with(|scene, member| scene.avatars.get_mut(&member.node)?.announce(&mut scene.world, jump));
    }

    fn with_dressed<T>(&self, work: impl FnOnce(&Avatar) -> Option<T>) -> Option<T> {
        self.presence.with(|scene, member| {
            scene.refresh(member.node);
            work(scene.avatars.get(&member.node)?)
        })
    }
}
