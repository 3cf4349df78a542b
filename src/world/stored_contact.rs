//! The form of an open contact in a snapshot.

use tassel_model::codec::refuse;

use crate::{AvatarId, ColliderId, Result, Touched};

/// Its node, the kind of collider, that collider's or avatar's id, and an index.
pub type StoredContact = (usize, (u8, (u64, usize)));

pub fn store(node: usize, collider: Touched) -> StoredContact {
    match collider {
        Touched::Own(collider) => (node, (0, (0, collider))),
        Touched::World(collider) => (node, (1, (collider.to_bits(), 0))),
        Touched::Hand(owner, part) => (node, (2, (owner.to_bits(), part))),
        Touched::Global(owner, collider) => (node, (3, (owner.to_bits(), collider))),
    }
}

pub fn load((node, (kind, (owner, index))): StoredContact) -> Result<(usize, Touched)> {
    let collider = match kind {
        0 => Touched::Own(index),
        1 => Touched::World(ColliderId::from_bits(owner)),
        2 => Touched::Hand(AvatarId::from_bits(owner), index),
        3 => Touched::Global(AvatarId::from_bits(owner), index),
        _ => return Err(refuse(format!("{kind} is no kind of contact"))),
    };
    Ok((node, collider))
}
