//! Fingers, told apart by name or by where they lie.

use glam::DVec3;

use crate::HumanBone;
use crate::findings::Findings;
use crate::limb::Limb;
use crate::name::{Finger, Kind, Part, Side};
use crate::tree::{Tree, best, oddness};

const FINGERS: [Finger; 4] = [Finger::Index, Finger::Middle, Finger::Ring, Finger::Little];
/// A metacarpal, three bones, and an end marker or two.
const MAX_JOINTS: usize = 6;

/// An unbranched run of joints below a hand.
struct Digit {
    joints: Vec<usize>,
    /// What its names say.
    named: Option<Finger>,
    /// 1 if its first joint is a metacarpal, taking it for a finger and not a thumb.
    knuckle: usize,
}

pub(crate) fn map_fingers(tree: &Tree, arm: &Limb, side: Side, findings: &mut Findings) {
    let hand = arm.joints[2];
    let mut digits = find_digits(tree, arm);
    if digits.is_empty() {
        return;
    }
    let thumb = if digits.len() < 3 {
        Err("a hand needs three fingers, counting the thumb, of two bones or more")
    } else {
        find_thumb(tree, hand, &digits).ok_or("none of them is named or placed like a thumb")
    };
    let thumb = match thumb {
        Ok(index) => digits.remove(index),
        Err(why) => {
            return findings.warnings.push(format!("the fingers of {} are left out: {why}", tree.mention(hand)));
        }
    };
    line_up_knuckles(tree, hand, &mut digits);
    sort_from_thumb(tree, &thumb, &mut digits);
    let mut choose = |finger: Finger, digit: &Digit, first: usize, place: &str| {
        for (segment, &node) in digit.joints[first..].iter().take(3).enumerate() {
            findings.choose(bone(side, finger, segment), node, digit.named == Some(finger), place);
        }
    };
    choose(Finger::Thumb, &thumb, 0, "on the digit that stands apart from the others");
    let mut free: Vec<Finger> = FINGERS.into();
    free.retain(|&finger| digits.iter().all(|digit| digit.named != Some(finger)));
    // The outermost finger of a cartoon's hand is its little one.
    if digits.len() == 3 && free.ends_with(&[Finger::Ring, Finger::Little]) {
        free.retain(|&finger| finger != Finger::Ring);
    }
    let mut free = free.into_iter();
    for (index, digit) in digits.iter().enumerate() {
        if let Some(finger) = digit.named.or_else(|| free.next()) {
            choose(finger, digit, digit.knuckle, &format!("on finger {} from the thumb", index + 1));
        }
    }
}

fn bone(side: Side, finger: Finger, segment: usize) -> HumanBone {
    let first = if side == Side::Left { HumanBone::LeftThumbMetacarpal } else { HumanBone::RightThumbMetacarpal };
    HumanBone::ALL[first as usize + 3 * finger as usize + segment]
}

/// At most five, and no two with the same name.
fn find_digits(tree: &Tree, arm: &Limb) -> Vec<Digit> {
    let hand = arm.joints[2];
    let children = |node: usize| -> Vec<usize> {
        let is_bone = |&child: &usize| tree.label(child).kind <= Kind::Tip;
        tree.children(node).iter().copied().filter(is_bone).take(32).collect()
    };
    let mut digits: Vec<Digit> = Vec::new();
    let mut starts = children(hand);
    let mut next = 0;
    while let Some(&start) = starts.get(next).filter(|_| next < 128) {
        next += 1;
        let mut joints = vec![start];
        while let Some(&last) = joints.last().filter(|_| joints.len() < MAX_JOINTS) {
            let branches = children(last);
            if is_palm(tree, last, &branches) {
                starts.extend(branches);
                joints.clear();
                break;
            }
            let finger = tree.label(last).finger;
            let promise = |&child: &usize| {
                let label = tree.label(child);
                let has_more = !tree.children(child).is_empty();
                f64::from(u8::from(label.finger == finger) + u8::from(has_more)) - 0.1 * label.word_count as f64
                    + 0.01 * tree.reach_through(child) / arm.length()
            };
            let Some(child) = best(branches, promise) else { break };
            joints.push(child);
        }
        digits.extend(Digit::new(tree, hand, joints));
    }

    // Five whole digits are the five fingers, even if two share a name.
    if digits.len() == 5 && digits.iter().all(|digit| digit.joints.len() >= 3) {
        let names: Vec<_> = digits.iter().map(|digit| digit.named).collect();
        let is_shared = |digit: &&mut Digit| names.iter().filter(|&&name| name == digit.named).count() > 1;
        digits.iter_mut().filter(is_shared).for_each(|digit| digit.named = None);
    }
    // Of two runs with one name, the longer is the finger, and the other a ring or a corrective.
    digits.sort_by_key(|digit| std::cmp::Reverse(digit.joints.len().min(3)));
    let mut seen = Vec::new();
    digits.retain(|digit| {
        digit.named.is_none_or(|finger| {
            !seen.contains(&finger) && {
                seen.push(finger);
                true
            }
        })
    });
    let is_finger = |digit: &Digit| digit.named.is_some() || tree.label(digit.joints[0]).part == Some(Part::Finger);
    let named_count = digits.iter().filter(|digit| is_finger(digit)).count();
    digits.retain(|digit| is_finger(digit) || (named_count < 3 && tree.reach(digit.joints[0]) < 0.75 * arm.length()));
    if digits.len() > 5 {
        let mut reaches: Vec<f64> = digits.iter().map(|digit| tree.reach(digit.joints[0])).collect();
        reaches.sort_by(f64::total_cmp);
        let usual = reaches[reaches.len() / 2];
        let odd = |digit: &Digit| if is_finger(digit) { 0.0 } else { oddness(tree.reach(digit.joints[0]), usual) };
        digits.sort_by(|a, b| odd(a).total_cmp(&odd(b)));
        digits.truncate(5);
    }
    digits
}

