//! The motions that both models are run through. Lengths are in a line's [`UNIT`]s, so they scale with the chain.

use std::f64::consts::TAU;

use glam::{DQuat, DVec2, DVec3};

use super::line::UNIT;
use crate::{Placement, Transform};

/// Bones are compared on one frame in this many. It is odd, so that a shake from tick to tick shows.
pub const FRAMES_PER_SAMPLE: usize = 3;

/// Where things are. Turns are axes times degrees.
#[derive(Default)]
struct Pose {
    /// Of the node that the chain hangs from, within the avatar.
    shift: DVec3,
    turn: DVec3,
    /// Of the whole avatar.
    travel: DVec3,
    heading: f64,
}

/// A motion, frame by frame.
pub struct Motion {
    /// The avatar's placement, and the transform of the node that the chain hangs from.
    pub frames: Vec<(Placement, Transform)>,
    /// How much it counts.
    pub weight: f64,
}

impl Motion {
    /// `pose` takes a time in seconds.
    fn new(seconds: f64, weight: f64, pose: impl Fn(f64) -> Pose) -> Self {
        let frames = ((60.0 * seconds).round() as usize).next_multiple_of(FRAMES_PER_SAMPLE);
        Self { frames: (1..=frames).map(|frame| pose(frame as f64 / 60.0).frame()).collect(), weight }
    }

    pub fn samples(&self) -> usize {
        self.frames.len() / FRAMES_PER_SAMPLE
    }
}

/// What springs are fitted on. The first lets the chain fall into place, and each of the others starts from there.
pub fn for_fitting() -> Vec<Motion> {
    vec![
        Motion::new(2.5, 0.5, |_| Pose::default()),
        // Standing is what is seen most.
        Motion::new(0.3, 10.0, |_| Pose::default()),
        // Steps.
        Motion::new(1.5, 0.7, |_| shifted(DVec3::new(1.6, 0.0, 0.5))),
        Motion::new(1.5, 0.7, |t| shifted(DVec3::new(-0.8, 1.5, -1.5) * ramp(t, 0.06))),
        // A chirp from 0.6 to 4.2 Hz.
        Motion::new(3.0, 1.0, |t| shifted(DVec3::new(0.7, 0.4, -0.5) * wave(0.6 * t + 0.6 * t * t))),
        // Nodding and rocking.
        Motion::new(2.5, 1.0, |t| turned(DVec3::new(22.0 * wave(1.1 * t), 0.0, 18.0 * wave(1.7 * t)))),
        // Turning round, and leaning over to stay there.
        Motion::new(1.5, 0.7, |t| Pose { heading: 110.0 * ramp(t, 0.45), ..Pose::default() }),
        Motion::new(1.5, 0.7, |t| turned(DVec3::new(45.0, 0.0, 35.0) * ramp(t, 0.25))),
        Motion::new(1.5, 0.7, |t| turned(DVec3::new(-55.0, 20.0, 50.0) * ramp(t, 0.4))),
        // Walking a few steps.
        Motion::new(2.0, 0.4, |t| Pose { travel: DVec3::new(8.0, 0.0, 6.0) * ramp(t, 1.2), ..Pose::default() }),
        // Fidgeting, whose small angles would otherwise count for little.
        Motion::new(2.0, 3.0, |t| Pose {
            shift: DVec3::new(0.4 * wave(0.8 * t), 0.2 * wave(1.5 * t), -0.3 * wave(1.2 * t)),
            turn: DVec3::new(5.0 * wave(0.9 * t), 10.0 * wave(0.5 * t), 4.0 * wave(1.3 * t)),
            ..Pose::default()
        }),
        // Swaying from the hips.
        Motion::new(2.5, 0.8, |t| Pose {
            shift: DVec3::new(2.0 * wave(0.6 * t), 0.6 * wave(1.8 * t), 1.5 * wave(t)),
            turn: DVec3::new(10.0 * wave(t), 25.0 * wave(0.6 * t), -10.0 * wave(0.6 * t)),
            ..Pose::default()
        }),
    ]
}

/// What the result is measured on: standing, and a dance that no fit has seen.
pub fn for_measuring() -> Vec<Motion> {
    let dance = |t: f64| Pose {
        shift: DVec3::new(wave(0.9 * t), 0.5 * wave(2.1 * t), 0.8 * wave(1.3 * t)),
        turn: DVec3::new(14.0 * wave(0.7 * t), 30.0 * wave(0.8 * t), 10.0 * wave(1.1 * t)),
        travel: DVec3::new(5.0 * wave(0.3 * t), 0.0, 3.0 * wave(0.45 * t)),
        heading: 60.0 * wave(0.25 * t),
    };
    vec![Motion::new(1.0, 1.0, |_| Pose::default()), Motion::new(5.0, 1.0, |t| dance(t.min(4.0)))]
}

impl Pose {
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
