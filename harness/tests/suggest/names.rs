//! Which bones get a chain, by their names and by their places.

use tassel::Transform;
use tassel::description::HumanBone::{self, *};
use tassel::description::{Constraint, ConstraintKind, Spring};
use tassel::import::mesh::Mesh;
use tassel::suggest::suggest;

use super::figure::{bare, dressed, hang, kinds, without_mesh};

type Place = (HumanBone, [f32; 3], [f32; 3]);

const NAPE: Place = (Head, [0.0, 0.1, -0.12], [0.0, -0.1, -0.02]);
const CROWN: Place = (Head, [0.06, 0.18, 0.0], [0.01, 0.03, 0.0]);
const WAIST: Place = (Hips, [0.16, 0.0, 0.0], [0.02, -0.08, 0.0]);
const RUMP: Place = (Hips, [0.0, 0.0, -0.12], [0.0, -0.03, -0.1]);
const BACK: Place = (UpperChest, [0.05, 0.1, -0.13], [0.0, -0.15, -0.01]);
const WRIST: Place = (LeftLowerArm, [0.1, -0.04, 0.0], [0.0, -0.08, 0.0]);
/// Nothing here is loose by its place alone.
const CHIN: Place = (Head, [0.0, 0.01, 0.04], [0.0, -0.004, 0.02]);
const THIGH: Place = (LeftUpperLeg, [0.0, -0.05, 0.0], [0.0, -0.1, 0.0]);
const HAND: Place = (LeftHand, [0.05, -0.03, 0.0], [0.0, -0.1, 0.0]);

/// Asserts what a run with each of `names` is taken for in this place.
#[track_caller]
fn assert_kind(names: &str, (bone, start, step): Place, expected: Option<&str>) {
    let mut description = bare();
    let roots: Vec<_> = names.split(' ').map(|name| (name, hang(&mut description, name, bone, start, step))).collect();
    let suggestion = suggest(&description, &Mesh::default()).unwrap();
    for (name, root) in roots {
        let found = (root..root + 4).find_map(|node| Some((kinds(&suggestion).get(&node)?.to_string(), node)));
        assert_eq!(found, expected.map(|kind| (kind.to_owned(), root)), "{name}");
        assert!(suggestion.reasons.physbones.values().all(|reason| reason.contains("by name")), "{name}");
    }
}

#[test]
fn names_are_read_in_many_conventions_and_languages() {
    let hair = "J_Sec_Hair1_01 DEF-hair.001 mixamorig:Ponytail1 hair_back_01_l backhair HAIRB ＨＡＩＲ 後ろ髪１ 马尾 뒷머리 \
                ushirogami TwinTail_L HairTwist";
    assert_kind(hair, NAPE, Some("Hair"));
    assert_kind("J_Opt_L_CatEar1_01 Ear.L leftear 左耳 ケモミミ 귀 nekomimi", CROWN, Some("Ear"));
    assert_kind("Ahoge アホ毛 呆毛 Antenna", CROWN, Some("Tuft"));
    assert_kind("J_Sec_L_SkirtSide0_01 CoatTail スカート_0_1 ｽｶｰﾄ 裙_0_2 치마 Hip_Skirt", WAIST, Some("Skirt"));
    assert_kind("Tail1 foxtail 尻尾 尾巴 꼬리 Shippo Hips_Tail", RUMP, Some("Tail"));
    assert_kind("Cape_01 マント 羽織 披风 Coat", BACK, Some("Cape"));
    assert_kind("HairRibbon NeckTie リボン 丝带 Scarf", BACK, Some("Ribbon"));
    assert_kind("EarRing earring_l 耳环", NAPE, Some("Accessory"));
    assert_kind("Sleeve.L 左袖 Coat_Arm", WRIST, Some("Sleeve"));
    assert_kind("Wing_L 翼", BACK, Some("Wing"));
}

#[test]
fn a_word_within_another_does_not_mislead() {
    assert_kind("Forearm Heart Beard Detail Chair Rear Swing Escape Cutie Elbow Spear Gear 目尻 眼尾", CHIN, None);
}

#[test]
fn helpers_props_and_the_body_get_no_chain_wherever_they_hang() {
    assert_kind("Tail_IK Tail_Pole MCH-tail tail_twist_01 Sword Backpack 尻尾ＩＫ Breast.L Leg_Copy", RUMP, None);
    assert_kind("thigh_tail Skirt_Leg Bone.012", THIGH, None);
    assert_kind("Bow BowString Bone.012", HAND, None);

    let mut description = bare();
    let marker =
        description.add_node("head_tail", description.humanoid.get(Head), Transform::from_translation([0.0, 0.2, 0.0]));
    description.add_node("head_tail_end", Some(marker), Transform::from_translation([0.0, 0.1, 0.0]));
    assert!(without_mesh(&description).description.physbones.is_empty());
}

