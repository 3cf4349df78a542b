//! Checks node constraints and puts them in dependency order.

use glam::DQuat;
use tassel_model::description::{Constraint, Description};
use tassel_model::error::{Result, invalid};
use tassel_model::exhaustive::{ConstraintKind, Exhaustive};
use tassel_model::skeleton::Skeleton;

use crate::bind::check_weight;

/// The most nodes that may lie between all aim constraints and their sources.
const MAX_ROUTE_NODES: usize = 1 << 14;

/// A description's constraints, each after those that it reads.
#[derive(Clone, Debug, Default)]
pub struct Constraints {
    pub list: Vec<CheckedConstraint>,
}

/// A constraint, with what it needs of the skeleton.
#[derive(Clone, Debug)]
pub struct CheckedConstraint {
    pub constraint: Constraint,
    /// The node's rest rotation.
    pub rest: DQuat,
    pub source_rest: DQuat,
    /// For an aim, the nodes from the source up to the ancestor that it shares with the node's parent.
    pub up: Vec<usize>,
    /// For an aim, the nodes from there down to the node's parent.
    pub down: Vec<usize>,
    /// Whether it runs again after the chains, because it reads something that swings.
    pub late: bool,
}

impl CheckedConstraint {
    /// The nodes whose rotation it depends on.
    pub(crate) fn inputs(&self) -> impl Iterator<Item = usize> + '_ {
        std::iter::once(self.constraint.source).chain(self.up.iter().chain(&self.down).copied())
    }
}

impl Constraints {
    /// Refuses constraints that are out of range or form a cycle.
    /// `swinging` says of each node whether a chain moves it.
    pub fn new(description: &Description, constraints: &[Constraint], swinging: &[bool]) -> Result<Self> {
        if constraints.is_empty() {
            return Ok(Self::default());
        }
        let skeleton = Skeleton::new(description, "avatar")?;
        let mut owners = vec![None; skeleton.nodes.len()];
        let mut list = Vec::new();
        let mut route_nodes = 0;
        for (index, constraint) in constraints.iter().enumerate() {
            let checked = check(&skeleton, index, constraint)?;
            let place = || place_of(&skeleton, index, constraint);
            if let Some(other) = owners[constraint.node].replace(index) {
                return Err(invalid(place(), format!("constraint {other} turns that node already")));
            }
            route_nodes += checked.up.len() + checked.down.len();
            if route_nodes > MAX_ROUTE_NODES {
                let cause = format!("more than {MAX_ROUTE_NODES} nodes lie between aim constraints and their sources");
                return Err(invalid(place(), cause));
            }
            list.push(checked);
        }

        let order = dependency_order(&list, &owners).map_err(|cycle| {
            let names: Vec<_> = cycle.iter().map(|&index| skeleton.label(constraints[index].node)).collect();
            let cause = format!("a cycle of constraints: {} follows {}", names.join(" follows "), names[0]);
            invalid(place_of(&skeleton, cycle[0], &constraints[cycle[0]]), cause)
        })?;
        let mut moves_late = swinging.to_vec();
        for &index in &order {
            // A constraint on a swinging node only sets the pose that its chain hangs from.
            let node = constraints[index].node;
            list[index].late = !swinging[node] && list[index].inputs().any(|input| moves_late[input]);
            moves_late[node] |= list[index].late;
        }
        Ok(Self { list: order.into_iter().map(|index| list[index].clone()).collect() })
    }
}

fn place_of(skeleton: &Skeleton, index: usize, constraint: &Constraint) -> String {
    format!("constraint {index} on {}", skeleton.label(constraint.node))
}

fn check(skeleton: &Skeleton, index: usize, constraint: &Constraint) -> Result<CheckedConstraint> {
    let &Constraint { node, source, kind, weight, .. } = constraint;
    if let Some(missing) = [node, source].into_iter().find(|&node| node >= skeleton.nodes.len()) {
        let cause = format!("there is no node {missing}; the avatar has {}", skeleton.nodes.len());
        return Err(invalid(format!("constraint {index}"), cause));
    }
    check_weight(place_of(skeleton, index, constraint), weight)?;
    let (up, down) = match kind.exhaustive() {
        ConstraintKind::Rotation | ConstraintKind::Roll(_) => Default::default(),
        ConstraintKind::Aim(_) => skeleton.route(Some(source), skeleton.nodes[node].parent),
    };
    Ok(CheckedConstraint {
        constraint: *constraint,
        rest: skeleton.nodes[node].rest.parts().1,
        source_rest: skeleton.nodes[source].rest.parts().1,
        up,
        down,
        late: false,
    })
}

/// The indices of `list`, each after the `owners` of its inputs; or else the indices of a cycle.
///
/// This is a depth-first search with a stack of its own, as a file may chain thousands of constraints.
fn dependency_order(
    list: &[CheckedConstraint],
    owners: &[Option<usize>],
) -> std::result::Result<Vec<usize>, Vec<usize>> {
    #[derive(Clone, Copy, PartialEq)]
    enum Visit {
        New,
        Open,
        Done,
    }
    let mut visits = vec![Visit::New; list.len()];
    let mut order = Vec::new();
    let needs = |index: usize| (index, list[index].inputs().filter_map(|node| owners[node]));
    for start in 0..list.len() {
        let mut path = Vec::from_iter((visits[start] == Visit::New).then(|| needs(start)));
        while let Some((index, needed)) = path.last_mut() {
            visits[*index] = Visit::Open;
            match needed.find(|&other| visits[other] != Visit::Done) {
                Some(other) if visits[other] == Visit::Open => {
                    return Err(path.iter().map(|&(index, _)| index).skip_while(|&index| index != other).collect());
                }
                Some(other) => path.push(needs(other)),
                None => {
                    visits[*index] = Visit::Done;
                    order.push(*index);
                    path.pop();
                }
            }
        }
    }
    Ok(order)
}
