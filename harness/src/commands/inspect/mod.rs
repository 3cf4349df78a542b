//! `tassel inspect`: what a file holds, and what is wrong with it.

mod dynamics;
mod humanoid;
mod sheets;
mod springs;
mod vrchat;

use std::collections::BTreeMap;
use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use serde::Serialize;
use tassel::Settings;
use tassel::import::Asset;

use self::springs::SpringSettings;
use crate::model::{Idle, Model, SetupAndClip, Source, read_asset};
use crate::output::{self, counted, heading, printable, quoted};

#[derive(Args)]
pub struct Inspect {
    /// An avatar, rig or clip file
    file: PathBuf,
    #[command(flatten)]
    setup_and_clip: SetupAndClip,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Detect the humanoid bones, even if the file stores a map
    #[arg(long)]
    detect: bool,
}

/// Scripts depend on these keys.
#[derive(Serialize)]
struct Report<'a> {
    nodes: usize,
    chains: usize,
    joints: usize,
    colliders: usize,
    humanoid: BTreeMap<&'static str, &'a str>,
    warnings: Vec<String>,
    format: String,
    springs: usize,
    physbones: usize,
    constraints: usize,
    twists: usize,
    spring_settings: Vec<SpringSettings<'a>>,
    clips: Vec<ClipReport<'a>>,
    detection: humanoid::Detection<'a>,
    #[serde(flatten)]
    sheets: sheets::Sheets<'a>,
    cost: dynamics::Cost,
    editor_only: dynamics::EditorOnly,
    #[serde(skip_serializing_if = "Option::is_none")]
    vrchat: Option<vrchat::VrChat>,
}

#[derive(Serialize)]
struct ClipReport<'a> {
    name: &'a str,
    seconds: f32,
    tracks: usize,
}

impl Inspect {
    pub fn run(self, out: &mut impl Write) -> Result<()> {
        let asset = read_asset(&self.file, self.detect)?;
        let model =
            Model::load(Source::of(&self.file, &asset), &self.setup_and_clip, Settings::default(), Idle::Stands)?;
        let report = Report::new(&asset, &model)?;
        if self.json { output::json(out, &report) } else { report.write(out, &model) }
    }
}

impl<'a> Report<'a> {
    fn new(asset: &'a Asset, model: &'a Model) -> Result<Self> {
        let description = model.rig.description();
        let cost = model.rig.cost();
        let editor_only = dynamics::EditorOnly::of(description);
        let clips = asset.clips.iter();
        let bones = description.humanoid.iter();
        Ok(Self {
            nodes: cost.nodes,
            chains: cost.chains,
            joints: cost.joints,
            colliders: cost.colliders - editor_only.colliders,
            humanoid: bones.map(|(bone, node)| (bone.name(), &description.nodes[node].name[..])).collect(),
            warnings: [&model.warnings[..], &model.other_files_warnings].concat(),
            format: format!("{:?}", asset.format).to_lowercase(),
            springs: description.springs.len(),
            physbones: description.physbones.len() - editor_only.physbones,
            constraints: description.constraints.len(),
            twists: description.twists.len(),
            spring_settings: description
                .springs
                .iter()
                .map(|spring| SpringSettings::new(description, spring))
                .collect(),
            clips: clips
                .map(|clip| ClipReport { name: &clip.name, seconds: clip.duration(), tracks: clip.tracks.len() })
                .collect(),
            detection: humanoid::Detection::new(asset, model)?,
            sheets: sheets::Sheets::new(description, &model.sheets),
            cost: dynamics::Cost::of(cost),
            editor_only,
            vrchat: vrchat::VrChat::of(&model.rig),
        })
    }

    fn write(&self, out: &mut impl Write, model: &Model) -> Result<()> {
        let list = |counts: &[(usize, &str)]| -> String {
            counts.iter().map(|&(count, noun)| counted(count, noun)).collect::<Vec<_>>().join(", ")
        };
        writeln!(out, "{} ({})", printable(&model.name), self.format)?;
        let Self { nodes, chains, joints, colliders, springs, physbones, constraints, twists, .. } = *self;
        writeln!(out, "  {}", list(&[(nodes, "node"), (chains, "chain"), (joints, "joint"), (colliders, "collider")]))?;
        let parts = [(springs, "spring"), (physbones, "PhysBone"), (constraints, "constraint"), (twists, "twist")];
        writeln!(out, "  {}", list(&parts))?;
        self.editor_only.write(out)?;
        self.detection.write(out)?;
        dynamics::write_chains(out, &model.rig)?;
        self.sheets.write(out)?;

        heading(out, "Clips", self.clips.len())?;
        for (index, clip) in self.clips.iter().enumerate() {
            writeln!(
                out,
                "  {index:>3}  {}: {:.2} s, {}",
                quoted(clip.name),
                clip.seconds,
                counted(clip.tracks, "track")
            )?;
        }
        heading(out, "Layers", model.animator.layers.len())?;
        for (index, layer) in model.animator.layers.iter().enumerate() {
            let playable = layer.playable.name();
            let name = quoted(&layer.clip.name);
            let weight = layer.weight * model.animator.playable_weight(layer.playable);
            let masked = if layer.mask.is_some() { ", masked" } else { "" };
            writeln!(out, "  {index:>3}  {playable}: {name} at weight {weight}{masked}")?;
        }
        self.cost.write(out)?;
        self.vrchat.as_ref().map_or(Ok(()), |vrchat| vrchat.write(out))?;
        heading(out, "Warnings", self.warnings.len())?;
        Ok(self.warnings.iter().try_for_each(|warning| writeln!(out, "  {}", printable(warning)))?)
    }
}
