//! The meshes of an FBX.

use std::collections::HashMap;

use glam::DVec3;
use tassel_core::description::Description;
use tassel_import::mesh::{self, Alpha};
use tassel_import::{Options, load};

use super::fbx_text::*;
use super::support::{Folder, assert_near, assert_refused, assert_warned, corpus};

/// The corners of each polygon, where ufbx puts them if it may keep the file's pivots and scales as they are.
pub fn evaluated(bytes: &[u8], evaluate_skinning: bool) -> Vec<DVec3> {
    let options = ufbx::LoadOpts {
        evaluate_skinning,
        target_axes: ufbx::CoordinateAxes::right_handed_y_up(),
        handedness_conversion_axis: ufbx::MirrorAxis::Z,
        target_unit_meters: 1.0,
        ..Default::default()
    };
    let scene = ufbx::load_memory(bytes, options).unwrap();
    let mut points = Vec::new();
    for node in &scene.nodes {
        let Some(mesh) = &node.mesh else { continue };
        for corner in 0..mesh.num_indices {
            let point = mesh.skinned_position[corner];
            let point =
                if mesh.skinned_is_local { ufbx::transform_position(&node.geometry_to_world, point) } else { point };
            points.push(DVec3::new(point.x, point.y, point.z));
        }
    }
    points
}

/// Each point of either list is within `tolerance` of one of the other.
#[track_caller]
pub fn assert_same_points(found: &[DVec3], wanted: &[DVec3], tolerance: f64) {
    assert!(!wanted.is_empty());
    for (points, others) in [(found, wanted), (wanted, found)] {
        let layer = |point: &DVec3| (point.element_sum() / (2.0 * tolerance)).floor() as i64;
        let mut layers: HashMap<i64, Vec<DVec3>> = HashMap::new();
        others.iter().for_each(|other| layers.entry(layer(other)).or_default().push(*other));
        for point in points {
            let mut near = [0, -1, 1].into_iter().filter_map(|step| layers.get(&(layer(point) + step))).flatten();
            assert!(near.any(|other| other.distance(*point) < tolerance), "nothing matches {point}");
        }
    }
}

pub fn positions(drawn: &Drawn) -> Vec<DVec3> {
    drawn.at_rest().into_iter().map(|(position, _)| position).collect()
}

#[test]
fn real_meshes_rest_where_ufbx_evaluates_them() {
    // A file with takes rests in its bind pose, where the skin moves nothing.
    for (name, is_skinned) in [
        ("unity/shapell/shapell.fbx", true),
        ("unity/camera_system/Visualizer.fbx", true),
        ("rigs/kenney_character.fbx", false),
    ] {
        let path = corpus(name);
        assert_same_points(&positions(&draw(&path)), &evaluated(&std::fs::read(path).unwrap(), is_skinned), 2e-4);
    }
}

#[test]
fn a_real_skin_uses_the_descriptions_own_joints_and_winds_as_its_normals_point() {
    for name in ["unity/shapell/shapell.fbx", "rigs/biped_pab_arnaud.fbx"] {
        let drawn = draw(corpus(name));
        assert_eq!(drawn.description, load(corpus(name)).unwrap().description);
        let (rest, areas) = (drawn.at_rest(), drawn.areas());
        let firsts = drawn.mesh.indices.iter().step_by(3).map(|&index| rest[index as usize].1);
        let agreeing = firsts.zip(&areas).filter(|(normal, area)| normal.dot(**area) > 0.0).count();
        assert!(agreeing * 100 > areas.len() * 97, "{name}: {agreeing} of {}", areas.len());
    }
}

#[test]
fn units_axes_pivots_and_geometric_transforms_place_meshes_as_ufbx_does() {
    let usual = settings([1, 1, 2, 1, 0, 1], 1.0);
    let moved = with(&dressed(), "Hips", &(vector("Lcl Rotation", "10,20,30") + &vector("Lcl Scaling", "3,3,3")));
    let hat = [("RotationPivot", "1,2,3"), ("Lcl Rotation", "40,0,0"), ("GeometricScaling", "1,2,-3")];
    let moved = with(&moved, "Hat", &hat.map(|(key, value)| vector(key, value)).concat());
    let moved = with(&moved, "Coat", &vector("GeometricRotation", "0,50,0"));
    // ufbx blends more than four bones, and leaves a point without any behind. So the first's weight goes to the last.
    let moved = moved.replace(&array("Indexes", "0,1,2,3,4,5,6,7"), &array("Indexes", "8,1,2,3,4,5,6,7"));
    for (axes, unit) in [([1, 1, 2, 1, 0, 1], 1.0), ([2, 1, 1, -1, 0, 1], 2.54), ([1, 1, 2, -1, 0, 1], 100.0)] {
        let text = moved.replace(&usual, &settings(axes, unit));
        assert_same_points(&positions(&draw_bytes(&text).unwrap()), &evaluated(text.as_bytes(), true), 1e-5 * unit);
    }
}

