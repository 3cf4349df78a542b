//! Weights, edits, cuts, hands, the budget and late poses.

use bevy_math::Vec3;
use bevy_tassel::tassel::description::{Constraint, ConstraintKind};
use bevy_tassel::tassel::{ChainId, Detail, DetailBudget, Grabber, Skinning};
use bevy_tassel::{TasselCut, TasselLatePose, TasselSystems, TasselViewer, TasselWeights};

use super::*;

fn swing(app: &mut App, bone: Entity) -> f32 {
    2.0 * local(app, bone).rotation.xyz().length().asin().to_degrees()
}

fn position(app: &App, bone: Entity) -> Vec3 {
    app.world().get::<GlobalTransform>(bone).unwrap().translation()
}

#[test]
fn weights_fade_chains_until_they_are_taken_away() {
    let mut app = app();
    let (avatar, bones) = spawn_avatar(&mut app);
    let mut weights = TasselWeights::default();
    weights.avatar = 0.5;
    // A chain that the rig lacks does not stop the others.
    weights.set_chain(ChainId::PhysBone(7), 0.5);
    weights.set_chain(ChainId::Spring(0), 1.0);
    weights.set_chain(ChainId::Spring(0), 0.0);
    app.world_mut().entity_mut(avatar).insert(weights);
    let assert_shares = |app: &mut App, frames: usize, shares: [f32; 2]| {
        walk(app, avatar, frames);
        let swings = [1, 3].map(|node| swing(app, bones[node]));
        assert!((0..2).all(|side| (swings[side] - shares[side] * LAG).abs() < 0.05), "{swings:?} for {shares:?}");
    };
    assert_shares(&mut app, 60, [0.0, 0.5]);
    app.world_mut().get_mut::<TasselWeights>(avatar).unwrap().chains = vec![(ChainId::Spring(1), 0.5)];
    assert_shares(&mut app, 1, [0.5, 0.25]);
    app.world_mut().entity_mut(avatar).remove::<TasselWeights>();
    assert_shares(&mut app, 1, [1.0, 1.0]);
}

#[test]
fn an_edit_outlasts_a_new_outfit() {
    let mut app = app();
    let (avatar, _) = spawn_avatar(&mut app);
    app.update();
    let id = id_of(&app, avatar);
    tassel_world(&mut app).edit_spring(id, 1, |spring| spring.joints[0].drag = 0.9).unwrap();
    app.world_mut().entity_mut(avatar).insert(pigtails(0.2));
    app.update();
    let spring = tassel_world(&mut app).edited_spring(id, 1).unwrap();
    assert_eq!((spring.joints[0].drag, spring.joints[0].stiffness), (0.9, 0.2));
}

#[test]
fn a_cut_carries_the_hair_into_a_seat_once() {
    let mut app = app();
    let (avatar, bones) = spawn_avatar(&mut app);
    (0..5).for_each(|_| app.update());
    app.world_mut().entity_mut(avatar).insert(TasselCut);
    let sit = |app: &mut App| {
        local(app, avatar).translation.x += 0.5;
        local(app, bones[0]).translation.x += 0.3;
        (0..3).for_each(|_| app.update());
        swing(app, bones[1])
    };
    assert!(sit(&mut app) < 0.01);
    assert!(app.world().get::<TasselCut>(avatar).is_none() && sit(&mut app) > 30.0);
}

#[test]
fn a_spring_that_allows_hands_is_shown_at_the_point_that_holds_it() {
    let mut app = app();
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f64(1.0 / 90.0)));
    let (avatar, bones) = spawn_avatar(&mut app);
    let hand_at =
        |frame: u8| Vec3::new(0.0, 0.0, 49.9) + Quat::from_rotation_z(0.05 * f32::from(frame)) * Vec3::Y * -0.1;
    let grab = |app: &mut App| {
        app.update();
        tassel_world(app).grab_nearest(Grabber::point(hand_at(0).as_dvec3().into()), 0.02).unwrap()
    };
    assert_eq!(grab(&mut app), None);
    app.world_mut().entity_mut(avatar).insert(pigtails(1.0).with_hands_on_springs(true).unwrap());
    app.update();
    let held = grab(&mut app).unwrap();
    for frame in 0..30 {
        tassel_world(&mut app).move_grab(held, hand_at(frame).as_dvec3().into()).unwrap();
        app.update();
        assert!(frame < 15 || position(&app, bones[2]).distance(hand_at(frame)) < 0.001, "frame {frame}");
    }
}

