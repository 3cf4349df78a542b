//! What an engine chooses for each avatar.

use tassel_model::build;
use tassel_model::error::Result;
use tassel_model::settings::within;

use crate::rig::tuning::MAX_STRIDE;

/// Two things touch if each one's group has a bit of the other's mask.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Filter {
    /// The layers that it is on.
    pub group: u32,
    /// The layers that it touches.
    pub mask: u32,
}

impl Filter {
    /// On every layer, and touching every layer.
    pub const ALL: Self = Self { group: u32::MAX, mask: u32::MAX };

    /// The filter of something on `layer`, given the pairs of layers that touch.
    ///
    /// # Errors
    /// A layer above 31.
    pub fn from_layer_pairs(layer: u32, pairs: &[[u32; 2]]) -> Result<Self> {
        pairs.as_flattened().iter().chain([&layer]).try_for_each(|&layer| within("layer", layer, 0..=31))?;
        let partners = pairs.iter().flat_map(|&[a, b]| [(a, b), (b, a)]).filter(|&(own, _)| own == layer);
        Ok(Self { group: 1 << layer, mask: partners.fold(0, |mask, (_, other)| mask | 1 << other) })
    }

    /// Whether the two touch.
    pub fn touches(self, other: Self) -> bool {
        self.group & other.mask != 0 && other.group & self.mask != 0
    }
}

impl Default for Filter {
    fn default() -> Self {
        Self::ALL
    }
}

/// How much work an avatar gets. A change takes effect gradually, so that it does not show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Detail {
    /// It runs one long tick for every so many of the world's, 1 to 8.
    pub stride: u32,
    /// Whether its chains collide.
    pub colliders: bool,
    /// Whether its chains hold their shape and cost nothing.
    pub paused: bool,
}

impl Detail {
    /// Every tick, with colliders.
    pub const FULL: Self = Self::every(1);
    /// No ticks.
    pub const PAUSED: Self = Self { paused: true, ..Self::FULL };

    /// Every `stride`th tick, with colliders.
    pub const fn every(stride: u32) -> Self {
        Self { stride, colliders: true, paused: false }
    }

    /// This level without colliders.
    pub const fn without_colliders(self) -> Self {
        Self { colliders: false, ..self }
    }
}

/// Refuses a stride that is out of range.
pub fn check_detail(detail: Detail) -> Result<()> {
    within("stride", detail.stride, 1..=MAX_STRIDE)
}

impl Default for Detail {
    fn default() -> Self {
        Self::FULL
    }
}

/// Which skinning matrices each step writes for an avatar.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Skinning {
    /// None.
    #[default]
    Off,
    /// This frame's.
    Current,
    /// This frame's and then the last frame's, for motion vectors.
    WithPrevious,
}

/// An avatar's own settings.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct AvatarOptions {
    /// Orders neighbours at equal distances, and spreads long ticks over frames. Give a player's id, so that results
    /// do not depend on the order of spawning. `None`, the default, counts the world's spawns.
    pub key: Option<u64>,
    /// Which world colliders and other avatars it touches. Default all.
    pub filter: Filter,
    /// Whether it may sleep, where the world allows that. Default true.
    pub sleep: bool,
    /// Default off.
    pub skinning: Skinning,
    /// A budget takes it to be so many times nearer than it is, up to 1,000. At 0 it is paused. Default 1.
    pub priority: f32,
    /// Whether a budget leaves its level of detail as it is, and pays for that first. Default false.
    pub keeps_detail: bool,
}

// A world refuses a `priority` that is NaN.
impl Eq for AvatarOptions {}

/// Refuses a priority that is out of range.
pub fn check_options(options: &AvatarOptions) -> Result<()> {
    build::require_full("skinning", options.skinning != Skinning::Off)?;
    within("priority", options.priority, 0.0..=1000.0)
}

impl Default for AvatarOptions {
    fn default() -> Self {
        Self {
            key: None,
            filter: Filter::ALL,
            sleep: true,
            skinning: Skinning::Off,
            priority: 1.0,
            keeps_detail: false,
        }
    }
}

/// Where an avatar's input pose lies in a GPU world's pose buffer: a transform for each node, in order.
///
/// The host never sees that pose. So the avatar does not sleep, and its bones may be anywhere: it is tested against as
/// many of the nearest world colliders and hands as the settings allow, however far away those are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DevicePose {
    /// The index of its first transform.
    pub first: u32,
    /// A promise that chains are left at rest and that scales above them are even and positive, which is faster.
    pub rigid: bool,
    /// A promise that chains and hands stay about where the pose that was last written on the host lets them reach.
    /// The search for what is near then goes by that pose, which is faster.
    pub near_host_pose: bool,
}

impl DevicePose {
    /// Any pose, from transform `first` on.
    pub const fn at(first: u32) -> Self {
        Self { first, rigid: false, near_host_pose: false }
    }

    /// This pose, with the promise of [`rigid`](Self#structfield.rigid).
    pub const fn rigid(self) -> Self {
        Self { rigid: true, ..self }
    }

    /// This pose, with the promise of [`near_host_pose`](Self#structfield.near_host_pose).
    pub const fn near_host_pose(self) -> Self {
        Self { near_host_pose: true, ..self }
    }
}
