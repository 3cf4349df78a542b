//! Spheres and capsules in the avatar's space.

use glam::DVec3;
use tassel_model::description::{Collider, Shape};
use tassel_model::sheets::tree::Tree;

/// The hull of two spheres.
#[derive(Clone, Copy, Debug)]
pub struct Capsule {
    pub ends: [DVec3; 2],
    pub radii: [f64; 2],
}

impl Capsule {
    pub fn sphere(center: DVec3, radius: f64) -> Self {
        Self { ends: [center; 2], radii: [radius; 2] }
    }

    /// `None` for a plane.
    pub fn of(collider: &Collider, tree: &Tree) -> Option<Self> {
        let (ends, radii) = match collider.shape {
            Shape::Sphere { center, radius } => ([center; 2], [radius; 2]),
            Shape::Capsule { start, end, radius } => ([start, end], [radius; 2]),
            Shape::TaperedCapsule { start, end, start_radius, end_radius } => {
                ([start, end], [start_radius, end_radius])
            }
            _ => return None,
        };
        Some(Self { ends: ends.map(|end| tree.place(collider.node, end)), radii: radii.map(f64::from) })
    }

    /// How far `point` is outside it. Negative inside.
    pub fn distance(&self, point: DVec3) -> f64 {
        let fraction = self.nearest_fraction(point);
        let radius = self.radii[0] + (self.radii[1] - self.radii[0]) * fraction;
        point.distance(self.ends[0].lerp(self.ends[1], fraction)) - radius
    }

    /// Where along it the sphere nearest to `point` lies, from 0 to 1.
    pub fn nearest_fraction(&self, point: DVec3) -> f64 {
        let span = self.ends[1] - self.ends[0];
        let length = span.length();
        let growth = self.radii[1] - self.radii[0];
        if length <= growth.abs() {
            return f64::from(growth > 0.0);
        }
        let offset = point - self.ends[0];
        let along = offset.dot(span) / length;
        let across = (offset.length_squared() - along * along).max(0.0).sqrt();
        // The side leans, so its normal meets the axis nearer to the thick end.
        let lean = growth / (length * length - growth * growth).sqrt();
        ((along + across * lean) / length).clamp(0.0, 1.0)
    }
}

/// From `point` to the line between `start` and `end`.
pub fn distance_to_bone(point: DVec3, start: DVec3, end: DVec3) -> f64 {
    Capsule { ends: [start, end], radii: [0.0; 2] }.distance(point)
}
