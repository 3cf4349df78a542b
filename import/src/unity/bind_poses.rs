//! What a skinned mesh knows of its bones.

use std::collections::HashMap;

use glam::DAffine3;
use xxhash_rust::xxh64::xxh64;

/// No more of a name tells bones apart, since many joints may share one long name.
const MAX_COMPARED: usize = 256;

/// For each bone of a mesh, the matrix from the mesh's space to the bone's.
pub(super) struct BindPoses {
    /// With the hash of the bone's name.
    poses: Vec<(u64, DAffine3)>,
    /// Where each name is in `poses`.
    by_name: HashMap<u64, usize>,
}

impl BindPoses {
    pub fn new<'a>(bones: impl Iterator<Item = (&'a str, DAffine3)>) -> Self {
        let poses: Vec<_> = bones.map(|(name, pose)| (hash(name), pose)).collect();
        let by_name = poses.iter().enumerate().rev().map(|(index, &(name, _))| (name, index)).collect();
        Self { poses, by_name }
    }

    pub fn len(&self) -> usize {
        self.poses.len()
    }

    /// The mesh's joint and its bind pose, for the bone at `index` of a renderer's `count`.
    ///
    /// Unity may drop a model's unweighted bones, so names count first. A bone that was renamed goes by its place.
    pub fn find(&self, name: &str, index: usize, count: usize) -> Option<(usize, DAffine3)> {
        let name = hash(name);
        let in_place = (self.poses.len() == count).then_some(index);
        let named = || self.by_name.get(&name).copied();
        let joint = in_place.filter(|&joint| self.poses[joint].0 == name).or_else(named).or(in_place)?;
        Some((joint, self.poses[joint].1))
    }
}

fn hash(name: &str) -> u64 {
    xxh64(&name.as_bytes()[..name.len().min(MAX_COMPARED)], 0)
}
