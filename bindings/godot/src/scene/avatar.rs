//! A modifier under a skeleton, and its avatar in the solver.

use std::sync::Arc;

use glam::{DAffine3, Vec3};
use godot::classes::node::ProcessThreadGroup;
use godot::classes::{Engine, Skeleton3D, SkeletonModifier3D};
use godot::prelude::*;
use tassel::{AvatarId, AvatarOptions, Detail, Placement, PoseMut, Teleport, Transform, World};

use super::dresser::Dresser;
use super::requests::{AvatarNode, Edits, Options};
use super::signals::Reported;
use super::time::Time;
use super::warnings::Warnings;
use crate::convert::{affine, decompose, placement, precise};
use crate::outfit::chains::named_chains;
use crate::skeleton::link::Link;
use crate::skeleton::watcher::Watcher;

/// [`World::cut`] or [`World::reset`].
pub type Jump = fn(&mut World, AvatarId) -> tassel::Result<()>;

pub struct Avatar {
    pub modifier: Gd<SkeletonModifier3D>,
    node: Box<dyn AvatarNode>,
    edits: Arc<Edits>,
    pub options: Options,
    pub dresser: Dresser,
    /// `None` until its first step, while it is inactive, and while it has no rig.
    pub id: Option<AvatarId>,
    /// It is out of the tree, and may have been freed. If it is back before the frame ends, it keeps its motion.
    pub has_left: bool,
    /// Has the next refresh look at its sources.
    pub is_stale: bool,
    /// The world's time when its modifier was last called with time.
    pub shown: Time,
    /// The skeletons that it hangs under, innermost first.
    pub outer_skeletons: Vec<Gd<Skeleton3D>>,
    is_in_sub_thread: bool,
    order_watcher: Watcher,
    modifiers_before: Vec<Gd<SkeletonModifier3D>>,
    is_held: bool,
    /// A script's call has started it since the last step, and that script may yet put it in its place.
    is_early: bool,
    /// What the step after the next must be told too.
    late_jump: Option<Jump>,
    /// What the simulator's `external_force` has added to the springs. `None` after a change of rig.
    force: Option<Vector3>,
    pub reported: Reported,
    pub warnings: Warnings,
}

impl Avatar {
    pub fn new(
        modifier: Gd<SkeletonModifier3D>,
        node: Box<dyn AvatarNode>,
        edits: Arc<Edits>,
        skeleton: Gd<Skeleton3D>,
    ) -> Self {
        edits.options.raise();
        Self {
            options: Options::default(),
            order_watcher: Watcher::new(skeleton.clone().upcast(), &["child_order_changed"]),
            dresser: Dresser::new(skeleton),
            modifier,
            node,
            edits,
            id: None,
            has_left: false,
            is_stale: true,
            shown: Time::default(),
            outer_skeletons: Vec::new(),
            is_in_sub_thread: false,
            modifiers_before: Vec::new(),
            is_held: false,
            is_early: false,
            late_jump: None,
            force: None,
            reported: Reported::default(),
            warnings: Warnings::default(),
        }
    }

    /// Takes in what has changed but the pose. Says whether the avatar needs a step before it has results again.
    pub fn refresh(&mut self, world: &mut World) -> bool {
        if self.edits.options.take() {
            self.options = self.node.options();
        }
        if self.order_watcher.take() {
            self.modifiers_before = self.dresser.modifiers_before(&self.modifier);
            self.is_stale |= self.dresser.needs_polling;
        }
        self.is_stale |= self.dresser.follow_bones() || self.dresser.has_lost_its_simulator();
        let is_redressed = self.is_edited() && self.look_at_sources();
        if self.id.is_some() && !self.can_swing() {
            self.dismiss(world);
        }
        let (true, Some(id), Some(rig)) = (is_redressed, self.id, self.dresser.rig()) else { return false };
        if !world.rig(id).is_ok_and(|worn| std::ptr::eq(worn.description(), rig.description())) {
            _ = world.swap_rig(id, rig);
            self.reported.end_contacts(self.modifier.instance_id_unchecked());
            self.force = None;
        }
        self.write_chain_weights(world);
        true
    }

