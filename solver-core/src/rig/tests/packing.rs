//! Segments, lanes and rows.

use tassel_model::description::{MultiChild, Spring};

use super::rigs::*;
use crate::layout::{LANES, NONE, TaskKind};
use crate::rig::{Chain, RigExt};

/// A line for each row: its stage, its task's kind, and the node in each lane.
fn picture(scheduled: &Scheduled) -> Vec<String> {
    let program = scheduled.rig.program();
    let name = |cell: usize| match program.cells[cell].involved {
        NONE => "",
        _ => &scheduled.rig.description().nodes[program.node_at(cell)].name,
    };
    let blocks = scheduled.schedule.blocks.iter().flat_map(|block| std::iter::repeat_n(block, block.rows));
    let lines = blocks.enumerate().map(|(row, block)| {
        let lanes: String = (0..LANES).map(|lane| format!("{:8}", name(row * LANES + lane))).collect();
        format!("stage {} {:10} {lanes}", block.stage, format!("{:?}", block.kind)).trim_end().to_owned()
    });
    lines.collect()
}

/// This is the rig that `docs/architecture.md` draws.
#[test]
fn the_manuals_example_packs_as_it_is_drawn() {
    let mut description = skeleton();
    add_spring(&mut description, "braid", 0, 4);
    add_spring(&mut description, "ribbon", 0, 3);
    add_spring(&mut description, "left", 0, 2);
    add_spring(&mut description, "right", 0, 2);
    let tail = add_nodes(&mut description, "tail", 0, 4);
    add_nodes(&mut description, "fork", tail[0], 3);
    add_physbone(&mut description, tail[0], MultiChild::First);

    let expected = [
        "stage 0 Springs    braid0  ribbon0 left0",
        "stage 0 Springs    braid1  ribbon1 left1",
        "stage 0 Springs    braid2  ribbon2 right0",
        "stage 0 Springs    braid3          right1",
        "stage 0 PhysBones  tail0",
        "stage 0 PhysBones  tail1",
        "stage 0 PhysBones  tail2",
        "stage 1 PhysBones  fork0",
        "stage 1 PhysBones  fork1",
    ];
    assert_eq!(picture(&Scheduled::new(&description)), expected);
}

#[test]
fn chains_share_lanes_only_when_there_are_more_than_sixteen() {
    let mut description = skeleton();
    let roots: Vec<usize> = (0..LANES).map(|_| add_spring(&mut description, "hair", 0, 3)[0]).collect();
    let scheduled = Scheduled::new(&description);
    assert_eq!(scheduled.rig.cost().rows, 3);
    assert_eq!(scheduled.row_and_lane(roots[1]), (0, 1));

    add_spring(&mut description, "hair", 0, 3);
    let scheduled = Scheduled::new(&description);
    assert_eq!(scheduled.rig.cost().rows, 6);
    assert_eq!(scheduled.row_and_lane(roots[1]), (3, 0));
}

#[test]
fn short_chains_fill_the_rows_of_a_long_one() {
    let mut description = skeleton();
    for _ in 1..LANES {
        for joints in [1, 2, 3] {
            add_spring(&mut description, "short", 0, joints);
        }
    }
    add_spring(&mut description, "long", 0, 6);
    let scheduled = Scheduled::new(&description);
    let lanes: Vec<u32> = scheduled.rig.program().rows.iter().map(|row| row.lanes).collect();
    assert_eq!(lanes, [0xffff; 6]);
}

#[test]
fn what_is_left_for_the_last_lanes_is_spread_over_them() {
    let mut description = skeleton();
    for _ in 0..8 {
        add_spring(&mut description, "long", 0, 8);
    }
    for _ in 0..4 {
        add_spring(&mut description, "short", 0, 2);
    }
    let scheduled = Scheduled::new(&description);
    let lanes: Vec<u32> = scheduled.rig.program().rows.iter().map(|row| row.lanes).collect();
    assert_eq!(lanes, [0xfff, 0xfff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff]);
}

