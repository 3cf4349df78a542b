//! Goes down the tree, past the body and the nodes that only hold others, to where strands start.

use glam::DVec3;

use super::creature;
use super::refusal::Refusal;
use crate::kind::Kind;
use crate::names::Role;
use crate::strand::{Strand, members};
use crate::survey::Survey;

/// The cosine of the angle within which a node's children must lie for it to be a bone that forks.
const FORK: f64 = 0.85;
const MOST_PRONGS: usize = 3;

/// What a node's ancestors say of it.
#[derive(Clone, Copy)]
enum Above {
    Nothing,
    Named(Kind),
    /// It hangs from a face, a helper or a prop, so only a name of its own makes it loose.
    Rigid,
}

/// Each strand, with the kind that its name or its holder's gives. A strand starts at `forced`, whatever is above it.
pub fn strands(
    survey: &Survey,
    forced: Option<usize>,
    passed_over: &mut Vec<(Refusal, usize)>,
) -> Vec<(Strand, Option<Kind>)> {
    let tree = &survey.tree;
    let role = |node: usize| survey.names[node].role;
    let is_driven = driven(survey);
    let holds_humanoid = survey.at_or_above(|node| tree.bones[node].is_some());
    let holds_limb = survey.at_or_above(|node| role(node) == Role::Limb);
    // Whatever its name, what stands on four legs is the creature itself.
    let legs = creature::legs(survey);
    let holds_leg = survey.at_or_above(|node| legs.contains(&node));
    let holds_driven = survey.at_or_above(|node| is_driven[node]);
    let holds_chain = survey.at_or_above(|node| survey.has_chain[node]);
    let holds_known = survey.at_or_above(|node| matches!(role(node), Role::Loose(_)) || forced == Some(node));
    let holds_weights =
        survey.at_or_above(|node| survey.skin.as_ref().map_or(survey.is_bone[node], |skin| skin.is_weighted[node]));

    let mut strands = Vec::new();
    let mut for_children = vec![None; tree.order.len()];
    for &node in &tree.order {
        let above = tree.parents[node].map_or(Some(Above::Nothing), |parent| for_children[parent]);
        let Some(above) = above.filter(|_| !tree.stripped[node] && !survey.has_chain[node]) else { continue };
        let kind = match (role(node), above) {
            (Role::Loose(kind), _) | (Role::Unknown, Above::Named(kind)) => Some(kind),
            _ => None,
        };
        let handed_on = kind.map_or(above, Above::Named);
        // End markers and empty objects are too many to tell of.
        let is_marker = survey.names[node].is_end || (survey.skin.is_none() && tree.heights[node] == 1);
        let is_notable = kind.is_some() || (holds_weights[node] && !is_marker);
        let mut refuse = |refusal| {
            if is_notable && (kind.is_some() || !matches!(above, Above::Rigid)) {
                passed_over.push((refusal, node));
            }
        };
        for_children[node] = if holds_humanoid[node] || (holds_leg[node] && !legs.contains(&node) && !holds_limb[node])
        {
            Some(Above::Nothing)
        } else if let Some(refusal) = rigid(survey, node) {
            refuse(refusal);
            Some(Above::Rigid)
        } else if holds_driven[node] {
            refuse(Refusal::Driven);
            Some(if kind.is_some() { handed_on } else { Above::Rigid })
        } else if holds_limb[node] {
            Some(Above::Rigid)
        } else if !holds_weights[node] {
            refuse(Refusal::NoWeights);
            None
        } else if forced == Some(node) {
            strands.push((Strand::new(survey, node), None));
            None
        } else if kind.is_none() && (holds_known[node] || matches!(above, Above::Rigid)) {
            Some(above)
        } else if holds_chain[node] || is_holder(survey, node) {
            Some(handed_on)
        } else {
            if is_notable {
                strands.push((Strand::new(survey, node), kind));
            }
            None
        };
    }
    strands
}

/// Whether a constraint or a twist turns each node.
fn driven(survey: &Survey) -> Vec<bool> {
    let nodes = survey.names.len();
    let mut is_driven = vec![false; nodes];
    survey.description.constraints.iter().filter(|item| item.node < nodes).for_each(|item| is_driven[item.node] = true);
    // A twist's other bones lie above its end, which is enough to keep chains off them.
    survey.description.twists.iter().filter(|twist| twist.end < nodes).for_each(|twist| is_driven[twist.end] = true);
    is_driven
}

fn rigid(survey: &Survey, node: usize) -> Option<Refusal> {
    match survey.names[node].role {
        _ if survey.skin.as_ref().is_some_and(|skin| skin.is_mesh_node[node]) => Some(Refusal::MeshNode),
        Role::Limb | Role::Flesh => Some(Refusal::Body),
        Role::Bust => Some(Refusal::Bust),
        Role::Helper => Some(Refusal::Helper),
        Role::Prop => Some(Refusal::Prop),
        _ if survey.is_collapsed(node) => Some(Refusal::NoLength),
        Role::Unknown | Role::Loose(_) => None,
    }
}

/// Whether `node` only holds strands, as a skirt's root does. Swinging it would swing them all as one.
fn is_holder(survey: &Survey, node: usize) -> bool {
    let head = survey.tree.position(node);
    let offsets: Vec<DVec3> = members(survey, node).map(|child| survey.tree.position(child) - head).collect();
    let is_weighted = survey.skin.as_ref().map(|skin| skin.is_weighted[node]);
    let is_root = survey.names[node].is_root;
    match offsets[..] {
        [] => false,
        _ if !survey.is_bone[node] || is_weighted == Some(false) => true,
        [only] => {
            only.length() < 1e-3 * survey.size || (is_root && is_weighted.is_none() && survey.tree.heights[node] > 2)
        }
        _ => {
            let mean = offsets.iter().sum::<DVec3>().normalize_or_zero();
            is_root
                || offsets.len() > MOST_PRONGS
                || offsets.iter().any(|offset| offset.normalize_or_zero().dot(mean) < FORK)
        }
    }
}
