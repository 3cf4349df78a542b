//! A few bad vertices cost their own triangles, and nothing else.

use serde_json::json;

use super::document::Document;
use super::fbx_text::{Drawn, array, draw_bytes, dressed};
use super::support::{assert_warned, has_no_nan};

/// A ribbon of eight triangles, 1 m long, on two joints. Its vertex 4 is in three of them.
struct Ribbon {
    positions: Vec<f32>,
    normals: Vec<f32>,
    uvs: Vec<f32>,
    joints: Vec<u8>,
    weights: Vec<f32>,
    indices: Vec<u8>,
}

fn ribbon(change: impl FnOnce(&mut Ribbon)) -> Document {
    let mut ribbon = Ribbon {
        positions: (0..10_u8)
            .flat_map(|index| [0.1 * f32::from(index % 2), -0.25 * f32::from(index / 2), 0.0])
            .collect(),
        normals: [0.0, 0.0, 1.0].repeat(10),
        uvs: vec![0.5; 20],
        joints: [0, 1, 0, 0].repeat(10),
        weights: [0.5, 0.5, 0.0, 0.0].repeat(10),
        indices: (0..8).flat_map(|first| [first, first + 1, first + 2]).collect(),
    };
    change(&mut ribbon);
    let mut document = Document::dressed();
    let attributes = json!({
        "POSITION": document.floats("VEC3", &ribbon.positions),
        "NORMAL": document.floats("VEC3", &ribbon.normals),
        "TEXCOORD_0": document.floats("VEC2", &ribbon.uvs),
        "JOINTS_0": document.accessor("VEC4", 5121, 10, &ribbon.joints),
        "WEIGHTS_0": document.floats("VEC4", &ribbon.weights),
    });
    let indices = document.accessor("SCALAR", 5121, 24, &ribbon.indices);
    document.with("/meshes/0/primitives/0", json!({ "attributes": attributes, "indices": indices }))
}

fn drawn(document: &Document) -> Drawn {
    draw_bytes(document.glb()).unwrap()
}

#[test]
fn a_bad_vertex_is_left_out_with_its_triangles_which_are_counted() {
    let cases: [(fn(&mut Ribbon), _); 12] = [
        (|ribbon| ribbon.positions[12] = f32::NAN, "not finite"),
        (|ribbon| ribbon.positions[13] = f32::NEG_INFINITY, "not finite"),
        (|ribbon| ribbon.positions[14] = 3e38, "not finite"),
        (|ribbon| ribbon.normals[12] = f32::NAN, "not finite"),
        (|ribbon| ribbon.uvs[8] = f32::INFINITY, "not finite"),
        (|ribbon| ribbon.weights[18] = f32::NAN, "not finite"),
        (|ribbon| ribbon.weights[16] = f32::INFINITY, "not finite"),
        (|ribbon| ribbon.weights[16..20].fill(0.0), "no weights"),
        (|ribbon| ribbon.joints[17] = 2, "joint is not in the skin"),
        (|ribbon| ribbon.indices.iter_mut().filter(|index| **index == 4).for_each(|index| *index = 10), "index is out"),
        (|ribbon| ribbon.positions[12] = 1000.0, "far from the rest"),
        (|ribbon| ribbon.positions[13] = -20.0, "far from the rest"),
    ];
    let whole = drawn(&ribbon(|_| {})).mesh;
    assert_eq!((whole.indices.len(), whole.warnings.len()), (24, 0));
    let corners =
        |mesh: &tassel_import::mesh::Mesh| Vec::from_iter(mesh.indices.iter().map(|&at| mesh.vertices[at as usize]));
    let wanted = [&corners(&whole)[..6], &corners(&whole)[15..]].concat();
    for (damage, why) in cases {
        let mesh = drawn(&ribbon(damage)).mesh;
        assert_warned(&mesh.warnings, &["meshes[0]: 3 of its triangles", why]);
        assert_eq!(
            (corners(&mesh), mesh.vertices.len(), &mesh.parts[0].indices),
            (wanted.clone(), 9, &(0..15)),
            "{why}"
        );
    }
}

#[test]
fn strays_are_judged_by_the_models_own_size() {
    for scale in [1e-3, 1e3] {
        let scaled = |damage| {
            let document = ribbon(damage).with("/nodes/0/scale", json!([scale, scale, scale]));
            drawn(&document).mesh.indices.len()
        };
        let cases: [fn(&mut Ribbon); 2] = [|_| {}, |ribbon| ribbon.positions[12] = 1000.0];
        assert_eq!(cases.map(scaled), [24, 15]);
    }
}

#[test]
fn one_stray_does_not_hide_the_next() {
    let ladder =
        ribbon(|ribbon| [ribbon.positions[0], ribbon.positions[12], ribbon.positions[27]] = [6.0, 40.0, 300.0]);
    let mesh = drawn(&ladder).mesh;
    assert!(!mesh.indices.is_empty() && mesh.vertices.iter().all(|vertex| vertex.position[0] < 10.0));
}

#[test]
fn a_long_point_a_wide_ground_and_a_mesh_without_any_weights_are_kept() {
    let pointed = ribbon(|ribbon| ribbon.positions[28] = -4.0);
    let weightless = ribbon(|ribbon| ribbon.weights.fill(0.0));
    let mut grounded = ribbon(|_| {});
    let corners = grounded.floats("VEC3", &[0.0, -1.0, 0.0, 500.0, -1.0, 0.0, 0.0, -1.0, 500.0]);
    let ground = grounded.push("meshes", json!({ "primitives": [{ "attributes": { "POSITION": corners } }] }));
    for (document, corners) in [(pointed, 24), (weightless, 24), (grounded.with("/nodes/0/mesh", json!(ground)), 27)] {
        let mesh = drawn(&document).mesh;
        assert_eq!((mesh.indices.len(), mesh.warnings), (corners, vec![]));
    }
}

#[test]
fn a_mesh_of_only_bad_vertices_leaves_no_part() {
    let mesh = drawn(&ribbon(|ribbon| ribbon.positions.fill(f32::NAN))).mesh;
    assert_warned(&mesh.warnings, &["8 of its triangles"]);
    assert!(mesh.parts.is_empty() && mesh.vertices.is_empty());
}

#[test]
fn an_fbx_loses_the_triangles_of_a_stray_and_survives_weights_that_are_not_finite() {
    let stray = dressed().replace(&array("Vertices", "0,0,0,7,0,0,0,7,0"), &array("Vertices", "0,0,0,1e5,0,0,0,7,0"));
    let mesh = draw_bytes(stray).unwrap().mesh;
    assert_warned(&mesh.warnings, &["node \"Hat\": 1 of its triangles", "far from the rest"]);
    assert_eq!((mesh.parts.len(), mesh.vertices.len()), (2, 9));

    let odd = dressed().replace(&array("Weights", "1,1,1,1,1,1,1,1"), &array("Weights", "1,1.#IND,1.#INF,1,1,1,1,1"));
    let mesh = draw_bytes(odd).unwrap().mesh;
    assert!(mesh.indices.len() == 18 && has_no_nan(&mesh.vertices));
}
