//! The steps between rows: frames of nodes, colliders on them, and the motion that carries tails.

use glam::Vec3;
use tassel_core::Transform;
use tassel_core::layout::*;
use tassel_core::math::{Affine, Rotation, affine_from};
use tassel_core::rig::flatten::{interpolate, shape_solid};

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
}

#[inline(always)]
fn attach(parent: &Frame, link: &Link) -> Frame {
    let (rotation, offset) = (Rotation(parent.rotation), Vec3::from(link.offset) * (parent.scale * parent.stretch));
    Frame {
        position: (Vec3::from(parent.position) + rotation * offset).into(),
        scale: parent.scale * link.scale,
        rotation: (rotation * Rotation(link.rotation)).0,
        stretch: 1.0,
    }
}

/// `flats` is empty unless the avatar is flexible.
#[inline(always)]
pub fn place_nodes(operations: &[NodeOp], moment: &Moment, flats: &[Flat], frames: &mut [Frame]) {
    for operation in operations {
        let link = match flats.get(operation.involved as usize) {
            Some(flat) => flat.link,
            None if operation.posed == 0 => operation.rest,
            None => {
                let local = moment.local(operation.slot as usize);
                let offset = (Vec3::from(local.translation) * operation.parent_rest_scale).into();
                Link { offset, scale: local.scale[0] * operation.inverse_rest_scale, rotation: local.rotation }
            }
        };
        frames[operation.frame as usize] = attach(&frames[operation.parent as usize], &link);
    }
}

#[inline(always)]
pub fn place_collider(operation: &ColliderOp, settings: &ColliderSettings, flats: &[Flat], frames: &[Frame]) -> Solid {
    let solid =
        flats.get(operation.involved as usize).map_or(settings.resting, |flat| shape_solid(&settings.local, flat));
    let frame = &frames[operation.frame as usize];
    let rotation = Rotation(frame.rotation);
    let point = |local: [f32; 3]| (Vec3::from(frame.position) + rotation * (Vec3::from(local) * frame.scale)).into();
    let start = point(solid.start);
    let end = match solid.shape {
        SHAPE_SPHERE => start,
        SHAPE_PLANE => (rotation * Vec3::from(solid.end)).into(),
        _ => point(solid.end),
    };
    Solid { start, end, radius: solid.radius * frame.scale, ..solid }
}

/// Takes what stood still on a frame from where that was to where it is.
#[inline(always)]
pub fn carry_between(before: &Frame, now: &Frame) -> Affine {
    let turn = (Rotation(now.rotation) * Rotation(before.rotation).inverse()).normalized().matrix();
    affine_from(turn, Vec3::from(now.position) - turn * Vec3::from(before.position))
}
