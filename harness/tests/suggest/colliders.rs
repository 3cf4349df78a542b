//! The colliders that are proposed, and what they do to chains at rest.

use std::f32::consts::TAU;

use glam::Vec3;
use tassel::Transform;
use tassel::description::HumanBone::*;
use tassel::description::{Collider, Description, Shape, SkinJoint};
use tassel::import::mesh::{Mesh, Vertex};
use tassel::procedural::{self, Chains};

use super::figure::{bare, dressed, drift_at_rest, hang, kinds, rest_matrix, suggested, without_mesh};

/// Skins an upright tube to `node`. Each ring is a height and a radius, round a point that is local to the node.
fn add_tube(description: &mut Description, mesh: &mut Mesh, node: usize, center: Vec3, rings: &[(f32, f32)]) {
    const SIDES: u32 = 16;
    let origin = rest_matrix(description, node).translation.as_vec3();
    let inverse_bind = [0, 1, 2].map(|axis| Vec3::AXES[axis].extend(-origin[axis]).to_array());
    description.skin_joints.push(SkinJoint::new(node, inverse_bind));
    let joints = [description.skin_joints.len() as u32 - 1; 4];
    for (ring, &(height, radius)) in rings.iter().enumerate() {
        let first = mesh.vertices.len() as u32;
        for side in 0..SIDES {
            let (sine, cosine) = (TAU * side as f32 / SIDES as f32).sin_cos();
            let position = (origin + center + Vec3::new(radius * sine, height, radius * cosine)).to_array();
            mesh.vertices.push(Vertex { position, joints, weights: [1.0, 0.0, 0.0, 0.0], ..Vertex::default() });
            if ring > 0 {
                let [here, next] = [first + side, first + (side + 1) % SIDES];
                mesh.indices.extend([here, next, here - SIDES, next, next - SIDES, here - SIDES]);
            }
        }
    }
}

fn shape(description: &Description, name: &str) -> Shape {
    description.colliders.iter().find(|collider| collider.name == name).unwrap().shape
}

#[test]
fn colliders_fit_the_body_and_not_what_hangs_or_sticks_out_from_it() {
    let mut description = bare();
    let mut mesh = Mesh::default();
    let [head, thigh] = [Head, LeftUpperLeg].map(|bone| description.humanoid.get(bone).unwrap());
    let ball: Vec<_> = (0..=12)
        .map(|ring| (TAU * ring as f32 / 24.0).sin_cos())
        .map(|(sine, cosine)| (0.14 * cosine, 0.14 * sine))
        .collect();
    add_tube(&mut description, &mut mesh, head, Vec3::new(0.0, 0.12, 0.02), &ball);
    add_tube(&mut description, &mut mesh, head, Vec3::new(0.05, 0.2, 0.0), &[(0.0, 0.02), (0.3, 0.0)]);
    // As coarse as a mesh can be: it has no vertex between the joints.
    add_tube(&mut description, &mut mesh, thigh, Vec3::new(0.01, 0.0, 0.0), &[(0.0, 0.1), (-0.39, 0.06)]);
    let hair = hang(&mut description, "Hair", Head, [0.0, 0.15, -0.2], [0.0, -0.1, 0.0]);
    add_tube(&mut description, &mut mesh, hair, Vec3::new(0.0, 0.0, 0.2), &[(0.1, 0.2), (-0.3, 0.2)]);

    let result = suggested(&description, &mesh).description;
    let Shape::Sphere { center, radius } = shape(&result, "head") else { panic!() };
    assert!(
        Vec3::from(center).distance(Vec3::new(0.0, 0.12, 0.02)) < 0.006 && (radius - 0.14).abs() < 0.004,
        "{center:?} {radius}"
    );
    // It starts a fifth of the way down.
    let Shape::TaperedCapsule { start, end, start_radius, end_radius } = shape(&result, "thigh.L") else { panic!() };
    assert!(
        Vec3::from(start).distance(Vec3::new(0.01, -0.078, 0.0)) < 0.003 && (end[1] + 0.39).abs() < 0.003,
        "{start:?} {end:?}"
    );
    assert!((start_radius - 0.092).abs() < 0.005 && (end_radius - 0.06).abs() < 0.005, "{start_radius} {end_radius}");
}

