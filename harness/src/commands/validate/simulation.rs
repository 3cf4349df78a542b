//! One world, with the crowd and the script that drive it.

use std::rc::Rc;

use anyhow::Result;
use tassel::World;

use super::probes::{Probes, Reading};
use super::scene::Script;
use crate::crowd::{Crowd, CrowdOptions, frame_length};
use crate::model::Model;

pub struct Simulation {
    pub world: World,
    pub crowd: Crowd,
    script: Option<Script>,
    nudged: bool,
}

impl Simulation {
    pub fn new(
        mut world: World,
        models: &[Rc<Model>],
        options: CrowdOptions,
        mut script: Option<Script>,
        nudged: bool,
    ) -> Result<Self> {
        let mut crowd = Crowd::spawn(&mut world, models, options)?;
        script.as_mut().map_or(Ok(()), |script| script.set_up(&mut world, &mut crowd))?;
        Ok(Self { world, crowd, script, nudged })
    }

    /// Takes over what `other` keeps outside its world. The ids in it hold once that world's snapshot is restored.
    pub fn copy_progress_of(&mut self, other: &Self) {
        self.crowd = other.crowd.clone();
        self.script = other.script.clone();
    }

    /// Runs a frame of one tick.
    pub fn step(&mut self, frame: u64) -> Result<()> {
        let Self { world, crowd, script, nudged } = self;
        let settings = world.settings();
        let fps = f64::from(settings.tick_rate) * f64::from(settings.substeps);
        crowd.drive(world, frame as f64 / fps)?;
        let ticks = script.as_mut().map_or(Ok(1.0), |script| script.apply(world, crowd, frame))?;
        if *nudged {
            nudge(world, crowd)?;
        }
        Ok(world.step(ticks * frame_length(frame, fps))?)
    }

    /// Runs a frame, and returns where it leaves each probe.
    pub fn play(&mut self, frame: u64, probes: &Probes) -> Result<Reading> {
        self.step(frame)?;
        probes.read(&mut self.world, &self.crowd)
    }
}

/// Gives the first avatar a little more gravity than its rig has, and a thousandth less of its clip.
fn nudge(world: &mut World, crowd: &Crowd) -> Result<()> {
    let avatar = crowd.members[0].id;
    let model = &crowd.members[0].model;
    for (index, authored) in model.rig.description().springs.iter().enumerate() {
        world.edit_spring(avatar, index, |spring| {
            for (joint, authored) in spring.joints.iter_mut().zip(&authored.joints) {
                joint.gravity_power = authored.gravity_power + 0.02;
            }
        })?;
    }
    for (index, authored) in model.rig.description().physbones.iter().enumerate() {
        let gravity = authored.gravity.value;
        world.edit_physbone(avatar, index, |bone| bone.gravity.value = gravity - 0.05_f32.copysign(gravity - 0.5))?;
    }
    if model.animation.is_some() {
        world.input(avatar)?.set_layer_weight(0, 0.999)?;
    }
    Ok(())
}
