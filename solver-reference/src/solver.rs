//! The reference as a back end: every avatar's state, and the calls that the host makes.

use tassel_core::host::avatar::Avatar;
use tassel_core::host::broad_phase::Neighbours;
use tassel_core::host::clock::Clock;
use tassel_core::host::driver::{
    AvatarPublisher, AvatarSolver, BatchRunner, Batches, FrameDriver, PublishBatch, SolveBatch,
};
use tassel_core::host::frame::FrameInput;
use tassel_core::host::motion::Motion;
use tassel_core::host::plan::Plan;
use tassel_core::host::revision::Revision;
use tassel_core::host::solver::{Output, Report, SavedMotion, Solver};
use tassel_core::math::Affine;
use tassel_model::error::Result;

use crate::avatar::AvatarState;
use crate::chains::FrameContext;
use crate::pose::Hands;

/// The back end that works in f64.
#[derive(Debug, Default)]
pub struct ReferenceSolver {
    states: Vec<AvatarState>,
    /// Kept apart from the states, since every avatar reads them while one state changes.
    hands: Vec<Hands>,
    report: Report,
    /// The world's, as this frame began.
    clock: Clock,
}

impl Solver for ReferenceSolver {
    fn insert(&mut self, index: usize, avatar: &Avatar, motion: &Motion) -> Result<()> {
        if self.states.len() <= index {
            self.states.resize_with(index + 1, AvatarState::default);
            self.hands.resize_with(index + 1, Hands::default);
        }
        self.states[index] = AvatarState::new(avatar, motion);
        self.hands[index] = Hands::new(avatar, motion);
        Ok(())
    }

    fn remove(&mut self, index: usize) {
        self.states[index] = AvatarState::default();
        self.hands[index] = Hands::default();
    }

    fn retune(&mut self, index: usize, avatar: &Avatar) -> Result<()> {
        self.states[index].refit(avatar);
        self.hands[index].refit(avatar);
        Ok(())
    }

    fn step(&mut self, driver: FrameDriver) -> Result<()> {
        driver.run(self);
        Ok(())
    }

    fn show_late_poses(&mut self, avatars: &mut dyn ExactSizeIterator<Item = (usize, &Avatar)>) -> Result<()> {
        avatars.for_each(|(index, avatar)| self.states[index].show_late_pose(avatar));
        Ok(())
    }

    fn report(&self) -> Option<&Report> {
        Some(&self.report)
    }

    fn output<'a>(&'a self, index: usize, avatar: &'a Avatar) -> Output<'a> {
        let state = &self.states[index];
        let bones = Some(state.outputs.bones(avatar));
        Output { asleep: state.is_asleep(), parameter_values: &state.parameter_values, bones }
    }

    fn is_asleep(&self, index: usize, _avatar: &Avatar) -> bool {
        self.states[index].is_asleep()
    }

    fn ticked(&self, index: usize) -> bool {
        self.states[index].ticks > 0
    }

    fn export(&mut self, index: usize, avatar: &Avatar) -> Result<Motion> {
        Ok(self.hands[index].export(avatar, self.states[index].export(avatar)))
    }

    fn save(&mut self, _avatars: &[Option<Avatar>], _revision: Revision, saved: &mut SavedMotion) -> Result<()> {
        let Self { states, hands, report: _, clock: _ } = self;
        *saved.reuse()? = (states.clone(), hands.clone());
        Ok(())
    }

    fn restore(&mut self, _avatars: &[Option<Avatar>], saved: &SavedMotion) -> Result<()> {
        (self.states, self.hands) = saved.get::<(Vec<AvatarState>, Vec<Hands>)>()?.clone();
        Ok(())
    }

    fn skin(&self, index: usize, _avatar: &Avatar) -> Result<&[Affine]> {
        Ok(&self.states[index].outputs.skin)
    }
}

impl BatchRunner for ReferenceSolver {
    fn begin_frame(&mut self, frame: &FrameInput, avatars: usize) -> usize {
        self.report.begin(frame.number);
        self.clock = frame.ticks.start;
        avatars
    }

    fn publish<'a>(&mut self, batches: impl Batches<PublishBatch<'a>>) {
        batches.for_each(|batch| batch.run(self));
    }

    fn solve<'a>(&mut self, batches: impl Batches<SolveBatch<'a>>) {
        batches.for_each(|batch| batch.run(self));
    }
}

impl AvatarPublisher for ReferenceSolver {
    fn publish(&mut self, index: usize, avatar: &Avatar) {
        self.pose(index, avatar);
        self.hands[index].publish(avatar, &self.states[index].pose, &self.clock);
    }
}

impl AvatarSolver for ReferenceSolver {
    fn pose(&mut self, index: usize, avatar: &Avatar) {
        self.states[index].make_pose(avatar);
    }

    fn is_asleep(&self, index: usize) -> bool {
        self.states[index].is_asleep()
    }

    fn solve(&mut self, index: usize, avatar: &Avatar, plan: &Plan, frame: &FrameInput, _: Neighbours) {
        let state = &mut self.states[index];
        let report = &mut self.report;
        state.solve(&FrameContext { index, avatar, frame, plan, hands: &self.hands }, &mut report.contacts);
        report.awake += usize::from(!state.is_asleep());
        report.avatar_ticks += state.ticks;

        report.limit_contacts(frame.globals().contact_capacity as usize);
    }
}
