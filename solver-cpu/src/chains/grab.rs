//! Bends a chain from its root to the hand that holds it, which gives each tail on the way a goal.
//!
//! The method is FABRIK: forward and backward reaching inverse kinematics. It treats the chain as points at fixed
//! distances. A backward reach puts the last point in the hand, and drags each earlier one straight towards its
//! successor until their distance is right. That pulls the root loose, so a forward reach puts the root back, and drags
//! each later point in the same way. Each drag is the least move that mends one length, so the gap at the loose end
//! never grows from one reach to the next.
//!
//! A limit breaks that argument, as it is applied on the way forward only, and FABRIK then stalls. So a limited chain
//! goes on by nudges: each limb in turn rotates, with all below it, to bring the held point nearer to the hand.
//!
//! The search starts from the last tick's goals, and not from where the bones got to. So nothing that holds a bone back
//! can move its goal, and under a still hand the goals come to rest.
//!
//! This is scalar code: a chain is a column of the rows, and few are held at once.

use std::ops::Range;

use fearless_simd::Simd;
use glam::Vec3;
use tassel_core::layout::thresholds::{FIRST_BEND, IN_LINE, REACHED, STRAIGHT, WORTHWHILE};
use tassel_core::layout::*;
use tassel_core::math::{Quaternion, SHORTEST_BONE, direction_or, perpendicular, transform_point};
use tassel_core::rig::State;

use super::input::PassInput;
use super::lead;
use super::limit::Limit;
use crate::simd::{Strip, run_kernel};

/// Which local rotations the limbs have.
#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Animated,
    Present,
    /// Those of the last goals, where there are any.
    Goal,
}

/// A joint on the way to the hand.
#[derive(Clone, Copy, Debug, Default)]
struct Limb {
    cell: u32,
    /// From its head to the next limb's, or to the held point, in its own axes.
    span: Vec3,
    /// Whether it turns towards the hand. If not, it follows its parent.
    turns: bool,
    stretch: f32,
    /// In the shape that is being tried.
    local_rotation: [f32; 4],
    /// Where its span ends.
    end: Vec3,
    /// Its own tail, which is elsewhere at a branch and in the held bone.
    tail: Vec3,
}

/// One grab being solved.
struct Reach<'a> {
    input: &'a PassInput<'a>,
    /// [`limit_direction`], for the instruction set in use.
    limit_direction: &'a dyn Fn(u32, Quaternion, Vec3) -> Vec3,
    /// What the chain's root hangs from.
    parent: ModelTransform,
    /// From the root to the held bone.
    limbs: &'a mut Vec<Limb>,
}

/// What grabs work out in a pass.
#[derive(Debug, Default)]
pub struct GrabScratch {
    /// One for each row in a tick that has a grab, and otherwise none.
    pub goals: Vec<RowGoal>,
    /// One for each row, from the last lead.
    pub leads: Vec<RowLead>,
    /// How many of that lead's grabs wait for a later task.
    waiting: usize,
    limbs: Vec<Limb>,
}

impl GrabScratch {
    /// Sets the goals of the grabs whose chains start in `rows`.
    #[inline(never)]
    pub fn solve_grabs<S: Simd>(
        &mut self,
        simd: S,
        input: &PassInput,
        grabs: &[GrabOp],
        rows: Range<usize>,
        transforms: &[ModelTransform],
        state: &mut State,
    ) {
        self.goals.resize(state.rows.len(), RowGoal::default());
        for grab in grabs.iter().filter(|grab| rows.contains(&row_and_lane(grab.root).0)) {
            reach(simd, input, grab, transforms, state, &mut self.limbs);
            for limb in &self.limbs {
                let (row, lane) = row_and_lane(limb.cell);
                let hold = &mut state.holds[row];
                write_lane(&mut hold.previous_rotation, lane, read_lane(&hold.rotation, lane));
                hold.previous_stretch.0[lane] = hold.stretch.0[lane];
                if limb.turns {
                    write_lane(&mut hold.rotation, lane, limb.local_rotation);
                    hold.stretch.0[lane] = limb.stretch;
                    let goal = &mut self.goals[row];
                    write_lane(&mut goal.tail, lane, limb.tail.into());
                    goal.grabbed.0[lane] = 1.0;
                    goal.movement.0[lane] = movement(input, grab, limb.cell);
                    goal.firm.0[lane] = f32::from(grab.firm != 0);
                }
            }
        }
    }

