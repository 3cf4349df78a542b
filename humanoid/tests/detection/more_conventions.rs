//! The skeletons of games, trackers and add-ons.

use tassel_humanoid::HumanBone;

use crate::rig::{FINGERS, Rig, plain};

const TITLE_CASE: [&str; 5] = ["Thumb", "Index", "Middle", "Ring", "Pinky"];
const NUMBERED: [&str; 5] = ["0", "1", "2", "3", "4"];

fn source_engine() -> Rig {
    Rig::new(
        ["L", "R"],
        "Pelvis=hips > Spine=spine > Spine1@spine/chest > Spine2=chest > Spine4=upperChest > Neck1=neck > Head1=head
         Head1 > forward@0,1.66,0.08
         Spine4 > #_Clavicle=shoulder > #_UpperArm=upperArm > #_Forearm=lowerArm > #_Hand=hand
         #_UpperArm > #_Bicep@upperArm/lowerArm\n #_UpperArm > #_Elbow@lowerArm\n #_UpperArm > #_Shoulder@upperArm
         #_Forearm > #_Ulna@lowerArm/hand\n #_Forearm > #_Wrist@hand\n #_Hand > Anim_Attachment_#H@middle0
         Pelvis > #_Thigh=upperLeg > #_Calf=lowerLeg > #_Foot=foot > #_Toe0=toes",
    )
    .with_fingers(NUMBERED, "#_Hand > #_Finger$=%1 > #_Finger$1=%2 > #_Finger$2=%3")
    .renamed(|_, name| format!("ValveBiped.Bip01_{name}"))
}

fn second_life() -> Rig {
    Rig::new(
        ["Left", "Right"],
        "mPelvis=hips > mTorso=spine > mChest=chest > mNeck=neck > mHead=head > mSkull@crown\n mHead > mEye#=eye
         mChest > mCollar#=shoulder > mShoulder#=upperArm > mElbow#=lowerArm > mWrist#=hand
         mPelvis > mHip#=upperLeg > mKnee#=lowerLeg > mAnkle#=foot > mFoot#@foot/toes > mToe#=toes",
    )
}

fn roblox() -> Rig {
    Rig::new(
        ["Left", "Right"],
        "Root@floor > HumanoidRootNode@hips > LowerTorso=hips > UpperTorso=spine > Head=head
         UpperTorso > #UpperArm=upperArm > #LowerArm=lowerArm > #Hand=hand
         LowerTorso > #UpperLeg=upperLeg > #LowerLeg=lowerLeg > #Foot=foot",
    )
}

fn kinect() -> Rig {
    Rig::new(
        ["Left", "Right"],
        "SpineBase=hips > SpineMid=spine > SpineShoulder=chest > Neck=neck > Head=head
         SpineShoulder > Shoulder#=upperArm > Elbow#=lowerArm > Wrist#=hand > Hand#@middle1 > HandTip#@middle4
         SpineBase > Hip#=upperLeg > Knee#=lowerLeg > Ankle#=foot > Foot#=toes",
    )
}

fn make_human() -> Rig {
    Rig::new(
        ["L", "R"],
        "root=hips > spine05=spine > spine04@spine/chest > spine03=chest > spine02@chest/upperChest > spine01=upperChest
         spine01 > neck01=neck > neck02@neck/head > neck03@0,1.56,0 > head=head > jaw=jaw
         head > special06.#@0.02,1.66,0 > special05.#@0.03,1.66,0.04 > eye.#=eye
         spine01 > clavicle.#=shoulder > shoulder01.#@shoulder/upperArm > upperarm01.#=upperArm
         upperarm01.# > upperarm02.#@0.25,1.43,-0.022 > lowerarm01.#=lowerArm > lowerarm02.#@lowerArm/hand > wrist.#=hand
         root > pelvis.#@hips > upperleg01.#=upperLeg > upperleg02.#@0.09,0.85,0 > lowerleg01.#=lowerLeg
         lowerleg01.# > lowerleg02.#@lowerLeg/foot > foot.#=foot > toe1-1.#=toes",
    )
    .with_fingers(["1", "2", "3", "4", "5"], "wrist.# > metacarpal$.#@%0 > finger$-1.#=%1 > finger$-2.#=%2 > finger$-3.#=%3")
}

fn auto_rig_pro() -> Rig {
    Rig::new(
        ["l", "r"],
        "c_traj@floor > root.x=hips > spine_01.x=spine > spine_02.x=chest > spine_03.x=upperChest > neck.x=neck
         neck.x > head.x=head
         spine_03.x > shoulder.#=shoulder > arm_stretch.#=upperArm > forearm_stretch.#=lowerArm > hand.#=hand
         arm_stretch.# > arm_twist.#@upperArm\n forearm_stretch.# > forearm_twist.#@lowerArm/hand
         root.x > thigh_stretch.#=upperLeg > leg_stretch.#=lowerLeg > foot.#=foot > toes_01.#=toes
         leg_stretch.# > leg_twist.#@lowerLeg/foot",
    )
    .with_fingers(FINGERS, "hand.# > $1_base.#@%0 > c_$1.#=%1 > c_$2.#=%2 > c_$3.#=%3")
}

