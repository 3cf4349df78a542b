//! The model at rest: what every step reads.

use glam::{DVec3, Vec3};
use tassel_import::mesh::Mesh;
use tassel_model::description::{Description, HumanBone};
use tassel_model::error::Result;
use tassel_model::sheets::body::{Body, Region};
use tassel_model::sheets::tree::Tree;
use tassel_model::transform::authored_scale;

use crate::names::{self, Name};
use crate::numbers::rounded;
use crate::skin::Skin;

/// The standard body's height in metres. Lengths in this crate are given for that body, and multiplied by `size`.
const STANDARD_HEIGHT: f64 = 1.7;

pub struct Survey<'a> {
    pub description: &'a Description,
    pub tree: Tree,
    pub body: Option<Body>,
    pub skin: Option<Skin>,
    pub names: Vec<Name>,
    /// As a multiple of the standard body's.
    pub size: f64,
    pub up: DVec3,
    /// The local direction that the skeleton's bones run in, if they agree on one.
    pub bone_axis: Option<DVec3>,
    /// Whether each node lies at or below the start of one of the model's own chains.
    pub has_chain: Vec<bool>,
    /// Whether each node is a joint of a skin. All are, in a model without one.
    pub is_bone: Vec<bool>,
}

impl<'a> Survey<'a> {
    pub fn new(description: &'a Description, mesh: &Mesh) -> Result<Self> {
        let tree = Tree::new(description)?;
        let body = Body::new(description, &tree);
        let skin = Skin::new(description, &tree, mesh)?;
        let names = names::read(description, &tree);

        let mut is_bone = vec![description.skin_joints.is_empty(); description.nodes.len()];
        description.skin_joints.iter().for_each(|joint| is_bone[joint.node] = true);
        let size = body.as_ref().map_or_else(|| size_by_extent(&tree, &is_bone), |body| body.axis.size);
        let up = body.as_ref().map_or(DVec3::Y, |body| body.axis.up);
        let bone_axis = bone_axis(description, &tree);
        let has_chain = has_chain(description, &tree);
        Ok(Self { description, tree, body, skin, names, size, up, bone_axis, has_chain, is_bone })
    }

    /// The part of the body that carries `node`.
    pub fn region(&self, node: usize) -> Option<Region> {
        self.tree.parts[node].map(Region::of)
    }

    pub fn position_of(&self, bone: HumanBone) -> Option<DVec3> {
        self.description.humanoid.get(bone).map(|node| self.tree.position(node))
    }

    /// The mesh that `node` moves more than any other does.
    pub fn points(&self, node: usize) -> impl Iterator<Item = DVec3> + Clone {
        self.skin.iter().flat_map(move |skin| &skin.points[node]).map(|point| point.position)
    }

    /// For each node, whether it or a descendant passes `test`.
    pub fn at_or_above(&self, test: impl Fn(usize) -> bool) -> Vec<bool> {
        let mut marks = vec![false; self.names.len()];
        for &node in self.tree.order.iter().rev() {
            marks[node] |= test(node);
            if let Some(parent) = self.tree.parents[node] {
                marks[parent] |= marks[node];
            }
        }
        marks
    }

    /// What lengths are rounded to: a millimetre, or less on a tiny model.
    pub fn grain(&self) -> f64 {
        std::iter::successors(Some(1e-3), |grain| Some(grain / 10.0))
            .find(|grain| *grain <= self.size / 250.0)
            .unwrap_or(1e-3)
    }

    /// Whether a scale of zero has flattened the node's space.
    pub fn is_collapsed(&self, node: usize) -> bool {
        let scale = self.exact_scale(node);
        scale.min_element() < 1e-9 || self.tree.rest[node].matrix3.determinant().abs() < 1e-6 * scale.element_product()
    }

    /// A point as a setup file gives it: metres from `node`, along its axes.
    pub fn offset_from(&self, node: usize, point: DVec3) -> DVec3 {
        self.tree.rest[node].inverse().transform_point3(point) * self.exact_scale(node)
    }

    /// Such an offset in the node's own units, once it is rounded to `step`.
    pub fn local(&self, node: usize, offset: DVec3, step: f64) -> [f32; 3] {
        (offset.map(|metres| rounded(metres, step)) / self.scale(node)).as_vec3().to_array()
    }

    fn scale(&self, node: usize) -> DVec3 {
        self.exact_scale(node).map(authored_scale)
    }

    fn exact_scale(&self, node: usize) -> DVec3 {
        let axes = self.tree.rest[node].matrix3;
        DVec3::new(axes.x_axis.length(), axes.y_axis.length(), axes.z_axis.length())
    }
}

fn size_by_extent(tree: &Tree, is_bone: &[bool]) -> f64 {
    let positions = tree.order.iter().filter(|&&node| is_bone[node]).map(|&node| tree.position(node));
    let extent = positions.clone().fold(DVec3::MIN, DVec3::max) - positions.fold(DVec3::MAX, DVec3::min);
    Some(extent.max_element() / STANDARD_HEIGHT).filter(|&size| size > 1e-4).unwrap_or(1.0)
}

fn bone_axis(description: &Description, tree: &Tree) -> Option<DVec3> {
    let only_children = tree.children.iter().filter(|children| children.len() == 1).map(|children| children[0]);
    let offset = |child: usize| Vec3::from(description.nodes[child].rest.translation).as_dvec3().try_normalize();
    let directions: Vec<DVec3> = only_children.filter_map(offset).collect();
    let votes = |axis: DVec3| directions.iter().filter(|direction| direction.dot(axis) > 0.99).count();
    DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).find(|&axis| 5 * votes(axis) > 3 * directions.len())
}

/// What an author left out of a chain was left out on purpose, so it counts too.
fn has_chain(description: &Description, tree: &Tree) -> Vec<bool> {
    let mut marks = vec![false; description.nodes.len()];
    description.springs.iter().flat_map(|spring| &spring.joints).for_each(|joint| marks[joint.node] = true);
    description.physbones.iter().filter(|bone| !bone.editor_only).for_each(|bone| marks[bone.root] = true);
    for &node in &tree.order {
        marks[node] |= tree.parents[node].is_some_and(|parent| marks[parent]);
    }
    marks
}
