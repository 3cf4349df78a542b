//! The colliders and collider groups of `VRMC_springBone`.

use std::collections::{HashMap, VecDeque};

use serde_json::{Value, json};
use tassel_model::description::{Collider, Shape, Spring};

use super::document::{compact, extension, index, inherit, items, normalized, number, numbers, text};

pub(super) const EXTENDED: &str = "VRMC_springBone_extended_collider";

pub(super) struct Colliders {
    pub declared: Vec<Value>,
    pub groups: Vec<Value>,
    /// Where each of the description's colliders is in `declared`, unless it is left out.
    places: Vec<Option<usize>>,
    /// The colliders of each group.
    members: Vec<Vec<usize>>,
    /// The first group with these colliders.
    by_members: HashMap<Vec<usize>, usize>,
    /// Where each of the source's groups is in `groups`, unless it is left out.
    old_groups: Vec<Option<usize>>,
}

pub(super) fn is_on(collider: &Collider) -> bool {
    collider.enabled && !collider.editor_only
}

impl Colliders {
    /// `old` is the source's extension. A collider takes the extras of the one that had its place on its node, and
    /// the groups of those are kept, as artists work by their names.
    pub fn new(colliders: &[Collider], old: &Value) -> Self {
        let old_colliders = items(&old["colliders"]);
        let mut on_node = HashMap::<usize, VecDeque<usize>>::new();
        for (place, collider) in old_colliders.iter().enumerate() {
            index(&collider["node"]).into_iter().for_each(|node| on_node.entry(node).or_default().push_back(place));
        }
        let mut successors = vec![None; old_colliders.len()];
        let mut declared = Vec::new();
        let mut places = Vec::new();
        for collider in colliders {
            let predecessor = on_node.get_mut(&collider.node).and_then(VecDeque::pop_front);
            let place = is_on(collider).then_some(declared.len());
            places.push(place);
            predecessor.into_iter().for_each(|predecessor| successors[predecessor] = place);
            if place.is_some() {
                declared.push(declare(collider, predecessor.map_or(&Value::Null, |old| &old_colliders[old])));
            }
        }

        let (groups, members, by_members, old_groups) = Default::default();
        let mut all = Self { declared, groups, places, members, by_members, old_groups };
        for group in items(&old["colliderGroups"]) {
            let successor = |entry: &Value| *successors.get(index(entry)?)?;
            let members: Vec<usize> = items(&group["colliders"]).iter().filter_map(successor).collect();
            let place = (!members.is_empty()).then(|| all.add_group(members, text(&group["name"]), group));
            all.old_groups.push(place);
        }
        all
    }

    /// Groups that give the colliders of `spring`, in its order. They are those of `old`, if that still does.
    pub fn groups_of(&mut self, spring: &Spring, old: &Value) -> Vec<usize> {
        let wanted: Vec<usize> = spring.colliders.iter().filter_map(|&collider| self.places[collider]).collect();
        let kept = items(&old["colliderGroups"]).iter().filter_map(|entry| *self.old_groups.get(index(entry)?)?);
        let kept: Vec<usize> = kept.collect();
        if kept.iter().flat_map(|&group| &self.members[group]).eq(&wanted) {
            return kept;
        }
        if wanted.is_empty() {
            return Vec::new();
        }
        let name = Some(spring.name.as_str()).filter(|name| !name.is_empty());
        vec![self.by_members.get(&wanted).copied().unwrap_or_else(|| self.add_group(wanted, name, &Value::Null))]
    }

    fn add_group(&mut self, members: Vec<usize>, name: Option<&str>, old: &Value) -> usize {
        let place = self.groups.len();
        let mut group = compact(json!({ "name": name, "colliders": members }));
        inherit(&mut group, old, "");
        self.groups.push(group);
        self.by_members.entry(members.clone()).or_insert(place);
        self.members.push(members);
        place
    }
}

fn declare(collider: &Collider, old: &Value) -> Value {
    let (kind, mut body) = match collider.shape {
        Shape::Sphere { center, radius } => ("sphere", json!({ "offset": numbers(center), "radius": number(radius) })),
        Shape::Capsule { start, end, radius } => {
            ("capsule", json!({ "offset": numbers(start), "tail": numbers(end), "radius": number(radius) }))
        }
        Shape::Plane { point, normal } => {
            ("plane", json!({ "offset": numbers(point), "normal": numbers(normalized(normal).0) }))
        }
        _ => unreachable!("other shapes were refused"),
    };
    let name = Some(&collider.name).filter(|name| !name.is_empty());
    let mut declared = compact(json!({ "name": name, "node": collider.node }));
    inherit(&mut declared, old, EXTENDED);
    if kind != "plane" && !collider.inside {
        declared["shape"] = json!({ kind: body });
        return declared;
    }
    if kind != "plane" {
        body["inside"] = true.into();
    }
    // A player without the extension gets a point that no bone comes near, as the specification advises.
    declared["shape"] = json!({ "sphere": { "offset": [0, -10_000, 0], "radius": 0 } });
    *extension(&mut declared, EXTENDED) = json!({ "specVersion": "1.0", "shape": { kind: body } });
    declared
}
