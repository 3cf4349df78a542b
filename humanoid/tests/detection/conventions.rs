//! The skeletons of common tools, as they come and after ill treatment.

use std::f64::consts::{FRAC_PI_2, PI};

use glam::{DQuat, DVec3};
use tassel_humanoid::{HumanBone, Stance};

use crate::rig::Rig;

const TITLE_CASE: [&str; 5] = ["Thumb", "Index", "Middle", "Ring", "Pinky"];
const LOWER_CASE: [&str; 5] = ["thumb", "index", "middle", "ring", "pinky"];

pub fn mixamo() -> Rig {
    Rig::new(
        ["Left", "Right"],
        "Hips=hips > Spine=spine > Spine1=chest > Spine2=upperChest > Neck=neck > Head=head > HeadTop_End@crown
         Spine2 > #Shoulder=shoulder > #Arm=upperArm > #ForeArm=lowerArm > #Hand=hand
         Hips > #UpLeg=upperLeg > #Leg=lowerLeg > #Foot=foot > #ToeBase=toes > #Toe_End@toeTip",
    )
    .with_fingers(TITLE_CASE, "#Hand > #Hand$1=%1 > #Hand$2=%2 > #Hand$3=%3 > #Hand$4@%4")
}

fn ready_player_me() -> Rig {
    mixamo().with("Head > #Eye=eye\n Eye#@floor\n Wolf3D_Head@floor\n Wolf3D_Body@floor")
}

fn vroid() -> Rig {
    Rig::new(
        ["L", "R"],
        "Root@floor > J_Bip_C_Hips=hips > J_Bip_C_Spine=spine > J_Bip_C_Chest=chest > J_Bip_C_UpperChest=upperChest
         J_Bip_C_UpperChest > J_Sec_#_Bust1@0.06,1.3,0.05 > J_Sec_#_Bust2@0.07,1.3,0.1 > J_Sec_#_Bust2_end@0.08,1.3,0.13
         J_Bip_C_UpperChest > J_Bip_C_Neck=neck > J_Bip_C_Head=head
         J_Bip_C_Head > J_Adj_#_FaceEye=eye
         J_Bip_C_UpperChest > J_Bip_#_Shoulder=shoulder > J_Bip_#_UpperArm=upperArm > J_Bip_#_LowerArm=lowerArm
         J_Bip_#_LowerArm > J_Bip_#_Hand=hand
         J_Bip_C_Hips > J_Bip_#_UpperLeg=upperLeg > J_Sec_#_SkirtSide0@0.16,0.9,0 > J_Sec_#_SkirtSide1@0.22,0.7,0
         J_Bip_#_UpperLeg > J_Bip_#_LowerLeg=lowerLeg > J_Bip_#_Foot=foot > J_Bip_#_ToeBase=toes",
    )
    .with_fingers(
        ["Thumb", "Index", "Middle", "Ring", "Little"],
        "J_Bip_#_Hand > J_Bip_#_$1=%1 > J_Bip_#_$2=%2 > J_Bip_#_$3=%3",
    )
}

const UNREAL_LIMBS: &str = "
    clavicle_# > upperarm_#=upperArm > upperarm_twist_01_#@upperArm/lowerArm
    upperarm_# > lowerarm_#=lowerArm > lowerarm_twist_01_#@lowerArm/hand
    lowerarm_# > hand_#=hand
    pelvis > thigh_#=upperLeg > thigh_twist_01_#@upperLeg/lowerLeg
    thigh_# > calf_#=lowerLeg > calf_twist_01_#@lowerLeg/foot
    calf_# > foot_#=foot > ball_#=toes
    root > ik_foot_root@floor
    ik_foot_root > ik_foot_#@foot
    root > ik_hand_root@floor > ik_hand_gun@-0.72,1.43,-0.02
    ik_hand_gun > ik_hand_#@hand";

fn unreal_4() -> Rig {
    Rig::new(
        ["l", "r"],
        "root@floor > pelvis=hips > spine_01=spine > spine_02=chest > spine_03=upperChest > neck_01=neck > head=head
         spine_03 > clavicle_#=shoulder",
    )
    .with(UNREAL_LIMBS)
    .with_fingers(LOWER_CASE, "hand_# > $_01_#=%1 > $_02_#=%2 > $_03_#=%3")
}

