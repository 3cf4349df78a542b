//! The contacts of a frame, for events.

use glam::Vec3;
use tassel_core::layout::{Rules, Touch};

use crate::obstacle::Origin;

#[derive(Debug, Default)]
pub struct Touches {
    /// The avatar being solved.
    pub avatar: u32,
    pub list: Vec<Touch>,
    pub dropped: usize,
}

impl Touches {
    pub fn add(&mut self, node: usize, origin: &Origin, point: Vec3, rules: &Rules) {
        if self.list.len() >= rules.contact_capacity as usize {
            self.dropped += 1;
            return;
        }
        let Origin { kind, owner, part, .. } = *origin;
        self.list.push(Touch { avatar: self.avatar, node: node as u32, kind, owner, part, point: point.into() });
    }
}
