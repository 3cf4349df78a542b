//! Unity's `.mask`.

use tassel_core::pose::{BodyPart, Mask};
use tassel_core::settings::Settings;
use tassel_import::setup::Setup;
use tassel_import::{Options, Result, load_mask};

use super::fbx::text_fbx;
use super::support::{assert_says, corpus, read};

/// Allows one part, by its place in `m_Mask`, and disables `Hips/Tail`.
pub fn mask(part: usize) -> String {
    let digits: String = (0..13).map(|index| if index == part { "01000000" } else { "00000000" }).collect();
    format!(
        "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n--- !u!319 &31900000\nAvatarMask:\n  m_Mask: {digits}\n  m_Elements:
  - m_Path: \n    m_Weight: 1\n  - m_Path: Hips\n    m_Weight: 0.51\n  - m_Path: Hips/Tail\n    m_Weight: 0.5\n"
    )
}

pub fn load_text(text: impl AsRef<[u8]>) -> Result<Mask> {
    let file = tempfile::NamedTempFile::with_suffix(".mask").unwrap();
    std::fs::write(&file, text).unwrap();
    load_mask(&file, &Options::default())
}

#[test]
fn each_number_allows_one_part_and_a_weight_of_a_half_disables_a_path() {
    let names =
        ["root", "body", "head", "left_leg", "right_leg", "left_arm", "right_arm", "left_fingers", "right_fingers"];
    for index in 0..13 {
        let part = names.get(index).map(|name| BodyPart::from_name(name).unwrap());
        assert_eq!(load_text(mask(index)), Ok(Mask::new(part).disable("Hips/Tail")));
    }
}

#[test]
fn real_masks_are_read() {
    use BodyPart::*;
    let folder = corpus("unity");
    let load = |file| load_mask(folder.join(file), &Options::default()).unwrap();
    assert_eq!(load("hands.mask"), Mask::new([LeftFingers, RightFingers]));
    assert_eq!(load("left_hand.mask"), Mask::new([LeftFingers]));
    let transforms = load("ndmf_transforms.mask");
    assert_eq!(transforms.body, [Root, LeftLeg, RightLeg, LeftArm, RightArm, LeftFingers, RightFingers]);
    assert_eq!((transforms.disabled.len(), transforms.disabled[0].as_str()), (2, "Armature"));
}

#[test]
fn each_fault_is_named_with_its_line() {
    for (text, words) in [
        (mask(0).replace("01000000", "0100000"), ["line 5", "8 hex digits"]),
        (mask(0).replace("01000000", "0100000g"), ["line 5", "8 hex digits"]),
        (mask(0).replace("0.51", "heavy"), ["line 10", "\"heavy\""]),
        (mask(0).replace("AvatarMask", "Material"), ["line 3", "found \"Material\""]),
        (mask(0).replace("    m_Weight: 0.5\n", ""), ["line 11", "truncated"]),
        (String::new(), ["line 1", "expected a Unity .mask"]),
    ] {
        assert_says(load_text(text).unwrap_err(), &[".mask", words[0], words[1]]);
    }
}

#[test]
fn a_setup_file_names_a_mask_relative_to_itself() {
    let (folder, model) = (tempfile::tempdir().unwrap(), text_fbx(1.0, false));
    std::fs::write(folder.path().join("model.fbx"), &model).unwrap();
    std::fs::write(folder.path().join("arm.mask"), mask(5)).unwrap();
    let setup = |mask: &str| {
        let text = format!("[[layer]]\nclip = \"model.fbx\"\nmask = \"{mask}\"");
        Setup::parse(&text, folder.path().join("setup.toml"), &read(&model).description, Settings::default())
    };
    let expected = Mask::new([BodyPart::LeftArm]).disable("Hips/Tail");
    assert_eq!(setup("arm.mask").unwrap().animator.layers[0].mask, Some(expected));
    assert_says(setup("leg.mask").unwrap_err(), &["setup.toml", "line 3", "leg.mask", "cannot be read"]);
}
