//! Keeps the hot reloading of a model's scenes alive.
//!
//! An app often holds only `avatar.glb#Scene0`. Bevy reloads such a part only if no handle to the whole file has
//! reloaded, and a rig's handle is one. So the load that Bevy has left out is made here.

use std::collections::HashSet;

use bevy_asset::{AssetEvent, AssetId, AssetLoadFailedEvent, AssetServer};
use bevy_ecs::prelude::*;
use bevy_tasks::IoTaskPool;

use super::TasselRig;

pub fn reload_scenes(
    server: Res<AssetServer>,
    mut events: MessageReader<AssetEvent<TasselRig>>,
    mut failures: MessageReader<AssetLoadFailedEvent<TasselRig>>,
    mut failed: Local<HashSet<AssetId<TasselRig>>>,
) {
    if !server.watching_for_changes() {
        return;
    }
    failed.extend(failures.read().map(|failure| failure.id));
    for event in events.read() {
        match *event {
            AssetEvent::Modified { id } => load_untyped(&server, id),
            // A file that has been mended is reloaded too, though its rig is new.
            AssetEvent::Added { id } if failed.remove(&id) => load_untyped(&server, id),
            AssetEvent::Unused { id } => _ = failed.remove(&id),
            _ => {}
        }
    }
}

/// It loads nothing if the app holds the whole file, which Bevy has then reloaded itself.
fn load_untyped(server: &AssetServer, rig: AssetId<TasselRig>) {
    let Some(path) = server.get_path(rig).map(|path| path.into_owned()) else { return };
    let server = server.clone();
    let load = async move {
        if server.get_path_asset_loader(&path).await.is_ok()
            && let Err(error) = server.load_builder().load_untyped_async(path).await
        {
            log::error!("{error}");
        }
    };
    IoTaskPool::get().spawn(load).detach();
}
