//! Colliders as a tick sees them: in the avatar's space, whoever owns them.

use glam::Vec3;
use tassel_core::layout::*;
use tassel_core::math::{TINY_SQUARED, direction_or};

#[derive(Clone, Copy, Debug, Default)]
pub struct Obstacle {
    pub start: [f32; 3],
    pub radius: f32,
    /// From one cap to the other, or a plane's normal.
    pub axis: [f32; 3],
    /// One over the axis's squared length; zero if it has none.
    pub inverse_squared: f32,
    pub shape: u32,
    pub tails_only: bool,
}

/// What only sweeps and events need to know of an obstacle.
#[derive(Clone, Copy, Debug, Default)]
pub struct Origin {
    pub trace: Trace,
    /// As in a [`Touch`].
    pub kind: u32,
    pub owner: u32,
    pub part: u32,
}

impl Obstacle {
    #[inline(always)]
    pub fn new(solid: &Solid) -> Self {
        let (start, end) = (Vec3::from(solid.start), Vec3::from(solid.end));
        let axis = if solid.shape == SHAPE_PLANE { end } else { end - start };
        Self {
            start: solid.start,
            radius: solid.radius,
            axis: axis.into(),
            inverse_squared: inverse_squared(axis),
            shape: solid.shape,
            tails_only: solid.tails_only != 0,
        }
    }

    /// The point of its surface that is nearest to `point`.
    pub fn surface(&self, point: Vec3) -> Vec3 {
        let (start, axis) = (Vec3::from(self.start), Vec3::from(self.axis));
        let along = (point - start).dot(axis);
        if self.shape == SHAPE_PLANE {
            return point - axis * along;
        }
        let core = start + axis * (along * self.inverse_squared).clamp(0.0, 1.0);
        core + direction_or(point - core, Vec3::Z) * self.radius
    }
}

#[inline(always)]
pub fn inverse_squared(axis: Vec3) -> f32 {
    let squared = axis.length_squared();
    if squared > TINY_SQUARED { 1.0 / squared } else { 0.0 }
}
