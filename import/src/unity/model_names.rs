//! The names that Unity gives a model's nodes. It numbers those that share one: `Bone`, `Bone 1`, `Bone 2`.

use std::collections::{HashMap, HashSet, VecDeque};

use tassel_model::description::Node;

/// Every way in which Unity may have named the nodes, the likeliest first. Ids are made of names, so a prefab's
/// references are tried against them all.
///
/// `nodes` is depth first, from the root. `listed` has the name and the parent's name of each entry in the `.meta`
/// file's skeleton.
pub(super) fn candidates(nodes: &[Node], has_mesh: &[bool], listed: &[(String, String)]) -> Vec<Vec<String>> {
    let mut depths = vec![0; nodes.len()];
    for (index, node) in nodes.iter().enumerate() {
        depths[index] = node.parent.map_or(0, |parent| depths[parent] + 1);
    }
    let depth_first: Vec<usize> = (1..nodes.len()).collect();
    // A bone is numbered before a mesh of its name is.
    let mut by_right = depth_first.clone();
    by_right.sort_by_key(|&node| (!has_mesh[node], depths[node]));
    let unknown = || vec![None; nodes.len()];
    let mut all = vec![
        numbered(nodes, from_list(nodes, listed), &by_right, |_| None),
        numbered(nodes, unknown(), &depth_first, |node| nodes[node].parent),
        numbered(nodes, unknown(), &depth_first, |_| None),
    ];
    all.dedup();
    all
}

/// Gives each node of `order` that has no name yet one that is unique within its `group`.
fn numbered(
    nodes: &[Node],
    mut names: Vec<Option<String>>,
    order: &[usize],
    group: impl Fn(usize) -> Option<usize>,
) -> Vec<String> {
    let mut taken: HashSet<_> = order.iter().filter_map(|&node| Some((group(node), names[node].clone()?))).collect();
    let mut repeats = HashMap::new();
    for &node in order {
        names[node].get_or_insert_with(|| {
            let name = &nodes[node].name;
            let mut candidate = name.clone();
            while !taken.insert((group(node), candidate.clone())) {
                let number = repeats.entry((group(node), name)).or_insert(0);
                *number += 1;
                candidate = format!("{name} {number}");
            }
            candidate
        });
    }
    names.into_iter().map(Option::unwrap_or_default).collect()
}

/// The names of the nodes that the list has. It may be stale, so an entry counts only under the right parent.
fn from_list(nodes: &[Node], listed: &[(String, String)]) -> Vec<Option<String>> {
    let mut counts: HashMap<&str, usize> = HashMap::new();
    nodes.iter().for_each(|node| *counts.entry(&node.name).or_default() += 1);
    // The entries under each parent that each name in the model can have become.
    let mut entries: HashMap<(&str, &str), VecDeque<&str>> = HashMap::new();
    for (name, parent) in listed.iter().skip(1) {
        let stem = name.rsplit_once(' ').filter(|(_, number)| number.parse::<u32>().is_ok()).map(|(stem, _)| stem);
        let is_shared = |stem: &&str| counts.get(stem).is_some_and(|&count| count > 1);
        let original = stem.filter(|stem| is_shared(stem) && !counts.contains_key(name.as_str())).unwrap_or(name);
        entries.entry((parent, original)).or_default().push_back(name);
    }
    let mut names = vec![listed.first().map(|(root, _)| root.as_str())];
    for node in &nodes[1..] {
        let parent = node.parent.and_then(|parent| names[parent]);
        names.push(parent.and_then(|parent| entries.get_mut(&(parent, &node.name))?.pop_front()));
    }
    names[0] = None;
    names.into_iter().map(|name| name.map(String::from)).collect()
}

#[cfg(test)]
mod tests {
    use tassel_model::transform::Transform;

    use super::*;

    /// The likeliest names of nodes below a root, each given as its name and its parent. `mesh` has a mesh.
    fn named(below: &[(&str, usize)], mesh: usize, listed: &[(&str, &str)]) -> Vec<String> {
        let below = below.iter().map(|&(name, parent)| Node::new(name, Some(parent), Transform::IDENTITY));
        let nodes: Vec<Node> = [Node::new("", None, Transform::IDENTITY)].into_iter().chain(below).collect();
        let has_mesh: Vec<bool> = (0..nodes.len()).map(|node| node == mesh).collect();
        let listed: Vec<_> = listed.iter().map(|&(name, parent)| (name.into(), parent.into())).collect();
        candidates(&nodes, &has_mesh, &listed).swap_remove(0).split_off(1)
    }

    const EARS: [(&str, usize); 4] = [("Armature", 0), ("Ear", 1), ("Tip", 2), ("Ear", 0)];

    #[test]
    fn names_are_unique_across_the_model_and_a_mesh_keeps_its_own() {
        assert_eq!(named(&[("b", 0), ("C", 0), ("b", 0), ("b", 2)], 0, &[]), ["b", "C", "b 1", "b 2"]);
        assert_eq!(named(&EARS, 4, &[]), ["Armature", "Ear 1", "Tip", "Ear"]);
    }

    #[test]
    fn the_meta_files_skeleton_has_the_last_word_where_it_fits() {
        let list = |bone, mesh| [("Fox", ""), (mesh, "Fox"), ("Armature", "Fox"), (bone, "Armature"), ("Tip", bone)];
        assert_eq!(named(&EARS, 4, &list("Ear", "Ear 1")), ["Armature", "Ear", "Tip", "Ear 1"]);
        assert_eq!(named(&EARS, 4, &list("Ear", "Ear")), ["Armature", "Ear", "Tip", "Ear"]);
        assert_eq!(named(&EARS, 4, &list("Horn", "Ear")), ["Armature", "Ear 1", "Tip", "Ear"]);
    }
}
