//! The meshes of a Unity file, which are those of its FBX models.

use glam::DVec3;
use tassel_import::load;
use tassel_import::mesh::Alpha;

use super::fbx_mesh::{assert_same_points, evaluated, positions};
use super::fbx_text::{Drawn, PNG, draw, draw_bytes, dressed, number, with};
use super::prefab::{HEADER, gzip, instance, meta, object, tar};
use super::support::{Folder, assert_near, assert_warned, corpus};

const MODEL: &str = "f0";
const HAT: &str = "Hips/Bone1/Hat";

fn hashed(name: String) -> i64 {
    xxhash_rust::xxh64::xxh64(name.as_bytes(), 0) as i64
}

/// Unity's id for a component of the model's node at `path`, or for its game object.
fn id(class: &str, path: &str) -> i64 {
    let component = if class == "GameObject" { String::new() } else { format!("/{class}") };
    hashed(format!("Type:{class}->//RootNode/root/{path}{component}0"))
}

/// A project with `model`, whose `.meta` file has these lines under `ModelImporter`.
fn project(model: impl AsRef<[u8]>, importer: &str) -> Folder {
    let folder = Folder::new();
    folder.write("coat.fbx", model);
    folder.write("coat.fbx.meta", format!("{}ModelImporter:\n  serializedVersion: 1\n{importer}", meta(MODEL)));
    folder
}

fn prefab_in(folder: &Folder, objects: &str) -> Drawn {
    draw(folder.write("coat.prefab", [HEADER, objects].concat()))
}

fn changed(changes: &[(i64, &str, &str)], removed: &[i64]) -> Drawn {
    prefab_in(&project(dressed(), ""), &instance(5, MODEL, 0, changes, removed))
}

fn material(texture: &str) -> String {
    format!(
        "{HEADER}--- !u!21 &2100000\nMaterial:\n  m_CustomRenderQueue: 2450\n  m_SavedProperties:\n    m_TexEnvs:\n    \
         - _MainTex:\n        m_Texture: {{fileID: 2800000, guid: {texture}, type: 3}}\n        \
         m_Scale: {{x: 2, y: 1}}\n        m_Offset: {{x: 0, y: 0.25}}\n    m_Floats:\n    - _Cutoff: 0.25\n    \
         m_Colors:\n    - _Color: {{r: 0, g: 0.5, b: 1, a: 1}}\n"
    )
}

fn first_material(guid: &str) -> String {
    let reference = format!("{{fileID: 2100000, guid: {guid}, type: 2}}");
    instance(5, MODEL, 0, &[(id("SkinnedMeshRenderer", "Coat"), "m_Materials.Array.data[0]", &reference)], &[])
}

#[test]
fn a_real_prefab_looks_as_its_model_does_and_needs_no_new_joint() {
    let [prefab, model] =
        ["ShapellAvatarVRC.prefab", "shapell.fbx"].map(|name| corpus(&format!("unity/shapell/{name}")));
    let (found, wanted) = (draw(&prefab), draw(model));
    assert_same_points(&positions(&found), &positions(&wanted), 1e-4);
    assert_eq!((found.mesh.parts.len(), &found.mesh.parts), (5, &wanted.mesh.parts));
    assert_eq!(found.description, load(prefab).unwrap().description);
}

#[test]
fn real_models_in_a_prefab_stand_where_ufbx_evaluates_them() {
    for name in ["rigs/kenney_character.fbx", "rigs/biped_pab_arnaud.fbx", "unity/camera_system/Visualizer.fbx"] {
        let model = std::fs::read(corpus(name)).unwrap();
        let drawn = prefab_in(&project(&model, ""), &instance(5, MODEL, 0, &[], &[]));
        assert_same_points(&positions(&drawn), &evaluated(&model, true), 1e-3);
    }
}

#[test]
fn meshes_follow_the_models_scale_and_axes() {
    let model = positions(&draw_bytes(dressed()).unwrap());
    for (setting, scale) in
        [("globalScale: 3", DVec3::splat(3.0)), ("bakeAxisConversion: 1", DVec3::new(-1.0, 1.0, -1.0))]
    {
        let folder = project(dressed(), &format!("  meshes:\n    {setting}\n"));
        let drawn = prefab_in(&folder, &instance(5, MODEL, 0, &[], &[]));
        assert_same_points(&positions(&drawn), &Vec::from_iter(model.iter().map(|point| point * scale)), 1e-5);
        drawn.assert_faces(DVec3::Z * scale.z.signum());
    }
}

