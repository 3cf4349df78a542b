//! FBX, binary or text, in any unit and axes.

mod bind_pose;
mod clips;
pub(crate) mod mesh;
mod oddities;
mod parse;
mod skeleton;
#[cfg(feature = "unity")]
mod unity;
mod visibility;

use tassel_model::description::{Description, SkinJoint};

use crate::contents::Contents;
use crate::source::Source;
use crate::{Error, Result};
#[cfg(feature = "unity")]
pub(crate) use parse::parse_with_meshes;
use skeleton::Skeleton;
#[cfg(feature = "unity")]
pub(crate) use unity::{Model, ModelSettings, UnityMeshes, read_as_unity};

pub(crate) fn read(source: &Source) -> Result<Contents> {
    let scene = parse::parse(source.bytes)?;
    let skeleton = Skeleton::in_metres(&scene);
    let mut description = Description::default();
    description.nodes = skeleton.nodes()?;
    description.skin_joints = skin_joints(&scene, &skeleton)?;
    let mut animations = clips::bake(&scene, &skeleton)?;
    let mut warnings = oddities::of_hierarchy(&scene);
    warnings.extend(oddities::of_constraints(&scene));
    if !animations.is_empty() {
        warnings.extend(bind_pose::adopt(&scene, &skeleton, &mut description.nodes, &mut animations)?);
    }
    Ok(Contents { description, animations, warnings, ..Contents::default() })
}

fn skin_joints(scene: &ufbx::Scene, skeleton: &Skeleton) -> Result<Vec<SkinJoint>> {
    let mut joints = Vec::new();
    for cluster in scene.skin_deformers.iter().flat_map(|skin| skin.clusters.iter()) {
        let Some((node, matrix)) = skeleton.bone_of(cluster) else { continue };
        let columns = matrix.to_cols_array_2d();
        let rows = [0, 1, 2].map(|row| columns.map(|column| column[row] as f32));
        if !rows.as_flattened().iter().all(|value| value.is_finite()) {
            return Err(Error::at(skeleton.place(node), "its bind matrix is not finite"));
        }
        joints.push(SkinJoint::new(node, rows));
    }
    Ok(joints)
}
