//! Rigs that come through Bevy's asset server, from a source in memory that reports its changes.

mod beside_gltf;
mod files;
mod reloads;
mod variants;

use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use bevy_asset::io::memory::{Dir, MemoryAssetReader};
use bevy_asset::io::{AssetSourceBuilder, AssetSourceEvent, AssetSourceId, AssetWatcher};
use bevy_asset::{Asset, AssetApp, AssetPlugin, AssetServer, Assets, Handle};
use bevy_tassel::{TasselFailure, TasselRig, TasselSource};

use super::*;

const DANCER: &[u8] = include_bytes!("../../../../../testdata/synthetic/dancer.vrm");

/// [`pigtails`] as a glTF, with `more` among its members.
fn gltf(stiffness: f32, more: &str) -> String {
    let spring = |node: usize| {
        let tip = node + 1;
        format!(r#"{{"joints": [{{"node": {node}, "dragForce": 0.4, "stiffness": {stiffness}}}, {{"node": {tip}}}]}}"#)
    };
    let springs = [1, 3].map(spring).join(", ");
    format!(
        r#"{{"asset": {{"version": "2.0"}}, {more}
        "nodes": [
            {{"name": "Scene0", "children": [1, 3]}},
            {{"name": "hair", "translation": [0, 0, -0.1], "children": [2]}}, {{"translation": [0, -0.1, 0]}},
            {{"name": "hair", "translation": [0, 0, 0.1], "children": [4]}}, {{"translation": [0, -0.1, 0]}}
        ],
        "extensions": {{"VRMC_springBone": {{"specVersion": "1.0", "springs": [{springs}]}}}}}}"#
    )
}

fn setup(stiffness: f32) -> String {
    format!("version = 2\n[[spring]]\nstiffness = {stiffness}\n")
}

type Notify = Box<dyn Fn(AssetSourceEvent) + Send + Sync>;

/// The default asset source.
#[derive(Resource, Clone, Default)]
struct Folder {
    files: Dir,
    notify: Arc<OnceLock<Notify>>,
}

impl AssetWatcher for Folder {}

/// It has neither the asset plugin nor ours.
fn bare_app() -> App {
    let folder = Folder::default();
    let (root, watcher) = (folder.files.clone(), folder.clone());
    let source = AssetSourceBuilder::new(move || Box::new(MemoryAssetReader { root: root.clone() }));
    let source = source.with_watcher(move |sender| {
        watcher.notify.get_or_init(|| Box::new(move |event| sender.try_send(event).unwrap()));
        Some(Box::new(watcher.clone()))
    });
    let mut app = App::new();
    app.register_asset_source(AssetSourceId::Default, source)
        .add_plugins((TaskPoolPlugin::default(), TimePlugin, TransformPlugin))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f64(1.0 / 60.0)))
        .insert_resource(folder);
    app
}

fn asset_plugin() -> AssetPlugin {
    AssetPlugin { watch_for_changes_override: Some(true), ..Default::default() }
}

/// It has `hair.gltf`.
fn asset_app() -> App {
    let mut app = bare_app();
    app.add_plugins((asset_plugin(), TasselPlugin::default()));
    put(&app, "hair.gltf", gltf(1.0, ""));
    app
}

fn put(app: &App, path: &str, bytes: impl Into<Vec<u8>>) {
    app.world().resource::<Folder>().files.insert_asset(Path::new(path), bytes.into());
}

/// Writes the `.meta` that Bevy's asset processor would, which goes by the extension alone.
fn put_meta(app: &App, path: &'static str) {
    let loader = bevy_tasks::block_on(app.world().resource::<AssetServer>().get_path_asset_loader(path)).unwrap();
    app.world().resource::<Folder>().files.insert_meta(Path::new(path), loader.default_meta().serialize());
}

/// Changes a file as an editor does, so that the server hears of it.
fn save(app: &App, path: &str, bytes: impl Into<Vec<u8>>) {
    put(app, path, bytes);
    app.world().resource::<Folder>().notify.get().unwrap()(AssetSourceEvent::ModifiedAsset(path.into()));
}

fn load<A: Asset>(app: &App, path: &str) -> Handle<A> {
    app.world().resource::<AssetServer>().load(path.to_owned())
}

fn source(app: &App, path: &str) -> TasselSource {
    TasselSource::new(load(app, path))
}

fn spawn(app: &mut App, source: TasselSource) -> (Entity, Vec<Entity>) {
    let avatar = app.world_mut().spawn((source, Transform::IDENTITY)).id();
    (avatar, spawn_scene(app, avatar, Quat::IDENTITY).1)
}

/// Walks until `found` gives something. The deadline only ends a test that would otherwise hang.
#[track_caller]
fn walk_until<T>(app: &mut App, walker: Entity, found: impl Fn(&App) -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = found(app) {
            return found;
        }
        assert!(start.elapsed().as_secs() < 60, "it never happened: {:?}", app.world().get::<TasselFailure>(walker));
        walk(app, walker, 1);
        std::thread::yield_now();
    }
}

fn worn(app: &App, avatar: Entity) -> Option<Rig> {
    Some(app.world().get::<Tassel>(avatar)?.rig.clone())
}

fn stiffness(app: &App, avatar: Entity) -> Option<f32> {
    Some(worn(app, avatar)?.description().springs[0].joints[0].stiffness)
}

#[track_caller]
fn await_rig(app: &mut App, avatar: Entity) -> Rig {
    walk_until(app, avatar, |app| worn(app, avatar))
}

#[track_caller]
fn await_stiffness(app: &mut App, avatar: Entity, wanted: f32) {
    walk_until(app, avatar, |app| stiffness(app, avatar).filter(|&found| found == wanted));
}

/// Waits for a failure whose message has `part`.
#[track_caller]
fn await_failure(app: &mut App, avatar: Entity, part: &str) {
    walk_until(app, avatar, |app| app.world().get::<TasselFailure>(avatar)?.message.find(part));
}
