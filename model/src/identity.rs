//! The hashes by which a snapshot knows a rig or an animation.

use sha2::{Digest, Sha256};

use crate::animator::Animator;
use crate::codec::{Stored, Version, Writer};
use crate::description::Description;
use crate::stored_as;

/// Covers all of a thing's content. It is SHA-256, so that a stranger cannot make an avatar that passes for another's.
///
/// Fields that have their defaults are left out, so a new setting changes no old hash.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ContentHash([u8; 32]);

impl ContentHash {
    /// That of a rig.
    pub fn of_description(description: &Description) -> Self {
        Self(Sha256::digest(Writer::bytes_of(description, Version::Two)).into())
    }

    /// That of an animation, compiled for the rig with the hash `rig`.
    pub fn of_animator(animator: &Animator, rig: Self) -> Self {
        let mut writer = Writer::new(Version::Two);
        rig.put(&mut writer);
        animator.put(&mut writer);
        Self(Sha256::digest(writer.bytes).into())
    }
}

stored_as! {
    ContentHash => [u8; 32], |hash| hash.0, ContentHash;
}

/// Covers only the fields that version 1 of the format has, so it leaves out the bone map, skins and the T-pose.
pub fn loose_hash(description: &Description) -> u64 {
    xxhash_rust::xxh64::xxh64(&Writer::bytes_of(description, Version::One), 0)
}
