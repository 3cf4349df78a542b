//! What an expanded scene holds: its skeleton, its dynamics, its skins and its bone map.

use super::library::Library;
use super::prefab::Class;
use super::scene::Scene;
use super::skeleton::{NoNode, Skeleton};
use super::unread::{self, Unread};
use super::{dynamics, skins};
use crate::Result;
use crate::contents::Contents;

pub(super) fn read(scene: &Scene, library: &mut Library) -> Result<Contents> {
    let mut contents = Contents { warnings: scene.warnings.clone(), ..Contents::default() };
    let skeleton = Skeleton::new(scene, &mut contents.warnings)?;
    dynamics::read(&skeleton, &mut contents.description, &mut contents.warnings)?;
    contents.warnings.extend(unread::warnings(unread_components(&skeleton)));
    contents.description.skin_joints = skins::read(&skeleton, library, &mut contents.warnings)?;
    contents.description.humanoid = skeleton.humanoid(library, &mut contents.warnings)?;
    contents.description.nodes = skeleton.nodes;
    Ok(contents)
}

/// Those that neither an override removes nor an upload strips.
fn unread_components(skeleton: &Skeleton) -> impl Iterator<Item = Unread> {
    let scene = skeleton.scene;
    scene.objects.iter().enumerate().filter_map(move |(index, object)| {
        let Class::Unread(unread) = object.class else { return None };
        let is_gone = match scene.fields(index).get("m_GameObject").map(|owner| skeleton.node(owner)) {
            Some(Ok(Ok(node))) => skeleton.nodes[node].editor_only,
            owner => matches!(owner, Some(Ok(Err(NoNode::Removed)))),
        };
        (!is_gone && !object.is_removed).then_some(unread)
    })
}
