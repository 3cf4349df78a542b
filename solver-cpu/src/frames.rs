//! The steps between rows: frames of nodes, colliders on them, and the motion that carries tails.

use std::ops::Range;

use fearless_simd::f32x4;
use fearless_simd::prelude::*;
use glam::Vec3;
use tassel_core::layout::*;
use tassel_core::math::{Affine, Quaternion, affine_from};
use tassel_core::rig::flatten::interpolate;
use tassel_model::transform::Transform;

use crate::obstacle::ObstacleRow;
use crate::quad::{blend, multiply, normalized, quad, rotate};
use crate::wide::{Float, Mask, Strip, Turn, Vector, each_lane};

/// The pose under the chains at some moment of a frame.
#[derive(Clone, Copy)]
pub struct Moment<'a> {
    /// The last frame's, from slot `first` on.
    pub before: &'a [Transform],
    pub first: usize,
    pub now: &'a [Transform],
    pub time: f32,
}

impl Moment<'_> {
    #[inline(always)]
    pub fn local(&self, slot: usize) -> Transform {
        let now = &self.now[slot];
        interpolate(if self.time == 1.0 { now } else { &self.before[slot - self.first] }, now, self.time)
    }

    /// Like [`Self::local`] for an even scale, which follows the translation.
    #[inline(always)]
    fn even<S: Simd>(&self, simd: S, slot: usize) -> [f32x4<S>; 2] {
        #[inline(always)]
        fn parts<S: Simd>(
            simd: S,
            &Transform { translation: [x, y, z], rotation, scale }: &Transform,
        ) -> [f32x4<S>; 2] {
            [quad(simd, [x, y, z, scale[0]]), normalized(quad(simd, rotation))]
        }
        let now = parts(simd, &self.now[slot]);
        if self.time == 1.0 {
            return now;
        }
        let before = parts(simd, &self.before[slot - self.first]);
        [before[0] + (now[0] - before[0]) * self.time, blend(before[1], now[1], self.time)]
    }
}

/// `rigid_nodes` is empty unless the avatar is flexible.
#[inline(always)]
pub fn place_nodes<S: Simd>(
    simd: S,
    operations: &[NodeOp],
    moment: &Moment,
    rigid_nodes: &[RigidNode],
    transforms: &mut [ModelTransform],
) {
    for operation in operations {
        let [offset, turn] = if rigid_nodes.is_empty() && operation.reads_pose != 0 {
            let ([offset, turn], size) = (moment.even(simd, operation.slot as usize), operation.parent_rest_scale);
            [offset * quad(simd, [size, size, size, operation.inverse_rest_scale]), turn]
        } else {
            let link = rigid_nodes.get(operation.involved as usize).map_or(&operation.rest, |flat| &flat.link);
            [quad(simd, [link.offset[0], link.offset[1], link.offset[2], link.scale]), quad(simd, link.rotation)]
        };
        let ModelTransform { position: [x, y, z], scale, rotation, stretch } = transforms[operation.parent as usize];
        let offset = offset * scale * quad(simd, [stretch, stretch, stretch, 1.0]);
        let [x, y, z, _] = (quad(simd, [x, y, z, scale]) + rotate(quad(simd, rotation), offset)).to_array();
        // Taken from before the rotation, so that the next node need not wait for that.
        let [x, y, z, scale] = quad(simd, [x, y, z, offset[3]]).to_array();
        transforms[operation.transform as usize] =
            ModelTransform { position: [x, y, z], scale, rotation: multiply(rotation, turn).to_array(), stretch: 1.0 };
    }
}

/// Puts the colliders in `range` on their frames. `shape_rows` are relative to those.
#[inline(always)]
pub fn place_colliders<S: Simd>(
    simd: S,
    operations: &[ColliderOp],
    range: Range<usize>,
    shape_rows: &[ShapeRow],
    transforms: &[ModelTransform],
    obstacles: &mut [ObstacleRow],
) {
    let width = Strip::<S>::WIDTH;
    // A strip that an earlier step began is done again from its start.
    for first in (range.start / width * width..range.end).step_by(width) {
        let (strip, local, row) =
            (Strip::holding(simd, first % LANES), &shape_rows[first / LANES], &mut obstacles[first / LANES]);
        let mut transform = ModelTransforms::splat(strip, &ModelTransform::ORIGIN);
        for (lane, operation) in operations[first..range.end.min(first + width)].iter().enumerate() {
            transform = ModelTransforms::splat(strip, &transforms[operation.transform as usize])
                .or(strip.mask(1 << lane), transform);
        }
        let (start, end) = (
            transform.rotation.rotate(strip.load_vector(&local.start)),
            transform.rotation.rotate(strip.load_vector(&local.end)),
        );
        let is_plane = strip.mask(strip.bits(local.tags.normals));
        strip.store_vector(&mut row.solid.start, transform.position + start.times(transform.scale));
        strip.store_vector(&mut row.solid.end, end.or(is_plane, transform.position + end.times(transform.scale)));
        strip.store(&mut row.solid.radius, strip.load(&local.radius) * transform.scale);
        row.solid.tags = local.tags;
        row.derive(strip);
    }
}

/// Takes what stood still on a frame from where that was to where it is.
#[inline(always)]
pub fn motion_between(before: &ModelTransform, now: &ModelTransform) -> Affine {
    let turn = (Quaternion(now.rotation) * Quaternion(before.rotation).inverse()).normalized().matrix();
    affine_from(turn, Vec3::from(now.position) - turn * Vec3::from(before.position))
}

/// A [`ModelTransform`] in each lane.
#[derive(Clone, Copy)]
pub struct ModelTransforms<S: Simd> {
    pub position: Vector<S>,
    pub rotation: Turn<S>,
    pub scale: Float<S>,
    pub stretch: Float<S>,
}

impl<S: Simd> ModelTransforms<S> {
    #[inline(always)]
    pub fn splat(strip: Strip<S>, transform: &ModelTransform) -> Self {
        Self {
            position: strip.splat_vector(transform.position),
            rotation: strip.splat_turn(transform.rotation),
            scale: strip.splat(transform.scale),
            stretch: strip.splat(transform.stretch),
        }
    }

    #[inline(always)]
    pub fn or(self, mask: Mask<S>, other: Self) -> Self {
        Self {
            position: self.position.or(mask, other.position),
            rotation: self.rotation.or(mask, other.rotation),
            scale: mask.select(self.scale, other.scale),
            stretch: mask.select(self.stretch, other.stretch),
        }
    }

    /// Writes the frames of the lanes in `bits`. Indexing a copy lets the originals stay in registers.
    #[inline(always)]
    pub fn publish(self, strip: Strip<S>, bits: u32, cells: &[Cell], transforms: &mut [ModelTransform]) {
        let (mut position, mut rotation, mut sizes) =
            ([Lanes::default(); 3], [Lanes::default(); 4], [Lanes::default(); 2]);
        strip.store_vector(&mut position, self.position);
        strip.store_turn(&mut rotation, self.rotation);
        strip.store(&mut sizes[0], self.scale);
        strip.store(&mut sizes[1], self.stretch);
        for lane in each_lane(bits << strip.first()) {
            let [scale, stretch] = read_lane(&sizes, lane);
            transforms[cells[lane].transform as usize] = ModelTransform {
                position: read_lane(&position, lane),
                scale,
                rotation: read_lane(&rotation, lane),
                stretch,
            };
        }
    }
}
