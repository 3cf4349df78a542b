//! The broad phase finds chains and hands wherever their pose takes them, and not far from there.

use std::sync::Arc;

use glam::DVec3;
use tassel::clip::*;
use tassel::description::*;
use tassel::pose::*;
use tassel::*;

use super::range::*;
use crate::scene::rigs::*;
use crate::scene::{TICK, turn};

const SPINE: usize = 1;
const CHEST: usize = 2;
const TIP: usize = 4;
/// An arm along X from the spine, and a node of its own that the spine may follow.
const ARM: usize = 5;
const WRIST: usize = 6;
const SOURCE: usize = 7;

/// A spine 1.5 m long, with a short strand on it.
fn tall() -> Description {
    let mut rig = Description::default();
    rig.add_node("top", None, Transform::IDENTITY);
    add_strand(&mut rig, TOP, [0.0; 3], &[[0.0, 1.5, 0.0], [0.0; 3], DOWN]);
    add_strand(&mut rig, SPINE, LEVEL, &[LEVEL]);
    add(&mut rig, TOP, [1.0, 0.0, 1.0]);
    rig
}

fn track(node: usize, property: Property, value: [f32; 4]) -> Track {
    Track::new(node, property, Interpolation::Linear, vec![0.0], vec![value])
}

fn play(world: &mut World, avatar: AvatarId, layers: Vec<(Blend, Vec<Track>)>, time: f32) {
    let rig = world.rig(avatar).unwrap().clone();
    let count = layers.len();
    let layers = layers.into_iter().map(|(blend, tracks)| {
        let mut layer = Layer::new(Playable::Base, Clip::new("clip", Arc::new(rig.description().clone()), tracks));
        layer.blend = blend;
        layer
    });
    world.set_animation(avatar, Some(&Animation::compile(&rig, &Animator::new(layers)).unwrap())).unwrap();
    (0..count).for_each(|layer| world.input(avatar).unwrap().set_layer_time(layer, time).unwrap());
}

fn hold(world: &mut World, avatar: AvatarId, node: usize, property: Property, value: [f32; 4]) {
    play(world, avatar, vec![(Blend::Override, vec![track(node, property, value)])], 0.0);
}

fn bend(world: &mut World, avatar: AvatarId, node: usize) {
    world.pose_mut(avatar).unwrap()[node].rotation = turn(DVec3::X, 150.0);
}

