//! What the solver keeps for one avatar, and its work in a frame.

use glam::DQuat;
use tassel_animation::play::play_layers;
use tassel_core::host::avatar::Avatar;
use tassel_core::host::motion::Motion;
use tassel_core::layout::{ContactRecord, PLAN_FRESH, PLAN_MOVED, ParameterValues, PassMode, Sleep};
use tassel_core::rig::{AnimationExt, RigExt};
use tassel_model::settings::Settings;
use tassel_model::transform::Transform;

use crate::geometry::{direction_or, turn_between};
use crate::limit::arc_from_y;
use crate::measure::measure;
use crate::motion::{JointState, Landmarks};
use crate::order::joint_order;
use crate::pass::{Context, Walk};
use crate::pose::{constrain_early, disperse_twists};
use crate::settings::{Activity, JointSettings};
use crate::show::Shown;
use crate::skeleton::{Local, Skeleton};

/// A joint that turns less than this in all, in degrees, counts as still.
const STILL_TURN: f64 = 0.01;

#[derive(Debug, Default)]
pub struct AvatarState {
    pub asleep: bool,
    pub ticks: usize,
    pub parameter_values: Vec<ParameterValues>,
    pub shown: Shown,
    /// The pose under the chains, by node: on this frame, and on the last.
    pub pose: Vec<Transform>,
    before: Vec<Transform>,
    /// Summed in f32 like its stored form, so that all solvers fall asleep on the same tick.
    still_time: f32,
    twist_angles: Vec<f32>,
    joints: Vec<JointState>,
    landmarks: Landmarks,
    order: Vec<usize>,
    /// For each joint, the arc from +Y to its axis at rest.
    axis_frames: Vec<DQuat>,
}

impl AvatarState {
    pub fn new(avatar: &Avatar, motion: &Motion) -> Self {
        let (nodes, anatomy) = (&avatar.rig.description().nodes, avatar.rig.anatomy());
        let rest = Skeleton::new(&anatomy.tree, |node| Local::of(&nodes[node].rest));
        let axes = anatomy.joints.list.iter().map(|joint| rest.bone(joint) * rest.handedness(joint.node));
        Self {
            asleep: motion.sleep.asleep != 0,
            ticks: 0,
            parameter_values: motion.parameter_values.clone(),
            shown: Shown::new(avatar, &motion.pose),
            pose: motion.pose.clone(),
            before: motion.pose.clone(),
            still_time: motion.sleep.still_time,
            twist_angles: motion.twist_angles.clone(),
            joints: motion.joints.iter().map(JointState::new).collect(),
            landmarks: Landmarks::new(motion),
            order: joint_order(&avatar.rig),
            axis_frames: axes.map(|axis| arc_from_y(direction_or(axis, glam::DVec3::Y))).collect(),
        }
    }

    /// All but its hands.
    pub fn export(&self, avatar: &Avatar) -> Motion {
        let joints = self.joints.iter().zip(&avatar.rig.anatomy().joints.list);
        let is_swept = |joint: &JointSettings| joint.options.continuous && joint.activity == Activity::Swings;
        let swept = JointSettings::of_all(avatar).iter().any(is_swept);
        Motion {
            joints: joints.map(|(state, joint)| state.export(joint.node)).collect(),
            centers: self.landmarks.centers(),
            previous_cores: if swept { self.landmarks.previous_cores() } else { Vec::new() },
            parameter_values: self.parameter_values.clone(),
            twist_angles: self.twist_angles.clone(),
            sleep: Sleep { asleep: self.asleep.into(), still_time: self.still_time },
            hands: Vec::new(),
            pose: self.before.clone(),
        }
    }

    /// Takes in the input, and runs layers, constraints and twist on it.
    pub fn make_pose(&mut self, avatar: &Avatar) {
        if avatar.computes_pose() && avatar.changed == 0 {
            return;
        }
        self.pose = avatar.rig.program().slots.by_node(&avatar.input.accepted);
        if let Some(playback) = &avatar.playback {
            play_layers(&playback.animation.compiled().binding, &playback.controls, &mut self.pose);
        }
        if let Some(modifiers) = &avatar.tuning.modifiers {
            constrain_early(&modifiers.constraints, &mut self.pose);
            disperse_twists(&modifiers.twists, &mut self.pose, &mut self.twist_angles);
        }
    }

    /// Runs a frame's passes, and writes what they show.
    pub fn solve(&mut self, context: &Context, contacts: &mut Vec<ContactRecord>) {
        let Context { avatar, plan, frame, .. } = *context;
        let settings = JointSettings::of_all(avatar);
        self.ticks = 0;
        if plan.wakes() {
            (self.asleep, self.still_time) = (false, 0.0);
        }
        let interpolates = plan.flags & (PLAN_MOVED | PLAN_FRESH) == PLAN_MOVED;
        for pass in &plan.passes {
            let skeleton = self.skeleton(avatar, &settings, if interpolates { pass.time.into() } else { 1.0 });
            let walk = Walk::new(context, pass, &skeleton, &settings, &self.axis_frames, &self.landmarks);
            self.landmarks = walk.run(&self.order, &mut self.joints, contacts);
            self.parameter_values = measure(&avatar.rig, &skeleton, &settings, &self.joints);
            self.ticks += usize::from(pass.mode == PassMode::Tick);
            if pass.mode == PassMode::Tick && !plan.wakes() {
                self.count_stillness(frame.settings, &settings, frame.globals().tick_seconds * pass.stride as f32);
            }
        }
        if plan.flags & PLAN_MOVED != 0 {
            self.before.clone_from(&self.pose);
        }
        self.shown.update(avatar, plan, &self.pose, &settings, &self.joints);
    }

    /// The pose at `time`, from 0 on the last frame to 1 on this one.
    fn skeleton<'a>(&self, avatar: &'a Avatar, settings: &[JointSettings], time: f64) -> Skeleton<'a> {
        let (nodes, anatomy) = (&avatar.rig.description().nodes, avatar.rig.anatomy());
        Skeleton::new(&anatomy.tree, |node| {
            let now = Local::of(&self.pose[node]);
            let local = if time == 1.0 { now } else { Local::of(&self.before[node]).towards(now, time) };
            let ignored = anatomy.joints.of_node[node].is_some_and(|joint| !settings[joint].animated);
            if ignored { Local { rotation: nodes[node].rest.parts().1, ..local } } else { local }
        })
    }

    fn count_stillness(&mut self, world: &Settings, settings: &[JointSettings], seconds: f32) {
        if self.still_time == 0.0 {
            self.joints.iter_mut().for_each(|joint| joint.rested_rotation = joint.previous_rotation);
        }
        let still = self.joints.iter().zip(settings).all(|(joint, settings)| {
            let slow = joint.velocity.length() <= f64::from(world.sleep_speed * seconds);
            let steady = turn_between(joint.rested_rotation, joint.rotation) < STILL_TURN.to_radians();
            settings.activity != Activity::Swings || (slow && steady)
        });
        self.still_time = if still { self.still_time + seconds } else { 0.0 };
        if still && self.still_time >= world.sleep_time {
            self.asleep = true;
            for joint in &mut self.joints {
                (joint.previous_rotation, joint.previous_stretch) = (joint.rotation, joint.stretch);
            }
        }
    }
}
