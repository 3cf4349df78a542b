//! The frame of one avatar, through buffers that JavaScript reads and writes in place.

use std::rc::Rc;

use tassel::{AvatarId, CpuOptions, Placement, Rig, Settings, Threads, World};
use wasm_bindgen::prelude::*;

use crate::body::Body;
use crate::bones::Bones;
use crate::builder::RigBuilder;
use crate::rows::{self, JointRow, ShapeRow, TransformRow};
use crate::wardrobe;

/// What a change names, in its lowest two bits. The rest are that thing's index.
const NODE: u32 = 0;
const SPRING: u32 = 1;
const SHAPE: u32 = 2;

/// The rows that JavaScript writes.
#[derive(Default)]
struct Buffers {
    pose: Vec<TransformRow<f32>>,
    joints: Vec<JointRow>,
    shapes: Vec<ShapeRow>,
    changes: Vec<u32>,
}

#[wasm_bindgen]
pub struct SpringSolver {
    world: World,
    avatar: Option<AvatarId>,
    /// The rig that it wears, which keeps that in the wardrobe.
    rig: Option<Rc<Rig>>,
    body: Body,
    /// Each spring's first row of joints.
    first_joints: Vec<usize>,
    buffers: Buffers,
    bones: Bones,
    /// In the model's metres. The world's setting is this, times `scale`.
    teleport_distance: f32,
    scale: f32,
    is_reset: bool,
    refusal: Option<tassel::Error>,
}

#[wasm_bindgen]
impl SpringSolver {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Result<SpringSolver, JsError> {
        let world = World::on_cpu(Settings::default(), CpuOptions::on(Threads::Caller))?;
        Ok(Self {
            world,
            avatar: None,
            rig: None,
            body: Body::default(),
            first_joints: Vec::new(),
            buffers: Buffers::default(),
            bones: Bones::default(),
            teleport_distance: Settings::default().teleport_distance,
            scale: 1.0,
            is_reset: false,
            refusal: None,
        })
    }

    pub fn configure(&mut self, numbers: &[f64]) -> Result<(), JsError> {
        let mut settings = self.world.settings();
        settings.teleport_distance = self.teleport_distance;
        numbers.as_chunks().0.iter().for_each(|row| rows::set_setting(&mut settings, row));
        self.world.set_settings(settings)?;
        self.teleport_distance = settings.teleport_distance;
        self.scale = 1.0;
        Ok(())
    }

