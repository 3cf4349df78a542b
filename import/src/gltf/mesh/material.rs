//! Base colours and their images.

use std::collections::HashMap;

use glam::Affine2;

use crate::Result;
use crate::gltf::accessor::Accessors;
use crate::gltf::buffer::Unread;
use crate::gltf::json::Json;
use crate::mesh_builder::limits::MAX_IMAGE_BYTES;
use crate::mesh_builder::types::{Alpha, Material, Mesh};

/// Where a material's texture lies on a primitive.
#[derive(Default)]
pub(super) struct Mapping {
    /// Which `TEXCOORD` attribute.
    pub set: usize,
    pub transform: Affine2,
}

pub(super) struct Materials<'a> {
    materials: Vec<Json<'a>>,
    textures: Vec<Json<'a>>,
    images: Vec<Json<'a>>,
    /// The mesh's index for each of the file's images so far, unless it is absent.
    loaded: HashMap<usize, Option<usize>>,
    image_bytes: usize,
}

impl<'a> Materials<'a> {
    pub fn new(root: Json<'a>) -> Result<Self> {
        let materials = root.list("materials")?;
        let textures = root.list("textures")?;
        let images = root.list("images")?;
        Ok(Self { materials, textures, images, loaded: HashMap::new(), image_bytes: 0 })
    }

    /// The material of `primitive`, whose image is added to `mesh`.
    pub fn of(
        &mut self,
        primitive: Json,
        accessors: &mut Accessors<'a>,
        mesh: &mut Mesh,
    ) -> Result<(Material, Mapping)> {
        let mut material = Material::default();
        let mut mapping = Mapping::default();
        let Some(index) = optional_index(primitive, "material", self.materials.len(), "materials")? else {
            return Ok((material, mapping));
        };
        let declared = self.materials[index].object()?;
        material.double_sided = declared.flag("doubleSided")?;
        material.alpha = match declared.label("alphaMode") {
            "MASK" => Alpha::Mask(declared.number_or("alphaCutoff", 0.5)?),
            "BLEND" => Alpha::Blend,
            _ => Alpha::Opaque,
        };
        let older = declared.extension("KHR_materials_pbrSpecularGlossiness");
        let (body, factor, texture) = match (older, declared.get("pbrMetallicRoughness")) {
            (Some(body), _) => (body, "diffuseFactor", "diffuseTexture"),
            (None, Some(body)) => (body, "baseColorFactor", "baseColorTexture"),
            (None, None) => return Ok((material, mapping)),
        };
        material.base_color = body.numbers_or(factor, material.base_color)?;
        if let Some(reference) = body.get(texture) {
            mapping = mapping_of(reference)?;
            material.image = self.image(reference, accessors, mesh)?;
        }
        Ok((material, mapping))
    }

    fn image(&mut self, reference: Json, accessors: &mut Accessors<'a>, mesh: &mut Mesh) -> Result<Option<usize>> {
        let Some(texture) = optional_index(reference, "index", self.textures.len(), "textures")? else {
            return Ok(None);
        };
        let declared = self.textures[texture];
        let source = |owner| optional_index(owner, "source", self.images.len(), "images");
        // Where there are both, the plain image is one that any caller can decode.
        let index = match (source(declared)?, declared.extension("EXT_texture_webp")) {
            (None, Some(webp)) => source(webp)?,
            (plain, _) => plain,
        };
        let Some(index) = index else {
            let why = match declared.extension("KHR_texture_basisu") {
                Some(_) => "it is KTX2, which is not read: export it as PNG, JPEG or WebP",
                None => "it has no PNG, JPEG or WebP image",
            };
            mesh.warnings.push(format!("textures[{texture}]: it is left out, as {why}"));
            return Ok(None);
        };
        if let Some(&loaded) = self.loaded.get(&index) {
            return Ok(loaded);
        }
        let image = self.images[index];
        let bytes = match image.get("uri") {
            Some(uri) => accessors.buffers.image(uri).map(Vec::from).map_err(Unread::Absent),
            None => accessors.view(image.require("bufferView")?).map(Vec::from),
        };
        let loaded = match bytes {
            Ok(bytes) => {
                self.image_bytes += bytes.len();
                mesh.images.push(bytes);
                Some(mesh.images.len() - 1)
            }
            Err(Unread::Absent(reason)) => {
                mesh.warnings.push(format!("images[{index}]: it is left out, as {reason}"));
                None
            }
            Err(Unread::Damaged(error)) => return Err(error),
        };
        if self.image_bytes > MAX_IMAGE_BYTES {
            return Err(image.error(format!("together the images are over the limit of {MAX_IMAGE_BYTES} bytes")));
        }
        self.loaded.insert(index, loaded);
        Ok(loaded)
    }
}

fn optional_index(owner: Json, key: &str, length: usize, things: &str) -> Result<Option<usize>> {
    owner.object()?.get(key).map_or(Ok(None), |index| index.index_or_none(length, things))
}

fn mapping_of(reference: Json) -> Result<Mapping> {
    let set = reference.count_or("texCoord", 0)?;
    let Some(change) = reference.extension("KHR_texture_transform") else {
        return Ok(Mapping { set, ..Mapping::default() });
    };
    let scale = change.numbers_or("scale", [1.0; 2])?;
    let offset = change.numbers_or("offset", [0.0; 2])?;
    // V runs down, so glTF's anticlockwise turn is a negative one.
    let angle = -change.number_or("rotation", 0.0)?;
    let transform = Affine2::from_scale_angle_translation(scale.into(), angle, offset.into());
    Ok(Mapping { set: change.count_or("texCoord", set)?, transform })
}
