//! Swings the hair and clothes of glTF and VRM avatars in Bevy.
//!
//! Add [`TasselPlugin`] to the app, and a [`Tassel`] component to the entity that holds an avatar's scene. All avatars
//! are solved in one batch, after animation and before transform propagation.

mod avatar;
mod matching;
mod systems;

use std::ops::{Deref, DerefMut};

pub use avatar::{Tassel, TasselAvatar};
use bevy_app::{AnimationSystems, App, First, Plugin, PostUpdate};
use bevy_ecs::prelude::*;
use bevy_transform::TransformSystems;
pub use tassel;
use tassel::{CpuOptions, Settings};

/// Swings every scene that has a [`Tassel`] component. It needs Bevy's time and transform plugins.
///
/// # Panics
/// When it is added, if a setting is out of its range.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct TasselPlugin {
    /// The settings that the [`TasselWorld`] starts with.
    pub settings: Settings,
    /// The threads that it solves on.
    pub cpu: CpuOptions,
}

impl Plugin for TasselPlugin {
    fn build(&self, app: &mut App) {
        let world = tassel::World::on_cpu(self.settings, self.cpu.clone());
        let solve = (systems::unbind, systems::bind, systems::solve).chain().in_set(TasselSystems::Solve);
        app.insert_resource(TasselWorld(world.unwrap_or_else(|error| panic!("TasselPlugin: {error}"))))
            .configure_sets(
                PostUpdate,
                TasselSystems::Solve.after(AnimationSystems).before(TransformSystems::Propagate),
            )
            .add_systems(First, systems::restore.in_set(TasselSystems::Restore))
            .add_systems(PostUpdate, solve);
    }
}

/// The plugin's systems, for ordering others around them.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TasselSystems {
    /// In `First`: gives swinging bones their animated `Transform` back, so that no result becomes input.
    Restore,
    /// In `PostUpdate`, after animation and before transform propagation: solves all avatars in one step.
    Solve,
}

/// The world that holds every avatar. Use it for settings, colliders, grabs and events; the plugin steps it.
#[derive(Resource, Debug)]
pub struct TasselWorld(tassel::World);

impl Deref for TasselWorld {
    type Target = tassel::World;

    fn deref(&self) -> &tassel::World {
        &self.0
    }
}

impl DerefMut for TasselWorld {
    fn deref_mut(&mut self) -> &mut tassel::World {
        &mut self.0
    }
}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/bevy.md")]
struct Manual;
