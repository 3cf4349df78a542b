//! How far back an avatar's search must cover what has moved.

use crate::host::avatar::Avatar;
use crate::layout::TRAIL_TICKS;

/// Each has spheres of its own, so that no avatar meets more because another one sweeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lookback {
    /// It has no continuous chain.
    Frame,
    /// To the world's last tick.
    Tick,
    /// As far as a level of detail can put its last tick.
    Stride,
}

/// Something for each [`Lookback`], which is its index.
pub type ByLookback<T> = [T; Lookback::ALL.len()];

impl Lookback {
    pub const ALL: [Self; 3] = [Self::Frame, Self::Tick, Self::Stride];

    #[inline]
    pub fn of(avatar: &Avatar) -> Self {
        match avatar.schedule.longest_stride() {
            _ if avatar.tuning.any.continuous == 0 => Self::Frame,
            1 => Self::Tick,
            _ => Self::Stride,
        }
    }

    /// The entries of a trail that it covers.
    #[inline]
    pub fn ticks(self) -> usize {
        match self {
            Self::Frame => 0,
            Self::Tick => 1,
            Self::Stride => TRAIL_TICKS as usize,
        }
    }
}
