//! The material properties of VRM 0.x, which are those of Unity's shaders, as glTF materials.

use std::collections::BTreeSet;

use serde_json::Value;
use tassel_model::message::quoted;

use super::mtoon::{self, Alpha, Properties};
use crate::export::document::{declare, items, items_mut, text};

/// Shaders that the glTF material describes in full.
const PLAIN: [&str; 4] = ["", "VRM_USE_GLTFSHADER", "Standard", "UniGLTF/UniUnlit"];
/// How far 1.0 lets a material move in the order of drawing.
const MAX_QUEUE_OFFSET: i64 = 9;

/// `old` has an entry for each material.
pub(super) fn migrate(document: &mut Value, old: &[Value], warnings: &mut Vec<String>) {
    let textures = items(&document["textures"]).len();
    let all: Vec<Properties> = old.iter().map(|declared| Properties { declared, textures }).collect();
    let queues_of = |alpha| all.iter().filter(|it| it.alpha() == Some(alpha)).map(Properties::queue).collect();
    let [blended, writing_depth]: [BTreeSet<i64>; 2] = [Alpha::Blend, Alpha::BlendWithDepth].map(queues_of);

    let mut used = BTreeSet::new();
    for (material, properties) in items_mut(document, "materials").iter_mut().zip(&all) {
        let Some(alpha) = properties.alpha().filter(|_| material.is_object()) else {
            if !PLAIN.contains(&properties.shader()) {
                let name = quoted(text(&material["name"]).unwrap_or_default());
                let shader = quoted(properties.shader());
                warnings.push(format!("the material {name}: VRM 1.0 has no shader {shader}, so it is plain glTF"));
            }
            continue;
        };
        // Only the order of the queues is kept: blended ones count back from 0, and those that write depth up from it.
        let most = MAX_QUEUE_OFFSET as usize;
        let queue_offset = match alpha {
            Alpha::Opaque | Alpha::Cutout => 0,
            Alpha::Blend => -(blended.range(properties.queue()..).skip(1).take(most).count() as i64),
            Alpha::BlendWithDepth => writing_depth.range(..properties.queue()).take(most).count() as i64,
        };
        mtoon::write(material, properties, alpha, queue_offset, &mut used);
    }
    used.into_iter().for_each(|name| declare(document, name, true));
}
