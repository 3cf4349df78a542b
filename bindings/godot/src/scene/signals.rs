//! A modifier's signals. They are deferred, since a handler may free a skeleton that Godot is still updating.

use godot::classes::SkeletonModifier3D;
use godot::prelude::*;
use indexmap::IndexMap;
use tassel::{Contact, ContactPhase, Parameters, Touched};

use crate::convert::{text, vector};

const SUFFIXES: [&str; 5] = ["IsGrabbed", "IsPosed", "Angle", "Stretch", "Squish"];

/// `arguments` is called when the signal is sent, so that a node that has been freed by then can be `null`.
pub fn emit(modifier: InstanceId, signal: &'static str, arguments: impl Fn() -> Vec<Variant> + 'static) {
    let send = move |_: &[&Variant]| {
        if let Ok(mut modifier) = Gd::<Object>::try_from_instance_id(modifier) {
            modifier.emit_signal(signal, &arguments());
        }
    };
    Callable::from_fn(signal, send).call_deferred(&[]);
}

/// A PhysBone's five parameters by their names.
pub fn named_values(parameters: &Parameters) -> impl Iterator<Item = (GString, Variant)> {
    let name = parameters.name;
    values(parameters).into_iter().enumerate().map(move |(index, value)| named_value(name, index, value))
}

fn values(parameters: &Parameters) -> [f32; 5] {
    let Parameters { is_grabbed, is_posed, angle, stretch, squish, .. } = *parameters;
    [is_grabbed.into(), is_posed.into(), angle, stretch, squish]
}

fn named_value(name: &str, index: usize, value: f32) -> (GString, Variant) {
    let is_flag = SUFFIXES[index].starts_with("Is");
    (
        text(&format!("{name}_{}", SUFFIXES[index])),
        if is_flag { (value > 0.0).to_variant() } else { value.to_variant() },
    )
}

/// What one modifier has told its scripts so far.
#[derive(Default)]
pub struct Reported {
    parameters: Vec<[f32; 5]>,
    /// Each open contact's node. An avatar's colliders all have one node, and count as one.
    contacts: IndexMap<(i32, Touched), InstanceId>,
    has_refused_a_pose: bool,
}

impl Reported {
    pub fn follow_parameters<'a>(
        &mut self,
        modifier: &Gd<SkeletonModifier3D>,
        all: impl ExactSizeIterator<Item = Parameters<'a>>,
    ) {
        self.parameters.resize(all.len(), [0.0; 5]);
        let is_heard = all.len() > 0 && modifier.has_connections("parameter_changed");
        for (parameters, old) in all.zip(&mut self.parameters) {
            let new = values(&parameters);
            for index in (0..new.len()).filter(|&index| is_heard && new[index] != old[index]) {
                let (name, value) = named_value(parameters.name, index, new[index]);
                emit(modifier.instance_id(), "parameter_changed", move || vec![name.to_variant(), value.clone()]);
            }
            *old = new;
        }
    }

    pub fn follow_contact(&mut self, modifier: InstanceId, bone: i32, contact: &Contact, collider: Option<InstanceId>) {
        let key = (bone, contact.collider);
        if contact.phase == ContactPhase::Ended {
            if let Some(collider) = self.contacts.swap_remove(&key).filter(|&collider| !self.touches(bone, collider)) {
                emit_ended(modifier, bone, collider);
            }
        } else if let Some(collider) = collider.filter(|_| !self.contacts.contains_key(&key)) {
            if !self.touches(bone, collider) {
                let point = contact.point.map(vector).unwrap_or_default();
                emit(modifier, "contact_began", move || vec![bone.to_variant(), node(collider), point.to_variant()]);
            }
            self.contacts.insert(key, collider);
        }
    }

    pub fn end_contacts(&mut self, modifier: InstanceId) {
        while let Some(((bone, _), collider)) = self.contacts.pop() {
            if !self.touches(bone, collider) {
                emit_ended(modifier, bone, collider);
            }
        }
    }

    fn touches(&self, bone: i32, collider: InstanceId) -> bool {
        self.contacts.iter().any(|(&(other_bone, _), &other)| (other_bone, other) == (bone, collider))
    }

    pub fn is_first_refusal(&mut self) -> bool {
        !std::mem::replace(&mut self.has_refused_a_pose, true)
    }
}

fn emit_ended(modifier: InstanceId, bone: i32, collider: InstanceId) {
    emit(modifier, "contact_ended", move || vec![bone.to_variant(), node(collider)]);
}

fn node(id: InstanceId) -> Variant {
    Gd::<Node3D>::try_from_instance_id(id).ok().to_variant()
}
