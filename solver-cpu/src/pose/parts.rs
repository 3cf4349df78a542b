//! Eight parts at once: placing them on the pose, bounding them, and bringing them into another avatar's space.
//!
//! Each lane does the arithmetic of `tassel_core::math` in the same order, so a part has the same bits in any row.

use fearless_simd::f32x8;
use fearless_simd::prelude::*;
use glam::Vec3;
use tassel_core::math::{AFFINE_IDENTITY, Affine, largest_scale};
use tassel_core::rig::part_rows::*;
use tassel_model::transform::Transform;

use crate::simd::pair::{load_pair, transpose};
use crate::simd::single::multiply_affine;

type Points<S> = [f32x8<S>; 3];

/// An [`Affine`] in each lane.
#[derive(Clone, Copy)]
struct Matrices<S: Simd>([[f32x8<S>; 4]; 3]);

/// A part in each lane.
#[derive(Clone, Copy)]
pub struct Parts<S: Simd> {
    start: Points<S>,
    end: Points<S>,
    radius: f32x8<S>,
}

/// Writes the matrices of the shared nodes, in the avatar's space.
#[inline(always)]
pub fn walk_shared<S: Simd>(simd: S, rows: &PartRows, pose: &[Transform], matrices: &mut Vec<Affine>) {
    matrices.resize(matrices.len().max(rows.shared.len() * PART_LANES), AFFINE_IDENTITY);
    for (slots, locals) in rows.shared.iter().zip(matrices.as_chunks_mut().0) {
        Matrices::of_locals(simd, pose, slots).store(locals);
    }
    let matrices = &mut matrices[..rows.parents.len()];
    for (index, &parent) in rows.parents.iter().enumerate() {
        if let Some(outer) = matrices.get(parent as usize) {
            matrices[index] = multiply_affine(simd, outer, &matrices[index]);
        }
    }
}

impl<S: Simd> Matrices<S> {
    #[inline(always)]
    fn splat(simd: S, matrix: &Affine) -> Self {
        let mut rows = [[f32x8::splat(simd, 0.0); 4]; 3];
        for (row, numbers) in rows.iter_mut().zip(matrix) {
            for (register, &number) in row.iter_mut().zip(numbers) {
                *register = f32x8::splat(simd, number);
            }
        }
        Self(rows)
    }

    /// `NONE` gives the identity.
    #[inline(always)]
    fn gather(simd: S, matrices: &[Affine], indices: &[u32; PART_LANES]) -> Self {
        let at = |lane: usize| matrices.get(indices[lane] as usize).unwrap_or(&AFFINE_IDENTITY);
        if *indices == [indices[0]; PART_LANES] {
            return Self::splat(simd, at(0));
        }
        let mut rows = [[f32x8::splat(simd, 0.0); 4]; 3];
        for (row, pairs) in rows.iter_mut().enumerate() {
            for (lane, pair) in pairs.iter_mut().enumerate() {
                *pair = load_pair(simd, &at(lane)[row], &at(lane + 4)[row]);
            }
            *pairs = transpose(*pairs);
        }
        Self(rows)
    }

    #[inline(always)]
    fn store(self, matrices: &mut [Affine; PART_LANES]) {
        for (row, registers) in self.0.into_iter().enumerate() {
            for (lane, pair) in transpose(registers).into_iter().enumerate() {
                let (low, high) = pair.split();
                matrices[lane][row] = low.to_array();
                matrices[lane + 4][row] = high.to_array();
            }
        }
    }

    /// The twin of [`affine_of`](tassel_core::math::affine_of).
    #[inline(always)]
    fn of_locals(simd: S, pose: &[Transform], slots: &SlotRow) -> Self {
        let mut quads = [[f32x8::splat(simd, 0.0); 4]; 3];
        for lane in 0..4 {
            let low: &[f32; 10] = bytemuck::cast_ref(pose.get(slots[lane] as usize).unwrap_or(&Transform::IDENTITY));
            let high: &[f32; 10] =
                bytemuck::cast_ref(pose.get(slots[lane + 4] as usize).unwrap_or(&Transform::IDENTITY));
            for (quad, word) in quads.iter_mut().zip([0, 4, 6]) {
                quad[lane] = load_pair(simd, &low[word..].as_chunks().0[0], &high[word..].as_chunks().0[0]);
            }
        }
        let [u, v, t, x] = transpose(quads[0]);
        let [y, z, w, a] = transpose(quads[1]);
        let [_, _, b, c] = transpose(quads[2]);

        let one = f32x8::splat(simd, 1.0);
        let twice = f32x8::splat(simd, 2.0) / ((x * x + y * y) + (z * z + w * w));
        let (x2, y2, z2) = (x * twice, y * twice, z * twice);
        let (xx, yy, zz, xy, xz, yz) = (x * x2, y * y2, z * z2, x * y2, x * z2, y * z2);
        let (wx, wy, wz) = (w * x2, w * y2, w * z2);
        Self([
            [(one - (yy + zz)) * a, (xy - wz) * b, (xz + wy) * c, u],
            [(xy + wz) * a, (one - (xx + zz)) * b, (yz - wx) * c, v],
            [(xz - wy) * a, (yz + wx) * b, (one - (xx + yy)) * c, t],
        ])
    }

