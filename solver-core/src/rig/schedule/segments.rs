//! Cuts chains at their branches.

use crate::rig::anatomy::{Anatomy, Chain};

/// An unbranched run of one chain's nodes, each the child of the one before.
pub struct Segment {
    pub chain: Chain,
    pub nodes: Vec<usize>,
    /// The sheet that it is a strand of.
    pub sheet: Option<usize>,
}

pub struct Segments {
    /// Each after the one that it hangs from.
    pub list: Vec<Segment>,
    /// The segment of each joint, and of each node that lies between joints.
    pub of_node: Vec<Option<usize>>,
}

impl Segments {
    /// Each run of the anatomy is a segment, but a sheet's strand starts one of its own.
    pub fn cut(anatomy: &Anatomy) -> Self {
        let Anatomy { tree, joints, runs, sheets, .. } = anatomy;
        let mut segments = Self { list: Vec::new(), of_node: vec![None; tree.order.len()] };
        for &first in &tree.order {
            let starts_segment = runs.members[first] && segments.of_node[first].is_none();
            let Some(chain) = joints.chain_moving(first).filter(|_| starts_segment) else { continue };
            let sheet = sheets.of_node[first];
            let nodes: Vec<usize> = runs.from(first).take_while(|&node| sheets.of_node[node] == sheet).collect();
            for &node in &nodes {
                segments.of_node[node] = Some(segments.list.len());
            }
            segments.list.push(Segment { chain, nodes, sheet });
        }
        segments
    }
}
