//! Where something stands in the world, in f64.

use glam::{DAffine3, DQuat, DVec3};

use crate::{Error, Result};

/// A transform in the world. It is f64, so that motion far from the origin is as smooth as near it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Placement {
    /// In metres.
    pub translation: [f64; 3],
    /// A quaternion as x, y, z, w. It need not be normalised, but must not be zero.
    pub rotation: [f64; 4],
    /// A negative axis mirrors. Where it is uneven, the simulation goes by the largest axis.
    pub scale: [f64; 3],
}

impl Placement {
    /// At the origin.
    pub const IDENTITY: Self = Self::at([0.0; 3]);

    /// A translation alone.
    pub const fn at(translation: [f64; 3]) -> Self {
        Self { translation, rotation: [0.0, 0.0, 0.0, 1.0], scale: [1.0; 3] }
    }

    /// This placement with another rotation.
    pub const fn with_rotation(self, rotation: [f64; 4]) -> Self {
        Self { rotation, ..self }
    }

    /// This placement with another scale.
    pub const fn with_scale(self, scale: [f64; 3]) -> Self {
        Self { scale, ..self }
    }

    /// Where a point of the placed space lies in the world.
    pub fn transform_point(&self, point: [f64; 3]) -> [f64; 3] {
        self.affine().transform_point3(point.into()).to_array()
    }

    #[doc(hidden)]
    #[inline]
    pub fn affine(&self) -> DAffine3 {
        DAffine3::from_scale_rotation_translation(self.scale.into(), self.unit_rotation(), self.translation.into())
    }

    #[doc(hidden)]
    #[inline]
    pub fn unit_rotation(&self) -> DQuat {
        DQuat::from_array(self.rotation).normalize()
    }

    /// Refuses numbers that are not finite, and a zero rotation.
    #[doc(hidden)]
    #[inline]
    pub fn check(&self) -> Result<()> {
        let finite = |values: &[f64]| values.iter().all(|value| value.abs() <= 1e15);
        let turns = self.rotation.iter().any(|part| part.abs() > 1e-9);
        if finite(&self.translation) && finite(&self.rotation) && finite(&self.scale) && turns {
            return Ok(());
        }
        Err(Error::invalid("placement", format!("{self:?} has a number that is not finite, or a zero rotation")))
    }
}

impl Default for Placement {
    fn default() -> Self {
        Self::IDENTITY
    }
}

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
