//! `VRMC_node_constraint`.

use tassel_model::description::{Axis, Constraint, ConstraintKind};

use super::json::Json;
use crate::Result;
use crate::contents::Contents;
use crate::hierarchy::label;
use crate::text::quoted;

const ROLL_AXES: [(&str, Axis); 3] = [("X", Axis::PositiveX), ("Y", Axis::PositiveY), ("Z", Axis::PositiveZ)];
const AIM_AXES: [(&str, Axis); 6] = [
    ("PositiveX", Axis::PositiveX),
    ("NegativeX", Axis::NegativeX),
    ("PositiveY", Axis::PositiveY),
    ("NegativeY", Axis::NegativeY),
    ("PositiveZ", Axis::PositiveZ),
    ("NegativeZ", Axis::NegativeZ),
];

pub(super) fn read(declared: &[Json], contents: &mut Contents) -> Result<()> {
    let Contents { description, warnings, .. } = contents;
    for (node, declaration) in declared.iter().enumerate() {
        let Some(extension) = declaration.extension("VRMC_node_constraint") else { continue };
        let mut warn = |oddity: &str| warnings.push(format!("{}: {oddity}", label(&description.nodes, node)));
        let member = |kind| extension.get("constraint")?.get(kind);
        if ["roll", "aim", "rotation"].into_iter().filter_map(member).count() > 1 {
            warn("its constraint is of several kinds, and only the first of roll, aim and rotation is read");
        }
        let (body, kind) = if let Some(roll) = member("roll") {
            (roll, ConstraintKind::Roll(axis(roll.require("rollAxis")?, &ROLL_AXES)?))
        } else if let Some(aim) = member("aim") {
            (aim, ConstraintKind::Aim(axis(aim.require("aimAxis")?, &AIM_AXES)?))
        } else if let Some(rotation) = member("rotation") {
            (rotation, ConstraintKind::Rotation)
        } else {
            warn("its constraint is not a roll, an aim or a rotation, and is left out");
            continue;
        };
        let source = body.object()?.get("source").map(|source| source.index_or_none(declared.len(), "nodes"));
        let Some(source) = source.transpose()?.flatten() else {
            warn("its constraint has no source, and is left out");
            continue;
        };
        if source == node {
            return Err(body.error("the node is its own source: the constraint forms a cycle"));
        }
        let mut constraint = Constraint::new(node, source, kind);
        let weight = body.number_or("weight", 1.0)?;
        constraint.weight = weight.clamp(0.0, 1.0);
        if constraint.weight != weight {
            warn(&format!("its constraint's weight of {weight} is clamped to 0–1"));
        }
        description.constraints.push(constraint);
    }
    Ok(())
}

fn axis(name: Json, axes: &[(&str, Axis)]) -> Result<Axis> {
    let text = name.text()?;
    axes.iter().find(|(known, _)| *known == text).map(|&(_, axis)| axis).ok_or_else(|| {
        let known: Vec<_> = axes.iter().map(|&(known, _)| known).collect();
        name.error(format!("{} is not one of {}", quoted(text), known.join(", ")))
    })
}
