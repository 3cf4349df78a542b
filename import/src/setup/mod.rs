//! The setup file: TOML that adds dynamics, layers and settings to any rigged model.
//!
//! ```no_run
//! use tassel_import::setup::Setup;
//!
//! let asset = tassel_import::load("fox.glb")?;
//! let setup = Setup::load("fox.toml", &asset.description, Default::default())?;
//! println!("{} PhysBones at {} ticks a second", setup.description.physbones.len(), setup.settings.tick_rate);
//! # Ok::<(), tassel_import::Error>(())
//! ```

mod colliders;
mod comments;
mod context;
mod cue;
mod humanoid;
mod layers;
mod lengths;
mod names;
mod options;
mod physbones;
mod print;
mod sheets;
mod spring_limit;
mod springs;
mod twist;
mod types;
mod value;
mod world;

use std::path::Path;

pub use comments::Comments;
pub use cue::{Cue, CueAction};
use tassel_model::animator::Animator;
use tassel_model::description::Description;
use tassel_model::message::fold;
use tassel_model::settings::Settings;
use tassel_model::sheets::SheetReport;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::source::{check_size, folder_of, read_file};
use crate::text::{decode_lines, quoted};
use crate::{Error, Options, Result};
use context::{Context, Scope, Version, left_out};
use layers::Files;
use lengths::Scales;
use names::Names;
pub use names::find_node;
pub use print::print;
use types::MAX_SIZE;
pub use types::Setup;
use value::{Lines, Value};

const KEYS: &[&str] = &[
    "version",
    "replace",
    "find_sheets",
    "world",
    "collider",
    "physbone",
    "spring",
    "sheet",
    "humanoid",
    "twist",
    "layer",
    "playable_weights",
    "cue",
];

impl Setup {
    /// Applies the setup file at `path` to `description` and `settings`.
    pub fn load(path: impl AsRef<Path>, description: &Description, settings: Settings) -> Result<Self> {
        let path = path.as_ref();
        let bytes = read_file(path, &Options { max_file_size: MAX_SIZE, ..Options::default() })?;
        Self::parse(&decode_lines(&bytes), path, description, settings)
    }

    /// Applies a setup that is in memory. `path` stands for it in messages, and its paths are relative to that.
    pub fn parse(text: &str, path: impl AsRef<Path>, description: &Description, settings: Settings) -> Result<Self> {
        let path = path.as_ref();
        Self::read(text, path, Scope::Whole, description, settings)
    }

    /// Applies the colliders, chains, sheets, twists and bones of a setup's `bytes`, without touching the disk. This
    /// suits an engine that has its own animation and world: `[world]`, layers, cues and clips are left out, each with
    /// a warning. `name` stands for the file in messages.
    pub fn parse_dynamics(name: &str, bytes: &[u8], description: &Description) -> Result<Self> {
        let options = Options { max_file_size: MAX_SIZE, ..Options::default() };
        check_size(bytes.len() as u64, &options).map_err(|error| error.in_file(name))?;
        Self::read(&decode_lines(bytes), Path::new(name), Scope::Dynamics, description, Settings::default())
    }

    /// Whether `bytes` are TOML with only a setup's keys at the top, which tells a setup from a project's other TOML.
    pub fn recognises(bytes: &[u8]) -> bool {
        let is_known = |table: &DeTable| table.keys().all(|key| KEYS.contains(&&**key.get_ref()));
        bytes.len() as u64 <= MAX_SIZE && DeTable::parse(&decode_lines(bytes)).is_ok_and(|top| is_known(top.get_ref()))
    }

    fn read(text: &str, path: &Path, scope: Scope, description: &Description, settings: Settings) -> Result<Self> {
        let animator = Animator::default();
        let mut setup = Self {
            description: description.clone(),
            settings,
            animator,
            cues: Vec::new(),
            sheets: SheetReport::default(),
            warnings: Vec::new(),
            files: Vec::new(),
            other_sections: String::new(),
        };
        let mut files = Files::new(folder_of(path));
        setup.apply(text, scope, description, &mut files).map_err(|error| error.in_file(path.display()))?;
        setup.warnings = fold(setup.warnings);
        setup.warnings.iter_mut().for_each(|warning| *warning = format!("{}: {warning}", path.display()));
        setup.warnings.extend(files.warnings);
        setup.files = files.paths;
        Ok(setup)
    }

