//! A small rig to bake, and ways to measure frames.

use std::f64::consts::TAU;
use std::sync::Arc;

use glam::{DAffine3, DQuat, DVec3};
use tassel::bake::{self, Options, Recording};
use tassel::clip::{Clip, Interpolation, Property, Track};
use tassel::description::{Description, Spring};
use tassel::pose::{Animation, Animator, Layer, Playable};
use tassel::{CpuOptions, Placement, Rig, Settings, Smoothing, Threads, Transform, World};

pub const BODY: usize = 1;
pub const HEAD: usize = 2;
pub const TIP: usize = 5;

/// A root, a body, a head, and a lock of two bones that hangs beside that.
pub fn doll(drag: f32) -> Description {
    let mut doll = Description::default();
    let offsets = [[0.0; 3], [0.0, 1.0, 0.0], [0.0, 0.5, 0.0], [0.1, 0.0, 0.0], [0.0, -0.15, 0.0], [0.0, -0.15, 0.0]];
    for (node, offset) in offsets.into_iter().enumerate() {
        doll.add_node(format!("node {node}"), node.checked_sub(1), Transform::from_translation(offset));
    }
    let mut lock = Spring::through([3, 4, TIP]);
    lock.joints.iter_mut().for_each(|joint| joint.drag = drag);
    doll.springs.push(lock);
    doll
}

/// A track of 24 spans, whose value is a function of the share of its length.
pub fn track(node: usize, property: Property, seconds: f64, value: impl Fn(f64) -> [f64; 4]) -> Track {
    let key = |key: u8| (f64::from(key) / 24.0, value(f64::from(key) / 24.0).map(|part| part as f32));
    let (times, values) = (0..=24).map(key).map(|(share, value)| ((share * seconds) as f32, value)).unzip();
    Track::new(node, property, Interpolation::Linear, times, values)
}

/// The head rocks `swings` times.
pub fn nod(seconds: f64, swings: f64) -> Track {
    track(HEAD, Property::Rotation, seconds, |share| DQuat::from_rotation_z(0.5 * (TAU * swings * share).sin()).into())
}

pub fn layer(skeleton: &Description, tracks: Vec<Track>) -> Layer {
    Layer::new(Playable::Base, Clip::new("clip", Arc::new(skeleton.clone()), tracks))
}

pub fn settings() -> Settings {
    let mut settings = Settings::default();
    settings.smoothing = Smoothing::None;
    settings.sleep = false;
    settings
}

pub fn world(settings: Settings) -> World {
    World::on_cpu(settings, CpuOptions::on(Threads::Caller)).unwrap()
}

pub fn looped() -> Options {
    let mut options = Options::default();
    options.looped = true;
    options
}

pub fn record(description: &Description, layers: Vec<Layer>, options: Options) -> Recording {
    bake::record(world(settings()), &Rig::compile(description).unwrap(), &Animator::new(layers), &options).unwrap()
}

/// The poses of a plain world at 60 frames a second. `drive` gives the layer's time and the placement of a frame.
pub fn play(
    description: &Description,
    layer: Layer,
    last_frame: u32,
    drive: impl Fn(u32) -> (f64, Placement),
) -> Vec<Vec<Transform>> {
    let rig = Rig::compile(description).unwrap();
    let mut world = world(settings());
    let avatar = world.spawn(&rig, drive(0).1).unwrap();
    world.set_animation(avatar, Some(&Animation::compile(&rig, &Animator::new([layer])).unwrap())).unwrap();
    let step = |frame| {
        let (seconds, placement) = drive(frame);
        world.input(avatar).unwrap().set_layer_time(0, seconds as f32).unwrap();
        world.set_placement(avatar, placement).unwrap();
        world.step(if frame == 0 { 0.0 } else { 1.0 / 60.0 }).unwrap();
        world.wait().unwrap().pose(avatar).unwrap().collect()
    };
    (0..=last_frame).map(step).collect()
}

pub fn position(skeleton: &Description, pose: &[Transform], node: usize) -> DVec3 {
    let lineage = std::iter::successors(Some(node), |&node| skeleton.nodes[node].parent);
    lineage.fold(DAffine3::IDENTITY, |below, node| pose[node].affine() * below).translation
}

pub fn path(skeleton: &Description, frames: &[Vec<Transform>], node: usize) -> Vec<DVec3> {
    frames.iter().map(|pose| position(skeleton, pose, node)).collect()
}

/// It is NaN if any value is.
pub fn largest(values: impl Iterator<Item = f64>) -> f64 {
    values.map(f64::abs).max_by(f64::total_cmp).unwrap()
}

/// How far apart the doll's tip is in two lists of frames.
pub fn farthest(doll: &Description, a: &[Vec<Transform>], b: &[Vec<Transform>]) -> f64 {
    assert_eq!(a.len(), b.len());
    largest(path(doll, a, TIP).into_iter().zip(path(doll, b, TIP)).map(|(a, b)| a.distance(b)))
}

/// How much the velocity changes at each frame of a closed path, from the seam on.
pub fn kinks(path: &[DVec3]) -> Vec<f64> {
    let last = path.len() - 1;
    (0..last).map(|frame| (path[(frame + last - 1) % last] + path[frame + 1] - 2.0 * path[frame]).length()).collect()
}

/// The last frame is the first, and no node's velocity changes more there than it does within the cycle.
#[track_caller]
pub fn assert_seamless(skeleton: &Description, frames: &[Vec<Transform>]) {
    assert_eq!(frames.first(), frames.last());
    for node in 0..skeleton.nodes.len() {
        let kinks = kinks(&path(skeleton, frames, node));
        let within = largest(kinks[1..].iter().copied());
        assert!(kinks[0] <= within.max(1e-6), "node {node}: {} m at the seam, and {within} m within", kinks[0]);
    }
}

#[track_caller]
pub fn assert_warns(warnings: &[String], parts: &[&str]) {
    let are_alike = warnings.len() == parts.len() && warnings.iter().zip(parts).all(|(own, part)| own.contains(part));
    assert!(are_alike, "{warnings:?}");
}