    /// Sets the leads of the grabs whose chains start in `rows`, for an output at `alpha`.
    #[allow(clippy::too_many_arguments, reason = "they are separate borrows of one pass")]
    #[inline(never)]
    pub fn solve_leads<S: Simd>(
        &mut self,
        simd: S,
        input: &PassInput,
        grabs: &[GrabOp],
        rows: Range<usize>,
        transforms: &mut [ModelTransform],
        state: &State,
        alpha: f32,
    ) {
        // Tasks go by stage and rows by force model, so a later task may have earlier rows.
        let first_task = input.program.tasks.iter().find(|task| task.kind.has_rows());
        if first_task.is_some_and(|task| task.items.range() == rows) {
            self.leads.clear();
            self.leads.resize(state.rows.len(), RowLead::NOTHING);
            self.waiting = grabs.len();
        }
        for grab in grabs.iter().filter(|grab| rows.contains(&row_and_lane(grab.root).0)) {
            self.waiting -= 1;
            reach(simd, input, grab, transforms, state, &mut self.limbs);
            for limb in self.limbs.iter().filter(|limb| limb.turns || grab.coasts != 0) {
                let (row, lane) = row_and_lane(limb.cell);
                let goal = (grab.coasts == 0).then_some((Quaternion(limb.local_rotation), limb.stretch));
                let share = lead::share(grab, movement(input, grab, limb.cell));
                lead::set_lead(&mut self.leads[row], &state.holds[row], lane, goal, alpha, share);
            }
        }
        if self.waiting != 0 {
            lead::publish_shown(input, rows, state, &self.leads, alpha, transforms);
        }
    }
}

/// The row bits of the joints that are held firmly, and so feel no hand.
#[inline(always)]
pub fn firm_lanes(input: &PassInput, row: usize) -> u32 {
    input.goals.get(row).map_or(0, bits_of_firm)
}

#[inline(never)]
fn bits_of_firm(goal: &RowGoal) -> u32 {
    (0..LANES).map(|lane| u32::from(goal.firm.0[lane] != 0.0) << lane).sum()
}

/// Fills `limbs`, and unless the grab coasts, gives them the shape that reaches for its hand.
fn reach<S: Simd>(
    simd: S,
    input: &PassInput,
    grab: &GrabOp,
    transforms: &[ModelTransform],
    state: &State,
    limbs: &mut Vec<Limb>,
) {
    let limit_direction =
        &|cell, rotation, direction| run_kernel!(simd, limit_direction(simd, input, cell, rotation, direction));
    let parent = transforms[input.program.cells[grab.root as usize].start as usize];
    let mut reach = Reach { input, limit_direction, parent, limbs };
    reach.find_limbs(grab);
    if grab.coasts == 0 {
        reach.solve_grab(grab, hand_of(input, grab), state);
    }
}

/// The share of the way to its goal that the pass takes a joint.
fn movement(input: &PassInput, grab: &GrabOp, cell: u32) -> f32 {
    let (row, lane) = row_and_lane(cell);
    if grab.firm != 0 { 1.0 } else { input.tuning.rates_for(input.pass.stride)[row].grab_movement.0[lane] }
}

/// Applies one joint's limit to `direction`, with the same kernel as a tick does.
#[inline(always)]
fn limit_direction<S: Simd>(simd: S, input: &PassInput, cell: u32, rest_rotation: Quaternion, direction: Vec3) -> Vec3 {
    let (row, lane) = row_and_lane(cell);
    let strip = Strip::holding(simd, lane);
    let rest_rotation = strip.splat_quaternion(rest_rotation.0);
    match Limit::new(
        strip,
        &input.tuning.masks[row],
        &input.tuning.settings[row],
        &input.geometries[row],
        rest_rotation,
    ) {
        Some(limit) => {
            let nearest = limit.apply(strip.splat_vector(direction.into()), Some(strip.splat(1.0)));
            nearest.lane(lane - strip.first()).into()
        }
        None => direction,
    }
}

/// Where a grab wants its point, in the avatar's space.
fn hand_of(input: &PassInput, grab: &GrabOp) -> Vec3 {
    let palm = input.hands.get(grab.owner as usize).map(|hands| hands.part_at(grab.palm as usize, input.pass.time));
    let point = palm.map_or(Vec3::ZERO, |palm| Vec3::from(palm.start).midpoint(palm.end.into()));
    transform_point(&grab.to_avatar, point)
}

impl Limb {
    fn length(&self) -> f32 {
        self.span.length() * self.stretch
    }
}