fn unreal_5() -> Rig {
    Rig::new(
        ["l", "r"],
        "root@floor > pelvis=hips > spine_01=spine > spine_02@spine/chest > spine_03=chest > spine_04@chest/upperChest
         spine_04 > spine_05=upperChest > neck_01=neck > neck_02@neck/head > head=head
         spine_05 > clavicle_#=shoulder > clavicle_scap_#@0.1,1.4,-0.08",
    )
    .with(UNREAL_LIMBS)
    .with("hand_# > wrist_inner_#@0.72,1.41,-0.02\n hand_# > weapon_#@middle0\n foot_# > ankle_fwd_#@0.09,0.1,0.03")
    .with_fingers(LOWER_CASE, "hand_# > $_metacarpal_#@%0 > $_01_#=%1 > $_02_#=%2 > $_03_#=%3")
}

fn biped() -> Rig {
    Rig::new(
        ["L", "R"],
        "Bip01@hips > Bip01 Footsteps@floor
         Bip01 > Bip01 Pelvis=hips > Bip01 Spine=spine > Bip01 Spine1=chest > Bip01 Spine2=upperChest > Bip01 Neck=neck
         Bip01 Neck > Bip01 Head=head > Bip01 HeadNub@crown
         Bip01 Neck > Bip01 # Clavicle=shoulder > Bip01 # UpperArm=upperArm > Bip01 # Forearm=lowerArm
         Bip01 # UpperArm > Bip01 # ForeTwist@lowerArm > Bip01 # ForeTwist1@lowerArm/hand
         Bip01 # Forearm > Bip01 # Hand=hand
         Bip01 Spine > Bip01 # Thigh=upperLeg > Bip01 # Calf=lowerLeg > Bip01 # Foot=foot > Bip01 # Toe0=toes
         Bip01 # Toe0 > Bip01 # Toe0Nub@toeTip",
    )
    .with_fingers(
        ["0", "1", "2", "3", "4"],
        "Bip01 # Hand > Bip01 # Finger$=%1 > Bip01 # Finger$1=%2 > Bip01 # Finger$2=%3 > Bip01 # Finger$Nub@%4",
    )
}

fn human_ik() -> Rig {
    Rig::new(
        ["Left", "Right"],
        "Ctrl_Reference@floor > Ctrl_Hips@hips > Ctrl_Spine@spine > Ctrl_Neck@neck > Ctrl_Head@head
         Ctrl_Spine > Ctrl_#Arm@upperArm > Ctrl_#ForeArm@lowerArm > Ctrl_#Hand@hand
         Ctrl_Hips > Ctrl_#UpLeg@upperLeg > Ctrl_#Leg@lowerLeg > Ctrl_#Foot@foot
         Reference@floor > Hips=hips > Spine=spine > Spine1=chest > Neck=neck > Neck1@neck/head > Head=head
         Spine1 > #Shoulder=shoulder > #Arm=upperArm > #ArmRoll@upperArm/lowerArm > #ForeArm=lowerArm
         #ForeArm > #ForeArmRoll@lowerArm/hand > #Hand=hand
         Hips > #UpLeg=upperLeg > #UpLegRoll@upperLeg/lowerLeg > #Leg=lowerLeg > #LegRoll@lowerLeg/foot > #Foot=foot
         #Foot > #ToeBase=toes > #FootMiddle1@toeTip",
    )
    .with_fingers(TITLE_CASE, "#Hand > #InHand$@%0 > #Hand$1=%1 > #Hand$2=%2 > #Hand$3=%3 > #Hand$4@%4")
    .renamed(|_, name| format!("Character1_{name}"))
}

