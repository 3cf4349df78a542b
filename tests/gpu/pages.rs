//! Where avatars live on the device, and what happens as they come and go.

use tassel::procedural::Chains;
use tassel::*;

use super::crowd::*;
use crate::common::shared_gpu;

#[test]
fn a_crowd_on_several_pages_moves_as_on_one() {
    let (gpu, dancers) = (shared_gpu(), [Dancer::new(1, Chains::Springs), Dancer::new(2, Chains::Springs)]);
    let [mut one, mut several] = [1 << 30, 256 << 10].map(|page_bytes| {
        let mut options = GpuOptions::default();
        options.page_bytes = page_bytes;
        let mut crowd = Crowd::on(gpu, options).with(&dancers[0], 5).with(&dancers[1], 5);
        crowd.run(5);
        crowd
    });
    let pages = several.statistics().pages;
    assert!(one.statistics().pages == 1 && pages > 2 && several.world.skin_buffers().count() == pages);
    assert_eq!((one.statistics().dispatches, several.statistics().dispatches), (3, 3 * pages as u32));
    assert_eq!(one.matrices(), several.matrices());
    let (first, second) = (one.world.wait().unwrap(), several.world.wait().unwrap());
    assert!(one.avatars.iter().all(|&avatar| first.pose(avatar).unwrap().eq(second.pose(avatar).unwrap())));
}

#[test]
fn an_avatar_keeps_its_offset_and_its_motion_while_its_buffer_is_replaced() {
    let (gpu, dancer) = (shared_gpu(), Dancer::new(1, Chains::Springs));
    let [mut calm, mut busy] = [(); 2].map(|()| Crowd::on(gpu, GpuOptions::default()).with(&dancer, 2));
    [&mut calm, &mut busy].into_iter().for_each(|crowd| crowd.run(3));
    let (kept, before) = (busy.avatars[1], busy.world.skin_range(busy.avatars[1]).unwrap());
    assert_eq!(before.previous, Some(before.first + before.count));

    let mut busy = busy.with(&dancer, 12);
    busy.world.despawn(busy.avatars.remove(5)).unwrap();
    busy.world.set_detail(kept, Detail::every(2)).unwrap();
    busy.world.set_detail(kept, Detail::FULL).unwrap();
    [&mut calm, &mut busy].into_iter().for_each(|crowd| crowd.run(1));
    assert_eq!(busy.world.skinning_matrices(kept).unwrap(), calm.world.skinning_matrices(kept).unwrap());

    let snapshot = busy.world.snapshot_avatar(kept).unwrap();
    busy.world.restore_avatar(kept, &snapshot).unwrap();
    let after = busy.world.skin_range(kept).unwrap();
    assert_eq!((after.page, after.first, after.previous), (before.page, before.first, before.previous));
    assert!(after.buffer != before.buffer && busy.world.skin_buffers().eq([&after.buffer]));
}

#[test]
fn a_checkpoint_spans_pages_and_a_steady_rollback_takes_no_new_memory() {
    let (gpu, dancer) = (shared_gpu(), Dancer::new(1, Chains::Springs));
    let mut options = GpuOptions::default();
    options.page_bytes = 256 << 10;
    let mut crowd = Crowd::on(gpu, options).with(&dancer, 7);
    let mut checkpoint = Checkpoint::new();
    crowd.run(3);
    crowd.world.save_checkpoint(&mut checkpoint).unwrap();
    crowd.world.step(TICK).unwrap();
    let wanted = crowd.matrices();
    let bytes = [(); 4].map(|()| {
        crowd.run(1);
        crowd.world.despawn(crowd.avatars[1]).unwrap();
        crowd.world.restore_checkpoint(&checkpoint).unwrap();
        crowd.world.save_checkpoint(&mut checkpoint).unwrap();
        crowd.world.step(TICK).unwrap();
        assert!(crowd.matrices() == wanted);
        crowd.statistics().device_bytes
    });
    assert!(crowd.statistics().pages > 1 && bytes[1] == bytes[3], "{bytes:?}");
}

#[test]
fn memory_does_not_creep_as_avatars_rigs_and_edits_come_and_go() {
    let mut crowd = Crowd::on(shared_gpu(), GpuOptions::default());
    let mut bytes_after = |rounds: u32| {
        for _ in 0..rounds {
            for seed in 0..3 {
                let avatar = crowd.add(&Dancer::new(seed, Chains::Springs));
                crowd.world.edit_spring(avatar, 0, |spring| spring.joints[0].drag = 0.9).unwrap();
            }
            crowd.run(1);
            crowd.world.wait().unwrap();
            std::mem::take(&mut crowd.avatars).into_iter().for_each(|avatar| crowd.world.despawn(avatar).unwrap());
        }
        crowd.statistics().device_bytes
    };
    assert_eq!(bytes_after(2), bytes_after(12));
}

