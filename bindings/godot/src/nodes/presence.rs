//! What all the nodes do alike: join their world's scene, leave it, and show its warnings.

use godot::init::is_main_thread;
use godot::prelude::*;

use crate::convert::texts;
use crate::scene::registry::Member;
use crate::scene::requests::SurroundingNode;
use crate::scene::state::Scene;

/// A node's place in a scene, while it is in a world.
#[derive(Clone, Copy, Default)]
pub struct Presence(pub Option<Member>);

impl Presence {
    /// For any node but a modifier.
    pub fn of_surrounding<T: Inherits<Node3D>>(node: Gd<T>) -> Self
    where
        Gd<T>: SurroundingNode,
    {
        let base = node.clone().upcast();
        Self(Member::enter(&base, |scene| scene.add_surrounding(base.clone(), Box::new(node))))
    }

    pub fn leave(&mut self) {
        if let Some(member) = self.0.take() {
            member.with(|scene| scene.leave(member.node));
        }
    }

    /// For a script's call. `None` outside a world.
    pub fn with<T>(self, work: impl FnOnce(&mut Scene, Member) -> Option<T>) -> Option<T> {
        let member = self.0?;
        if !is_main_thread() {
            godot_warn!("tassel's methods do nothing but on the main thread");
        }
        member.with(|scene| work(scene, member))?
    }

    pub fn warnings(self) -> PackedStringArray {
        texts(&self.with(|scene, member| Some(scene.warnings(member.node))).unwrap_or_default())
    }
}
