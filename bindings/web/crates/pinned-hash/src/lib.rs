//! The runs of `tests/determinism.rs`, for `test/pinned-hash.test.ts`.

#[path = "../../../../../tests/playground/mod.rs"]
mod playground;

use playground::pinned;
use tassel::{CpuOptions, Threads};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_name = instructionSet)]
pub fn instruction_set() -> String {
    CpuOptions::on(Threads::Caller).instruction_set().to_owned()
}

#[wasm_bindgen(js_name = hashOfLongRun)]
pub fn hash_of_a_long_run() -> String {
    pinned::hash_of_a_long_run(CpuOptions::on(Threads::Caller))
}

#[wasm_bindgen(js_name = hashOfSheets)]
pub fn hash_of_sheets() -> String {
    pinned::hash_of_sheets(CpuOptions::on(Threads::Caller))
}
