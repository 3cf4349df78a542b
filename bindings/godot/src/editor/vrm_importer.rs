//! Imports `.vrm` files as the glTF that they are, in a project that has no better importer.

use std::cell::Cell;

use godot::classes::gltf_state::HandleBinaryImageMode;
use godot::classes::{EditorPlugin, GltfDocument, GltfState, IEditorSceneFormatImporter, ProjectSettings};
use godot::global::Error;
use godot::prelude::*;

const VRM_ADD_ON: &str = "res://addons/vrm/plugin.cfg";

thread_local! {
    static REGISTERED: Cell<Option<Gd<TasselVrmImporter>>> = const { Cell::new(None) };
}

/// The editor plugin cannot do this. When Godot first finds the add-on, it starts that after the scan for files.
pub fn register() {
    if godot::init::is_editor_hint() {
        let importer = TasselVrmImporter::new_gd();
        with_any_plugin(|plugin| plugin.add_scene_format_importer_plugin(&importer));
        REGISTERED.set(Some(importer));
    }
}

pub fn unregister() {
    if let Some(importer) = REGISTERED.take() {
        with_any_plugin(|plugin| plugin.remove_scene_format_importer_plugin(&importer));
    }
}

/// The list of importers is the editor's, whichever plugin is asked.
fn with_any_plugin(work: impl FnOnce(&mut EditorPlugin)) {
    let mut plugin = EditorPlugin::new_alloc();
    work(&mut plugin);
    plugin.free();
}

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorSceneFormatImporter)]
struct TasselVrmImporter;

#[godot_api]
impl IEditorSceneFormatImporter for TasselVrmImporter {
    /// Godot takes the first importer of an extension, and extensions start before other add-ons.
    fn get_extensions(&self) -> PackedStringArray {
        let enabled = ProjectSettings::singleton().get_setting("editor_plugins/enabled");
        let has_better = enabled.try_to::<PackedStringArray>().is_ok_and(|enabled| enabled.contains(VRM_ADD_ON));
        if has_better { PackedStringArray::new() } else { [GString::from("vrm")].into() }
    }

    fn import_scene(&mut self, path: GString, flags: u32, options: VarDictionary) -> Option<Gd<Object>> {
        let is_on = |option: &str| options.get(option).is_some_and(|value| value.booleanize());
        let rate = options.get("animation/fps").and_then(|rate| rate.try_to_relaxed().ok()).unwrap_or(30.0);
        let mut state = GltfState::new_gd();
        // Extracting them would strew an avatar's dozens of textures over the folder.
        state.set_handle_binary_image_mode(HandleBinaryImageMode::EMBED_AS_UNCOMPRESSED);
        state.set_import_as_skeleton_bones(is_on("nodes/import_as_skeleton_bones"));
        state.set_bake_fps(rate);
        let mut document = GltfDocument::new_gd();
        if document.append_from_file_ex(&path, &state).flags(flags).done() != Error::OK {
            return None;
        }
        state.set_create_animations(is_on("animation/import"));
        let scene = document.generate_scene_ex(&state).bake_fps(rate as f32).trimming(is_on("animation/trimming"));
        scene.remove_immutable_tracks(false).done().map(Gd::upcast)
    }
}