#[test]
fn polygons_are_covered_exactly_even_if_concave() {
    let drawn = draw_bytes(dressed()).unwrap();
    let areas: Vec<f64> = drawn.areas().iter().map(|area| area.length() * 1e4).collect();
    let of_part =
        |part: &mesh::Part| areas[part.indices.start as usize / 3..part.indices.end as usize / 3].iter().sum();
    let totals: Vec<f64> = drawn.mesh.parts.iter().map(of_part).collect();
    assert!(DVec3::from_slice(&totals).abs_diff_eq(DVec3::new(100.0, 60.0, 24.5), 1e-2), "{totals:?}");
    assert_eq!((drawn.mesh.vertices.len(), areas.len()), (12, 6));
    assert!(drawn.has_vertex_at([0.17, 1.0, 0.05]));
}

#[test]
fn what_is_mirrored_keeps_its_front() {
    let mirror = |key| vector(key, "-1,1,1");
    let cases =
        [("Hat", "Lcl Scaling"), ("Hat", "GeometricScaling"), ("Coat", "GeometricScaling"), ("Hips", "Lcl Scaling")];
    for (node, key) in cases {
        draw_bytes(with(&dressed(), node, &mirror(key))).unwrap().assert_faces(DVec3::Z);
    }
    let left_handed = dressed().replace(&number("FrontAxisSign", 1.0), &number("FrontAxisSign", -1.0));
    draw_bytes(left_handed).unwrap().assert_faces(DVec3::NEG_Z);
}

#[test]
fn a_vertex_keeps_its_four_heaviest_bones_and_one_without_any_follows_the_first() {
    let drawn = draw_bytes(dressed()).unwrap();
    let at = |place: [f32; 3]| drawn.mesh.vertices.iter().find(|vertex| vertex.position == place).unwrap();
    assert_eq!(drawn.bones(at([0.0; 3])), ["Bone4", "Bone3", "Bone2", "Bone1"]);
    assert_near(at([0.0; 3]).weights, [5.0, 4.0, 3.0, 2.0].map(|weight| weight / 14.0));
    assert_eq!(drawn.bones(at([0.2, 0.1, 0.0])), ["Hips"; 4]);
    assert_eq!(drawn.bones(drawn.mesh.vertices.last().unwrap()), ["Hat"; 4]);
}

#[test]
fn a_second_reading_adds_no_joint_and_another_files_description_is_refused() {
    let read = |description: &mut _| mesh::load_bytes("coat", dressed().as_bytes(), description, &Options::default());
    let Drawn { mesh, mut description } = draw_bytes(dressed()).unwrap();
    assert_eq!((read(&mut description).unwrap(), description.skin_joints.len()), (mesh, 6));
    assert_refused(read(&mut Description::default()), "", "loaded from another");
}

#[test]
fn hidden_nodes_are_left_out_with_all_that_inherits_from_them() {
    let parts = |text: &str| draw_bytes(text).unwrap().mesh.parts.len();
    let [coat, hips] = ["Coat", "Hips"].map(|node| with(&dressed(), node, &number("Visibility", 0.0)));
    let independent = with(&hips, "Hat", &number("Visibility Inheritance", 0.0));
    let layer = object("CollectionExclusive", 60, "Off", "DisplayLayer", &properties(&number("Show", 0.0)));
    let layered = adding(&dressed(), &layer, [(10, 60)]);
    assert_eq!([coat, hips, independent, layered].map(|text| parts(&text)), [1, 2, 3, 1]);
}

#[test]
fn a_material_has_its_colour_or_its_embedded_texture() {
    let mesh = draw_bytes(with(&embedding(&dressed()), "Red", &number("Opacity", 0.25))).unwrap().mesh;
    let [red, wool, none] = [0, 1, 2].map(|part| mesh.parts[part].material);
    assert_eq!((red.base_color, red.alpha, red.image), ([1.0, 0.0, 0.0, 0.25], Alpha::Blend, None));
    assert_eq!((wool.base_color, wool.alpha, wool.image), ([1.0; 4], Alpha::Opaque, Some(0)));
    assert_eq!(none.base_color, [0.8, 0.8, 0.8, 1.0]);
    assert_eq!((mesh.images, mesh.warnings, mesh.vertices[4].uv), (vec![PNG.to_vec()], vec![], [0.5, 0.75]));
    assert!(mesh.parts.iter().all(|part| part.material.placeholder.is_none()));
}

