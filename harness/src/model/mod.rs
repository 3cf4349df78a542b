//! A file with its setup and clip, compiled and ready to spawn.

mod cycle;
mod pose_sampler;
mod source;
mod top_node;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result};
use clap::Args;
pub use pose_sampler::PoseSampler;
pub use source::{Source, read_asset};
use tassel::description::SheetReport;
use tassel::import::setup::{Cue, Setup};
use tassel::import::{LoadedClip, Options, load_clip};
use tassel::pose::{Animation, Animator, Layer, Playable};
use tassel::{Placement, Rig, Settings, procedural};
use top_node::TopNode;

use crate::skeleton::Skeleton;
use crate::{cues, output};

/// The length of `procedural::sway`.
const SWAY_SECONDS: f64 = 4.0;

/// What every command adds to its file.
#[derive(Args, Clone, Default)]
pub struct SetupAndClip {
    /// A TOML file that adds dynamics, layers, cues and world settings
    #[arg(long, value_name = "SETUP.toml")]
    pub setup: Option<PathBuf>,
    /// The clip to play [default: the file's first]
    #[arg(long, value_name = "FILE[#NAME]")]
    pub clip: Option<PathBuf>,
    /// Keep the feet of retargeted clips on the floor, without sliding, where their source's are
    #[arg(long)]
    pub plant_feet: bool,
}

/// What a model does that has no clip.
#[derive(Clone, Copy, PartialEq)]
pub enum Idle {
    Stands,
    /// A humanoid dances, and anything else sways.
    Moves,
}

/// What a clip does after its last key.
#[derive(Clone, Copy, PartialEq)]
pub enum Ending {
    Holds,
    Loops,
}

pub struct Model {
    pub name: String,
    pub rig: Rig,
    pub settings: Settings,
    /// The command's clip and then the setup's layers, without the motion that goes into the placement.
    pub animator: Animator,
    /// `animator`, compiled. `None` if it has no layers.
    pub animation: Option<Animation>,
    pub cues: Vec<Cue>,
    /// How the setup came by its sheets.
    pub sheets: SheetReport,
    /// They do not name the avatar's file.
    pub warnings: Vec<String>,
    /// Those of the setup and the clips. Each names its file.
    pub other_files_warnings: Vec<String>,
    /// Every file that it was made from: the avatar's, the setup, the clips, and what they link.
    pub files: Vec<PathBuf>,
    /// The name and length of each layer's clip that was made to loop.
    cycles: Vec<(String, f32)>,
    top_node: Option<TopNode>,
    sways: bool,
}

impl Model {
    /// Applies `setup_and_clip` to one source. It prints nothing.
    pub fn load(source: Source, setup_and_clip: &SetupAndClip, settings: Settings, idle: Idle) -> Result<Self> {
        Self::new(source, setup_and_clip, read_clip(setup_and_clip)?.as_ref(), settings, idle)
    }

    /// Applies `setup_and_clip` to each source, and prints each warning once.
    pub fn all(
        sources: Vec<Source>,
        setup_and_clip: &SetupAndClip,
        settings: Settings,
        idle: Idle,
    ) -> Result<Vec<Rc<Self>>> {
        let clip = read_clip(setup_and_clip)?;
        let mut told = HashSet::new();
        let load = |source| {
            let model = Self::new(source, setup_and_clip, clip.as_ref(), settings, idle)?;
            let own = model.warnings.iter().map(|warning| format!("{}: {warning}", model.name));
            let warnings = own.chain(model.other_files_warnings.iter().cloned());
            warnings.filter(|warning| told.insert(warning.clone())).for_each(output::warn);
            Ok(Rc::new(model))
        };
        sources.into_iter().map(load).collect()
    }