#[test]
fn a_snapshot_that_does_not_fit_changes_nothing() {
    let (gpu, dancer) = (shared_gpu(), Dancer::new(1, Chains::Springs));
    let mut options = GpuOptions::default();
    options.page_bytes = 256 << 10;
    let [mut calm, mut tried] = [(); 2].map(|()| Crowd::on(gpu, options).with(&dancer, 3));
    [&mut calm, &mut tried].into_iter().for_each(|crowd| crowd.run(3));

    let mut giant = description::Description::default();
    (0..20_000).for_each(|_| _ = giant.add_node("", None, Transform::IDENTITY));
    let giant = Rig::compile(&giant).unwrap();
    let worn = tried.world.rig(tried.avatars[0]).unwrap().clone();
    let mut source = World::new(Settings::default()).unwrap();
    for rig in [&worn, &worn, &worn, &worn, &giant] {
        source.spawn(rig, Placement::IDENTITY).unwrap();
    }
    let snapshot = source.snapshot().unwrap();
    let mut bytes_after_a_try = || {
        assert!(matches!(tried.world.restore_with(&snapshot, std::slice::from_ref(&giant), &[]), Err(Error::Gpu(_))));
        tried.statistics().device_bytes
    };
    let first = bytes_after_a_try();
    assert!((0..10).all(|_| bytes_after_a_try() == first));

    assert!(tried.world.snapshot().unwrap() == calm.world.snapshot().unwrap());
    [&mut calm, &mut tried].into_iter().for_each(|crowd| crowd.run(2));
    assert_eq!(tried.matrices(), calm.matrices());
}

#[test]
fn a_physbone_takes_no_other_avatar_of_its_page_to_the_heavier_kernel() {
    let (gpu, dancers) = (shared_gpu(), [Dancer::new(1, Chains::Springs), Dancer::new(1, Chains::PhysBones)]);
    let [mut alone, mut mixed] = [0, 1].map(|physbones| {
        let mut crowd = Crowd::on(gpu, GpuOptions::default()).with(&dancers[0], 3).with(&dancers[1], physbones);
        crowd.run(5);
        crowd
    });
    assert_eq!((alone.statistics().dispatches, mixed.statistics().dispatches, mixed.statistics().pages), (3, 4, 1));
    assert!(mixed.matrices().starts_with(&alone.matrices()));
}

#[test]
fn a_full_page_has_room_for_all_its_avatars_to_be_held_and_flexible() {
    let (gpu, dancer) = (shared_gpu(), Dancer::new(1, Chains::PhysBones));
    let tail = dancer.rig.description().find_node("Tail4").unwrap();
    let mut options = GpuOptions::default();
    options.page_bytes = 512 << 10;
    let mut crowd = Crowd::on(gpu, options).with(&dancer, 7);
    crowd.run(2);
    let before = crowd.statistics();
    for &avatar in &crowd.avatars {
        crowd.world.grab_node(Grabber::point([0.0; 3]), avatar, tail).unwrap().unwrap();
        crowd.world.pose_mut(avatar).unwrap()[0].scale = [1.0, 1.2, 1.0];
    }
    crowd.run(2);
    let after = crowd.statistics();
    assert!(
        before.pages == 2 && after.pages == 2 && after.device_bytes > before.device_bytes + 7 * 30_000,
        "{after:?}"
    );
    assert!(crowd.matrices().as_flattened().as_flattened().iter().all(|number| number.is_finite()));
}

#[test]
fn pages_together_report_no_more_contacts_than_the_capacity() {
    let (gpu, dancer) = (shared_gpu(), Dancer::new(1, Chains::Springs));
    let [one, several] = [1 << 30, 128 << 10].map(|page_bytes| {
        let (mut settings, mut options) = (crate::common::exact(), GpuOptions::default());
        (settings.contact_events, settings.event_capacity, options.page_bytes) = (true, 5, page_bytes);
        let mut crowd = Crowd::new(World::on_shared_gpu(gpu, settings, options).unwrap()).with(&dancer, 3);
        let ball = WorldCollider::new(description::Shape::Sphere { center: [0.0; 3], radius: 20.0 });
        crowd.world.add_collider(ball, Placement::IDENTITY).unwrap();
        crowd.run(1);
        (crowd.world.wait().unwrap().statistics(), crowd.statistics().pages)
    });
    assert!(one.0.events_dropped > 5 && one.0 == several.0 && several.1 == 3, "{one:?} {several:?}");
}
