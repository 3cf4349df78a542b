//! What an avatar shows: chains smoothed and blended with the animation, late constraints, and skinning matrices.

use tassel_core::host::avatar::Avatar;
use tassel_core::host::plan::Plan;
use tassel_core::host::solver::ChainPose;
use tassel_core::layout::{PLAN_FRESH, PLAN_FRESH_SKIN};
use tassel_core::math::{AFFINE_IDENTITY, Affine, affine_from_f64, affine_to_f64};
use tassel_core::rig::RigExt;
use tassel_model::transform::Transform;

use crate::geometry::{blend, mix};
use crate::motion::JointState;
use crate::pose::constrain_late;
use crate::settings::JointSettings;
use crate::skeleton::{Local, Skeleton};

/// An avatar's outputs, in the form that every solver gives them.
#[derive(Debug, Default)]
pub struct Shown {
    words: Vec<f32>,
    /// The pose under the chains, by slot.
    animated: Vec<Transform>,
    pub skin: Vec<Affine>,
}

impl Shown {
    pub fn new(avatar: &Avatar, pose: &[Transform]) -> Self {
        let words = vec![0.0; avatar.rig.state_layout().output_words];
        let mut shown = Self { words, animated: avatar.rig.program().slots.by_slot(pose), skin: Vec::new() };
        shown.refit(avatar);
        shown
    }

    /// Makes room for the matrices that the avatar's options ask for.
    pub fn refit(&mut self, avatar: &Avatar) {
        self.skin.resize(avatar.rig.program().skin.len() * avatar.skin_sets(), AFFINE_IDENTITY);
    }

    pub fn bones(&self, avatar: &Avatar) -> ChainPose<'_> {
        ChainPose::from_words(&self.words, avatar.rig.state_layout(), avatar.computes_pose().then_some(&self.animated))
    }

    pub fn update(
        &mut self,
        avatar: &Avatar,
        plan: &Plan,
        under: &[Transform],
        settings: &[JointSettings],
        states: &[JointState],
    ) {
        let (anatomy, program, layout) = (avatar.rig.anatomy(), avatar.rig.program(), avatar.rig.state_layout());
        let (chains, late) = self.words.split_at_mut(layout.output_late);
        let (rotations, stretches) = chains.split_at_mut(layout.output_stretches);
        let (rotations, shown) = (rotations.as_chunks_mut().0, f64::from(plan.alpha));
        let mut pose = under.to_vec();
        for ((joint, settings), state) in anatomy.joints.list.iter().zip(settings).zip(states) {
            let (input, weight) = (Local::of(&under[joint.node]), f64::from(settings.options.weight));
            let rotation = state.previous_rotation.lerp(state.rotation, shown) * input.flip().inverse();
            let [least, most] = settings.stretch_range;
            let stretch = mix(1.0, mix(state.previous_stretch, state.stretch, shown).clamp(least, most), weight);
            pose[joint.node].rotation = blend(input.rotation, rotation, weight).as_quat().to_array();
            for child in anatomy.tree.children(joint.node) {
                pose[child].translation = under[child].translation.map(|part| (f64::from(part) * stretch) as f32);
            }
            let cell = program.cell_of_node[joint.node] as usize;
            rotations[cell] = pose[joint.node].rotation;
            if let Some(cell) = (cell + stretches.len()).checked_sub(rotations.len()) {
                stretches[cell] = stretch as f32;
            }
        }
        if let Some(modifiers) = &avatar.tuning.modifiers {
            constrain_late(&modifiers.constraints, &mut pose);
            for (rotation, &slot) in late.as_chunks_mut().0.iter_mut().zip(&modifiers.program.late_writes) {
                *rotation = pose[program.slots.nodes[slot as usize] as usize].rotation;
            }
        }
        self.animated = program.slots.by_slot(under);
        if !self.skin.is_empty() {
            self.update_skin(avatar, &pose, plan.flags & (PLAN_FRESH | PLAN_FRESH_SKIN) != 0);
        }
    }

    fn update_skin(&mut self, avatar: &Avatar, pose: &[Transform], fresh: bool) {
        let matrices = Skeleton::of_pose(&avatar.rig.anatomy().tree, pose).matrices;
        let current: Vec<Affine> = match &avatar.rig.description().skin_joints[..] {
            [] => matrices.iter().map(affine_from_f64).collect(),
            joints => {
                let bound = joints.iter().map(|joint| matrices[joint.node] * affine_to_f64(&joint.inverse_bind));
                bound.map(|matrix| affine_from_f64(&matrix)).collect()
            }
        };
        let previous = if fresh { &current } else { &self.skin[..current.len()] };
        self.skin = current.iter().chain(previous).copied().take(self.skin.len()).collect();
    }
}
