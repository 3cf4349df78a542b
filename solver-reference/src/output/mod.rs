//! What an avatar gives back: its chains' pose, its skinning matrices and its PhysBones' parameters.

mod parameters;
mod skin;
mod smooth;

pub use parameters::measure_parameters;
use tassel_core::host::avatar::Avatar;
use tassel_core::host::motion::Motion;
use tassel_core::host::plan::Plan;
use tassel_core::host::solver::ChainPose;
use tassel_core::math::{AFFINE_IDENTITY, Affine};
use tassel_core::rig::RigExt;
use tassel_model::transform::Transform;

use crate::chains::JointState;
use crate::pose::constrain_late;
use crate::settings::JointSettings;

/// An avatar's outputs, in the form that every solver gives them.
#[derive(Clone, Debug, Default)]
pub struct Outputs {
    /// Laid out as the rig's `StateLayout` says.
    words: Vec<f32>,
    /// The animated pose, by slot.
    animated: Vec<Transform>,
    /// This frame's skinning matrices, and then the last frame's, as far as the avatar's options ask for them.
    pub skin: Vec<Affine>,
}

impl Outputs {
    pub fn new(avatar: &Avatar, motion: &Motion) -> Self {
        let mut outputs = Self {
            words: vec![0.0; avatar.rig.state_layout().output_words],
            animated: avatar.rig.program().slots.by_slot(&motion.pose),
            skin: motion.skin.clone(),
        };
        outputs.refit(avatar);
        outputs
    }

    /// Makes room for the matrices that the avatar's options ask for.
    pub fn refit(&mut self, avatar: &Avatar) {
        self.skin.resize(avatar.rig.program().skin.len() * avatar.skin_sets(), AFFINE_IDENTITY);
    }

    pub fn bones(&self, avatar: &Avatar) -> ChainPose<'_> {
        let has_own_pose = avatar.computes_pose() || avatar.shows_late_pose();
        ChainPose::from_words(&self.words, avatar.rig.state_layout(), has_own_pose.then_some(&self.animated))
    }

    pub fn update(
        &mut self,
        avatar: &Avatar,
        plan: &Plan,
        animated: &[Transform],
        settings: &[JointSettings],
        states: &[JointState],
    ) {
        let mut pose = animated.to_vec();
        let stretches = smooth::pose_chains(avatar.rig.anatomy(), settings, states, plan.alpha.into(), &mut pose);
        self.write_joints(avatar, &pose, &stretches);
        if avatar.skin_sets() == 2 {
            let (current, previous) = self.skin.split_at_mut(avatar.rig.program().skin.len());
            previous.copy_from_slice(current);
        }
        self.finish(avatar, animated, pose);
    }

    /// Hangs the joints, as the last update left them, in another animated pose.
    pub fn show_late_pose(&mut self, avatar: &Avatar, animated: &[Transform]) {
        let anatomy = avatar.rig.anatomy();
        let bones = self.bones(avatar);
        let mut pose = animated.to_vec();
        for joint in &anatomy.joints.list {
            let cell = avatar.rig.program().cell_of_node[joint.node];
            pose[joint.node].rotation = bones.rotations[cell as usize];
            for child in anatomy.tree.children(joint.node) {
                pose[child].translation = pose[child].translation.map(|part| part * bones.stretch(cell).unwrap_or(1.0));
            }
        }
        self.finish(avatar, animated, pose);
    }

    /// Runs the constraints that follow the chains in `pose`, and writes this frame's skinning matrices.
    fn finish(&mut self, avatar: &Avatar, animated: &[Transform], mut pose: Vec<Transform>) {
        let rig = &avatar.rig;
        if let Some(modifiers) = &avatar.tuning.modifiers {
            constrain_late(&modifiers.constraints, &mut pose);
            let late = self.words[rig.state_layout().output_late..].as_chunks_mut().0;
            for (rotation, &slot) in late.iter_mut().zip(&modifiers.program.late_writes) {
                *rotation = pose[rig.program().slots.nodes[slot as usize] as usize].rotation;
            }
        }
        self.animated = rig.program().slots.by_slot(animated);
        if !self.skin.is_empty() {
            let current = skin::skinning_matrices(rig, &pose);
            let sets = if avatar.has_fresh_skin() { avatar.skin_sets() } else { 1 };
            self.skin.chunks_mut(current.len()).take(sets).for_each(|set| set.copy_from_slice(&current));
        }
    }

    /// Puts each joint's rotation and stretch where a solver that works in rows has them.
    fn write_joints(&mut self, avatar: &Avatar, pose: &[Transform], joint_stretches: &[f64]) {
        let layout = avatar.rig.state_layout();
        let (rotations, stretches) = self.words[..layout.output_late].split_at_mut(layout.output_stretches);
        let rotations = rotations.as_chunks_mut().0;
        // Only the cells of PhysBones, which come last, have a stretch.
        let spring_cells = rotations.len() - stretches.len();
        for (joint, &stretch) in avatar.rig.anatomy().joints.list.iter().zip(joint_stretches) {
            let cell = avatar.rig.program().cell_of_node[joint.node] as usize;
            rotations[cell] = pose[joint.node].rotation;
            if cell >= spring_cells {
                stretches[cell - spring_cells] = stretch as f32;
            }
        }
    }
}
