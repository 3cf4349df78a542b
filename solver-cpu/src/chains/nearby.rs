//! Brings the world's colliders, and avatars' hands and global colliders, to the rows that are near them.
//!
//! A hand is a palm and fingers, and most are never touched. So a hand is first tested as one ball, and its parts are
//! placed only when some row comes within reach of that. Others' hands are not even tested while they are
//! [`distant`](super::distant).

use fearless_simd::prelude::*;
use glam::Vec3;
use tassel_core::host::broad_phase::TickNeighbours;
use tassel_core::layout::thresholds::LENGTH_MARGIN;
use tassel_core::layout::*;
use tassel_core::math::transform_point;
use tassel_core::rig::TestRun;
use tassel_core::rig::part_rows::PART_LANES;

use super::colliders::{PlacedColliders, Source};
use super::distant::{DistantHands, NearHand};
use super::grab::firm_lanes;
use super::input::{Nearby, PassInput, RowInput};
use super::joint::BoneCapsule;
use crate::pose::Hands;
use crate::simd::{Float, Strip, Vector, each_lane, run_kernel};

#[derive(Debug, Default)]
pub struct NearbyColliders {
    /// In the order of their tests.
    groups: Vec<Group>,
    distant: DistantHands,
    /// The entries of the neighbour whose parts were last placed in this pass.
    neighbour: Vec<NearbyCollider>,
    /// All that the present strip is to test, if any of it is nearby.
    tests: Vec<TestRun>,
}

/// A world collider, one of the avatar's own global colliders, or a row of anyone's parts.
#[derive(Clone, Copy, Debug)]
struct Group {
    /// A ball that holds it. A world collider is culled by its own shape, so its ball is endless.
    center: [f32; 3],
    radius: f32,
    member: Member,
    /// Of a group of parts, their row among their owner's.
    row: u32,
    placed: Option<Placed>,
}

/// Their order is that of the tests.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Member {
    /// An entry of the plan.
    Listed(u32),
    Neighbour {
        rank: u32,
        owner: u32,
    },
}

/// Where a group is among the placed colliders, once a row has needed it.
#[derive(Clone, Copy, Debug)]
struct Placed {
    first: u32,
    /// Those from there on that can touch.
    bits: u32,
}

impl NearbyColliders {
    /// Starts a pass. `hands` are every avatar's.
    #[inline(always)]
    pub fn begin<S: Simd>(&mut self, simd: S, pass: &Pass, nearby: &Nearby, hands: &[Hands], sweeps: bool) {
        self.groups.clear();
        self.neighbour.clear();
        for (entry, member) in nearby.listed.iter().zip((0..).map(Member::Listed)) {
            if entry.kind == ColliderSource::World {
                self.groups.push(Group { center: [0.0; 3], radius: f32::INFINITY, member, row: 0, placed: None });
                continue;
            }
            debug_assert!(matches!(entry.kind, ColliderSource::OwnHands | ColliderSource::OwnGlobal));
            for (parts, row) in hands[entry.owner as usize].rows.iter().zip(0..) {
                if lanes_in(parts.parts, entry.parts.range) != 0 {
                    let radius = parts.radius * (1.0 + LENGTH_MARGIN);
                    self.groups.push(Group { center: parts.center.into(), radius, member, row, placed: None });
                }
            }
        }
        self.distant.begin(simd, pass, nearby.neighbours.as_ref(), hands);
        if sweeps {
            self.distant.take_all(|hand| insert(&mut self.groups, hand));
        }
    }

