//! A node with all that hangs from it, as a PhysBone on it would swing.

use glam::DVec3;

use crate::capsule::distance_to_bone;
use crate::names::Role;
use crate::numbers::{median, quantile};
use crate::survey::Survey;

/// The length given to a lone bone that has neither a child nor a mesh to tell its own.
const LONE_BONE: f64 = 0.07;
/// A mesh that reaches less far past the last node needs no bone.
const SHORTEST_LEAF: f64 = 0.012;
/// The cosine of the angle within which a leaf's mesh counts as lying along the skeleton's bone axis.
const ALONG_AXIS: f64 = 0.6;

#[derive(Clone, Copy)]
pub struct Bone {
    pub node: usize,
    pub head: DVec3,
    pub tail: DVec3,
    /// The bones above it.
    pub depth: usize,
    /// From its head to the farthest tip, along the bones.
    pub reach: f64,
}

pub struct Strand {
    pub root: usize,
    /// Parents first, each with its depth.
    pub nodes: Vec<(usize, usize)>,
    /// Helpers and meshes that hang from it, and would turn the bones that aim at them.
    pub ignored: Vec<usize>,
    pub is_forked: bool,
    /// A tail for its leaves, in metres along their axes. Zero if they are only tails.
    pub endpoint: DVec3,
    pub bones: Vec<Bone>,
    /// The bones on its longest path.
    pub depth: usize,
    pub length: f64,
    pub head: DVec3,
    /// The tail that is farthest from its head.
    pub tip: DVec3,
}

impl Strand {
    pub fn new(survey: &Survey, root: usize) -> Self {
        let mut nodes = vec![(root, 0)];
        let mut ignored = Vec::new();
        let mut visited = 0;
        while let Some(&(node, depth)) = nodes.get(visited) {
            nodes.extend(members(survey, node).map(|child| (child, depth + 1)));
            ignored.extend(survey.tree.children[node].iter().filter(|&&child| is_stranger(survey, child)));
            visited += 1;
        }
        let is_forked = nodes.iter().any(|&(node, _)| members(survey, node).count() > 1);
        let leaves = nodes.iter().filter(|&&(node, _)| members(survey, node).next().is_none());
        let offsets: Vec<DVec3> = leaves.map(|&(leaf, _)| leaf_offset(survey, leaf, leaf == root)).collect();
        let head = survey.tree.position(root);
        let endpoint = DVec3::ZERO;
        let mut strand = Self {
            root,
            nodes,
            ignored,
            is_forked,
            endpoint,
            bones: Vec::new(),
            depth: 0,
            length: 0.0,
            head,
            tip: head,
        };
        strand.set_endpoint(survey, common_offset(&offsets));
        strand
    }

    pub fn set_endpoint(&mut self, survey: &Survey, endpoint: DVec3) {
        self.endpoint = endpoint;
        let local = self.local_endpoint(survey);
        // Children come in their parents' order, so going backwards they are the next that are not yet used.
        let mut reaches = vec![0.0; self.nodes.len()];
        let mut unused = self.nodes.len();
        self.bones.clear();
        for (index, &(node, depth)) in self.nodes.iter().enumerate().rev() {
            let children = unused - members(survey, node).count()..unused;
            unused = children.start;
            let head = survey.tree.position(node);
            let heads = self.nodes[children.clone()].iter().map(|&(child, _)| survey.tree.position(child));
            let tail = match children.len() {
                0 => survey.tree.place(node, local),
                count => heads.clone().sum::<DVec3>() / count as f64,
            };
            let through_children = heads.zip(&reaches[children]).map(|(child, reach)| head.distance(child) + reach);
            reaches[index] = through_children.fold(head.distance(tail), f64::max);
            if head.distance(tail) > 1e-5 * survey.size {
                self.bones.push(Bone { node, head, tail, depth, reach: reaches[index] });
            }
        }
        self.bones.reverse();
        self.length = reaches[0];
        self.depth = self.bones.last().map_or(0, |bone| bone.depth + 1);
        let tails = self.bones.iter().map(|bone| bone.tail);
        self.tip = tails.max_by(|a, b| a.distance(self.head).total_cmp(&b.distance(self.head))).unwrap_or(self.head);
    }

