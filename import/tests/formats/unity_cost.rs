//! A small package cannot ask for much time or memory. Without their guards, these sizes would take gigabytes or hours.

use tassel_core::rig::Rig;

use super::prefab::{BASE_GUID, HEADER, gzip, instance, object, package_of, physbone, tail, tar};
use super::support::{assert_refused, assert_warned, load_memory};

fn long_name() -> String {
    "n".repeat(1 << 20)
}

#[test]
fn a_long_name_in_a_thousand_physbones_gives_a_few_short_warnings() {
    let physbones: String = (100..1124).map(|id| physbone(id, 1, "m_Enabled: 0")).collect();
    let tip = object(3, "Tip", 2, "m_LocalPosition: {x: 0, y: 1, z: 0}");
    let text = format!("{HEADER}{}{tip}{physbones}", object(1, &long_name(), 0, ""));
    let asset = load_memory(gzip(&tar(&[("1", "Assets/Long.prefab", text.as_bytes())]))).unwrap();
    let rig = Rig::compile(&asset.description).unwrap();
    assert_warned(&asset.warnings, &["is disabled", "the first of 1024 like it"]);
    assert_warned(rig.warnings(), &["keeps it", "the first of 1023 like it"]);
    let warnings = [&asset.warnings, rig.warnings()].concat();
    assert!(warnings.len() == 2 && warnings.concat().len() < 1000, "{warnings:?}");
    assert!(asset.description.physbones.iter().all(|bone| bone.name.len() <= 256));
}

#[test]
fn instances_cannot_multiply_a_long_name_or_parameter() {
    let instances: String = (1..20).map(|id| instance(id, BASE_GUID, 0, &[], &[])).collect();
    for base in [tail("").replace("Tip", &long_name()), tail(&format!("parameter: {}", long_name()))] {
        let asset = load_memory(package_of(&base, &instances)).unwrap();
        assert_warned(&asset.warnings, &["an entry is damaged", "names are over the limit"]);
    }
}

#[test]
fn what_many_objects_would_each_read_again_is_refused() {
    let second = "--- !u!4 &50\nTransform:\n  m_GameObject: {fileID: 10}\n  m_Father: {fileID: 0}\n";
    let wide: String = (0..2000).map(|key| format!("k{key}: 0\n")).collect();
    for (text, cause) in [
        (tail("") + second, "the same game object"),
        (tail(&wide), "limit of 1024 fields"),
        (tail(&format!("m_Enabled: {}1", "0".repeat(1000))), "expected a whole number"),
        (format!("{HEADER}{}", instance(5, &"a".repeat(1000), 0, &[], &[])), "expected a guid"),
        (tail(&format!("nest:\n{}", format!("{}a\n", "- ".repeat(50)).repeat(100))), "too much is nested"),
    ] {
        assert!(assert_refused(load_memory(text), "", cause).place.starts_with("line "));
    }
}

#[test]
fn a_list_of_lost_entries_is_one_warning() {
    let lost = "- {fileID: 99}\n".repeat(5000);
    let warnings = load_memory(tail(&format!("ignoreTransforms:\n{lost}colliders:\n{lost}"))).unwrap().warnings;
    assert!(warnings.len() == 2 && warnings.iter().all(|warning| warning.contains("4999 more")), "{warnings:?}");
}

#[test]
fn a_long_path_is_shortened_in_messages() {
    let path = format!("Assets/{}/Fox.prefab", "deep/".repeat(700));
    let error = load_memory(gzip(&tar(&[("1", &path, tail("pull: much").as_bytes())]))).unwrap_err().to_string();
    assert!(error.len() < 600 && error.contains("Assets/deep") && error.contains("Fox.prefab, line"), "{error}");
}
