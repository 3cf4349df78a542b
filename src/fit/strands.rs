//! Cuts PhysBones into unbranched strands, each of which becomes one spring.

use tassel_core::rig::{Joint, RigExt};
use tassel_model::message::shortened;

use super::bones::Bones;
use crate::Rig;
use crate::description::{Immobile, Limit, Spring, SpringJoint};

/// Joints of one PhysBone, each of which aims at the next.
pub struct Strand {
    pub physbone: usize,
    pub nodes: Vec<usize>,
}

/// Every strand, by PhysBone, and each after the one that it hangs from.
pub fn strands(rig: &Rig) -> Vec<Strand> {
    let joints = &rig.anatomy().joints;
    let next = |joint: &&Joint| match joint.aims[..] {
        [aim] => joints.of_node[aim].map(|next| &joints.list[next]).filter(|next| next.chain == joint.chain),
        _ => None,
    };
    let mut is_taken = vec![false; joints.of_node.len()];
    let mut strands = Vec::new();
    for joint in &joints.list {
        let Some(physbone) = joint.chain.physbone().filter(|_| !is_taken[joint.node]) else { continue };
        let nodes: Vec<usize> = std::iter::successors(Some(joint), next).map(|joint| joint.node).collect();
        nodes.iter().for_each(|&node| is_taken[node] = true);
        strands.push(Strand { physbone, nodes });
    }
    strands
}

impl Strand {
    /// The node that would take away the motion that its PhysBone is immobile to, if VRM allows it as a centre.
    pub fn center(&self, rig: &Rig) -> Option<usize> {
        let description = rig.description();
        let anatomy = rig.anatomy();
        let physbone = &description.physbones[self.physbone];
        let parent = anatomy.tree.parents[physbone.root]?;
        let center = match physbone.immobile_type {
            // Hips would take the body's own motion away too.
            Immobile::World => {
                anatomy.tree.upwards(parent).last().filter(|&top| description.humanoid.bone_of(top).is_none())?
            }
            _ => parent,
        };
        anatomy.joints.drivers[center].is_none().then_some(center)
    }

    fn spring(&self, rig: &Rig, bones: &Bones, is_listed: &[bool], is_alone: bool) -> Spring {
        let description = rig.description();
        let physbone = &description.physbones[self.physbone];
        let mut spring = Spring::default();
        let node_name = &description.nodes[self.nodes[0]].name;
        spring.name = match &physbone.name {
            name if name.is_empty() => node_name.clone(),
            name if is_alone || node_name.is_empty() || name == node_name => shortened(name).into(),
            name => format!("{}/{node_name}", shortened(name)),
        };
        spring.options = physbone.options;
        spring.colliders = physbone.colliders.clone();
        spring.colliders.retain(|&collider| !description.colliders[collider].editor_only);
        spring.center = bones[&self.nodes[0]].has_center.then(|| self.center(rig)).flatten();
        for node in &self.nodes {
            let bone = &bones[node];
            let mut joint = bone.joint;
            bone.forces.write(&mut joint, bone.vector.length());
            spring.joints.push(joint);
        }

        let last = spring.joints[self.nodes.len() - 1];
        let joint = joint_at(rig, last.node).expect("a strand's nodes are joints");
        match joint.aims[..] {
            [aim] if !is_listed[aim] => spring.joints.push(tail(last, aim)),
            [] => spring.end = Some(joint.endpoint),
            _ => spring.end = Some(joint.local_tail(&rig.anatomy().tree)),
        }
        spring
    }
}

/// A tail's numbers do nothing. Those of the joint before it are the least surprising to read.
fn tail(last: SpringJoint, node: usize) -> SpringJoint {
    let mut tail = last;
    tail.node = node;
    tail.limit = Limit::None;
    tail
}

fn joint_at(rig: &Rig, node: usize) -> Option<&Joint> {
    let joints = &rig.anatomy().joints;
    joints.of_node[node].map(|joint| &joints.list[joint])
}

/// The model's own springs, and then one for each strand.
///
/// VRM allows a node in one spring only, even as a tail. So a tail that another spring needs becomes an `end`.
pub fn springs(rig: &Rig, strands: &[Strand], bones: &Bones) -> Vec<Spring> {
    let mut springs = rig.description().springs.clone();
    for spring in springs.iter_mut().filter(|spring| spring.end.is_none()) {
        if let [.., last, tail] = spring.joints[..]
            && bones.contains_key(&tail.node)
            && let Some(joint) = joint_at(rig, last.node).filter(|joint| joint.chain.physbone().is_none())
        {
            spring.joints.pop();
            spring.end = Some(joint.local_tail(&rig.anatomy().tree));
        }
    }

    let mut is_listed = vec![false; rig.description().nodes.len()];
    let own_nodes = springs.iter().flat_map(|spring| &spring.joints).map(|joint| &joint.node);
    own_nodes.chain(bones.keys()).for_each(|&node| is_listed[node] = true);
    for siblings in strands.chunk_by(|a, b| a.physbone == b.physbone) {
        springs.extend(siblings.iter().map(|strand| strand.spring(rig, bones, &is_listed, siblings.len() == 1)));
    }
    springs
}
