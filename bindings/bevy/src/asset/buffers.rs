//! Fetches the buffers that a `.gltf` links through the asset server, since the importer would look on the disk.

use std::collections::BTreeMap;
use std::path::{Component, Path};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use bevy_asset::{AssetPath, LoadContext};
use bevy_ecs::error::Result;
use percent_encoding::percent_decode_str;
use serde_json::value::{RawValue, to_raw_value};
use tassel::import::Options;

/// Its members stay text, so that no number changes on its way through.
type Object = BTreeMap<String, Box<RawValue>>;

/// The file with its linked buffers as data URIs. `None` if it is no text glTF, or needs no buffer.
///
/// What is odd or damaged is left as it is, for the importer to report with its place.
pub async fn embed_buffers(
    model: &AssetPath<'_>,
    bytes: &[u8],
    options: &Options,
    context: &mut LoadContext<'_>,
) -> Result<Option<Vec<u8>>> {
    let text = bytes.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(bytes);
    let Ok(mut document) = serde_json::from_slice::<Object>(text) else { return Ok(None) };
    let is_needed = document.contains_key("skins") || document.contains_key("animations");
    let buffers = document.get("buffers").filter(|_| is_needed);
    let Some(Ok(mut buffers)) = buffers.map(|list| serde_json::from_str::<Vec<Object>>(list.get())) else {
        return Ok(None);
    };
    let mut size = bytes.len() as u64;
    for (index, buffer) in buffers.iter_mut().enumerate() {
        let Some(path) = linked_path(buffer, model) else { continue };
        let place = format!("{model}: buffers[{index}].uri");
        let data = context.read_asset_bytes(path).await.map_err(|error| format!("{place}: {error}"))?;
        size += (data.len() as u64).div_ceil(3) * 4;
        let limit = options.max_file_size;
        if size > limit {
            return Err(format!("{place}: with its buffers the file is over the size limit of {limit} bytes").into());
        }
        let mut uri = "data:application/octet-stream;base64,".to_owned();
        STANDARD.encode_string(data, &mut uri);
        buffer.insert("uri".into(), to_raw_value(&uri)?);
    }
    document.insert("buffers".into(), to_raw_value(&buffers)?);
    Ok(Some(serde_json::to_vec(&document)?))
}

/// The file that a buffer links, if that is in the model's folder or below it.
fn linked_path(buffer: &Object, model: &AssetPath) -> Option<AssetPath<'static>> {
    let uri: String = serde_json::from_str(buffer.get("uri")?.get()).ok()?;
    // A colon starts a data URI, another scheme or a drive.
    if uri.is_empty() || uri.contains(':') {
        return None;
    }
    let name = percent_decode_str(&uri).decode_utf8_lossy().replace('\\', "/");
    let descend = |depth: usize, part| match part {
        Component::Normal(_) => Some(depth + 1),
        Component::CurDir => Some(depth),
        Component::ParentDir => depth.checked_sub(1),
        Component::RootDir | Component::Prefix(_) => None,
    };
    Path::new(&name).components().try_fold(0, descend)?;
    Some(model.resolve_embed(&AssetPath::from_path(Path::new(&name))))
}
