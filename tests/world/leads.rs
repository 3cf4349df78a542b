//! Smoothing shows chains late, but a held one is shown at its hand.

use glam::DVec3;
use tassel::description::{Description, Hand, HandCollider, PhysBone};
use tassel::{Checkpoint, Detail, GrabId, Grabber, Settings, Smoothing};

use super::bench::with;
use crate::common::F32Backend;
use crate::playground::bits;
use crate::scene::rigs::*;
use crate::scene::*;

const TIP: usize = 5;
const PALM: usize = 6;
/// The hand's, in metres a second. A tick's delay is 17 mm.
const SPEED: f64 = 1.0;

/// A circle that four bones reach.
fn hand_at(time: f64) -> DVec3 {
    let (sin, cos) = (SPEED * time / 0.15).sin_cos();
    DVec3::new(0.15 * cos, -0.28, 0.15 * sin)
}

/// A spring, a PhysBone that follows at once, one that gives, and one that squishes. Each has a palm, which
/// would push all but the second, were they not held firmly.
fn rigs() -> Vec<Description> {
    let follows = |bone: &mut PhysBone| (bone.grab_movement, bone.allow_collision) = (1.0.into(), false.into());
    let rigs = [
        spring(&[DOWN; 4], |_| {}),
        physbone(&[DOWN; 4], follows),
        physbone(&[DOWN; 4], |_| {}),
        physbone(&[DOWN; 4], |bone| bone.max_squish = 0.1.into()),
    ];
    let handed = |rig: &mut Description| {
        let node = add(rig, TOP, hand_at(0.0).as_vec3().into());
        rig.hands = Some(vec![HandCollider::new(Hand::Left, node, sphere([0.0; 3], 0.01))]);
        rig.allow_hands_on_springs(true);
    };
    rigs.map(|rig| edited(rig, handed)).into()
}

struct Hold {
    scene: Scene,
    grabs: Vec<GrabId>,
    by_palms: bool,
}

impl Hold {
    /// Each tip is held by a point, or by the next avatar's palm.
    fn new(backend: Backend, smoothing: Smoothing, frame_rate: f64, by_palms: bool) -> Self {
        let mut scene =
            Scene::with_settings(backend, with(Settings::default(), |it| it.smoothing = smoothing), &rigs());
        scene.frames = vec![1.0 / frame_rate];
        let grabs = (0..4).map(|avatar| {
            let palm = Grabber::hand(scene.ids[(avatar + 1) % 4], Hand::Left);
            let grabber = if by_palms { palm } else { Grabber::point(hand_at(0.0).into()) };
            let grabber = if avatar >= 2 { grabber.firm() } else { grabber };
            scene.world.grab_node(grabber.snapping(), scene.ids[avatar], TIP).unwrap().unwrap()
        });
        Self { grabs: grabs.collect(), scene, by_palms }
    }

    /// Moves the hands for so long, and returns the time and the tips of each frame.
    fn run(&mut self, seconds: f64) -> Vec<(f64, [DVec3; 4])> {
        self.scene.record(seconds, |scene| {
            scene.step_with(|scene, time| {
                for (avatar, &grab) in self.grabs.iter().enumerate() {
                    if self.by_palms {
                        scene.input(avatar, PALM).translation = hand_at(time).as_vec3().into();
                    } else {
                        scene.world.move_grab(grab, hand_at(time).into()).unwrap();
                    }
                }
            });
            (scene.time, [0, 1, 2, 3].map(|avatar| scene.position(avatar, TIP)))
        })
    }

    #[track_caller]
    fn assert_at_hand(&mut self, seconds: f64) {
        for (time, tips) in self.run(seconds) {
            tips.into_iter().for_each(|tip| assert_at(tip, hand_at(time), 0.001));
        }
    }

    fn release(&mut self) {
        self.grabs.drain(..).for_each(|grab| self.scene.world.release(grab).unwrap());
    }
}

#[test]
fn a_held_chain_is_shown_at_its_hand_at_any_frame_rate(backend: Backend) {
    for smoothing in [Smoothing::Interpolate, Smoothing::Extrapolate] {
        for (index, frame_rate) in [25.0, 60.0, 72.0, 90.0, 144.0].into_iter().enumerate() {
            let mut hold = Hold::new(backend, smoothing, frame_rate, index % 2 == 0);
            hold.run(0.15);
            hold.assert_at_hand(0.15);
        }
    }
}

