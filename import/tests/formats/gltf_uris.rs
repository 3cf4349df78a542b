//! A file's links reach only its own folder and below.

use serde_json::{Value, json};
use tassel_import::load;

use super::document::Document;
use super::support::{Folder, assert_refused, assert_warned, load_memory};

#[test]
fn links_below_the_folder_are_followed_however_they_are_spelt() {
    let (document, folder) = (Document::dressed(), Folder::new());
    folder.write("data/my hair.bin", &document.data);
    for uri in ["data/my%20hair.bin", "data/my hair.bin", "./data/../data/my hair.bin", "data\\my hair.bin"] {
        assert_eq!(load(folder.write("hair.gltf", document.linking(uri))).unwrap().clips.len(), 1, "{uri}");
    }
}

#[test]
fn links_out_of_the_folder_are_refused() {
    let (document, folder) = (Document::dressed(), Folder::new());
    let outside = folder.write("outside.bin", &document.data).display().to_string();
    let schemed = format!("file://{outside}");
    let climbing = ["../outside.bin", "%2E%2E/outside.bin", "..\\outside.bin", "a/../../outside.bin"];
    for uri in climbing.into_iter().chain([&*outside, &*schemed, "C:\\outside.bin", "scheme:outside.bin"]) {
        assert_refused(load(folder.write("model/hair.gltf", document.linking(uri))), "buffers[0].uri", "outside");
    }
}

#[cfg(unix)]
#[test]
fn a_symbolic_link_cannot_lead_out() {
    let (document, folder) = (Document::dressed(), Folder::new());
    let model = folder.write("model/hair.gltf", document.linking("hair.bin"));
    std::os::unix::fs::symlink(folder.write("outside.bin", &document.data), folder.path("model/hair.bin")).unwrap();
    assert_refused(load(model), "buffers[0].uri", "outside");
}

#[test]
fn absent_meshes_and_images_do_not_matter() {
    let document = Document::dressed().with("/animations", Value::Null).with("/images", json!([{ "uri": "a.png" }]));
    let asset = load(Folder::new().write("hair.gltf", document.linking("absent.bin"))).unwrap();
    assert_eq!((asset.description.springs.len(), asset.warnings), (1, Vec::new()));
}

#[test]
fn a_clip_whose_data_is_not_at_hand_is_left_out_with_a_warning() {
    let text = Document::dressed().linking("absent.bin");
    for asset in [load(Folder::new().write("hair.gltf", &text)).unwrap(), load_memory(&text).unwrap()] {
        assert_eq!((asset.description.springs.len(), asset.clips.len()), (1, 0));
        assert_warned(&asset.warnings, &["\"Nod\"", "left out", "absent.bin"]);
    }
}

#[test]
fn a_damaged_data_uri_is_refused() {
    assert_refused(load_memory(Document::dressed().linking("data:;base64,@@@@")), "buffers[0].uri", "base64");
}

#[test]
fn one_file_cannot_be_linked_without_bound() {
    let folder = Folder::new();
    folder.write("big.bin", vec![0; 8 << 20]);
    let many = |item: &dyn Fn(usize) -> Value| (0..2000).map(item).collect::<Vec<_>>();
    let document = Document::new(json!({
        "nodes": [{}],
        "buffers": many(&|_| json!({ "uri": "big.bin", "byteLength": 64 })),
        "bufferViews": many(&|index| json!({ "buffer": index, "byteLength": 64 })),
        "accessors": many(&|index| json!({ "bufferView": index, "componentType": 5126, "type": "MAT4", "count": 1 })),
        "skins": many(&|index| json!({ "joints": [0], "inverseBindMatrices": index })),
    }));
    assert_refused(load(folder.write("greedy.gltf", document.json.to_string())), "buffers[9].uri", "linked again");
}