/// Whether several fingers start at `node`.
fn is_palm(tree: &Tree, node: usize, branches: &[usize]) -> bool {
    let own = tree.label(node).finger;
    let runs = branches.iter().filter(|&&branch| !tree.children(branch).is_empty());
    let (own_runs, other_runs): (Vec<&usize>, Vec<_>) =
        runs.partition(|&&branch| own.is_some() && tree.label(branch).finger == own);
    own_runs.len().min(1) + other_runs.len() >= 2
}

impl Digit {
    fn new(tree: &Tree, hand: usize, mut joints: Vec<usize>) -> Option<Self> {
        if joints.len() > 3 && joints.last().is_some_and(|&last| tree.label(last).kind == Kind::Tip) {
            joints.pop();
        }
        let &[first, second, ..] = &joints[..] else { return None };
        let base = tree.label(first);
        let next = tree.label(second);
        let is_named_metacarpal = base.is_metacarpal || base.is(&[Part::Palm, Part::Hand]) && base.finger.is_none();
        // Four joints are a metacarpal and three bones if the first starts near the wrist, else three and a tip.
        let share = tree.distance(hand, first) / tree.distance(hand, second);
        let starts_at_wrist = joints.len() >= 4 && share < if joints.len() == 4 { 0.55 } else { 0.62 };
        let knuckle = usize::from(joints.len() > 2 && (is_named_metacarpal || starts_at_wrist));
        // `FingersMid` after `FingersBase` is a segment, not the middle finger.
        let named = if knuckle == 1 { next.finger.or(base.finger) } else { base.finger };
        let named = named.filter(|_| base.finger.is_some() || tree.label(joints[2]).finger == named);
        Some(Self { joints, named, knuckle })
    }

    fn knuckle(&self, tree: &Tree) -> DVec3 {
        tree.position(self.joints[self.knuckle])
    }
}

/// A thumb starts nearer the wrist than the fingers do, and points away from them.
fn find_thumb(tree: &Tree, hand: usize, digits: &[Digit]) -> Option<usize> {
    if let Some(named) = digits.iter().position(|digit| digit.named == Some(Finger::Thumb)) {
        return Some(named);
    }
    let wrist = tree.position(hand);
    let palm = digits.iter().map(|digit| digit.knuckle(tree) - wrist).sum::<DVec3>() / digits.len() as f64;
    let apartness = |index: &usize| {
        let digit = &digits[*index];
        let sine = |offset: DVec3| offset.normalize_or_zero().cross(palm.normalize_or_zero()).length();
        let along = (digit.knuckle(tree) - wrist).dot(palm) / palm.length_squared();
        sine(tree.offset(hand, digit.joints[1])) + 0.5 * sine(tree.offset(digit.joints[0], digit.joints[1])) - along
    };
    let unnamed = (0..digits.len()).filter(|&index| digits[index].named.is_none());
    let thumb = best(unnamed, apartness)?;
    let runner_up = best((0..digits.len()).filter(|&index| index != thumb), apartness)?;
    (digits.len() == 5 || apartness(&thumb) > apartness(&runner_up) + 0.2).then_some(thumb)
}

/// A finger whose joints leave it in doubt starts as far from the wrist as the others do.
fn line_up_knuckles(tree: &Tree, hand: usize, fingers: &mut [Digit]) {
    let reach = |finger: &Digit, joint: usize| tree.distance(hand, finger.joints[joint]);
    let mut reaches: Vec<f64> = fingers.iter().map(|finger| reach(finger, finger.knuckle)).collect();
    reaches.sort_by(f64::total_cmp);
    let [_, usual, _, ..] = reaches[..] else { return };
    for finger in fingers.iter_mut().filter(|finger| finger.joints.len() >= 4) {
        if !tree.label(finger.joints[0]).is_metacarpal {
            finger.knuckle = usize::from(oddness(reach(finger, 1), usual) < oddness(reach(finger, 0), usual));
        }
    }
}

/// Orders fingers along the line of their knuckles.
fn sort_from_thumb(tree: &Tree, thumb: &Digit, fingers: &mut [Digit]) {
    let knuckles: Vec<DVec3> = fingers.iter().map(|finger| finger.knuckle(tree)).collect();
    let lines = knuckles.iter().flat_map(|&from| knuckles.iter().map(move |&to| to - from));
    let line = lines.max_by(|a, b| a.length_squared().total_cmp(&b.length_squared())).unwrap_or_default();
    let centre = knuckles.iter().sum::<DVec3>() / knuckles.len() as f64;
    // The knuckles lie on a slant, so the thumb's side is judged across the palm alone.
    let palm = (centre - tree.position(tree.parent(thumb.joints[0]))).normalize_or_zero();
    let across = line.reject_from_normalized(palm);
    let outward = across * (centre - tree.position(thumb.joints[1])).dot(across).signum();
    fingers.sort_by(|a, b| a.knuckle(tree).dot(outward).total_cmp(&b.knuckle(tree).dot(outward)));
}
