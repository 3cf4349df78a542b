//! The palms, fingers and global colliders that an avatar publishes, from its animated pose.

use tassel_core::host::avatar::Avatar;
use tassel_core::host::clock::Clock;
use tassel_core::host::motion::Motion;
use tassel_core::layout::*;
use tassel_core::rig::RigExt;
use tassel_model::transform::Transform;

use crate::geometry::{mix, rounded};
use crate::segment::Segment;
use crate::shapes::core_of;
use crate::skeleton::Skeleton;

/// One of them, in its avatar's space.
#[derive(Clone, Copy, Debug, Default)]
pub struct Part {
    pub core: Segment,
    /// That of its thicker end.
    pub radius: f64,
    /// The radius at its end less that at its start, as a share of `radius`.
    pub taper: f64,
}

impl Part {
    /// At the start of its core and at the end.
    pub fn radii(&self) -> [f64; 2] {
        [1.0 - self.taper.max(0.0), 1.0 + self.taper.min(0.0)].map(|share| self.radius * share)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Hands {
    /// Each part on the last frame and on this one.
    parts: Vec<[Part; 2]>,
    /// Each part's core at the world's last ticks before this frame, latest first, while some chain sweeps hands.
    trails: Vec<[Segment; TRAIL_TICKS as usize]>,
}

impl Hands {
    pub fn new(avatar: &Avatar, motion: &Motion) -> Self {
        let part = |part: HandPart| Part {
            core: Segment::new(part.start, part.end),
            radius: part.radius.into(),
            taper: part.taper.into(),
        };
        let trail = |trail: &HandTrail| trail.cores.map(|core| Segment::new(core.start, core.end));
        let mut hands = Self {
            parts: motion.hands.iter().map(|state| [state.before, state.now].map(part)).collect(),
            trails: motion.hand_trails.iter().map(trail).collect(),
        };
        hands.refit(avatar);
        hands
    }

    /// Makes room for the global colliders that the avatar has now.
    pub fn refit(&mut self, avatar: &Avatar) {
        self.parts.resize(avatar.tuning.hands.parts.len(), Default::default());
    }

    /// Adds itself to the rest of an avatar's `motion`.
    pub fn export(&self, avatar: &Avatar, motion: Motion) -> Motion {
        let core = |core: Segment| PreviousCore { start: rounded(core.start), end: rounded(core.end) };
        let part = |Part { core, radius, taper }| HandPart {
            start: rounded(core.start),
            end: rounded(core.end),
            radius: radius as f32,
            taper: taper as f32,
        };
        let trails = self.trails.iter().filter(|_| avatar.has_hand_trail());
        Motion {
            hands: self.parts.iter().map(|&[before, now]| HandState { before: part(before), now: part(now) }).collect(),
            hand_trails: trails.map(|trail| HandTrail { cores: trail.map(core) }).collect(),
            ..motion
        }
    }

    /// `clock` is the world's as the frame begins.
    pub fn publish(&mut self, avatar: &Avatar, pose: &[Transform], clock: &Clock) {
        if avatar.flags & PLAN_HANDS == 0 {
            return;
        }
        if avatar.flags & (PLAN_HAND_TRAIL | PLAN_FRESH_TRAIL) == PLAN_HAND_TRAIL {
            self.extend_trails(clock);
        }
        let anatomy = avatar.rig.anatomy();
        let skeleton = Skeleton::of_pose(&anatomy.tree, pose);
        let globals =
            avatar.tuning.hands.globals().iter().map(|global| avatar.edits.collider(&avatar.rig, global.collider));
        let hands = anatomy.hands.iter().map(|part| (part.node, part.shape));
        for (state, (node, shape)) in self.parts.iter_mut().zip(hands.chain(globals.map(|it| (it.node, it.shape)))) {
            let (core, [start_radius, end_radius]) = core_of(&shape);
            let radius = start_radius.max(end_radius);
            let now = Part {
                core: core.map(|point| skeleton.matrices[node].transform_point3(point)),
                radius: radius * skeleton.size(node),
                taper: if radius > 0.0 { (end_radius - start_radius) / radius } else { 0.0 },
            };
            *state = [if avatar.flags & PLAN_FRESH_HANDS != 0 { now } else { state[1] }, now];
        }
        if avatar.flags & PLAN_FRESH_TRAIL != 0 {
            self.trails = self.parts.iter().map(|[before, _]| [before.core; _]).collect();
        }
    }

    /// Adds the last frame's ticks, while the parts are still that frame's.
    fn extend_trails(&mut self, clock: &Clock) {
        for (trail, [before, now]) in self.trails.iter_mut().zip(&self.parts) {
            for time in clock.past_times().rev() {
                trail.rotate_right(1);
                trail[0] = before.core.lerp(now.core, time);
            }
        }
    }

    /// A part at `time`, from 0 on the last frame to 1 on this one.
    pub fn part(&self, index: u32, time: f64) -> Part {
        let [before, now] = self.parts[index as usize];
        Part { core: before.core.lerp(now.core, time), radius: mix(before.radius, now.radius, time), ..now }
    }

    /// Where a part's sweep starts in `pass`.
    pub fn previous_core(&self, index: u32, pass: &Pass) -> Segment {
        match pass.trail_entry {
            NONE => self.part(index, pass.previous_time.into()).core,
            entry => self.trails[index as usize][entry as usize],
        }
    }
}
