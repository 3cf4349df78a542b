//! One `World` for every back end: the clock, ids and commands are the same whatever solves the avatars.

mod avatars;
mod budget;
mod colliders;
mod commands;
mod edits;
mod grabs;
mod input;
mod reach;
mod shelf;
mod snapshot;
mod step;
mod swap;
mod tunings;

pub use budget::DetailBudget;
pub use commands::Commands;
pub use grabs::Grabber;
pub use input::Input;
use tassel_core::host::avatar::Avatar;
use tassel_core::host::broad_phase::BroadPhase;
use tassel_core::host::clock::{Clock, ticks_per_second};
use tassel_core::host::driver::Planners;
use tassel_core::host::ids::Table;
use tassel_core::host::solver::Solver;
use tassel_cpu::CpuSolver;
use tassel_reference::ReferenceSolver;
use tunings::Tunings;

use crate::results::Journal;
use crate::{AvatarId, CpuOptions, Error, GrabId, Result, Settings};

/// A crowd of avatars, the colliders around them, and a clock.
///
/// It is `Send` and `Sync`, and has no global state. On the CPU, the same calls give the same bits on any number of
/// threads and any processor.
pub struct World {
    pub(crate) settings: Settings,
    pub(crate) avatars: Table<Avatar>,
    pub(crate) broad_phase: BroadPhase,
    pub(crate) solver: Box<dyn Solver>,
    pub(crate) journal: Journal,
    clock: Clock,
    planners: Planners,
    /// Steps taken.
    frame: u64,
    /// Avatars spawned, and grabs begun.
    spawns: u64,
    grab_serial: u32,
    /// The grabs that avatars' hands hold.
    hand_grabs: Vec<GrabId>,
    tunings: Tunings,
    commands: Commands,
    /// Kept for [`World::choose_detail`], so that it does not allocate.
    by_distance: Vec<budget::Candidate>,
}

impl World {
    /// A world on the CPU, on rayon's threads.
    ///
    /// # Errors
    /// A setting is out of its range.
    pub fn new(settings: Settings) -> Result<Self> {
        Self::on_cpu(settings, CpuOptions::default())
    }

    /// A world on the CPU.
    ///
    /// # Errors
    /// A setting is out of its range.
    pub fn on_cpu(settings: Settings, options: CpuOptions) -> Result<Self> {
        Self::with_solver(settings, Box::new(CpuSolver::new(options)))
    }

    /// A world on the f64 solver that the others are checked against. It is slow, and allocates on every step.
    ///
    /// # Errors
    /// A setting is out of its range.
    pub fn reference(settings: Settings) -> Result<Self> {
        Self::with_solver(settings, Box::new(ReferenceSolver::default()))
    }

    pub(crate) fn with_solver(settings: Settings, solver: Box<dyn Solver>) -> Result<Self> {
        settings.check()?;
        Ok(Self {
            settings,
            avatars: Table::default(),
            broad_phase: BroadPhase::default(),
            solver,
            journal: Journal::default(),
            clock: Clock::default(),
            planners: Planners::default(),
            frame: 0,
            spawns: 0,
            grab_serial: 0,
            hand_grabs: Vec::new(),
            tunings: Tunings::default(),
            commands: Commands::new(&settings),
            by_distance: Vec::new(),
        })
    }

    /// Its settings.
    pub fn settings(&self) -> Settings {
        self.settings
    }

    /// Changes its settings from the next step on, and wakes every avatar.
    ///
    /// # Errors
    /// A setting is out of its range.
    pub fn set_settings(&mut self, settings: Settings) -> Result<()> {
        settings.check()?;
        let old = std::mem::replace(&mut self.settings, settings);
        if old == settings {
            return Ok(());
        }
        if ticks_per_second(&old) != ticks_per_second(&settings)
            && let Err(error) = self.retune_all()
        {
            self.settings = old;
            return self.retune_all().and(Err(error));
        }
        self.commands.configure(&settings);
        self.avatars.items.iter_mut().flatten().for_each(|avatar| avatar.requests.wake = true);
        Ok(())
    }

    #[inline]
    pub(crate) fn avatar(&self, id: AvatarId) -> Result<(usize, &Avatar)> {
        self.avatars.get(id.to_bits()).ok_or_else(stale_avatar)
    }

    #[inline]
    pub(crate) fn avatar_mut(&mut self, id: AvatarId) -> Result<&mut Avatar> {
        self.avatars.get_mut(id.to_bits()).map(|(_, avatar)| avatar).ok_or_else(stale_avatar)
    }
}

#[cold]
fn stale_avatar() -> Error {
    Error::StaleId("avatar")
}

impl std::fmt::Debug for World {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter
            .debug_struct("World")
            .field("avatars", &self.avatars.len())
            .field("frame", &self.frame)
            .finish_non_exhaustive()
    }
}
