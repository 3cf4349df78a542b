//! `find_sheets`, `[[sheet]]`, `replace` and tapered capsules.

use tassel_core::description::{Description, Shape, Spring};
use tassel_core::rig::Rig;
use tassel_import::setup::Setup;
use tassel_import::{Result, load};

use super::setup_keys::apply;
use super::support::{assert_near, assert_refused, assert_warned, corpus, corpus_files, testdata};

const FIND: &str = "find_sheets = true\n";
const THREE: &str = "[[sheet]]\nstrands = ['skirt0_0', 'skirt3_0', 'skirt6_0']\n";

fn dancer() -> Description {
    load(testdata("synthetic/dancer.vrm")).unwrap().description
}

/// What is accepted must compile.
fn apply_to(description: &Description, text: &str) -> Result<Setup> {
    let setup = Setup::parse(text, "setup.toml", description, Default::default())?;
    Rig::compile(&setup.description).unwrap();
    Ok(setup)
}

fn strand_names(description: &Description, sheet: usize) -> Vec<&str> {
    description.sheets[sheet].strands.iter().map(|&node| &description.nodes[node].name[..]).collect()
}

fn carriers(description: &Description, sheet: usize) -> Vec<&str> {
    let carrier = |&collider: &usize| &description.nodes[description.colliders[collider].node].name[..];
    description.sheets[sheet].colliders.iter().map(carrier).collect()
}

#[test]
fn the_dancers_skirt_is_found_with_its_hips_and_legs() {
    let dancer = dancer();
    let Setup { description, sheets, .. } = apply_to(&dancer, FIND).unwrap();
    let panels = dancer.springs.iter().filter(|spring| spring.name.starts_with("skirt")).count();
    let mut names = strand_names(&description, 0);
    let first = names.iter().position(|&name| name == "skirt0_0").unwrap();
    names.rotate_left(first);
    assert_eq!(names, (0..panels).map(|panel| format!("skirt{panel}_0")).collect::<Vec<_>>());
    assert_eq!(carriers(&description, 0), ["hips", "leftUpperLeg", "leftLowerLeg", "rightUpperLeg", "rightLowerLeg"]);
    assert!(description.sheets.len() == 1 && description.sheets[0].closed && description.colliders == dancer.colliders);
    let passed_over: usize = sheets.passed_over.iter().map(|group| group.strands.len()).sum();
    assert_eq!(passed_over + panels, dancer.springs.len());
    assert_eq!(apply_to(&dancer, "find_sheets = false").unwrap().description, dancer);
}

#[test]
fn a_real_skirt_is_found_among_its_wearers_hair_tail_and_ribbons() {
    let shapell = load(corpus("unity/shapell/shapell.fbx")).unwrap().description;
    let roots = ["SkirtRoot", "HairRoot", "EarRoot", "Tail", "BackRibbonRoot", "StrapRoot"];
    let chains: String = roots.map(|root| format!("[[physbone]]\nroot_transform = '{root}'\n")).concat();
    let mut nameless = apply_to(&shapell, &chains).unwrap().description;
    let named = nameless.clone();
    nameless.nodes.iter_mut().for_each(|node| node.name.clear());
    nameless.physbones.iter_mut().for_each(|bone| bone.name.clear());
    let [named, nameless] = [named, nameless].map(|model| apply_to(&model, FIND).unwrap().description);
    assert_eq!(named.sheets, nameless.sheets);
    assert!(named.sheets.len() == 1 && named.sheets[0].closed);
    let letters: String = strand_names(&named, 0).iter().map(|name| &name["Skirt_".len()..][..1]).collect();
    assert!(letters.len() == 14 && letters.repeat(2).contains("abcdefghgfedcb"), "{letters}");
    assert_eq!(carriers(&named, 0), ["UpperLeg.L", "UpperLeg.R"]);
}

#[test]
fn a_real_skirt_of_four_bones_on_the_thighs_is_found_and_given_legs() {
    for name in ["himiko_test", "himiko_quest"] {
        let model = load(corpus(&format!("unity/{name}.prefab"))).unwrap().description;
        let description = apply_to(&model, FIND).unwrap().description;
        let names = strand_names(&description, 0);
        assert!(names.len() == 4 && names.iter().all(|name| name.starts_with("Upper Leg.")), "{names:?}");
        assert!(description.sheets.len() == 1 && description.sheets[0].closed);
        assert_eq!(carriers(&description, 0), ["Upper Leg.L", "Upper Leg.R", "Lower Leg.L", "Lower Leg.R"]);
    }
}

