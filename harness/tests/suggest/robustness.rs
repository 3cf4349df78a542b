//! Odd, huge and damaged models.

use glam::{Quat, Vec3};
use tassel::Transform;
use tassel::description::HumanBone::Head;
use tassel::description::{Description, Shape};
use tassel::import::mesh::{Mesh, Vertex};
use tassel::suggest::suggest;

use super::figure::{bare, dressed, drift_at_rest, hang, kinds, place, rest_matrix, without_mesh};

#[test]
fn the_armatures_units_and_facing_change_nothing() {
    let plain = without_mesh(&dressed());
    for (scale, turn) in [([100.0; 3], 0.0), ([0.01; 3], 2.0), ([-1.0, 1.0, 1.0], 3.0)] {
        let mut description = dressed();
        description.nodes[0].rest.scale = scale;
        description.nodes[0].rest.rotation = Quat::from_rotation_y(turn).to_array();
        for node in &mut description.nodes[1..] {
            node.rest.translation = node.rest.translation.map(|part| part / scale[1]);
        }
        let odd = without_mesh(&description);
        assert_eq!(odd.description.physbones, plain.description.physbones, "{scale:?}");
        let Shape::Sphere { center, radius } = odd.description.colliders[0].shape else { panic!() };
        let center = place(rest_matrix(&description, odd.description.colliders[0].node), center);
        let Shape::Sphere { radius: plain_radius, .. } = plain.description.colliders[0].shape else { panic!() };
        assert!((center.y - 1.535).abs() < 0.01 && radius == plain_radius, "{center} {radius}");
        let drift = drift_at_rest(&odd.description);
        assert!(drift < 0.005, "{drift}");
    }
}

#[test]
fn a_giant_and_a_doll_get_the_same_feel_at_their_own_size() {
    let plain = without_mesh(&dressed());
    for scale in [100.0, 0.01] {
        let mut description = dressed();
        description.nodes[0].rest.scale = [scale; 3];
        let scaled = without_mesh(&description);
        assert_eq!(kinds(&scaled), kinds(&plain));
        for (bone, plain) in scaled.description.physbones.iter().zip(&plain.description.physbones) {
            assert_eq!((&bone.pull, &bone.immobile), (&plain.pull, &plain.immobile));
            assert!((bone.radius.value / scale - plain.radius.value).abs() < 0.003, "{}", bone.name);
        }
        assert!(drift_at_rest(&scaled.description) < 0.005 * f64::from(scale));
    }
}

#[test]
fn empty_and_collapsed_models_get_nothing() {
    let mut collapsed = dressed();
    collapsed.nodes[0].rest.scale = [0.0; 3];
    let mut heaped = dressed();
    heaped.nodes.iter_mut().for_each(|node| node.rest = Transform::IDENTITY);
    for description in [Description::default(), collapsed, heaped] {
        let suggestion = suggest(&description, &Mesh::default()).unwrap();
        assert!(suggestion.description == description && suggestion.reasons.heading[0] == "Nothing is proposed.");
    }
}

#[test]
fn a_mesh_of_another_model_is_an_error() {
    let mut mesh = Mesh::default();
    mesh.indices.extend([0, 0, 0]);
    assert!(suggest(&bare(), &mesh).unwrap_err().to_string().starts_with("mesh, index 0: "));
    mesh.vertices.push(Vertex { position: Vec3::NAN.to_array(), weights: [1.0, 0.0, 0.0, 0.0], ..Vertex::default() });
    assert!(suggest(&bare(), &mesh).unwrap_err().to_string().starts_with("mesh, vertex 0: "));
}

#[test]
fn sixty_thousand_nodes_get_no_more_chains_than_a_rig_may_have() {
    let mut description = bare();
    for _ in 0..15_000 {
        hang(&mut description, "hair", Head, [0.0, 0.15, -0.12], [0.0, -0.02, 0.0]);
    }
    let suggestion = suggest(&description, &Mesh::default()).unwrap();
    assert_eq!(suggestion.description.physbones.len(), 1024);
    assert!(suggestion.reasons.heading.iter().any(|line| line.contains("too many") && line.len() < 200));
}
