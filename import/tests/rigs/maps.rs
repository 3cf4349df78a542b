//! The bone maps of the corpus. The expected maps are model-labelled, from each skeleton's names and positions.

use std::collections::BTreeMap;

use tassel_core::description::{Description, HumanBone};
use tassel_import::{Options, Stance, load, load_with};

use super::support::{assert_says, corpus, model};

/// `-` stands for a bone that is not mapped, and `#` for the side.
pub struct Expected {
    pub file: &'static str,
    sides: [&'static str; 2],
    /// Hips, spine, chest, upper chest, neck, head.
    trunk: &'static str,
    /// Upper leg, lower leg, foot, toes, shoulder, upper arm, lower arm, hand, eye.
    limbs: &'static str,
    /// From the thumb, with `%` for the segment.
    fingers: &'static str,
    segments: [&'static str; 3],
}

const LR: [&str; 2] = ["L", "R"];
const LEFT_RIGHT: [&str; 2] = ["Left", "Right"];
const NUMBERS: [&str; 3] = ["1", "2", "3"];
const PHALANGES: [&str; 3] = ["Proximal", "Intermediate", "Distal"];

const RIGIFY: Expected = Expected {
    file: "rigs/rigify_def.glb",
    sides: LR,
    trunk: "DEF-hips,DEF-spine.001,DEF-spine.002,DEF-spine.003,DEF-neck,DEF-head",
    limbs: "DEF-thigh.#,DEF-shin.#,DEF-foot.#,DEF-toe.#,DEF-shoulder.#,DEF-upper_arm.#,DEF-forearm.#,DEF-hand.#",
    fingers: "DEF-thumb.0%.#,DEF-f_index.0%.#,DEF-f_middle.0%.#,DEF-f_ring.0%.#,DEF-f_pinky.0%.#",
    segments: NUMBERS,
};
const UNREAL: Expected = Expected {
    file: "rigs/unreal_mesh2motion.glb",
    sides: ["l", "r"],
    trunk: "pelvis,spine_01,spine_02,spine_03,neck_01,head",
    limbs: "thigh_#,calf_#,foot_#,ball_#,clavicle_#,upperarm_#,lowerarm_#,hand_#",
    fingers: "thumb_0%_#,index_0%_#,middle_0%_#,ring_0%_#,pinky_0%_#",
    segments: NUMBERS,
};

/// Those that store no map and have names.
const NAMED: [Expected; 13] = [
    RIGIFY,
    Expected { file: "rigs/human_ymca.blend", ..RIGIFY },
    Expected { file: "clips/quaternius_ual_rigify.glb", ..RIGIFY },
    UNREAL,
    Expected { file: "clips/mesh2motion_addon_unreal.glb", ..UNREAL },
    Expected {
        file: "rigs/unreal_like_mannequiny.glb",
        trunk: "pelvis,spine_01,spine_02,-,neck_01,head",
        limbs: "thigh.#,calf.#,foot.#,ball.#,clavicle.#,upperarm.#,lowerarm.#,hand.#",
        fingers: "thumb_0%.#,index_0%.#,middle_0%.#,ring_0%.#",
        ..UNREAL
    },
    Expected {
        file: "rigs/biped_pab_arnaud.fbx",
        sides: LEFT_RIGHT,
        trunk: "Hips,Spine,Spine2,Spine3,Neck,Head",
        limbs: "#UpLeg,#Leg,#Foot,#FootThumb1,#Shoulder,#Arm,#ForeArm,#Hand",
        fingers: "#HandThumb%,#HandIndex%,#HandMiddle%,#HandRing%,#HandPinky%",
        segments: NUMBERS,
    },
    Expected {
        file: "rigs/custom_spinebase.glb",
        sides: LR,
        trunk: "SpineBase,SpineLow,SpineMid,SpineUp,Neck,Head",
        limbs: "#_UpLeg,#_Leg,#_Foot,#_Toe,#_Shoulder,#_Arm,#_Forearm,#_HandBase",
        fingers: "#_Thumb%,#_Pointer%,#_Fingers%",
        segments: ["Base", "Mid", "Tip"],
    },
    Expected {
        file: "rigs/kenney_character.fbx",
        sides: LEFT_RIGHT,
        trunk: "Hips,Spine,Chest,UpperChest,Neck,Head",
        limbs: "#UpLeg,#Leg,#Foot,#Toes,#Shoulder,#Arm,#ForeArm,#Hand",
        // A thumb and one finger are too few.
        fingers: "-",
        segments: NUMBERS,
    },
    Expected {
        file: "rigs/khronos_rigged_figure.glb",
        sides: LR,
        trunk: "torso_joint_1,torso_joint_2,torso_joint_3,-,neck_joint_1,neck_joint_2",
        limbs: "leg_joint_#_1,leg_joint_#_2,leg_joint_#_3,leg_joint_#_5,-,arm_joint_#_1,arm_joint_#_2,arm_joint_#_3",
        fingers: "-",
        segments: NUMBERS,
    },
    Expected {
        file: "rigs/maya_humanik_ascii.fbx",
        sides: ["Character1_Left", "Character1_Right"],
        trunk: "Character1_Hips,Character1_Spine,Character1_Spine1,Character1_Spine2,Character1_Neck,Character1_Head",
        limbs: "#UpLeg,#Leg,#Foot,#ToeBase,#Shoulder,#Arm,#ForeArm,#Hand",
        fingers: "#HandThumb%,#HandIndex%,#HandMiddle%,#HandRing%,#HandPinky%",
        segments: NUMBERS,
    },
    Expected {
        file: "rigs/vrm_addon_a_pose.blend",
        sides: LR,
        trunk: "hips,spine,chest,-,neck,head",
        limbs: "upper_leg.#,lower_leg.#,foot.#,toes.#,shoulder.#,upper_arm.#,lower_arm.#,hand.#,eye.#",
        fingers: "thumb.%.#,index.%.#,middle.%.#,ring.%.#,little.%.#",
        segments: ["proximal", "intermediate", "distal"],
    },
    Expected {
        file: "unity/shapell/shapell.fbx",
        sides: LR,
        trunk: "Hips,Spine,Chest,-,Neck,Head",
        limbs: "UpperLeg.#,LowerLeg.#,Foot.#,Toes.#,Shoulder.#,UpperArm.#,LowerArm.#,Hand.#,#Eye",
        fingers: "Thumb %.#,Index %.#,Middle %.#,Ring %.#,Little %.#",
        segments: PHALANGES,
    },
];
/// Where a file's names break its own pattern.
const ODD_NAMES: [(&str, &str); 7] = [
    ("Lefthand", "LeftHand"),
    ("Righthand", "RightHand"),
    ("LeftHandRingPinky1", "LeftHandPinky1"),
    ("LeftHandRingPinky2", "LeftHandPinky2"),
    ("LeftHandRingPinky3", "LeftHandPinky3"),
    ("LeftEye", "LEye"),
    ("RightEye", "REye"),
];
const NAMELESS: &str = "rigs/khronos_cesium_man.gltf";
const STORED: [&str; 5] = [
    "rigs/vrchat_cats_cryptovoxels.vrm",
    "clips/homunculus_grabbed.vrma",
    "clips/threevrm_test.vrma",
    "vrm/godette_v0.vrm",
    "synthetic/dancer.vrm",
];

/// Every humanoid of the corpus.
pub fn humanoids() -> impl Iterator<Item = &'static str> {
    NAMED.into_iter().map(|expected| expected.file).chain([NAMELESS]).chain(STORED)
}

impl Expected {
    fn names(&self) -> BTreeMap<HumanBone, String> {
        let trunk = ["hips", "spine", "chest", "upperChest", "neck", "head"].map(String::from);
        let mut names: Vec<(String, String)> = trunk.into_iter().zip(self.trunk.split(',').map(From::from)).collect();
        for (side, mark) in ["left", "right"].into_iter().zip(self.sides) {
            let limbs = ["UpperLeg", "LowerLeg", "Foot", "Toes", "Shoulder", "UpperArm", "LowerArm", "Hand", "Eye"];
            for (bone, name) in limbs.into_iter().zip(self.limbs.split(',')) {
                names.push((format!("{side}{bone}"), name.replace('#', mark)));
            }
            for (finger, name) in
                ["Thumb", "Index", "Middle", "Ring", "Little"].into_iter().zip(self.fingers.split(','))
            {
                let bones = if finger == "Thumb" { ["Metacarpal", "Proximal", "Distal"] } else { PHALANGES };
                for (bone, segment) in bones.into_iter().zip(self.segments) {
                    names.push((format!("{side}{finger}{bone}"), name.replace('#', mark).replace('%', segment)));
                }
            }
        }
        names.retain(|(_, name)| name != "-");
        names.into_iter().map(|(bone, name)| (HumanBone::from_name(&bone).unwrap(), name)).collect()
    }
}

fn names(skeleton: &Description) -> BTreeMap<HumanBone, String> {
    skeleton.humanoid.iter().map(|(bone, node)| (bone, skeleton.nodes[node].name.clone())).collect()
}

#[test]
fn every_named_humanoid_is_mapped_and_each_choice_explained() {
    for expected in NAMED {
        let path = corpus(expected.file);
        let asset = load(path).unwrap();
        let mut found = names(&asset.description);
        for name in found.values_mut() {
            *name = ODD_NAMES.iter().find(|(odd, _)| odd == name).map_or(name.as_str(), |(_, usual)| usual).into();
        }
        assert_eq!(found, expected.names(), "{}", expected.file);
        let choices = asset.detection.unwrap().unwrap().choices;
        assert!(choices.iter().map(|choice| (choice.bone, choice.node)).eq(asset.description.humanoid.iter()));
    }
}

#[test]
fn a_nameless_humanoid_is_mapped_by_place() {
    let path = corpus(NAMELESS);
    let asset = load(path).unwrap();
    let nodes: Vec<usize> = asset.description.humanoid.iter().map(|(_, node)| node).collect();
    // The trunk, the left and right legs, and the left and right arms.
    assert_eq!(nodes, [2, 11, 12, 19, 20, 7, 8, 9, 10, 3, 4, 5, 6, 16, 17, 18, 13, 14, 15]);
    assert_says(&asset.warnings[0], &["by place alone"]);
}

#[test]
fn detection_finds_the_bones_of_a_stored_map() {
    let mut options = Options::default();
    options.detect = true;
    for file in STORED {
        let path = model(file);
        let (stored, detected) = (load(&path).unwrap(), load_with(&path, &options).unwrap());
        assert!(stored.detection.is_none() && detected.detection.is_some(), "{file}");
        let (stored, mut detected) = (names(&stored.description), names(&detected.description));
        if file.contains("cryptovoxels") {
            // Its author left out the thumbs and the last bone of each index finger.
            let is_extra = |bone: &HumanBone| bone.name().contains("Thumb") || bone.name().ends_with("IndexDistal");
            assert_eq!(detected.extract_if(.., |bone, _| is_extra(bone)).count(), 8);
        }
        assert_eq!(detected, stored, "{file}");
    }
}

#[test]
fn detection_finds_the_bones_that_unity_maps() {
    let folder = corpus("unity/shapell");
    let by_unity = load(folder.join("ShapellAvatarVRC.prefab")).unwrap();
    assert!(by_unity.detection.is_none());
    assert_eq!(names(&load(folder.join("shapell.fbx")).unwrap().description), names(&by_unity.description));
}

#[test]
fn the_fox_and_the_platformer_are_refused_with_a_reason() {
    for (file, why) in [("nonhumanoid_fox.glb", "four legs"), ("kenney_platformer.glb", "no pair of limbs")] {
        let path = corpus(&format!("rigs/{file}"));
        let asset = load(path).unwrap();
        assert!(asset.description.humanoid.is_empty());
        assert_says(asset.detection.unwrap().unwrap_err(), &["not a humanoid", why]);
        assert_says(&asset.warnings[0], &[why]);
    }
}

#[test]
fn stance_and_facing_are_reported() {
    let mut options = Options::default();
    options.detect = true;
    for (file, stance, facing) in [
        ("rigs/vrm_addon_a_pose.blend", Stance::APose, glam::Vec3::Z),
        ("rigs/vrchat_cats_cryptovoxels.vrm", Stance::TPose, glam::Vec3::NEG_Z),
        (NAMELESS, Stance::APose, glam::Vec3::X),
    ] {
        let path = model(file);
        let humanoid = load_with(path, &options).unwrap().detection.unwrap().unwrap();
        assert_eq!(humanoid.stance, stance, "{file}");
        assert!(facing.dot(humanoid.facing.into()) > 0.99, "{file}: {:?}", humanoid.facing);
    }
}
