//! Which way the body faces, and how it holds its arms.

use glam::DVec3;

use crate::Stance;
use crate::body::Body;
use crate::limb::Limb;
use crate::name::{Part, Side};
use crate::pair::Pair;
use crate::tree::{Tree, best};

/// The body's own axes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Orientation {
    pub up: DVec3,
    pub left: DVec3,
    pub forward: DVec3,
}

impl Orientation {
    /// Names tell left from right. Without them the toes and knees do, since they point forward.
    pub fn of(tree: &Tree, body: &Body, warnings: &mut Vec<String>) -> Self {
        let up = body.up;
        let hips = body.legs.across(tree);
        let shoulders = body.arms.across(tree);
        let across = (hips + shoulders * hips.dot(shoulders).signum()).reject_from_normalized(up);
        let left = across.normalize_or(up.any_orthonormal_vector());
        let forward = left.cross(up);

        let vote = |pair: &Pair, index: usize| {
            let is_on_left = (pair.across(tree).dot(left) > 0.0) == (index == 0);
            pair.limbs[index].side(tree).map_or(0.0, |side| if (side == Side::Left) == is_on_left { 1.0 } else { -1.0 })
        };
        let by_names: f64 = [&body.legs, &body.arms].iter().map(|pair| vote(pair, 0) + vote(pair, 1)).sum();
        let by_shape = body.legs.limbs.iter().map(|leg| front_of(tree, leg)).sum::<DVec3>().dot(forward);
        let sign = if by_names != 0.0 {
            if by_shape * by_names.signum() < -0.1 {
                warnings.push("the bones named left are on the right, going by the feet: is it mirrored?".into());
            }
            by_names
        } else if by_shape.abs() > 0.004 {
            by_shape
        } else {
            // glTF's front, then that of Z-up tools.
            let usual = forward.dot(DVec3::new(0.1, -0.5, 1.0));
            warnings.push("neither names, toes nor knees tell front from back, so left and right are a guess".into());
            usual
        };
        Self { up, left: left * sign.signum(), forward: forward * sign.signum() }
    }

    /// The left limb, then the right.
    pub fn sort(&self, tree: &Tree, pair: &Pair) -> [Limb; 2] {
        let [first, second] = pair.limbs;
        if pair.across(tree).dot(self.left) >= 0.0 { [first, second] } else { [second, first] }
    }

    pub fn stance(&self, tree: &Tree, arms: [Limb; 2]) -> Stance {
        let of_arm = |arm: Limb, outward: DVec3| {
            let span = tree.offset(arm.joints[0], arm.joints[2]);
            let is_straight = span.length() > 0.9 * arm.length() && span.dot(self.forward).abs() < 0.55 * span.length();
            match (-span.dot(self.up)).atan2(span.dot(outward)).to_degrees() {
                -18.0..18.0 if is_straight => Stance::TPose,
                18.0..72.0 if is_straight => Stance::APose,
                _ => Stance::Other,
            }
        };
        let left = of_arm(arms[0], self.left);
        let right = of_arm(arms[1], -self.left);
        if left == right { left } else { Stance::Other }
    }
}

/// Where the toes point and the knee bends, in leg lengths.
fn front_of(tree: &Tree, leg: &Limb) -> DVec3 {
    let [hip, knee, ankle] = leg.joints;
    let axis = tree.offset(hip, ankle).normalize_or(DVec3::Y);
    let foot = toes_of(tree, ankle).map_or(DVec3::ZERO, |toes| tree.offset(ankle, toes));
    (foot + 0.25 * tree.offset(hip, knee)).reject_from_normalized(axis) / leg.length()
}

/// The joint below the ankle that is named as toes, or else the child that leads farthest.
pub(crate) fn toes_of(tree: &Tree, ankle: usize) -> Option<usize> {
    let is_toes = |&node: &usize| tree.label(node).is(&[Part::Toes, Part::Ball]);
    let named = tree.near(ankle, 3, |_| true).into_iter().skip(1).filter(is_toes);
    named.min_by_key(|&node| (tree.label(node).kind, tree.label(node).finger.is_some())).or_else(|| {
        let children = tree.children(ankle).iter().copied().filter(|&child| tree.label(child).is_bone());
        best(children.filter(|&child| tree.reach_through(child) > 0.0), |&child| tree.reach_through(child).ln())
    })
}