/// A name, a change to [`tall`], and what then takes its chest far from where it rests.
type Way = (&'static str, fn(&mut Description), fn(&mut World, AvatarId));

const WAYS: [Way; 12] = [
    ("the input", |_| {}, |world, avatar| bend(world, avatar, SPINE)),
    (
        "a rotation constraint",
        |rig| rig.constraints.push(Constraint::new(SPINE, SOURCE, ConstraintKind::Rotation)),
        |world, avatar| bend(world, avatar, SOURCE),
    ),
    (
        "an aim constraint",
        |rig| rig.constraints.push(Constraint::new(SPINE, SOURCE, ConstraintKind::Aim(Axis::PositiveY))),
        |_, _| {},
    ),
    ("a twist", |rig| rig.twists.push(Twist::new(SPINE, WRIST)), |world, avatar| bend(world, avatar, ARM)),
    (
        "a twist that is moved there live",
        |rig| rig.twists.push(Twist::new(ARM, WRIST)),
        |world, avatar| {
            world.edit_twist(avatar, 0, |twist| twist.root = SPINE).unwrap();
            bend(world, avatar, ARM);
        },
    ),
    ("a clip's scale", |_| {}, |world, avatar| hold(world, avatar, SPINE, Property::Scale, [2.0, 2.0, 2.0, 0.0])),
    ("a clip's mirror", |_| {}, |world, avatar| hold(world, avatar, SPINE, Property::Scale, [1.0, -1.0, 1.0, 0.0])),
    ("a clip's turn", |_| {}, |world, avatar| hold(world, avatar, SPINE, Property::Rotation, turn(DVec3::Z, 40.0))),
    (
        "a clip's move under a scaled input",
        |_| {},
        |world, avatar| {
            world.pose_mut(avatar).unwrap()[TOP].scale = [2.0; 3];
            hold(world, avatar, SPINE, Property::Translation, [0.7, 0.0, 0.0, 0.0]);
        },
    ),
    (
        "a clip that overrides the input",
        |_| {},
        |world, avatar| {
            world.pose_mut(avatar).unwrap()[SPINE].translation = [-2.0, 0.0, 0.0];
            hold(world, avatar, SPINE, Property::Translation, [0.6, 0.0, 0.0, 0.0]);
        },
    ),
    (
        "additive layers",
        |_| {},
        |world, avatar| {
            let values = vec![[0.0; 4], [0.7, 0.0, 0.0, 0.0]];
            let track = Track::new(SPINE, Property::Translation, Interpolation::Linear, vec![0.0, 1.0], values);
            play(world, avatar, vec![(Blend::Additive, vec![track]); 3], 1.0);
        },
    ),
    (
        "a curve that overshoots its keys",
        |_| {},
        |world, avatar| {
            let key = [[25.0, 0.0, 0.0, 0.0], [0.0; 4], [25.0, 0.0, 0.0, 0.0]];
            let track = Track::new(SPINE, Property::Translation, Interpolation::Cubic, vec![0.0, 1.0], key.repeat(2));
            play(world, avatar, vec![(Blend::Override, vec![track])], 0.21);
        },
    ),
];

/// Takes an avatar each way, and has `meet` put something where its `node` then is. Returns the ways whose `meet` named
/// an avatar that nothing touches.
fn untouched(
    backend: Backend,
    description: &Description,
    node: usize,
    meet: impl Fn(&mut World, AvatarId, DVec3) -> AvatarId,
) -> Vec<&'static str> {
    let mut world = backend.world(with_events());
    let origin = |number: usize| DVec3::Z * 20.0 * number as f64;
    let mut avatars = Vec::new();
    for (number, (_, change, start)) in WAYS.into_iter().enumerate() {
        avatars.push(spawn(&mut world, &edited(description.clone(), change), origin(number)));
        start(&mut world, avatars[number]);
    }
    (0..2).for_each(|_| world.step(TICK).unwrap());
    let mut to_be_touched = Vec::new();
    for (number, avatar) in avatars.into_iter().enumerate() {
        let place = DVec3::from(world.wait().unwrap().node_matrix(avatar, node).unwrap().map(|row| row[3]));
        assert!(place.distance(origin(number) + DVec3::Y * 1.5) > 0.5, "{} moves nothing", WAYS[number].0);
        to_be_touched.push(meet(&mut world, avatar, place));
    }
    world.step(TICK).unwrap();
    let touched = contacts(&mut world);
    let ways = WAYS.iter().zip(to_be_touched);
    ways.filter(|(_, avatar)| touched.iter().all(|contact| contact.avatar != *avatar)).map(|(way, _)| way.0).collect()
}

#[test]
fn a_world_collider_is_found_whatever_takes_a_chain_there(backend: Backend) {
    let hairy = edited(tall(), |rig| rig.springs.push(spring_through([TIP - 1, TIP], |_| {})));
    let missed = untouched(backend, &hairy, TIP, |world, avatar, tip| {
        world.add_collider(WorldCollider::new(BALL), Placement::at((tip + 0.01).into())).unwrap();
        avatar
    });
    assert_eq!(missed, [""; 0]);
}

#[test]
fn a_hand_is_found_whatever_takes_it_to_a_chain(backend: Backend) {
    let handed = edited(tall(), |rig| rig.hands = Some(vec![HandCollider::new(Hand::Left, CHEST, BALL)]));
    let meet = |world: &mut World, _, hand| spawn(world, &physbone(&[DOWN], |_| {}), hand - beside_tail(0.01));
    assert_eq!(untouched(backend, &handed, CHEST, meet), [""; 0]);
}

