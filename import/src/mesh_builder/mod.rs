//! What the formats' mesh readers share: the types, the limits, and the gathering of parts into one mesh.

pub(crate) mod faults;
pub(crate) mod images;
mod joints;
pub(crate) mod limits;
mod strays;
pub(crate) mod types;

use glam::{Affine2, DAffine3};
use images::Images;
pub(crate) use joints::Joints;
use limits::{MAX_INDICES, check_room};
use tassel_model::check::{LARGEST, MAX_SKIN_JOINTS};
use tassel_model::description::{Description, SkinJoint};
use tassel_model::message::fold;
use types::{Material, Mesh, Part, Vertex};

use crate::hierarchy::{Hierarchy, label};
use crate::{Error, Options, Result};

/// Reading costs time even where it gives no triangle, and many nodes can show one mesh.
const MAX_WORK: usize = 2 * MAX_INDICES;

/// A material, and where its texture lies.
#[derive(Default)]
pub(crate) struct Look {
    pub material: Material,
    /// Whether it has a texture that is left out.
    pub lacks_image: bool,
    /// From a mesh's coordinates to the texture's. In both, V runs up.
    pub uv_transform: Affine2,
}

/// A node, and the matrix from a mesh's space to that node's.
pub(crate) type Bone = (usize, DAffine3);

/// What carries a mesh.
pub(crate) struct Binding {
    /// For each joint of its skin, unless that is gone.
    bones: Vec<Option<Bone>>,
    /// The first of those that is there.
    first: u32,
    /// For a mesh without a skin, and in the place of a bone that is gone.
    owner: Bone,
}

impl Binding {
    pub fn new(bones: Vec<Option<Bone>>, owner: Bone) -> Self {
        Self { first: bones.iter().position(Option::is_some).unwrap_or(0) as u32, bones, owner }
    }

    pub fn bone_count(&self) -> usize {
        self.bones.len()
    }
}

/// Triangles whose joints are those of their own skin. A vertex without weights has no joint.
#[derive(Default)]
pub(crate) struct Triangles {
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
}

/// Gathers the parts of a scene, and binds them to a description's skin joints.
pub(crate) struct Builder<'a> {
    pub images: Images<'a>,
    pub warnings: Vec<String>,
    mesh: Mesh,
    joints: Joints,
    worlds: Vec<DAffine3>,
    looks: Vec<Look>,
    /// For each part.
    look_indices: Vec<usize>,
    /// For each part, as warnings name it.
    places: Vec<String>,
    work: usize,
}

impl<'a> Builder<'a> {
    /// `node_count` is the file's.
    pub fn new(description: &Description, node_count: usize, options: &'a Options) -> Result<Self> {
        let nodes = &description.nodes;
        if nodes.len() != node_count {
            return Err(Error::new("the description lacks this file's nodes: it was loaded from another"));
        }
        Ok(Self {
            images: Images::new(options),
            warnings: Vec::new(),
            mesh: Mesh::default(),
            joints: Joints::new(description, 0),
            worlds: Hierarchy::new(nodes, |node| label(nodes, node))?.rest_worlds(nodes),
            looks: Vec::new(),
            look_indices: Vec::new(),
            places: Vec::new(),
            work: 0,
        })
    }

    /// Returns the index by which parts name it.
    pub fn add_look(&mut self, look: Look) -> usize {
        self.looks.push(look);
        self.looks.len() - 1
    }

    pub fn look(&self, index: usize) -> &Look {
        &self.looks[index]
    }

    /// Counts corners, bones and materials that are about to be read.
    pub fn spend(&mut self, work: usize) -> Result<()> {
        self.work = self.work.saturating_add(work);
        if self.work > MAX_WORK {
            return Err(Error::new(format!("the scene is over the limit of {MAX_WORK} corners, bones and materials")));
        }
        Ok(())
    }

    /// Whether a part of this size would fit.
    pub fn check_room(&self, vertices: usize, indices: usize) -> Result<()> {
        check_room(&self.mesh, vertices, indices).map_err(Error::new)
    }

