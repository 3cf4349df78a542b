//! A scene, and nodes coming and going.

use std::collections::HashSet;
use std::sync::Arc;

use godot::classes::{Engine, Skeleton3D, SkeletonModifier3D};
use godot::prelude::*;
use indexmap::IndexMap;
use tassel::{Settings, Statistics, World};

use super::avatar::Avatar;
use super::clock::Clock;
use super::grabs::Grabs;
use super::requests::{AvatarNode, Edits, SurroundingNode};
use super::surroundings::Surroundings;
use super::threads;

/// The seconds between two looks at one avatar's simulator or files.
const POLLING_INTERVAL: f64 = 0.25;

pub struct Scene {
    pub world: World,
    /// By their modifiers.
    pub avatars: IndexMap<InstanceId, Avatar>,
    pub(super) surroundings: Surroundings,
    pub grabs: Grabs,
    pub(super) clock: Clock,
    pub(super) round: Option<Round>,
    /// Of the last step with time in it.
    pub statistics: Statistics,
    /// The next avatar to look at, and the seconds since the first was.
    polling: (usize, f64),
}

/// The calls that wait for one step.
pub(super) struct Round {
    pub delta: f64,
    /// The skeletons to update before it, last first.
    pub waiting: Vec<Gd<Skeleton3D>>,
    /// Those whose update has begun.
    pub begun: HashSet<InstanceId>,
    /// The modifiers' calls that are on the stack.
    pub depth: usize,
    pub has_nested: bool,
}

impl Scene {
    pub(super) fn new() -> Self {
        Self {
            world: World::on_cpu(Settings::default(), threads::options()).expect("the default settings are in range"),
            avatars: IndexMap::new(),
            surroundings: Surroundings::default(),
            grabs: Grabs::default(),
            clock: Clock::default(),
            round: None,
            statistics: Statistics::default(),
            polling: (0, 0.0),
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.avatars.is_empty() && self.surroundings.is_empty()
    }

    pub fn add_avatar(
        &mut self,
        modifier: Gd<SkeletonModifier3D>,
        node: Box<dyn AvatarNode>,
        edits: Arc<Edits>,
        skeleton: Gd<Skeleton3D>,
    ) {
        let key = modifier.instance_id();
        if let Some(avatar) = self.avatars.get_mut(&key) {
            if avatar.dresser.skeleton.instance_id_unchecked() == skeleton.instance_id() {
                avatar.has_left = false;
                avatar.is_stale = true;
                edits.options.raise();
                return;
            }
            avatar.dismiss(&mut self.world);
        }
        let mut avatar = Avatar::new(modifier, node, edits, skeleton);
        avatar.shown = self.clock.now;
        self.avatars.insert(key, avatar);
    }

    pub fn add_surrounding(&mut self, node: Gd<Node3D>, request: Box<dyn SurroundingNode>) {
        self.surroundings.add(node, request);
    }

    pub fn leave(&mut self, node: InstanceId) {
        match self.avatars.get_mut(&node) {
            Some(avatar) => avatar.has_left = true,
            None => self.surroundings.remove(node, &mut self.world),
        }
    }

    /// Brings one avatar up to date between steps.
    pub fn refresh(&mut self, node: InstanceId) {
        let avatar = self.avatars.get_mut(&node).filter(|avatar| !avatar.has_left);
        if let Some(avatar) = avatar
            && avatar.refresh(&mut self.world)
        {
            avatar.write_pose(&mut self.world);
            self.publish();
        }
    }

    /// An avatar that is up to date and, if it can swing, in the solver with results.
    pub fn ready(&mut self, node: InstanceId) -> Option<(&Avatar, &mut World)> {
        self.refresh(node);
        if self.avatars.get_mut(&node).filter(|avatar| !avatar.has_left)?.start_early(&mut self.world) {
            self.publish();
        }
        Some((self.avatars.get(&node)?, &mut self.world))
    }

    /// The same for all, and for what is around them.
    pub fn ready_all(&mut self) {
        let mut needs_results = self.refresh_all();
        for avatar in self.avatars.values_mut() {
            needs_results |= avatar.start_early(&mut self.world);
            avatar.write_options(&mut self.world, self.surroundings.has_budget());
        }
        if needs_results {
            self.publish();
        }
    }

    pub(super) fn refresh_all(&mut self) -> bool {
        self.dismiss_those_that_left();
        self.avatars.values_mut().fold(false, |any, avatar| avatar.refresh(&mut self.world) | any)
    }

    /// A step without time gives new avatars and rigs their results, and changes nothing else.
    pub(super) fn publish(&mut self) {
        _ = self.world.step(0.0);
    }

    pub fn warnings(&mut self, node: InstanceId) -> Vec<String> {
        self.refresh(node);
        match self.avatars.get(&node) {
            Some(avatar) => avatar.warnings.0.clone(),
            None => {
                self.follow_surroundings();
                self.surroundings.warnings(node)
            }
        }
    }

    pub(super) fn follow_surroundings(&mut self) {
        let has_monitor = self.avatars.values().any(|avatar| avatar.options.contact_monitor);
        self.surroundings.follow(&mut self.world, has_monitor);
    }

    fn dismiss_those_that_left(&mut self) {
        self.avatars.retain(|_, avatar| {
            if avatar.has_left {
                avatar.dismiss(&mut self.world);
            }
            !avatar.has_left
        });
    }

    /// Nothing steps a world whose avatars are all inactive or paused, so what must be noticed anyway is noticed here.
    pub(super) fn end_frame(&mut self) {
        self.round = None;
        self.dismiss_those_that_left();
        for avatar in self.avatars.values_mut().filter(|avatar| avatar.id.is_some() && !avatar.modifier.is_active()) {
            avatar.dismiss(&mut self.world);
        }
        let unseen: Vec<InstanceId> =
            self.avatars.iter_mut().filter_map(|(&node, avatar)| avatar.is_edited().then_some(node)).collect();
        unseen.into_iter().for_each(|node| self.refresh(node));
        self.grabs.end_lost(&self.world);
        self.poll();
        if Engine::singleton().is_editor_hint() {
            self.follow_surroundings();
        }
    }

    /// Looks at one avatar at most, so that a crowd pays no more than one does.
    fn poll(&mut self) {
        let (next, seconds) = &mut self.polling;
        *seconds += self.avatars.first().map_or(0.0, |(_, avatar)| avatar.modifier.get_process_delta_time());
        if *next >= self.avatars.len() && *seconds >= POLLING_INTERVAL {
            (*next, *seconds) = (0, 0.0);
        }
        let mut left = self.avatars.iter_mut().enumerate().skip(*next);
        let Some((index, (&node, avatar))) = left.find(|(_, (_, avatar))| avatar.dresser.needs_polling) else {
            *next = usize::MAX;
            return;
        };
        *next = index + 1;
        avatar.is_stale = true;
        self.refresh(node);
    }
}