fn daz() -> Rig {
    Rig::new(
        ["l", "r"],
        "Genesis8Female@floor > hip=hips > pelvis@0,0.99,0
         pelvis > #ThighBend=upperLeg > #ThighTwist@upperLeg/lowerLeg > #Shin=lowerLeg > #Foot=foot
         #Foot > #Metatarsals@foot/toes
         #Foot > #Toe=toes > #BigToe@toeTip
         hip > abdomenLower=spine > abdomenUpper@spine/chest > chestLower=chest > chestUpper=upperChest
         chestLower > #Pectoral@0.05,1.3,0.03
         chestUpper > #Collar=shoulder > #ShldrBend=upperArm > #ShldrTwist@upperArm/lowerArm > #ForearmBend=lowerArm
         #ForearmBend > #ForearmTwist@lowerArm/hand > #Hand=hand
         chestUpper > neckLower=neck > neckUpper@neck/head > head=head > upperFaceRig@0,1.66,0
         upperFaceRig > #EyelidUpper@eye
         head > lowerJaw=jaw > lowerTeeth@0,1.58,0.05
         head > #Eye=eye",
    )
    .with_fingers(["Thumb", "Index", "Mid", "Ring", "Pinky"], "#Hand > #Carpal@%0 > #$1=%1 > #$2=%2 > #$3=%3")
}

fn character_creator() -> Rig {
    Rig::new(
        ["L", "R"],
        "BoneRoot@floor > Hip=hips > Pelvis@hips
         Pelvis > #_Thigh=upperLeg > #_ThighTwist01@upperLeg > #_ThighTwist02@upperLeg/lowerLeg
         #_Thigh > #_Calf=lowerLeg > #_KneeShareBone@lowerLeg
         #_Calf > #_Foot=foot > #_ToeBaseShareBone@toes
         #_Foot > #_ToeBase=toes > #_PinkyToe1@toeTip
         Hip > Waist=spine > Spine01=chest > Spine02=upperChest > NeckTwist01=neck > NeckTwist02@neck/head > Head=head
         Head > FacialBone@head > JawRoot=jaw > Tongue01@0,1.59,0.05
         FacialBone > UpperJaw@0,1.6,0.04
         FacialBone > #_Eye=eye
         Spine02 > #_Clavicle=shoulder > #_Upperarm=upperArm > #_Forearm=lowerArm > #_ElbowShareBone@lowerArm
         #_Forearm > #_ForearmTwist01@lowerArm > #_ForearmTwist02@lowerArm/hand
         #_Forearm > #_Hand=hand",
    )
    .with_fingers(["Thumb", "Index", "Mid", "Ring", "Pinky"], "#_Hand > #_$1=%1 > #_$2=%2 > #_$3=%3")
    .renamed(|_, name| format!("CC_Base_{name}"))
}

fn mmd() -> Rig {
    Rig::new(
        ["左", "右"],
        "全ての親@floor > センター@0,0.7,0 > グルーブ@0,0.72,0 > 腰=hips > 上半身=spine > 上半身2=chest > 首=neck > 頭=head
         頭 > 両目@crown
         頭 > #目=eye > #目先@0.03,1.66,0.1
         上半身2 > #肩P@shoulder > #肩=shoulder > #肩C@upperArm > #腕=upperArm > #腕捩@upperArm/lowerArm > #ひじ=lowerArm
         #ひじ > #手捩@lowerArm/hand > #手首=hand > #ダミー@middle0
         腰 > 下半身@spine
         下半身 > 腰キャンセル#@upperLeg > #足=upperLeg > #ひざ=lowerLeg > #足首=foot > #つま先=toes
         腰キャンセル# > #足D@upperLeg > #ひざD@lowerLeg > #足首D@foot > #足先EX@toes
         全ての親 > #足IK親@0.09,0,0 > #足ＩＫ@foot > #つま先ＩＫ@toes",
    )
    .with_fingers(["親指", "人指", "中指", "薬指", "小指"], "#手首 > #$１=%1 > #$２=%2 > #$３=%3 > #$先@%4")
}

fn cmu() -> Rig {
    Rig::new(
        ["Left", "Right"],
        "Hips=hips > LowerBack=spine > Spine=chest > Spine1=upperChest > Neck=neck > Neck1@neck/head > Head=head
         Head > Site@crown
         Hips > #HipJoint@hips > #UpLeg=upperLeg > #Leg=lowerLeg > #Foot=foot > #ToeBase=toes > Site@toeTip
         Spine1 > #Shoulder=shoulder > #Arm=upperArm > #ForeArm=lowerArm > #Hand=hand > #FingerBase@hand
         #FingerBase > #HandIndex1@index1 > Site@index3
         #Hand > #Thumb@hand > Site@thumb3",
    )
}

