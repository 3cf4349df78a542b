//! An FBX in a prefab has the nodes, names and skins that Unity gave it.

use glam::{DAffine3, DMat3, DQuat, DVec3};
use tassel_core::description::{Description, Node, SkinJoint};
use tassel_core::rig::Rig;
use tassel_import::{Asset, Result, load};

use super::prefab::{HEADER, instance, meta, object};
use super::support::{Folder, assert_refused, corpus, names, testdata};

/// The nodes of a prefab that is only an instance of this model of the corpus, and the model's `.meta` file.
fn instance_of(model: &str) -> (Vec<Node>, String) {
    let meta = std::fs::read_to_string(corpus(&format!("{model}.meta"))).unwrap();
    let guid = meta.lines().find_map(|line| line.strip_prefix("guid: ")).unwrap();
    let folder = Folder::new();
    folder.write("model.fbx", std::fs::read(corpus(model)).unwrap());
    folder.write("model.fbx.meta", &meta);
    let prefab = folder.write("model.prefab", [HEADER, &instance(5, guid, 0, &[], &[])].concat());
    (load(prefab).unwrap().description.nodes, meta)
}

#[test]
fn rest_transforms_match_the_skeleton_that_unity_stored() {
    let (nodes, meta) = instance_of("unity/shapell/shapell.fbx");
    let numbers = |entry: &str, key: &str| -> Vec<f64> {
        let map = entry.split_once(key).unwrap().1.split_once('}').unwrap().0;
        map.split([' ', ',']).filter_map(|word| word.parse().ok()).collect()
    };
    let (mut compared, mut same_rotation) = (0, 0);
    for entry in meta.split_once("skeleton:").unwrap().1.split("- name: ").skip(2) {
        let name = entry.lines().next().unwrap();
        let rest = nodes.iter().find(|node| node.name == name).expect(name).rest;
        let [translation, scale] = [rest.translation, rest.scale].map(|vector| DVec3::from(vector.map(f64::from)));
        let rotation = DQuat::from_array(rest.rotation.map(f64::from)).normalize();
        // Unity's X points the other way.
        let (p, q) = (numbers(entry, "position:"), numbers(entry, "rotation:"));
        assert!(translation.abs_diff_eq(DVec3::new(-p[0], p[1], p[2]), 1e-4), "{name}");
        assert!(scale.abs_diff_eq(DVec3::from_slice(&numbers(entry, "scale:")), 1e-4), "{name}");
        compared += 1;
        same_rotation += usize::from(rotation.angle_between(DQuat::from_xyzw(q[0], -q[1], -q[2], q[3])) < 0.01);
    }
    assert_eq!(compared, nodes.len() - 1);
    // Unity stores its T-pose, which straightens a few joints.
    assert!(compared - same_rotation <= 12, "{same_rotation} of {compared}");
}

#[test]
fn paths_hash_to_the_ids_in_a_prefab() {
    let (nodes, _) = instance_of("unity/camera_system/Visualizer.fbx");
    let prefab = std::fs::read_to_string(corpus("unity/camera_system/camera_system.prefab")).unwrap();
    let mut paths = vec!["//RootNode/root".to_owned()];
    for node in &nodes[1..] {
        let path = format!("{}/{}", paths[node.parent.unwrap()], node.name);
        let id = xxhash_rust::xxh64::xxh64(format!("Type:GameObject->{path}0").as_bytes(), 0) as i64;
        assert!(prefab.contains(&id.to_string()), "{path}");
        paths.push(path);
    }
    assert_eq!(paths.len(), 34);
    assert_eq!(instance_of("unity/camera_system/Error.fbx").0.len(), 1);
}

/// `ears.prefab`, with its model's `.meta` file changed.
fn ears(change: impl Fn(&str) -> String) -> Result<Asset> {
    let read = |name: &str| std::fs::read_to_string(testdata(&format!("faults/{name}"))).unwrap();
    let folder = Folder::new();
    folder.write("ears.fbx", read("ears.fbx"));
    folder.write("ears.fbx.meta", change(&read("ears.fbx.meta")));
    load(folder.write("ears.prefab", read("ears.prefab")))
}

#[test]
fn a_bone_with_a_meshs_name_is_numbered_with_or_without_the_skeleton_list() {
    for asset in [ears(|meta| meta.into()), ears(|meta| meta.split_once("  humanDescription").unwrap().0.into())] {
        let description = asset.unwrap().description;
        assert_eq!(names(&description), ["ears", "Ear", "Rig", "Ear 1", "Tip"]);
        assert_eq!(Rig::compile(&description).unwrap().joints().map(|(node, _)| node).collect::<Vec<_>>(), [3]);
    }
}

#[test]
fn a_models_settings_are_read_or_refused_with_their_line() {
    let with = |setting: &'static str| move |meta: &str| meta.replace("fileIdsGeneration: 2", setting);
    let tip = |setting| ears(with(setting)).unwrap().description.nodes[4].rest.translation[2];
    assert_eq!(["globalScale: 2", "globalScale: 0,5", "useFileScale: 0"].map(tip), [0.2, 0.05, 10.0]);
    let error = assert_refused(ears(with("globalScale: big")), "line 5", "globalScale: expected a number");
    assert!(error.file.ends_with("ears.fbx.meta"), "{error}");
}

