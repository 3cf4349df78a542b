//! The plugin in an app without a window, on scenes laid out as Bevy's glTF loader lays them out.

use std::f32::consts::FRAC_PI_2;
use std::time::Duration;

use bevy_app::AnimationSystems;
use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_math::{Quat, Vec3};
use bevy_tassel::tassel::description::{Description, Spring};
use bevy_tassel::tassel::{self, Rig};
use bevy_tassel::{Tassel, TasselAvatar, TasselPlugin, TasselWorld};
use bevy_time::{Time, TimePlugin, TimeUpdateStrategy};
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

#[test]
fn a_scene_swings_once_it_has_spawned_however_it_is_turned() {
    let mut app = app();
    let avatar = app.world_mut().spawn((pigtails(1.0), Transform::IDENTITY)).id();
    walk(&mut app, avatar, 3);
    assert!(avatars(&app) == 0 && app.world().get::<TasselAvatar>(avatar).is_none());
    let (_, bones) = spawn_scene(&mut app, avatar, Quat::from_rotation_y(FRAC_PI_2));
    walk(&mut app, avatar, 60);
    assert_lag(&app, &bones, LAG);
    let bound = app.world().get::<TasselAvatar>(avatar).unwrap();
    assert!((0..bones.len()).all(|node| bound.entity_of(node) == Some(bones[node])));
}

#[test]
fn results_never_become_input() {
    let mut app = app();
    let (avatar, bones) = spawn_avatar(&mut app);
    let hair = bones[1];
    // A system that edits a bone in place would keep any swing that it saw.
    app.add_systems(Update, move |mut transforms: Query<&mut Transform>| {
        transforms.get_mut(hair).unwrap().rotate_y(0.01)
    });
    walk(&mut app, avatar, 60);
    assert_lag(&app, &bones, LAG);
    (0..90).for_each(|_| app.update());
    assert_lag(&app, &bones, 0.0);
}

#[test]
fn it_solves_after_animation_and_before_propagation() {
    let mut app = app();
    let (_, bones) = spawn_avatar(&mut app);
    let (top, hair) = (bones[0], bones[1]);
    let animate = move |time: Res<Time>, mut transforms: Query<&mut Transform>| {
        transforms.get_mut(top).unwrap().translation.x = 0.5 * time.elapsed_secs();
        *transforms.get_mut(hair).unwrap() = Transform::from_xyz(0.0, 0.0, -0.1);
    };
    app.add_systems(PostUpdate, animate.in_set(AnimationSystems));
    (0..60).for_each(|_| app.update());
    assert_lag(&app, &bones, LAG);
}

#[test]
fn all_avatars_share_one_step_and_a_despawn_leaves_the_others_alone() {
    let mut app = app();
    let [(first, _), (second, bones), (third, still)] = [(); 3].map(|()| spawn_avatar(&mut app));
    walk(&mut app, second, 60);
    let counts = app.world_mut().resource_mut::<TasselWorld>().wait().unwrap().statistics();
    assert_eq!((counts.frame, counts.avatars, counts.awake_avatars), (60, 3, 1));
    assert_lag(&app, &still, 0.0);
    for gone in [first, third] {
        app.world_mut().despawn(gone);
    }
    walk(&mut app, second, 1);
    assert_eq!(avatars(&app), 1);
    assert_lag(&app, &bones, LAG);
}

#[test]
fn replacing_the_component_keeps_the_motion_and_removing_it_gives_the_pose_back() {
    let mut app = app();
    let (avatar, bones) = spawn_avatar(&mut app);
    walk(&mut app, avatar, 60);
    app.world_mut().entity_mut(avatar).insert(pigtails(0.2));
    walk(&mut app, avatar, 1);
    assert_lag(&app, &bones, LAG);
    walk(&mut app, avatar, 300);
    assert_lag(&app, &bones, 45.0);
    app.world_mut().entity_mut(avatar).remove::<Tassel>();
    walk(&mut app, avatar, 1);
    assert_lag(&app, &bones, 0.0);
    assert_eq!(avatars(&app), 0);
}

#[test]
fn a_scene_that_is_reloaded_or_shrunk_to_nothing_swings_again() {
    let mut app = app();
    let avatar = app.world_mut().spawn((pigtails(1.0), Transform::IDENTITY)).id();
    let (scene, _) = spawn_scene(&mut app, avatar, Quat::IDENTITY);
    walk(&mut app, avatar, 5);
    app.world_mut().despawn(scene);
    walk(&mut app, avatar, 2);
    assert_eq!(avatars(&app), 0);
    let (_, bones) = spawn_scene(&mut app, avatar, Quat::IDENTITY);
    for scale in [Vec3::ZERO, Vec3::ONE] {
        app.world_mut().get_mut::<Transform>(avatar).unwrap().scale = scale;
        walk(&mut app, avatar, 90);
    }
    assert_lag(&app, &bones, LAG);
}
