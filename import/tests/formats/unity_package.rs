//! `.unitypackage` files.

use tassel_import::{Format, Options, load, load_bytes};

use super::prefab::{BASE_GUID, HEADER, gzip, instance, object, physbone, stripped, tail, tar};
use super::support::{Folder, assert_refused, assert_warned, corpus, line_of, load_memory};

/// A base with one PhysBone, a variant with two, a prop with none, and a texture.
pub fn shop() -> Vec<u8> {
    let variant = [HEADER, &instance(5, BASE_GUID, 0, &[], &[]), &stripped(1, 6, 10, 5), &physbone(7, 6, "")].concat();
    tar(&[
        (BASE_GUID, "Assets/Fox/Base.prefab", tail("").as_bytes()),
        ("2", "Assets/Fox/Fancy.prefab", variant.as_bytes()),
        ("3", "Assets/Fox/Hat.prefab", format!("{HEADER}{}", object(1, "Hat", 0, "")).as_bytes()),
        ("4", "Assets/Fox/Fur.png", b"\x89PNG"),
    ])
}

#[test]
fn the_prefab_with_the_most_physbones_is_loaded_and_the_others_are_listed() {
    let asset = load_memory(gzip(&shop())).unwrap();
    assert_eq!((asset.format, asset.description.physbones.len()), (Format::UnityPackage, 2));
    assert_warned(&asset.warnings, &["Fancy.prefab\" is loaded", "Hat.prefab"]);
}

#[test]
fn an_entry_is_chosen_by_name() {
    let folder = Folder::new();
    folder.write("fox.unitypackage", gzip(&shop()));
    let entry = |name: &str| load(folder.path(&format!("fox.unitypackage#{name}")));
    assert_eq!(entry("Hat").unwrap().description.nodes[0].name, "Hat");
    assert_eq!(entry("Base.prefab").unwrap().description.physbones.len(), 1);
    assert_refused(entry("Coat"), "", "has no \"Coat\"; it has \"Assets/Fox/Base.prefab\"");
}

#[test]
fn a_packed_prefab_resolves_into_its_packed_fbx() {
    let folder = corpus("unity/shapell");
    let read = |name: &str| std::fs::read(folder.join(name)).unwrap();
    let meta = read("shapell.fbx.meta");
    let guid = str::from_utf8(&meta).unwrap().lines().find_map(|line| line.strip_prefix("guid: ")).unwrap();
    let mut archive = tar::Builder::new(Vec::new());
    let entries = [
        (format!("{guid}/pathname"), b"Assets/shapell.fbx".to_vec()),
        (format!("{guid}/asset"), read("shapell.fbx")),
        (format!("{guid}/asset.meta"), meta.clone()),
        ("1/pathname".into(), b"Assets/Avatar.prefab".to_vec()),
        ("1/asset".into(), read("ShapellAvatarVRC.prefab")),
    ];
    for (name, bytes) in entries {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        archive.append_data(&mut header, name, &*bytes).unwrap();
    }
    let packed = load_memory(gzip(&archive.into_inner().unwrap())).unwrap();
    assert_eq!(packed.description, load(folder.join("ShapellAvatarVRC.prefab")).unwrap().description);
}

#[test]
fn a_damaged_entry_is_named_with_its_line() {
    let text = tail("pull: much");
    let package = gzip(&tar(&[("1", "Assets/Fox.prefab", text.as_bytes())]));
    assert_refused(load_memory(package), &format!("Assets/Fox.prefab, {}", line_of(&text, "much")), "pull");
}

#[test]
fn a_package_cut_at_any_byte_is_refused() {
    let package = gzip(&shop());
    for length in 2..package.len() {
        assert_refused(load_memory(&package[..length]), "", "truncated");
    }
}

#[test]
fn a_package_loads_whole_however_it_is_split_into_gzip_members() {
    let archive = shop();
    let whole = load_memory(gzip(&archive)).unwrap().description;
    for cut in [0, 3, 512, 700, archive.len() - 1] {
        let members = [gzip(&archive[..cut]), gzip(&archive[cut..])].concat();
        assert_eq!(load_memory(&members).unwrap().description, whole);
        assert_eq!(load_memory([&members[..], &[0; 100]].concat()).unwrap().description, whole);
        assert_refused(load_memory(&members[..members.len() - 3]), "", "truncated");
    }
    let hat = tar(&[("9", "Assets/Hat.prefab", format!("{HEADER}{}", object(1, "Hat", 0, "")).as_bytes())]);
    assert_eq!(load_memory([gzip(&hat), gzip(&archive)].concat()).unwrap().description, whole);
}

#[test]
fn other_archives_are_refused() {
    assert_refused(load_memory(gzip(&b"some text, ".repeat(100))), "", "not a Unity package");
    assert_refused(load_memory(gzip(&tar(&[("4", "Assets/Fur.png", b"\x89PNG")]))), "", "no prefab");
}

#[test]
fn bombs_stop_at_the_size_limit() {
    let mut options = Options::default();
    options.max_file_size = 1 << 16;
    let zeros = vec![0; 1 << 18];
    let mut header = tar::Header::new_gnu();
    header.set_path("1/asset").unwrap();
    header.set_size(1 << 60);
    header.set_cksum();
    let many = vec![("1", "Assets/a.png", &zeros[..1000]); 100];
    for archive in [tar(&[("1", "Assets/a.png", &zeros)]), tar(&many), header.as_bytes().to_vec(), zeros.clone()] {
        assert_refused(load_bytes("bomb", &gzip(&archive), &options), "", "unpacked, the package is over the size");
    }
}