#[test]
fn meshes_follow_the_prefabs_own_transforms() {
    let hips = id("Transform", "Hips");
    let moved = changed(&[(hips, "m_LocalPosition.x", "2")], &[]);
    assert!(moved.has_vertex_at([-1.7, 0.1, 0.0]) && moved.has_vertex_at([-1.83, 1.0, 0.05]));
    changed(&[(hips, "m_LocalScale.x", "-1")], &[]).assert_faces(DVec3::Z);
}

#[test]
fn what_is_inactive_disabled_removed_or_stripped_is_left_out() {
    let (coat, hat) = (id("SkinnedMeshRenderer", "Coat"), id("MeshRenderer", HAT));
    for (change, parts) in [
        ((coat, "m_Enabled", "0"), 1),
        ((hat, "m_Enabled", "0"), 2),
        ((coat, "m_Materials.Array.size", "1"), 2),
        ((id("MeshFilter", HAT), "m_Mesh", ""), 2),
        ((id("GameObject", "Hips"), "m_IsActive", "0"), 2),
        ((id("GameObject", "Coat"), "m_TagString", "EditorOnly"), 1),
    ] {
        assert_eq!(changed(&[change], &[]).mesh.parts.len(), parts, "{change:?}");
    }
    assert_eq!([coat, hat].map(|removed| changed(&[], &[removed]).mesh.parts.len()), [1, 2]);
}

#[test]
fn what_the_model_hides_shows_only_if_unity_is_told_so() {
    let model = with(&dressed(), "Coat", &number("Visibility", 0.0));
    let parts = |importer, changes: &[_]| {
        prefab_in(&project(&model, importer), &instance(5, MODEL, 0, changes, &[])).mesh.parts.len()
    };
    let enabled = [(id("SkinnedMeshRenderer", "Coat"), "m_Enabled", "1")];
    assert_eq!([parts("", &[]), parts("", &enabled), parts("  meshes:\n    importVisibility: 0\n", &[])], [1, 3, 3]);
}

#[test]
fn a_variant_overrides_its_base_and_a_scene_shows_each_instance() {
    let folder = project(dressed(), "");
    let coat = id("SkinnedMeshRenderer", "Coat");
    folder.write("base.prefab", [HEADER, &instance(5, MODEL, 0, &[(coat, "m_Enabled", "0")], &[])].concat());
    folder.write("base.prefab.meta", meta("ba"));
    let variant = instance(6, "ba", 0, &[((coat ^ 5) & i64::MAX, "m_Enabled", "1")], &[]);
    let drawn = prefab_in(&folder, &(variant + &instance(7, "ba", 0, &[], &[])));
    assert_eq!(drawn.mesh.parts.len(), 3 + 1);
}

#[test]
fn a_prefabs_own_renderers_show_a_models_meshes_on_its_own_bones() {
    let mesh = |name: &str, guid: &str| {
        format!("  m_Mesh: {{fileID: {}, guid: {guid}, type: 3}}\n", hashed(format!("Type:Mesh->{name}0")))
    };
    let component =
        |class, id, fields: &str| format!("--- !u!{class} &{id}\nC:\n  m_GameObject: {{fileID: 1}}\n{fields}");
    let nodes = object(1, "Doll", 0, "") + &object(3, "Hips", 2, "m_LocalPosition: {x: 0, y: 3, z: 0}");
    let folder = project(dressed(), "");
    let skinned = component(137, 9, &(mesh("Coat", MODEL) + "  m_Bones:\n  - {fileID: 4}\n"));
    assert!(prefab_in(&folder, &(nodes.clone() + &skinned)).has_vertex_at([0.3, 2.1, 0.0]));

    // Without the mesh's first bone, what has no weights follows the first that is there.
    let partial = nodes.replace("Hips", "Bone2") + &skinned;
    assert!(prefab_in(&folder, &partial).has_vertex_at([0.1, 2.1, 0.0]));

    let rigid = |guid| nodes.clone() + &component(33, 9, &mesh("Hat", guid)) + &component(23, 10, "");
    assert!(prefab_in(&folder, &rigid(MODEL)).has_vertex_at([0.07, 0.0, 0.05]));
    let absent = prefab_in(&folder, &rigid("dead")).mesh;
    assert!(absent.parts.is_empty());
    assert_warned(&absent.warnings, &["line ", "\"Doll\" is not in an FBX model"]);
    let damaged = prefab_in(&folder, &(nodes.clone() + &component(23, 10, "  m_Mesh: 4\n"))).mesh;
    assert_warned(&damaged.warnings, &["m_Mesh: expected", "left out"]);
}