    /// Returns `rig_tests`, and after them the nearby tests for a strip of bones that stay within `reach` of their heads.
    #[inline(always)]
    pub fn append_tests<'a, S: Simd>(
        &'a mut self,
        input: &RowInput<S>,
        rig_tests: &'a [TestRun],
        bone: &BoneCapsule<S>,
        reach: Float<S>,
        colliders: &mut PlacedColliders,
    ) -> &'a [TestRun] {
        let RowInput { shared, strip, masks, .. } = *input;
        let head = bone.head;
        let reach = reach * (1.0 + LENGTH_MARGIN);
        let feeling = strip.bits(masks.other_hands);
        if self.distant.may_be_near(head, reach, feeling) {
            let Self { distant, groups, .. } = self;
            run_kernel!(strip.simd, distant.take_near(strip, head, reach, feeling, |hand| insert(groups, hand)));
        }

        let joints = strip.bits(input.row.lanes);
        let continuous = strip.bits(masks.continuous);
        if rig_tests.is_empty() && continuous == 0 && !self.may_touch(strip, bone, joints) {
            // Nothing pushes these bones, so the rest of their reach does not matter.
            return rig_tests;
        }
        self.tests.clear();
        for group in &mut self.groups {
            let near = (group.near(strip, head, reach) | continuous) & joints;
            if near == 0 {
                continue;
            }
            let lanes = near << strip.first() & group.allowed(input);
            if lanes != 0 {
                if self.tests.is_empty() {
                    self.tests.extend_from_slice(rig_tests);
                }
                group.add_tests(strip.simd, shared, lanes, &mut self.neighbour, colliders, &mut self.tests);
            }
        }
        if self.tests.is_empty() { rig_tests } else { &self.tests }
    }

    /// Whether any group may touch a bone of the strip's `joints` where that is now.
    #[inline(always)]
    fn may_touch<S: Simd>(&self, strip: Strip<S>, bone: &BoneCapsule<S>, joints: u32) -> bool {
        let half = (bone.tail - bone.head) * strip.splat(0.5);
        let middle = bone.head + half;
        let radius = (half.length_squared().sqrt() + bone.largest_radius()) * (1.0 + LENGTH_MARGIN);
        let mut near = 0;
        for group in &self.groups {
            near |= group.near(strip, middle, radius);
        }
        near & joints != 0
    }
}

#[inline(always)]
fn insert(groups: &mut Vec<Group>, NearHand { rank, owner, row, center, radius }: NearHand) {
    let member = Member::Neighbour { rank: rank as u32, owner };
    let earlier = groups.iter().rposition(|group| group.member < member).map_or(0, |last| last + 1);
    groups.insert(earlier, Group { center, radius, member, row, placed: None });
}

/// The lanes of a `row` of parts that are among those `wanted`.
#[inline(always)]
fn lanes_in(row: Span, wanted: Span) -> u32 {
    let before = |part: u32| (1 << (part.max(row.start).min(row.end) - row.start)) - 1;
    before(wanted.end) & !before(wanted.start)
}

impl Group {
    /// The strip's bits of the balls that may meet its own. Higher bits are set too.
    #[inline(always)]
    fn near<S: Simd>(&self, strip: Strip<S>, center: Vector<S>, radius: Float<S>) -> u32 {
        let Vector { x, y, z } = center - strip.splat_vector(self.center);
        let reach = radius + self.radius;
        // The comparison is negated so that a ball that is not finite is near.
        !(x.mul_add(x, y.mul_add(y, z * z)).simd_gt(reach * reach).to_bitmask() as u32)
    }

    /// The row bits of the joints that feel it.
    #[inline(always)]
    fn allowed<S: Simd>(&self, input: &RowInput<S>) -> u32 {
        let RowInput { shared, masks, index, .. } = *input;
        let free = !firm_lanes(shared, index);
        let Member::Listed(entry) = self.member else { return masks.other_hands & free };
        let entry = &shared.nearby.listed[entry as usize];
        match entry.kind {
            ColliderSource::World => masks.world_colliders,
            ColliderSource::OwnHands => masks.own_hands & free,
            ColliderSource::OwnGlobal => shared.tuning.global_lanes[entry.parts.lanes as usize + index] & free,
            ColliderSource::Rig | ColliderSource::OtherHands | ColliderSource::OtherGlobal => {
                unreachable!("the CPU's plans list neither the rig's colliders nor others' parts")
            }
        }
    }

