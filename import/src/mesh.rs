//! The triangles and base colours of a glTF or VRM file: enough to draw it from a world's skinning matrices.
//!
//! ```no_run
//! let mut asset = tassel_import::load("avatar.vrm")?;
//! let mesh = tassel_import::mesh::load("avatar.vrm", &mut asset.description, &Default::default())?;
//! println!("{} triangles on {} joints", mesh.indices.len() / 3, asset.description.skin_joints.len());
//! # Ok::<(), tassel_import::Error>(())
//! ```

use std::ops::Range;
use std::path::Path;

use bytemuck::{Pod, Zeroable};
use tassel_model::description::Description;

use crate::source::{Source, check_size, read_file};
use crate::{Format, Options, Result, clip_reference, gltf};

/// Every triangle of a file's scene, in one pair of buffers.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Mesh {
    /// The vertices of all parts.
    pub vertices: Vec<Vertex>,
    /// Three for each triangle, anticlockwise from the front when the model is at rest.
    pub indices: Vec<u32>,
    /// The runs of `indices` that share a material, in the file's order.
    pub parts: Vec<Part>,
    /// The images that parts use, still encoded: usually PNG or JPEG, in sRGB.
    pub images: Vec<Vec<u8>>,
    /// What was left out, and why.
    pub warnings: Vec<String>,
}

/// A skinned vertex. Its place on the avatar is the weighted sum of its joints' matrices, times `position`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    /// In the mesh's space.
    pub position: [f32; 3],
    /// In the mesh's space.
    pub normal: [f32; 3],
    /// On the base colour texture, from its top left.
    pub uv: [f32; 2],
    /// Linear RGBA, which multiplies the material's.
    pub color: [f32; 4],
    /// Indices into [`Description::skin_joints`].
    pub joints: [u32; 4],
    /// They add up to 1, and the heaviest is first.
    pub weights: [f32; 4],
}

/// Triangles that share a material.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Part {
    /// A range of [`Mesh::indices`].
    pub indices: Range<u32>,
    /// How they look.
    pub material: Material,
}

impl Part {
    /// The triangles in this range of indices.
    pub fn new(indices: Range<u32>, material: Material) -> Self {
        Self { indices, material }
    }
}

/// The unlit side of a material.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Material {
    /// Linear RGBA. Default white.
    pub base_color: [f32; 4],
    /// An index into [`Mesh::images`], of a texture that multiplies the colour.
    pub image: Option<usize>,
    /// Default opaque.
    pub alpha: Alpha,
    /// Whether back faces show. Default false.
    pub double_sided: bool,
}

impl Default for Material {
    fn default() -> Self {
        Self { base_color: [1.0; 4], image: None, alpha: Alpha::Opaque, double_sided: false }
    }
}

/// What a material's alpha means.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Alpha {
    /// Nothing.
    Opaque,
    /// The surface is there where alpha reaches this cutoff.
    Mask(f32),
    /// The surface's share of the picture.
    Blend,
}

/// Reads the meshes of the file that `description` was loaded from. Formats other than glTF give an empty mesh.
///
/// A mesh without a skin is bound to its node, which is added to [`Description::skin_joints`]: compile the rig
/// afterwards.
pub fn load(path: impl AsRef<Path>, description: &mut Description, options: &Options) -> Result<Mesh> {
    let (path, _) = clip_reference::split(path.as_ref());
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
        Format::Gltf => gltf::meshes::read(source, description),
        _ => Ok(Mesh::default()),
    }
}
