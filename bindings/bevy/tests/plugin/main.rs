//! The plugin in an app without a window, on scenes laid out as Bevy's glTF loader lays them out.

#[cfg(feature = "asset")]
mod assets;
mod changes;
mod controls;
mod rollback;
mod scenes;
mod sheets;

use std::time::Duration;

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_math::Quat;
use bevy_tassel::tassel::description::{Description, Spring};
use bevy_tassel::tassel::{self, AvatarId, Rig};
use bevy_tassel::{Tassel, TasselAvatar, TasselPlugin, TasselWorld};
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use bevy_transform::prelude::*;

/// The lag of [`pigtails`] at half a metre a second, in degrees.
const LAG: f32 = 11.31;

/// A top node with the scene's own name, two bones of one name, and tips without any.
fn pigtails(stiffness: f32) -> Tassel {
    let mut description = Description::default();
    let top = description.add_node("Scene0", None, tassel::Transform::IDENTITY);
    for side in [-0.1, 0.1] {
        let bone = description.add_node("hair", Some(top), tassel::Transform::from_translation([0.0, 0.0, side]));
        let tip = description.add_node("", Some(bone), tassel::Transform::from_translation([0.0, -0.1, 0.0]));
        let mut spring = Spring::through([bone, tip]);
        (spring.joints[0].drag, spring.joints[0].stiffness) = (0.4, stiffness);
        description.springs.push(spring);
    }
    Tassel::new(Rig::compile(&description).unwrap())
}

fn app() -> App {
    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), TimePlugin, TransformPlugin, TasselPlugin::default()));
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f64(1.0 / 60.0)));
    app
}

/// Returns the scene's own entity and each node's.
fn spawn_scene(app: &mut App, avatar: Entity, turn: Quat) -> (Entity, Vec<Entity>) {
    let world = app.world_mut();
    let scene = world.spawn((Name::new("Scene0"), Transform::from_rotation(turn), ChildOf(avatar))).id();
    let mut entities = Vec::new();
    for (index, node) in pigtails(1.0).rig.description().nodes.iter().enumerate() {
        let name = if node.name.is_empty() { format!("GltfNode{index}") } else { node.name.clone() };
        let parent = ChildOf(node.parent.map_or(scene, |parent| entities[parent]));
        entities.push(
            world.spawn((Name::new(name), Transform::from_translation(node.rest.translation.into()), parent)).id(),
        );
    }
    (scene, entities)
}

fn spawn_avatar(app: &mut App) -> (Entity, Vec<Entity>) {
    let avatar = app.world_mut().spawn((pigtails(1.0), Transform::from_xyz(0.0, 0.0, 50.0))).id();
    (avatar, spawn_scene(app, avatar, Quat::IDENTITY).1)
}

fn walk(app: &mut App, walker: Entity, frames: usize) {
    for _ in 0..frames {
        app.world_mut().get_mut::<Transform>(walker).unwrap().translation.x += 0.5 / 60.0;
        app.update();
    }
}

/// How far both pigtails trail towards the world's −X, in degrees, as a renderer would see them.
#[track_caller]
fn assert_lag(app: &App, bones: &[Entity], wanted: f32) {
    let position = |node: usize| app.world().get::<GlobalTransform>(bones[node]).unwrap().translation();
    for bone in [position(2) - position(1), position(4) - position(3)] {
        let lag = (-bone.x).atan2(-bone.y).to_degrees();
        assert!((lag - wanted).abs() < 0.05, "{lag} is not {wanted}");
    }
}

fn avatars(app: &App) -> usize {
    app.world().resource::<TasselWorld>().avatars().count()
}

fn tassel_world(app: &mut App) -> Mut<'_, TasselWorld> {
    app.world_mut().resource_mut()
}

fn id_of(app: &App, avatar: Entity) -> AvatarId {
    app.world().get::<TasselAvatar>(avatar).unwrap().id()
}

fn local(app: &mut App, entity: Entity) -> Mut<'_, Transform> {
    app.world_mut().get_mut(entity).unwrap()
}
