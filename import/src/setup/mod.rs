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

mod chains;
mod comments;
mod cue;
mod humanoid;
mod layers;
mod names;
mod sheets;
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

use crate::hierarchy::Hierarchy;
use crate::source::{folder_of, read_file};
use crate::text::{decode_lines, quoted};
use crate::{Error, Options, Result};
use layers::Files;
use types::Context;
pub use types::Setup;
use value::{Lines, Value};

const VERSION: f64 = 1.0;
const MAX_SIZE: u64 = 4 << 20;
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
        let description = description.clone();
        let animator = Animator::default();
        let mut setup = Self {
            description,
            settings,
            animator,
            cues: Vec::new(),
            sheets: SheetReport::default(),
            warnings: Vec::new(),
            files: Vec::new(),
        };
        let mut files = Files::new(folder_of(path));
        setup.apply(text, &mut files).map_err(|error| error.in_file(path.display()))?;
        setup.warnings = fold(setup.warnings);
        setup.warnings.iter_mut().for_each(|warning| *warning = format!("{}: {warning}", path.display()));
        setup.warnings.extend(files.warnings);
        setup.files = files.paths;
        Ok(setup)
    }

    fn apply(&mut self, text: &str, files: &mut Files) -> Result<()> {
        let lines = Lines::of(text);
        let document = DeTable::parse(text).map_err(|error| syntax_error(&error, text, &lines))?;
        if document.get_ref().is_empty() {
            self.warnings.push("the file sets nothing".into());
        }
        let document = Spanned::new(document.span(), DeValue::Table(document.into_inner()));
        let root = Value::root(&document, &lines);
        // Before the keys are checked, as a later version may have others.
        if let Some(version) = root.member("version").filter(|version| version.any_number() != Ok(VERSION)) {
            return Err(
                version.expected(&format!("{VERSION}, the only version of setup files that this release reads"))
            );
        }
        let root = root.table(KEYS)?;
        if root.get("replace").map_or(Ok(false), Value::flag)? {
            let Description { springs, physbones, colliders, sheets, .. } = &mut self.description;
            springs.clear();
            physbones.clear();
            colliders.clear();
            sheets.clear();
        }
        let hierarchy = Hierarchy::new(&self.description.nodes, |node| format!("the model's node {node}"))?;
        let worlds = hierarchy.rest_worlds(&self.description.nodes);
        let context = Context { hierarchy, model_colliders: self.description.colliders.len() };

        root.get("world").map_or(Ok(()), |section| world::read(section, &mut self.settings))?;
        let each = |key| root.sections(key).map(Vec::into_iter);
        each("collider")?.try_for_each(|section| chains::collider(section, &worlds, &context, self))?;
        each("physbone")?.try_for_each(|section| chains::physbone(section, &context, self))?;
        each("spring")?.try_for_each(|section| chains::spring(section, &context, self))?;
        each("twist")?.try_for_each(|section| twist::read(section, &context, self))?;
        // After the twists, so that the preset leaves their limbs alone.
        root.get("humanoid").map_or(Ok(()), |section| humanoid::read(section, files, self))?;
        sheets::read(root, &context, self)?;
        each("layer")?.try_for_each(|section| layers::layer(section, files, self))?;
        root.get("playable_weights").map_or(Ok(()), |section| layers::weights(section, &mut self.animator))?;
        self.cues = each("cue")?.map(|section| cue::read(section, &self.description.nodes)).collect::<Result<_>>()?;
        self.cues.sort_by(|a, b| a.at.total_cmp(&b.at));
        Ok(())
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
