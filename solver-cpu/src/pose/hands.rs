//! The palms, fingers and global colliders that an avatar publishes, from its animated pose.

use fearless_simd::prelude::*;
use glam::Vec3;
use tassel_core::host::avatar::Avatar;
use tassel_core::host::motion::Motion;
use tassel_core::host::revision::Revision;
use tassel_core::host::way::Ball;
use tassel_core::layout::*;
use tassel_core::math::Affine;
use tassel_core::rig::part_rows::{PART_LANES, PartLanes};
use tassel_model::build;
use tassel_model::transform::Transform;

use super::parts::{Parts, walk_shared};

#[derive(Debug, Default)]
pub struct Hands {
    /// One for each row of the avatar's [`PartRows`](tassel_core::rig::part_rows::PartRows).
    pub rows: Vec<PlacedParts>,
    /// One for each part, while some chain sweeps hands.
    pub trails: Vec<HandTrail>,
    /// Of both. In a world where nothing feels hands, it never changes.
    pub revision: Revision,
}

/// A row of parts. Its bounds come first, since they are all that most neighbours read.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct PlacedParts {
    /// Holds them through the frame, wherever their avatar is in it.
    pub in_world: Ball,
    /// The same in the avatar's space.
    pub center: Vec3,
    pub radius: f32,
    pub parts: Span,
    /// On the last frame and on this one.
    before: PartLanes,
    now: PartLanes,
    pub tapers: [f32; PART_LANES],
}

impl Hands {
    pub fn new(avatar: &Avatar, motion: &Motion) -> Self {
        if !build::FULL {
            return Self::default();
        }
        let mut hands = Self { rows: Vec::new(), trails: motion.hand_trails.clone(), revision: Revision::UNSAVED };
        hands.set_states(avatar, &motion.hands);
        hands.refit(avatar);
        hands
    }

    /// Makes room for the global colliders that the avatar has now.
    pub fn refit(&mut self, avatar: &Avatar) {
        let published = &avatar.tuning.hands;
        if self.rows.last().map_or(0, |row| row.parts.end as usize) != published.parts.len() {
            self.set_states(avatar, &self.states().collect::<Vec<_>>());
        }
        if avatar.expects_trail() {
            self.trails.reserve_exact(published.parts.len().saturating_sub(self.trails.len()));
        }
    }

    /// Becomes a copy of `source`, for a checkpoint or from one.
    pub fn copy_from(&mut self, source: &Self) {
        let Self { rows, trails, revision } = source;
        if !std::mem::replace(&mut self.revision, *revision).matches(*revision) {
            self.rows.clone_from(rows);
            self.trails.clone_from(trails);
        }
    }

    /// Each part in turn.
    pub fn states(&self) -> impl Iterator<Item = HandState> {
        states_of(&self.rows)
    }

    /// Parts past the end of `states` are put at the origin.
    fn set_states(&mut self, avatar: &Avatar, states: &[HandState]) {
        build::assert_full();
        let rows = avatar.tuning.hands.rows.rows.iter().map(|row| {
            let last = row.parts.end as usize - 1;
            let state = |lane: usize| states.get(last.min(row.parts.start as usize + lane)).copied();
            let states = std::array::from_fn(|lane| state(lane).unwrap_or_default());
            let before = lanes_of(states.map(|state| state.before));
            let now = lanes_of(states.map(|state| state.now));
            let tapers = states.map(|state| state.now.taper);
            let mut placed = PlacedParts { parts: row.parts, before, now, tapers, ..PlacedParts::default() };
            placed.bound_one_by_one(&states);
            placed
        });
        self.rows = rows.collect();
        self.follow(avatar);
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
        self.revision.change();
        if avatar.flags & (PLAN_HAND_TRAIL | PLAN_FRESH_TRAIL) == PLAN_HAND_TRAIL {
            self.extend_trails(globals);
        }
        let program = &avatar.tuning.hands.rows;
        walk_shared(simd, program, pose, matrices);
        for (placed, row) in self.rows.iter_mut().zip(&program.rows) {
            placed.before = placed.now;
            placed.now = Parts::on_pose(simd, row, pose, matrices).lanes();
            placed.tapers = row.tapers;
            if avatar.flags & PLAN_FRESH_HANDS != 0 {
                placed.before = placed.now;
            }
            placed.bound(simd);
        }
        if avatar.flags & PLAN_FRESH_TRAIL != 0 {
            self.begin_trails();
        }
    }

    /// Takes its bounds along on the avatar's way through the world in this frame.
    #[inline(always)]
    pub fn follow(&mut self, avatar: &Avatar) {
        self.revision.change();
        let way = avatar.trajectory.way();
        for row in &mut self.rows {
            row.in_world = way.cover(row.center.as_dvec3(), row.radius.into());
        }
    }

