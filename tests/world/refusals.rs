//! Bad poses, stale ids and values out of range.

use tassel::description::Shape;
use tassel::*;

use super::bench::*;
use crate::common::exact;
use crate::playground::doll::Wardrobe;
use crate::playground::{bits, points};

#[test]
fn a_bad_pose_is_reported_and_as_if_it_had_not_been_written(backend: Backend) {
    let faults: [fn(&mut Transform); 4] = [
        |local| local.translation[1] = f32::NAN,
        |local| local.scale[2] = f32::INFINITY,
        |local| local.rotation = [0.0; 4],
        |local| local.translation[0] = f32::MAX,
    ];
    let [mut hurt, mut plain] = [(); 2].map(|()| Bench::new(backend, exact(), &spring()));
    for bench in [&mut hurt, &mut plain] {
        bench.world.spawn(&Rig::compile(&spring()).unwrap(), along_x(1.0)).unwrap();
        bench.world.pose_mut(bench.avatar).unwrap()[TOP].translation[0] = 0.05;
        bench.follow(3, sway);
    }
    for (fault, bad_node) in faults.into_iter().zip([TOP, BONE, TOP, TIP]) {
        let mut pose = hurt.world.pose_mut(hurt.avatar).unwrap();
        pose[TOP].translation[2] = 1.0;
        fault(&mut pose[bad_node]);
        assert_eq!(hurt.follow(1, sway), plain.follow(1, sway));
        let [Event::PoseRefused { avatar, node, .. }] = *hurt.results().events() else { panic!("no report") };
        assert_eq!((avatar, node), (hurt.avatar, bad_node));
        assert_eq!(hurt.follow(1, sway), plain.follow(1, sway));
        assert!(hurt.results().events().is_empty() && bits(&mut hurt.world) == bits(&mut plain.world));
    }
}

#[test]
fn an_id_stays_stale_when_its_place_is_reused(backend: Backend) {
    let Bench { mut world, avatar, .. } = Bench::new(backend, exact(), &physbone(|_| {}));
    let (rig, here) = (world.rig(avatar).unwrap().clone(), Placement::IDENTITY);
    let collider = world.add_collider(wall(), here).unwrap();
    let grab = world.grab_node(Grabber::point([0.0; 3]), avatar, TIP).unwrap().unwrap();
    let saved = world.snapshot_avatar(avatar).unwrap();
    world.despawn(avatar).and(world.remove_collider(collider)).unwrap();
    let heir = world.spawn(&rig, here).unwrap();
    world.grab_node(Grabber::point([0.0; 3]), heir, TIP).and(world.add_collider(wall(), here)).unwrap();
    world.step(TICK).unwrap();
    for avatar in [avatar, AvatarId::from_bits(0), AvatarId::from_bits(u64::MAX)] {
        let outcomes = [
            world.despawn(avatar),
            world.pose_mut(avatar).map(drop),
            world.teleport(avatar, here, Teleport::Keep),
            world.reset(avatar),
            world.warm_up(avatar, 1),
            world.wake(avatar),
            world.set_detail(avatar, Detail::FULL),
            world.set_options(avatar, AvatarOptions::default()),
            world.set_animation(avatar, None),
            world.edit_physbone(avatar, 0, |_| {}),
            world.swap_rig(avatar, &rig),
            world.release_poses(avatar, None),
            world.grab_node(Grabber::point([0.0; 3]), avatar, TIP).map(drop),
            world.snapshot_avatar(avatar).map(drop),
            world.restore_avatar(avatar, &saved),
            world.skinning_matrices(avatar).map(drop),
            world.wait().unwrap().driven(avatar).map(drop),
        ];
        assert!(outcomes.iter().all(|outcome| *outcome == Err(Error::StaleId("avatar"))), "{outcomes:?}");
    }
    assert_eq!(world.move_collider(collider, here), Err(Error::StaleId("collider")));
    assert_eq!(world.remove_collider(collider), Err(Error::StaleId("collider")));
    assert_eq!(world.release(grab), Err(Error::StaleId("grab")));
}

#[test]
fn there_are_no_results_before_an_avatars_first_step(backend: Backend) {
    let mut world = backend.world(exact());
    assert!(world.poll().unwrap().is_none() && world.wait().err() == Some(Error::NoResults));
    world.step(TICK).unwrap();
    let avatar = world.spawn(&Rig::compile(&spring()).unwrap(), Placement::IDENTITY).unwrap();
    assert_eq!(world.wait().unwrap().driven(avatar).err(), Some(Error::NoResults));
    world.step(0.0).unwrap();
    assert_eq!(world.wait().unwrap().driven(avatar).unwrap().len(), 1);
}

