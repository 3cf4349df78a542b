//! An avatar's motion: all that a back end keeps for it, in joint order and free of any layout.

use tassel_model::check::LARGEST;
use tassel_model::sort::sort_by_key;
use tassel_model::transform::Transform;

use crate::layout::*;
use crate::math::{Affine, Quaternion};
use crate::rig::{NodeRef, Program, Rig, RigExt};

/// One joint's state; see [`RowState`], [`PhysBoneState`], [`RowHold`] and [`RowCalm`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct JointMotion {
    pub node: usize,
    pub tail: [f32; 3],
    pub velocity: [f32; 3],
    pub rotation: [f32; 4],
    pub previous_rotation: [f32; 4],
    pub rested_rotation: [f32; 4],
    pub bone: [f32; 3],
    pub stretch: f32,
    pub previous_stretch: f32,
    pub slack: f32,
    pub surplus: f32,
    pub pressed: f32,
    pub goal_rotation: [f32; 4],
    pub previous_goal_rotation: [f32; 4],
    pub goal_stretch: f32,
    pub previous_goal_stretch: f32,
    pub calm_seconds: f32,
}

impl JointMotion {
    pub fn at_rest(node: usize, rotation: [f32; 4]) -> Self {
        Self {
            node,
            tail: [0.0; 3],
            velocity: [0.0; 3],
            rotation,
            previous_rotation: rotation,
            rested_rotation: rotation,
            bone: [0.0; 3],
            stretch: 1.0,
            previous_stretch: 1.0,
            slack: 0.0,
            surplus: 0.0,
            pressed: 0.0,
            goal_rotation: [0.0; 4],
            previous_goal_rotation: [0.0; 4],
            goal_stretch: 0.0,
            previous_goal_stretch: 0.0,
            calm_seconds: 0.0,
        }
    }
}

/// All that a back end keeps for an avatar.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Motion {
    /// In the order of the rig's joints.
    pub joints: Vec<JointMotion>,
    /// Where centres and immobile parents were, in order of node.
    pub centers: Vec<(NodeRef, ModelTransform)>,
    /// Where colliders were, in order of collider and node. Empty unless a chain is continuous or in a sheet.
    pub previous_cores: Vec<((usize, NodeRef), PreviousCore)>,
    pub parameter_values: Vec<ParameterValues>,
    pub twist_angles: Vec<f32>,
    pub sleep: Sleep,
    /// Its hands' parts, and then its global colliders'. Empty if it has never published them.
    pub hands: Vec<HandState>,
    /// One for each of those, if it [has them](super::avatar::Avatar::has_hand_trail).
    pub hand_trails: Vec<HandTrail>,
    /// The last frame's animated pose, by node.
    pub pose: Vec<Transform>,
    /// The last frame's skinning matrices, if the avatar keeps them.
    pub skin: Vec<Affine>,
}

impl Motion {
    /// An avatar that has not started: every joint has its rest rotation.
    pub fn at_rest(rig: &Rig, pose: Vec<Transform>) -> Self {
        let joint = |joint: &crate::rig::Joint| {
            let rest = &rig.description().nodes[joint.node].rest;
            let rotation = (Quaternion(rest.rotation).normalized() * Quaternion::flip_of(rest.scale)).0;
            JointMotion::at_rest(joint.node, rotation)
        };
        let layout = rig.state_layout();
        Self {
            joints: rig.anatomy().joints.list.iter().map(joint).collect(),
            parameter_values: vec![
                ParameterValues::default();
                (layout.angles - layout.parameter_values) / words::<ParameterValues>(1)
            ],
            twist_angles: vec![0.0; layout.previous_cores - layout.angles],

            pose,
            ..Self::default()
        }
    }

    /// Reads an avatar's range of state.
    pub fn read(rig: &Rig, memory: &mut [Lanes], keeps_cores: bool, pose: Vec<Transform>) -> Self {
        let program = rig.program();
        let state = rig.state_layout().split(memory);
        let mut motion = Self::at_rest(rig, pose);
        for joint in &mut motion.joints {
            let (row, lane) = row_and_lane(program.cell_of_node[joint.node]);
            joint.tail = read_lane(&state.rows[row].tail, lane);
            joint.velocity = read_lane(&state.rows[row].velocity, lane);
            joint.rotation = read_lane(&state.rows[row].rotation, lane);
            joint.previous_rotation = read_lane(&state.rows[row].previous_rotation, lane);
            joint.rested_rotation = read_lane(&state.rests[row].rotation, lane);
            if let Some(bones) = row.checked_sub(program.spring_rows).map(|row| &state.bones[row]) {
                joint.bone = read_lane(&bones.bone, lane);
                joint.stretch = bones.stretch.0[lane];
                joint.previous_stretch = bones.previous_stretch.0[lane];
                joint.slack = bones.slack.0[lane];
                joint.surplus = bones.surplus.0[lane];
                joint.pressed = bones.pressed.0[lane];
            }
            let hold = &state.holds[row];
            joint.goal_rotation = read_lane(&hold.rotation, lane);
            joint.previous_goal_rotation = read_lane(&hold.previous_rotation, lane);
            joint.goal_stretch = hold.stretch.0[lane];
            joint.previous_goal_stretch = hold.previous_stretch.0[lane];
            joint.calm_seconds = state.calms.get(row).map_or(0.0, |calm| calm.seconds.0[lane]);
        }
        motion.centers = program.center_nodes.iter().copied().zip(state.centers.iter().copied()).collect();
        sort_by_key(&mut motion.centers, |item| item.0);
        if keeps_cores {
            motion.previous_cores = core_keys(program).zip(state.previous_cores.iter().copied()).collect();
            sort_by_key(&mut motion.previous_cores, |item| item.0);
        }
        motion.parameter_values = state.parameter_values.to_vec();
        motion.twist_angles = state.angles.to_vec();
        motion.sleep = *state.sleep;

        motion
    }

