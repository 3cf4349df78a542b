//! A crowd that paces and then stands still, without a window: `cargo run --example crowd [FILE.vrm]`.
//!
//! An app with Bevy's glTF plugin would spawn the file's scene in place of `spawn_skeletons`.

use std::time::Duration;

use bevy_app::prelude::*;
use bevy_asset::{AssetPlugin, AssetServer};
use bevy_ecs::prelude::*;
use bevy_math::{Quat, Vec3};
use bevy_tassel::{Tassel, TasselAvatar, TasselFailure, TasselPlugin, TasselSource, TasselWorld};
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use bevy_transform::prelude::*;

const DANCER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../testdata/synthetic/dancer.vrm");

fn main() -> Result {
    let file = std::path::absolute(std::env::args().nth(1).unwrap_or(DANCER.into()))?;
    let (folder, name) = file.parent().zip(file.file_name()).ok_or("the path names no file")?;
    let assets = AssetPlugin { file_path: folder.display().to_string(), ..Default::default() };
    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), TimePlugin, TransformPlugin, assets, TasselPlugin::default()))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f64(1.0 / 60.0)))
        .add_systems(Update, (spawn_skeletons, pace))
        .add_systems(Last, report);

    let rig = app.world().resource::<AssetServer>().load(std::path::PathBuf::from(name));
    let avatars = [0.0, 1.0, 2.0, 3.0].map(|place| {
        app.world_mut().spawn((TasselSource::new(rig.clone()), Transform::from_xyz(0.0, 0.0, place))).id()
    });
    // Frames go on while the file loads.
    while !app.world().entity(avatars[0]).contains::<Tassel>() {
        app.update();
        if let Some(failure) = app.world().get::<TasselFailure>(avatars[0]) {
            return Err(failure.message.clone().into());
        }
    }
    (0..600).for_each(|_| app.update());
    Ok(())
}

fn spawn_skeletons(mut commands: Commands, loaded: Query<(Entity, &Tassel), Added<Tassel>>) {
    for (scene, tassel) in &loaded {
        let nodes = &tassel.rig.description().nodes;
        let entities: Vec<Entity> = nodes.iter().map(|_| commands.spawn_empty().id()).collect();
        for (node, &entity) in nodes.iter().zip(&entities) {
            let (translation, scale) = (Vec3::from(node.rest.translation), Vec3::from(node.rest.scale));
            let transform = Transform { translation, rotation: Quat::from_array(node.rest.rotation), scale };
            commands.entity(entity).insert((Name::new(node.name.clone()), transform));
        }
        for (node, &entity) in nodes.iter().zip(&entities) {
            commands.entity(entity).insert(ChildOf(node.parent.map_or(scene, |parent| entities[parent])));
        }
    }
}

fn pace(mut frame: Local<u16>, mut avatars: Query<&mut Transform, With<TasselAvatar>>) {
    *frame += u16::from(!avatars.is_empty());
    if *frame <= 120 {
        for mut transform in &mut avatars {
            transform.translation.x = 0.3 * (0.1 * f32::from(*frame)).sin();
        }
    }
}

fn report(
    mut frame: Local<u16>,
    world: Res<TasselWorld>,
    avatars: Query<(), With<TasselAvatar>>,
    changed: Query<(), Changed<Transform>>,
) {
    *frame += u16::from(!avatars.is_empty());
    if *frame > 0 && frame.is_multiple_of(60) {
        let awake = world.statistics().awake_avatars;
        println!("frame {}: {awake} avatars are awake, and {} transforms have changed", *frame, changed.count());
    }
}
