//! Live settings, weights, resets, warm-ups and rig swaps.

use tassel::description::{Collider, Description, PhysBone, Shape, Spring};
use tassel::{Placement, Rig, Transform};

use super::bench::*;
use crate::common::exact;
use crate::playground::bits_of;

/// Under [`sideways_gravity`], in degrees.
const SAG: f64 = 26.565;

#[test]
fn an_edit_touches_one_avatar_of_a_rig(backend: Backend) {
    let mut description = spring();
    let sphere = Shape::Sphere { center: [-0.5, -0.1, 0.0], radius: 0.03 };
    description.springs[0].colliders = vec![description.add_collider(Collider::new(TOP, sphere))];
    let mut bench = Bench::new(backend, exact(), &description);
    let twin = bench.world.spawn(&bench.world.rig(bench.avatar).unwrap().clone(), Placement::IDENTITY).unwrap();
    bench.stand(1);
    let untouched = bits_of(&bench.results(), twin);
    let near = Shape::Sphere { center: [-0.02, -0.1, 0.0], radius: 0.03 };
    bench.world.edit_collider(bench.avatar, 0, |collider| collider.shape = near).unwrap();
    assert!(bench.stand(1) > 5.0);
    bench.world.edit_collider(bench.avatar, 0, |collider| collider.enabled = false).unwrap();
    assert_near(bench.stand(90), 0.0, 0.01);
    bench.edit_spring(|spring| sideways_gravity(&mut spring.joints[0]));
    assert_near(bench.stand(90), SAG, 0.01);
    assert_eq!(bits_of(&bench.results(), twin), untouched);
}

#[test]
fn an_edit_and_its_undoing_keep_the_motion(backend: Backend) {
    let [mut edited, mut plain] = [(); 2].map(|()| Bench::new(backend, exact(), &spring()));
    assert_eq!(edited.follow(20, sway), plain.follow(20, sway));
    edited.edit_spring(|spring| spring.joints[0].drag = 0.9);
    edited.edit_spring(|spring| spring.joints[0].drag = 0.4);
    assert_eq!(edited.follow(20, sway), plain.follow(20, sway));
}

#[test]
fn a_weight_blends_with_the_animation_and_leaves_the_simulation_alone(backend: Backend) {
    let mut bench = Bench::new(backend, exact(), &chain(1, sideways_gravity));
    bench.stand(90);
    for weight in [0.5, 0.0, 1.0] {
        bench.edit_spring(|spring| spring.options.weight = weight);
        assert_near(bench.stand(1), SAG * f64::from(weight), 0.05);
    }
}

#[test]
fn a_disabled_spring_follows_the_animation_and_comes_back_without_a_kick(backend: Backend) {
    let mut bench = Bench::new(backend, exact(), &spring());
    bench.follow(30, walk);
    bench.edit_spring(|spring| spring.options.enabled = false);
    bench.follow(30, walk).into_iter().for_each(|angle| assert_near(angle, 0.0, 1e-3));
    bench.edit_spring(|spring| spring.options.enabled = true);
    let angles = bench.follow(60, walk);
    assert!(angles.iter().all(|angle| (-15.0..=0.01).contains(angle)), "{angles:?}");
    assert_near(angles[59], -WALKING_LAG, 0.05);
}

#[test]
fn a_disabled_physbone_holds_its_shape_unless_it_resets(backend: Backend) {
    for resets in [false, true] {
        let mut bench = Bench::new(backend, exact(), &physbone(|bone| bone.reset_when_disabled = resets));
        let lag = bench.follow(60, walk)[59];
        bench.world.edit_physbone(bench.avatar, 0, |bone| bone.options.enabled = false).unwrap();
        assert_near(bench.stand(30), if resets { 0.0 } else { lag }, 0.01);
        bench.world.edit_physbone(bench.avatar, 0, |bone| bone.options.enabled = true).unwrap();
        assert!(lag < -10.0 && bench.stand(90).abs() < 0.01);
    }
}

#[test]
fn a_reset_leaves_no_angle_and_no_velocity(backend: Backend) {
    for description in [spring(), physbone(|bone| bone.spring = 0.8.into())] {
        let mut bench = Bench::new(backend, tassel::Settings::default(), &description);
        assert!(bench.follow(25, sway)[24].abs() > 5.0);
        bench.world.reset(bench.avatar).unwrap();
        (0..5).for_each(|_| assert_near(bench.stand(1), 0.0, 1e-3));
    }
}

#[test]
fn a_warm_up_is_so_many_ticks_on_the_spot(backend: Backend) {
    let [mut warmed, mut stepped] = [(); 2].map(|()| Bench::new(backend, exact(), &chain(3, sideways_gravity)));
    warmed.world.warm_up(warmed.avatar, 5).unwrap();
    assert_near(warmed.stand(1), stepped.stand(5), 1e-3);
    assert!(warmed.angle() > 5.0);
}

