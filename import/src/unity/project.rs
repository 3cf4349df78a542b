//! Finds assets on disk by the guids in their `.meta` files.

use std::collections::{HashMap, VecDeque};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::prefab::Purpose;
use crate::text::decode_lines;

/// The most directory entries that a search visits. A prefab may lie in a home folder.
const MAX_ENTRIES: usize = 200_000;
/// What a prefab instance can be made of.
const SOURCE_EXTENSIONS: [&str; 9] = ["prefab", "fbx", "blend", "obj", "dae", "max", "glb", "gltf", "vrm"];
/// What a mesh is coloured with.
const LOOK_EXTENSIONS: [&str; 4] = ["mat", "png", "jpg", "jpeg"];

/// The path of each prefab and model in `folder` and below, and in the Unity project that it is part of. For meshes,
/// materials and textures are listed too.
pub(super) fn index(folder: &Path, purpose: Purpose) -> HashMap<String, PathBuf> {
    let mut paths = HashMap::new();
    let mut allowance = MAX_ENTRIES;
    let folder = folder.canonicalize().unwrap_or_else(|_| folder.into());
    let project = folder.ancestors().find(|&root| is_project_of(root, &folder));
    search(&folder, &folder, purpose, &mut paths, &mut allowance);
    for part in
        project.iter().flat_map(|root| ["Assets", "Packages", "Library/PackageCache"].map(|part| root.join(part)))
    {
        if part != folder {
            search(&part, &folder, purpose, &mut paths, &mut allowance);
        }
    }
    paths
}

/// A repository often has `Assets` without `ProjectSettings`.
fn is_project_of(root: &Path, folder: &Path) -> bool {
    let holds = |part| folder.starts_with(root.join(part));
    let has_settings = root.join("ProjectSettings").is_dir();
    let is_outermost = !root.iter().any(|name| name == "Assets");
    has_settings && root.join("Assets").is_dir() || is_outermost && (holds("Assets") || holds("Packages"))
}

/// Breadth first and sorted, so that of two copies of an asset the nearer wins, on every system.
fn search(top: &Path, searched: &Path, purpose: Purpose, paths: &mut HashMap<String, PathBuf>, allowance: &mut usize) {
    let mut folders = VecDeque::from([top.to_path_buf()]);
    while let Some(folder) = folders.pop_front().filter(|_| *allowance > 0) {
        let entries = folder.read_dir().into_iter().flatten().flatten().take(*allowance);
        // Links to folders are not followed, as they can form cycles.
        let mut entries: Vec<_> =
            entries.map(|entry| (entry.path(), entry.file_type().is_ok_and(|kind| kind.is_dir()))).collect();
        *allowance -= entries.len();
        entries.sort();
        for (path, is_folder) in entries {
            let is_hidden = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
            if is_folder && !is_hidden && path != searched {
                folders.push_back(path);
            } else if let Some((guid, asset)) = described_by(&path, purpose) {
                paths.entry(guid).or_insert(asset);
            }
        }
    }
}

/// The guid and path of the asset that `meta` belongs to, if it is of use.
fn described_by(meta: &Path, purpose: Purpose) -> Option<(String, PathBuf)> {
    let asset = (meta.extension()? == "meta").then(|| meta.with_extension(""))?;
    let extension = asset.extension()?;
    let is_among = |all: &[&str]| all.iter().any(|known| extension.eq_ignore_ascii_case(known));
    // A link could put any of the user's pictures into a render.
    let is_look = purpose == Purpose::Meshes && is_among(&LOOK_EXTENSIONS) && !asset.is_symlink();
    if !(is_look || is_among(&SOURCE_EXTENSIONS)) || !meta.is_file() {
        return None;
    }
    let mut head = Vec::new();
    File::open(meta).ok()?.take(1024).read_to_end(&mut head).ok()?;
    let head = decode_lines(&head);
    let guid = head.lines().find_map(|line| line.strip_prefix("guid:"))?;
    Some((guid.trim().trim_matches(['"', '\'']).into(), asset))
}

/// The `.meta` file beside `asset`.
pub(super) fn meta_of(asset: &Path) -> PathBuf {
    asset.with_added_extension("meta")
}
