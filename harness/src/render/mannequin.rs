//! A mesh of bones and colliders, for a model that has no mesh of its own.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Affine3A, Mat4, Quat, Vec3};
use tassel::Rig;
use tassel::description::{Description, HumanBone, Shape, SkinJoint};
use tassel::import::mesh::{Alpha, Material, Mesh, Part, Vertex};

use super::rest::{lineage, rest_world};

const BONE: [f32; 4] = [0.25, 0.28, 0.36, 1.0];
const COLLIDER: [f32; 4] = [0.8, 0.72, 0.62, 1.0];
/// Planes and shapes that hold bones inside would hide them.
const CLEAR_COLLIDER: [f32; 4] = [0.2, 0.4, 0.9, 0.2];
/// For the chains that hang from one node.
const CHAINS: [[f32; 4]; 4] =
    [[0.9, 0.2, 0.05, 1.0], [0.03, 0.4, 0.6, 1.0], [0.7, 0.06, 0.25, 1.0], [0.9, 0.55, 0.04, 1.0]];

/// The mesh for `rig`, and its description with the skin joints that the mesh needs. Compile that in its place.
pub fn mannequin(rig: &Rig) -> (Mesh, Description) {
    let mut description = rig.description().clone();
    let worlds: Vec<Affine3A> = (0..description.nodes.len()).map(|node| rest_world(&description, node)).collect();
    // Shapes are built where they stand at rest, which is where radii are metres.
    let inverse_bind = |(node, world): (usize, &Affine3A)| {
        let rows = Mat4::from(Some(world.inverse()).filter(Affine3A::is_finite).unwrap_or_default()).transpose();
        SkinJoint::new(node, [rows.x_axis, rows.y_axis, rows.z_axis].map(Into::into))
    };
    let first_joint = description.skin_joints.len() as u32;
    description.skin_joints.extend(worlds.iter().enumerate().map(inverse_bind));

    let at = |node: usize, local: [f32; 3]| worlds[node].transform_point3(local.into());
    let tails: Vec<(usize, Vec3)> = rig.joints().map(|(node, tail)| (node, at(node, tail))).collect();
    let places = (0..worlds.len()).map(|node| at(node, [0.0; 3])).chain(tails.iter().map(|&(_, tail)| tail));
    let (low, high) = places.fold((Vec3::MAX, Vec3::MIN), |(low, high), place| (low.min(place), high.max(place)));
    let size = if low.distance(high).is_normal() { low.distance(high) } else { 1.0 };

    let mut mesh = Mesh::default();
    let mut swings = vec![false; worlds.len()];
    tails.iter().for_each(|&(node, _)| swings[node] = true);
    let mut anchors = Vec::new();
    for &(node, tail) in &tails {
        let anchor = lineage(&description, node).find(|&above| !swings[above]);
        let group = anchors.iter().position(|&known| known == anchor).unwrap_or_else(|| {
            anchors.push(anchor);
            anchors.len() - 1
        });
        capsule(&mut mesh, node, [at(node, [0.0; 3]), tail], [0.008 * size, 0.005 * size], CHAINS[group % 4], 8);
    }
    let hips = description.humanoid.get(HumanBone::Hips);
    let above_hips: Vec<usize> = hips.into_iter().flat_map(|hips| lineage(&description, hips).skip(1)).collect();
    for (child, node) in description.nodes.iter().enumerate() {
        let parent = node.parent.unwrap_or(child);
        let ends = [parent, child].map(|node| at(node, [0.0; 3]));
        let radius = (0.15 * ends[0].distance(ends[1])).clamp(0.002 * size, 0.01 * size);
        if !swings[parent] && !swings[child] && !above_hips.contains(&parent) {
            capsule(&mut mesh, parent, ends, [radius, 0.5 * radius], BONE, 8);
        }
    }
    for is_clear in [false, true] {
        let start = mesh.parts.last().map_or(0, |part| part.indices.end);
        for collider in description.colliders.iter().filter(|collider| collider.enabled && !collider.editor_only) {
            let node = collider.node;
            let color = if is_clear { CLEAR_COLLIDER } else { COLLIDER };
            let (ends, radii) = match collider.shape {
                Shape::Sphere { center, radius } if collider.inside == is_clear => ([center; 2], [radius; 2]),
                Shape::Capsule { start, end, radius } if collider.inside == is_clear => ([start, end], [radius; 2]),
                Shape::TaperedCapsule { start, end, start_radius, end_radius } if collider.inside == is_clear => {
                    ([start, end], [start_radius.max(0.0), end_radius.max(0.0)])
                }
                Shape::Plane { point, normal } if is_clear => {
                    let normal = worlds[node].matrix3.inverse().transpose() * Vec3::from(normal);
                    disc(&mut mesh, node, at(node, point), normal, 0.5 * size);
                    continue;
                }
                _ => continue,
            };
            capsule(&mut mesh, node, ends.map(|end| at(node, end)), radii, color, 24);
        }
        let mut material = Material::default();
        material.alpha = if is_clear { Alpha::Blend } else { Alpha::Opaque };
        mesh.parts.push(Part::new(start..mesh.indices.len() as u32, material));
    }
    mesh.vertices.iter_mut().for_each(|vertex| vertex.joints = vertex.joints.map(|node| first_joint + node));
    (mesh, description)
}

