//! What a format's reader returns.

use std::path::PathBuf;

use tassel_model::clip::Track;
use tassel_model::description::Description;

/// A file as it was read. Its nodes form a forest, within the limits on count and depth.
#[derive(Debug, Default)]
pub(crate) struct Contents {
    /// Its `humanoid` is the map that the file stores, if any.
    pub description: Description,
    /// Each clip's name and tracks.
    pub animations: Vec<(String, Vec<Track>)>,
    /// `None` stands for every node without a parent.
    pub top_nodes: Option<Vec<usize>>,
    pub warnings: Vec<String>,
    /// Other files that belong to it, whether or not they were needed.
    pub linked_files: Vec<PathBuf>,
}
