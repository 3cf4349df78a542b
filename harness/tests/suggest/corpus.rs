//! What is proposed for others' models.

use std::collections::BTreeSet;

use tassel::description::{Description, Shape};
use tassel::import;
use tassel::suggest::{Suggestion, suggest};
use tassel_testing::{corpus, corpus_files, testdata};

use super::figure::{drift_at_rest, kinds, load, place, play, suggested, without_dynamics};
use crate::commands::support::Desk;

fn named_kinds(suggestion: &Suggestion) -> Vec<(&str, &str)> {
    kinds(suggestion).into_iter().map(|(root, kind)| (&suggestion.description.nodes[root].name[..], kind)).collect()
}

fn wipe_names(description: &mut Description) {
    description.nodes.iter_mut().for_each(|node| node.name.clear());
}

#[test]
fn no_bare_rig_gets_a_chain_with_or_without_its_names() {
    for file in
        ["rigs", "clips"].into_iter().flat_map(corpus_files).filter(|file| !file.ends_with("nonhumanoid_fox.glb"))
    {
        let (mut description, mesh) = load(&file);
        for _ in 0..2 {
            let suggestion = suggest(&description, &mesh).unwrap();
            assert_eq!(kinds(&suggestion), [].into(), "{}", file.display());
            assert_eq!(suggestion.description.colliders.is_empty(), description.humanoid.is_empty());
            wipe_names(&mut description);
        }
    }
}

#[test]
fn the_fox_gets_its_tail_and_ears() {
    let (mut description, mesh) = load(&corpus("rigs/nonhumanoid_fox.glb"));
    assert_eq!(
        named_kinds(&suggested(&description, &mesh)),
        [("Ear_L", "Ear"), ("Ear_R", "Ear"), ("Tail_Base", "Tail")]
    );
    let tail = description.find_node("Tail_Base").unwrap();
    wipe_names(&mut description);
    assert_eq!(kinds(&suggested(&description, &mesh)), [(tail, "Tail")].into());
}

#[test]
fn a_creatures_own_name_does_not_make_its_body_loose() {
    let (fox, mesh) = load(&corpus("rigs/nonhumanoid_fox.glb"));
    for prefix in ["Pony_", "Tails_"] {
        let mut renamed = fox.clone();
        renamed.nodes.iter_mut().for_each(|node| node.name.insert_str(0, prefix));
        assert_eq!(kinds(&suggested(&renamed, &mesh)), kinds(&suggested(&fox, &mesh)), "{prefix}");
    }
    let mut nameless = fox.clone();
    nameless.nodes.iter_mut().for_each(|node| node.name = if node.parent.is_none() { "Pony" } else { "Bone" }.into());
    assert_eq!(kinds(&suggested(&nameless, &mesh)), [(fox.find_node("Tail_Base").unwrap(), "Tail")].into());
}

#[test]
fn it_swings_what_the_authors_did() {
    for file in [testdata("synthetic/dancer.vrm"), corpus("vrm/godette_v0.vrm")] {
        let (description, mesh) = load(&file);
        let authored: BTreeSet<usize> = description.springs.iter().map(|spring| spring.joints[0].node).collect();
        assert!(suggest(&description, &mesh).unwrap().description.physbones.is_empty());
        let suggestion = suggested(&without_dynamics(description), &mesh);
        assert_eq!(kinds(&suggestion).into_keys().collect::<BTreeSet<_>>(), authored);
        let drift = drift_at_rest(&suggestion.description);
        assert!(drift < 0.005, "{drift}");
    }
}

#[test]
fn shapell_keeps_its_shape_at_rest_and_its_hair_out_of_its_body() {
    let (description, mesh) = load(&corpus("unity/shapell/shapell.fbx"));
    let suggestion = suggested(&description, &mesh);
    let count = |kind: &str| kinds(&suggestion).values().filter(|&&found| found == kind).count();
    let counts = ["Hair", "Short hair", "Ear", "Tail", "Skirt", "Bow or frill", "Accessory"].map(count);
    assert_eq!(counts, [1, 9, 2, 1, 14, 6, 2]);
    let result = &suggestion.description;
    assert!(matches!(&result.sheets[..], [skirt] if skirt.closed && skirt.strands.len() == 14));
    let skirt = result.physbones.iter().find(|bone| bone.root == result.sheets[0].strands[0]).unwrap();
    let listed: Vec<&str> = skirt.colliders.iter().map(|&collider| &result.colliders[collider].name[..]).collect();
    assert_eq!(listed, ["hips", "thigh.L", "thigh.R", "lining"]);
    let drift = drift_at_rest(result);
    assert!(drift < 0.004, "{drift}");

    let hair: Vec<usize> =
        (0..result.nodes.len()).filter(|&node| result.nodes[node].name.starts_with("HairBack")).collect();
    let clip = import::load(testdata("motions/charleston.glb")).unwrap().clips.remove(0);
    for frame in play(result, Some(clip), 240) {
        for collider in
            result.colliders.iter().filter(|collider| ["head", "chest", "waist"].contains(&&collider.name[..]))
        {
            let (center, radius) = match collider.shape {
                Shape::Sphere { center, radius } => (place(frame[collider.node], center), radius),
                Shape::Capsule { start, end, radius } => {
                    (place(frame[collider.node], start).midpoint(place(frame[collider.node], end)), radius)
                }
                _ => panic!("{collider:?}"),
            };
            assert!(hair.iter().all(|&node| frame[node].translation.distance(center) > radius.into()));
        }
    }
}

#[test]
fn the_printed_file_is_tidy_and_makes_the_chains() {
    let desk = Desk::new();
    let printed = desk.run("setup CORPUS/unity/shapell/shapell.fbx --suggest");
    let decimals = printed.split('.').map(|part| part.chars().take_while(char::is_ascii_digit).count());
    // The middle of a tapered capsule may fall on half a millimetre.
    assert!(decimals.max() <= Some(4), "{printed}");
    assert_eq!(printed.matches("# Skirt, by name and place: 14 strands").count(), 1);
    desk.write("suggested.toml", printed);
    let inspected = desk.json("inspect CORPUS/unity/shapell/shapell.fbx --setup suggested.toml");
    assert!(inspected["joints"].as_u64() > Some(100) && inspected["warnings"] == serde_json::json!([]), "{inspected}");
}
