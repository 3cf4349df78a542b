//! Model transforms: where nodes are in the avatar's space. Segments hang from them, and colliders sit on them.

use fearless_simd::f32x4;
use fearless_simd::prelude::*;
use glam::Vec3;
use tassel_core::layout::*;
use tassel_core::math::{self, Affine, affine_from};
use tassel_core::rig::flatten::interpolate;
use tassel_model::transform::Transform;

use crate::simd::{Float, Mask, Quaternion, Strip, Vector, single};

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
    fn of_transform(simd: S, local: &Transform) -> Self {
        let words: &[f32; 10] = bytemuck::cast_ref(local);
        let offset_and_scale =
            single::with_last(f32x4::from_slice(simd, &words[..4]), f32x4::from_slice(simd, &words[4..8]));
        Self { offset_and_scale, rotation: single::normalize(single::load(simd, local.rotation)) }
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
    // The usual case has a loop of its own, without the others' branches.
    if links.is_empty() && pose.time == 1.0 {
        let pose = PoseAtTime { time: 1.0, ..*pose };
        for operation in operations {
            transform_node(simd, operation, link_of(simd, operation, &pose, &[]), transforms);
        }
    } else {
        for operation in operations {
            transform_node(simd, operation, link_of(simd, operation, pose, links), transforms);
        }
    }
}

#[inline(always)]
fn transform_node<S: Simd>(simd: S, operation: &NodeOp, link: LinkRegisters<S>, transforms: &mut [ModelTransform]) {
    let parent = &transforms[operation.parent as usize];
    let (position, turn) =
        (f32x4::from_slice(simd, &words(parent)[..4]), f32x4::from_slice(simd, &words(parent)[4..8]));
    // The sum keeps it in one register, which the compiler would take apart for the shuffles.
    let turn = turn + 0.0;
    let stretch = single::with_last(f32x4::splat(simd, parent.stretch), f32x4::splat(simd, 1.0));
    let offset_and_scale = link.offset_and_scale * parent.scale * stretch;
    // The scale is taken from before the rotation, so that the next node need not wait for that.
    let [x, y, z, scale] =
        single::with_last(position + single::rotate(turn, offset_and_scale), offset_and_scale).to_array();
    let rotation = single::multiply(turn.to_array(), link.rotation).to_array();
    transforms[operation.transform as usize] = ModelTransform { position: [x, y, z], scale, rotation, stretch: 1.0 };
}

/// Its position and scale, then its rotation. Loading those whole spares putting registers together from numbers.
#[inline(always)]
fn words(transform: &ModelTransform) -> &[f32; 9] {
    bytemuck::cast_ref(transform)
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
}

/// A [`ModelTransform`] in each lane of a row.
#[derive(Debug, Default)]
pub struct TransformRow {
    pub position: [Lanes; 3],
    rotation: [Lanes; 4],
    scale: Lanes,
    stretch: Lanes,
}

impl TransformRow {
    #[inline(always)]
    pub fn clear<S: Simd>(&mut self, simd: S) {
        for strip in Strip::all(simd) {
            self.store(strip, ModelTransforms::splat(strip, &ModelTransform::ORIGIN));
        }
    }

    /// Makes joints whose heads are in place into the parents of the next row. They keep their parents' scale.
    #[inline(always)]
    pub fn pass_on<S: Simd>(&mut self, strip: Strip<S>, rotation: Quaternion<S>, stretch: Float<S>) {
        strip.store_quaternion(&mut self.rotation, rotation);
        strip.store(&mut self.stretch, stretch);
    }

    #[inline(always)]
    pub fn set<S: Simd>(&mut self, strip: Strip<S>, lanes: Mask<S>, transform: &ModelTransform) {
        let transforms = ModelTransforms::select(lanes, ModelTransforms::splat(strip, transform), self.load(strip));
        strip.reload();
        self.store(strip, transforms);
    }

    /// Sets the four lanes from `first`, but for their stretch.
    #[inline(always)]
    pub fn set_four<S: Simd>(&mut self, simd: S, first: usize, transforms: [&ModelTransform; 4]) {
        let [x, y, z] = &mut self.position;
        for (start, fields) in [(0, [x, y, z, &mut self.scale]), (4, self.rotation.each_mut())] {
            let mut quads = [f32x4::splat(simd, 0.0); 4];
            for (quad, transform) in quads.iter_mut().zip(transforms) {
                *quad = f32x4::from_slice(simd, &words(transform)[start..][..4]);
            }
            for (field, register) in fields.into_iter().zip(single::transpose(quads)) {
                register.store_slice(&mut field.0[first & (LANES - 4)..][..4]);
            }
        }
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, strip: Strip<S>) -> ModelTransforms<S> {
        ModelTransforms {
            position: strip.load_vector(&self.position),
            rotation: strip.load_quaternion(&self.rotation),
            scale: strip.load(&self.scale),
            stretch: strip.load(&self.stretch),
        }
    }

    #[inline(always)]
    fn store<S: Simd>(&mut self, strip: Strip<S>, transforms: ModelTransforms<S>) {
        strip.store_vector(&mut self.position, transforms.position);
        strip.store_quaternion(&mut self.rotation, transforms.rotation);
        strip.store(&mut self.scale, transforms.scale);
        strip.store(&mut self.stretch, transforms.stretch);
    }

    #[inline(always)]
    pub fn lane(&self, lane: usize) -> ModelTransform {
        ModelTransform {
            position: read_lane(&self.position, lane),
            scale: self.scale.0[lane],
            rotation: read_lane(&self.rotation, lane),
            stretch: self.stretch.0[lane],
        }
    }
}
