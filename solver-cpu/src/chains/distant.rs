//! Keeps other avatars' hands out of a pass until its joints come near them.
//!
//! Each hand is a ball, and a *clear box* meets none of the balls that are still distant. A strip whose bones stay
//! inside that box needs no other test. One that does not makes the box grow, and the balls that it then meets are
//! near for the rest of the pass.

use fearless_simd::f64x4;
use fearless_simd::prelude::*;
use glam::Vec3;
use tassel_core::host::broad_phase::TickNeighbours;
use tassel_core::host::way::Ball;
use tassel_core::layout::thresholds::LENGTH_MARGIN;
use tassel_core::layout::{LANES, Lanes, Pass, read_lane, write_lane};

use crate::pose::Hands;
use crate::simd::{Float, Strip, Vector, each_lane};

/// The box grows by so many times a bone's reach, which mostly leaves room for the next bone too.
const GROWTH: f32 = 2.0;
/// A ball is widened by this share of its distance from the origin, to cover the rounding of its parts.
const ROUNDING: f32 = 4e-6;

#[derive(Debug, Default)]
pub struct DistantHands {
    rows: Vec<BallRow>,
    /// How many of `rows` this pass has.
    used: usize,
    /// The least and the most corner of a box around the strips that have left the clear box.
    visited: [Vec3; 2],
    clear: [Vec3; 2],
    has_any: bool,
}

/// Sixteen balls in the avatar's space.
#[derive(Clone, Copy, Debug, Default)]
struct BallRow {
    center: [Lanes; 3],
    radius: Lanes,
    /// Each ball's avatar, and its row among that one's parts.
    sources: [(u32, u32); LANES],
    /// The lanes that are still distant.
    distant: u32,
}

/// A row of another avatar's parts, which some joint may now touch.
pub struct NearHand {
    /// Its place in the order of tests, among the neighbours' rows.
    pub rank: usize,
    pub owner: u32,
    pub row: u32,
    pub center: [f32; 3],
    pub radius: f32,
}

impl DistantHands {
    /// Starts a pass. `hands` are every avatar's.
    #[inline(always)]
    pub fn begin<S: Simd>(&mut self, simd: S, pass: &Pass, neighbours: Option<&TickNeighbours>, hands: &[Hands]) {
        self.used = 0;
        self.has_any = neighbours.is_some();
        let Some(neighbours) = neighbours else { return };
        self.visited = [Vec3::INFINITY, Vec3::NEG_INFINITY];
        self.clear = self.visited;

        let (origin, metre) = neighbours.origin_and_metre();
        let origin = f64x4::load_array(simd, origin.extend(0.0).to_array());
        let mut count = 0;
        for owner in neighbours.owners() {
            for (parts, number) in hands[owner as usize].rows.iter().zip(0..) {
                let Ball { center, radius } = parts.in_world;
                let ball = (f64x4::load_array(simd, center.extend(radius).to_array()) - origin) * metre;
                let [x, y, z, radius] = simd.narrow_f64x4(ball, ball).split().0.to_array();
                let row = if count / LANES < self.rows.len() { &mut self.rows[count / LANES] } else { self.add_row() };
                write_lane(&mut row.center, count % LANES, [x, y, z]);
                row.radius.0[count % LANES] = radius;
                row.sources[count % LANES] = (owner, number);
                count += 1;
            }
        }
        self.used = count.div_ceil(LANES);
        for (number, row) in self.rows[..self.used].iter_mut().enumerate() {
            row.distant = (1 << (count - number * LANES).min(LANES)) - 1;
            for strip in Strip::all(simd) {
                let center = strip.load_vector(&row.center).transform_vector(&pass.to_avatar);
                let rounding = (center.x.abs() + center.y.abs() + center.z.abs()) * ROUNDING;
                let radius = strip.load(&row.radius) * (1.0 + LENGTH_MARGIN) + rounding;
                strip.store_vector(&mut row.center, center);
                strip.store(&mut row.radius, radius);
            }
        }
    }

