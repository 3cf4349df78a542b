//! Finds the entity of each of a rig's nodes.

use std::collections::HashMap;

use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use tassel::description::Description;

#[derive(SystemParam)]
pub struct Scenes<'w, 's> {
    names: Query<'w, 's, &'static Name>,
    children: Query<'w, 's, &'static Children>,
    pub parents: Query<'w, 's, &'static ChildOf>,
}

/// A description's nodes by parent, in order.
type Families = HashMap<Option<usize>, Vec<usize>>;

impl Scenes<'_, '_> {
    /// Each node's entity at or below `root`, where it has one.
    pub fn find(&self, description: &Description, root: Entity) -> Vec<Option<Entity>> {
        let mut families = Families::new();
        for (index, node) in description.nodes.iter().enumerate() {
            families.entry(node.parent).or_default().push(index);
        }
        families.values_mut().for_each(|family| family.sort_by_key(|&node| description.nodes[node].sibling_rank));

        let mut bones = vec![None; description.nodes.len()];
        let mut taken = EntityHashSet::new();
        for &top in families.get(&None).into_iter().flatten() {
            // The scene's own entity may have a top node's name, so the candidate that matches most wins.
            let candidates = std::iter::once(root).chain(self.children.iter_descendants(root));
            let candidates = candidates.filter(|entity| !taken.contains(entity) && self.is(*entity, description, top));
            let subtrees = candidates.map(|entity| self.match_subtree(description, &families, top, entity));
            for (node, entity) in subtrees.min_by_key(|found| std::cmp::Reverse(found.len())).unwrap_or_default() {
                bones[node] = Some(entity);
                taken.insert(entity);
            }
        }
        bones
    }

    fn match_subtree(
        &self,
        description: &Description,
        families: &Families,
        top: usize,
        entity: Entity,
    ) -> Vec<(usize, Entity)> {
        let mut found = vec![(top, entity)];
        let mut done = 0;
        while let Some(&(node, entity)) = found.get(done) {
            done += 1;
            let mut free = self.children.get(entity).map(|children| children.to_vec()).unwrap_or_default();
            for &child in families.get(&Some(node)).into_iter().flatten() {
                let position = free.iter().position(|&entity| self.is(entity, description, child));
                found.extend(position.map(|position| (child, free.remove(position))));
            }
        }
        found
    }

    /// Bevy's glTF loader calls a node without a name after its index.
    fn is(&self, entity: Entity, description: &Description, node: usize) -> bool {
        let name = self.names.get(entity).map_or("", Name::as_str);
        let wanted = &description.nodes[node].name;
        name == wanted
            || (wanted.is_empty() && name.strip_prefix("GltfNode").is_some_and(|index| index.parse() == Ok(node)))
    }
}
