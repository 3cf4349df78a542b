use tassel_humanoid::HumanBone::*;

use crate::rig::{FINGERS, Rig, plain};

const THUMB: &str = "Hand.# > Thumb1.#=thumb1 > Thumb2.#=thumb2 > Thumb3.#=thumb3";

#[test]
fn a_wrist_helper_is_not_the_hand_and_a_fourth_thumb_bone_does_not_shift_the_thumb() {
    for helper in ["HandTwist_#@hand", "HandTwist_#@lowerArm/hand", "Hand_Roll_#@hand", "Wrist_#@0.7,1.43,-0.02"] {
        let rig = Rig::new(
            ["L", "R"],
            &format!(
                "Hips=hips > Spine=spine > Neck=neck > Head=head
                 Spine > UpperArm_#=upperArm > Forearm_#=lowerArm > {helper} > Hand_#=hand
                 Hips > Thigh_#=upperLeg > Shin_#=lowerLeg > Foot_#=foot"
            ),
        );
        let names = ["Thumb", "Index", "Middle", "Ring", "Pinky"];
        rig.with_fingers(names, "Hand_# > $1_#=%1 > $2_#=%2 > $3_#=%3 > $4_#@%4").check(helper);
    }
}

#[test]
fn of_four_segments_the_first_is_a_metacarpal_if_it_starts_at_the_wrist() {
    plain().with_fingers(FINGERS, "Hand.# > $1.#@%0 > $2.#=%1 > $3.#=%2 > $4.#=%3").check("metacarpals");
}

#[test]
fn five_fingers_are_told_apart_by_geometry() {
    let rig = plain().with_fingers(["e", "b", "d", "a", "c"], "Hand.# > $1=%1 > $2=%2 > $3=%3");
    rig.check("in order");
    rig.reversed().check("reversed");
}

#[test]
fn fingers_may_share_a_palm_bone() {
    let rig = plain().with(THUMB).with("Hand.# > Palm.#@middle0");
    let add = |rig: Rig, finger: &&str| rig.with(&"Palm.# > a=%1 > b=%2 > c=%3".replace('%', finger));
    FINGERS[1..].iter().fold(rig, add).check("palm");
}

#[test]
fn two_segments_make_a_finger_and_one_does_not() {
    plain().with_fingers(FINGERS, "Hand.# > $1.#=%1 > $2.#=%2 > $2.#_end@%3").check("two");
    plain().with_fingers(FINGERS, "Hand.# > $1.#@%1 > $1.#_end@%2").check("one");
}

#[test]
fn a_hand_needs_three_fingers() {
    let mitten = plain().with(THUMB).with("Hand.# > Index1.#=index1 > Index2.#=index2");
    let humanoid = mitten.detect().unwrap();
    assert_eq!((humanoid.bones.get(LeftIndexProximal), humanoid.bones.get(LeftThumbMetacarpal)), (None, None));
    assert!(humanoid.warnings[0].contains("three fingers"));
    mitten.with("Hand.# > Ring1.#=ring1 > Ring2.#=ring2").check("three");
}

#[test]
fn a_hand_needs_a_thumb() {
    let add = |rig: Rig, finger: &&str| rig.with(&"Hand.# > a@%1 > b@%2 > c@%3".replace('%', finger));
    let humanoid = FINGERS[1..].iter().fold(plain(), add).check("no thumb");
    assert!(humanoid.warnings[0].contains("thumb"));
}

#[test]
fn the_last_of_three_unnamed_fingers_is_the_little_one() {
    let fingers = "Hand.# > a=little1 > b=little2\n Hand.# > c=index1 > d=index2\n Hand.# > e=middle1 > f=middle2";
    plain().with(THUMB).with(fingers).check("cartoon");
}

#[test]
fn things_held_in_the_hand_are_not_fingers() {
    let held = "Hand.# > Ring.#@ring1\n Hand.# > Staff@middle0 > Orb@0.75,1.43,0.9";
    let rig = plain().with(held).with_fingers(FINGERS, "Hand.# > $1.#=%1 > $2.#=%2 > $3.#=%3");
    rig.check("named");
    rig.nameless().check("nameless");
}
