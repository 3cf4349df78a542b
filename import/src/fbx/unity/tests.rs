use glam::DVec3;

use super::*;

/// A text FBX in centimetres, from (name, kind, parent) with parents counted from 1.
fn model(z_up: bool, nodes: &[(&str, &str, usize)]) -> Vec<u8> {
    let (up, front, sign) = if z_up { (2, 1, -1) } else { (1, 2, 1) };
    let mut objects = String::new();
    let mut connections = String::new();
    for (id, (name, kind, parent)) in (1..).zip(nodes) {
        objects += &format!(
            "Model: {id}, \"Model::{name}\", \"{kind}\" {{\nProperties70: {{\n\
             P: \"Lcl Translation\", \"Lcl Translation\", \"\", \"A\",10,20,30\n}}\n}}\n\
             NodeAttribute: {}, \"NodeAttribute::\", \"{kind}\" {{\n}}\n",
            id + 100
        );
        connections += &format!("C: \"OO\",{id},{parent}\nC: \"OO\",{},{id}\n", id + 100);
    }
    let settings = [("UpAxis", up), ("UpAxisSign", 1), ("FrontAxis", front), ("FrontAxisSign", sign)]
        .into_iter()
        .chain([("CoordAxis", 0), ("CoordAxisSign", 1), ("UnitScaleFactor", 1)])
        .map(|(key, value)| format!("P: \"{key}\", \"int\", \"Integer\", \"\",{value}\n"))
        .collect::<String>();
    format!(
        "; FBX 7.4.0 project file\nFBXHeaderExtension: {{\nFBXVersion: 7400\n}}\n\
         GlobalSettings: {{\nProperties70: {{\n{settings}}}\n}}\nObjects: {{\n{objects}}}\nConnections: {{\n{connections}}}\n"
    )
    .into_bytes()
}

fn import(bytes: &[u8], change: fn(&mut ModelSettings)) -> Vec<Node> {
    let mut settings = ModelSettings::default();
    change(&mut settings);
    read_as_unity(bytes, &settings).unwrap().nodes
}

fn names(nodes: &[Node]) -> Vec<&str> {
    nodes.iter().map(|node| node.name.as_str()).collect()
}

#[test]
fn a_lone_top_node_becomes_the_root_unless_it_is_a_bone_or_preserved() {
    let armature = model(false, &[("Armature", "Null", 0), ("Hips", "LimbNode", 1)]);
    assert_eq!(names(&import(&armature, |_| {})), ["", "Hips"]);
    assert_eq!(import(&armature, |_| {})[0].rest.translation, [0.1, 0.2, 0.3]);
    assert_eq!(names(&import(&armature, |settings| settings.preserve_hierarchy = true)), ["", "Armature", "Hips"]);
    assert_eq!(names(&import(&model(false, &[("Hips", "LimbNode", 0)]), |_| {})), ["", "Hips"]);
}

#[test]
fn siblings_are_sorted_unless_the_settings_say_not() {
    let bytes = model(false, &[("b", "Null", 0), ("C", "Null", 0), ("b", "Null", 0), ("A", "Null", 0)]);
    assert_eq!(names(&import(&bytes, |_| {})), ["", "A", "b", "b", "C"]);
    assert_eq!(names(&import(&bytes, |settings| settings.sort_by_name = false)), ["", "b", "C", "b", "A"]);
}

#[test]
fn scale_settings_multiply_the_translations() {
    let bytes = model(false, &[("Hips", "LimbNode", 0)]);
    assert_eq!(import(&bytes, |settings| settings.global_scale = 2.0)[1].rest.translation, [0.2, 0.4, 0.6]);
    assert_eq!(import(&bytes, |settings| settings.use_file_scale = false)[1].rest.translation, [10.0, 20.0, 30.0]);
    assert!(read_as_unity(&bytes, &ModelSettings { global_scale: 0.0, ..Default::default() }).is_err());
}

#[test]
fn baking_the_axes_leaves_no_turn_on_the_top_node() {
    let bytes = model(true, &[("Hips", "LimbNode", 0), ("Spine", "LimbNode", 1)]);
    let spine = |nodes: &[Node]| (nodes[1].rest.affine() * nodes[2].rest.affine()).translation;
    let plain = import(&bytes, |_| {});
    let baked = import(&bytes, |settings| settings.bake_axis_conversion = true);
    assert!(plain[1].rest.parts().1.angle_between(DQuat::from_rotation_x(-PI / 2.0)) < 1e-3);
    assert!(baked[1].rest.parts().1.angle_between(DQuat::IDENTITY) < 1e-3);
    assert!(spine(&plain).abs_diff_eq(DVec3::new(0.2, 0.6, -0.4), 1e-6));
    assert!(spine(&baked).abs_diff_eq(DVec3::new(-0.2, 0.6, 0.4), 1e-6));
}
