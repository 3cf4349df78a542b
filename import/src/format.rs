//! Tells a file's format from its first bytes.

use std::fmt;
use std::io::Read;

use crate::source::decode_text;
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
            [0x1F, 0x8B, ..] => return Ok(if is_gzipped_blend(bytes) { Self::Blend } else { Self::UnityPackage }),
            _ => {}
        }
        let head = decode_text(&bytes[..bytes.len().min(HEAD)]);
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
}

fn is_gzipped_blend(bytes: &[u8]) -> bool {
    let mut magic = [0; 7];
    // Only the start is unpacked, so that damage further on is reported as a Blender file's.
    flate2::read::GzDecoder::new(&bytes[..bytes.len().min(1024)]).read_exact(&mut magic).is_ok() && &magic == b"BLENDER"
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
