//! A modifier's call.
//!
//! The world is solved in one batch, which needs every avatar's pose. But what a skeleton's earlier modifiers do exists
//! only within that skeleton's update, and Godot updates one skeleton after another. So the first call of a round
//! starts the next such skeleton's update itself, whose modifier starts the next, and the innermost call steps. Each
//! then writes its bones on the way out. Godot's own updates of them follow, and find nothing left to do.

use godot::classes::Skeleton3D;
use godot::classes::notify::Skeleton3DNotification;
use godot::prelude::*;

use super::registry::Member;
use super::state::{Round, Scene};
use crate::skeleton::link::Link;

/// Bounds the stack. Later avatars are solved on the pose of their last call.
const MOST_NESTED: usize = 256;

pub fn process(modifier: InstanceId, delta: f64) {
    let Some(member) = Member::of_modifier(modifier) else { return };
    let has_time = delta > 0.0 && delta.is_finite();
    if member.with(|scene| scene.arrive(member.node, has_time.then_some(delta))) == Some(true) {
        while let Some(mut skeleton) = member.with(Scene::next_to_update).flatten() {
            skeleton.notify(Skeleton3DNotification::UPDATE_SKELETON);
        }
    }
    member.with(|scene| scene.depart(member.node, has_time));
}

impl Scene {
    /// Says whether this call is part of a round that has yet to step.
    fn arrive(&mut self, node: InstanceId, delta: Option<f64>) -> bool {
        let Some(avatar) = self.avatars.get(&node).filter(|avatar| !avatar.has_left) else { return false };
        let skeleton = avatar.dresser.skeleton.instance_id();
        let due = delta.filter(|_| self.round.is_none());
        match due.and_then(|delta| self.clock.due(avatar, delta, self.avatars.values())) {
            Some(seconds) => self.begin_round(node, seconds),
            // Godot calls a modifier as its skeleton enters the tree, before scripts have had their say.
            None if delta.is_none() && avatar.id.is_none() => {}
            _ => self.refresh(node),
        }
        if let Some(avatar) = self.avatars.get_mut(&node) {
            // Constraints and twist follow a pose that changes while no time passes.
            let is_late = delta.is_none() && avatar.dresser.rig().is_some_and(has_pose_stage);
            if is_late || (delta.is_some() && avatar.follows_a_modifier()) {
                avatar.write_pose(&mut self.world);
            }
            if is_late {
                _ = self.world.show_late_poses(avatar.id);
            }
        }
        let Some(round) = &mut self.round else { return false };
        round.begun.insert(skeleton);
        round.depth += 1;
        true
    }

    fn begin_round(&mut self, caller: InstanceId, delta: f64) {
        self.refresh_all();
        let mut waiting = Vec::new();
        for (_, avatar) in self.avatars.iter().rev().filter(|&(&node, _)| node != caller) {
            if avatar.follows_a_modifier() {
                waiting.push(avatar.dresser.skeleton.clone());
            }
            // Those pose it, through a `RetargetModifier3D`, or place it, through a `BoneAttachment3D`.
            waiting.extend_from_slice(&avatar.outer_skeletons);
        }
        // The caller's outer skeletons have had their turn, or are having it.
        let outer = self.avatars.get(&caller).into_iter().flat_map(|avatar| &avatar.outer_skeletons);
        self.round =
            Some(Round { delta, depth: 0, has_nested: false, waiting, begun: outer.map(Gd::instance_id).collect() });
    }

    /// Steps once none is left.
    fn next_to_update(&mut self) -> Option<Gd<Skeleton3D>> {
        let round = self.round.as_mut()?;
        while let Some(skeleton) = round.waiting.pop().filter(|_| round.depth <= MOST_NESTED) {
            if skeleton.is_instance_valid() && skeleton.is_inside_tree() && round.begun.insert(skeleton.instance_id()) {
                round.has_nested = true;
                return Some(skeleton);
            }
        }
        let Round { delta, has_nested, .. } = self.round.take()?;
        // Other modifiers and signal handlers have run, and may have changed anything.
        if has_nested {
            self.refresh_all();
        }
        self.step(delta);
        None
    }

    fn depart(&mut self, node: InstanceId, has_time: bool) {
        let Some(avatar) = self.avatars.get_mut(&node).filter(|avatar| !avatar.has_left) else { return };
        if has_time {
            avatar.shown = self.clock.now;
        }
        avatar.with_pose(&mut self.world, Link::catch_up);
        avatar.show(&mut self.world);
    }
}

fn has_pose_stage(rig: &tassel::Rig) -> bool {
    !rig.description().constraints.is_empty() || !rig.description().twists.is_empty()
}
