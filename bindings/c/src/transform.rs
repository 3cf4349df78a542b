//! Transforms and ids. Their layout will never change, so they have no size.

use bytemuck::{Pod, Zeroable};
use tassel::Placement;

/// No node.
pub const TASSEL_NONE: u32 = 0xFFFF_FFFF;

/// An avatar in a world. It is never zero, and goes stale when the avatar is despawned.
pub type TasselAvatarId = u64;
/// A world collider. It is never zero, and goes stale when the collider is removed.
pub type TasselColliderId = u64;
/// A hold on a bone. It is never zero, and goes stale when the hold ends.
pub type TasselGrabId = u64;

/// A node's transform relative to its parent: scale, then rotation, then translation.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct TasselTransform {
    /// In the parent's units.
    pub translation: [f32; 3],
    /// It need not be normalised, but must not be zero.
    pub rotation: [f32; 4],
    /// May be uneven, negative or zero.
    pub scale: [f32; 3],
}

/// A transform in the world.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct TasselPlacement {
    /// In metres.
    pub translation: [f64; 3],
    /// It need not be normalised, but must not be zero.
    pub rotation: [f64; 4],
    /// A negative axis mirrors.
    pub scale: [f64; 3],
}

impl From<&TasselPlacement> for Placement {
    fn from(&TasselPlacement { translation, rotation, scale }: &TasselPlacement) -> Self {
        Self { translation, rotation, scale }
    }
}

/// A point in the world.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct TasselPoint {
    /// In metres.
    pub xyz: [f64; 3],
}

/// A 3×4 matrix. Its last column is the translation.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct TasselMatrix {
    /// Row by row.
    pub rows: [[f32; 4]; 3],
}

/// A 3×4 matrix that leads to the world.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct TasselWorldMatrix {
    /// Row by row.
    pub rows: [[f64; 4]; 3],
}