/// SMPL and BVH name each bone after the joint that it starts at.
fn named_for_joints() -> Rig {
    Rig::new(
        ["left", "right"],
        "pelvis=hips > spine1=spine > spine2=chest > spine3=upperChest > neck=neck > head=head
         pelvis > #_hip=upperLeg > #_knee=lowerLeg > #_ankle=foot > #_foot=toes
         spine3 > #_collar=shoulder > #_shoulder=upperArm > #_elbow=lowerArm > #_wrist=hand > #_hand@middle1",
    )
}

const RIGIFY_SPINE: &str = "
    root > DEF-spine=hips > DEF-spine.001=spine > DEF-spine.002=chest > DEF-spine.003=upperChest > DEF-spine.004=neck
    DEF-spine.004 > DEF-spine.005@neck/head > DEF-spine.006=head";

fn rigify(rig: Rig, [hips, chest, shoulder]: [&str; 3]) -> Rig {
    rig.with(&format!(
        "{hips} > DEF-pelvis.#@hips
         {hips} > DEF-thigh.#=upperLeg > DEF-thigh.#.001@upperLeg/lowerLeg > DEF-shin.#=lowerLeg
         DEF-shin.# > DEF-shin.#.001@lowerLeg/foot > DEF-foot.#=foot > DEF-toe.#=toes
         {chest} > DEF-breast.#@0.1,1.3,0.03
         {shoulder} > DEF-shoulder.#=shoulder
         {shoulder} > DEF-upper_arm.#=upperArm > DEF-upper_arm.#.001@upperArm/lowerArm > DEF-forearm.#=lowerArm
         DEF-forearm.# > DEF-forearm.#.001@lowerArm/hand > DEF-hand.#=hand > DEF-palm.01.#@index0"
    ))
    .with_fingers(
        ["thumb", "f_index", "f_middle", "f_ring", "f_pinky"],
        "DEF-hand.# > DEF-$.01.#=%1 > DEF-$.02.#=%2 > DEF-$.03.#=%3",
    )
}

fn rigify_deform_only() -> Rig {
    rigify(Rig::new(["L", "R"], "root@floor").with(RIGIFY_SPINE), ["root"; 3])
}

fn rigify_with_controls() -> Rig {
    let controls = "
        root@floor > torso@hips > MCH-spine@hips > tweak_spine@hips > ORG-spine@hips > ORG-spine.001@spine
        ORG-spine.001 > ORG-spine.003@upperChest > neck@neck > head@head
        ORG-spine > ORG-thigh.#@upperLeg > ORG-shin.#@lowerLeg > ORG-foot.#@foot > ORG-toe.#@toes
        ORG-spine > thigh_fk.#@upperLeg > shin_fk.#@lowerLeg > foot_fk.#@foot
        ORG-spine.003 > shoulder.#@shoulder > ORG-shoulder.#@shoulder > ORG-upper_arm.#@upperArm
        ORG-upper_arm.# > ORG-forearm.#@lowerArm > ORG-hand.#@hand
        root > hand_ik.#@hand";
    rigify(Rig::new(["L", "R"], controls).with(RIGIFY_SPINE), ["ORG-spine", "ORG-spine.003", "ORG-shoulder.#"])
}

/// Every bone at the top of the hierarchy.
fn flattened() -> Rig {
    let mut rig = ready_player_me();
    rig.nodes.truncate(rig.find("EyeLeft"));
    rig.nodes.iter_mut().for_each(|node| node.parent = None);
    rig
}

/// Skeletons whose hierarchy is that of a body, and that have no second copy of a limb.
fn well_formed() -> Vec<(&'static str, Rig)> {
    vec![
        ("Mixamo", mixamo().renamed(|_, name| format!("mixamorig:{name}"))),
        ("Ready Player Me", ready_player_me()),
        ("VRoid", vroid()),
        ("Unreal 4", unreal_4()),
        ("Unreal 5", unreal_5()),
        ("Biped", biped()),
        ("Daz", daz()),
        ("Character Creator", character_creator()),
        ("CMU", cmu()),
        ("SMPL", named_for_joints()),
    ]
}

