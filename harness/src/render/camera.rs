//! A camera that orbits a point.

use glam::{Mat4, Quat, Vec2, Vec3, Vec4};
use tassel::description::{Description, HumanBone};

use super::extent::Bounds;
use super::rest::rest_world;

/// The tangent of half the vertical field of view.
const SLOPE: f32 = 0.3;
/// The share of the picture that a framed subject takes.
const FILL: f32 = 0.92;

#[derive(Clone, Copy, Debug)]
pub struct Camera {
    pub target: Vec3,
    pub distance: f32,
    /// In radians about Y. At 0 the camera is on the target's +Z side.
    pub yaw: f32,
    /// In radians above the horizon.
    pub pitch: f32,
    /// Width over height.
    pub aspect: f32,
}

impl Camera {
    /// The nearest camera with these angles that sees all of `subjects`.
    pub fn framing(subjects: &[Bounds], yaw: f32, pitch: f32, aspect: f32) -> Self {
        let mut camera = Self { target: Vec3::ZERO, distance: 1.0, yaw, pitch, aspect };
        let turn = camera.rotation();
        let points = subjects.iter().flat_map(|bounds| bounds.corners()).filter(|point| point.is_finite());
        let seen: Vec<Vec3> = points.map(|point| turn.inverse() * point).collect();
        let Some(&first) = seen.first() else { return camera };
        // Each side of the frustum is pushed in until it touches a point; the eye is where opposite sides meet.
        let slopes = camera.slopes() * FILL;
        let reach = |sign: f32| seen.iter().map(|p| sign * p.truncate() + slopes * p.z).fold(Vec2::MIN, Vec2::max);
        let high = reach(1.0);
        let low = reach(-1.0);
        let (far, near) = seen.iter().fold((first.z, first.z), |(far, near), p| (far.min(p.z), near.max(p.z)));
        let eye = ((high + low) / (2.0 * slopes)).max_element().max(near + 0.1 * (near - far));
        let middle = (far + near) / 2.0;
        camera.target = turn * ((high - low) / 2.0).extend(middle);
        camera.distance = (eye - middle).max(1e-4);
        camera
    }

    /// From the camera's axes, in which it looks down −Z, to the world's.
    fn rotation(&self) -> Quat {
        Quat::from_rotation_y(self.yaw) * Quat::from_rotation_x(-self.pitch)
    }

    pub fn eye(&self) -> Vec3 {
        self.target + self.rotation() * Vec3::Z * self.distance
    }

    pub fn clip_from_world(&self) -> Mat4 {
        let slopes = self.slopes();
        let near = 0.05 * self.distance;
        // There is no far plane.
        let depth = Vec4::new(0.0, 0.0, -1.0, -1.0);
        let projection = Mat4::from_cols(Vec4::X / slopes.x, Vec4::Y / slopes.y, depth, Vec4::Z * -near);
        projection * Mat4::from_rotation_translation(self.rotation(), self.eye()).inverse()
    }

    /// The directions from the eye to the middle of the picture, and from there to its right and its top edge.
    pub fn rays(&self) -> [Vec3; 3] {
        let slopes = self.slopes();
        [Vec3::NEG_Z, Vec3::X * slopes.x, Vec3::Y * slopes.y].map(|ray| self.rotation() * ray)
    }

    fn slopes(&self) -> Vec2 {
        Vec2::new(SLOPE * self.aspect, SLOPE)
    }
}

/// The yaw of a camera that is in front of an avatar at rest. What is no humanoid faces +Z, as glTF has it.
pub fn front_yaw(description: &Description) -> f32 {
    let place = |bone| Some(rest_world(description, description.humanoid.get(bone)?).translation);
    let legs = place(HumanBone::LeftUpperLeg).zip(place(HumanBone::RightUpperLeg));
    let leftward = legs.map(|(left, right)| left - right).filter(|leftward| leftward.is_finite());
    leftward.map_or(0.0, |leftward| f32::atan2(-leftward.z, leftward.x))
}
