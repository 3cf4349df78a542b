//! The links and bases of the nodes that are in no lane.

use std::ops::Range;

use fearless_simd::f32x4;
use fearless_simd::prelude::*;
use glam::Mat3;
use tassel_core::layout::{Link, NodeOp, RigidNode};
use tassel_core::math::Quaternion;
use tassel_model::transform::{Transform, evened, is_even};

use super::source::Source;
use crate::simd::single::load;

/// A [`RigidNode`] without its link, and whose columns each fill a register.
#[derive(Clone, Copy, Debug)]
pub struct FlatNode {
    pub(super) basis: [[f32; 4]; 3],
    pub(super) size: f32,
    pub(super) handedness: f32,
}

impl FlatNode {
    #[inline(always)]
    pub(super) fn apply<S: Simd>(&self, simd: S, point: [f32; 3]) -> [f32; 3] {
        let [x, y, z, _] = apply(load_columns(simd, &self.basis), point).to_array();
        [x, y, z]
    }

    #[inline(always)]
    pub(super) fn rigid_node(&self) -> RigidNode {
        let basis = self.basis.map(|[x, y, z, _]| [x, y, z]);
        RigidNode { link: Link::default(), basis, size: self.size, handedness: self.handedness }
    }
}

#[inline(always)]
pub(super) fn flatten_nodes<S: Simd>(
    simd: S,
    source: &Source,
    items: Range<usize>,
    nodes: &mut [Option<FlatNode>],
    links: &mut [Option<Link>],
) {
    for operation in &source.program.nodes[items] {
        let (basis, handedness) = match &nodes[operation.parent as usize] {
            Some(parent) => (load_columns(simd, &parent.basis), parent.handedness),
            None if departs(source, operation) => {
                let (basis, handedness) = parent_at_rest(source, operation);
                (load_columns(simd, &basis), handedness)
            }
            None => {
                nodes[operation.transform as usize] = None;
                links[operation.transform as usize] = None;
                continue;
            }
        };
        let mut local = source.local(operation.involved as usize, operation.slot as usize);
        if operation.reads_pose != 0 {
            local.scale = evened(local.scale);
        }
        let rest_size = source.program.involved[operation.involved as usize].rest_size;
        let (link, node) = flatten_node(basis, handedness, local, rest_size);
        nodes[operation.transform as usize] = Some(node);
        links[operation.transform as usize] = Some(link);
    }
}

/// Whether a node's own transform is more than a rigid avatar's may be.
#[inline(always)]
fn departs(Source { program, pose, departure, .. }: &Source, operation: &NodeOp) -> bool {
    let slot = operation.slot as usize;
    if operation.reads_pose == 0 {
        return departure.animated;
    }
    let was_even = || pose.time == 1.0 || is_even(pose.before[slot - pose.first_slot].scale);
    departure.uneven && !(is_even(pose.now[slot].scale) && was_even() && is_even(program.slots.rest[slot].scale))
}

#[inline(always)]
fn parent_at_rest(Source { program, .. }: &Source, operation: &NodeOp) -> ([[f32; 4]; 3], f32) {
    let parent = program.rest_rigid_nodes.get(program.involved[operation.involved as usize].parent as usize);
    let basis = parent.map_or(Mat3::IDENTITY.to_cols_array_2d(), |parent| parent.basis);
    (basis.map(|[x, y, z]| [x, y, z, 0.0]), parent.map_or(1.0, |parent| parent.handedness))
}

/// `basis` and `handedness` are its parent's.
#[inline(always)]
fn flatten_node<S: Simd>(
    basis: [f32x4<S>; 3],
    mut handedness: f32,
    local: Transform,
    rest_size: f32,
) -> (Link, FlatNode) {
    let simd = basis[0].token();
    let mut rotation = Quaternion(local.rotation);
    let [x, y, z] = local.scale;
    let mut scale = load(simd, [x, y, z, 0.0]);
    if scale.simd_lt(0.0).any_true() {
        let sign = if (x < 0.0) ^ (y < 0.0) ^ (z < 0.0) { -1.0 } else { 1.0 };
        rotation = rotation * Quaternion::flip_of(local.scale);
        scale = scale.abs() * sign;
        handedness *= sign;
    }
    // The rows of `Lᵀ·B·L` are the columns of `(B·L)ᵀ·L`.
    let axes = rotation.matrix().to_cols_array_2d();
    let [x, y, z] = multiply(transpose(multiply(basis, axes)), axes);
    let rows = [x * scale, y * scale, z * scale];
    let [x, y, z, _] = (rows[0] * rows[0] + rows[1] * rows[1] + rows[2] * rows[2]).to_array();
    let larger = |a: f32, b: f32| if a > b { a } else { b };
    let size = larger(larger(x, y), z).sqrt() / rest_size;
    let columns = transpose(rows);
    let [x, y, z, _] = apply(basis, local.translation).to_array();
    let basis = [columns[0].to_array(), columns[1].to_array(), columns[2].to_array()];
    (Link { offset: [x, y, z], scale: 1.0, rotation: rotation.0 }, FlatNode { basis, size, handedness })
}

#[inline(always)]
fn load_columns<S: Simd>(simd: S, [x, y, z]: &[[f32; 4]; 3]) -> [f32x4<S>; 3] {
    [f32x4::from_slice(simd, x), f32x4::from_slice(simd, y), f32x4::from_slice(simd, z)]
}

#[inline(always)]
fn apply<S: Simd>(columns: [f32x4<S>; 3], [x, y, z]: [f32; 3]) -> f32x4<S> {
    columns[0] * x + columns[1] * y + columns[2] * z
}

#[inline(always)]
fn multiply<S: Simd>(outer: [f32x4<S>; 3], [x, y, z]: [[f32; 3]; 3]) -> [f32x4<S>; 3] {
    [apply(outer, x), apply(outer, y), apply(outer, z)]
}

/// The fourth lanes of the result mean nothing.
#[inline(always)]
fn transpose<S: Simd>([x, y, z]: [f32x4<S>; 3]) -> [f32x4<S>; 3] {
    let (xz_low, xz_high) = x.interleave(z);
    let (yz_low, yz_high) = y.interleave(z);
    let (first, second) = xz_low.interleave(yz_low);
    [first, second, xz_high.zip_low(yz_high)]
}
