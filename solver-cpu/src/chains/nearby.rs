//! Brings the world's colliders, and avatars' hands and global colliders, to the rows that are near them.
//!
//! A hand is a palm and fingers, and most are never touched. So a hand is first tested as one ball, and its parts are
//! placed only when some row comes within reach of that.

use fearless_simd::prelude::*;
use glam::Vec3;
use tassel_core::layout::*;
use tassel_core::math::{Affine, largest_scale, transform_point};
use tassel_core::rig::TestRun;

use super::colliders::{PlacedColliders, Source};
use super::cull::LENGTH_MARGIN;
use super::grab::firm_lanes;
use super::input::{PassInput, RowInput};
use crate::pose::{Hands, part_at};
use crate::simd::{Float, Vector, run_kernel};

#[derive(Debug, Default)]
pub struct NearbyColliders {
    groups: Vec<Group>,
    /// All that the present strip is to test, if any of it is nearby.
    tests: Vec<TestRun>,
}

/// A world collider, a global collider, or one hand.
#[derive(Clone, Copy, Debug)]
struct Group {
    /// Its entry in the pass's list of what is nearby.
    entry: usize,
    /// Its parts among its owner's. A world collider has one.
    parts: Span,
    /// A ball that holds a hand. A lone collider is culled by its own shape, so its ball is endless.
    center: [f32; 3],
    radius: f32,
    /// Its indices among the placed colliders, once a row has needed it.
    placed: Option<Span>,
}

impl NearbyColliders {
    /// Starts a pass. `hands` are every avatar's.
    #[inline(always)]
    pub fn begin(&mut self, nearby: &[NearbyCollider], hands: &[Hands]) {
        self.groups.clear();
        for (entry, nearby) in nearby.iter().enumerate() {
            if !matches!(nearby.kind, ColliderSource::OwnHands | ColliderSource::OtherHands) {
                let parts = if nearby.kind == ColliderSource::World { Span::new(0, 1) } else { nearby.parts.range };
                self.groups.push(Group { entry, parts, center: [0.0; 3], radius: f32::INFINITY, placed: None });
                continue;
            }
            let scale = largest_scale(&nearby.now);
            for hand in hands[nearby.owner as usize].bounds.iter().flatten() {
                let center = transform_point(&nearby.now, hand.center).into();
                self.groups.push(Group { entry, parts: hand.parts, center, radius: hand.radius * scale, placed: None });
            }
        }
    }

    /// Returns `rig_tests`, and after them the nearby tests for a strip of bones that stay within `reach` of `head`.
    #[inline(always)]
    pub fn append_tests<'a, S: Simd>(
        &'a mut self,
        input: &RowInput<S>,
        rig_tests: &'a [TestRun],
        head: Vector<S>,
        reach: Float<S>,
        colliders: &mut PlacedColliders,
    ) -> &'a [TestRun] {
        let RowInput { shared, strip, masks, .. } = *input;
        self.tests.clear();
        let held = firm_lanes(shared, input.index);
        for group in &mut self.groups {
            let nearby = &shared.nearby[group.entry];
            let allowed = match nearby.kind {
                ColliderSource::World => masks.world_colliders,
                ColliderSource::OwnHands => masks.own_hands,
                ColliderSource::OwnGlobal => shared.tuning.global_lanes[nearby.parts.lanes as usize + input.index],
                ColliderSource::OtherHands | ColliderSource::OtherGlobal => masks.other_hands,
                ColliderSource::Rig => unreachable!("a plan does not list the rig's own colliders"),
            };
            let allowed = if nearby.kind == ColliderSource::World { allowed } else { allowed & !held };
            let reach = (reach + group.radius) * (1.0 + LENGTH_MARGIN);
            let near = (head - strip.splat_vector(group.center)).length_squared().simd_lt(reach * reach);
            let lanes = allowed & ((near.to_bitmask() as u32) << strip.first() | masks.continuous);
            if strip.bits(lanes) != 0 {
                if self.tests.is_empty() {
                    self.tests.extend_from_slice(rig_tests);
                }
                group.add_tests(strip.simd, shared, lanes, colliders, &mut self.tests);
            }
        }
        if self.tests.is_empty() { rig_tests } else { &self.tests }
    }
}

impl Group {
    /// Adds a test of each of its parts by the row bits `lanes`.
    #[inline(never)]
    fn add_tests<S: Simd>(
        &mut self,
        simd: S,
        shared: &PassInput,
        lanes: u32,
        colliders: &mut PlacedColliders,
        tests: &mut Vec<TestRun>,
    ) {
        let placed = *self.placed.get_or_insert_with(|| {
            let indices = colliders.reserve(self.parts.range().len());
            for (part, index) in self.parts.range().zip(indices.clone()) {
                let (shape, source) = place_nearby(shared, &shared.nearby[self.entry], part);
                colliders.set(index, &shape, source);
            }
            run_kernel!(simd, colliders.bound(simd, indices.clone()));
            Span::new(indices.start, indices.end)
        });
        TestRun::append_range(tests, placed.start..placed.end, lanes);
    }
}

/// A world collider, or one of an avatar's parts, at the time of the pass.
fn place_nearby(shared: &PassInput, nearby: &NearbyCollider, part: usize) -> (PackedShape, Source) {
    let is_global = matches!(nearby.kind, ColliderSource::OwnGlobal | ColliderSource::OtherGlobal);
    let reported = if is_global { nearby.parts.collider } else { part as u32 };
    let source = |previous_core| Source { kind: nearby.kind, owner: nearby.owner, part: reported, previous_core };
    if nearby.kind == ColliderSource::World {
        return (nearby.shape, source(nearby.previous_core));
    }
    let hands = &shared.hands[nearby.owner as usize];
    let now = part_at(&hands.parts[part], shared.pass.time);
    let within_reach = |point: [f32; 3]| Vec3::from(point).length() + now.radius <= nearby.parts.reach;
    if !(within_reach(now.start) && within_reach(now.end)) {
        return (PackedShape::default().with_flag(SHAPE_OFF, true), source(PreviousCore::default()));
    }
    let place = |rows: &Affine, point: [f32; 3]| transform_point(rows, point.into()).into();
    let shape = PackedShape {
        kind: ShapeKind::Capsule,
        flags: nearby.parts.flags,
        start: place(&nearby.now, now.start),
        radius: now.radius * largest_scale(&nearby.now),
        end: place(&nearby.now, now.end),
    };
    let before = hands.previous_core(part, shared.pass);
    if !(within_reach(before.start) && within_reach(before.end)) {
        // It has only now come within reach, and its way there touches nothing.
        return (shape, source(PreviousCore { start: shape.start, end: shape.end }));
    }
    (shape, source(PreviousCore { start: place(&nearby.before, before.start), end: place(&nearby.before, before.end) }))
}
