//! Relates the spaces of a file's nodes to those of the bones that were made of them.
//!
//! Retargeting turns bones' axes, applies the armature's transform and may raise the arms, but colliders and limits
//! are given in the file's axes. So each node keeps those, at a constant turn and scale from its bone:
//!
//! `node in the file's space = to_skeleton⁻¹ · bone in the skeleton's space · axes`
//!
//! The constants come from the offsets between parents and children, which are the same lines in both skeletons.

use glam::{DAffine3, DMat3, DQuat, DVec3};
use tassel::description::Description;

use super::bones::Bones;
use super::hierarchy::Hierarchy;
use crate::convert::matrix_of;

/// A difference below this, in radians or as a share, is rounding.
const ROUNDING: f64 = 2e-4;
/// An offset whose length has changed by more than this share was edited, and shows no direction.
const EDITED: f64 = 0.01;
/// Two offsets show a roll if the sine of their angle is above this.
const SPREAD: f64 = 0.05;

pub struct Spaces {
    /// From the file's space to the skeleton's.
    pub to_skeleton: DAffine3,
    /// By node, if it has a bone.
    pub nodes: Vec<Option<NodeSpace>>,
}

/// The node's local transform is `before · poses · axes`.
#[derive(Clone, Debug)]
pub struct NodeSpace {
    pub before: DAffine3,
    /// The bones whose poses are multiplied, from the top down to its own. The others have no node.
    pub bones: Vec<usize>,
    pub axes: DMat3,
}

/// From a node to a child, in the file and in the skeleton.
#[derive(Clone, Copy)]
struct Offset {
    in_file: DVec3,
    in_skeleton: DVec3,
}

impl Spaces {
    pub fn new(description: &Description, nodes: &Hierarchy, bones: &Bones, bone_of: &[Option<usize>]) -> Self {
        let local = |node: usize| matrix_of(&description.nodes[node].rest);
        let matched: Vec<(usize, usize)> =
            nodes.order.iter().filter_map(|&node| Some((node, bone_of[node]?))).collect();
        let anchor = |node: usize| nodes.ancestors(node).find(|&above| bone_of[above].is_some());

        // An untouched import has the armature's space as the skeleton's.
        let globals = nodes.globals(local);
        let armature = matched.first().and_then(|&(top, _)| nodes.parents[top]);
        let to_armature = usable(armature.map_or(DAffine3::IDENTITY, |node| globals[node].inverse()));
        let in_armature = |node: usize| to_armature * globals[node];
        let rests = bones.global_rests();

        let mut offsets = vec![Vec::new(); bone_of.len()];
        for &(node, bone) in &matched {
            if let Some((above, above_bone)) = anchor(node).and_then(|above| Some((above, bone_of[above]?))) {
                let in_file = in_armature(node).translation - in_armature(above).translation;
                offsets[above]
                    .push(Offset { in_file, in_skeleton: rests[bone].translation - rests[above_bone].translation });
            }
        }
        let scale = keep_unedited(&mut offsets);
        let branch = matched.iter().map(|&(node, _)| &offsets[node]).find(|offsets| widest_pair(offsets).is_some());
        let first = || matched.iter().map(|&(node, _)| &offsets[node]).find(|offsets| !offsets.is_empty());
        let top_turn = branch.or_else(first).map_or(DQuat::IDENTITY, |offsets| align(DQuat::IDENTITY, offsets));

        let mut fit = DAffine3::from_mat3(DMat3::from_quat(top_turn) * scale);
        if let Some(&(top, bone)) = matched.first() {
            fit.translation = rests[bone].translation - fit.transform_point3(in_armature(top).translation);
        }
        let to_skeleton = usable(fit) * to_armature;

        let bone_hierarchy = bones.hierarchy();
        let mut turns = vec![top_turn; bone_of.len()];
        let mut spaces: Vec<Option<NodeSpace>> = vec![None; bone_of.len()];
        for &(node, bone) in &matched {
            let anchor = anchor(node);
            turns[node] = align(anchor.map_or(top_turn, |above| turns[above]), &offsets[node]);
            let turned = DMat3::from_quat(turns[node]) * in_armature(node).matrix3 * scale;
            let axes = usable(DAffine3::from_mat3(rests[bone].matrix3.inverse() * turned)).matrix3;

            let skipped = nodes.ancestors(node).take_while(|&above| Some(above) != anchor);
            let skipped = skipped.fold(DAffine3::IDENTITY, |below, above| local(above) * below);
            let above = anchor.and_then(|above| spaces[above].as_ref());
            let before =
                usable((above.map_or(to_skeleton, |above| DAffine3::from_mat3(above.axes)) * skipped).inverse());
            let anchor_bone = anchor.and_then(|above| bone_of[above]);
            let mut path: Vec<usize> =
                bone_hierarchy.ancestors(bone).take_while(|&up| Some(up) != anchor_bone).collect();
            path.reverse();
            path.push(bone);
            spaces[node] = Some(NodeSpace { before, bones: path, axes });
        }
        Self { to_skeleton, nodes: spaces }
    }
}

