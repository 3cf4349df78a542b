//! `[humanoid]`.

use tassel_core::Transform;
use tassel_core::clip::Clip;
use tassel_core::description::{BoneMap, Description, HumanBone};

use super::Setup;
use super::layers::Files;
use super::names::node;
use super::value::Value;
use crate::Result;
use crate::hierarchy::label;

pub(super) fn read(section: Value, files: &mut Files, setup: &mut Setup) -> Result<()> {
    let table = section.table(&["bones", "t_pose", "ik_pose"])?;
    if let Some(bones) = table.get("bones") {
        setup.description.humanoid = overridden(bones, &setup.description)?;
    }
    if let Some(value) = table.get("t_pose") {
        let pose = first_pose(&*files.clip(value)?, &setup.description);
        setup.description.t_pose = Some(pose.ok_or_else(|| value.error("the clip moves none of the model's nodes"))?);
    }
    table.set("ik_pose", &mut setup.animator.ik_pose, |value| files.clip(value).map(Some))
}

/// The model's map with these bones replaced. A bone whose node is taken from it is left without one.
fn overridden(bones: Value, description: &Description) -> Result<BoneMap> {
    let table = bones.table(&HumanBone::ALL.iter().map(|bone| bone.name()).collect::<Vec<_>>())?;
    let mut map = BoneMap::default();
    for &bone in HumanBone::ALL {
        let Some(value) = table.get(bone.name()).filter(|value| value.as_flag() != Some(false)) else { continue };
        let node = node(&description.nodes, value)?;
        if let Some(other) = map.bone_of(node) {
            return Err(value.error(format!("{} is also given to {}", label(&description.nodes, node), other.name())));
        }
        map.insert(bone, node);
    }
    for (bone, node) in description.humanoid.iter() {
        if table.get(bone.name()).is_none() && map.bone_of(node).is_none() {
            map.insert(bone, node);
        }
    }
    Ok(map)
}

fn first_pose(clip: &Clip, description: &Description) -> Option<Vec<Transform>> {
    let mut own = clip.clone();
    own.tracks.retain_mut(|track| {
        let node = description.find_node(&clip.skeleton.nodes[track.node].name);
        node.map(|node| track.node = node).is_some()
    });
    let mut pose: Vec<_> = description.nodes.iter().map(|node| node.rest).collect();
    own.sample(0.0, &mut pose);
    (!own.tracks.is_empty()).then_some(pose)
}
