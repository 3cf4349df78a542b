//! Writes a glTF or a VRM as a VRM 1.0, with a description's springs in place of its own.
//!
//! ```no_run
//! use tassel_import::export::{ExportOptions, Exported};
//!
//! let mut description = tassel_import::load("avatar.vrm")?.description;
//! description.springs[0].joints.iter_mut().for_each(|joint| joint.stiffness *= 2.0);
//! let exported = Exported::new("avatar.vrm", &description, &ExportOptions::default())?;
//! exported.losses.iter().for_each(|loss| println!("{loss}"));
//! exported.save("stiffer.vrm")?;
//! # Ok::<(), tassel_import::Error>(())
//! ```

mod chains;
mod check;
mod colliders;
mod document;
mod first_clip;
mod free;
mod humanoid;
mod losses;
mod meta;
mod migrate;
mod nodes;
mod options;
mod own_clips;
mod springs;
mod stance;
mod t_pose;

use std::path::Path;

pub use check::check_format;
use document::Version;
use free::Free;
pub use options::ExportOptions;
use stance::Stance;
use tassel_model::description::Description;
use tassel_model::message::fold;

use crate::bake::output::Output;
use crate::bake::save_file;
use crate::gltf::parts::{self, Images};
use crate::hierarchy::{Hierarchy, label};
use crate::source::{Source, check_size, read_file, split_reference};
use crate::{Format, Result};

/// A VRM 1.0 file.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Exported {
    /// The file, which is a GLB.
    pub bytes: Vec<u8>,
    /// What the description has and VRM cannot hold.
    pub losses: Vec<String>,
    /// What was changed, made up or left out on the way, and what other programs will read differently.
    pub warnings: Vec<String>,
}

impl Exported {
    /// The file at `source` again, with the springs, colliders and bone map of `description`.
    ///
    /// The description starts with the file's nodes, and may add more. Linked files are embedded.
    ///
    /// # Errors
    /// If the file is no glTF or VRM, or the description is another file's or is damaged. Also if it has PhysBones,
    /// sheets or tapered capsules: `tassel::fit::springs` turns those into what VRM has.
    pub fn new(source: impl AsRef<Path>, description: &Description, options: &ExportOptions) -> Result<Self> {
        let (path, _) = split_reference(source.as_ref());
        let bytes = read_file(&path, &options.import)?;
        let source = Source { bytes: &bytes, path: Some(&path), options: &options.import };
        Self::of_source(&source, &path, description, options).map_err(|error| error.in_file(path.display()))
    }

    /// As [`Exported::new`], for a file that is in memory. It does not touch the disk. `name` stands for the file in
    /// messages, and names a model that has no name.
    pub fn from_bytes(name: &str, bytes: &[u8], description: &Description, options: &ExportOptions) -> Result<Self> {
        let source = Source { bytes, path: None, options: &options.import };
        check_size(bytes.len() as u64, &options.import)
            .and_then(|()| Self::of_source(&source, Path::new(name), description, options))
            .map_err(|error| error.in_file(name))
    }

    /// Writes the file. If that fails, an existing file at `path` is left as it was.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        save_file(path, &self.bytes)
    }

    fn of_source(source: &Source, name: &Path, description: &Description, options: &ExportOptions) -> Result<Self> {
        check_format(Format::of(source.bytes)?)?;
        let file = crate::gltf::read(source)?;
        check::description(description, &file.description)?;
        let mut parts = parts::read(source, Images::All)?;
        let mut warnings = std::mem::take(&mut parts.warnings);
        let mut output = Output::new(parts)?;
        let version = Version::of(&output.document);

        // From here on, `avatar` is what loading the new file will give.
        let mut avatar = description.clone();
        let stance = Stance::new(description, &output.document, version, &mut warnings)?;
        stance.apply(&mut avatar);
        let idle_springs = chains::separate(&mut avatar)?;
        let hierarchy = Hierarchy::new(&avatar.nodes, |node| label(&avatar.nodes, node))?;
        chains::steady_centers(&mut avatar, &hierarchy, &mut warnings);
        parts::warn_of_radii(&avatar, &hierarchy, &mut warnings);
        nodes::write(&mut output, &file.description.nodes, &avatar.nodes)?;
        nodes::warn_of_other_scenes(&output.document, &avatar, &hierarchy, &mut warnings);

        let free = Free::new(&avatar);
        let own_clip = options.clip.as_ref().and_then(|layer| first_clip::find_own(layer, &file, &output.document));
        own_clips::adjust(&mut output, source, description, &stance, &free, &mut warnings)?;
        match (&options.clip, own_clip) {
            (_, Some(index)) => output.list("animations")?[..=index].rotate_right(1),
            (Some(layer), None) => {
                let clip = first_clip::sample(layer, description, &mut warnings)?;
                clip.add(&mut output, &avatar.nodes, &stance, &free, &mut warnings)?;
            }
            (None, None) => {}
        }
        own_clips::remove_empty(&mut output.document, &mut warnings);

        migrate::to_version_1(&mut output.document, &avatar, &hierarchy, &mut warnings)?;
        if humanoid::write(&mut output.document, &avatar, &hierarchy, version, &mut warnings) {
            meta::complete(&mut output.document, name, options, &mut warnings);
        }
        springs::write(&mut output.document, &avatar, &mut warnings);
        output.merge_buffers()?;
        let losses = losses::list(description, &file.description, &idle_springs);
        Ok(Self { bytes: output.finish()?, losses, warnings: fold(warnings) })
    }
}
