//! Inverse kinematics from a chain's root to the hand that holds it, which gives each tail on the way a goal.
//!
//! This is FABRIK, forward and backward reaching: each iteration hangs the limbs from the hand, and then from the root
//! again. It stalls against limits, so a limited chain goes on with a damped cyclic coordinate descent (CCD).

use glam::{DQuat, DVec3};
use tassel_core::layout::{GRAB_ITERATIONS, GRAB_LIMITED_ITERATIONS};
use tassel_model::exhaustive::Limit;

use super::limit::PlacedLimit;
use crate::geometry::{arc, direction_or, perpendicular};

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
    /// Its local rotation after the last tick.
    pub last_rotation: DQuat,
    /// In the joint's own axes.
    pub limit: PlacedLimit,
    pub stretch_range: [f64; 2],
}

/// The goal of each joint among `limbs`, which hang at `root` from a node with the rotation `parent`.
pub fn goals(limbs: &[Limb], root: DVec3, mut parent: DQuat, hand: DVec3) -> Vec<(usize, DVec3)> {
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
    // The stretch is measured on the animated pose, and the search starts from the last tick's.
    solver.lay_out(|limb| limb.rotation);
    solver.share_stretch();
    solver.lay_out(|limb| limb.turning.map_or(limb.rotation, |joint| joint.last_rotation));
    solver.avoid_slow_starts();

    let is_limited = limbs.iter().filter_map(|limb| limb.turning).any(|joint| joint.limit.limit != Limit::None);
    let mut goals = Vec::new();
    for iteration in 0..GRAB_ITERATIONS {
        let uses_ccd = is_limited && iteration >= GRAB_LIMITED_ITERATIONS;
        if !uses_ccd {
            solver.backward();
        }
        goals = solver.forward(uses_ccd);
        if solver.end().distance(hand) <= 1e-5 * solver.length() {
            break;
        }
    }
    goals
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

    /// Sets the points from a local rotation for each limb.
    fn lay_out(&mut self, local_of: impl Fn(&Limb) -> DQuat) {
        self.points.truncate(1);
        let mut rotation = self.parent;
        for (index, limb) in self.limbs.iter().enumerate() {
            rotation *= local_of(limb);
            self.points.push(self.points[index] + rotation * limb.span * self.stretches[index]);
        }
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

    /// Hangs them from the root again, within their limits, and returns their tails. Each aims at its own end; or with
    /// CCD, turns with all below it to bring the held point nearer to the hand.
    fn forward(&mut self, uses_ccd: bool) -> Vec<(usize, DVec3)> {
        let mut parent = self.parent;
        let mut held = self.end();
        let mut tails = Vec::new();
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
                    let present = last * axis;
                    ccd_rotation(held - head, self.hand - head, self.limb_length(index), present.dot(rest)) * present
                } else {
                    // At a branch the span is not along the bone, so the bone takes the arc that aims the span.
                    let span = rotation * limb.span.normalize();
                    arc(span, direction_or(self.points[index + 1] - head, span), half_turn_axis) * rest
                };
                let direction = PlacedLimit { axes: rotation * joint.limit.axes, ..joint.limit }.apply(wanted);
                rotation = (arc(rest, direction, half_turn_axis) * rotation).normalize();
                held = head + rotation * last.inverse() * (held - head);
                self.locals[index] = (parent.inverse() * rotation).normalize();
                tails.push((joint.index, head + direction * joint.bone.length() * stretch));
            }
            self.points[index + 1] = head + rotation * limb.span * stretch;
            parent = rotation;
        }
        tails
    }
}

/// Part of the rotation from one lever arm to another. It is less where they are short beside the limb's `length`, and
/// where the `cosine` of the limb's swing is low: near the opposite of its rest, a small rotation twists a bone far.
fn ccd_rotation(from: DVec3, to: DVec3, length: f64, cosine: f64) -> DQuat {
    let half = from.cross(to) * (1.0 + cosine).powi(2) / 8.0;
    DQuat::from_vec4(half.extend(from.length() * to.length() + length * length).normalize())
}
