//! Godot starts an extension's editor plugin by itself, so there is nothing to enable.

use godot::classes::{EditorPlugin, IEditorPlugin};
use godot::prelude::*;

use super::export::TasselExportPlugin;
use super::vrm_importer::TasselVrmImporter;

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorPlugin)]
struct TasselEditorPlugin {
    parts: Option<(Gd<TasselExportPlugin>, Gd<TasselVrmImporter>)>,
    base: Base<EditorPlugin>,
}

#[godot_api]
impl IEditorPlugin for TasselEditorPlugin {
    fn enter_tree(&mut self) {
        let (export, importer) = (TasselExportPlugin::new_gd(), TasselVrmImporter::new_gd());
        self.base_mut().add_export_plugin(&export);
        self.base_mut().add_scene_format_importer_plugin(&importer);
        self.parts = Some((export, importer));
    }

    fn exit_tree(&mut self) {
        if let Some((export, importer)) = self.parts.take() {
            self.base_mut().remove_export_plugin(&export);
            self.base_mut().remove_scene_format_importer_plugin(&importer);
        }
    }
}
