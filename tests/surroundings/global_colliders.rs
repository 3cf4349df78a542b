//! Colliders that push PhysBones as hands do, without being listed.

use glam::DVec3;
use tassel::description::{Collider, Description, Hand, Permission, Shape};
use tassel::*;

use super::range::*;
use crate::scene::rigs::*;
use crate::scene::{Scene, TICK, peak, swaying, turn_between};

const AT_TAIL: Shape = Shape::Sphere { center: [0.01, -0.1, 0.0], radius: 0.03 };

fn tail() -> Description {
    physbone(&[DOWN], |_| {})
}

/// Who is touched by what in the next tick. Contacts push too little to end.
fn touches(world: &mut World) -> Vec<(AvatarId, Touched)> {
    world.step(TICK).unwrap();
    contacts(world).iter().map(|contact| (contact.avatar, contact.collider)).collect()
}

fn watching(backend: Backend) -> World {
    let mut settings = with_events();
    settings.max_contact_push = 1e-7;
    backend.world(settings)
}

/// The most that any node of the first avatar is turned from the same node of the second, in degrees, over a second.
fn largest_difference(scene: &mut Scene) -> f64 {
    let differences = scene.record(1.0, |scene| {
        scene.step_along(swaying);
        let [first, second] = [0, 1].map(|avatar| scene.pose(avatar));
        peak(&first.iter().zip(&second).map(|(a, b)| turn_between(a, b)).collect::<Vec<_>>())
    });
    peak(&differences)
}

/// Avatars on one spot that do not feel each other.
fn apart(backend: Backend, descriptions: &[Description]) -> Scene {
    let mut settings = crate::common::exact();
    settings.max_neighbours = 0;
    Scene::with_settings(backend, settings, descriptions)
}

#[cfg(feature = "import")]
#[test]
fn a_prefabs_global_collider_holds_a_chain_as_a_listed_one_does(backend: Backend) {
    let load = |name| import::load(tassel_testing::testdata(name)).unwrap().description;
    let [global, listed] = ["faults/global_collider.prefab", "faults/global_collider_listed.prefab"].map(load);
    let plain = edited(global.clone(), |rig| rig.colliders[0].global = false.into());
    assert!(largest_difference(&mut apart(backend, &[global.clone(), listed])) < 0.05);
    assert!(largest_difference(&mut apart(backend, &[global, plain])) > 20.0);
}

#[test]
fn a_global_collider_pushes_where_both_it_and_the_physbone_allow(backend: Backend) {
    let all = [(true, true), (true, false), (false, true), (false, false)];
    let permissions = all.map(|(wearer, others)| Permission { wearer, others });
    let mut world = watching(backend);
    // The collider starts as an ordinary one that no chain lists, behind another.
    let unused = with_global(tail(), BALL, |collider| collider.global = false.into());
    let wearer = spawn(&mut world, &with_global(unused, AT_TAIL, |it| it.global = false.into()), DVec3::ZERO);
    let other = spawn(&mut world, &tail(), DVec3::ZERO);
    spawn(&mut world, &pendulum(), DVec3::ZERO);
    for global in permissions {
        for allowed in permissions {
            world.edit_collider(wearer, 1, |collider| collider.global = global).unwrap();
            for avatar in [wearer, other] {
                world.edit_physbone(avatar, 0, |bone| bone.allow_collision = allowed).unwrap();
            }
            let own = (global.wearer && allowed.wearer).then_some((wearer, Touched::Own(1)));
            let others = (global.others && allowed.others).then_some((other, Touched::Global(wearer, 1)));
            assert_eq!(touches(&mut world), Vec::from_iter(own.into_iter().chain(others)), "{global:?} {allowed:?}");
        }
    }
}

#[test]
fn a_collider_that_is_made_global_follows_its_node_and_its_edits(backend: Backend) {
    let mut settings = with_events();
    (settings.sleep, settings.sleep_time, settings.max_contact_push) = (true, 0.05, 1e-7);
    let mut world = backend.world(settings);
    let wearer = spawn(&mut world, &with_global(bystander(), AT_TAIL, |it| it.global = false.into()), DVec3::ZERO);
    let other = spawn(&mut world, &tail(), DVec3::ZERO);
    let touched = [(other, Touched::Global(wearer, 0))];
    let doze = |world: &mut World| {
        (0..3).for_each(|_| world.step(4.0 * TICK).unwrap());
        assert!(world.wait().unwrap().is_asleep(other).unwrap());
    };
    world.pose_mut(wearer).unwrap()[CARRIER].translation[0] = 1.0;
    doze(&mut world);
    world.edit_collider(wearer, 0, |collider| collider.global = true.into()).unwrap();
    assert_eq!(touches(&mut world), []);
    doze(&mut world);
    world.pose_mut(wearer).unwrap()[CARRIER].translation[0] = 0.0;
    assert_eq!(touches(&mut world), touched);

    type Edit = fn(&mut Collider);
    let edits: [(Edit, bool); 6] = [
        (|collider| collider.enabled = false, false),
        (|collider| collider.enabled = true, true),
        (|collider| collider.shape = sphere([0.5, 0.0, 0.0], 0.03), false),
        (|collider| collider.shape = sphere([0.01, -0.06, 0.0], 0.02), true),
        (|collider| collider.bones_as_spheres = true, false),
        (|collider| collider.bones_as_spheres = false, true),
    ];
    for (number, (edit, pushes)) in edits.into_iter().enumerate() {
        doze(&mut world);
        world.edit_collider(wearer, 0, edit).unwrap();
        let snapshot = world.snapshot().unwrap();
        world.restore(&snapshot).unwrap();
        assert_eq!(touches(&mut world), touched[..usize::from(pushes)], "edit {number}");
    }
}

