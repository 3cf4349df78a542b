//! What the pictures show.

use std::io::Cursor;

use image::codecs::gif::GifDecoder;
use image::{AnimationDecoder, Rgb, RgbImage};
use serde_json::json;

use super::support::Studio;
use crate::commands::backend::require_gpu;

/// Without a GPU, the test is skipped.
fn studio() -> Studio {
    require_gpu();
    Studio::new()
}

#[track_caller]
fn picture(studio: &Studio, arguments: &str) -> RgbImage {
    studio.run(&format!("render {arguments} --size 200x160 -o out.png"));
    image::load_from_memory(&studio.read("out.png")).unwrap().into_rgb8()
}

fn is_red(&Rgb([red, green, blue]): &Rgb<u8>) -> bool {
    red > 100 && green.max(blue) < 60
}

fn is_blue(&Rgb([red, green, blue]): &Rgb<u8>) -> bool {
    blue > 100 && red.max(green) < 60
}

/// Neither the background nor the shadow.
fn is_subject(pixel: &Rgb<u8>) -> bool {
    pixel.0.iter().any(|&part| part < 180)
}

fn count(picture: &RgbImage, test: fn(&Rgb<u8>) -> bool) -> usize {
    picture.pixels().filter(|pixel| test(pixel)).count()
}

/// The pixels that pass `test` in only one of two pictures.
fn changed(a: &RgbImage, b: &RgbImage, test: fn(&Rgb<u8>) -> bool) -> usize {
    a.pixels().zip(b.pixels()).filter(|(a, b)| test(a) != test(b)).count()
}

#[track_caller]
fn assert_framed(picture: &RgbImage) {
    let places = || picture.enumerate_pixels().filter(|(.., pixel)| is_subject(pixel)).map(|(x, y, _)| [x, y]);
    let shares = [0, 1].map(|axis| {
        let (size, along) = ([picture.width(), picture.height()][axis], || places().map(|place| place[axis]));
        let (first, last) = (along().min().unwrap(), along().max().unwrap());
        assert!(first > 0 && last < size - 1, "the subject is cut off");
        f64::from(last - first) / f64::from(size)
    });
    assert!(shares[0].max(shares[1]) > 0.6, "the subject is small: {shares:?}");
}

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
    let is_hair = |pixel: &Rgb<u8>| pixel[0] > pixel[1] + 2;
    let mut elsewhere = soft.pixels().zip(stiff.pixels()).filter(|(a, b)| !is_hair(a) && !is_hair(b));
    assert!(count(&stiff, is_blue) > 1000 && elsewhere.all(|(a, b)| is_blue(a) == is_blue(b)), "the rest moves");
}

#[test(long)]
fn a_real_avatar_is_textured_and_its_skin_follows_its_bones() {
    let studio = studio();
    studio.copy(&tassel_testing::corpus("vrm/godette_v0.vrm"), "godette.vrm");
    let [first, later] = [0, 50].map(|frame| picture(&studio, &format!("godette.vrm --frames {frame}")));
    let hair = count(&first, |&Rgb([red, _, blue])| blue > 110 && red < blue - 60);
    assert!(hair > count(&first, is_subject) / 5, "her hair and shirt are not blue");
    assert!(changed(&first, &later, is_subject) > count(&first, is_subject) / 5, "she does not dance");
    assert_framed(&later);
}

#[test]
fn a_crowd_shows_every_avatar() {
    let studio = studio();
    let mut crowd = picture(&studio, "hair.gltf --avatars 4 --spacing 4 --turn 45 --frames 0 --setup stiff.toml");
    assert_framed(&crowd);
    let mut heads = 0;
    while let Some(start) = crowd.enumerate_pixels().find(|(.., pixel)| is_blue(pixel)).map(|(x, y, _)| (x, y)) {
        let mut pending = vec![start];
        while let Some((x, y)) = pending.pop() {
            if is_subject(&std::mem::replace(&mut crowd[(x, y)], Rgb([255; 3]))) {
                pending.extend([(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)]);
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
    let green = |picture| count(picture, |&Rgb([red, green, blue])| green > red.max(blue).saturating_add(20));
    assert!(green(&plain) == 0 && green(&lined) > 20, "{} and {}", green(&plain), green(&lined));
}

#[test]
fn a_gif_moves_and_keeps_time() {
    let studio = studio();
    studio.run("render hair.gltf --frames 10 --size 64x48 -o out.gif");
    let frames = GifDecoder::new(Cursor::new(studio.read("out.gif"))).unwrap().into_frames().collect_frames().unwrap();
    let length: std::time::Duration = frames.iter().map(|frame| std::time::Duration::from(frame.delay())).sum();
    assert_eq!((frames.len(), length.as_millis(), frames[0].buffer().dimensions()), (6, 200, (64, 48)));
    assert_ne!(frames[0].buffer(), frames[5].buffer());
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
