//! One material of Unity's MToon or unlit shaders as `VRMC_materials_mtoon` and `KHR_materials_unlit`.

use std::collections::BTreeSet;
use std::f64::consts::TAU;

use serde_json::{Value, json};

use crate::bake::strip::remove;
use crate::export::document::{compact, extension, index, object, take_extension, text};

pub(super) const NAME: &str = "VRMC_materials_mtoon";
const UNLIT: &str = "KHR_materials_unlit";
const TRANSFORM: &str = "KHR_texture_transform";
const STRENGTH: &str = "KHR_materials_emissive_strength";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Alpha {
    Opaque,
    Cutout,
    Blend,
    BlendWithDepth,
}

/// An entry of `materialProperties`.
pub(super) struct Properties<'a> {
    pub declared: &'a Value,
    /// How many the file has.
    pub textures: usize,
}

impl Properties<'_> {
    pub fn shader(&self) -> &str {
        text(&self.declared["shader"]).unwrap_or_default()
    }

    /// `None` for a shader that is neither MToon nor one of VRM's unlit ones.
    pub fn alpha(&self) -> Option<Alpha> {
        let has = |keyword| self.declared["keywordMap"][keyword] == true;
        Some(match (self.shader(), index(&self.declared["floatProperties"]["_BlendMode"])) {
            ("VRM/UnlitCutout", _) | ("VRM/MToon", Some(1)) => Alpha::Cutout,
            ("VRM/UnlitTransparent", _) | ("VRM/MToon", Some(2)) => Alpha::Blend,
            ("VRM/UnlitTransparentZWrite", _) | ("VRM/MToon", Some(3)) => Alpha::BlendWithDepth,
            ("VRM/MToon", None) if has("_ALPHABLEND_ON") && self.float("_ZWrite", 0.0) == 1.0 => Alpha::BlendWithDepth,
            ("VRM/MToon", None) if has("_ALPHABLEND_ON") => Alpha::Blend,
            ("VRM/MToon", None) if has("_ALPHATEST_ON") => Alpha::Cutout,
            ("VRM/UnlitTexture" | "VRM/MToon", _) => Alpha::Opaque,
            _ => return None,
        })
    }

    /// Its place in Unity's order of drawing. −1 stands for the shader's own.
    pub fn queue(&self) -> i64 {
        let usual = if self.alpha() == Some(Alpha::BlendWithDepth) { 2501 } else { 3000 };
        index(&self.declared["renderQueue"]).map_or(usual, |queue| queue as i64)
    }

    fn float(&self, name: &str, default: f64) -> f64 {
        let value = self.declared["floatProperties"][name].as_f64();
        value.filter(|&value| (value as f32).is_finite()).unwrap_or(default)
    }

    fn vector<const N: usize>(&self, name: &str, default: [f64; N]) -> [f64; N] {
        let part = |part: usize| self.declared["vectorProperties"][name][part].as_f64();
        std::array::from_fn(|place| part(place).filter(|&value| (value as f32).is_finite()).unwrap_or(default[place]))
    }

    /// Unity stores sRGB, and glTF linear light.
    fn color(&self, name: &str, default: [f64; 3]) -> [f64; 3] {
        let linear = |part: f64| if part <= 0.04045 { part / 12.92 } else { ((part + 0.055) / 1.055).powf(2.4) };
        self.vector(name, default).map(|part| linear(part.clamp(0.0, 1.0)).min(1.0))
    }

    fn texture_index(&self, name: &str) -> Option<usize> {
        index(&self.declared["textureProperties"][name]).filter(|&texture| texture < self.textures)
    }

    /// All textures but the matcap are placed as the main one is. Unity's V runs up, and glTF's down.
    fn transform(&self) -> Option<Value> {
        let placed = self.vector("_MainTex", [0.0, 0.0, 1.0, 1.0]);
        let [left, bottom, width, height] = placed;
        (placed != [0.0, 0.0, 1.0, 1.0])
            .then(|| json!({ "offset": [left, 1.0 - height - bottom], "scale": [width, height] }))
    }

    fn texture(&self, name: &str) -> Option<Value> {
        let extensions = self.transform().map(|transform| json!({ TRANSFORM: transform }));
        Some(compact(json!({ "index": self.texture_index(name)?, "extensions": extensions })))
    }
}

