//! A loop is a settled cycle without a seam.

use glam::DQuat;
use tassel::clip::Property;
use tassel::description::HumanBone;
use tassel::import::{load, load_clip};
use tassel::pose::{Animator, Layer, Playable};
use tassel::{AvatarId, Placement, Rig, World, bake};
use tassel_testing::{corpus, report, testdata};

use super::support::*;
use crate::common::Backend;

#[test]
fn a_loop_is_the_cycle_that_a_long_run_settles_into(backend: Backend) {
    let doll = doll(0.1);
    let layer = layer(&doll, vec![nod(0.5, 1.0)]);
    let (rig, animator) = (Rig::compile(&doll).unwrap(), Animator::new([layer.clone()]));
    let baked = bake::record(backend.world(settings()), &rig, &animator, &looped()).unwrap();
    let run = play(&doll, layer, 600, |frame| (f64::from(frame % 30) / 60.0, Placement::IDENTITY));
    assert!(farthest(&doll, &baked.motion.frames, &run[570..]) < 1e-4);
    assert!(farthest(&doll, &baked.motion.frames, &run[..=30]) > 0.01, "the first cycle is as good");
    assert_seamless(&doll, &baked.motion.frames);
    assert_warns(&baked.warnings, &[]);
    assert!(baked.looped.is_some_and(|looped| looped.gap < 2e-5 && (3..20).contains(&looped.cycles)));
}

#[test]
fn a_cycle_of_no_whole_number_of_frames_or_ticks_settles_at_any_frame_rate() {
    let doll = doll(0.2);
    for (frame_rate, frames) in [(60.0, 43), (24.0, 17), (29.97, 21), (144.0, 102), (10.0, 7)] {
        let mut options = looped();
        options.frame_rate = frame_rate;
        let baked = record(&doll, vec![layer(&doll, vec![nod(0.71, 1.0)])], options);
        assert_eq!((baked.motion.frame_rate, baked.motion.frames.len()), (frame_rate, frames + 1));
        assert_seamless(&doll, &baked.motion.frames);
        assert!(baked.looped.unwrap().gap < 2e-5, "{frame_rate}: {:?}", baked.looped);
    }
}

#[test]
fn a_given_length_holds_whole_plays_and_a_changed_speed_is_warned_of() {
    let doll = doll(0.2);
    let bake = |last_frame| {
        let mut options = looped();
        options.last_frame = last_frame;
        record(&doll, vec![layer(&doll, vec![nod(0.5, 1.0)])], options)
    };
    let [one, three, hurried] = [None, Some(90), Some(20)].map(bake);
    assert!(farthest(&doll, &one.motion.frames, &three.motion.frames[30..=60]) < 1e-4);
    assert_warns(&three.warnings, &[]);
    assert_warns(&hurried.warnings, &["1.50 times its speed"]);
}

#[test]
fn layers_of_different_lengths_share_a_loop_that_still_and_silent_ones_do_not_lengthen() {
    let doll = doll(0.2);
    let bob = |share: f64| [0.0, 1.0 + 0.1 * (std::f64::consts::TAU * share).sin(), 0.0, 0.0];
    let mut layers = [nod(0.5, 1.0), track(BODY, Property::Translation, 0.75, bob), nod(7.0, 1.0)]
        .map(|track| layer(&doll, vec![track]))
        .to_vec();
    layers[2].weight = 0.0;
    layers.push(layer(&doll, vec![track(0, Property::Scale, 9.0, |_| [1.0; 4])]));
    let baked = record(&doll, layers, looped());
    assert_eq!(baked.motion.frames.len(), 91);
    assert_warns(&baked.warnings, &[]);
    assert_seamless(&doll, &baked.motion.frames);
}

#[test]
fn a_clip_that_is_no_loop_is_closed_wherever_it_starts_again_and_warned_of() {
    let doll = doll(0.2);
    let bow = track(BODY, Property::Rotation, 1.0, |share| DQuat::from_rotation_x(0.2 * share * share).into());
    for last_frame in [60, 120] {
        let mut options = looped();
        options.last_frame = Some(last_frame);
        let baked = record(&doll, vec![layer(&doll, vec![bow.clone()])], options);
        assert_warns(&baked.warnings, &["no loop"]);
        assert_seamless(&doll, &baked.motion.frames);
        let head = path(&doll, &baked.motion.frames, HEAD);
        assert!(largest(head.windows(2).map(|pair| pair[0].distance(pair[1]))) < 0.002, "it jumps back by 0.1 m");
    }
}

#[test]
fn chains_in_gusts_are_closed_smoothly_and_warned_of() {
    let doll = doll(0.2);
    let mut gusty = settings();
    (gusty.wind, gusty.gust_strength, gusty.gust_frequency) = ([0.0, 0.0, 1.0], 1.0, 2.0);
    let baked = bake::record(world(gusty), &Rig::compile(&doll).unwrap(), &Animator::default(), &looped()).unwrap();
    assert_warns(&baked.warnings, &["did not settle in 10 cycles"]);
    assert_eq!(baked.motion.frames.len(), 241);
    assert_seamless(&doll, &baked.motion.frames);
}

