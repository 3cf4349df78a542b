//! Finding a scene's bones, and the order of a frame.

use std::f32::consts::FRAC_PI_2;

use bevy_app::AnimationSystems;
use bevy_math::Vec3;
use bevy_time::Time;

use super::*;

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

#[test]
fn a_scene_that_is_respawned_within_a_frame_keeps_its_motion() {
    let mut app = app();
    let avatar = app.world_mut().spawn((pigtails(1.0), Transform::IDENTITY)).id();
    let (scene, _) = spawn_scene(&mut app, avatar, Quat::IDENTITY);
    walk(&mut app, avatar, 60);
    app.world_mut().despawn(scene);
    let (_, bones) = spawn_scene(&mut app, avatar, Quat::IDENTITY);
    for _ in 0..5 {
        walk(&mut app, avatar, 1);
        assert_lag(&app, &bones, LAG);
    }
}

#[test]
fn noise_keeps_an_avatar_asleep_and_statistics_count_the_slow_path() {
    let mut app = app();
    let (_, bones) = spawn_avatar(&mut app);
    for frame in 0..60 {
        for &bone in &bones {
            local(&mut app, bone).scale.x = 1.0 + f32::EPSILON * (frame % 3) as f32;
        }
        app.update();
    }
    let counts = tassel_world(&mut app).statistics();
    assert_eq!((counts.frame, counts.awake_avatars, counts.flexible_avatars), (60, 0, 0));
    local(&mut app, bones[0]).scale.x = 2.0;
    app.update();
    assert_eq!(tassel_world(&mut app).statistics().flexible_avatars, 1);
}