#[test]
fn a_mesh_gives_the_last_bone_its_length_and_tells_bones_from_meshes() {
    let mut description = bare();
    let mut mesh = Mesh::default();
    let head = description.humanoid.get(Head);
    let [lock, object] = ["Hair_L", "Hair_R"]
        .map(|name| description.add_node(name, head, Transform::from_translation([0.12, 0.1, 0.0])));
    add_tube(&mut description, &mut mesh, lock, Vec3::ZERO, &[(0.0, 0.01), (-0.2, 0.01)]);
    add_tube(&mut description, &mut mesh, object, Vec3::ZERO, &[(0.0, 0.01), (-0.2, 0.01)]);
    description.skin_joints[1].inverse_bind = Vec3::AXES.map(|axis| axis.extend(0.0).to_array());
    hang(&mut description, "Unused hair", Head, [0.0, 0.15, -0.2], [0.0, -0.1, 0.0]);

    let suggestion = suggested(&description, &mesh);
    assert!(kinds(&suggestion).into_keys().eq([lock]));
    let endpoint = suggestion.description.physbones[0].endpoint;
    assert!(Vec3::from(endpoint).distance(Vec3::new(0.0, -0.19, 0.0)) < 0.015, "{endpoint:?}");
}

#[test]
fn own_colliders_are_used_where_they_cover_a_part() {
    let mut description = dressed();
    let head = description.humanoid.get(Head).unwrap();
    let skull = description.add_collider(Collider::new(head, Shape::Sphere { center: [0.0, 0.08, 0.0], radius: 0.08 }));
    let mut badge = Collider::new(
        description.humanoid.get(Chest).unwrap(),
        Shape::Sphere { center: [0.0, 0.1, 0.1], radius: 0.01 },
    );
    badge.name = "chest".into();
    description.add_collider(badge);

    let result = without_mesh(&description).description;
    assert_eq!(result.colliders[..2], description.colliders);
    assert_eq!(result.colliders.iter().filter(|collider| collider.node == head).count(), 1);
    assert!(matches!(shape(&result, "chest.2"), Shape::Capsule { .. }));
    let mut hair = result.physbones.iter().filter(|bone| bone.name.starts_with("Hair")).peekable();
    assert!(hair.peek().is_some() && hair.all(|bone| bone.colliders.contains(&skull)));
}

#[test]
fn nothing_is_pushed_at_rest_however_close_it_lies() {
    let mut description = bare();
    let snug = hang(&mut description, "Hair", Head, [0.0, 0.15, -0.075], [0.0, -0.03, 0.0]);
    let buried = hang(&mut description, "Hair", Head, [0.0, 0.15, -0.03], [0.0, -0.03, 0.0]);
    for strand in 0..12 {
        let (sine, cosine) = (TAU * strand as f32 / 12.0).sin_cos();
        hang(&mut description, "Skirt", Hips, [0.16 * sine, 0.0, 0.11 * cosine], [0.0, -0.1, 0.0]);
    }
    let result = without_mesh(&description).description;
    let lists = |root: usize, name: &str| {
        let bone = result.physbones.iter().find(|bone| bone.root == root).unwrap();
        bone.colliders.iter().any(|&collider| result.colliders[collider].name == name)
    };
    assert!(lists(snug, "head") && !lists(buried, "head") && lists(buried + 4, "thigh.L"));
    assert_eq!(result.sheets.len(), 1);
    let drift = drift_at_rest(&result);
    assert!(drift < 0.001, "{drift}");
}

#[test]
fn a_skirt_that_has_chains_still_gets_its_sheet() {
    let description = procedural::avatar(3, Chains::Springs);
    let result = without_mesh(&description).description;
    assert_eq!((result.physbones.len(), result.sheets.len()), (0, 1));
}
