//! Real files.

use tassel_core::description::{HumanBone, Immobile, Limit, LimitType, PhysBoneVersion, Shape};
use tassel_import::{Asset, Format, load};

use super::support::{assert_warned, corpus, corpus_files, has_no_nan, models_in, testdata};

fn real(path: &str) -> Asset {
    load(corpus(path)).unwrap()
}

#[test]
fn every_vrm_and_clip_file_loads() {
    for (files, are_clips) in [(models_in(&["vrm"]), false), (corpus_files("clips"), true)] {
        for file in files {
            let Asset { description, clips, format, .. } = load(&file).unwrap();
            let moves = !description.springs.is_empty() || !description.constraints.is_empty();
            assert!(format == Format::Gltf && has_no_nan(&description), "{}", file.display());
            assert!(if are_clips { !clips.is_empty() } else { moves }, "{}", file.display());
        }
    }
}

#[test]
fn the_dancer_has_its_published_counts() {
    let Asset { description, clips, warnings, .. } = load(testdata("synthetic/dancer.vrm")).unwrap();
    let joints: usize = description.springs.iter().map(|spring| spring.joints.len() - 1).sum();
    let counts = (description.nodes.len(), description.springs.len(), joints, description.colliders.len());
    assert_eq!(counts, (211, 30, 126, 17));
    assert_eq!((clips[0].duration(), warnings), (4.0, Vec::new()));
}

#[test]
fn the_samples_give_their_limits_and_shapes() {
    let sample = |name: &str| real(&format!("vrm/threevrm_{name}.gltf")).description;
    let limit = |name| sample(name).springs[0].joints[0].limit;
    let inside = sample("inside-collider");
    assert!(inside.colliders[0].inside);
    assert!(matches!(sample("plane-collider").colliders[0].shape, Shape::Plane { .. }));
    assert!(matches!(limit("cone-limit"), Limit::Cone { .. }));
    assert!(matches!(limit("hinge-limit"), Limit::Hinge { .. }));
    assert!(matches!(limit("spherical-limit"), Limit::Spherical { .. }));
    assert_eq!(real("vrm/node_constraint_examples.glb").description.constraints.len(), 11);
}

#[test]
fn stored_bone_maps_and_clip_lists_are_whole() {
    let vrma = real("clips/threevrm_test.vrma");
    assert_eq!((vrma.description.humanoid.iter().count(), vrma.detection.is_none()), (51, true));
    assert_eq!(real("clips/quaternius_ual_rigify.glb").clips.len(), 44);
    assert!(real("vrm/godette_v0.vrm").description.humanoid.get(HumanBone::Hips).is_some());
}

/// Each file with the PhysBones whose roots it holds.
const UNITY_FILES: [(&str, usize); 13] = [
    ("calibrator_hinge_stripped.unity", 0),
    ("camera_system/camera_system.prefab", 6),
    ("himiko_fullmesh_preversion.prefab", 4),
    ("himiko_quest.prefab", 4),
    ("himiko_test.prefab", 9),
    ("ma_duplicate_pb.prefab", 3),
    ("ma_partial_chain.prefab", 1),
    ("oscleash.prefab", 1),
    ("pbtools_mover_variant.prefab", 3),
    ("pbtools_stripped_variant.prefab", 0),
    ("physbonestk_beta.prefab", 1),
    ("questtools_dynamics.unity", 6),
    ("shapell/ShapellAvatarVRC.prefab", 0),
];

#[test]
fn every_prefab_and_scene_loads_with_its_physbones() {
    for (name, physbones) in UNITY_FILES {
        let Asset { description, .. } = real(&format!("unity/{name}"));
        assert_eq!((name, description.physbones.len()), (name, physbones));
        assert!(has_no_nan(&description), "{name}");
    }
}

#[test]
fn himiko_has_the_settings_that_its_text_gives() {
    let Asset { description, .. } = real("unity/himiko_test.prefab");
    let bone = &description.physbones[0];
    assert_eq!(description.nodes.len(), 146);
    assert_eq!(
        (bone.version, bone.immobile_type, bone.limit_type),
        (PhysBoneVersion::V1_0, Immobile::World, LimitType::Angle)
    );
    assert_eq!((bone.spring.value, bone.gravity.value, bone.max_angle_x.value), (0.9, 0.02, 35_f32.to_radians()));
    assert_eq!((bone.ignored.len(), bone.endpoint, bone.allow_posing), (3, [0.0, 0.001, 0.0], false.into()));
}

#[test]
fn shapell_resolves_into_its_fbx() {
    let Asset { description, warnings, .. } = real("unity/shapell/ShapellAvatarVRC.prefab");
    let model = real("unity/shapell/shapell.fbx").description;
    let head = model.nodes[model.humanoid.get(HumanBone::Head).unwrap()].name.as_str();
    assert!(description.nodes.len() >= 180);
    assert_eq!(description.humanoid.get(HumanBone::Head), description.find_node(head));
    assert_eq!(warnings, Vec::<String>::new());
}

#[test]
fn components_of_a_missing_source_are_named_with_its_guid() {
    let asset = real("unity/pbtools_stripped_variant.prefab");
    assert_eq!(asset.warnings.iter().filter(|warning| warning.contains("is skipped")).count(), 3);
    assert_warned(&asset.warnings, &["line ", "the PhysBone", "is skipped", "guid \""]);
}