fn xna_lara() -> Rig {
    Rig::new(
        ["left", "right"],
        "root ground@floor > root hips=hips > spine lower=spine > spine middle=chest > spine upper=upperChest
         spine upper > head neck lower=neck > head neck upper=head > head jaw=jaw\n head neck upper > head eyeball #=eye
         spine upper > arm # shoulder 1=shoulder > arm # shoulder 2=upperArm > arm # elbow=lowerArm > arm # wrist=hand
         root hips > pelvis@hips
         pelvis > leg # thigh=upperLeg > leg # knee=lowerLeg > leg # ankle=foot > leg # toes=toes",
    )
    .with_fingers(
        ["1", "2", "3", "4", "5"],
        "arm # wrist > arm # finger $a=%1 > arm # finger $b=%2 > arm # finger $c=%3",
    )
}

fn arkit() -> Rig {
    Rig::new(
        ["left", "right"],
        "root@hips > hips=hips > spine_1=spine > spine_2@spine/chest > spine_3=chest > spine_4@chest/upperChest
         spine_4 > spine_5=upperChest > neck_1=neck > neck_2@neck/head > head=head > jaw=jaw > chin@0,1.56,0.1
         head > #_eye=eye > #_eyeball@eye
         spine_5 > #_shoulder_1=shoulder > #_arm=upperArm > #_forearm=lowerArm > #_hand=hand
         hips > #_upLeg=upperLeg > #_leg=lowerLeg > #_foot=foot > #_toes=toes > #_toesEnd@toeTip",
    )
    .with_fingers(
        ["Thumb", "Index", "Mid", "Ring", "Pinky"],
        "#_hand > #_hand$Start@%0 > #_hand$_1=%1 > #_hand$_2=%2 > #_hand$_3=%3 > #_hand$End@%4",
    )
    .renamed(|_, name| format!("{name}_joint"))
}

/// Its feet are IK targets, beside the body.
fn loose_feet() -> Rig {
    Rig::new(
        ["L", "R"],
        "Root@floor > Body=hips > Hips@0,1.02,0 > Abdomen=spine > Torso=chest > Neck=neck > Head=head
         Root > Foot.#=foot\n Root > PoleTarget.#@0.09,0.5,0.6
         Torso > Shoulder.#=shoulder > UpperArm.#=upperArm > LowerArm.#=lowerArm > Fist.#=hand
         Body > UpperLeg.#=upperLeg > LowerLeg.#=lowerLeg",
    )
}

/// Rigify's metarig calls the neck and the head `spine`, and hangs a face of many bones on them.
fn metarig() -> Rig {
    Rig::new(
        ["L", "R"],
        "spine=hips > spine.001=spine > spine.002=chest > spine.003=upperChest > spine.004=neck > spine.005@neck/head
         spine.005 > spine.006=head > face@head > a@0,1.56,0.06 > b@0,1.56,0.09 > c@0,1.58,0.09
         face > d@0,1.68,0.09 > e@0,1.65,0.1\n face > f.#@0.05,1.7,0.05 > g.#@0.06,1.65,0.05
         spine.003 > shoulder.#=shoulder > upper_arm.#=upperArm > forearm.#=lowerArm > hand.#=hand
         spine > thigh.#=upperLeg > shin.#=lowerLeg > foot.#=foot > toe.#=toes\n foot.# > heel.02.#@0.06,0,-0.06",
    )
}

#[test]
fn every_further_convention_is_mapped() {
    let rigs = [
        ("Source", source_engine()),
        ("Second Life", second_life()),
        ("Roblox", roblox()),
        ("Kinect", kinect()),
        ("MakeHuman", make_human()),
        ("Auto-Rig Pro", auto_rig_pro()),
        ("XNALara", xna_lara()),
        ("ARKit", arkit()),
        ("loose feet", loose_feet()),
        ("metarig", metarig()),
    ];
    for (name, rig) in rigs {
        rig.check(name);
        rig.with_arms_lowered(45.0).reversed().check(name);
    }
}

#[test]
fn fingers_that_share_a_name_are_told_apart_by_place() {
    let names = ["Thumb", "Index", "Middle", "Ring", "RingPinky"];
    plain().with_fingers(names, "Hand.# > $1.#=%1 > $2.#=%2 > $3.#=%3").check("shared name");
}

#[test]
fn a_finger_with_two_end_markers_starts_level_with_the_others() {
    let mut rig = plain().with_fingers(TITLE_CASE, "Hand.# > $1.#=%1 > $2.#=%2 > $3.#=%3");
    rig = rig.with("Ring3.# > End.#@ring4 > EndEnd.#@ring5");
    // Its first bone is as long as a metacarpal.
    for node in ["Ring2.L", "Ring3.L", "End.L", "EndEnd.L"].map(|name| rig.find(name)) {
        rig.nodes[node].position.x += 0.035;
    }
    rig.nameless().check_bones("markers", |bone| bone >= HumanBone::LeftThumbMetacarpal);
}

#[test]
fn the_forelegs_and_face_of_a_quadruped_are_no_humanoid() {
    let wolf = Rig::new(
        ["L", "R"],
        "a@0,0.8,-0.4 > b@0,0.8,0 > c@0,0.8,0.25 > d@0,0.95,0.35 > e@0,1.1,0.4 > f@0,1.2,0.45 > g@0,1.3,0.47
         a > h#@0.1,0.75,-0.4 > i#@0.1,0.45,-0.3 > j#@0.1,0.2,-0.45
         c > k#@0.1,0.7,0.3 > l#@0.1,0.4,0.3 > m#@0.1,0.1,0.3 > n#@0.1,0,0.38
         e > o#@0.1,1.1,0.4 > p#@0.12,1.1,0.6 > q#@0.05,1.1,0.78",
    );
    assert!(wolf.detect().unwrap_err().reason.contains("four legs"));
}
