//! The name tables of Resonite's "Humanoid Rig Requirements for IK".

use tassel_humanoid::HumanBone::{self, *};

use crate::rig::{Rig, plain};

/// Renames the node of a bone, and asserts that the name is why it is found.
#[track_caller]
fn assert_names(rig: &Rig, bone: HumanBone, names: &[&str]) {
    let node = rig.player(bone).unwrap();
    for name in names.iter().flat_map(|name| [name.to_string(), name.to_uppercase(), format!("cheese_{name}")]) {
        let mut rig = rig.clone();
        rig.nodes[node].name = name.clone();
        let humanoid = rig.check(&name);
        let choice = humanoid.choices.iter().find(|choice| choice.bone == bone).unwrap();
        assert!(choice.reason.starts_with("by name"), "{name}: {}", choice.reason);
        assert_eq!(humanoid.warnings, [""; 0], "{name}");
    }
}

#[test]
fn every_name_of_the_trunk_is_known() {
    assert_names(&plain(), Hips, &["hips", "Hips", "pelvis", "root"]);
    assert_names(&plain(), Spine, &["spine", "chest"]);
    assert_names(&plain(), Chest, &["chest", "upper chest", "ribcage", "spine1", "spine2"]);
    assert_names(&plain(), Neck, &["neck"]);
    assert_names(&plain(), Head, &["head"]);
    assert_names(&crate::conventions::mixamo(), UpperChest, &["Upper Chest", "Spine2"]);
}

#[test]
fn every_name_of_a_limb_is_known_with_each_way_to_give_its_side() {
    let table: [(_, _, &[&str]); 8] = [
        (LeftShoulder, RightShoulder, &["shoulder", "clavicle", "collar", "collarbone"]),
        (LeftUpperArm, RightUpperArm, &["upperarm", "upper arm", "arm", "bicep"]),
        (LeftLowerArm, RightLowerArm, &["fore arm", "forearm", "lower arm", "lowerarm", "elbow"]),
        (LeftHand, RightHand, &["hand", "wrist", "palm"]),
        (LeftUpperLeg, RightUpperLeg, &["upper leg", "upleg", "thigh", "upperleg", "hip"]),
        (LeftLowerLeg, RightLowerLeg, &["leg", "calf", "knee", "shin"]),
        (LeftFoot, RightFoot, &["foot", "ankle"]),
        (LeftToes, RightToes, &["toe", "toes", "ball", "toebase"]),
    ];
    for (left, right, names) in table {
        for name in names {
            assert_names(&plain(), left, &[&format!("{name}L"), &format!("{name}.l"), &format!("Left {name}")]);
            assert_names(&plain(), right, &[&format!("{name}R"), &format!("r_{name}"), &format!("Right {name}")]);
        }
    }
}

#[test]
fn eyes_and_jaw_are_found_by_name() {
    let rig = plain().with("Head > Eyelid.#@eye\n Head > EyeHighlight.#@eye\n Head > Eye.#=eye\n Head > Jaw=jaw");
    assert_names(&rig, LeftEye, &["LeftEye", "Left Eye", "Eye.L", "Eye_L"]);
    assert_names(&rig, RightEye, &["RightEye", "Right Eye", "Eye.R", "Eye_R"]);
    assert_names(&rig, Jaw, &["Jaw", "jaw"]);
}

#[test]
fn every_name_of_a_finger_wins_over_its_place() {
    // The names are dealt in the opposite order, so that geometry alone gives another answer.
    for names in [
        ["thumb", "index", "middle", "ring", "pinky"],
        ["th", "point", "mid", "ri", "little"],
        ["thm", "pointer", "mi", "rin", "pi"],
        ["thmb", "in", "middle", "ring", "pin"],
        ["thumb", "ind", "middle", "ring", "pnk"],
    ] {
        let mut dealt = names;
        dealt.reverse();
        let rig = plain().with_fingers(dealt, "Hand.# > $1.#@%1 > $2.#@%2 > $3.#@%3 > $4.#@%4");
        let bones = rig.detect().unwrap().bones;
        let first = [LeftThumbMetacarpal, LeftIndexProximal, LeftMiddleProximal, LeftRingProximal, LeftLittleProximal];
        for (name, bone) in names.into_iter().zip(first).take(4) {
            assert_eq!(bones.get(bone), Some(rig.find(&format!("{name}1.L"))), "{name}");
        }
        // On the thumb's joints, the first looks like a metacarpal.
        assert!(rig.nodes[bones.get(LeftLittleProximal).unwrap()].name.starts_with(names[4]));
    }
}

#[test]
fn hip_and_skull_are_found_by_place_with_a_warning() {
    for (bone, name) in [(Hips, "hip"), (Head, "skull")] {
        let mut rig = plain();
        let node = rig.player(bone).unwrap();
        rig.nodes[node].name = name.into();
        let expected = format!("\"{name}\" is taken for {} by its place: it is not a name for that bone", bone.name());
        assert_eq!(rig.check(name).warnings, [expected]);
    }
}

#[test]
fn a_root_above_real_hips_is_not_the_hips() {
    for place in ["floor", "hips"] {
        let mut rig = plain().with(&format!("root@{place}"));
        rig.nodes[0].parent = Some(rig.find("root"));
        rig.check(place);
    }
}

const IGNORED: [&str; 6] = [
    "<NoIK> Right Hand",
    "Right Hand <NoIK>",
    "Right Hand <noik>",
    "Right Hand <NOIK>",
    "bo<nOiK>ne",
    "One day I went to the park, the park had <noik>",
];

#[test]
fn a_noik_bone_is_passed_over_but_its_children_are_not() {
    for name in IGNORED {
        let mut rig = plain().with("LowerArm.R > Decoy@-0.72,1.43,-0.02");
        let (decoy, hand) = (rig.find("Decoy"), rig.find("Hand.R"));
        rig.nodes[decoy].name = name.into();
        rig.nodes[hand].name = "bone".into();
        rig.nodes[hand].parent = Some(decoy);
        rig.check(name);
    }
}

#[test]
fn a_body_whose_only_hand_is_noik_is_refused() {
    for name in IGNORED {
        let rig = crate::conventions::mixamo().renamed(|_, old| if old == "RightHand" { name } else { old }.into());
        assert!(rig.detect().unwrap_err().reason.contains("has no hand"), "{name}");
    }
}

#[test]
fn a_misspelt_noik_tag_means_nothing() {
    assert_names(&plain(), RightHand, &["Right Hand", "<No_IK> Right Hand"]);
}

#[test]
fn sides_that_contradict_the_feet_are_kept_with_a_warning() {
    let humanoid = plain().moved(|position| position * glam::DVec3::new(-1.0, 1.0, 1.0)).check("mirrored");
    assert!(humanoid.warnings[0].contains("mirrored"));
}
