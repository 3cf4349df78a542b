//! A dancing crowd, driven through the public API as an engine would drive it.
#![allow(dead_code, reason = "each benchmark uses a part")]

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use tassel::clip::Clip;
use tassel::description::Description;
use tassel::procedural::{self, Chains};
use tassel::{AvatarId, CpuOptions, Placement, Rig, Settings, Threads, Transform, World};

pub const TICK: f64 = 1.0 / 60.0;
/// Between the clips of neighbouring avatars, in frames: about 0.37 s.
const PHASE: usize = 22;

/// A file of the repository's `testdata` folder.
pub fn testdata(file: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("testdata").join(file)
}

/// A rig, with a clip sampled for every frame.
pub struct Model {
    pub rig: Rig,
    pub clip: Clip,
    /// The animated nodes, but for the top one, which moves the avatar.
    nodes: Vec<usize>,
    frames: Vec<(Transform, Vec<Transform>)>,
}

impl Model {
    pub fn load(path: &Path) -> Arc<Self> {
        let asset = tassel::import::load(path).expect("the benchmark's file loads");
        Self::new(&asset.description, &asset.clips[0])
    }

    pub fn built_in(chains: Chains) -> Arc<Self> {
        Self::new(&procedural::avatar(0, chains), &procedural::dance())
    }

    /// The clip's nodes are the description's, whose top node is at the origin at rest.
    pub fn new(description: &Description, clip: &Clip) -> Arc<Self> {
        let is_top =
            |node: usize| description.nodes[node].parent.is_none() && description.humanoid.bone_of(node).is_none();
        let mut nodes: Vec<usize> = clip.tracks.iter().map(|track| track.node).collect();
        nodes.sort_unstable();
        nodes.dedup();
        let top = nodes.iter().position(|&node| is_top(node)).map(|found| nodes.remove(found));
        let mut pose: Vec<Transform> = description.nodes.iter().map(|node| node.rest).collect();
        let frames = (0..(f64::from(clip.duration()) / TICK).round() as usize).map(|frame| {
            clip.sample(frame as f64 * TICK, &mut pose);
            (top.map_or(Transform::IDENTITY, |top| pose[top]), nodes.iter().map(|&node| pose[node]).collect())
        });
        let frames = frames.collect();
        Arc::new(Self { rig: Rig::compile(description).expect("it compiles"), clip: clip.clone(), nodes, frames })
    }
}

/// What a crowd's avatars do.
#[derive(Clone, Copy, PartialEq)]
pub enum Drive {
    /// The benchmark writes their poses, outside the timed part.
    Poses,
    /// The world plays so many layers.
    Layers(usize),
    Still,
}

pub struct Crowd {
    pub world: World,
    pub members: Vec<(AvatarId, Arc<Model>, [f64; 2])>,
    pub drive: Drive,
    /// Where a timed frame also copies each avatar's driven nodes to, if anywhere.
    pub copy: Option<Vec<Transform>>,
    frame: usize,
}

/// The defaults without sleep, as `tassel bench` has them.
pub fn awake() -> Settings {
    let mut settings = Settings::default();
    settings.sleep = false;
    settings
}

pub fn one_thread(settings: Settings) -> World {
    World::on_cpu(settings, CpuOptions::on(Threads::Caller)).expect("the settings are in range")
}

impl Crowd {
    /// On one thread, two metres apart.
    pub fn of(model: &Arc<Model>, avatars: usize) -> Self {
        Self::new(one_thread(awake()), std::slice::from_ref(model), avatars, 2.0)
    }

    /// Deals `models` round a square grid.
    pub fn new(mut world: World, models: &[Arc<Model>], avatars: usize, spacing: f64) -> Self {
        let side = (avatars as f64).sqrt().ceil() as usize;
        let members = models.iter().cycle().take(avatars).enumerate().map(|(index, model)| {
            let [x, z] = [index % side, index / side].map(|cell| cell as f64 * spacing);
            (world.spawn(&model.rig, Placement::at([x, 0.0, z])).expect("it spawns"), model.clone(), [x, z])
        });
        Self { members: members.collect(), world, drive: Drive::Poses, copy: None, frame: 0 }
    }

    pub fn joints(&self) -> usize {
        self.members.iter().map(|(_, model, _)| model.rig.joints().len()).sum()
    }

    /// Writes the next frame's input.
    pub fn prepare(&mut self) {
        self.frame += 1;
        for (index, (id, model, [x, z])) in self.members.iter().enumerate() {
            let frame = (self.frame + index * PHASE) % model.frames.len();
            let (mut input, (top, locals)) = (self.world.input(*id).expect("it is there"), &model.frames[frame]);
            match self.drive {
                Drive::Still => continue,
                Drive::Layers(layers) => {
                    (0..layers).for_each(|layer| {
                        input.set_layer_time(layer, (frame as f64 * TICK) as f32).expect("it has the layer")
                    });
                }
                Drive::Poses => {
                    let mut pose = input.pose_mut();
                    model.nodes.iter().zip(locals).for_each(|(&node, &local)| pose[node] = local);
                }
            }
            let [right, up, forward] = top.translation.map(f64::from);
            let placement = Placement::at([x + right, up, z + forward]).with_rotation(top.rotation.map(f64::from));
            input.set_placement(placement).expect("it is finite");
        }
    }

    /// The step, and the wait for its results.
    pub fn solve(&mut self) {
        self.world.step(TICK).expect("it steps");
        let results = std::hint::black_box(self.world.wait().expect("it has results"));
        let Some(copy) = &mut self.copy else { return };
        for (id, ..) in &self.members {
            results.driven(*id).expect("it has results").for_each(|(node, local)| copy[node] = local);
            std::hint::black_box(&mut *copy);
        }
    }

    /// One frame, of which only [`solve`](Self::solve) is timed.
    pub fn timed_frame(&mut self) -> Duration {
        self.prepare();
        let start = Instant::now();
        self.solve();
        start.elapsed()
    }

    pub fn warmed(mut self, frames: usize) -> Self {
        for _ in 0..frames {
            self.timed_frame();
        }
        self
    }
}