    /// Fills an avatar's range of state, which must be zeroed. The motion must fit the rig.
    pub fn write(&self, rig: &Rig, memory: &mut [Lanes]) {
        let program = rig.program();
        let state = rig.state_layout().split(memory);
        for (row, geometry) in state.rows.iter_mut().zip(&program.geometries) {
            (row.rotation, row.previous_rotation) = (geometry.rotation, geometry.rotation);
        }
        for bones in state.bones.iter_mut() {
            bones.stretch = Lanes([1.0; LANES]);
            bones.previous_stretch = Lanes([1.0; LANES]);
        }
        for joint in &self.joints {
            let (row, lane) = row_and_lane(program.cell_of_node[joint.node]);
            write_lane(&mut state.rows[row].tail, lane, joint.tail);
            write_lane(&mut state.rows[row].velocity, lane, joint.velocity);
            write_lane(&mut state.rows[row].rotation, lane, joint.rotation);
            write_lane(&mut state.rows[row].previous_rotation, lane, joint.previous_rotation);
            write_lane(&mut state.rests[row].rotation, lane, joint.rested_rotation);
            if let Some(bones) = row.checked_sub(program.spring_rows).map(|row| &mut state.bones[row]) {
                write_lane(&mut bones.bone, lane, joint.bone);
                bones.stretch.0[lane] = joint.stretch;
                bones.previous_stretch.0[lane] = joint.previous_stretch;
                bones.slack.0[lane] = joint.slack;
                bones.surplus.0[lane] = joint.surplus;
                bones.pressed.0[lane] = joint.pressed;
            }
            let hold = &mut state.holds[row];
            write_lane(&mut hold.rotation, lane, joint.goal_rotation);
            write_lane(&mut hold.previous_rotation, lane, joint.previous_goal_rotation);
            hold.stretch.0[lane] = joint.goal_stretch;
            hold.previous_stretch.0[lane] = joint.previous_goal_stretch;
            if let Some(calm) = state.calms.get_mut(row) {
                calm.seconds.0[lane] = joint.calm_seconds;
            }
        }
        for (transform, node) in state.centers.iter_mut().zip(&program.center_nodes) {
            *transform = lookup(&self.centers, node).unwrap_or(ModelTransform::ORIGIN);
        }
        for (previous_core, key) in state.previous_cores.iter_mut().zip(core_keys(program)) {
            *previous_core = lookup(&self.previous_cores, &key).unwrap_or_default();
        }
        state.parameter_values.copy_from_slice(&self.parameter_values);
        state.angles.copy_from_slice(&self.twist_angles);
        *state.sleep = self.sleep;
    }

    /// Whether it has the joints, parameters and nodes of `rig`, and all that outputs are made from is finite.
    /// Tails need not be: an absurd pose can overflow them, and a tick mends them.
    pub fn fits(&self, rig: &Rig) -> bool {
        let blank = Self::at_rest(rig, Vec::new());
        let unit = |rotation: [f32; 4]| (Quaternion(rotation).dot(Quaternion(rotation)) - 1.0).abs() < 0.1;
        self.joints.iter().map(|joint| joint.node).eq(blank.joints.iter().map(|joint| joint.node))
            && self.joints.iter().all(|joint| unit(joint.rotation) && unit(joint.previous_rotation))
            && self.joints.iter().all(|joint| joint.stretch.is_finite() && joint.previous_stretch.is_finite())
            && self.joints.iter().all(|joint| (0.0..=LARGEST).contains(&joint.calm_seconds))
            && self.joints.iter().all(has_sound_goals)
            && self.parameter_values.len() == blank.parameter_values.len()
            && self.twist_angles.len() == blank.twist_angles.len()
            && self.twist_angles.iter().all(|angle| angle.is_finite())
            && self.hands.iter().all(|part| [part.before, part.now].iter().all(|part| part.taper.abs() <= 1.0))
            && self.pose.len() == rig.description().nodes.len()
            && self.pose.iter().all(crate::host::avatar::is_usable)
    }
}

fn has_sound_goals(joint: &JointMotion) -> bool {
    let mut numbers = joint.previous_goal_rotation.into_iter().chain([joint.goal_stretch, joint.previous_goal_stretch]);
    numbers.all(|number| number.abs() <= LARGEST)
}

fn core_keys(program: &Program) -> impl Iterator<Item = (usize, NodeRef)> + '_ {
    program.colliders.iter().map(|operation| operation.collider as usize).zip(program.collider_nodes.iter().copied())
}

fn lookup<K: Ord, V: Copy>(sorted: &[(K, V)], key: &K) -> Option<V> {
    sorted.binary_search_by(|item| item.0.cmp(key)).ok().map(|found| sorted[found].1)
}
