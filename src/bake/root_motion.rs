//! Takes a cycle's travel out of the body's frames, so that it stays in place.
//!
//! The travel is the steady motion that leads from the first frame to the last: a line, or an arc about an upright
//! axis. The body's sway about that stays in.

use std::f64::consts::{FRAC_PI_4, TAU};

use glam::{DAffine3, DMat3, DQuat, DVec3};

use super::recorder::Stride;
use super::tree::{Tree, gap, moved};
use crate::Transform;
use crate::description::{Description, HumanBone};

/// What ends nearer than this to its start, in metres, has not travelled.
const STILL: f64 = 1e-3;
/// Hips that end within this share of the skeleton's size and this many radians of their start have not travelled
/// either: the clip only misses its loop by a frame or so.
const SLIP: f64 = 0.03;

#[derive(Default)]
pub(super) struct RootMotion {
    /// How far the body goes in a cycle.
    pub travel: DVec3,
    /// How far it turns about +Y.
    pub turn: f64,
    /// With the turn about the origin, this takes the first frame to the last.
    translation: DVec3,
}

impl RootMotion {
    /// `frames` are the body's, each with its placement last.
    pub fn extract(description: &Description, tree: &Tree, frames: &mut [Vec<Transform>]) -> Self {
        let last = frames.len() - 1;
        let placement = description.nodes.len();
        let ends = [0, last].map(|frame| tree.worlds(&frames[frame]));
        let has_moved = |node: usize| gap(&ends[0][node], &ends[1][node]) > STILL;
        let is_placed = gap(&frames[0][placement].affine(), &frames[last][placement].affine()) > STILL;
        let trunk = trunk(description, tree);
        let hips = description.humanoid.get(HumanBone::Hips).filter(|&hips| is_placed || has_moved(hips));
        let root = hips.or_else(|| trunk.iter().copied().find(|&node| has_moved(node)));
        if root.is_none() && !is_placed {
            return Self::default();
        }
        let lineage: Vec<usize> = std::iter::successors(root, |&node| description.nodes[node].parent).collect();
        let root_in = |frame: &Vec<Transform>| {
            lineage.iter().chain([&placement]).fold(DAffine3::IDENTITY, |below, &node| frame[node].affine() * below)
        };
        let motion = Self::of_path(&frames.iter().map(root_in).collect::<Vec<_>>());
        if hips.is_some() && motion.travel.length() < SLIP * size(&ends[0]) && motion.turn.abs() < SLIP {
            return Self::default();
        }

        // Feet that hang beside the hips travel by keys of their own.
        let follows = |node: usize| {
            let [start, end] = [0, 1].map(|end| frames[0][placement].affine() * ends[end][node]);
            gap(&(motion.affine(1.0) * start), &end) < 0.5 * gap(&start, &end)
        };
        let mut is_carried = vec![is_placed; placement];
        let mut travellers = Vec::from_iter(is_placed.then_some(placement));
        for &(node, parent) in tree.order.iter().filter(|_| !is_placed) {
            let is_below = parent.is_some_and(|parent| is_carried[parent]);
            is_carried[node] = is_below || has_moved(node) && (lineage.contains(&node) || follows(node));
            travellers.extend((is_carried[node] && !is_below).then_some(node));
        }
        for (index, frame) in frames.iter_mut().enumerate().skip(1) {
            let worlds = if is_placed { Vec::new() } else { tree.worlds(frame) };
            let avatar = if is_placed { DAffine3::IDENTITY } else { frame[placement].affine() };
            for &node in &travellers {
                let parent = description.nodes.get(node).and_then(|node| node.parent);
                let above = parent.map_or(avatar, |parent| avatar * worlds[parent]);
                frame[node] = motion.undo(index as f64 / last as f64, &frame[node], &above);
            }
        }
        motion
    }

    fn of_path(path: &[DAffine3]) -> Self {
        let (first, last) = (&path[0], &path[path.len() - 1]);
        let shortest = yaw(first, last);
        // Three quarters of a turn are not a quarter the other way. But a whole circle is a loop as it is.
        let followed: f64 = path.windows(2).map(|pair| yaw(&pair[0], &pair[1])).sum();
        let laps = if shortest.abs() < FRAC_PI_4 { 0.0 } else { ((followed - shortest) / TAU).round() };
        let turn = shortest + laps * TAU;
        let translation = last.translation - DQuat::from_rotation_y(turn) * first.translation;
        Self { travel: last.translation - first.translation, turn, translation }
    }

    /// `share` of the motion. The chord of an arc grows as the sine of half its angle, and turns by that half.
    pub fn stride(&self, share: f64) -> Stride {
        let half_sine = |share: f64| DQuat::from_rotation_y(share * self.turn).y;
        let chord = if self.turn.abs() < 1e-9 { share } else { half_sine(share) / half_sine(1.0) };
        let level = DQuat::from_rotation_y(0.5 * (share - 1.0) * self.turn) * self.translation * chord;
        Stride {
            translation: level.with_y(share * self.translation.y),
            rotation: DQuat::from_rotation_y(share * self.turn),
        }
    }

    fn affine(&self, share: f64) -> DAffine3 {
        let Stride { translation, rotation } = self.stride(share);
        DAffine3::from_rotation_translation(rotation, translation)
    }

    /// `local` without `share` of the motion. `above` is its parent's transform in the world.
    fn undo(&self, share: f64, local: &Transform, above: &DAffine3) -> Transform {
        let back = above.inverse() * self.affine(share).inverse() * *above;
        if !back.is_finite() {
            return *local;
        }
        let up = (above.matrix3.inverse() * DVec3::Y).normalize() * above.matrix3.determinant().signum();
        let turned = moved(local, DQuat::from_axis_angle(up, -share * self.turn), DVec3::ZERO);
        Transform { translation: back.transform_point3(local.parts().0).as_vec3().into(), ..turned }
    }
}

/// The longest side of the box round the nodes.
fn size(worlds: &[DAffine3]) -> f64 {
    let positions = worlds.iter().map(|world| world.translation);
    (positions.clone().fold(DVec3::MIN, DVec3::max) - positions.fold(DVec3::MAX, DVec3::min)).max_element()
}

/// The angle about +Y that best turns `from`'s axes onto `to`'s.
fn yaw(from: &DAffine3, to: &DAffine3) -> f64 {
    let unit = |axes: DMat3| {
        let [x, y, z] = [0, 1, 2].map(|axis| axes.col(axis).normalize_or_zero());
        DMat3::from_cols(x, y, z)
    };
    let turn = unit(to.matrix3) * unit(from.matrix3).transpose();
    glam::DVec2::new(turn.x_axis.x + turn.z_axis.z, turn.z_axis.x - turn.x_axis.z).to_angle()
}

/// The nodes that most others hang from, from the top down. A skeleton without hips travels by one of these.
fn trunk(description: &Description, tree: &Tree) -> Vec<usize> {
    let mut sizes = vec![1; description.nodes.len()];
    for &(node, parent) in tree.order.iter().rev() {
        if let Some(parent) = parent {
            sizes[parent] += sizes[node];
        }
    }
    tree.order.iter().map(|&(node, _)| node).filter(|&node| 2 * sizes[node] > sizes.len()).collect()
}