#[test]
fn materials_that_say_nothing_are_numbered() {
    let numbers =
        |text: String| Vec::from_iter(draw_bytes(text).unwrap().mesh.parts.iter().map(|p| p.material.placeholder));
    assert_eq!(numbers(dressed()), [None, Some(0), None]);
    let plain = dressed().replace("C: \"OP\",32,31,\"DiffuseColor\"\n", "");
    assert_eq!(numbers(plain.clone()), [None; 3]);
    let grey = plain.replace("\",1,0,0\n", "\",0.8,0.8,0.8\n").replace("0,0,0.5", "0.8,0.8,0.8");
    assert_eq!(numbers(grey), [Some(0), Some(1), Some(2)]);
}

#[test]
fn a_texture_is_found_in_the_models_folder_by_the_end_of_its_path() {
    for (written, place) in [
        ("maps\\wool.png", "maps/wool.png"),
        ("C:\\art\\maps\\wool.png", "maps/wool.png"),
        ("../wool.png", "wool.png"),
        ("/art/wool.png", "coat.fbm/wool.png"),
        ("wool.png", "Textures/wool.png"),
    ] {
        let folder = Folder::new();
        let image = folder.write(place, PNG);
        let mesh = draw(folder.write("coat.fbx", dressed().replace("maps\\wool.png", written))).mesh;
        assert_eq!((mesh.images, mesh.files), (vec![PNG.to_vec()], vec![image.canonicalize().unwrap()]), "{written}");
    }
}

#[test]
fn a_texture_that_is_out_of_reach_too_large_or_no_image_is_left_out() {
    let folder = Folder::new();
    let outside = folder.write("wool.png", PNG);
    folder.write("model/notes.png", "words");
    let assert_left_out = |written: &str, why: &str| {
        let mesh = draw(folder.write("model/coat.fbx", dressed().replace("maps\\wool.png", written))).mesh;
        assert!(mesh.images.is_empty() && mesh.parts.len() == 3);
        assert_warned(&mesh.warnings, &["texture", why]);
    };
    assert_left_out("../wool.png", "not in the model's folder");
    assert_left_out(outside.to_str().unwrap(), "not in the model's folder");
    assert_left_out("notes.png", "not a PNG or a JPEG");
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(&outside, folder.path("model/link.png")).unwrap();
        assert_left_out("link.png", "outside the model's folder");
    }
    assert_warned(&draw_bytes(dressed()).unwrap().mesh.warnings, &["\"wool.png\"", "a separate file"]);

    let mut options = Options::default();
    options.max_file_size = 10_000;
    folder.write("wool.png", PNG.repeat(2000));
    let path = folder.write("coat.fbx", dressed());
    let mesh = mesh::load(&path, &mut load(&path).unwrap().description, &options).unwrap();
    assert_warned(&mesh.warnings, &["over the size limit of 10000"]);
}

#[test]
fn polygons_that_cannot_be_drawn_are_counted() {
    let ring: Vec<String> = (0..9000).map(|corner| (corner % 3).to_string()).collect();
    for (old, new) in [
        (array("Vertices", "0,0,0,7,0,0,0,7,0"), array("Vertices", "0,0,0,1e300,0,0,0,7,0")),
        (array("Vertices", "0,0,0,7,0,0,0,7,0"), array("Vertices", "0,0,0,1.#IND,0,0,0,7,0")),
        (array("PolygonVertexIndex", "0,1,-3"), array("PolygonVertexIndex", "0,-2")),
        (array("PolygonVertexIndex", "0,1,-3"), array("PolygonVertexIndex", &(ring.join(",") + ",-2"))),
    ] {
        let mesh = draw_bytes(dressed().replace(&old, &new)).unwrap().mesh;
        assert_eq!(mesh.parts.len(), 2);
        assert_warned(&mesh.warnings, &["\"Hat\"", "1 of its polygons"]);
    }
}

#[test(long)]
fn instances_cannot_multiply_a_mesh_without_end() {
    let lines = geometry(99, "0,0,0,1,0,0", &vec!["0,-2"; 50_000].join(","), "");
    let nodes: String = (100..700).map(|id| model(id, "Copy", "Mesh", "")).collect();
    let text = adding(&dressed(), &(lines + &nodes), (100..700).flat_map(|id| [(id, 0), (99, id)]));
    assert_refused(draw_bytes(text), "\"Copy\"", "over the limit");
}