/// A ring of a shape that is turned about an axis: its centre and radius, and how far its normals tip along the axis.
type Ring = (Vec3, f32, f32);

fn capsule(mesh: &mut Mesh, node: usize, ends: [Vec3; 2], radii: [f32; 2], color: [f32; 4], sides: u32) {
    let axis = (ends[1] - ends[0]).normalize_or(Vec3::Y);
    let steps = sides / 4;
    // The side touches both balls at this latitude. At a pole, one ball holds the other.
    let rim = ((radii[0] - radii[1]) / ends[0].distance(ends[1]).max(f32::MIN_POSITIVE)).clamp(-1.0, 1.0).asin();
    let ring = |(end, step): (usize, u32)| {
        let [from, to] = [[-FRAC_PI_2, rim], [rim, FRAC_PI_2]][end];
        let latitude = from + (to - from) * (step as f32 / steps as f32);
        (ends[end] + axis * radii[end] * latitude.sin(), radii[end] * latitude.cos(), latitude)
    };
    let rings: Vec<Ring> = (0..2).flat_map(|end| (0..=steps).map(move |step| (end, step))).map(ring).collect();
    lathe(mesh, node, axis, &rings, color, sides);
}

fn disc(mesh: &mut Mesh, node: usize, center: Vec3, normal: Vec3, radius: f32) {
    for axis in [normal, -normal].map(|normal| normal.normalize_or(Vec3::Y)) {
        lathe(mesh, node, axis, &[(center, radius, FRAC_PI_2), (center, 0.0, FRAC_PI_2)], CLEAR_COLLIDER, 32);
    }
}

fn lathe(mesh: &mut Mesh, node: usize, axis: Vec3, rings: &[Ring], color: [f32; 4], sides: u32) {
    let first = mesh.vertices.len() as u32;
    let across = axis.any_orthonormal_vector();
    for &(center, radius, latitude) in rings {
        for side in 0..sides {
            let outward = Quat::from_axis_angle(axis, TAU * side as f32 / sides as f32) * across;
            mesh.vertices.push(Vertex {
                position: (center + outward * radius).into(),
                normal: (outward * latitude.cos() + axis * latitude.sin()).into(),
                uv: [0.0; 2],
                color,
                joints: [node as u32; 4],
                weights: [1.0, 0.0, 0.0, 0.0],
            });
        }
    }
    for ring in (0..rings.len() as u32 - 1).map(|ring| first + ring * sides) {
        for (here, next) in (0..sides).map(|side| (ring + side, ring + (side + 1) % sides)) {
            mesh.indices.extend([here, next, next + sides, here, next + sides, here + sides]);
        }
    }
}
