//! What the host's unit tests share.

use std::sync::Arc;

use tassel_model::description::{Description, Spring};
use tassel_model::placement::Placement;
use tassel_model::transform::Transform;

use super::avatar::Avatar;
use super::options::AvatarOptions;
use crate::rig::{Edits, Rig, Tuning};

/// A new avatar with one spring, under node 0.
pub fn avatar() -> Avatar {
    let mut description = Description::default();
    let head = description.add_node("head", None, Transform::IDENTITY);
    let hair = description.add_node("hair", Some(head), Transform::IDENTITY);
    let tip = description.add_node("tip", Some(hair), Transform::from_translation([0.0, -0.2, 0.0]));
    description.springs.push(Spring::through([hair, tip]));
    let rig = Rig::compile(&description).unwrap();
    let tuning = Arc::new(Tuning::new(&rig, &Edits::default(), 1.0, 1));
    Avatar::new(rig, tuning, Placement::IDENTITY, AvatarOptions::default(), 1)
}
