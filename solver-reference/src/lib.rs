//! The solver that the others are judged by: f64, one joint at a time, on the node tree.
//!
//! It exists to catch the compiler's mistakes, so it reads settings from the description and structure from the
//! [`Anatomy`](tassel_core::rig::Anatomy). Compiled tables only translate slots and places at its edges.

mod body;
mod contact;
mod force;
mod geometry;
mod grab;
mod hands;
mod limit;
mod measure;
mod motion;
mod obstacle;
mod order;
mod pass;
mod pose;
mod settings;
mod shapes;
mod show;
mod skeleton;
mod swing;

use body::AvatarState;
use hands::Hands;
use pass::Context;
use tassel_core::host::avatar::Avatar;
use tassel_core::host::broad_phase::BroadPhase;
use tassel_core::host::frame::FrameInput;
use tassel_core::host::motion::Motion;
use tassel_core::host::plan::Plan;
use tassel_core::host::solver::{Output, Planning, Report, Solver, begin_all};
use tassel_core::math::Affine;
use tassel_model::error::Result;

/// The back end that works in f64.
#[derive(Debug, Default)]
pub struct ReferenceSolver {
    bodies: Vec<AvatarState>,
    hands: Vec<Hands>,
    planning: Planning,
    report: Report,
}

impl Solver for ReferenceSolver {
    fn insert(&mut self, index: usize, avatar: &Avatar, motion: &Motion) -> Result<()> {
        if self.bodies.len() <= index {
            self.bodies.resize_with(index + 1, AvatarState::default);
            self.hands.resize_with(index + 1, Hands::default);
        }
        (self.bodies[index], self.hands[index]) = (AvatarState::new(avatar, motion), Hands::new(&motion.hands));
        Ok(())
    }

    fn remove(&mut self, index: usize) {
        (self.bodies[index], self.hands[index]) = Default::default();
    }

    fn retune(&mut self, index: usize, avatar: &Avatar) -> Result<()> {
        self.bodies[index].shown.refit(avatar);
        Ok(())
    }

    fn step(&mut self, avatars: &mut [Option<Avatar>], frame: &FrameInput, broad_phase: &mut BroadPhase) -> Result<()> {
        begin_all(avatars, frame, broad_phase, &mut self.planning);
        for (index, avatar) in living(avatars) {
            self.bodies[index].make_pose(avatar);
            self.hands[index].publish(avatar, &self.bodies[index].pose);
        }
        let (mut plan, mut report) = (Plan::default(), Report { frame: frame.number, ..Report::default() });
        for (index, avatar) in living(avatars) {
            let body = &mut self.bodies[index];
            avatar.plan(index, body.asleep, frame, broad_phase, &mut plan);
            body.solve(&Context { index, avatar, frame, plan: &plan, hands: &self.hands }, &mut report.contacts);
            self.planning.crowded += usize::from(plan.crowded);
            report.awake += usize::from(!body.asleep);
            report.avatar_ticks += body.ticks;
        }
        let capacity = frame.globals().contact_capacity as usize;
        report.contacts_dropped = report.contacts.len().saturating_sub(capacity);
        report.contacts.truncate(capacity);
        self.report = report;
        Ok(())
    }

    fn planning(&self) -> &Planning {
        &self.planning
    }

    fn report(&self) -> Option<&Report> {
        Some(&self.report)
    }

    fn output<'a>(&'a self, index: usize, avatar: &'a Avatar) -> Output<'a> {
        let body = &self.bodies[index];
        let bones = Some(body.shown.bones(avatar));
        Output { asleep: body.asleep, ticked: body.ticks > 0, parameter_values: &body.parameter_values, bones }
    }

    fn export(&mut self, index: usize, avatar: &Avatar) -> Result<Motion> {
        Ok(Motion { hands: self.hands[index].export(), ..self.bodies[index].export(avatar) })
    }

    fn skinning(&mut self, index: usize, _avatar: &Avatar) -> Result<&[Affine]> {
        Ok(&self.bodies[index].shown.skin)
    }
}

fn living(avatars: &mut [Option<Avatar>]) -> impl Iterator<Item = (usize, &mut Avatar)> {
    avatars.iter_mut().enumerate().filter_map(|(index, avatar)| Some((index, avatar.as_mut()?)))
}