#[test]
fn the_tallest_child_continues_a_segment() {
    let mut description = skeleton();
    let root = add_nodes(&mut description, "root", 0, 1)[0];
    let short = add_nodes(&mut description, "short", root, 2);
    let tall = add_nodes(&mut description, "tall", root, 4);
    add_physbone(&mut description, root, MultiChild::Average);
    let segments = Scheduled::new(&description).schedule.segments.list;
    let nodes: Vec<_> = segments.into_iter().map(|segment| segment.nodes).collect();
    assert_eq!(nodes, [vec![root, tall[0], tall[1], tall[2]], vec![short[0]]]);
}

#[test]
fn a_node_between_joints_takes_a_cell_but_has_no_length() {
    let mut description = skeleton();
    let nodes = add_nodes(&mut description, "hair", 0, 4);
    description.springs.push(Spring::through([nodes[0], nodes[2], nodes[3]]));
    let scheduled = Scheduled::new(&description);
    assert_eq!(scheduled.row_and_lane(nodes[1]), (1, 0));
    let lengths: Vec<f32> = scheduled.rig.program().geometries.iter().map(|row| row.length.0[0]).collect();
    assert_eq!(lengths, [0.2, 0.0, 0.1]);
}

#[test]
fn chains_with_the_same_colliders_lie_side_by_side() {
    let mut description = skeleton();
    let spheres = [0, 0].map(|node| add_sphere(&mut description, node));
    for index in 0..LANES {
        add_spring(&mut description, "hair", 0, 1);
        description.springs[index].colliders = vec![spheres[index % 2]];
    }
    let scheduled = Scheduled::new(&description);
    let program = scheduled.rig.program();
    let mut lanes: Vec<u32> = program.refs[program.rows[0].tests.range()].iter().map(|test| test.lanes).collect();
    lanes.sort();
    assert_eq!(lanes, [0x00ff, 0xff00]);
}

#[test]
fn every_segment_runs_down_one_lane_from_parent_to_child() {
    for_random_rigs(&|scheduled| {
        let anatomy = scheduled.rig.anatomy();
        for segment in &scheduled.schedule.segments.list {
            for pair in segment.nodes.windows(2) {
                let (row, lane) = scheduled.row_and_lane(pair[0]);
                assert_eq!(scheduled.row_and_lane(pair[1]), (row + 1, lane));
                assert_eq!(anatomy.tree.parents[pair[1]], Some(pair[0]));
                assert_eq!(anatomy.joints.chain_moving(pair[1]), Some(segment.chain));
            }
        }
    });
}

#[test]
fn every_joint_has_its_own_cell_in_a_row_of_its_force_model() {
    for_random_rigs(&|scheduled| {
        let program = scheduled.rig.program();
        for joint in &scheduled.rig.anatomy().joints.list {
            assert_eq!(program.node_at(program.cell_of_node[joint.node] as usize), joint.node);
            let (row, _) = scheduled.row_and_lane(joint.node);
            let kind = if matches!(joint.chain, Chain::Spring(_)) { TaskKind::Springs } else { TaskKind::PhysBones };
            let runs = program.tasks.iter().filter(|task| task.kind == kind && task.items.range().contains(&row));
            assert_eq!(runs.count(), 1);
            assert_eq!(row < program.spring_rows, kind == TaskKind::Springs);
        }
    });
}

/// A segment fails to fit only when every lane lacks room for it, which bounds the rows from above.
#[test]
fn a_block_wastes_fewer_rows_than_its_longest_segment_has() {
    for_random_rigs(&|scheduled| {
        let Scheduled { schedule, .. } = scheduled;
        for block in &schedule.blocks {
            let lengths = || block.segments.iter().map(|packed| schedule.segments.list[packed.segment].nodes.len());
            let full_rows = lengths().sum::<usize>().div_ceil(LANES);
            assert!(block.rows < full_rows + lengths().max().unwrap());
        }
    });
}
