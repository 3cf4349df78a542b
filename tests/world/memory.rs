//! What a world allocates. The counter sees one thread, so these worlds run on the caller's.

use allocation_counter::measure;
use tassel::description::Shape;
use tassel::{ChainId, Checkpoint, DetailBudget, Placement, Settings};

use crate::common::Backend;
use crate::playground::chaos::Chaos;
use crate::playground::doll::Wardrobe;
use crate::playground::show::{self, ACT, ROLES, Show};

#[test]
fn a_steady_frame_allocates_nothing() {
    let (mut world, wardrobe) = (Backend::Cpu.world(show::settings()), Wardrobe::new());
    let mut show = Show::open(&mut world, &wardrobe, 0..2 * ROLES);
    let (mut events, mut driven) = (0, 0);
    // Buffers grow to their largest in the first acts.
    for frame in 0..3 * ACT {
        show.cue(&mut world, &wardrobe);
        let allocations = measure(|| {
            show.dance(&mut world);
            show.step(&mut world);
            world.skinning_matrices(show.dolls[0]).unwrap();
            let results = world.wait().unwrap();
            events += results.events().len();
            for &doll in &show.dolls {
                driven +=
                    results.driven(doll).unwrap().chain(results.pose(doll).unwrap().enumerate()).fold(0, |n, _| n + 1);
                results.parameters(doll).unwrap().for_each(drop);
                results.node_matrix(doll, 2).unwrap();
            }
        });
        assert!(frame < 2 * ACT || allocations.count_total == 0, "frame {frame}: {allocations:?}");
    }
    assert!(events > 1000 && driven > 1000);
}

#[test]
fn saving_into_a_ring_and_going_back_allocate_nothing() {
    let (mut world, wardrobe) = (Backend::Cpu.world(show::settings()), Wardrobe::new());
    let mut show = Show::open(&mut world, &wardrobe, 0..2 * ROLES);
    let mut ring: [Checkpoint; 4] = Default::default();
    // Two chains of each troupe are held by then, and the cues stop.
    (0..60).for_each(|_| show.play(&mut world, &wardrobe));
    for round in 0..60 {
        let allocations = measure(|| {
            for checkpoint in &mut ring {
                world.save_checkpoint(checkpoint).unwrap();
                world.edit_spring(show.dolls[0], 0, |spring| spring.options.weight *= 0.99).unwrap();
                show.frame = 61 + round % 10;
                show.dance(&mut world);
                show.step(&mut world);
                world.wait().unwrap();
            }
            world.restore_checkpoint(&ring[1]).unwrap();
        });
        assert!(round < 40 || allocations.count_total == 0, "round {round}: {allocations:?}");
    }
}

#[test]
fn weights_and_repeated_edits_allocate_nothing() {
    let (mut world, wardrobe) = (Backend::Cpu.world(Settings::default()), Wardrobe::new());
    let [edited, faded] = [(); 2].map(|()| world.spawn(&wardrobe.dressed, Placement::IDENTITY).unwrap());
    for frame in 0..4 {
        let share = 0.1 * (frame + 1) as f32;
        let edits = measure(|| {
            world
                .edit_spring(edited, 1, |it| (it.joints[0].stiffness, it.options.enabled) = (share, frame % 2 == 0))
                .unwrap();
            world.edit_physbone(edited, 1, |skirt| skirt.max_angle_x.value = share).unwrap();
            world.edit_collider(edited, 0, |it| it.shape = Shape::Sphere { center: [0.0; 3], radius: share }).unwrap();
        });
        let weights = measure(|| {
            world.edit_spring(faded, 1, |spring| spring.options.weight = share).unwrap();
            world.edit_physbone(faded, 1, |skirt| skirt.options.weight = share).unwrap();
            let mut input = world.input(faded).unwrap();
            input.set_weight(share).and(input.set_chain_weight(ChainId::Spring(0), share)).unwrap();
        });
        assert!(weights.count_total == 0 && (frame == 0 || edits.count_total == 0), "{frame}: {weights:?} {edits:?}");
        world.step(crate::playground::TICK).unwrap();
    }
}

#[test]
fn choosing_the_same_levels_of_detail_allocates_nothing() {
    let (mut world, wardrobe) = (Backend::Cpu.world(show::settings()), Wardrobe::new());
    Show::open(&mut world, &wardrobe, 0..4 * ROLES);
    let mut choose = || world.choose_detail([0.0; 3], &DetailBudget::new(100)).unwrap();
    choose();
    assert_eq!(measure(choose).count_total, 0);
}

#[cfg(feature = "import")]
#[test]
fn each_further_dancer_takes_at_most_48_kb() {
    let file = tassel_testing::testdata("synthetic/dancer.vrm");
    let rig = tassel::Rig::compile(&tassel::import::load(file).unwrap().description).unwrap();
    let mut world = Backend::Cpu.world(Settings::default());
    let mut add = |count| {
        (0..count).for_each(|_| _ = world.spawn(&rig, Placement::IDENTITY).unwrap());
        world.step(crate::playground::TICK).unwrap();
    };
    add(1);
    // Just past a power of two, where tables have the most room to spare.
    let each = measure(|| add(128)).bytes_current / 128;
    tassel_testing::report(format!("each further dancer.vrm takes {each} bytes"));
    assert!(each <= 48_000);
}

#[test]
fn memory_does_not_creep_under_random_operations(backend: Backend) {
    let wardrobe = Wardrobe::new();
    let mut world = match backend {
        // Polling a device tidies up after every world on it, so a shared one would count other tests' memory.
        #[cfg(feature = "gpu")]
        Backend::Gpu => tassel::World::on_gpu(Settings::default(), tassel::GpuOptions::default()).unwrap(),
        _ => backend.world(Settings::default()),
    };
    let empty = world.snapshot().unwrap();
    #[cfg_attr(not(feature = "gpu"), expect(unused_mut))]
    let mut on_device = Vec::<u64>::with_capacity(5);
    let mut round = |seed| {
        let mut chaos = Chaos::new(seed);
        for _ in 0..100 {
            chaos.frame(&mut world, &wardrobe, 10);
            world.wait().unwrap();
        }
        world.restore(&empty).unwrap();
        world.step(0.0).unwrap();
        world.wait().unwrap();
        #[cfg(feature = "gpu")]
        on_device.extend(world.gpu_statistics().map(|statistics| statistics.device_bytes));
    };
    // The same thousand operations each time, so that buffers have no reason to grow after the first rounds.
    let kept: Vec<i64> = (0..5).map(|_| measure(|| round(1)).bytes_current).collect();
    assert!(kept[2..].iter().sum::<i64>() < 4096, "{backend:?} kept {kept:?} bytes");
    assert!(on_device.last() <= on_device.get(1), "{backend:?} kept {on_device:?} bytes on its device");
}