#[test]
fn it_stays_there_at_a_long_stride_and_on_a_wearer_that_moves(backend: Backend) {
    let mut hold = Hold::new(backend, Smoothing::Interpolate, 90.0, false);
    hold.run(0.15);
    for frame in 0..30 {
        for avatar in 0..4 {
            hold.scene.world.set_detail(hold.scene.ids[avatar], Detail::every(3)).unwrap();
            hold.scene.place(avatar, along_x(0.001 * f64::from(frame)));
            hold.scene.input(avatar, TOP).rotation = turn(DVec3::Z, f64::from(frame));
        }
        hold.assert_at_hand(0.01);
    }
}

#[test]
fn a_held_chain_that_hangs_from_a_held_chain_is_at_its_hand_too(backend: Backend) {
    hold_both_chains(backend, spring(&[DOWN; 2], |_| {}));
}

/// The spring has the earlier rows, and the later task.
#[test]
fn so_is_a_held_spring_that_hangs_from_a_held_physbone(backend: Backend) {
    hold_both_chains(backend, physbone(&[DOWN; 2], |_| {}));
}

/// Hangs a spring from the end of the rig's chain of two bones, and checks that each chain is shown at its hand.
fn hold_both_chains(backend: Backend, mut rig: Description) {
    let lower = add_strand(&mut rig, 3, [0.0; 3], &[DOWN; 4]);
    rig.physbones.iter_mut().for_each(|bone| bone.ignored.push(lower[0]));
    rig.springs.push(spring_through(lower.clone(), |_| {}));
    rig.allow_hands_on_springs(true);
    let mut scene = Scene::with_settings(backend, Settings::default(), &[rig]);
    scene.frames = vec![1.0 / 90.0];
    let held = [(3, 0.5), (lower[4], 1.2)].map(|(node, size)| {
        let grabber = Grabber::point((hand_at(0.0) * size).into()).snapping().firm();
        (node, size, scene.world.grab_node(grabber, scene.ids[0], node).unwrap().unwrap())
    });
    for frame in 0..30 {
        scene.step_with(|scene, time| {
            held.iter()
                .for_each(|&(_, size, grab)| scene.world.move_grab(grab, (hand_at(time) * size).into()).unwrap());
        });
        for &(node, size, _) in held.iter().filter(|_| frame > 15) {
            assert_at(scene.position(0, node), hand_at(scene.time) * size, 0.001);
        }
    }
}

#[test]
fn a_lead_comes_and_goes_without_a_jump(backend: Backend) {
    let mut hold = Hold::new(backend, Smoothing::Interpolate, 240.0, false);
    // In its first two ticks the chain is still on its way to the hand.
    hold.run(2.0 * TICK);
    let mut frames = hold.run(0.15);
    hold.release();
    frames.extend(hold.run(0.02));
    for pair in frames.windows(2) {
        let steps = [0, 1, 2, 3].map(|avatar| pair[0].1[avatar].distance(pair[1].1[avatar]));
        assert!(peak(&steps) < 2.0 * SPEED / 240.0, "{steps:?} at {}", pair[1].0);
    }
}

#[test]
fn no_tick_sees_a_lead(backend: Backend) {
    let [led, plain] = [Smoothing::Interpolate, Smoothing::None].map(|smoothing| {
        let mut hold = Hold::new(backend, smoothing, 90.0, true);
        hold.run(0.2);
        hold.release();
        hold.scene.world.set_settings(with(Settings::default(), |it| it.smoothing = Smoothing::None)).unwrap();
        hold.run(0.1);
        bits(&mut hold.scene.world)
    });
    assert_eq!(led, plain);
}

#[test]
fn a_snapshot_a_checkpoint_and_a_step_without_time_keep_a_lead(F32Backend(backend): F32Backend) {
    for releases in [false, true] {
        let mut hold = Hold::new(backend, Smoothing::Interpolate, 90.0, true);
        hold.run(0.2);
        if releases {
            hold.release();
            hold.run(0.02);
        }
        let (saved, time, shown) = (hold.scene.world.snapshot().unwrap(), hold.scene.time, bits(&mut hold.scene.world));
        let mut checkpoint = Checkpoint::new();
        hold.scene.world.save_checkpoint(&mut checkpoint).and(hold.scene.world.step(0.0)).unwrap();
        assert_eq!(bits(&mut hold.scene.world), shown);
        let later = hold.run(0.05);
        for by_checkpoint in [true, false] {
            let world = &mut hold.scene.world;
            if by_checkpoint { world.restore_checkpoint(&checkpoint) } else { world.restore(&saved) }.unwrap();
            world.step(0.0).unwrap();
            assert_eq!(bits(world), shown);
            hold.scene.time = time;
            assert_eq!(hold.run(0.05), later);
        }
    }
}
