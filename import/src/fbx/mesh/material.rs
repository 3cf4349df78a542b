//! Base colours.

use std::collections::HashMap;

use glam::Affine2;

use super::texture::{Surroundings, Textures};
use crate::mesh_builder::types::{Alpha, Material};
use crate::mesh_builder::{Builder, Look};

/// What exporters give a surface without a material.
const GREY: f32 = 0.8;
/// A longer name is not looked up, since each of many parts would read it again.
pub(super) const MAX_NAME: usize = 256;

pub(super) struct Materials<'a> {
    textures: Textures<'a>,
    /// The builder's index for each material so far, by ufbx's.
    looks: HashMap<Option<u32>, usize>,
}

impl<'a> Materials<'a> {
    pub fn new(scene: &'a ufbx::Scene, surroundings: Surroundings<'a>) -> Self {
        Self { textures: Textures::new(scene, surroundings), looks: HashMap::new() }
    }

    /// The index of the material's look in `builder`.
    pub fn look(&mut self, material: Option<&'a ufbx::Material>, builder: &mut Builder) -> usize {
        *self.looks.entry(material.map(|material| material.element.typed_id)).or_insert_with(|| {
            let look = read(material, &mut self.textures, builder);
            builder.add_look(look)
        })
    }

    /// The coordinates that the material's texture names, or else the mesh's first.
    pub fn uvs<'m>(material: Option<&ufbx::Material>, mesh: &'m ufbx::Mesh) -> &'m ufbx::VertexVec2 {
        let texture = material.and_then(base_texture).filter(|texture| texture.uv_set.len() <= MAX_NAME);
        let named = texture.and_then(|texture| mesh.uv_sets.iter().find(|set| *set.name == *texture.uv_set));
        named.map_or(&mesh.vertex_uv, |set| &set.vertex_uv)
    }
}

fn read<'a>(source: Option<&'a ufbx::Material>, textures: &mut Textures<'a>, builder: &mut Builder) -> Look {
    // FBX's materials say nothing of back faces, and the tools that write it show them.
    let material = Material { base_color: [GREY, GREY, GREY, 1.0], double_sided: true, ..Material::default() };
    let mut look = Look { material, ..Look::default() };
    let Some(source) = source else { return look };
    if let Some(map) = base_maps(source).into_iter().find(|map| map.has_value) {
        let ufbx::Vec4 { x, y, z, .. } = map.value_vec4;
        look.material.base_color = [x, y, z, 1.0].map(|part| if part > 0.0 { part.min(1.0) as f32 } else { 0.0 });
    }
    if let Some(texture) = base_texture(source) {
        look.material.image = textures.image(texture, builder);
        look.lacks_image = look.material.image.is_none();
        let m = &texture.texture_to_uv;
        look.uv_transform = Affine2::from_cols_array(&[m.m00, m.m10, m.m01, m.m11, m.m03, m.m13].map(|x| x as f32));
    }
    if look.material.image.is_some() {
        // A texture takes the colour's place, and does not multiply it.
        look.material.base_color = [1.0; 4];
        let clear = [&source.pbr.opacity, &source.fbx.transparency_color, &source.fbx.transparency_factor];
        if clear.iter().any(|map| map.texture.is_some()) {
            look.material.alpha = Alpha::Mask(0.5);
        }
    }
    // Exporters disagree on what the transparency's colour and factor mean, but not on this.
    let opacity = source.element.props.find_prop("Opacity").map(|opacity| opacity.value_vec4.x as f32);
    if let Some(opacity) = opacity.filter(|&opacity| opacity > 0.0 && opacity < 1.0) {
        look.material.base_color[3] = opacity;
        look.material.alpha = Alpha::Blend;
    }
    look
}

fn base_maps(material: &ufbx::Material) -> [&ufbx::MaterialMap; 2] {
    [&material.pbr.base_color, &material.fbx.diffuse_color]
}

/// Of a texture with layers or a shader, the first that is an image.
fn base_texture(material: &ufbx::Material) -> Option<&ufbx::Texture> {
    let texture = base_maps(material).into_iter().find_map(|map| map.texture.as_deref())?;
    Some(texture.file_textures.first().map_or(texture, |file| file))
}