#[test]
fn a_collider_that_is_global_for_its_wearer_alone_makes_nobody_a_neighbour(backend: Backend) {
    for others in [false, true] {
        let mut settings = with_events();
        settings.max_neighbours = 0;
        let mut world = backend.world(settings);
        spawn(&mut world, &with_global(bystander(), AT_TAIL, |collider| collider.global.others = others), DVec3::ZERO);
        spawn(&mut world, &tail(), DVec3::ZERO);
        world.step(TICK).unwrap();
        assert_eq!(world.wait().unwrap().statistics().crowded_avatars, usize::from(others));
    }
}

#[test]
fn a_chain_that_lists_a_global_collider_is_pushed_once(backend: Backend) {
    let listed = with_collider(tail(), AT_TAIL, |_| {});
    let both = with_collider(tail(), AT_TAIL, |collider| collider.global = true.into());
    let mut settings = crate::common::exact();
    // A second push would remove more of the overlap.
    (settings.contact_correction, settings.max_neighbours) = (0.3, 0);
    let mut scene = Scene::with_settings(backend, settings, &[both, listed]);
    assert!(largest_difference(&mut scene) < 1e-4 && scene.swing(0) > 1.0);
}

#[test]
fn a_global_collider_does_not_push_the_chain_that_carries_it(backend: Backend) {
    let mut world = watching(backend);
    let wearer = spawn(&mut world, &with_global(tail(), AT_TAIL, |collider| collider.node = ROOT), DVec3::ZERO);
    let other = spawn(&mut world, &tail(), DVec3::ZERO);
    assert_eq!(touches(&mut world), [(other, Touched::Global(wearer, 0))]);
}

#[test]
fn a_global_collider_is_no_hand_and_one_that_is_stripped_is_nothing(backend: Backend) {
    let mut world = watching(backend);
    let wearer = spawn(&mut world, &with_global(tail(), AT_TAIL, |collider| collider.editor_only = true), DVec3::ZERO);
    spawn(&mut world, &tail(), DVec3::ZERO);
    assert_eq!(touches(&mut world), []);
    world.swap_rig(wearer, &Rig::compile(&with_global(tail(), AT_TAIL, |_| {})).unwrap()).unwrap();
    assert_eq!(touches(&mut world).len(), 2);
    assert!(world.rig(wearer).unwrap().hand_colliders().is_empty());
    assert!(world.grab_nearest(Grabber::hand(wearer, Hand::Left), 1.0).is_err());
}

#[test]
fn endless_global_colliders_and_those_past_sixteen_are_left_out_with_a_warning(backend: Backend) {
    let plane = Shape::Plane { point: [0.0; 3], normal: [0.0, 1.0, 0.0] };
    let mut description = with_global(with_hand(bystander(), sphere([1.0; 3], 0.03)), plane, |_| {});
    description = (0..17).fold(description, |description, _| with_global(description, AT_TAIL, |_| {}));
    let mut world = watching(backend);
    let wearer = spawn(&mut world, &description, DVec3::ZERO);
    let other = spawn(&mut world, &tail(), DVec3::ZERO);
    assert_eq!(touches(&mut world), Vec::from_iter((1..=16).map(|index| (other, Touched::Global(wearer, index)))));
    let warnings = world.rig(wearer).unwrap().warnings();
    assert!(warnings[0].contains("collider 0") && warnings[0].contains("plane"), "{warnings:?}");
    assert!(warnings[1].contains("collider 17") && warnings[1].contains("only 16"), "{warnings:?}");
}

#[test]
fn a_global_collider_that_no_chain_lists_is_drawn() {
    let count = |description: Description| {
        let mut world = watching(Backend::Cpu);
        let avatar = spawn(&mut world, &description, DVec3::ZERO);
        world.step(TICK).unwrap();
        let mut lines = Vec::new();
        world.wait().unwrap().avatar_lines(avatar, &DebugStyle::default(), &mut lines).unwrap();
        lines.len()
    };
    assert!(count(with_global(bystander(), BALL, |_| {})) > 0);
    assert_eq!(count(with_global(bystander(), BALL, |collider| collider.editor_only = true)), 0);
}
