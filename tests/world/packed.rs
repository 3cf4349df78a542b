//! A description as bytes.

use tassel::description::Description;
use tassel::procedural::{self, Chains};
use tassel::{Rig, Transform};

use super::damage::mend_checksum;
use super::fixtures::fixture;
use crate::playground::doll::Wardrobe;

fn refusal(bytes: &[u8]) -> String {
    Description::from_bytes(bytes).unwrap_err().to_string()
}

fn with_checksum(mut bytes: Vec<u8>) -> Vec<u8> {
    mend_checksum(&mut bytes);
    bytes
}

#[test]
fn a_packed_description_opens_whole() {
    let mut posed = procedural::avatar(2, Chains::Springs);
    posed.t_pose = Some(vec![Transform::IDENTITY; posed.nodes.len()]);
    posed.nodes[3].name = "髪\0".into();
    let sheets = procedural::avatar_with_sheets(1, Chains::PhysBones);
    for description in [Description::default(), posed, sheets, Wardrobe::new().dressed.description().clone()] {
        assert!(Description::from_bytes(&description.to_bytes()).unwrap() == description);
    }
}

#[test]
fn a_version_1_description_opens() {
    let doll = Wardrobe::new().dressed;
    let bytes = fixture("doll_v1.description", || doll.description().to_bytes());
    assert!(Description::from_bytes(&bytes).unwrap() == *doll.description());
}

#[test]
fn a_damaged_or_later_description_is_refused() {
    let bytes = Wardrobe::new().dressed.description().to_bytes();
    assert_eq!(refusal(b"glTF and so on and so on"), "packed description: it is none");
    assert!(refusal(&bytes[..bytes.len() - 1]).contains("damaged or cut short"));
    (0..bytes.len()).for_each(|length| assert!(Description::from_bytes(&bytes[..length]).is_err()));

    let mut later = bytes.clone();
    later[8] = 2;
    assert!(refusal(&with_checksum(later)).contains("version 2, and this release reads 1"));
    assert!(refusal(&with_checksum([&bytes[..], &[0]].concat())).contains("longer than what it holds"));
}

/// A stranger can mend the checksum.
#[test]
fn any_byte_of_a_description_may_change_without_a_panic() {
    let bytes = Wardrobe::new().plain.description().to_bytes();
    let compiled = (12..bytes.len() - 8).filter(|&index| {
        let mut changed = bytes.clone();
        changed[index] ^= 0x81;
        Description::from_bytes(&with_checksum(changed)).and_then(|opened| Rig::compile(&opened)).is_ok()
    });
    assert!((1..bytes.len() - 20).contains(&compiled.count()));
}
