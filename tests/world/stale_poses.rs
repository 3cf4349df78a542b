//! A step without time shows no pose from a clip or a rig that is gone.

use tassel::description::{Constraint, ConstraintKind, Description};
use tassel::pose::{Animation, Animator, Layer, Playable};
use tassel::*;

use super::bench::*;
use super::identity::lean;
use crate::common::exact;

/// The usual spring, with a constraint that gives the rig a pose of its own to compute.
fn constrained() -> Description {
    with(spring(), |description| {
        let follower = description.add_node("follower", None, Transform::IDENTITY);
        description.constraints.push(Constraint::new(follower, TOP, ConstraintKind::Rotation));
    })
}

fn play(bench: &mut Bench, z: f32) {
    let animator = Animator::new([Layer::new(Playable::Base, lean(z))]);
    let animation = Animation::compile(bench.world.rig(bench.avatar).unwrap(), &animator).unwrap();
    bench.world.set_animation(bench.avatar, Some(&animation)).unwrap();
    bench.world.input(bench.avatar).unwrap().set_layer_time(0, 1.0).unwrap();
}

/// The top node's lean after a step without time, in degrees. Its skinning matrix must say the same.
fn shown(bench: &mut Bench) -> f64 {
    bench.world.step(0.0).unwrap();
    let angle = bench.angle_of(bench.avatar, TOP);
    let [[cosine, ..], [sine, ..], _] = bench.world.skinning_matrices(bench.avatar).unwrap()[TOP];
    assert_near(f64::from(sine.atan2(cosine)).to_degrees(), angle, 1e-3);
    angle
}

fn leaning(backend: Backend, description: &Description) -> Bench {
    let mut bench = Bench::new(backend, exact(), description);
    bench.change_options(|options| options.skinning = Skinning::Current);
    play(&mut bench, 0.6);
    bench.stand(1);
    assert_near(shown(&mut bench), 73.74, 0.01);
    bench
}

#[test]
fn no_clip_outlasts_a_swap_of_rigs(backend: Backend) {
    for swaps in [&[spring(), constrained()][..], &[constrained()], &[spring()], &[constrained(), spring()]] {
        let mut bench = leaning(backend, &constrained());
        for description in swaps {
            bench.world.swap_rig(bench.avatar, &Rig::compile(description).unwrap()).unwrap();
        }
        assert_eq!(shown(&mut bench), 0.0);
    }
}

#[test]
fn a_new_clip_and_the_end_of_one_show_at_once(backend: Backend) {
    for description in [spring(), constrained()] {
        let mut bench = leaning(backend, &description);
        play(&mut bench, -0.6);
        assert_near(shown(&mut bench), -73.74, 0.01);
        bench.world.set_animation(bench.avatar, None).unwrap();
        assert_eq!(shown(&mut bench), 0.0);
    }
}

#[test]
fn showing_a_new_clip_early_changes_no_later_tick(backend: Backend) {
    let [plain, early] = [false, true].map(|shows| {
        let mut bench = leaning(backend, &constrained());
        play(&mut bench, -0.6);
        shows.then(|| shown(&mut bench));
        bench.follow(10, sway)
    });
    assert_eq!(plain, early);
}
