//! The bounds that are worked out once hold what a walk of the pose would find.

use tassel_model::description::{HumanBone, Spring};
use tassel_model::transform::Transform;

use super::rigs::{Random, random_description};
use crate::rig::leeway::Leeway;
use crate::rig::{Edits, KnownPose, Region, Rig, RigExt, Tuning};

#[test]
fn the_bounds_of_a_pose_near_its_rest_lengths_are_those_of_a_full_walk_or_barely_more() {
    let mut were_wider = 0;
    for seed in 0..40 {
        let random = &mut Random::new(seed);
        let mut description = random_description(seed);
        let mut above = 0;
        for _ in 0..3 {
            // Without chains on several nodes, nothing would lie between the root and the chains.
            above = description.add_node("body", Some(above), Transform::from_translation([0.0, 2.0, 0.5]));
            let run = [0.0, 0.1].map(|x| Transform::from_translation([x, 0.0, 0.0]));
            let hair = description.add_node("hair", Some(above), run[0]);
            let tip = description.add_node("tip", Some(hair), run[1]);
            description.springs.push(Spring::through([hair, tip]));
        }
        if seed % 2 == 0 {
            description.humanoid.insert(HumanBone::Hips, description.nodes.len() - 6);
        }
        let rig = Rig::compile(&description).unwrap();
        let walk = Tuning::new(&rig, &Edits::default(), 1.0, 1).bounds;
        let slots = &rig.program().slots;
        // Layers that change nothing still make it walk.
        let no_leeway = vec![Leeway::default(); slots.rest.len()];
        for change in [0.0, 1e-6, 5e-6, 3e-5, 1e-3, 0.5] {
            let mut input = slots.rest.clone();
            for local in &mut input[slots.range(Region::Kinematic)] {
                local.rotation[random.below(3)] += 0.3;
                local.translation[random.below(3)] += change * random.below(2) as f32;
                local.scale[random.below(3)] *= 1.0 + change * random.below(2) as f32;
            }
            let [quick, walked] = [&[], &no_leeway[..]].map(|leeways| {
                walk.bounds(&KnownPose { slots, input: &input, leeways, chains_at_rest: true }, &mut Vec::new())
            });
            let excess = quick.chains / walked.chains - 1.0;
            let most = if change == 0.0 { 1e-12 } else { 1e-3 };
            assert!((-1e-12..most).contains(&excess), "seed {seed}, {change}: {quick:?}, {walked:?}");
            were_wider += usize::from(excess > 1e-12);
        }
    }
    assert!(were_wider >= 40, "rounding is to spare the walk, and did {were_wider} times");
}
