//! A world of small avatars, stepped and measured through the public API.

pub mod properties;
pub mod random;
pub mod rigs;

use glam::{DAffine3, DQuat, DVec3};
use tassel::description::Description;
use tassel::{AvatarId, Placement, Rig, Settings, Transform, World};

pub use crate::common::Backend;
use crate::common::exact;

pub const TICK: f64 = 1.0 / 60.0;
/// A chain has settled when no node turns by this many degrees in a tick.
pub const SETTLED: f64 = 0.1;

#[track_caller]
pub fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "{found} is not within {tolerance} of {expected}");
}

#[track_caller]
pub fn assert_at(found: DVec3, expected: impl Into<DVec3>, tolerance: f64) {
    let expected = expected.into();
    assert!(found.distance(expected) <= tolerance, "{found} is not within {tolerance} of {expected}");
}

/// In degrees, and exact for small angles too.
pub fn angle_between(a: DVec3, b: DVec3) -> f64 {
    a.cross(b).length().atan2(a.dot(b)).to_degrees()
}

/// The largest value, or NaN if there is one.
pub fn peak(values: &[f64]) -> f64 {
    values.iter().map(|value| value.abs()).max_by(f64::total_cmp).unwrap()
}

/// The changes from each value to the next.
pub fn changes(values: &[f64]) -> Vec<f64> {
    values.windows(2).map(|pair| pair[1] - pair[0]).collect()
}

pub fn along_x(x: f64) -> Placement {
    Placement::at([x, 0.0, 0.0])
}

pub fn standing(_time: f64) -> Placement {
    Placement::IDENTITY
}

pub fn walking(time: f64) -> Placement {
    along_x(0.5 * time)
}

pub fn swaying(time: f64) -> Placement {
    along_x(0.1 * (std::f64::consts::TAU * time).sin())
}

pub fn turn(axis: DVec3, degrees: f64) -> [f32; 4] {
    DQuat::from_axis_angle(axis.normalize(), degrees.to_radians()).as_quat().to_array()
}

/// Avatars are numbered in the order of their descriptions. All of one test's cases share a world, because a step
/// on a GPU costs the same for one avatar as for a hundred.
pub struct Scene {
    pub world: World,
    pub ids: Vec<AvatarId>,
    pub time: f64,
    /// The lengths of frames, repeated.
    pub frames: Vec<f64>,
    /// The node whose pose takes the motion; `None` for the avatars' placement.
    pub mover: Option<usize>,
    steps: usize,
}

impl Scene {
    /// Avatars at rest at the origin, without smoothing or sleep.
    pub fn new(backend: Backend, descriptions: &[Description]) -> Self {
        Self::unstarted(backend.world(exact()), descriptions).started()
    }

    pub fn with_settings(backend: Backend, settings: Settings, descriptions: &[Description]) -> Self {
        Self::unstarted(backend.world(settings), descriptions).started()
    }

    pub fn unstarted(mut world: World, descriptions: &[Description]) -> Self {
        let spawn = |description| world.spawn(&Rig::compile(description).unwrap(), Placement::IDENTITY).unwrap();
        let ids = descriptions.iter().map(spawn).collect();
        Self { world, ids, time: 0.0, frames: vec![TICK], mover: None, steps: 0 }
    }

    pub fn started(mut self) -> Self {
        self.world.step(0.0).unwrap();
        self
    }

    pub fn place(&mut self, avatar: usize, placement: Placement) {
        let Some(node) = self.mover else { return self.world.set_placement(self.ids[avatar], placement).unwrap() };
        *self.input(avatar, node) = Transform {
            translation: placement.translation.map(|part| part as f32),
            rotation: placement.rotation.map(|part| part as f32),
            scale: placement.scale.map(|part| part as f32),
        };
    }

