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
//! This is scalar code: a chain is a column of the rows, and few are held at once.

use std::ops::Range;

use fearless_simd::Simd;
use glam::Vec3;
use tassel_core::layout::*;
use tassel_core::math::{Quaternion, SHORTEST_BONE, direction_or, perpendicular, transform_point};
use tassel_core::rig::State;

use super::input::PassInput;
use super::limit::Limit;
use crate::pose::part_at;
use crate::simd::{Strip, run_kernel};

/// The held point has reached the hand when it is within this share of the chain's length.
const REACHED: f32 = 1e-5;
/// A chain is straight when its ends are this share of its length apart.
const STRAIGHT: f32 = 0.9999;
/// A straight chain points at a hand that is within this share of its length from its line.
const IN_LINE: f32 = 0.01;
/// Such a chain is bent sideways by this share of its length.
const FIRST_BEND: f32 = 0.05;
/// Times `(1 + cosine)²`, this is one half for a limb at rest, as a quaternion holds half of its angle.
const NUDGE_GAIN: f32 = 0.125;

/// A joint on the way to the hand.
#[derive(Clone, Copy, Debug, Default)]
pub struct Limb {
    cell: u32,
    /// From its head to the next limb's, or to the held point, in its own axes.
    span: Vec3,
    /// Whether it turns towards the hand. If not, it follows its parent.
    turns: bool,
    stretch: f32,
    /// After the last forward reach.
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

/// Sets the `goals` of the grabs whose chains start in `rows`. There is one for each row of PhysBones afterwards.
#[allow(clippy::too_many_arguments, reason = "they are separate borrows of one pass")]
#[inline(never)]
pub fn solve_grabs<S: Simd>(
    simd: S,
    input: &PassInput,
    grabs: &[GrabOp],
    rows: Range<usize>,
    transforms: &[ModelTransform],
    state: &State,
    limbs: &mut Vec<Limb>,
    goals: &mut Vec<RowGoal>,
) {
    goals.resize(state.bones.len(), RowGoal::default());
    let limit_direction =
        &|cell, rotation, direction| run_kernel!(simd, limit_direction(simd, input, cell, rotation, direction));
    for grab in grabs.iter().filter(|grab| rows.contains(&row_and_lane(grab.root).0)) {
        debug_assert!(rows.start >= input.program.spring_rows, "only PhysBones are grabbed");
        let parent = transforms[input.program.cells[grab.root as usize].start as usize];
        Reach { input, limit_direction, parent, limbs }.solve_grab(grab, hand_of(input, grab), state, goals);
    }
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
        Some(limit) => limit.apply(strip.splat_vector(direction.into())).lane(lane - strip.first()).into(),
        None => direction,
    }
}

/// Where a grab wants its point, in the avatar's space.
fn hand_of(input: &PassInput, grab: &GrabOp) -> Vec3 {
    let palm =
        input.hands.get(grab.owner as usize).map(|hands| part_at(&hands.parts[grab.palm as usize], input.pass.time));
    let point = palm.map_or(Vec3::ZERO, |palm| Vec3::from(palm.start).midpoint(palm.end.into()));
    transform_point(&grab.to_avatar, point)
}

impl Limb {
    fn length(&self) -> f32 {
        self.span.length() * self.stretch
    }
}

impl Reach<'_> {
    fn solve_grab(&mut self, grab: &GrabOp, hand: Vec3, state: &State, goals: &mut [RowGoal]) {
        self.find_limbs(grab);
        let Some(first) = self.limbs.iter().position(|limb| limb.turns) else { return };
        let (row, lane) = row_and_lane(grab.root);
        let offset = Vec3::from(read_lane(&self.input.geometries[row].offset, lane));
        let offset = offset * (self.parent.scale * self.parent.stretch);
        let root = Vec3::from(self.parent.position) + Quaternion(self.parent.rotation) * offset;

        let rest_end = self.lay_out(root, None);
        // The head of the first limb that turns, which nothing can move.
        let pivot = if first == 0 { root } else { self.limbs[first - 1].end };
        let length = self.share_stretch(first, pivot.distance(hand), pivot.distance(rest_end));
        let end = self.lay_out(root, Some(state));
        self.unstick(first, pivot, end, hand, length);

        let limited = self.limbs.iter().any(|limb| limb.turns && is_limited(self.input, limb.cell));
        for iteration in 0..GRAB_ITERATIONS {
            let nudges = limited && iteration >= GRAB_LIMITED_ITERATIONS;
            if !nudges {
                self.reach_backward(first, pivot, hand);
            }
            if self.reach_forward(root, hand, nudges).distance(hand) <= REACHED * length {
                break;
            }
        }

        for limb in self.limbs.iter().filter(|limb| limb.turns) {
            let (row, lane) = row_and_lane(limb.cell);
            let goal = &mut goals[row - self.input.program.spring_rows];
            write_lane(&mut goal.tail, lane, limb.tail.into());
            goal.active.0[lane] = 1.0;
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

    /// Gives the limbs the rotations that they have in `state`, or else those at rest, and returns the last one's end.
    fn lay_out(&mut self, root: Vec3, state: Option<&State>) -> Vec3 {
        let mut point = root;
        let mut rotation = Quaternion(self.parent.rotation);
        for limb in self.limbs.iter_mut() {
            let (row, lane) = row_and_lane(limb.cell);
            let local = match state {
                Some(state) if limb.turns => &state.rows[row].rotation,
                _ => &self.input.geometries[row].rotation,
            };
            rotation = rotation * Quaternion(read_lane(local, lane));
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
                    let present = last_rotation * axis;
                    nudge(held - head, hand - head, limb.length(), present.dot(rest_direction)) * present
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

/// Part of the rotation from one lever to another. It is less where they are short beside the limb's `length`, and
/// where the `cosine` of the limb's swing is low: near the opposite of its rest, a small turn twists a bone far.
fn nudge(from: Vec3, to: Vec3, length: f32, cosine: f32) -> Quaternion {
    let gain = NUDGE_GAIN * (1.0 + cosine) * (1.0 + cosine) / (from.length() * to.length() + length * length);
    let half_angles = from.cross(to) * gain;
    Quaternion([half_angles.x, half_angles.y, half_angles.z, 1.0]).normalized()
}
