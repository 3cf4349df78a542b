//! Puts into an exported game what modifiers read. Godot leaves out TOML files, and the sources of what it imports.
//!
//! A script can name any file, so this goes by the files that the preset takes, as well as by what scenes name.

use std::collections::HashSet;

use godot::classes::editor_export_platform::ExportMessageType;
use godot::classes::editor_export_preset::ExportFilter;
use godot::classes::{EditorExportPlugin, IEditorExportPlugin};
use godot::prelude::*;
use tassel::import::setup::Setup;

use super::project::{Named, has_extension, is_listed, named_in_scene, project_files};
use crate::outfit::files::{File, PACKED_SUFFIX, read};

/// Godot offers these to `export_file` if it exports them.
const IMPORTED: [&str; 5] = ["vrm", "glb", "gltf", "fbx", "blend"];
/// It knows nothing of these, unless a filter includes them.
const UNKNOWN: [&str; 3] = ["prefab", "unity", "unitypackage"];

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorExportPlugin)]
pub struct TasselExportPlugin {
    export: Export,
    base: Base<EditorExportPlugin>,
}

/// One export so far.
#[derive(Default)]
struct Export {
    included: GString,
    excluded: GString,
    added: HashSet<String>,
    has_modifiers: bool,
    has_add_on: bool,
}

#[godot_api]
impl IEditorExportPlugin for TasselExportPlugin {
    fn get_name(&self) -> GString {
        "Tassel".into()
    }

    fn export_begin(&mut self, _features: PackedStringArray, _is_debug: bool, _path: GString, _flags: u32) {
        let Some(preset) = self.base().get_export_preset() else { return };
        let (excluded, included) = (preset.get_exclude_filter(), preset.get_include_filter());
        self.export = Export { included, excluded, ..Export::default() };
        if matches!(
            preset.get_export_filter(),
            ExportFilter::EXPORT_SELECTED_SCENES | ExportFilter::EXPORT_SELECTED_RESOURCES
        ) {
            return;
        }
        // What fails here may be no avatar's at all. If a scene names it, that gives the warning.
        for path in project_files().iter().map(GString::to_string) {
            // Other TOML may hold what is not for players' eyes.
            let is_setup = || read(&path).is_ok_and(|bytes| Setup::recognises(bytes.as_slice()));
            if has_extension(&path, &UNKNOWN) {
                _ = self.add_description(&path);
            } else if has_extension(&path, &["toml"]) && is_setup() {
                _ = self.add_setup(&path);
            }
        }
    }

    fn export_file(&mut self, path: GString, kind: GString, _features: PackedStringArray) {
        let path = path.to_string();
        self.export.has_add_on |= path.ends_with("/tassel.gdextension");
        if has_extension(&path, &IMPORTED) || has_extension(&path, &UNKNOWN) {
            _ = self.add_description(&path);
        } else if kind == "PackedScene" {
            named_in_scene(&path).into_iter().for_each(|named| self.add_named(&path, named));
        }
    }

    fn export_end(&mut self) {
        if self.export.has_modifiers && !self.export.has_add_on {
            self.warn("the add-on itself is left out: add `*.gdextension` to the preset's filters to include");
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
    fn add_named(&mut self, scene: &str, Named { source, setup }: Named) {
        self.export.has_modifiers = true;
        let in_project = |path: GString| Some(File::at(&path)?.path).filter(|path| path.starts_with("res://"));
        let outcomes = [
            in_project(source).map(|path| self.add_description(&path)),
            in_project(setup).map(|path| self.add_setup(&path)),
        ];
        for error in outcomes.into_iter().flatten().filter_map(Result::err) {
            self.warn(&format!("{scene} will lack chains: {error}"));
        }
    }

    fn add_description(&mut self, path: &str) -> Result<(), String> {
        self.add_once(path, PACKED_SUFFIX, || {
            let (description, _) = File::at(&path.into()).ok_or("no file")?.read_avatar()?;
            Ok(description.to_bytes().into())
        })
    }

    fn add_setup(&mut self, path: &str) -> Result<(), String> {
        let is_godots = is_listed(path, &self.export.included) && !is_listed(path, &self.export.excluded);
        if is_godots { Ok(()) } else { self.add_once(path, "", || read(path)) }
    }

    fn add_once(
        &mut self,
        path: &str,
        suffix: &str,
        bytes: impl FnOnce() -> Result<PackedByteArray, String>,
    ) -> Result<(), String> {
        if is_listed(path, &self.export.excluded) {
            return Err(format!("{path}: the preset's filters exclude it"));
        }
        let packed = format!("{path}{suffix}");
        if !self.export.added.contains(&packed) {
            let bytes = bytes()?;
            self.base_mut().add_file(&packed, &bytes, false);
            self.export.added.insert(packed);
        }
        Ok(())
    }

    fn warn(&self, message: &str) {
        if let Some(mut platform) = self.base().get_export_platform() {
            platform.add_message(ExportMessageType::WARNING, "Tassel", &crate::convert::text(message));
        }
    }
}
