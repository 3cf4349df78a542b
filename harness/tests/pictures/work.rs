//! What makes a picture one to work by: the floor, a bone in focus, chosen lines, and files as the web has them.

use std::path::Path;

use serde_json::{Value, json};

use super::picture::*;
use super::support::Studio;

/// Changes `hair.gltf`.
fn edit(studio: &Studio, change: impl FnOnce(&mut Value)) {
    let mut model: Value = serde_json::from_slice(&studio.read("hair.gltf")).unwrap();
    change(&mut model);
    studio.write("hair.gltf", model.to_string());
}

/// The stain of what is under the floor, on something blue.
fn is_sunken(&[red, green, blue]: &Rgb) -> bool {
    red.min(blue) > green.saturating_add(50)
}

/// A blue triangle of 1 m that stands on its point, 3 m up. Its clip lowers it by 0.25 m. Beside it in its mesh are a
/// triangle that is not finite, and one with a corner 10 km away.
fn sinking() -> Studio {
    let studio = studio();
    let mut bytes = studio.read("hair.bin").repeat(3);
    bytes[36..40].copy_from_slice(&f32::NAN.to_le_bytes());
    bytes[72..76].copy_from_slice(&1e4_f32.to_le_bytes());
    bytes.extend([0.0, 2.75, 0.0].map(f32::to_le_bytes).as_flattened());
    studio.write("hair.bin", bytes);
    edit(&studio, |model| {
        model["nodes"] = json!([{ "mesh": 0, "translation": [0, 3, 0] }]);
        model["extensions"].take();
        model["bufferViews"][0]["byteLength"] = json!(120);
        let floats = |offset, kind, count| json!({ "bufferView": 0, "byteOffset": offset, "componentType": 5126, "type": kind, "count": count });
        model["accessors"] = json!([floats(0, "VEC3", 9), floats(0, "SCALAR", 1), floats(108, "VEC3", 1)]);
        let channel = json!({ "sampler": 0, "target": { "node": 0, "path": "translation" } });
        model["animations"] = json!([{ "samplers": [{ "input": 1, "output": 2 }], "channels": [channel] }]);
    });
    studio
}

/// The edges that the lowest twenty rows cross, in their left quarter.
fn grid_edges(picture: &Picture) -> usize {
    let rows = picture.pixels.chunks(picture.size[0]).rev().take(20);
    let pairs = rows.flat_map(|row| row[..row.len() / 4].windows(2));
    pairs.filter(|pair| pair[0][0].abs_diff(pair[1][0]) > 3).count()
}

#[test]
fn what_sinks_into_the_floor_is_stained_and_bad_vertices_do_not_spoil_the_framing() {
    let sunk = picture(&sinking(), "hair.gltf --frames 0 --turn 0");
    assert_framed(&sunk);
    // A quarter of a triangle's height has a sixteenth of its area.
    let share = count(&sunk, is_sunken) as f64 / count(&sunk, is_subject) as f64;
    assert!((0.05..0.075).contains(&share), "{share}");
    assert!(grid_edges(&sunk) > 40, "{}", grid_edges(&sunk));
}

#[test(long)]
fn the_floor_hides_nothing_from_below_and_can_be_left_out() {
    let studio = sinking();
    let [below, bare] =
        ["--tilt -20", "--no-floor"].map(|flag| picture(&studio, &format!("hair.gltf --frames 0 --turn 0 {flag}")));
    assert!(count(&below, is_blue) > 5000 && count(&below, is_sunken) > 300);
    assert_eq!((count(&bare, is_sunken), grid_edges(&bare)), (0, 0));
}

#[test]
fn a_bone_in_focus_fills_the_picture_and_only_the_chosen_lines_are_drawn() {
    let studio = studio();
    // A speck of red hair with a collider round its root, and a large triangle far off.
    edit(&studio, |model| {
        model["nodes"][0]["children"] = json!([1, 4]);
        model["nodes"][1]["mesh"].take();
        model["nodes"].as_array_mut().unwrap().push(json!({ "mesh": 1, "translation": [2, 0, 0] }));
        let collider = json!({ "node": 1, "shape": { "sphere": { "radius": 0.2 } } });
        model["extensions"]["VRMC_springBone"]["colliders"] = json!([collider]);
    });
    let near = picture(&studio, "--frames 0 --turn 0 --focus Head/Hair --debug=colliders,limits hair.gltf");
    let green = count(&near, |&[red, green, blue]| green > red.max(blue).saturating_add(20));
    let blue = count(&near, |&[red, _, blue]| blue > red.saturating_add(50));
    assert!(count(&near, is_red) > 4000 && blue > 50 && green == 0, "{}, {blue}, {green}", count(&near, is_red));
}

#[test]
fn an_unknown_bone_or_kind_of_line_is_refused_with_the_nearest_match() {
    let plain = Studio::new();
    // The file is read, so `--debug` did not take it for a kind.
    plain.assert_fails("render --debug hair.gltf -o out.png --focus Haer", 1, "hair.gltf: --focus: ");
    plain.assert_fails("render hair.gltf -o out.png --focus Haer", 1, "\"Hair\"");
    plain.assert_fails("render hair.gltf -o out.png --debug=bones,limts", 2, "similar value exists: 'limits'");
}

#[test(long)]
fn a_meshopt_file_is_drawn_with_its_texture() {
    let studio = studio();
    let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join("../import/tests/fixtures/web/flag_packed.glb");
    studio.copy(&fixture, "flag.glb");
    let flag = picture(&studio, "flag.glb --frames 0 --turn 0");
    let [red, blue] = [is_red, is_blue].map(|test| count(&flag, test));
    assert!(red > 5000 && red.abs_diff(blue) < red / 20, "{red} and {blue}");
}
