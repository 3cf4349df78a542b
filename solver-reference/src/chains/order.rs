//! An order of joints in which all that each reads is ready. It is found without the compiler's stages.

use tassel_core::rig::{Anatomy, Chain, Joint, Rig, RigExt, collider_nodes};

/// All joints, each after those that move its parent, its colliders and its centre. A sheet's come together, depth by
/// depth, after all that any of them needs.
///
/// This is a depth-first search with a stack of its own, since chains may be too deep for recursion.
pub fn joint_order(rig: &Rig) -> Vec<usize> {
    let Anatomy { tree, joints, sheets, cycles, .. } = rig.anatomy();
    let sheet_of = |joint: usize| sheets.of_node[joints.list[joint].node];
    let together = |joint: usize| match sheet_of(joint).map(|sheet| &sheets.list[sheet]) {
        Some(grid) => {
            let at = |depth| grid.strands.iter().filter_map(move |strand| joints.of_node[*strand.get(depth)?]);
            (0..grid.depths()).flat_map(at).collect()
        }
        None => vec![joint],
    };
    let needs = |joint: usize| {
        let members = together(joint);
        let mut read = Vec::new();
        for &Joint { node, chain, .. } in members.iter().map(|&member| &joints.list[member]) {
            read.extend(chain.nodes_read(rig.description()).filter(|&node| !cycles.reads_animated(chain, node)));
            read.extend(tree.parents[node]);
        }
        if let Some(sheet) = sheet_of(joint) {
            let is_swung = |&node: &usize| !cycles.reads_animated(sheets.list[sheet].chain, node);
            read.extend(collider_nodes(rig.description(), sheet).filter(is_swung));
        }
        (members, read.into_iter().filter_map(|node| joints.drivers[node]))
    };
    let mut seen = vec![false; joints.list.len()];
    let mut order = Vec::new();
    for start in 0..seen.len() {
        let mut path = Vec::from_iter((!seen[start]).then(|| needs(start)));
        while let Some((members, needed)) = path.last_mut() {
            members.iter().for_each(|&member| seen[member] = true);
            match needed.find(|&other| !seen[other]) {
                Some(other) => path.push(needs(other)),
                None => order.extend(path.pop().into_iter().flat_map(|(members, _)| members)),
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
