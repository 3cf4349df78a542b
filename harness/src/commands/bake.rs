//! `tassel bake`: the file again, with the simulated motion as its first clip.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, anyhow};
use clap::Args;
use glam::DVec3;
use indicatif::ProgressBar;
use tassel::bake::{self, Director, Loop, Moment, Recording};
use tassel::import::bake::Baked;
use tassel::import::setup::Cue;
use tassel::procedural::Chains;
use tassel::{AvatarId, Placement, World};

use super::trace::exact_settings;
use crate::backend::BackendFlags;
use crate::cues::CuePlayer;
use crate::model::{Idle, Model, SetupAndClip, Source};
use crate::{destination, flags, output};

/// In metres a second.
const MAX_SPEED: f64 = 1000.0;

#[derive(Args)]
pub struct Bake {
    /// An avatar file [default: the built-in avatar]
    file: Option<PathBuf>,
    #[command(flatten)]
    setup_and_clip: SetupAndClip,
    /// The GLB to write
    #[arg(short, long, value_name = "OUT.glb")]
    output: PathBuf,
    /// The last frame; frame 0 is the spawn [default: the clip's end]
    #[arg(long, value_name = "N", value_parser = flags::frames(0))]
    frames: Option<u64>,
    /// Frames a second
    #[arg(long, value_name = "F", default_value_t = 60.0, value_parser = flags::number(0.001..=1e6))]
    fps: f64,
    /// Bake one settled cycle, in place, whose last frame is its first
    #[arg(long = "loop")]
    looped: bool,
    /// Metres a second that the chains feel while the clip stays in place: forwards, or as X,Y,Z
    #[arg(long, value_name = "M_PER_S", allow_hyphen_values = true, value_parser = travel)]
    travel: Option<Travel>,
    #[command(flatten)]
    solver: BackendFlags,
}

#[derive(Clone, Copy)]
enum Travel {
    Forwards(f64),
    Velocity([f64; 3]),
}

fn travel(text: &str) -> Result<Travel, String> {
    let numbers: Option<Vec<f64>> = text.split(',').map(|number| number.trim().parse().ok()).collect();
    match *numbers.unwrap_or_default() {
        [speed] if speed.abs() < MAX_SPEED => Ok(Travel::Forwards(speed)),
        [x, y, z] if DVec3::new(x, y, z).length() < MAX_SPEED => Ok(Travel::Velocity([x, y, z])),
        _ => Err(format!("expected a speed, or a velocity as X,Y,Z, of under {MAX_SPEED} metres a second")),
    }
}

impl Bake {
    pub fn run(self, out: &mut impl Write) -> Result<()> {
        let source = match &self.file {
            Some(file) => Source::read(file, false)?,
            None => Source::built_in(0, Chains::Springs),
        };
        let models = Model::all(vec![source], &self.setup_and_clip, exact_settings(), Idle::Moves)?;
        destination::check_is_no_input(&self.output, &models[0].files)?;
        destination::check_is_glb_name(&self.output, "bake", "glb")?;
        let Recording { motion, looped, warnings, .. } = self.record(&models[0])?;
        let baked = match &self.file {
            Some(file) => Baked::new(file, &motion, &Default::default())?,
            None => Baked::of_skeleton(models[0].rig.description(), &motion)?,
        };
        for warning in warnings.iter().chain(&baked.warnings) {
            output::warn(format_args!("{}: {warning}", models[0].name));
        }
        baked.save(&self.output)?;
        let frames = output::counted(motion.frames.len(), "frame");
        writeln!(out, "{}: {frames} at {} a second", self.output.display(), self.fps)?;
        looped.map_or(Ok(()), |looped| describe(out, &looped))
    }

    fn record(&self, model: &Model) -> Result<Recording> {
        let mut options = bake::Options::default();
        options.frame_rate = self.fps;
        options.last_frame = self.frames;
        options.looped = self.looped;
        options.travel = match self.travel {
            Some(Travel::Forwards(speed)) => bake::forward(&model.rig).map(|part| part * speed),
            Some(Travel::Velocity(velocity)) => velocity,
            None => [0.0; 3],
        };
        let world = self.solver.open()?.world(model.settings)?;
        let progress = output::progress("baking", 0);
        let mut stage =
            Stage { model, fps: self.fps, progress, player: CuePlayer::default(), due: Vec::new(), next: 0 };
        let recording = bake::record_with(world, &model.rig, &model.animator, &options, &mut stage);
        stage.progress.finish_and_clear();
        let mut recording = recording.map_err(|error| self.explain(error, model))?;
        if !self.looped {
            model.warn_of_held_cycles(recording.motion.frames.len() as u64 - 1, self.fps);
        } else if let Some(cue) = model.cues.get(stage.next) {
            recording.warnings.push(format!("its cues from {} s on are left out, since the loop is shorter", cue.at));
        }
        Ok(recording)
    }

    /// Names the file, and the flag where the library names an option.
    fn explain(&self, error: anyhow::Error, model: &Model) -> anyhow::Error {
        match error.downcast_ref() {
            Some(tassel::Error::Invalid { place, cause, .. }) if place == "last_frame" => {
                anyhow!("{}: {cause}: {} --frames", model.name, if self.frames == Some(0) { "raise" } else { "lower" })
            }
            _ if error.to_string() == model.name => error,
            _ => error.context(model.name.clone()),
        }
    }
}

fn describe(out: &mut impl Write, looped: &Loop) -> Result<()> {
    writeln!(out, "After {} cycles the chains repeated within {:.3} mm", looped.cycles, 1000.0 * looped.gap)?;
    let metres = DVec3::from(looped.root_travel).length();
    if metres > 0.0 || looped.root_turn != 0.0 {
        let degrees = looped.root_turn.to_degrees().abs();
        writeln!(out, "Root motion of {metres:.3} m and {degrees:.1}° a cycle is felt by the chains, and taken out")?;
    }
    Ok(())
}

/// Gives a bake the model's placement and cues. In a loop, each cycle has the cues again.
struct Stage<'a> {
    model: &'a Model,
    fps: f64,
    progress: ProgressBar,
    player: CuePlayer,
    /// The cues of all cycles so far.
    due: Vec<Cue>,
    /// The first of the model's cues that this cycle has not had.
    next: usize,
}

impl Director for Stage<'_> {
    type Error = anyhow::Error;

    fn placement(&mut self, seconds: f64, layer_times: &[f32]) -> Result<Placement> {
        self.model.placement(seconds, layer_times)
    }

    fn period(&self) -> Option<f64> {
        self.model.sway_period()
    }

    fn follows_layer(&self, layer: usize) -> bool {
        self.model.is_placed_by(layer)
    }

    fn placed_node(&self) -> Option<usize> {
        self.model.placed_node()
    }

    fn before_step(&mut self, world: &mut World, avatar: AvatarId, moment: Moment) -> Result<()> {
        self.progress.set_length(moment.last_frame);
        self.progress.set_position(moment.frame);
        if moment.cycle > 0 && moment.frame == 1 {
            self.next = 0;
        }
        // A cue at 0.1 s falls on frame 6 of 60, however the two are rounded.
        let seconds = moment.frame as f64 / self.fps + 1e-9;
        let cues = self.model.cues[self.next..].iter().take_while(|cue| cue.at <= seconds);
        self.next += cues.clone().count();
        self.due.extend(cues);
        self.player.play(world, avatar, &self.due, f64::INFINITY, DVec3::ZERO)
    }
}