    pub fn input(&mut self, avatar: usize, node: usize) -> PosedNode<'_> {
        PosedNode(self.world.pose_mut(self.ids[avatar]).unwrap(), node)
    }

    /// One frame, with whatever input has been written.
    pub fn step(&mut self) {
        self.step_with(|_, _| {});
    }

    /// One frame, whose input `write` gives for the time at its end.
    pub fn step_with(&mut self, write: impl FnOnce(&mut Self, f64)) {
        let dt = self.frames[self.steps % self.frames.len()];
        (self.time, self.steps) = (self.time + dt, self.steps + 1);
        write(self, self.time);
        self.world.step(dt).unwrap();
    }

    /// One frame, in which every avatar follows `path`.
    pub fn step_along(&mut self, path: impl Fn(f64) -> Placement) {
        self.step_with(|scene, time| (0..scene.ids.len()).for_each(|avatar| scene.place(avatar, path(time))));
    }

    /// Calls `frame`, which must step, until `seconds` have passed, and collects what it returns.
    pub fn record<T>(&mut self, seconds: f64, mut frame: impl FnMut(&mut Self) -> T) -> Vec<T> {
        let end = self.time + seconds - 1e-9;
        std::iter::from_fn(|| (self.time < end).then(|| frame(self))).collect()
    }

    pub fn wait(&mut self, seconds: f64) {
        self.record(seconds, Self::step);
    }

    /// Waits in frames of several ticks, which a GPU gets through sooner.
    pub fn wait_long(&mut self, seconds: f64) {
        let frames = std::mem::replace(&mut self.frames, vec![4.0 * TICK]);
        self.wait(seconds);
        self.frames = frames;
    }

    pub fn follow(&mut self, seconds: f64, path: impl Fn(f64) -> Placement) {
        self.record(seconds, |scene| scene.step_along(&path));
    }

    /// Follows `path`, and returns each avatar's [`swing`](Self::swing) on each frame.
    pub fn swings(&mut self, seconds: f64, path: impl Fn(f64) -> Placement) -> Vec<Vec<f64>> {
        let mut swings = vec![Vec::new(); self.ids.len()];
        self.record(seconds, |scene| {
            scene.step_along(&path);
            swings.iter_mut().enumerate().for_each(|(avatar, list)| list.push(scene.swing(avatar)));
        });
        swings
    }

    pub fn pose(&mut self, avatar: usize) -> Vec<Transform> {
        self.world.wait().unwrap().pose(self.ids[avatar]).unwrap().collect()
    }

    pub fn matrix(&mut self, avatar: usize, node: usize) -> DAffine3 {
        let rows = self.world.wait().unwrap().node_matrix(self.ids[avatar], node).unwrap();
        DAffine3::from_cols_array_2d(&std::array::from_fn(|column| rows.map(|row| row[column])))
    }

    pub fn position(&mut self, avatar: usize, node: usize) -> DVec3 {
        self.matrix(avatar, node).translation
    }

    /// From a node to the next one, which in a strand is its tail.
    pub fn bone(&mut self, avatar: usize, node: usize) -> DVec3 {
        self.position(avatar, node + 1) - self.position(avatar, node)
    }

    /// How far a node has turned from its rotation at rest, in degrees.
    pub fn turn(&mut self, avatar: usize, node: usize) -> f64 {
        let rest = self.world.rig(self.ids[avatar]).unwrap().description().nodes[node].rest;
        turn_between(&rest, &self.pose(avatar)[node])
    }

    /// The [`turn`](Self::turn) of a strand's first bone.
    pub fn swing(&mut self, avatar: usize) -> f64 {
        self.turn(avatar, rigs::ROOT)
    }

    /// For each avatar, the most that any node turns in one frame of the next `seconds`, in degrees.
    pub fn unrest(&mut self, seconds: f64) -> Vec<f64> {
        let poses = self.record(seconds, |scene| {
            scene.step();
            (0..scene.ids.len()).map(|avatar| scene.pose(avatar)).collect::<Vec<_>>()
        });
        let of_avatar = |avatar: usize| {
            let pairs = poses.windows(2).flat_map(|pair| pair[0][avatar].iter().zip(&pair[1][avatar]));
            peak(&pairs.map(|(before, now)| turn_between(before, now)).collect::<Vec<_>>())
        };
        (0..self.ids.len()).map(of_avatar).collect()
    }
}

/// Takes each avatar's [`Scene::unrest`].
#[track_caller]
pub fn assert_settled(unrest: Vec<f64>) {
    let shaking: Vec<_> =
        unrest.into_iter().enumerate().filter(|&(_, turn)| turn.is_nan() || turn >= SETTLED).collect();
    assert!(shaking.is_empty(), "these avatars shake by these degrees a tick: {shaking:.2?}");
}

pub fn rotation_of(local: &Transform) -> DQuat {
    DQuat::from_array(local.rotation.map(f64::from)).normalize()
}

pub fn turn_between(a: &Transform, b: &Transform) -> f64 {
    let turn = rotation_of(a).inverse() * rotation_of(b);
    2.0 * turn.xyz().length().atan2(turn.w.abs()).to_degrees()
}

/// One node of an avatar's input.
pub struct PosedNode<'a>(tassel::PoseMut<'a>, usize);

impl std::ops::Deref for PosedNode<'_> {
    type Target = Transform;

    fn deref(&self) -> &Transform {
        &self.0[self.1]
    }
}

impl std::ops::DerefMut for PosedNode<'_> {
    fn deref_mut(&mut self) -> &mut Transform {
        &mut self.0[self.1]
    }
}
