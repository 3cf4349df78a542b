//! Tells a file's format from its first bytes.

use std::fmt;

use crate::text::decode_lines;
use crate::{Error, Result};

/// How much of a file is looked at.
const HEAD: usize = 4096;

/// A kind of file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// glTF 2.0 as text or binary, which includes VRM 0.x, VRM 1.0 and VRMA.
    Gltf,
    /// FBX, binary or text.
    Fbx,
    /// A Blender file, compressed or not.
    Blend,
    /// Unity's YAML: a prefab, a scene or a clip.
    Unity,
    /// A `.unitypackage`.
    UnityPackage,
}

impl Format {
    pub(crate) fn of(bytes: &[u8]) -> Result<Self> {
        match bytes {
            [b'g', b'l', b'T', b'F', ..] => return Ok(Self::Gltf),
            [0x28, 0xB5, 0x2F, 0xFD, ..] => return Ok(Self::Blend),
            [0x1F, 0x8B, ..] => return Self::of_gzip(bytes),
            _ => {}
        }
        let head = decode_lines(&bytes[..bytes.len().min(HEAD)]);
        let head = head.trim_start();
        if head.starts_with('{') {
            Ok(Self::Gltf)
        } else if head.starts_with("BLENDER") {
            Ok(Self::Blend)
        } else if head.starts_with("%YAML") || head.lines().any(|line| line.starts_with("--- !u!")) {
            Ok(Self::Unity)
        } else if head.starts_with("Kaydara FBX") || head.starts_with("; FBX") || head.contains("FBXHeaderExtension") {
            Ok(Self::Fbx)
        } else {
            Err(Error::new(why_unknown(bytes, head)))
        }
    }

    /// Only the start is unpacked, so that damage further on is reported by the format's reader.
    #[cfg(any(feature = "blend", feature = "unity"))]
    fn of_gzip(bytes: &[u8]) -> Result<Self> {
        use std::io::Read;

        let mut magic = [0; 7];
        let unpacked = flate2::read::GzDecoder::new(&bytes[..bytes.len().min(1024)]).read_exact(&mut magic);
        Ok(if unpacked.is_ok() && &magic == b"BLENDER" { Self::Blend } else { Self::UnityPackage })
    }

    #[cfg(not(any(feature = "blend", feature = "unity")))]
    fn of_gzip(_: &[u8]) -> Result<Self> {
        Err(Error::new(format!("it is gzipped: {}; {}", Self::Blend.why_left_out(), Self::UnityPackage.why_left_out())))
    }

    /// Why a build without this format's feature does not read it.
    pub(crate) fn why_left_out(self) -> String {
        let feature = match self {
            Self::Gltf => "gltf",
            Self::Fbx => "fbx",
            Self::Blend => "blend",
            Self::Unity | Self::UnityPackage => "unity",
        };
        format!("{self} files need the feature `{feature}` of tassel-import, which this build lacks")
    }
}

/// Names the files that people often have in place of the one that they meant.
fn why_unknown(bytes: &[u8], head: &str) -> &'static str {
    if head.is_empty() && bytes.len() <= HEAD {
        "the file is empty"
    } else if b"glTF".starts_with(bytes) {
        "the file is cut short, within its header"
    } else if head.starts_with("version https://git-lfs") {
        "this is a Git LFS pointer, not the file itself: run `git lfs pull`"
    } else if head.starts_with("PK\x03\x04") {
        "this is a zip archive: unpack it and load the model inside"
    } else if head.starts_with('<') {
        "this is a web page or XML, not a model"
    } else if head.starts_with("UnityFS") {
        "this is a built Unity asset bundle: load the project's prefab or a .unitypackage"
    } else {
        "unknown format: expected glTF, GLB, VRM, VRMA, FBX, .blend, .unitypackage, or a Unity asset saved as text"
    }
}

impl fmt::Display for Format {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Gltf => "glTF",
            Self::Fbx => "FBX",
            Self::Blend => "Blender",
            Self::Unity => "Unity",
            Self::UnityPackage => "Unity package",
        })
    }
}
