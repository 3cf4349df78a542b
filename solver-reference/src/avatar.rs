//! What the solver keeps for one avatar, and its work in a frame.

use glam::{DQuat, DVec3};
use tassel_animation::play::play_layers;
use tassel_core::host::avatar::Avatar;
use tassel_core::host::motion::Motion;
use tassel_core::layout::{ContactRecord, PLAN_CUT, PLAN_MOVED, ParameterValues, PassMode, Sleep};
use tassel_core::rig::{AnimationExt, RigExt};
use tassel_model::transform::{Transform, is_even};

use crate::chains::{
    FrameContext, History, JointState, PassInput, arc_from_y, count_stillness, joint_order, run_pass, with_leads,
};
use crate::geometry::direction_or;
use crate::output::{Outputs, measure_parameters};
use crate::pose::{constrain_early, disperse_twists};
use crate::settings::{Activity, JointSettings};
use crate::skeleton::{Local, Skeleton};

#[derive(Clone, Debug, Default)]
pub struct AvatarState {
    /// How many ticks the last frame ran.
    pub ticks: usize,
    pub parameter_values: Vec<ParameterValues>,
    pub outputs: Outputs,
    /// The animated pose, by node.
    pub pose: Vec<Transform>,
    /// The same on the last frame.
    previous_pose: Vec<Transform>,
    sleep: Sleep,
    twist_angles: Vec<f32>,
    joints: Vec<JointState>,
    history: History,
    order: Vec<usize>,
    /// For each joint, the shortest arc from +Y to its bone at rest.
    bone_arcs: Vec<DQuat>,
    /// For each joint, the direction in its own space that is down in the model at rest.
    rest_downs: Vec<DVec3>,
}

impl AvatarState {
    pub fn new(avatar: &Avatar, motion: &Motion) -> Self {
        let anatomy = avatar.rig.anatomy();
        let rest = Skeleton::new(&anatomy.tree, |node| Local::of(&avatar.rig.description().nodes[node].rest));
        let bones = anatomy.joints.list.iter().map(|joint| rest.bone(joint) * rest.handedness(joint.node));
        let down_in = |node: usize| rest.transform(node).rotation.inverse() * DVec3::NEG_Y * rest.handedness(node);
        Self {
            ticks: 0,
            parameter_values: motion.parameter_values.clone(),
            outputs: Outputs::new(avatar, motion),
            pose: if avatar.computes_pose() { motion.pose.clone() } else { input_pose(avatar) },
            previous_pose: motion.pose.clone(),
            sleep: Sleep { asleep: (motion.sleep.asleep != 0).into(), ..motion.sleep },
            twist_angles: motion.twist_angles.clone(),
            joints: motion.joints.iter().map(JointState::new).collect(),
            history: History::new(motion),
            order: joint_order(&avatar.rig),
            bone_arcs: bones.map(|bone| arc_from_y(direction_or(bone, DVec3::Y))).collect(),
            rest_downs: anatomy.joints.list.iter().map(|joint| down_in(joint.node)).collect(),
        }
    }

    /// Follows a change of the avatar's modifiers, layers or options.
    pub fn refit(&mut self, avatar: &Avatar) {
        self.outputs.refit(avatar);
        if !avatar.computes_pose() {
            self.pose = input_pose(avatar);
        }
    }

    pub fn is_asleep(&self) -> bool {
        self.sleep.asleep != 0
    }

    /// All but its hands.
    pub fn export(&self, avatar: &Avatar) -> Motion {
        let joints = self.joints.iter().zip(&avatar.rig.anatomy().joints.list);
        let is_swept = |joint: &JointSettings| joint.options.continuous && joint.activity == Activity::Swings;
        let any_swept = JointSettings::of_all(avatar).iter().any(is_swept);
        let slots = &avatar.rig.program().slots;
        let mut pose = self.pose.clone();
        for &node in &slots.nodes[slots.interpolated(true)] {
            pose[node as usize] = self.previous_pose[node as usize];
        }
        let kept_matrices = if avatar.keeps_skin() { avatar.rig.program().skin.len() } else { 0 };
        Motion {
            joints: joints.map(|(state, joint)| state.export(joint.node)).collect(),
            centers: self.history.export_centers(),
            previous_cores: if any_swept || !avatar.rig.description().sheets.is_empty() {
                self.history.export_cores()
            } else {
                Vec::new()
            },
            parameter_values: self.parameter_values.clone(),
            twist_angles: self.twist_angles.clone(),
            sleep: self.sleep,
            hands: Vec::new(),
            hand_trails: Vec::new(),
            pose,
            skin: self.outputs.skin[..kept_matrices].to_vec(),
        }
    }

