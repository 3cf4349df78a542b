//! A node's local transform.

use bytemuck::{Pod, Zeroable};
use glam::{DAffine3, DQuat, DVec3, Vec3};

/// A node's transform relative to its parent: scale, then rotation, then translation, in glTF's axes.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Transform {
    /// In the parent's units.
    pub translation: [f32; 3],
    /// A quaternion as x, y, z, w. It need not be normalised, but must not be zero.
    pub rotation: [f32; 4],
    /// May be uneven, negative or zero.
    pub scale: [f32; 3],
}

impl Transform {
    /// No change.
    pub const IDENTITY: Self = Self::from_translation([0.0; 3]);

    /// A translation alone.
    pub const fn from_translation(translation: [f32; 3]) -> Self {
        Self { translation, rotation: [0.0, 0.0, 0.0, 1.0], scale: [1.0; 3] }
    }

    /// This transform with another rotation.
    pub const fn with_rotation(self, rotation: [f32; 4]) -> Self {
        Self { rotation, ..self }
    }

    // These three use glam, whose version is not promised. Released code calls them, so they cannot move to a trait.
    #[doc(hidden)]
    #[inline]
    pub fn from_parts(translation: DVec3, rotation: DQuat, scale: DVec3) -> Self {
        Self {
            translation: translation.as_vec3().to_array(),
            rotation: rotation.as_quat().to_array(),
            scale: scale.as_vec3().to_array(),
        }
    }

    /// Translation, unit rotation and scale in f64.
    #[doc(hidden)]
    #[inline]
    pub fn parts(&self) -> (DVec3, DQuat, DVec3) {
        let rotation = DQuat::from_array(self.rotation.map(f64::from)).normalize();
        (Vec3::from(self.translation).as_dvec3(), rotation, Vec3::from(self.scale).as_dvec3())
    }

    #[doc(hidden)]
    #[inline]
    pub fn affine(&self) -> DAffine3 {
        let (translation, rotation, scale) = self.parts();
        DAffine3::from_scale_rotation_translation(scale, rotation, translation)
    }
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

/// How far a scale's axes may differ, as a share, and still count as even. Exporters leave up to a third of this in
/// scales that were meant to be 1.
pub const EVEN: f32 = 5e-4;

/// Whether a scale is positive and the same on all axes, so that it is one number.
#[inline(always)]
pub fn is_even([x, y, z]: [f32; 3]) -> bool {
    (x > 1e-9) & ((y - x).abs() <= EVEN * x) & ((z - x).abs() <= EVEN * x)
}

/// The scale that a tick gives a node above the chains: one that [`is_even`] has its X on all axes.
#[inline(always)]
pub fn evened(scale: [f32; 3]) -> [f32; 3] {
    if is_even(scale) { [scale[0]; 3] } else { scale }
}

/// The metres in a unit along an axis that is `scale` long at rest, as a setup file counts them.
///
/// Exporters leave a scale of 1 or 100 as 0.99999994 or 100.00001, which would spoil every printed length.
pub fn authored_scale(scale: f64) -> f64 {
    let round = format!("{scale:.2e}").parse().ok();
    round.filter(|round: &f64| (round / scale - 1.0).abs() < 1e-5).unwrap_or(scale)
}
