//! Where a skinned mesh is, without skinning each of its vertices.

use glam::{BVec3, DVec3, Vec3, Vec4};
use tassel::import::mesh::Mesh;
use tassel::{AvatarId, World};

/// The lowest and highest corner of a box.
#[derive(Clone, Copy)]
pub struct Bounds(pub Vec3, pub Vec3);

impl Bounds {
    pub const EMPTY: Self = Self(Vec3::INFINITY, Vec3::NEG_INFINITY);

    pub fn with(self, point: Vec3) -> Self {
        if point.is_finite() { Self(self.0.min(point), self.1.max(point)) } else { self }
    }

    pub fn joined(self, other: Self) -> Self {
        self.with(other.0).with(other.1)
    }

    pub fn longest_side(self) -> f32 {
        (self.1 - self.0).max_element()
    }

    pub fn corners(self) -> impl Iterator<Item = Vec3> {
        (0..8).map(move |bits| Vec3::select(BVec3::new(bits & 1 > 0, bits & 2 > 0, bits & 4 > 0), self.0, self.1))
    }
}

/// For each joint, a box round the vertices that it moves most, if there are any.
pub struct Extent(Vec<Option<Bounds>>);

impl Extent {
    /// Of the skin joints that count.
    pub fn of(mesh: &Mesh, counts: impl Fn(usize) -> bool) -> Self {
        let joints = mesh.vertices.iter().map(|vertex| vertex.joints[0] as usize + 1).max().unwrap_or(0);
        let mut boxes = vec![None; joints];
        for vertex in mesh.vertices.iter().filter(|vertex| counts(vertex.joints[0] as usize)) {
            let bounds = boxes[vertex.joints[0] as usize].get_or_insert(Bounds::EMPTY);
            *bounds = bounds.with(vertex.position.into());
        }
        Self(boxes)
    }

    /// A box round an avatar's mesh after the last step. On a GPU this waits for the device.
    pub fn in_world(&self, world: &mut World, avatar: AvatarId) -> tassel::Result<Bounds> {
        Ok(self.corners(world, avatar)?.into_iter().fold(Bounds::EMPTY, Bounds::with))
    }

    /// The corners of its boxes in the world, in an order that does not change.
    pub fn corners(&self, world: &mut World, avatar: AvatarId) -> tassel::Result<Vec<Vec3>> {
        let placement = world.placement(avatar)?;
        let matrices = world.skinning_matrices(avatar)?;
        let boxes = self.0.iter().zip(matrices).filter_map(|(bounds, matrix)| Some((bounds.as_ref()?, matrix)));
        let corners = boxes.flat_map(|(bounds, matrix)| {
            let rows = matrix.map(Vec4::from);
            bounds.corners().map(move |corner| rows.map(|row| f64::from(row.dot(corner.extend(1.0)))))
        });
        Ok(corners.map(|corner| DVec3::from(placement.transform_point(corner)).as_vec3()).collect())
    }
}
