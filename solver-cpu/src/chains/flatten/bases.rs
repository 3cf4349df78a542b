//! The bases that the lanes of a row hand on to the next.

use fearless_simd::prelude::*;
use tassel_core::layout::Lanes;
use tassel_core::rig::LocalRow;

use super::nodes::FlatNode;
use crate::simd::{Float, Strip, Vector};

/// The columns of a basis in each lane.
pub(super) type Basis<S> = [Vector<S>; 3];

/// A basis and a handedness in each lane of a row.
#[derive(Debug, Default)]
pub(super) struct BasisRow {
    columns: [[Lanes; 3]; 3],
    handedness: Lanes,
}

impl BasisRow {
    /// Gives `lanes` those of `node`.
    #[inline(always)]
    pub fn fill<S: Simd>(&mut self, simd: S, lanes: u32, node: &FlatNode) {
        for strip in Strip::all(simd) {
            if strip.bits(lanes) == 0 {
                continue;
            }
            let mask = strip.mask_of_row(lanes);
            for (column, &[x, y, z, _]) in self.columns.iter_mut().zip(&node.basis) {
                let filled = Vector::select(mask, strip.splat_vector([x, y, z]), strip.load_vector(column));
                strip.store_vector(column, filled);
            }
            let filled = mask.select(strip.splat(node.handedness), strip.load(&self.handedness));
            strip.store(&mut self.handedness, filled);
        }
    }

    /// Its own in the `inherited` lanes, and in the others those that the parents have at rest.
    #[inline(always)]
    pub fn load<S: Simd>(&self, strip: Strip<S>, inherited: u32, rest: &LocalRow) -> (Basis<S>, Float<S>) {
        let mut basis = load_basis(strip, &self.columns);
        let mut handedness = strip.load(&self.handedness);
        if strip.bits(!inherited) != 0 {
            let mask = strip.mask_of_row(inherited);
            for (column, at_rest) in basis.iter_mut().zip(&rest.parent_basis) {
                *column = Vector::select(mask, *column, strip.load_vector(at_rest));
            }
            handedness = mask.select(handedness, strip.load(&rest.parent_handedness));
        }
        (basis, handedness)
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, strip: Strip<S>, basis: Basis<S>, handedness: Float<S>) {
        for (lanes, column) in self.columns.iter_mut().zip(basis) {
            strip.store_vector(lanes, column);
        }
        strip.store(&mut self.handedness, handedness);
    }

    #[inline(always)]
    pub fn node(&self, lane: usize, size: f32) -> FlatNode {
        let column = |[x, y, z]: &[Lanes; 3]| [x.0[lane], y.0[lane], z.0[lane], 0.0];
        let [x, y, z] = &self.columns;
        FlatNode { basis: [column(x), column(y), column(z)], size, handedness: self.handedness.0[lane] }
    }
}

#[inline(always)]
pub(super) fn load_basis<S: Simd>(strip: Strip<S>, [x, y, z]: &[[Lanes; 3]; 3]) -> Basis<S> {
    [strip.load_vector(x), strip.load_vector(y), strip.load_vector(z)]
}

#[inline(always)]
pub(super) fn apply<S: Simd>(&[x, y, z]: &Basis<S>, vector: Vector<S>) -> Vector<S> {
    x * vector.x + y * vector.y + z * vector.z
}

/// `Lᵀ·B·L`, where `L` is a rotation with these `axes`.
#[inline(always)]
pub(super) fn seen_from<S: Simd>(basis: &Basis<S>, axes: Basis<S>) -> Basis<S> {
    let mut columns = axes;
    for column in &mut columns {
        let stretched = apply(basis, *column);
        *column = Vector { x: axes[0].dot(stretched), y: axes[1].dot(stretched), z: axes[2].dot(stretched) };
    }
    columns
}