/// `used` gets the names of the extensions that it needs.
pub(super) fn write(material: &mut Value, old: &Properties, alpha: Alpha, queue: i64, used: &mut BTreeSet<&str>) {
    let [red, green, blue] = old.color("_Color", [1.0; 3]);
    let opacity = old.vector("_Color", [1.0; 4])[3].clamp(0.0, 1.0);
    let base = object(material, "pbrMetallicRoughness");
    base["baseColorFactor"] = json!([red, green, blue, opacity]);
    if let Some(texture) = old.texture("_MainTex") {
        base["baseColorTexture"] = texture;
    }
    remove(material, "alphaCutoff");
    material["alphaMode"] = match alpha {
        Alpha::Opaque => "OPAQUE".into(),
        Alpha::Cutout => "MASK".into(),
        Alpha::Blend | Alpha::BlendWithDepth => "BLEND".into(),
    };
    if alpha == Alpha::Cutout {
        material["alphaCutoff"] = old.float("_Cutoff", 0.5).max(0.0).into();
    }
    // A player without MToon shows it unlit.
    extension(material, UNLIT);
    used.insert(UNLIT);
    used.extend(old.transform().map(|_| TRANSFORM));

    let mut toon = if old.shader() == "VRM/MToon" {
        write_surface(material, old, used);
        shading(old)
    } else if alpha == Alpha::BlendWithDepth {
        // Only MToon can blend and write depth. With a shade that is its colour, it looks unlit.
        json!({ "shadeColorFactor": [red, green, blue], "shadeMultiplyTexture": old.texture("_MainTex") })
    } else {
        return;
    };
    toon["specVersion"] = "1.0".into();
    toon["transparentWithZWrite"] = (alpha == Alpha::BlendWithDepth).into();
    toon["renderQueueOffsetNumber"] = queue.into();
    *extension(material, NAME) = compact(toon);
    used.insert(NAME);
}

/// What MToon 1.0 takes from the glTF material.
fn write_surface(material: &mut Value, old: &Properties, used: &mut BTreeSet<&str>) {
    // glTF cannot cull front faces alone.
    material["doubleSided"] = (old.float("_CullMode", 2.0) != 2.0).into();
    if let Some(mut normals) = old.texture("_BumpMap") {
        normals["scale"] = old.float("_BumpScale", 1.0).into();
        material["normalTexture"] = normals;
    }
    if let Some(texture) = old.texture("_EmissionMap") {
        material["emissiveTexture"] = texture;
    }
    // Emission alone is linear already, and may be brighter than white.
    let emission = old.vector("_EmissionColor", [0.0; 3]);
    let strength = emission.into_iter().fold(1.0, f64::max);
    material["emissiveFactor"] = json!(emission.map(|part| part.max(0.0) / strength));
    take_extension(material, STRENGTH);
    if strength > 1.0 {
        extension(material, STRENGTH)["emissiveStrength"] = strength.into();
        used.insert(STRENGTH);
    }
}

fn shading(old: &Properties) -> Value {
    // Light fades into shade between two cosines. 0.x gives the lower, and how far the upper has come down from 1.
    // 1.0 gives their middle, negated, and 1 less half their distance.
    let lower = old.float("_ShadeShift", 0.0);
    let upper = 1.0 + (lower - 1.0) * old.float("_ShadeToony", 0.9);
    // An outline was in centimetres, or in hundredths of half the screen's height.
    let (outline, unit) = match old.float("_OutlineWidthMode", 0.0) {
        1.0 => ("worldCoordinates", 0.01),
        2.0 => ("screenCoordinates", 0.005),
        _ => ("none", 0.01),
    };
    let is_outline_lit = old.float("_OutlineColorMode", 0.0) == 1.0;
    let share = |name, default| old.float(name, default).clamp(0.0, 1.0);
    let matcap = old.texture_index("_SphereAdd");
    json!({
        "shadeColorFactor": old.color("_ShadeColor", [0.97, 0.81, 0.86]),
        // 0.x looked right without one, and 1.0 would show a blank shade.
        "shadeMultiplyTexture": old.texture("_ShadeTexture").or_else(|| old.texture("_MainTex")),
        "shadingShiftFactor": (-0.5 * (lower + upper)).clamp(-1.0, 1.0),
        "shadingToonyFactor": (1.0 - 0.5 * (upper - lower)).clamp(0.0, 1.0),
        "giEqualizationFactor": 1.0 - share("_IndirectLightIntensity", 0.1),
        "matcapFactor": vec![u8::from(matcap.is_some()); 3],
        "matcapTexture": matcap.map(|index| json!({ "index": index })),
        "parametricRimColorFactor": old.color("_RimColor", [0.0; 3]),
        "parametricRimFresnelPowerFactor": old.float("_RimFresnelPower", 1.0).max(0.0),
        "parametricRimLiftFactor": old.float("_RimLift", 0.0),
        "rimMultiplyTexture": old.texture("_RimTexture"),
        "rimLightingMixFactor": share("_RimLightingMix", 0.0),
        "outlineWidthMode": outline,
        "outlineWidthFactor": old.float("_OutlineWidth", 0.0).max(0.0) * unit,
        "outlineWidthMultiplyTexture": old.texture("_OutlineWidthTexture"),
        "outlineColorFactor": old.color("_OutlineColor", [0.0; 3]),
        "outlineLightingMixFactor": if is_outline_lit { share("_OutlineLightingMix", 1.0) } else { 0.0 },
        "uvAnimationMaskTexture": old.texture("_UvAnimMaskTexture"),
        "uvAnimationScrollXSpeedFactor": old.float("_UvAnimScrollX", 0.0),
        "uvAnimationScrollYSpeedFactor": 0.0 - old.float("_UvAnimScrollY", 0.0),
        // It was in turns a second.
        "uvAnimationRotationSpeedFactor": TAU * old.float("_UvAnimRotation", 0.0),
    })
}
