//! What an export is told besides its model.

use tassel_model::animator::Layer;

use crate::Options;

/// What an export is told besides its model.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ExportOptions {
    /// The model's name. `None`, the default, keeps the one that it has, or takes the file's.
    pub name: Option<String>,
    /// The authors of a model that names none. Those that a VRM names are never replaced.
    pub authors: Vec<String>,
    /// A layer that is played alone on the model, and written as the file's first clip. Default none.
    pub clip: Option<Layer>,
    /// How the source is read.
    pub import: Options,
}
