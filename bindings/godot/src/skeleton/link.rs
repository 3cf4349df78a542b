//! One rig on one skeleton.
//!
//! Godot has no call for many bones, so a frame makes one for each bone that matters and one for each that swings. The
//! step reads all skeletons at once, and in a crowd each bone is then a cache miss. Most are the chains' own, which are
//! seldom posed. So those can be read within the skeleton's own update instead, where Godot has just fetched them.

use glam::DAffine3;
use godot::classes::Skeleton3D;
use godot::obj::Gd;
use tassel::description::{Description, HumanBone};
use tassel::{PoseMut, Rig, Transform};

use super::bones::Bones;
use super::hierarchy::Hierarchy;
use super::matching::match_bones;
use super::poses::Poses;
use super::reader::{Reader, Source};
use super::spaces::Spaces;
use super::writer::Writer;

/// For so many steps the chains are read before each: of a new avatar, and after they were last posed.
const STEPS_WHEN_NEW: u32 = 10;
const STEPS_WHEN_POSED: u32 = 3600;

pub struct Link {
    /// From the rig's space to the skeleton's.
    pub to_skeleton: DAffine3,
    pub warning: Option<String>,
    bone_of: Vec<Option<usize>>,
    body: Reader,
    chains: Reader,
    writer: Writer,
    /// The steps for which the chains must still be read first. `None` before the first reading.
    wary_steps: Option<u32>,
    /// Whether the last step went without reading them.
    has_put_off_chains: bool,
}

impl Link {
    /// `is_own` says that the rig was made of these very bones, and has them as its first nodes.
    pub fn new(rig: &Rig, bones: &Bones, is_own: bool) -> Self {
        let description = rig.description();
        let nodes = Hierarchy::new(description.nodes.iter().map(|node| node.parent).collect());
        let bone_of: Vec<Option<usize>> = if is_own {
            (0..description.nodes.len()).map(|node| (node < bones.0.len()).then_some(node)).collect()
        } else {
            match_bones(description, &nodes, bones)
        };
        let spaces = Spaces::new(description, &nodes, bones, &bone_of);
        let driven = may_be_driven(rig);
        let needed = needed(rig, &nodes, &driven);
        let reader = |of_chains: bool| {
            let wanted = (0..needed.len()).filter(|&node| needed[node] && rig.chain_of(node).is_some() == of_chains);
            let source = |node: usize| {
                Some(Source::new(node, description.nodes[node].rest, driven[node], spaces.nodes[node].as_ref()?, bones))
            };
            Reader::new(wanted.filter_map(source).collect())
        };
        Self {
            to_skeleton: spaces.to_skeleton,
            warning: missing(rig, &nodes, &needed, &bone_of),
            body: reader(false),
            chains: reader(true),
            writer: Writer::new(bone_of.len(), !description.physbones.is_empty() || !description.twists.is_empty()),
            wary_steps: None,
            has_put_off_chains: false,
            bone_of,
        }
    }

    /// The contacts that a change of rig ends name the old rig's nodes, which may be more.
    pub fn bone_of(&self, node: usize) -> Option<i32> {
        self.bone_of.get(node)?.map(|bone| bone as i32)
    }

    pub fn node_of(&self, bone: i32) -> Option<usize> {
        (0..self.bone_of.len()).find(|&node| self.bone_of(node) == Some(bone))
    }

    pub fn chain_bones(&self) -> usize {
        self.chains.count()
    }

    /// Has the next reading give every node, as a new avatar needs.
    pub fn forget_pose(&mut self) {
        self.body.forget();
        self.chains.forget();
        self.wary_steps = None;
    }

    /// With `may_put_off_chains`, chains that have long been still are left to [`catch_up`](Self::catch_up).
    pub fn read(&mut self, skeleton: &Gd<Skeleton3D>, pose: &mut PoseMut, may_put_off_chains: bool) {
        let Some(poses) = Poses::of(skeleton) else { return };
        self.body.read(&poses, pose, &mut self.writer);
        self.has_put_off_chains = may_put_off_chains && self.wary_steps == Some(0);
        if !self.has_put_off_chains {
            self.read_chains(&poses, pose);
        }
    }

    /// Reads the chains for the next step, if the last one went without.
    pub fn catch_up(&mut self, skeleton: &Gd<Skeleton3D>, pose: &mut PoseMut) {
        if let (true, Some(poses)) = (std::mem::take(&mut self.has_put_off_chains), Poses::of(skeleton)) {
            self.read_chains(&poses, pose);
        }
    }

    fn read_chains(&mut self, poses: &Poses, pose: &mut PoseMut) {
        let are_posed = self.chains.read(poses, pose, &mut self.writer);
        let next = |steps: u32| if are_posed { STEPS_WHEN_POSED } else { steps.saturating_sub(1) };
        self.wary_steps = Some(self.wary_steps.map_or(STEPS_WHEN_NEW, next));
    }

    pub fn write(&self, skeleton: &Gd<Skeleton3D>, driven: impl Iterator<Item = (usize, Transform)>) {
        if let Some(poses) = Poses::of(skeleton) {
            self.writer.write(&poses, driven);
        }
    }
}

/// By node. A twist also turns the children of its bones back.
fn may_be_driven(rig: &Rig) -> Vec<bool> {
    let Description { nodes, constraints, twists, .. } = rig.description();
    let mut driven: Vec<bool> =
        (0..nodes.len()).map(|node| !twists.is_empty() || rig.chain_of(node).is_some()).collect();
    constraints.iter().for_each(|constraint| driven[constraint.node] = true);
    driven
}

/// By node: whether its pose can change a result.
fn needed(rig: &Rig, nodes: &Hierarchy, driven: &[bool]) -> Vec<bool> {
    let description = rig.description();
    let colliders = description.colliders.iter().map(|collider| collider.node);
    let hands = rig.hand_colliders().iter().map(|hand| hand.node);
    let centers = description.springs.iter().filter_map(|spring| spring.center);
    let sources = description.constraints.iter().map(|constraint| constraint.source);
    let mut needed = driven.to_vec();
    for node in colliders.chain(hands).chain(centers).chain(sources).chain(description.humanoid.get(HumanBone::Hips)) {
        needed[node] = true;
    }
    nodes.mark_ancestors(&mut needed);
    needed
}

/// Tips and colliders' own nodes are often no bones, and then move no vertex.
fn missing(rig: &Rig, nodes: &Hierarchy, needed: &[bool], bone_of: &[Option<usize>]) -> Option<String> {
    let description = rig.description();
    let mut shows = vec![false; needed.len()];
    description.skin_joints.iter().for_each(|joint| shows[joint.node] = true);
    for (node, _) in rig.joints() {
        shows[node] |= description.skin_joints.is_empty() || !nodes.children[node].is_empty();
    }
    let mut lacking = (0..needed.len()).filter(|&node| needed[node] && shows[node] && bone_of[node].is_none());
    let name = &description.nodes[lacking.next()?].name;
    Some(format!("the skeleton lacks {} of the bones that it needs, such as {name:?}", 1 + lacking.count()))
}