    /// The matrices that apply `inner` and then these.
    #[inline(always)]
    fn times(mut self, Self([x, y, z]): Self) -> Self {
        for row in &mut self.0 {
            let [a, b, c, translation] = *row;
            for column in 0..3 {
                row[column] = (x[column] * a + y[column] * b) + z[column] * c;
            }
            row[3] = (x[3] * a + y[3] * b) + (z[3] * c + translation);
        }
        self
    }

    #[inline(always)]
    fn transform(&self, [x, y, z]: Points<S>) -> Points<S> {
        let mut points = [x; 3];
        for (along, [a, b, c, translation]) in points.iter_mut().zip(self.0) {
            *along = a * x + b * y + c * z + translation;
        }
        points
    }

    #[inline(always)]
    fn largest_scale(&self) -> f32x8<S> {
        let [x, y, z] = self.0;
        let mut largest = length_squared([x[0], y[0], z[0]]);
        for column in 1..3 {
            let squared = length_squared([x[column], y[column], z[column]]);
            largest = squared.simd_gt(largest).select(squared, largest);
        }
        largest.sqrt()
    }
}

#[inline(always)]
fn length_squared<S: Simd>([x, y, z]: Points<S>) -> f32x8<S> {
    x * x + y * y + z * z
}

#[inline(always)]
fn load_points<S: Simd>(simd: S, [x, y, z]: &[[f32; PART_LANES]; 3]) -> Points<S> {
    [f32x8::load_array_ref(simd, x), f32x8::load_array_ref(simd, y), f32x8::load_array_ref(simd, z)]
}

impl<S: Simd> Parts<S> {
    #[inline(always)]
    pub fn load(simd: S, lanes: &PartLanes) -> Self {
        let radius = f32x8::load_array_ref(simd, &lanes.radius);
        Self { start: load_points(simd, &lanes.start), end: load_points(simd, &lanes.end), radius }
    }

    #[inline(always)]
    pub fn lanes(self) -> PartLanes {
        let Self { start, end, radius } = self;
        PartLanes {
            start: [start[0].to_array(), start[1].to_array(), start[2].to_array()],
            end: [end[0].to_array(), end[1].to_array(), end[2].to_array()],
            radius: radius.to_array(),
        }
    }

    /// `shared` is what [`walk_shared`] wrote.
    #[inline(always)]
    pub fn on_pose(simd: S, row: &PartRow, pose: &[Transform], shared: &[Affine]) -> Self {
        let mut nodes = Matrices::gather(simd, shared, &row.bases);
        for slots in &row.branches {
            nodes = nodes.times(Matrices::of_locals(simd, pose, slots));
        }
        let Self { start, end, radius } = Self::load(simd, &row.shapes);
        Self { start: nodes.transform(start), end: nodes.transform(end), radius: radius * nodes.largest_scale() }
    }

    #[inline(always)]
    pub fn lerp(mut self, other: Self, share: f32) -> Self {
        for axis in 0..3 {
            self.start[axis] += (other.start[axis] - self.start[axis]) * share;
            self.end[axis] += (other.end[axis] - self.end[axis]) * share;
        }
        self.radius += (other.radius - self.radius) * share;
        self
    }

    #[inline(always)]
    pub fn transformed(self, matrix: &Affine) -> Self {
        let matrices = Matrices::splat(self.radius.simd, matrix);
        let radius = self.radius * largest_scale(matrix);
        Self { start: matrices.transform(self.start), end: matrices.transform(self.end), radius }
    }

    /// The bits of the lanes that lie wholly within `reach` of the origin.
    #[inline(always)]
    pub fn within(self, reach: f32) -> u32 {
        let start = length_squared(self.start).sqrt() + self.radius;
        let end = length_squared(self.end).sqrt() + self.radius;
        (start.simd_le(reach) & end.simd_le(reach)).to_bitmask() as u32
    }

    /// The radius around `center` that holds each lane's part. It is infinite for one that is not finite.
    #[inline(always)]
    pub fn farthest_from(self, center: Vec3) -> f32x8<S> {
        let Self { start, end, radius } = self;
        let start = length_squared([start[0] - center.x, start[1] - center.y, start[2] - center.z]);
        let end = length_squared([end[0] - center.x, end[1] - center.y, end[2] - center.z]);
        let is_finite = (start + end + radius).simd_lt(f32::INFINITY);
        is_finite.select(start.max(end).sqrt() + radius, f32x8::splat(radius.simd, f32::INFINITY))
    }
}
