//! Rebuilds a hierarchy from names, for exports whose bones lie side by side.
//!
//! Rigify's deform bones hang from control bones. Without those, the limbs are cut off from the trunk.

use std::collections::BTreeMap;

use crate::name::{Finger, Kind, Label, Part, Side};
use crate::tree::Tree;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Chain {
    Trunk,
    Arm(Side),
    Leg(Side),
    Finger(Side, Finger),
}

/// Each joint's parent, with the named bones put in order. `None` if they are in order already.
pub(crate) fn parents(tree: &Tree) -> Option<Vec<usize>> {
    let mut chains: BTreeMap<Chain, Vec<usize>> = BTreeMap::new();
    for &node in tree.nodes() {
        if let Some(chain) = chain_of(tree.label(node)) {
            chains.entry(chain).or_default().push(node);
        }
    }
    for chain in chains.values_mut() {
        chain.sort_by_key(|&node| (tree.label(node).part, tree.label(node).number));
    }
    let trunk = chains.get(&Chain::Trunk)?;
    let hips = *trunk.first()?;
    let head = *trunk.last()?;
    let height = |node: usize| tree.offset(hips, node).dot(tree.offset(hips, head));
    // A bone just above the named hips may already carry both them and the legs.
    let is_pelvis = |node: usize| {
        node != tree.top() && tree.contains(node, hips) && tree.distance(node, hips) < 0.3 * tree.distance(hips, head)
    };

    let mut parents: Vec<usize> = (0..tree.top()).map(|node| tree.parent(node)).collect();
    let mut changed = false;
    let mut hang = |node: usize, parent: usize| {
        if !tree.contains(parent, node) && !tree.contains(node, parent) {
            parents[node] = parent;
            changed = true;
        }
    };
    for (&chain, nodes) in &chains {
        nodes.windows(2).for_each(|link| hang(link[1], link[0]));
        let anchor = match chain {
            Chain::Trunk => None,
            Chain::Leg(_) if is_pelvis(tree.parent(nodes[0])) => None,
            Chain::Leg(_) => Some(hips),
            Chain::Arm(_) if tree.contains(hips, nodes[0]) => None,
            Chain::Arm(_) => {
                let is_chest =
                    |&node: &usize| tree.label(node).part < Some(Part::Neck) && height(node) <= height(nodes[0]);
                trunk.iter().copied().rfind(is_chest)
            }
            Chain::Finger(side, _) => chains.get(&Chain::Arm(side)).and_then(|arm| arm.last().copied()),
        };
        anchor.into_iter().for_each(|anchor| hang(nodes[0], anchor));
    }
    for &node in tree.nodes().iter().filter(|&&node| tree.label(node).is(&[Part::Eye, Part::Jaw])) {
        hang(node, head);
    }
    changed.then_some(parents)
}

fn chain_of(label: Label) -> Option<Chain> {
    let part = label.part.filter(|_| label.kind == Kind::Bone)?;
    match label.side {
        None if (Part::Hips..=Part::Skull).contains(&part) => Some(Chain::Trunk),
        Some(side) if (Part::Clavicle..=Part::Hand).contains(&part) => Some(Chain::Arm(side)),
        Some(side) if part == Part::Finger => Some(Chain::Finger(side, label.finger?)),
        Some(side) if part >= Part::UpperLeg => Some(Chain::Leg(side)),
        _ => None,
    }
}
