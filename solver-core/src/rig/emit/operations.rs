//! The operations that place colliders and follow centres. Chains that read one the same way share its operation.

use std::collections::{BTreeMap, HashMap};

use tassel_model::description::Description;
use tassel_model::sort::{sort_by_key, sorted_indices};

use super::transforms::{TransformRef, Transforms};
use crate::layout::{ColliderOp, NONE};
use crate::rig::anatomy::{Anatomy, Chain, NodeRef};
use crate::rig::program::Program;

pub struct Operations {
    pub of_chain: HashMap<Chain, ChainOperations>,
    /// For each sheet, its inside colliders, and its anchor as a centre.
    pub of_sheet: Vec<ChainOperations>,
    /// The stage of each collider operation, rising.
    pub collider_stages: Vec<usize>,
    /// The stage of each centre, rising.
    pub center_stages: Vec<usize>,
}

/// The operations whose results one chain's joints read.
pub struct ChainOperations {
    /// In the order of the chain's own list.
    pub colliders: Vec<u32>,
    pub center: Option<u32>,
}

/// Tells operations apart: a collider's index, or 0 for a centre, and how its node is read.
type Key = (usize, NodeRef);

pub fn add_operations(
    program: &mut Program,
    description: &Description,
    anatomy: &Anatomy,
    involved_of: &[u32],
    transforms: &mut Transforms,
) -> Operations {
    let Anatomy { joints, sheets, cycles, .. } = anatomy;
    let collider_keys = |chain: Chain| {
        let key = move |&index: &usize| (index, cycles.node_ref(chain, Some(description.colliders[index].node)));
        chain.colliders(description).iter().map(key)
    };
    let center_key = |chain: Chain| {
        chain.has_center(description).then(|| (0, cycles.node_ref(chain, chain.center_node(description))))
    };

    let inside_keys = |sheet: usize| {
        let node = |index: usize| cycles.node_ref(sheets.list[sheet].chain, Some(description.colliders[index].node));
        description.sheets[sheet].colliders.iter().map(|&index| (index, node(index))).collect::<Vec<Key>>()
    };
    let anchor_key = |sheet: usize| {
        (0, NodeRef { node: sheets.list[sheet].anchor.map_or(NONE, |node| node as u32), animated: false })
    };
    let all_sheets = || 0..sheets.list.len();

    let mut lists: Vec<Vec<Key>> = joints.chains().map(|chain| collider_keys(chain).collect()).collect();
    lists.extend(all_sheets().flat_map(inside_keys).map(|key| vec![key]));
    let colliders = by_stage(in_listed_order(distinct(lists)), program, transforms);
    for &((collider, node), transform) in &colliders {
        let involved = involved_of[node.node as usize];
        program.colliders.push(ColliderOp { collider: collider as u32, transform: transform.index, involved });
        program.collider_nodes.push(node);
    }
    let center_keys = joints.chains().filter_map(center_key).chain(all_sheets().map(anchor_key)).collect();
    let centers = by_stage(distinct(center_keys), program, transforms);
    for &((_, node), transform) in &centers {
        program.centers.push(transform.index);
        program.center_nodes.push(node);
    }

    let [collider_indices, center_indices] = [&colliders, &centers]
        .map(|operations| operations.iter().map(|&(key, _)| key).zip(0..).collect::<HashMap<Key, u32>>());
    let operations_of = |chain: Chain| ChainOperations {
        colliders: collider_keys(chain).map(|key| collider_indices[&key]).collect(),
        center: center_key(chain).map(|key| center_indices[&key]),
    };
    let of_sheet = |sheet: usize| ChainOperations {
        colliders: inside_keys(sheet).iter().map(|key| collider_indices[key]).collect(),
        center: Some(center_indices[&anchor_key(sheet)]),
    };
    let stages = |operations: &[(Key, TransformRef)]| operations.iter().map(|(_, transform)| transform.stage).collect();
    Operations {
        of_chain: joints.chains().map(|chain| (chain, operations_of(chain))).collect(),
        of_sheet: all_sheets().map(of_sheet).collect(),
        collider_stages: stages(&colliders),
        center_stages: stages(&centers),
    }
}

/// Each item once, rising.
fn distinct<T: Ord + Default>(mut items: Vec<T>) -> Vec<T> {
    let order = sorted_indices(items.len(), &|a, b| items[a].cmp(&items[b]));
    let mut sorted: Vec<T> = order.into_iter().map(|index| std::mem::take(&mut items[index])).collect();
    sorted.dedup();
    sorted
}

/// Each key once, in an order that every list keeps unless two disagree. The CPU is quickest at tests of rising
/// operations. It is a depth-first topological sort.
fn in_listed_order(lists: Vec<Vec<Key>>) -> Vec<Key> {
    let mut predecessors: BTreeMap<Key, Vec<Key>> = BTreeMap::new();
    for list in &lists {
        for (index, &key) in list.iter().enumerate() {
            predecessors.entry(key).or_default().extend(list[..index].last());
        }
    }
    let mut order = Vec::with_capacity(predecessors.len());
    let mut path = Vec::new();
    while let Some((key, mut waiting)) = path.pop().or_else(|| predecessors.pop_first()) {
        match waiting.pop() {
            Some(earlier) => path.extend([(key, waiting)].into_iter().chain(predecessors.remove_entry(&earlier))),
            None => order.push(key),
        }
    }
    order
}

/// Gives each key its node's transform, and orders them by stage, so that each task is a range of them.
fn by_stage(keys: Vec<Key>, program: &mut Program, transforms: &mut Transforms) -> Vec<(Key, TransformRef)> {
    let mut operations: Vec<_> = keys.into_iter().map(|key| (key, transforms.request(program, key.1))).collect();
    sort_by_key(&mut operations, |(_, transform)| transform.stage);
    operations
}
