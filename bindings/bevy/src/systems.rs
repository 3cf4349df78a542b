//! A frame: restore the animated pose, write the input, step, and show the results.

use bevy_ecs::prelude::*;
use bevy_math::{Quat, Vec3};
use bevy_time::Time;
use bevy_transform::prelude::{GlobalTransform, Transform};
use tassel::{Placement, Results, World};

use crate::avatar::Swung;
use crate::{TasselAvatar, TasselCut, TasselLatePose, TasselViewer, TasselWorld};

pub fn restore(mut avatars: Query<&mut TasselAvatar>, mut transforms: Query<&mut Transform>) {
    for mut avatar in &mut avatars {
        take_swing_out(avatar.bypass_change_detection(), &mut transforms);
    }
}

pub fn write_poses(
    mut commands: Commands,
    mut world: ResMut<TasselWorld>,
    mut avatars: Query<(Entity, &mut TasselAvatar, Has<TasselCut>)>,
    transforms: Query<&Transform>,
    parents: Query<&ChildOf>,
) -> Result {
    for (entity, mut avatar, is_cut) in &mut avatars {
        let avatar = avatar.bypass_change_detection();
        // A scale of zero has no rotation, so the avatar stays where it was.
        let _ = world.set_placement(avatar.id, placement_of(global_of(avatar.space, &transforms, &parents)));
        write_pose(&mut world, avatar, &transforms)?;
        if is_cut {
            world.cut(avatar.id)?;
            commands.entity(entity).try_remove::<TasselCut>();
        }
    }
    Ok(())
}

pub fn choose_detail(
    mut world: ResMut<TasselWorld>,
    viewers: Query<(Entity, Ref<TasselViewer>)>,
    transforms: Query<&Transform>,
    parents: Query<&ChildOf>,
) {
    let Some((entity, viewer)) = viewers.iter().next() else { return };
    let position = global_of(Some(entity), &transforms, &parents).translation();
    if let Err(error) = world.choose_detail(position.as_dvec3().into(), &viewer.budget)
        && viewer.is_changed()
    {
        log::warn!("{entity}: {error}");
    }
}

pub fn solve(
    mut world: ResMut<TasselWorld>,
    time: Res<Time>,
    mut avatars: Query<&mut TasselAvatar>,
    mut transforms: Query<&mut Transform>,
) -> Result {
    world.step(time.delta_secs_f64())?;
    let results = world.wait()?;
    for mut avatar in &mut avatars {
        put_swing_in(&results, avatar.bypass_change_detection(), &mut transforms)?;
    }
    world.statistics = results.statistics();
    Ok(())
}

pub fn show_late_poses(
    mut world: ResMut<TasselWorld>,
    mut avatars: Query<&mut TasselAvatar, With<TasselLatePose>>,
    mut transforms: Query<&mut Transform>,
) -> Result {
    if avatars.is_empty() {
        return Ok(());
    }
    for mut avatar in &mut avatars {
        let avatar = avatar.bypass_change_detection();
        take_swing_out(avatar, &mut transforms);
        write_pose(&mut world, avatar, &transforms.as_readonly())?;
    }
    if let Err(error) = world.show_late_poses(avatars.iter().map(TasselAvatar::id)) {
        log::warn!("{error}");
    }
    let results = world.wait()?;
    for mut avatar in &mut avatars {
        put_swing_in(&results, avatar.bypass_change_detection(), &mut transforms)?;
    }
    Ok(())
}

fn write_pose(world: &mut World, avatar: &mut TasselAvatar, transforms: &Query<&Transform>) -> tassel::Result<()> {
    let mut pose = world.pose_mut(avatar.id)?;
    for (node, bone) in avatar.bones.iter().enumerate() {
        match bone.map(|entity| transforms.get(entity)) {
            Some(Ok(local)) => pose.set(node, from_bevy(local))?,
            Some(Err(_)) => avatar.lost_a_bone = true,
            None => {}
        }
    }
    Ok(())
}

fn put_swing_in(
    results: &Results,
    avatar: &mut TasselAvatar,
    transforms: &mut Query<&mut Transform>,
) -> tassel::Result<()> {
    for (node, local) in results.driven(avatar.id)? {
        let Some(entity) = avatar.entity_of(node) else { continue };
        if let Ok(mut transform) = transforms.get_mut(entity) {
            avatar.swung.push(Swung { entity, input: *transform, output: to_bevy(local) });
            transform.set_if_neq(to_bevy(local));
        }
    }
    Ok(())
}

fn take_swing_out(avatar: &mut TasselAvatar, transforms: &mut Query<&mut Transform>) {
    for Swung { entity, input, output } in avatar.swung.drain(..) {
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

/// An entity's own `GlobalTransform` is still the last frame's.
fn global_of(entity: Option<Entity>, transforms: &Query<&Transform>, parents: &Query<&ChildOf>) -> GlobalTransform {
    let upwards = entity.into_iter().flat_map(|entity| std::iter::once(entity).chain(parents.iter_ancestors(entity)));
    upwards
        .filter_map(|entity| transforms.get(entity).ok())
        .fold(GlobalTransform::IDENTITY, |below, local| *local * below)
}

fn placement_of(global: GlobalTransform) -> Placement {
    let (scale, rotation, translation) = global.to_scale_rotation_translation();
    Placement::at(translation.as_dvec3().into())
        .with_rotation(rotation.as_dquat().into())
        .with_scale(scale.as_dvec3().into())
}

fn from_bevy(local: &Transform) -> tassel::Transform {
    let Transform { translation, rotation, scale } = *local;
    tassel::Transform { translation: translation.to_array(), rotation: rotation.to_array(), scale: scale.to_array() }
}

fn to_bevy(local: tassel::Transform) -> Transform {
    let tassel::Transform { translation, rotation, scale } = local;
    Transform { translation: Vec3::from(translation), rotation: Quat::from_array(rotation), scale: Vec3::from(scale) }
}
