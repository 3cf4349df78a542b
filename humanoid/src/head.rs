//! The head, the eyes and the jaw.

use crate::HumanBone;
use crate::body::Body;
use crate::findings::Findings;
use crate::name::{Kind, Part, Side};
use crate::orientation::Orientation;
use crate::tree::{Tree, best};

/// How far the head's joint usually is above the shoulders, as a share of the trunk.
const USUAL_RISE: f64 = 0.27;

/// The likeliest head of `body`, and its score.
pub(crate) fn find(tree: &Tree, body: &Body) -> Option<(usize, f64)> {
    let chest = body.arms.fork;
    let is_free = |node: usize| !body.arms.contains(tree, node) && !body.legs.contains(tree, node);
    let mut candidates = tree.near(chest, 8, is_free);
    // The arms may part at a yoke beside the neck.
    if tree.parent(chest) != body.base {
        candidates.extend(tree.near(tree.parent(chest), 8, |node| node != chest && is_free(node)));
    }
    let scored = candidates.into_iter().filter(|&node| !tree.contains(node, chest));
    best(scored.filter_map(|node| Some((node, score(tree, body, node)?))), |&(_, score)| score)
}

fn score(tree: &Tree, body: &Body, node: usize) -> Option<f64> {
    let label = tree.label(node);
    let parent = tree.parent(node);
    let children = tree.children(node);
    let offset = (tree.position(node) - body.shoulders) / body.height;
    let rise = offset.dot(body.up);
    let aside = offset.dot(body.arms.across(tree).normalize_or_zero()).abs();
    let is_column = |node: usize| tree.label(node).is(&[Part::Spine, Part::Neck]);
    let name = match label.part {
        Some(Part::Head | Part::Skull) if label.is_bone() => {
            let is_second = tree.label(parent).is(&[Part::Head]);
            let doubts = [label.part == Some(Part::Skull), label.kind == Kind::Control, is_second];
            8.0 - 2.0 * doubts.iter().filter(|&&doubt| doubt).count() as f64 - 0.3 * label.word_count.min(6) as f64
        }
        _ if rise < -0.02 || aside > 0.15 || label.kind == Kind::Accessory => return None,
        _ if !label.is_bone() || children.iter().any(|&child| is_column(child)) => -2.0,
        Some(part) if part > Part::Skull => -3.0,
        _ => 0.0,
    };
    let has_neck = !tree.contains(parent, body.arms.fork);
    let is_atop_parent = tree.offset(parent, node).normalize_or_zero().dot(body.up) > 0.8;
    // A face may hang from a joint of its own, in the head's place.
    let children = match children {
        &[face] if tree.distance(node, face) < 0.02 * body.height && !tree.children(face).is_empty() => {
            tree.children(face)
        }
        _ => children,
    };
    let place = match children.len() {
        // Eyes and hair part at the head.
        2.. => 0.6,
        1 => 0.0,
        0 if has_end_markers(tree, body) => -0.6,
        0 if is_atop_parent && tree.children(parent).len() == 1 => 0.45,
        0 => 0.0,
    };
    let is_on_parent = tree.distance(parent, node) < 0.02 * body.height;
    let mut neck = tree.upwards(parent).take_while(|&above| !tree.contains(above, body.arms.fork));
    let is_past_head = has_neck && is_on_parent || neck.any(|above| tree.children(above).len() >= 3);
    let penalties = if has_neck { 0.0 } else { 0.8 } + if is_past_head { 1.0 } else { 0.0 };
    let ahead = offset.reject_from_normalized(body.up).length();
    let misplacement = 3.0 * (rise - USUAL_RISE).abs() + 6.0 * aside + 1.5 * ahead;
    Some(name + place - penalties - misplacement.min(4.0))
}

/// If the toes have a joint beyond them, the last joint of the neck is likely to mark the crown.
fn has_end_markers(tree: &Tree, body: &Body) -> bool {
    tree.children(body.legs.limbs[0].joints[2]).iter().any(|&toes| !tree.children(toes).is_empty())
}

pub(crate) fn map_face(tree: &Tree, head: usize, orientation: &Orientation, findings: &mut Findings) {
    let face = tree.near(head, 4, |_| true);
    let named = |part: Part, side: Option<Side>| {
        let matches = face[1..].iter().copied().filter(|&node| {
            let label = tree.label(node);
            label.kind == Kind::Bone && label.part == Some(part) && label.side == side
        });
        matches.min_by_key(|&node| tree.label(node).word_count)
    };
    let eyes = [(HumanBone::LeftEye, Side::Left), (HumanBone::RightEye, Side::Right)];
    for (bone, side) in eyes {
        if let Some(eye) = named(Part::Eye, Some(side)) {
            findings.choose(bone, eye, true, "below the head");
        }
    }
    if let Some(jaw) = named(Part::Jaw, None) {
        findings.choose(HumanBone::Jaw, jaw, true, "below the head");
    }
    if face.iter().all(|&node| tree.label(node).part.is_none()) {
        for ((bone, _), eye) in eyes.into_iter().zip(nameless_eyes(tree, head, orientation).into_iter().flatten()) {
            findings.choose(bone, eye, false, "one of the only pair of lone joints in the face");
        }
    }
}

fn nameless_eyes(tree: &Tree, head: usize, orientation: &Orientation) -> Option<[usize; 2]> {
    let Orientation { up, left, forward, .. } = *orientation;
    let could_be_eye = |&node: &usize| {
        let offset = tree.offset(head, node);
        let is_in_face = offset.dot(up) > 0.0 && offset.dot(forward) > 0.0;
        let is_beside_nose = (0.1..0.7).contains(&offset.normalize_or_zero().dot(left).abs());
        tree.label(node).is_bone() && tree.children(node).is_empty() && is_in_face && is_beside_nose
    };
    let [first, second] = tree.children(head).iter().copied().filter(could_be_eye).collect::<Vec<_>>()[..] else {
        return None;
    };
    match tree.offset(second, first).normalize_or_zero().dot(left) {
        0.98.. => Some([first, second]),
        ..-0.98 => Some([second, first]),
        _ => None,
    }
}
