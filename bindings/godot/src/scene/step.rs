//! A step: the input, the solver, and what scripts are told.

use std::collections::HashMap;

use godot::prelude::*;
use tassel::{AvatarId, Event, Touched};

use super::state::Scene;
use crate::skeleton::link::Link;

/// Godot's records of so many bones take about 2 MB. Fewer stay in the caches, and are all read before each step.
const MOST_CACHED_BONES: usize = 4096;

impl Scene {
    pub(super) fn step(&mut self, delta: f64) {
        self.follow_surroundings();
        let viewer = self.surroundings.viewer();
        let links = self.avatars.values().filter_map(|avatar| avatar.dresser.link.as_ref());
        let is_crowd = links.map(Link::chain_bones).sum::<usize>() > MOST_CACHED_BONES;
        for avatar in self.avatars.values_mut() {
            if !avatar.follows_a_modifier() {
                avatar.with_pose(&mut self.world, |link, skeleton, pose| link.read(skeleton, pose, is_crowd));
            }
            avatar.write_place(&mut self.world);
            avatar.write_options(&mut self.world, viewer.is_some());
        }
        if let Some((position, budget)) = viewer {
            _ = self.world.choose_detail(position, &budget);
        }
        _ = self.world.step(delta);
        self.clock.count_step(delta);
        self.report();
        self.avatars.values_mut().for_each(|avatar| avatar.announce_late_jump(&mut self.world));

        // Newcomers start after the step, so that their first frame shows them at rest.
        let mut newcomers = 0;
        for avatar in self.avatars.values_mut().filter(|avatar| avatar.id.is_none()) {
            newcomers += usize::from(avatar.dresser.skeleton.can_process() && avatar.start(&mut self.world));
        }
        if newcomers > 0 {
            self.statistics.awake_avatars += newcomers;
            self.publish();
        }
    }

    fn report(&mut self) {
        self.grabs.end_lost(&self.world);
        let Ok(results) = self.world.wait() else { return };
        self.statistics = results.statistics();
        self.statistics.frame = self.clock.now.steps;
        for avatar in self.avatars.values_mut() {
            if let Some(Ok(parameters)) = avatar.id.map(|id| results.parameters(id)) {
                avatar.reported.follow_parameters(&avatar.modifier, parameters);
            }
            if !avatar.options.contact_monitor {
                avatar.reported.end_contacts(avatar.modifier.instance_id_unchecked());
            }
        }
        if results.events().is_empty() {
            return;
        }
        let modifiers: HashMap<AvatarId, InstanceId> =
            self.avatars.iter().filter_map(|(&node, avatar)| Some((avatar.id?, node))).collect();
        for event in results.events() {
            let (Event::Contact(tassel::Contact { avatar: id, node, .. })
            | Event::PoseRefused { avatar: id, node, .. }) = event
            else {
                continue;
            };
            let Some((&modifier, avatar)) = modifiers.get(id).and_then(|key| Some((key, self.avatars.get_mut(key)?)))
            else {
                continue;
            };
            let bone = avatar.dresser.link.as_ref().and_then(|link| link.bone_of(*node));
            match (event, bone) {
                (Event::Contact(contact), Some(bone)) if avatar.options.contact_monitor => {
                    let collider = match contact.collider {
                        Touched::World(collider) => self.surroundings.node_of(collider),
                        Touched::Hand(owner, _) | Touched::Global(owner, _) => modifiers.get(&owner).copied(),
                        _ => Some(modifier),
                    };
                    avatar.reported.follow_contact(modifier, bone, contact, collider);
                }
                (Event::PoseRefused { .. }, _) if avatar.reported.is_first_refusal() => {
                    let name = bone.map(|bone| avatar.dresser.skeleton.get_bone_name(bone)).unwrap_or_default();
                    let path = avatar.modifier.get_path();
                    godot_warn!("{path}: the pose of \"{name}\" is not finite, so the chains keep the last good one");
                }
                _ => {}
            }
        }
    }
}
