//! A collider's shape as the solvers hold it: a kind, flags, and a payload of numbers.

use super::{LANES, Lanes, read_lane, write_lane};
use crate::{shared_constants, shared_enums, shared_structs};

shared_constants! {
    /// Bones stay within the shape. A plane has no inside, and ignores it.
    SHAPE_INSIDE = 1;
    /// PhysBones test their tails alone, and not the whole bone.
    SHAPE_TAILS_ONLY = 2;
    /// The collider is disabled. It keeps its index, so that enabling it needs no new program.
    SHAPE_OFF = 4;
}

shared_enums! {
    /// What the payload of a [`PackedShape`] means.
    enum ShapeKind {
        /// All within `radius` of `start`. `end` repeats `start`.
        #[default]
        Sphere,
        /// All within `radius` of the segment from `start` to `end`.
        Capsule,
        /// All behind the plane through `start` whose unit normal is `end`. `radius` is zero.
        Plane,
        /// The convex hull of balls at `start` and `end`. The larger has `radius`, and `taper` gives the other.
        TaperedCapsule,
    }
}

shared_structs! {
    /// A collider's shape, in some space.
    struct PackedShape: NoUninit {
        kind: ShapeKind,
        /// Any of the `SHAPE_` flags.
        flags: u32,
        start: [f32; 3],
        radius: f32,
        end: [f32; 3],
        /// The radius at `end` less that at `start`, as a share of `radius`. It is zero but for a tapered capsule.
        ///
        /// No scale changes a share, and a plain capsule of `radius` holds a tapered one. So what places a shape or
        /// bounds it need not know of tapers.
        taper: f32,
    }
}

/// The radii at the start and the end of a core, from the larger of them and a [`PackedShape::taper`].
#[inline(always)]
pub fn radii_of(radius: f32, taper: f32) -> [f32; 2] {
    if taper > 0.0 { [radius * (1.0 - taper), radius] } else { [radius, radius * (1.0 + taper)] }
}

impl ShapeKind {
    /// The kind of a capsule with this [`PackedShape::taper`].
    #[inline(always)]
    pub fn of_capsule(taper: f32) -> Self {
        if taper == 0.0 { Self::Capsule } else { Self::TaperedCapsule }
    }

    /// Whether `end` is a normal, which is only turned when the shape moves. Otherwise it is a point.
    #[inline(always)]
    pub fn end_is_normal(self) -> bool {
        match self {
            Self::Sphere | Self::Capsule | Self::TaperedCapsule => false,
            Self::Plane => true,
        }
    }

    /// Whether, with these `SHAPE_` flags, what it keeps bones out of reaches without end, so that nothing bounds it.
    #[inline(always)]
    pub fn is_endless(self, flags: u32) -> bool {
        match self {
            Self::Sphere | Self::Capsule | Self::TaperedCapsule => flags & SHAPE_INSIDE != 0,
            Self::Plane => true,
        }
    }
}

impl PackedShape {
    /// Whether something could pass through it, so that continuous chains sweep it.
    pub fn is_swept(&self) -> bool {
        !self.has_flag(SHAPE_OFF) && !self.is_endless()
    }

    /// The same shape, with `flag` added if it is `wanted`.
    pub fn with_flag(self, flag: u32, wanted: bool) -> Self {
        Self { flags: self.flags | if wanted { flag } else { 0 }, ..self }
    }

    #[inline(always)]
    pub fn has_flag(&self, flag: u32) -> bool {
        self.flags & flag != 0
    }

    /// See [`ShapeKind::is_endless`].
    #[inline(always)]
    pub fn is_endless(&self) -> bool {
        self.kind.is_endless(self.flags)
    }
}

/// Sixteen [`PackedShape`]s, field by field, which the CPU places at once.
#[derive(Clone, Copy, Debug, Default)]
pub struct ShapeRow {
    pub start: [Lanes; 3],
    pub end: [Lanes; 3],
    pub radius: Lanes,
    pub taper: Lanes,
    pub tags: ShapeTags,
}

/// The part of a [`ShapeRow`] that placing leaves as it is.
#[derive(Clone, Copy, Debug, Default)]
pub struct ShapeTags {
    pub kinds: [ShapeKind; LANES],
    pub flags: [u8; LANES],
    /// The lanes whose `end` does not just repeat their `start`.
    pub ends: u32,
    /// The lanes where [`ShapeKind::end_is_normal`].
    pub normals: u32,
    /// The lanes where [`PackedShape::is_endless`].
    pub endless: u32,
}

impl ShapeRow {
    #[inline(always)]
    pub fn get(&self, lane: usize) -> PackedShape {
        PackedShape {
            kind: self.tags.kinds[lane],
            flags: self.tags.flags[lane].into(),
            start: read_lane(&self.start, lane),
            radius: self.radius.0[lane],
            end: read_lane(&self.end, lane),
            taper: self.taper.0[lane],
        }
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, shape: &PackedShape) {
        debug_assert!(shape.flags <= u8::MAX.into(), "a row has room for eight flags");
        let with_bit = |bits: u32, bit: bool| bits & !(1 << lane) | u32::from(bit) << lane;
        write_lane(&mut self.start, lane, shape.start);
        write_lane(&mut self.end, lane, shape.end);
        self.radius.0[lane] = shape.radius;
        self.taper.0[lane] = shape.taper;
        self.tags.kinds[lane] = shape.kind;
        self.tags.flags[lane] = shape.flags as u8;
        self.tags.ends = with_bit(self.tags.ends, shape.kind != ShapeKind::Sphere);
        self.tags.normals = with_bit(self.tags.normals, shape.kind.end_is_normal());
        self.tags.endless = with_bit(self.tags.endless, shape.is_endless());
    }
}
