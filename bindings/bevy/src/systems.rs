//! A frame: write the input, step, and show the results.

use bevy_ecs::prelude::*;
use bevy_math::{Quat, Vec3};
use bevy_time::Time;
use bevy_transform::prelude::{GlobalTransform, Transform};
use tassel::{Placement, Results, World};

use crate::swing::Bones;
use crate::{TasselAvatar, TasselCut, TasselLatePose, TasselViewer, TasselWorld};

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
        write_pose(&mut world, avatar, |bone| transforms.get(bone).ok().copied())?;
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
    avatars: Query<&TasselAvatar>,
    mut bones: Bones,
) -> Result {
    world.step(time.delta_secs_f64())?;
    let results = world.wait()?;
    for avatar in &avatars {
        show(&results, avatar, &mut bones)?;
    }
    world.statistics = results.statistics();
    Ok(())
}

pub fn show_late_poses(
    mut world: ResMut<TasselWorld>,
    mut avatars: Query<&mut TasselAvatar, With<TasselLatePose>>,
    mut bones: Bones,
) -> Result {
    if avatars.is_empty() {
        return Ok(());
    }
    for mut avatar in &mut avatars {
        write_pose(&mut world, avatar.bypass_change_detection(), |bone| bones.take_swing_out(bone))?;
    }
    if let Err(error) = world.show_late_poses(avatars.iter().map(TasselAvatar::id)) {
        log::warn!("{error}");
    }
    let results = world.wait()?;
    for avatar in &avatars {
        show(&results, avatar, &mut bones)?;
    }
    Ok(())
}

fn write_pose(
    world: &mut World,
    avatar: &mut TasselAvatar,
    mut local_of: impl FnMut(Entity) -> Option<Transform>,
) -> tassel::Result<()> {
    let mut pose = world.pose_mut(avatar.id)?;
    for (node, bone) in avatar.bones.iter().enumerate() {
        match bone.map(&mut local_of) {
            Some(Some(local)) => pose.set(node, from_bevy(&local))?,
            Some(None) => avatar.lost_a_bone = true,
            None => {}
        }
    }
    Ok(())
}

fn show(results: &Results, avatar: &TasselAvatar, bones: &mut Bones) -> tassel::Result<()> {
    for (node, local) in results.driven(avatar.id)? {
        if let Some(bone) = avatar.entity_of(node) {
            bones.put_swing_in(bone, to_bevy(local));
        }
    }
    Ok(())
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
