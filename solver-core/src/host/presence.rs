//! Where an avatar's chains and hands are and lately were, which the broad phase searches by.

use tassel_model::clone_by_field;

use super::space::AvatarSpace;
use super::trail::Trail;
use super::trajectory::Trajectory;
use crate::rig::Bounds;

/// It is kept only in frames that have a broad phase.
#[derive(Debug, Default, PartialEq)]
pub struct Presence {
    /// On the last frame and on this one.
    pub before: Bounds,
    pub now: Bounds,
    /// Empty unless the avatar sweeps, or its hands are swept.
    pub trail: Trail<Whereabouts>,
}

clone_by_field!(Presence { before, now, trail });

/// An avatar at one moment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Whereabouts {
    pub space: AvatarSpace,
    pub bounds: Bounds,
}

impl Whereabouts {
    /// At `time`, from 0 on the last frame to 1 on this one.
    #[inline]
    pub fn at(trajectory: &Trajectory, [before, now]: [Bounds; 2], time: f64) -> Self {
        let space = trajectory.before.towards(&trajectory.now, time);
        Self { space, bounds: if time == 1.0 { now } else { now.around(&before) } }
    }
}
