//! Which transforms are marked as changed, and what is drawn all the same.

use bevy_math::Vec3;
use bevy_tassel::tassel::Detail;
use bevy_tassel::tassel::description::{Constraint, ConstraintKind};
use bevy_tassel::{TasselCheckpoint, TasselLatePose, TasselSystems, TasselWeights, replay_frame};
use bevy_transform::systems::{mark_dirty_trees, propagate_parent_transforms};

use super::*;

/// The entities whose `Transform` or `GlobalTransform` was marked in the last frame.
#[derive(Resource, Default)]
struct Marked(Vec<Entity>);

type IsMarked = Or<(Changed<Transform>, Changed<GlobalTransform>)>;

/// An avatar whose hair a steady pull holds far from its animated pose, so that a lost swing shows.
fn sagging() -> (App, Entity, Vec<Entity>) {
    let mut description = pigtails(1.0).rig.description().clone();
    for joint in description.springs.iter_mut().flat_map(|spring| &mut spring.joints) {
        (joint.gravity_power, joint.gravity_direction) = (1.0, [-1.0, 0.0, 0.0]);
    }
    let mut app = app();
    app.init_resource::<Marked>()
        .add_systems(Last, |all: Query<Entity, IsMarked>, mut marked: ResMut<Marked>| marked.0 = all.iter().collect());
    let (avatar, bones) = spawn_avatar(&mut app);
    app.world_mut().entity_mut(avatar).insert(Tassel::new(Rig::compile(&description).unwrap()));
    (app, avatar, bones)
}

const SAG: f32 = 45.0;

fn sleeper() -> (App, Entity, Vec<Entity>) {
    let (mut app, avatar, bones) = sagging();
    fall_asleep(&mut app);
    assert_lag(&app, &bones, SAG);
    (app, avatar, bones)
}

fn fall_asleep(app: &mut App) {
    (0..200).for_each(|_| frame(app));
    assert_eq!(tassel_world(app).statistics().awake_avatars, 0);
}

/// Runs a frame, after which every `GlobalTransform` must be what the `Transform`s make it.
#[track_caller]
fn frame(app: &mut App) {
    app.update();
    let world = app.world_mut();
    for (local, global, child_of) in world.query::<(&Transform, &GlobalTransform, &ChildOf)>().iter(world) {
        assert_eq!(*global, *world.get::<GlobalTransform>(child_of.parent()).unwrap() * *local);
    }
}

fn marked(app: &App) -> &[Entity] {
    &app.world().resource::<Marked>().0
}

#[track_caller]
fn assert_quiet(app: &mut App) {
    for _ in 0..5 {
        frame(app);
        assert_eq!(marked(app), []);
    }
}

#[test]
fn a_sleeper_marks_nothing_while_its_neighbour_walks() {
    let (mut app, _, bones) = sleeper();
    assert_quiet(&mut app);
    let (walker, walker_bones) = spawn_avatar(&mut app);
    walk(&mut app, walker, 5);
    assert!(marked(&app).contains(&walker_bones[1]) && !bones.iter().any(|bone| marked(&app).contains(bone)));
    assert_lag(&app, &bones, SAG);
}

#[test]
fn update_sees_a_sleeper_without_its_swing() {
    let (mut app, _, bones) = sleeper();
    let hair = bones[1];
    app.add_systems(Update, move |all: Query<&Transform>| assert_eq!(all.get(hair).unwrap().rotation, Quat::IDENTITY));
    assert_quiet(&mut app);
    assert_ne!(local(&mut app, hair).rotation, Quat::IDENTITY);
}

#[test]
fn a_sleeper_keeps_its_swing_when_its_tree_is_propagated_again() {
    let (mut app, avatar, bones) = sleeper();
    local(&mut app, avatar).set_changed();
    let ribbon = app.world_mut().spawn((Transform::from_xyz(0.0, -0.1, 0.0), ChildOf(bones[1]))).id();
    frame(&mut app);
    assert_lag(&app, &bones, SAG);
    assert_eq!(app.world().get::<GlobalTransform>(ribbon), app.world().get::<GlobalTransform>(bones[2]));
    assert_quiet(&mut app);
}

#[test]
fn a_sleeper_keeps_its_swing_and_goes_quiet_beside_a_plugin_that_propagates_in_mid_frame() {
    let (mut app, avatar, bones) = sagging();
    app.add_systems(Update, (mark_dirty_trees, propagate_parent_transforms).chain());
    fall_asleep(&mut app);
    assert_quiet(&mut app);
    for dirtied in [avatar, bones[2]] {
        local(&mut app, dirtied).set_changed();
        frame(&mut app);
        assert_lag(&app, &bones, SAG);
        frame(&mut app);
        assert_quiet(&mut app);
    }
}

#[test]
fn a_write_wakes_a_sleeper_and_is_drawn_in_the_same_frame() {
    let (mut app, avatar, bones) = sleeper();
    for written in [avatar, bones[0], bones[1]] {
        local(&mut app, written).translation += Vec3::X * 0.05;
        frame(&mut app);
        assert_eq!(tassel_world(&mut app).statistics().awake_avatars, 1);
        assert!(marked(&app).contains(&bones[2]));
        fall_asleep(&mut app);
        assert_quiet(&mut app);
    }
}

