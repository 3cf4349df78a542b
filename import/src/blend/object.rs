//! Where an object stands. Recent files do not store its world matrix, so it is worked out.

use std::collections::HashMap;

use glam::{DAffine3, DQuat, DVec3, DVec4};

use super::file::{File, Record};
use crate::Result;

const MAX_PARENTS: usize = 64;
/// `Object.partype` of an object whose parent is a bone.
const BONE_PARENT: i16 = 7;
/// The axes of `Object.rotmode` 1 to 6, in the order that they apply.
const EULER_ORDERS: [[usize; 3]; 6] = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];

pub(super) fn world<'a>(
    file: &'a File,
    mut object: Record<'a>,
    bone_tails: &HashMap<(u64, &str), DAffine3>,
) -> Result<DAffine3> {
    let mut world = DAffine3::IDENTITY;
    for _ in 0..MAX_PARENTS {
        world = local(object)? * world;
        let Some(parent) = file.id(object.pointer("parent")?).filter(|parent| parent.is("Object")) else {
            return Ok(world);
        };
        world = object.matrix("parentinv")? * world;
        if object.short("partype")? & 15 == BONE_PARENT {
            let bone = object.text("parsubstr")?;
            world = bone_tails.get(&(parent.address, &*bone)).map_or(world, |&tail| tail * world);
        }
        object = parent;
    }
    Err(object.error(format!("objects are nested more than {MAX_PARENTS} deep, or form a cycle")))
}

/// Each part has a delta, which the interface shows as "Delta Transform".
fn local(object: Record) -> Result<DAffine3> {
    let vector = |field| object.floats(field).map(DVec3::from);
    let quaternion = |field| -> Result<DQuat> {
        let [w, x, y, z] = object.floats(field)?;
        Ok(DQuat::from_vec4(DVec4::new(x, y, z, w).normalize_or(DVec4::W)))
    };
    let axis_angle = |axis, angle| -> Result<DQuat> {
        Ok(DQuat::from_scaled_axis(vector(axis)?.normalize_or_zero() * object.floats::<1>(angle)?[0]))
    };
    let euler = |field, order: [usize; 3]| -> Result<DQuat> {
        let angles = vector(field)?;
        Ok(order.into_iter().rev().map(|axis| DQuat::from_axis_angle(DVec3::AXES[axis], angles[axis])).product())
    };
    // Files from before 2.5 have only XYZ angles, and no delta scale.
    let rotation = match if object.has("rotmode") { object.short("rotmode")? } else { 1 } {
        -1 => axis_angle("drotAxis", "drotAngle")? * axis_angle("rotAxis", "rotAngle")?,
        0 => quaternion("dquat")? * quaternion("quat")?,
        mode @ 1..=6 => {
            let order = EULER_ORDERS[mode as usize - 1];
            euler("drot", order)? * euler("rot", order)?
        }
        mode => return Err(object.error(format!("its rotation mode {mode} is unknown"))),
    };
    let delta_scale = if object.has("dscale") { vector("dscale")? } else { DVec3::ONE };
    let scale = vector("size")? * delta_scale;
    let translation = vector("loc")? + vector("dloc")?;
    Ok(DAffine3::from_scale_rotation_translation(scale, rotation, translation))
}
