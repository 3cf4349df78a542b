//! The motions that both models are run through. Lengths are in a line's [`UNIT`]s, so they scale with the chain.

use std::f64::consts::TAU;
use std::ops::Range;

use glam::{DQuat, DVec2, DVec3};

use super::line::UNIT;
use crate::{Placement, Transform};

/// Bones are compared on one frame in this many. It is odd, so that a shake from tick to tick shows.
pub const FRAMES_PER_SAMPLE: usize = 3;

/// Where things are, from where the motion before left them. Turns are axes times degrees.
#[derive(Default)]
struct Pose {
    /// Of the node that the chain hangs from, within the avatar.
    shift: DVec3,
    turn: DVec3,
    /// Of the whole avatar.
    travel: DVec3,
    heading: f64,
}

struct Motion {
    samples: usize,
    weight: f64,
    /// At a time in seconds.
    pose: fn(f64) -> Pose,
}

/// Motions, one after the other.
pub struct Script {
    /// The avatar's placement, and the transform of the node that the chain hangs from.
    pub frames: Vec<(Placement, Transform)>,
    /// The samples of each motion, and how much it counts. The weights add up to 1.
    pub parts: Vec<(Range<usize>, f64)>,
}

impl Script {
    /// What springs are fitted on.
    pub fn for_fitting() -> Self {
        Self::new(&[
            // Falling into place, and then standing, which is what is seen most.
            Motion { samples: 32, weight: 0.5, pose: |_| Pose::default() },
            Motion { samples: 4, weight: 3.0, pose: |_| Pose::default() },
            // Steps.
            Motion { samples: 16, weight: 0.5, pose: |t| shifted(DVec3::new(1.5, 0.0, 0.5) * ramp(t, 0.03)) },
            Motion { samples: 16, weight: 0.5, pose: |t| shifted(DVec3::new(-0.5, 1.0, -1.2) * ramp(t, 0.03)) },
            // A chirp from 0.6 to 3.8 Hz.
            Motion {
                samples: 40,
                weight: 1.0,
                pose: |t| shifted(DVec3::new(0.7, 0.4, -0.5) * wave(0.6 * t + 0.8 * t * t)),
            },
            // Nodding and rocking.
            Motion {
                samples: 34,
                weight: 1.0,
                pose: |t| turned(DVec3::new(20.0 * wave(t / 0.85), 0.0, 18.0 * wave(3.0 * t / 1.7))),
            },
            // Turning round, and walking off.
            Motion { samples: 16, weight: 0.5, pose: |t| Pose { heading: 110.0 * ramp(t, 0.45), ..Pose::default() } },
            Motion {
                samples: 32,
                weight: 1.0,
                pose: |t| Pose { travel: DVec3::new(8.0, 0.0, 6.0) * ramp(t, 1.0), ..Pose::default() },
            },
            // Leaning over and staying there, and then to the other side.
            Motion { samples: 20, weight: 0.5, pose: |t| turned(DVec3::new(45.0, 0.0, 35.0) * ramp(t, 0.25)) },
            Motion { samples: 20, weight: 0.5, pose: |t| turned(DVec3::new(-80.0, 0.0, -30.0) * ramp(t, 0.4)) },
        ])
    }

    /// What the result is measured on. No fit has seen it.
    pub fn for_measuring() -> Self {
        let dance = |t: f64| Pose {
            shift: DVec3::new(wave(0.9 * t), 0.5 * wave(2.1 * t), 0.8 * wave(1.3 * t)),
            turn: DVec3::new(14.0 * wave(0.7 * t), 30.0 * wave(0.8 * t), 10.0 * wave(1.1 * t)),
            travel: DVec3::new(5.0 * wave(0.3 * t), 0.0, 3.0 * wave(0.45 * t)),
            heading: 60.0 * wave(0.25 * t),
        };
        Self::new(&[
            Motion { samples: 20, weight: 1.0, pose: |_| Pose::default() },
            Motion { samples: 80, weight: 1.0, pose: dance },
            Motion { samples: 20, weight: 1.0, pose: |_| Pose::default() },
        ])
    }

    fn new(motions: &[Motion]) -> Self {
        let total: f64 = motions.iter().map(|motion| motion.weight).sum();
        let mut script = Self { frames: Vec::new(), parts: Vec::new() };
        let mut start = Pose::default();
        for motion in motions {
            let first = script.frames.len() / FRAMES_PER_SAMPLE;
            script.parts.push((first..first + motion.samples, motion.weight / total));
            let frames = motion.samples * FRAMES_PER_SAMPLE;
            let at = |frame: usize| start.then(&(motion.pose)(frame as f64 / 60.0));
            script.frames.extend((1..=frames).map(|frame| at(frame).frame()));
            start = at(frames);
        }
        script
    }
}

impl Pose {
    fn then(&self, next: &Self) -> Self {
        Self {
            shift: self.shift + next.shift,
            turn: self.turn + next.turn,
            travel: self.travel + next.travel,
            heading: self.heading + next.heading,
        }
    }

    fn frame(&self) -> (Placement, Transform) {
        let heading = DQuat::from_rotation_y(self.heading.to_radians());
        let turn = DQuat::from_scaled_axis(self.turn.map(f64::to_radians));
        let placement = Placement::at((self.travel * UNIT).into()).with_rotation(heading.into());
        (placement, Transform::from_parts(self.shift * UNIT, turn, DVec3::ONE))
    }
}

fn shifted(shift: DVec3) -> Pose {
    Pose { shift, ..Pose::default() }
}

fn turned(turn: DVec3) -> Pose {
    Pose { turn, ..Pose::default() }
}

/// glam's sine is the same on every platform, and the system's is not.
fn wave(cycles: f64) -> f64 {
    DVec2::from_angle(TAU * cycles).y
}

/// Eases from 0 to 1 in `seconds`.
fn ramp(time: f64, seconds: f64) -> f64 {
    let share = (time / seconds).min(1.0);
    share * share * (3.0 - 2.0 * share)
}
