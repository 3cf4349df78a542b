//! What a world asks of each back end.

use std::any::Any;

use tassel_model::error::Result;

pub use super::chain_pose::ChainPose;
use super::driver::FrameDriver;
use crate::host::avatar::Avatar;
use crate::host::motion::Motion;
use crate::layout::{ContactRecord, ParameterValues};
use crate::math::Affine;

/// Solves the avatars of a world, which it knows by their index.
pub trait Solver: Any + Send + Sync {
    /// Makes room for so many more avatars.
    fn reserve(&mut self, _avatars: usize) {}

    /// Gives `index` to an avatar with this motion, in place of whatever had it. On an error nothing changes.
    fn insert(&mut self, index: usize, avatar: &Avatar, motion: &Motion) -> Result<()>;

    fn remove(&mut self, index: usize);

    /// Takes note of an avatar's new tuning, playback or options. On an error nothing changes.
    fn retune(&mut self, _index: usize, _avatar: &Avatar) -> Result<()> {
        Ok(())
    }

    /// Has the driver run a frame on its [`BatchRunner`](super::driver::BatchRunner), and finishes or submits it.
    fn step(&mut self, driver: FrameDriver) -> Result<()>;

    /// Brings in the newest results that are ready, or waits for the last step's.
    fn collect(&mut self, _wait: bool) -> Result<()> {
        Ok(())
    }

    /// Whether [`Self::collect`] stopped early, at a frame whose contacts are to be followed first.
    fn has_more(&self) -> bool {
        false
    }

    /// The results that have been brought in, if any.
    fn report(&self) -> Option<&Report>;

    /// Valid for an avatar whose first frame is not after the report's.
    fn output<'a>(&'a self, index: usize, avatar: &'a Avatar) -> Output<'a>;

    /// An avatar's motion after the last step. It may wait for a device.
    fn export(&mut self, index: usize, avatar: &Avatar) -> Result<Motion>;

    /// An avatar's skinning matrices after the last step. It may wait for a device.
    fn skinning(&mut self, index: usize, avatar: &Avatar) -> Result<&[Affine]>;
}

/// What comes back for a whole frame.
#[derive(Clone, Debug, Default)]
pub struct Report {
    pub frame: u64,
    pub awake: usize,
    /// Ticks run, summed over avatars.
    pub avatar_ticks: usize,
    pub contacts: Vec<ContactRecord>,
    pub contacts_dropped: usize,
}

impl Report {
    /// Empties it for frame `number`, and keeps its memory.
    pub fn begin(&mut self, number: u64) {
        let mut contacts = std::mem::take(&mut self.contacts);
        contacts.clear();
        *self = Self { frame: number, contacts, ..Self::default() };
    }
}

/// What comes back for one avatar.
#[derive(Clone, Copy, Debug, Default)]
pub struct Output<'a> {
    pub asleep: bool,
    /// Whether it ran a tick in this frame.
    pub ticked: bool,
    pub parameter_values: &'a [ParameterValues],
    /// `None` if poses stay on a device.
    pub bones: Option<ChainPose<'a>>,
}
