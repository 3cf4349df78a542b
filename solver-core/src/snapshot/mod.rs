//! The stored form of an avatar or a world.

use crate::description::Description;

pub(crate) fn hash_description(description: &Description) -> u64 {
    xxhash_rust::xxh64::xxh64(format!("{description:?}").as_bytes(), 0)
}
