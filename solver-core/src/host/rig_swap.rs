//! A change of outfit that keeps the motion of what stays.

use std::collections::HashMap;
use std::sync::Arc;

use tassel_model::transform::Transform;

use super::avatar::{Avatar, Change, History, Input};
use super::carried_edits::carry_edits;
use super::motion::{JointMotion, Motion};
use crate::math::Quaternion;
use crate::rig::{Edits, Rig, RigExt, Tuning};

/// The avatar that `old` becomes in `rig`, without its grabs, posed shapes and animation, and that avatar's motion.
pub fn swap_rig(
    old: &Avatar,
    old_motion: &Motion,
    rig: &Rig,
    find_tuning: impl FnOnce(&Edits) -> Arc<Tuning>,
    first_frame: u64,
) -> (Avatar, Motion) {
    let mapping = NodeMapping { old: &old.rig, new: rig, sources: match_nodes(&old.rig, rig) };
    let mut edits = carry_edits(&old.rig, &old.edits.with_weights(&old.rig, &old.weights), rig, &mapping.sources);
    let mut weights = edits.take_weights(rig);
    weights.avatar = old.weights.avatar;
    let tuning = find_tuning(&edits);
    let slots = &rig.program().slots;
    let map_slots = |pose: &[Transform]| slots.by_slot(&mapping.pose(&old.rig.program().slots.by_node(pose)));
    let mut avatar = Avatar {
        edits: edits.into(),
        weights,
        requests: old.requests,
        schedule: old.schedule,
        trajectory: old.trajectory,
        input: Input::new(slots, map_slots(&old.input.accepted), map_slots(&old.input.written)),
        ..Avatar::new(rig.clone(), tuning, old.trajectory.placement, old.options, first_frame)
    };
    avatar.requests.note(Change::Rig);
    // The next frame starts from the old rig's last pose, which may be unevenly scaled.
    avatar.history = History { flexible: avatar.is_flexible() || old.history.flexible, ..History::default() };
    (avatar, mapping.motion(old_motion))
}

struct NodeMapping<'a> {
    old: &'a Rig,
    new: &'a Rig,
    /// For each node of `new`, the node of `old` that it continues.
    sources: Vec<Option<usize>>,
}

impl NodeMapping<'_> {
    /// A node that was at rest takes the new rig's rest, and any other keeps its transform.
    fn pose(&self, old_pose: &[Transform]) -> Vec<Transform> {
        let slots = &self.old.program().slots;
        let was_moved = |source: &usize| !slots.is_at_rest(slots.of_node[*source] as usize, &old_pose[*source]);
        let nodes = self.new.description().nodes.iter().zip(&self.sources);
        nodes.map(|(node, source)| source.filter(was_moved).map_or(node.rest, |source| old_pose[source])).collect()
    }

    /// A joint that stays keeps its rotation away from rest, and its velocity.
    fn motion(&self, old_motion: &Motion) -> Motion {
        let mut motion = Motion::at_rest(self.new, self.pose(&old_motion.pose));
        let old_at_rest = Motion::at_rest(self.old, Vec::new());
        for joint in &mut motion.joints {
            let Some(source) = self.sources[joint.node].and_then(|node| self.old.anatomy().joints.of_node[node]) else {
                continue;
            };
            let kept = old_motion.joints[source];
            let between_rests = Quaternion(joint.rotation) * Quaternion(old_at_rest.joints[source].rotation).inverse();
            let rebase = |rotation| (between_rests * Quaternion(rotation)).normalized().0;
            // A spring cannot stretch, whatever the PhysBone before it did.
            let length = if self.new.physbone_of(joint.node).is_some() { kept } else { *joint };
            *joint = JointMotion {
                stretch: length.stretch,
                previous_stretch: length.previous_stretch,
                slack: length.slack,
                surplus: length.surplus,
                pressed: length.pressed,
                goal_rotation: joint.goal_rotation,
                previous_goal_rotation: joint.previous_goal_rotation,
                goal_stretch: joint.goal_stretch,
                previous_goal_stretch: joint.previous_goal_stretch,
                calm_seconds: 0.0,
                node: joint.node,
                rotation: rebase(kept.rotation),
                previous_rotation: rebase(kept.previous_rotation),
                ..kept
            };
        }
        motion
    }
}

/// Matches nodes by a name that is unique in both rigs, or else by name and order under matched parents.
fn match_nodes(old: &Rig, new: &Rig) -> Vec<Option<usize>> {
    fn by_name(rig: &Rig) -> HashMap<&str, Option<usize>> {
        let mut found = HashMap::new();
        for (index, node) in rig.description().nodes.iter().enumerate().filter(|(_, node)| !node.name.is_empty()) {
            found.entry(&node.name[..]).and_modify(|only| *only = None).or_insert(Some(index));
        }
        found
    }
    let old_names = by_name(old);
    let new_names = by_name(new);
    // The children of each name under each parent, last first.
    let mut families: HashMap<(Option<usize>, &str), Vec<usize>> = HashMap::new();
    for &index in old.anatomy().tree.order.iter().rev() {
        let node = &old.description().nodes[index];
        families.entry((node.parent, &node.name)).or_default().push(index);
    }
    let mut sources = vec![None; new.description().nodes.len()];
    for &index in &new.anatomy().tree.order {
        let node = &new.description().nodes[index];
        let unique =
            new_names.get(&node.name[..]).copied().flatten().and(old_names.get(&node.name[..]).copied().flatten());
        sources[index] = unique.or_else(|| {
            let parent = node.parent.map_or(Some(None), |parent| sources[parent].map(Some))?;
            families.get_mut(&(parent, &node.name[..]))?.pop()
        });
    }
    sources
}
