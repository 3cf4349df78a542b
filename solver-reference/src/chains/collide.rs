//! The third phase of a tick: pushes a bone out of its colliders, one after another.

use glam::DVec3;

use super::colliders::{ColliderIdentity, PlacedCollider};
use super::constrain::Swing;
use super::contact::contact;
use super::joint::BoneCapsule;
use super::push::Response;
use crate::segment::Segment;

/// What a joint collides with, and the contacts that come of it.
pub struct Collisions {
    /// In the order in which they push.
    pub colliders: Vec<PlacedCollider>,
    pub response: Response,
    /// How often to go through them. A push out of one may end in another.
    pub iterations: u32,
    /// Each collider that pushed, with the point of its surface that the bone touches.
    pub contacts: Vec<(ColliderIdentity, DVec3)>,
}

/// `previous_bone` is where the bone was on the last tick, in that tick's space.
pub fn collide(swing: &mut Swing, previous_bone: Segment, collisions: &mut Collisions) {
    let settings = swing.input.settings;
    let rest = swing.input.rest;
    for _ in 0..collisions.iterations {
        for collider in &collisions.colliders {
            let bone = BoneCapsule {
                core: swing.bone(),
                previous_core: settings.options.continuous.then_some(previous_bone),
                length: rest.length,
                head_radius: settings.head_radius.map(|radius| radius * rest.size),
                tail_radius: settings.radius * rest.size,
            };
            let Some(push) = contact(&bone, collider, collisions.response) else { continue };
            swing.move_tail(push.normal * push.distance);
            collisions.contacts.push((collider.identity, collider.shape.surface(swing.bone().at(push.fraction))));
        }
    }
}
