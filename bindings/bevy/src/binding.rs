//! Keeps one avatar in the world for each scene that has a [`Tassel`].

use bevy_ecs::prelude::*;
use bevy_transform::prelude::Transform;
use tassel::{AvatarId, Placement, Rig};

use crate::matching::Scenes;
use crate::weights::take_back_weights;
use crate::{Tassel, TasselAvatar, TasselWorld};

pub fn unbind(mut commands: Commands, bare: Query<Entity, (With<TasselAvatar>, Without<Tassel>)>) {
    for entity in &bare {
        commands.entity(entity).remove::<TasselAvatar>();
    }
}

pub fn bind(
    mut commands: Commands,
    mut world: ResMut<TasselWorld>,
    wearers: Query<(Entity, Ref<Tassel>, Option<&TasselAvatar>)>,
    scenes: Scenes,
    transforms: Query<(), With<Transform>>,
) -> Result {
    let is_rolled_back = std::mem::take(&mut world.is_rolled_back);
    if is_rolled_back {
        let id_of = |entity: Entity| Some(wearers.get(entity).ok()?.2?.id);
        let mut orphans: Vec<AvatarId> =
            world.owners.iter().filter(|&(&id, &entity)| id_of(entity) != Some(id)).map(|(&id, _)| id).collect();
        // The order of despawning decides later ids, and a map's order differs from run to run.
        orphans.sort_unstable();
        orphans.into_iter().for_each(|id| world.dismiss(id));
    }
    // A reload replaces a whole scene within a frame. One step on the old one would throw the avatar to the origin.
    let has_its_bones = |avatar: &TasselAvatar| {
        !avatar.lost_a_bone && avatar.bones.iter().flatten().next().is_some_and(|&bone| transforms.contains(bone))
    };
    for (entity, tassel, avatar) in &wearers {
        let known = avatar.filter(|avatar| world.is_owner(entity, avatar.id));
        if let Some(avatar) = known.filter(|avatar| has_its_bones(avatar) && is_clone(&avatar.rig, &tassel.rig)) {
            if tassel.is_changed() || is_rolled_back {
                dress(&mut world, avatar.id, entity, &tassel)?;
            }
            continue;
        }
        let Some(bones) = find_bones(&scenes, entity, &tassel.rig) else {
            if avatar.is_some() {
                commands.entity(entity).remove::<TasselAvatar>();
            }
            continue;
        };
        let id = match known {
            Some(avatar) => avatar.id,
            // Chains start where the first step finds the avatar.
            None => world.spawn(&tassel.rig, Placement::IDENTITY)?,
        };
        dress(&mut world, id, entity, &tassel)?;
        world.owners.insert(id, entity);
        let nodes = &tassel.rig.description().nodes;
        let top = nodes.iter().zip(&bones).find_map(|(node, bone)| bone.filter(|_| node.parent.is_none()));
        commands.entity(entity).insert(TasselAvatar {
            id,
            rig: tassel.rig.clone(),
            bones,
            space: top.and_then(|top| scenes.parents.get(top).ok()).map(ChildOf::parent),
            lost_a_bone: false,
        });
    }
    Ok(())
}

/// Each node's entity. `None` if the scene has not spawned yet, or is being replaced.
fn find_bones(scenes: &Scenes, entity: Entity, rig: &Rig) -> Option<Vec<Option<Entity>>> {
    let description = rig.description();
    let bones = scenes.find(description, entity);
    let missing: Vec<usize> = rig.joints().map(|(node, _)| node).filter(|&node| bones[node].is_none()).collect();
    if bones.iter().flatten().next().is_none() || (!missing.is_empty() && missing.len() == rig.joints().len()) {
        return None;
    }
    if let Some(&node) = missing.first() {
        log::warn!("{entity} lacks {} swinging bones, such as {:?}", missing.len(), description.nodes[node].name);
    }
    Some(bones)
}

pub fn is_clone(rig: &Rig, other: &Rig) -> bool {
    std::ptr::eq(rig.description(), other.description())
}

fn dress(world: &mut TasselWorld, avatar: AvatarId, entity: Entity, tassel: &Tassel) -> tassel::Result<()> {
    let worn = world.rig(avatar)?;
    if !is_clone(worn, &tassel.rig) && worn.description() != tassel.rig.description() {
        // Its chains' ids may mean other chains in the new rig.
        take_back_weights(world, avatar)?;
        world.swap_rig(avatar, &tassel.rig)?;
    }
    if let Err(error) = world.set_options(avatar, tassel.options) {
        log::warn!("{entity} keeps its options: {error}");
    }
    Ok(())
}
