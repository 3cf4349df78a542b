//! The frame of one avatar, through buffers that JavaScript reads and writes in place.

use tassel::{AvatarId, CpuOptions, Placement, Rig, Settings, Smoothing, Teleport, Threads, World};
use wasm_bindgen::prelude::*;

use crate::builder::RigBuilder;
use crate::rows::{self, JointRow, ShapeRow, TransformRow};

/// What a change names, in its lowest two bits. The rest are that thing's index.
const NODE: u32 = 0;
const SPRING: u32 = 1;

/// Rows that JavaScript has changed, and the rotations that a step gives.
#[derive(Default)]
struct Buffers {
    placement: Box<TransformRow<f64>>,
    pose: Vec<TransformRow<f32>>,
    joints: Vec<JointRow>,
    shapes: Vec<ShapeRow>,
    changes: Vec<u32>,
    rotations: Vec<[f32; 4]>,
}

#[wasm_bindgen]
pub struct SpringSolver {
    world: World,
    avatar: Option<AvatarId>,
    /// Each spring's first row of joints.
    first_joints: Vec<usize>,
    buffers: Buffers,
}

#[wasm_bindgen]
impl SpringSolver {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Result<SpringSolver, JsError> {
        let world = World::on_cpu(Settings::default(), CpuOptions::on(Threads::Caller))?;
        Ok(Self { world, avatar: None, first_joints: Vec::new(), buffers: Buffers::default() })
    }

    /// Takes the settings in the order of `src/three-vrm/settings.ts`.
    pub fn configure(&mut self, numbers: &[f64]) -> Result<(), JsError> {
        let mut settings = Settings::default();
        let mut numbers = numbers.iter().copied();
        let mut next = || numbers.next().unwrap_or(f64::NAN);
        settings.tick_rate = next() as f32;
        settings.substeps = next() as u32;
        settings.max_catch_up = next() as u32;
        settings.smoothing = [Smoothing::None, Smoothing::Interpolate, Smoothing::Extrapolate][next() as usize % 3];
        settings.sleep = next() != 0.0;
        settings.sleep_speed = next() as f32;
        settings.sleep_time = next() as f32;
        settings.teleport_distance = next() as f32;
        settings.teleport = if next() == 0.0 { Teleport::Keep } else { Teleport::Reset };
        settings.wind = [next() as f32, next() as f32, next() as f32];
        settings.gust_strength = next() as f32;
        settings.gust_frequency = next() as f32;
        settings.gust_seed = next() as u32;
        settings.contact_correction = next() as f32;
        settings.contact_slop = next() as f32;
        settings.max_contact_push = next() as f32;
        settings.contact_passes = next() as u32;
        Ok(self.world.set_settings(settings)?)
    }

    /// Gives the avatar another rig, and returns its warnings, one on each line. Nodes that stay keep their motion.
    pub fn wear(&mut self, builder: RigBuilder) -> Result<String, JsError> {
        let description = &builder.description;
        let rig = Rig::compile(description)?;
        match self.avatar {
            Some(avatar) => self.world.swap_rig(avatar, &rig)?,
            None => self.avatar = Some(self.world.spawn(&rig, Placement::IDENTITY)?),
        }
        let mut joints = 0;
        self.first_joints.clear();
        for spring in &description.springs {
            self.first_joints.push(joints);
            joints += spring.joints.len();
        }
        let (nodes, colliders) = (description.nodes.len(), description.colliders.len());
        self.buffers = Buffers {
            placement: Box::default(),
            pose: vec![Default::default(); nodes],
            joints: vec![Default::default(); joints],
            shapes: vec![Default::default(); colliders],
            changes: vec![0; nodes + description.springs.len() + colliders],
            rotations: description.nodes.iter().map(|node| node.rest.rotation).collect(),
        };
        Ok(rig.warnings().join("\n"))
    }

    /// Where the buffers start in memory, until the next `wear`.
    pub fn addresses(&self) -> Vec<usize> {
        let Buffers { placement, pose, joints, shapes, changes, rotations } = &self.buffers;
        vec![
            placement.as_ptr().addr(),
            pose.as_ptr().addr(),
            joints.as_ptr().addr(),
            shapes.as_ptr().addr(),
            changes.as_ptr().addr(),
            rotations.as_ptr().addr(),
        ]
    }

    /// Puts the chains at rest, on the pose of the next step.
    pub fn reset(&mut self) -> Result<(), JsError> {
        Ok(self.avatar.map_or(Ok(()), |avatar| self.world.reset(avatar))?)
    }

    /// Takes in so many changes, and steps. Returns false if the avatar slept through it.
    pub fn step(&mut self, seconds: f64, changes: usize) -> Result<bool, JsError> {
        let Some(avatar) = self.avatar else { return Ok(false) };
        self.world.set_placement(avatar, rows::placement(&self.buffers.placement))?;
        for index in 0..changes {
            self.take_change(avatar, self.buffers.changes[index])?;
        }
        self.world.step(seconds)?;
        let results = self.world.wait()?;
        let rotations = &mut self.buffers.rotations;
        results.driven(avatar)?.for_each(|(node, local)| rotations[node] = local.rotation);
        Ok(!results.is_asleep(avatar)?)
    }

    fn take_change(&mut self, avatar: AvatarId, change: u32) -> tassel::Result<()> {
        let Buffers { pose, joints, shapes, .. } = &self.buffers;
        let index = change as usize >> 2;
        match change & 3 {
            NODE => self.world.pose_mut(avatar)?.set(index, rows::transform(&pose[index])),
            SPRING => self.world.edit_spring(avatar, index, |spring| {
                let rows = &joints[self.first_joints[index]..];
                spring.joints.iter_mut().zip(rows).for_each(|(joint, row)| rows::set_joint(joint, row));
            }),
            _ => self.world.edit_collider(avatar, index, |collider| rows::set_shape(collider, &shapes[index])),
        }
    }
}
