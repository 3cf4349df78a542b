//! Inverse kinematics from a chain's root to the hand that holds it, which gives each tail on the way a goal.
//!
//! This is FABRIK, forward and backward reaching: each iteration hangs the limbs from the hand, and then from the root
//! again. It stalls against limits, so a limited chain goes on with a damped cyclic coordinate descent (CCD).
//!
//! The search starts from the last tick's goals, and not from where the bones got to. So nothing that holds a bone back
//! can move its goal, and under a still hand the goals come to rest.

use glam::{DQuat, DVec3};
use tassel_core::layout::{GRAB_ITERATIONS, GRAB_LIMITED_ITERATIONS};
use tassel_model::exhaustive::Limit;

use super::joint::Bend;
use super::limit::PlacedLimit;
use crate::geometry::{arc, direction_or, perpendicular};

/// The held point has reached the hand when it is within this share of the chain's length.
const REACHED: f64 = 1e-5;
/// A limited chain changes its shape at a stroke only if that leaves at most this share of the gap to the hand.
const WORTHWHILE: f64 = 0.9;

/// What a grab wants of a joint.
#[derive(Clone, Copy, Debug)]
pub struct Goal {
    pub joint: usize,
    pub tail: DVec3,
    pub bend: Bend,
}

/// A node on the way to the hand. Its vectors are in its own axes.
#[derive(Clone, Copy, Debug)]
pub struct Limb {
    /// Its rotation in the animated pose, relative to its parent.
    pub rotation: DQuat,
    /// From its head to the next limb's, or to the held point.
    pub span: DVec3,
    /// `None` if it only follows its parent.
    pub turning: Option<TurningJoint>,
}

/// What a limb that turns has besides.
#[derive(Clone, Copy, Debug)]
pub struct TurningJoint {
    pub index: usize,
    pub bone: DVec3,
    /// Its local rotation after the last tick, and the one that a grab last wanted.
    pub last_rotation: DQuat,
    pub goal_rotation: Option<DQuat>,
    /// In the joint's own axes.
    pub limit: PlacedLimit,
    pub stretch_range: [f64; 2],
}

/// The goal of each joint among `limbs`, which hang at `root` from a node with the rotation `parent`.
pub fn goals(limbs: &[Limb], root: DVec3, mut parent: DQuat, hand: DVec3) -> Vec<Goal> {
    let Some(first) = limbs.iter().position(|limb| limb.turning.is_some()) else { return Vec::new() };
    let (fixed, limbs) = limbs.split_at(first);
    let mut pivot = root;
    for limb in fixed {
        parent *= limb.rotation;
        pivot += parent * limb.span;
    }
    let mut solver = Solver {
        limbs,
        parent,
        hand,
        stretches: vec![1.0; limbs.len()],
        locals: vec![DQuat::IDENTITY; limbs.len()],
        points: vec![pivot],
    };
    // The stretch is measured on the animated pose.
    solver.lay_out(Shape::Animated);
    solver.share_stretch();
    let reached = REACHED * solver.length();
    // The goals may be those of an earlier grab, and then the present shape is nearer.
    let present_gap = solver.lay_out(Shape::Present);
    let start = if present_gap + reached < solver.lay_out(Shape::Goal) { Shape::Present } else { Shape::Goal };
    let start_gap = solver.lay_out(start);
    solver.avoid_slow_starts();

    let is_limited = limbs.iter().filter_map(|limb| limb.turning).any(|joint| joint.limit.limit != Limit::None);
    let goals = solver.iterate(if is_limited { GRAB_LIMITED_ITERATIONS } else { GRAB_ITERATIONS });
    if !is_limited || solver.gap() <= reached.max(WORTHWHILE * start_gap) {
        return goals;
    }
    // FABRIK can lead a limited chain away from the hand, and would do so on every tick. CCD alone cannot.
    solver.lay_out(start);
    solver.iterate(0)
}

/// Which local rotations the limbs have.
#[derive(Clone, Copy)]
enum Shape {
    Animated,
    Present,
    /// Those of the last goals, where there are any.
    Goal,
}

struct Solver<'a> {
    limbs: &'a [Limb],
    parent: DQuat,
    hand: DVec3,
    stretches: Vec<f64>,
    /// Each limb's local rotation after the last iteration.
    locals: Vec<DQuat>,
    /// The first limb's head, which stays, and then each limb's end.
    points: Vec<DVec3>,
}

