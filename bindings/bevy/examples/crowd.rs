//! A walking crowd, without a window: `cargo run --example crowd [FILE.vrm]`.
//!
//! An app with Bevy's glTF plugin would spawn the file's scene in place of `spawn_skeleton`.

use std::time::Duration;

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_math::{Quat, Vec3};
use bevy_tassel::tassel::description::Description;
use bevy_tassel::tassel::{Rig, procedural};
use bevy_tassel::{Tassel, TasselAvatar, TasselPlugin};
use bevy_time::{Time, TimePlugin, TimeUpdateStrategy};
use bevy_transform::prelude::*;

fn main() -> Result {
    let tassel = match std::env::args().nth(1) {
        Some(file) => Tassel::load(file)?,
        None => Tassel::new(Rig::compile(&procedural::avatar(0, procedural::Chains::default()))?),
    };
    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), TimePlugin, TransformPlugin, TasselPlugin::default()))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f64(1.0 / 60.0)))
        .add_systems(Update, pace)
        .add_systems(Last, report);
    for place in 0..4 {
        let avatar = app.world_mut().spawn((tassel.clone(), Transform::from_xyz(0.0, 0.0, place as f32))).id();
        spawn_skeleton(app.world_mut(), tassel.rig.description(), avatar);
    }
    (0..60).for_each(|_| app.update());
    Ok(())
}

fn spawn_skeleton(world: &mut World, description: &Description, scene: Entity) {
    let entities: Vec<Entity> = description.nodes.iter().map(|_| world.spawn_empty().id()).collect();
    for (node, &entity) in description.nodes.iter().zip(&entities) {
        let (translation, scale) = (Vec3::from(node.rest.translation), Vec3::from(node.rest.scale));
        let transform = Transform { translation, rotation: Quat::from_array(node.rest.rotation), scale };
        let parent = ChildOf(node.parent.map_or(scene, |parent| entities[parent]));
        world.entity_mut(entity).insert((Name::new(node.name.clone()), transform, parent));
    }
}

fn pace(time: Res<Time>, mut avatars: Query<&mut Transform, With<Tassel>>) {
    for mut transform in &mut avatars {
        transform.translation.x = 0.3 * (6.0 * time.elapsed_secs()).sin();
    }
}

fn report(mut frame: Local<u32>, avatars: Query<(&Tassel, &TasselAvatar)>, bones: Query<&Transform>) {
    *frame += 1;
    let Some((tassel, avatar)) = avatars.iter().next().filter(|_| frame.is_multiple_of(10)) else { return };
    let swing = |node: usize| {
        let rest = Quat::from_array(tassel.rig.description().nodes[node].rest.rotation);
        Some(bones.get(avatar.entity_of(node)?).ok()?.rotation.angle_between(rest).to_degrees())
    };
    let widest = tassel.rig.joints().filter_map(|(node, _)| swing(node)).fold(0.0, f32::max);
    println!("frame {}: the widest swing is {widest:.1}°", *frame);
}
