//! The mesh at rest, as points that belong to nodes.

use glam::{DAffine3, DVec3, Vec3};
use tassel_import::mesh::{Mesh, Vertex};
use tassel_model::description::{Description, SkinJoint};
use tassel_model::error::{Result, invalid};
use tassel_model::sheets::tree::Tree;

/// About how many points are spread over the triangles by area. A coarse limb has no vertex between its joints.
const SPREAD_POINTS: f64 = 24_000.0;
/// A smaller weight hardly moves a vertex.
const LEAST_WEIGHT: f32 = 0.15;

#[derive(Clone, Copy)]
pub struct Point {
    pub position: DVec3,
    /// The node with the second weight, if that counts. Otherwise the point's own.
    pub second: usize,
}

pub struct Skin {
    /// For each node, the points that it moves more than any other does.
    pub points: Vec<Vec<Point>>,
    /// Whether each node moves any vertex.
    pub is_weighted: Vec<bool>,
    /// Whether each node holds a mesh of its own, instead of being a bone.
    pub is_mesh_node: Vec<bool>,
}

impl Skin {
    /// `None` if the mesh has no usable vertex.
    pub fn new(description: &Description, tree: &Tree, mesh: &Mesh) -> Result<Option<Self>> {
        let joints = &description.skin_joints;
        check_indices(mesh, joints.len())?;
        let count = description.nodes.len();
        let mut skin =
            Self { points: vec![Vec::new(); count], is_weighted: vec![false; count], is_mesh_node: vec![false; count] };
        // The readers bind a mesh without a skin to its node, in that node's own space.
        for joint in joints {
            skin.is_mesh_node[joint.node] |= inverse_bind(joint) == DAffine3::IDENTITY;
        }
        let matrices: Vec<DAffine3> = joints.iter().map(|joint| tree.rest[joint.node] * inverse_bind(joint)).collect();
        let mut placed = Vec::with_capacity(mesh.vertices.len());
        for vertex in &mesh.vertices {
            let local = Vec3::from(vertex.position).as_dvec3();
            let mut position = DVec3::ZERO;
            let mut nodes = [None; 2];
            for (rank, (joint, weight)) in influences(vertex).enumerate() {
                let node = joints[joint].node;
                position += matrices[joint].transform_point3(local) * f64::from(weight);
                skin.is_mesh_node[node] &= weight == 1.0;
                skin.is_weighted[node] |= weight >= LEAST_WEIGHT;
                if rank == 0 || (rank == 1 && weight >= LEAST_WEIGHT) {
                    nodes[rank] = Some(node);
                }
            }
            let owner = nodes[0].filter(|_| position.is_finite());
            placed.push(owner.map(|owner| (owner, Point { position, second: nodes[1].unwrap_or(owner) })));
        }
        placed.iter().flatten().for_each(|&(owner, point)| skin.points[owner].push(point));
        skin.spread_points(&placed, &mesh.indices);
        skin.is_mesh_node.iter_mut().zip(&skin.is_weighted).for_each(|(is_mesh, is_weighted)| *is_mesh &= is_weighted);
        Ok(placed.iter().any(Option::is_some).then_some(skin))
    }

    fn spread_points(&mut self, vertices: &[Option<(usize, Point)>], indices: &[u32]) {
        /// The steps of the R2 sequence, which covers a square evenly.
        const STEPS: [f64; 2] = [0.754_877_666_246_692_7, 0.569_840_290_998_053_2];

        let triangle = |corners: &[u32]| {
            let corners =
                [vertices[corners[0] as usize]?, vertices[corners[1] as usize]?, vertices[corners[2] as usize]?];
            let [a, b, c] = corners.map(|(_, point)| point.position);
            Some(((b - a).cross(c - a).length(), corners))
        };
        let triangles = || indices.chunks_exact(3).filter_map(triangle);
        let density = SPREAD_POINTS / triangles().map(|(area, _)| area).sum::<f64>();
        if !density.is_normal() {
            return;
        }
        let mut due = 0.0;
        let mut made = 0.0;
        for (area, corners) in triangles() {
            due += area * density;
            while made + 1.0 <= due {
                made += 1.0;
                let [u, v] = STEPS.map(|step| (step * made).fract());
                let shares =
                    if u + v > 1.0 { DVec3::new(1.0 - u, 1.0 - v, u + v - 1.0) } else { DVec3::new(u, v, 1.0 - u - v) };
                let position = (0..3).map(|corner| corners[corner].1.position * shares[corner]).sum();
                let (owner, nearest) = corners[shares.max_position()];
                self.points[owner].push(Point { position, ..nearest });
            }
        }
    }
}

fn influences(vertex: &Vertex) -> impl Iterator<Item = (usize, f32)> {
    vertex.joints.into_iter().map(|joint| joint as usize).zip(vertex.weights).filter(|&(_, weight)| weight > 0.0)
}

fn check_indices(mesh: &Mesh, joints: usize) -> Result<()> {
    if let Some(vertex) = mesh.vertices.iter().position(|vertex| influences(vertex).any(|(joint, _)| joint >= joints)) {
        let cause = "its joint is not among the description's: pass the description that the mesh was loaded with";
        return Err(invalid(format!("mesh, vertex {vertex}"), cause));
    }
    match mesh.indices.iter().position(|&vertex| vertex as usize >= mesh.vertices.len()) {
        Some(index) => Err(invalid(format!("mesh, index {index}"), "there is no such vertex")),
        None => Ok(()),
    }
}

fn inverse_bind(joint: &SkinJoint) -> DAffine3 {
    DAffine3::from_cols_array_2d(&[0, 1, 2, 3].map(|column| joint.inverse_bind.map(|row| row[column].into())))
}