    fn look_at_sources(&mut self) -> bool {
        self.is_stale = false;
        let upwards =
            || std::iter::successors(Some(self.dresser.skeleton.clone().upcast::<Node>()), |node| node.get_parent());
        self.outer_skeletons = upwards().skip(1).filter_map(|node| node.try_cast().ok()).collect();
        let group =
            upwards().map(|node| node.get_process_thread_group()).find(|&group| group != ProcessThreadGroup::INHERIT);
        self.is_in_sub_thread = group == Some(ProcessThreadGroup::SUB_THREAD);

        let is_redressed = self.dresser.dress(&self.node.sources());
        let mut warnings = self.dresser.warnings.clone();
        if self.is_in_sub_thread {
            warnings.insert(0, "its skeleton is processed in a sub-thread group, where it cannot swing".into());
        }
        self.warnings.set(&self.modifier.clone().upcast(), warnings);
        is_redressed
    }

    /// Whether a refresh has yet to look at its sources.
    pub fn is_edited(&mut self) -> bool {
        self.is_stale |= self.edits.sources.take();
        self.is_stale
    }

    pub fn can_swing(&self) -> bool {
        self.dresser.link.is_some() && !self.is_in_sub_thread && self.modifier.is_active()
    }

    /// Whether its pose can only be read within its own modifier's call.
    pub fn follows_a_modifier(&self) -> bool {
        self.modifiers_before.iter().any(|other| other.is_instance_valid() && other.is_active())
    }

    /// Adds it to the solver, if it is not there and can swing, and says whether it did.
    pub fn start(&mut self, world: &mut World) -> bool {
        let (None, Some(rig)) = (self.id, self.dresser.rig().filter(|_| self.can_swing())) else { return false };
        self.id = world.spawn(rig, Placement::IDENTITY).ok();
        self.force = Some(Vector3::ZERO);
        self.is_held = false;
        self.dresser.link.iter_mut().for_each(|link| link.forget_pose());
        self.write_chain_weights(world);
        self.write_pose(world);
        self.write_place(world);
        true
    }

    /// The same, for a script that asks before the first step.
    pub fn start_early(&mut self, world: &mut World) -> bool {
        let has_started = self.start(world);
        self.is_early |= has_started;
        has_started
    }

    /// Godot interpolates transforms before `_process`, so a jump that is made there shows only in the next frame's.
    pub fn announce(&mut self, world: &mut World, jump: Jump) -> Option<()> {
        jump(world, self.id?).ok()?;
        if self.dresser.skeleton.is_physics_interpolated_and_enabled() && !Engine::singleton().is_in_physics_frame() {
            self.late_jump = Some(jump);
        }
        Some(())
    }

    pub fn announce_late_jump(&mut self, world: &mut World) {
        if let (Some(jump), Some(id)) = (self.late_jump.take(), self.id) {
            _ = jump(world, id);
        }
    }

    pub fn dismiss(&mut self, world: &mut World) {
        if let Some(id) = self.id.take() {
            _ = world.despawn(id);
            self.reported.end_contacts(self.modifier.instance_id_unchecked());
        }
    }

    pub fn write_chain_weights(&self, world: &mut World) {
        let (Some(id), Some(rig)) = (self.id, self.dresser.rig()) else { return };
        for (name, weight) in self.node.chain_weights() {
            for (chain, _) in named_chains(rig).filter(|&(_, other)| other == name) {
                _ = world.input(id).and_then(|mut input| input.set_chain_weight(chain, weight));
            }
        }
    }

    pub fn write_pose(&mut self, world: &mut World) {
        self.with_pose(world, |link, skeleton, pose| link.read(skeleton, pose, false));
    }

