//! Hands a file to the reader of its format.

use std::path::Path;

use crate::contents::Contents;
use crate::source::{self, Source};
use crate::{Asset, Error, Format, Options, Result};

/// Reads the file at `path`. For a `.unitypackage`, `FILE#NAME` gives [`Options::package_entry`].
pub fn load(path: impl AsRef<Path>) -> Result<Asset> {
    load_with(path, &Options::default())
}

/// Reads the file at `path` with `options`.
pub fn load_with(path: impl AsRef<Path>, options: &Options) -> Result<Asset> {
    let (path, entry) = source::split_reference(path.as_ref());
    let bytes = source::read_file(&path, options)?;
    if entry.is_some() && Format::of(&bytes) != Ok(Format::UnityPackage) {
        return Err(Error::new("only a .unitypackage has parts to choose with #NAME").in_file(path.display()));
    }
    let options = &options.with_entry(entry);
    read(&Source { bytes: &bytes, path: Some(&path), options }).map_err(|error| error.in_file(path.display()))
}

/// Reads a file that is in memory, without touching the disk. `name` stands for it in messages.
pub fn load_bytes(name: &str, bytes: &[u8], options: &Options) -> Result<Asset> {
    source::check_size(bytes.len() as u64, options)
        .and_then(|()| read(&Source { bytes, path: None, options }))
        .map_err(|error| error.in_file(name))
}

fn read(source: &Source) -> Result<Asset> {
    let format = Format::of(source.bytes)?;
    let mut asset = Asset::new(format, contents(format, source)?, source.options)?;
    asset.files.splice(..0, source.path.map(Path::to_owned));
    Ok(asset)
}

#[allow(unreachable_patterns, unused_variables, reason = "which arms there are depends on the features")]
fn contents(format: Format, source: &Source) -> Result<Contents> {
    match format {
        #[cfg(feature = "gltf")]
        Format::Gltf => crate::gltf::read(source),
        #[cfg(feature = "unity")]
        Format::Unity => crate::unity::read(source),
        #[cfg(feature = "unity")]
        Format::UnityPackage => crate::unity::read_package(source),
        #[cfg(feature = "fbx")]
        Format::Fbx => crate::fbx::read(source),
        #[cfg(feature = "blend")]
        Format::Blend => crate::blend::read(source),
        _ => Err(Error::new(format.why_left_out())),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_error_names_a_feature_only_if_the_build_lacks_it() {
        let files: [(&[u8], &str, bool); 5] = [
            (b"glTF", "gltf", cfg!(feature = "gltf")),
            (b"%YAML 1.1\n", "unity", cfg!(feature = "unity")),
            (b"\x1F\x8B", "unity", cfg!(feature = "unity")),
            (b"Kaydara FBX", "fbx", cfg!(feature = "fbx")),
            (b"BLENDER", "blend", cfg!(feature = "blend")),
        ];
        for (bytes, feature, is_built) in files {
            let error = load_bytes("cut", bytes, &Options::default()).unwrap_err();
            assert_eq!(error.file, "cut");
            assert_eq!(error.cause.contains(&format!("the feature `{feature}`")), !is_built, "{error}");
        }
    }
}
