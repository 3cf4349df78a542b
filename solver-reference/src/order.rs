//! What each joint reads, and an order in which that is ready.

use tassel_core::layout::NONE;
use tassel_core::rig::{Chain, NodeRef, Rig, RigExt};

/// `node`, or the avatar itself, as `chain` reads it.
pub fn reading(rig: &Rig, chain: Chain, node: Option<usize>) -> NodeRef {
    NodeRef {
        node: node.map_or(NONE, |node| node as u32),
        animated: node.is_some_and(|node| rig.anatomy().cycles.reads_animated(chain, node)),
    }
}

/// All joints, each after those that move its parent, its colliders and its centre.
pub fn joint_order(rig: &Rig) -> Vec<usize> {
    let (description, anatomy) = (rig.description(), rig.anatomy());
    let needs = |joint: usize| {
        let (node, chain) = (anatomy.joints.list[joint].node, anatomy.joints.list[joint].chain);
        let colliders = chain.colliders(description).iter().map(|&index| description.colliders[index].node);
        let others = colliders.chain(chain.center_node(description));
        let swung = others.filter(move |&node| !anatomy.cycles.reads_animated(chain, node));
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

/// The nodes from a PhysBone's root down to one of its joints; only those below any joint that another chain took.
pub fn path_to(rig: &Rig, joint: usize) -> Vec<usize> {
    let (description, anatomy) = (rig.description(), rig.anatomy());
    let (node, chain) = (anatomy.joints.list[joint].node, anatomy.joints.list[joint].chain);
    let Chain::PhysBone(physbone) = chain else { return vec![node] };
    let root = description.physbones[physbone].root;
    let own = |&node: &usize| {
        anatomy.tree.contains(root, node)
            && anatomy.joints.of_node[node].is_none_or(|other| anatomy.joints.list[other].chain == chain)
    };
    let mut path: Vec<usize> = anatomy.tree.upwards(node).take_while(own).collect();
    path.reverse();
    path
}
