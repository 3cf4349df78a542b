//! PhysBones and their colliders in Unity's terms, which setup files and Unity files share.

use glam::{DAffine3, DQuat, DVec3, Vec3};
use tassel_model::description::{Collider, Curved, Immobile, Integration, LimitType, MultiChild, PhysBone, Shape};

/// Stands for the infinite `max_stretch` that authors use for a leash.
pub(crate) const ENDLESS_STRETCH: f32 = 1000.0;

// Each choice by its name in a setup file, in the order of its number in a Unity file.
pub(crate) const INTEGRATIONS: &[(&str, Integration)] =
    &[("simplified", Integration::Simplified), ("advanced", Integration::Advanced)];
pub(crate) const MULTI_CHILD_TYPES: &[(&str, MultiChild)] =
    &[("ignore", MultiChild::Ignore), ("first", MultiChild::First), ("average", MultiChild::Average)];
pub(crate) const IMMOBILE_TYPES: &[(&str, Immobile)] =
    &[("all_motion", Immobile::AllMotion), ("world", Immobile::World)];
pub(crate) const LIMIT_TYPES: &[(&str, LimitType)] =
    &[("none", LimitType::None), ("angle", LimitType::Angle), ("hinge", LimitType::Hinge), ("polar", LimitType::Polar)];
pub(crate) const SHAPE_TYPES: &[(&str, ShapeType)] =
    &[("sphere", ShapeType::Sphere), ("capsule", ShapeType::Capsule), ("plane", ShapeType::Plane)];

/// What a number measures.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Unit {
    /// From 0 to 1.
    Share,
    /// From −1 to 1.
    SignedShare,
    /// From 0 to 180.
    Degrees,
    Metres,
    /// A multiple of the bone's length, which may be infinite.
    Stretch,
}

/// A number of a PhysBone that has a curve.
pub(crate) struct Number {
    pub setup_key: &'static str,
    pub unity_key: &'static str,
    pub unit: Unit,
    pub field: fn(&mut PhysBone) -> &mut Curved,
}

macro_rules! numbers {
    ($($field:ident $unity_key:literal $unit:ident,)*) => {
        &[$(Number {
            setup_key: stringify!($field),
            unity_key: $unity_key,
            unit: Unit::$unit,
            field: |physbone| &mut physbone.$field,
        },)*]
    };
}

pub(crate) const NUMBERS: &[Number] = numbers! {
    pull "pull" Share,
    spring "spring" Share,
    momentum "spring" Share,
    stiffness "stiffness" Share,
    gravity "gravity" SignedShare,
    gravity_falloff "gravityFalloff" Share,
    immobile "immobile" Share,
    max_angle_x "maxAngleX" Degrees,
    max_angle_z "maxAngleZ" Degrees,
    radius "radius" Metres,
    grab_movement "grabMovement" Share,
    max_stretch "maxStretch" Stretch,
    max_squish "maxSquish" Share,
    stretch_motion "stretchMotion" Share,
};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum ShapeType {
    Sphere,
    Capsule,
    Plane,
}

/// A PhysBone collider, in glTF's axes and in metres.
pub(crate) struct ColliderFields {
    pub shape_type: ShapeType,
    pub radius: f32,
    /// Tapers a capsule: this is its radius at +Y, and `radius` that at −Y.
    pub end_radius: Option<f32>,
    /// Includes the caps.
    pub height: f32,
    pub position: [f32; 3],
    /// Not zero.
    pub rotation: [f32; 4],
    pub inside_bounds: bool,
    pub bones_as_spheres: bool,
}

impl Default for ColliderFields {
    fn default() -> Self {
        Self {
            shape_type: ShapeType::Sphere,
            radius: 0.5,
            end_radius: None,
            height: 2.0,
            position: [0.0; 3],
            rotation: [0.0, 0.0, 0.0, 1.0],
            inside_bounds: false,
            bones_as_spheres: false,
        }
    }
}

impl ColliderFields {
    /// The collider on `node`, whose world transform at rest is `world`. `None` if it does not fit an f32.
    pub fn on(&self, node: usize, world: &DAffine3) -> Option<Collider> {
        let up = DQuat::from_array(self.rotation.map(f64::from)).normalize() * DVec3::Y;
        let shape = match self.shape_type {
            ShapeType::Sphere => Shape::Sphere { center: self.position, radius: self.radius },
            ShapeType::Plane => Shape::Plane { point: self.position, normal: up.as_vec3().to_array() },
            ShapeType::Capsule => {
                // The height is in metres, but the ends are local.
                let scale = usable_scales(world);
                let reach = |radius: f32| up * f64::from(self.height / 2.0 - radius).max(0.0) / scale;
                let reaches = [-reach(self.radius), reach(self.end_radius.unwrap_or(self.radius))];
                let ends = reaches.map(|reach| Vec3::from(self.position) + reach.as_vec3());
                let [start, end] = ends.iter().all(|end| end.is_finite()).then_some(ends)?.map(Vec3::into);
                match self.end_radius {
                    Some(end_radius) => Shape::TaperedCapsule { start, end, start_radius: self.radius, end_radius },
                    None => Shape::Capsule { start, end, radius: self.radius },
                }
            }
        };
        let mut collider = Collider::new(node, shape);
        collider.inside = self.inside_bounds && self.shape_type != ShapeType::Plane;
        collider.bones_as_spheres = self.bones_as_spheres;
        self.radius.is_finite().then_some(collider)
    }
}

/// How long each of a node's axes is in the world.
pub(crate) fn axis_scales(world: &DAffine3) -> DVec3 {
    DVec3::new(world.x_axis.length(), world.y_axis.length(), world.z_axis.length())
}

/// As [`axis_scales`], with 1 for an axis that is scaled to nothing, so that lengths can be divided by it.
pub(crate) fn usable_scales(world: &DAffine3) -> DVec3 {
    axis_scales(world).map(|scale| if scale > 1e-12 { scale } else { 1.0 })
}
