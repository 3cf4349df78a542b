//! Palms and fingers push and grab as far as each component allows them.

use glam::DVec3;
use tassel::description::{Description, Hand, HandCollider, HumanBone, Permission, PhysBone, Shape};
use tassel::{Error, Grabber, Placement, Rig};

use super::collision::distance_to_bone;
use crate::scene::rigs::*;
use crate::scene::*;

const PERMISSIONS: [Permission; 4] = [
    Permission { wearer: true, others: true },
    Permission { wearer: true, others: false },
    Permission { wearer: false, others: true },
    Permission { wearer: false, others: false },
];
const PALM: usize = 4;
const AWAY: [f32; 3] = [0.0, 0.6, 0.0];
const NEAR_TIP: [f32; 3] = [-0.03, -0.2, 0.0];

/// A tail of two bones, and a right hand on node [`PALM`] whose finger points along +Z.
fn person(edit: impl FnOnce(&mut PhysBone)) -> Description {
    edited(physbone(&[DOWN; 2], edit), |rig| {
        let node = add(rig, TOP, AWAY);
        let finger = Shape::Capsule { start: [0.0, 0.0, 0.05], end: [0.0, 0.0, 0.15], radius: 0.01 };
        rig.hands =
            Some([sphere([0.0; 3], 0.05), finger].map(|shape| HandCollider::new(Hand::Right, node, shape)).into());
        rig.physbones[0].radius = 0.01.into();
    })
}

/// Pairs of avatars: each of `wearers`, and half a metre along −X of it a visitor. Pairs stand far apart.
fn pairs(backend: crate::common::Backend, wearers: &[Description]) -> Scene {
    let rigs: Vec<_> = wearers.iter().flat_map(|wearer| [wearer.clone(), person(|_| {})]).collect();
    let mut scene = Scene::unstarted(backend.world(crate::common::exact()), &rigs);
    for avatar in 0..rigs.len() {
        scene.place(avatar, Placement::at([-0.5 * (avatar % 2) as f64, 0.0, 10.0 * (avatar / 2) as f64]));
    }
    scene.started()
}

/// Puts the wearer's own palm, or the visitor's, at a point of the wearer's space. Returns whose it is.
fn bring_hand(scene: &mut Scene, pair: usize, own: bool, [x, y, z]: [f32; 3]) -> usize {
    let avatar = 2 * pair + usize::from(!own);
    scene.input(avatar, PALM).translation = [if own { x } else { x + 0.5 }, y, z];
    avatar
}

fn allows(permission: Permission, own: bool) -> bool {
    if own { permission.wearer } else { permission.others }
}

#[test]
fn hands_push_only_where_collision_allows_them(backend: Backend) {
    for own in [true, false] {
        let mut scene = pairs(backend, &PERMISSIONS.map(|allowed| person(|bone| bone.allow_collision = allowed)));
        let owners = [0, 1, 2, 3].map(|pair| bring_hand(&mut scene, pair, own, NEAR_TIP));
        scene.wait(0.5);
        for (pair, permission) in PERMISSIONS.into_iter().enumerate() {
            let palm = scene.position(owners[pair], PALM);
            let expected = if allows(permission, own) { 0.06 } else { 0.03 };
            assert_near(distance_to_bone(&mut scene, 2 * pair, 2, palm), expected, 0.001);
        }
    }
}

#[test]
fn a_finger_pushes_at_its_owners_scale(backend: Backend) {
    let mut scene = pairs(backend, &[person(|_| {})]);
    scene.place(1, Placement::at([-0.5, 0.0, 0.0]).with_scale([-2.0, 2.0, 2.0]));
    scene.input(1, PALM).translation = [-0.245, -0.1, -0.1];
    scene.wait(0.5);
    assert_near(distance_to_bone(&mut scene, 0, 2, DVec3::new(-0.01, -0.2, 0.0)), 0.03, 0.001);
}