#[test]
fn a_change_that_touches_no_transform_is_drawn() {
    let (mut app, avatar, bones) = sleeper();
    let mut weights = TasselWeights::default();
    weights.avatar = 0.5;
    app.world_mut().entity_mut(avatar).insert(weights);
    frame(&mut app);
    assert_lag(&app, &bones, SAG / 2.0);
}

#[test]
fn a_bone_that_was_overwritten_after_the_step_is_marked_when_the_same_result_returns() {
    // A constraint's result does not depend on the bone's own pose.
    let mut description = pigtails(1.0).rig.description().skeleton();
    description.constraints.push(Constraint::new(1, 3, ConstraintKind::Rotation));
    let mut app = app();
    let (avatar, bones) = spawn_avatar(&mut app);
    app.world_mut().entity_mut(avatar).insert(Tassel::new(Rig::compile(&description).unwrap()));
    (0..5).for_each(|_| frame(&mut app));
    let hair = bones[1];
    let turn = move |mut all: Query<&mut Transform>| all.get_mut(hair).unwrap().rotate_z(1.0);
    let turn = turn.run_if(run_once).after(TasselSystems::Solve).before(TransformSystems::Propagate);
    app.add_systems(PostUpdate, turn);
    frame(&mut app);
    assert_ne!(app.world().get::<Transform>(hair).unwrap().rotation, Quat::IDENTITY);
    frame(&mut app);
    assert_lag(&app, &bones, 0.0);
}

#[test]
fn bones_that_a_sleeper_lets_go_of_return_to_the_animation_and_are_marked_once() {
    let ways: [fn(&mut App, Entity); 4] = [
        |app, avatar| _ = app.world_mut().entity_mut(avatar).remove::<Tassel>(),
        |app, avatar| _ = app.world_mut().entity_mut(avatar).remove::<(Tassel, TasselAvatar)>(),
        |app, avatar| {
            let bare = Rig::compile(&pigtails(1.0).rig.description().skeleton()).unwrap();
            app.world_mut().entity_mut(avatar).insert(Tassel::new(bare));
        },
        |app, _| _ = app.configure_sets(PostUpdate, TasselSystems::Solve.run_if(|| false)),
    ];
    for let_go in ways {
        let (mut app, avatar, bones) = sleeper();
        let_go(&mut app, avatar);
        frame(&mut app);
        assert_lag(&app, &bones, 0.0);
        assert!(marked(&app).contains(&bones[1]));
        assert_quiet(&mut app);
    }
}

#[test]
fn bones_that_outlive_their_avatar_return_to_the_animation() {
    let (mut app, avatar, bones) = sleeper();
    app.world_mut().entity_mut(bones[0]).remove::<ChildOf>();
    app.world_mut().despawn(avatar);
    frame(&mut app);
    assert_lag(&app, &bones, 0.0);
}

#[test]
fn a_sleeper_with_late_poses_marks_nothing_until_one_is_written() {
    let (mut app, avatar, bones) = sleeper();
    app.world_mut().entity_mut(avatar).insert(TasselLatePose);
    assert_quiet(&mut app);
    let top = bones[0];
    let turn = move |mut all: Query<&mut Transform>| all.get_mut(top).unwrap().rotate_z(10_f32.to_radians());
    app.add_systems(PostUpdate, turn.after(TasselSystems::Solve).before(TasselSystems::ShowLatePoses));
    frame(&mut app);
    assert_lag(&app, &bones, SAG - 10.0);
}

#[test]
fn frames_without_time_and_paused_avatars_mark_nothing() {
    let ways: [fn(&mut App, Entity); 2] = [
        |app, _| _ = app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO)),
        |app, avatar| {
            let id = id_of(app, avatar);
            tassel_world(app).set_detail(id, Detail::PAUSED).unwrap();
        },
    ];
    for stop in ways {
        let (mut app, avatar, bones) = sagging();
        (0..5).for_each(|_| frame(&mut app));
        assert!(marked(&app).contains(&bones[1]));
        stop(&mut app, avatar);
        (0..60).for_each(|_| frame(&mut app));
        assert_quiet(&mut app);
        local(&mut app, avatar).translation.x += 0.1;
        frame(&mut app);
        assert!(marked(&app).contains(&bones[2]));
    }
}

#[test]
fn a_rollback_marks_a_sleeper_only_if_it_ends_elsewhere() {
    let (mut app, _, bones) = sagging();
    let [mut awake, mut asleep] = [(); 2].map(|()| TasselCheckpoint::default());
    (0..2).for_each(|_| frame(&mut app));
    tassel_world(&mut app).save_checkpoint(&mut awake).unwrap();
    fall_asleep(&mut app);
    tassel_world(&mut app).save_checkpoint(&mut asleep).unwrap();
    for (checkpoint, is_marked) in [(&asleep, false), (&awake, true), (&asleep, true)] {
        tassel_world(&mut app).restore_checkpoint(checkpoint).unwrap();
        replay_frame(app.world_mut(), 1.0 / 60.0).unwrap();
        frame(&mut app);
        assert_eq!(marked(&app).contains(&bones[1]), is_marked);
    }
    assert_lag(&app, &bones, SAG);
}
