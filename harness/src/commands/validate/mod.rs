//! `tassel validate`: each fast back end against the reference.

mod errors;
mod probes;
mod scene;
mod simulation;
mod verdict;

use std::io::Write;
use std::path::PathBuf;
use std::rc::Rc;

use anyhow::{Context, Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};
use probes::Probes;
use simulation::Simulation;
use tassel::pose::Animation;
use tassel::{Rig, Settings, Smoothing};
use verdict::Comparison;

use super::trace::exact_settings;
use crate::backend::{Backend, CpuFlags, OpenBackend};
use crate::crowd::{CPU_COPIES, CrowdOptions, GPU_COPIES};
use crate::flags;
use crate::model::{Idle, Model, SetupAndClip, Source};
use crate::output::{self, counted};

/// For each file, in a crowd of files.
const AVATARS_PER_FILE: u64 = 16;
/// Two worlds on each fast back end, the reference, and its snapshot.
const COPIES: usize = 2 * GPU_COPIES + 4 * CPU_COPIES;

#[derive(Args)]
pub struct Validate {
    /// Avatar files, dealt round the crowd [default: a built-in crowd with every feature]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    setup_and_clip: SetupAndClip,
    /// The size of the crowd [default: 16 for each file, or 180 built-in avatars]
    #[arg(long, value_name = "N", value_parser = flags::avatars())]
    avatars: Option<u64>,
    /// Ticks to run
    #[arg(long, value_name = "N", default_value_t = 240, value_parser = flags::frames(1))]
    frames: u64,
    /// Check this fast back end alone
    #[arg(long, value_name = "B", value_parser = fast_backend())]
    only: Option<Backend>,
    /// Make this back end's first avatar slightly wrong, to see the check fail
    #[arg(long, value_name = "B", value_parser = fast_backend())]
    nudge: Option<Backend>,
    #[command(flatten)]
    cpu: CpuFlags,
}

fn fast_backend() -> impl TypedValueParser<Value = Backend> {
    PossibleValuesParser::new(["cpu", "gpu"]).try_map(|name| Backend::from_str(&name, false))
}

/// A fast back end, in the two ways that it is checked.
struct Candidate {
    backend: OpenBackend,
    /// Starts each tick from the reference's state.
    guided: Simulation,
    /// Is left to itself.
    free: Simulation,
    comparison: Comparison,
}

impl Validate {
    pub fn run(self, out: &mut impl Write) -> Result<()> {
        let models = self.models()?;
        let settings = self.settings(&models);
        let options = match self.files.len() as u64 {
            0 => CrowdOptions::grid(self.avatars.unwrap_or(scene::AVATARS), scene::SPACING),
            files => CrowdOptions::grid(self.avatars.unwrap_or(AVATARS_PER_FILE * files), 2.0),
        };
        options.check_room(&models, COPIES)?;
        let simulation = |backend: &OpenBackend| {
            let script = self.files.is_empty().then(|| scene::Script::new(&models, self.frames));
            Simulation::new(backend.world(settings)?, &models, options, script, self.nudge == Some(backend.kind()))
        };
        let mut candidates = Vec::new();
        for kind in self.only.map_or(vec![Backend::Cpu, Backend::Gpu], |only| vec![only]) {
            let backend = self
                .cpu
                .open(kind)
                .with_context(|| format!("cannot validate the {} back end (--only picks one)", kind.name()))?;
            let guided = simulation(&backend)?;
            let free = simulation(&backend)?;
            candidates.push(Candidate { backend, guided, free, comparison: Comparison::default() });
        }
        let mut reference = simulation(&OpenBackend::Reference)?;
        let members = &reference.crowd.members;
        let chains = members.iter().map(|member| member.model.rig.cost().chains).sum();
        let avatars = counted(members.len(), "avatar");
        let joints = counted(reference.crowd.joints(), "joint");
        let size = format!("{avatars}, {}, {joints}, {}", counted(chains, "chain"), counted(self.frames as _, "tick"));
        if chains == 0 {
            output::warn("nothing swings, so only the animated pose is compared");
        }

        self.compare(&models, &mut reference, &mut candidates)?;
        let failed = candidates.iter().filter(|candidate| !candidate.comparison.agrees());
        let failed: Vec<&str> = failed.map(|candidate| candidate.backend.kind().name()).collect();
        let written = write_report(out, &size, &candidates);
        // A reader that has left must not turn a failure into a success.
        ensure!(failed.is_empty(), "validation failed: the reference disagrees with {}", failed.join(" and "));
        written
    }

    fn models(&self) -> Result<Vec<Rc<Model>>> {
        if self.files.is_empty() {
            return scene::models(&self.setup_and_clip);
        }
        let sources = self.files.iter().map(|file| Source::read(file, false)).collect::<Result<_>>()?;
        Model::all(sources, &self.setup_and_clip, exact_settings(), Idle::Moves)
    }

    /// In frames that end on a tick, smoothing would show the tick before, and hide the one under test.
    fn settings(&self, models: &[Rc<Model>]) -> Settings {
        let mut settings = models[0].settings;
        settings.smoothing = Smoothing::None;
        settings
    }

    fn compare(&self, models: &[Rc<Model>], reference: &mut Simulation, candidates: &mut [Candidate]) -> Result<()> {
        let probes = Probes::new(models);
        let rigs: Vec<Rig> = models.iter().map(|model| model.rig.clone()).collect();
        let animations: Vec<Animation> = models.iter().filter_map(|model| model.animation.clone()).collect();
        let progress = output::progress("validating", self.frames + 1);
        for frame in 0..=self.frames {
            let snapshot = reference.world.snapshot()?;
            for candidate in candidates.iter_mut() {
                candidate.guided.world.restore_with(&snapshot, &rigs, &animations)?;
                candidate.guided.copy_progress_of(reference);
            }
            let expected = reference.play(frame, &probes)?;
            for Candidate { guided, free, comparison, .. } in candidates.iter_mut() {
                // The spawn is no tick, and may hold a whole warm-up.
                if frame > 0 {
                    let found = guided.play(frame, &probes)?;
                    probes.compare(&reference.crowd, frame, [&expected, &found], &mut comparison.one_tick);
                }
                let found = free.play(frame, &probes)?;
                probes.compare(&reference.crowd, frame, [&expected, &found], &mut comparison.whole_run);
            }
            progress.inc(1);
        }
        Ok(())
    }
}

fn write_report(out: &mut impl Write, size: &str, candidates: &[Candidate]) -> Result<()> {
    writeln!(out, "{size}")?;
    candidates.iter().try_for_each(|candidate| candidate.comparison.write(out, &candidate.backend))
}
