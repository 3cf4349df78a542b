//! A description's skin joints, with those that its meshes add.

use std::collections::HashMap;

use tassel_model::description::{Description, SkinJoint};

/// A joint's node, and the bits of its inverse bind.
type Key = (usize, [[u32; 4]; 3]);

pub(crate) struct Joints {
    pub all: Vec<SkinJoint>,
    indices: HashMap<Key, u32>,
}

impl Joints {
    /// Those from `first` on are used again, so a second reading adds none.
    pub fn new(description: &Description, first: usize) -> Self {
        let all = description.skin_joints.clone();
        let indices = all.iter().enumerate().skip(first).rev().map(|(index, joint)| (key(joint), index as u32));
        Self { indices: indices.collect(), all }
    }

    /// Adds `joint` unless it is there.
    pub fn index_of(&mut self, joint: SkinJoint) -> u32 {
        *self.indices.entry(key(&joint)).or_insert_with(|| {
            self.all.push(joint);
            self.all.len() as u32 - 1
        })
    }
}

fn key(joint: &SkinJoint) -> Key {
    (joint.node, joint.inverse_bind.map(|row| row.map(f32::to_bits)))
}
