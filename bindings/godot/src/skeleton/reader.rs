//! Reads a skeleton's pose into an avatar's input, and passes over the bones that have not changed.

use glam::{Affine3A, Mat3A, Vec3A};
use tassel::{PoseMut, Transform};

use super::bones::Bones;
use super::poses::{Pose, Poses};
use super::spaces::NodeSpace;
use super::writer::Writer;
use crate::convert::decompose;

/// Blending a pose with itself changes it by about this share.
const NOISE: f32 = 1e-6;

/// Some of a rig's nodes, in the order of their bones, which the processor can fetch ahead.
pub struct Reader {
    /// What each frame looks at, apart from `sources` for the cache's sake.
    readings: Vec<Reading>,
    sources: Vec<Source>,
}

struct Reading {
    /// `None` where the node follows several bones, or one that is not enabled.
    bone: Option<i32>,
    last: Pose,
}

pub struct Source {
    node: usize,
    before: Affine3A,
    /// Each with its rest, if it is not enabled.
    bones: Vec<(i32, Option<Affine3A>)>,
    axes: Mat3A,
    rest: Transform,
    is_driven: bool,
}

impl Source {
    pub fn new(node: usize, rest: Transform, is_driven: bool, space: &NodeSpace, bones: &Bones) -> Self {
        let with_rest = |&bone: &usize| (bone as i32, (!bones.0[bone].is_enabled).then_some(bones.0[bone].rest));
        let bones = space.bones.iter().map(with_rest).collect();
        Self { node, before: space.before.as_affine3a(), bones, axes: space.axes.as_mat3().into(), rest, is_driven }
    }

    /// What comes before its own bone's pose, and that pose.
    fn multiply(&self, poses: &Poses) -> (Affine3A, Affine3A) {
        self.bones.iter().fold((self.before, Affine3A::IDENTITY), |(before, above), &(bone, rest)| {
            (before * above, rest.unwrap_or_else(|| poses.pose(bone).affine()))
        })
    }
}

impl Reader {
    pub fn new(mut sources: Vec<Source>) -> Self {
        sources.sort_by_key(|source| source.bones.last().map(|&(bone, _)| bone));
        let reading = |source: &Source| match source.bones[..] {
            [(bone, None)] => Reading { bone: Some(bone), last: Pose::NONE },
            _ => Reading { bone: None, last: Pose::NONE },
        };
        Self { readings: sources.iter().map(reading).collect(), sources }
    }

    pub fn count(&self) -> usize {
        self.readings.len()
    }

    pub fn forget(&mut self) {
        self.readings.iter_mut().for_each(|reading| reading.last = Pose::NONE);
    }

    /// Says whether a bone may have changed.
    pub fn read(&mut self, poses: &Poses, pose: &mut PoseMut, writer: &mut Writer) -> bool {
        let mut has_changed = false;
        for (reading, source) in self.readings.iter_mut().zip(&self.sources) {
            let (before, own) = match reading.bone {
                Some(bone) => {
                    let now = poses.pose(bone);
                    if now.is(&reading.last) || is_noise(now.affine(), reading.last.affine()) {
                        continue;
                    }
                    reading.last = now;
                    (source.before, now.affine())
                }
                None => source.multiply(poses),
            };
            has_changed = true;
            let local = decompose(before * Affine3A { matrix3: own.matrix3 * source.axes, ..own }, &source.rest);
            pose[source.node] = local;
            if let (true, Some(&(bone, _))) = (source.is_driven, source.bones.last()) {
                writer.aim(source.node, bone, poses.rotation(bone), before, &local);
            }
        }
        has_changed
    }
}

fn is_noise(now: Affine3A, last: Affine3A) -> bool {
    let columns = |matrix: Affine3A| [matrix.x_axis, matrix.y_axis, matrix.z_axis, matrix.translation];
    let is_near = |(now, last): (Vec3A, Vec3A)| now.distance_squared(last) <= NOISE * NOISE * last.length_squared();
    columns(now).into_iter().zip(columns(last)).all(is_near)
}
