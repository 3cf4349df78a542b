//! The blend shape groups of VRM 0.x as expressions.

use std::collections::HashMap;

use serde_json::{Value, json};
use tassel_model::message::quoted;

use super::meshes::Meshes;
use crate::Result;
use crate::export::document::{append, index, inherit, items, object, text};

/// Each preset's name in 0.x and in 1.0. The last is new, and VRoid had a group of that name.
const PRESETS: [(&str, &str); 18] = [
    ("neutral", "neutral"),
    ("a", "aa"),
    ("i", "ih"),
    ("u", "ou"),
    ("e", "ee"),
    ("o", "oh"),
    ("blink", "blink"),
    ("blink_l", "blinkLeft"),
    ("blink_r", "blinkRight"),
    ("joy", "happy"),
    ("angry", "angry"),
    ("sorrow", "sad"),
    ("fun", "relaxed"),
    ("lookup", "lookUp"),
    ("lookdown", "lookDown"),
    ("lookleft", "lookLeft"),
    ("lookright", "lookRight"),
    ("surprised", "surprised"),
];

const COLORS: [(&str, &str); 5] = [
    ("_Color", "color"),
    ("_EmissionColor", "emissionColor"),
    ("_ShadeColor", "shadeColor"),
    ("_RimColor", "rimColor"),
    ("_OutlineColor", "outlineColor"),
];

pub(super) fn migrate(old: &Value, document: &Value, meshes: &mut Meshes, warnings: &mut Vec<String>) -> Result<Value> {
    let mut materials = HashMap::new();
    for (material, declared) in items(&document["materials"]).iter().enumerate() {
        let names = [&declared["name"], &old["materialProperties"][material]["name"]];
        for name in names.into_iter().filter_map(text) {
            materials.entry(name).or_insert(material);
        }
    }
    let preset_of =
        |name: &Value| PRESETS.iter().find(|(old, _)| text(name).is_some_and(|it| it.eq_ignore_ascii_case(old)));
    // A group without a preset stands for the one that it is named after, unless another group claims that.
    let mut groups: Vec<_> = items(&old["blendShapeMaster"]["blendShapeGroups"]).iter().enumerate().collect();
    groups.sort_by_key(|(_, group)| preset_of(&group["presetName"]).is_none());

    let mut new = json!({ "preset": {} });
    for (place, group) in groups.into_iter().filter(|(_, group)| group.is_object()) {
        let name = text(&group["name"]).or(text(&group["presetName"])).unwrap_or("expression");
        let mut warn =
            |what: String| warnings.push(format!("the expression {}: {what}, and is left out", quoted(name)));
        let mut expression = json!({ "isBinary": group["isBinary"] == true });
        inherit(&mut expression, group, "");
        for bind in items(&group["binds"]) {
            bind_morph(&mut expression, bind, meshes, &mut warn)?;
        }
        for value in items(&group["materialValues"]) {
            bind_material(&mut expression, value, &materials, &mut warn);
        }
        let preset = preset_of(&group["presetName"]).or(preset_of(&group["name"]));
        if let Some((_, preset)) = preset.filter(|(_, preset)| new["preset"][preset].is_null()) {
            new["preset"][preset] = expression;
            continue;
        }
        let mut free = name.to_owned();
        while !new["custom"][&free].is_null() || PRESETS.iter().any(|(_, preset)| *preset == free) {
            free = format!("{free}_{place}");
        }
        if free != name {
            warnings.push(format!("the expression {} is now {}, as its name is taken", quoted(name), quoted(&free)));
        }
        object(&mut new, "custom")[free] = expression;
    }
    Ok(new)
}

fn bind_morph(expression: &mut Value, bind: &Value, meshes: &mut Meshes, warn: &mut impl FnMut(String)) -> Result<()> {
    let is_there =
        |&(mesh, target): &(usize, usize)| meshes.has_target(mesh, target) && !meshes.nodes_of(mesh).is_empty();
    let Some((mesh, target)) = index(&bind["mesh"]).zip(index(&bind["index"])).filter(is_there) else {
        warn("a morph target is not there".into());
        return Ok(());
    };
    meshes.spend_binds(meshes.nodes_of(mesh).len())?;
    let weight = (bind["weight"].as_f64().unwrap_or(100.0) / 100.0).clamp(0.0, 1.0);
    for &node in meshes.nodes_of(mesh) {
        append(expression, "morphTargetBinds", json!({ "node": node, "index": target, "weight": weight }));
    }
    Ok(())
}

fn bind_material(expression: &mut Value, old: &Value, materials: &HashMap<&str, usize>, warn: &mut impl FnMut(String)) {
    let name = text(&old["materialName"]).unwrap_or_default();
    let Some(material) = materials.get(name) else {
        return warn(format!("the material {} is not there", quoted(name)));
    };
    let property = text(&old["propertyName"]).unwrap_or_default();
    let part = |part: usize, default: f64| old["targetValue"][part].as_f64().unwrap_or(default);
    if let Some((_, kind)) = COLORS.iter().find(|(known, _)| *known == property) {
        let color = [part(0, 0.0), part(1, 0.0), part(2, 0.0), part(3, 1.0)];
        let bind = json!({ "material": material, "type": kind, "targetValue": color });
        return append(expression, "materialColorBinds", bind);
    }
    let ([width, left], [height, bottom]) = match property {
        "_MainTex_ST" => ([part(0, 1.0), part(2, 0.0)], [part(1, 1.0), part(3, 0.0)]),
        "_MainTex_ST_S" => ([part(0, 1.0), part(2, 0.0)], [1.0, 0.0]),
        "_MainTex_ST_T" => ([1.0, 0.0], [part(1, 1.0), part(3, 0.0)]),
        // In 1.0 all of a material's textures move with its main one.
        _ if property.ends_with("_ST") && has_transform(expression, *material) => return,
        _ => return warn(format!("VRM 1.0 has no bind for {}", quoted(property))),
    };
    // Unity's V runs up, and glTF's down.
    let bind = json!({ "material": material, "scale": [width, height], "offset": [left, 1.0 - height - bottom] });
    append(expression, "textureTransformBinds", bind);
}

fn has_transform(expression: &Value, material: usize) -> bool {
    items(&expression["textureTransformBinds"]).last().is_some_and(|bind| bind["material"] == material)
}
