//! FABRIK from a chain's root to the hand that holds it, which gives each tail on the way a goal.

use glam::{DQuat, DVec3};
use tassel_core::layout::{GRAB_LIMITED_ROUNDS, GRAB_ROUNDS};
use tassel_model::exhaustive::Limit;

use crate::geometry::{arc, direction_or, perpendicular};
use crate::limit::PlacedLimit;

/// A node on the way to the hand. Its vectors are in its own frame.
#[derive(Clone, Copy, Debug)]
pub struct Limb {
    /// Its input rotation in its parent's frame.
    pub rotation: DQuat,
    /// From its head to the next limb's, or to the held point.
    pub span: DVec3,
    /// `None` if it only follows its parent.
    pub hinge: Option<Hinge>,
}

/// What a limb that turns has besides.
#[derive(Clone, Copy, Debug)]
pub struct Hinge {
    pub joint: usize,
    pub bone: DVec3,
    /// Its local rotation after the last tick.
    pub present: DQuat,
    pub limit: PlacedLimit,
    pub stretch_range: [f64; 2],
}

/// The goal of each joint among `limbs`, which hang at `root` from a frame with the rotation `parent`.
pub fn goals(limbs: &[Limb], root: DVec3, parent: DQuat, hand: DVec3) -> Vec<(usize, DVec3)> {
    let Some(first) = limbs.iter().position(|limb| limb.hinge.is_some()) else { return Vec::new() };
    let (fixed, limbs) = limbs.split_at(first);
    let (pivot, parent) = fixed.iter().fold((root, parent), |(head, parent), limb| {
        (head + parent * limb.rotation * limb.span, parent * limb.rotation)
    });
    let (stretches, locals) = (vec![1.0; limbs.len()], vec![DQuat::IDENTITY; limbs.len()]);
    let mut reach = Reach { limbs, parent, hand, stretches, locals, points: vec![pivot] };
    reach.lay_out(|limb| limb.rotation);
    reach.share_stretch();
    reach.lay_out(|limb| limb.hinge.map_or(limb.rotation, |hinge| hinge.present));
    reach.unstick();
    let mut goals = Vec::new();
    let limited = limbs.iter().filter_map(|limb| limb.hinge).any(|hinge| hinge.limit.limit != Limit::None);
    for round in 0..GRAB_ROUNDS {
        let nudges = limited && round >= GRAB_LIMITED_ROUNDS;
        if !nudges {
            reach.backward();
        }
        goals = reach.forward(nudges);
        if reach.end().distance(hand) <= 1e-5 * reach.length() {
            break;
        }
    }
    goals
}

struct Reach<'a> {
    limbs: &'a [Limb],
    parent: DQuat,
    hand: DVec3,
    stretches: Vec<f64>,
    /// Each limb's local rotation after the last round.
    locals: Vec<DQuat>,
    /// The first limb's head, which stays, and then each limb's end.
    points: Vec<DVec3>,
}

impl Reach<'_> {
    fn end(&self) -> DVec3 {
        self.points[self.limbs.len()]
    }

    fn limb_length(&self, index: usize) -> f64 {
        self.limbs[index].span.length() * self.stretches[index]
    }

    fn length(&self) -> f64 {
        (0..self.limbs.len()).map(|index| self.limb_length(index)).sum()
    }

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
        let (distance, length) = (self.points[0].distance(self.hand), self.length());
        let chord = self.points[0].distance(self.end());
        let (side, need) = if distance > length { (1, distance - length) } else { (0, (chord - distance).max(0.0)) };
        let room = |limb: &Limb| limb.hinge.map_or(0.0, |hinge| hinge.stretch_range[side] - 1.0);
        let all_room: f64 = self.limbs.iter().map(|limb| limb.span.length() * room(limb).abs()).sum();
        let share = if need < all_room { need / all_room } else { 1.0 };
        self.stretches = self.limbs.iter().map(|limb| 1.0 + share * room(limb)).collect();
    }

    /// FABRIK is slow to straighten a chain, and cannot bend one that points straight at the hand.
    fn unstick(&mut self) {
        let (pivot, length) = (self.points[0], self.length());
        let (line, to_hand) = (direction_or(self.end() - pivot, DVec3::Y), self.hand - pivot);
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
            let back = head - std::mem::replace(&mut self.points[index + 1], end);
            let towards_head = direction_or(head - end, direction_or(back, DVec3::Y));
            end += if limb.hinge.is_some() { towards_head * self.limb_length(index) } else { back };
        }
    }

    /// Hangs them from the root again, within their limits, and returns their tails. Each aims at its own end, or if
    /// it `nudges`, turns with all below it to bring the held point nearer to the hand.
    fn forward(&mut self, nudges: bool) -> Vec<(usize, DVec3)> {
        let (mut parent, mut held, mut tails) = (self.parent, self.end(), Vec::new());
        for (index, limb) in self.limbs.iter().enumerate() {
            let (head, stretch, mut rotation) = (self.points[index], self.stretches[index], parent * limb.rotation);
            if let Some(Hinge { joint, bone, limit, .. }) = limb.hinge {
                let (axis, last) = (bone.normalize(), parent * self.locals[index]);
                let (rest, along) = (rotation * axis, rotation * limb.span.normalize());
                let fallback = rotation * perpendicular(axis);
                let wanted = if nudges {
                    let (present, length) = (last * axis, self.limb_length(index));
                    nudge(held - head, self.hand - head, length, present.dot(rest)) * present
                } else {
                    arc(along, direction_or(self.points[index + 1] - head, along), fallback) * rest
                };
                let direction = PlacedLimit { frame: rotation * limit.frame, ..limit }.apply(wanted);
                rotation = (arc(rest, direction, fallback) * rotation).normalize();
                held = head + rotation * last.inverse() * (held - head);
                self.locals[index] = (parent.inverse() * rotation).normalize();
                tails.push((joint, head + direction * bone.length() * stretch));
            }
            self.points[index + 1] = head + rotation * limb.span * stretch;
            parent = rotation;
        }
        tails
    }
}

/// Part of the turn from one lever to another. It is less where they are short beside the limb's `length`, and where
/// the `cosine` of the limb's swing is low: near the opposite of its rest, a small turn twists a bone far.
fn nudge(from: DVec3, to: DVec3, length: f64, cosine: f64) -> DQuat {
    let half = from.cross(to) * (1.0 + cosine).powi(2) / 8.0;
    DQuat::from_vec4(half.extend(from.length() * to.length() + length * length).normalize())
}
