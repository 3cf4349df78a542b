//! What a file holds.

use std::path::PathBuf;
use std::sync::Arc;

use tassel_model::clip::Clip;
use tassel_model::description::Description;
use tassel_model::message;

use crate::contents::Contents;
use crate::{Format, Humanoid, NotHumanoid, Options, Result, humanoid};

/// What a file holds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Asset {
    /// The skeleton and its dynamics, with nodes in the file's order.
    pub description: Description,
    /// Its animations, in the file's order. Their skeleton has the description's nodes.
    pub clips: Vec<Clip>,
    /// The nodes at the top of the file's scene. Nodes outside the scene are loaded too, but not listed here.
    pub top_nodes: Vec<usize>,
    /// What was odd or left out, where motion could differ from what the author expects.
    pub warnings: Vec<String>,
    /// The kind of file.
    pub format: Format,
    /// How `description.humanoid` was detected, or why there is none. `None` where the file's own map is used.
    pub detection: Option<std::result::Result<Humanoid, NotHumanoid>>,
    /// The files on disk that it consists of: its own, and then the buffers and images that a glTF links.
    pub files: Vec<PathBuf>,
}

impl Asset {
    pub(crate) fn new(format: Format, contents: Contents, options: &Options) -> Result<Self> {
        let Contents { mut description, animations, top_nodes, mut warnings, linked_files } = contents;
        // A Unity clip names its nodes, but does not say where they are.
        let has_shape = format != Format::Unity || animations.is_empty();
        let detection = if has_shape && (options.detect || description.humanoid.is_empty()) {
            Some(humanoid::detect(&mut description, &animations, options, &mut warnings)?)
        } else {
            None
        };
        let warnings = message::fold(warnings);
        let is_top = |&node: &usize| description.nodes[node].parent.is_none();
        let top_nodes = top_nodes.unwrap_or_else(|| (0..description.nodes.len()).filter(is_top).collect());
        let skeleton = Arc::new(description.skeleton());
        let clips = animations.into_iter().map(|(name, tracks)| Clip::new(name, skeleton.clone(), tracks)).collect();
        Ok(Self { description, clips, top_nodes, warnings, format, detection, files: linked_files })
    }
}
