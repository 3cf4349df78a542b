//! Deals a rig's nodes into rows for skinning, and finds the matrices that repeat.

use std::collections::HashMap;

use tassel_model::sort::sort_by_key;
use tassel_model::transform::Transform;

use super::*;
use crate::layout::{LANES, NONE, words};
use crate::math::{AFFINE_IDENTITY, Affine};
use crate::rig::anatomy::Anatomy;
use crate::rig::modifiers::Modifiers;
use crate::rig::program::Program;
use crate::rig::slots::Region;
use crate::rig::state_layout::StateLayout;

impl SkinProgram {
    pub(in crate::rig) fn new(
        anatomy: &Anatomy,
        program: &Program,
        modifiers: Option<&Modifiers>,
        layout: &StateLayout,
    ) -> Self {
        let tree = &anatomy.tree;
        let slots = &program.slots;
        let (originals, matrices_of) = find_distinct(program);
        let mut is_needed: Vec<bool> = matrices_of.iter().map(|matrices| !matrices.is_empty()).collect();
        let mut is_held: Vec<bool> =
            slots.of_node.iter().map(|&slot| slots.region(slot as usize) == Region::Chains).collect();
        for &node in tree.order.iter().rev() {
            if let Some(parent) = tree.parents[node].filter(|_| is_needed[node]) {
                is_needed[parent] = true;
                is_held[parent] &= is_held[node];
            }
        }
        let [body, chains] = [false, true].map(|held| {
            let nodes = tree.order.iter().copied().filter(|&node| is_needed[node] && is_held[node] == held);
            deal_rows(anatomy, nodes.collect())
        });

        let mut builder = Builder {
            anatomy,
            program,
            layout,
            late_writes: modifiers.map_or(&[], |modifiers| &modifiers.program.late_writes),
            matrices_of: &matrices_of,
            word_of: vec![0; tree.order.len()],
            next_word: PAIR_WORDS,
        };
        let rest_of = |row: &NodeRow| {
            let locals =
                row.map(|node| node.map_or(Transform::IDENTITY, |node| slots.rest[slots.of_node[node] as usize]));
            std::array::from_fn(|word| locals.map(|local| bytemuck::cast::<_, [f32; 10]>(local)[word]))
        };
        let late_reads = modifiers.iter().flat_map(|modifiers| &modifiers.program.late_reads);
        Self {
            body: builder.pass(&body),
            chains: builder.pass(&chains),
            rests: chains.iter().map(rest_of).collect(),
            held: builder.held(&is_held),
            repeats: find_repeats(&originals),
            late_reads: late_reads.map(|&slot| builder.driven(slot)).collect(),
        }
    }
}

/// Each matrix's original, which is the first with the same node and inverse bind, and each node's originals.
fn find_distinct(program: &Program) -> (Vec<u32>, Vec<Vec<u32>>) {
    let mut seen = HashMap::new();
    let mut originals = Vec::with_capacity(program.skin.len());
    let mut matrices_of = vec![Vec::new(); program.slots.nodes.len()];
    for (operation, matrix) in program.skin.iter().zip(0..) {
        let node = program.slots.nodes[program.whole_walk.walk[operation.walk as usize].slot as usize];
        // Adding zero takes its sign away.
        let bind = operation.inverse_bind.map(|row| row.map(|number| (number + 0.0).to_bits()));
        let original = *seen.entry((node, bind)).or_insert(matrix);
        if original == matrix {
            matrices_of[node as usize].push(matrix);
        }
        originals.push(original);
    }
    (originals, matrices_of)
}

fn find_repeats(originals: &[u32]) -> Vec<(Range<usize>, usize)> {
    let mut repeats: Vec<(Range<usize>, usize)> = Vec::new();
    for (matrix, original) in originals.iter().map(|&original| original as usize).enumerate() {
        match repeats.last_mut() {
            _ if original == matrix => {}
            Some((run, start)) if run.end == original && *start + run.len() == matrix => run.end += 1,
            _ => repeats.push((original..original + 1, matrix)),
        }
    }
    repeats
}

type NodeRow = [Option<usize>; SKIN_LANES];

/// Goes level by level, so that a pair seldom waits for the one before it.
fn deal_rows(anatomy: &Anatomy, mut nodes: Vec<usize>) -> Vec<NodeRow> {
    sort_by_key(&mut nodes, |&node| anatomy.tree.depths[node]);
    let mut nodes = nodes.into_iter().peekable();
    let mut rows = Vec::new();
    while nodes.peek().is_some() {
        let mut row = [None; SKIN_LANES];
        for pair in 0..ROW_PAIRS {
            row[pair] = nodes.next();
            row[pair + ROW_PAIRS] = nodes.next_if(|&node| anatomy.tree.parents[node] != row[pair]);
        }
        rows.push(row);
    }
    rows
}

struct Builder<'a> {
    anatomy: &'a Anatomy,
    program: &'a Program,
    layout: &'a StateLayout,
    late_writes: &'a [u32],
    matrices_of: &'a [Vec<u32>],
    /// Each node's place in the table, once it is in a row.
    word_of: Vec<u32>,
    next_word: usize,
}

