//! Meshes for a renderer.

use glam::{DAffine3, DMat4, DVec3, Vec3};
use serde_json::{Value, json};
use tassel_core::description::Description;
use tassel_import::mesh::{self, Alpha, Mesh};
use tassel_import::{Options, Result, load};

use super::document::Document;
use super::support::{Folder, assert_near, assert_refused, assert_warned, corpus, corpus_files};

const PRIMITIVE: &str = "/meshes/0/primitives/0";

fn meshed(document: &Document) -> Result<(Mesh, Description)> {
    let mut description = document.load()?.description;
    Ok((mesh::load_bytes("memory", &document.glb(), &mut description, &Options::default())?, description))
}

fn with_primitive(key: &str, value: Value) -> Document {
    Document::dressed().with(&format!("{PRIMITIVE}/{key}"), value)
}

#[test]
fn joints_count_through_all_skins_and_weights_add_up_to_one() {
    let skins = json!([{ "joints": [0] }, { "joints": [1, 2] }]);
    let (mesh, description) =
        meshed(&Document::dressed().with("/skins", skins).with("/nodes/4/skin", json!(1))).unwrap();
    let vertex = mesh.vertices[1];
    assert_eq!((vertex.position, vertex.normal, vertex.uv), ([1.0, 0.0, 0.0], [0.0, 0.0, 1.0], [1.0, 0.0]));
    assert_eq!([0, 1].map(|slot| description.skin_joints[vertex.joints[slot] as usize].node), [2, 1]);
    assert_near(vertex.weights, [0.75, 0.25, 0.0, 0.0]);
    assert_eq!((mesh.indices, description.skin_joints.len()), (vec![0, 1, 2], 3));
}

#[test]
fn a_rigid_mesh_gets_one_skin_joint_however_often_it_is_loaded() {
    let document = Document::dressed().with("/nodes/3/mesh", json!(0));
    let (mesh, mut description) = meshed(&document).unwrap();
    assert_eq!(description.skin_joints.iter().map(|joint| joint.node).collect::<Vec<_>>(), [1, 2, 3]);
    assert!(mesh.vertices[..3].iter().all(|vertex| vertex.joints[0] == 2 && vertex.weights[0] == 1.0));
    assert_eq!(mesh::load_bytes("again", &document.glb(), &mut description, &Options::default()), Ok(mesh));
    assert_eq!(description.skin_joints.len(), 3);
}

#[test]
fn a_mirrored_rigid_mesh_keeps_its_front() {
    let mirrored = Document::dressed().with("/nodes/4", json!({ "mesh": 0, "scale": [-1, 1, 1] }));
    assert_eq!(meshed(&mirrored).unwrap().0.indices, [0, 2, 1]);
}

#[test]
fn strips_and_fans_without_normals_become_flat_triangles_that_face_one_way() {
    for (mode, corners) in
        [(5, [[0., 0.], [1., 0.], [0., 1.], [1., 1.]]), (6, [[0., 0.], [1., 0.], [1., 1.], [0., 1.]])]
    {
        let mut document = Document::dressed();
        let positions = document.floats("VEC3", corners.map(|[x, y]| [x, y, 0.0]).as_flattened());
        let primitive = json!({ "mode": mode, "attributes": { "POSITION": positions } });
        let (mesh, _) = meshed(&document.with(PRIMITIVE, primitive)).unwrap();
        assert_eq!(mesh.vertices.iter().map(|vertex| vertex.normal).collect::<Vec<_>>(), [[0.0, 0.0, 1.0]; 6]);
    }
}

fn textured(image: Value) -> Document {
    let texture =
        json!({ "index": 0, "extensions": { "KHR_texture_transform": { "offset": [0.5, 0], "scale": [2, 2] } } });
    let colour = json!({ "baseColorFactor": [1, 0.5, 0, 1], "baseColorTexture": texture });
    let material = json!({ "alphaMode": "MASK", "doubleSided": true, "pbrMetallicRoughness": colour });
    let document = with_primitive("material", json!(0)).with("/materials", json!([material]));
    document.with("/textures", json!([{ "source": 0 }])).with("/images", json!([image]))
}

#[test]
fn a_material_keeps_its_colour_alpha_sides_and_image() {
    let mut document = textured(json!({}));
    let view = document.view(b"picture");
    let (mesh, _) = meshed(&document.with("/images/0/bufferView", json!(view))).unwrap();
    let material = mesh.parts[0].material;
    assert_eq!((material.base_color, material.alpha), ([1.0, 0.5, 0.0, 1.0], Alpha::Mask(0.5)));
    assert_eq!((material.double_sided, &*mesh.images[material.image.unwrap()]), (true, &b"picture"[..]));
    assert_eq!(mesh.vertices[1].uv, [2.5, 0.0]);
}

