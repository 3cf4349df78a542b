//! Reads, writes and proposes setups.

use tassel::description::Description;
use tassel::import::setup::{self, Comments, Setup};
use tassel::import::{Options, mesh};
use tassel::pose::Animator;
use tassel_web_plain::{Entries, Fault, Result, fields, object, read, sheet_report};
use wasm_bindgen::prelude::*;

use crate::load::read_asset;

#[wasm_bindgen(js_name = parseSetup)]
pub fn parse_setup(text: &JsValue, description: &JsValue, name: &JsValue, settings: &JsValue) -> Result<JsValue> {
    let text: String = read("text", text)?;
    let name: String = read("name", name)?;
    // Some editors start a file with a byte order mark, and Node.js keeps it.
    let text = text.trim_start_matches('\u{FEFF}');
    let setup = Setup::parse(text, &name, &read("description", description)?, read("settings", settings)?);
    let mut setup = setup.map_err(Fault::new)?;
    if !setup.cues.is_empty() {
        setup.warnings.push(format!("{name}: [[cue]] is left out; only the command line plays cues"));
    }
    if setup.animator != Animator::default() {
        setup.warnings.push(format!("{name}: [playable_weights] is left out; give them to an Animation"));
    }
    Ok(object! {
        description: setup.description,
        settings: setup.settings,
        sheets: sheet_report(&setup.sheets),
        warnings: setup.warnings,
    })
}

fn comments(reasons: &JsValue) -> Result<Comments> {
    let entries = Entries::of(reasons)?;
    entries.only(&["heading", "colliders", "physbones", "springs", "sheets"])?;
    let mut comments = Comments::default();
    entries.update("heading", &mut comments.heading)?;
    entries.update("colliders", &mut comments.colliders)?;
    entries.update("physbones", &mut comments.physbones)?;
    entries.update("springs", &mut comments.springs)?;
    entries.update("sheets", &mut comments.sheets)?;
    Ok(comments)
}

#[wasm_bindgen(js_name = printSetup)]
pub fn print_setup(description: &JsValue, reasons: &JsValue) -> Result<String> {
    let comments = comments(reasons).map_err(|fault| fault.under("reasons"))?;
    setup::print(&read("description", description)?, &comments).map_err(Fault::new)
}

#[wasm_bindgen]
pub fn suggest(bytes: &[u8], name: &JsValue, description: &JsValue) -> Result<JsValue> {
    let name: String = read("name", name)?;
    let own = read_asset(&name, bytes, &Options::default())?.description;
    let given: Option<Description> = read("description", description)?;
    if let Some(given) = &given {
        check_is_of_file(given, &own).map_err(|fault| fault.under(&name))?;
    }
    let mut description = given.unwrap_or(own);
    let skin_joints = description.skin_joints.len();
    let mesh = mesh::load_bytes(&name, bytes, &mut description, &Options::default()).map_err(Fault::new)?;
    let suggestion = tassel::suggest::suggest(&description, &mesh);
    let mut suggestion = suggestion.map_err(|error| Fault::new(error).under(&name))?;
    // Reading the mesh has added a skin joint for each mesh without a skin.
    suggestion.description.skin_joints.truncate(skin_joints);
    Ok(object! {
        description: suggestion.description,
        reasons: fields!(suggestion.reasons => heading, colliders, physbones, springs, sheets),
    })
}

/// The mesh knows nodes and skin joints by their index in the file.
fn check_is_of_file(description: &Description, file: &Description) -> Result<()> {
    let parents = description.nodes.iter().map(|node| node.parent).take(file.nodes.len());
    let joints = description.skin_joints.iter().map(|joint| joint.node).take(file.skin_joints.len());
    if parents.eq(file.nodes.iter().map(|node| node.parent)) && joints.eq(file.skin_joints.iter().map(|at| at.node)) {
        return Ok(());
    }
    Err(Fault::new("the description lacks this file's nodes or skin joints: it was loaded from another file"))
}
