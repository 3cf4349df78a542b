//! A frame, and fetching its results.

use tassel_core::host::avatar::Avatar;
use tassel_core::host::broad_phase::BroadPhase;
use tassel_core::host::frame::FrameInput;
use tassel_core::host::solver::Solver;
use tassel_core::host::wind::is_gusty;
use tassel_model::error::invalid;

use super::World;
use crate::{AvatarId, Error, Event, Result, Results, Statistics};

/// A longer frame drops its time all the same, and this keeps the count of ticks finite.
const LONGEST_FRAME: f64 = 1e9;

impl World {
    /// Applies queued commands, and advances by `dt` seconds. It does not wait for a GPU.
    ///
    /// A `dt` of zero, below zero or not finite advances nothing; it only gives new avatars their first results.
    ///
    /// # Errors
    /// Only on a GPU: the device is lost, or out of memory.
    pub fn step(&mut self, dt: impl Into<f64>) -> Result<()> {
        self.step_with(dt.into(), |solver, avatars, frame, broad_phase| solver.step(avatars, frame, broad_phase))
    }

    /// A step in which `solve` does the solver's part.
    pub(crate) fn step_with(
        &mut self,
        dt: f64,
        solve: impl FnOnce(&mut dyn Solver, &mut [Option<Avatar>], &FrameInput, &mut BroadPhase) -> Result<()>,
    ) -> Result<()> {
        self.apply_commands();
        let (settings, advances) = (&self.settings, dt > 0.0 && dt.is_finite());
        let ticks = if advances {
            self.clock.advance(dt.min(LONGEST_FRAME), settings)
        } else {
            self.clock.stand_still(settings)
        };
        let hands = self.tunings.hands_matter() || !self.hand_grabs.is_empty();
        self.frame += 1;
        let surrounded = hands || !self.broad_phase.colliders().is_empty();
        let frame =
            FrameInput { number: self.frame, settings, ticks, advances, hands, surrounded, gusty: is_gusty(settings) };
        self.broad_phase.begin_frame(&frame);
        solve(&mut *self.solver, &mut self.avatars.items, &frame, &mut self.broad_phase)?;

        let planning = self.solver.planning();
        for &(index, node) in &planning.refused {
            let avatar = AvatarId::from_bits(self.avatars.bits(index));
            self.journal.note(Event::PoseRefused { avatar, node }, settings);
        }
        self.journal.count(Statistics {
            frame: self.frame,
            avatars: self.avatars.len(),
            ticks_run: ticks.count,
            ticks_dropped: ticks.dropped,
            crowded_avatars: planning.crowded,
            ..Statistics::default()
        });
        // Contacts begin and end in frames whose results nobody fetches, too.
        if self.settings.contact_events {
            self.collect(false)?;
        }
        Ok(())
    }

    /// The results of the last step. On a GPU it waits for them.
    ///
    /// # Errors
    /// There has been no step, or the GPU is lost.
    pub fn wait(&mut self) -> Result<Results<'_>> {
        self.fetch(true)?.ok_or(Error::NoResults)
    }

    /// The newest results that are ready, if any, without waiting. On the CPU they are the last step's.
    pub fn poll(&mut self) -> Result<Option<Results<'_>>> {
        self.fetch(false)
    }

    fn fetch(&mut self, wait: bool) -> Result<Option<Results<'_>>> {
        self.collect(wait)?;
        let Some(report) = self.solver.report().filter(|report| report.frame > 0) else { return Ok(None) };
        self.journal.publish(report);
        Ok(Some(Results::new(self)))
    }

    /// Brings results in, and follows the contacts of every frame on the way.
    pub(super) fn collect(&mut self, wait: bool) -> Result<()> {
        loop {
            self.solver.collect(wait)?;
            self.journal.follow_contacts(&*self.solver, &self.avatars, self.broad_phase.colliders(), &self.settings);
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
        let (index, avatar) = self.avatars.get(avatar.to_bits()).ok_or_else(super::stale_avatar)?;
        if avatar.skin_sets() == 0 {
            return Err(invalid("skinning", "it is off in the avatar's options"));
        }
        if avatar.first_frame > self.frame || avatar.requests.reskin {
            return Err(Error::NoResults);
        }
        self.solver.skinning(index, avatar)
    }
}