    #[cold]
    fn add_row(&mut self) -> &mut BallRow {
        // One holds the hands of the usual eight neighbours.
        self.rows.reserve_exact(1);
        self.rows.push(BallRow::default());
        self.rows.last_mut().expect("it has just been added")
    }

    /// Whether some ball may be within `reach` of `head`, in any of the strip's `bits`.
    #[inline(always)]
    pub fn may_be_near<S: Simd>(&self, head: Vector<S>, reach: Float<S>, bits: u32) -> bool {
        if !self.has_any {
            return false;
        }
        let [low, high] = self.clear;
        let above = (head.x - low.x).min(head.y - low.y).min(head.z - low.z);
        let beyond = (head.x - high.x).max(head.y - high.y).max(head.z - high.z);
        let inside = above.simd_gt(reach) & (beyond + reach).simd_lt(0.0);
        bits & !(inside.to_bitmask() as u32) != 0
    }

    /// Takes out the balls around those same bones, and makes a clear box that holds the bones.
    #[inline(always)]
    pub fn take_near<S: Simd>(
        &mut self,
        strip: Strip<S>,
        head: Vector<S>,
        reach: Float<S>,
        bits: u32,
        mut found: impl FnMut(NearHand),
    ) {
        // A joint that is not finite touches nothing, and must not hide its neighbours from the minimum.
        let is_finite = (head.x.abs() + head.y.abs() + head.z.abs() + reach).simd_ge(0.0);
        let counts = strip.mask(bits) & is_finite;
        let head = Vector::select(counts, head, strip.splat_vector([0.0; 3]));
        let room = counts.select(reach * GROWTH, strip.splat(f32::NEG_INFINITY));
        let low = Vec3::new((head.x - room).reduce_min(), (head.y - room).reduce_min(), (head.z - room).reduce_min());
        let high = Vec3::new((head.x + room).reduce_max(), (head.y + room).reduce_max(), (head.z + room).reduce_max());
        self.visited = [self.visited[0].min(low), self.visited[1].max(high)];

        let low = strip.splat_vector(self.visited[0].into());
        let high = strip.splat_vector(self.visited[1].into());
        let mut least_gap = strip.splat(f32::INFINITY);
        let mut left = 0;
        for (number, row) in self.rows[..self.used].iter_mut().enumerate() {
            let mut near = 0;
            for strip in Strip::all(strip.simd) {
                let center = strip.load_vector(&row.center);
                let (below, above) = (low - center, center - high);
                let apart = below.x.max(above.x).max(below.y.max(above.y)).max(below.z.max(above.z));
                let gap = apart - strip.load(&row.radius);
                let stays = gap.simd_gt(0.0) & strip.mask_of_row(row.distant);
                least_gap = stays.select(gap.min(least_gap), least_gap);
                near |= (strip.bits(row.distant) & !(stays.to_bitmask() as u32)) << strip.first();
            }
            row.take(near, number * LANES, &mut found);
            left |= row.distant;
        }
        let gap = least_gap.reduce_min();
        self.clear = [self.visited[0] - gap, self.visited[1] + gap];
        self.has_any = left != 0;
    }

    /// Takes out all balls, for a joint that is swept and so may have passed any of them.
    pub fn take_all(&mut self, mut found: impl FnMut(NearHand)) {
        for (number, row) in self.rows[..self.used].iter_mut().enumerate() {
            row.take(row.distant, number * LANES, &mut found);
        }
        self.has_any = false;
    }
}

impl BallRow {
    /// `first` is the rank of its first lane.
    #[inline(always)]
    fn take(&mut self, lanes: u32, first: usize, found: &mut impl FnMut(NearHand)) {
        self.distant &= !lanes;
        for lane in each_lane(lanes) {
            let (owner, row) = self.sources[lane];
            let center = read_lane(&self.center, lane);
            found(NearHand { rank: first + lane, owner, row, center, radius: self.radius.0[lane] });
        }
    }
}
