//! `tassel bake`: the file again, with the simulated motion as its first clip.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Result, ensure};
use clap::Args;
use clap::error::ErrorKind;
use glam::DVec3;
use tassel::import::bake::{Baked, Motion};
use tassel::procedural::Chains;
use tassel::{Placement, Transform};

use super::trace::exact_settings;
use crate::backend::BackendFlags;
use crate::crowd::{Crowd, CrowdOptions};
use crate::model::{Idle, Model, SetupAndClip, Source};
use crate::skeleton::{Skeleton, parts};
use crate::{destination, flags, output};

/// The seconds that are baked where no clip gives a length.
const DEFAULT_LENGTH: f32 = 4.0;
/// All frames are held in memory, and then again as keys.
const MAX_MOTION_BYTES: u64 = 1 << 30;

#[derive(Args)]
pub struct Bake {
    /// An avatar file [default: the built-in avatar]
    file: Option<PathBuf>,
    #[command(flatten)]
    setup_and_clip: SetupAndClip,
    /// The GLB to write
    #[arg(short, long, value_name = "OUT.glb")]
    output: PathBuf,
    /// The last frame; frame 0 is the spawn [default: the clip's end]
    #[arg(long, value_name = "N", value_parser = flags::frames(0))]
    frames: Option<u64>,
    /// Frames a second
    #[arg(long, value_name = "F", default_value_t = 60.0, value_parser = flags::number(0.001..=1e6))]
    fps: f64,
    #[command(flatten)]
    solver: BackendFlags,
}

impl Bake {
    pub fn run(self, out: &mut impl Write) -> Result<()> {
        let source = match &self.file {
            Some(file) => Source::read(file, false)?,
            None => Source::built_in(0, Chains::Springs),
        };
        let models = Model::all(vec![source], &self.setup_and_clip, exact_settings(), Idle::Moves)?;
        destination::check_is_no_input(&self.output, &models[0].files)?;
        check_is_glb_name(&self.output)?;
        let motion = self.simulate(&models)?;
        let baked = match &self.file {
            Some(file) => Baked::new(file, &motion, &Default::default())?,
            None => Baked::of_skeleton(models[0].rig.description(), &motion)?,
        };
        baked.warnings.iter().for_each(|warning| output::warn(format_args!("{}: {warning}", models[0].name)));
        baked.save(&self.output)?;
        let frames = output::counted(motion.frames.len(), "frame");
        Ok(writeln!(out, "{}: {frames} at {} a second", self.output.display(), self.fps)?)
    }

    fn simulate(&self, models: &[Rc<Model>]) -> Result<Motion> {
        let model = &models[0];
        let skeleton = models[0].skeleton();
        let length = model.animation.iter().flat_map(|animation| animation.durations()).copied().reduce(f32::max);
        let length = length.filter(|&length| length > 0.0).unwrap_or(DEFAULT_LENGTH);
        let last = self.frames.unwrap_or((f64::from(length) * self.fps).round() as u64);
        let most = MAX_MOTION_BYTES / (skeleton.order.len().max(1) * size_of::<Transform>()) as u64;
        ensure!(last < most, "{}: {last} frames are over its limit of {}: lower --frames", model.name, most - 1);
        model.warn_of_held_cycles(last, self.fps);

        let mut world = self.solver.open()?.world(model.settings)?;
        let mut crowd = Crowd::spawn(&mut world, models, CrowdOptions::SINGLE)?;
        let avatar = crowd.members[0].id;
        let progress = output::progress("baking", last + 1);
        let mut frames = Vec::new();
        let mut warned = false;
        for frame in 0..=last {
            crowd.advance(&mut world, frame, self.fps)?;
            let placement = world.placement(avatar)?;
            let results = world.wait()?;
            warned = warned || crowd.warn_of_refused_pose(&results);
            frames.push(with_placement(results.pose(avatar)?.collect(), placement, &skeleton));
            progress.inc(1);
        }
        Ok(Motion::new("Baked", self.fps, frames))
    }
}

/// Models, clips, pictures and text. Any other ending, such as a temporary file's, promises no format.
const OTHER_FORMATS: &str = "abc anim blend bvh csv dae fbx gif gltf jpeg jpg json mp4 obj ply pmx png prefab stl svg \
                             toml txt unity unitypackage usd usda usdc usdz vmd webp";

fn check_is_glb_name(path: &Path) -> Result<(), clap::Error> {
    let is_other = |extension: &String| OTHER_FORMATS.split(' ').any(|other| other == extension);
    let Some(other) = destination::extensions(path).find(is_other) else { return Ok(()) };
    let cause = format!("{}: bake writes a GLB, not a .{other} file: give -o a name that ends in .glb", path.display());
    Err(clap::Error::raw(ErrorKind::ValueValidation, output::printable(&cause) + "\n"))
}

/// A clip has no avatar's transform, so the top nodes take it on.
fn with_placement(mut pose: Vec<Transform>, placement: Placement, skeleton: &Skeleton) -> Vec<Transform> {
    let [moved, unmoved] =
        [placement, Placement::IDENTITY].map(|placement| skeleton.world_transforms(placement, &pose));
    for &(node, parent) in &skeleton.order {
        if parent.is_none() && moved[node].matrix != unmoved[node].matrix {
            pose[node] = Transform {
                translation: moved[node].matrix.translation.as_vec3().into(),
                rotation: moved[node].rotation.as_quat().into(),
                scale: (DVec3::from(placement.scale) * parts(&pose[node]).2).as_vec3().into(),
            };
        }
    }
    pose
}