#[test]
fn a_material_of_the_project_takes_the_place_of_the_models() {
    let remap = "  externalObjects:\n  - first:\n      type: UnityEngine:Material\n      name: Red\n    \
                 second: {fileID: 2100000, guid: a1, type: 2}\n";
    for (importer, objects) in [("", first_material("a1")), (remap, instance(5, MODEL, 0, &[], &[]))] {
        let folder = project(dressed(), importer);
        folder.write("looks/silk.mat", material("a2"));
        folder.write("looks/silk.mat.meta", meta("a1"));
        folder.write("looks/silk.png", PNG);
        folder.write("looks/silk.png.meta", meta("a2"));
        let mesh = prefab_in(&folder, &objects).mesh;
        let silk = mesh.parts[0].material;
        assert_near(silk.base_color, [0.0, 0.21404, 1.0, 1.0]);
        assert_eq!((silk.image, silk.alpha, silk.double_sided), (Some(0), Alpha::Mask(0.25), false));
        assert_eq!((mesh.vertices[0].uv, mesh.files.len()), ([1.0, 0.5], 1));
    }
}

#[test]
fn a_material_or_texture_that_is_of_no_use_is_left_out() {
    let folder = project(dressed(), "");
    for (guid, text) in [("a1", material("a2")), ("a3", material("a2").replace("g: 0.5", "g: much"))] {
        folder.write(&format!("{guid}.mat"), text);
        folder.write(&format!("{guid}.mat.meta"), meta(guid));
    }
    let elsewhere = Folder::new();
    #[cfg(unix)]
    std::os::unix::fs::symlink(elsewhere.write("private.png", PNG), folder.path("link.png")).unwrap();
    folder.write("link.png.meta", meta("a2"));
    let [linked, damaged, absent] = ["a1", "a3", "a4"].map(|guid| prefab_in(&folder, &first_material(guid)).mesh);
    assert!(linked.images.is_empty() && linked.parts[0].material.placeholder == Some(0));
    assert_warned(&linked.warnings, &["texture of guid \"a2\"", "absent"]);
    assert_warned(&damaged.warnings, &["guid \"a3\"", "expected a number"]);
    assert_warned(&absent.warnings, &["guid \"a4\"", "absent"]);
    assert_eq!([damaged, absent].map(|mesh| mesh.parts[0].material.base_color), [[1.0, 0.0, 0.0, 1.0]; 2]);
}

#[test]
fn a_package_shows_its_chosen_entry_with_its_own_textures() {
    let bare = instance(5, MODEL, 0, &[], &[id("SkinnedMeshRenderer", "Coat")]);
    let package = gzip(&tar(&[
        (MODEL, "Assets/coat.fbx", dressed().as_bytes()),
        ("b1", "Assets/A.prefab", [HEADER, &first_material("a1")].concat().as_bytes()),
        ("b2", "Assets/Bare.prefab", [HEADER, &bare].concat().as_bytes()),
        ("a1", "Assets/silk.mat", material("a2").as_bytes()),
        ("a2", "Assets/silk.jpg", b"\xFF\xD8"),
        ("a3", "Assets/Art/Wool.png", PNG),
    ]));
    let mesh = draw_bytes(&package).unwrap().mesh;
    assert_eq!((mesh.parts.len(), mesh.images, mesh.warnings), (3, vec![b"\xFF\xD8".to_vec(), PNG.to_vec()], vec![]));
    let folder = Folder::new();
    folder.write("shop.unitypackage", package);
    let parts = |entry| draw(folder.path(&format!("shop.unitypackage#{entry}"))).mesh.parts.len();
    assert_eq!(["Bare", "coat.fbx"].map(parts), [1, 3]);
}

#[test]
fn a_clip_has_no_meshes() {
    assert_eq!(draw(corpus("unity/euler_position.anim")).mesh, Default::default());
}
