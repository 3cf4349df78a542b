//! What a search for sheets did. Both modules report it.

use tassel::description::{FoundSheet, SheetReport};
use wasm_bindgen::JsValue;

use crate::{Plain, fields, list, object};

pub fn found_sheet(found: &FoundSheet) -> JsValue {
    fields!(found => sheet, reason, added_colliders, notes)
}

pub fn sheet_report(report: &SheetReport) -> JsValue {
    object(&[
        ("found", list(report.found.iter().map(found_sheet))),
        ("passed_over", list(report.passed_over.iter().map(|passed| fields!(passed => strands, reason)))),
        ("notes", report.notes.to_js()),
    ])
}
