//! `[[twist]]`.

use tassel_model::description::{Axis, Dispersal, Twist};

use super::context::Context;
use super::types::Setup;
use super::value::{Table, Value};
use crate::Result;
use crate::hierarchy::label;

const KEYS: &[&str] = &[
    "root_bone",
    "end_bone",
    "extend_end_bone",
    "end_bone_direction",
    "disperse_mode",
    "weight_position",
    "joint_twist_amounts",
    "damping_curve",
    "mutable_bone_axes",
    "twist_from",
    "follow_through",
    "enabled",
];
const DIRECTIONS: &[(&str, Option<Axis>)] = &[
    ("from_parent", None),
    ("+x", Some(Axis::PositiveX)),
    ("-x", Some(Axis::NegativeX)),
    ("+y", Some(Axis::PositiveY)),
    ("-y", Some(Axis::NegativeY)),
    ("+z", Some(Axis::PositiveZ)),
    ("-z", Some(Axis::NegativeZ)),
];
/// The keys that only one mode reads, and that mode.
const MODE_KEYS: [(&str, &str); 3] =
    [("weight_position", "weighted"), ("joint_twist_amounts", "custom"), ("damping_curve", "custom")];

pub(super) fn read(section: Value, context: &Context, setup: &mut Setup) -> Result<()> {
    let table = section.table(KEYS)?;
    let nodes = &setup.description.nodes;
    let end = table.require("end_bone")?;
    let mut twist = Twist::new(context.names.node(table.require("root_bone")?)?, context.names.node(end)?);
    if twist.end != twist.root && !context.scales.hierarchy.descends(twist.end, twist.root) {
        let below = label(nodes, twist.end);
        let root = label(nodes, twist.root);
        return Err(end.error(format!("{below} does not descend from the root bone, {root}")));
    }
    table.set("extend_end_bone", &mut twist.extend_end, Value::flag)?;
    table.set("end_bone_direction", &mut twist.end_direction, |value| value.choice(DIRECTIONS))?;
    table.set("mutable_bone_axes", &mut twist.mutable_axes, Value::flag)?;
    table.set("twist_from", &mut twist.twist_from, |value| value.rotation().map(Some))?;
    table.set("follow_through", &mut twist.follow_through, Value::flag)?;
    table.set("enabled", &mut twist.enabled, Value::flag)?;

    let lineage = std::iter::successors(Some(twist.end), |&node| nodes[node].parent);
    let bones = lineage.take_while(|&node| node != twist.root).count() + 1;
    let mut mode = "even";
    table.set("disperse_mode", &mut mode, |value| value.choice(&["even", "weighted", "custom"].map(|m| (m, m))))?;
    twist.dispersal = match mode {
        "even" => Dispersal::Even,
        "weighted" => Dispersal::Weighted(table.get("weight_position").map_or(Ok(0.5), |at| at.within(0.0..=1.0))?),
        _ => custom(table, bones, twist.extend_end)?,
    };
    for (key, owner) in MODE_KEYS.into_iter().filter(|&(_, owner)| owner != mode) {
        let oddity = format!("it counts only if disperse_mode is \"{owner}\"");
        setup.warnings.extend(table.get(key).map(|value| value.warning(oddity)));
    }
    setup.description.twists.push(twist);
    Ok(())
}

fn custom(table: Table, bones: usize, is_extended: bool) -> Result<Dispersal> {
    match (table.get("joint_twist_amounts"), table.get("damping_curve")) {
        (None, Some(curve)) => curve.curve().map(Dispersal::Curve),
        (Some(list), None) => {
            let amounts = list.list()?.into_iter().map(Value::number).collect::<Result<Vec<_>>>()?;
            // An end that is not extended only gives an axis, so its amount may be left out.
            if amounts.len() == bones || (!is_extended && amounts.len() + 1 == bones) {
                return Ok(Dispersal::Custom(amounts));
            }
            Err(list.expected(&format!("an amount for each of the chain's {bones} bones")))
        }
        _ => Err(table.whole.error("\"custom\" needs either joint_twist_amounts or damping_curve")),
    }
}
