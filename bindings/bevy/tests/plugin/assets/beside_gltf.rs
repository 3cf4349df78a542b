//! One path for the scene and the rig. Bevy's glTF loader needs its renderer, so a small one takes its place here,
//! with the same extensions, label and way of registering.

use bevy_asset::io::Reader;
use bevy_asset::{AssetLoader, LoadContext, LoadedUntypedAsset};
use bevy_reflect::TypePath;

use super::*;

#[derive(Asset, TypePath)]
struct Gltf;

/// The size of its file.
#[derive(Asset, TypePath)]
struct Scene(usize);

#[derive(TypePath)]
struct GltfPlugin;

impl Plugin for GltfPlugin {
    fn build(&self, app: &mut App) {
        app.init_asset::<Gltf>().init_asset::<Scene>().preregister_asset_loader::<Self>(&["gltf", "glb"]);
    }

    fn finish(&self, app: &mut App) {
        app.register_asset_loader(Self);
    }
}

impl AssetLoader for GltfPlugin {
    type Asset = Gltf;
    type Settings = ();
    type Error = BevyError;

    async fn load(&self, reader: &mut dyn Reader, _: &(), context: &mut LoadContext<'_>) -> Result<Gltf> {
        let size = reader.read_to_end(&mut Vec::new()).await?;
        if size == 0 {
            return Err("the file is empty".into());
        }
        context.add_labeled_asset("Scene0", Scene(size));
        Ok(Gltf)
    }

    fn extensions(&self) -> &[&str] {
        &["gltf", "glb"]
    }
}

fn both_orders() -> [App; 2] {
    let mut apps = [bare_app(), bare_app()];
    apps[0].add_plugins((asset_plugin(), GltfPlugin, TasselPlugin::default())).finish();
    apps[1].add_plugins((asset_plugin(), TasselPlugin::default(), GltfPlugin)).finish();
    apps
}

fn await_scene(app: &mut App, avatar: Entity, scene: &Handle<Scene>, size: usize) {
    walk_until(app, avatar, |app| (app.world().resource::<Assets<Scene>>().get(scene)?.0 == size).then_some(()));
}

#[test]
fn labelled_untyped_and_typed_loads_of_the_same_path_stay_with_the_gltf_loader() {
    for mut app in both_orders() {
        let avatars = ["dancer.glb", "dancer.vrm"].map(|path| {
            put(&app, path, DANCER);
            let source = source(&app, path);
            let (avatar, _) = spawn(&mut app, source);
            await_rig(&mut app, avatar);
            avatar
        });
        let untyped = app.world().resource::<AssetServer>().load_builder().load_untyped("dancer.glb");
        let found = walk_until(&mut app, avatars[0], |app| {
            Some(app.world().resource::<Assets<LoadedUntypedAsset>>().get(&untyped)?.handle.clone())
        });
        assert!(found.try_typed::<Gltf>().is_ok());
        let scene = load(&app, "dancer.glb#Scene0");
        await_scene(&mut app, avatars[0], &scene, DANCER.len());
        let vrm = load::<Gltf>(&app, "dancer.vrm");
        walk_until(&mut app, avatars[1], |app| app.world().resource::<Assets<Gltf>>().get(&vrm).map(drop));
    }
}

#[test]
fn a_model_with_a_meta_file_gives_its_rig_through_a_stub_and_reloads_both() {
    for mut app in both_orders() {
        put(&app, "hair.gltf", gltf(1.0, ""));
        put_meta(&app, "hair.gltf");
        put(&app, "hair.gltf.tassel", "");
        let scene = load(&app, "hair.gltf#Scene0");
        let source = source(&app, "hair.gltf.tassel");
        let (avatar, _) = spawn(&mut app, source);
        await_stiffness(&mut app, avatar, 1.0);
        await_scene(&mut app, avatar, &scene, gltf(1.0, "").len());
        save(&app, "hair.gltf", gltf(0.25, ""));
        await_stiffness(&mut app, avatar, 0.25);
        await_scene(&mut app, avatar, &scene, gltf(0.25, "").len());
    }
}

#[test]
fn a_scene_that_is_held_by_its_label_alone_reloads_with_its_rig() {
    for (mut app, is_broken_at_first) in both_orders().into_iter().zip([false, true]) {
        let first = if is_broken_at_first { String::new() } else { gltf(1.0, "") };
        put(&app, "hair.gltf", first.clone());
        let scene = load(&app, "hair.gltf#Scene0");
        let source = source(&app, "hair.gltf");
        let (avatar, _) = spawn(&mut app, source);
        if is_broken_at_first {
            await_failure(&mut app, avatar, "empty");
            walk_until(&mut app, avatar, |app| {
                app.world().resource::<AssetServer>().load_state(&scene).is_failed().then_some(())
            });
        } else {
            await_rig(&mut app, avatar);
            await_scene(&mut app, avatar, &scene, first.len());
        }
        for stiffness in [0.25, 0.125] {
            // Nothing holds the whole glTF, so Bevy drops it.
            walk_until(&mut app, avatar, |app| {
                let server = app.world().resource::<AssetServer>();
                (server.get_path_ids("hair.gltf").len() == 1).then_some(())
            });
            save(&app, "hair.gltf", gltf(stiffness, ""));
            await_stiffness(&mut app, avatar, stiffness);
            await_scene(&mut app, avatar, &scene, gltf(stiffness, "").len());
        }
    }
}
