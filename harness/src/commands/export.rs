//! `tassel export`: the model as a VRM, with its dynamics as springs.

use std::collections::HashSet;
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;
use tassel::fit::{self, Fitted};
use tassel::import::export::{ExportOptions, Exported, check_format};
use tassel::import::load_clip;
use tassel::pose::{Layer, Playable};

use super::trace::exact_settings;
use crate::destination;
use crate::model::{Idle, Model, SetupAndClip, Source, read_asset};
use crate::output::{self, counted, printable, quoted};

#[derive(Args)]
pub struct Export {
    /// A glTF, a GLB or a VRM
    file: PathBuf,
    #[command(flatten)]
    setup_and_clip: SetupAndClip,
    /// The VRM 1.0 file to write
    #[arg(short, long, value_name = "OUT.vrm")]
    output: PathBuf,
    /// The model's name [default: the one that it has, or the file's]
    #[arg(long)]
    name: Option<String>,
    /// An author, for a model that names none; it may be repeated
    #[arg(long = "author", value_name = "NAME")]
    authors: Vec<String>,
}

impl Export {
    pub fn run(self, out: &mut impl Write) -> Result<()> {
        let asset = read_asset(&self.file, false)?;
        check_format(asset.format).with_context(|| self.file.display().to_string())?;
        // The clip is written and not played, so the model's layers are the setup's alone.
        let source = Source { first_clip: None, ..Source::of(&self.file, &asset) };
        let mut setup = self.setup_and_clip.clone();
        let clip = setup.clip.take().map(|clip| load_clip(clip, &Default::default())).transpose()?;
        let models = Model::all(vec![source], &setup, exact_settings(), Idle::Stands)?;
        let model = &models[0];
        destination::check_is_no_input(&self.output, &model.files)?;
        let mut options = ExportOptions::default();
        options.name = self.name;
        options.authors = self.authors;
        if let Some(loaded) = clip {
            destination::check_is_no_input(&self.output, &loaded.files)?;
            loaded.warnings.iter().for_each(output::warn);
            let mut layer = Layer::new(Playable::Base, loaded.clip);
            layer.plant_feet = setup.plant_feet;
            options.clip = Some(layer);
        }
        destination::check_is_glb_name(&self.output, "export", "vrm")?;

        let fitted = fit::springs(model.rig.description()).with_context(|| model.name.clone())?;
        let exported = Exported::new(&self.file, &fitted.description, &options)?;
        for warning in exported.warnings.iter().filter(|warning| !model.warnings.contains(warning)) {
            output::warn(format_args!("{}: {warning}", model.name));
        }
        exported.save(&self.output)?;

        writeln!(out, "{}: VRM 1.0, {}", self.output.display(), counted(exported.bytes.len(), "byte"))?;
        write_closeness(out, &fitted)?;
        let mut losses = [fitted.losses, exported.losses, setup_losses(model)].concat();
        // Fitting and writing each list some of the same.
        let mut listed = HashSet::new();
        losses.retain(|loss| listed.insert(loss.clone()));
        output::heading(out, "What VRM cannot hold", losses.len())?;
        Ok(losses.iter().try_for_each(|loss| writeln!(out, "  {}", printable(loss)))?)
    }
}

fn write_closeness(out: &mut impl Write, fitted: &Fitted) -> Result<()> {
    if fitted.chains.is_empty() {
        return Ok(());
    }
    writeln!(out, "\nSprings fitted to PhysBones, with the RMS angle between the two")?;
    let avatar = &fitted.description;
    for chain in &fitted.chains {
        let root = avatar.springs[chain.spring].joints.first().map_or("", |joint| &avatar.nodes[joint.node].name);
        writeln!(out, "  {:5.1}°  from {}", chain.angle.to_degrees(), quoted(root))?;
    }
    let mean = fitted.chains.iter().map(|chain| chain.angle).sum::<f32>() / fitted.chains.len() as f32;
    Ok(writeln!(out, "  {:5.1}°  on average, over {}", mean.to_degrees(), counted(fitted.chains.len(), "chain"))?)
}

/// What a setup file holds besides a description.
fn setup_losses(model: &Model) -> Vec<String> {
    let usual = exact_settings();
    let mut calm = model.settings;
    calm.wind = usual.wind;
    let losses = [
        (model.settings.wind != usual.wind, "VRM has no wind"),
        (calm != usual, "VRM has no [world], so each player uses its own settings"),
        (!model.animator.layers.is_empty(), "VRM has no layers; --clip writes one clip"),
        (model.animator.ik_pose.is_some(), "VRM has no IK pose"),
        (!model.cues.is_empty(), "VRM has no cues"),
    ];
    losses.into_iter().filter(|&(applies, _)| applies).map(|(_, loss)| loss.to_owned()).collect()
}