#[test]
fn hands_do_not_push_springs_by_default(backend: Backend) {
    let mixed = edited(person(|_| {}), |rig| {
        let nodes = add_strand(rig, TOP, [0.0; 3], &[DOWN; 2]);
        rig.springs.push(spring_through(nodes, |_| {}));
    });
    let mut scene = pairs(backend, std::slice::from_ref(&mixed));
    bring_hand(&mut scene, 0, false, NEAR_TIP);
    scene.wait(0.2);
    assert!(scene.turn(0, 2) > 5.0 && scene.turn(0, 6) < 0.001);
}

#[test]
fn a_humanoid_gets_palms_and_fingers_sized_from_its_skeleton(backend: Backend) {
    let humanoid = edited(physbone(&[DOWN; 2], |_| {}), |rig| {
        let nodes = add_strand(rig, TOP, [-0.32, -0.2, 0.0], &[[0.24, 0.0, 0.0], LEVEL, [0.03, 0.0, 0.0]]);
        use HumanBone::*;
        let bones = [LeftLowerArm, LeftHand, LeftMiddleProximal, LeftMiddleIntermediate];
        bones.into_iter().zip(nodes).for_each(|(bone, node)| rig.humanoid.insert(bone, node));
    });
    let parts = Rig::compile(&humanoid).unwrap().hand_colliders().to_vec();
    let [Shape::Sphere { radius, .. }, Shape::Capsule { .. }] = [parts[0].shape, parts[1].shape] else {
        panic!("{parts:?}")
    };
    assert!((0.03..0.06).contains(&radius));
    let mut scene = Scene::new(backend, std::slice::from_ref(&humanoid));
    scene.wait(0.3);
    assert!(scene.turn(0, 2) > 5.0);
}

#[test]
fn hands_grab_and_pose_only_where_that_is_allowed(backend: Backend) {
    let grabbable = PERMISSIONS.map(|allowed| person(|bone| bone.allow_grabbing = allowed));
    let posable = PERMISSIONS.map(|allowed| person(|bone| bone.allow_posing = allowed));
    for own in [true, false] {
        let mut scene = pairs(backend, &[grabbable.clone(), posable.clone()].concat());
        let owners: Vec<usize> = (0..8).map(|pair| bring_hand(&mut scene, pair, own, [-0.07, -0.2, 0.0])).collect();
        scene.step();
        for (pair, permission) in PERMISSIONS.into_iter().cycle().take(8).enumerate() {
            let grab = scene.world.grab_nearest(Grabber::hand(scene.ids[owners[pair]], Hand::Right), 0.1).unwrap();
            let posed = grab.is_some_and(|grab| scene.world.release_posed(grab).unwrap());
            assert_eq!((grab.is_some(), posed), (pair >= 4 || allows(permission, own), allows(permission, own)));
        }
    }
}

#[test]
fn a_held_bone_follows_the_hand_until_either_avatar_goes(backend: Backend) {
    let wearer = person(|bone| (bone.grab_movement, bone.allow_collision) = (1.0.into(), false.into()));
    let mut scene = pairs(backend, &[wearer.clone(), wearer.clone()]);
    (0..2).for_each(|pair| _ = bring_hand(&mut scene, pair, false, NEAR_TIP));
    scene.step();
    let grabs = [1, 3].map(|visitor| scene.world.grab_nearest(Grabber::hand(scene.ids[visitor], Hand::Right), 0.05));
    let grabs = grabs.map(|grab| grab.unwrap().unwrap());
    assert_eq!(scene.world.grabbed(grabs[0]).unwrap(), (scene.ids[0], 2));
    scene.place(1, Placement::at([-0.4, 0.0, 0.0]));
    scene.input(1, PALM).translation[1] = -0.1;
    scene.wait(0.1);
    assert_at(scene.position(0, 3), [0.1, -0.1, 0.0], 1e-4);

    [1, 2].into_iter().for_each(|avatar| scene.world.despawn(scene.ids[avatar]).unwrap());
    assert!(grabs.iter().all(|&grab| matches!(scene.world.grabbed(grab), Err(Error::StaleId(_)))));
    scene.wait(2.0);
    assert_at(scene.position(0, 3), [0.0, -0.2, 0.0], 1e-5);
}