#[test]
fn a_name_that_every_bone_has_says_nothing() {
    let mut description = dressed();
    description.nodes.iter_mut().for_each(|node| node.name.insert_str(0, "Ribbon_"));
    assert_eq!(kinds(&without_mesh(&description)), kinds(&without_mesh(&dressed())));
}

#[test]
fn without_names_the_same_parts_are_found_by_place() {
    let mut description = dressed();
    let named = without_mesh(&description);
    for (&root, &kind) in &kinds(&named) {
        let name = &description.nodes[root].name;
        assert!(name.starts_with(kind) || (name.starts_with("Fringe") && kind == "Short hair"), "{name} is {kind}");
    }
    let authored = tassel::procedural::avatar(3, tassel::procedural::Chains::PhysBones);
    assert!(kinds(&named).into_keys().eq(authored.physbones.iter().map(|bone| bone.root)));

    description.nodes.iter_mut().for_each(|node| node.name.clear());
    let nameless = without_mesh(&description);
    assert_eq!(kinds(&nameless), kinds(&named));
    assert_eq!(nameless.description.sheets[0].strands, named.description.sheets[0].strands);
}

#[test]
fn a_node_that_only_holds_strands_does_not_swing() {
    let mut description = bare();
    let holder =
        description.add_node("Hair", description.humanoid.get(Head), Transform::from_translation([0.0, 0.1, 0.0]));
    let roots = [-0.12, 0.12].map(|x| hang(&mut description, "Bone", Head, [x, 0.0, 0.0], [0.0, -0.1, 0.0]));
    roots.iter().for_each(|&root| description.nodes[root].parent = Some(holder));
    let collider = description.add_node("Collider", Some(roots[0]), Transform::from_translation([0.1, 0.0, 0.0]));
    let suggestion = without_mesh(&description);
    assert!(kinds(&suggestion).into_iter().eq(roots.map(|root| (root, "Hair"))));
    assert!(suggestion.description.physbones.iter().any(|bone| bone.ignored == [collider]));
}

#[test]
fn what_already_moves_is_left_alone_and_the_heading_says_why() {
    let mut description = bare();
    let [sprung, constrained, free] =
        ["HairA", "HairB", "HairC"].map(|name| hang(&mut description, name, NAPE.0, NAPE.1, NAPE.2));
    description.springs.push(Spring::through(sprung + 1..sprung + 4));
    description.constraints.push(Constraint::new(constrained, 0, ConstraintKind::Rotation));
    hang(&mut description, "Bust_L", Chest, [0.06, 0.05, 0.08], [0.0, 0.0, 0.02]);
    let suggestion = without_mesh(&description);
    assert!(kinds(&suggestion).into_keys().eq([constrained + 1, free]));
    assert_eq!(suggestion.description.springs, description.springs);
    let says =
        |parts: [&str; 2]| suggestion.reasons.heading.iter().any(|line| parts.iter().all(|part| line.contains(part)));
    assert!(says(["constraint", "\"HairB\""]) && says(["taste", "\"Bust_L\""]), "{:?}", suggestion.reasons.heading);
}

#[test]
fn nothing_on_the_face_is_loose_whatever_else_it_is_called() {
    assert_kind("NoseWing_L 鼻翼.L Eyebrow_Hair CheekWing LipRibbon", CHIN, None);
    assert_kind("Hair_Forehead", NAPE, Some("Hair"));

    let mut description = bare();
    let eye =
        description.add_node("E", description.humanoid.get(Head), Transform::from_translation([0.03, 0.08, 0.08]));
    description.humanoid.insert(LeftEye, eye);
    hang(&mut description, "Wing", LeftEye, [0.0, 0.0, 0.05], [0.02, 0.0, 0.02]);
    assert!(without_mesh(&description).description.physbones.is_empty());
}

#[test]
fn the_heading_names_the_colliders_that_nothing_lists() {
    let heading = without_mesh(&bare()).reasons.heading;
    assert!(
        heading.iter().any(|line| line.contains("until a chain lists them") && line.contains("\"head\"")),
        "{heading:?}"
    );
}
