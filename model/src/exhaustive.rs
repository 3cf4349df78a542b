//! Twins of the model's enums that other crates can match without a wildcard.
//!
//! The public enums are `#[non_exhaustive]`, so that a release can add a variant. A match on one from another crate
//! needs a `_` arm, which would give a new variant some old behaviour without a word. A match on its twin does not
//! compile until it handles the new variant, and neither does this file.

use crate::description::{
    Axis, Curve, {self},
};
use crate::{animator, clip, settings};

/// An enum that has a twin here.
pub trait Exhaustive {
    /// The twin.
    type Twin;

    /// The same value, as the twin.
    fn exhaustive(&self) -> Self::Twin;
}

macro_rules! twins {
    ($($(#[$meta:meta])* $module:ident::$name:ident {
        $($variant:ident $(($inner:ident: $inner_type:ty))? $({ $($field:ident: $type:ty),* })?,)*
    })*) => {$(
        #[derive(Clone, Debug, PartialEq)]
        $(#[$meta])*
        pub enum $name {
            $($variant $(($inner_type))? $({ $($field: $type),* })?,)*
        }

        impl Exhaustive for $module::$name {
            type Twin = $name;

            #[inline]
            fn exhaustive(&self) -> $name {
                match self.clone() {
                    $(Self::$variant $(($inner))? $({ $($field),* })? => {
                        $name::$variant $(($inner))? $({ $($field),* })?
                    })*
                }
            }
        }
    )*};
}

twins! {
    #[derive(Copy)]
    description::Shape {
        Sphere { center: [f32; 3], radius: f32 },
        Capsule { start: [f32; 3], end: [f32; 3], radius: f32 },
        Plane { point: [f32; 3], normal: [f32; 3] },
        TaperedCapsule { start: [f32; 3], end: [f32; 3], start_radius: f32, end_radius: f32 },
    }
    #[derive(Copy)]
    description::Limit { None, Cone { angle: f32 }, Hinge { angle: f32 }, Spherical { pitch: f32, yaw: f32 }, }
    #[derive(Copy)]
    description::LimitType { None, Angle, Hinge, Polar, }
    #[derive(Copy)]
    description::PhysBoneVersion { V1_0, V1_1, }
    #[derive(Copy)]
    description::Integration { Simplified, Advanced, }
    #[derive(Copy)]
    description::Immobile { AllMotion, World, }
    #[derive(Copy)]
    description::MultiChild { Ignore, First, Average, }
    #[derive(Copy)]
    description::ConstraintKind { Rotation, Roll(axis: Axis), Aim(axis: Axis), }
    description::Dispersal { Even, Weighted(position: f32), Custom(amounts: Vec<f32>), Curve(curve: Curve), }
    #[derive(Copy)]
    clip::Interpolation { Step, Linear, Cubic, }
    #[derive(Copy)]
    animator::Blend { Override, Additive, }
    #[derive(Copy)]
    animator::Playable { Base, Additive, Gesture, Action, Sitting, Fx, }
    #[derive(Copy)]
    settings::Smoothing { None, Interpolate, Extrapolate, }
}