    fn new(
        source: Source,
        setup_and_clip: &SetupAndClip,
        clip: Option<&LoadedClip>,
        mut settings: Settings,
        idle: Idle,
    ) -> Result<Self> {
        let setup_file = setup_and_clip.setup.as_deref();
        let Source { name, mut description, first_clip, mut animator, top_nodes, mut warnings, mut files } = source;
        files.extend(clip.iter().flat_map(|loaded| loaded.files.clone()));
        let mut other_files_warnings = clip.map(|loaded| loaded.warnings.clone()).unwrap_or_default();
        let mut cues = Vec::new();
        let mut sheets = SheetReport::default();
        if let Some(path) = setup_file {
            let mut setup = Setup::load(path, &description, settings)?;
            setup.animator.layers.splice(..0, animator.layers);
            description = setup.description;
            settings = setup.settings;
            animator = setup.animator;
            cues = setup.cues;
            sheets = setup.sheets;
            files.push(path.into());
            files.extend(setup.files);
            other_files_warnings.extend(setup.warnings);
        }
        let rig = Rig::compile(&description).with_context(|| name.clone())?;
        warnings.extend_from_slice(rig.warnings());
        if let Some(path) = setup_file.map(Path::display) {
            let refusals = cues::check(&rig, &cues).with_context(|| path.to_string())?;
            other_files_warnings.extend(refusals.iter().map(|refusal| format!("{path}: {refusal}")));
        }

        let clip = clip.map(|loaded| loaded.clip.clone()).or(first_clip);
        let has_base = clip.is_some() || animator.layers.iter().any(|layer| layer.playable == Playable::Base);
        let needs_motion = idle == Idle::Moves && !has_base;
        let is_humanoid = !description.humanoid.is_empty();
        let clip = clip.or_else(|| (needs_motion && is_humanoid).then(procedural::dance));
        animator.layers.splice(..0, clip.map(|clip| Layer::new(Playable::Base, clip)));
        animator.layers.iter_mut().for_each(|layer| layer.plant_feet |= setup_and_clip.plant_feet);

        let is_played = |layer: &&Layer| layer.weight * animator.playable_weight(layer.playable) > 0.0;
        let looping = animator.layers.iter().filter(is_played).filter(|layer| cycle::is_cycle(&layer.clip));
        let cycles = looping.map(|layer| (layer.clip.name.clone(), layer.clip.duration())).collect();
        let top_node = TopNode::extract(&rig, &top_nodes, &mut animator).with_context(|| name.clone())?;
        let animation = (!animator.layers.is_empty()).then(|| Animation::compile(&rig, &animator));
        let animation = animation.transpose().with_context(|| name.clone())?;
        warnings.extend(animation.iter().flat_map(Animation::warnings).cloned());
        let sways = needs_motion && !is_humanoid;
        Ok(Self {
            name,
            rig,
            settings,
            animator,
            animation,
            cues,
            sheets,
            warnings,
            other_files_warnings,
            files,
            cycles,
            top_node,
            sways,
        })
    }

    /// Each layer's time, `seconds` after the spawn.
    pub fn layer_times(&self, seconds: f64, ending: Ending) -> impl Iterator<Item = f32> + '_ {
        self.animation.iter().flat_map(Animation::durations).map(move |&duration| match ending {
            Ending::Loops if duration > 0.0 => (seconds % f64::from(duration)) as f32,
            _ => seconds as f32,
        })
    }

    /// Warns if a run up to frame `last`, in which clips hold their last key, outlasts one that was made to loop.
    pub fn warn_of_held_cycles(&self, last: u64, fps: f64) {
        let end_of = |duration: f32| (f64::from(duration) * fps - 1e-3).ceil() as u64;
        let held: Vec<_> = self.cycles.iter().filter(|&&(_, duration)| end_of(duration) < last).collect();
        let Some(&(name, duration)) = held.first() else { return };
        let others = if held.len() > 1 { format!(" (the first of {} like it)", held.len()) } else { String::new() };
        output::warn(format_args!(
            "{}: the clip {} is a loop, but is played once: the body freezes in its last pose from frame {} to {last}{others}",
            self.name,
            output::quoted(name),
            end_of(*duration),
        ));
    }

    /// The avatar's transform at these layer times, if it stands at the origin.
    pub fn placement(&self, seconds: f64, layer_times: &[f32]) -> Result<Placement> {
        match &self.top_node {
            Some(top_node) => top_node.placement(layer_times).with_context(|| self.name.clone()),
            None if self.sways => Ok(procedural::sway(seconds)),
            None => Ok(Placement::IDENTITY),
        }
    }

    /// Its node tree. Nodes outside the file's scene do not follow the top node.
    pub fn skeleton(&self) -> Skeleton {
        Skeleton::new(self.rig.description(), self.placed_node())
    }

    /// The top node whose motion is the placement, if there is one.
    pub fn placed_node(&self) -> Option<usize> {
        self.top_node.as_ref().map(|top_node| top_node.node)
    }

    /// The seconds after which a placement that no clip drives repeats.
    pub fn sway_period(&self) -> Option<f64> {
        (self.sways && self.top_node.is_none()).then_some(SWAY_SECONDS)
    }

    /// Whether this layer moves the avatar's transform.
    pub fn is_placed_by(&self, layer: usize) -> bool {
        self.top_node.as_ref().is_some_and(|top_node| top_node.moving_layers[layer])
    }

    /// What moves it, for a person.
    pub fn motion(&self) -> String {
        match (&self.animator.layers[..], self.sways) {
            ([], false) => "standing still".into(),
            ([], true) => "swaying".into(),
            ([only], _) => format!("playing {:?}", only.clip.name),
            (layers, _) => format!("playing {} layers", layers.len()),
        }
    }
}

fn read_clip(setup_and_clip: &SetupAndClip) -> Result<Option<LoadedClip>> {
    Ok(setup_and_clip.clip.as_ref().map(|clip| load_clip(clip, &Options::default())).transpose()?)
}
