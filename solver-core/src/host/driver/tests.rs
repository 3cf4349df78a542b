use tassel_model::settings::Settings;

use super::*;
use crate::host::clock::Clock;
use crate::host::fixtures::avatar;
use crate::layout::PassMode;

#[derive(Debug, PartialEq)]
enum Call {
    Publish(usize),
    Pose(usize),
    Solve(usize, Vec<PassMode>),
}

/// A back end that only notes what it is asked.
#[derive(Default)]
struct Recorder {
    batch_size: usize,
    asleep: bool,
    calls: Vec<Call>,
}

impl BatchRunner for Recorder {
    fn begin_frame(&mut self, _: &FrameInput, _: usize) -> usize {
        self.calls.clear();
        self.batch_size
    }

    fn publish<'a>(&mut self, batches: impl Batches<PublishBatch<'a>>) {
        batches.for_each(|batch| batch.run(self));
    }

    fn solve<'a>(&mut self, batches: impl Batches<SolveBatch<'a>>) {
        batches.for_each(|batch| batch.run(self));
    }
}

impl AvatarPublisher for Recorder {
    fn publish(&mut self, index: usize, _: &Avatar) {
        self.calls.push(Call::Publish(index));
    }
}

impl AvatarSolver for Recorder {
    fn pose(&mut self, index: usize, _: &Avatar) {
        self.calls.push(Call::Pose(index));
    }

    fn is_asleep(&self, _: usize) -> bool {
        self.asleep
    }

    fn solve(&mut self, index: usize, _: &Avatar, plan: &Plan, _: &FrameInput, _: Neighbours) {
        self.calls.push(Call::Solve(index, plan.passes.iter().map(|pass| pass.mode).collect()));
    }
}

/// Avatars 0 and 2, with a gap between them.
struct Crowd {
    avatars: Vec<Option<Avatar>>,
    broad_phase: BroadPhase,
    planners: Planners,
    clock: Clock,
}

impl Crowd {
    fn new() -> Self {
        let avatars = vec![Some(avatar()), None, Some(avatar())];
        Self { avatars, broad_phase: BroadPhase::default(), planners: Planners::default(), clock: Clock::default() }
    }

    fn step(&mut self, recorder: &mut Recorder, hands: bool) {
        let settings = Settings::default();
        let frame = FrameInput::new(1, &settings, self.clock.advance(1.0 / 60.0, &settings), hands, false);
        FrameDriver::new(frame, &mut self.avatars, &mut self.broad_phase, &mut self.planners).run(recorder);
    }
}

fn first_solve(index: usize) -> Call {
    Call::Solve(index, vec![PassMode::Reset, PassMode::Tick])
}

#[test]
fn every_avatar_is_published_before_any_is_solved() {
    for batch_size in 0..5 {
        let mut recorder = Recorder { batch_size, ..Recorder::default() };
        Crowd::new().step(&mut recorder, true);
        assert_eq!(recorder.calls, [Call::Publish(0), Call::Publish(2), first_solve(0), first_solve(2)]);
    }
}

#[test]
fn without_a_broad_phase_each_avatar_is_finished_before_the_next() {
    for batch_size in 0..5 {
        let mut recorder = Recorder { batch_size, ..Recorder::default() };
        Crowd::new().step(&mut recorder, false);
        assert_eq!(recorder.calls, [Call::Pose(0), first_solve(0), Call::Pose(2), first_solve(2)]);
    }
}

#[test]
fn a_sleeper_gets_passes_only_when_something_wakes_it() {
    let mut crowd = Crowd::new();
    let mut recorder = Recorder::default();
    crowd.step(&mut recorder, false);
    recorder.asleep = true;
    crowd.avatars[2].as_mut().unwrap().note_new_settings();
    crowd.step(&mut recorder, false);
    assert_eq!(recorder.calls[1], Call::Solve(0, vec![]));
    assert_eq!(recorder.calls[3], Call::Solve(2, vec![PassMode::Tick]));
}

#[test]
fn refused_poses_are_reported_once_and_in_order() {
    for hands in [false, true] {
        let mut crowd = Crowd::new();
        for avatar in crowd.avatars.iter_mut().flatten() {
            avatar.pose_mut()[0].translation[0] = f32::NAN;
        }
        crowd.step(&mut Recorder::default(), hands);
        assert!(crowd.planners.refused_poses().eq([0, 2].map(|avatar| RefusedPose { avatar, node: 0 })));
        crowd.step(&mut Recorder { batch_size: 3, ..Recorder::default() }, hands);
        assert_eq!(crowd.planners.refused_poses().count(), 0);
    }
}