#[test]
fn avatars_without_skirts_get_no_sheet_and_a_warning() {
    let prefabs = ["ma_partial_chain", "oscleash"].map(|name| corpus(&format!("unity/{name}.prefab")));
    for path in corpus_files("vrm").into_iter().chain(prefabs) {
        let model = load(&path).unwrap().description;
        let setup = apply_to(&model, FIND).unwrap();
        assert!(setup.description == model, "{}", path.display());
        assert_warned(&setup.warnings, &["line 1", "no chains hang as a skirt"]);
    }
}

#[test]
fn sheet_keys_set_their_fields() {
    let keys = "name = 'Back'\nclosed = false\nlink = 0.25\nslack = 2\nthickness = 0.01\nfriction = 1\n";
    let text = format!("{THREE}{keys}colliders = ['own', 4, 4]\n[[collider]]\nname = 'own'\nroot_transform = 'hips'");
    let description = apply_to(&dancer(), &text).unwrap().description;
    let sheet = &description.sheets[0];
    assert_eq!(strand_names(&description, 0), ["skirt0_0", "skirt3_0", "skirt6_0"]);
    assert_eq!([sheet.link, sheet.slack, sheet.thickness, sheet.friction], [0.25, 2.0, 0.01, 1.0]);
    assert_eq!((&sheet.name[..], sheet.closed, &sheet.colliders[..]), ("Back", false, &[4, 17][..]));
}

#[test]
fn a_hand_set_sheet_finds_its_colliders_and_keeps_its_strands() {
    let dancer = dancer();
    let description = apply_to(&dancer, &format!("{FIND}{THREE}")).unwrap().description;
    assert!(carriers(&description, 0).contains(&"leftUpperLeg") && !carriers(&description, 0).contains(&"leftHand"));
    assert!(
        !strand_names(&description, 1).contains(&"skirt3_0") && strand_names(&description, 1).contains(&"skirt1_0")
    );
    assert!(apply_to(&dancer, &format!("{THREE}colliders = []")).unwrap().description.sheets[0].colliders.is_empty());
}

#[test]
fn the_search_sees_the_setups_bone_map() {
    let mut dancer = dancer();
    dancer.humanoid = Default::default();
    dancer.colliders.iter_mut().for_each(|collider| collider.enabled = false);
    let bones = ["hips", "leftUpperLeg", "leftLowerLeg", "rightUpperLeg", "rightLowerLeg"];
    let map = format!("[humanoid.bones]\n{}", bones.map(|bone| format!("{bone} = '{bone}'\n")).concat());
    let [without, with] = ["", &map].map(|map| apply_to(&dancer, &format!("{FIND}{map}")).unwrap().sheets);
    assert!(without.found[0].added_colliders.is_empty() && without.notes[0].contains("bone map"));
    assert!(with.found[0].added_colliders.len() >= 2 && with.notes.is_empty());
}

#[test]
fn replace_drops_the_models_chains_colliders_and_sheets() {
    let dressed = apply_to(&dancer(), &format!("{FIND}[[physbone]]\nroot_transform = 'leftEye'")).unwrap().description;
    let text = "replace = true\n[[collider]]\nroot_transform = 'head'\n[[physbone]]\nroot_transform = 'hair0_0'";
    let Description { springs, physbones, colliders, sheets, .. } = apply_to(&dressed, text).unwrap().description;
    assert_eq!([springs.len(), physbones.len(), colliders.len(), sheets.len()], [0, 1, 1, 0]);
    assert_eq!(apply_to(&dressed, "replace = false").unwrap().description, dressed);
}

