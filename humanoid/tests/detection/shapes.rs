//! Bodies with other things on them, and of other proportions.

use glam::DVec3;
use tassel_humanoid::HumanBone;

use crate::conventions::mixamo;
use crate::rig::{Node, Rig, plain};

/// Hangs a straight strand of `count` joints from a bone.
fn strand(rig: &mut Rig, name: &str, from: HumanBone, start: DVec3, end: DVec3, count: usize) {
    let mut parent = rig.player(from);
    for joint in 0..count {
        let position = start.lerp(end, joint as f64 / (count - 1) as f64);
        rig.nodes.push(Node { name: format!("{name}_{joint}"), parent, position, plays: None });
        parent = Some(rig.nodes.len() - 1);
    }
}

/// A long skirt, twin tails, a tail, wings and sleeves, each with `count` joints.
fn dressed(mut rig: Rig, count: usize) -> Rig {
    use HumanBone::*;
    for panel in 0..12 {
        let (z, x) = (f64::from(panel) * 30.0).to_radians().sin_cos();
        let around = |radius: f64, y| DVec3::new(x * radius, y, z * radius);
        strand(&mut rig, "Skirt", Hips, around(0.14, 1.0), around(0.4, 0.1), count);
    }
    strand(&mut rig, "Tail", Hips, DVec3::new(0.0, 0.95, -0.1), DVec3::new(0.0, 0.5, -0.9), count);
    for (side, forearm) in [(1.0, LeftLowerArm), (-1.0, RightLowerArm)] {
        let at = |x: f64, y, z| DVec3::new(side * x, y, z);
        strand(&mut rig, "Hair", Head, at(0.1, 1.72, -0.05), at(0.25, 0.8, -0.15), count);
        strand(&mut rig, "Wing", Chest, at(0.05, 1.38, -0.12), at(1.0, 1.7, -0.5), count);
        strand(&mut rig, "Sleeve", forearm, at(0.6, 1.36, -0.03), at(0.6, 0.9, -0.03), count);
    }
    rig
}

#[test]
fn skirts_hair_tails_wings_and_sleeves_are_not_limbs() {
    for count in [3, 4, 5, 9] {
        for (name, rig) in [("with fingers", mixamo()), ("without fingers", plain())] {
            let (rig, case) = (dressed(rig, count), format!("{name}, {count} joints"));
            rig.check(&case);
            rig.nameless().reversed().check(&case);
        }
    }
}

#[test]
fn twist_bones_within_a_nameless_limb_are_passed_over() {
    Rig::new(
        ["", ""],
        "a=hips > b=spine > c=chest > d=neck > e=head
         c > #=shoulder > =upperArm > @upperArm/lowerArm > =lowerArm > @lowerArm/hand > =hand
         a > #=upperLeg > @upperLeg/lowerLeg > =lowerLeg > @lowerLeg/foot > =foot > =toes",
    )
    .check("twists");
}

#[test]
fn stubby_and_lanky_figures_are_found_without_names() {
    for (legs, arms) in [(0.4, 0.6), (1.5, 1.4), (0.5, 1.0)] {
        let stretch = |p: DVec3| {
            let x = p.x.signum() * (p.x.abs().min(0.18) + (p.x.abs() - 0.18).max(0.0) * arms);
            DVec3::new(x, p.y.max(0.93) + (p.y - 0.93).min(0.0) * legs, p.z)
        };
        mixamo().moved(stretch).nameless().check(&format!("legs {legs}, arms {arms}"));
    }
}

#[test]
fn a_seated_figure_is_found_by_its_names() {
    let sit = |p: DVec3| if p.y < 0.9 { DVec3::new(p.x, 0.93 + p.z, 0.93 - p.y) } else { p };
    plain().moved(sit).check("seated");
    plain().with_arms_lowered(85.0).moved(sit).check("seated, arms down");
}

#[test]
fn of_two_copies_the_skinned_one_is_taken_and_otherwise_the_first() {
    let mut rig = mixamo();
    let count = rig.nodes.len();
    let copy = rig.clone().moved(|position| position + DVec3::X).nodes;
    rig.nodes.extend(copy.into_iter().map(|node| Node { parent: node.parent.map(|parent| parent + count), ..node }));
    rig.check("first");
    let mut joints = rig.joints();
    joints[count..].iter_mut().for_each(|joint| joint.skinned = true);
    assert!(tassel_humanoid::detect(&joints).unwrap().bones.iter().all(|(_, node)| node >= count));
}

#[test]
fn an_outfit_with_its_own_skeleton_on_the_hips_is_not_the_body() {
    let outfit = "Hips > Outfit@floor > Hips.001@hips > Spine.001@spine > Chest.001@chest > Neck.001@neck
        Chest.001 > UpperArm.#.001@upperArm > LowerArm.#.001@lowerArm > Hand.#.001@hand
        Hips.001 > UpperLeg.#.001@upperLeg > LowerLeg.#.001@lowerLeg > Foot.#.001@foot";
    plain().with(outfit).check("outfit");
}

#[test]
fn with_nothing_to_tell_its_front_a_figure_faces_plus_z() {
    let mut rig = plain().nameless().moved(|position| position.with_z(0.0));
    rig.nodes.iter_mut().filter(|node| node.position.y < 0.05).for_each(|toes| toes.position.y = 0.0);
    assert!(rig.reversed().check("flat").warnings.iter().any(|warning| warning.contains("guess")));
}
