//! Refuses what cannot be exported.

use tassel_model::check::label;
use tassel_model::description::{Description, Shape};
use tassel_model::skeleton::Skeleton;

use crate::{Error, Format, Result};

/// Refuses a format that cannot be exported, and says what to do. An export does this too; ask first to fail before
/// slow work.
pub fn check_format(format: Format) -> Result<()> {
    let remedy = match format {
        Format::Gltf => return Ok(()),
        Format::Fbx => "import it into Blender, save it as a GLB, and export that",
        Format::Blend => "save it from Blender as a GLB, and export that",
        Format::Unity | Format::UnityPackage => {
            "convert its model to a GLB, print its dynamics with `tassel setup`, and export the GLB with that setup"
        }
    };
    Err(Error::new(format!("only a glTF or a VRM can be exported, and this is in {format} format: {remedy}")))
}

/// `file` is what the source holds.
pub(super) fn description(description: &Description, file: &Description) -> Result<()> {
    tassel_model::check::description(description).map_err(Error::new)?;
    let skeleton = Skeleton::new(description, "the description").map_err(Error::new)?;
    let is_alike = |node: usize| description.nodes.get(node).is_some_and(|own| own.parent == file.nodes[node].parent);
    if let Some(node) = (0..file.nodes.len()).find(|&node| !is_alike(node)) {
        let cause = "the description lacks this node, or gives it another parent: it was loaded from another file";
        return Err(Error::at(format!("nodes[{node}]"), cause));
    }
    if skeleton.nodes.is_empty() {
        return Err(Error::new("there are no nodes to export"));
    }
    let unfitted = |place: String, kind: &str| {
        Err(Error::at(place, format!("VRM has no {kind}: replace them first, with `tassel::fit::springs`")))
    };
    if let Some(physbone) = description.physbones.first() {
        return unfitted(format!("the PhysBone on {}", skeleton.label(physbone.root)), "PhysBones");
    }
    if let Some(sheet) = description.sheets.first() {
        return unfitted(label("sheet", 0, &sheet.name), "sheets");
    }
    for (index, collider) in description.colliders.iter().enumerate() {
        if !matches!(collider.shape, Shape::Sphere { .. } | Shape::Capsule { .. } | Shape::Plane { .. }) {
            return unfitted(label("collider", index, &collider.name), "tapered capsules");
        }
    }
    Ok(())
}
