//! Many small rigs in a few avatars, so that a search fills the lanes of each row.

use std::ops::Range;

use tassel::description::Description;
use tassel::{Settings, Transform};

use crate::scene::*;

const CASES_IN_AN_AVATAR: usize = 16;

/// Cases are numbered in the order of their descriptions, and do not touch each other.
pub struct Shelf {
    pub scene: Scene,
    /// Each case's nodes in its avatar.
    nodes: Vec<Range<usize>>,
}

impl Shelf {
    pub fn new(backend: Backend, settings: Settings, cases: &[Description]) -> Self {
        let mut nodes = Vec::new();
        let merged = |cases: &[Description]| {
            let mut all = Description::default();
            nodes.extend(cases.iter().map(|case| append(&mut all, case.clone())));
            all
        };
        let rigs: Vec<Description> = cases.chunks(CASES_IN_AN_AVATAR).map(merged).collect();
        Self { scene: Scene::unstarted(backend.world(settings), &rigs), nodes }
    }

    /// The avatar that has a case's node, and that node's number there.
    pub fn find(&self, case: usize, node: usize) -> (usize, usize) {
        (case / CASES_IN_AN_AVATAR, self.nodes[case].start + node)
    }

    pub fn input(&mut self, case: usize, node: usize) -> PosedNode<'_> {
        let (avatar, node) = self.find(case, node);
        self.scene.input(avatar, node)
    }

    /// Each case's local transforms.
    pub fn poses(&mut self) -> Vec<Vec<Transform>> {
        let poses: Vec<_> = (0..self.scene.ids.len()).map(|avatar| self.scene.pose(avatar)).collect();
        let of_case = |(case, nodes): (usize, &Range<usize>)| poses[case / CASES_IN_AN_AVATAR][nodes.clone()].to_vec();
        self.nodes.iter().enumerate().map(of_case).collect()
    }

    /// For each case, the most that any node turns in one of the next `frames`, in degrees.
    pub fn unrest(&mut self, frames: usize) -> Vec<f64> {
        let mut before = self.poses();
        let mut unrest = vec![0.0; before.len()];
        for _ in 0..frames {
            self.scene.step();
            let now = self.poses();
            for (most, (before, now)) in unrest.iter_mut().zip(before.iter().zip(&now)) {
                let turns = before.iter().zip(now).filter(|(before, now)| before != now);
                *most = turns.map(|(before, now)| turn_between(before, now)).fold(*most, |a, b| peak(&[a, b]));
            }
            before = now;
        }
        unrest
    }
}

/// Adds a case's nodes, colliders and chains, and returns where its nodes are.
fn append(all: &mut Description, mut case: Description) -> Range<usize> {
    let first_node = all.nodes.len();
    let first_collider = all.colliders.len();
    for node in &case.nodes {
        all.add_node(format!("node {}", all.nodes.len()), node.parent.map(|parent| parent + first_node), node.rest);
    }
    case.colliders.iter_mut().for_each(|collider| collider.node += first_node);
    for bone in &mut case.physbones {
        bone.root += first_node;
        bone.colliders.iter_mut().for_each(|collider| *collider += first_collider);
    }
    for spring in &mut case.springs {
        spring.joints.iter_mut().for_each(|joint| joint.node += first_node);
        spring.colliders.iter_mut().for_each(|collider| *collider += first_collider);
    }
    all.colliders.append(&mut case.colliders);
    all.physbones.append(&mut case.physbones);
    all.springs.append(&mut case.springs);
    first_node..all.nodes.len()
}
