//! Grabs between avatars: filters end them, and many cost no more each than few.

use tassel::description::{Hand, HandCollider};
use tassel::*;

use super::bench::*;
use crate::common::exact;

const BLOCKING: Filter = Filter { group: u32::MAX, mask: 0 };

fn handed() -> Rig {
    let palm = HandCollider::new(Hand::Left, TOP, ball(0.02).shape);
    Rig::compile(&with(physbone(|_| {}), |description| description.hands = Some(vec![palm]))).unwrap()
}

fn set_filter(world: &mut World, avatar: AvatarId, filter: Filter) {
    world.set_options(avatar, with(world.options(avatar).unwrap(), |options| options.filter = filter)).unwrap();
}

fn grab(world: &mut World, holder: AvatarId, held: AvatarId) -> Option<GrabId> {
    world.grab_node(Grabber::hand(holder, Hand::Left), held, TIP).unwrap()
}

fn pair(backend: Backend) -> (World, [AvatarId; 2]) {
    let mut world = backend.world(exact());
    let avatars = [0.0, 0.1].map(|x| world.spawn(&handed(), along_x(x)).unwrap());
    world.step(TICK).unwrap();
    (world, avatars)
}

#[test]
fn a_filter_on_either_side_ends_a_grab_and_refuses_the_next(backend: Backend) {
    for blocker in 0..2 {
        let (mut world, avatars @ [holder, held]) = pair(backend);
        let first = grab(&mut world, holder, held).unwrap();
        set_filter(&mut world, avatars[blocker], BLOCKING);
        assert_eq!(world.grabbed(first), Err(Error::StaleId("grab")));
        assert_eq!(grab(&mut world, holder, held), None);
        assert_eq!(
            world.grab_nearest(Grabber::hand(holder, Hand::Left), 1.0).unwrap().map(|it| world.grabbed(it).unwrap().0),
            Some(holder)
        );
        world.step(TICK).unwrap();
        let events = world.wait().unwrap().events();
        assert!(events.iter().any(|event| matches!(event, Event::GrabEnded { grab, .. } if *grab == first)));
        set_filter(&mut world, avatars[blocker], Filter::ALL);
        assert!(grab(&mut world, holder, held).is_some());
    }
}

#[test]
fn a_filter_leaves_the_wearers_own_hold_and_a_points(backend: Backend) {
    let (mut world, [first, second]) = pair(backend);
    let grabs = [grab(&mut world, first, first), world.grab_node(Grabber::point([0.0; 3]), second, TIP).unwrap()];
    [first, second].into_iter().for_each(|avatar| set_filter(&mut world, avatar, BLOCKING));
    assert!(grabs.into_iter().all(|grab| world.grabbed(grab.unwrap()).is_ok()));
}

#[test]
fn restoring_an_avatar_gives_no_hold_to_a_blocked_hand_and_no_second_one_to_any(backend: Backend) {
    let (mut world, [holder, held]) = pair(backend);
    let first = grab(&mut world, holder, held).unwrap();
    let saved = world.snapshot_avatar(held).unwrap();
    let second = grab(&mut world, holder, holder).unwrap();
    world.restore_avatar(held, &saved).unwrap();
    assert!(world.grabbed(first).is_ok() && world.grabbed(second).is_err());
    set_filter(&mut world, holder, BLOCKING);
    world.restore_avatar(held, &saved).unwrap();
    assert!(world.grabbed(first).is_err());
}

/// A search through all grabs for each of these would be ten billion steps.
#[test(long)]
fn a_hundred_thousand_avatars_that_hold_each_other_come_and_go() {
    let (mut world, rig) = (Backend::Cpu.world(exact()), handed());
    let avatars: Vec<_> = (0..100_000).map(|_| world.spawn(&rig, Placement::IDENTITY).unwrap()).collect();
    let grabs: Vec<_> = avatars.windows(2).map(|pair| grab(&mut world, pair[0], pair[1]).unwrap()).collect();
    for (&avatar, pair) in avatars.iter().zip(grabs.windows(2)) {
        world.despawn(avatar).unwrap();
        assert!(world.grabbed(pair[0]).is_err() && world.grabbed(pair[1]).is_ok());
    }
}