    /// Makes the animated pose: the input, then layers, constraints and twist.
    pub fn make_pose(&mut self, avatar: &Avatar) {
        if avatar.computes_pose() && avatar.changed == 0 {
            return;
        }
        self.pose = input_pose(avatar);
        if let Some(playback) = &avatar.playback {
            play_layers(&playback.animation.compiled().binding, &playback.controls, &mut self.pose);
        }
        if let Some(modifiers) = &avatar.tuning.modifiers {
            constrain_early(&modifiers.constraints, &mut self.pose);
            if avatar.flags & PLAN_CUT != 0 {
                self.twist_angles.fill(0.0);
            }
            disperse_twists(&modifiers.twists, &mut self.pose, &mut self.twist_angles);
        }
    }

    /// Writes its outputs for the pose that was written after the step. All else stays, the twists' angles too.
    pub fn show_late_pose(&mut self, avatar: &Avatar) {
        let mut pose = avatar.rig.program().slots.by_node(&avatar.input.written);
        if let Some(playback) = &avatar.playback {
            play_layers(&playback.animation.compiled().binding, &playback.controls, &mut pose);
        }
        if let Some(modifiers) = &avatar.tuning.modifiers {
            constrain_early(&modifiers.constraints, &mut pose);
            disperse_twists(&modifiers.twists, &mut pose, &mut self.twist_angles.clone());
        }
        self.outputs.show_late_pose(avatar, &pose);
    }

    /// Runs a frame's passes, and writes its outputs.
    pub fn solve(&mut self, context: &FrameContext, contacts: &mut Vec<ContactRecord>) {
        let FrameContext { avatar, plan, frame, .. } = *context;
        let settings = JointSettings::of_all(avatar);
        self.ticks = 0;
        if plan.wakes() {
            self.sleep = Sleep::default();
        }
        let mut led = None;
        for pass in &plan.passes {
            let skeleton = self.skeleton(avatar, &settings, plan.pose_time(pass).into());
            let input = PassInput {
                context: *context,
                pass,
                skeleton: &skeleton,
                settings: &settings,
                bone_arcs: &self.bone_arcs,
                rest_downs: &self.rest_downs,
            };
            if pass.mode == PassMode::Lead {
                led = Some(with_leads(&input, &self.order, &self.joints));
            } else {
                self.history = run_pass(&input, &self.order, &self.history, &mut self.joints, contacts);
            }
            self.parameter_values = measure_parameters(&avatar.rig, &skeleton, &settings, &self.joints);
            if pass.mode == PassMode::Tick {
                self.ticks += 1;
                if !plan.wakes() {
                    let seconds = frame.globals().tick_seconds * pass.stride as f32;
                    count_stillness(&mut self.sleep, &mut self.joints, &settings, frame.settings, seconds);
                }
            }
        }
        if plan.flags & PLAN_MOVED != 0 {
            self.previous_pose.clone_from(&self.pose);
        }
        self.outputs.update(avatar, plan, &self.pose, &settings, led.as_ref().unwrap_or(&self.joints));
    }

    /// The animated pose at `time`, from 0 on the last frame to 1 on this one.
    fn skeleton<'a>(&self, avatar: &'a Avatar, settings: &[JointSettings], time: f64) -> Skeleton<'a> {
        let nodes = &avatar.rig.description().nodes;
        let anatomy = avatar.rig.anatomy();
        Skeleton::new(&anatomy.tree, |node| {
            let now = Local::of(&self.pose[node]);
            let mut local = if time == 1.0 { now } else { Local::of(&self.previous_pose[node]).interpolate(now, time) };
            if anatomy.joints.drivers[node].is_none() && is_even(local.scale.as_vec3().into()) {
                local.scale = DVec3::splat(local.scale.x);
            }
            let ignores_rotation = anatomy.joints.of_node[node].is_some_and(|joint| !settings[joint].animated);
            if ignores_rotation { Local { rotation: nodes[node].rest.parts().1, ..local } } else { local }
        })
    }
}

fn input_pose(avatar: &Avatar) -> Vec<Transform> {
    avatar.rig.program().slots.by_node(&avatar.input.accepted)
}