#[test]
fn options_out_of_range_are_refused_and_the_shortest_loops_are_not() {
    let doll = doll(0.2);
    let (rig, animator) = (Rig::compile(&doll).unwrap(), Animator::new([layer(&doll, vec![nod(0.5, 1.0)])]));
    let attempt = |edit: &dyn Fn(&mut bake::Options)| {
        let mut options = looped();
        edit(&mut options);
        bake::record(world(settings()), &rig, &animator, &options).map_err(|error| error.to_string())
    };
    assert!(attempt(&|options| options.frame_rate = f64::NAN).unwrap_err().starts_with("frame_rate"));
    assert!(attempt(&|options| options.travel[1] = f64::NAN).unwrap_err().starts_with("travel"));
    for last_frame in [0, u64::MAX] {
        assert!(attempt(&|options| options.last_frame = Some(last_frame)).unwrap_err().starts_with("last_frame"));
    }
    for frame_rate in [0.001, 2.0, 4.0, 6.0] {
        let frames = attempt(&|options| options.frame_rate = frame_rate).unwrap().motion.frames;
        assert!(frames.first() == frames.last() && path(&doll, &frames, TIP).iter().all(|tip| tip.is_finite()));
    }
}

#[test]
fn a_real_walk_loops_on_real_avatars() {
    let walk = load_clip(corpus("clips").join("quaternius_ual_rigify.glb#Walk_Loop"), &Default::default()).unwrap();
    for file in [testdata("synthetic/dancer.vrm"), corpus("vrm/godette_v0.vrm")] {
        let avatar = load(&file).unwrap().description;
        let baked = record(&avatar, vec![Layer::new(Playable::Base, walk.clip.clone())], looped());
        report(format!("{}: {:?}", file.display(), baked.looped.unwrap()));
        assert_eq!(baked.motion.frames.len(), 81);
        assert_warns(&baked.warnings, &[]);
        assert_seamless(&avatar, &baked.motion.frames);

        let played = play(&avatar, Layer::new(Playable::Base, walk.clip.clone()), 80, |frame| {
            (f64::from(frame) / 60.0, Placement::IDENTITY)
        });
        for (bone, node) in avatar.humanoid.iter() {
            let [baked, played] = [&baked.motion.frames, &played].map(|frames| path(&avatar, frames, node));
            let apart = largest((1..80).map(|frame| baked[frame].distance(played[frame])));
            assert!(apart < 1e-3, "{bone:?} is {apart} m from the clip's");
        }
    }
}

#[test]
fn a_planted_loop_whose_ends_nearly_meet_keeps_its_feet_within_half_the_gap() {
    const SOURCE_GAP: f64 = 0.025;
    let jog = load_clip(corpus("clips").join("quaternius_ual_rigify.glb#Jog_Fwd_Loop"), &Default::default()).unwrap();
    let avatar = load(corpus("vrm/godette_v0.vrm")).unwrap().description;
    let mut layer = Layer::new(Playable::Base, jog.clip);
    layer.plant_feet = true;
    let frames = record(&avatar, vec![layer.clone()], looped()).motion.frames;
    let last = frames.len() - 1;
    let seconds = |frame: u32| f64::from(layer.clip.duration()) * f64::from(frame) / last as f64;
    let played = play(&avatar, layer.clone(), last as u32, |frame| (seconds(frame), Placement::IDENTITY));
    // The source's own toes dip 2 cm under the floor, so the loop is held to the planted clip.
    for toes in [HumanBone::LeftToes, HumanBone::RightToes].map(|bone| avatar.humanoid.get(bone).unwrap()) {
        let pairs = path(&avatar, &frames, toes).into_iter().zip(path(&avatar, &played, toes));
        let off = largest(pairs.filter(|(_, played)| played.y < 0.03).map(|(looped, played)| looped.y - played.y));
        assert!(off < 0.5 * SOURCE_GAP, "{off} m");
    }
}

#[test]
fn chains_that_repeat_every_second_cycle_are_told_apart() {
    struct Draught;
    impl bake::Director for Draught {
        type Error = tassel::Error;

        fn before_step(&mut self, world: &mut World, _: AvatarId, moment: bake::Moment) -> tassel::Result<()> {
            let mut settings = world.settings();
            settings.wind[0] = (moment.cycle % 2) as f32;
            world.set_settings(settings)
        }
    }
    let rig = Rig::compile(&doll(0.5)).unwrap();
    let baked = bake::record_with(world(settings()), &rig, &Animator::default(), &looped(), &mut Draught).unwrap();
    assert_warns(&baked.warnings, &["every second cycle, so a loop that ends at frame 480"]);
}

#[test]
fn a_clip_whose_ends_meet_at_different_speeds_is_eased() {
    let doll = doll(0.2);
    let bounce = track(BODY, Property::Translation, 1.0, |share| [0.0, 1.0 + share * (1.0 - share), 0.0, 0.0]);
    let baked = record(&doll, vec![layer(&doll, vec![bounce])], looped());
    assert_warns(&baked.warnings, &[]);
    let sharpest = largest(kinks(&path(&doll, &baked.motion.frames, HEAD)).into_iter());
    assert!(sharpest < 0.01, "{sharpest} m, and the clip's own corner is 0.032 m");
}
