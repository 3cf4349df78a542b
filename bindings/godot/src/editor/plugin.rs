//! Godot starts an extension's editor plugin by itself, so there is nothing to enable.

use godot::classes::{DisplayServer, EditorInterface, EditorPlugin, IEditorPlugin};
use godot::prelude::*;

use super::export::TasselExportPlugin;

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorPlugin)]
struct TasselEditorPlugin {
    export: Option<Gd<TasselExportPlugin>>,
    base: Base<EditorPlugin>,
}

#[godot_api]
impl IEditorPlugin for TasselEditorPlugin {
    fn enter_tree(&mut self) {
        let export = self.export.insert(TasselExportPlugin::new_gd()).clone();
        self.base_mut().add_export_plugin(&export);
        if DisplayServer::singleton().get_name() == "headless" {
            wait_for_the_help();
        }
    }

    fn exit_tree(&mut self) {
        if let Some(export) = self.export.take() {
            self.base_mut().remove_export_plugin(&export);
        }
    }
}

/// Godot reads its help again on a thread when it finds a new extension, and crashes if it quits meanwhile, as
/// `--import` does (Godot's bug 111048). The inspector waits for that thread before it shows anything.
fn wait_for_the_help() {
    let Some(mut inspector) = EditorInterface::singleton().get_inspector() else { return };
    if inspector.get_edited_object().is_none() {
        let anything = Resource::new_gd();
        inspector.edit(&anything);
        inspector.edit(Gd::null_arg());
    }
}