#[test]
fn a_webp_stands_in_for_a_plain_image_and_ktx2_is_warned_of() {
    let images = json!([{ "uri": "data:,plain" }, { "uri": "data:,other" }]);
    let with_texture = |extension: &str, plain: Value| {
        let texture = json!({ "source": plain, "extensions": { extension: { "source": 1 } } });
        meshed(&textured(json!({})).with("/images", images.clone()).with("/textures/0", texture)).unwrap().0
    };
    assert_eq!(with_texture("EXT_texture_webp", Value::Null).images, [b"other"]);
    assert_eq!(with_texture("EXT_texture_webp", json!(0)).images, [b"plain"]);
    assert_warned(&with_texture("KHR_texture_basisu", Value::Null).warnings, &["textures[0]", "KTX2"]);
}

#[test]
fn morph_targets_are_added_at_the_meshs_default_weights() {
    let mut document = Document::dressed();
    let offsets = [[0.0, 0.0, 4.0], [9.0; 3], [0.0, 1.0, 0.0]];
    let targets = offsets.map(|offset| json!({ "POSITION": document.floats("VEC3", &offset.repeat(3)) }));
    let document = document.with(&format!("{PRIMITIVE}/targets"), json!(targets));
    assert_eq!(meshed(&document).unwrap().0.vertices[1].position, [1.0, 0.0, 0.0]);
    let (mesh, _) = meshed(&document.with("/meshes/0/weights", json!([0.5, 0, -1]))).unwrap();
    assert_eq!(mesh.vertices[1].position, [1.0, -1.0, 2.0]);
}

#[test]
fn an_image_outside_the_folder_is_not_read() {
    let folder = Folder::new();
    folder.write("outside.png", "picture");
    let path = folder.write("model/hair.gltf", textured(json!({ "uri": "../outside.png" })).text());
    let mesh = mesh::load(&path, &mut load(&path).unwrap().description, &Options::default()).unwrap();
    assert_eq!((mesh.images.len(), mesh.parts[0].material.image), (0, None));
    assert_warned(&mesh.warnings, &["images[0]", "outside the file's folder"]);
}

#[test]
fn what_cannot_be_drawn_is_left_out() {
    let lines = meshed(&with_primitive("mode", json!(1))).unwrap().0;
    assert_warned(&lines.warnings, &["meshes[0]", "points or lines"]);
    let packed = meshed(&with_primitive("extensions/KHR_draco_mesh_compression", json!({}))).unwrap().0;
    assert_warned(&packed.warnings, &["Draco"]);
    let instanced =
        meshed(&Document::dressed().with("/nodes/4/extensions/EXT_mesh_gpu_instancing", json!({}))).unwrap().0;
    assert_warned(&instanced.warnings, &["nodes[4]", "shown once"]);
    let off_stage = meshed(&Document::dressed().with("/scenes/0/nodes", json!([0]))).unwrap().0;
    assert_eq!([lines, packed, off_stage].map(|mesh| mesh.indices.len()), [0; 3]);
}

#[test]
fn damaged_meshes_are_refused() {
    assert_refused(meshed(&with_primitive("attributes/NORMAL", json!(1))), "NORMAL", "2 values for 3 vertices");
    let other = mesh::load_bytes("other", &Document::dressed().glb(), &mut Description::default(), &Options::default());
    assert_refused(other, "", "loaded from another");
}

#[test]
fn the_meshes_of_every_real_file_load_or_are_said_to_be_absent() {
    for file in corpus_files("vrm") {
        let mesh = mesh::load(&file, &mut load(&file).unwrap().description, &Options::default()).unwrap();
        let has_meshes = std::fs::read(&file).unwrap().windows(8).any(|word| word == b"\"meshes\"");
        assert_eq!(has_meshes, !mesh.indices.is_empty() || !mesh.warnings.is_empty(), "{}", file.display());
    }
}

#[test]
fn a_real_avatar_at_rest_stands_on_the_ground_around_its_bones() {
    let path = corpus("vrm/godette_v0.vrm");
    let mut description = load(&path).unwrap().description;
    let mesh = mesh::load(&path, &mut description, &Options::default()).unwrap();
    let world = |node: usize| {
        let lineage = std::iter::successors(Some(node), |&node| description.nodes[node].parent);
        lineage.fold(DAffine3::IDENTITY, |below, node| description.nodes[node].rest.affine() * below)
    };
    let mut lowest = f64::MAX;
    for vertex in &mesh.vertices {
        let joint = description.skin_joints[vertex.joints[0] as usize];
        let [x, y, z] = joint.inverse_bind.map(|row| row.map(f64::from));
        let inverse_bind = DMat4::from_cols_array_2d(&[x, y, z, [0.0, 0.0, 0.0, 1.0]]).transpose();
        let local: DVec3 = inverse_bind.transform_point3(Vec3::from(vertex.position).as_dvec3());
        assert!(local.length() < 0.6, "a vertex is {} m from its bone", local.length());
        lowest = lowest.min(world(joint.node).transform_point3(local).y);
    }
    assert!(lowest.abs() < 0.05, "the soles are at {lowest} m");
}
