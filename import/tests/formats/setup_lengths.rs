//! Version 2 measures in metres, and older files keep their meaning.

use serde_json::json;
use tassel_core::description::{Description, Shape};
use tassel_import::setup::Setup;

use super::document::Document;
use super::setup_keys::{apply, version_2_text};
use super::support::{assert_near, assert_refused, assert_warned};

const POINTS: &str = "replace = true\n[[collider]]\nroot_transform = 'Head'\nposition = [0.1, 0.1, 0.1]\n\
                      [[physbone]]\nroot_transform = 'Hair1'\nendpoint_position = [0, 0.05, 0]";

fn scaled(node: usize, scale: [f32; 3]) -> Description {
    Document::hair().with(&format!("/nodes/{node}/scale"), json!(scale)).load().unwrap().description
}

fn read(version: &str, model: &Description) -> Setup {
    Setup::parse(&format!("{version}\n{POINTS}"), "setup.toml", model, Default::default()).unwrap()
}

fn center(setup: &Setup) -> [f32; 3] {
    let Shape::Sphere { center, .. } = setup.description.colliders[0].shape else { panic!("it is no sphere") };
    center
}

#[test]
fn version_2_is_metres_whatever_the_scale() {
    let setup = read("version = 2", &scaled(0, [100.0, -0.5, 0.01]));
    assert_near(center(&setup), [0.001, 0.2, 10.0]);
    assert_near(setup.description.physbones[0].endpoint, [0.0, 0.1, 0.0]);
    assert_eq!(setup.warnings, [""; 0]);
}

#[test]
fn an_endpoint_is_measured_at_the_leaf() {
    assert_near(read("version = 2", &scaled(3, [10.0; 3])).description.physbones[0].endpoint, [0.0, 0.005, 0.0]);
    let mut model = scaled(3, [10.0; 3]);
    model.add_node("Twig", Some(1), Default::default());
    assert_warned(&read("version = 2", &model).warnings, &["line 8", "the leaves of node 1 \"Hair1\" differ in scale"]);
}

#[test]
fn older_files_keep_their_meaning_and_are_warned_only_where_it_differs() {
    for version in ["", "version = 1"] {
        let setup = read(version, &scaled(0, [100.0; 3]));
        assert_eq!((center(&setup), setup.description.physbones[0].endpoint), ([0.1; 3], [0.0, 0.05, 0.0]));
        assert_warned(&setup.warnings, &["line 5", "position", "17.3205 m", "version = 2"]);
        assert_warned(&setup.warnings, &["line 8", "endpoint_position", "5.0000 m"]);
        assert_eq!(read(version, &scaled(0, [1.000001; 3])).warnings, [""; 0]);
    }
}

#[test]
fn a_capsule_may_be_given_by_its_caps_and_a_plane_by_its_normal() {
    let setup = Setup::parse(&version_2_text(), "setup.toml", &scaled(0, [2.0; 3]), Default::default()).unwrap();
    let shapes: Vec<Shape> = setup.description.colliders.iter().map(|collider| collider.shape).collect();
    let bead = Shape::TaperedCapsule {
        start: [0.0, 0.0, 0.25],
        end: [0.125, 0.0, 0.0],
        start_radius: 0.03125,
        end_radius: 0.0625,
    };
    let skull = Shape::Sphere { center: [0.0, 0.125, 0.0], radius: 0.125 };
    assert_eq!(shapes, [skull, bead, bead, Shape::Plane { point: [0.0; 3], normal: [0.0, 0.0, 2.0] }]);
    assert_eq!(setup.description.springs[0].end, Some([0.0, -0.125, 0.0]));

    let collider = |keys: &str| apply(format!("[[collider]]\nroot_transform = 0\n{keys}"));
    assert_refused(collider("end = [0, 1, 0]"), "line 3", "only a capsule has one");
    assert_refused(collider("shape_type = 'capsule'\nheight = 1\nend = [0, 1, 0]"), "line 5", "the place of `height`");
    assert_refused(collider("shape_type = 'plane'\nnormal = [0, 0, 0]"), "line 1", "normal is zero");
}
