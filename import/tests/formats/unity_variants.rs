//! Instances of other prefabs.

use tassel_import::{Asset, Result, load};

use super::prefab::{BASE_GUID, HEADER, collider, instance, meta, object, physbone, stripped, tail};
use super::support::{Folder, assert_refused, assert_warned, names};

/// Writes `body` as a prefab with its `.meta` file.
fn write_prefab(folder: &Folder, name: &str, guid: &str, body: &str) -> std::path::PathBuf {
    folder.write(&format!("{name}.prefab.meta"), meta(guid));
    folder.write(&format!("{name}.prefab"), format!("{HEADER}{}", body.trim_start_matches(HEADER)))
}

fn beside_base(variant: &str) -> Result<Asset> {
    let folder = Folder::new();
    write_prefab(&folder, "parts/Base", BASE_GUID, &tail("pull: 0.1\nspring: 0.3\ncolliders: []"));
    load(write_prefab(&folder, "Variant", "1", variant))
}

#[test]
fn a_variant_overrides_only_what_it_names() {
    let changes = [(40, "pull", "0.9"), (10, "m_Name", "Fox"), (21, "m_LocalPosition.x", "2")];
    let description = beside_base(&instance(5, BASE_GUID, 0, &changes, &[])).unwrap().description;
    assert_eq!(names(&description), ["Fox", "Tail", "Tip"]);
    assert_eq!(description.nodes[1].rest.translation, [-2.0, 0.0, -0.1]);
    assert_eq!((description.physbones[0].pull.value, description.physbones[0].spring.value), (0.9, 0.3));
}

#[test]
fn a_variant_adds_objects_and_components_through_stand_ins() {
    let changes = [(40, "colliders.Array.data[0]", "{fileID: 9}"), (40, "colliders.Array.size", "1")];
    let parts = [
        instance(5, BASE_GUID, 0, &changes, &[]),
        stripped(1, 6, 10, 5),
        stripped(4, 7, 31, 5),
        collider(9, 6, "radius: 0.25"),
        object(50, "Bell", 7, ""),
    ];
    let description = beside_base(&parts.concat()).unwrap().description;
    assert_eq!(description.nodes[description.find_node("Bell").unwrap()].parent, description.find_node("Tip"));
    assert_eq!(Some(description.colliders[0].node), description.find_node("Hips"));
    assert_eq!(description.physbones[0].colliders, [0]);
}

#[test]
fn a_variant_removes_components_and_objects() {
    assert_eq!(beside_base(&instance(5, BASE_GUID, 0, &[], &[40])).unwrap().description.physbones, []);
    let pruned = instance(5, BASE_GUID, 0, &[], &[20]).replace("m_RemovedComponents", "m_RemovedGameObjects");
    let description = beside_base(&pruned).unwrap().description;
    assert_eq!((names(&description), description.physbones.len()), (vec!["Hips"], 0));
}

#[test]
fn two_instances_of_one_source_are_independent() {
    let twins = [instance(5, BASE_GUID, 2, &[(40, "pull", "0.9")], &[]), instance(6, BASE_GUID, 2, &[], &[])];
    let description = beside_base(&(object(1, "Root", 0, "") + &twins.concat())).unwrap().description;
    assert_eq!(description.physbones.iter().map(|bone| bone.pull.value).collect::<Vec<_>>(), [0.9, 0.1]);
    assert_eq!(description.nodes.iter().filter(|node| node.parent == Some(0)).count(), 2);
}

#[test]
fn the_outermost_override_wins_across_a_unity_project() {
    let folder = Folder::new();
    write_prefab(&folder, "Packages/base/Base", BASE_GUID, &tail(""));
    let middle = instance(5, BASE_GUID, 0, &[(40, "pull", "0.5"), (40, "spring", "0.6")], &[]);
    write_prefab(&folder, "Assets/Outfits/Middle", "2", &middle);
    let top = write_prefab(&folder, "Assets/Mine/Top", "3", &instance(7, "2", 0, &[(40 ^ 5, "pull", "0.9")], &[]));
    let bone = load(top).unwrap().description.physbones.remove(0);
    assert_eq!((bone.pull.value, bone.spring.value), (0.9, 0.6));
}

#[test]
fn a_missing_source_costs_only_its_own_components() {
    let lost = [instance(5, "dead", 0, &[], &[]), stripped(1, 6, 10, 5), physbone(7, 6, "parameter: Ear")].concat();
    let asset = beside_base(&(tail("") + &lost)).unwrap();
    assert_eq!(asset.description.physbones.len(), 1);
    assert_warned(&asset.warnings, &["PhysBone \"Ear\" is skipped", "guid \"dead\""]);
}

#[test]
fn a_damaged_source_is_named_with_its_own_line() {
    let (folder, base) = (Folder::new(), tail("pull: much"));
    write_prefab(&folder, "Base", BASE_GUID, &base);
    let outcome = load(write_prefab(&folder, "Variant", "1", &instance(5, BASE_GUID, 0, &[], &[])));
    let error = assert_refused(outcome, &super::support::line_of(&base, "much"), "pull: expected a number");
    assert!(error.file.ends_with("Base.prefab"), "{error}");
}

#[test]
fn prefabs_that_contain_each_other_are_refused() {
    let folder = Folder::new();
    write_prefab(&folder, "B", "b", &instance(5, "a", 0, &[], &[]));
    assert_refused(load(write_prefab(&folder, "A", "a", &instance(5, "b", 0, &[], &[]))), "line 3", "cycle");
}

#[test]
fn instances_of_instances_cannot_grow_without_bound() {
    let folder = Folder::new();
    let mut top = write_prefab(&folder, "0", "0", &tail(""));
    for level in 1..20 {
        let copies: String = (1..10).map(|id| instance(id, &(level - 1).to_string(), 0, &[], &[])).collect();
        top = write_prefab(&folder, &level.to_string(), &level.to_string(), &copies);
    }
    assert_refused(load(top), "", "over the limit");
}

#[test]
fn an_override_cannot_make_a_huge_list() {
    let variant = instance(5, BASE_GUID, 0, &[(40, "colliders.Array.size", "2000000000")], &[]);
    assert_refused(beside_base(&variant), "line 10", "out of range");
}