    pub fn with_pose(&mut self, world: &mut World, work: impl FnOnce(&mut Link, &Gd<Skeleton3D>, &mut PoseMut)) {
        let Dresser { link, skeleton, .. } = &mut self.dresser;
        if let (Some(link), Some(mut pose)) = (link, self.id.and_then(|id| world.pose_mut(id).ok())) {
            work(link, skeleton, &mut pose);
        }
    }

    /// A scale of zero has no rotation, so the avatar then stays where it was.
    pub fn write_place(&mut self, world: &mut World) {
        let (Some(id), Some(link)) = (self.id, &self.dresser.link) else { return };
        let global = precise(self.dresser.skeleton.get_global_transform_interpolated());
        match (placement(global * link.to_skeleton), std::mem::take(&mut self.is_early)) {
            (Some(placement), true) => _ = world.teleport(id, placement, Teleport::Keep),
            (Some(placement), false) => _ = world.set_placement(id, placement),
            (None, _) => {}
        }
        let Ok(mut input) = world.input(id) else { return };
        let carrier = self.options.carrier.as_mut().filter(|node| node.is_instance_valid() && node.is_inside_tree());
        _ = input.set_carrier(carrier.and_then(|node| placement(precise(node.get_global_transform_interpolated()))));
        self.follow_simulator(world, id, global);
    }

    fn follow_simulator(&mut self, world: &mut World, id: AvatarId, global: DAffine3) {
        if self.dresser.has_lost_its_simulator() {
            return;
        }
        let force =
            self.dresser.simulator.as_ref().map_or(Vector3::ZERO, |(simulator, _)| simulator.get_external_force());
        if let (Some((_, followed)), Ok(mut pose)) = (&mut self.dresser.simulator, world.pose_mut(id)) {
            let first = pose.node_count() - followed.len();
            for (index, node) in followed.iter_mut().enumerate() {
                let local = global.inverse() * affine(node.get_global_transform_interpolated()).as_daffine3();
                // The simulator takes no notice of a collision's own scale.
                if local.is_finite() {
                    pose[first + index] =
                        Transform { scale: [1.0; 3], ..decompose(local.as_affine3a(), &Transform::IDENTITY) };
                }
            }
        }
        let (true, Some(rig)) = (self.force.replace(force) != Some(force), self.dresser.rig()) else { return };
        for (index, authored) in rig.description().springs.iter().enumerate() {
            _ = world.edit_spring(id, index, |spring| {
                for (joint, authored) in spring.joints.iter_mut().zip(&authored.joints) {
                    let sum =
                        Vec3::from(authored.gravity_direction) * authored.gravity_power + Vec3::from(force.to_array());
                    (joint.gravity_direction, joint.gravity_power) = match sum.normalize_and_length() {
                        _ if force == Vector3::ZERO => (authored.gravity_direction, authored.gravity_power),
                        (direction, power) => (direction.into(), power),
                    };
                }
            });
        }
    }

    /// A paused skeleton's avatar is held. Otherwise its level is a budget's to choose, if there is one.
    pub fn write_options(&mut self, world: &mut World, has_budget: bool) {
        let Some(id) = self.id else { return };
        let is_held = !self.dresser.skeleton.can_process();
        let was_held = std::mem::replace(&mut self.is_held, is_held);
        let Ok(old) = world.options(id) else { return };
        let mut options: AvatarOptions = old;
        options.filter = self.options.filter;
        options.keeps_detail = is_held || self.options.keep_detail;
        if options != old {
            _ = world.set_options(id, options);
        }
        let detail = if is_held { Detail::PAUSED } else { Detail::FULL };
        if (options.keeps_detail || was_held || !has_budget) && world.detail(id) != Ok(detail) {
            _ = world.set_detail(id, detail);
        }
    }

    /// Godot takes a modifier's changes back after each update, so even a sleeper's are written again.
    pub fn show(&mut self, world: &mut World) {
        let Dresser { link, skeleton, .. } = &mut self.dresser;
        if let (Some(id), Some(link)) = (self.id, link)
            && let Ok(driven) = world.wait().and_then(|results| results.driven(id))
        {
            link.write(skeleton, driven);
        }
    }
}
