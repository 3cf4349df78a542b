//! What a caller adds to a bake besides layers.

use crate::{AvatarId, Error, Placement, World};

/// Places the avatar of a bake, and acts on it. By default it stands at the origin, and nothing is done to it.
pub trait Director {
    /// What its calls, and so the bake, fail with.
    type Error: From<Error>;

    /// The avatar's transform at these times of its layers. `seconds` is the time since the start, or in a loop the
    /// time within the [`period`](Self::period). Calls come in any order.
    fn placement(&mut self, seconds: f64, layer_times: &[f32]) -> Result<Placement, Self::Error> {
        let _ = (seconds, layer_times);
        Ok(Placement::IDENTITY)
    }

    /// The seconds after which the placement repeats, if it goes by `seconds`.
    fn period(&self) -> Option<f64> {
        None
    }

    /// Whether the placement goes by the time of this layer, which then counts as moving even if its clip holds still.
    fn follows_layer(&self, layer: usize) -> bool {
        let _ = layer;
        false
    }

    /// The one top node that takes the placement on in the clip. With `None` they all do.
    fn placed_node(&self) -> Option<usize> {
        None
    }

    /// Is called before each frame is stepped, to grab a chain, move a collider or show progress. Travel does not move
    /// the avatar in `world`, so positions are those of the baked clip.
    fn before_step(&mut self, world: &mut World, avatar: AvatarId, moment: Moment) -> Result<(), Self::Error> {
        let _ = (world, avatar, moment);
        Ok(())
    }
}

/// How far a bake has come.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Moment {
    /// How many whole cycles of a loop have run.
    pub cycle: u32,
    /// The frame of the clip. Only the first cycle has a frame 0, since each starts where the last one ended.
    pub frame: u64,
    /// The clip's last frame.
    pub last_frame: u64,
}

pub(super) struct Absent;

impl Director for Absent {
    type Error = Error;
}
