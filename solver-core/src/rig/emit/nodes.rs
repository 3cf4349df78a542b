//! The tables that depend on which nodes are needed, and not on the schedule: slots, involved nodes and skin.

use tassel_model::build;
use tassel_model::description::Description;

use crate::layout::{Involved, NONE, RigidNode, SkinOp};
use crate::math::{AFFINE_IDENTITY, Quaternion};
use crate::rig::anatomy::{Anatomy, collider_nodes};
use crate::rig::flatten::{flatten, interpolate};
use crate::rig::hands::is_global;
use crate::rig::hierarchy::Hierarchy;
use crate::rig::program::Program;
use crate::rig::slots::Slots;

/// Returns each node's index among the involved nodes, or `NONE`.
pub fn add_nodes(program: &mut Program, description: &Description, anatomy: &Anatomy) -> Vec<u32> {
    let Anatomy { tree, joints, hands, .. } = anatomy;
    let mut is_involved = vec![false; description.nodes.len()];
    let bones = joints.list.iter().flat_map(|joint| joint.aims.iter().copied().chain([joint.node]));
    let of_sheets = (0..description.sheets.len()).flat_map(|sheet| collider_nodes(description, sheet));
    for node in bones.chain(joints.chains().flat_map(|chain| chain.nodes_read(description))).chain(of_sheets) {
        tree.mark_upwards(node, &mut is_involved);
    }
    let mut for_hands = vec![false; description.nodes.len()];
    let globals = description.colliders.iter().filter(|collider| is_global(collider));
    for node in hands.iter().map(|part| part.node).chain(globals.map(|collider| collider.node)) {
        tree.mark_upwards(node, &mut for_hands);
    }
    program.slots = Slots::new(description, anatomy, &is_involved, &for_hands);

    if build::FULL {
        add_skin(program, description, anatomy);
    }
    add_involved(program, description, anatomy, &is_involved)
}

fn add_involved(program: &mut Program, description: &Description, anatomy: &Anatomy, is_involved: &[bool]) -> Vec<u32> {
    let tree = &anatomy.tree;
    let mut involved_of = vec![NONE; description.nodes.len()];
    for &node in tree.order.iter().filter(|&&node| is_involved[node]) {
        involved_of[node] = program.involved.len() as u32;
        program.involved.push(Involved {
            slot: program.slots.of_node[node],
            parent: tree.parents[node].map_or(NONE, |parent| involved_of[parent]),
            rest_size: tree.rest_size(node) as f32,
            rest_rotation: Quaternion(description.nodes[node].rest.rotation).normalized().0,
        });
    }
    // The rest pose goes the way that a flexible avatar's pose does, so that both give the same bits.
    let mut rigid_nodes = vec![RigidNode::default(); program.involved.len()];
    let rest = &program.slots.rest;
    flatten(program, &mut rigid_nodes, |_, slot| interpolate(&rest[slot], &rest[slot], 1.0));
    program.rest_rigid_nodes = rigid_nodes;
    involved_of
}

/// A description without a skin gets a matrix for every node.
fn add_skin(program: &mut Program, description: &Description, anatomy: &Anatomy) {
    program.whole_walk = Hierarchy::new(&anatomy.tree, &program.slots, &|_| true);
    let operation = |node: usize, inverse_bind| SkinOp { walk: program.whole_walk.of_node[node], inverse_bind };
    program.skin = match &description.skin_joints[..] {
        [] => (0..description.nodes.len()).map(|node| operation(node, AFFINE_IDENTITY)).collect(),
        joints => joints.iter().map(|joint| operation(joint.node, joint.inverse_bind)).collect(),
    };
}
