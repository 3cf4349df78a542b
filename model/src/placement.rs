//! Where something stands in the world, in f64.

use glam::{DAffine3, DQuat};

use crate::error::{Result, invalid};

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
}

/// What the other crates need of a [`Placement`], and users do not.
pub trait PlacementExt {
    /// As a matrix.
    fn affine(&self) -> DAffine3;
    /// Its rotation, normalised.
    fn unit_rotation(&self) -> DQuat;
    /// Refuses numbers that are not finite, and a zero rotation.
    fn check(&self) -> Result<()>;
}

impl PlacementExt for Placement {
    #[inline]
    fn affine(&self) -> DAffine3 {
        DAffine3::from_scale_rotation_translation(self.scale.into(), self.unit_rotation(), self.translation.into())
    }

    #[inline]
    fn unit_rotation(&self) -> DQuat {
        DQuat::from_array(self.rotation).normalize()
    }

    #[inline]
    fn check(&self) -> Result<()> {
        let finite = |values: &[f64]| values.iter().all(|value| value.abs() <= 1e15);
        let turns = self.rotation.iter().any(|part| part.abs() > 1e-9);
        if finite(&self.translation) && finite(&self.rotation) && finite(&self.scale) && turns {
            return Ok(());
        }
        Err(invalid("placement", format!("{self:?} has a number that is not finite, or a zero rotation")))
    }
}

impl Default for Placement {
    fn default() -> Self {
        Self::IDENTITY
    }
}
