//! Why each humanoid bone went to its node, or why there are none.

use std::collections::BTreeMap;
use std::io::Write;

use anyhow::{Context, Result};
use serde::Serialize;
use tassel::description::HumanBone;
use tassel::import::Asset;
use tassel::pose::bend_directions;

use crate::model::Model;
use crate::output::{printable, quoted};

#[derive(Serialize)]
pub struct Detection<'a> {
    summary: String,
    choices: Vec<Choice<'a>>,
    /// Where each knee and elbow points when it bends, in the avatar's space.
    bend_directions: BTreeMap<&'static str, [f32; 3]>,
}

#[derive(Serialize)]
struct Choice<'a> {
    bone: &'static str,
    node: usize,
    name: &'a str,
    reason: &'a str,
}

impl<'a> Detection<'a> {
    pub fn new(asset: &'a Asset, model: &'a Model) -> Result<Self> {
        let description = model.rig.description();
        let summary = match &asset.detection {
            Some(Ok(found)) => {
                format!("detected; {}, facing {}, up {}", found.stance, direction(found.facing), direction(found.up))
            }
            _ if asset.description.humanoid.is_empty() && !description.humanoid.is_empty() => {
                "from the setup file".into()
            }
            Some(Err(refusal)) => refusal.to_string(),
            None if description.humanoid.is_empty() => {
                "not a humanoid: the file does not say where its nodes are".into()
            }
            None => "from the file's own map (--detect ignores it)".into(),
        };
        let reason = |bone: HumanBone, node: usize| match &asset.detection {
            _ if asset.description.humanoid.get(bone) != Some(node) => "set by the setup file",
            Some(Ok(found)) => {
                found.choices.iter().find(|choice| choice.bone == bone).map_or("", |choice| &choice.reason)
            }
            _ => "stored in the file",
        };
        let choice = |(bone, node): (HumanBone, usize)| Choice {
            bone: bone.name(),
            node,
            name: &description.nodes[node].name,
            reason: reason(bone, node),
        };
        let bends =
            bend_directions(description, model.animator.ik_pose.as_deref()).with_context(|| model.name.clone())?;
        Ok(Self {
            summary,
            choices: description.humanoid.iter().map(choice).collect(),
            bend_directions: bends.into_iter().map(|(bone, direction)| (bone.name(), direction)).collect(),
        })
    }

    pub fn write(&self, out: &mut impl Write) -> Result<()> {
        writeln!(out, "\nHumanoid: {}", printable(&self.summary))?;
        let names: Vec<String> = self.choices.iter().map(|choice| quoted(choice.name)).collect();
        let width = names.iter().map(|name| name.chars().count()).max().unwrap_or(0).min(48);
        for (Choice { bone, node, reason, .. }, name) in self.choices.iter().zip(names) {
            writeln!(out, "  {bone:<24} {node:>4} {name:<width$}  {}", printable(reason))?;
        }
        if !self.bend_directions.is_empty() {
            writeln!(out, "\nBend directions")?;
        }
        for (bone, &bend) in &self.bend_directions {
            writeln!(out, "  {bone:<24} {}", direction(bend))?;
        }
        Ok(())
    }
}

/// A unit vector, as the name of an axis if it is nearly one.
fn direction(vector: [f32; 3]) -> String {
    match vector.iter().zip(['X', 'Y', 'Z']).find(|(part, _)| part.abs() > 0.995) {
        Some((&part, axis)) => format!("{}{axis}", if part > 0.0 { '+' } else { '-' }),
        None => format!("({:.2}, {:.2}, {:.2})", vector[0], vector[1], vector[2]),
    }
}
