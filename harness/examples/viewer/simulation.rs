//! The world, and the mouse's hold on it.

use anyhow::Result;
use glam::{DVec3, DVec4, Vec2, Vec3};
use tassel::{AvatarId, AvatarOptions, GrabId, Grabber, Placement, Skinning, World, wgpu};

use crate::model::Model;
use crate::render::Camera;

/// How near the pointer must be to a bone, in half heights of the window.
const PICK_RADIUS: f32 = 0.06;

pub struct Simulation {
    pub world: World,
    pub avatar: AvatarId,
    pub is_paused: bool,
    durations: Vec<f32>,
    time: f32,
    /// The grab, and how deep in the picture it is.
    held: Option<(GrabId, f32)>,
}

impl Simulation {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, model: &Model) -> Result<Self> {
        let mut world = World::on_device(device, queue, model.settings, Default::default())?;
        let mut options = AvatarOptions::default();
        options.skinning = Skinning::Current;
        let avatar = world.spawn_with(&model.rig, Placement::IDENTITY, options)?;
        world.set_animation(avatar, Some(&model.animation))?;
        world.step(0.0)?;
        Ok(Self {
            world,
            avatar,
            is_paused: false,
            durations: model.animation.durations().into(),
            time: 0.0,
            held: None,
        })
    }

    pub fn advance(&mut self, dt: f32) -> Result<()> {
        self.time += if self.is_paused { 0.0 } else { dt };
        for (layer, duration) in self.durations.iter().enumerate() {
            self.world.input(self.avatar)?.set_layer_time(layer, self.time % duration.max(1e-6))?;
        }
        Ok(self.world.step(dt)?)
    }

    /// Grabs the bone that looks nearest to `pointer`, and returns its name.
    pub fn grab(&mut self, camera: &Camera, pointer: Vec2) -> Result<Option<String>> {
        let (clip_from_world, rig) = (camera.clip_from_world(), self.world.rig(self.avatar)?.clone());
        let results = self.world.wait()?;
        let mut nearest = (PICK_RADIUS, None);
        for (node, tail) in rig.joints() {
            let rows = results.node_matrix(self.avatar, node)?.map(DVec4::from);
            for share in [0.25, 0.5, 0.75, 1.0] {
                let local = (Vec3::from(tail) * share).as_dvec3().extend(1.0);
                let point = DVec3::from(rows.map(|row| row.dot(local)));
                let seen = clip_from_world.project_point3(point.as_vec3());
                let distance = ((seen.truncate() - pointer) * Vec2::new(camera.aspect, 1.0)).length();
                if distance < nearest.0 && (0.0..1.0).contains(&seen.z) {
                    nearest = (distance, Some((point, seen.z)));
                }
            }
        }
        let Some((point, depth)) = nearest.1 else { return Ok(None) };
        let reach = f64::from(PICK_RADIUS * camera.distance);
        let Some(grab) = self.world.grab_nearest(Grabber::point(point.into()), reach)? else { return Ok(None) };
        self.held = Some((grab, depth));
        Ok(Some(rig.description().nodes[self.world.grabbed(grab)?.1].name.clone()))
    }

    /// Moves what is held across the picture. Returns false if nothing is.
    pub fn drag(&mut self, camera: &Camera, pointer: Vec2) -> Result<bool> {
        let Some((grab, depth)) = self.held else { return Ok(false) };
        let point = camera.clip_from_world().inverse().project_point3(pointer.extend(depth));
        self.world.move_grab(grab, point.as_dvec3().into())?;
        Ok(true)
    }

    pub fn let_go(&mut self, leave_posed: bool) -> Result<()> {
        match self.held.take() {
            Some((grab, _)) if leave_posed => self.world.release_posed(grab).map(drop)?,
            Some((grab, _)) => self.world.release(grab)?,
            None => {}
        }
        Ok(())
    }
}
