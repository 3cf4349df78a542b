//! A frame: restore the animated pose, follow spawns and removals, solve.

use bevy_ecs::prelude::*;
use bevy_math::{Quat, Vec3};
use bevy_time::Time;
use bevy_transform::prelude::{GlobalTransform, Transform};
use tassel::{AvatarId, Placement, World};

use crate::avatar::Swung;
use crate::matching::Scenes;
use crate::{Tassel, TasselAvatar, TasselWorld};

/// Two loaders may read one rest pose this differently.
const ROUNDING: f32 = 1e-6;

pub fn restore(mut avatars: Query<&mut TasselAvatar>, mut transforms: Query<&mut Transform>) {
    for mut avatar in &mut avatars {
        for Swung { entity, input, output } in avatar.bypass_change_detection().swung.drain(..) {
            let Ok(mut transform) = transforms.get_mut(entity) else { continue };
            // A part that someone has written since is new input.
            let Transform { translation, rotation, scale } = *transform;
            transform.set_if_neq(Transform {
                translation: if translation == output.translation { input.translation } else { translation },
                rotation: if rotation == output.rotation { input.rotation } else { rotation },
                scale: if scale == output.scale { input.scale } else { scale },
            });
        }
    }
}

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
) -> Result {
    for (entity, tassel, avatar) in &wearers {
        let known = avatar.filter(|avatar| world.rig(avatar.id).is_ok());
        if known.is_some_and(|avatar| !avatar.lost_a_bone && !tassel.is_changed()) {
            continue;
        }
        let description = tassel.rig.description();
        let bones = scenes.find(description, entity);
        let missing: Vec<usize> =
            tassel.rig.joints().map(|(node, _)| node).filter(|&node| bones[node].is_none()).collect();
        if bones.iter().flatten().next().is_none()
            || (!missing.is_empty() && missing.len() == tassel.rig.joints().len())
        {
            // The scene has not spawned yet, or is being replaced.
            if avatar.is_some() {
                commands.entity(entity).remove::<TasselAvatar>();
            }
            continue;
        }
        if let Some(&node) = missing.first() {
            log::warn!("{entity} lacks {} swinging bones, such as {:?}", missing.len(), description.nodes[node].name);
        }
        let id = dress(&mut world, known.map(TasselAvatar::id), &tassel)?;
        let top = description.nodes.iter().zip(&bones).find_map(|(node, bone)| bone.filter(|_| node.parent.is_none()));
        let space = top.and_then(|top| scenes.parents.get(top).ok()).map(ChildOf::parent);
        commands.entity(entity).insert(TasselAvatar { id, bones, space, swung: Vec::new(), lost_a_bone: false });
    }
    Ok(())
}

fn dress(world: &mut World, avatar: Option<AvatarId>, tassel: &Tassel) -> tassel::Result<AvatarId> {
    // Chains start where the first step finds the avatar.
    let Some(avatar) = avatar else { return world.spawn_with(&tassel.rig, Placement::IDENTITY, tassel.options) };
    if world.rig(avatar)?.description() != tassel.rig.description() {
        world.swap_rig(avatar, &tassel.rig)?;
    }
    world.set_options(avatar, tassel.options).map(|()| avatar)
}

pub fn solve(
    mut world: ResMut<TasselWorld>,
    time: Res<Time>,
    mut avatars: Query<&mut TasselAvatar>,
    mut transforms: Query<&mut Transform>,
    parents: Query<&ChildOf>,
) -> Result {
    for mut avatar in &mut avatars {
        let avatar = avatar.bypass_change_detection();
        let above =
            avatar.space.into_iter().flat_map(|space| std::iter::once(space).chain(parents.iter_ancestors(space)));
        // `GlobalTransform` is still the last frame's.
        let global = above
            .filter_map(|entity| transforms.get(entity).ok())
            .fold(GlobalTransform::IDENTITY, |below, local| *local * below);
        // A scale of zero has no rotation, so the avatar stays where it was.
        let _ = world.set_placement(avatar.id, placement_of(global));

        let rig = world.rig(avatar.id)?.clone();
        let mut pose = world.pose_mut(avatar.id)?;
        for (index, (node, bone)) in rig.description().nodes.iter().zip(&avatar.bones).enumerate() {
            match bone.map(|entity| transforms.get(entity)) {
                Some(Ok(local)) => pose.set(index, from_bevy(local, node.rest))?,
                Some(Err(_)) => avatar.lost_a_bone = true,
                None => {}
            }
        }
    }
    world.step(time.delta_secs_f64())?;

    let results = world.wait()?;
    for mut avatar in &mut avatars {
        let TasselAvatar { id, bones, swung, .. } = avatar.bypass_change_detection();
        for (node, local) in results.driven(*id)? {
            let Some(entity) = bones.get(node).copied().flatten() else { continue };
            if let Ok(mut transform) = transforms.get_mut(entity) {
                swung.push(Swung { entity, input: *transform, output: to_bevy(local) });
                transform.set_if_neq(to_bevy(local));
            }
        }
    }
    Ok(())
}

fn placement_of(global: GlobalTransform) -> Placement {
    let (scale, rotation, translation) = global.to_scale_rotation_translation();
    Placement::at(translation.as_dvec3().into())
        .with_rotation(rotation.as_dquat().into())
        .with_scale(scale.as_dvec3().into())
}

/// Chains that are exactly at rest take the solver's fastest path.
fn from_bevy(local: &Transform, rest: tassel::Transform) -> tassel::Transform {
    let near = |a: &[f32], b: &[f32]| a.iter().zip(b).all(|(a, b)| (a - b).abs() <= ROUNDING * b.abs().max(1e-2));
    let translation = local.translation.to_array();
    let rotation = local.rotation.to_array();
    let scale = local.scale.to_array();
    let at_rest = near(&rotation, &rest.rotation) && near(&translation, &rest.translation) && near(&scale, &rest.scale);
    if at_rest { rest } else { tassel::Transform { translation, rotation, scale } }
}

fn to_bevy(local: tassel::Transform) -> Transform {
    let tassel::Transform { translation, rotation, scale } = local;
    Transform { translation: Vec3::from(translation), rotation: Quat::from_array(rotation), scale: Vec3::from(scale) }
}
