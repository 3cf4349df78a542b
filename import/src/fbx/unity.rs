//! A model's hierarchy as Unity imports it. A prefab's overrides and PhysBone offsets are in these frames.

use std::f64::consts::PI;

use glam::{DAffine3, DMat3, DQuat, DVec3};
use tassel_model::check::MAX_SKIN_JOINTS;
use tassel_model::description::Node;
use tassel_model::transform::Transform;

use super::parse::parse;
use super::skeleton::{Skeleton, affine, is_finite, quaternion};
use super::{oddities, visibility};
use crate::text::quoted;
use crate::{Error, Result};

/// The settings of Unity's model importer that shape the hierarchy.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct ModelSettings {
    pub global_scale: f64,
    pub use_file_scale: bool,
    pub bake_axis_conversion: bool,
    pub preserve_hierarchy: bool,
    pub sort_by_name: bool,
    pub import_constraints: bool,
}

impl Default for ModelSettings {
    fn default() -> Self {
        Self {
            global_scale: 1.0,
            use_file_scale: true,
            bake_axis_conversion: false,
            preserve_hierarchy: false,
            sort_by_name: true,
            import_constraints: false,
        }
    }
}

/// A node with a skinned mesh, and that mesh's bones, each with the matrix from the node's space to its own.
type Skin = (usize, Vec<(usize, DAffine3)>);

/// The objects that Unity makes of a model, in glTF's handedness.
pub(crate) struct Model {
    /// Depth first in Unity's order, with the file's names. Node 0 is the root, which Unity names after the file.
    pub nodes: Vec<Node>,
    pub has_mesh: Vec<bool>,
    /// Whether the file shows each node.
    pub is_visible: Vec<bool>,
    /// How many materials each node has.
    pub material_counts: Vec<usize>,
    pub skins: Vec<Skin>,
    pub warnings: Vec<String>,
}

pub(crate) fn read_as_unity(bytes: &[u8], settings: &ModelSettings) -> Result<Model> {
    let scene = parse(bytes)?;
    let (nodes, UnityMeshes { origins, conversion }) = convert(&scene, settings)?;
    let mut warnings = oddities::of_hierarchy(&scene);
    warnings.extend(oddities::of_constraints(&scene).filter(|_| settings.import_constraints));
    let is_visible = visibility::of_nodes(&scene);
    Ok(Model {
        nodes,
        has_mesh: origins.iter().map(|origin| origin.mesh.is_some()).collect(),
        is_visible: origins.iter().map(|origin| is_visible[origin.element.typed_id as usize]).collect(),
        material_counts: origins.iter().map(|origin| origin.materials.len()).collect(),
        skins: skins(&scene, &origins, conversion)?,
        warnings,
    })
}

/// Where the meshes of a [`Model`] are in its file.
pub(crate) struct UnityMeshes<'a> {
    /// The scene's node that each of the model's comes from.
    origins: Vec<&'a ufbx::Node>,
    /// From a node's space in the file to the same in Unity.
    conversion: DAffine3,
}

impl<'a> UnityMeshes<'a> {
    pub fn new(scene: &'a ufbx::Scene, settings: &ModelSettings) -> Result<Self> {
        Ok(convert(scene, settings)?.1)
    }

    /// The scene's node for one of the model's, and the matrix from its vertices to that one's space.
    pub fn get(&self, node: usize) -> Option<(&'a ufbx::Node, DAffine3)> {
        self.origins.get(node).map(|&origin| (origin, self.conversion * affine(&origin.geometry_to_node)))
    }
}

fn convert<'a>(scene: &'a ufbx::Scene, settings: &ModelSettings) -> Result<(Vec<Node>, UnityMeshes<'a>)> {
    let unit = settings.global_scale * if settings.use_file_scale { scene.settings.unit_meters } else { 1.0 };
    if !(unit > 0.0 && unit.is_finite()) {
        return Err(Error::new(format!("globalScale in its .meta file is {}, not above 0", settings.global_scale)));
    }
    let skeleton = Skeleton::scaled(scene, unit);
    let mut sources = skeleton.nodes()?;
    let mut conversion = DAffine3::from_scale(DVec3::splat(unit));
    if settings.bake_axis_conversion {
        conversion *= DAffine3::from_quat(bake_axes(&mut sources, quaternion(scene.metadata.root_rotation)));
    }
    let (nodes, origins) = arrange(scene, &skeleton, &sources, settings)?;
    Ok((nodes, UnityMeshes { origins, conversion }))
}

