//! An engine's whole frame: it writes a crowd's input, steps the world and takes the results.

use std::hint::black_box;

use tassel::clip::Clip;
use tassel::description::Description;
use tassel::pose::{Animation, Animator, Layer, Playable};
use tassel::{
    AvatarId, AvatarOptions, CpuOptions, Placement, Result, Rig, Settings, Skinning, Threads, Transform, World,
};

const TICK: f32 = 1.0 / 60.0;
/// Between the clips of neighbouring avatars, in frames.
const PHASE: usize = 22;
/// A fade takes so many frames, and then starts again.
const FADE: usize = 100;

/// What the engine does for each avatar, besides the step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Job {
    /// Writes the humanoid's bones, and reads the driven nodes.
    Bones,
    /// Writes every node, with noise in the last bits, and reads the driven nodes.
    NoisyPose,
    /// As `Bones`, and fades the first spring with `edit_spring`.
    Fade,
    /// Sets a layer's time, and takes the skinning matrices.
    Skinning,
}

pub struct Engine {
    world: World,
    avatars: Vec<AvatarId>,
    job: Job,
    /// The nodes of the humanoid's bones.
    bones: Vec<usize>,
    /// What the engine's own animation gives on each frame of the clip.
    poses: Vec<Vec<Transform>>,
    /// The engine's nodes, which take the results.
    scene: Vec<Transform>,
    frame: usize,
}

impl Engine {
    /// The crowd is a square, a metre apart. Its world has the default settings, one thread and at most so many `lanes`.
    pub fn new(description: &Description, clip: Clip, job: Job, count: usize, lanes: usize) -> Result<Self> {
        let rig = Rig::compile(description)?;
        let animation = Animation::compile(&rig, &Animator::new([Layer::new(Playable::Base, clip)]))?;
        let bones = (0..description.nodes.len()).filter(|&node| description.humanoid.bone_of(node).is_some());
        let bones: Vec<usize> = bones.collect();
        let mut poses = sample_bones(&rig, &animation, &bones)?;
        if job == Job::NoisyPose {
            poses.iter_mut().flatten().zip([0.0, 1.0, 2.0].into_iter().cycle()).for_each(add_rounding);
        }

        let mut world = one_thread(lanes)?;
        let side = count.isqrt();
        let mut options = AvatarOptions::default();
        options.skinning = if job == Job::Skinning { Skinning::Current } else { Skinning::Off };
        let mut avatars = Vec::new();
        for index in 0..count {
            let place = Placement::at([(index % side) as f64, 0.0, (index / side) as f64]);
            let avatar = world.spawn_with(&rig, place, options)?;
            if job == Job::Skinning {
                world.set_animation(avatar, Some(&animation))?;
            }
            avatars.push(avatar);
        }
        Ok(Self { world, avatars, job, bones, scene: poses[0].clone(), poses, frame: 0 })
    }

    pub fn run_frame(&mut self) -> Result<()> {
        self.write_input()?;
        self.world.step(TICK)?;
        self.frame += 1;
        self.take_results()
    }

    fn write_input(&mut self) -> Result<()> {
        for (index, &avatar) in self.avatars.iter().enumerate() {
            let clip_frame = (self.frame + index * PHASE) % self.poses.len();
            match self.job {
                Job::Bones | Job::Fade => {
                    let mut pose = self.world.pose_mut(avatar)?;
                    self.bones.iter().for_each(|&node| pose[node] = self.poses[clip_frame][node]);
                }
                Job::NoisyPose => self.world.pose_mut(avatar)?.set_all(&self.poses[clip_frame])?,
                Job::Skinning => self.world.input(avatar)?.set_layer_time(0, clip_frame as f32 * TICK)?,
            }
            if self.job == Job::Fade {
                let weight = 1.0 - (self.frame % FADE) as f32 / FADE as f32;
                self.world.edit_spring(avatar, 0, |spring| spring.options.weight = weight)?;
            }
        }
        Ok(())
    }

    fn take_results(&mut self) -> Result<()> {
        for &avatar in &self.avatars {
            if self.job == Job::Skinning {
                black_box(self.world.skinning_matrices(avatar)?);
            } else {
                self.world.wait()?.driven(avatar)?.for_each(|(node, local)| self.scene[node] = local);
                black_box(&mut self.scene);
            }
        }
        Ok(())
    }
}

fn one_thread(lanes: usize) -> Result<World> {
    let mut options = CpuOptions::on(Threads::Caller);
    options.max_lanes = lanes;
    World::on_cpu(Settings::default(), options)
}

/// A pose for each frame of the animation, in which only `bones` have left their rest.
fn sample_bones(rig: &Rig, animation: &Animation, bones: &[usize]) -> Result<Vec<Vec<Transform>>> {
    let mut world = one_thread(16)?;
    let avatar = world.spawn(rig, Placement::IDENTITY)?;
    world.set_animation(avatar, Some(animation))?;
    let rest: Vec<Transform> = rig.description().nodes.iter().map(|node| node.rest).collect();
    let sample = |frame: usize| {
        world.input(avatar)?.set_layer_time(0, frame as f32 * TICK)?;
        world.step(TICK)?;
        let mut pose = rest.clone();
        for (node, local) in world.wait()?.pose(avatar)?.enumerate().filter(|(node, _)| bones.contains(node)) {
            pose[node] = local;
        }
        Ok(pose)
    };
    (0..(animation.durations()[0] / TICK).round() as usize).map(sample).collect()
}

/// Puts one number of each property off by so many `steps` of rounding, as an engine's own matrices do.
fn add_rounding((local, steps): (&mut Transform, f32)) {
    for number in [&mut local.translation[1], &mut local.rotation[3], &mut local.scale[0]] {
        *number *= 1.0 + steps * f32::EPSILON;
    }
}