fn all() -> Vec<(&'static str, Rig)> {
    let mut rigs = well_formed();
    rigs.extend([
        ("HumanIK", human_ik()),
        ("MMD", mmd()),
        ("Rigify, deform bones", rigify_deform_only()),
        ("Rigify, all bones", rigify_with_controls()),
        ("flattened", flattened()),
    ]);
    rigs
}

#[test]
fn every_convention_is_mapped_and_explained() {
    for (name, rig) in all() {
        let humanoid = rig.check(name);
        assert_eq!(humanoid.stance, Stance::TPose, "{name}");
        assert!(humanoid.choices.iter().map(|choice| (choice.bone, choice.node)).eq(humanoid.bones.iter()), "{name}");
    }
}

#[test]
fn a_well_named_rig_gets_no_warning() {
    for rig in [mixamo(), vroid(), unreal_4(), unreal_5(), human_ik(), mmd(), named_for_joints()] {
        let humanoid = rig.check("clean");
        assert_eq!(humanoid.warnings, [""; 0]);
        assert!(humanoid.choices.iter().all(|choice| !choice.bone.is_required() || choice.reason.contains("by name")));
    }
}

#[test]
fn limbs_that_are_cut_off_from_the_trunk_get_a_warning() {
    let warnings = rigify_deform_only().check("Rigify").warnings;
    assert!(warnings.iter().any(|warning| warning.contains("not below") && warning.contains("leftUpperLeg")));
}

#[test]
fn the_order_of_the_nodes_does_not_matter() {
    for (name, rig) in all() {
        rig.reversed().check(name);
    }
}

#[test]
fn an_a_pose_is_recognised() {
    for (name, rig) in all() {
        assert_eq!(rig.clone().with_arms_lowered(45.0).check(name).stance, Stance::APose, "{name}");
        assert_eq!(rig.with_arms_lowered(85.0).check(name).stance, Stance::Other, "{name}");
    }
}

#[test]
fn any_facing_up_axis_unit_and_origin_will_do() {
    let turns = [DQuat::from_rotation_y(PI), DQuat::from_rotation_y(FRAC_PI_2), DQuat::from_rotation_x(FRAC_PI_2)];
    for (turn, scale) in turns.into_iter().zip([1.0, 100.0, 0.01]) {
        let place = |position| (turn * position + DVec3::new(3.0, -2.0, 5.0)) * scale;
        for (name, rig) in all() {
            let humanoid = rig.moved(place).check(name);
            assert!(DVec3::from(humanoid.facing.map(f64::from)).dot(turn * DVec3::Z) > 0.99, "{name}");
            assert!(DVec3::from(humanoid.up.map(f64::from)).dot(turn * DVec3::Y) > 0.99, "{name}");
        }
        mixamo().nameless().moved(place).check("nameless");
    }
}

#[test]
fn prefixes_and_suffixes_do_not_matter() {
    for pattern in ["Wing_{}", "{}_Armature", "Left Hand:{}", "rig|{}_JNT", "{}_042"] {
        for (name, rig) in well_formed() {
            rig.renamed(|_, name| pattern.replace("{}", name)).check_bones(name, HumanBone::is_required);
        }
    }
}

#[test]
fn stripped_of_names_the_required_bones_are_the_same() {
    for (name, rig) in well_formed() {
        for degrees in [0.0, 50.0] {
            let rig = rig.clone().with_arms_lowered(degrees).renamed(|index, _| format!("Bone.{index:03}"));
            let humanoid = rig.check_bones(name, HumanBone::is_required);
            assert!(humanoid.warnings.iter().any(|warning| warning.contains("by place alone")), "{name}");
        }
    }
}

#[test]
fn stripped_of_names_the_fingers_are_the_same() {
    for (name, rig) in well_formed().into_iter().take(8) {
        rig.nameless().reversed().check_bones(name, |bone| bone >= HumanBone::LeftThumbMetacarpal);
    }
}
