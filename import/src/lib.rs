//! Reads avatar files into tassel descriptions and clips.
//!
//! A file's format is told by its content. A damaged file gives an [`Error`] that names the file, the place and the
//! cause.
//!
//! ```no_run
//! let asset = tassel_import::load("avatar.vrm")?;
//! println!("{} springs, {} clips", asset.description.springs.len(), asset.clips.len());
//! # Ok::<(), tassel_import::Error>(())
//! ```

mod asset;
pub mod bake;
mod blend;
mod clip_reference;
mod error;
mod fbx;
mod format;
mod gltf;
mod hierarchy;
mod humanoid;
pub mod mesh;
mod physbone_fields;
pub mod setup;
mod source;
mod suggest;
mod unity;

use std::path::Path;

pub use asset::Asset;
pub use clip_reference::{LoadedClip, load_clip};
pub use error::{Error, Result};
pub use format::Format;
pub use tassel_humanoid::{Choice, Humanoid, NotHumanoid, Stance};
pub use unity::load_mask;

use asset::Contents;
use source::Source;

/// How a file is read.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// Ignores a bone map stored in the file, and detects one. Default false.
    pub detect: bool,
    /// The most bytes in a file, in each file that it refers to, and in an unpacked archive. Default 1 GiB.
    pub max_file_size: u64,
    /// The prefab, scene or model to load from a `.unitypackage`, by the end of its path, with or without the
    /// extension. `None`, the default, takes the prefab with the most PhysBones.
    pub package_entry: Option<String>,
}

impl Default for Options {
    fn default() -> Self {
        Self { detect: false, max_file_size: 1 << 30, package_entry: None }
    }
}

/// Reads the file at `path`. For a `.unitypackage`, `FILE#NAME` gives [`Options::package_entry`].
pub fn load(path: impl AsRef<Path>) -> Result<Asset> {
    load_with(path, &Options::default())
}

/// Reads the file at `path` with `options`.
pub fn load_with(path: impl AsRef<Path>, options: &Options) -> Result<Asset> {
    let (path, entry) = clip_reference::split(path.as_ref());
    let bytes = source::read_file(&path, options)?;
    if entry.is_some() && Format::of(&bytes) != Ok(Format::UnityPackage) {
        return Err(Error::new("only a .unitypackage has parts to choose with #NAME").in_file(path.display()));
    }
    let options =
        &Options { package_entry: entry.map(From::from).or(options.package_entry.clone()), ..options.clone() };
    read(&Source { bytes: &bytes, path: Some(&path), options }).map_err(|error| error.in_file(path.display()))
}

/// Reads a file that is in memory, without touching the disk. `name` stands for it in messages.
pub fn load_bytes(name: &str, bytes: &[u8], options: &Options) -> Result<Asset> {
    source::check_size(bytes.len() as u64, options)
        .and_then(|()| read(&Source { bytes, path: None, options }))
        .map_err(|error| error.in_file(name))
}

fn read(source: &Source) -> Result<Asset> {
    let format = Format::of(source.bytes)?;
    let contents: Contents = match format {
        Format::Gltf => gltf::read(source)?,
        Format::Unity => unity::read(source)?,
        Format::UnityPackage => unity::read_package(source)?,
        Format::Fbx => fbx::read(source)?,
        Format::Blend => blend::read(source)?,
    };
    Asset::new(format, contents, source.options)
}
