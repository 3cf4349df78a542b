//! `tassel trace`: one avatar's motion as CSV.

use std::io::{IsTerminal, Write};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;
use indicatif::ProgressBar;
use tassel::{Parameters, Settings, Smoothing, Transform};

use crate::backend::BackendFlags;
use crate::crowd::{Crowd, CrowdOptions};
use crate::flags;
use crate::model::{Idle, Model, SetupAndClip, Source};
use crate::output::{self, csv_text};
use crate::skeleton::WorldTransform;

#[derive(Args)]
pub struct Trace {
    /// An avatar file
    file: PathBuf,
    #[command(flatten)]
    setup_and_clip: SetupAndClip,
    /// The last frame; frame 0 is the spawn
    #[arg(long, value_name = "N", value_parser = flags::frames(0))]
    frames: u64,
    /// Frames a second
    #[arg(long, value_name = "F", default_value_t = 60.0, value_parser = flags::number(0.001..=1e6))]
    fps: f64,
    /// Print the PhysBones' parameters instead of the nodes
    #[arg(long)]
    parameters: bool,
    #[command(flatten)]
    solver: BackendFlags,
}

/// The default settings without smoothing and sleep, so that every frame shows its last tick as it is.
pub fn exact_settings() -> Settings {
    let mut settings = Settings::default();
    settings.smoothing = Smoothing::None;
    settings.sleep = false;
    settings
}

impl Trace {
    pub fn run(self, out: &mut impl Write) -> Result<()> {
        let models =
            Model::all(vec![Source::read(&self.file, false)?], &self.setup_and_clip, exact_settings(), Idle::Stands)?;
        let model = &models[0];
        model.warn_of_held_cycles(self.frames, self.fps);
        let skeleton = models[0].skeleton();
        let mut world = self.solver.open()?.world(model.settings)?;
        let mut crowd = Crowd::spawn(&mut world, &models, CrowdOptions::SINGLE)?;
        let avatar = crowd.members[0].id;
        if self.parameters && model.rig.description().physbones.iter().all(|bone| !bone.has_parameters()) {
            output::warn(format_args!("{}: no PhysBone has a parameter name, so there are no rows", model.name));
        }
        writeln!(out, "{}", if self.parameters { "frame,name,value" } else { "frame,node,name,x,y,z,qx,qy,qz,qw" })?;

        // Rows that scroll past are progress enough, and would tear a bar.
        let scrolls = std::io::stdout().is_terminal();
        let progress = if scrolls { ProgressBar::hidden() } else { output::progress("tracing", self.frames + 1) };
        let mut warned = false;
        for frame in 0..=self.frames {
            crowd.advance(&mut world, frame, self.fps)?;
            let placement = world.placement(avatar)?;
            let results = world.wait()?;
            warned = warned || crowd.warn_of_refused_pose(&results);
            if self.parameters {
                results.parameters(avatar)?.try_for_each(|parameters| write_parameters(out, frame, &parameters))?;
            } else {
                let pose: Vec<Transform> = results.pose(avatar)?.collect();
                write_nodes(out, frame, model, &skeleton.world_transforms(placement, &pose))?;
            }
            progress.inc(1);
        }
        Ok(())
    }
}

fn write_nodes(out: &mut impl Write, frame: u64, model: &Model, worlds: &[WorldTransform]) -> Result<()> {
    for (index, (node, world)) in model.rig.description().nodes.iter().zip(worlds).enumerate() {
        let position = world.matrix.translation;
        let rotation = world.rotation;
        ensure!(
            position.is_finite() && rotation.is_finite(),
            "{}: node {index} {:?}: in frame {frame} it is too far away to be written as a number",
            model.name,
            node.name
        );
        write!(out, "{frame},{index},{}", csv_text(&node.name))?;
        for value in position.to_array().into_iter().chain(rotation.to_array()) {
            // Without this, rounding noise would print as -0.000000000.
            write!(out, ",{:.9}", if value.abs() < 5e-10 { 0.0 } else { value })?;
        }
        writeln!(out)?;
    }
    Ok(())
}

fn write_parameters(out: &mut impl Write, frame: u64, parameters: &Parameters) -> Result<()> {
    let flag = |flag| u8::from(flag).to_string();
    let number = |number| format!("{number:.6}");
    for (suffix, value) in [
        ("IsGrabbed", flag(parameters.is_grabbed)),
        ("IsPosed", flag(parameters.is_posed)),
        ("Angle", number(parameters.angle)),
        ("Stretch", number(parameters.stretch)),
        ("Squish", number(parameters.squish)),
    ] {
        writeln!(out, "{frame},{},{value}", csv_text(&format!("{}_{suffix}", parameters.name)))?;
    }
    Ok(())
}
