//! One avatar with one chain, in a world of its own.

use std::f64::consts::TAU;

use glam::{DQuat, DVec3};
use tassel::description::{Description, PhysBone, Shape, Spring, SpringJoint};
use tassel::*;

pub use crate::common::Backend;
pub use crate::playground::TICK;

pub const TOP: usize = 0;
pub const BONE: usize = 1;
pub const TIP: usize = 2;
/// The lag of [`spring`] at half a metre a second, in degrees.
pub const WALKING_LAG: f64 = 11.31;

#[track_caller]
pub fn assert_near(found: f64, wanted: f64, tolerance: f64) {
    assert!((found - wanted).abs() <= tolerance, "{found} is not within {tolerance} of {wanted}");
}

pub fn with<T>(mut value: T, change: impl FnOnce(&mut T)) -> T {
    change(&mut value);
    value
}

/// So many bones of 0.1 m, hanging from a top node at the origin.
fn skeleton(bones: usize) -> Description {
    let mut description = Description::default();
    description.add_node("top", None, Transform::IDENTITY);
    for bone in 0..=bones {
        let offset = Transform::from_translation([0.0, if bone == 0 { 0.0 } else { -0.1 }, 0.0]);
        description.add_node(format!("bone{bone}"), Some(bone), offset);
    }
    description
}

/// A VRM spring with stiffness 1 and drag 0.4, before `tune`.
pub fn chain(bones: usize, tune: impl Fn(&mut SpringJoint)) -> Description {
    let mut spring = Spring::through(BONE..=BONE + bones);
    spring.joints.iter_mut().for_each(|joint| joint.drag = 0.4);
    spring.joints.iter_mut().for_each(tune);
    with(skeleton(bones), |description| description.springs.push(spring))
}

pub fn spring() -> Description {
    chain(1, |_| {})
}

pub fn physbone(tune: impl FnOnce(&mut PhysBone)) -> Description {
    with(skeleton(1), |description| description.physbones.push(with(PhysBone::new(BONE), tune)))
}

pub fn sideways_gravity(joint: &mut SpringJoint) {
    (joint.gravity_power, joint.gravity_direction) = (0.5, [1.0, 0.0, 0.0]);
}

pub fn ball(radius: f32) -> WorldCollider {
    WorldCollider::new(Shape::Sphere { center: [0.0; 3], radius })
}

/// Keeps tails on the +X side of its placement.
pub fn wall() -> WorldCollider {
    WorldCollider::new(Shape::Plane { point: [0.0; 3], normal: [1.0, 0.0, 0.0] })
}

pub fn along_x(x: f64) -> Placement {
    Placement::at([x, 0.0, 0.0])
}

pub fn walk(time: f64) -> Placement {
    along_x(0.5 * time)
}

pub fn sway(time: f64) -> Placement {
    along_x(0.1 * (TAU * time).sin())
}

/// The largest change from one value to the next.
pub fn largest_step(values: &[f64]) -> f64 {
    largest_gap(values, &values[1..])
}

pub fn largest_gap(first: &[f64], second: &[f64]) -> f64 {
    first.iter().zip(second).map(|(a, b)| (a - b).abs()).max_by(f64::total_cmp).unwrap()
}

pub struct Bench {
    pub world: World,
    pub avatar: AvatarId,
    pub time: f64,
    pub frame_length: f64,
}

impl Bench {
    pub fn new(backend: Backend, settings: Settings, description: &Description) -> Self {
        let mut world = backend.world(settings);
        let avatar = world.spawn(&Rig::compile(description).unwrap(), Placement::IDENTITY).unwrap();
        world.step(0.0).unwrap();
        Self { world, avatar, time: 0.0, frame_length: TICK }
    }

    /// Moves the avatar along `path`, and returns its [`angle`](Self::angle) on each frame.
    pub fn follow(&mut self, frames: usize, path: impl Fn(f64) -> Placement) -> Vec<f64> {
        let frame = |_| {
            self.time += self.frame_length;
            self.world.set_placement(self.avatar, path(self.time)).unwrap();
            self.world.step(self.frame_length).unwrap();
            self.angle()
        };
        (0..frames).map(frame).collect()
    }

    /// Returns the angle at the end.
    pub fn stand(&mut self, frames: usize) -> f64 {
        (0..frames).for_each(|_| self.world.step(self.frame_length).unwrap());
        self.angle()
    }

    /// How far the first bone has swung towards +X of its parent, in degrees.
    pub fn angle(&mut self) -> f64 {
        self.angle_of(self.avatar, BONE)
    }

    pub fn angle_of(&mut self, avatar: AvatarId, node: usize) -> f64 {
        let local = self.results().pose(avatar).unwrap().nth(node).unwrap();
        let direction = DQuat::from_array(local.rotation.map(f64::from)).normalize() * DVec3::NEG_Y;
        direction.x.atan2(-direction.y).to_degrees()
    }

    pub fn position(&mut self, node: usize) -> DVec3 {
        let avatar = self.avatar;
        self.results().node_matrix(avatar, node).unwrap().map(|row| row[3]).into()
    }

    pub fn is_asleep(&mut self) -> bool {
        let avatar = self.avatar;
        self.results().is_asleep(avatar).unwrap()
    }

    pub fn is_flexible(&mut self) -> bool {
        self.results().statistics().flexible_avatars > 0
    }

    pub fn results(&mut self) -> Results<'_> {
        self.world.wait().unwrap()
    }

    pub fn change_settings(&mut self, change: impl FnOnce(&mut Settings)) {
        self.world.set_settings(with(self.world.settings(), change)).unwrap();
    }

    pub fn change_options(&mut self, change: impl FnOnce(&mut AvatarOptions)) {
        self.world.set_options(self.avatar, with(self.world.options(self.avatar).unwrap(), change)).unwrap();
    }

    pub fn edit_spring(&mut self, edit: impl FnOnce(&mut Spring)) {
        self.world.edit_spring(self.avatar, 0, edit).unwrap();
    }

    pub fn add(&mut self, collider: WorldCollider, position: [f64; 3]) -> ColliderId {
        self.world.add_collider(collider, Placement::at(position)).unwrap()
    }
}
