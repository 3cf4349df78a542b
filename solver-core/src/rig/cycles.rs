//! Finds the colliders and centres that must be read from the animated pose, because they would close a cycle.

use std::collections::BTreeSet;

use tassel_model::check::node_name;
use tassel_model::description::Description;
use tassel_model::error::{Result, invalid};

use super::joints::{Joints, chain_colliders, chain_name};
use super::tree::Tree;

/// The most dependencies followed in all, which bounds the time that a hostile file can take.
const BUDGET: usize = 20_000_000;

/// Pairs of a chain and a node that it reads from the animated pose.
#[derive(Debug, Default)]
pub struct Cycles(BTreeSet<(usize, usize)>);

impl Cycles {
    pub fn find(description: &Description, tree: &Tree, joints: &Joints, warnings: &mut Vec<String>) -> Result<Self> {
        let chains = description.springs.len() + description.physbones.len();
        let driving_chain = |node: usize| joints.drivers[node].map(|joint| joints.list[joint].chain);
        let mut dependants: Vec<Vec<usize>> = vec![Vec::new(); chains];
        let mut swings = vec![false; chains];
        for joint in &joints.list {
            swings[joint.chain] = true;
            if let Some(above) = tree.parents[joint.node].and_then(driving_chain).filter(|&above| above != joint.chain)
            {
                dependants[above].push(joint.chain);
            }
        }
        let mut cycles = Self::default();
        let mut waits_for = vec![usize::MAX; chains];
        let mut budget = BUDGET;
        for chain in (0..chains).filter(|&chain| swings[chain]) {
            let colliders = chain_colliders(description, chain).iter().map(|&index| description.colliders[index].node);
            let nodes = colliders.chain(center_node(description, chain));
            let mut warned = false;
            for (node, driver) in nodes.filter_map(|node| Some((node, driving_chain(node)?))) {
                if waits_for[chain] != chain {
                    budget = mark_dependants(chain, &dependants, &mut waits_for, budget).ok_or_else(|| {
                        invalid(chain_name(description, chain), "too many chains depend on each other's colliders")
                    })?;
                }
                if waits_for[driver] != chain {
                    if dependants[driver].last() != Some(&chain) {
                        dependants[driver].push(chain);
                    }
                } else if cycles.0.insert((chain, node)) && !std::mem::replace(&mut warned, true) {
                    let (chain, node) = (chain_name(description, chain), node_name(description, node));
                    warnings.push(format!(
                        "{chain}: the collider or centre on {node} closes a cycle, so it is read from the animated pose"
                    ));
                }
            }
        }
        Ok(cycles)
    }

    /// Whether `chain` reads `node` from the animated pose although it swings.
    pub fn reads_animated(&self, chain: usize, node: usize) -> bool {
        self.0.contains(&(chain, node))
    }
}

/// The node that may carry a chain's tails: a spring's centre, or the parent of a PhysBone's root.
pub fn center_node(description: &Description, chain: usize) -> Option<usize> {
    match chain.checked_sub(description.springs.len()) {
        None => description.springs[chain].center,
        Some(index) => description.nodes[description.physbones[index].root].parent,
    }
}

/// Marks `chain` and all that wait for it, and returns the budget that is left.
fn mark_dependants(chain: usize, dependants: &[Vec<usize>], marks: &mut [usize], mut budget: usize) -> Option<usize> {
    marks[chain] = chain;
    let mut stack = vec![chain];
    while let Some(next) = stack.pop() {
        budget = budget.checked_sub(dependants[next].len())?;
        for &dependant in &dependants[next] {
            if std::mem::replace(&mut marks[dependant], chain) != chain {
                stack.push(dependant);
            }
        }
    }
    Some(budget)
}