#[test]
fn scales_and_moves_of_strands_side_by_side_do_not_add_up(backend: Backend) {
    let mut hairy = with_hand(bystander(), BALL);
    let roots: Vec<usize> = (0..30).map(|_| add_strand(&mut hairy, TOP, LEVEL, &[DOWN; 2])[0]).collect();
    hairy.physbones.extend(roots.iter().map(|&root| PhysBone::new(root)));

    let mut settings = Settings::default();
    (settings.max_hand_reach, settings.max_neighbours, settings.max_world_colliders) = (f32::INFINITY, 1, 0);
    let mut world = backend.world(settings);
    let sleeper = spawn(&mut world, &physbone(&[DOWN], |_| {}), DVec3::ZERO);
    world.add_collider(WorldCollider::new(BALL), Placement::at([0.0, 5.0, 0.0])).unwrap();
    let far = [DVec3::X, DVec3::NEG_X, DVec3::Z, DVec3::NEG_Z].map(|way| spawn(&mut world, &hairy, way * 15.0));
    for &root in &roots {
        world.pose_mut(far[0]).unwrap()[root].scale = [1.25; 3];
        world.pose_mut(far[1]).unwrap()[root].translation = [1.0, 0.0, 0.0];
    }
    let tracks = |property, value| roots.iter().map(|&root| track(root, property, value)).collect();
    play(&mut world, far[2], vec![(Blend::Override, tracks(Property::Scale, [1.25, 1.25, 1.25, 0.0]))], 0.0);
    play(&mut world, far[3], vec![(Blend::Override, tracks(Property::Translation, [1.0, 0.0, 0.0, 0.0]))], 0.0);
    for frame in 0..12 {
        far.iter().for_each(|&avatar| world.pose_mut(avatar).unwrap()[CARRIER].translation[1] = 0.01 * frame as f32);
        world.step(4.0 * TICK).unwrap();
    }
    let results = world.wait().unwrap();
    assert!(results.is_asleep(sleeper).unwrap());
    assert_eq!(results.statistics().crowded_avatars, 0);
}

#[test]
fn a_collider_that_is_near_only_at_a_tick_within_a_frame_is_found(backend: Backend) {
    let mut world = backend.world(with_events());
    spawn(&mut world, &pendulum(), DVec3::ZERO);
    // The wall is through the tail at the frame's first tick, and a metre behind it at the second.
    let wall = WorldCollider::new(Shape::Plane { point: [0.0; 3], normal: [1.0, 0.0, 0.0] });
    let wall = world.add_collider(wall, Placement::at([1.04, 0.0, 0.0])).unwrap();
    world.step(0.0).unwrap();
    world.move_collider(wall, Placement::at([-1.0, 0.0, 0.0])).unwrap();
    world.step(2.0 * TICK).unwrap();
    assert_eq!(contacts(&mut world).len(), 1);
}

#[cfg(feature = "gpu")]
#[test]
fn what_is_near_a_pose_on_the_device_is_found() {
    let gpu = crate::common::shared_gpu();
    let mut world = Backend::Gpu.world(with_events());
    let description = with_hand(physbone(&[DOWN], |_| {}), sphere([0.5, 0.0, 0.0], 0.03));
    let posed = spawn(&mut world, &description, DVec3::ZERO);
    let mut pose: Vec<Transform> = description.nodes.iter().map(|node| node.rest).collect();
    pose[TOP].translation = [3.0, 0.0, 0.0];
    let numbers = pose.iter().flat_map(|local| [&local.translation[..], &local.rotation, &local.scale].concat());
    let bytes: Vec<u8> = numbers.flat_map(f32::to_ne_bytes).collect();
    let usage = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_DST;
    let descriptor = wgpu::BufferDescriptor { label: None, size: bytes.len() as u64, usage, mapped_at_creation: false };
    let buffer = gpu.device().create_buffer(&descriptor);
    gpu.queue().write_buffer(&buffer, 0, &bytes);
    world.set_pose_buffer(Some(&buffer)).unwrap();
    world.set_device_pose(posed, Some(DevicePose::at(0))).unwrap();

    let ball = world.add_collider(WorldCollider::new(BALL), Placement::at(beside_tail(3.01).into())).unwrap();
    let neighbour = spawn(&mut world, &physbone(&[DOWN], |_| {}), DVec3::new(3.51, 0.1, 0.0));
    world.step(TICK).unwrap();
    let touched: Vec<_> = contacts(&mut world).iter().map(|contact| (contact.avatar, contact.collider)).collect();
    assert_eq!(touched, [(posed, Touched::World(ball)), (neighbour, Touched::Hand(posed, 0))]);

    // With the promise, which this pose breaks, the search goes by the host's.
    world.set_device_pose(posed, Some(DevicePose::at(0).near_host_pose())).unwrap();
    (0..2).for_each(|_| world.step(TICK).unwrap());
    world.wait().unwrap();
    world.step(TICK).unwrap();
    assert_eq!(contacts(&mut world), []);
}
