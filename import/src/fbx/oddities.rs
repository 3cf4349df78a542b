//! What an FBX holds that could make its motion differ here.

use tassel_model::message::listed;
use ufbx::{InheritMode, WarningType};

use super::skeleton::vector;

pub(super) fn of_constraints(scene: &ufbx::Scene) -> Option<String> {
    let count = scene.constraints.len();
    (count > 0).then(|| format!("{count} FBX constraints are left out: bake them into the animation before exporting"))
}

/// Damage that ufbx has worked round, and what a tree of plain transforms cannot hold.
pub(super) fn of_hierarchy(scene: &ufbx::Scene) -> Vec<String> {
    let mut warnings = Vec::new();
    for warning in &scene.metadata.warnings {
        let harm = match warning.type_ {
            WarningType::DuplicateObjectId => "objects share an id, so nodes may have the wrong parents or curves",
            WarningType::TruncatedArray => "an array is cut short, so keys may be missing",
            WarningType::UnsupportedVersion => "its version is unknown, so it may be misread",
            _ => continue,
        };
        warnings.push(format!("in the FBX file, {harm}"));
    }
    let inexact: Vec<&str> =
        scene.nodes.iter().filter(|node| has_inexact_scale(node)).map(|node| &*node.element.name).collect();
    if !inexact.is_empty() {
        let names = listed(inexact);
        warnings.push(format!(
            "these may be out of shape, as they do not inherit their parents' uneven scales plainly: {names}"
        ));
    }
    warnings
}

/// Maya's and 3ds Max's ways of inheriting a scale are the plain one's only where that is even or nothing is turned.
fn has_inexact_scale(node: &ufbx::Node) -> bool {
    let Some(parent) = &node.parent else { return false };
    let scale = vector(parent.local_transform.scale).abs();
    let is_uneven = scale.max_element() > 1.01 * scale.min_element();
    let is_turned = node.local_transform.rotation.w.abs() < 1.0 - 1e-6;
    node.original_inherit_mode != InheritMode::Normal && is_uneven && is_turned && !node.children.is_empty()
}
