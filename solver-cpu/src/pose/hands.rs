//! The palms, fingers and global colliders that an avatar publishes, from its animated pose.

use fearless_simd::Simd;
use glam::Vec3;
use tassel_core::host::avatar::Avatar;
use tassel_core::host::motion::Motion;
use tassel_core::layout::*;
use tassel_core::math::{Affine, largest_scale, transform_point};
use tassel_model::clone_by_field;
use tassel_model::transform::Transform;

use super::matrices::walk_matrices;

#[derive(Debug, Default)]
pub struct Hands {
    pub parts: Vec<HandState>,
    /// One for each part, while some chain sweeps hands.
    pub trails: Vec<HandTrail>,
    /// One for each hand that has parts.
    pub bounds: [Option<HandBounds>; 2],
}

clone_by_field!(Hands { parts, trails, bounds });

/// A ball that holds all of a hand's parts through the frame.
#[derive(Clone, Copy, Debug)]
pub struct HandBounds {
    pub parts: Span,
    pub center: Vec3,
    pub radius: f32,
}

impl Hands {
    pub fn new(avatar: &Avatar, motion: &Motion) -> Self {
        let published = &avatar.tuning.hands;
        let spans = [Span::new(0, published.second_hand), Span::new(published.second_hand, published.first_global)];
        let bounds =
            spans.map(|parts| (!parts.is_empty()).then_some(HandBounds { parts, center: Vec3::ZERO, radius: 0.0 }));
        let mut hands = Self { parts: motion.hands.clone(), trails: motion.hand_trails.clone(), bounds };
        hands.refit(avatar);
        hands.bound();
        hands
    }

    /// Makes room for the global colliders that the avatar has now.
    pub fn refit(&mut self, avatar: &Avatar) {
        self.parts.resize(avatar.tuning.hands.parts.len(), HandState::default());
        if avatar.expects_trail() {
            self.trails.reserve_exact(self.parts.len().saturating_sub(self.trails.len()));
        }
    }

    #[inline(always)]
    pub fn publish<S: Simd>(
        &mut self,
        simd: S,
        avatar: &Avatar,
        pose: &[Transform],
        globals: &Globals,
        matrices: &mut Vec<Affine>,
    ) {
        if avatar.flags & (PLAN_HAND_TRAIL | PLAN_FRESH_TRAIL) == PLAN_HAND_TRAIL {
            self.extend_trails(globals);
        }
        let published = &avatar.tuning.hands;
        let fresh = avatar.flags & PLAN_FRESH_HANDS != 0;
        walk_matrices(simd, &published.walk.walk, pose, matrices);
        for (state, operation) in self.parts.iter_mut().zip(&published.parts) {
            let matrix = &matrices[operation.walk as usize];
            let now = HandPart {
                start: transform_point(matrix, operation.start.into()).into(),
                end: transform_point(matrix, operation.end.into()).into(),
                radius: operation.radius * largest_scale(matrix),
            };
            *state = HandState { before: if fresh { now } else { state.now }, now };
        }
        if avatar.flags & PLAN_FRESH_TRAIL != 0 {
            self.begin_trails();
        }
        self.bound();
    }

    /// Where a part's sweep starts in `pass`.
    pub fn previous_core(&self, part: usize, pass: &Pass) -> PreviousCore {
        match pass.trail_entry {
            NONE => core_of(&part_at(&self.parts[part], pass.previous_time)),
            entry => self.trails[part].cores[entry as usize],
        }
    }

    /// Starts each trail as if its part had always been where it was on the last frame.
    #[cold]
    fn begin_trails(&mut self) {
        self.trails.clear();
        self.trails.reserve_exact(self.parts.len());
        self.trails.extend(self.parts.iter().map(|state| HandTrail { cores: [core_of(&state.before); _] }));
    }

    /// Adds the last frame's ticks, while the parts are still that frame's.
    fn extend_trails(&mut self, globals: &Globals) {
        let ticks = globals.past_ticks as usize;
        for (HandTrail { cores }, state) in self.trails.iter_mut().zip(&self.parts) {
            cores.copy_within(..TRAIL_TICKS as usize - ticks, ticks);
            for (entry, core) in cores[..ticks].iter_mut().enumerate() {
                *core = core_of(&part_at(state, globals.past_time(entry)));
            }
        }
    }

    #[inline(always)]
    fn bound(&mut self) {
        for HandBounds { parts, center, radius } in self.bounds.iter_mut().flatten() {
            let parts = &self.parts[parts.range()];
            *center = Vec3::from(parts[0].before.start).midpoint(parts[0].now.start.into());
            let mut farthest = 0.0_f32;
            let mut thickest = 0.0_f32;
            for part in parts.iter().flat_map(|state| [&state.before, &state.now]) {
                farthest = farthest
                    .max(center.distance_squared(part.start.into()))
                    .max(center.distance_squared(part.end.into()));
                thickest = thickest.max(part.radius);
            }
            *radius = farthest.sqrt() + thickest;
        }
    }
}

/// A part at `time`, from 0 on the last frame to 1 on this one.
pub fn part_at(HandState { before, now }: &HandState, time: f32) -> HandPart {
    let lerp = |a: [f32; 3], b: [f32; 3]| (Vec3::from(a) + (Vec3::from(b) - Vec3::from(a)) * time).into();
    HandPart {
        start: lerp(before.start, now.start),
        end: lerp(before.end, now.end),
        radius: before.radius + (now.radius - before.radius) * time,
    }
}

fn core_of(part: &HandPart) -> PreviousCore {
    PreviousCore { start: part.start, end: part.end }
}
