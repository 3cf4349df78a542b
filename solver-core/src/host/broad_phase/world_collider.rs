//! Colliders that belong to the world.

use glam::DVec3;
use tassel_model::check;
use tassel_model::clone_by_field;
use tassel_model::description::Shape;
use tassel_model::error::{Result, invalid};
use tassel_model::placement::Placement;

use super::lookback::Lookback;
use crate::host::clock::Ticks;
use crate::host::frame::FrameInput;
use crate::host::options::Filter;
use crate::host::space::{AvatarSpace, Rigid};
use crate::host::trail::{Moment, Trail};
use crate::host::way::Ball;
use crate::layout::{PackedShape, SHAPE_INSIDE, SHAPE_TAILS_ONLY};
use crate::shapes::{WorldShape, pack_shape};

/// A floor, a prop or any other collider that is no avatar's.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WorldCollider {
    /// In its own space, which a [`Placement`] puts in the world.
    pub shape: Shape,
    /// Keeps bones inside a sphere or capsule instead of outside. Default false.
    pub inside: bool,
    /// Tests only a PhysBone's tail, not the whole bone. Default false.
    pub bones_as_spheres: bool,
    /// Which avatars it touches. Default all.
    pub filter: Filter,
    /// Orders colliders at equal distances; equal keys go by id. Default 0.
    pub key: u64,
    /// Default true.
    pub enabled: bool,
}

impl WorldCollider {
    /// An enabled collider that keeps all bones outside.
    pub fn new(shape: Shape) -> Self {
        Self { shape, inside: false, bones_as_spheres: false, filter: Filter::ALL, key: 0, enabled: true }
    }
}

/// Refuses a shape that is not finite, and a plane without a normal.
pub fn check_world_collider(collider: &WorldCollider) -> Result<()> {
    check::shape(&collider.shape).map_err(|cause| invalid("world collider", cause))
}

/// A world collider and its motion.
#[derive(Debug, PartialEq)]
pub struct MovingCollider {
    pub collider: WorldCollider,
    /// Where the engine has put it, and where it is on this frame and the last.
    pub wanted: Placement,
    pub now: Placement,
    pub before: Placement,
    pub trail: Trail<Placement>,
    /// Whether it has been disabled at any time since the last frame began.
    pub was_disabled: bool,
}

clone_by_field!(MovingCollider { collider, wanted, now, before, trail, was_disabled });

impl MovingCollider {
    pub fn new(collider: WorldCollider, placement: Placement) -> Self {
        let mut trail = Trail::default();
        trail.reserve();
        Self { collider, wanted: placement, now: placement, before: placement, trail, was_disabled: !collider.enabled }
    }

    /// Changes its shape or settings. That is no motion: it is swept as if it had always been so.
    pub fn edit(&mut self, collider: WorldCollider) {
        self.collider = collider;
        self.was_disabled |= !collider.enabled;
    }

    /// Starts a frame. A jump of more than `teleport_distance` sweeps nothing, nor does the way to where it is enabled.
    pub(super) fn advance(&mut self, frame: &FrameInput) {
        if !self.is_settled() {
            let ends = [self.before, self.now];
            self.trail.record(&frame.ticks.start, |time| placement_at(&ends, time));
        }
        let distance = DVec3::from(self.wanted.translation).distance(self.now.translation.into());
        let was_disabled = std::mem::replace(&mut self.was_disabled, !self.collider.enabled);
        self.before = std::mem::replace(&mut self.now, self.wanted);
        if was_disabled || distance > frame.settings.teleport_distance.into() {
            self.before = self.now;
            self.trail.forget();
        }
    }

    /// Whether it has stood still for as long as it remembers.
    pub(super) fn is_settled(&self) -> bool {
        self.before == self.now && self.trail.is_empty()
    }

    /// Whether it may have come some way since the world's last tick: up to the last frame, and up to this one.
    pub(super) fn stirred(&self) -> [bool; 2] {
        let had_stirred = self.trail.get(0).is_some_and(|placement| *placement != self.before);
        [had_stirred, had_stirred || self.before != self.now]
    }

    /// Changes whenever it touches bones differently.
    pub(super) fn stamp(&self) -> u64 {
        self.placed(&self.now).stamp()
    }

    /// Planes and insides reach without end.
    pub(super) fn is_endless(&self) -> bool {
        self.packed().is_endless()
    }

    /// Holds it in this frame and within `lookback`, and so all the straight ways between.
    pub(super) fn swept_ball(&self, ticks: &Ticks, lookback: Lookback) -> Ball {
        let [before, now] = [&self.before, &self.now].map(|placement| self.placed(placement));
        let center = WorldShape::middle(&before, &now);
        let earlier = self.trail.latest(lookback.ticks()).iter().map(|placement| self.placed(placement));
        // One that turns is not on a straight way at the ticks within a frame.
        let shapes = [before, now].into_iter().chain(self.at_ticks(ticks)).chain(earlier);
        Ball { center, radius: shapes.map(|shape| shape.reach_from(center)).fold(0.0, f64::max) }
    }

    /// The nearest that `point` is in this frame to what an endless collider keeps bones out of.
    pub(super) fn clearance(&self, point: DVec3, ticks: &Ticks) -> f64 {
        self.at_ticks(ticks).map(|shape| shape.clearance(point)).fold(self.placed(&self.now).clearance(point), f64::min)
    }

    /// Its shape in an avatar's space.
    pub(super) fn seen_from(&self, space: &AvatarSpace, moment: Moment) -> PackedShape {
        let placement = match moment {
            Moment::InFrame(time) => placement_at(&[self.before, self.now], time),
            Moment::Past(entry) => *self.trail.get(entry).unwrap_or(&self.before),
        };
        self.placed(&placement).in_space(space.axes_from_world(), space.in_world().position, 1.0 / space.size.max(1e-9))
    }

    /// Its shapes at this frame's ticks, if it moves.
    fn at_ticks(&self, ticks: &Ticks) -> impl Iterator<Item = WorldShape> {
        let count = if self.before == self.now { 0 } else { ticks.count };
        (0..count).map(|tick| self.placed(&placement_at(&[self.before, self.now], ticks.time(tick + 1))))
    }

    fn packed(&self) -> PackedShape {
        pack_shape(&self.collider.shape)
            .with_flag(SHAPE_INSIDE, self.collider.inside)
            .with_flag(SHAPE_TAILS_ONLY, self.collider.bones_as_spheres)
    }

    fn placed(&self, placement: &Placement) -> WorldShape {
        WorldShape::place(self.packed(), placement)
    }
}

/// At `time`, from 0 at `before` to 1 at `now`.
#[inline]
fn placement_at([before, now]: &[Placement; 2], time: f64) -> Placement {
    if time == 1.0 || before == now {
        return *now;
    }
    let rigid = Rigid::of(before).lerp(&Rigid::of(now), time);
    let scale = DVec3::from(before.scale).lerp(now.scale.into(), time);
    Placement { translation: rigid.position.into(), rotation: rigid.rotation.to_array(), scale: scale.into() }
}
