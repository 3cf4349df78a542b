//! The palms and fingers that an avatar publishes, from its animated pose.

use fearless_simd::Simd;
use glam::Vec3;
use tassel_core::layout::{HandPart, HandState, Span};
use tassel_core::math::{Affine, largest_scale, transform_point};
use tassel_core::rig::Program;
use tassel_model::transform::Transform;

use super::matrices::walk_matrices;

#[derive(Debug, Default)]
pub struct Hands {
    pub parts: Box<[HandState]>,
    /// One for each hand that has parts.
    pub bounds: [Option<HandBounds>; 2],
}

/// A ball that holds all of a hand's parts through the frame.
#[derive(Clone, Copy, Debug)]
pub struct HandBounds {
    pub parts: Span,
    pub center: Vec3,
    pub radius: f32,
}

impl Hands {
    pub fn new(program: &Program, parts: &[HandState]) -> Self {
        let spans = [Span::new(0, program.second_hand), Span::new(program.second_hand, parts.len())];
        let bounds =
            spans.map(|parts| (!parts.is_empty()).then_some(HandBounds { parts, center: Vec3::ZERO, radius: 0.0 }));
        let mut hands = Self { parts: parts.into(), bounds };
        hands.bound();
        hands
    }

    /// `fresh` hands have no last frame.
    #[inline(always)]
    pub fn publish<S: Simd>(
        &mut self,
        simd: S,
        program: &Program,
        pose: &[Transform],
        fresh: bool,
        matrices: &mut Vec<Affine>,
    ) {
        walk_matrices(simd, &program.hand_walk.walk, pose, matrices);
        for (state, operation) in self.parts.iter_mut().zip(&program.hands) {
            let matrix = &matrices[operation.walk as usize];
            let now = HandPart {
                start: transform_point(matrix, operation.start.into()).into(),
                end: transform_point(matrix, operation.end.into()).into(),
                radius: operation.radius * largest_scale(matrix),
            };
            *state = HandState { before: if fresh { now } else { state.now }, now };
        }
        self.bound();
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
