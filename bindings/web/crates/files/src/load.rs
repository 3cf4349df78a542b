//! Reads an avatar or a clip.

use tassel::import::{self, Asset, Options};
use tassel_web_plain::{Fault, Plain, Result, list, object, read, records};
use wasm_bindgen::prelude::*;

#[derive(Default)]
struct LoadOptions {
    detect: bool,
}

records!(LoadOptions = Self::default() => { ; detect });

pub(crate) fn read_asset(name: &str, bytes: &[u8], options: &Options) -> Result<Asset> {
    import::load_bytes(name, bytes, options).map_err(|mut error| {
        // The importer names the format and then a Cargo feature, which a package's user cannot turn on.
        if let Some((formats, _)) = error.cause.split_once(" need the feature") {
            let formats = if formats.contains("gzipped") { "Blender files and Unity packages" } else { formats };
            error.cause = format!("{formats} are not read on the web: save the model as a GLB or a VRM");
        }
        Fault::new(error)
    })
}

#[wasm_bindgen]
pub fn load(bytes: &[u8], name: &JsValue, options: &JsValue) -> Result<JsValue> {
    let mut import = Options::default();
    import.detect = read::<LoadOptions>("options", options)?.detect;
    let asset = read_asset(&read::<String>("name", name)?, bytes, &import)?;
    // A file's clips share one skeleton, and there may be hundreds of them.
    let skeleton = asset.clips.first().map(|clip| clip.skeleton.to_js());
    let clips = asset.clips.iter().map(|clip| object! { name: clip.name, skeleton: skeleton, tracks: clip.tracks });
    Ok(object! {
        format: JsValue::from("gltf"),
        description: asset.description,
        clips: list(clips),
        top_nodes: asset.top_nodes,
        warnings: asset.warnings,
    })
}
