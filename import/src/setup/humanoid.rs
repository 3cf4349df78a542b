//! `[humanoid]`.

use tassel_animation::t_pose_from_clip;
use tassel_model::description::{BoneMap, HumanBone};
use tassel_model::humanoid_twists::add_humanoid_twists;

use super::context::{Scope, left_out};
use super::layers::Files;
use super::names::Names;
use super::types::Setup;
use super::value::{Table, Value};
use crate::Result;
use crate::hierarchy::label;

/// All but `bones`, which other sections need first.
pub(super) fn read(section: Value, scope: Scope, files: &mut Files, setup: &mut Setup) -> Result<()> {
    let table = section.table(&["bones", "t_pose", "ik_pose", "twist_preset"])?;
    match scope {
        Scope::Whole => read_poses(table, files, setup)?,
        Scope::Dynamics => setup.warnings.extend(left_out(table, &["t_pose", "ik_pose"])),
    }
    if let Some(value) = table.get("twist_preset")
        && value.flag()?
        && add_humanoid_twists(&mut setup.description).map_err(|error| value.error(error))? == 0
    {
        setup.warnings.push(value.warning("no forearm or thigh has twist bones that are not already driven"));
    }
    Ok(())
}

fn read_poses(table: Table, files: &mut Files, setup: &mut Setup) -> Result<()> {
    if let Some(value) = table.get("t_pose") {
        let pose = t_pose_from_clip(&setup.description, &*files.clip(value)?);
        setup.description.t_pose = Some(pose.map_err(|error| value.error(error))?);
    }
    table.set("ik_pose", &mut setup.animator.ik_pose, |value| files.clip(value).map(Some))
}

/// The model's map with these bones replaced. A bone whose node is taken from it is left without one.
pub(super) fn overridden(bones: Value, names: &Names) -> Result<BoneMap> {
    let table = bones.table(&HumanBone::ALL.iter().map(|bone| bone.name()).collect::<Vec<_>>())?;
    let mut map = BoneMap::default();
    for &bone in HumanBone::ALL {
        let Some(value) = table.get(bone.name()).filter(|value| value.as_flag() != Some(false)) else { continue };
        let node = names.node(value)?;
        if let Some(other) = map.bone_of(node) {
            return Err(value.error(format!("{} is also given to {}", label(names.nodes, node), other.name())));
        }
        map.insert(bone, node);
    }
    for (bone, node) in names.humanoid.iter() {
        if table.get(bone.name()).is_none() && map.bone_of(node).is_none() {
            map.insert(bone, node);
        }
    }
    Ok(map)
}
