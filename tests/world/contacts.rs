//! The contact settings, and contact events.

use glam::DVec3;
use tassel::description::Collider;
use tassel::*;

use super::bench::*;
use crate::common::exact;

pub fn contacts(bench: &mut Bench) -> Vec<Contact> {
    let contact = |event: &Event| if let Event::Contact(contact) = event { Some(*contact) } else { None };
    bench.results().events().iter().filter_map(contact).collect()
}

fn phases(bench: &mut Bench) -> Vec<ContactPhase> {
    contacts(bench).iter().map(|contact| contact.phase).collect()
}

/// The tail's x after one tick in a wall of this depth.
fn pushed(backend: Backend, depth: f64, change: impl FnOnce(&mut Settings)) -> f64 {
    let mut bench = Bench::new(backend, with(exact(), change), &spring());
    bench.add(wall(), [depth, 0.0, 0.0]);
    bench.stand(1);
    bench.position(TIP).x
}

/// Where a tail is, once a push along X is followed by the return to its length.
fn after_push(push: f64) -> f64 {
    0.1 * push / push.hypot(0.1)
}

#[test]
fn correction_slop_and_the_cap_each_shorten_a_push(backend: Backend) {
    let pushed = |change: fn(&mut Settings)| pushed(backend, 0.02, change);
    assert_near(pushed(|_| {}), after_push(0.02), 1e-6);
    assert_near(pushed(|settings| settings.contact_correction = 0.25), after_push(0.005), 1e-6);
    assert_near(pushed(|settings| settings.contact_slop = 0.008), after_push(0.012), 1e-6);
    assert_near(pushed(|settings| settings.contact_slop = 0.03), 0.0, 1e-6);
    assert_near(pushed(|settings| settings.max_contact_push = 0.003), after_push(0.003), 1e-6);
}

#[test]
fn more_passes_leave_less_overlap(backend: Backend) {
    let overlap = |passes| 0.06 - pushed(backend, 0.06, |settings| settings.contact_passes = passes);
    assert!(overlap(1) > 0.008 && overlap(2) < overlap(1) / 2.0 && overlap(16).abs() < 1e-6);
}

#[test]
fn a_fast_world_collider_hits_only_a_continuous_chain_and_a_teleported_one_hits_none(backend: Backend) {
    for (continuous, distance, hits) in [(true, 0.2, true), (false, 0.2, false), (true, 5.0, false)] {
        let mut bench = Bench::new(backend, exact(), &spring());
        bench.edit_spring(|spring| spring.options.continuous = continuous);
        let bullet = bench.add(ball(0.03), [-distance, -0.1, 0.0]);
        bench.stand(2);
        bench.world.move_collider(bullet, Placement::at([distance, -0.1, 0.0])).unwrap();
        assert_eq!(bench.stand(1).abs() > 5.0, hits);
    }
}

#[test]
fn a_contact_begins_persists_and_ends_with_its_joint_collider_and_point(backend: Backend) {
    let settings = with(exact(), |settings| (settings.contact_events, settings.contact_points) = (true, true));
    let mut bench = Bench::new(backend, settings, &chain(1, |joint| (joint.drag, joint.hit_radius) = (1.0, 0.01)));
    bench.world.teleport(bench.avatar, along_x(100.0).with_scale([2.0; 3]), Teleport::Reset).unwrap();
    bench.stand(1);
    let wall = bench.add(wall(), [99.99, 0.0, 0.0]);
    for phase in [ContactPhase::Began, ContactPhase::Persisted, ContactPhase::Persisted] {
        bench.stand(1);
        let [contact] = contacts(&mut bench)[..] else { panic!("{:?}", contacts(&mut bench)) };
        assert_eq!((contact.phase, contact.frame), (phase, bench.results().frame()));
        assert_eq!((contact.avatar, contact.node, contact.collider), (bench.avatar, BONE, Touched::World(wall)));
        assert!(DVec3::from(contact.point.unwrap()).distance([99.99, -0.2, 0.0].into()) < 1e-3, "{contact:?}");
    }
    bench.world.remove_collider(wall).unwrap();
    for wanted in [&[ContactPhase::Ended][..], &[]] {
        bench.stand(1);
        assert_eq!(phases(&mut bench), wanted);
    }
}

#[test]
fn events_and_points_are_opt_in_and_change_no_motion(backend: Backend) {
    let mut description = chain(1, |joint| (joint.drag, joint.hit_radius) = (1.0, 0.01));
    let unlisted = description.add_collider(Collider::new(TOP, wall().shape));
    description.springs[0].colliders = vec![description.add_collider(description.colliders[unlisted].clone())];
    let mut silent = Bench::new(backend, exact(), &description);
    let mut heard = Bench::new(backend, with(exact(), |settings| settings.contact_events = true), &description);
    assert_eq!(silent.follow(5, walk), heard.follow(5, walk));
    assert_eq!(contacts(&mut silent), []);
    let found: Vec<_> = contacts(&mut heard).iter().map(|contact| (contact.collider, contact.point)).collect();
    assert_eq!(found, [(Touched::Own(1), None)]);
}

#[test]
fn a_contact_stays_open_through_sleep_and_ends_with_its_avatar(backend: Backend) {
    let mut bench =
        Bench::new(backend, with(Settings::default(), |settings| settings.contact_events = true), &spring());
    bench.add(wall(), [0.02, 0.0, 0.0]);
    bench.stand(120);
    bench.stand(1);
    assert!(bench.is_asleep() && phases(&mut bench).is_empty());
    bench.world.wake(bench.avatar).unwrap();
    bench.stand(1);
    assert_eq!(phases(&mut bench), [ContactPhase::Persisted]);
    bench.world.despawn(bench.avatar).unwrap();
    bench.world.step(TICK).unwrap();
    assert_eq!(phases(&mut bench), [ContactPhase::Ended]);
}

#[test]
fn events_wait_to_be_fetched_and_those_past_the_capacity_are_counted(backend: Backend) {
    let settings = with(exact(), |settings| (settings.contact_events, settings.event_capacity) = (true, 3));
    let mut bench = Bench::new(backend, settings, &chain(1, |joint| joint.drag = 1.0));
    bench.add(wall(), [0.02, 0.0, 0.0]);
    bench.stand(5);
    assert_eq!(phases(&mut bench), [ContactPhase::Began, ContactPhase::Persisted, ContactPhase::Persisted]);
    assert_eq!(bench.results().statistics().events_dropped, 2);
    bench.stand(1);
    assert_eq!((phases(&mut bench).len(), bench.results().statistics().events_dropped), (1, 0));
}
