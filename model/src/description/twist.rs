//! Twist dispersal: one bone's roll, shared out along the bones above it.

use super::{Axis, Curve};

/// How much of the twist each bone of a [`Twist`] has taken, counting those before it.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Dispersal {
    /// Equal steps.
    #[default]
    Even,
    /// Steps in proportion to bone length. The number, 0 to 1, is where along a bone its weight lies.
    Weighted(f32),
    /// These amounts, from the root bone on.
    Custom(Vec<f32>),
    /// This curve, from the root bone at 0 to the end bone at 1.
    Curve(Curve),
}

/// Spreads the twist of a chain's last bone over the chain, without moving any joint.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Twist {
    /// The first bone.
    pub root: usize,
    /// The last bone, a descendant of `root`.
    pub end: usize,
    /// Reads the twist from `end` itself, instead of from its parent. Default false.
    pub extend_end: bool,
    /// The axis of an extended end. `None`, the default, continues the line from its parent.
    pub end_direction: Option<Axis>,
    /// Default even.
    pub dispersal: Dispersal,
    /// The rotation that counts as no twist, as x, y, z, w. `None`, the default, is the rest rotation.
    pub twist_from: Option<[f32; 4]>,
    /// Takes axes and lengths from the pose, instead of from rest. Default true.
    pub mutable_axes: bool,
    /// Follows a twist past 180°, instead of flipping. Default false.
    pub follow_through: bool,
    /// Default true.
    pub enabled: bool,
}

impl Twist {
    /// An even chain from `root` to `end`.
    pub fn new(root: usize, end: usize) -> Self {
        Self {
            root,
            end,
            extend_end: false,
            end_direction: None,
            dispersal: Dispersal::Even,
            twist_from: None,
            mutable_axes: true,
            follow_through: false,
            enabled: true,
        }
    }
}