impl Builder<'_> {
    fn pass(&mut self, nodes: &[NodeRow]) -> SkinPass {
        let first_word = self.next_word;
        let rows: Vec<SkinRow> = nodes.iter().map(|nodes| self.row(nodes)).collect();
        let is_bound = rows.iter().flat_map(|row| row.matrices).any(|matrix| self.bind(matrix) != AFFINE_IDENTITY);
        let binds_of = |row: &SkinRow| {
            std::array::from_fn(|pair| self.bind_pair([row.matrices[pair], row.matrices[pair + ROW_PAIRS]]))
        };
        let binds = rows.iter().filter(|_| is_bound).map(binds_of).collect();

        let mut further = Vec::new();
        for &node in nodes.iter().flatten().flatten() {
            further.extend(self.matrices_of[node].iter().skip(1).map(|&matrix| (self.word_of[node], matrix)));
        }
        let further = Products::new(further);
        let further_binds = further.matrices.iter().map(|&matrices| self.bind_pair(matrices)).collect();
        SkinPass { first_word, rows, binds, further, further_binds }
    }

    fn row(&mut self, nodes: &NodeRow) -> SkinRow {
        for (lane, node) in nodes.iter().enumerate() {
            if let Some(node) = *node {
                self.word_of[node] = (self.next_word + lane % ROW_PAIRS * PAIR_WORDS + lane / ROW_PAIRS * 4) as u32;
            }
        }
        self.next_word += ROW_PAIRS * PAIR_WORDS;
        let slot_of = |node: usize| self.program.slots.of_node[node];
        let parent_of = |node: Option<usize>| self.anatomy.tree.parents[node?];
        SkinRow {
            locals: nodes.map(|node| words::<Transform>(node.map_or(0, slot_of) as usize) as u32),
            parents: nodes.map(|node| parent_of(node).map_or(0, |parent| self.word_of[parent])),
            matrices: nodes.map(|node| node.and_then(|node| self.matrices_of[node].first().copied()).unwrap_or(NONE)),
            rotations: OutputLanes::new(nodes.map(|node| self.rotation_word(node?))),
            stretches: OutputLanes::new(nodes.map(|node| self.stretch_word(parent_of(node)?))),
        }
    }

    fn cell_of(&self, node: usize) -> Option<usize> {
        self.anatomy.joints.of_node[node].map(|_| self.program.cell_of_node[node] as usize)
    }

    fn driven(&self, slot: u32) -> Driven {
        let node = self.program.slots.nodes[slot as usize];
        let [cell, stretched_by] = [Some(node as usize), self.anatomy.tree.parents[node as usize]]
            .map(|node| node.and_then(|node| self.cell_of(node)).map_or(NONE, |cell| cell as u32));
        Driven { node, slot, cell, stretched_by, late: NONE }
    }

    fn rotation_word(&self, node: usize) -> Option<usize> {
        let late = self.late_writes.binary_search(&self.program.slots.of_node[node]).ok();
        self.cell_of(node).map(|cell| 4 * cell).or(late.map(|late| self.layout.output_late + 4 * late))
    }

    fn stretch_word(&self, node: usize) -> Option<usize> {
        Some(self.layout.output_stretches + self.cell_of(node)?.checked_sub(self.program.spring_rows * LANES)?)
    }

    fn bind(&self, matrix: u32) -> Affine {
        self.program.skin.get(matrix as usize).map_or(AFFINE_IDENTITY, |operation| operation.inverse_bind)
    }

    fn bind_pair(&self, matrices: [u32; 2]) -> AffinePair {
        let [first, second] = matrices.map(|matrix| self.bind(matrix));
        std::array::from_fn(|row| bytemuck::cast([first[row], second[row]]))
    }

    fn held(&self, is_held: &[bool]) -> Products {
        let tree = &self.anatomy.tree;
        let mut anchors = vec![0; is_held.len()];
        let mut held = Vec::new();
        for &node in &tree.order {
            if is_held[node] {
                anchors[node] = tree.parents[node].map_or(0, |parent| anchors[parent]);
                held.extend(self.matrices_of[node].iter().map(|&matrix| (anchors[node], matrix)));
            } else {
                anchors[node] = self.word_of[node];
            }
        }
        Products::new(held)
    }
}

impl OutputLanes {
    fn new(words: [Option<usize>; SKIN_LANES]) -> Self {
        let lanes = (0..SKIN_LANES).filter(|&lane| words[lane].is_some()).map(|lane| 1 << lane).sum();
        Self { lanes, words: words.map(|word| word.unwrap_or(0) as u32) }
    }
}

impl Products {
    /// From each one's outer factor and skinning matrix. An odd one out fills its pair with itself.
    fn new(mut products: Vec<(u32, u32)>) -> Self {
        products.sort_unstable();
        let pairs: Vec<_> = products.chunks(2).map(|pair| [pair[0], pair[pair.len() - 1]]).collect();
        let outers_of = |pair: &[(u32, u32); 2]| pair.map(|(outer, _)| outer);
        let runs = pairs.chunk_by(|a, b| outers_of(a) == outers_of(b));
        Self {
            outers: runs.map(|run| (outers_of(&run[0]), run.len())).collect(),
            matrices: pairs.iter().map(|pair| pair.map(|(_, matrix)| matrix)).collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use tassel_model::description::{Description, SkinJoint};

    use super::*;
    use crate::rig::{Rig, RigExt};

    #[test]
    fn meshes_that_share_a_skeleton_share_its_matrices() {
        let mut description = Description::default();
        for node in 0..10_usize {
            description.add_node("", node.checked_sub(1), Transform::IDENTITY);
        }
        description.skin_joints = (0..80).map(|matrix| SkinJoint::new(matrix % 10, AFFINE_IDENTITY)).collect();
        let rig = Rig::compile(&description).unwrap();
        let SkinProgram { body, repeats, .. } = rig.skin();
        assert_eq!(body.rows.iter().flat_map(|row| row.matrices).filter(|&matrix| matrix != NONE).count(), 10);
        assert!(body.further.matrices.is_empty());
        assert_eq!(*repeats, Vec::from_iter((1..8).map(|mesh| (0..10, 10 * mesh))));
    }
}
