//! A stranger's hands touch others only within `max_hand_reach` of where the engine has put the stranger.

use glam::DVec3;
use tassel::description::{Description, Hand, HandCollider, HumanBone, Shape};
use tassel::*;

use super::range::*;
use crate::scene::TICK;
use crate::scene::rigs::*;

/// Strangers who stand at `x`, and whose hand or global collider comes to the origin in one way or another.
fn strangers(world: &mut World, x: f32) -> Vec<AvatarId> {
    let tail = [0.01 - x, -0.1, 0.0];
    let handed = |shape| with_hand(bystander(), shape);
    let rigs = [
        handed(sphere([0.0; 3], x + 0.01)),
        handed(sphere(tail, 0.03)),
        handed(Shape::Capsule { start: [0.0; 3], end: tail, radius: 0.03 }),
        edited(handed(BALL), |rig| rig.nodes[CARRIER].rest.translation = tail),
        edited(handed(sphere(tail.map(|part| part / 1e4), 0.03)), |rig| rig.nodes[CARRIER].rest.scale = [1e4; 3]),
        with_global(bystander(), sphere(tail, 0.03), |_| {}),
        handed(BALL),
        handed(BALL),
    ];
    let all: Vec<_> = rigs.iter().map(|rig| spawn(world, rig, DVec3::X * f64::from(x))).collect();
    world.pose_mut(all[6]).unwrap()[CARRIER].translation = tail;
    world.pose_mut(all[7]).unwrap()[CARRIER].scale = [x / 0.029; 3];
    all
}

fn victim() -> Description {
    physbone(&[DOWN], |_| {})
}

/// Contacts are reported and push nothing, so that each can be seen alone.
fn watching() -> Settings {
    let mut settings = with_events();
    settings.max_contact_push = 1e-7;
    settings
}

fn owners(world: &mut World) -> Vec<AvatarId> {
    world.step(TICK).unwrap();
    let owner = |contact: Contact| match contact.collider {
        Touched::Hand(owner, _) | Touched::Global(owner, _) => Some(owner),
        _ => None,
    };
    let mut owners: Vec<_> = contacts(world).into_iter().filter_map(owner).collect();
    owners.sort();
    owners
}

#[test]
fn a_strangers_hand_pushes_only_within_the_reach_that_the_engine_sets(backend: Backend) {
    // At 5 m the stranger is near enough to be found, so each part has to be left out by itself.
    for (x, reach, pushes) in [(100.0, None, false), (5.05, None, false), (4.0, None, true), (100.0, Some(110.0), true)]
    {
        let mut settings = watching();
        settings.max_hand_reach = reach.unwrap_or(settings.max_hand_reach);
        let mut world = backend.world(settings);
        spawn(&mut world, &victim(), DVec3::ZERO);
        let all = strangers(&mut world, x);
        assert_eq!(owners(&mut world), if pushes { all } else { Vec::new() }, "{x} m away");
    }
}

#[test]
fn the_reach_grows_with_the_placement_and_does_not_shrink_with_it(backend: Backend) {
    for (scale, distance) in [(30.0, 100.0), (0.01, 1.0)] {
        let mut world = backend.world(watching());
        spawn(&mut world, &victim(), DVec3::ZERO);
        let hand = sphere((beside_tail(0.01 - distance) / scale).as_vec3().into(), (0.03 / scale) as f32);
        let giant = spawn(&mut world, &with_hand(bystander(), hand), DVec3::ZERO);
        world.set_placement(giant, Placement::at([distance, 0.0, 0.0]).with_scale([scale; 3])).unwrap();
        assert_eq!(owners(&mut world), [giant]);
    }
}

#[test]
fn the_reach_goes_along_with_root_motion(backend: Backend) {
    // The top node moves, or the hips below it.
    for moved in [TOP, ROOT] {
        let mut world = backend.world(watching());
        let held = spawn(&mut world, &victim(), DVec3::X * 100.0);
        spawn(&mut world, &victim(), DVec3::X * 10.0);
        let mut rig = bystander();
        let hands = [sphere([0.01, -0.1, 0.0], 0.03), sphere([0.0; 3], 95.0)];
        let hands = [Hand::Left, Hand::Right].into_iter().zip(hands);
        rig.hands = Some(hands.map(|(hand, shape)| HandCollider::new(hand, ROOT, shape)).collect());
        if moved == ROOT {
            rig.humanoid.insert(HumanBone::Hips, ROOT);
        }
        let walker = spawn(&mut world, &rig, DVec3::ZERO);
        world.pose_mut(walker).unwrap()[moved].translation[0] = 100.0;
        world.step(TICK).unwrap();
        assert_eq!(contacts(&mut world).iter().map(|contact| contact.avatar).collect::<Vec<_>>(), [held]);
        assert!(world.grab_node(Grabber::hand(walker, Hand::Left), held, ROOT + 1).unwrap().is_some());
    }
}