    /// Adds a test of each of its parts by the row bits `lanes`.
    #[inline(never)]
    fn add_tests<S: Simd>(
        &mut self,
        simd: S,
        shared: &PassInput,
        lanes: u32,
        neighbour: &mut Vec<NearbyCollider>,
        colliders: &mut PlacedColliders,
        tests: &mut Vec<TestRun>,
    ) {
        let Placed { first, bits } = match self.placed {
            Some(placed) => placed,
            None => {
                let entries = match self.member {
                    Member::Listed(entry) => std::slice::from_ref(&shared.nearby.listed[entry as usize]),
                    Member::Neighbour { owner, .. } => entries_of(shared.nearby.neighbours.as_ref(), owner, neighbour),
                };
                *self.placed.insert(run_kernel!(simd, place(simd, shared, entries, self.row as usize, colliders)))
            }
        };
        tests.push(TestRun::of_bits(first, bits, lanes));
    }
}

/// Asks the host for a neighbour's entries, unless they are the `last` that it gave.
fn entries_of<'a>(
    neighbours: Option<&TickNeighbours>,
    owner: u32,
    last: &'a mut Vec<NearbyCollider>,
) -> &'a [NearbyCollider] {
    if let Some(neighbours) = neighbours.filter(|_| last.first().is_none_or(|entry| entry.owner != owner)) {
        last.clear();
        neighbours.add(owner, last);
    }
    last
}

/// Places a world collider, or those of a `row` of parts that `entries` have. These have one owner.
#[inline(always)]
fn place<S: Simd>(
    simd: S,
    shared: &PassInput,
    entries: &[NearbyCollider],
    row: usize,
    colliders: &mut PlacedColliders,
) -> Placed {
    let Some(common) = entries.first() else { return Placed { first: 0, bits: 0 } };
    let (indices, bits) = if common.kind == ColliderSource::World {
        let NearbyCollider { kind, owner, previous_core, .. } = *common;
        let indices = colliders.reserve(1);
        colliders.set(indices.start, &common.shape, Source { kind, owner, part: 0, previous_core });
        (indices, 1)
    } else {
        let placed = &shared.hands[common.owner as usize].rows[row];
        let parts = placed.at(simd, shared.pass.time);
        let within_reach = parts.within(common.parts.reach);
        let first = colliders.add_capsules(&parts.transformed(&common.now).lanes(), &placed.tapers);
        let has_sources = shared.tuning.any.continuous != 0 || shared.globals.contact_capacity != 0;
        let mut bits = 0;
        for entry in entries {
            let lanes = lanes_in(placed.parts, entry.parts.range) & within_reach;
            bits |= lanes;
            if has_sources || entry.parts.flags != 0 {
                for lane in each_lane(lanes) {
                    describe(shared, entry, placed.parts.start as usize + lane, first + lane, colliders);
                }
            }
        }
        (first..first + PART_LANES, bits)
    };
    colliders.bound(simd, indices.clone());
    Placed { first: indices.start as u32, bits }
}

/// Gives the collider at `index`, which is a `part` of `entry`, its flags and its source.
#[inline(never)]
fn describe(shared: &PassInput, entry: &NearbyCollider, part: usize, index: usize, colliders: &mut PlacedColliders) {
    let is_global = matches!(entry.kind, ColliderSource::OwnGlobal | ColliderSource::OtherGlobal);
    let reported = if is_global { entry.parts.collider } else { part as u32 };
    let way = if shared.tuning.any.continuous != 0 { previous_core(shared, entry, part) } else { None };
    let previous_core = way.unwrap_or_else(|| colliders.core(index));
    let source = Source { kind: entry.kind, owner: entry.owner, part: reported, previous_core };
    colliders.describe(index, entry.parts.flags, source);
}

/// Where a part's sweep starts. `None` if it has only now come within reach, so that its way there touches nothing.
fn previous_core(shared: &PassInput, entry: &NearbyCollider, part: usize) -> Option<PreviousCore> {
    let hands = &shared.hands[entry.owner as usize];
    let radius = hands.part_at(part, shared.pass.time).radius;
    let before = hands.previous_core(part, shared.pass);
    let ends = [before.start, before.end].map(Vec3::from);
    let [start, end] = ends.map(|point| transform_point(&entry.before, point).into());
    ends.iter().all(|point| point.length() + radius <= entry.parts.reach).then_some(PreviousCore { start, end })
}
