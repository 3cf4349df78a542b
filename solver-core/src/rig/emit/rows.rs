//! Lists what each row reads: the transforms that its segments start from, its colliders and its centres.
//!
//! Lanes that read the same thing share one entry, so that a kernel loads it once for all of them.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::BTreeMap;

use tassel_model::build;
use tassel_model::sort::sort_by_key;

use super::operations::Operations;
use crate::layout::{LANES, LaneRef, NONE, Span};
use crate::rig::TestRun;
use crate::rig::anatomy::Anatomy;
use crate::rig::program::Program;

/// How far ahead a test is looked for when lists are merged. It keeps a hostile file from making that quadratic.
const LOOKAHEAD: usize = 256;

pub fn add_lane_refs(program: &mut Program, anatomy: &Anatomy, operations: &Operations) {
    let joints = &anatomy.joints;
    for row in 0..program.rows.len() {
        let mut starts = Vec::new();
        let mut lists = Vec::new();
        let mut centers = Vec::new();
        for lane in (0..LANES).filter(|lane| program.rows[row].lanes >> lane & 1 == 1) {
            let cell = row * LANES + lane;
            if program.cells[cell].start != NONE {
                add_lane(&mut starts, program.cells[cell].start, lane);
            }
            let node = program.node_at(cell);
            let Some(joint) = joints.of_node[node] else { continue };
            let of_chain = &operations.of_chain[&joints.list[joint].chain];
            let mut colliders = Cow::from(&of_chain.colliders);
            if let Some(sheet) = anatomy.sheets.of_node[node] {
                build::assert_full();
                // These push from one side only, and a test from both would hold a leg that got out.
                let collider = |&operation: &u32| program.colliders[operation as usize].collider;
                let inside: Vec<u32> = operations.of_sheet[sheet].colliders.iter().map(collider).collect();
                colliders.to_mut().retain(|operation| !inside.contains(&collider(operation)));
            }
            add_lane(&mut lists, colliders, lane);
            if let Some(center) = of_chain.center {
                add_lane(&mut centers, center, lane);
            }
        }
        // Shorter lists are mostly parts of the longest, and then add no test to it.
        sort_by_key(&mut lists, |(list, _)| Reverse(list.len()));
        program.rows[row].starts = append(&mut program.refs, &starts);
        program.rows[row].tests = append(&mut program.refs, &merge_tests(&lists));
        program.rows[row].centers = append(&mut program.refs, &centers);
        add_test_runs(program, row);
    }
}

/// Most rows test what the row above does, and then share its runs.
fn add_test_runs(program: &mut Program, row: usize) {
    let runs: Vec<TestRun> = TestRun::of_tests(&program.refs[program.rows[row].tests.range()]).collect();
    if !program.test_runs.ends_with(&runs) {
        program.test_runs.extend_from_slice(&runs);
    }
    program.runs_of_row.push(Span::new(program.test_runs.len() - runs.len(), program.test_runs.len()));
}

/// Adds `lane` to the mask of the group with this key.
fn add_lane<K: PartialEq>(groups: &mut Vec<(K, u32)>, key: K, lane: usize) {
    match groups.iter_mut().find(|(other, _)| *other == key) {
        Some((_, lanes)) => *lanes |= 1 << lane,
        None => groups.push((key, 1 << lane)),
    }
}

fn append(refs: &mut Vec<LaneRef>, items: &[(u32, u32)]) -> Span {
    let start = refs.len();
    refs.extend(items.iter().map(|&(index, lanes)| LaneRef { index, lanes }));
    Span::new(start, refs.len())
}

/// One order of tests that keeps the order of every list, each test with the lanes that want it.
///
/// A push changes what the next collider sees, so no lane's order may change. The result is therefore a common
/// supersequence of the lists. It starts as the union of those that rise, and the others are fitted in greedily: where
/// two disagree on the order, a collider is tested twice.
fn merge_tests(lists: &[(Cow<[u32]>, u32)]) -> Vec<(u32, u32)> {
    let (rising, others): (Vec<_>, Vec<_>) = lists.iter().partition(|(list, _)| list.is_sorted_by(|a, b| a < b));
    let mut union: BTreeMap<u32, u32> = BTreeMap::new();
    for &(ref list, lanes) in rising {
        list.iter().for_each(|&test| *union.entry(test).or_default() |= lanes);
    }
    let mut merged = Vec::from_iter(union);
    for &(ref list, lanes) in others {
        let mut result = Vec::with_capacity(merged.len() + list.len());
        let mut remaining = &merged[..];
        for &test in list.iter() {
            match remaining.iter().take(LOOKAHEAD).position(|&(other, _)| other == test) {
                Some(found) => {
                    result.extend_from_slice(&remaining[..found]);
                    result.push((test, remaining[found].1 | lanes));
                    remaining = &remaining[found + 1..];
                }
                None => result.push((test, lanes)),
            }
        }
        result.extend_from_slice(remaining);
        merged = result;
    }
    merged
}
