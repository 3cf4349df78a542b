//! What cannot be exported is an error that says why.

use serde_json::{Value, json};
use tassel_import::export::ExportOptions;
use tassel_model::animator::{Layer, Playable};
use tassel_model::description::{Collider, Description, PhysBone, Shape, Spring};
use tassel_testing::testdata;

use super::migration::dressed;
use super::support::*;

#[track_caller]
fn assert_refused(bytes: impl AsRef<[u8]>, edit: impl FnOnce(&mut Description, &mut ExportOptions), cause: &str) {
    let error = attempt(bytes.as_ref(), edit).map(drop).unwrap_err().to_string();
    assert!(error.starts_with("model.glb: ") && error.contains(cause), "{error}");
}

#[test]
fn a_description_that_is_unfitted_damaged_or_anothers_is_refused() {
    let model = lock().to_string();
    let taper = Shape::TaperedCapsule { start: [0.0; 3], end: [1.0; 3], start_radius: 0.1, end_radius: 0.2 };
    assert_refused(&model, |avatar, _| avatar.physbones.push(PhysBone::new(1)), "fit::springs");
    assert_refused(&model, |avatar, _| avatar.colliders.push(Collider::new(0, taper)), "tapered");
    assert_refused(&model, |avatar, _| avatar.nodes.truncate(2), "nodes[2]: the description lacks");
    assert_refused(&model, |avatar, _| avatar.springs.push(Spring::through([1, 9])), "spring 0");
    assert_refused(&model, |avatar, _| avatar.springs.push(Spring::through([2, 1])), "does not descend");
    assert_refused(&model, |avatar, _| avatar.nodes[1].rest.scale[0] = f32::NAN, "Hair1");
    assert_refused(r#"{ "asset": { "version": "2.0" } }"#, |_, _| {}, "no nodes");
    assert_refused(std::fs::read(testdata("faults/ears.fbx")).unwrap(), |_, _| {}, "save it as a GLB");
}

#[test]
fn an_endless_clip_is_refused() {
    let mut animated = lock();
    animate(&mut animated, "Age", &[(0, "scale", &[1.0, 1.0, 1.0, 2.0, 2.0, 2.0])]);
    let mut clip = load(animated.to_string()).clips.remove(0);
    clip.tracks[0].times[1] = 1e8;
    let layer = Layer::new(Playable::Base, clip);
    assert_refused(lock().to_string(), |_, options| options.clip = Some(layer), "over the limit");
}

/// The pointer of every value below `pointer`, but of no more than the first two items of a list.
fn pointers(value: &Value, pointer: String, all: &mut Vec<String>) {
    for (key, member) in value.as_object().into_iter().flatten() {
        pointers(member, format!("{pointer}/{key}"), all);
    }
    for (index, item) in value.as_array().into_iter().flatten().enumerate().take(2) {
        pointers(item, format!("{pointer}/{index}"), all);
    }
    all.push(pointer);
}

#[test]
fn a_member_of_the_wrong_type_gives_an_error_or_a_file_that_loads() {
    // A few nodes stand for the body, which would only make it slow.
    let mut old = dressed();
    old["nodes"] = lock()["nodes"].take();
    old["nodes"][1]["mesh"] = 0.into();
    old["extensions"]["VRM"]["secondaryAnimation"]["boneGroups"][0]["bones"] = json!([2]);
    old["extensions"]["VRM"]["humanoid"] = json!({ "humanBones": [{ "bone": "head", "node": 0 }] });
    animate(&mut old, "Nod", &[(0, "translation", &[0.0; 6]), (2, "scale", &[2.0; 6])]);
    let mut all = Vec::new();
    pointers(&old, String::new(), &mut all);
    let mut written = 0;
    for (place, pointer) in all.iter().enumerate() {
        for wrong in [json!([7]), [json!("x"), json!(-1e30), json!({}), Value::Null][place % 4].clone()] {
            let mut model = old.clone();
            *model.pointer_mut(pointer).unwrap() = wrong;
            if let Ok(file) = attempt(model.to_string().as_bytes(), |_, _| {}) {
                let loaded = tassel_import::load_bytes(pointer, &file.bytes, &Default::default());
                assert!(loaded.is_ok(), "{}", loaded.unwrap_err());
                written += 1;
            }
        }
    }
    assert!(written > all.len(), "only {written} were written");
}