/// The identity for a matrix that is one but for rounding, or that comes of dividing by a scale of zero.
fn usable(matrix: DAffine3) -> DAffine3 {
    if !matrix.is_finite() || matrix.matrix3.determinant() == 0.0 {
        return DAffine3::IDENTITY;
    }
    let is_plain = matrix.matrix3.abs_diff_eq(DMat3::IDENTITY, ROUNDING);
    if is_plain { DAffine3::from_translation(matrix.translation) } else { matrix }
}

/// Returns how many times larger the skeleton is than the armature, and keeps the offsets that agree.
fn keep_unedited(offsets: &mut [Vec<Offset>]) -> f64 {
    let ratio = |offset: &Offset| offset.in_skeleton.length() / offset.in_file.length();
    let longest = offsets.iter().flatten().map(|offset| offset.in_file.length()).fold(0.0, f64::max);
    let has_direction = |offset: &Offset| offset.in_file.length() > ROUNDING * longest && ratio(offset).is_normal();
    let mut ratios: Vec<f64> = offsets.iter().flatten().filter(|offset| has_direction(offset)).map(ratio).collect();
    ratios.sort_by(f64::total_cmp);
    let median = ratios.get(ratios.len() / 2).copied().filter(|median| (median - 1.0).abs() > ROUNDING).unwrap_or(1.0);
    for list in offsets {
        list.retain(|offset| has_direction(offset) && (ratio(offset) / median - 1.0).abs() < EDITED);
        list.sort_by(|a, b| b.in_file.length().total_cmp(&a.in_file.length()));
    }
    median
}

/// The longest offset, which is the first, and the one that reaches farthest from its line.
fn widest_pair(offsets: &[Offset]) -> Option<[Offset; 2]> {
    let longest = *offsets.first()?;
    let reach = |offset: &Offset| offset.in_file.cross(longest.in_file.normalize()).length();
    let aside = offsets.iter().filter(|offset| reach(offset) > SPREAD * offset.in_file.length());
    Some([longest, *aside.max_by(|a, b| reach(a).total_cmp(&reach(b)))?])
}

/// The turn from the file's offsets to the skeleton's. One line leaves the roll open: it is then the shortest arc from
/// the parent's turn, which is how Godot fixes a silhouette.
fn align(parent: DQuat, offsets: &[Offset]) -> DQuat {
    let turn = match (widest_pair(offsets), offsets.first()) {
        (Some([a, b]), _) => frame(a.in_skeleton, b.in_skeleton) * frame(a.in_file, b.in_file).inverse(),
        (None, Some(only)) => {
            DQuat::from_rotation_arc(parent * only.in_file.normalize(), only.in_skeleton.normalize()) * parent
        }
        (None, None) => parent,
    };
    if turn.is_finite() && 2.0 * (turn * parent.inverse()).xyz().length() > ROUNDING { turn } else { parent }
}

fn frame(along: DVec3, aside: DVec3) -> DQuat {
    let (x, z) = (along.normalize(), along.cross(aside).normalize());
    DQuat::from_mat3(&DMat3::from_cols(x, z.cross(x), z)).normalize()
}