    /// As [`print()`], followed by the file's sections that hold no dynamics, so that the result can stand in for it.
    pub fn print(&self, comments: &Comments) -> Result<String> {
        Ok(print(&self.description, comments)? + &self.other_sections)
    }

    fn apply(&mut self, text: &str, scope: Scope, model: &Description, files: &mut Files) -> Result<()> {
        let lines = Lines::of(text);
        let document = DeTable::parse(text).map_err(|error| syntax_error(&error, text, &lines))?;
        if document.get_ref().is_empty() {
            self.warnings.push("the file sets nothing".into());
        }
        self.other_sections = print::other_sections(document.get_ref());
        let document = Spanned::new(document.span(), DeValue::Table(document.into_inner()));
        let root = Value::root(&document, &lines);
        // Before the keys are checked, as a later version may have others.
        let version = root.member("version").map_or(Ok(Version::One), version)?;
        let root = root.table(KEYS)?;
        if root.get("replace").map_or(Ok(false), Value::flag)? {
            let Description { springs, physbones, colliders, sheets, .. } = &mut self.description;
            springs.clear();
            physbones.clear();
            colliders.clear();
            sheets.clear();
        }
        let mut names = Names::new(&model.nodes, model.humanoid.clone());
        let scales = Scales::new(&model.nodes)?;
        // First, since the other sections may name a node by its bone.
        if let Some(bones) = root.get("humanoid").and_then(|section| section.member("bones")) {
            names.humanoid = humanoid::overridden(bones, &names)?;
            self.description.humanoid = names.humanoid.clone();
        }
        let context = Context { version, names, scales, model_colliders: self.description.colliders.len() };

        if scope == Scope::Whole {
            root.get("world").map_or(Ok(()), |section| world::read(section, &mut self.settings))?;
        }
        let each = |key| root.sections(key).map(Vec::into_iter);
        each("collider")?.try_for_each(|section| colliders::read(section, &context, self))?;
        each("physbone")?.try_for_each(|section| physbones::read(section, &context, self))?;
        each("spring")?.try_for_each(|section| springs::read(section, &context, self))?;
        each("twist")?.try_for_each(|section| twist::read(section, &context, self))?;
        // After the twists, so that the preset leaves their limbs alone.
        root.get("humanoid").map_or(Ok(()), |section| humanoid::read(section, scope, files, self))?;
        sheets::read(root, &context, self)?;
        if scope == Scope::Dynamics {
            self.warnings.extend(left_out(root, &["world", "layer", "playable_weights", "cue"]));
            return Ok(());
        }
        each("layer")?.try_for_each(|section| layers::layer(section, &context.names, files, self))?;
        root.get("playable_weights").map_or(Ok(()), |section| layers::weights(section, &mut self.animator))?;
        self.cues = each("cue")?.map(|section| cue::read(section, &context.names)).collect::<Result<_>>()?;
        self.cues.sort_by(|a, b| a.at.total_cmp(&b.at));
        Ok(())
    }
}

fn version(value: Value) -> Result<Version> {
    match value.any_number() {
        Ok(1.0) => Ok(Version::One),
        Ok(2.0) => Ok(Version::Two),
        _ => Err(value.expected("1 or 2, the only versions of setup files that this release reads")),
    }
}

fn syntax_error(error: &toml::de::Error, text: &str, lines: &Lines) -> Error {
    let cause = format!("invalid TOML: {}", error.message());
    let Some(span) = error.span() else { return Error::new(cause) };
    let line = lines.number_at(span.start);
    let written = text.lines().nth(line - 1).unwrap_or_default();
    // Text that is pasted from a page looks right with these in it.
    let hint = match written.chars().find(|character| "\u{A0}\u{3000}“”‘’−".contains(*character)) {
        Some('\u{A0}' | '\u{3000}') => "; it has a no-break or wide space, which must be a plain one",
        Some(_) => "; it has a typographic quote or minus, which must be a plain one",
        None => "",
    };
    Error::at_line(line, format!("{cause}, in {}{hint}", quoted(written.trim())))
}
