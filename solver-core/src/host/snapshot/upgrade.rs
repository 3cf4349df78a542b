//! Fits an avatar from a version 1 snapshot to its rig.
//!
//! A rig keeps its loose hash when it gains a setting, so the same hash can now stand for other joints, in another
//! order and in other chains, than when the snapshot was written.

use std::collections::HashMap;

use crate::host::avatar::{Grab, Requests};
use crate::host::motion::{JointMotion, Motion};
use crate::rig::{Edits, Rig, RigExt};

/// An edited item holds all of its settings. Those that version 1 lacks are the rig's.
pub(super) fn upgrade_edits(edits: &mut Edits, rig: &Rig) {
    let description = rig.description();
    for (&index, spring) in &mut edits.springs {
        let Some(own) = description.springs.get(index) else { continue };
        spring.allow_collision = own.allow_collision;
        spring.allow_grabbing = own.allow_grabbing;
    }
    for (&index, bone) in &mut edits.physbones {
        let Some(own) = description.physbones.get(index) else { continue };
        bone.ignore_other_physbones = own.ignore_other_physbones;
        bone.editor_only = own.editor_only;
    }
    for (&index, collider) in &mut edits.colliders {
        let Some(own) = description.colliders.get(index) else { continue };
        collider.global = own.global;
        collider.editor_only = own.editor_only;
    }
}

/// A grab and a posed shape go with their bones, to the PhysBone that has them now.
pub(super) fn upgrade_grabs(grabs: &mut Vec<Grab>, edits: &mut Edits, rig: &Rig) {
    let joints = &rig.anatomy().joints;
    grabs.retain_mut(|grab| {
        let joint = joints.of_node.get(grab.node).copied().flatten();
        let Some(owner) = joint.and_then(|joint| joints.list[joint].chain.physbone()) else { return false };
        grab.chain_index = owner;
        true
    });
    // Version 1 gave a bone to the first PhysBone that covered it, so a posed one held the later ones below its root.
    let bones = &rig.description().physbones;
    let was_held_by = |inner: usize, outer: usize| {
        let covers = |node: usize| rig.anatomy().tree.contains(node, bones[inner].root);
        outer < inner && covers(bones[outer].root) && !bones[outer].ignored.iter().copied().any(covers)
    };
    let first_owner = |inner: usize| (0..inner).find(|&outer| was_held_by(inner, outer));
    if !edits.posed.is_empty() {
        let was_posed = |&inner: &usize| first_owner(inner).is_some_and(|outer| edits.posed.contains(&outer));
        let held: Vec<usize> = joints.chains().filter_map(|chain| chain.physbone()).filter(was_posed).collect();
        edits.posed.extend(held);
    }
    for grab in grabs {
        edits.posed.remove(&grab.chain_index);
    }
}

/// Each joint that stays keeps its motion, and the others start at rest.
pub(super) fn upgrade_motion(motion: &mut Motion, requests: &mut Requests, rig: &Rig) {
    let blank = Motion::at_rest(rig, Vec::new());
    let has_same_joints = motion.joints.iter().map(|joint| joint.node).eq(blank.joints.iter().map(|joint| joint.node));
    let is_stored = |center| motion.centers.iter().any(|(stored, _)| stored == center);
    // This puts the tails where the rotations say, and finds the new centres.
    requests.reattach |= !(has_same_joints && (requests.start || rig.program().center_nodes.iter().all(is_stored)));

    let stored: HashMap<usize, JointMotion> = motion.joints.iter().map(|joint| (joint.node, *joint)).collect();
    motion.joints = blank.joints.iter().map(|joint| *stored.get(&joint.node).unwrap_or(joint)).collect();
    if motion.parameter_values.len() != blank.parameter_values.len() {
        motion.parameter_values = blank.parameter_values;
    }
}