    pub fn add_part(&mut self, triangles: Triangles, look: usize, binding: &Binding, place: &str) -> Result<()> {
        let Triangles { mut vertices, indices } = triangles;
        if indices.is_empty() {
            return Ok(());
        }
        self.check_room(vertices.len(), indices.len())?;
        let are_mirrored: Vec<bool> = vertices.iter_mut().map(|vertex| self.bind(vertex, binding)).collect();
        if self.joints.all.len() > MAX_SKIN_JOINTS {
            return Err(Error::new(format!("the scene is over the limit of {MAX_SKIN_JOINTS} skin joints")));
        }
        let first = self.mesh.vertices.len() as u32;
        let start = self.mesh.indices.len() as u32;
        self.mesh.vertices.append(&mut vertices);
        for &[a, b, c] in indices.as_chunks().0 {
            let corners = if are_mirrored[a as usize] { [a, c, b] } else { [a, b, c] };
            self.mesh.indices.extend(corners.map(|corner| first + corner));
        }
        self.mesh.parts.push(Part::new(start..self.mesh.indices.len() as u32, self.looks[look].material));
        self.look_indices.push(look);
        self.places.push(place.into());
        Ok(())
    }

    /// Turns a vertex's joints into the description's. Returns whether its heaviest mirrors it at rest.
    fn bind(&mut self, vertex: &mut Vertex, binding: &Binding) -> bool {
        // As in Unity, a vertex that its author forgot to weight follows the first bone, and so stays near the others.
        if vertex.weights == [0.0; 4] {
            vertex.joints = [binding.first; 4];
            vertex.weights[0] = 1.0;
        }
        let bone = |joint: u32| binding.bones.get(joint as usize).and_then(Option::as_ref).unwrap_or(&binding.owner);
        let (node, inverse_bind) = bone(vertex.joints[0]);
        for slot in 0..4 {
            let is_used = vertex.weights[slot] > 0.0;
            vertex.joints[slot] =
                if is_used { self.joints.index_of(skin_joint(bone(vertex.joints[slot]))) } else { vertex.joints[0] };
        }
        self.worlds[*node].matrix3.determinant() * inverse_bind.matrix3.determinant() < 0.0
    }

    /// Gives `description` the skin joints that it lacks.
    pub fn finish(self, description: &mut Description) -> Mesh {
        let mut mesh = self.mesh;
        let placeholders = placeholders(&self.looks);
        for (part, look) in mesh.parts.iter_mut().zip(self.look_indices) {
            part.material.placeholder = placeholders[look];
        }
        (mesh.images, mesh.files) = self.images.finish();
        mesh.warnings = self.warnings;
        let none_so_far = vec![None; mesh.vertices.len()];
        faults::prune(&mut mesh, none_so_far, &self.joints.all, &self.worlds, &self.places);
        mesh.warnings = fold(mesh.warnings);
        description.skin_joints = self.joints.all;
        mesh
    }
}

/// A matrix that a description would refuse becomes the identity.
fn skin_joint((node, matrix): &Bone) -> SkinJoint {
    let fits = matrix.to_cols_array().iter().all(|value| value.abs() <= f64::from(LARGEST));
    let columns = if fits { matrix } else { &DAffine3::IDENTITY }.to_cols_array_2d();
    SkinJoint::new(*node, [0, 1, 2].map(|row| columns.map(|column| column[row] as f32)))
}

/// Numbers the looks that say nothing of their surfaces. Models that are coloured in an engine leave theirs all alike.
fn placeholders(looks: &[Look]) -> Vec<Option<usize>> {
    let is_like_first =
        |look: &Look| look.material.image.is_none() && look.material.base_color == looks[0].material.base_color;
    let are_alike = looks.len() > 1 && looks.iter().all(is_like_first);
    let mut numbers = 0..;
    looks.iter().map(|look| if are_alike || look.lacks_image { numbers.next() } else { None }).collect()
}
