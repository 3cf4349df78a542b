//! A mesh's polygons, as triangles.

use std::collections::HashMap;

use glam::{Affine2, DAffine3, DVec3, Vec2, Vec3};
use tassel_model::check::LARGEST;

use crate::Result;
use crate::fbx::skeleton::vector;
use crate::mesh_builder::types::Vertex;
use crate::mesh_builder::{Builder, Triangles};

/// Cutting a polygon up may take the square of its corners. This is the most for all of a file's large ones.
pub(super) const MAX_CLIPPING: usize = 1 << 26;
/// A polygon with more corners is large.
const FEW_CORNERS: usize = 16;

/// A mesh may have several skins. As in ufbx's own evaluation, one counts.
pub(super) fn skin_of(mesh: &ufbx::Mesh) -> Option<&ufbx::SkinDeformer> {
    mesh.skin_deformers.into_iter().find(|skin| !skin.clusters.is_empty())
}

pub(super) struct Polygons<'a> {
    pub mesh: &'a ufbx::Mesh,
    pub skin: Option<&'a ufbx::SkinDeformer>,
    /// For the positions.
    pub transform: DAffine3,
    pub uvs: &'a ufbx::VertexVec2,
    pub uv_transform: Affine2,
}

impl Polygons<'_> {
    /// The triangles of `part`, and how many of its polygons give none.
    pub fn triangles(
        &self,
        part: &ufbx::MeshPart,
        clipping_left: &mut usize,
        builder: &Builder,
    ) -> Result<(Triangles, usize)> {
        let is_mirrored = self.transform.matrix3.determinant() < 0.0;
        let normal_matrix = self.transform.matrix3.inverse().transpose();
        let mut triangles = Triangles::default();
        let mut known = HashMap::new();
        let mut corners = Vec::new();
        let mut left_out = 0;
        for &face in part.face_indices.iter().filter_map(|&face| self.mesh.faces.get(face as usize)) {
            if !self.is_usable(face, clipping_left) {
                left_out += 1;
                continue;
            }
            let count = ufbx::triangulate_face_vec(&mut corners, self.mesh, face) as usize;
            for &[a, b, c] in corners.as_chunks().0.iter().take(count) {
                let triangle = if is_mirrored { [a, c, b] } else { [a, b, c] }.map(|corner| corner as usize);
                let [a, b, c] = triangle.map(|corner| self.position(corner));
                let flat = (b - a).cross(c - a).normalize_or(DVec3::Y);
                for (corner, position) in triangle.into_iter().zip([a, b, c]) {
                    let normal = (normal_matrix * self.normal(corner)).normalize_or(flat).as_vec3();
                    let uv = self.uv(corner);
                    let point = self.mesh.vertex_indices[corner];
                    // A file repeats a point's normal for each polygon, so corners are compared by value.
                    let key = (point, normal.to_array().map(f32::to_bits), uv.to_array().map(f32::to_bits));
                    triangles.indices.push(*known.entry(key).or_insert_with(|| {
                        triangles.vertices.push(self.vertex(point, position.as_vec3(), normal, uv));
                        triangles.vertices.len() as u32 - 1
                    }));
                }
            }
            builder.check_room(triangles.vertices.len(), triangles.indices.len())?;
        }
        Ok((triangles, left_out))
    }

    fn is_usable(&self, face: ufbx::Face, clipping_left: &mut usize) -> bool {
        let first = face.index_begin as usize;
        let count = face.num_indices as usize;
        let clipping = if count > FEW_CORNERS { count.saturating_mul(count) } else { 0 };
        let fits = |corner| self.position(corner).abs().cmple(DVec3::splat(LARGEST.into())).all();
        let is_usable = count >= 3 && clipping <= *clipping_left && (first..first + count).all(fits);
        *clipping_left -= if is_usable { clipping } else { 0 };
        is_usable
    }

    /// Not a number if the corner has none.
    fn position(&self, corner: usize) -> DVec3 {
        let point = lookup(&self.mesh.vertices, &self.mesh.vertex_indices, corner);
        point.map_or(DVec3::NAN, |point| self.transform.transform_point3(vector(point)))
    }

    fn normal(&self, corner: usize) -> DVec3 {
        let normals = &self.mesh.vertex_normal;
        lookup(&normals.values, &normals.indices, corner).map_or(DVec3::ZERO, vector)
    }

    fn uv(&self, corner: usize) -> Vec2 {
        let stored = lookup(&self.uvs.values, &self.uvs.indices, corner);
        let uv = stored.map(|uv| self.uv_transform.transform_point2(Vec2::new(uv.x as f32, uv.y as f32)));
        uv.filter(|uv| uv.is_finite()).map_or(Vec2::ZERO, |uv| Vec2::new(uv.x, 1.0 - uv.y))
    }

    fn vertex(&self, point: u32, position: Vec3, normal: Vec3, uv: Vec2) -> Vertex {
        let (joints, weights) = self.skin.map(|skin| heaviest(skin, point)).unwrap_or_default();
        Vertex { position: position.into(), normal: normal.into(), uv: uv.into(), color: [1.0; 4], joints, weights }
    }
}

fn lookup<T: Copy>(values: &[T], indices: &[u32], corner: usize) -> Option<T> {
    values.get(*indices.get(corner)? as usize).copied()
}

/// A point's four heaviest clusters, with weights that add up to 1 or are all 0.
fn heaviest(skin: &ufbx::SkinDeformer, point: u32) -> ([u32; 4], [f32; 4]) {
    let Some(run) = skin.vertices.get(point as usize) else { return Default::default() };
    // ufbx lists the heaviest first, and only those above 0.
    let influences = skin.weights.iter().skip(run.weight_begin as usize).take(run.num_weights.min(4) as usize);
    let mut joints = [0; 4];
    let mut weights = [0.0; 4];
    for (slot, influence) in influences.enumerate() {
        joints[slot] = influence.cluster_index;
        weights[slot] = influence.weight.min(LARGEST.into());
    }
    let total = weights.iter().sum::<f64>();
    (joints, weights.map(|weight| if total > 0.0 { (weight / total) as f32 } else { 0.0 }))
}
