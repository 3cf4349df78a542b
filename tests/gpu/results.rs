//! What comes back, and when.

use tassel::procedural::Chains;
use tassel::*;

use super::crowd::*;
use crate::common::shared_gpu;

#[test]
fn parameters_come_back_without_poses() {
    let (gpu, dancer) = (shared_gpu(), Dancer::new(1, Chains::PhysBones));
    let [mut whole, mut lean] = [Readback::Poses, Readback::Parameters].map(|readback| {
        let mut crowd = Crowd::on(gpu, GpuOptions::reading(readback)).with(&dancer, 2);
        crowd.run(10);
        crowd
    });
    let (avatar, expected, found) = (lean.avatars[1], whole.world.wait().unwrap(), lean.world.wait().unwrap());
    assert!(found.parameters(avatar).unwrap().eq(expected.parameters(avatar).unwrap()));
    assert!(found.parameters(avatar).unwrap().any(|tail| tail.angle > 0.001));
    assert!(matches!(found.driven(avatar), Err(Error::Gpu(_))));
    assert!((1..200).contains(&lean.statistics().bytes_read_back) && whole.statistics().bytes_read_back > 4000);
}

#[test]
fn polling_reaches_the_last_frame_however_many_were_recorded_ahead() {
    let (gpu, dancer) = (shared_gpu(), Dancer::new(1, Chains::Springs));
    let [mut ahead, mut waited] = [(); 2].map(|()| Crowd::on(gpu, GpuOptions::default()).with(&dancer, 1));
    let mut encoder = encoder(gpu);
    for _ in 0..10 {
        ahead.dance();
        ahead.world.record_step(&mut encoder, TICK).unwrap();
        assert!(ahead.world.poll().unwrap().is_none());
    }
    gpu.queue().submit([encoder.finish()]);
    while ahead.world.poll().unwrap().is_none_or(|results| results.frame() < 10) {
        std::thread::yield_now();
    }
    waited.run(10);
    let (avatar, found, expected) =
        (ahead.avatars[0], ahead.world.poll().unwrap().unwrap(), waited.world.wait().unwrap());
    assert!(found.pose(avatar).unwrap().eq(expected.pose(avatar).unwrap()));
}

#[test]
fn contacts_of_frames_that_were_not_fetched_are_not_lost() {
    let (gpu, dancer) = (shared_gpu(), Dancer::new(1, Chains::Springs));
    let [mut late, mut prompt] = [Readback::Nothing, Readback::Poses].map(|readback| {
        let mut crowd = Crowd::on(gpu, GpuOptions::reading(readback)).with(&dancer, 1);
        let mut settings = crowd.world.settings();
        (settings.contact_events, settings.event_capacity) = (true, 10_000);
        crowd.world.set_settings(settings).unwrap();
        crowd
    });
    let (mut encoder, mut expected) = (encoder(gpu), Vec::new());
    for _ in 0..40 {
        prompt.run(1);
        expected.extend_from_slice(prompt.world.wait().unwrap().events());
        late.dance();
        late.world.record_step(&mut encoder, TICK).unwrap();
    }
    gpu.queue().submit([encoder.finish()]);
    assert!(
        expected.iter().any(|event| matches!(event, Event::Contact(contact) if contact.phase == ContactPhase::Ended))
    );
    assert_eq!(late.world.wait().unwrap().events(), expected);
}

/// The events of frames in which a wall and an avatar give up their indices, and in which the world is restored.
fn events_through_changes(mut world: World, mut step: impl FnMut(&mut World)) -> World {
    let rig = Rig::compile(&tassel::procedural::avatar(1, Chains::Springs)).unwrap();
    let wall = WorldCollider::new(description::Shape::Plane { point: [0.0, 0.0, -0.05], normal: [0.0, 0.0, 1.0] });
    let mut saved = Vec::new();
    for round in 0..3 {
        let avatar = world.spawn(&rig, Placement::at([0.0, f64::from(round), 0.0])).unwrap();
        let collider = world.add_collider(wall, Placement::IDENTITY).unwrap();
        if round == 0 {
            saved = world.snapshot().unwrap();
        }
        (0..2).for_each(|_| step(&mut world));
        world.despawn(avatar).and(world.remove_collider(collider)).unwrap();
    }
    world.restore_with(&saved, &[rig], &[]).unwrap();
    (0..2).for_each(|_| step(&mut world));
    world
}

#[test]
fn late_contacts_have_the_ids_and_points_of_their_own_frame() {
    let gpu = shared_gpu();
    let mut settings = Settings::default();
    (settings.contact_events, settings.contact_points, settings.event_capacity) = (true, true, 100_000);
    let world = || World::on_shared_gpu(gpu, settings, GpuOptions::default()).unwrap();
    let (mut encoder, mut expected) = (encoder(gpu), Vec::new());
    events_through_changes(world(), |world| {
        world.step(TICK).unwrap();
        expected.extend_from_slice(world.wait().unwrap().events());
    });
    let mut late = events_through_changes(world(), |world| world.record_step(&mut encoder, TICK).unwrap());
    gpu.queue().submit([encoder.finish()]);
    let walls = expected.iter().filter_map(|event| match event {
        Event::Contact(Contact { collider: Touched::World(wall), .. }) => Some(*wall),
        _ => None,
    });
    assert_eq!(walls.collect::<std::collections::BTreeSet<_>>().len(), 3);
    assert!(late.wait().unwrap().events() == expected);
}

#[test]
fn shared_matrices_are_an_error_unless_they_have_been_read_back() {
    let dancer = Dancer::new(1, Chains::Springs);
    let [mut kept, mut read] = [Readback::Poses, Readback::Skinning]
        .map(|readback| Crowd::on(shared_gpu(), GpuOptions::reading(readback)).with(&dancer, 1));
    kept.run(1);
    assert!(matches!(kept.world.wait().unwrap().skinning_matrices(kept.avatars[0]), Err(Error::Gpu(_))));
    for _ in 0..2 {
        read.run(1);
        assert_eq!(read.world.shared_skinning_matrices(read.avatars[0]), Err(Error::NoResults));
        read.world.wait().unwrap();
        assert!(read.world.shared_skinning_matrices(read.avatars[0]).is_ok());
    }
}
