//! Balls in the world that hold a part of an avatar all through a frame.

use glam::{DMat3, DQuat, DVec3};

use super::space::AvatarSpace;

/// The share of a point's distance from its avatar's origin that covers what f32 makes of it.
const ROUNDING: f64 = 4e-6;
/// The same for f64 and the world's origin.
const WORLD_ROUNDING: f64 = 1e-14;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct Ball {
    pub center: DVec3,
    pub radius: f64,
}

/// Where an avatar ends a frame, and how far from there [`AvatarSpace::towards`] can put it earlier.
#[derive(Clone, Copy, Debug)]
pub struct Way {
    origin: DVec3,
    axes: DMat3,
    /// From the avatar's units to metres, with its mirror.
    scale: DVec3,
    largest_size: f64,
    /// How far its origin strays, and how much farther a point for each of the avatar's units from there.
    drift: f64,
    swing: f64,
}

/// The most that a part of the turn between two rotations moves a unit vector.
///
/// A turn by θ moves a unit quaternion by 2 sin(θ/4), and a unit vector by at most 2 sin(θ/2).
#[inline(always)]
fn swing_between(before: DQuat, now: DQuat) -> f64 {
    2.0 * (2.0 - 2.0 * before.dot(now).abs()).abs().sqrt() + ROUNDING
}

impl Way {
    #[inline(always)]
    pub fn new(before: &AvatarSpace, now: &AvatarSpace) -> Self {
        let largest_size = before.size.max(now.size);
        let mut drift = before.local.position.distance(now.local.position);
        let mut swing = swing_between(before.local.rotation, now.local.rotation) * largest_size;
        swing += (now.size - before.size).abs();
        if let Some(carrier) = &now.carrier {
            let earlier = before.carrier.as_ref().unwrap_or(carrier);
            let turn = swing_between(earlier.rotation, carrier.rotation);
            drift += earlier.position.distance(carrier.position) + turn * now.local.position.length();
            swing += turn * now.size;
        }
        let world = now.in_world();
        drift += WORLD_ROUNDING * world.position.abs().element_sum();
        let axes = DMat3::from_quat(world.rotation);
        Self { origin: world.position, axes, scale: now.mirror * now.size, largest_size, drift, swing }
    }

    /// Holds a ball of the avatar's space at any time in the frame.
    #[inline(always)]
    pub fn cover(&self, center: DVec3, radius: f64) -> Ball {
        Ball {
            center: self.origin + self.axes * (center * self.scale),
            radius: radius * self.largest_size + self.drift + self.swing * center.length(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::host::space::Rigid;

    fn number(case: u64, which: u64) -> f64 {
        (xxhash_rust::xxh64::xxh64(&which.to_le_bytes(), case) >> 11) as f64 / (1_u64 << 52) as f64 - 1.0
    }

    fn point(case: u64, which: u64) -> DVec3 {
        DVec3::from_array([0, 1, 2].map(|axis| number(case, 100 * which + axis)))
    }

    #[test]
    fn a_cover_holds_its_ball_all_through_the_frame_and_is_tight_at_rest() {
        for case in 0..4096 {
            // Each bit of the case lets one thing change, so that no term can hide behind another.
            let space = |end: u64| {
                let which = |bit: u64| 1 + bit + 10 * end * (case >> bit & 1);
                let rigid = |bit: u64| Rigid {
                    position: point(case, which(bit)) * 3.0,
                    rotation: DQuat::from_scaled_axis(point(case, which(bit + 1)) * 3.0),
                };
                AvatarSpace {
                    local: rigid(0),
                    size: 1.5 + number(case, which(2)),
                    mirror: point(case, 30).signum(),
                    carrier: (case & 32 != 0).then(|| rigid(3)),
                }
            };
            let [before, now] = [0, 1].map(space);
            let center = point(case, 31) * 2.0;
            let ball = Way::new(&before, &now).cover(center, 0.1);
            for space in (0..=8).map(|step| before.towards(&now, f64::from(step) / 8.0)) {
                let farthest = space.point_in_world(center).distance(ball.center) + 0.1 * space.size;
                assert!(farthest <= ball.radius, "case {case}: {farthest} against {}", ball.radius);
            }
            assert!(before != now || ball.radius < 0.1 * now.size + 1e-3, "case {case}");
        }
    }
}
