//! What a world asks of each back end.

use std::any::Any;

use tassel_model::error::{Error, Result, invalid};

pub use super::chain_pose::ChainPose;
use super::driver::FrameDriver;
use crate::host::avatar::Avatar;
use crate::host::motion::Motion;
use crate::host::revision::Revision;
use crate::layout::{ContactRecord, ParameterValues};
use crate::math::Affine;
use crate::rig::Patch;

/// Solves the avatars of a world, which it knows by their index.
pub trait Solver: Any + Send + Sync {
    /// Makes room for so many more avatars.
    fn reserve(&mut self, _avatars: usize) {}

    /// Gives `index` to an avatar with this motion, in place of whatever had it. On an error nothing changes.
    fn insert(&mut self, index: usize, avatar: &Avatar, motion: &Motion) -> Result<()>;

    fn remove(&mut self, index: usize);

    /// Exchanges all its avatars, whose indices are `leaving`, for those `arriving`. On an error nothing changes, so a
    /// back end whose [`Self::insert`] can fail needs a version of its own.
    fn replace_all(&mut self, leaving: &[usize], arriving: &[Arrival]) -> Result<()> {
        leaving.iter().for_each(|&index| self.remove(index));
        arriving.iter().try_for_each(|arrival| self.insert(arrival.index, arrival.avatar, arrival.motion))
    }

    /// Takes note of an avatar's new tuning, playback or options. On an error nothing changes.
    fn retune(&mut self, _index: usize, _avatar: &Avatar) -> Result<()> {
        Ok(())
    }

    /// Takes note that a part of an avatar's private tuning has been rewritten. That needs no new memory.
    fn patch(&mut self, index: usize, avatar: &Avatar, _patch: Patch) -> Result<()> {
        self.retune(index, avatar)
    }

    /// Takes note that an avatar has been asked to warm up.
    fn expect_warm_up(&mut self) {}

    /// Has the driver run a frame on its [`BatchRunner`](super::driver::BatchRunner), and finishes or submits it.
    fn step(&mut self, driver: FrameDriver) -> Result<()>;

    /// Makes these avatars' outputs again from what has been written to their input, with the chains' output as it is.
    /// It changes nothing that a tick reads. Each has been through a step, and comes once.
    fn show_late_poses(&mut self, avatars: &mut dyn ExactSizeIterator<Item = (usize, &Avatar)>) -> Result<()>;

    /// Brings in the newest results that are ready, or waits for the last step's.
    fn collect(&mut self, _wait: bool) -> Result<()> {
        Ok(())
    }

    /// Whether [`Self::collect`] stopped early, at a frame whose contacts are to be followed first.
    fn has_more(&self) -> bool {
        false
    }

    /// Whether there are no newer results than those that have been brought in.
    fn is_up_to_date(&self) -> bool {
        true
    }

    /// The results that have been brought in, if any.
    fn report(&self) -> Option<&Report>;

    /// Valid for an avatar whose first frame is not after the report's.
    fn output<'a>(&'a self, index: usize, avatar: &'a Avatar) -> Output<'a>;

    /// Whether an avatar sleeps, as far as that is known without waiting for a device.
    fn is_asleep(&self, index: usize, avatar: &Avatar) -> bool;

    /// Whether the avatar that had `index` in the report's frame ran a tick in it.
    fn ticked(&self, index: usize) -> bool;

    /// An avatar's motion after the last step. It may wait for a device.
    fn export(&mut self, index: usize, avatar: &Avatar) -> Result<Motion>;

    /// Gives `take` the motion of each of these avatars, with its position among them. It waits for a device only once.
    fn export_each(&mut self, avatars: &[(usize, &Avatar)], take: &mut dyn FnMut(usize, Motion)) -> Result<()> {
        for (position, &(index, avatar)) in avatars.iter().enumerate() {
            take(position, self.export(index, avatar)?);
        }
        Ok(())
    }

    /// Whether an export waits for a device, so that a second costs more than exporting too many at once.
    fn waits_to_export(&self) -> bool {
        false
    }

    /// Copies what it keeps for its `avatars` into `saved`, for the save that `revision` names.
    fn save(&mut self, avatars: &[Option<Avatar>], revision: Revision, saved: &mut SavedMotion) -> Result<()>;

    /// Exchanges all its avatars for those that it has [saved](Self::save). On an error nothing changes.
    fn restore(&mut self, avatars: &[Option<Avatar>], saved: &SavedMotion) -> Result<()>;

    /// An avatar's skinning matrices in the results that have been brought in. It is valid when [`Self::output`] is.
    fn skin(&self, index: usize, avatar: &Avatar) -> Result<&[Affine]>;

    /// An avatar's skinning matrices after the last step. It may wait for a device.
    fn fetch_skin(&mut self, index: usize, avatar: &Avatar) -> Result<&[Affine]> {
        self.skin(index, avatar)
    }
}

/// A back end's share of a checkpoint, in a form of its own.
#[derive(Default)]
pub struct SavedMotion(Option<Box<dyn Any + Send + Sync>>);

impl SavedMotion {
    /// What the last save left, or else a new one.
    pub fn reuse<T: Any + Default + Send + Sync>(&mut self) -> Result<&mut T> {
        self.0.get_or_insert_with(|| Box::<T>::default()).downcast_mut().ok_or_else(foreign_checkpoint)
    }

    pub fn get<T: Any>(&self) -> Result<&T> {
        self.0.as_ref().and_then(|saved| saved.downcast_ref()).ok_or_else(foreign_checkpoint)
    }
}

fn foreign_checkpoint() -> Error {
    invalid("checkpoint", "another back end saved it")
}

/// An avatar that a back end is to take in.
#[derive(Clone, Copy)]
pub struct Arrival<'a> {
    pub index: usize,
    pub avatar: &'a Avatar,
    pub motion: &'a Motion,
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
    /// The avatars of those, in order.
    pub cut_short: Vec<u32>,
}

impl Report {
    /// Empties it for frame `number`, and keeps its memory.
    pub fn begin(&mut self, number: u64) {
        self.frame = number;
        self.awake = 0;
        self.avatar_ticks = 0;
        self.contacts.clear();
        self.contacts_dropped = 0;
        self.cut_short.clear();
    }

    /// Drops the contacts past `capacity`. They must be in their avatars' order.
    pub fn limit_contacts(&mut self, capacity: usize) {
        for record in self.contacts.drain(capacity.min(self.contacts.len())..) {
            self.contacts_dropped += 1;
            if self.cut_short.last() != Some(&record.avatar) {
                self.cut_short.push(record.avatar);
            }
        }
    }
}

/// What comes back for one avatar.
#[derive(Clone, Copy, Debug, Default)]
pub struct Output<'a> {
    pub asleep: bool,

    pub parameter_values: &'a [ParameterValues],
    /// `None` if poses stay on a device.
    pub bones: Option<ChainPose<'a>>,
}