    /// The endpoint as a PhysBone holds it.
    pub fn local_endpoint(&self, survey: &Survey) -> [f32; 3] {
        let leaf = self.nodes[self.nodes.len() - 1].0;
        survey.local(leaf, self.endpoint, survey.grain())
    }

    /// 1 if it hangs straight down, 0 if it is level and −1 if it stands straight up.
    pub fn fall(&self, survey: &Survey) -> f64 {
        (self.head - self.tip).normalize_or_zero().dot(survey.up)
    }

    /// How near to its bones the mesh lies. A low quantile, since a flat lock is as thick as its thin side.
    pub fn thickness(&self, survey: &Survey) -> Option<f64> {
        let distances =
            |bone: Bone| survey.points(bone.node).map(move |point| distance_to_bone(point, bone.head, bone.tail));
        quantile(self.bones.iter().copied().flat_map(distances), 0.3)
    }
}

/// The children that swing with `node`.
pub fn members<'a>(survey: &'a Survey, node: usize) -> impl Iterator<Item = usize> + Clone + 'a {
    survey.tree.children[node]
        .iter()
        .copied()
        .filter(|&child| !survey.tree.stripped[child] && !is_stranger(survey, child))
}

fn is_stranger(survey: &Survey, node: usize) -> bool {
    let is_mesh = survey.skin.as_ref().is_some_and(|skin| skin.is_mesh_node[node]);
    is_mesh || survey.names[node].role == Role::Helper || survey.is_collapsed(node)
}

/// Where a leaf's own bone ends, in metres along its axes. Zero if it is only a tail.
fn leaf_offset(survey: &Survey, leaf: usize, is_lone: bool) -> DVec3 {
    let head = survey.tree.position(leaf);
    let from_parent = survey.tree.parents[leaf].map_or(DVec3::ZERO, |parent| head - survey.tree.position(parent));
    if survey.skin.is_none() {
        // An object such as a mesh sits at its parent's origin, or beside the skeleton.
        let is_placed = survey.tree.parts[leaf].is_some() && from_parent.length() > SHORTEST_LEAF * survey.size;
        let is_bone = survey.is_bone[leaf] && !survey.names[leaf].is_end && is_placed;
        let length = if is_lone { LONE_BONE * survey.size } else { from_parent.length() };
        return survey.bone_axis.filter(|_| is_bone).map_or(DVec3::ZERO, |axis| axis * length);
    }
    let offsets: Vec<DVec3> = survey.points(leaf).map(|point| survey.offset_from(leaf, point)).collect();
    let towards_mesh = offsets.iter().sum::<DVec3>().normalize_or_zero();
    let direction = survey.bone_axis.filter(|axis| axis.dot(towards_mesh) > ALONG_AXIS).unwrap_or(towards_mesh);
    let length = quantile(offsets.iter().map(|offset| offset.dot(direction)), 0.9).unwrap_or(0.0);
    let folds_back = !is_lone && direction.dot(survey.offset_from(leaf, head + from_parent)) < 0.0;
    if length < SHORTEST_LEAF * survey.size || folds_back { DVec3::ZERO } else { direction * length }
}

/// One offset that serves for all, or zero if they disagree.
pub fn common_offset(offsets: &[DVec3]) -> DVec3 {
    let directions: DVec3 = offsets.iter().map(|offset| offset.normalize_or_zero()).sum();
    if directions.length() < 0.5 * offsets.len() as f64 {
        return DVec3::ZERO;
    }
    let length = median(offsets.iter().map(|offset| offset.length()));
    let direction = directions.normalize_or_zero();
    let axis = DVec3::AXES[direction.abs().max_position()];
    let along_axis = axis * direction.dot(axis).signum();
    length * if along_axis.dot(direction) > 0.97 { along_axis } else { direction }
}
