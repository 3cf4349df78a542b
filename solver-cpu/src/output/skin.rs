//! Skinning matrices.
//!
//! A row turns eight local transforms into matrices at once, straight from the pose and the chains' output. Those are
//! then multiplied by their parents' and by their inverse binds, a pair at a time.

use bytemuck::{cast_slice, cast_slice_mut};
use fearless_simd::prelude::*;
use tassel_core::layout::{LANES, Lanes};
use tassel_core::math::{AFFINE_IDENTITY, Affine};
use tassel_core::rig::skin::*;
use tassel_model::transform::Transform;

use super::locals::Locals;
use crate::simd::matrix_pair::MatrixPair;
use crate::simd::pair::words_at;
use crate::simd::run_kernel;

/// What the matrices are made from.
#[derive(Clone, Copy)]
pub struct SkinInput<'a> {
    pub program: &'a SkinProgram,
    /// The animated pose.
    pub pose: &'a [Transform],
    /// The words of the avatar's output.
    pub output: &'a [f32],
    /// Whether the pose is known to leave the chains at rest, so that it need not be read there.
    pub chains_at_rest: bool,
}

/// A paused avatar's chains keep their shape. So each of their skinning matrices is that of the node which the chain
/// hangs from, times a matrix that is kept here.
#[derive(Clone, Debug, Default)]
pub struct HeldChains {
    inners: Box<[AffinePair]>,
    is_known: bool,
}

impl HeldChains {
    pub fn new(program: &SkinProgram) -> Self {
        Self { inners: bytemuck::zeroed_slice_box(program.held.matrices.len()), is_known: false }
    }

    /// To be called whenever the chains' output is written.
    #[inline(always)]
    pub fn forget(&mut self) {
        self.is_known = false;
    }
}

/// `held` may be given if the chains are at rest in the pose. `table` is scratch memory.
#[inline(always)]
pub fn write_skin<S: Simd>(
    simd: S,
    input: &SkinInput,
    held: Option<&mut HeldChains>,
    table: &mut Vec<Lanes>,
    skin: &mut [Affine],
) {
    let program = input.program;
    table.resize(table.len().max(program.table_words().div_ceil(LANES)), Lanes::default());
    let table: &mut [f32] = cast_slice_mut(table);
    put_identity(table, 0);
    if let Some(held) = held {
        if !held.is_known {
            measure_held(simd, input, held, table, skin);
        }
        run_pass(simd, input, &program.body, &[], table, skin);
        multiply(simd, &program.held, &held.inners, table, skin);
    } else {
        run_pass(simd, input, &program.body, &[], table, skin);
        run_pass(simd, input, &program.chains, if input.chains_at_rest { &program.rests } else { &[] }, table, skin);
    }
    for (originals, start) in &program.repeats {
        let (earlier, later) = skin.split_at_mut(*start);
        copy_matrices(&earlier[originals.clone()], later);
    }
}

/// In short pieces: for a long one the C library takes `rep movsb`, which some processors run slowly.
#[inline(always)]
pub fn copy_matrices(from: &[Affine], to: &mut [Affine]) {
    for (from, to) in from.chunks(32).zip(to.chunks_mut(32)) {
        to[..from.len()].copy_from_slice(from);
    }
}

/// Skins the chains as if all that they hang from were at the origin.
#[inline(always)]
fn measure_held<S: Simd>(simd: S, input: &SkinInput, held: &mut HeldChains, table: &mut [f32], skin: &mut [Affine]) {
    let program = input.program;
    program.held.outers.iter().flat_map(|(anchors, _)| anchors).for_each(|&anchor| put_identity(table, anchor));
    run_pass(simd, input, &program.chains, &program.rests, table, skin);
    for (inner, &[first, second]) in held.inners.iter_mut().zip(&program.held.matrices) {
        *inner = MatrixPair::load(simd, [&skin[first as usize], &skin[second as usize]]).rows();
    }
    held.is_known = true;
}

#[inline(always)]
fn put_identity(table: &mut [f32], word: u32) {
    for (row, values) in AFFINE_IDENTITY.iter().enumerate() {
        table[word as usize + 8 * row..][..4].copy_from_slice(values);
    }
}

/// The rows that have `rests` take those in place of the pose.
#[inline(always)]
fn run_pass<S: Simd>(
    simd: S,
    input: &SkinInput,
    pass: &SkinPass,
    rests: &[RestRow],
    table: &mut [f32],
    skin: &mut [Affine],
) {
    walk(simd, cast_slice(input.pose), input.output, pass, rests, table, skin);
    if !pass.further_binds.is_empty() {
        multiply(simd, &pass.further, &pass.further_binds, table, skin);
    }
}