/// [`spring`] with a ribbon listed before it, so that every index differs.
fn with_a_ribbon() -> Description {
    let mut outfit = Description::default();
    let top = outfit.add_node("top", None, Transform::IDENTITY);
    for name in ["ribbon", "bone"] {
        let root = outfit.add_node(format!("{name}0"), Some(top), Transform::IDENTITY);
        let tip = outfit.add_node(format!("{name}1"), Some(root), Transform::from_translation([0.0, -0.1, 0.0]));
        outfit.springs.push(with(Spring::through([root, tip]), |spring| spring.joints[0].drag = 0.4));
    }
    outfit
}

#[test]
fn a_swap_keeps_the_motion_of_chains_that_stay(backend: Backend) {
    let outfit = Rig::compile(&with_a_ribbon()).unwrap();
    let [mut swapped, mut plain] = [(); 2].map(|()| Bench::new(backend, exact(), &spring()));
    assert_eq!(swapped.follow(25, sway), plain.follow(25, sway));
    swapped.world.swap_rig(swapped.avatar, &outfit).unwrap();
    for frame in 0..20 {
        let (ribbon, wanted) = (swapped.follow(1, sway)[0], plain.follow(1, sway)[0]);
        assert_near(swapped.angle_of(swapped.avatar, 3), wanted, 0.01);
        assert!(frame > 0 || ribbon.abs() < 0.7 * wanted.abs(), "the ribbon starts at rest");
    }
}

#[test]
fn a_swap_keeps_the_pose(backend: Backend) {
    let outfit = Rig::compile(&with_a_ribbon()).unwrap();
    let mut bench = Bench::new(backend, exact(), &spring());
    bench.world.pose_mut(bench.avatar).unwrap()[TOP].translation = [0.5, 1.0, 0.0];
    bench.stand(90);
    bench.world.swap_rig(bench.avatar, &outfit).unwrap();
    bench.stand(1);
    for tip in [2, 4] {
        assert!(bench.position(tip).distance([0.5, 0.9, 0.0].into()) < 1e-5);
    }
}

#[test]
fn a_swap_from_a_stretched_physbone_to_a_spring_leaves_no_stretch(backend: Backend) {
    let mut stretchy = with(chain(2, |_| {}), |description| description.springs.clear());
    stretchy
        .physbones
        .push(with(PhysBone::new(BONE), |bone| (bone.max_stretch, bone.stretch_motion) = (1.0.into(), 1.0.into())));
    let springs = Rig::compile(&chain(2, |_| {})).unwrap();
    let mut first = None;
    let mut bench = Bench::new(backend, exact(), &stretchy);
    let climb = |time: f64| Placement::at([0.3 * time, time, 0.0]);
    bench.follow(30, climb);
    assert!(bench.position(BONE).distance(bench.position(TIP)) > 0.12);
    bench.world.swap_rig(bench.avatar, &springs).unwrap();
    bench.follow(1, climb);
    assert_near(bench.position(BONE).distance(bench.position(TIP)), 0.1, 1e-6);
    let end = bench.position(TIP + 1);
    assert_near(first.get_or_insert(end).distance(end), 0.0, 5e-5);
}

#[test]
fn a_swap_remembers_that_the_last_pose_was_unevenly_scaled(backend: Backend) {
    let same = Rig::compile(&spring()).unwrap();
    let [swapped, plain] = [true, false].map(|swaps| {
        let mut bench = Bench::new(backend, exact(), &spring());
        bench.frame_length = 3.0 * TICK;
        bench.world.pose_mut(bench.avatar).unwrap()[TOP].scale = [4.0, 1.0, 1.0];
        bench.follow(20, walk);
        bench.world.pose_mut(bench.avatar).unwrap()[TOP].scale = [1.0; 3];
        if swaps {
            bench.world.swap_rig(bench.avatar, &same).unwrap();
        }
        bench.follow(1, walk)[0]
    });
    assert_near(swapped, plain, 0.01);
}

#[test]
fn skinning_can_change_while_nothing_moves(backend: Backend) {
    use tassel::Skinning::{Current, Off, WithPrevious};
    let mut bench = Bench::new(backend, exact(), &spring());
    for (skinning, matrices) in [(Off, None), (Current, Some(3))] {
        bench.change_options(|options| options.skinning = WithPrevious);
        bench.follow(2, sway);
        bench.change_options(|options| options.skinning = skinning);
        bench.world.step(0.0).and(bench.world.step(0.0)).unwrap();
        assert_eq!(bench.world.skinning_matrices(bench.avatar).ok().map(<[_]>::len), matrices);
    }
}

#[test]
fn a_bone_that_is_made_thicker_finds_the_colliders_that_it_now_reaches(backend: Backend) {
    let mut bench = Bench::new(backend, crate::common::exact(), &spring());
    bench.add(ball(0.1), [-1.0, -0.1, 0.0]);
    bench.edit_spring(|spring| spring.options.weight = 0.99);
    assert_eq!(bench.stand(2), 0.0);
    bench.edit_spring(|spring| spring.joints[0].hit_radius = 0.95);
    assert!(bench.stand(2) > 10.0);
}
