//! Reads avatar and setup files: from the disk, or from an exported game's pack.

use std::path::PathBuf;
use std::time::SystemTime;

use godot::classes::file_access::ModeFlags;
use godot::classes::{FileAccess, ProjectSettings, ResourceUid};
use godot::prelude::*;
use tassel::description::Description;
use tassel::import::{self, Options, setup::Setup};

/// An export stores an avatar file's description under the file's path with this added.
pub const PACKED_SUFFIX: &str = ".tassel";

/// One version of a file.
#[derive(Clone, Debug, PartialEq)]
pub struct File {
    /// As Godot names it, such as `res://avatar.vrm`.
    pub path: String,
    /// Its size and time. A file in a pack has none, and never changes.
    stamp: Option<(u64, SystemTime)>,
}

impl File {
    /// `None` for an empty path. The inspector writes a `uid://` where a file has one.
    pub fn at(path: &GString) -> Option<Self> {
        if path.is_empty() {
            return None;
        }
        let uids = ResourceUid::singleton();
        let id = if path.begins_with("uid://") { uids.text_to_id(path) } else { i64::from(ResourceUid::INVALID_ID) };
        let path = if uids.has_id(id) { uids.get_id_path(id) } else { path.clone() };
        let path = if path.is_relative_path() { GString::from("res://").path_join(&path) } else { path };
        let mut file = Self { path: path.simplify_path().to_string(), stamp: None };
        let metadata = file.on_disk().and_then(|path| path.metadata().ok());
        file.stamp = metadata.and_then(|metadata| Some((metadata.len(), metadata.modified().ok()?)));
        Some(file)
    }

    /// An exported game's `res://` is no folder.
    fn on_disk(&self) -> Option<PathBuf> {
        let path =
            (!self.path.starts_with("uid://")).then(|| ProjectSettings::singleton().globalize_path(&self.path))?;
        Some(PathBuf::from(path.to_string())).filter(|path| path.is_absolute())
    }

    /// Its skeleton and dynamics, and its warnings.
    pub fn read_avatar(&self) -> Result<(Description, Vec<String>), String> {
        let packed = self.path.clone() + PACKED_SUFFIX;
        if self.stamp.is_none() && exists(&packed) {
            let description = Description::from_bytes(read(&packed)?.as_slice());
            return Ok((description.map_err(|error| format!("{packed}: {error}"))?, Vec::new()));
        }
        let asset = match self.on_disk().filter(|_| self.stamp.is_some() || !exists(&self.path)) {
            // By its path, so that the files that it links are found.
            Some(path) => import::load(&path).map_err(|mut error| {
                error.file = ProjectSettings::singleton().localize_path(&error.file).to_string();
                error
            }),
            None => import::load_bytes(&self.path, read(&self.path)?.as_slice(), &Options::default()),
        };
        let asset = asset.map_err(|error| error.to_string())?;
        // Nothing is retargeted here, so doubts about the bone map would be warnings that nobody can mend.
        let doubts = match asset.detection {
            Some(Ok(humanoid)) => humanoid.warnings,
            Some(Err(refusal)) => vec![refusal.to_string()],
            None => Vec::new(),
        };
        let warnings = asset.warnings.iter().filter(|warning| !doubts.contains(warning));
        Ok((asset.description, warnings.map(|warning| format!("{}: {warning}", self.path)).collect()))
    }

    pub fn read_setup(&self, description: &Description) -> Result<Setup, String> {
        Setup::parse_dynamics(&self.path, read(&self.path)?.as_slice(), description).map_err(|error| error.to_string())
    }
}

fn exists(path: &str) -> bool {
    !path.starts_with("uid://") && FileAccess::file_exists(path)
}

pub fn read(path: &str) -> Result<PackedByteArray, String> {
    if !exists(path) {
        return Err(format!("{path}: cannot be read: there is no such file"));
    }
    let file = FileAccess::open(path, ModeFlags::READ);
    let mut file = file.ok_or_else(|| format!("{path}: cannot be read: {:?}", FileAccess::get_open_error()))?;
    let (length, limit) = (file.get_length(), Options::default().max_file_size);
    if length > limit {
        return Err(format!("{path}: the file is over the size limit of {limit} bytes"));
    }
    Ok(file.get_buffer(length as i64))
}
