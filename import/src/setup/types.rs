//! What the sections of a setup file write.

use std::path::PathBuf;
use tassel_model::animator::Animator;
use tassel_model::description::Description;
use tassel_model::settings::Settings;
use tassel_model::sheets::SheetReport;

use super::cue::Cue;

/// The most bytes in a setup file.
pub(super) const MAX_SIZE: u64 = 4 << 20;

/// A model with a setup file applied.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Setup {
    /// The model's description, with the file's colliders, chains, sheets, twists and humanoid bones.
    pub description: Description,
    /// The caller's settings, with the keys of `[world]` replaced.
    pub settings: Settings,
    /// The layers, playable weights and IK pose. It has no layers if the file has none.
    pub animator: Animator,
    /// In order of time, and then in the file's order.
    pub cues: Vec<Cue>,
    /// What `find_sheets` did, and how each `[[sheet]]` that lists no colliders got them.
    pub sheets: SheetReport,
    /// What had no effect or was clamped, and the warnings of the files that it names.
    pub warnings: Vec<String>,
    /// The clips and masks that it names, with the files that those link.
    pub files: Vec<PathBuf>,
    /// The sections that hold no dynamics, as TOML.
    pub(super) other_sections: String,
}
