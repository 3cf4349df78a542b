//! One bone and what hangs from it, as a camera's subject.

use anyhow::Result;
use glam::{DVec3, DVec4, Vec3};
use tassel::import::mesh::Mesh;
use tassel::import::setup::find_node;
use tassel::{AvatarId, Rig, World};

use crate::render::extent::{Bounds, Extent};
use crate::render::rest::branch;

/// The least of the model that is shown, as a share of its size. A bone may be a mere point.
const LEAST: f32 = 0.1;

pub struct Focus {
    node: usize,
    /// Each node from there down with its origin, and each that swings with its tail.
    points: Vec<(usize, [f32; 3])>,
    /// Of the vertices that those nodes move most.
    extent: Extent,
}

impl Focus {
    pub fn new(name: &str, rig: &Rig, mesh: &Mesh) -> Result<Self> {
        let description = rig.description();
        let node = find_node(description, name)?;
        let is_shown = branch(description, |other| other == node);
        let origins = (0..is_shown.len()).map(|node| (node, [0.0; 3]));
        let points = origins.chain(rig.joints()).filter(|&(node, _)| is_shown[node]).collect();
        let extent = Extent::of(mesh, |joint| is_shown[description.skin_joints[joint].node]);
        Ok(Self { node, points, extent })
    }

    /// Widens `ranges`, which has a box for each point of the subject as seen from the bone, by the last step.
    /// Returns where the bone is.
    pub fn measure(&self, world: &mut World, avatar: AvatarId, ranges: &mut Vec<Bounds>) -> tassel::Result<Vec3> {
        let mut points = self.extent.corners(world, avatar)?;
        let results = world.wait()?;
        let place = |node: usize, local: [f32; 3]| -> tassel::Result<Vec3> {
            let local = Vec3::from(local).as_dvec3().extend(1.0);
            Ok(DVec3::from(results.node_matrix(avatar, node)?.map(|row| DVec4::from(row).dot(local))).as_vec3())
        };
        for &(node, local) in &self.points {
            points.push(place(node, local)?);
        }
        let anchor = place(self.node, [0.0; 3])?;
        ranges.resize(points.len(), Bounds::EMPTY);
        ranges.iter_mut().zip(points).for_each(|(range, point)| *range = range.with(point - anchor));
        Ok(anchor)
    }
}

/// What is shown round the middle of `ranges`, however small they are.
pub fn surroundings(ranges: &[Bounds], model_size: f32) -> Bounds {
    let Bounds(low, high) = ranges.iter().copied().fold(Bounds::EMPTY, Bounds::joined);
    let middle = (low + high) / 2.0;
    Bounds(middle - LEAST * model_size / 2.0, middle + LEAST * model_size / 2.0)
}