#[test]
fn a_mistake_in_a_sheet_is_named_with_its_line() {
    let dancer = dancer();
    let strands = |last: &str| format!("[[sheet]]\nstrands = ['skirt0_0', 'skirt1_0',\n'{last}']");
    let physbone = "[[physbone]]\nroot_transform = 'leftIndexProximal'\n";
    let plane = "[[collider]]\nname = 'floor'\nroot_transform = 'hips'\nshape_type = 'plane'\n";
    let many = "[[collider]]\nroot_transform = 0\n".repeat(60);
    for (text, cause) in [
        ("find_sheets = 1".into(), "expected true or false"),
        ("replace = 'yes'".into(), "expected true or false"),
        ("[[sheet]]".into(), "`strands` is missing"),
        ("[[sheet]]\nstrand = []".into(), "the nearest is \"strands\""),
        (
            "[[sheet]]\nstrands = ['skirt0_0', 'skirt1_0']".into(),
            "a closed sheet needs 3 to 1024 strands, and it has 2",
        ),
        ("[[sheet]]\nclosed = false\nstrands = ['skirt0_0']".into(), "an open sheet needs 2"),
        (strands("skrit2_0"), "the nearest is \"skirt2_0\""),
        (strands("leftFoot"), "\"leftFoot\", nor any node below it"),
        (strands("skirt0_0"), "\"skirt0_0\" is a strand already"),
        (strands("skirt0_1"), "\"skirt0_1\" is in the same strand as"),
        (format!("{THREE}[[sheet]]\nstrands = ['skirt1_0', 'skirt2_0', 'skirt3_0']"), "is a strand already"),
        (format!("{physbone}{}", strands("leftIndexProximal")), "is in a PhysBone, but the sheet's first strand"),
        (format!("{THREE}link = 1.5"), "1.5 is outside the range 0 to 1"),
        (format!("{THREE}friction = nan"), "outside the range 0 to 1"),
        (format!("{THREE}slack = -1"), "outside the range 0 to"),
        (format!("{THREE}thickness = inf"), "outside the range 0 to"),
        (format!("{THREE}colliders = ['leg']"), "there is no collider \"leg\""),
        (format!("{plane}{THREE}colliders = ['floor']"), "must be a sphere or a capsule"),
        (format!("{many}{THREE}colliders = {:?}", Vec::from_iter(0..65)), "over the limit of 64 colliders"),
        ("[[collider]]\nroot_transform = 0\nend_radius = 0.1".into(), "only a capsule has one"),
        ("[[collider]]\nroot_transform = 0\nshape_type = 'capsule'\nend_radius = -1".into(), "0 or more"),
    ] {
        assert_refused(apply_to(&dancer, &text), &format!("line {}", text.lines().count()), cause);
    }
}

#[test]
fn a_strand_may_hang_only_below_an_earlier_sheet() {
    let mut dancer = dancer();
    let skirts = dancer.springs.iter_mut().filter(|spring| spring.name.starts_with("skirt"));
    let cut = |spring: &mut Spring| {
        let mut lower = spring.clone();
        lower.joints.remove(0);
        spring.joints.truncate(2);
        lower
    };
    let lower: Vec<_> = skirts.map(cut).collect();
    dancer.springs.extend(lower);
    let below = THREE.replace("_0", "_1");
    assert_eq!(apply_to(&dancer, &format!("{THREE}{below}")).unwrap().description.sheets.len(), 2);
    assert_refused(apply_to(&dancer, &format!("{below}{THREE}")), "line 2", "hangs below the strand");
}

#[test]
fn end_radius_tapers_a_capsule_within_its_height() {
    let text =
        "[[collider]]\nroot_transform = 'Hair1'\nshape_type = 'capsule'\nheight = 1\nradius = 0.1\nend_radius = 0.2";
    let shape = apply(text).unwrap().description.colliders.pop().unwrap().shape;
    let Shape::TaperedCapsule { start, end, start_radius, end_radius } = shape else { panic!("{shape:?}") };
    assert_near([start[1], end[1], start_radius, end_radius], [-0.4, 0.3, 0.1, 0.2]);
}

#[test]
fn strands_out_of_order_and_a_forgotten_opening_get_a_warning() {
    let warnings = |strands: &[usize], closed: &str| {
        let names: Vec<String> = strands.iter().map(|strand| format!("'skirt{strand}_0',\n")).collect();
        apply_to(&dancer(), &format!("[[sheet]]\nstrands = [\n{}]\n{closed}", names.concat())).unwrap().warnings
    };
    let ring: Vec<usize> = (0..11).rev().collect();
    let fine = [(&ring[..], ""), (&[0, 3, 6], ""), (&[0, 1, 2, 3], "closed = false"), (&[0, 1, 2], "closed = true")];
    for (strands, closed) in fine {
        assert_eq!(warnings(strands, closed), [""; 0], "{strands:?}");
    }
    assert_warned(&warnings(&[0, 1, 2, 4, 3, 5, 6, 7, 8, 9, 10], ""), &["line 6", "crosses itself"]);
    assert_warned(&warnings(&[1, 0, 2, 3], "closed = false"), &["crosses itself"]);
    assert_warned(&warnings(&[0, 1, 2, 3], ""), &["line 2", "wide gap"]);
}

#[test]
fn a_collider_too_large_to_compile_is_refused_at_its_line() {
    for key in ["radius", "end_radius", "height"] {
        let text = format!("\n[[collider]]\nroot_transform = 'hips'\nshape_type = 'capsule'\n{key} = 1e30");
        assert_refused(apply_to(&dancer(), &text), "line 2", "not a finite number within");
    }
}
