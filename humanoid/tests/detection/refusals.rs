//! What is no humanoid, and input that is huge or senseless.

use glam::DVec3;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;
use tassel_humanoid::{HumanBone, detect};

use crate::conventions::mixamo;
use crate::rig::{Node, Rig, plain};

#[track_caller]
fn assert_refused(rig: &Rig, why: &str) {
    let reason = rig.detect().unwrap_err().reason;
    assert!(reason.contains(why), "{reason}");
}

#[test]
fn a_quadruped_is_refused_whatever_its_names() {
    let dog = Rig::new(
        ["L", "R"],
        "Hips@0,0.6,-0.4 > Spine@0,0.6,-0.1 > Chest@0,0.6,0.25 > Neck@0,0.7,0.4 > Head@0,0.8,0.55
         Hips > Thigh.#@0.1,0.58,-0.4 > Shin.#@0.1,0.33,-0.33 > Foot.#@0.1,0.08,-0.42 > Toe.#@0.1,0,-0.36
         Chest > UpperArm.#@0.1,0.55,0.3 > Forearm.#@0.1,0.3,0.25 > Hand.#@0.1,0.05,0.3",
    );
    assert_refused(&dog, "four legs");
    assert_refused(&dog.nameless(), "four legs");
}

#[test]
fn wings_in_place_of_arms_are_refused() {
    let is_arm = |name: &str| name.contains("Arm") || name.contains("Hand");
    let bird = plain().renamed(|index, name| if is_arm(name) { format!("Wing{index}") } else { name.into() });
    assert_refused(&bird, "where an arm would be");
}

#[test]
fn a_missing_part_is_named() {
    let without = |part: &'static str| plain().renamed(move |_, name| name.replace(part, "<NoIK>"));
    assert_refused(&without("Lower"), "no joint in its middle");
    assert_refused(&without("Arm"), "a pair of arms");
    assert_refused(&without("Neck").renamed(|_, name| name.replace("Head", "<NoIK>")), "no head");
    assert_refused(&Rig::new(["", ""], "Tail@hips > Tail1@spine > Tail2@chest"), "no pair of limbs");
    assert!(detect(&[]).is_err());
}

#[test]
fn random_trees_are_refused() {
    let mut random = Pcg32::seed_from_u64(1);
    for _ in 0..200 {
        let mut rig = Rig::new(["", ""], "@floor");
        for index in 1..random.random_range(5..80_usize) {
            let parent = if random.random_bool(0.75) { index - 1 } else { random.random_range(0..index) };
            let position = rig.nodes[parent].position + DVec3::from(random.random::<[f64; 3]>()) - 0.5;
            rig.nodes.push(Node { name: String::new(), parent: Some(parent), position, plays: None });
        }
        assert!(rig.detect().is_err());
    }
}

#[test]
fn a_damaged_skeleton_gives_a_whole_map_or_none() {
    let mut random = Pcg32::seed_from_u64(2);
    let mut found = 0;
    for round in 0..1500 {
        let mut rig = if round % 2 == 0 { mixamo() } else { mixamo().nameless() };
        for _ in 0..random.random_range(1..12) {
            let [node, other] = [(); 2].map(|()| random.random_range(0..rig.nodes.len()));
            match random.random_range(0..5) {
                0 => rig.nodes[node].parent = Some(other),
                1 => rig.nodes[node].parent = [None, Some(usize::MAX)][other % 2],
                2 => rig.nodes[node].position = rig.nodes[other].position,
                3 => rig.nodes[node].position.x = [f64::NAN, f64::INFINITY, 1e300, 1e20][other % 4],
                _ => rig.nodes[node].name = rig.nodes[other].name.clone(),
            }
        }
        let Ok(humanoid) = rig.detect() else { continue };
        found += 1;
        assert!(HumanBone::ALL.iter().all(|&bone| !bone.is_required() || humanoid.bones.get(bone).is_some()));
        assert!(humanoid.bones.iter().all(|(bone, node)| humanoid.bones.bone_of(node) == Some(bone)));
        assert!(humanoid.bones.iter().all(|(_, node)| node < rig.nodes.len()));
        assert!(humanoid.facing.iter().chain(&humanoid.up).all(|x| x.is_finite()));
    }
    assert!(found > 300, "{found}");
}

#[test]
fn a_humanoid_is_found_among_65_536_nodes() {
    let parents: [fn(usize) -> usize; 4] =
        [|index| index - 1, |_| 0, |index| index / 2, |index| if index % 8 == 0 { 0 } else { index - 1 }];
    for (shape, parent_of) in parents.into_iter().enumerate() {
        let mut rig = mixamo();
        let (first, mut random) = (rig.nodes.len(), Pcg32::seed_from_u64(3));
        for index in 0..65_536 - first {
            let (parent, position) = ((index > 0).then(|| first + parent_of(index)), random.random::<[f64; 3]>());
            rig.nodes.push(Node { name: format!("Rock{index}"), parent, position: position.into(), plays: None });
        }
        rig.check(&format!("shape {shape}"));
    }
}
