//! An order of joints in which all that each reads is ready. It is found without the compiler's stages.

use tassel_core::rig::{Anatomy, Chain, Joint, Rig, RigExt};

/// All joints, each after those that move its parent, its colliders and its centre.
///
/// This is a depth-first search with a stack of its own, since chains may be too deep for recursion.
pub fn joint_order(rig: &Rig) -> Vec<usize> {
    let anatomy = rig.anatomy();
    let needs = |joint: usize| {
        let Joint { node, chain, .. } = anatomy.joints.list[joint];
        let swung =
            chain.nodes_read(rig.description()).filter(move |&node| !anatomy.cycles.reads_animated(chain, node));
        (joint, swung.chain(anatomy.tree.parents[node]).filter_map(|node| anatomy.joints.drivers[node]))
    };
    let mut seen = vec![false; anatomy.joints.list.len()];
    let mut order = Vec::new();
    for start in 0..seen.len() {
        let mut path = Vec::from_iter((!seen[start]).then(|| needs(start)));
        while let Some((joint, needed)) = path.last_mut() {
            seen[*joint] = true;
            match needed.find(|&other| !seen[other]) {
                Some(other) => path.push(needs(other)),
                None => order.extend(path.pop().map(|(joint, _)| joint)),
            }
        }
    }
    order
}

/// The nodes from a chain's root down to one of its joints; only those below any joint that another chain took.
pub fn path_to(rig: &Rig, joint: usize) -> Vec<usize> {
    let Anatomy { tree, joints, .. } = rig.anatomy();
    let Joint { node, chain, .. } = joints.list[joint];
    let root = match chain {
        Chain::PhysBone(index) => rig.description().physbones[index].root,
        Chain::Spring(index) => rig.description().springs[index].joints[0].node,
    };
    let is_own = |&node: &usize| {
        tree.contains(root, node) && joints.of_node[node].is_none_or(|other| joints.list[other].chain == chain)
    };
    let mut path: Vec<usize> = tree.upwards(node).take_while(is_own).collect();
    path.reverse();
    path
}
