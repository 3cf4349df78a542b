//! The triangles and base colours of a glTF or VRM file: enough to draw it from a world's skinning matrices.
//!
//! ```no_run
//! let mut asset = tassel_import::load("avatar.vrm")?;
//! let mesh = tassel_import::mesh::load("avatar.vrm", &mut asset.description, &Default::default())?;
//! println!("{} triangles on {} joints", mesh.indices.len() / 3, asset.description.skin_joints.len());
//! # Ok::<(), tassel_import::Error>(())
//! ```

use std::path::Path;

use tassel_model::description::Description;

pub use crate::gltf::mesh::types::{Alpha, Material, Mesh, Part, Vertex};
use crate::source::{Source, check_size, read_file, split_reference};
use crate::{Format, Options, Result, gltf};

/// Reads the meshes of the file that `description` was loaded from. Formats other than glTF give an empty mesh.
///
/// A mesh without a skin is bound to its node, which is added to [`Description::skin_joints`]: compile the rig
/// afterwards.
pub fn load(path: impl AsRef<Path>, description: &mut Description, options: &Options) -> Result<Mesh> {
    let (path, _) = split_reference(path.as_ref());
    let bytes = read_file(&path, options)?;
    read(&Source { bytes: &bytes, path: Some(&path), options }, description)
        .map_err(|error| error.in_file(path.display()))
}

/// As [`load`], for a file that is in memory. `name` stands for it in messages.
pub fn load_bytes(name: &str, bytes: &[u8], description: &mut Description, options: &Options) -> Result<Mesh> {
    check_size(bytes.len() as u64, options)
        .and_then(|()| read(&Source { bytes, path: None, options }, description))
        .map_err(|error| error.in_file(name))
}

fn read(source: &Source, description: &mut Description) -> Result<Mesh> {
    match Format::of(source.bytes)? {
        Format::Gltf => gltf::mesh::read(source, description),
        _ => Ok(Mesh::default()),
    }
}
