//! A dancing crowd in vrm-runtime.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Instant;

use glam::{Quat, Vec3};
use tassel_import::Asset;
use vrm_runtime::{AvatarAsset, BoneUpdate, SpringBoneSimulator};

use crate::{Result, median};

const TICK: f64 = 1.0 / 60.0;
/// As in `tassel bench`.
const PHASE: f64 = 0.37;
const WARM_UP: usize = 20;
const TIMED: usize = 40;

pub struct Crowd {
    /// tassel's reading of the file, for its clip.
    source: Asset,
    model: AvatarAsset,
    avatars: usize,
    joints: usize,
}

impl Crowd {
    pub fn load(file: &Path, avatars: usize) -> Result<Self> {
        let source = tassel_import::load(file)?;
        let joints: usize = source.description.springs.iter().map(|spring| spring.joints.len().saturating_sub(1)).sum();
        if joints == 0 || !source.clips.first().is_some_and(|clip| clip.duration() > 0.0) {
            return Err(format!("{}: it needs springs and a clip", file.display()).into());
        }
        Ok(Self { source, model: AvatarAsset::from_bytes(&std::fs::read(file)?)?, avatars, joints: joints * avatars })
    }

    /// The animated nodes, as the changes from rest that vrm-runtime takes.
    fn pose(&self, avatar: usize, frame: usize) -> Vec<BoneUpdate> {
        let (nodes, clip) = (&self.source.description.nodes, &self.source.clips[0]);
        let mut pose: Vec<_> = nodes.iter().map(|node| node.rest).collect();
        clip.sample((avatar as f64 * PHASE + frame as f64 * TICK) % f64::from(clip.duration()), &mut pose);
        let animated: BTreeMap<_, _> =
            clip.tracks.iter().map(|track| (track.node, (nodes[track.node].rest, pose[track.node]))).collect();
        let updates = animated.into_iter().map(|(node, (rest, local))| {
            let turn = Quat::from_array(rest.rotation).inverse() * Quat::from_array(local.rotation);
            match Vec3::from(local.translation) - Vec3::from(rest.translation) {
                Vec3::ZERO => BoneUpdate::new(node as u32, turn),
                shift => BoneUpdate::with_translation(node as u32, turn, shift),
            }
        });
        updates.collect()
    }

    /// The median frame, in nanoseconds for each joint.
    pub fn time(&self) -> f64 {
        let start = |avatar: usize| {
            let mut simulator = SpringBoneSimulator::new();
            simulator.initialize(&self.model, &self.model.compute_world_matrices(&self.pose(avatar, 0)));
            simulator
        };
        let mut simulators: Vec<_> = (0..self.avatars).map(start).collect();
        let frames = (1..=WARM_UP + TIMED).map(|frame| {
            let poses: Vec<_> = (0..self.avatars).map(|avatar| self.pose(avatar, frame)).collect();
            let start = Instant::now();
            for (simulator, pose) in simulators.iter_mut().zip(&poses) {
                std::hint::black_box(simulator.update(
                    &self.model,
                    &self.model.compute_world_matrices(pose),
                    TICK as f32,
                ));
            }
            start.elapsed().as_nanos() as f64 / self.joints as f64
        });
        median(frames.collect::<Vec<_>>().split_off(WARM_UP))
    }
}
