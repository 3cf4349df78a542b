//! Where Godot starts and stops the add-on.

#![allow(unsafe_code, reason = "every extension promises Godot that it keeps to the engine's rules")]

use godot::init::InitStage;
use godot::prelude::*;

use crate::{editor, scene};

struct Tassel;

#[gdextension]
unsafe impl ExtensionLibrary for Tassel {
    fn on_stage_init(stage: InitStage) {
        match stage {
            InitStage::Scene => scene::threads::register_setting(),
            InitStage::Editor => editor::help::register_pages(),
            InitStage::MainLoop => editor::vrm_importer::register(),
            _ => {}
        }
    }

    fn on_main_loop_frame() {
        scene::registry::end_frame();
    }

    fn on_stage_deinit(stage: InitStage) {
        match stage {
            InitStage::MainLoop => editor::vrm_importer::unregister(),
            InitStage::Scene => {
                scene::registry::clear();
                scene::threads::stop();
            }
            _ => {}
        }
    }
}
