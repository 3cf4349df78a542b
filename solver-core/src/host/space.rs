//! The space that an avatar is simulated in, and the way between it and the world.

use glam::{DAffine3, DMat3, DQuat, DVec3};
use tassel_model::placement::{Placement, PlacementExt};
use tassel_model::settings::Settings;

use crate::layout::{RigidMotion, TickSpace};

/// An avatar smaller than this has no space of its own to simulate motion in.
const SMALLEST: f64 = 1e-9;
/// A move of more than this in a tick, in the avatar's own units, adds no inertia: f32 could not hold it.
const FARTHEST: f64 = 1e4;
/// The cosine of half of the sharpest turn in a tick that is swept, which is 60°. A sweep is a straight line in the
/// avatar's space, so in a snap turn it would take what stands around the avatar right through it.
const SHARPEST_TURN: f64 = 0.866;

/// A rotation and a translation.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rigid {
    pub position: DVec3,
    pub rotation: DQuat,
}

impl Rigid {
    #[inline]
    pub fn of(placement: &Placement) -> Self {
        Self { position: placement.translation.into(), rotation: placement.unit_rotation() }
    }

    /// This, applied after `inner`.
    #[inline]
    pub fn then(&self, inner: &Self) -> Self {
        Self { position: self.position + self.rotation * inner.position, rotation: self.rotation * inner.rotation }
    }

    /// `other` as seen from here. Positions are subtracted first, which keeps precision far from the origin.
    #[inline]
    pub fn relative(&self, other: &Self) -> Self {
        let back = self.rotation.conjugate();
        Self { position: back * (other.position - self.position), rotation: back * other.rotation }
    }

    #[inline]
    pub fn lerp(&self, other: &Self, t: f64) -> Self {
        let rotation = if self.rotation == other.rotation {
            other.rotation
        } else {
            self.rotation.slerp(other.rotation, t).normalize()
        };
        Self { position: self.position + (other.position - self.position) * t, rotation }
    }
}

/// The space that an avatar is simulated in, at one moment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AvatarSpace {
    /// Relative to the carrier, if there is one.
    pub local: Rigid,
    /// The largest axis of its scale.
    pub size: f64,
    /// The signs of its scale.
    pub mirror: DVec3,
    pub carrier: Option<Rigid>,
}

impl AvatarSpace {
    #[inline(always)]
    pub fn new(placement: &Placement, carrier: Option<&Placement>) -> Self {
        let scale = DVec3::from(placement.scale);
        let own = Rigid::of(placement);
        let carrier = carrier.map(Rigid::of);
        Self {
            local: carrier.map_or(own, |carrier| carrier.relative(&own)),
            size: scale.abs().max_element(),
            mirror: DVec3::select(scale.cmplt(DVec3::ZERO), DVec3::NEG_ONE, DVec3::ONE),
            carrier,
        }
    }

    #[inline(always)]
    pub fn in_world(&self) -> Rigid {
        if let Some(carrier) = &self.carrier { carrier.then(&self.local) } else { self.local }
    }

    #[inline]
    pub fn is_vanished(&self) -> bool {
        self.size < SMALLEST
    }

    /// The space at `time`, from 0 here to 1 at `next`.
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
    pub fn motion_from(&self, last: &Rigid) -> DAffine3 {
        let change = self.local.relative(last);
        if self.feels(last, change.position) { self.mirrored(change, self.mirror, 1.0) } else { DAffine3::IDENTITY }
    }

    /// The same motion and its axes, in the few numbers that a device is sent.
    #[inline(always)]
    pub fn tick_space(&self, last: &Rigid, wind: DVec3) -> TickSpace {
        let offset = last.position - self.local.position;
        let mut motion = RigidMotion::default();
        if self.feels(last, offset) {
            let in_world = self.carrier.map_or(offset, |carrier| carrier.rotation * offset);
            motion.rotation = (self.local.rotation.conjugate() * last.rotation).as_quat().to_array();
            motion.translation = (in_world * (1.0 / self.size)).as_vec3().to_array();
            motion.moves = 1;
        }
        TickSpace {
            motion,
            orientation: self.in_world().rotation.as_quat().to_array(),
            wind: wind.as_vec3().to_array(),
        }
    }

    /// Whether the chains feel its move from `last`, which is as long as `offset`.
    #[inline(always)]
    fn feels(&self, last: &Rigid, offset: DVec3) -> bool {
        !(self.is_vanished() || self.local == *last || offset.length_squared() > (FARTHEST * self.size).powi(2))
    }

    /// Whether things in the world come here from the space of `last` on nearly straight lines, which f32 can hold.
    #[inline]
    pub fn is_smooth_from(&self, last: &Self) -> bool {
        let [now, last] = [self, last].map(Self::in_world);
        now.rotation.dot(last.rotation).abs() > SHARPEST_TURN
            && now.position.distance_squared(last.position) <= (FARTHEST * self.size).powi(2)
    }

    /// How far from where it stands its hands can touch other avatars, in the world.
    ///
    /// A small size does not shorten that, since an engine also shrinks a model that was made in centimetres.
    #[inline]
    pub fn hand_reach(&self, settings: &Settings) -> f64 {
        f64::from(settings.max_hand_reach) * self.size.max(1.0)
    }

    /// From a space with this `size` and `mirror`, which stands at `other` in the world, to this one.
    #[inline]
    pub fn matrix_from(&self, other: &Rigid, size: f64, mirror: DVec3) -> DAffine3 {
        self.mirrored(self.in_world().relative(other), mirror, size / self.size.max(SMALLEST))
    }

    /// From the world's axes to the avatar's.
    #[inline]
    pub fn axes_from_world(&self) -> DMat3 {
        let axes = DMat3::from_quat(self.in_world().rotation.conjugate());
        DMat3::from_cols(axes.x_axis * self.mirror, axes.y_axis * self.mirror, axes.z_axis * self.mirror)
    }

    /// Where a point of the avatar's space lies in the world.
    #[inline(always)]
    pub fn point_in_world(&self, point: DVec3) -> DVec3 {
        let world = self.in_world();
        world.position + world.rotation * (point * self.mirror * self.size)
    }

    #[inline]
    fn mirrored(&self, change: Rigid, other_mirror: DVec3, scale: f64) -> DAffine3 {
        let axes = DMat3::from_quat(change.rotation);
        let scale = other_mirror * scale;
        let column = |axis: DVec3, scale: f64| axis * self.mirror * scale;
        let translation = change.position * self.mirror * (1.0 / self.size.max(SMALLEST));
        DAffine3::from_cols(
            column(axes.x_axis, scale.x),
            column(axes.y_axis, scale.y),
            column(axes.z_axis, scale.z),
            translation,
        )
    }
}