impl Reach<'_> {
    fn solve_grab(&mut self, grab: &GrabOp, hand: Vec3, state: &State) {
        let Some(first) = self.limbs.iter().position(|limb| limb.turns) else { return };
        let (row, lane) = row_and_lane(grab.root);
        let offset = Vec3::from(read_lane(&self.input.geometries[row].offset, lane));
        let offset = offset * (self.parent.scale * self.parent.stretch);
        let root = Vec3::from(self.parent.position) + Quaternion(self.parent.rotation) * offset;

        let rest_end = self.lay_out(root, state, Shape::Animated);
        // The head of the first limb that turns, which nothing can move.
        let pivot = if first == 0 { root } else { self.limbs[first - 1].end };
        let length = self.share_stretch(first, pivot.distance(hand), pivot.distance(rest_end));
        let reached = REACHED * length;
        // The goals may be those of an earlier grab, and then the present shape is nearer.
        let present_gap = self.lay_out(root, state, Shape::Present).distance(hand);
        let goal_gap = self.lay_out(root, state, Shape::Goal).distance(hand);
        let start = if present_gap + reached < goal_gap { Shape::Present } else { Shape::Goal };
        let end = self.lay_out(root, state, start);
        self.unstick(first, pivot, end, hand, length);

        let limited = self.limbs.iter().any(|limb| limb.turns && is_limited(self.input, limb.cell));
        let iterate = |reach: &mut Self, fabrik_iterations: u32| {
            let mut gap = 0.0;
            for iteration in 0..GRAB_ITERATIONS {
                let nudges = iteration >= fabrik_iterations;
                if !nudges {
                    reach.reach_backward(first, pivot, hand);
                }
                gap = reach.reach_forward(root, hand, nudges).distance(hand);
                if gap <= reached {
                    break;
                }
            }
            gap
        };
        let gap = iterate(self, if limited { GRAB_LIMITED_ITERATIONS } else { GRAB_ITERATIONS });
        // FABRIK can lead a limited chain away from the hand, and would do so on every tick. Nudges alone cannot.
        if limited && gap > reached.max(WORTHWHILE * end.distance(hand)) {
            self.lay_out(root, state, start);
            iterate(self, 0);
        }
    }

    fn find_limbs(&mut self, grab: &GrabOp) {
        let PassInput { program, tuning, geometries, .. } = *self.input;
        let (row, lane) = row_and_lane(grab.cell);
        let held = &geometries[row];
        let mut span = Vec3::from(read_lane(&held.axis, lane)) * (held.length.0[lane] * grab.fraction);
        let mut cell = grab.cell;
        self.limbs.clear();
        while cell != NONE {
            let (row, lane) = row_and_lane(cell);
            let swings = has_lane(tuning.masks[row].swings, lane) && geometries[row].length.0[lane] > 0.0;
            span *= self.parent.scale;
            let turns = swings && span.length() > SHORTEST_BONE;
            self.limbs.push(Limb { cell, span, turns, stretch: 1.0, ..Limb::default() });
            span = read_lane(&geometries[row].offset, lane).into();
            cell = program.cells[cell as usize].parent;
        }
        self.limbs.reverse();
        debug_assert_eq!(self.limbs[0].cell, grab.root);
    }

    /// Gives the limbs a shape, and returns the last one's end.
    fn lay_out(&mut self, root: Vec3, state: &State, shape: Shape) -> Vec3 {
        let mut point = root;
        let mut rotation = Quaternion(self.parent.rotation);
        for limb in self.limbs.iter_mut() {
            let (row, lane) = row_and_lane(limb.cell);
            let goal = Quaternion(read_lane(&state.holds[row].rotation, lane));
            limb.local_rotation = if shape == Shape::Animated || !limb.turns {
                read_lane(&self.input.geometries[row].rotation, lane)
            } else if shape == Shape::Goal && (goal.dot(goal) - 1.0).abs() < 0.1 {
                goal.0
            } else {
                read_lane(&state.rows[row].rotation, lane)
            };
            rotation = rotation * Quaternion(limb.local_rotation);
            point += rotation * limb.span * limb.stretch;
            limb.end = point;
        }
        point
    }

    /// Stretches or squishes each limb by the same share of its room, and returns their length then.
    ///
    /// They stretch for a hand beyond their whole length, and squish for one nearer than their ends are at rest.
    fn share_stretch(&mut self, first: usize, to_hand: f32, rest_chord: f32) -> f32 {
        let limbs = &mut self.limbs[first..];
        let rest_length: f32 = limbs.iter().map(|limb| limb.span.length()).sum();
        let stretches = to_hand > rest_length;
        let need = if stretches { to_hand - rest_length } else { (rest_chord - to_hand).max(0.0) };
        let room = |limb: &Limb| {
            let [least, most] = if limb.turns { self.input.tuning.stretch_range(limb.cell) } else { [1.0; 2] };
            if stretches { most - 1.0 } else { least - 1.0 }
        };
        let all_room: f32 = limbs.iter().map(|limb| limb.span.length() * room(limb).abs()).sum();
        let share = if need < all_room { need / all_room } else { 1.0 };
        limbs.iter_mut().for_each(|limb| limb.stretch = 1.0 + share * room(limb));
        limbs.iter().map(Limb::length).sum()
    }

    /// FABRIK is slow to straighten a chain, and cannot bend one that points straight at the hand.
    fn unstick(&mut self, first: usize, pivot: Vec3, end: Vec3, hand: Vec3, length: f32) {
        let line = direction_or(end - pivot, Vec3::Y);
        if pivot.distance(hand) >= STRAIGHT * length {
            let towards = direction_or(hand - pivot, line);
            let mut covered = 0.0;
            for limb in &mut self.limbs[first..] {
                covered += limb.length();
                limb.end = pivot + towards * covered;
            }
        } else if pivot.distance(end) > STRAIGHT * length && line.cross(hand - pivot).length() < IN_LINE * length {
            let last = self.limbs.len() - 1;
            for limb in &mut self.limbs[first..last] {
                limb.end += perpendicular(line) * (FIRST_BEND * length);
            }
        }
    }

    /// Hangs the limbs from the hand.
    fn reach_backward(&mut self, first: usize, pivot: Vec3, hand: Vec3) {
        let mut end = hand;
        for index in (first..self.limbs.len()).rev() {
            let head = if index == first { pivot } else { self.limbs[index - 1].end };
            let limb = &mut self.limbs[index];
            let back = head - limb.end;
            limb.end = end;
            end +=
                if limb.turns { direction_or(head - end, direction_or(back, Vec3::Y)) * limb.length() } else { back };
        }
    }

    /// Hangs them from the root again, within their limits, and returns the last one's end. Each aims at where its own
    /// end is, unless it `nudges`.
    fn reach_forward(&mut self, root: Vec3, hand: Vec3, nudges: bool) -> Vec3 {
        let mut held = self.limbs.last().map_or(root, |limb| limb.end);
        let mut head = root;
        let mut rotation = Quaternion(self.parent.rotation);
        for limb in self.limbs.iter_mut() {
            let (row, lane) = row_and_lane(limb.cell);
            let geometry = &self.input.geometries[row];
            let parent = rotation;
            rotation = parent * Quaternion(read_lane(&geometry.rotation, lane));
            if limb.turns {
                let axis = Vec3::from(read_lane(&geometry.axis, lane));
                let rest_direction = rotation * axis;
                let fallback = rotation * perpendicular(axis);
                let last_rotation = parent * Quaternion(limb.local_rotation);
                let wanted = if nudges {
                    nudge(held - head, hand - head, limb.length(), last_rotation * axis, rest_direction)
                } else {
                    let heading = rotation * limb.span.normalize();
                    Quaternion::arc(heading, direction_or(limb.end - head, heading), fallback) * rest_direction
                };
                let mut direction = wanted.normalize();
                if is_limited(self.input, limb.cell) {
                    direction = (self.limit_direction)(limb.cell, rotation, direction);
                }
                rotation = (Quaternion::arc(rest_direction, direction, fallback) * rotation).normalized();
                held = head + rotation * (last_rotation.inverse() * (held - head));
                limb.local_rotation = (parent.inverse() * rotation).normalized().0;
                limb.tail = head + direction * (geometry.length.0[lane] * self.parent.scale * limb.stretch);
            }
            head += rotation * limb.span * limb.stretch;
            limb.end = head;
        }
        head
    }
}

fn is_limited(input: &PassInput, cell: u32) -> bool {
    let (row, lane) = row_and_lane(cell);
    has_lane(input.tuning.masks[row].limited, lane)
}

/// Turns a bone from its `present` direction, part of the way that brings one lever to another. It turns less where
/// they are short beside the limb's `length`. The result is not normalised.
///
/// A bone swings by the shortest arc from its `rest`, so a move `d` of its direction turns it by
/// `(present + rest) × d / (1 + present·rest)`, which includes a twist. The step is the steepest one for that, and is
/// short near the opposite of the rest, where a small move twists a bone far.
fn nudge(from: Vec3, to: Vec3, length: f32, present: Vec3, rest: Vec3) -> Vec3 {
    let gain = 0.25 * (1.0 + present.dot(rest)) / (from.length() * to.length() + length * length);
    let step = from.cross(to).cross(present + rest) * gain;
    present + step.reject_from_normalized(present)
}
