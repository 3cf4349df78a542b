//! A frame, and fetching its results.

use tassel_core::host::driver::{FrameDriver, RefusedPose};
use tassel_core::host::frame::FrameInput;
use tassel_core::host::solver::Solver;

use super::state::World;
use crate::results::skinned_avatar;
use crate::{AvatarId, Error, Event, Result, Results, Statistics};

impl World {
    /// Applies queued commands, and advances by `dt` seconds. It does not wait for a GPU.
    ///
    /// A `dt` of zero, below zero or not finite advances nothing; it only gives new avatars their first results, and
    /// shows a new animation or rig.
    ///
    /// # Errors
    /// Only on a GPU: the device is lost, or out of memory.
    pub fn step(&mut self, dt: impl Into<f64>) -> Result<()> {
        self.step_with(dt.into(), |solver, driver| solver.step(driver))
    }

    /// A step in which `solve` does the solver's part.
    pub(super) fn step_with(
        &mut self,
        dt: f64,
        solve: impl FnOnce(&mut dyn Solver, FrameDriver) -> Result<()>,
    ) -> Result<()> {
        self.apply_commands();
        self.frame += 1;
        let hands = self.tunings.hands_matter() || !self.hand_grabs.is_empty();
        let has_world_colliders = !self.broad_phase.colliders().is_empty();
        let frame = FrameInput::new(
            self.frame,
            &self.settings,
            self.clock.advance(dt, &self.settings),
            hands,
            has_world_colliders,
        );
        let frame = FrameInput { sweeps_hands: self.tunings.sweeps_hands(), ..frame };
        solve(
            &mut *self.solver,
            FrameDriver::new(frame, &mut self.avatars.items, &mut self.broad_phase, &mut self.planners),
        )?;

        for RefusedPose { avatar, node } in self.planners.refused_poses() {
            let avatar = AvatarId::from_bits(self.avatars.bits(avatar));
            self.log.note(Event::PoseRefused { avatar, node }, &self.settings);
        }
        self.log.count(Statistics {
            frame: self.frame,
            avatars: self.avatars.len(),
            ticks_run: frame.ticks.count,
            ticks_dropped: frame.ticks.dropped,
            crowded_avatars: self.planners.crowded_avatars(),
            flexible_avatars: self.planners.flexible_avatars(),
            ..Statistics::default()
        });
        self.contacts.expect(self.frame, &self.avatars, self.broad_phase.colliders(), &self.settings);
        // Contacts begin and end in frames whose results nobody fetches, too.
        if self.contacts.is_waiting() {
            self.collect(false)?;
        }
        Ok(())
    }

    /// The results of the last step. On a GPU it waits for them.
    ///
    /// # Errors
    /// There has been no step, or the GPU is lost.
    #[inline]
    pub fn wait(&mut self) -> Result<Results<'_>> {
        // Engines ask once for each avatar, so results that are already in cost next to nothing.
        if !self.log.has_published(self.frame) && !self.fetch(true)? {
            return Err(Error::NoResults);
        }
        Ok(self.results())
    }

    /// The newest results that are ready, if any, without waiting. On the CPU they are the last step's.
    pub fn poll(&mut self) -> Result<Option<Results<'_>>> {
        Ok(self.fetch(false)?.then(|| self.results()))
    }

    /// Says whether there are results.
    fn fetch(&mut self, wait: bool) -> Result<bool> {
        self.collect(wait)?;
        let Some(report) = self.solver.report().filter(|report| report.frame > 0) else { return Ok(false) };
        self.log.publish(report);
        self.log.awaits_late_poses &= !self.solver.is_up_to_date();
        Ok(true)
    }

    #[inline]
    fn results(&self) -> Results<'_> {
        Results {
            avatars: &self.avatars,
            colliders: self.broad_phase.colliders(),
            solver: &*self.solver,
            log: &self.log,
        }
    }

    /// Brings results in, and follows the contacts of every frame on the way.
    pub(super) fn collect(&mut self, wait: bool) -> Result<()> {
        loop {
            self.solver.collect(wait)?;
            self.contacts.follow(&*self.solver, &mut self.log, &self.settings);
            if !self.solver.has_more() {
                return Ok(());
            }
        }
    }

    /// An avatar's skinning matrices after the last step, as the rows of 3×4 matrices in the avatar's space: one for
    /// each skin joint, or for each node where there is no skin. With [`Skinning::WithPrevious`] the last frame's
    /// follow. On a GPU this waits and copies; a renderer binds the buffer instead.
    ///
    /// # Errors
    /// The avatar's [`skinning`](crate::AvatarOptions::skinning) is off, or it has not been through a step with it on.
    ///
    /// [`Skinning::WithPrevious`]: crate::Skinning::WithPrevious
    pub fn skinning_matrices(&mut self, avatar: AvatarId) -> Result<&[[[f32; 4]; 3]]> {
        let (index, avatar) = skinned_avatar(&self.avatars, avatar, self.frame)?;
        self.solver.fetch_skin(index, avatar)
    }

    /// The same through a shared world, so that many threads can read them at once. It never waits.
    ///
    /// # Errors
    /// Also on a GPU, unless the world has `Readback::Skinning` and [`wait`](Self::wait) has brought them in.
    pub fn shared_skinning_matrices(&self, avatar: AvatarId) -> Result<&[[[f32; 4]; 3]]> {
        let (index, avatar) = skinned_avatar(&self.avatars, avatar, self.frame)?;
        if !self.solver.is_up_to_date() {
            return Err(Error::NoResults);
        }
        self.solver.skin(index, avatar)
    }
}
