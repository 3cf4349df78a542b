//! What waits for a later stage, and what is read from the animated pose instead.

use tassel_model::description::MultiChild;

use super::rigs::*;
use crate::layout::TaskKind;
use crate::rig::{Anatomy, Chain, NodeRef, RigExt};

#[test]
fn chains_on_nodes_that_do_not_swing_share_the_first_stage() {
    let mut description = skeleton();
    let sphere = add_sphere(&mut description, 0);
    let hair = add_spring(&mut description, "hair", 0, 2);
    description.springs[0].colliders = vec![sphere];
    let tail = add_nodes(&mut description, "tail", 0, 3);
    add_physbone(&mut description, tail[0], MultiChild::First);
    let scheduled = Scheduled::new(&description);
    assert_eq!([hair[0], tail[0]].map(|node| scheduled.stage(node)), [0, 0]);
}

#[test]
fn each_level_of_side_branches_waits_one_stage() {
    let mut description = skeleton();
    let trunk = add_nodes(&mut description, "trunk", 0, 8);
    let bough = add_nodes(&mut description, "bough", trunk[0], 5);
    let other_bough = add_nodes(&mut description, "other", trunk[3], 2);
    let twig = add_nodes(&mut description, "twig", bough[0], 2);
    add_physbone(&mut description, trunk[0], MultiChild::Average);
    let scheduled = Scheduled::new(&description);
    assert_eq!([trunk[6], bough[3], other_bough[0], twig[0]].map(|node| scheduled.stage(node)), [0, 1, 1, 2]);
}

#[test]
fn a_collider_on_a_swinging_bone_is_placed_between_the_two_chains() {
    let mut description = skeleton();
    let hair = add_spring(&mut description, "hair", 0, 2);
    let cape = add_spring(&mut description, "cape", 0, 2);
    description.springs[0].colliders = vec![add_sphere(&mut description, cape[1])];
    let scheduled = Scheduled::new(&description);
    assert_eq!([cape[0], hair[0]].map(|node| scheduled.stage(node)), [0, 1]);
    let kinds: Vec<_> = scheduled.rig.program().tasks.iter().map(|task| task.kind).collect();
    assert_eq!(kinds, [TaskKind::Nodes, TaskKind::Springs, TaskKind::Colliders, TaskKind::Springs]);
    assert!(scheduled.rig.warnings().is_empty());
}

#[test]
fn a_chain_waits_for_a_centre_that_swings() {
    let mut description = skeleton();
    let hair = add_spring(&mut description, "hair", 0, 2);
    let cape = add_spring(&mut description, "cape", 0, 2);
    description.springs[0].center = Some(cape[2]);
    let scheduled = Scheduled::new(&description);
    assert_eq!([cape[0], hair[0]].map(|node| scheduled.stage(node)), [0, 1]);
}

#[test]
fn of_two_chains_that_collide_with_each_other_the_later_reads_the_animated_pose() {
    let mut description = skeleton();
    let first = add_spring(&mut description, "first", 0, 2);
    let second = add_spring(&mut description, "second", 0, 2);
    description.springs[0].colliders = vec![add_sphere(&mut description, second[1])];
    description.springs[1].colliders = vec![add_sphere(&mut description, first[1])];
    let scheduled = Scheduled::new(&description);
    assert_eq!([second[0], first[0]].map(|node| scheduled.stage(node)), [0, 1]);
    let read = |node: usize, animated| NodeRef { node: node as u32, animated };
    assert_eq!(scheduled.rig.program().collider_nodes, [read(first[1], true), read(second[1], false)]);
    let [warning] = scheduled.rig.warnings() else { panic!("{:?}", scheduled.rig.warnings()) };
    assert!(warning.starts_with("spring 1") && warning.contains("closes a cycle"), "{warning}");
}

#[test]
fn a_chain_reads_a_collider_on_itself_from_the_animated_pose() {
    let mut description = skeleton();
    let hair = add_spring(&mut description, "hair", 0, 3);
    description.springs[0].colliders = vec![add_sphere(&mut description, hair[0])];
    let scheduled = Scheduled::new(&description);
    assert!(scheduled.rig.anatomy().cycles.reads_animated(Chain::Spring(0), hair[0]));
    assert_eq!(scheduled.stage(hair[2]), 0);
}

#[test]
fn every_segment_runs_in_the_first_stage_after_all_that_it_reads() {
    for_random_rigs(&|scheduled| {
        let Anatomy { tree, joints, cycles, .. } = scheduled.rig.anatomy();
        let segments = &scheduled.schedule.segments;
        let known_from = |node: usize| {
            let in_lane = tree.upwards(node).find(|&node| segments.of_node[node].is_some());
            in_lane.map_or(0, |node| scheduled.stage(node) + 1)
        };
        for segment in &segments.list {
            let has_joint = segment.nodes.iter().any(|&node| joints.of_node[node].is_some());
            let others = segment.chain.nodes_read(scheduled.rig.description());
            let swung = others.filter(|&node| has_joint && !cycles.reads_animated(segment.chain, node));
            let first_possible = swung.chain(tree.parents[segment.nodes[0]]).map(known_from).max().unwrap_or(0);
            assert_eq!(scheduled.stage(segment.nodes[0]), first_possible);
        }
    });
}

/// The random tests would pass on rigs that had none of these.
#[test]
fn the_random_rigs_have_cycles_late_stages_and_full_rows() {
    let counts = std::cell::Cell::new([0; 3]);
    for_random_rigs(&|scheduled| {
        let program = scheduled.rig.program();
        let found = [
            program.collider_nodes.iter().any(|node| node.animated),
            scheduled.schedule.stages.iter().any(|&stage| stage >= 3),
            program.rows.iter().any(|row| row.lanes == 0xffff),
        ];
        counts.set(std::array::from_fn(|index| counts.get()[index] + usize::from(found[index])));
    });
    assert!(counts.get().iter().all(|&count| count >= 5), "{counts:?}");
}
