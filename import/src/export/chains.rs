//! Puts springs in the one form that all players read alike.
//!
//! In that form each joint is the child of the one before, the last is only a tail, and no node is in two springs.
//! three-vrm swings a shared node twice, and aims wrongly past a skipped one.

use std::collections::{HashMap, HashSet};

use glam::{DAffine3, DVec3, Vec3};
use tassel_model::check::{self, label};
use tassel_model::description::{Description, Limit, Node, Spring, SpringJoint};
use tassel_model::transform::Transform;

use crate::hierarchy::{self, Hierarchy};
use crate::text::shortened;
use crate::{Error, Result};

/// A bone that is shorter than this, in metres, follows its parent.
const SHORTEST_BONE: f64 = 1e-6;
/// Each piece of a spring lists its colliders again. This is the most pairs of a joint and a collider that a rig has.
const MAX_COLLIDER_USES: usize = 4_000_000;

/// Rewrites the springs of `avatar`, and appends the tails that they need. Returns the indices that those had which
/// are enabled and swing nothing.
pub(super) fn separate(avatar: &mut Description) -> Result<Vec<usize>> {
    let springs = std::mem::take(&mut avatar.springs);
    let tails = find_tails(&avatar.nodes, &springs)?;
    let mut is_taken = vec![false; avatar.nodes.len()];
    for (spring, tails) in springs.iter().zip(&tails) {
        spring.joints.iter().zip(tails).for_each(|(joint, tail)| is_taken[joint.node] |= tail.is_some());
    }

    let mut names = Names::new(&avatar.nodes);
    let mut collider_uses = 0;
    for (mut spring, tails) in springs.iter().cloned().zip(&tails) {
        let joints = std::mem::take(&mut spring.joints);
        spring.end = None;
        let mut run = Vec::new();
        for (index, &joint) in joints.iter().enumerate() {
            let Some(tail) = tails[index] else { continue };
            run.push(joint);
            let child = joints.get(index + 1).filter(|next| avatar.nodes[next.node].parent == Some(joint.node));
            match child {
                Some(_) if tails[index + 1].is_some() => continue,
                Some(&child) if !std::mem::replace(&mut is_taken[child.node], true) => run.push(child),
                _ => run.push(add_tail(avatar, &mut names, joint, tail)),
            }
            let mut piece = spring.clone();
            piece.joints = std::mem::take(&mut run);
            avatar.springs.push(piece);
            spring.name = shortened(&spring.name);
            collider_uses += spring.colliders.len();
            if collider_uses > MAX_COLLIDER_USES {
                let cause = format!("together the springs list more colliders than the limit of {MAX_COLLIDER_USES}");
                return Err(Error::new(cause));
            }
        }
    }
    check::description(avatar).map_err(|error| Error::at("with the tails that VRM needs", error))?;
    let is_idle = |&index: &usize| is_on(&springs[index]) && tails[index].iter().all(Option::is_none);
    Ok((0..springs.len()).filter(is_idle).collect())
}

/// VRM allows no centre that another spring moves, and players differ on one that its own spring does. Each gives way
/// to the nearest node above it that nothing swings, if there is one.
pub(super) fn steady_centers(avatar: &mut Description, hierarchy: &Hierarchy, warnings: &mut Vec<String>) {
    let mut swings = vec![false; avatar.nodes.len()];
    avatar.springs.iter().flat_map(|spring| spring.joints.windows(2)).for_each(|bone| swings[bone[0].node] = true);
    let mut steady = vec![None; avatar.nodes.len()];
    for &node in hierarchy.order() {
        let parent = avatar.nodes[node].parent;
        let above = parent.and_then(|parent| steady[parent]);
        steady[node] = if swings[node] || above != parent { above } else { Some(node) };
    }
    for (index, spring) in avatar.springs.iter_mut().enumerate() {
        let Some(center) = spring.center.filter(|&center| steady[center] != Some(center)) else { continue };
        spring.center = steady[center].or(spring.center);
        let name = |node| hierarchy::label(&avatar.nodes, node);
        let outcome = steady[center].map_or("players will differ".into(), |node| format!("it gets {}", name(node)));
        warnings.push(format!(
            "{}: its centre, {}, swings, so {outcome}",
            label("spring", index, &spring.name),
            name(center)
        ));
    }
}

pub(super) fn is_on(spring: &Spring) -> bool {
    spring.options.enabled && spring.options.weight > 0.0
}

/// For each joint of each spring, its tail in its node's space, if that spring swings it. As in the solver, the first
/// enabled spring keeps a node.
fn find_tails(nodes: &[Node], springs: &[Spring]) -> Result<Vec<Vec<Option<DVec3>>>> {
    let hierarchy = Hierarchy::new(nodes, |node| hierarchy::label(nodes, node))?;
    let worlds = hierarchy.rest_worlds(nodes);
    let mut is_claimed = vec![false; nodes.len()];
    let mut all = Vec::new();
    for (number, spring) in springs.iter().enumerate() {
        let mut tails = vec![None; spring.joints.len()];
        for (index, joint) in spring.joints.iter().enumerate().filter(|_| spring.options.enabled) {
            let tail = match (spring.joints.get(index + 1), spring.end) {
                (Some(next), _) if !hierarchy.descends(next.node, joint.node) => {
                    let place = format!("{}, joint {}", label("spring", number, &spring.name), index + 1);
                    return Err(Error::at(place, "it does not descend from the joint before"));
                }
                (Some(next), _) => position_in(nodes, next.node, joint.node),
                (None, Some(end)) => Vec3::from(end).as_dvec3(),
                (None, None) => break,
            };
            let is_own = !std::mem::replace(&mut is_claimed[joint.node], true);
            let is_long = is_long(&worlds[joint.node], tail);
            tails[index] = (is_own && is_long && is_on(spring)).then_some(tail);
        }
        all.push(tails);
    }
    Ok(all)
}

fn is_long(world: &DAffine3, tail: DVec3) -> bool {
    tail.as_vec3().is_finite() && world.transform_vector3(tail).length() >= SHORTEST_BONE
}

/// Where `node` rests in the space of its `ancestor`.
fn position_in(nodes: &[Node], node: usize, ancestor: usize) -> DVec3 {
    let lineage = std::iter::successors(Some(node), |&node| nodes[node].parent).take_while(|&node| node != ancestor);
    lineage.fold(DVec3::ZERO, |point, node| nodes[node].rest.affine().transform_point3(point))
}

fn add_tail(avatar: &mut Description, names: &mut Names, mut joint: SpringJoint, tail: DVec3) -> SpringJoint {
    let name = names.for_tail_of(&avatar.nodes[joint.node].name);
    joint.node = avatar.add_node(name, Some(joint.node), Transform::from_translation(tail.as_vec3().into()));
    joint.limit = Limit::None;
    joint
}

/// Makes names that no node has, as engines find bones by name.
struct Names {
    used: HashSet<String>,
    /// How many were tried for each stem.
    tried: HashMap<String, usize>,
}

impl Names {
    fn new(nodes: &[Node]) -> Self {
        Self { used: nodes.iter().map(|node| node.name.clone()).collect(), tried: HashMap::new() }
    }

    fn for_tail_of(&mut self, parent: &str) -> String {
        let stem = format!("{}_end", shortened(parent));
        let tried = self.tried.entry(stem.clone()).or_default();
        loop {
            *tried += 1;
            let name = if *tried == 1 { stem.clone() } else { format!("{stem}{tried}") };
            if self.used.insert(name.clone()) {
                return name;
            }
        }
    }
}
