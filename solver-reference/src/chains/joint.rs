//! The forms that a joint takes on its way through a pass.

use glam::{DQuat, DVec3};
use tassel_core::host::motion::JointMotion;

use crate::geometry::{mix, quaternion, rounded, vector};
use crate::segment::Segment;

/// What a joint keeps between passes: a [`JointMotion`] in f64.
#[derive(Clone, Copy, Debug)]
pub struct JointState {
    pub tail: DVec3,
    /// The tail's displacement in the last tick.
    pub velocity: DVec3,
    /// From head to tail.
    pub bone: DVec3,
    /// Relative to its parent.
    pub rotation: DQuat,
    /// The same a tick earlier, which the output is smoothed from.
    pub previous_rotation: DQuat,
    /// The same when the avatar fell still.
    pub rested_rotation: DQuat,
    /// Its length as a multiple of its length at rest.
    pub stretch: f64,
    pub previous_stretch: f64,
    /// The part of the stretch that contacts have caused. It fades, because snapping back into a collider shakes.
    pub slack: f64,
    /// How much longer a simplified bone was before its length was restored, as a multiple of its length at rest.
    /// That is a part of its velocity.
    pub surplus: f64,
    /// 1 while a limit or a collider holds it back, and then fading.
    pub pressed: f64,
    /// What a grab last wanted for it, and what it wanted a tick earlier.
    pub goal: Option<Bend>,
    pub previous_goal: Option<Bend>,
    /// How long all has been still around it, if it is in a sheet.
    pub calm_seconds: f64,
}

/// A joint's local rotation and its stretch.
#[derive(Clone, Copy, Debug)]
pub struct Bend {
    pub rotation: DQuat,
    pub stretch: f64,
}

impl Bend {
    /// A rotation of zero stands for none.
    fn stored(rotation: [f32; 4], stretch: f32) -> Option<Self> {
        let rotation = DQuat::from_array(rotation.map(f64::from));
        ((rotation.length_squared() - 1.0).abs() < 0.1).then_some(Self { rotation, stretch: stretch.into() })
    }
}

impl JointState {
    pub fn new(motion: &JointMotion) -> Self {
        Self {
            tail: vector(motion.tail),
            velocity: vector(motion.velocity),
            bone: vector(motion.bone),
            rotation: quaternion(motion.rotation),
            previous_rotation: quaternion(motion.previous_rotation),
            // It is zero until a fast solver first falls still.
            rested_rotation: DQuat::from_array(motion.rested_rotation.map(f64::from)),
            stretch: motion.stretch.into(),
            previous_stretch: motion.previous_stretch.into(),
            slack: motion.slack.into(),
            surplus: motion.surplus.into(),
            pressed: motion.pressed.into(),
            goal: Bend::stored(motion.goal_rotation, motion.goal_stretch),
            previous_goal: Bend::stored(motion.previous_goal_rotation, motion.previous_goal_stretch),
            calm_seconds: motion.calm_seconds.into(),
        }
    }

    /// Makes its present rotation and stretch the ones that the output is smoothed from.
    pub fn store_previous(&mut self) {
        self.previous_rotation = self.rotation;
        self.previous_stretch = self.stretch;
    }

    /// From head to tail.
    pub fn bone_segment(&self) -> Segment {
        Segment { start: self.tail - self.bone, end: self.tail }
    }

    pub fn export(&self, node: usize) -> JointMotion {
        JointMotion {
            node,
            tail: rounded(self.tail),
            velocity: rounded(self.velocity),
            bone: rounded(self.bone),
            rotation: self.rotation.as_quat().to_array(),
            previous_rotation: self.previous_rotation.as_quat().to_array(),
            rested_rotation: self.rested_rotation.as_quat().to_array(),
            stretch: self.stretch as f32,
            previous_stretch: self.previous_stretch as f32,
            slack: self.slack as f32,
            surplus: self.surplus as f32,
            pressed: self.pressed as f32,
            goal_rotation: self.goal.map_or([0.0; 4], |goal| goal.rotation.as_quat().to_array()),
            previous_goal_rotation: self.previous_goal.map_or([0.0; 4], |goal| goal.rotation.as_quat().to_array()),
            goal_stretch: self.goal.map_or(0.0, |goal| goal.stretch as f32),
            previous_goal_stretch: self.previous_goal.map_or(0.0, |goal| goal.stretch as f32),
            calm_seconds: self.calm_seconds as f32,
        }
    }
}

/// A bone as it would be if its own joint did not swing. The joints above it have already swung.
#[derive(Clone, Copy, Debug)]
pub struct RestBone {
    pub head: DVec3,
    /// The parent's rotation in the avatar's space.
    pub parent_rotation: DQuat,
    /// The joint's rotation relative to its parent.
    pub local_rotation: DQuat,
    /// The joint's rotation in the avatar's space.
    pub rotation: DQuat,
    /// From head to tail, in the joint's own axes.
    pub local_bone: DVec3,
    /// The unit vector from head to tail, in the avatar's space.
    pub direction: DVec3,
    pub length: f64,
    /// Multiplies radii and a spring's forces.
    pub size: f64,
}

/// A bone as colliders see it: a capsule whose radius goes from `head_radius` to `tail_radius`.
#[derive(Clone, Copy, Debug)]
pub struct BoneCapsule {
    /// From head to tail.
    pub core: Segment,
    /// Where it was on the last tick, in that tick's space, if it is swept.
    pub previous_core: Option<Segment>,
    /// Without stretch.
    pub length: f64,
    /// `None` if only the tail collides.
    pub head_radius: Option<f64>,
    pub tail_radius: f64,
}

impl BoneCapsule {
    pub fn radius_at(&self, fraction: f64) -> f64 {
        mix(self.head_radius.unwrap_or(self.tail_radius), self.tail_radius, fraction)
    }
}