#[test]
fn a_strangers_thick_bone_does_not_take_a_grab_that_is_meant_for_another(backend: Backend) {
    let mut world = backend.world(watching());
    let friend = spawn(&mut world, &victim(), DVec3::ZERO);
    let thick = physbone(&[DOWN], |bone| bone.radius = 1000.0.into());
    [2.0, 100.0].into_iter().for_each(|x| _ = spawn(&mut world, &thick, DVec3::X * x));
    world.step(TICK).unwrap();
    let mut nearest = |x: f64| {
        let grab = world.grab_nearest(Grabber::point([x, -0.1, 0.0]), 0.1).unwrap();
        grab.map(|grab| world.grabbed(grab).unwrap().0)
    };
    assert_eq!([nearest(0.05), nearest(50.0)], [Some(friend), None]);
}

#[test]
fn an_avatars_own_hands_reach_any_distance(backend: Backend) {
    let mut settings = watching();
    settings.max_hand_reach = 0.0;
    let mut world = backend.world(settings);
    let wearer = spawn(&mut world, &with_hand(victim(), sphere([0.01, -0.1, 0.0], 0.03)), DVec3::ZERO);
    assert_eq!(owners(&mut world), [wearer]);
    assert!(world.grab_nearest(Grabber::hand(wearer, Hand::Left), 0.1).unwrap().is_some());
}

#[test]
fn hands_beyond_their_reach_wake_nobody(backend: Backend) {
    let mut world = backend.world(Settings::default());
    let sleeper = spawn(&mut world, &victim(), DVec3::ZERO);
    let all = [5.5, 100.0].map(|x| strangers(&mut world, x)).concat();
    for frame in 0..12 {
        let wave = crate::scene::turn(DVec3::Y, 170.0 * f64::from(frame));
        all.iter().for_each(|&stranger| world.pose_mut(stranger).unwrap()[TOP].rotation = wave);
        world.step(4.0 * TICK).unwrap();
    }
    assert!(world.wait().unwrap().is_asleep(sleeper).unwrap());
}

#[test]
fn huge_hands_do_not_take_a_friends_place_among_the_neighbours(backend: Backend) {
    let mut settings = watching();
    settings.max_neighbours = 1;
    let mut world = backend.world(settings);
    spawn(&mut world, &victim(), DVec3::ZERO);
    for x in [3.0, 100.0] {
        for radius in [4.0, 1e4] {
            spawn(&mut world, &with_hand(bystander(), sphere([0.0; 3], radius)), DVec3::X * x);
        }
    }
    let friend = spawn(&mut world, &with_hand(bystander(), sphere([-0.49, -0.1, 0.0], 0.03)), DVec3::X * 0.5);
    assert_eq!(owners(&mut world), [friend]);
}

#[test]
fn a_hand_beyond_its_reach_grabs_nothing(backend: Backend) {
    for (x, grabs) in [(100.0, false), (4.0, true)] {
        let mut world = backend.world(watching());
        let held = spawn(&mut world, &victim(), DVec3::ZERO);
        let all = strangers(&mut world, x);
        world.step(TICK).unwrap();
        for stranger in [all[1], all[3], all[4], all[6]] {
            let hand = Grabber::hand(stranger, Hand::Left);
            assert_eq!(world.grab_nearest(hand, 0.1).unwrap().is_some(), grabs);
            assert_eq!(world.grab_node(hand, held, ROOT + 1).unwrap().is_some(), grabs);
        }
    }
}

#[test]
fn a_rigs_cost_tells_how_far_its_hands_and_global_colliders_reach() {
    let reach = |rig: Description| Rig::compile(&rig).unwrap().cost().hand_reach;
    let far = sphere([7.0, 0.0, 0.0], 1.0);
    assert_eq!(reach(with_hand(victim(), far)), 8.0);
    assert_eq!(reach(with_global(victim(), far, |_| {})), 8.0);
    assert_eq!(reach(with_global(victim(), far, |collider| collider.global = false.into())), 0.0);
}

#[test]
fn nine_thousand_on_one_spot_touch_only_what_their_filters_allow() {
    let mut world = Backend::Cpu.world(watching());
    let rig = Rig::compile(&with_hand(victim(), sphere([0.01, -0.1, 0.0], 0.03))).unwrap();
    let spawn = |world: &mut World, group: u32, mask: u32| {
        let mut options = AvatarOptions::default();
        options.filter = Filter { group, mask };
        let avatar = world.spawn_with(&rig, Placement::IDENTITY, options).unwrap();
        world.edit_physbone(avatar, 0, |bone| bone.allow_collision.wearer = false).unwrap();
        avatar
    };
    (0..9000).for_each(|number| _ = spawn(&mut world, 1 << (number % 3), 1 << ((number + 1) % 3)));
    let pair = [(); 2].map(|()| spawn(&mut world, 8, 8));
    assert_eq!(owners(&mut world), pair);
    assert_eq!(world.wait().unwrap().statistics().crowded_avatars, 0);
}