#[test]
fn a_setting_out_of_range_is_named_with_its_range() {
    let mut world = Backend::Cpu.world(exact());
    macro_rules! refused {
        ($($name:ident: $values:expr, $range:literal;)*) => {$(
            for value in $values {
                let settings = with(exact(), |settings| settings.$name = value);
                let message = world.set_settings(settings).unwrap_err().to_string();
                assert!(message.starts_with(stringify!($name)) && message.ends_with($range), "{message}");
                assert!(World::new(settings).is_err() && world.settings() == exact());
            }
        )*};
    }
    refused! {
        tick_rate: [0.0, 1001.0, f32::NAN], "1 to 1000";
        substeps: [0, 17], "1 to 16";
        max_catch_up: [0, 61], "1 to 60";
        sleep_speed: [-1.0, f32::NAN], "0 to 1000";
        sleep_time: [-1.0, f32::INFINITY], "0 to 3600";
        teleport_distance: [0.0, f32::NAN], "0.001 to inf";
        wind: [[0.0, f32::NAN, 0.0], [0.0, 0.0, 1e4]], "-1000 to 1000";
        gust_strength: [-0.1, 11.0], "0 to 10";
        gust_frequency: [-0.1, 101.0], "0 to 100";
        contact_correction: [-0.1, 1.1], "0 to 1";
        contact_slop: [-0.1, f32::NAN], "0 to 1000";
        max_contact_push: [-0.1, f32::NAN], "0 to inf";
        contact_passes: [0, 17], "1 to 16";
        event_capacity: [0, u32::MAX], "1 to 1048576";
        max_world_colliders: [257], "0 to 256";
        max_neighbours: [65], "0 to 64";
        max_hand_reach: [-1.0, f32::NAN], "0 to inf";
        command_capacity: [0, u32::MAX], "1 to 16777216";
    }
}

#[test]
fn a_refused_call_changes_nothing(backend: Backend) {
    let Bench { mut world, avatar, .. } = Bench::new(backend, exact(), &spring());
    let (rig, nowhere) = (world.rig(avatar).unwrap().clone(), along_x(f64::NAN));
    let collider = world.add_collider(wall(), along_x(-1.0)).unwrap();
    let before = world.snapshot().unwrap();
    let outcomes = [
        world.spawn(&rig, nowhere).map(drop),
        world.set_placement(avatar, Placement::IDENTITY.with_rotation([0.0; 4])),
        world.teleport(avatar, nowhere, Teleport::Reset),
        world.input(avatar).unwrap().set_carrier(Some(nowhere)),
        world.input(avatar).unwrap().set_layer_time(0, 0.0),
        world.pose_mut(avatar).unwrap().set(3, Transform::IDENTITY),
        world.pose_mut(avatar).unwrap().set_all(&[Transform::IDENTITY; 2]),
        world.warm_up(avatar, u32::MAX),
        world.set_detail(avatar, Detail::every(0)),
        world.set_detail(avatar, Detail::every(9)),
        world.choose_detail([f64::NAN; 3], &DetailBudget::new(0)),
        world.edit_spring(avatar, 1, |_| {}),
        world.edit_spring(avatar, 0, |spring| spring.joints[0].stiffness = f32::NAN),
        world.edit_spring(avatar, 0, |spring| spring.center = Some(TOP)),
        world.edit_physbone(avatar, 0, |_| {}),
        world.add_collider(ball(f32::NAN), Placement::IDENTITY).map(drop),
        world.move_collider(collider, nowhere),
        world.edit_world_collider(collider, |it| it.shape = Shape::Plane { point: [0.0; 3], normal: [0.0; 3] }),
    ];
    assert!(outcomes.iter().all(|outcome| matches!(outcome, Err(Error::Invalid { .. }))), "{outcomes:?}");
    assert!(world.snapshot().unwrap() == before);
}

#[test]
fn the_most_extreme_input_that_is_accepted_stays_finite_and_is_recovered_from(backend: Backend) {
    type Extreme = fn(&mut Transform, &mut Placement);
    let extremes: [Extreme; 8] = [
        |local, _| local.translation = [9e8; 3],
        |local, _| local.scale = [9e8; 3],
        |local, _| local.scale = [1e-30; 3],
        |local, _| local.scale = [0.0, -9e8, 1.0],
        |local, _| local.rotation = [9e8, 0.0, -9e8, 0.0],
        |local, _| local.rotation = [2e-6, 0.0, 0.0, 0.0],
        |_, placement| placement.scale = [1e15; 3],
        |_, placement| *placement = along_x(1e15).with_scale([2e-9; 3]),
    ];
    let wardrobe = Wardrobe::new();
    let rest: Vec<Transform> = wardrobe.dressed.description().nodes.iter().map(|node| node.rest).collect();
    for (case, extreme) in extremes.into_iter().enumerate() {
        let mut world = backend.world(with(exact(), |settings| settings.max_catch_up = 60));
        let [hurt, plain] = [0.0, 10.0].map(|x| world.spawn(&wardrobe.dressed, along_x(x)).unwrap());
        world.add_collider(wall(), along_x(-1.0)).and(world.step(TICK)).unwrap();
        let (mut pose, mut placement) = (rest.clone(), Placement::IDENTITY);
        pose.iter_mut().for_each(|local| extreme(local, &mut placement));
        for (pose, placement, seconds) in [(&pose, placement, 0.1), (&rest, Placement::IDENTITY, 1.0)] {
            world.pose_mut(hurt).unwrap().set_all(pose).and(world.set_placement(hurt, placement)).unwrap();
            (0..3).for_each(|_| world.step(seconds).unwrap());
            let finite = world.wait().unwrap().pose(hurt).unwrap().flat_map(|local| local.rotation).all(f32::is_finite);
            assert!(finite, "case {case}");
            let snapshot = world.snapshot().unwrap();
            assert_eq!(wardrobe.restore(&mut Backend::Cpu.world(exact()), &snapshot), Ok(()), "case {case}");
        }
        let mut pairs = points(&mut world, hurt).into_iter().zip(points(&mut world, plain));
        assert!(pairs.all(|(a, b)| a.distance(b) < 0.01), "case {case}");
    }
}
