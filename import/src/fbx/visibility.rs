//! Which nodes a file shows. Each list is by ufbx's index.

/// By the nodes' own settings, as Unity reads them.
pub(super) fn of_nodes(scene: &ufbx::Scene) -> Vec<bool> {
    inherited(scene, scene.nodes.iter().map(|node| node.visible).collect())
}

/// By those, and by the display layers that the nodes are in.
pub(super) fn with_layers(scene: &ufbx::Scene) -> Vec<bool> {
    let mut is_shown: Vec<bool> = scene.nodes.iter().map(|node| node.visible).collect();
    for node in scene.display_layers.iter().filter(|layer| !layer.visible).flat_map(|layer| &layer.nodes) {
        is_shown[node.element.typed_id as usize] = false;
    }
    inherited(scene, is_shown)
}

fn inherited(scene: &ufbx::Scene, mut is_shown: Vec<bool>) -> Vec<bool> {
    // ufbx lists parents first.
    for node in &scene.nodes {
        let inherits = node.element.props.find_prop("Visibility Inheritance").is_none_or(|flag| flag.value_int != 0);
        if let Some(parent) = node.parent.as_ref().filter(|_| inherits) {
            is_shown[node.element.typed_id as usize] &= is_shown[parent.element.typed_id as usize];
        }
    }
    is_shown
}
