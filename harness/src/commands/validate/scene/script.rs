//! What happens to the built-in crowd's world as the run goes on.

use std::rc::Rc;

use anyhow::Result;
use glam::DVec3;
use tassel::description::Shape;
use tassel::{ColliderId, Filter, Placement, Smoothing, World, WorldCollider};

use super::roles::{Actor, Role};
use crate::crowd::Crowd;
use crate::model::Model;

/// Still avatars stand this far above the others, where no hand keeps them awake.
const BALCONY: f64 = 20.0;
/// Every so many avatars have a moving prop.
const AVATARS_PER_PROP: usize = 5;

/// A frame's place in the run. Events are set at shares of the run, so that a short one has them all.
#[derive(Clone, Copy)]
pub struct Moment {
    frame: u64,
    frames: u64,
}

impl Moment {
    fn frame_at(self, share: f64) -> u64 {
        (share * self.frames as f64).ceil() as u64
    }

    pub fn is(self, share: f64) -> bool {
        self.frame == self.frame_at(share)
    }

    pub fn is_past(self, share: f64) -> bool {
        self.frame >= self.frame_at(share)
    }

    pub fn seconds(self) -> f64 {
        self.frame as f64 / 60.0
    }
}

#[derive(Clone)]
pub struct Script {
    models: Vec<Rc<Model>>,
    frames: u64,
    actors: Vec<Actor>,
    /// Each circles a point.
    props: Vec<(ColliderId, DVec3)>,
}

impl Script {
    pub fn new(models: &[Rc<Model>], frames: u64) -> Self {
        Self { models: models.to_vec(), frames, actors: Vec::new(), props: Vec::new() }
    }

    pub fn set_up(&mut self, world: &mut World, crowd: &mut Crowd) -> Result<()> {
        let floor = WorldCollider::new(Shape::Plane { point: [0.0, 0.58, 0.0], normal: [0.0, 1.0, 0.0] });
        world.add_collider(floor, Placement::IDENTITY)?;
        for (index, member) in crowd.members.iter_mut().enumerate() {
            if member.model.animation.is_none() {
                member.home.y = BALCONY;
                world.warm_up(member.id, 120)?;
                continue;
            }
            self.actors.push(Actor::new(index, Role::ALL[index % Role::ALL.len()]));
            if index % AVATARS_PER_PROP == 0 {
                let center = member.home + DVec3::Y * [0.75, 1.3][self.props.len() % 2];
                self.props.push((world.add_collider(prop(self.props.len()), orbit(center, 0.0))?, center));
            }
        }
        Ok(())
    }

    /// Adds this frame's events to what the crowd has written. Returns the frame's length in ticks.
    pub fn direct(&mut self, world: &mut World, crowd: &mut Crowd, frame: u64) -> Result<f64> {
        let moment = Moment { frame, frames: self.frames };
        for &(prop, center) in &self.props {
            world.move_collider(prop, orbit(center, moment.seconds()))?;
        }
        self.actors.iter_mut().try_for_each(|actor| actor.act(world, crowd, &self.models, moment))?;

        // The first half is calm, since wind wakes everyone.
        let mut settings = world.settings();
        if moment.is(0.5) {
            (settings.wind, settings.gust_strength, settings.gust_frequency) = ([0.15, 0.0, 0.08], 0.8, 2.0);
        }
        if moment.is(0.7) {
            (settings.contact_correction, settings.contact_slop, settings.max_contact_push) = (0.8, 0.001, 0.03);
            settings.contact_passes = 2;
        }
        for (share, smoothing) in [(0.85, Smoothing::Interpolate), (0.92, Smoothing::Extrapolate)] {
            settings.smoothing = if moment.is(share) { smoothing } else { settings.smoothing };
        }
        world.set_settings(settings)?;
        // From here on ticks fall between frames, so poses are interpolated and smoothing has something to do.
        Ok(if moment.is(0.8) { 1.5 } else { 1.0 })
    }
}

fn prop(index: usize) -> WorldCollider {
    let ball = Shape::Sphere { center: [0.0; 3], radius: 0.1 };
    let bar = Shape::Capsule { start: [-0.15, 0.0, 0.0], end: [0.15, 0.05, 0.0], radius: 0.05 };
    let mut prop = WorldCollider::new(if index.is_multiple_of(3) { bar } else { ball });
    prop.bones_as_spheres = index % 4 == 1;
    prop.filter = Filter { group: 1 << (index % 2), mask: u32::MAX };
    prop
}

fn orbit(center: DVec3, seconds: f64) -> Placement {
    let turn = glam::DQuat::from_rotation_y(2.0 * seconds);
    Placement::at((center + turn * DVec3::Z * 0.4).into()).with_rotation(turn.into())
}
