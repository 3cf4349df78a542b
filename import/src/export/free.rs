//! What a clip must leave to the springs.
//!
//! Our springs swing about the animated pose, but other players swing about the rest pose and overwrite the keys. A
//! file that keyed a chain would not move alike in both.

use glam::DVec4;
use tassel_model::clip::Property;
use tassel_model::description::Description;
use tassel_model::transform::Transform;

pub(super) const PROPERTIES: [Property; 3] = [Property::Translation, Property::Rotation, Property::Scale];

/// For each node and property, whether it has to stay at rest.
pub(super) struct Free(Vec<[bool; 3]>);

impl Free {
    /// The last joint of each of `avatar`'s springs is its tail.
    pub fn new(avatar: &Description) -> Self {
        let mut free = vec![[false; 3]; avatar.nodes.len()];
        for bone in avatar.springs.iter().flat_map(|spring| spring.joints.windows(2)) {
            // A chain that hangs from nothing has no other node to be carried by.
            let has_parent = avatar.nodes[bone[0].node].parent.is_some();
            free[bone[0].node] = [has_parent, true, true];
            free[bone[1].node][Property::Translation as usize] = true;
        }
        Self(free)
    }

    pub fn has(&self, node: usize, property: Property) -> bool {
        self.0[node][property as usize]
    }
}

/// A property as a track holds it.
pub(super) fn value_of(local: &Transform, property: Property) -> [f32; 4] {
    let padded = |[x, y, z]: [f32; 3]| [x, y, z, 0.0];
    match property {
        Property::Translation => padded(local.translation),
        Property::Rotation => local.parts().1.as_quat().into(),
        Property::Scale => padded(local.scale),
    }
}

/// Whether `value` is that of `rest`, but for the rounding of an exporter that keys every bone.
pub(super) fn is_rest(value: [f32; 4], rest: &Transform, property: Property) -> bool {
    let [value, rest] = [value, value_of(rest, property)].map(|parts| DVec4::from(parts.map(f64::from)));
    let distance = match property {
        Property::Rotation => value.distance(rest).min(value.distance(-rest)),
        Property::Translation | Property::Scale => value.distance(rest),
    };
    distance <= 1e-5 * rest.length() + 1e-6
}
