//! Finds the legs and the tail of a four-legged creature whose names say nothing.

use glam::{DVec3, Vec3Swizzles};

use crate::names::Role;
use crate::survey::Survey;

/// The fewest nodes in a leg or a tail.
const FEWEST_NODES: usize = 3;
/// A foot lies within this share of the creature's height of its lowest bone.
const GROUND: f64 = 0.12;

/// An unbranched run that ends in a leaf.
struct Run {
    first: usize,
    tip: DVec3,
}

/// The tail's first node. It is the one run that ends past the feet, while a head that branches lies past their other
/// end. A head without a jaw or ears looks like a tail, so then there is no answer.
pub fn tail(survey: &Survey) -> Option<usize> {
    let tree = &survey.tree;
    let (legs, others) = legs_and_others(survey)?;
    let middle = legs.iter().map(|leg| leg.tip.xz()).sum::<glam::DVec2>() / 4.0;
    let stance = legs.iter().map(|leg| leg.tip.xz().distance(middle)).fold(0.0, f64::max);
    let farthest = others.iter().max_by(|a, b| a.tip.xz().distance(middle).total_cmp(&b.tip.xz().distance(middle)))?;
    let backwards = (farthest.tip.xz() - middle).try_normalize()?;
    let behind = |node: usize| (tree.position(node).xz() - middle).dot(backwards) / stance;
    let forks = || bones(survey).filter(|&node| tree.children[node].len() > 1).map(behind);
    let has_head_in_front = forks().any(|behind| behind < -1.2) && forks().all(|behind| behind < 1.2);
    let starts_at_rump = behind(farthest.first) > 0.5 && farthest.tip.xz().distance(middle) > 1.3 * stance;
    let is_nameless = survey.names[farthest.first].role == Role::Unknown;
    (has_head_in_front && starts_at_rump && is_nameless).then_some(farthest.first)
}

/// The first nodes of its legs, if it has four and a head or a tail besides. A skirt of four strands has no more.
pub fn legs(survey: &Survey) -> Vec<usize> {
    let stands = legs_and_others(survey).filter(|(_, others)| !others.is_empty());
    stands.map_or(Vec::new(), |(legs, _)| legs.iter().map(|leg| leg.first).collect())
}

fn legs_and_others(survey: &Survey) -> Option<(Vec<Run>, Vec<Run>)> {
    let tree = &survey.tree;
    if !survey.description.humanoid.is_empty() {
        return None;
    }
    let run_to = |leaf: usize| {
        let above = |&node: &usize| tree.parents[node].filter(|&parent| tree.children[parent].len() == 1);
        let (steps, first) = std::iter::successors(Some(leaf), above).enumerate().last()?;
        (steps + 1 >= FEWEST_NODES).then(|| Run { first, tip: tree.position(leaf) })
    };
    let runs: Vec<Run> =
        tree.order.iter().copied().filter(|&node| tree.children[node].is_empty()).filter_map(run_to).collect();
    let lowest = runs.iter().map(|run| run.tip.y).reduce(f64::min)?;
    let highest = bones(survey).map(|node| tree.position(node).y).reduce(f64::max)?;
    let (legs, others): (Vec<Run>, Vec<Run>) =
        runs.into_iter().partition(|run| run.tip.y < lowest + GROUND * (highest - lowest));
    (legs.len() == 4).then_some((legs, others))
}

fn bones(survey: &Survey) -> impl Iterator<Item = usize> {
    survey.tree.order.iter().copied().filter(|&node| survey.is_bone[node])
}
