//! What happens to the built-in crowd's world as the run goes on.

use std::rc::Rc;

use anyhow::Result;
use glam::DVec3;
use tassel::description::Shape;
use tassel::{ColliderId, Filter, Placement, Smoothing, World, WorldCollider};

use super::run_time::RunTime;
use super::scenarios::{AvatarScript, Scenario};
use crate::crowd::Crowd;
use crate::model::Model;

/// Still avatars stand this far above the others, where no hand keeps them awake.
const STILL_HEIGHT: f64 = 20.0;
/// Every so many avatars have a moving world collider.
const AVATARS_PER_COLLIDER: usize = 5;

#[derive(Clone)]
pub struct Script {
    models: Vec<Rc<Model>>,
    frames: u64,
    avatars: Vec<AvatarScript>,
    /// Each circles a point.
    colliders: Vec<(ColliderId, DVec3)>,
}

impl Script {
    pub fn new(models: &[Rc<Model>], frames: u64) -> Self {
        Self { models: models.to_vec(), frames, avatars: Vec::new(), colliders: Vec::new() }
    }

    pub fn set_up(&mut self, world: &mut World, crowd: &mut Crowd) -> Result<()> {
        let floor = WorldCollider::new(Shape::Plane { point: [0.0, 0.58, 0.0], normal: [0.0, 1.0, 0.0] });
        world.add_collider(floor, Placement::IDENTITY)?;
        for (index, member) in crowd.members.iter_mut().enumerate() {
            if member.model.animation.is_none() {
                member.home.y = STILL_HEIGHT;
                world.warm_up(member.id, 120)?;
                continue;
            }
            self.avatars.push(AvatarScript::new(index, Scenario::ALL[index % Scenario::ALL.len()]));
            if index % AVATARS_PER_COLLIDER == 0 {
                let center = member.home + DVec3::Y * [0.75, 1.3][self.colliders.len() % 2];
                self.colliders
                    .push((world.add_collider(world_collider(self.colliders.len()), orbit(center, 0.0))?, center));
            }
        }
        Ok(())
    }

    /// Adds this frame's events to what the crowd has written. Returns the frame's length in ticks.
    pub fn apply(&mut self, world: &mut World, crowd: &mut Crowd, frame: u64) -> Result<f64> {
        let time = RunTime { frame, frames: self.frames };
        for &(collider, center) in &self.colliders {
            world.move_collider(collider, orbit(center, time.seconds()))?;
        }
        self.avatars.iter_mut().try_for_each(|avatar| avatar.apply(world, crowd, &self.models, time))?;

        // The first half is calm, since wind wakes everyone.
        let mut settings = world.settings();
        if time.is(0.5) {
            settings.wind = [0.15, 0.0, 0.08];
            settings.gust_strength = 0.8;
            settings.gust_frequency = 2.0;
        }
        if time.is(0.7) {
            settings.contact_correction = 0.8;
            settings.contact_slop = 0.001;
            settings.max_contact_push = 0.03;
            settings.contact_passes = 2;
        }
        for (share, smoothing) in [(0.85, Smoothing::Interpolate), (0.92, Smoothing::Extrapolate)] {
            settings.smoothing = if time.is(share) { smoothing } else { settings.smoothing };
        }
        world.set_settings(settings)?;
        // From here on ticks fall between frames, so poses are interpolated and smoothing has something to do.
        Ok(if time.is(0.8) { 1.5 } else { 1.0 })
    }
}

fn world_collider(index: usize) -> WorldCollider {
    let ball = Shape::Sphere { center: [0.0; 3], radius: 0.1 };
    let bar = Shape::Capsule { start: [-0.15, 0.0, 0.0], end: [0.15, 0.05, 0.0], radius: 0.05 };
    let mut collider = WorldCollider::new(if index.is_multiple_of(3) { bar } else { ball });
    collider.bones_as_spheres = index % 4 == 1;
    collider.filter = Filter { group: 1 << (index % 2), mask: u32::MAX };
    collider
}

fn orbit(center: DVec3, seconds: f64) -> Placement {
    let turn = glam::DQuat::from_rotation_y(2.0 * seconds);
    Placement::at((center + turn * DVec3::Z * 0.4).into()).with_rotation(turn.into())
}