    /// Gives the avatar another rig, and returns its warnings, one on each line. Nodes that stay keep their motion.
    pub fn wear(&mut self, builder: RigBuilder) -> Result<String, JsError> {
        let description = &builder.description;
        let rig = wardrobe::rig_for(description)?;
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
            pose: vec![Default::default(); nodes],
            joints: vec![Default::default(); joints],
            shapes: vec![Default::default(); colliders],
            changes: vec![0; nodes + description.springs.len() + colliders],
        };
        Ok(self.rig.insert(rig).warnings().join("\n"))
    }

    /// Where the buffers start in memory, until the next `wear`.
    pub fn addresses(&self) -> Vec<usize> {
        let Buffers { pose, joints, shapes, changes } = &self.buffers;
        vec![pose.as_ptr().addr(), joints.as_ptr().addr(), shapes.as_ptr().addr(), changes.as_ptr().addr()]
    }

    /// Has steps take a placement and then these nodes from rows, and returns where those start in memory. It must
    /// follow `wear`. Other solvers use the same rows.
    #[wasm_bindgen(js_name = orderBody)]
    pub fn order_body(&mut self, nodes: Vec<usize>) -> usize {
        self.body = Body::new(nodes);
        self.body.address()
    }

    /// The joints that have a length.
    #[wasm_bindgen(js_name = swingingNodes)]
    pub fn swinging_nodes(&self) -> Vec<usize> {
        self.rig.iter().flat_map(|rig| rig.joints()).map(|(node, _)| node).collect()
    }

    /// Has steps write those nodes' records in this order, and returns where they start in memory. It must follow
    /// `wear`. Other solvers' steps write over them.
    #[wasm_bindgen(js_name = orderBones)]
    pub fn order_bones(&mut self, order: &[usize]) -> usize {
        self.bones = Bones::new(self.buffers.pose.len(), order);
        self.bones.address()
    }

    /// Puts the chains at rest, on the pose of the next step, even if that has no time in it.
    pub fn reset(&mut self) {
        self.is_reset = true;
    }

    /// Says that the next pose does not continue the last one.
    pub fn cut(&mut self) -> Result<(), JsError> {
        Ok(self.avatar.map_or(Ok(()), |avatar| self.world.cut(avatar))?)
    }

    /// Takes in the body and so many changes, and steps. It returns false if something was refused, which stops nothing
    /// else. A `Result` would reach JavaScript as a new array on every frame.
    pub fn step(&mut self, seconds: f64, changes: usize) -> bool {
        let mut outcome = if std::mem::take(&mut self.is_reset) { self.respawn() } else { Ok(()) };
        let Some(avatar) = self.avatar else { return true };
        outcome = outcome.and(self.world.input(avatar).and_then(|input| self.body.give_to(input)));
        outcome = outcome.and(self.follow_scale());
        for index in 0..changes {
            outcome = outcome.and(self.take_change(avatar, self.buffers.changes[index]));
        }
        self.refusal = outcome.and(self.advance(avatar, seconds)).err();
        self.refusal.is_none()
    }

    /// The first thing that the last step refused.
    pub fn refusal(&self) -> Option<String> {
        self.refusal.as_ref().map(ToString::to_string)
    }

    /// A world's own reset waits for a step with time in it, and three-vrm's shows at once.
    #[cold]
    fn respawn(&mut self) -> tassel::Result<()> {
        let (Some(old), Some(rig)) = (self.avatar, &self.rig) else { return Ok(()) };
        let avatar = *self.avatar.insert(self.world.spawn(rig, Placement::IDENTITY)?);
        let mut outcome = self.world.despawn(old);
        let Buffers { pose, shapes, .. } = &self.buffers;
        for (kind, count) in [(NODE, pose.len()), (SPRING, self.first_joints.len()), (SHAPE, shapes.len())] {
            // The first node is the root, which is never written.
            for index in u32::from(kind == NODE)..count as u32 {
                outcome = outcome.and(self.take_change(avatar, index << 2 | kind));
            }
        }
        outcome
    }

    /// A giant's step is no teleport. A change of settings wakes the avatar, so small changes of scale are passed over.
    fn follow_scale(&mut self) -> tassel::Result<()> {
        let scale = self.body.scale().clamp(1.0, 1e9);
        if scale.is_nan() || (scale - self.scale).abs() < 0.1 * self.scale {
            return Ok(());
        }
        self.scale = scale;
        let mut settings = self.world.settings();
        settings.teleport_distance = self.teleport_distance * scale;
        self.world.set_settings(settings)
    }

    fn advance(&mut self, avatar: AvatarId, seconds: f64) -> tassel::Result<()> {
        self.world.step(seconds)?;
        for (node, local) in self.world.wait()?.driven(avatar)? {
            self.bones.write(node, local);
        }
        Ok(())
    }

    fn take_change(&mut self, avatar: AvatarId, change: u32) -> tassel::Result<()> {
        let Buffers { pose, joints, shapes, .. } = &self.buffers;
        let index = change as usize >> 2;
        match change & 3 {
            NODE => self.world.pose_mut(avatar)?.set(index, rows::transform(&pose[index])),
            SPRING => self.world.edit_spring(avatar, index, |spring| {
                // A last joint that is only a tail has no settings.
                let swinging = spring.joints.len() - usize::from(spring.end.is_none());
                let rows = &joints[self.first_joints[index]..][..swinging];
                spring.joints.iter_mut().zip(rows).for_each(|(joint, row)| rows::set_joint(joint, row));
            }),
            _ => self.world.edit_collider(avatar, index, |collider| rows::set_shape(collider, &shapes[index])),
        }
    }
}
