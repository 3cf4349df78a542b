//! Files with more than one skeleton.

use tassel_core::description::{Description, HumanBone};
use tassel_import::bake::{Baked, Motion};
use tassel_import::{Asset, load};
use tassel_testing::testdata;

use super::support::{assert_says, read};

/// `description` after a trip through a GLB, so that its bones are detected.
fn detected(description: &Description) -> Asset {
    let rest = description.nodes.iter().map(|node| node.rest).collect();
    read(Baked::of_skeleton(description, &Motion::new("Still", 1.0, vec![rest])).unwrap().bytes)
}

#[test]
fn of_two_rigify_rigs_the_first_ones_deform_bones_are_taken() {
    let asset = load(testdata("faults/two_rigify_rigs.glb")).unwrap();
    let Description { nodes, humanoid, .. } = &asset.description;
    assert_eq!(humanoid.get(HumanBone::Hips), asset.description.find_node("DEF-spine"));
    assert!(humanoid.iter().all(|(_, node)| node < nodes.len() / 2 && nodes[node].name.starts_with("DEF-")));
    assert_says(asset.warnings.join("\n"), &["2 skeletons", "under \"rig0\"", "another is under \"rig1\""]);
}

#[test]
fn a_rigify_rig_that_is_parented_to_another_lends_it_no_bones() {
    let mut two = load(testdata("faults/two_rigify_rigs.glb")).unwrap().description;
    let second = two.find_node("rig1").unwrap();
    two.nodes[second].parent = two.find_node("rig0");
    let asset = detected(&two);
    assert_eq!(asset.description.humanoid, two.humanoid);
    assert_says(asset.warnings.join("\n"), &["2 skeletons", "under \"rig0\"", "another is under \"rig1\""]);
}

#[test]
fn a_second_skeleton_changes_no_bone_whatever_its_names_size_and_place() {
    for file in ["two_rigify_rigs.glb", "skeleton.glb"] {
        let mut one = load(testdata(&format!("faults/{file}"))).unwrap().description;
        one.nodes.truncate(one.find_node("rig1").unwrap_or(one.nodes.len()));
        let (count, expected) = (one.nodes.len(), detected(&one).description.humanoid);
        for (suffix, x, scale, parent) in
            [("", 0.0, 1.0, None), (".001", 2.0, 1.5, None), ("_1", 0.0, 0.9, Some(2 * count))]
        {
            let mut two = one.clone();
            for node in &one.nodes {
                two.add_node(format!("{}{suffix}", node.name), node.parent.map(|parent| parent + count), node.rest);
            }
            two.nodes[count].rest.translation[0] = x;
            two.nodes[count].rest.scale = [scale; 3];
            two.add_node("Scene", None, Default::default());
            two.nodes[0].parent = parent;
            two.nodes[count].parent = parent;
            let asset = detected(&two);
            assert_eq!(asset.description.humanoid, expected, "{file}, {suffix:?}");
            assert_says(asset.warnings.join("\n"), &["another"]);

            two.nodes.iter_mut().for_each(|node| node.name.clear());
            if file == "skeleton.glb" && x > 0.0 {
                two.nodes[count].rest.scale = [1.0; 3];
                assert_says(detected(&two).warnings.join("\n"), &["there is another"]);
            }
        }
    }
}

#[test]
fn a_huge_name_is_neither_searched_nor_repeated_whole() {
    let mut skeleton = load(testdata("faults/skeleton.glb")).unwrap().description;
    skeleton.nodes[1].name = "l".repeat(1 << 20);
    let warnings = detected(&skeleton).warnings;
    assert!(matches!(&warnings[..], [only] if only.len() < 200 && only.contains("taken for hips")));
}
