//! The nodes for a world's settings, winds and colliders.

use glam::Vec3;
use godot::classes::{Camera3D, Engine};
use godot::prelude::*;
use indexmap::IndexMap;
use tassel::{ColliderId, DetailBudget, Settings, Smoothing, World, WorldCollider};

use super::requests::{Surrounding, SurroundingNode, Wind};
use super::warnings::Warnings;
use crate::convert::{placement, point, precise};

/// Contacts of avatars that monitor none take room too, so this is enough for a crowd.
const EVENT_CAPACITY: u32 = 1 << 18;
/// Within the solver's range. Several winds add up to no more either.
const MOST_WIND: f32 = 999.0;

#[derive(Default)]
pub struct Surroundings {
    entries: IndexMap<InstanceId, Entry>,
    /// With the node whose camera it is spent around.
    budget: Option<(Gd<Node3D>, DetailBudget)>,
}

struct Entry {
    node: Gd<Node3D>,
    request: Box<dyn SurroundingNode>,
    collider: Option<(ColliderId, WorldCollider)>,
    warnings: Warnings,
}

impl Surroundings {
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn add(&mut self, node: Gd<Node3D>, request: Box<dyn SurroundingNode>) {
        self.entries.entry(node.instance_id()).or_insert(Entry {
            node,
            request,
            collider: None,
            warnings: Warnings::default(),
        });
    }

    pub fn remove(&mut self, node: InstanceId, world: &mut World) {
        self.budget.take_if(|(owner, _)| owner.instance_id_unchecked() == node);
        if let Some((collider, _)) = self.entries.shift_remove(&node).and_then(|entry| entry.collider) {
            _ = world.remove_collider(collider);
        }
    }

    pub fn warnings(&self, node: InstanceId) -> Vec<String> {
        self.entries.get(&node).map(|entry| entry.warnings.0.clone()).unwrap_or_default()
    }

    pub fn node_of(&self, collider: ColliderId) -> Option<InstanceId> {
        self.entries
            .iter()
            .find(|(_, entry)| entry.collider.is_some_and(|(id, _)| id == collider))
            .map(|(&node, _)| node)
    }

    pub fn has_budget(&self) -> bool {
        self.budget.is_some()
    }

    /// The editor's view is no camera of the scene, so there everything has full detail.
    pub fn viewer(&self) -> Option<([f64; 3], DetailBudget)> {
        let (node, budget) = self.budget.as_ref().filter(|_| !Engine::singleton().is_editor_hint())?;
        Some((point(camera_of(node)?.get_global_position()), *budget))
    }

    /// Gives the solver what the nodes now ask for. A node that asks for something out of range counts for nothing.
    pub fn follow(&mut self, world: &mut World, reports_contacts: bool) {
        let mut chosen = None;
        let mut winds = Vec::new();
        self.budget = None;
        for entry in self.entries.values_mut() {
            let outcome = match entry.request.request() {
                Surrounding::World(..) if chosen.is_some() => {
                    Err("another TasselWorld3D came first, and counts".into())
                }
                Surrounding::World(wanted) => wanted.and_then(|(settings, budget)| {
                    chosen = Some(settings);
                    self.budget = budget.map(|budget| (entry.node.clone(), budget));
                    budget.map_or(Ok(()), |_| entry.check_detail(&settings))
                }),
                Surrounding::Wind(wind) => entry.blow(wind).map(|force| winds.push((force, wind))),
                Surrounding::Collider(collider) => entry.place(world, collider),
            };
            entry.warnings.set(&entry.node, outcome.err().into_iter().collect());
        }
        let mut settings = chosen.unwrap_or_default();
        let sum: Vec3 = winds.iter().map(|&(force, _)| force).sum();
        if let Some(&(_, strongest)) = winds.iter().max_by(|a, b| a.0.length().total_cmp(&b.0.length())) {
            set_wind(&mut settings, sum.clamp_length_max(MOST_WIND), strongest);
        }
        if reports_contacts {
            settings.contact_events = true;
            settings.contact_points = true;
            settings.event_capacity = EVENT_CAPACITY;
        }
        // Any call wakes every avatar.
        if settings != world.settings() {
            _ = world.set_settings(settings);
        }
    }
}

fn camera_of(node: &Gd<Node3D>) -> Option<Gd<Camera3D>> {
    node.get_viewport()?.get_camera_3d()
}

fn set_wind(settings: &mut Settings, force: Vec3, wind: Wind) {
    settings.wind = force.into();
    settings.gust_strength = wind.gust_strength;
    settings.gust_frequency = wind.gust_frequency;
}

impl Entry {
    fn check_detail(&self, settings: &Settings) -> Result<(), String> {
        if settings.smoothing == Smoothing::None {
            Err("`level_of_detail` needs `smoothing` to spare any ticks".into())
        } else if camera_of(&self.node).is_none() && !Engine::singleton().is_editor_hint() {
            Err("`level_of_detail` does nothing while this node's viewport has no camera".into())
        } else {
            Ok(())
        }
    }

    fn blow(&self, wind: Wind) -> Result<Vec3, String> {
        let forward = -Vec3::from(self.node.get_global_basis().col_c().to_array());
        if !(-MOST_WIND..=MOST_WIND).contains(&wind.strength) {
            return Err(format!("strength: {} is not from -{MOST_WIND} to {MOST_WIND}", wind.strength));
        }
        let force = forward.normalize_or_zero() * wind.strength;
        let mut alone = Settings::default();
        set_wind(&mut alone, force, wind);
        alone.check().map(|()| force).map_err(|error| error.to_string())
    }

    fn place(&mut self, world: &mut World, wanted: Result<WorldCollider, String>) -> Result<(), String> {
        let place = placement(precise(self.node.get_global_transform_interpolated()));
        let outcome = wanted.and_then(|wanted| {
            let place = place.ok_or("its transform is not finite, or has a scale of zero")?;
            let id = match self.collider {
                Some((id, old)) if old == wanted => world.move_collider(id, place).map(|()| id),
                Some((id, _)) => {
                    world.edit_world_collider(id, |old| *old = wanted).and(world.move_collider(id, place)).map(|()| id)
                }
                None => world.add_collider(wanted, place),
            };
            self.collider = Some((id.map_err(|error| error.to_string())?, wanted));
            Ok(())
        });
        if let Some((id, _)) = self.collider.take_if(|_| outcome.is_err()) {
            _ = world.remove_collider(id);
        }
        outcome
    }
}