/// The nodes in Unity's order, and the scene's node that each comes from.
fn arrange<'a>(
    scene: &'a ufbx::Scene,
    skeleton: &Skeleton<'a>,
    sources: &[Node],
    settings: &ModelSettings,
) -> Result<(Vec<Node>, Vec<&'a ufbx::Node>)> {
    let children = |parent: &ufbx::Node| {
        let mut children: Vec<usize> = parent.children.iter().filter_map(|child| skeleton.index_of(child)).collect();
        if settings.sort_by_name {
            children.sort_by_cached_key(|&child| sources[child].name.to_lowercase());
        }
        children
    };
    // A lone top node becomes the root itself, unless it is a bone.
    let (root, rest) = match children(&scene.root_node)[..] {
        [only] if !settings.preserve_hierarchy && skeleton.source(only).bone.is_none() => {
            (skeleton.source(only), sources[only].rest)
        }
        _ => (&*scene.root_node, Transform::IDENTITY),
    };
    let mut nodes = Vec::with_capacity(sources.len() + 1);
    let mut origins = Vec::with_capacity(sources.len() + 1);
    let mut pending = vec![(root, Node::new("", None, rest))];
    while let Some((origin, node)) = pending.pop() {
        if !is_finite(&node.rest) {
            return Err(Error::at(format!("node {}", quoted(&node.name)), "its transform is not finite"));
        }
        let parent = Some(nodes.len());
        nodes.push(node);
        origins.push(origin);
        for child in children(origin).into_iter().rev() {
            pending.push((skeleton.source(child), Node::new(&sources[child].name, parent, sources[child].rest)));
        }
    }
    Ok((nodes, origins))
}

fn skins(scene: &ufbx::Scene, origins: &[&ufbx::Node], conversion: DAffine3) -> Result<Vec<Skin>> {
    let mut node_of = vec![None; scene.nodes.len()];
    for (node, origin) in origins.iter().enumerate() {
        node_of[origin.element.typed_id as usize] = Some(node);
    }
    let joint = |cluster: &ufbx::SkinCluster| {
        let bone = node_of[cluster.bone_node.as_ref()?.element.typed_id as usize]?;
        Some((bone, conversion * affine(&cluster.mesh_node_to_bone) * conversion.inverse()))
    };
    let mut skins = Vec::new();
    // Many nodes may share one mesh, and many meshes one skin.
    let mut count = 0;
    for (node, origin) in origins.iter().enumerate() {
        let mut joints = Vec::new();
        for skin in origin.mesh.iter().flat_map(|mesh| &mesh.skin_deformers) {
            count += skin.clusters.len().max(1);
            if count > MAX_SKIN_JOINTS {
                return Err(Error::new(format!("its skins are over the limit of {MAX_SKIN_JOINTS} joints")));
            }
            joints.extend(skin.clusters.iter().filter_map(|cluster| joint(cluster)));
        }
        skins.extend((!joints.is_empty()).then_some((node, joints)));
    }
    Ok(skins)
}

/// Turns every frame to Unity's axes, not the top ones alone. Unity then mirrors Z instead of X: a half turn.
///
/// Returns the turn that each frame gets.
fn bake_axes(nodes: &mut [Node], file_to_y_up: DQuat) -> DQuat {
    let half_turn = DQuat::from_rotation_y(PI);
    let turn = half_turn * file_to_y_up;
    for node in nodes {
        let outer = if node.parent.is_some() { turn } else { half_turn };
        let (translation, rotation, scale) = node.rest.parts();
        let scale = DMat3::from_quat(turn).abs() * scale;
        node.rest = Transform::from_parts(outer * translation, outer * rotation * turn.inverse(), scale);
    }
    turn
}

#[cfg(test)]
mod tests;
