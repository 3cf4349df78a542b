//! The contacts of a frame, for events.

use glam::Vec3;
use tassel_core::layout::{ContactRecord, Globals};

use crate::obstacle::Origin;

#[derive(Debug, Default)]
pub struct ContactRecords {
    /// The avatar being solved.
    pub avatar: u32,
    pub list: Vec<ContactRecord>,
    pub dropped: usize,
}

impl ContactRecords {
    pub fn add(&mut self, node: usize, origin: &Origin, point: Vec3, globals: &Globals) {
        if self.list.len() >= globals.contact_capacity as usize {
            self.dropped += 1;
            return;
        }
        let Origin { kind, owner, part, .. } = *origin;
        self.list.push(ContactRecord {
            avatar: self.avatar,
            node: node as u32,
            kind,
            owner,
            part,
            point: point.into(),
        });
    }
}
