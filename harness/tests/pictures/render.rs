//! What the pictures show.

use std::io::Cursor;

use serde_json::json;

use super::picture::*;
use super::support::Studio;

#[test(long)]
fn frames_with_and_without_springs_differ_only_where_the_hair_is() {
    let studio = studio();
    // A backdrop and a speck in front, which do not swing, give both pictures the same camera.
    let mut model: serde_json::Value = serde_json::from_slice(&studio.read("hair.gltf")).unwrap();
    model["nodes"][0]["children"] = json!([1, 4, 5]);
    model["nodes"].as_array_mut().unwrap().extend([
        json!({ "mesh": 0, "translation": [0, -1, -1], "scale": [2, 2, 2] }),
        json!({ "mesh": 0, "translation": [0, 0.4, 1], "scale": [0.01, 0.01, 0.01] }),
    ]);
    studio.write("hair.gltf", model.to_string());
    let soft = picture(&studio, "hair.gltf --frames 30");
    let stiff = picture(&studio, "hair.gltf --frames 30 --setup stiff.toml");
    assert!(changed(&soft, &stiff, is_red) > count(&stiff, is_red) / 4, "the hair does not move");
    let is_hair = |pixel: &Rgb| pixel[0] > pixel[1] + 2;
    let mut elsewhere = soft.pixels.iter().zip(stiff.pixels.iter()).filter(|(a, b)| !is_hair(a) && !is_hair(b));
    assert!(count(&stiff, is_blue) > 1000 && elsewhere.all(|(a, b)| is_blue(a) == is_blue(b)), "the rest moves");
}

#[test(long)]
fn a_real_avatar_is_textured_and_its_skin_follows_its_bones() {
    let studio = studio();
    studio.copy(&tassel_testing::corpus("vrm/godette_v0.vrm"), "godette.vrm");
    let [first, later] = [0, 50].map(|frame| picture(&studio, &format!("godette.vrm --frames {frame}")));
    let hair = count(&first, |&[red, _, blue]| blue > 110 && red < blue - 60);
    assert!(hair > count(&first, is_subject) / 5, "her hair and shirt are not blue");
    assert!(changed(&first, &later, is_subject) > count(&first, is_subject) / 5, "she does not dance");
    assert_framed(&later);
}

#[test(long)]
fn a_real_prefab_is_drawn_as_its_fbx_is_with_a_colour_for_each_material() {
    let studio = studio();
    for name in ["ShapellAvatarVRC.prefab", "shapell.fbx", "shapell.fbx.meta"] {
        studio.copy(&tassel_testing::corpus(&format!("unity/shapell/{name}")), name);
    }
    let [prefab, model] =
        ["ShapellAvatarVRC.prefab", "shapell.fbx"].map(|file| picture(&studio, &format!("{file} --frames 0")));
    assert_framed(&prefab);
    let clothes = count(&prefab, |&[red, green, _]| green > red.saturating_add(50));
    let body = count(&prefab, |&[red, green, blue]| green > blue.saturating_add(20) && red.abs_diff(green) < 15);
    assert!(clothes > 150 && body > 150, "{clothes} and {body}");
    assert!(changed(&prefab, &model, is_subject) < count(&model, is_subject) / 10);
}

#[test]
fn an_fbx_is_drawn_with_the_texture_beside_it_which_is_never_written_over() {
    let studio = studio();
    let objects = "Material: 7, \"Material::\", \"\" {\n}\n\
                   Texture: 8, \"Texture::\", \"\" {\nRelativeFilename: \"fur.png\"\n}\n";
    let links = "C: \"OO\",7,1\nC: \"OP\",8,7,\"DiffuseColor\"\n";
    let ears = std::fs::read_to_string(tassel_testing::testdata("faults/ears.fbx")).unwrap();
    studio.write("ears.fbx", ears.replace("}\nConnections: {\n", &format!("{objects}}}\nConnections: {{\n{links}")));
    let mut fur = Vec::new();
    let mut encoder = png::Encoder::new(&mut fur, 1, 1);
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header().unwrap().write_image_data(&[255, 0, 0]).unwrap();
    studio.write("fur.png", fur);
    let ear = picture(&studio, "ears.fbx --frames 0");
    assert!(count(&ear, is_red) > 3000, "{}", count(&ear, is_red));
    studio.assert_fails("render ears.fbx -o fur.png", 1, "would lose the input");
}

#[test]
fn a_crowd_shows_every_avatar() {
    let studio = studio();
    let mut crowd = picture(&studio, "hair.gltf --avatars 4 --spacing 4 --turn 45 --frames 0 --setup stiff.toml");
    assert_framed(&crowd);
    let mut heads = 0;
    while let Some(start) = crowd.pixels.iter().position(is_blue) {
        let mut pending = vec![start];
        while let Some(index) = pending.pop() {
            if is_subject(&std::mem::replace(&mut crowd.pixels[index], [255; 3])) {
                pending.extend([index - 1, index + 1, index - crowd.size[0], index + crowd.size[0]]);
            }
        }
        heads += 1;
    }
    assert_eq!(heads, 4);
}

#[test]
fn a_model_without_meshes_is_drawn_as_bones_and_debug_lines_go_over_it() {
    let studio = studio();
    let [plain, lined] = ["", "--debug"].map(|flag| picture(&studio, &format!("--frames 10 {flag}")));
    assert_framed(&plain);
    let green = |picture| count(picture, |&[red, green, blue]| green > red.max(blue).saturating_add(20));
    assert!(green(&plain) == 0 && green(&lined) > 20, "{} and {}", green(&plain), green(&lined));
}

#[test]
fn a_gif_moves_and_keeps_time() {
    let studio = studio();
    studio.run("render hair.gltf --frames 10 --size 64x48 -o out.gif");
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let decoder = options.read_info(Cursor::new(studio.read("out.gif"))).unwrap();
    let frames: Vec<gif::Frame> = decoder.into_iter().map(Result::unwrap).collect();
    let hundredths: u16 = frames.iter().map(|frame| frame.delay).sum();
    assert_eq!((frames.len(), hundredths, frames[0].width, frames[0].height), (6, 20, 64, 48));
    assert_ne!(frames[0].buffer, frames[5].buffer);
}

#[test]
fn bad_requests_are_refused() {
    let plain = Studio::new();
    plain.write("empty.gltf", r#"{ "asset": { "version": "2.0" } }"#);
    plain.assert_fails("render hair.gltf -o out.jpg", 2, ".png or .gif");
    plain.assert_fails("render hair.gltf -o out.png --size 0x10", 2, "from 1 to 4096");
    plain.assert_fails("render empty.gltf -o out.png", 1, "empty.gltf: there are no nodes");
}

#[test]
fn a_picture_that_cannot_be_written_is_an_error() {
    studio().assert_fails("render hair.gltf --frames 0 -o absent/out.png", 1, "absent/out.png: cannot be written");
}
