//! The hash by which a snapshot knows a description.

use crate::codec::Stored;
use crate::description::Description;

/// Covers what a snapshot's state depends on. The bone map is left out, because a later release may detect a better
/// one, and so are skins and the T-pose. A field that descriptions gain may count only where it is not its default.
pub fn hash_description(description: &Description) -> u64 {
    let Description { nodes, colliders, springs, physbones, constraints, twists, hands, .. } = description;
    let bytes = &mut Vec::new();
    nodes.put(bytes);
    colliders.put(bytes);
    springs.put(bytes);
    physbones.put(bytes);
    constraints.put(bytes);
    twists.put(bytes);
    hands.put(bytes);
    xxhash_rust::xxh64::xxh64(bytes, 0)
}
