//! Blender's own files.

use tassel_import::{Format, Options, load, load_bytes};

use super::blend_writer::{Blend, gzip, zstandard};
use super::support::{assert_at, assert_refused, assert_says, corpus, read, world};

#[test]
fn every_header_and_compression_gives_the_same_bones_turned_to_y_up() {
    for header in ["BLENDER_v249", "BLENDER_V249", "BLENDER-V279", "BLENDER-v405", "BLENDER17-01v0500"] {
        let plain = Blend { header, ..Blend::USUAL }.bytes();
        for bytes in [gzip(&plain), zstandard(&plain), plain] {
            let asset = read(bytes);
            assert_eq!(asset.format, Format::Blend);
            assert_eq!(
                asset.description.nodes.iter().map(|node| node.parent).collect::<Vec<_>>(),
                [None, Some(0), Some(1)]
            );
            assert_at(&asset.description, "Upper", [1.0, 3.0, -2.0]);
            assert_at(&asset.description, "Lower", [1.0, 3.0, -2.5]);
        }
    }
}

#[test]
fn a_linked_armature_rests_as_its_gltf_export_does() {
    let folder = corpus("rigs");
    let (blend, export) =
        (load(folder.join("human_ymca.blend")).unwrap(), load(folder.join("rigify_def.glb")).unwrap());
    assert_says(&blend.warnings[0], &["linked from \"rig-human.blend\""]);
    assert_eq!(blend.description.nodes.len(), export.description.nodes.len());
    for (index, node) in blend.description.nodes.iter().enumerate() {
        let exported = world(&export.description, export.description.find_node(&node.name).unwrap());
        assert!(world(&blend.description, index).abs_diff_eq(exported, 1e-3), "{}", node.name);
    }
}

#[test]
fn each_fault_is_named_with_its_place() {
    assert_refused(Blend { object_type: 1, ..Blend::USUAL }.bytes(), &["no armature", "its objects: \"Rig\""]);
    assert_refused(Blend { upper_parent: 4, ..Blend::USUAL }.bytes(), &["node ", "cycle"]);
    assert_refused(Blend { upper_parent: 9, ..Blend::USUAL }.bytes(), &["the Bone at byte", "parent is missing"]);
    assert_refused(Blend { lower_x: f32::NAN, ..Blend::USUAL }.bytes(), &["the Bone at byte", "not finite"]);
    assert_refused(Blend { header: "BLENDER17-02v0600", ..Blend::USUAL }.bytes(), &["header", "newer layout"]);
    assert_refused(zstandard(b"some other archive"), &["header", "does not hold a Blender scene"]);
}

#[test]
fn a_file_cut_anywhere_before_its_closing_block_is_refused() {
    let plain = Blend::USUAL.bytes();
    (7..plain.len() - 20).for_each(|length| assert_refused(&plain[..length], &["cut short"]));
    for packed in [gzip(&plain), zstandard(&plain)] {
        (200..packed.len() - 10).for_each(|length| assert_refused(&packed[..length], &["cut short"]));
    }
}

#[test]
fn the_size_limit_applies_after_unpacking() {
    let padded = [Blend::USUAL.bytes(), vec![0; 100_000]].concat();
    let mut options = Options::default();
    options.max_file_size = 50_000;
    for packed in [gzip(&padded), zstandard(&padded)] {
        assert_says(load_bytes("sample", &packed, &options).unwrap_err(), &["unpacked", "50000 bytes"]);
    }
}

/// A Zstandard file with a header and then `runs` blocks that each repeat a zero 131,072 times.
fn zeros(runs: usize) -> Vec<u8> {
    let run = |is_last: u8| [2 | is_last, 0, 0x10, 0];
    [zstandard(b"BLENDER-v293"), vec![0x28, 0xB5, 0x2F, 0xFD, 0, 0x38], run(0).repeat(runs - 1), run(1).into()].concat()
}

#[track_caller]
fn assert_stops_unpacking(bomb: &[u8]) {
    let limit = (128 << 20) + 100 * bomb.len();
    assert!(limit < 900 << 20);
    assert_refused(bomb, &["unpacked", &format!("limit of {limit} bytes")]);
}

#[test]
fn a_small_file_that_unpacks_to_a_gigabyte_is_refused_early() {
    assert_stops_unpacking(&zeros(8000));
    assert_refused(zeros(100), &["byte ", "blocks for its size"]);
}

#[test(long)]
fn a_gzipped_gigabyte_is_refused_early() {
    assert_stops_unpacking(&[gzip(b"BLENDER-v293"), gzip(&vec![0; 1 << 20]).repeat(1000)].concat());
}

#[test]
fn a_file_in_several_gzip_members_loads() {
    let members: Vec<u8> = Blend::USUAL.bytes().chunks(300).flat_map(gzip).collect();
    assert_at(&read(members).description, "Lower", [1.0, 3.0, -2.5]);
}

#[test]
fn what_moves_bones_in_blender_is_counted() {
    let warnings = read(Blend { constraints: 3, ..Blend::USUAL }.bytes()).warnings;
    assert_says(&warnings[0], &["constraints are not read, 3 in all"]);
    let warnings = load(corpus("rigs/human_ymca.blend")).unwrap().warnings;
    assert_says(warnings.last().unwrap(), &["actions are not read", "in all"]);
}
