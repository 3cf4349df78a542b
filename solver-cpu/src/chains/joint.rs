//! The forms that a joint takes on its way through a pass. Each holds one joint in each lane.

use fearless_simd::prelude::*;
use tassel_core::layout::{PhysBoneState, RowState};

use super::input::RowInput;
use super::transforms::ModelTransforms;
use crate::simd::{Float, Mask, Quaternion, Strip, Vector, at_least};

/// Where a row's joints are stored between passes. Nothing writes there until the commit phase.
pub struct JointState<'a> {
    pub row: &'a mut RowState,
    /// `None` for springs.
    pub physbone: Option<&'a mut PhysBoneState>,
}

/// A bone as it would be if its own joint did not swing. The joints above it have already swung.
#[derive(Clone, Copy)]
pub struct RestBone<S: Simd> {
    pub head: Vector<S>,
    /// The joint's rotation in the avatar's space.
    pub rotation: Quaternion<S>,
    /// The unit vector from head to tail, in the avatar's space.
    pub direction: Vector<S>,
    pub length: Float<S>,
    /// Multiplies radii and forces.
    pub size: Float<S>,
}

/// How a tail was moving at the end of the last tick.
#[derive(Clone, Copy)]
pub struct Inertia<S: Simd> {
    pub tail: Vector<S>,
    /// Its displacement in that tick.
    pub velocity: Vector<S>,
    /// From head to tail. Only PhysBones store it and use it.
    pub bone: Vector<S>,
}

/// What its length, limit and contacts leave in a PhysBone for the next tick, as in a [`PhysBoneState`].
#[derive(Clone, Copy)]
pub struct Strain<S: Simd> {
    pub slack: Float<S>,
    pub surplus: Float<S>,
    pub pressed: Float<S>,
}

/// A bone as colliders see it: a capsule whose radius goes from `head_radius` to `tail_radius`.
#[derive(Clone, Copy)]
pub struct BoneCapsule<S: Simd> {
    pub head: Vector<S>,
    pub tail: Vector<S>,
    pub head_radius: Float<S>,
    pub tail_radius: Float<S>,
    /// Without stretch.
    pub length: Float<S>,
}

/// A joint at the end of a pass.
#[derive(Clone, Copy)]
pub struct Outcome<S: Simd> {
    /// In the avatar's space.
    pub rotation: Quaternion<S>,
    /// Relative to its parent.
    pub local_rotation: Quaternion<S>,
    pub tail: Vector<S>,
    /// As in a [`PhysBoneState`].
    pub stretch: Float<S>,
    pub strain: Strain<S>,
}

impl JointState<'_> {
    #[inline(always)]
    pub fn inertia<S: Simd>(&self, strip: Strip<S>) -> Inertia<S> {
        Inertia::load(strip, self.row, self.physbone.as_deref())
    }

    /// A spring's is always 1.
    #[inline(always)]
    pub fn stretch<S: Simd>(&self, strip: Strip<S>) -> Float<S> {
        match &self.physbone {
            Some(physbone) => strip.load(&physbone.stretch),
            None => strip.splat(1.0),
        }
    }

    /// A spring has none.
    #[inline(always)]
    pub fn strain<S: Simd>(&self, strip: Strip<S>) -> Strain<S> {
        match &self.physbone {
            Some(physbone) => Strain {
                slack: strip.load(&physbone.slack),
                surplus: strip.load(&physbone.surplus),
                pressed: strip.load(&physbone.pressed),
            },
            None => Strain::none(strip),
        }
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, strip: Strip<S>, rest: &RestBone<S>, outcome: &Outcome<S>, velocity: Vector<S>) {
        strip.store_vector(&mut self.row.tail, outcome.tail);
        strip.store_vector(&mut self.row.velocity, velocity);
        strip.store_quaternion(&mut self.row.rotation, outcome.local_rotation);
        if let Some(physbone) = &mut self.physbone {
            strip.store_vector(&mut physbone.bone, outcome.tail - rest.head);
            strip.store(&mut physbone.stretch, outcome.stretch);
            strip.store(&mut physbone.slack, outcome.strain.slack);
            strip.store(&mut physbone.surplus, outcome.strain.surplus);
            strip.store(&mut physbone.pressed, outcome.strain.pressed);
        }
    }

    /// Stores where the output starts from, when it is smoothed between ticks.
    #[inline(always)]
    pub fn store_previous<S: Simd>(&mut self, strip: Strip<S>, local_rotation: Quaternion<S>, stretch: Float<S>) {
        strip.store_quaternion(&mut self.row.previous_rotation, local_rotation);
        if let Some(physbone) = &mut self.physbone {
            strip.store(&mut physbone.previous_stretch, stretch);
        }
    }
}