    /// A part at `time`, from 0 on the last frame to 1 on this one.
    pub fn part_at(&self, part: usize, time: f32) -> HandPart {
        let row = &self.rows[self.row_of(part)];
        part_at(&row.state(part - row.parts.start as usize), time)
    }

    pub fn row_of(&self, part: usize) -> usize {
        self.rows.partition_point(|row| row.parts.end as usize <= part)
    }

    /// Where a part's sweep starts in `pass`.
    pub fn previous_core(&self, part: usize, pass: &Pass) -> PreviousCore {
        match pass.trail_entry {
            NONE => core_of(&self.part_at(part, pass.previous_time)),
            entry => self.trails[part].cores[entry as usize],
        }
    }

    /// Starts each trail as if its part had always been where it was on the last frame.
    #[cold]
    fn begin_trails(&mut self) {
        self.trails.clear();
        self.trails.reserve_exact(states_of(&self.rows).count());
        self.trails.extend(states_of(&self.rows).map(|state| HandTrail { cores: [core_of(&state.before); _] }));
    }

    /// Adds the last frame's ticks, while the parts are still that frame's.
    fn extend_trails(&mut self, globals: &Globals) {
        let ticks = globals.past_ticks as usize;
        for (HandTrail { cores }, state) in self.trails.iter_mut().zip(states_of(&self.rows)) {
            cores.copy_within(..TRAIL_TICKS as usize - ticks, ticks);
            for (entry, core) in cores[..ticks].iter_mut().enumerate() {
                *core = core_of(&part_at(&state, globals.past_time(entry)));
            }
        }
    }
}

impl PlacedParts {
    /// At `time`, from 0 on the last frame to 1 on this one.
    #[inline(always)]
    pub fn at<S: Simd>(&self, simd: S, time: f32) -> Parts<S> {
        Parts::load(simd, &self.before).lerp(Parts::load(simd, &self.now), time)
    }

    fn state(&self, lane: usize) -> HandState {
        let part = |lanes: &PartLanes| HandPart {
            start: [0, 1, 2].map(|axis| lanes.start[axis][lane]),
            end: [0, 1, 2].map(|axis| lanes.end[axis][lane]),
            radius: lanes.radius[lane],
            taper: self.tapers[lane],
        };
        HandState { before: part(&self.before), now: part(&self.now) }
    }

    /// The ball is around the first part, which of a hand is the palm.
    #[inline(always)]
    fn bound<S: Simd>(&mut self, simd: S) {
        let first = |lanes: &PartLanes| Vec3::new(lanes.start[0][0], lanes.start[1][0], lanes.start[2][0]);
        self.center = first(&self.before).midpoint(first(&self.now));
        let before = Parts::load(simd, &self.before).farthest_from(self.center);
        self.radius = before.max(Parts::load(simd, &self.now).farthest_from(self.center)).reduce_max();
    }

    /// Like [`Self::bound`], for where there is no kernel.
    fn bound_one_by_one(&mut self, states: &[HandState; PART_LANES]) {
        self.center = states[0].now.start.into();
        let parts = states.iter().flat_map(|state| [state.before, state.now]);
        let radii =
            parts.flat_map(|part| [part.start, part.end].map(|end| self.center.distance(end.into()) + part.radius));
        self.radius = radii.fold(0.0, |most, radius| if radius.is_nan() { f32::INFINITY } else { radius.max(most) });
    }
}

fn states_of(rows: &[PlacedParts]) -> impl Iterator<Item = HandState> {
    rows.iter().flat_map(|row| (0..row.parts.range().len()).map(|lane| row.state(lane)))
}

fn lanes_of(parts: [HandPart; PART_LANES]) -> PartLanes {
    PartLanes {
        start: [0, 1, 2].map(|axis| parts.map(|part| part.start[axis])),
        end: [0, 1, 2].map(|axis| parts.map(|part| part.end[axis])),
        radius: parts.map(|part| part.radius),
    }
}

fn part_at(HandState { before, now }: &HandState, time: f32) -> HandPart {
    let lerp = |a: [f32; 3], b: [f32; 3]| (Vec3::from(a) + (Vec3::from(b) - Vec3::from(a)) * time).into();
    HandPart {
        start: lerp(before.start, now.start),
        end: lerp(before.end, now.end),
        radius: before.radius + (now.radius - before.radius) * time,
        taper: now.taper,
    }
}

fn core_of(part: &HandPart) -> PreviousCore {
    PreviousCore { start: part.start, end: part.end }
}
