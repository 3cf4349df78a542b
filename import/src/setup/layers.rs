//! `[[layer]]` and `[playable_weights]`, and the files that a setup names.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tassel_model::animator::{Animator, Blend, Layer, Playable};
use tassel_model::clip::Clip;
use tassel_model::mask::{BodyPart, Mask};

use super::names::Names;
use super::types::Setup;
use super::value::Value;
use crate::source::split_reference;
use crate::{Asset, Result, clip_reference};

/// Reads each file once, however many layers name it.
pub(super) struct Files<'a> {
    folder: &'a Path,
    assets: HashMap<PathBuf, Asset>,
    clips: HashMap<String, Arc<Clip>>,
    pub warnings: Vec<String>,
    pub paths: Vec<PathBuf>,
}

impl<'a> Files<'a> {
    pub fn new(folder: &'a Path) -> Self {
        Self { folder, assets: HashMap::new(), clips: HashMap::new(), warnings: Vec::new(), paths: Vec::new() }
    }

    /// A setup written on Windows works anywhere.
    fn path(&self, written: &str) -> PathBuf {
        let (file, name) = written.split_at(written.find('#').unwrap_or(written.len()));
        self.folder.join(file.replace('\\', "/") + name)
    }

    pub fn clip(&mut self, value: Value) -> Result<Arc<Clip>> {
        let written = value.text()?;
        if let Some(clip) = self.clips.get(written) {
            return Ok(clip.clone());
        }
        let reference = self.path(written);
        let (file, name) = split_reference(&reference);
        let asset = match self.assets.entry(file.clone()) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                let asset = crate::load(&file).map_err(|error| value.error(error))?;
                self.warnings.extend(clip_reference::warnings_of(&asset, &file));
                self.paths.extend_from_slice(&asset.files);
                entry.insert(asset)
            }
        };
        let clip = Arc::new(clip_reference::choose(asset, &file, name).map_err(|error| value.error(error))?.clone());
        self.clips.insert(written.into(), clip.clone());
        Ok(clip)
    }
}

pub(super) fn layer(section: Value, names: &Names, files: &mut Files, setup: &mut Setup) -> Result<()> {
    let table = section.table(&["playable", "clip", "blend", "weight", "write_defaults", "mask", "plant_feet"])?;
    let playables: Vec<_> = Playable::ALL.iter().map(|&playable| (playable.name(), playable)).collect();
    let blends = [("override", Blend::Override), ("additive", Blend::Additive)];
    let mut layer = Layer::new(Playable::Base, files.clip(table.require("clip")?)?);
    table.set("playable", &mut layer.playable, |value| value.choice(&playables))?;
    table.set("blend", &mut layer.blend, |value| value.choice(&blends))?;
    table.set("weight", &mut layer.weight, |value| value.within(0.0..=1.0))?;
    table.set("write_defaults", &mut layer.write_defaults, Value::flag)?;
    table.set("plant_feet", &mut layer.plant_feet, Value::flag)?;
    table.set("mask", &mut layer.mask, |value| mask(value, files, names).map(Some))?;
    setup.animator.layers.push(layer);
    Ok(())
}

fn mask(value: Value, files: &mut Files, names: &Names) -> Result<Mask> {
    if let Some(written) = value.as_text() {
        files.paths.push(files.path(written));
        return unity_mask(&files.path(written)).map_err(|error| value.error(error));
    }
    let table = value.table(&["body", "disabled"])?;
    let parts: Vec<_> = BodyPart::ALL.iter().map(|&part| (part.name(), part)).collect();
    let mut mask = Mask::default();
    table.set("body", &mut mask.body, |list| list.list()?.into_iter().map(|part| part.choice(&parts)).collect())?;
    for path in table.list("disabled")? {
        mask.disabled.push(names.mask_path(path)?);
    }
    Ok(mask)
}

#[cfg(feature = "unity")]
fn unity_mask(path: &Path) -> Result<Mask> {
    crate::load_mask(path, &crate::Options::default())
}

#[cfg(not(feature = "unity"))]
fn unity_mask(path: &Path) -> Result<Mask> {
    Err(crate::Error::new(crate::Format::Unity.why_left_out()).in_file(path.display()))
}

pub(super) fn weights(section: Value, animator: &mut Animator) -> Result<()> {
    let table = section.table(&Playable::ALL.iter().map(|playable| playable.name()).collect::<Vec<_>>())?;
    for &playable in Playable::ALL {
        if let Some(weight) = table.get(playable.name()) {
            animator.set_playable_weight(playable, weight.within(0.0..=1.0)?);
        }
    }
    Ok(())
}
