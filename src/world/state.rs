//! What a world holds, and how one is made.

use std::collections::HashMap;
use std::sync::Arc;

use tassel_core::host::avatar::Avatar;
use tassel_core::host::broad_phase::BroadPhase;
use tassel_core::host::clock::Clock;
use tassel_core::host::driver::Planners;
use tassel_core::host::ids::Table;
use tassel_core::host::solver::Solver;
use tassel_core::host::tunings::Tunings;
use tassel_cpu::CpuSolver;
use tassel_model::build;
use tassel_model::description::Hand;
use tassel_reference::ReferenceSolver;

use super::allocation::Candidate;
use super::checkpoint::Saves;
use super::edits::Drafts;
use super::queue::Queue;
use crate::results::{ContactTracker, EventLog};
use crate::{AvatarId, CpuOptions, Error, GrabId, Result, Settings, Threads};

pub(super) type Command = Box<dyn FnOnce(&mut World) -> Result<()> + Send>;

/// A crowd of avatars, the colliders around them, and a clock.
///
/// It is `Send` and `Sync`, and has no global state. On the CPU, the same calls give the same bits on any number of
/// threads and any processor.
pub struct World {
    pub(super) settings: Settings,
    pub(super) avatars: Table<Avatar>,
    pub(super) broad_phase: BroadPhase,
    pub(super) solver: Box<dyn Solver>,
    pub(super) log: EventLog,
    pub(super) contacts: ContactTracker,
    pub(super) clock: Clock,
    pub(super) planners: Planners,
    /// Steps taken.
    pub(super) frame: u64,
    /// Avatars spawned, which gives the default keys.
    pub(super) spawns: u64,
    /// Grabs begun, which gives their ids.
    pub(super) grab_serial: u32,
    /// What each hand holds.
    pub(super) hand_grabs: HashMap<(AvatarId, Hand), GrabId>,
    pub(super) tunings: Tunings,
    pub(super) drafts: Drafts,
    pub(super) saves: Saves,
    /// Kept for [`World::show_late_poses`], so that it does not allocate.
    pub(super) late_avatars: Vec<usize>,
    pub(super) commands: Arc<Queue<Command>>,
    /// Kept for [`World::choose_detail`], so that it does not allocate.
    pub(super) candidates: Vec<Candidate>,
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
        build::require_full("threads", !matches!(options.threads, Threads::Caller))?;
        Self::with_solver(settings, Box::new(CpuSolver::new(options)))
    }

    /// A world on the f64 solver that the others are checked against. It is slow, and allocates on every step.
    ///
    /// # Errors
    /// A setting is out of its range.
    pub fn reference(settings: Settings) -> Result<Self> {
        Self::with_solver(settings, Box::new(ReferenceSolver::default()))
    }

    pub(super) fn with_solver(settings: Settings, solver: Box<dyn Solver>) -> Result<Self> {
        settings.check()?;
        Ok(Self {
            settings,
            avatars: Table::default(),
            broad_phase: BroadPhase::default(),
            solver,
            log: EventLog::default(),
            contacts: ContactTracker::default(),
            clock: Clock::default(),
            planners: Planners::default(),
            frame: 0,
            spawns: 0,
            grab_serial: 0,
            hand_grabs: HashMap::new(),
            tunings: Tunings::default(),
            drafts: Drafts::default(),
            saves: Saves::default(),
            late_avatars: Vec::new(),
            commands: Arc::new(Queue::new(&settings)),
            candidates: Vec::new(),
        })
    }

    #[inline]
    pub(super) fn avatar(&self, id: AvatarId) -> Result<(usize, &Avatar)> {
        self.avatars.get(id.to_bits()).ok_or_else(stale_avatar)
    }

    #[inline]
    pub(super) fn avatar_mut(&mut self, id: AvatarId) -> Result<&mut Avatar> {
        self.avatars.get_mut(id.to_bits()).map(|(_, avatar)| avatar).ok_or_else(stale_avatar)
    }
}

#[cold]
pub(super) fn stale_avatar() -> Error {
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

/// Each of these avatars, with its index.
pub(super) fn find_all<'a>(avatars: &'a Table<Avatar>, ids: &[AvatarId]) -> Result<Vec<(usize, &'a Avatar)>> {
    ids.iter().map(|id| avatars.get(id.to_bits()).ok_or_else(stale_avatar)).collect()
}