/// Hangs a row's bones from their parents.
#[inline(always)]
pub fn rest_bone<S: Simd>(input: &RowInput<S>, parent: &ModelTransforms<S>) -> RestBone<S> {
    let RowInput { strip, geometry, .. } = *input;
    let offset = strip.load_vector(&geometry.offset) * (parent.scale * parent.stretch);
    let rotation = parent.rotation * strip.load_quaternion(&geometry.rotation);
    RestBone {
        head: parent.position + parent.rotation.rotate(offset),
        rotation,
        direction: rotation.rotate(strip.load_vector(&geometry.axis)),
        length: strip.load(&geometry.length) * parent.scale,
        size: strip.load(&geometry.size) * parent.scale,
    }
}

impl<S: Simd> Inertia<S> {
    #[inline(always)]
    pub fn load(strip: Strip<S>, row: &RowState, physbone: Option<&PhysBoneState>) -> Self {
        let bone = match physbone {
            Some(physbone) => strip.load_vector(&physbone.bone),
            None => strip.splat_vector([0.0; 3]),
        };
        Self { tail: strip.load_vector(&row.tail), velocity: strip.load_vector(&row.velocity), bone }
    }
}

impl<S: Simd> Strain<S> {
    #[inline(always)]
    pub fn none(strip: Strip<S>) -> Self {
        let zero = strip.splat(0.0);
        Self { slack: zero, surplus: zero, pressed: zero }
    }
}

impl<S: Simd> BoneCapsule<S> {
    #[inline(always)]
    pub fn new<const PHYSBONE: bool>(input: &RowInput<S>, rest: &RestBone<S>, tail: Vector<S>) -> Self {
        let RowInput { strip, settings, .. } = *input;
        let tail_radius = strip.load(&settings.radius) * rest.size;
        let head_radius = if PHYSBONE { strip.load(&settings.head_radius) * rest.size } else { tail_radius };
        Self { head: rest.head, tail, head_radius, tail_radius, length: rest.length }
    }

    /// The point at `fraction`, which is 0 at the head and 1 at the tail.
    #[inline(always)]
    pub fn point_at(&self, fraction: Float<S>) -> Vector<S> {
        self.head.lerp(self.tail, fraction)
    }

    #[inline(always)]
    pub fn radius_at(&self, fraction: Float<S>) -> Float<S> {
        self.head_radius + (self.tail_radius - self.head_radius) * fraction
    }

    #[inline(always)]
    pub fn largest_radius(&self) -> Float<S> {
        at_least::<S>(self.tail_radius, self.head_radius)
    }
}

impl<S: Simd> Outcome<S> {
    #[inline(always)]
    pub fn select(mask: Mask<S>, if_set: Self, if_clear: Self) -> Self {
        Self {
            rotation: Quaternion::select(mask, if_set.rotation, if_clear.rotation),
            local_rotation: Quaternion::select(mask, if_set.local_rotation, if_clear.local_rotation),
            tail: Vector::select(mask, if_set.tail, if_clear.tail),
            stretch: mask.select(if_set.stretch, if_clear.stretch),
            strain: Strain {
                slack: mask.select(if_set.strain.slack, if_clear.strain.slack),
                surplus: mask.select(if_set.strain.surplus, if_clear.strain.surplus),
                pressed: mask.select(if_set.strain.pressed, if_clear.strain.pressed),
            },
        }
    }
}
