//! What happens to each avatar of the built-in crowd.

use std::rc::Rc;

use anyhow::Result;
use glam::{DQuat, DVec3, Quat};
use tassel::description::{Hand, Shape};
use tassel::pose::Playable;
use tassel::{AvatarId, ChainId, Detail, GrabId, Grabber, Placement, Teleport, Transform, World};

use super::features::named;
use super::run_time::RunTime;
use crate::crowd::{Crowd, Member};
use crate::model::{Ending, Model};

#[derive(Clone, Copy)]
pub enum Scenario {
    IsCut,
    IsGrabbed,
    Teleports,
    GrabsItself,
    Rides,
    IsScaled,
    IsMirrored,
    IsGrabbedByNeighbour,
    LosesDetail,
    IsEdited,
    ChangesRig,
    IsFiltered,
    IsFarAway,
}

impl Scenario {
    /// Their number shares no factor with that of the models, so that every model gets every scenario.
    pub const ALL: [Self; 13] = [
        Self::IsCut,
        Self::IsGrabbed,
        Self::Teleports,
        Self::GrabsItself,
        Self::Rides,
        Self::IsScaled,
        Self::IsMirrored,
        Self::IsGrabbedByNeighbour,
        Self::LosesDetail,
        Self::IsEdited,
        Self::ChangesRig,
        Self::IsFiltered,
        Self::IsFarAway,
    ];
}

#[derive(Clone)]
pub struct AvatarScript {
    /// Its place in the crowd.
    index: usize,
    scenario: Scenario,
    grab: Option<GrabId>,
}

impl AvatarScript {
    pub fn new(index: usize, scenario: Scenario) -> Self {
        Self { index, scenario, grab: None }
    }

    pub fn apply(&mut self, world: &mut World, crowd: &mut Crowd, models: &[Rc<Model>], time: RunTime) -> Result<()> {
        let neighbour = crowd.members[self.index.saturating_sub(1)].id;
        let member = &mut crowd.members[self.index];
        let avatar = member.id;
        let placement = world.placement(member.id)?;
        let pulse = (3.0 * time.seconds()).sin();
        if member.model.animation.is_some() {
            world.input(avatar)?.set_playable_weight(Playable::Action, (0.5 + pulse as f32).clamp(0.0, 1.0))?;
        }
        match self.scenario {
            // Before and after ticks begin to fall between frames.
            Scenario::IsCut => cut(world, member, placement, time, [0.3, 0.87])?,
            Scenario::IsGrabbed => {
                let point = placement.transform_point([0.2 * pulse, 0.9, -0.5]);
                self.hold(world, member, Grabber::point(point), "Tail5", time)?;
                self.grab.map_or(Ok(()), |grab| world.move_grab(grab, point))?;
            }
            Scenario::GrabsItself => self.hold(world, member, Grabber::hand(avatar, Hand::Left), "Hair0_3", time)?,
            Scenario::IsGrabbedByNeighbour => {
                self.hold(world, member, Grabber::hand(neighbour, Hand::Right).snapping(), "Tail6", time)?;
            }
            Scenario::Teleports => teleport(world, avatar, placement, time)?,
            Scenario::Rides => {
                let lift = DVec3::new(0.0, 3.0 + 1.5 * pulse, 0.0);
                let turn = DQuat::from_rotation_y(pulse);
                let rotation = turn * DQuat::from_array(placement.rotation);
                let translation = member.home + lift + turn * (DVec3::from(placement.translation) - member.home);
                let mut input = world.input(avatar)?;
                input.set_carrier(Some(Placement::at((member.home + lift).into()).with_rotation(turn.into())))?;
                input.set_placement(Placement::at(translation.into()).with_rotation(rotation.into()))?;
            }
            Scenario::IsScaled => world.set_placement(avatar, placement.with_scale([1.25 + 0.2 * pulse; 3]))?,
            Scenario::IsMirrored => world.set_placement(avatar, placement.with_scale([-1.0, 1.0, 1.0]))?,
            Scenario::IsFarAway => world.set_placement(avatar, shifted(placement, DVec3::X * 50_000.0))?,
            Scenario::LosesDetail => {
                let levels = [Detail::every(2), Detail::every(4).without_colliders(), Detail::PAUSED, Detail::FULL];
                for (_, level) in [0.15, 0.35, 0.55, 0.65].into_iter().zip(levels).filter(|(at, _)| time.is(*at)) {
                    world.set_detail(avatar, level)?;
                }
            }
            Scenario::IsEdited => edit(world, member, time)?,
            Scenario::ChangesRig if time.is(0.4) => {
                // Three models on has the other force model, and other chains.
                change_rig(world, member, &models[(self.index + 3) % models.len()], time)?;
            }
            Scenario::IsFiltered if time.is(0.0) => {
                let mut options = world.options(avatar)?;
                options.filter.mask = 1;
                world.set_options(avatar, options)?;
            }
            Scenario::ChangesRig | Scenario::IsFiltered => {}
        }
        Ok(())
    }

