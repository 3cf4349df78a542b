//! A file with its setup and clip, compiled and ready to spawn.

mod poser;
mod source;
mod top_node;

use std::collections::HashSet;
use std::rc::Rc;
use std::sync::Arc;

use anyhow::{Context, Result};
pub use poser::Poser;
pub use source::{Source, read_asset};
use tassel::clip::Clip;
use tassel::import::setup::{Cue, Setup};
use tassel::import::{Options, load_clip};
use tassel::pose::{Animation, Animator, Layer, Playable};
use tassel::{Placement, Rig, Settings, procedural};
use top_node::TopNode;

use crate::flags::Extras;
use crate::skeleton::Skeleton;
use crate::{cues, output};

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

/// What a setup and `--clip` add to a [`Source`].
#[derive(Default)]
pub struct Additions {
    pub settings: Settings,
    pub animator: Animator,
    pub cues: Vec<Cue>,
    pub clip: Option<Arc<Clip>>,
    /// Each names its own file.
    pub warnings: Vec<String>,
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
    /// Those of the avatar's file, which do not name it, and those of the setup and clips, which name theirs.
    pub warnings: [Vec<String>; 2],
    top_node: Option<TopNode>,
    sways: bool,
}

impl Additions {
    /// Reads the clip that `extras` names. It serves any number of models.
    fn read_clip(extras: &Extras) -> Result<(Option<Arc<Clip>>, Vec<String>)> {
        let loaded = extras.clip.as_ref().map(|clip| load_clip(clip, &Options::default())).transpose()?;
        Ok(loaded.map_or((None, Vec::new()), |loaded| (Some(Arc::new(loaded.clip)), loaded.warnings)))
    }

    fn apply_setup(mut self, extras: &Extras, source: &mut Source) -> Result<Self> {
        if let Some(path) = &extras.setup {
            let setup = Setup::load(path, &source.description, self.settings)?;
            (self.settings, self.animator, self.cues) = (setup.settings, setup.animator, setup.cues);
            self.warnings.extend(setup.warnings);
            source.description = setup.description;
        }
        Ok(self)
    }
}

impl Model {
    /// Applies `extras` to one source. It prints nothing.
    pub fn load(mut source: Source, extras: &Extras, settings: Settings, idle: Idle) -> Result<Self> {
        let (clip, warnings) = Additions::read_clip(extras)?;
        let additions = Additions { settings, clip, warnings, ..Additions::default() };
        let additions = additions.apply_setup(extras, &mut source)?;
        Self::new(source, additions, idle).and_then(|model| model.with_cues_checked(extras))
    }

    /// Applies `extras` to each source, and prints each warning once.
    pub fn all(sources: Vec<Source>, extras: &Extras, settings: Settings, idle: Idle) -> Result<Vec<Rc<Self>>> {
        let (clip, warnings) = Additions::read_clip(extras)?;
        let mut told = HashSet::new();
        let load = |mut source: Source| {
            let additions =
                Additions { settings, clip: clip.clone(), warnings: warnings.clone(), ..Additions::default() };
            let additions = additions.apply_setup(extras, &mut source)?;
            let model = Self::new(source, additions, idle)?.with_cues_checked(extras)?;
            let own = model.warnings[0].iter().map(|warning| format!("{}: {warning}", model.name));
            own.chain(model.warnings[1].clone()).filter(|warning| told.insert(warning.clone())).for_each(output::warn);
            Ok(Rc::new(model))
        };
        sources.into_iter().map(load).collect()
    }

    pub fn new(source: Source, additions: Additions, idle: Idle) -> Result<Self> {
        let Source { name, description, first_clip, top_nodes, mut warnings } = source;
        let Additions { settings, mut animator, cues, clip, warnings: added_warnings } = additions;
        let rig = Rig::compile(&description).with_context(|| name.clone())?;
        warnings.extend_from_slice(rig.warnings());

        let clip = clip.or(first_clip.map(Arc::new));
        let has_base = clip.is_some() || animator.layers.iter().any(|layer| layer.playable == Playable::Base);
        let (needs_motion, is_humanoid) = (idle == Idle::Moves && !has_base, !description.humanoid.is_empty());
        let clip = clip.or_else(|| (needs_motion && is_humanoid).then(|| Arc::new(procedural::dance())));
        animator.layers.splice(..0, clip.map(|clip| Layer::new(Playable::Base, clip)));

        let top_node = TopNode::take(&rig, &top_nodes, &mut animator).with_context(|| name.clone())?;
        let animation = (!animator.layers.is_empty()).then(|| Animation::compile(&rig, &animator));
        let animation = animation.transpose().with_context(|| name.clone())?;
        warnings.extend(animation.iter().flat_map(Animation::warnings).cloned());
        let (warnings, sways) = ([warnings, added_warnings], needs_motion && !is_humanoid);
        Ok(Self { name, rig, settings, animator, animation, cues, warnings, top_node, sways })
    }

    fn with_cues_checked(mut self, extras: &Extras) -> Result<Self> {
        if let Some(setup) = &extras.setup {
            let warnings = cues::check(&self.rig, &self.cues).with_context(|| setup.display().to_string())?;
            self.warnings[1].extend(warnings.iter().map(|warning| format!("{}: {warning}", setup.display())));
        }
        Ok(self)
    }

    /// Each layer's time, `seconds` into the performance.
    pub fn layer_times(&self, seconds: f64, ending: Ending) -> impl Iterator<Item = f32> + '_ {
        self.animation.iter().flat_map(Animation::durations).map(move |&duration| match ending {
            Ending::Loops if duration > 0.0 => (seconds % f64::from(duration)) as f32,
            _ => seconds as f32,
        })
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
        Skeleton::new(self.rig.description(), self.top_node.as_ref().map(|top_node| top_node.node))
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
