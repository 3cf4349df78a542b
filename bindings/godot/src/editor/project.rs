//! The project's files, and those that its scenes' modifiers name.

use godot::classes::{DirAccess, FileAccess};
use godot::prelude::*;

const MODIFIER: &str = "TasselModifier3D";

/// One modifier's files.
pub struct Named {
    pub source: GString,
    pub setup: GString,
}

/// Only an instance shows which nodes are modifiers, where a scene changes those of another.
pub fn named_in_scene(path: &str) -> Vec<Named> {
    let scene = try_load::<PackedScene>(path).ok().filter(may_name_files);
    let Some(root) = scene.and_then(|scene| scene.instantiate()) else { return Vec::new() };
    let mut nodes = root.find_children_ex("*").owned(false).done();
    nodes.push(&root);
    let text = |node: &Gd<Node>, property: &str| node.get(property).try_to().unwrap_or_default();
    let modifiers = nodes.iter_shared().filter(|node| node.is_class(MODIFIER));
    let named = modifiers.map(|node| Named { source: text(&node, "source"), setup: text(&node, "setup") }).collect();
    root.free();
    named
}

fn may_name_files(scene: &Gd<PackedScene>) -> bool {
    let Some(state) = scene.get_state() else { return false };
    (0..state.get_node_count()).any(|node| {
        let mut names = (0..state.get_node_property_count(node)).map(|at| state.get_node_property_name(node, at));
        state.get_node_type(node) == MODIFIER || names.any(|name| name == "source" || name == "setup")
    })
}

pub fn has_extension(path: &str, extensions: &[&str]) -> bool {
    extensions.contains(&GString::from(path).get_extension().to_lower().to_string().as_str())
}

/// `filter` is a preset's list of patterns.
pub fn is_listed(path: &str, filter: &GString) -> bool {
    let path = GString::from(path);
    let patterns = filter.split(",").to_vec().into_iter().map(|pattern| pattern.strip_edges());
    patterns.into_iter().any(|pattern| path.matchn_glob(&pattern) || path.trim_prefix("res://").matchn_glob(&pattern))
}

/// Those that the editor sees: in no folder that is hidden, ignored or another project.
pub fn project_files() -> Vec<GString> {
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
