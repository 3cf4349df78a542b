//! FABRIK from a chain's root to the hand that holds it, which gives each tail on the way a goal.

use fearless_simd::Simd;
use glam::Vec3;
use tassel_core::layout::*;
use tassel_core::math::{Quaternion, SHORTEST_BONE, direction_or, perpendicular};
use tassel_core::rig::{Program, State, Tuning};

use crate::limit::Limit;
use crate::wide::Strip;

/// A place on the way to the hand.
#[derive(Clone, Copy, Debug, Default)]
pub struct Limb {
    cell: u32,
    /// From its head to the next limb's, or to the held point, in its own frame.
    span: Vec3,
    /// Whether it turns towards the hand; if not, it follows its parent.
    turns: bool,
    stretch: f32,
    /// Its local rotation after the last round.
    local: [f32; 4],
    /// Where its span ends, and its own tail.
    end: Vec3,
    tail: Vec3,
}

pub struct Reach<'a, S: Simd> {
    pub simd: S,
    pub program: &'a Program,
    pub tuning: &'a Tuning,
    pub geometries: &'a [RowGeometry],
    /// The frame that the chain's root hangs from.
    pub parent: ModelTransform,
    pub limbs: &'a mut Vec<Limb>,
}

impl<S: Simd> Reach<'_, S> {
    #[inline(always)]
    pub fn solve(&mut self, grab: &GrabOp, hand: Vec3, state: &State, goals: &mut [RowGoal]) {
        self.find_limbs(grab);
        let Some(first) = self.limbs.iter().position(|limb| limb.turns) else { return };
        let (row, lane) = row_and_lane(grab.root);
        let offset =
            Vec3::from(read_lane(&self.geometries[row].offset, lane)) * (self.parent.scale * self.parent.stretch);
        let root = Vec3::from(self.parent.position) + Quaternion(self.parent.rotation) * offset;

        let rest_end = self.lay_out(root, None);
        let pivot = if first == 0 { root } else { self.limbs[first - 1].end };
        let distance = pivot.distance(hand);
        let length = self.share_stretch(first, distance, pivot.distance(rest_end));
        let end = self.lay_out(root, Some(state));
        self.unstick(first, pivot, end, hand, length);
        let limited = self.limbs.iter().any(|limb| limb.turns && self.is_limited(limb.cell));
        for round in 0..GRAB_ROUNDS {
            let nudges = limited && round >= GRAB_LIMITED_ROUNDS;
            if !nudges {
                self.reach_backward(first, pivot, hand);
            }
            if self.reach_forward(root, hand, nudges).distance(hand) <= 1e-5 * length {
                break;
            }
        }
        for limb in self.limbs.iter().filter(|limb| limb.turns) {
            let (row, lane) = row_and_lane(limb.cell);
            let goal = &mut goals[row - self.program.spring_rows];
            write_lane(&mut goal.tail, lane, limb.tail.into());
            goal.active.0[lane] = 1.0;
        }
    }

    fn is_limited(&self, cell: u32) -> bool {
        let (row, lane) = row_and_lane(cell);
        self.tuning.masks[row].limited >> lane & 1 == 1
    }

    fn find_limbs(&mut self, grab: &GrabOp) {
        self.limbs.clear();
        let (row, lane) = row_and_lane(grab.cell);
        let mut span = Vec3::from(read_lane(&self.geometries[row].axis, lane))
            * (self.geometries[row].length.0[lane] * grab.fraction);
        let mut cell = grab.cell;
        while cell != NONE {
            let (row, lane) = row_and_lane(cell);
            let swings = self.tuning.masks[row].swings >> lane & 1 == 1 && self.geometries[row].length.0[lane] > 0.0;
            span *= self.parent.scale;
            self.limbs.push(Limb {
                cell,
                span,
                turns: swings && span.length() > SHORTEST_BONE,
                stretch: 1.0,
                ..Limb::default()
            });
            span = read_lane(&self.geometries[row].offset, lane).into();
            cell = self.program.cells[cell as usize].parent;
        }
        self.limbs.reverse();
    }

    /// Puts the limbs in the shape that they have in `state`, or else at rest, and returns the last one's end.
    fn lay_out(&mut self, root: Vec3, state: Option<&State>) -> Vec3 {
        let (mut point, mut rotation) = (root, Quaternion(self.parent.rotation));
        for limb in self.limbs.iter_mut() {
            let (row, lane) = row_and_lane(limb.cell);
            let local =
                state.filter(|_| limb.turns).map_or(&self.geometries[row].rotation, |state| &state.rows[row].rotation);
            rotation = rotation * Quaternion(read_lane(local, lane));
            point += rotation * limb.span * limb.stretch;
            limb.end = point;
        }
        point
    }

    /// Stretches or squishes each limb by the same share of its room, and returns their length then.
    fn share_stretch(&mut self, first: usize, distance: f32, rest_chord: f32) -> f32 {
        let limbs = &mut self.limbs[first..];
        let length: f32 = limbs.iter().map(|limb| limb.span.length()).sum();
        let (side, need) =
            if distance > length { (1, distance - length) } else { (0, (rest_chord - distance).max(0.0)) };
        let room = |limb: &Limb| if limb.turns { self.tuning.stretch_range(limb.cell)[side] - 1.0 } else { 0.0 };
        let all_room: f32 = limbs.iter().map(|limb| limb.span.length() * room(limb).abs()).sum();
        let share = if need < all_room { need / all_room } else { 1.0 };
        limbs.iter_mut().for_each(|limb| limb.stretch = 1.0 + share * room(limb));
        limbs.iter().map(|limb| limb.span.length() * limb.stretch).sum()
    }

    /// FABRIK is slow to straighten a chain, and cannot bend one that points straight at the hand.
    fn unstick(&mut self, first: usize, pivot: Vec3, end: Vec3, hand: Vec3, length: f32) {
        let (distance, line) = (pivot.distance(hand), direction_or(end - pivot, Vec3::Y));
        if distance >= 0.9999 * length {
            let (towards, mut along) = (direction_or(hand - pivot, line), 0.0);
            for limb in &mut self.limbs[first..] {
                along += limb.span.length() * limb.stretch;
                limb.end = pivot + towards * along;
            }
        } else if pivot.distance(end) > 0.9999 * length && line.cross(hand - pivot).length() < 0.01 * length {
            let last = self.limbs.len() - 1;
            self.limbs[first..last].iter_mut().for_each(|limb| limb.end += perpendicular(line) * (0.05 * length));
        }
    }

    /// Hangs the limbs from the hand.
    fn reach_backward(&mut self, first: usize, pivot: Vec3, hand: Vec3) {
        let mut end = hand;
        for index in (first..self.limbs.len()).rev() {
            let head = if index == first { pivot } else { self.limbs[index - 1].end };
            let limb = &mut self.limbs[index];
            let back = head - std::mem::replace(&mut limb.end, end);
            let length = limb.span.length() * limb.stretch;
            end += if limb.turns { direction_or(head - end, direction_or(back, Vec3::Y)) * length } else { back };
        }
    }

    /// Hangs them from the root again, within their limits, and returns the last one's end. Each aims at its own end,
    /// or if it `nudges`, turns with all below it to bring the held point nearer to the hand.
    #[inline(always)]
    fn reach_forward(&mut self, root: Vec3, hand: Vec3, nudges: bool) -> Vec3 {
        let mut held = self.limbs.last().map_or(root, |limb| limb.end);
        let (mut head, mut rotation) = (root, Quaternion(self.parent.rotation));
        for limb in self.limbs.iter_mut() {
            let (row, lane) = row_and_lane(limb.cell);
            let (shape, parent) = (&self.geometries[row], rotation);
            rotation = parent * Quaternion(read_lane(&shape.rotation, lane));
            if limb.turns {
                let axis = Vec3::from(read_lane(&shape.axis, lane));
                let (rest, along) = (rotation * axis, rotation * limb.span.normalize());
                let fallback = rotation * perpendicular(axis);
                let last = parent * Quaternion(limb.local);
                let wanted = if nudges {
                    let (present, length) = (last * axis, limb.span.length() * limb.stretch);
                    nudge(held - head, hand - head, length, present.dot(rest)) * present
                } else {
                    Quaternion::arc(along, direction_or(limb.end - head, along), fallback) * rest
                };
                let mut direction = wanted.normalize();
                if self.tuning.masks[row].limited >> lane & 1 == 1 {
                    let strip = Strip::holding(self.simd, lane);
                    let limit = Limit::new(
                        strip,
                        &self.tuning.masks[row],
                        &self.tuning.settings[row],
                        shape,
                        strip.splat_turn(rotation.0),
                    );
                    direction = limit.apply(strip.splat_vector(direction.into())).lane(lane - strip.first()).into();
                }
                rotation = (Quaternion::arc(rest, direction, fallback) * rotation).normalized();
                held = head + rotation * (last.inverse() * (held - head));
                limb.local = (parent.inverse() * rotation).normalized().0;
                limb.tail = head + direction * (shape.length.0[lane] * self.parent.scale * limb.stretch);
            }
            head += rotation * limb.span * limb.stretch;
            limb.end = head;
        }
        head
    }
}

/// Part of the turn from one lever to another. It is less where they are short beside the limb's `length`, and where
/// the `cosine` of the limb's swing is low: near the opposite of its rest, a small turn twists a bone far.
fn nudge(from: Vec3, to: Vec3, length: f32, cosine: f32) -> Quaternion {
    let half =
        from.cross(to) * (0.125 * (1.0 + cosine) * (1.0 + cosine) / (from.length() * to.length() + length * length));
    Quaternion([half.x, half.y, half.z, 1.0]).normalized()
}
