//! Hands push and hold the springs that allow it.

use glam::DVec3;
use tassel::description::{Description, Hand, HandCollider, Limit, Permission, Spring};
use tassel::{Error, GrabId, Grabber, Rig};

use crate::common::{F32Backend, exact};
use crate::playground::bits;
use crate::scene::rigs::*;
use crate::scene::*;

const TIP: usize = 3;
const PALM: usize = 4;
const NEAR_TIP: [f32; 3] = [-0.03, -0.2, 0.0];

/// A lock of two bones, and a right palm far from it.
fn person(edit: impl FnOnce(&mut Spring)) -> Description {
    edited(spring(&[DOWN; 2], |joint| joint.hit_radius = 0.01), |rig| {
        let node = add(rig, TOP, [0.0, 0.6, 0.0]);
        rig.hands = Some(vec![HandCollider::new(Hand::Right, node, sphere([0.0; 3], 0.05))]);
        edit(&mut rig.springs[0]);
    })
}

/// The `wearer` and a visitor in one place, with the palm of avatar `owner` beside the wearer's tip.
fn meeting(backend: Backend, wearer: Description, owner: usize) -> Scene {
    let mut scene = Scene::unstarted(backend.world(exact()), &[wearer, person(|_| {})]);
    scene.input(owner, PALM).translation = NEAR_TIP;
    scene.started()
}

/// Each permission, with the wearer's hand and with the visitor's, and whether it allows that hand.
fn cases() -> impl Iterator<Item = (Permission, usize, bool)> {
    let permissions = (0..4).map(|bits| Permission { wearer: bits & 1 != 0, others: bits & 2 != 0 });
    permissions.flat_map(|permission| [(permission, 0, permission.wearer), (permission, 1, permission.others)])
}

fn gap_to_palm(scene: &mut Scene, owner: usize) -> f64 {
    scene.position(0, TIP).distance(scene.position(owner, PALM))
}

fn for_hands(description: Description) -> Description {
    edited(description, |rig| rig.allow_hands_on_springs(true))
}

fn pull_to(scene: &mut Scene, avatar: usize, node: usize, point: [f64; 3]) -> GrabId {
    scene.world.grab_node(Grabber::point(point).snapping(), scene.ids[avatar], node).unwrap().unwrap()
}

#[test]
fn a_hand_pushes_a_spring_only_where_that_is_allowed(backend: Backend) {
    for (permission, owner, allowed) in cases() {
        let mut scene = meeting(backend, person(|spring| spring.allow_collision = permission), owner);
        scene.wait(0.3);
        assert_near(gap_to_palm(&mut scene, owner), if allowed { 0.06 } else { 0.03 }, 0.001);
    }
}

#[test]
fn a_hand_holds_a_spring_only_where_that_is_allowed(backend: Backend) {
    for (permission, owner, allowed) in cases() {
        let mut scene = meeting(backend, person(|spring| spring.allow_grabbing = permission), owner);
        let grab = scene.world.grab_nearest(Grabber::hand(scene.ids[owner], Hand::Right), 0.021).unwrap();
        assert_eq!(grab.map(|grab| scene.world.grabbed(grab).unwrap()), allowed.then_some((scene.ids[0], 2)));
        scene.input(owner, PALM).translation = [0.07, -0.1, 0.0];
        scene.wait(0.1);
        assert_at(scene.position(0, TIP), if allowed { [0.1, -0.1, 0.0] } else { [0.0, -0.2, 0.0] }, 1e-3);
    }
}

#[test]
fn by_default_no_hand_is_even_placed(backend: Backend) {
    for (wearer, wanted) in [(person(|_| {}), false), (for_hands(person(|_| {})), true)] {
        let mut scene = meeting(backend, wearer, 1);
        scene.step();
        // Only a world with a broad phase stores this section.
        assert_eq!(scene.world.snapshot().unwrap().windows(4).any(|tag| tag == b"NEAR"), wanted);
        assert_eq!(scene.world.grab_node(Grabber::point([0.0; 3]), scene.ids[0], TIP).is_ok(), wanted);
    }
}

