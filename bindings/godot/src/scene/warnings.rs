//! A node's warnings: beside it in the editor, and once each in a game's log.

use godot::classes::Engine;
use godot::prelude::*;

#[derive(Default)]
pub struct Warnings(pub Vec<String>);

impl Warnings {
    pub fn set(&mut self, node: &Gd<Node3D>, warnings: Vec<String>) {
        if warnings == self.0 {
            return;
        }
        if Engine::singleton().is_editor_hint() {
            node.clone().call_deferred("update_configuration_warnings", &[]);
        } else {
            for warning in warnings.iter().filter(|warning| !self.0.contains(warning)) {
                godot_warn!("{}: {}", node.get_path(), warning.replace('\0', "\u{FFFD}"));
            }
        }
        self.0 = warnings;
    }
}
