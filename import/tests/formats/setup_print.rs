//! A printed setup file reads back as the dynamics that it was printed from.

use tassel_core::description::{Collider, Description, PhysBone, Shape, Sheet, Spring};
use tassel_import::setup::{Comments, Setup, print};
use tassel_model::transform::Transform;

use super::setup_keys::{apply, version_1_text, version_2_text};

fn read_back(model: &Description, comments: &Comments) -> (String, Description) {
    let text = print(model, comments).unwrap();
    let setup = Setup::parse(&text, "printed.toml", model, Default::default()).expect(&text);
    (text, setup.description)
}

fn bone_on(model: &Description, root: usize) -> PhysBone {
    let mut bone = PhysBone::new(root);
    bone.name = model.nodes[root].name.clone();
    bone
}

#[test]
fn a_printed_setup_stands_in_for_the_one_it_came_from() {
    for text in [version_1_text(), version_2_text()] {
        let mut first = apply(text).unwrap();
        let second = apply(first.print(&Comments::default()).unwrap()).unwrap();
        // An advanced bone does not use it, and each collider is given a name of its own.
        first.description.physbones[0].spring = 0.2.into();
        let colliders = first.description.colliders.iter_mut().zip(&second.description.colliders);
        colliders.for_each(|(first, second)| first.name.clone_from(&second.name));
        assert_eq!(second.description, first.description);
        assert_eq!((second.settings, second.cues, second.animator), (first.settings, first.cues, first.animator));
    }
}

#[test]
fn awkward_names_and_comments_stay_text() {
    let names = ["", "a", "a", "a/a", "\"]\n[[cue]]", "\u{1B}[2J\\", "a*", "髪", "", "head", "'''", "a", "1"];
    let mut model = Description::default();
    let mut comments = Comments::default();
    for (node, name) in names.into_iter().enumerate() {
        model.add_node(name, (node % 4 != 0).then(|| node - 1), Transform::IDENTITY);
        model.physbones.push(bone_on(&model, node));
        model.physbones[node].colliders = vec![node];
        model.add_collider(Collider::new(node, Shape::Sphere { center: [0.0; 3], radius: 0.1 }));
        comments.physbones.insert(node, format!("{name}\rreplace = false\u{7F}"));
    }
    model.colliders[0].name = "a 2".into();
    let (text, read) = read_back(&model, &comments);
    assert_eq!(read.physbones, model.physbones);
    assert!(read.colliders.iter().enumerate().all(|(node, collider)| collider.node == node));
    assert!(!text.contains(['\u{1B}', '\r', '\u{7F}']), "{text}");
}

#[test]
fn lengths_survive_any_scale_to_the_bit() {
    for scale in [[1.0; 3], [100.0; 3], [0.0123, -7.7, 1.000003], [0.0; 3]] {
        let mut model = Description::default();
        let top = model.add_node("top", None, Transform { scale, ..Transform::IDENTITY });
        let [start, end] = [[0.1234567, -3e-9, 7.7], [0.0, 1.0 / 3.0, -0.25]];
        let shapes = [
            Shape::Sphere { center: start, radius: 0.1 },
            Shape::Capsule { start, end, radius: 0.1 },
            Shape::Capsule { start: [0.0; 3], end: [0.0, -0.5, 0.0], radius: 0.125 },
            Shape::TaperedCapsule { start, end: start, start_radius: 0.3, end_radius: 0.1 },
            Shape::Plane { point: end, normal: start },
        ];
        model.colliders = shapes.map(|shape| Collider::new(top, shape)).into();
        model.physbones.push(bone_on(&model, top));
        model.physbones[0].endpoint = start;
        model.springs.push(Spring::through([top]));
        model.springs[0].end = Some(end);
        let read = read_back(&model, &Comments::default()).1;
        assert!(read.colliders.iter().map(|collider| collider.shape).eq(shapes), "{scale:?}");
        assert_eq!((read.physbones, read.springs), (model.physbones, model.springs));
    }
}

#[test]
fn typed_numbers_come_back_as_typed_and_twins_share_a_section() {
    let keys = "pull = 0.15\nspring = 0.2\ngravity = 0.0\nimmobile = 0.0\nlimit_type = \"angle\"\nmax_angle_x = 33.3\n\
                limit_rotation = [-30.0, 0.0, 7.0]\nradius = 0.02\nradius_curve = [[0.0, 1.0], [1.0, 0.5]]\n";
    let capsule = "[[collider]]\nname = \"neck\"\nroot_transform = \"Head\"\nshape_type = \"capsule\"\nradius = 0.04\n\
                   height = 0.3\nposition = [0.0, 0.1, 0.02]\n";
    let text = format!(
        "version = 2\nreplace = true\n\n{capsule}\n[[physbone]]\nroot_transform = [\"Hair1\", \"Hair3\"]\n{keys}"
    );
    assert_eq!(apply(&text).unwrap().print(&Comments::default()).unwrap(), text);
}

#[test]
fn a_sheet_is_printed_with_its_colliders() {
    let mut model = Description::default();
    let hips = model.add_node("hips", None, Transform::IDENTITY);
    let mut sheet = Sheet::open([]);
    for x in [-0.1, 0.1] {
        let top = model.add_node(format!("top {x}"), Some(hips), Transform::from_translation([x, 0.0, -0.1]));
        let hem = model.add_node("hem", Some(top), Transform::from_translation([0.0, -0.3, 0.0]));
        model.springs.push(Spring::through([top, hem]));
        sheet.strands.push(top);
    }
    sheet.colliders = vec![model.add_collider(Collider::new(hips, Shape::Sphere { center: [0.0; 3], radius: 0.05 }))];
    (sheet.name, sheet.link, sheet.slack, sheet.thickness, sheet.friction) = ("cape".into(), 0.1, 0.2, 0.3, 0.4);
    model.sheets.push(sheet);
    let read = read_back(&model, &Comments::default()).1;
    assert_eq!((read.sheets, read.springs), (model.sheets, model.springs));
}

#[test]
fn what_no_setup_file_could_hold_is_refused() {
    let mut model = Description::default();
    let node = model.add_node("n".repeat(200), None, Transform::IDENTITY);
    model.add_collider(Collider::new(node, Shape::Sphere { center: [0.0; 3], radius: 0.1 }));
    let mut spring = Spring::through([node]);
    spring.colliders = vec![0; 4096];
    model.springs = vec![spring; 100];
    assert!(print(&model, &Comments::default()).unwrap_err().cause.contains("more than the 4194304 bytes"));
    model.springs[0].center = Some(9);
    assert!(print(&model, &Comments::default()).unwrap_err().cause.contains("center 9 is out of range"));
}
