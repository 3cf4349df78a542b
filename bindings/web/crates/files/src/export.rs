//! Writes a VRM.

use js_sys::Uint8Array;
use tassel::clip::Clip;
use tassel::description::Description;
use tassel::import::export::{ExportOptions, Exported};
use tassel::pose::{Layer, Playable};
use tassel::{Rig, fit};
use tassel_web_plain::{Fault, Result, fields, list, object, read, records};
use wasm_bindgen::prelude::*;

use crate::load::read_asset;

#[derive(Default)]
struct Choices {
    clip: Option<Clip>,
    plant_feet: bool,
    name: Option<String>,
    authors: Vec<String>,
}

records!(Choices = Self::default() => { ; clip, plant_feet, name, authors });

impl Choices {
    fn into_options(self) -> ExportOptions {
        let mut options = ExportOptions::default();
        options.name = self.name;
        options.authors = self.authors;
        options.clip = self.clip.map(|clip| Layer::new(Playable::Base, clip));
        options.clip.iter_mut().for_each(|layer| layer.plant_feet = self.plant_feet);
        options
    }
}

/// Loading, compiling, fitting and writing each tell of some of the same things.
fn each_once(lists: &[&[String]]) -> Vec<String> {
    let mut told = std::collections::BTreeSet::new();
    lists.iter().copied().flatten().filter(|text| told.insert(*text)).cloned().collect()
}

#[wasm_bindgen(js_name = exportVrm)]
pub fn export_vrm(bytes: &[u8], name: &JsValue, description: &JsValue, options: &JsValue) -> Result<JsValue> {
    let name: String = read("name", name)?;
    let description: Description = read("description", description)?;
    let options = read::<Choices>("options", options)?.into_options();
    let in_file = |error| Fault::new(error).under(&name);

    // A file that cannot be read is refused before the time is spent on fitting.
    let file_warnings = read_asset(&name, bytes, &options.import)?.warnings;
    let rig = Rig::compile(&description).map_err(in_file)?;
    let fitted = fit::springs(&description).map_err(in_file)?;
    let exported = Exported::from_bytes(&name, bytes, &fitted.description, &options).map_err(Fault::new)?;
    Ok(object! {
        bytes: JsValue::from(Uint8Array::from(&exported.bytes[..])),
        warnings: each_once(&[&file_warnings, rig.warnings(), &exported.warnings]),
        losses: each_once(&[&fitted.losses, &exported.losses]),
        fitted: list(fitted.chains.iter().map(|chain| fields!(chain => spring, physbone, angle))),
    })
}