/// Kept apart, so that one copy serves every pass.
#[inline(never)]
fn walk<S: Simd>(
    simd: S,
    pose: &[f32],
    output: &[f32],
    pass: &SkinPass,
    rests: &[RestRow],
    table: &mut [f32],
    skin: &mut [Affine],
) {
    run_kernel!(simd, walk_rows(simd, pose, output, pass, rests, table, skin));
}

#[inline(always)]
fn walk_rows<S: Simd>(
    simd: S,
    pose: &[f32],
    output: &[f32],
    pass: &SkinPass,
    rests: &[RestRow],
    table: &mut [f32],
    skin: &mut [Affine],
) {
    for (index, row) in pass.rows.iter().enumerate() {
        let locals = match rests.get(index) {
            Some(rest) => Locals::load(simd, rest),
            None => Locals::gather(simd, pose, &row.locals),
        };
        let locals = locals.with_output(row, output).matrices();
        let first_word = pass.first_word + index * ROW_PAIRS * PAIR_WORDS;
        // Written out, since the compiler would keep a loop, and its counters.
        macro_rules! each_pair {
            ($pair:ident => $work:block) => { each_pair!($pair, $work, 0 1 2 3) };
            ($pair:ident, $work:block, $($value:literal)*) => { $({ let $pair = $value; $work })* };
        }
        if let Some(binds) = pass.binds.get(index) {
            each_pair!(pair => {
                let nodes = place_pair(row, pair, locals[pair], first_word, table);
                let bound = nodes.spread().times(MatrixPair::load_rows(simd, &binds[pair]));
                store(bound, [row.matrices[pair], row.matrices[pair + ROW_PAIRS]], skin);
            });
        } else {
            each_pair!(pair => {
                let nodes = place_pair(row, pair, locals[pair], first_word, table);
                store(nodes, [row.matrices[pair], row.matrices[pair + ROW_PAIRS]], skin);
            });
        }
    }
}

/// Brings two nodes into the avatar's space, and enters them in the table.
#[inline(always)]
fn place_pair<S: Simd>(
    row: &SkinRow,
    pair: usize,
    locals: MatrixPair<S>,
    first_word: usize,
    table: &mut [f32],
) -> MatrixPair<S> {
    let parents = look_up(locals.0[0].simd, table, [row.parents[pair], row.parents[pair + ROW_PAIRS]]);
    let nodes = parents.spread().times(locals);
    let entry = &mut table[first_word..][..ROW_PAIRS * PAIR_WORDS][pair * PAIR_WORDS..];
    for (register, words) in nodes.0.into_iter().zip(entry.as_chunks_mut::<8>().0) {
        *words = register.to_array();
    }
    nodes
}

#[inline(always)]
fn look_up<S: Simd>(simd: S, table: &[f32], [first, second]: [u32; 2]) -> MatrixPair<S> {
    let first = words_at::<20>(table, first).as_chunks().0;
    let second = words_at::<20>(table, second).as_chunks().0;
    MatrixPair::load(simd, [&[first[0], first[2], first[4]], &[second[0], second[2], second[4]]])
}

/// Leaves out a matrix that is `NONE`.
#[inline(always)]
fn store<S: Simd>(pair: MatrixPair<S>, indices: [u32; 2], skin: &mut [Affine]) {
    for (half, index) in indices.into_iter().enumerate() {
        if let Some(matrix) = skin.get_mut(index as usize) {
            pair.store_half(half, matrix);
        }
    }
}

#[inline(never)]
fn multiply<S: Simd>(simd: S, products: &Products, inners: &[AffinePair], table: &[f32], skin: &mut [Affine]) {
    run_kernel!(simd, multiply_pairs(simd, products, inners, table, skin));
}

#[inline(always)]
fn multiply_pairs<S: Simd>(simd: S, products: &Products, inners: &[AffinePair], table: &[f32], skin: &mut [Affine]) {
    let mut start = 0;
    for &(nodes, count) in &products.outers {
        let outers = look_up(simd, table, nodes).spread();
        for (inner, &matrices) in inners[start..][..count].iter().zip(&products.matrices[start..][..count]) {
            store(outers.times(MatrixPair::load_rows(simd, inner)), matrices, skin);
        }
        start += count;
    }
}