#[test]
fn a_viewer_spends_its_budget_by_distance_and_priority() {
    let mut app = app();
    let crowd = [(); 3].map(|()| spawn_avatar(&mut app).0);
    let levels = |app: &mut App| {
        app.update();
        crowd.map(|avatar| app.world().resource::<TasselWorld>().detail(id_of(app, avatar)).unwrap())
    };
    assert_eq!(levels(&mut app), [Detail::FULL; 3]);
    app.world_mut().get_mut::<Tassel>(crowd[1]).unwrap().options.priority = 50.0;
    app.world_mut().get_mut::<Tassel>(crowd[2]).unwrap().options.keeps_detail = true;
    let body = app.world_mut().spawn(Transform::from_xyz(0.0, 0.0, -100.0)).id();
    let viewer = TasselViewer::new(DetailBudget::per_frame(10_000, 60.0));
    let camera = app.world_mut().spawn((viewer, Transform::IDENTITY, ChildOf(body))).id();
    assert_eq!(levels(&mut app), [Detail::PAUSED, Detail::FULL, Detail::FULL]);
    local(&mut app, body).translation.z = 45.0;
    assert_eq!(levels(&mut app), [Detail::FULL; 3]);
    app.world_mut().get_mut::<TasselViewer>(camera).unwrap().budget.joints = 0;
    assert_eq!(levels(&mut app), [Detail::PAUSED, Detail::PAUSED, Detail::FULL]);

    // Numbers that are out of range change nothing.
    app.world_mut().get_mut::<TasselViewer>(camera).unwrap().budget = DetailBudget::per_frame(10_000, f64::NAN);
    app.world_mut().get_mut::<Tassel>(crowd[0]).unwrap().options.priority = -1.0;
    assert_eq!(levels(&mut app), [Detail::PAUSED, Detail::PAUSED, Detail::FULL]);
}

#[test]
fn a_late_pose_reaches_constraints_and_skinning_and_no_tick() {
    let late_turn = Quat::from_rotation_y(1.0);
    // The second tip copies the top node's turn.
    let mut description = pigtails(1.0).rig.description().clone();
    description.springs.pop();
    description.constraints.push(Constraint::new(4, 0, ConstraintKind::Rotation));
    let mut tassel = Tassel::new(Rig::compile(&description).unwrap());
    tassel.options.skinning = Skinning::Current;

    let swings = [false, true].map(|is_late| {
        let mut app = app();
        let (avatar, bones) = spawn_avatar(&mut app);
        app.world_mut().entity_mut(avatar).insert(tassel.clone());
        if is_late {
            app.world_mut().entity_mut(avatar).insert(TasselLatePose);
        }
        let top = bones[0];
        let turn_to = |turn: Quat| move |mut all: Query<&mut Transform>| all.get_mut(top).unwrap().rotation = turn;
        app.add_systems(Update, turn_to(Quat::IDENTITY));
        app.add_systems(
            PostUpdate,
            turn_to(late_turn).after(TasselSystems::Solve).before(TasselSystems::ShowLatePoses),
        );
        walk(&mut app, avatar, 30);

        let shown = if is_late { late_turn } else { Quat::IDENTITY };
        assert!(local(&mut app, bones[4]).rotation.abs_diff_eq(shown, 1e-5));
        let matrices = app.world().resource::<TasselWorld>().shared_skinning_matrices(id_of(&app, avatar)).unwrap();
        assert!(Vec3::from(matrices[0].map(|row| row[0])).abs_diff_eq(shown * Vec3::X, 1e-5));
        local(&mut app, bones[1]).rotation
    });
    assert!(swings[0] == swings[1] && swings[0] != Quat::IDENTITY);
}
