//! Finds the colliders and centres that must be read from the animated pose, because they would close a cycle.

use std::collections::BTreeSet;

use tassel_model::build;
use tassel_model::check::node_name;
use tassel_model::description::Description;
use tassel_model::error::{Result, invalid};

use super::chain::Chain;
use super::joints::Joints;
use super::sheets::{Sheets, collider_nodes};
use super::tree::Tree;
use crate::layout::NONE;

/// The most dependencies followed in all, which bounds the time that a hostile file can take.
const BUDGET: usize = 20_000_000;

/// A node as a chain reads it: after swinging, or from the animated pose.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeRef {
    /// `NONE` for the avatar itself.
    pub node: u32,
    pub animated: bool,
}

/// Pairs of a chain and a swinging node that it reads from the animated pose.
#[derive(Debug, Default)]
pub struct Cycles(BTreeSet<(Chain, usize)>);

impl Cycles {
    /// Grows a graph of which chain waits for which, and leaves out each edge that would close a cycle.
    ///
    /// The graph starts with the chains that hang from others. Colliders and centres are added in the description's
    /// order, so of two chains that collide with each other, the later reads the animated pose.
    pub(super) fn find(
        description: &Description,
        tree: &Tree,
        joints: &Joints,
        sheets: &Sheets,
        warnings: &mut Vec<String>,
    ) -> Result<Self> {
        // The graph's vertices are positions in this list. The chains of a sheet swing together, and so share one.
        let chains: Vec<Chain> = joints.chains().collect();
        let position_of = |chain: Chain| chains.partition_point(|&other| other < chain);
        let vertices = join_sheets(chains.len(), sheets, |node| joints.chain_moving(node).map(position_of));
        let vertex_of = |chain: Chain| vertices[position_of(chain)];
        let vertex_moving = |node: usize| joints.chain_moving(node).map(vertex_of);
        let mut dependants: Vec<Vec<usize>> = vec![Vec::new(); chains.len()];
        for joint in &joints.list {
            let vertex = vertex_of(joint.chain);
            if let Some(above) = tree.parents[joint.node].and_then(vertex_moving).filter(|&above| above != vertex) {
                dependants[above].push(vertex);
            }
        }

        let mut cycles = Self::default();
        // Each search marks with the position of its chain, so the marks never need clearing.
        let mut waits_for = vec![usize::MAX; chains.len()];
        let mut budget = BUDGET;
        for (position, &chain) in chains.iter().enumerate() {
            let vertex = vertices[position];
            let mut warned = false;
            let own_sheets = (0..sheets.list.len()).filter(|&sheet| sheets.list[sheet].chain == chain);
            let of_sheets = own_sheets.flat_map(|sheet| collider_nodes(description, sheet));
            for node in chain.nodes_read(description).chain(of_sheets) {
                let Some(mover) = vertex_moving(node) else { continue };
                if waits_for[vertex] != position {
                    budget =
                        mark_dependants(vertex, position, &dependants, &mut waits_for, budget).ok_or_else(|| {
                            invalid(chain.name(description), "too many chains depend on each other's colliders")
                        })?;
                }
                let closes_cycle = waits_for[mover] == position;
                if !closes_cycle {
                    if dependants[mover].last() != Some(&vertex) {
                        dependants[mover].push(vertex);
                    }
                    continue;
                }
                cycles.0.insert((chain, node));
                if !warned {
                    warned = true;
                    warnings.push(format!(
                        "{}: the collider or centre on {} closes a cycle, so it is read from the animated pose",
                        chain.name(description),
                        node_name(description, node),
                    ));
                }
            }
        }
        Ok(cycles)
    }

    /// Whether `chain` reads `node` from the animated pose although it swings.
    pub fn reads_animated(&self, chain: Chain, node: usize) -> bool {
        self.0.contains(&(chain, node))
    }

    /// `node`, or else the avatar itself, as `chain` reads it.
    pub fn node_ref(&self, chain: Chain, node: Option<usize>) -> NodeRef {
        match node {
            Some(node) => NodeRef { node: node as u32, animated: self.reads_animated(chain, node) },
            None => NodeRef { node: NONE, animated: false },
        }
    }
}

/// For each of so many chains, the first that it shares a sheet with, directly or through others.
fn join_sheets(chains: usize, sheets: &Sheets, chain_of: impl Fn(usize) -> Option<usize>) -> Vec<usize> {
    let mut firsts: Vec<usize> = (0..chains).collect();
    for grid in &sheets.list {
        build::assert_full();
        let joined: BTreeSet<usize> =
            grid.strands.iter().filter_map(|strand| chain_of(strand[0])).map(|chain| firsts[chain]).collect();
        let Some(&least) = joined.first() else { continue };
        firsts.iter_mut().filter(|first| joined.contains(first)).for_each(|first| *first = least);
    }
    firsts
}

/// Gives `start` and all that wait for it this `mark`, and returns the budget that is left.
fn mark_dependants(
    start: usize,
    mark: usize,
    dependants: &[Vec<usize>],
    marks: &mut [usize],
    mut budget: usize,
) -> Option<usize> {
    marks[start] = mark;
    let mut stack = vec![start];
    while let Some(next) = stack.pop() {
        budget = budget.checked_sub(dependants[next].len())?;
        for &dependant in &dependants[next] {
            if marks[dependant] != mark {
                marks[dependant] = mark;
                stack.push(dependant);
            }
        }
    }
    Some(budget)
}
