//! Makes descriptions and clips.

use tassel::description::{self, Description};
use tassel::pose;
use tassel::procedural::{self, Chains};
use tassel_web_plain::{Plain, Result, found_sheet, object, read, records, sheet_report};
use wasm_bindgen::prelude::*;

#[derive(Default)]
struct BuiltInOptions {
    seed: u64,
    chains: Chains,
    sheets: bool,
}

records!(BuiltInOptions = Self::default() => { ; seed, chains, sheets });

#[wasm_bindgen(js_name = builtInAvatar)]
pub fn built_in_avatar(options: &JsValue) -> Result<JsValue> {
    let BuiltInOptions { seed, chains, sheets } = read("options", options)?;
    let make = if sheets { procedural::avatar_with_sheets } else { procedural::avatar };
    Ok(make(seed, chains).to_js())
}

#[wasm_bindgen(js_name = builtInDance)]
pub fn built_in_dance() -> JsValue {
    procedural::dance().to_js()
}

#[wasm_bindgen(js_name = findSheets)]
pub fn find_sheets(description: &JsValue) -> Result<JsValue> {
    let mut description: Description = read("description", description)?;
    let report = description::find_sheets(&mut description);
    Ok(object! { description: description, report: sheet_report(&report) })
}

#[wasm_bindgen(js_name = findSheetColliders)]
pub fn find_sheet_colliders(description: &JsValue, sheet: usize) -> Result<JsValue> {
    let mut description: Description = read("description", description)?;
    let found = description::find_sheet_colliders(&mut description, sheet)?;
    Ok(object! { description: description, found: found_sheet(&found) })
}

#[wasm_bindgen(js_name = addHumanoidTwists)]
pub fn add_humanoid_twists(description: &JsValue) -> Result<JsValue> {
    let mut description: Description = read("description", description)?;
    pose::add_humanoid_twists(&mut description)?;
    Ok(description.to_js())
}

#[wasm_bindgen(js_name = tPoseFromClip)]
pub fn t_pose_from_clip(description: &JsValue, clip: &JsValue) -> Result<JsValue> {
    Ok(pose::t_pose_from_clip(&read("description", description)?, &read("clip", clip)?)?.to_js())
}
