//! Rigs and setup files as Bevy's assets.
//!
//! Neither loader claims a model's extension, so every untyped or labelled load of a model stays with Bevy's glTF loader.
//! Each has an extension of its own, since Bevy's asset processor leaves out the files that no loader claims.

mod buffers;
mod rig;
mod scenes;
mod setup;
mod source;
mod variants;
mod wearers;

use bevy_app::{App, PostUpdate};
use bevy_asset::{AssetApp, AssetEventSystems, AssetServer, Assets};
use bevy_ecs::prelude::*;
pub use rig::TasselRig;
pub use setup::TasselSetup;
pub use source::{TasselFailure, TasselSource};

use crate::{TasselSystems, binding};

/// It does nothing without an asset server, or a second time.
pub fn register(app: &mut App) {
    if !app.world().contains_resource::<AssetServer>() || app.world().contains_resource::<Assets<TasselRig>>() {
        return;
    }
    let dress = (variants::update_variants, wearers::dress, wearers::undress).chain();
    app.init_asset::<TasselRig>()
        .init_asset::<TasselSetup>()
        .register_asset_loader(rig::RigLoader)
        .register_asset_loader(setup::SetupLoader)
        .init_resource::<variants::Variants>()
        .add_systems(PostUpdate, dress.in_set(TasselSystems::Solve).before(binding::unbind))
        .add_systems(PostUpdate, scenes::reload_scenes.after(AssetEventSystems));
}
