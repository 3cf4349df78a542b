//! The scenes, by their `World3D`. They belong to the main thread.

use std::cell::RefCell;

use godot::init::is_main_thread;
use godot::prelude::*;

use super::state::Scene;

thread_local! {
    static SCENES: RefCell<Vec<(InstanceId, Scene)>> = const { RefCell::new(Vec::new()) };
}

/// A node's place in a scene. It outlives both, and then finds nothing.
#[derive(Clone, Copy, Debug)]
pub struct Member {
    world: InstanceId,
    pub node: InstanceId,
}

impl Member {
    /// Has `add` put `node` into the scene of the world that it has just entered.
    pub fn enter(node: &Gd<Node3D>, add: impl FnOnce(&mut Scene)) -> Option<Self> {
        let member = Self { world: node.get_world_3d()?.instance_id(), node: node.instance_id() };
        with_scenes(|scenes| {
            if scenes.iter().all(|&(world, _)| world != member.world) {
                scenes.push((member.world, Scene::new()));
            }
        });
        member.with(add).map(|()| member)
    }

    /// To ask the node itself would take its lock, which costs as much as solving the avatar.
    pub(super) fn of_modifier(node: InstanceId) -> Option<Self> {
        let has_it = |scene: &Scene| scene.avatars.get(&node).is_some_and(|avatar| !avatar.has_left);
        with_scenes(|scenes| scenes.iter().find(|(_, scene)| has_it(scene)).map(|&(world, _)| Self { world, node }))?
    }

    /// Another node of the same scene.
    pub fn beside(self, node: InstanceId) -> Self {
        Self { node, ..self }
    }

    /// `None` if the scene is gone, or this is another thread.
    pub fn with<T>(self, work: impl FnOnce(&mut Scene) -> T) -> Option<T> {
        with_scenes(|scenes| scenes.iter_mut().find(|(world, _)| *world == self.world).map(|(_, scene)| work(scene)))?
    }
}

/// A script's logger can call back from within a warning. It then finds nothing.
fn with_scenes<T>(work: impl FnOnce(&mut Vec<(InstanceId, Scene)>) -> T) -> Option<T> {
    is_main_thread().then(|| SCENES.with(|scenes| scenes.try_borrow_mut().ok().map(|mut scenes| work(&mut scenes))))?
}

/// A scene goes with its last node, so the next one starts with a fresh clock.
pub fn end_frame() {
    with_scenes(|scenes| {
        scenes.retain_mut(|(_, scene)| {
            scene.end_frame();
            !scene.is_empty()
        });
    });
}

pub fn clear() {
    SCENES.take();
}
