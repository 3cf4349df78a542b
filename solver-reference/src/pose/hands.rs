//! The palms and fingers that an avatar publishes, from its animated pose.

use tassel_core::host::avatar::Avatar;
use tassel_core::layout::{HandPart, HandState, PLAN_FRESH_HANDS, PLAN_HANDS};
use tassel_core::rig::RigExt;
use tassel_model::transform::Transform;

use crate::geometry::{mix, rounded};
use crate::segment::Segment;
use crate::shapes::core_of;
use crate::skeleton::Skeleton;

/// A palm or finger in its avatar's space.
#[derive(Clone, Copy, Debug)]
pub struct Part {
    pub core: Segment,
    pub radius: f64,
}

/// Each part on the last frame and on this one.
#[derive(Debug, Default)]
pub struct Hands(Vec<[Part; 2]>);

impl Hands {
    pub fn new(states: &[HandState]) -> Self {
        let part = |part: HandPart| Part { core: Segment::new(part.start, part.end), radius: part.radius.into() };
        Self(states.iter().map(|state| [state.before, state.now].map(part)).collect())
    }

    pub fn export(&self) -> Vec<HandState> {
        let part = |Part { core, radius }| HandPart {
            start: rounded(core.start),
            end: rounded(core.end),
            radius: radius as f32,
        };
        self.0.iter().map(|&[before, now]| HandState { before: part(before), now: part(now) }).collect()
    }

    pub fn publish(&mut self, avatar: &Avatar, pose: &[Transform]) {
        if avatar.flags & PLAN_HANDS == 0 {
            return;
        }
        let anatomy = avatar.rig.anatomy();
        let skeleton = Skeleton::of_pose(&anatomy.tree, pose);
        for (state, collider) in self.0.iter_mut().zip(&anatomy.hands) {
            let (core, radius) = core_of(&collider.shape);
            let now = Part {
                core: core.map(|point| skeleton.matrices[collider.node].transform_point3(point)),
                radius: radius * skeleton.size(collider.node),
            };
            *state = [if avatar.flags & PLAN_FRESH_HANDS != 0 { now } else { state[1] }, now];
        }
    }

    /// A part at `time`, from 0 on the last frame to 1 on this one.
    pub fn part(&self, index: u32, time: f64) -> Part {
        let [before, now] = self.0[index as usize];
        let start = before.core.start.lerp(now.core.start, time);
        let end = before.core.end.lerp(now.core.end, time);
        Part { core: Segment { start, end }, radius: mix(before.radius, now.radius, time) }
    }
}
