//! What an expanded scene holds: its skeleton, its dynamics and its bone map.

use super::components;
use super::library::Library;
use super::scene::Scene;
use super::skeleton::Skeleton;
use crate::Result;
use crate::contents::Contents;

pub(super) fn read(scene: &Scene, library: &mut Library) -> Result<Contents> {
    let mut contents = Contents { warnings: scene.warnings.clone(), ..Contents::default() };
    let skeleton = Skeleton::new(scene, &mut contents.warnings)?;
    components::read(&skeleton, &mut contents.description, &mut contents.warnings)?;
    contents.description.humanoid = skeleton.humanoid(library, &mut contents.warnings)?;
    contents.description.nodes = skeleton.nodes;
    Ok(contents)
}
