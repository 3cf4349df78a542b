//! Writes motion into a model as a glTF clip, for tools that have no solver.
//!
//! ```no_run
//! use tassel_import::bake::{Baked, Motion};
//!
//! let asset = tassel_import::load("avatar.vrm")?;
//! let rest: Vec<_> = asset.description.nodes.iter().map(|node| node.rest).collect();
//! let motion = Motion::new("Still", 60.0, vec![rest; 120]);
//! Baked::new("avatar.vrm", &motion, &Default::default())?.save("baked.glb")?;
//! # Ok::<(), tassel_import::Error>(())
//! ```

pub(crate) mod clip;
mod motion;
pub(crate) mod output;
mod save;
pub(crate) mod skeleton;
pub(crate) mod strip;

use std::path::Path;

pub use motion::Motion;
use output::Output;
pub use save::save_file;
use tassel_model::description::Description;
use tassel_model::message::fold;

use crate::gltf::parts::{self, Images, Parts};
use crate::source::{Source, read_file, split_reference};
use crate::{Format, Options, Result, load_with};

/// A GLB whose first clip is a [`Motion`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Baked {
    /// The file.
    pub bytes: Vec<u8>,
    /// What could not be carried over.
    pub warnings: Vec<String>,
}

impl Baked {
    /// The file at `source` again, with `motion` in place of its springs and constraints.
    ///
    /// A glTF keeps everything else, and its linked files are embedded. Any other format keeps its nodes alone.
    pub fn new(source: impl AsRef<Path>, motion: &Motion, options: &Options) -> Result<Self> {
        let asset = load_with(&source, options)?;
        let (path, _) = split_reference(source.as_ref());
        let bake = || {
            if asset.format != Format::Gltf {
                let mut baked = Self::of_skeleton(&asset.description, motion)?;
                baked.warnings.push(format!("only the skeleton of a {} file is baked, without meshes", asset.format));
                return Ok(baked);
            }
            let source = Source { bytes: &read_file(&path, options)?, path: Some(&path), options };
            let mut parts = parts::read(&source, Images::Files)?;
            strip::dynamics(&mut parts.document);
            skeleton::replace_matrices(&mut parts.document, &asset.description.nodes);
            Self::of_parts(parts, &asset.description, motion)
        };
        bake().map_err(|error| error.in_file(path.display()))
    }

    /// The nodes of `description` with `motion`, for a model that has no file.
    pub fn of_skeleton(description: &Description, motion: &Motion) -> Result<Self> {
        let document = skeleton::document(&description.nodes)?;
        Self::of_parts(Parts { document, ..Parts::default() }, description, motion)
    }

    fn of_parts(mut parts: Parts, description: &Description, motion: &Motion) -> Result<Self> {
        let warnings = fold(std::mem::take(&mut parts.warnings));
        let mut output = Output::new(parts)?;
        clip::add(&mut output, &description.nodes, motion)?;
        Ok(Self { bytes: output.finish()?, warnings })
    }

    /// Writes the file. If that fails, an existing file at `path` is left as it was.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        save_file(path, &self.bytes)
    }
}
