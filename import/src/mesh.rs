//! The triangles and base colours of a glTF, VRM, FBX or Unity file: enough to draw it from a world's skinning
//! matrices.
//!
//! ```no_run
//! let mut asset = tassel_import::load("avatar.vrm")?;
//! let mesh = tassel_import::mesh::load("avatar.vrm", &mut asset.description, &Default::default())?;
//! println!("{} triangles on {} joints", mesh.indices.len() / 3, asset.description.skin_joints.len());
//! # Ok::<(), tassel_import::Error>(())
//! ```

use std::path::Path;

use tassel_model::description::Description;

pub use crate::mesh_builder::types::{Alpha, Material, Mesh, Part, Vertex};
use crate::source::{Source, check_size, read_file, split_reference};
use crate::{Format, Options, Result};

/// Reads the meshes of the file that `description` was loaded from. A Unity file's are those of the FBX
/// models that it refers to. A `.blend`, or a format that the build lacks, gives an empty mesh.
///
/// A mesh without a skin is bound to its node, which is added to [`Description::skin_joints`]: compile the rig
/// afterwards.
pub fn load(path: impl AsRef<Path>, description: &mut Description, options: &Options) -> Result<Mesh> {
    let (path, entry) = split_reference(path.as_ref());
    let options = &options.with_entry(entry);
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
        #[cfg(feature = "gltf")]
        Format::Gltf => crate::gltf::mesh::read(source, description),
        #[cfg(feature = "fbx")]
        Format::Fbx => crate::fbx::mesh::read(source, description),
        #[cfg(all(feature = "unity", feature = "fbx"))]
        Format::Unity => crate::unity::mesh::read(source, description),
        #[cfg(all(feature = "unity", feature = "fbx"))]
        Format::UnityPackage => crate::unity::mesh::read_package(source, description),
        _ => Ok(Mesh::default()),
    }
}
