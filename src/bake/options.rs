//! What to bake.

use glam::DVec3;
use tassel_model::error::invalid;

use super::tree::Tree;
use crate::description::HumanBone::*;
use crate::{Result, Rig, Transform};

/// The seconds that are baked where no clip gives a length.
pub(super) const DEFAULT_LENGTH: f64 = 4.0;
/// All frames are held in memory, and then again as keys.
const MAX_MOTION_BYTES: u64 = 1 << 30;
/// A loop holds the body's frames, the best cycle so far, the one that is running, and positions.
const LOOP_COPIES: u64 = 4;
/// In metres a second.
const MAX_SPEED: f64 = 1000.0;

/// How to bake.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// Frames a second, from 0.001 to 10⁶. Default 60.
    pub frame_rate: f64,
    /// The last frame. By default that is the end of the longest clip, or of one cycle. A loop plays each clip a whole
    /// number of times in it, faster or slower if it must.
    pub last_frame: Option<u64>,
    /// Whether to make one settled cycle whose last frame is its first. Default false.
    pub looped: bool,
    /// A velocity that the chains feel, while the clip stays in place: metres a second in the model's axes, at most
    /// 1000. See [`forward`]. Default zero.
    pub travel: [f64; 3],
}

impl Default for Options {
    fn default() -> Self {
        Self { frame_rate: 60.0, last_frame: None, looped: false, travel: [0.0; 3] }
    }
}

impl Options {
    /// The last frame of a bake whose own length is `seconds`, once all options are found to be in range.
    pub(super) fn checked_last_frame(&self, rig: &Rig, seconds: f64) -> Result<u64> {
        if !(0.001..=1e6).contains(&self.frame_rate) {
            return Err(invalid("frame_rate", format!("it is {}, but must be from 0.001 to 1e6", self.frame_rate)));
        }
        if !(0.0..=MAX_SPEED).contains(&DVec3::from(self.travel).length()) {
            return Err(invalid("travel", format!("it is {:?}, but must be at most {MAX_SPEED} m/s", self.travel)));
        }
        let least = u64::from(self.looped);
        let last = self.last_frame.unwrap_or(((seconds * self.frame_rate).round() as u64).max(least));
        let frame_bytes = (rig.description().nodes.len().max(1) * size_of::<Transform>()) as u64;
        let most = MAX_MOTION_BYTES / frame_bytes / if self.looped { LOOP_COPIES } else { 1 } - 1;
        if last < least {
            return Err(invalid("last_frame", "a loop needs a frame after frame 0"));
        }
        if last > most {
            return Err(invalid("last_frame", format!("{last} frames are over its limit of {most}")));
        }
        Ok(last)
    }
}

/// The level direction that a model faces at rest: a humanoid's own, and else +Z, which is glTF's front.
pub fn forward(rig: &Rig) -> [f64; 3] {
    let description = rig.description();
    let rest: Vec<Transform> = description.nodes.iter().map(|node| node.rest).collect();
    let worlds = Tree::new(description, None).worlds(&rest);
    let position = |bone| description.humanoid.get(bone).map(|node| worlds[node].translation);
    let sides = [(LeftUpperLeg, RightUpperLeg), (LeftUpperArm, RightUpperArm)];
    let left: DVec3 = sides.into_iter().filter_map(|(left, right)| Some(position(left)? - position(right)?)).sum();
    left.cross(DVec3::Y).normalize_or(DVec3::Z).into()
}
