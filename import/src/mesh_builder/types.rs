//! What the mesh reader gives.

use std::ops::Range;
use std::path::PathBuf;

use bytemuck::{Pod, Zeroable};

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
    /// The images that parts use, still encoded: usually PNG, JPEG or WebP, in sRGB.
    pub images: Vec<Vec<u8>>,
    /// What was left out, and why.
    pub warnings: Vec<String>,
    /// The image files that an FBX or a Unity file led to. A glTF's are in [`Asset::files`](crate::Asset::files).
    pub files: Vec<PathBuf>,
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
    /// Indices into [`Description::skin_joints`](tassel_model::description::Description::skin_joints).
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
    /// Numbers, from 0, the materials of an FBX or a Unity file whose colour says nothing: their texture is left out,
    /// or the whole scene has one colour. A preview can give each its own.
    pub placeholder: Option<usize>,
}

impl Default for Material {
    fn default() -> Self {
        Self { base_color: [1.0; 4], image: None, alpha: Alpha::Opaque, double_sided: false, placeholder: None }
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
