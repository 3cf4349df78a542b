//! Keys, accessors, and clips by name.

use serde_json::{Value, json};
use tassel_import::{Options, load_clip};

use super::document::Document;
use super::support::{Folder, assert_near, assert_refused};

fn sample(document: &Document, time: f64) -> [f32; 4] {
    document.load().unwrap().clips[0].tracks[0].sample(time).unwrap()
}

fn moving(interpolation: &str, times: &[f32], xs: &[f32]) -> Document {
    let mut document = Document::hair();
    let times = document.floats("SCALAR", times);
    let values = document.floats("VEC3", &xs.iter().flat_map(|&x| [x, 0.0, 0.0]).collect::<Vec<_>>());
    document.animate("translation", interpolation, times, values);
    document
}

#[test]
fn step_linear_and_cubic_keys_interpolate_as_gltf_says() {
    assert_eq!(sample(&moving("STEP", &[0.0, 2.0], &[1.0, 5.0]), 1.0)[0], 1.0);
    assert_eq!(sample(&moving("LINEAR", &[0.0, 2.0], &[1.0, 5.0]), 1.0)[0], 3.0);
    // Halfway, a Hermite curve adds an eighth of the span times the difference of the slopes.
    assert_eq!(sample(&moving("CUBICSPLINE", &[0.0, 2.0], &[9.0, 1.0, 4.0, 0.0, 5.0, 9.0]), 1.0)[0], 4.0);
}

#[test]
fn a_repeated_time_is_a_jump() {
    let document = moving("LINEAR", &[0.0, 1.0, 1.0, 2.0], &[0.0, 0.0, 7.0, 7.0]);
    assert_eq!([0.99, 1.0].map(|time| sample(&document, time)[0]), [0.0, 7.0]);
}

#[test]
fn normalised_integers_give_rotations() {
    let signed: &[i16] = &[0, i16::MIN, 0, 0];
    let cases: [(u32, &[u8], f32); 3] =
        [(5122, bytemuck::cast_slice(signed), -1.0), (5120, &[0, 127, 0, 0], 1.0), (5121, &[0, 255, 0, 0], 1.0)];
    for (component, bytes, y) in cases {
        let mut document = Document::hair();
        let (times, values) = (document.floats("SCALAR", &[0.0]), document.accessor("VEC4", component, 1, bytes));
        document.animate("rotation", "LINEAR", times, values);
        assert_near(sample(&document.with("/accessors/1/normalized", json!(true)), 0.0), [0.0, y, 0.0, 0.0]);
    }
}

fn sparse(place: u8) -> Document {
    let mut document = moving("STEP", &[0.0, 1.0], &[1.0, 2.0]);
    let indices = json!({ "bufferView": document.view(&[place]), "componentType": 5121 });
    let values = json!({ "bufferView": document.view(bytemuck::cast_slice(&[8_f32, 0.0, 0.0])) });
    document.with("/accessors/1/sparse", json!({ "count": 1, "indices": indices, "values": values }))
}

#[test]
fn sparse_accessors_replace_stored_values_or_zeros() {
    assert_eq!([0.0, 1.0].map(|time| sample(&sparse(1), time)[0]), [1.0, 8.0]);
    let zeros = sparse(1).with("/accessors/1/bufferView", Value::Null);
    assert_eq!([0.0, 1.0].map(|time| sample(&zeros, time)[0]), [0.0, 8.0]);
    assert_refused(sparse(2).load(), "accessors[1].sparse.indices", "out of range");
}

#[test]
fn interleaved_accessors_follow_their_stride() {
    let document = moving("STEP", &[0.0, 1.0], &[1.0, 2.0, 3.0]).with("/accessors/1/count", json!(2));
    assert_eq!(sample(&document.with("/bufferViews/1/byteStride", json!(24)), 1.0)[0], 3.0);
}

#[test]
fn bad_keys_are_refused() {
    assert_refused(moving("LINEAR", &[1.0, 0.0], &[0.0, 0.0]).load(), "samplers[0].input", "key 1 is before");
    assert_refused(moving("LINEAR", &[0.0, 1.0], &[0.0]).load(), "samplers[0].output", "need 2 values");
    assert_refused(moving("LINEAR", &[0.0, 1.0], &[0.0, f32::NAN]).load(), "accessors[1]", "element 1 is not finite");
    assert_refused(moving("BEZIER", &[0.0], &[0.0]).load(), "samplers[0]", "\"BEZIER\"");
}

#[test]
fn a_clip_is_chosen_by_name_or_number_and_a_missing_one_lists_the_others() {
    let folder = Folder::new();
    folder.write("take #1.glb", Document::dressed().glb());
    let clip = |name: &str| load_clip(folder.path(&format!("take #1.glb{name}")), &Options::default());
    for name in ["", "#Nod", "#0"] {
        assert_eq!(clip(name).unwrap().clip.name, "Nod");
    }
    assert_refused(clip("#Nodd"), "", "no clip \"Nodd\" (the nearest is \"Nod\"); the file has \"Nod\"");
}
