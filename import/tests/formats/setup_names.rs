//! Nodes are named by humanoid bone, by list and by pattern.

use tassel_core::description::{Description, HumanBone};
use tassel_import::Result;
use tassel_import::setup::{Setup, find_node};

use super::support::assert_refused;

/// Node 1 plays the head, though node 0 is called that in lower case.
fn model() -> Description {
    let mut model = Description::default();
    let nodes = [
        ("head", None),
        ("J_Head", Some(0)),
        ("Hair_L", Some(1)),
        ("Hair_L.001", Some(2)),
        ("Hair_R", Some(1)),
        ("Hair_R.001", Some(4)),
        ("Star*", Some(0)),
        ("Starfish", Some(0)),
        ("J_Hand", Some(0)),
    ];
    nodes.into_iter().for_each(|(name, parent)| _ = model.add_node(name, parent, Default::default()));
    model.humanoid.insert(HumanBone::Head, 1);
    model.humanoid.insert(HumanBone::LeftHand, 8);
    model
}

fn apply(text: &str) -> Result<Description> {
    Setup::parse(text, "setup.toml", &model(), Default::default()).map(|setup| setup.description)
}

fn roots(written: &str) -> Result<Vec<usize>> {
    let description = apply(&format!("[[physbone]]\nroot_transform = {written}"))?;
    Ok(description.physbones.iter().map(|bone| bone.root).collect())
}

#[test]
fn a_humanoid_bone_names_its_node_unless_a_node_has_that_name() {
    assert_eq!(roots("['leftHand', 'head']"), Ok(vec![8, 0]));
    assert_eq!(roots("'left_hand'"), Ok(vec![8]));
    assert_refused(roots("'rightHand'"), "line 2", "none plays that humanoid bone");
    assert_refused(roots("'leftHnad'"), "line 2", "the nearest is \"leftHand\"");
    let remapped = apply("[[collider]]\nroot_transform = 'jaw'\n[humanoid]\nbones = { jaw = 'Starfish' }");
    assert_eq!(remapped.unwrap().colliders[0].node, 7);
}

#[test]
fn a_pattern_starts_one_chain_on_each_strand() {
    assert_eq!(roots("'Hair*'"), Ok(vec![2, 4]));
    assert_eq!(roots("'Hair_?/*'"), Ok(vec![3, 5]));
    assert_eq!(roots("['Hair_R', 'Hair_?', 7]"), Ok(vec![4, 2, 7]));
    assert_eq!(roots("'Star*'"), Ok(vec![6]));
    assert_refused(roots("'Hare_L*'"), "line 2", "no node \"Hare_L*\"; the nearest is \"Hair_L\"");
    assert_refused(roots("[]"), "line 2", "the list is empty");
}

#[test]
fn each_root_has_its_own_name_and_ignored_nodes() {
    let bones = apply("[[physbone]]\nroot_transform = 'Hair*'\nignore_transforms = ['*.001']").unwrap().physbones;
    let found: Vec<_> = bones.iter().map(|bone| (&*bone.name, &bone.ignored[..])).collect();
    assert_eq!(found, [("Hair_L", &[3][..]), ("Hair_R", &[5])]);
}

#[test]
fn the_colliders_of_one_section_are_listed_by_one_name() {
    let text =
        "[[collider]]\nname = 'all'\nroot_transform = 'Hair_L*'\n[[physbone]]\nroot_transform = 4\ncolliders = ['all']";
    let description = apply(text).unwrap();
    assert_eq!(description.colliders.iter().map(|collider| collider.node).collect::<Vec<_>>(), [2, 3]);
    assert_eq!(description.physbones[0].colliders, [0, 1]);
}

#[test]
fn a_caller_finds_a_node_as_a_setup_file_does() {
    let found = ["J_Head/Hair_R", "leftHand", "7"].map(|name| find_node(&model(), name));
    assert_eq!(found, [Ok(4), Ok(8), Ok(7)]);
    assert!(find_node(&model(), "9").unwrap_err().cause.contains("there is no node \"9\""));
}