    /// Grabs a node, lets go, grabs it again, leaves it posed, and releases the pose. Then it holds it once more, while
    /// the world smooths.
    fn hold(&mut self, world: &mut World, member: &Member, grabber: Grabber, node: &str, time: RunTime) -> Result<()> {
        let node = named(member.model.rig.description(), node);
        let rig = &member.model.rig;
        if matches!(rig.chain_of(node), Some(ChainId::Spring(at)) if !rig.description().springs[at].allow_grabbing.others)
        {
            return Ok(());
        }
        // A hand's other grab, or a change of its avatar's rig, ends this one.
        self.grab = self.grab.filter(|&grab| world.grabbed(grab).is_ok());
        if time.is(0.1) || time.is(0.45) || time.is(0.82) {
            let grabber = if self.index.is_multiple_of(3) { grabber.firm() } else { grabber };
            self.grab = world.grab_node(grabber, member.id, node)?;
        }
        if let Some(grab) = self.grab.take_if(|_| time.is(0.3) || time.is([0.9, 0.97][self.index / 2 % 2])) {
            world.release(grab)?;
        }
        if let Some(grab) = self.grab.take_if(|_| time.is(0.6)) {
            world.release_posed(grab)?;
        }
        if time.is(0.75) {
            world.release_poses(member.id, None)?;
        }
        Ok(())
    }
}

fn shifted(placement: Placement, offset: DVec3) -> Placement {
    Placement { translation: (DVec3::from(placement.translation) + offset).into(), ..placement }
}

/// Keeping its chains, resetting them, and by a jump that the world notices.
fn teleport(world: &mut World, avatar: AvatarId, placement: Placement, time: RunTime) -> Result<()> {
    let jumps = [(0.2, 2.0, Some(Teleport::Keep)), (0.4, 4.0, Some(Teleport::Reset)), (0.6, 9.0, None)];
    let Some(&(at, height, chains)) = jumps.iter().rfind(|(at, ..)| time.is_past(*at)) else { return Ok(()) };
    let placement = shifted(placement, DVec3::Y * height);
    Ok(match chains.filter(|_| time.is(at)) {
        Some(chains) => world.teleport(avatar, placement, chains),
        None => world.set_placement(avatar, placement),
    }?)
}

/// Between the two shares of the run it sits turned, a step away.
fn cut(world: &mut World, member: &Member, placement: Placement, time: RunTime, shares: [f64; 2]) -> Result<()> {
    let mut input = world.input(member.id)?;
    if shares.into_iter().any(|share| time.is(share)) {
        input.cut();
        let top = member.model.rig.description().nodes[0].rest;
        let seated = Transform::from_translation([0.1, 0.3, 0.0]).with_rotation(Quat::from_rotation_y(2.0).into());
        input.pose_mut().set(0, if time.is(shares[0]) { seated } else { top })?;
    }
    let step = if time.is_past(shares[0]) && !time.is_past(shares[1]) { 0.3 } else { 0.0 };
    Ok(input.set_placement(shifted(placement, DVec3::Z * step))?)
}

/// Retunes some chains and a collider, turns others off for a while, and then fades some.
fn edit(world: &mut World, member: &Member, time: RunTime) -> Result<()> {
    let avatar = member.id;
    let description = member.model.rig.description();
    if time.is(0.9) {
        world.reset(avatar)?;
    }
    if time.is(0.7) {
        let mut input = world.input(avatar)?;
        input.set_weight(0.8)?;
        member.model.rig.chains().step_by(4).try_for_each(|(chain, _)| input.set_chain_weight(chain, 0.5))?;
    }
    if !time.is(0.25) && !time.is(0.55) {
        return Ok(());
    }
    let enabled = time.is(0.55);
    for index in 0..description.springs.len() {
        world.edit_spring(avatar, index, |spring| {
            spring.options.enabled = enabled || index % 3 != 0;
            spring.joints.iter_mut().for_each(|joint| joint.stiffness *= 1.3);
        })?;
    }
    for index in 0..description.physbones.len() {
        world.edit_physbone(avatar, index, |bone| {
            bone.options.enabled = enabled || index % 3 != 0;
            bone.reset_when_disabled = index % 2 == 0;
            bone.pull.value *= 1.3;
        })?;
    }
    world.edit_collider(avatar, 0, |head| head.shape = Shape::Sphere { center: [0.0, 0.09, 0.0], radius: 0.1 })?;
    world.edit_collider(avatar, 2, |spine| spine.enabled = enabled)?;
    if !description.twists.is_empty() {
        world.edit_twist(avatar, 0, |twist| twist.enabled = enabled)?;
    }
    Ok(())
}

fn change_rig(world: &mut World, member: &mut Member, model: &Rc<Model>, time: RunTime) -> Result<()> {
    world.swap_rig(member.id, &model.rig)?;
    world.set_animation(member.id, model.animation.as_ref())?;
    member.model = model.clone();
    let mut input = world.input(member.id)?;
    let mut times = model.layer_times(time.seconds() + member.phase, Ending::Loops).enumerate();
    Ok(times.try_for_each(|(layer, seconds)| input.set_layer_time(layer, seconds))?)
}
