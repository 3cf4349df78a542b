//! Builds small Unity files.

use flate2::Compression;
use flate2::write::GzEncoder;

pub const HEADER: &str = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n";
pub const BASE_GUID: &str = "ba5eba5eba5eba5eba5eba5eba5eba5e";

/// The game object `id`, and its transform `id + 1` under the transform `parent`.
pub fn object(id: i64, name: &str, parent: i64, transform_fields: &str) -> String {
    let (transform, fields) = (id + 1, indented(transform_fields));
    format!(
        "--- !u!1 &{id}\nGameObject:\n  m_Name: {name}\n  m_IsActive: 1\n--- !u!4 &{transform}\nTransform:\n  \
         m_GameObject: {{fileID: {id}}}\n{fields}  m_Father: {{fileID: {parent}}}\n"
    )
}

pub fn physbone(id: i64, owner: i64, fields: &str) -> String {
    component(id, owner, 1661641543, fields)
}

pub fn collider(id: i64, owner: i64, fields: &str) -> String {
    component(id, owner, -1631200402, fields)
}

fn component(id: i64, owner: i64, script: i64, fields: &str) -> String {
    format!(
        "--- !u!114 &{id}\nMonoBehaviour:\n  m_GameObject: {{fileID: {owner}}}\n  m_Script: {{fileID: {script}, guid: \
         2a2c05204084d904aa4945ccff20d8e5,\n    type: 3}}\n{}",
        indented(fields)
    )
}

/// The instance `id` of the source `guid`. Each change is an object's id there, a property and its value.
pub fn instance(id: i64, guid: &str, parent: i64, changes: &[(i64, &str, &str)], removed: &[i64]) -> String {
    let target = |id: &i64| format!("{{fileID: {id}, guid: {guid}, type: 3}}");
    let change = |(id, path, value): &(i64, &str, &str)| {
        let (value, reference) = if value.starts_with('{') { ("", *value) } else { (*value, "{fileID: 0}") };
        let target = target(id);
        format!(
            "    - target: {target}\n      propertyPath: {path}\n      value: {value}\n      objectReference: {reference}\n"
        )
    };
    format!(
        "--- !u!1001 &{id}\nPrefabInstance:\n  m_Modification:\n    m_TransformParent: {{fileID: {parent}}}\n    \
         m_Modifications:\n{}    m_RemovedComponents: [{}]\n  m_SourcePrefab: {}\n",
        changes.iter().map(change).collect::<String>(),
        removed.iter().map(target).collect::<Vec<_>>().join(", "),
        target(&100100000),
    )
}

/// A stand-in for the object `source` of an instance. Class 1 is a game object, and 4 a transform.
pub fn stripped(class: u32, id: i64, source: i64, instance: i64) -> String {
    format!(
        "--- !u!{class} &{id} stripped\nObject:\n  m_CorrespondingSourceObject: {{fileID: {source}, guid: {BASE_GUID}}}\n  \
         m_PrefabInstance: {{fileID: {instance}}}\n"
    )
}

/// Hips (10, 11), Tail (20, 21) and Tip (30, 31), with the PhysBone 40 on Tail.
pub fn tail(physbone_fields: &str) -> String {
    let offset = "m_LocalPosition: {x: 0, y: 0, z: -0.1}";
    let objects = [object(10, "Hips", 0, ""), object(20, "Tail", 11, offset), object(30, "Tip", 21, offset)];
    format!("{HEADER}{}{}", objects.concat(), physbone(40, 20, physbone_fields))
}

pub fn meta(guid: &str) -> String {
    format!("fileFormatVersion: 2\nguid: {guid}\n")
}

/// The tar of a package. Each asset is a guid, a path and its bytes.
pub fn tar(assets: &[(&str, &str, &[u8])]) -> Vec<u8> {
    let mut archive = tar::Builder::new(Vec::new());
    for &(guid, path, asset) in assets {
        let (meta, path) = (meta(guid), format!("{path}\n00"));
        for (part, bytes) in [("asset", asset), ("asset.meta", meta.as_bytes()), ("pathname", path.as_bytes())] {
            let mut header = tar::Header::new_gnu();
            header.set_size(bytes.len() as u64);
            archive.append_data(&mut header, format!("./{guid}/{part}"), bytes).unwrap();
        }
    }
    archive.into_inner().unwrap()
}

/// A package of `base`, whose guid is [`BASE_GUID`], and of a prefab with these objects.
pub fn package_of(base: &str, objects: &str) -> Vec<u8> {
    let variant = format!("{HEADER}{objects}");
    gzip(&tar(&[
        (BASE_GUID, "Assets/Base.prefab", base.as_bytes()),
        ("2", "Assets/Variant.prefab", variant.as_bytes()),
    ]))
}

pub fn gzip(mut bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    std::io::copy(&mut bytes, &mut encoder).unwrap();
    encoder.finish().unwrap()
}

fn indented(fields: &str) -> String {
    fields.lines().map(|line| format!("  {line}\n")).collect()
}