impl Solver<'_> {
    fn end(&self) -> DVec3 {
        self.points[self.limbs.len()]
    }

    fn limb_length(&self, index: usize) -> f64 {
        self.limbs[index].span.length() * self.stretches[index]
    }

    fn length(&self) -> f64 {
        (0..self.limbs.len()).map(|index| self.limb_length(index)).sum()
    }

    /// From the held point to the hand.
    fn gap(&self) -> f64 {
        self.end().distance(self.hand)
    }

    /// Gives the limbs a shape, and returns the gap.
    fn lay_out(&mut self, shape: Shape) -> f64 {
        self.points.truncate(1);
        let mut rotation = self.parent;
        for (index, limb) in self.limbs.iter().enumerate() {
            self.locals[index] = limb.turning.map_or(limb.rotation, |joint| match shape {
                Shape::Animated => limb.rotation,
                Shape::Present => joint.last_rotation,
                Shape::Goal => joint.goal_rotation.unwrap_or(joint.last_rotation),
            });
            rotation *= self.locals[index];
            self.points.push(self.points[index] + rotation * limb.span * self.stretches[index]);
        }
        self.gap()
    }

    /// Reaches for the hand: with FABRIK for so many iterations, and with CCD for the rest.
    fn iterate(&mut self, fabrik_iterations: u32) -> Vec<Goal> {
        let mut goals = Vec::new();
        for iteration in 0..GRAB_ITERATIONS {
            let uses_ccd = iteration >= fabrik_iterations;
            if !uses_ccd {
                self.backward();
            }
            goals = self.forward(uses_ccd);
            if self.gap() <= REACHED * self.length() {
                break;
            }
        }
        goals
    }

    /// Stretches for a hand out of reach, and squishes for one nearer than the held point is at rest. Each limb gives
    /// the same share of its room.
    fn share_stretch(&mut self) {
        let distance = self.points[0].distance(self.hand);
        let length = self.length();
        let chord = self.points[0].distance(self.end());
        let (side, need) = if distance > length { (1, distance - length) } else { (0, (chord - distance).max(0.0)) };
        let room = |limb: &Limb| limb.turning.map_or(0.0, |joint| joint.stretch_range[side] - 1.0);
        let all_room: f64 = self.limbs.iter().map(|limb| limb.span.length() * room(limb).abs()).sum();
        let share = if need < all_room { need / all_room } else { 1.0 };
        self.stretches = self.limbs.iter().map(|limb| 1.0 + share * room(limb)).collect();
    }

    /// FABRIK is slow to straighten a chain, and cannot bend one that points straight at the hand.
    fn avoid_slow_starts(&mut self) {
        let pivot = self.points[0];
        let length = self.length();
        let line = direction_or(self.end() - pivot, DVec3::Y);
        let to_hand = self.hand - pivot;
        if to_hand.length() >= 0.9999 * length {
            for index in 0..self.limbs.len() {
                self.points[index + 1] = self.points[index] + direction_or(to_hand, line) * self.limb_length(index);
            }
        } else if pivot.distance(self.end()) > 0.9999 * length && line.cross(to_hand).length() < 0.01 * length {
            self.points[1..self.limbs.len()].iter_mut().for_each(|point| *point += perpendicular(line) * 0.05 * length);
        }
    }

    /// Hangs the limbs from the hand.
    fn backward(&mut self) {
        let mut end = self.hand;
        for (index, limb) in self.limbs.iter().enumerate().rev() {
            let head = self.points[index];
            let back = head - self.points[index + 1];
            self.points[index + 1] = end;
            let towards_head = direction_or(head - end, direction_or(back, DVec3::Y));
            end += if limb.turning.is_some() { towards_head * self.limb_length(index) } else { back };
        }
    }

    /// Hangs them from the root again, within their limits, and returns their goals. Each aims at its own end; or with
    /// CCD, turns with all below it to bring the held point nearer to the hand.
    fn forward(&mut self, uses_ccd: bool) -> Vec<Goal> {
        let mut parent = self.parent;
        let mut held = self.end();
        let mut goals = Vec::new();
        for (index, limb) in self.limbs.iter().enumerate() {
            let head = self.points[index];
            let stretch = self.stretches[index];
            let mut rotation = parent * limb.rotation;
            if let Some(joint) = limb.turning {
                let axis = joint.bone.normalize();
                let rest = rotation * axis;
                let last = parent * self.locals[index];
                let half_turn_axis = rotation * perpendicular(axis);
                let wanted = if uses_ccd {
                    ccd_direction(held - head, self.hand - head, self.limb_length(index), last * axis, rest)
                } else {
                    // At a branch the span is not along the bone, so the bone takes the arc that aims the span.
                    let span = rotation * limb.span.normalize();
                    arc(span, direction_or(self.points[index + 1] - head, span), half_turn_axis) * rest
                };
                let direction = PlacedLimit { axes: rotation * joint.limit.axes, ..joint.limit }.apply(wanted, 1.0);
                rotation = (arc(rest, direction, half_turn_axis) * rotation).normalize();
                held = head + rotation * last.inverse() * (held - head);
                self.locals[index] = (parent.inverse() * rotation).normalize();
                let tail = head + direction * joint.bone.length() * stretch;
                goals.push(Goal { joint: joint.index, tail, bend: Bend { rotation: self.locals[index], stretch } });
            }
            self.points[index + 1] = head + rotation * limb.span * stretch;
            parent = rotation;
        }
        goals
    }
}

/// Turns a bone from its `present` direction, part of the way that brings one lever arm to another. It turns less where
/// they are short beside the limb's `length`.
///
/// A bone swings by the shortest arc from its `rest`, so a turn also twists it, and that moves the lever too. With
/// the twist, the steepest way is across the sum of the two directions.
fn ccd_direction(from: DVec3, to: DVec3, length: f64, present: DVec3, rest: DVec3) -> DVec3 {
    let gain = (1.0 + present.dot(rest)) / 4.0 / (from.length() * to.length() + length * length);
    let step = from.cross(to).cross(present + rest) * gain;
    (present + step.reject_from(present)).normalize()
}
