//! Saving, restoring and replaying.

use tassel::*;

use super::bench::*;
use crate::common::{F32Backend, exact};
use crate::playground::doll::Wardrobe;
use crate::playground::show::{self, ACT, ROLES, Show};
use crate::playground::{bits, disagreement};

/// A frame's poses, and its contacts without their frame's number, which a restore does not turn back.
fn outcome(world: &mut World) -> (Vec<Vec<u32>>, Vec<impl PartialEq + use<>>) {
    let contact = |event: &Event| match event {
        Event::Contact(it) => Some((it.phase, it.avatar, it.node, it.collider, it.point)),
        _ => None,
    };
    (bits(world), world.wait().unwrap().events().iter().filter_map(contact).collect())
}

#[test]
fn the_show_uses_the_features_that_snapshots_must_hold() {
    let (mut world, wardrobe) = (Backend::Cpu.world(show::settings()), Wardrobe::new());
    let mut show = Show::open(&mut world, &wardrobe, 0..ROLES);
    let mut seen = std::collections::BTreeSet::new();
    for _ in 0..ACT {
        show.play(&mut world, &wardrobe);
        let results = world.wait().unwrap();
        seen.extend(results.events().iter().map(|event| match event {
            Event::Contact(Contact { collider: Touched::Own(_), .. }) => "own collider",
            Event::Contact(Contact { collider: Touched::World(_), .. }) => "world collider",
            Event::Contact(_) => "hand",
            Event::PoseRefused { .. } => "bad pose",
            _ => "grab",
        }));
        let (counts, tail) = (results.statistics(), results.parameters(show.dolls[1]).unwrap().next().unwrap());
        let states = [
            ("sleep", counts.awake_avatars < counts.avatars),
            ("hitch", counts.ticks_dropped > 0),
            ("crowding", counts.crowded_avatars > 0),
            ("posed", tail.is_posed),
            ("stretch", tail.stretch > 0.1),
        ];
        seen.extend(states.iter().filter(|state| state.1).map(|state| state.0));
    }
    assert_eq!(seen.len(), 10, "{seen:?}");
}

#[test]
fn a_replay_from_any_frame_gives_the_same_bits(F32Backend(backend): F32Backend) {
    let wardrobe = Wardrobe::new();
    let mut world = backend.world(show::settings());
    let mut show = Show::open(&mut world, &wardrobe, 0..ROLES);
    let frame = |_| {
        // Taken in mid-frame, with changes that no step has seen.
        show.cue(&mut world, &wardrobe);
        show.dance(&mut world);
        let saved = (world.snapshot().unwrap(), show.clone());
        show.step(&mut world);
        (saved, outcome(&mut world))
    };
    let history: Vec<_> = (0..ACT).map(frame).collect();
    let mut fresh = backend.world(exact());
    for (start, ((snapshot, show), _)) in history.iter().enumerate() {
        let (world, mut show) = (if start % 2 == 0 { &mut world } else { &mut fresh }, show.clone());
        wardrobe.restore(world, snapshot).unwrap();
        assert!(world.snapshot().unwrap() == *snapshot, "restoring frame {start} changed it");
        for (frame, (_, wanted)) in history.iter().enumerate().skip(start).take(if start % 60 == 0 { 70 } else { 3 }) {
            if frame == start {
                show.step(world)
            } else {
                show.play(world, &wardrobe)
            }
            assert!(outcome(world) == *wanted, "frame {frame}, replayed from {start}");
        }
    }
}

#[test]
fn a_restored_world_shows_what_it_showed_and_goes_on_the_same(F32Backend(backend): F32Backend) {
    let wardrobe = Wardrobe::new();
    let [mut world, mut copy] = [(); 2].map(|()| backend.world(show::settings()));
    let mut show = Show::open(&mut world, &wardrobe, 0..ROLES);
    for frame in 0..ACT {
        show.play(&mut world, &wardrobe);
        if frame % 3 == 0 {
            let mut understudy = show.clone();
            wardrobe.restore(&mut copy, &world.snapshot().unwrap()).unwrap();
            copy.step(0.0).unwrap();
            assert!(bits(&mut copy) == bits(&mut world), "frame {frame}");
            understudy.play(&mut copy, &wardrobe);
            show.play(&mut world, &wardrobe);
            assert!(bits(&mut copy) == bits(&mut world), "after frame {frame}");
        }
    }
}

#[test]
fn a_snapshot_moves_between_back_ends(F32Backend(backend): F32Backend) {
    let wardrobe = Wardrobe::new();
    let mut backends = vec![Backend::Reference, Backend::Cpu, backend];
    backends.dedup();
    let mut worlds: Vec<_> = backends.iter().map(|backend| backend.world(show::settings())).collect();
    let mut witness = Backend::Cpu.world(show::settings());
    let mut show = Show::open(&mut witness, &wardrobe, 0..ROLES);
    let mut snapshot = witness.snapshot().unwrap();
    for (frame, index) in (0..ACT).zip((0..worlds.len()).cycle()) {
        let world = &mut worlds[index];
        wardrobe.restore(world, &snapshot).and(wardrobe.restore(&mut witness, &snapshot)).unwrap();
        show.clone().play(&mut witness, &wardrobe);
        show.play(world, &wardrobe);
        let gap = disagreement(world, &mut witness);
        assert!(gap < 5e-4, "{gap} m in frame {frame}, on {:?}", backends[index]);
        snapshot = world.snapshot().unwrap();
    }
}

#[test]
fn one_avatar_goes_back_or_to_another_world_and_leaves_the_others_alone(F32Backend(backend): F32Backend) {
    let description = chain(3, sideways_gravity);
    let mut bench = Bench::new(backend, Settings::default(), &description);
    let other = bench.world.spawn(&Rig::compile(&description).unwrap(), along_x(1.0)).unwrap();
    bench.edit_spring(|spring| spring.joints[0].drag = 0.1);
    bench.follow(20, sway);
    let (saved, time) = (bench.world.snapshot_avatar(bench.avatar).unwrap(), bench.time);
    let wanted = bench.follow(20, sway);
    let untouched = bench.world.snapshot_avatar(other).unwrap();
    let mut elsewhere = Bench::new(Backend::Cpu, Settings::default(), &description);
    for bench in [&mut bench, &mut elsewhere] {
        bench.world.restore_avatar(bench.avatar, &saved).unwrap();
        bench.time = time;
    }
    assert!(bench.world.snapshot_avatar(other).unwrap() == untouched);
    assert_eq!(bench.follow(20, sway), wanted);
    assert!(largest_gap(&elsewhere.follow(20, sway), &wanted) < 0.01);
}

#[test]
fn a_restored_sleeper_wakes_only_if_its_world_has_changed(backend: Backend) {
    let mut bench = Bench::new(backend, Settings::default(), &spring());
    bench.stand(40);
    let saved = bench.world.snapshot_avatar(bench.avatar).unwrap();
    let restore = |bench: &mut Bench| {
        bench.stand(3);
        bench.world.restore_avatar(bench.avatar, &saved).unwrap();
        bench.stand(10)
    };
    assert!(restore(&mut bench) == 0.0 && bench.is_asleep());
    let wall = bench.add(wall(), [0.03, 0.0, 0.0]);
    assert!(restore(&mut bench) > 10.0, "it slept through a wall");
    bench.world.remove_collider(wall).unwrap();
    bench.change_settings(|settings| settings.wind[0] = 0.5);
    assert!(restore(&mut bench) > 10.0, "it slept through a wind");
}
