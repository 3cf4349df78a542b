//! A change of outfit that keeps the motion of what stays.

use std::collections::HashMap;

use tassel_core::host::avatar::{Avatar, History, Input, Requests};
use tassel_core::host::motion::{JointMotion, Motion};
use tassel_core::math::Quaternion;
use tassel_core::rig::{Edits, RigExt};

use super::{World, stale_avatar};
use crate::{AvatarId, Result, Rig, Transform};

impl World {
    /// Gives an avatar another rig. Nodes are matched by name, or by path where names repeat; those that stay keep
    /// their pose and their motion. Its edits, grabs and animation end. On a GPU this waits for the device.
    pub fn swap_rig(&mut self, avatar: AvatarId, rig: &Rig) -> Result<()> {
        let (index, old) = self.avatars.get(avatar.to_bits()).ok_or_else(stale_avatar)?;
        let old_motion = self.solver.export(index, old)?;
        let sources = match_nodes(&old.rig, rig);
        let carry_pose = |pose: &[Transform]| -> Vec<Transform> {
            let moved = |source: &usize| pose[*source] != old.rig.description().nodes[*source].rest;
            let nodes = rig.description().nodes.iter().zip(&sources);
            nodes.map(|(node, source)| source.filter(moved).map_or(node.rest, |source| pose[source])).collect()
        };
        let (old_slots, slots) = (&old.rig.program().slots, &rig.program().slots);
        let [accepted, written] =
            [&old.input.accepted, &old.input.written].map(|pose| slots.by_slot(&carry_pose(&old_slots.by_node(pose))));

        let mut motion = Motion::at_rest(rig, carry_pose(&old_motion.pose));
        let old_rest = Motion::at_rest(&old.rig, Vec::new());
        for joint in &mut motion.joints {
            if let Some(kept) = sources[joint.node].and_then(|source| old.rig.anatomy().joints.of_node[source]) {
                let (new_rest, old_rest, kept) =
                    (joint.rotation, old_rest.joints[kept].rotation, old_motion.joints[kept]);
                let rebase =
                    |turn| (Quaternion(new_rest) * Quaternion(old_rest).inverse() * Quaternion(turn)).normalized().0;
                // A spring cannot stretch, whatever the PhysBone before it did.
                let length = if rig.physbone_of(joint.node).is_some() { kept } else { *joint };
                *joint = JointMotion {
                    stretch: length.stretch,
                    previous_stretch: length.previous_stretch,
                    slack: length.slack,
                    node: joint.node,
                    rotation: rebase(kept.rotation),
                    previous_rotation: rebase(kept.previous_rotation),
                    ..kept
                };
            }
        }
        let mut new = Avatar {
            requests: Requests { reattach: true, repose: true, refresh: true, reskin: true, ..old.requests },
            schedule: old.schedule,
            trajectory: old.trajectory,
            input: Input::new(slots, accepted, written),
            first_frame: self.frame + 1,
            ..Avatar::new(
                rig.clone(),
                self.tunings.find(rig, &Edits::default(), &self.settings, old.schedule.longest_stride()),
                old.trajectory.placement,
                old.options,
            )
        };
        // The next frame starts from the old rig's last pose, which may be unevenly scaled.
        new.history = History { flexible: new.is_flexible() || old.history.flexible, ..History::default() };
        self.solver.insert(index, &new, &motion)?;
        self.end_grabs_with(avatar);
        self.tunings.enter(&new);
        self.avatars.items[index].replace(new).inspect(|old| self.tunings.leave(old));
        Ok(())
    }
}

/// For each node of `new`, the node of `old` that it continues.
fn match_nodes(old: &Rig, new: &Rig) -> Vec<Option<usize>> {
    fn by_name(rig: &Rig) -> HashMap<&str, Option<usize>> {
        let mut found = HashMap::new();
        for (index, node) in rig.description().nodes.iter().enumerate().filter(|(_, node)| !node.name.is_empty()) {
            found.entry(&node.name[..]).and_modify(|only| *only = None).or_insert(Some(index));
        }
        found
    }
    let (old_names, new_names) = (by_name(old), by_name(new));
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
