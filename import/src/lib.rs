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
//!
//! Each format has a feature, and all are on by default. A file whose format is left out is an error that names it.
//!
//! | Feature | What it adds |
//! | --- | --- |
//! | `gltf` | glTF, VRM and VRMA, and the module `mesh`. |
//! | `unity` | Unity's prefabs, scenes, packages and clips, and `load_mask`. |
//! | `fbx` | FBX, and the module `mesh`. It alone needs a C compiler, and does not build for `wasm32-unknown-unknown`. |
//! | `blend` | Blender's files. |
//! | `setup` | The module `setup`. |
//! | `bake` | The module `bake`, and `gltf`. |
//! | `export` | The module `export`, and `bake`. |

// The formats share helpers, and a build with only some formats calls only some of those.
#![cfg_attr(
    not(all(feature = "unity", feature = "fbx", feature = "blend", feature = "setup", feature = "export")),
    allow(dead_code)
)]

mod asset;
#[cfg(feature = "bake")]
pub mod bake;
#[cfg(feature = "blend")]
mod blend;
mod clip_reference;
mod contents;
mod error;
#[cfg(feature = "export")]
pub mod export;
#[cfg(feature = "fbx")]
mod fbx;
mod format;
#[cfg(feature = "gltf")]
mod gltf;
mod hierarchy;
mod humanoid;
mod load;
#[cfg(any(feature = "gltf", feature = "fbx"))]
pub mod mesh;
#[cfg(any(feature = "gltf", feature = "fbx"))]
mod mesh_builder;
mod options;
#[cfg(any(feature = "unity", feature = "setup"))]
mod physbone_fields;
#[cfg(feature = "setup")]
pub mod setup;
mod source;
mod suggest;
mod text;
#[cfg(feature = "unity")]
mod unity;

pub use asset::Asset;
pub use clip_reference::{LoadedClip, load_clip};
pub use error::{Error, Result};
pub use format::Format;
pub use load::{load, load_bytes, load_with};
pub use options::Options;
pub use tassel_humanoid::{Choice, Humanoid, NotHumanoid, Stance};
#[cfg(feature = "unity")]
pub use unity::load_mask;
