//! An avatar's way through the world: its placement at each tick, carriers and teleports.

use glam::{DAffine3, DMat3, DVec3};

use crate::Placement;
use crate::placement::Rigid;
use crate::settings::{Settings, Teleport};

/// An avatar smaller than this has no space of its own to simulate motion in.
const SMALLEST: f64 = 1e-9;
/// A move of more than this in a tick, in the avatar's own units, adds no inertia: f32 could not hold it.
const FARTHEST: f64 = 1e4;

/// The space that an avatar is simulated in, at one moment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stance {
    /// Relative to the carrier, if there is one.
    pub local: Rigid,
    /// The largest axis of its scale.
    pub size: f64,
    /// The signs of its scale.
    pub mirror: DVec3,
    pub carrier: Option<Rigid>,
}

impl Stance {
    #[inline]
    pub fn new(placement: &Placement, carrier: Option<&Placement>) -> Self {
        let scale = DVec3::from(placement.scale);
        let (own, carrier) = (Rigid::of(placement), carrier.map(Rigid::of));
        Self {
            local: carrier.map_or(own, |carrier| carrier.relative(&own)),
            size: scale.abs().max_element(),
            mirror: DVec3::select(scale.cmplt(DVec3::ZERO), DVec3::NEG_ONE, DVec3::ONE),
            carrier,
        }
    }

    #[inline]
    pub fn in_world(&self) -> Rigid {
        self.carrier.map_or(self.local, |carrier| carrier.then(&self.local))
    }

    #[inline]
    pub fn is_vanished(&self) -> bool {
        self.size < SMALLEST
    }

    /// The stance at `time`, from 0 here to 1 at `next`.
    #[inline]
    pub fn towards(&self, next: &Self, time: f64) -> Self {
        if time == 1.0 {
            return *next;
        }
        Self {
            local: self.local.lerp(&next.local, time),
            size: self.size + (next.size - self.size) * time.max(0.0),
            mirror: next.mirror,
            carrier: next.carrier.map(|carrier| self.carrier.unwrap_or(carrier).lerp(&carrier, time)),
        }
    }

    /// Takes what stands still on the carrier from the space of `last` to this one. A change of size moves nothing.
    #[inline]
    pub fn carry_from(&self, last: &Rigid) -> DAffine3 {
        let change = self.local.relative(last);
        if self.is_vanished()
            || self.local == *last
            || change.position.length_squared() > (FARTHEST * self.size).powi(2)
        {
            return DAffine3::IDENTITY;
        }
        self.mirrored(change, self.mirror, 1.0)
    }

    /// From a space with this `size` and `mirror`, which stands at `other` in the world, to this one.
    #[inline]
    pub fn receive(&self, other: &Rigid, size: f64, mirror: DVec3) -> DAffine3 {
        self.mirrored(self.in_world().relative(other), mirror, size / self.size.max(SMALLEST))
    }

    /// From the world's axes to the avatar's.
    #[inline]
    pub fn axes_from_world(&self) -> DMat3 {
        let turn = DMat3::from_quat(self.in_world().rotation.conjugate());
        DMat3::from_cols(turn.x_axis * self.mirror, turn.y_axis * self.mirror, turn.z_axis * self.mirror)
    }

    /// Where a point of the avatar's space lies in the world.
    #[inline]
    pub fn point_in_world(&self, point: DVec3) -> DVec3 {
        let world = self.in_world();
        world.position + world.rotation * (point * self.mirror * self.size)
    }

    #[inline]
    fn mirrored(&self, change: Rigid, other_mirror: DVec3, scale: f64) -> DAffine3 {
        let (turn, scale) = (DMat3::from_quat(change.rotation), other_mirror * scale);
        let column = |axis: DVec3, scale: f64| axis * self.mirror * scale;
        let translation = change.position * self.mirror * (1.0 / self.size.max(SMALLEST));
        DAffine3::from_cols(
            column(turn.x_axis, scale.x),
            column(turn.y_axis, scale.y),
            column(turn.z_axis, scale.z),
            translation,
        )
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Path {
    /// Whether the engine has changed the placement or the carrier since the last frame.
    pub moved: bool,
    /// The carrier is another thing than on the last frame.
    pub boarded: bool,
    pub jump: Option<Teleport>,
    pub placement: Placement,
    pub carrier: Option<Placement>,
    pub before: Stance,
    pub now: Stance,
    pub last_tick: Stance,
}

impl Path {
    pub fn new(placement: Placement, carrier: Option<Placement>) -> Self {
        let stance = Stance::new(&placement, carrier.as_ref());
        Self {
            moved: false,
            boarded: false,
            jump: None,
            placement,
            carrier,
            before: stance,
            now: stance,
            last_tick: stance,
        }
    }

    #[inline]
    pub fn place(&mut self, placement: Placement) {
        self.moved |= placement != self.placement;
        self.placement = placement;
    }

    pub fn set_carrier(&mut self, carrier: Option<Placement>) {
        self.boarded |= carrier.is_some() != self.carrier.is_some();
        self.moved |= carrier != self.carrier;
        self.carrier = carrier;
    }

    /// Starts a frame, and returns the teleport that happens in it.
    #[inline]
    pub fn begin_frame(&mut self, settings: &Settings) -> Option<Teleport> {
        self.before = self.now;
        if !std::mem::take(&mut self.moved) {
            return self.jump.take();
        }
        self.now = Stance::new(&self.placement, self.carrier.as_ref());
        if std::mem::take(&mut self.boarded) {
            for stance in [&mut self.before, &mut self.last_tick] {
                let world = stance.in_world();
                stance.local = self.now.carrier.map_or(world, |carrier| carrier.relative(&world));
                stance.carrier = self.now.carrier;
            }
        }
        let limit = f64::from(settings.teleport_distance);
        let far = self.now.local.position.distance_squared(self.before.local.position) > limit * limit;
        let jump = self.jump.take().or(far.then_some(settings.teleport));
        if jump.is_some() {
            let local = self.now.local.then(&self.before.local.relative(&self.last_tick.local));
            self.last_tick = Stance { local: Rigid { rotation: local.rotation.normalize(), ..local }, ..self.now };
            self.before = self.now;
        }
        jump
    }
}
