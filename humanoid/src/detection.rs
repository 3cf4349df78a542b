//! The order of detection's steps.

use crate::findings::Findings;
use crate::limb::{Limb, LimbKind, name_fit};
use crate::name::{self, Label, Part, Side};
use crate::orientation::{Orientation, toes_of};
use crate::search::Posture;
use crate::tree::Tree;
use crate::{HumanBone, Humanoid, Joint, NotHumanoid, graft, hand, head, rigs, search, trunk};

/// The most skeletons of one file that are tried.
const MAX_RIGS: usize = 4;

/// Finds the humanoid in a skeleton, or the most convincing of several.
///
/// Joints that lie on a cycle, or whose position is not finite, are passed over.
pub fn detect(joints: &[Joint]) -> Result<Humanoid, NotHumanoid> {
    detect_in(joints, Posture::AtRest)
}

/// As [`detect`], for joints that are known to be in a frame of some motion.
///
/// A body that is named as a human's may then be on all fours. Stance and facing are those of that frame.
pub fn detect_posed(joints: &[Joint]) -> Result<Humanoid, NotHumanoid> {
    detect_in(joints, Posture::Posed)
}

fn detect_in(joints: &[Joint], posture: Posture) -> Result<Humanoid, NotHumanoid> {
    let labels = name::label_all(joints.iter().map(|joint| joint.name));
    let is_usable = |node: usize| !labels[node].is_ignored && joints[node].position.iter().all(|x| x.abs() < 1e30);
    let whole = Tree::new(joints, &labels, |node| joints[node].parent, is_usable);
    let rigs = rigs::tops(&whole);
    let owners = rigs::owners(&whole, &rigs);
    for &rig in rigs.iter().take(MAX_RIGS) {
        let is_kept = |node: usize| is_usable(node) && owners[node].is_none_or(|owner| owner == rig);
        if let Ok(mut humanoid) = detect_among(joints, &labels, posture, &is_kept) {
            let other = rigs.iter().copied().find(|&other| other != rig).unwrap_or(rig);
            let [taken, other] = [rig, other].map(|top| whole.mention_exactly(top));
            humanoid.warnings.push(format!(
                "there are {} skeletons: the humanoid is the one under {taken}, and another is under {other}",
                rigs.len()
            ));
            return Ok(humanoid);
        }
    }
    detect_among(joints, &labels, posture, &is_usable)
}

fn detect_among(
    joints: &[Joint],
    labels: &[Label],
    posture: Posture,
    is_usable: &dyn Fn(usize) -> bool,
) -> Result<Humanoid, NotHumanoid> {
    let parent_of = |node: usize| joints[node].parent;
    let given = Tree::new(joints, labels, parent_of, is_usable);
    let grafted = |tree: &Tree, keep: &dyn Fn(usize) -> bool| {
        graft::parents(tree).map(|parents| Tree::new(joints, labels, |node| Some(parents[node]), keep))
    };

    // Rigify has the whole skeleton several times, and the mesh follows only the deform bones.
    if labels.iter().any(|label| label.deforms) {
        let deforms = |node: usize| is_usable(node) && labels[node].deforms;
        let tree = Tree::new(joints, labels, parent_of, deforms);
        if let Ok(humanoid) = search(&grafted(&tree, &deforms).unwrap_or(tree), &given, posture) {
            return Ok(humanoid);
        }
    }
    search(&given, &given, posture).or_else(|reason| {
        grafted(&given, is_usable).and_then(|tree| search(&tree, &given, posture).ok()).ok_or(NotHumanoid { reason })
    })
}

fn search(tree: &Tree, given: &Tree, posture: Posture) -> Result<Humanoid, String> {
    let mut findings = Findings::default();
    let (body, head) = search::body_and_head(tree, posture, &mut findings.warnings)?;
    trunk::map(tree, &body, head, &mut findings)?;
    let orientation = Orientation::of(tree, &body, &mut findings.warnings);
    let arms = orientation.sort(tree, &body.arms);
    let legs = orientation.sort(tree, &body.legs);
    for (index, side) in [Side::Left, Side::Right].into_iter().enumerate() {
        map_leg(tree, &legs[index], side, &mut findings);
        map_arm(tree, &arms[index], side, &mut findings);
        hand::map_fingers(tree, &arms[index], side, &mut findings);
    }
    head::map_face(tree, head, &orientation, &mut findings);
    if let Some(missing) = HumanBone::ALL.iter().find(|bone| bone.is_required() && findings.bones.get(**bone).is_none())
    {
        return Err(format!("it has no bone of its own for {}", missing.name()));
    }
    findings.review(given);
    let Findings { bones, choices, warnings, .. } = findings;
    let [facing, up] = [orientation.forward, orientation.up].map(|axis| axis.as_vec3().to_array());
    Ok(Humanoid { bones, choices, warnings, stance: orientation.stance(tree, arms), facing, up })
}

fn map_leg(tree: &Tree, leg: &Limb, side: Side, findings: &mut Findings) {
    use HumanBone::*;
    let [upper, lower, foot, toes] = match side {
        Side::Left => [LeftUpperLeg, LeftLowerLeg, LeftFoot, LeftToes],
        Side::Right => [RightUpperLeg, RightLowerLeg, RightFoot, RightToes],
    };
    let places = ["the top of a limb that hangs from the hips", "the middle of the leg", "the end of the leg"];
    map_limb(tree, leg, LimbKind::Leg, [upper, lower, foot], places, findings);
    if let Some(node) = toes_of(tree, leg.joints[2]) {
        findings.choose(toes, node, tree.label(node).is(&[Part::Toes, Part::Ball]), "the joint after the foot");
    }
}

fn map_arm(tree: &Tree, arm: &Limb, side: Side, findings: &mut Findings) {
    use HumanBone::*;
    let [shoulder, upper, lower, hand] = match side {
        Side::Left => [LeftShoulder, LeftUpperArm, LeftLowerArm, LeftHand],
        Side::Right => [RightShoulder, RightUpperArm, RightLowerArm, RightHand],
    };
    let places = ["the top of a limb that leaves the chest", "the middle of the arm", "the end of the arm"];
    map_limb(tree, arm, LimbKind::Arm, [upper, lower, hand], places, findings);
    let is_named = |node: usize| tree.label(node).is(&[Part::Clavicle, Part::Shoulder]);
    let before = tree.between(tree.parent(arm.branch), arm.joints[0]).into_iter();
    let rank = |&node: &usize| (!is_named(node), tree.label(node).kind, tree.label(node).word_count);
    if let Some(node) = before.filter(|&node| tree.label(node).is_bone()).min_by_key(rank) {
        findings.choose(shoulder, node, is_named(node), "between the chest and the upper arm");
    }
}

fn map_limb(tree: &Tree, limb: &Limb, kind: LimbKind, bones: [HumanBone; 3], places: [&str; 3], found: &mut Findings) {
    for (slot, node) in limb.joints.into_iter().enumerate() {
        found.choose(bones[slot], node, name_fit(tree.label(node), kind, slot) > 0.0, places[slot]);
    }
}
