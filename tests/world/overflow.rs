//! More contacts than `event_capacity` may lose events, but never invent one.

use std::collections::BTreeSet;

use rand::{Rng, SeedableRng};
use tassel::description::{Description, Spring};
use tassel::*;

use super::bench::*;
use crate::common::exact;

/// So many bones side by side, which a wall at x = 0.02 holds aside.
fn comb(bones: usize) -> Rig {
    let mut description = Description::default();
    for _ in 0..bones {
        let head = description.add_node("", None, Transform::IDENTITY);
        let tip = description.add_node("", Some(head), Transform::from_translation([0.0, -0.1, 0.0]));
        description.springs.push(with(Spring::through([head, tip]), |spring| spring.joints[0].drag = 1.0));
    }
    Rig::compile(&description).unwrap()
}

fn walled(backend: Backend, event_capacity: u32) -> World {
    let mut world = backend.world(with(exact(), |it| (it.contact_events, it.event_capacity) = (true, event_capacity)));
    world.add_collider(wall(), along_x(0.02)).unwrap();
    world
}

fn changes(world: &mut World) -> Vec<Contact> {
    let contact = |event: &Event| if let Event::Contact(contact) = event { Some(*contact) } else { None };
    let contacts = world.wait().unwrap().events().iter().filter_map(contact);
    contacts.filter(|contact| contact.phase != ContactPhase::Persisted).collect()
}

#[test]
fn resting_contacts_stay_open_through_a_long_frame(backend: Backend) {
    let mut world = walled(backend, Settings::default().event_capacity);
    let rig = comb(100);
    (0..15).for_each(|_| _ = world.spawn(&rig, Placement::IDENTITY).unwrap());
    let mut frame = |seconds: f64| {
        world.step(seconds).unwrap();
        (changes(&mut world).len(), world.wait().unwrap().statistics().events_dropped > 0)
    };
    assert_eq!([TICK, TICK, 0.067, TICK].map(&mut frame), [(1500, false), (0, false), (0, true), (0, false)]);
}

#[test]
fn an_avatar_that_fills_the_report_does_not_keep_anothers_contact_open(backend: Backend) {
    let mut world = walled(backend, 50);
    let small = world.spawn(&comb(1), Placement::IDENTITY).unwrap();
    world.step(TICK).unwrap();
    assert_eq!(changes(&mut world).len(), 1);
    world.spawn(&comb(200), Placement::IDENTITY).unwrap();
    world.teleport(small, along_x(1.0), Teleport::Keep).and(world.step(TICK)).unwrap();
    assert!(changes(&mut world).iter().any(|contact| (contact.avatar, contact.phase) == (small, ContactPhase::Ended)));
}

#[test]
fn beginnings_and_ends_alternate_and_tell_the_truth_whatever_is_dropped(backend: Backend) {
    let mut world = walled(backend, 30);
    let rig = comb(7);
    let avatars: Vec<_> = (0..8).map(|_| world.spawn(&rig, along_x(1.0)).unwrap()).collect();
    let mut random = rand_pcg::Pcg64Mcg::seed_from_u64(1);
    let (mut open, mut at_wall, mut dropped) = (BTreeSet::new(), vec![BTreeSet::new()], 0);
    for frame in 0..120 {
        let mut near = at_wall.last().unwrap().clone();
        for &avatar in avatars.iter().filter(|_| random.random_ratio(1, 6) || frame >= 100) {
            let comes = frame < 100 && near.insert(avatar);
            near.retain(|&other| comes || other != avatar);
            world.teleport(avatar, along_x(if comes { 0.0 } else { 1.0 }), Teleport::Keep).unwrap();
        }
        at_wall.push(near);
        world.step(TICK * f64::from(random.random_range(1..4))).unwrap();
        if frame < 100 && random.random_ratio(1, 3) {
            continue;
        }
        for Contact { frame, phase, avatar, node, .. } in changes(&mut world) {
            let begins = phase == ContactPhase::Began;
            assert!(if begins { open.insert((avatar, node)) } else { open.remove(&(avatar, node)) });
            assert_eq!(at_wall[frame as usize].contains(&avatar), begins);
        }
        dropped += world.wait().unwrap().statistics().events_dropped;
    }
    assert!(open.is_empty() && dropped > 100, "{open:?} {dropped}");
}
