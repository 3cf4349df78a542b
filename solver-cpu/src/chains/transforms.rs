//! Model transforms: where nodes are in the avatar's space. Segments hang from them, and colliders sit on them.

use fearless_simd::f32x4;
use fearless_simd::prelude::*;
use glam::Vec3;
use tassel_core::layout::*;
use tassel_core::math::{self, Affine, affine_from};
use tassel_core::rig::flatten::interpolate;
use tassel_model::transform::Transform;

use crate::simd::{Float, Mask, Quaternion, Strip, Vector, each_lane, single};

/// The animated pose at some time between the last frame and this one.
#[derive(Clone, Copy)]
pub struct PoseAtTime<'a> {
    /// The last frame's, from `first_slot` on.
    pub before: &'a [Transform],
    pub first_slot: usize,
    pub now: &'a [Transform],
    /// From 0 on the last frame to 1 on this one.
    pub time: f32,
}

/// A [`Link`] in two registers.
struct LinkRegisters<S: Simd> {
    offset_and_scale: f32x4<S>,
    rotation: f32x4<S>,
}

impl<S: Simd> LinkRegisters<S> {
    /// For a transform whose scale is even.
    #[inline(always)]
    fn of_transform(simd: S, &Transform { translation: [x, y, z], rotation, scale }: &Transform) -> Self {
        let rotation = single::normalize(single::load(simd, rotation));
        Self { offset_and_scale: single::load(simd, [x, y, z, scale[0]]), rotation }
    }

    #[inline(always)]
    fn of_link(simd: S, &Link { offset: [x, y, z], scale, rotation }: &Link) -> Self {
        Self { offset_and_scale: single::load(simd, [x, y, z, scale]), rotation: single::load(simd, rotation) }
    }
}

impl PoseAtTime<'_> {
    #[inline(always)]
    pub fn local(&self, slot: usize) -> Transform {
        let now = &self.now[slot];
        interpolate(if self.time == 1.0 { now } else { &self.before[slot - self.first_slot] }, now, self.time)
    }

    /// Like [`Self::local`], for an even scale.
    #[inline(always)]
    fn even_local<S: Simd>(&self, simd: S, slot: usize) -> LinkRegisters<S> {
        let now = LinkRegisters::of_transform(simd, &self.now[slot]);
        if self.time == 1.0 {
            return now;
        }
        let before = LinkRegisters::of_transform(simd, &self.before[slot - self.first_slot]);
        LinkRegisters {
            offset_and_scale: before.offset_and_scale + (now.offset_and_scale - before.offset_and_scale) * self.time,
            rotation: single::blend(before.rotation, now.rotation, self.time),
        }
    }
}

/// Computes the model transforms of nodes that are in no lane, one after another, as each needs its parent's.
///
/// `links` is by model transform, and empty unless the avatar is flexible.
#[inline(always)]
pub fn transform_nodes<S: Simd>(
    simd: S,
    operations: &[NodeOp],
    pose: &PoseAtTime,
    links: &[Option<Link>],
    transforms: &mut [ModelTransform],
) {
    for operation in operations {
        let link = link_of(simd, operation, pose, links);
        let ModelTransform { position: [x, y, z], scale, rotation, stretch } = transforms[operation.parent as usize];
        let offset_and_scale = link.offset_and_scale * scale * single::load(simd, [stretch, stretch, stretch, 1.0]);
        let offset = single::rotate(single::load(simd, rotation), offset_and_scale);
        let [x, y, z, _] = (single::load(simd, [x, y, z, scale]) + offset).to_array();
        // The scale is taken from before the rotation, so that the next node need not wait for that.
        let [x, y, z, scale] = single::load(simd, [x, y, z, offset_and_scale[3]]).to_array();
        let rotation = single::multiply(rotation, link.rotation).to_array();
        transforms[operation.transform as usize] =
            ModelTransform { position: [x, y, z], scale, rotation, stretch: 1.0 };
    }
}

#[inline(always)]
fn link_of<S: Simd>(simd: S, operation: &NodeOp, pose: &PoseAtTime, links: &[Option<Link>]) -> LinkRegisters<S> {
    if let Some(Some(link)) = links.get(operation.transform as usize) {
        return LinkRegisters::of_link(simd, link);
    }
    if operation.reads_pose != 0 {
        // A link is in metres and relative to the scale at rest, and a pose is in its parent's own units.
        let local = pose.even_local(simd, operation.slot as usize);
        let to_metres = operation.parent_rest_scale;
        let factors = single::load(simd, [to_metres, to_metres, to_metres, operation.inverse_rest_scale]);
        return LinkRegisters { offset_and_scale: local.offset_and_scale * factors, ..local };
    }
    LinkRegisters::of_link(simd, &operation.rest)
}

/// Takes a point that is fixed to a node from where that node was to where it is.
#[inline(always)]
pub fn motion_between(before: &ModelTransform, now: &ModelTransform) -> Affine {
    let rotation = math::Quaternion(now.rotation) * math::Quaternion(before.rotation).inverse();
    let axes = rotation.normalized().matrix();
    affine_from(axes, Vec3::from(now.position) - axes * Vec3::from(before.position))
}

/// A [`ModelTransform`] in each lane.
#[derive(Clone, Copy)]
pub struct ModelTransforms<S: Simd> {
    pub position: Vector<S>,
    pub rotation: Quaternion<S>,
    pub scale: Float<S>,
    pub stretch: Float<S>,
}

impl<S: Simd> ModelTransforms<S> {
    #[inline(always)]
    pub fn splat(strip: Strip<S>, transform: &ModelTransform) -> Self {
        Self {
            position: strip.splat_vector(transform.position),
            rotation: strip.splat_quaternion(transform.rotation),
            scale: strip.splat(transform.scale),
            stretch: strip.splat(transform.stretch),
        }
    }

    #[inline(always)]
    pub fn select(mask: Mask<S>, if_set: Self, if_clear: Self) -> Self {
        Self {
            position: Vector::select(mask, if_set.position, if_clear.position),
            rotation: Quaternion::select(mask, if_set.rotation, if_clear.rotation),
            scale: mask.select(if_set.scale, if_clear.scale),
            stretch: mask.select(if_set.stretch, if_clear.stretch),
        }
    }

    /// Writes the lanes in `bits` to `transforms`, for later tasks. `cells` starts with the row's own.
    #[inline(always)]
    pub fn publish(self, strip: Strip<S>, bits: u32, cells: &[Cell], transforms: &mut [ModelTransform]) {
        // Only memory can be indexed by lane. Indexing a copy lets the originals stay in registers.
        let mut position = [Lanes::default(); 3];
        let mut rotation = [Lanes::default(); 4];
        let mut scale = Lanes::default();
        let mut stretch = Lanes::default();
        strip.store_vector(&mut position, self.position);
        strip.store_quaternion(&mut rotation, self.rotation);
        strip.store(&mut scale, self.scale);
        strip.store(&mut stretch, self.stretch);
        for lane in each_lane(bits << strip.first()) {
            transforms[cells[lane].transform as usize] = ModelTransform {
                position: read_lane(&position, lane),
                scale: scale.0[lane],
                rotation: read_lane(&rotation, lane),
                stretch: stretch.0[lane],
            };
        }
    }
}
