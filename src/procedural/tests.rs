use super::*;
use crate::Rig;
use crate::description::HumanBone;

#[test]
fn both_force_models_have_the_same_chains_and_no_warnings() {
    for seed in (0..20).chain([u64::MAX]) {
        let [springs, physbones] =
            [Chains::Springs, Chains::PhysBones].map(|chains| Rig::compile(&avatar(seed, chains)).unwrap());
        assert!(springs.joints().eq(physbones.joints()) && springs.cost().joints >= 80);
        assert_eq!(springs.cost().chains, physbones.cost().chains);
        assert_eq!([springs.warnings(), physbones.warnings()].concat(), [""; 0]);
    }
}

#[test]
fn a_seed_picks_one_avatar() {
    assert_eq!(avatar(1, Chains::Springs), avatar(1, Chains::Springs));
    assert_ne!(avatar(1, Chains::Springs).nodes, avatar(2, Chains::Springs).nodes);
}

#[test]
fn the_body_has_every_bone_but_the_jaw() {
    let bones = avatar(0, Chains::Springs).humanoid;
    assert!(HumanBone::ALL.iter().all(|&bone| bones.get(bone).is_some() == (bone != HumanBone::Jaw)));
}

#[test]
fn the_dance_loops_on_the_avatars_own_nodes() {
    let dance = dance();
    assert!(avatar(3, Chains::PhysBones).nodes.starts_with(&dance.skeleton.nodes));
    assert_eq!(dance.duration(), 4.0);
    for track in &dance.tracks {
        assert_eq!(track.values.first(), track.values.last());
        assert_ne!(track.values[0], track.values[1]);
    }
}

#[test]
fn sheets_add_the_whole_skirt_and_change_nothing_else() {
    for (seed, chains) in (0..10).flat_map(|seed| [(seed, Chains::Springs), (seed, Chains::PhysBones)]) {
        let mut description = avatar_with_sheets(seed, chains);
        assert_eq!(Rig::compile(&description).unwrap().warnings(), [""; 0]);
        let sheets = std::mem::take(&mut description.sheets);
        assert_eq!(description, avatar(seed, chains));
        let firsts =
            description.nodes.iter().filter(|node| node.name.starts_with("Skirt") && node.name.ends_with("_0"));
        assert_eq!(sheets.iter().map(|sheet| sheet.strands.len()).collect::<Vec<_>>(), [firsts.count()]);
    }
}
