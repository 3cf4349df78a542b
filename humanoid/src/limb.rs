//! The three joints of a branch that look most like an arm or a leg.
//!
//! Scores add up. A fitting name is worth about 3, and a clear sign in the geometry about 1, so names lead where there
//! are any, but no single name outweighs the rest of a limb.

use crate::name::{Kind, Label, Part, Side};
use crate::tree::{Tree, best, oddness};

/// The most twist bones between two joints of a limb.
const MAX_SKIPPED: usize = 4;
/// The parts that name one bone, and so can only be repeated by a piece of that bone.
const HALVED: &[Part] = &[Part::UpperArm, Part::LowerArm, Part::UpperLeg, Part::LowerLeg];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LimbKind {
    Arm,
    Leg,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Limb {
    /// The first node that belongs to this side alone, such as a clavicle.
    pub branch: usize,
    /// The upper bone, the lower bone, and the hand or foot.
    pub joints: [usize; 3],
    pub lengths: [f64; 2],
    /// The part of `score` that comes from names.
    pub name_score: f64,
    pub score: f64,
}

impl Limb {
    /// The best limb that ends at one of `ends`, which are `branch` and nodes below it.
    pub fn find(tree: &Tree, kind: LimbKind, branch: usize, ends: &[usize]) -> Option<Self> {
        let above = |node: usize| {
            tree.upwards(node).skip(1).take(MAX_SKIPPED + 1).take_while(move |&node| tree.contains(branch, node))
        };
        let limbs = ends.iter().filter_map(|&end| {
            let fingers = finger_reach(tree, end);
            let triples = above(end).flat_map(|lower| above(lower).map(move |upper| [upper, lower, end]));
            best(triples.filter_map(|joints| Self::new(tree, kind, branch, joints, fingers)), |limb| limb.score)
        });
        best(limbs, |limb| limb.score)
    }

    fn new(tree: &Tree, kind: LimbKind, branch: usize, joints: [usize; 3], fingers: Option<f64>) -> Option<Self> {
        let [upper, lower, end] = joints;
        let lengths = [tree.distance(upper, lower), tree.distance(lower, end)];
        let length = lengths[0] + lengths[1];
        if lengths[0].min(lengths[1]) <= 0.1 * length {
            return None;
        }
        let name_score: f64 = (0..3).map(|slot| name_fit(tree.label(joints[slot]), kind, slot)).sum();
        let skinned = joints.iter().filter(|&&joint| tree.is_skinned(joint)).count();
        // A limb fills most of its branch: only a clavicle comes before it, and a hand or foot after.
        let fingers = fingers.filter(|&reach| kind == LimbKind::Arm && reach < 0.8 * length);
        let before = tree.distance(branch, upper) / length;
        let after = fingers.unwrap_or(tree.reach(end)) / length;
        let leftover = (2.0 * (before - 0.35)).clamp(0.0, 3.0) + (2.0 * (after - 0.6)).clamp(0.0, 2.0);
        let extremity = match kind {
            LimbKind::Arm if fingers.is_some() => 1.5,
            LimbKind::Arm if upper != branch => 0.2,
            LimbKind::Leg if has_toes(tree, lower, end) => 0.6,
            _ => 0.0,
        };
        let score = name_score + 0.3 * skinned as f64 + length.ln() + extremity
            - 3.0 * oddness(lengths[0] / lengths[1], 1.08)
            - leftover
            - skipping_cost(tree, upper, lower)
            - skipping_cost(tree, lower, end);
        Some(Self { branch, joints, lengths, name_score, score })
    }

    pub fn length(&self) -> f64 {
        self.lengths[0] + self.lengths[1]
    }

    /// The side that its names give.
    pub fn side(&self, tree: &Tree) -> Option<Side> {
        self.joints.iter().find_map(|&joint| tree.label(joint).side)
    }
}

/// How well a name suits the upper (0), lower (1) or last (2) joint of a limb.
pub(crate) fn name_fit(label: Label, kind: LimbKind, slot: usize) -> f64 {
    use LimbKind::{Arm, Leg};
    if !label.is_bone() {
        return if label.kind == Kind::Accessory { -3.0 } else { -2.0 };
    }
    let fit = label.part.map_or(0.0, |part| match (kind, slot, part) {
        (Arm, 0, Part::UpperArm | Part::Arm) | (Arm, 1, Part::LowerArm) | (Arm, 2, Part::Wrist) => 3.0,
        (Arm, 2, Part::Hand) => 3.3,
        (Arm, 2, Part::Palm) => 2.0,
        (Arm, 0, Part::Shoulder) | (Arm, 1 | 2, Part::Arm) | (Leg, 0, Part::Hip) | (Leg, 2, Part::Leg) => 1.0,
        (Leg, 0, Part::UpperLeg) | (Leg, 1, Part::LowerLeg) | (Leg, 2, Part::Foot) => 3.0,
        (Leg, 0 | 1, Part::Leg) => 2.5,
        (_, _, Part::Root) => 0.0,
        _ => -3.0,
    });
    fit - if label.kind == Kind::Control { 1.5 } else { 0.0 } - 0.01 * label.word_count.min(10) as f64
}

/// A limb may pass over twist bones, which lie along it, but hardly over a real joint.
fn skipping_cost(tree: &Tree, from: usize, to: usize) -> f64 {
    let bone = tree.offset(from, to);
    let cost = |node: usize| {
        let offset = tree.offset(from, node);
        let along = offset.dot(bone) / bone.length_squared();
        let off_line = (offset - bone * along).length() / bone.length();
        match along {
            _ if tree.label(node).kind == Kind::Helper => 0.0,
            // The second piece of a bone, as in `upperleg02`.
            _ if off_line < 0.08 && tree.label(node).is(HALVED) && tree.label(node).part == tree.label(from).part => {
                0.0
            }
            // Of two joints in one place, the upper moves both.
            -0.02..0.02 if off_line < 0.02 => -0.02,
            0.24..0.8 => (0.28 + 8.0 * off_line).min(1.0),
            _ => 1.0,
        }
    };
    tree.upwards(to).skip(1).take_while(|&node| node != from).map(cost).sum()
}

/// How far the fingers reach, if the node seems to have any. Longer things may be held among them.
fn finger_reach(tree: &Tree, node: usize) -> Option<f64> {
    let runs = tree.children(node).iter().take(32).filter(|&&child| !tree.children(child).is_empty());
    let mut reaches: Vec<f64> = runs.map(|&child| tree.reach_through(child)).collect();
    reaches.sort_by(f64::total_cmp);
    reaches.get(2).or(reaches.get(1)).copied()
}

/// A foot turns away from the shin, where a strand of a skirt carries on.
fn has_toes(tree: &Tree, knee: usize, ankle: usize) -> bool {
    let shin = tree.offset(knee, ankle);
    tree.children(ankle)
        .iter()
        .take(4)
        .map(|&child| tree.offset(ankle, child))
        .any(|foot| foot.length() < 0.8 * shin.length() && foot.dot(shin) < 0.87 * foot.length() * shin.length())
}
