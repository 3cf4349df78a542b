//! A row's one list of collider tests, merged from those of its lanes.

use super::rigs::*;
use crate::layout::LANES;
use crate::rig::RigExt;

/// One row, with a joint for each of these lists of colliders.
fn row_with(lists: &[&[usize]]) -> Scheduled {
    let mut description = skeleton();
    for _ in 0..=lists.concat().into_iter().max().unwrap() {
        add_sphere(&mut description, 0);
    }
    for (index, list) in lists.iter().enumerate() {
        add_spring(&mut description, "hair", 0, 1);
        description.springs[index].colliders = list.to_vec();
    }
    Scheduled::new(&description)
}

fn assert_lanes_keep_their_order(scheduled: &Scheduled) {
    let Scheduled { rig, .. } = scheduled;
    let program = rig.program();
    let mut expected = vec![&[][..]; program.cells.len()];
    for joint in &rig.anatomy().joints.list {
        expected[program.cell_of_node[joint.node] as usize] = joint.chain.colliders(rig.description());
    }
    for (cell, expected) in expected.into_iter().enumerate() {
        let tests = program.refs[program.rows[cell / LANES].tests.range()].iter();
        let own = tests.filter(|test| test.lanes >> (cell % LANES) & 1 == 1);
        let colliders: Vec<usize> = own.map(|test| program.colliders[test.index as usize].collider as usize).collect();
        assert_eq!(colliders, expected);
    }
}

#[test]
fn parts_of_the_longest_list_add_no_tests() {
    let row = row_with(&[&[1, 3], &[0, 1, 2, 3], &[2], &[0, 1, 2, 3], &[]]);
    assert_lanes_keep_their_order(&row);
    assert_eq!(row.rig.cost().collider_tests, 4);
}

#[test]
fn lists_that_disagree_on_the_order_repeat_a_test() {
    let row = row_with(&[&[0, 1], &[1, 0]]);
    assert_lanes_keep_their_order(&row);
    assert_eq!(row.rig.cost().collider_tests, 3);
}

#[test]
fn lists_longer_than_the_search_keep_their_order() {
    let all: Vec<usize> = (0..600).collect();
    assert_lanes_keep_their_order(&row_with(&[&all, &[599, 0, 300, 301]]));
}

#[test]
fn every_lane_tests_its_own_colliders_in_its_own_order() {
    for_random_rigs(&assert_lanes_keep_their_order);
}

#[test]
fn lists_that_agree_on_an_order_make_one_run_whatever_the_colliders_indices() {
    let mut description = skeleton();
    let [a, b, c, d] = [0; 4].map(|node| add_sphere(&mut description, node));
    for (index, list) in [vec![d, a, b], vec![c, a], vec![d, c, b]].into_iter().enumerate() {
        add_spring(&mut description, "hair", 0, 2);
        description.springs[index].colliders = list;
    }
    let scheduled = Scheduled::new(&description);
    let program = scheduled.rig.program();
    assert_eq!(program.rows[0].tests.range().len(), 4);
    assert_eq!(program.test_runs.len(), 1, "both rows share one run");
}
