//! A shooting range: in each lane a PhysBone hangs still, and something moves past it.

use glam::DVec3;
use tassel::description::{Collider, Description, Hand, HandCollider, Shape};
use tassel::*;

pub use crate::common::Backend;
use crate::common::exact;
use crate::scene::rigs::*;
use crate::scene::turn_between;

/// The node that carries a hand or a collider. It is the last of every rig here.
pub const CARRIER: usize = 3;
pub const BALL: Shape = Shape::Sphere { center: [0.0; 3], radius: 0.03 };

/// What moves, and how.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mover {
    RigCollider,
    WorldCollider,
    OwnHand,
    OwnGlobal,
    /// Another avatar's, by its pose.
    PosedHand,
    PosedGlobal,
    /// Another avatar's, by its placement.
    PlacedHand,
}

impl Mover {
    pub const ALL: [Self; 7] = [
        Self::RigCollider,
        Self::WorldCollider,
        Self::OwnHand,
        Self::OwnGlobal,
        Self::PosedHand,
        Self::PosedGlobal,
        Self::PlacedHand,
    ];
}

/// One continuous bone that hangs down from the origin, and has no radius.
pub fn target(length: f32) -> Description {
    physbone(&[[0.0, -length, 0.0]], |bone| bone.options.continuous = true)
}

pub fn with_hand(description: Description, shape: Shape) -> Description {
    edited(description, |rig| rig.hands = Some(vec![HandCollider::new(Hand::Left, add(rig, TOP, [0.0; 3]), shape)]))
}

pub fn with_global(description: Description, shape: Shape, edit: impl FnOnce(&mut Collider)) -> Description {
    edited(description, |rig| {
        let mut collider = Collider::new(add(rig, TOP, [0.0; 3]), shape);
        collider.global = true.into();
        edit(&mut collider);
        rig.add_collider(collider);
    })
}

/// The nodes of a [`target`], without its chain.
pub fn bystander() -> Description {
    strand(&[DOWN])
}

pub fn spawn(world: &mut World, description: &Description, position: DVec3) -> AvatarId {
    world.spawn(&Rig::compile(description).unwrap(), Placement::at(position.into())).unwrap()
}

/// The contacts of the last step that have not ended.
pub fn contacts(world: &mut World) -> Vec<Contact> {
    let open = |event: &Event| match event {
        Event::Contact(contact) if contact.phase != ContactPhase::Ended => Some(*contact),
        _ => None,
    };
    world.wait().unwrap().events().iter().filter_map(open).collect()
}

pub fn with_events() -> Settings {
    let mut settings = exact();
    settings.contact_events = true;
    settings
}

#[derive(Clone, Copy, Debug)]
pub struct Lane {
    pub mover: Mover,
    pub origin: DVec3,
    pub target: AvatarId,
    /// The avatar that has the mover, if that is not the world's.
    pub owner: AvatarId,
    pub collider: Option<ColliderId>,
    /// Whether the bone has been touched and turned.
    pub was_hit: bool,
}

pub struct Range {
    pub world: World,
    pub lanes: Vec<Lane>,
}

impl Range {
    pub fn new(backend: Backend, settings: Settings) -> Self {
        Self { world: backend.world(settings), lanes: Vec::new() }
    }

    /// Adds a lane whose mover starts at `position` from the bone's head, and returns its number.
    pub fn add(&mut self, mover: Mover, shape: Shape, length: f32, position: DVec3) -> usize {
        let origin = DVec3::Z * 20.0 * self.lanes.len() as f64;
        let (own, other) = match mover {
            Mover::RigCollider => (with_collider(target(length), shape, |_| {}), None),
            Mover::WorldCollider => (target(length), None),
            Mover::OwnHand => (with_hand(target(length), shape), None),
            Mover::OwnGlobal => (with_global(target(length), shape, |_| {}), None),
            Mover::PosedHand | Mover::PlacedHand => (target(length), Some(with_hand(bystander(), shape))),
            Mover::PosedGlobal => (target(length), Some(with_global(bystander(), shape, |_| {}))),
        };
        let target = spawn(&mut self.world, &own, origin);
        let owner = other.map_or(target, |other| spawn(&mut self.world, &other, origin));
        let start = Placement::at((origin + position).into());
        let collider =
            (mover == Mover::WorldCollider).then(|| self.world.add_collider(WorldCollider::new(shape), start).unwrap());
        self.lanes.push(Lane { mover, origin, target, owner, collider, was_hit: false });
        self.put(self.lanes.len() - 1, position);
        self.lanes.len() - 1
    }

    /// Moves a lane's mover to `position` from the bone's head.
    pub fn put(&mut self, lane: usize, position: DVec3) {
        let Lane { mover, origin, owner, collider, .. } = self.lanes[lane];
        let placement = Placement::at((origin + position).into());
        match (mover, collider) {
            (_, Some(collider)) => self.world.move_collider(collider, placement).unwrap(),
            (Mover::PlacedHand, _) => self.world.set_placement(owner, placement).unwrap(),
            _ => self.world.pose_mut(owner).unwrap()[CARRIER].translation = position.as_vec3().into(),
        }
    }

    pub fn step(&mut self, dt: f64) {
        self.world.step(dt).unwrap();
        for contact in contacts(&mut self.world) {
            let bone = self.world.wait().unwrap().pose(contact.avatar).unwrap().nth(ROOT).unwrap();
            let lane = self.lanes.iter_mut().find(|lane| lane.target == contact.avatar).unwrap();
            lane.was_hit |= turn_between(&Transform::IDENTITY, &bone) > 0.01;
        }
    }

    /// Runs so many frames of four ticks.
    pub fn wait(&mut self, frames: usize) {
        (0..frames).for_each(|_| self.step(4.0 / 60.0));
    }

    /// Fails if any lane's outcome is not `expected`, and names those lanes.
    #[track_caller]
    pub fn assert_hits(&self, case: impl std::fmt::Debug, expected: impl Fn(usize) -> bool) {
        let wrong = self.lanes.iter().enumerate().filter(|(number, lane)| lane.was_hit != expected(*number));
        let wrong: Vec<_> = wrong.map(|(number, lane)| (number, lane.mover, lane.was_hit)).collect();
        assert!(wrong.is_empty(), "{case:?}: these lanes were hit, or not, wrongly: {wrong:?}");
    }
}

/// Level with the tail of a bone of 0.1 m.
pub fn beside_tail(x: f64) -> DVec3 {
    DVec3::new(x, -0.1, 0.0)
}
