//! The search for sheets, held to the built-in avatar and to the compiler.

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;
use tassel::Rig;
use tassel::description::{Description, MultiChild, PhysBone, Spring, find_sheets};
use tassel::procedural::{Chains, avatar};

#[test]
fn the_built_in_avatar_has_one_skirt_round_its_hips_and_legs() {
    for (seed, chains) in (0..40).flat_map(|seed| [(seed, Chains::Springs), (seed, Chains::PhysBones)]) {
        let mut description = avatar(seed, chains);
        let report = find_sheets(&mut description);
        let Description { nodes, colliders, sheets, .. } = &description;
        assert!(sheets.len() == 1 && sheets[0].closed && report.found[0].added_colliders.is_empty(), "{report:?}");
        let mut strands: Vec<&str> = sheets[0].strands.iter().map(|&node| &nodes[node].name[..]).collect();
        let first = strands.iter().position(|&name| name == "Skirt0_0").unwrap();
        strands.rotate_left(first);
        let tops = nodes.iter().map(|node| &node.name).filter(|name| name.starts_with("Skirt") && name.ends_with("_0"));
        assert_eq!(strands, tops.collect::<Vec<_>>(), "seed {seed}");
        let inside: Vec<&str> = sheets[0].colliders.iter().map(|&index| &colliders[index].name[..]).collect();
        assert_eq!(inside, ["hips", "leftUpperLeg", "rightUpperLeg", "leftLowerLeg", "rightLowerLeg"], "seed {seed}");
    }
}

/// The search has its own reading of which chain swings which node.
#[test]
fn what_is_found_among_overlapping_chains_compiles() {
    let mut found = 0;
    for seed in 0..200 {
        let mut random = Pcg64::seed_from_u64(seed);
        let mut description = avatar(seed, if seed % 2 == 0 { Chains::Springs } else { Chains::PhysBones });
        let skirt = (0..description.nodes.len()).filter(|&node| description.nodes[node].name.starts_with("Skirt"));
        let skirt: Vec<usize> = skirt.collect();
        for _ in 0..6 {
            let [node, other] = [(); 2].map(|()| skirt[random.random_range(0..skirt.len())]);
            let parent = description.nodes[node].parent.unwrap();
            match random.random_range(0..6) {
                0 => description.nodes[node].editor_only = true,
                1 => description.nodes[node].rest.translation = [0.0; 3],
                2 => description.springs.insert(0, Spring::through([parent, node])),
                3 => _ = description.add_node("fork", Some(node), description.nodes[other].rest),
                _ => {
                    let mut bone = PhysBone::new(parent);
                    bone.multi_child = [MultiChild::Ignore, MultiChild::First, MultiChild::Average][seed as usize % 3];
                    bone.ignored.push(other);
                    bone.ignore_other_physbones = random.random();
                    bone.options.enabled = random.random();
                    description.physbones.insert(0, bone);
                }
            }
        }
        found += find_sheets(&mut description).found.len();
        Rig::compile(&description).unwrap_or_else(|error| panic!("seed {seed}: {error}"));
    }
    assert!(found > 100, "{found}");
}