const SHAPELL: &str = "1418fcab2d94f9d4982cd714b598900f";
const SHAPELL_SKIN: i64 = 13700000;

/// A prefab with these objects, beside Shapell's model with one line of its `.meta` file changed.
fn beside_shapell(objects: &str, (setting, changed): (&str, &str)) -> Description {
    let folder = Folder::new();
    folder.write("model.fbx", std::fs::read(corpus("unity/shapell/shapell.fbx")).unwrap());
    let settings = std::fs::read_to_string(corpus("unity/shapell/shapell.fbx.meta")).unwrap();
    folder.write("model.fbx.meta", settings.replacen(setting, changed, 1));
    folder.write("inner.prefab", [HEADER, &instance(5, SHAPELL, 0, &[], &[])].concat());
    folder.write("inner.prefab.meta", meta("abc"));
    load(folder.write("outer.prefab", [HEADER, objects].concat())).unwrap().description
}

const UNCHANGED: (&str, &str) = ("", "");

fn world(description: &Description, node: usize) -> DAffine3 {
    let node = &description.nodes[node];
    node.parent.map_or(DAffine3::IDENTITY, |parent| world(description, parent)) * node.rest.affine()
}

fn inverse_bind(joint: &SkinJoint) -> DAffine3 {
    let [x, y, z] = joint.inverse_bind.map(|row| row.map(f64::from));
    let column = |index: usize| DVec3::new(x[index], y[index], z[index]);
    DAffine3::from_mat3_translation(DMat3::from_cols(column(0), column(1), column(2)), column(3))
}

/// At rest, each of Shapell's joints leaves her mesh where its node puts it, but for some hair that moved after binding.
#[track_caller]
fn assert_bound_at_rest(description: &Description) {
    let wanted = world(description, description.find_node("Body").unwrap());
    assert_eq!(description.skin_joints.len(), 180);
    for joint in &description.skin_joints {
        let name = &description.nodes[joint.node].name;
        let found = world(description, joint.node) * inverse_bind(joint);
        assert!(name.starts_with("Hairfront") || found.abs_diff_eq(wanted, 1e-3), "{name}: {found} is not {wanted}");
    }
}

#[test]
fn shapells_prefab_has_the_skin_joints_of_its_fbx() {
    let [prefab, model] = ["ShapellAvatarVRC.prefab", "shapell.fbx"]
        .map(|name| load(corpus(&format!("unity/shapell/{name}"))).unwrap().description);
    assert_eq!((prefab.skin_joints.len(), model.skin_joints.len()), (180, 180));
    for (found, wanted) in prefab.skin_joints.iter().zip(&model.skin_joints) {
        assert_eq!(prefab.nodes[found.node].name, model.nodes[wanted.node].name);
        assert!(inverse_bind(found).abs_diff_eq(inverse_bind(wanted), 1e-5));
    }
    assert_bound_at_rest(&prefab);
}

#[test]
fn inverse_binds_follow_the_models_scale_and_axes() {
    for change in [("globalScale: 1", "globalScale: 3"), ("keepQuads: 0", "bakeAxisConversion: 1")] {
        assert_bound_at_rest(&beside_shapell(&instance(5, SHAPELL, 0, &[], &[]), change));
    }
}

#[test]
fn each_instance_has_its_own_skin_unless_that_is_removed() {
    let instances = [
        instance(5, SHAPELL, 0, &[], &[]),
        instance(6, "abc", 0, &[], &[]),
        instance(7, SHAPELL, 0, &[], &[SHAPELL_SKIN]),
    ];
    let description = beside_shapell(&instances.concat(), UNCHANGED);
    let nodes: std::collections::HashSet<usize> = description.skin_joints.iter().map(|joint| joint.node).collect();
    assert_eq!((description.skin_joints.len(), nodes.len()), (360, 360));
}

#[test]
fn a_prefabs_own_renderer_takes_its_meshs_binds_or_else_its_rest_pose() {
    let objects = |guid: &str| {
        let bones = "  m_Bones:\n  - {fileID: 0}\n  - {fileID: 4}\n";
        let mesh = format!("  m_Mesh: {{fileID: 4300000, guid: {guid}, type: 3}}\n");
        let renderer = format!("--- !u!137 &9\nSkinnedMeshRenderer:\n  m_GameObject: {{fileID: 1}}\n{mesh}{bones}");
        object(1, "Coat", 0, "") + &object(3, "Head", 2, "m_LocalPosition: {x: 1, y: 2, z: 3}") + &renderer
    };
    let model = load(corpus("unity/shapell/shapell.fbx")).unwrap().description;
    let head = model.skin_joints.iter().find(|joint| model.nodes[joint.node].name == "Head").unwrap();
    let [found, absent] = [SHAPELL, "dead"].map(|guid| beside_shapell(&objects(guid), UNCHANGED));
    assert_eq!(found.skin_joints.iter().map(|joint| joint.node).collect::<Vec<_>>(), [0, 1]);
    assert!(inverse_bind(&found.skin_joints[1]).abs_diff_eq(inverse_bind(head), 1e-5));
    assert_eq!(inverse_bind(&absent.skin_joints[1]), DAffine3::from_translation(DVec3::new(1.0, -2.0, -3.0)));
}
