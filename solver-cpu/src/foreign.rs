//! World colliders and hands, brought to the rows that are near them.

use fearless_simd::prelude::*;
use glam::Vec3;
use tassel_core::layout::*;
use tassel_core::math::{largest_scale, transform_point};

use crate::hands::{Hands, part_at};
use crate::obstacle::{ObstacleRow, Origin};
use crate::wide::{Float, Strip, Vector};

/// The obstacles of a pass: the rig's own, by collider operation, and then the foreign ones that some row needed.
#[derive(Debug, Default)]
pub struct Obstacles {
    pub rows: Vec<ObstacleRow>,
    /// How many places of `rows` are taken.
    count: usize,
    pub origins: Vec<Origin>,
    /// The foreign obstacles that the present strip is to test.
    pub tests: Vec<LaneRef>,
    groups: Vec<Group>,
}

/// A world collider, or one hand.
#[derive(Clone, Copy, Debug)]
struct Group {
    nearby: usize,
    parts: Span,
    center: [f32; 3],
    radius: f32,
    /// Its first obstacle, once a row has needed it.
    first: Option<u32>,
}

/// What is around an avatar in one pass.
#[derive(Clone, Copy)]
pub struct Around<'a> {
    pub pass: &'a Pass,
    pub nearby: &'a [NearbyCollider],
    pub hands: &'a [Hands],
}

impl Obstacles {
    /// Starts a pass of a rig with `own` collider operations.
    #[inline(always)]
    pub fn begin(&mut self, own: usize, around: Around) {
        self.count = own.next_multiple_of(LANES);
        self.make_room();
        self.groups.clear();
        self.tests.clear();
        for (index, nearby) in around.nearby.iter().enumerate() {
            let group =
                Group { nearby: index, parts: Span::new(0, 1), center: [0.0; 3], radius: f32::INFINITY, first: None };
            if nearby.kind == ColliderSource::World {
                self.groups.push(group);
                continue;
            }
            let scale = largest_scale(&nearby.now);
            for &(parts, center, radius) in around.hands[nearby.owner as usize].bounds.iter().flatten() {
                let center = transform_point(&nearby.now, center).into();
                self.groups.push(Group { parts, center, radius: radius * scale, ..group });
            }
        }
    }

    /// Fills `tests` for bones that stay within `reach` of `head`.
    #[inline(always)]
    pub fn select<S: Simd>(
        &mut self,
        strip: Strip<S>,
        masks: &RowMasks,
        head: Vector<S>,
        reach: Float<S>,
        around: Around,
    ) {
        self.tests.clear();
        for index in 0..self.groups.len() {
            let group = &self.groups[index];
            let nearby = &around.nearby[group.nearby];
            let wanted = match nearby.kind {
                ColliderSource::World => masks.world_colliders,
                ColliderSource::OwnHands => masks.own_hands,
                ColliderSource::OtherHands => masks.other_hands,
                ColliderSource::Rig => unreachable!("a plan does not list the rig's own colliders"),
            };
            let reach = (reach + group.radius) * 1.001;
            let near = (head - strip.splat_vector(group.center)).squared().simd_lt(reach * reach).to_bitmask() as u32;
            let lanes = wanted & (near << strip.first() | masks.continuous);
            if strip.bits(lanes) != 0 {
                strip.simd.vectorize(
                    #[inline(always)]
                    || self.add_tests(strip.simd, index, lanes, around),
                );
            }
        }
    }

    #[inline(always)]
    fn make_room(&mut self) {
        if self.origins.len() < self.count {
            self.rows.resize(self.count.div_ceil(LANES), ObstacleRow::default());
            self.origins.resize(self.rows.len() * LANES, Origin::default());
        }
    }

    #[inline(always)]
    fn add_tests<S: Simd>(&mut self, simd: S, group: usize, lanes: u32, around: Around) {
        let Group { nearby, parts, first: known, .. } = self.groups[group];
        let first = known.unwrap_or(self.count as u32);
        if known.is_none() {
            self.count += parts.range().len();
            self.make_room();
            parts
                .range()
                .zip(first as usize..)
                .for_each(|(part, index)| self.add(index, &around.nearby[nearby], part, around));
            let width = Strip::<S>::WIDTH;
            for index in (first as usize / width * width..self.count).step_by(width) {
                self.rows[index / LANES].derive(Strip::holding(simd, index % LANES));
            }
        }
        self.groups[group].first = Some(first);
        self.tests.extend((first..).take(parts.range().len()).map(|index| LaneRef { index, lanes }));
    }

    fn add(&mut self, index: usize, nearby: &NearbyCollider, part: usize, around: Around) {
        let (mut solid, mut previous_core) = (nearby.shape, nearby.previous_core);
        if nearby.kind != ColliderSource::World {
            let state = &around.hands[nearby.owner as usize].parts[part];
            let (now, before) = (part_at(state, around.pass.time), part_at(state, around.pass.previous_time));
            let place = |rows, point: [f32; 3]| transform_point(rows, Vec3::from(point)).into();
            let (start, end) = (place(&nearby.now, now.start), place(&nearby.now, now.end));
            solid = PackedShape {
                start,
                end,
                radius: now.radius * largest_scale(&nearby.now),
                kind: ShapeKind::Capsule,
                flags: 0,
            };
            previous_core =
                PreviousCore { start: place(&nearby.before, before.start), end: place(&nearby.before, before.end) };
        }
        self.rows[index / LANES].solid.set(index % LANES, &solid);
        self.origins[index] = Origin { previous_core, kind: nearby.kind, owner: nearby.owner, part: part as u32 };
    }
}
