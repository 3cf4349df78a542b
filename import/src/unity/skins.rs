//! The joints of a scene's skinned meshes. A renderer lists its bones, and its mesh has their bind poses.

use std::rc::Rc;

use glam::DAffine3;
use tassel_model::check::{LARGEST, MAX_SKIN_JOINTS};
use tassel_model::description::SkinJoint;

use super::bind_poses::BindPoses;
use super::field::{Field, Reference};
use super::library::Library;
use super::prefab::Class;
use super::skeleton::Skeleton;
use crate::Result;

/// One renderer's joints after another's. A bone that is gone keeps its place, and follows the renderer.
pub(super) fn read(skeleton: &Skeleton, library: &mut Library, warnings: &mut Vec<String>) -> Result<Vec<SkinJoint>> {
    let mut joints = Vec::new();
    for renderer in skeleton.scene.all(Class::Skin).map(|object| skeleton.scene.fields(object)) {
        let Ok(owner) = skeleton.node(renderer.require("m_GameObject")?)? else { continue };
        if skeleton.nodes[owner].editor_only {
            continue;
        }
        let bones = renderer.list("m_Bones")?;
        if joints.len() + bones.len() > MAX_SKIN_JOINTS {
            let place = renderer.place();
            warnings
                .push(format!("{place}: skins are left out from here on, past the limit of {MAX_SKIN_JOINTS} joints"));
            break;
        }
        let mesh = if bones.is_empty() { None } else { bind_poses(renderer, library, warnings)? };
        let count = bones.len();
        for (index, bone) in bones.into_iter().enumerate() {
            let node = skeleton.node(bone)?.ok();
            let stored = node.and_then(|node| mesh.as_ref()?.find(&skeleton.nodes[node].name, index, count));
            let node = node.unwrap_or(owner);
            // Without its mesh, the best guess is that it was bound in the pose that it rests in.
            let at_rest = || skeleton.worlds[node].inverse() * skeleton.worlds[owner];
            joints.push(SkinJoint::new(node, rows(&stored.map_or_else(at_rest, |(_, pose)| pose))));
        }
    }
    Ok(joints)
}

/// `None` unless the renderer's mesh is in a model at hand.
fn bind_poses(renderer: Field, library: &mut Library, warnings: &mut Vec<String>) -> Result<Option<Rc<BindPoses>>> {
    let mesh = renderer.get("m_Mesh").map(Field::reference).transpose()?;
    let Some(Reference::External(id, guid)) = mesh else { return Ok(None) };
    let model = library.source(guid).map(std::result::Result::ok).unwrap_or_else(|error| {
        warnings.push(format!("a mesh's bind poses are not used: {error}"));
        None
    });
    Ok(model.and_then(|(model, _)| model.meshes.get(&id).cloned()))
}

/// A bone that is scaled to nothing, as authors hide things, has no inverse, and gets the identity.
fn rows(matrix: &DAffine3) -> [[f32; 4]; 3] {
    let fits = matrix.to_cols_array().iter().all(|value| value.abs() <= f64::from(LARGEST));
    let columns = if fits { matrix } else { &DAffine3::IDENTITY }.to_cols_array_2d();
    [0, 1, 2].map(|row| columns.map(|column| column[row] as f32))
}
