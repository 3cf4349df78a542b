//! The base colours of Unity's materials, by the properties that most shaders share.

use std::collections::HashMap;

use glam::{Affine2, Vec2};

use crate::mesh_builder::images::{Image, Images};
use crate::mesh_builder::types::{Alpha, Material};
use crate::mesh_builder::{Builder, Look};
use crate::text::{decode_lines, quoted};
use crate::unity::documents;
use crate::unity::field::{Field, Reference};
use crate::unity::library::Library;
use crate::{Error, Format, Result};

const CLASS: u32 = 21;
/// The id of the material in a `.mat` file.
const MAIN_ID: i64 = 2_100_000;
/// Unity's `BlendMode.OneMinusSrcAlpha`.
const BLENDS: f32 = 10.0;

/// The guid of the `.mat` file that `reference` names. A model's own materials have none.
pub(super) fn guid_of(reference: Field<'_>) -> Option<&str> {
    let is_asset = reference.label("type") != "3";
    if let Ok(Reference::External(MAIN_ID, guid)) = reference.reference() { is_asset.then_some(guid) } else { None }
}

/// Each file is read once. Both maps are by guid, and hold the builder's indices.
#[derive(Default)]
pub(super) struct Materials {
    looks: HashMap<String, Option<usize>>,
    images: HashMap<String, Option<usize>>,
}

impl Materials {
    /// The index of the material's look in `builder`. If there is none, that has a warning.
    pub fn look(&mut self, guid: &str, library: &mut Library, builder: &mut Builder) -> Option<usize> {
        if !self.looks.contains_key(guid) {
            let look = self.read(guid, library, builder).map_err(|error| {
                let guid = quoted(guid);
                builder.warnings.push(format!("the model's own material stands in for that of guid {guid}: {error}"));
            });
            self.looks.insert(guid.into(), look.ok().map(|look| builder.add_look(look)));
        }
        self.looks[guid]
    }

    fn read(&mut self, guid: &str, library: &mut Library, builder: &mut Builder) -> Result<Look> {
        let bytes = library.stored(guid, false)?.and_then(|stored| stored.bytes);
        let bytes = bytes.filter(|bytes| Format::of(bytes) == Ok(Format::Unity));
        let text = decode_lines(&bytes.ok_or_else(|| Error::new("it is absent, or was not saved as text"))?);
        let documents = documents::split(&text)?;
        let document = documents.iter().find(|document| document.class == CLASS);
        let document = document.ok_or_else(|| Error::new("it is no material"))?;
        library.spend(document.values())?;
        let fields = document.fields()?;
        let fields = Field::alone(&fields);
        let saved = fields.require("m_SavedProperties")?;

        let mut material = Material { alpha: alpha(fields, saved), ..Material::default() };
        material.double_sided = number(saved, &["_Cull", "_CullMode", "_Culling"]) == Some(0.0);
        if let Some(color) = properties(saved, "m_Colors", &["_Color", "_BaseColor"]).next() {
            let part = |key| Ok::<_, Error>(color.require(key)?.number()?.clamp(0.0, 1.0));
            material.base_color = [linear(part("r")?), linear(part("g")?), linear(part("b")?), part("a")?];
        }
        let mut look = Look { material, ..Look::default() };
        for texture in properties(saved, "m_TexEnvs", &["_MainTex", "_BaseMap", "_BaseColorMap"]) {
            let Reference::External(_, guid) = texture.require("m_Texture")?.reference()? else { continue };
            let pair = |key, usual| texture.get(key).map_or(Ok(usual), |pair| pair.parts(usual)).map(Vec2::from);
            let scale = pair("m_Scale", [1.0; 2])?;
            look.uv_transform = Affine2::from_translation(pair("m_Offset", [0.0; 2])?) * Affine2::from_scale(scale);
            look.material.image = self.image(guid, library, builder);
            look.lacks_image = look.material.image.is_none();
            break;
        }
        Ok(look)
    }

    fn image(&mut self, guid: &str, library: &Library, builder: &mut Builder) -> Option<usize> {
        *self.images.entry(guid.into()).or_insert_with(|| {
            let warn =
                |why| builder.warnings.push(format!("the texture of guid {} is left out, as {why}", quoted(guid)));
            fetch(guid, library, &mut builder.images).map_err(warn).ok()
        })
    }
}

fn fetch(guid: &str, library: &Library, images: &mut Images) -> Image {
    match (library.path(guid).filter(|path| path.is_file()), library.packed_image(guid)) {
        (Some(path), _) => images.add_file(path),
        (None, Some(bytes)) => images.add(bytes),
        (None, None) => Err("it is absent, or not a PNG or a JPEG".into()),
    }
}

/// The values that `list` has under these names, in their order.
fn properties<'a>(saved: Field<'a>, list: &str, names: &[&str]) -> impl Iterator<Item = Field<'a>> {
    let entries = saved.list(list).unwrap_or_default();
    names.iter().filter_map(move |name| entries.iter().find_map(|entry| entry.get(name)))
}

fn number(saved: Field, names: &[&str]) -> Option<f32> {
    properties(saved, "m_Floats", names).next()?.number().ok()
}

/// The shader decides, and is not at hand. Its editor leaves these signs in the material.
fn alpha(fields: Field, saved: Field) -> Alpha {
    let queue = fields.get("m_CustomRenderQueue").and_then(|queue| queue.whole().ok()).unwrap_or(-1);
    let is_cut = (2450..=2500).contains(&queue) || number(saved, &["_AlphaToMask", "_AlphaClip"]) == Some(1.0);
    if number(saved, &["_DstBlend"]) == Some(BLENDS) || queue > 2500 {
        Alpha::Blend
    } else if is_cut {
        Alpha::Mask(number(saved, &["_Cutoff"]).unwrap_or(0.5))
    } else {
        Alpha::Opaque
    }
}

/// From sRGB, in which Unity stores colours.
fn linear(part: f32) -> f32 {
    if part <= 0.04045 { part / 12.92 } else { ((part + 0.055) / 1.055).powf(2.4) }
}