#[test]
fn an_edit_lets_hands_at_a_spring_and_takes_it_from_them(backend: Backend) {
    let mut scene = meeting(backend, person(|_| {}), 1);
    let allow = |scene: &mut Scene, allowed: bool| {
        let edit =
            |spring: &mut Spring| (spring.allow_collision, spring.allow_grabbing) = (allowed.into(), allowed.into());
        scene.world.edit_spring(scene.ids[0], 0, edit).unwrap();
    };
    allow(&mut scene, true);
    // The edit outlasts a change of outfit.
    scene.world.swap_rig(scene.ids[0], &Rig::compile(&person(|spring| spring.name = "new".into())).unwrap()).unwrap();
    scene.wait(0.3);
    assert_near(gap_to_palm(&mut scene, 1), 0.06, 0.001);
    let grab = pull_to(&mut scene, 0, TIP, [0.2, 0.0, 0.0]);
    scene.step();
    allow(&mut scene, false);
    assert_eq!(scene.world.grabbed(grab), Err(Error::StaleId("grab")));
    scene.wait_long(2.0);
    assert_near(gap_to_palm(&mut scene, 1), 0.03, 0.001);
}

#[test]
fn a_held_spring_reaches_the_hand_in_one_tick_and_swings_home_unposed(backend: Backend) {
    let plain = for_hands(spring(&[DOWN; 4], gravity(2.0, [0.0, -1.0, 0.0])));
    let centred = edited(plain.clone(), |rig| rig.springs[0].center = Some(TOP));
    let skipping = edited(plain.clone(), |rig| _ = rig.springs[0].joints.remove(3));
    let mut scene = Scene::new(backend, &[plain, centred, skipping]);
    let point = [0.2, -0.1, 0.1];
    let grabs = [0, 1, 2].map(|avatar| pull_to(&mut scene, avatar, 5, point));
    scene.step();
    for (avatar, grab) in grabs.into_iter().enumerate() {
        assert_at(scene.position(avatar, 5), point, 0.001);
        (ROOT..5).for_each(|node| assert_near(scene.bone(avatar, node).length(), 0.1, 1e-6));
        assert_eq!(scene.world.release_posed(grab), Ok(false));
    }
    scene.wait_long(3.0);
    (0..3).for_each(|avatar| assert_at(scene.position(avatar, 5), [0.0, -0.4, 0.0], 1e-4));
}

#[test]
fn a_held_spring_keeps_its_length_and_its_limits(backend: Backend) {
    let rigs =
        [Limit::None, Limit::Cone { angle: 0.3 }].map(|limit| for_hands(spring(&[DOWN; 4], |it| it.limit = limit)));
    let mut scene = Scene::new(backend, &rigs);
    (0..2).for_each(|avatar| _ = pull_to(&mut scene, avatar, 5, [2.0, 0.0, 0.0]));
    scene.wait(0.5);
    assert_at(scene.position(0, 5), DVec3::X * 0.4, 1e-5);
    (ROOT..5).for_each(|node| assert_near(scene.turn(1, node), 0.3_f64.to_degrees(), 0.01));
    assert_settled(scene.unrest(0.2));
}

#[test]
fn a_snapshot_keeps_a_held_spring_and_its_permissions(F32Backend(backend): F32Backend) {
    let mut scene = meeting(backend, person(|_| {}), 1);
    scene.world.edit_spring(scene.ids[0], 0, |spring| spring.allow_grabbing.others = true).unwrap();
    let hand = Grabber::hand(scene.ids[1], Hand::Right);
    scene.world.grab_nearest(hand, 0.1).unwrap().unwrap();
    let play = |scene: &mut Scene| {
        for frame in 0..5 {
            scene.input(1, PALM).translation = [0.02 * frame as f32, -0.1, 0.05];
            scene.step();
        }
        assert!(scene.position(0, TIP).x > 0.1);
        bits(&mut scene.world)
    };
    play(&mut scene);
    let saved = scene.world.snapshot().unwrap();
    let wanted = play(&mut scene);
    scene.world.edit_spring(scene.ids[0], 0, |spring| spring.allow_grabbing.others = false).unwrap();
    scene.world.restore(&saved).unwrap();
    assert_eq!(play(&mut scene), wanted);
    assert!(scene.world.grab_nearest(hand, 0.1).unwrap().is_some());
}
