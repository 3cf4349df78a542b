//! Writes a WebAssembly module's JavaScript and types into a folder.

mod rewrites;

use anyhow::{Result, bail};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [module, folder, name] = &arguments[..] else { bail!("usage: tassel-web-bindgen MODULE.wasm FOLDER NAME") };
    let mut bindgen = Bindgen::new();
    bindgen.input_path(module).out_name(name).web(true)?.typescript(true).omit_default_module_path(true);
    let mut output = bindgen.generate_output()?;
    rewrites::trap_at_panics(output.wasm_mut());
    rewrites::use_square_root_instructions(output.wasm_mut());
    output.emit(folder)
}
