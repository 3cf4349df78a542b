//! Puts into an exported game what modifiers read. Godot leaves out TOML files, and the sources of what it imports.
//!
//! A script can name any file, so this goes by the files, and not by the scenes that use them.

use godot::classes::{DirAccess, EditorExportPlugin, FileAccess, IEditorExportPlugin};
use godot::prelude::*;
use tassel::import::setup::Setup;

use crate::outfit::files::{File, PACKED_SUFFIX, read};

/// Godot offers these to `export_file` if it exports them.
const IMPORTED: [&str; 5] = ["vrm", "glb", "gltf", "fbx", "blend"];
/// It knows nothing of these.
const UNKNOWN: [&str; 3] = ["prefab", "unity", "unitypackage"];

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorExportPlugin)]
pub struct TasselExportPlugin {
    base: Base<EditorExportPlugin>,
}

#[godot_api]
impl IEditorExportPlugin for TasselExportPlugin {
    fn get_name(&self) -> GString {
        "Tassel".into()
    }

    fn export_begin(&mut self, _features: PackedStringArray, _is_debug: bool, _path: GString, _flags: u32) {
        let Some(preset) = self.base().get_export_preset() else { return };
        let (excluded, included) = (preset.get_exclude_filter(), preset.get_include_filter());
        for path in project_files().iter().filter(|path| !is_listed(path, &excluded)) {
            if has_extension(path, &UNKNOWN) {
                self.add_description(path);
            } else if has_extension(path, &["toml"]) && !is_listed(path, &included) {
                // Other TOML may hold what is not for players' eyes.
                let bytes = read(&path.to_string()).ok().filter(|bytes| Setup::recognises(bytes.as_slice()));
                bytes.iter().for_each(|bytes| self.base_mut().add_file(path, bytes, false));
            }
        }
    }

    fn export_file(&mut self, path: GString, _type: GString, _features: PackedStringArray) {
        if has_extension(&path, &IMPORTED) {
            self.add_description(&path);
        }
    }

    // The trait needs these three, which Godot calls only on a plugin that asks to customise.
    fn customize_resource(&mut self, _resource: Gd<Resource>, _path: GString) -> Option<Gd<Resource>> {
        None
    }

    fn customize_scene(&mut self, _scene: Gd<Node>, _path: GString) -> Option<Gd<Node>> {
        None
    }

    fn get_customization_configuration_hash(&self) -> u64 {
        0
    }
}

impl TasselExportPlugin {
    /// A file that cannot be read has had its warning in the editor, if any modifier names it.
    fn add_description(&mut self, path: &GString) {
        let Some(Ok((description, _))) = File::at(path).map(|file| file.read_avatar()) else { return };
        let bytes = PackedByteArray::from(description.to_bytes());
        self.base_mut().add_file(&format!("{path}{PACKED_SUFFIX}"), &bytes, false);
    }
}

fn has_extension(path: &GString, extensions: &[&str]) -> bool {
    extensions.contains(&path.get_extension().to_lower().to_string().as_str())
}

/// `filter` is a preset's list of patterns.
fn is_listed(path: &GString, filter: &GString) -> bool {
    let patterns = filter.split(",").to_vec().into_iter().map(|pattern| pattern.strip_edges());
    patterns.into_iter().any(|pattern| path.matchn_glob(&pattern) || path.trim_prefix("res://").matchn_glob(&pattern))
}

/// Those that the editor sees: in no folder that is hidden, ignored or another project.
fn project_files() -> Vec<GString> {
    let mut files = Vec::new();
    let mut folders = vec![GString::from("res://")];
    while let Some(folder) = folders.pop() {
        files.extend(DirAccess::get_files_at(&folder).as_slice().iter().map(|name| folder.path_join(name)));
        let names = DirAccess::get_directories_at(&folder);
        let below = names.as_slice().iter().filter(|name| !name.begins_with(".")).map(|name| folder.path_join(name));
        let has = |folder: &GString, name: &str| FileAccess::file_exists(&folder.path_join(name));
        folders.extend(below.filter(|below| !has(below, ".gdignore") && !has(below, "project.godot")));
    }
    files
}
