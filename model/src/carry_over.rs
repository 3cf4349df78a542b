//! Brings the fields that were edited in one rig's item to the item that continues it in another rig.

use crate::description::{
    Axis, ChainOptions, Collider, Curve, Curved, Dispersal, Immobile, Integration, Limit, LimitType, Permission,
    PhysBone, PhysBoneVersion, Shape, SpringJoint, Twist,
};

/// Settings whose edits can be told apart field by field.
pub trait CarryOver {
    /// Takes from `edited` whatever differs from `original`, and keeps the rest.
    fn carry_over(&mut self, original: &Self, edited: &Self);
}

fn carry_whole<T: Clone + PartialEq>(target: &mut T, original: &T, edited: &T) {
    if edited != original {
        target.clone_from(edited);
    }
}

macro_rules! as_a_whole {
    ($($name:ty),*) => {$(
        impl CarryOver for $name {
            fn carry_over(&mut self, original: &Self, edited: &Self) {
                carry_whole(self, original, edited);
            }
        }
    )*};
}

as_a_whole!(bool, f32, [f32; 3], [f32; 4], Option<[f32; 4]>, String, Option<Axis>, Curve, Dispersal, Limit);
as_a_whole!(PhysBoneVersion, Integration, Immobile, LimitType);

/// The `fixed` fields hold a rig's own indices, or cannot be edited. A field that is in no list does not compile.
macro_rules! by_field {
    ($($name:ident { $($field:ident),*; $(fixed: $($fixed:ident),*;)? })*) => {$(
        impl CarryOver for $name {
            fn carry_over(&mut self, original: &Self, edited: &Self) {
                let Self { $($field,)* $($($fixed: _,)*)? } = self;
                $($field.carry_over(&original.$field, &edited.$field);)*
            }
        }
    )*};
}

by_field! {
    ChainOptions { enabled, weight, continuous, wind_response, world_collision; }
    Permission { wearer, others; }
    Curved { value, curve; }
    SpringJoint { stiffness, drag, gravity_power, gravity_direction, hit_radius, limit, limit_rotation; fixed: node; }
    PhysBone {
        name, version, integration, pull, spring, momentum, stiffness, gravity, gravity_falloff, immobile,
        immobile_type, limit_type, max_angle_x, max_angle_z, limit_rotation, radius, allow_collision, allow_grabbing,
        allow_posing, grab_movement, snap_to_hand, max_stretch, max_squish, stretch_motion, is_animated,
        reset_when_disabled, options;
        fixed: root, ignored, ignore_other_physbones, endpoint, multi_child, colliders, parameter, editor_only;
    }
    Collider { name, shape, inside, bones_as_spheres, enabled, global; fixed: node, editor_only; }
    Twist { extend_end, end_direction, dispersal, twist_from, mutable_axes, follow_through, enabled; fixed: root, end; }
}

impl CarryOver for [Curved; 3] {
    fn carry_over(&mut self, original: &Self, edited: &Self) {
        for axis in 0..3 {
            self[axis].carry_over(&original[axis], &edited[axis]);
        }
    }
}

impl CarryOver for Shape {
    /// A new radius leaves a shape where its rig puts it. Where the three are of different kinds, it goes as a whole.
    fn carry_over(&mut self, original: &Self, edited: &Self) {
        macro_rules! by_kind {
            ($($kind:ident { $($field:ident: $original:ident $edited:ident),* })*) => {
                match (self, original, edited) {
                    $((
                        Self::$kind { $($field),* },
                        Self::$kind { $($field: $original),* },
                        Self::$kind { $($field: $edited),* },
                    ) => {
                        $($field.carry_over($original, $edited);)*
                    })*
                    (target, ..) => carry_whole(target, original, edited),
                }
            };
        }
        by_kind! {
            Sphere { center: old_center new_center, radius: old_radius new_radius }
            Capsule { start: old_start new_start, end: old_end new_end, radius: old_radius new_radius }
            Plane { point: old_point new_point, normal: old_normal new_normal }
            TaperedCapsule {
                start: old_start new_start,
                end: old_end new_end,
                start_radius: old_start_radius new_start_radius,
                end_radius: old_end_radius new_end_radius
            }
        }
    }
}
